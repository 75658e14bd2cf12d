//! One URL's story in a log, in constant space.

use crawlrules_core::{IndexEffect, Standing, Time, UrlState, UrlStatus, Verdict};

pub struct Page {
    standing: Standing,
    /// Whether its first answer left open if it was indexed, so that we took it to be.
    pub assumed_indexed: bool,
    pub requests: u64,
    pub first_seen: Time,
    pub last_seen: Time,
    pub status: u16,
    pub last_error: Option<Time>,
    /// The start of its present run of errors.
    pub failing_since: Option<Time>,
    /// When errors last dropped it, and when it was next eligible.
    pub dropped_at: Option<Time>,
    pub recovered_at: Option<Time>,
}

impl Page {
    pub fn new(time: Time, first: &Verdict) -> Self {
        let assumed_indexed = first.index() == IndexEffect::KeepForNow;
        Self {
            standing: Standing::new(assumed_indexed),
            assumed_indexed,
            requests: 0,
            first_seen: time,
            last_seen: time,
            status: 0,
            last_error: None,
            failing_since: None,
            dropped_at: None,
            recovered_at: None,
        }
    }

    pub fn record(&mut self, time: Time, status: u16, verdict: &Verdict) {
        self.standing.record(time, verdict);
        (self.requests, self.last_seen, self.status) = (self.requests + 1, time, status);
        let is_failing = verdict.index() == IndexEffect::KeepForNow;
        self.failing_since = is_failing.then(|| self.failing_since.unwrap_or(time));
        self.assumed_indexed &= is_failing;
        let UrlStatus { state, since, .. } = self.standing();
        match state {
            UrlState::LikelyDropped => (self.dropped_at, self.recovered_at) = (since, None),
            UrlState::Indexed if self.dropped_at.is_some() => {
                self.recovered_at = self.recovered_at.or(Some(time))
            }
            _ => {}
        }
    }

    /// As of its last request: the log does not show that an error went on after that.
    pub fn standing(&self) -> UrlStatus {
        self.standing.status(self.last_seen)
    }
}
