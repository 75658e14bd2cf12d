//! The gap for a host that we ask too often.
//!
//! It widens a little with each refusal and narrows a little with each success, so it hovers just above the host's
//! limit. Refusals in a row double it, to find that limit quickly.
//!
//! A 429 or a `Retry-After` is a *refusal* for certain. Any other failure may be one, or may strike at any pace. Under
//! a limit, slowing down loses no successes until the failures stop. So for those the gap stays near the *best
//! interval*: the shortest time between successes that the host has kept up while it was failing.

use serde::{Deserialize, Serialize};

use super::LONGEST_GAP;
use crate::Time;

const FIRST_GAP: f64 = 1.0;
const WIDEN: f64 = 1.25;
const WIDEN_AGAIN: f64 = 2.0;
/// Doubling stops here, so that the end of a limit for each minute is not slept through.
const WIDE: f64 = 5000.0;
/// For a request that was already under way at the last refusal, and so tells little that is new. It counts
/// only while the gap is narrower than the request was long.
const WIDEN_LATE: f64 = 1.15;
/// What a success leaves of the gap, by how many there have been in a row. A long run shows that the limit has lifted.
const NARROW: [(u32, f64); 3] = [(48, 0.85), (24, 0.95), (0, 0.98)];
/// The same when doubling has taken the gap far past the one at which refusals began.
const NARROW_FAST: f64 = 0.7;
/// How far past the best interval a doubtful failure may take the gap.
const HEADROOM: f64 = 1.4;
/// Successes that make one measure of the interval.
const MEASURE: u32 = 10;
/// A rise in the failing share that shows a host to have changed, so that its best interval is measured anew.
const CHANGE: f64 = 0.15;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Overload {
    /// In milliseconds.
    pub gap: f64,
    /// The gap at which the latest run of refusals began.
    edge: f64,
    successes_in_a_row: u32,
    widened_at: Option<Time>,
    /// The failure that the present measure starts from, and the successes since.
    measure: Option<(Time, u32)>,
    /// The best interval, and the failing share at the time.
    best: Option<(f64, f64)>,
    /// The widest that a doubtful failure may make the gap.
    ceiling: f64,
}

impl Overload {
    pub fn with_gap(gap: f64) -> Self {
        Self { gap, edge: gap, ..Self::default() }
    }

    pub fn record_success(&mut self) {
        let narrow = NARROW.iter().find(|(run, _)| self.successes_in_a_row >= *run).map_or(1.0, |row| row.1);
        self.gap *= if self.gap > WIDEN_AGAIN * self.edge { NARROW_FAST } else { narrow };
        self.successes_in_a_row = self.successes_in_a_row.saturating_add(1);
        self.measure = self.measure.map(|(since, successes)| (since, successes.saturating_add(1)));
    }

    pub fn record_refusal(&mut self, started: Time, now: Time) {
        let follows_success = core::mem::take(&mut self.successes_in_a_row) > 0;
        self.widened_at = self.widened_at.min(Some(now));
        let factor = if Some(started) <= self.widened_at && self.gap >= FIRST_GAP {
            if self.gap < now.since(started) as f64 { WIDEN_LATE } else { 1.0 }
        } else {
            self.widened_at = Some(now);
            if follows_success {
                self.edge = self.gap.max(FIRST_GAP);
            }
            if follows_success || self.gap > WIDE { WIDEN } else { WIDEN_AGAIN }
        };
        self.gap = (self.gap * factor).clamp(FIRST_GAP, LONGEST_GAP);
    }

    /// `gap_tried` is the gap in force, which may be that for broken URLs.
    pub fn record_failure(&mut self, started: Time, now: Time, gap_tried: f64, failing_share: f64) {
        let (since, successes) = *self.measure.get_or_insert((now, 0));
        if self.successes_in_a_row > 0 && successes > 0 {
            let interval = now.since(since) as f64 / f64::from(successes);
            if successes >= MEASURE {
                let stands = |&(best, share): &(f64, f64)| best < interval && failing_share < share + CHANGE;
                self.best = self.best.filter(stands).or(Some((interval, failing_share)));
                self.measure = Some((now, 0));
            }
            self.ceiling = HEADROOM * self.best.map_or(interval, |(best, _)| best);
        }
        let before = core::mem::replace(&mut self.gap, gap_tried);
        self.record_refusal(started, now);
        self.gap = self.gap.min(self.ceiling).max(before);
    }
}
