//! The data of the report's chart.

use crawlrules_core::{Outcome, Phase, Time};
use serde::Serialize;

use crate::report::Shown;

const MOST_BARS: i64 = 180;
const BAR_MINUTES: [i64; 7] = [1, 10, 60, 180, 360, 1440, 10_080];

/// Times are Unix milliseconds.
#[derive(Serialize)]
pub struct Timeline {
    start: i64,
    bar_millis: i64,
    /// Successes, redirects, client errors, and errors that slow the crawl.
    bars: Vec<[u64; 4]>,
    pub lanes: Vec<Lane>,
}

/// A row of periods under the bars.
#[derive(Serialize)]
pub struct Lane {
    pub name: &'static str,
    pub site: Shown,
    /// The start, the end and, unless it is a slow-down, the phase.
    pub periods: Vec<(Time, Time, Option<Phase>)>,
}

impl Timeline {
    pub fn new(first: Time, last: Time) -> Self {
        let needed = (last.millis() - first.millis()) / MOST_BARS + 1;
        let round = BAR_MINUTES.iter().map(|minutes| minutes * 60_000).find(|&millis| millis >= needed);
        let bar_millis = round.unwrap_or(needed);
        let start = first.millis() - first.millis().rem_euclid(bar_millis);
        let bars = vec![[0; 4]; ((last.millis() - start) / bar_millis + 1) as usize];
        Self { start, bar_millis, bars, lanes: Vec::new() }
    }

    pub fn count(&mut self, time: Time, outcome: Outcome) {
        let series = match outcome {
            Outcome::Redirect => 1,
            Outcome::ClientError | Outcome::Soft404 => 2,
            Outcome::ServerError | Outcome::NetworkError => 3,
            _ => 0,
        };
        self.bars[((time.millis() - self.start) / self.bar_millis) as usize][series] += 1;
    }
}
