//! How fast one host is crawled. Google gives the direction; the curve is inferred.
//!
//! A failure doubles the gap between requests and a success shrinks it a little, so against a fixed
//! limit the rate saws between half the limit and the limit. The gap is also capped in proportion to
//! the share of recent requests that failed, so that a few broken URLs cannot stall a healthy host.

use serde::{Deserialize, Serialize};

use crate::time::{MINUTE, Millis, Period, SECOND};
use crate::{CrawlRate, Time};

const FIRST_GAP_MILLIS: f64 = 100.0;
/// The gap when every request fails.
const LONGEST_GAP_MILLIS: f64 = 60_000.0;
/// A gap below this is no gap.
const SHORTEST_GAP_MILLIS: f64 = 4.0;
const SLOW_DOWN: f64 = 2.0;
/// For a request that was already under way at the last slow-down, and so tells little that is new.
const SLOW_DOWN_AGAIN: f64 = 1.05;
const RECOVERY: f64 = 0.97;
/// After this many successes in a row the doubling is undone, and recovery can be bolder.
const STEADY_STREAK: u32 = 24;
const STEADY_RECOVERY: f64 = 0.9;
/// The pause when failures come back after successes. With none, a crawl would spend all that a host's
/// token bucket saved up, and so stay at its limit and not below it.
const REST: Millis = 2 * SECOND;
/// Below this share, earlier failures are forgotten. One fades to it in about 110 successes.
const RECENT_FAILING_SHARE: f64 = 0.001;
/// A slow-down halves with each such spell free of failures, even with no requests.
const QUIET_HALF_LIFE: Millis = 10 * MINUTE;

/// One host's pace.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Pace {
    pub gap_millis: f64,
    pub failing_share: f64,
    pub streak: u32,
    pub slowed_at: Time,
    pub last_request: Option<Time>,
    /// The crawl delay that the last request was under.
    pub crawl_delay: Millis,
    /// A `Retry-After`, or a rest.
    pub hold: Option<Period>,
}

impl Pace {
    /// The gap that failures currently force between requests, in milliseconds.
    pub fn gap(&self, now: Time) -> i64 {
        let gap = (self.gap_millis * self.fading(now)).min(LONGEST_GAP_MILLIS);
        if gap >= SHORTEST_GAP_MILLIS { gap as Millis } else { 0 }
    }

    fn fading(&self, now: Time) -> f64 {
        1.0 / f64::from(1_u32 << (now.since(self.slowed_at) / QUIET_HALF_LIFE).min(31))
    }

    /// When the host's `Retry-After` or its rest ends, if that is still ahead.
    pub fn held_until(&mut self, now: Time) -> Option<Time> {
        self.saturate(now);
        self.hold.map(|hold| hold.end).filter(|&until| until > now)
    }

    /// Pulls in times that a clock which stepped back has left too far ahead.
    fn saturate(&mut self, now: Time) {
        self.hold.iter_mut().for_each(|hold| hold.saturate(now));
        self.last_request = self.last_request.map(|started| started.min(now));
        self.slowed_at = self.slowed_at.min(now);
    }

    pub fn is_owed_a_wait(&self, now: Time) -> bool {
        self.clone().ready_at(now, self.crawl_delay).is_some()
    }

    /// Holds the host, unless it is held for longer already.
    pub fn hold(&mut self, hold: Period) {
        self.hold = self.hold.filter(|earlier| earlier.end > hold.end).or(Some(hold));
    }

    /// When the next request may start, if that is still ahead, given a crawl delay in milliseconds.
    pub fn ready_at(&mut self, now: Time, crawl_delay: i64) -> Option<Time> {
        let held = self.held_until(now);
        let spaced = self.last_request.map(|started| started.plus(self.gap(now).max(crawl_delay)));
        spaced.max(held).filter(|&until| until > now)
    }

    /// Records that a request starts.
    pub fn start(&mut self, now: Time, crawl_delay: i64) {
        (self.last_request, self.crawl_delay) = (Some(now), crawl_delay);
    }

    /// Records what became of a request that started at `started`.
    pub fn finish(&mut self, started: Time, now: Time, effect: CrawlRate, retry_after: Option<Time>) {
        self.saturate(now);
        if let Some(end) = retry_after {
            self.hold(Period { start: now, end });
        }
        // A server that stalled may only just have read this request.
        if self.crawl_delay > 0 && now.since(started) >= self.crawl_delay {
            self.last_request = Some(now);
        }
        match effect {
            CrawlRate::Unchanged => {}
            CrawlRate::Recover => {
                self.streak = self.streak.saturating_add(1);
                self.gap_millis *= if self.streak > STEADY_STREAK { STEADY_RECOVERY } else { RECOVERY };
                self.failing_share *= RECOVERY;
            }
            CrawlRate::SlowDown => {
                let fading = self.fading(now);
                let factor = if started < self.slowed_at { SLOW_DOWN_AGAIN } else { SLOW_DOWN };
                if self.streak > 0
                    && started >= self.slowed_at
                    && self.failing_share * fading > RECENT_FAILING_SHARE
                {
                    self.hold(Period { start: now, end: now.plus(REST) });
                }
                self.failing_share = self.failing_share * fading * RECOVERY + (1.0 - RECOVERY);
                let gap = (self.gap_millis * fading * factor).max(FIRST_GAP_MILLIS);
                self.gap_millis = gap.min(self.failing_share * LONGEST_GAP_MILLIS);
                (self.streak, self.slowed_at) = (0, now);
                self.last_request = self.last_request.max(Some(now));
            }
        }
    }
}
