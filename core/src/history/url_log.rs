//! One URL's story in an access log, in constant space.

use super::{Standing, UrlStatus};
use crate::{IndexEffect, Time, UrlState, Verdict};

/// What a URL's logged answers, in order of time, show of its place in the index.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct UrlLog {
    standing: Standing,
    /// Whether it has only ever failed, and is taken to have been indexed before the log began (inferred).
    pub assumed_indexed: bool,
    /// The time of its last answer.
    pub last_seen: Time,
    /// The start of its present run of errors.
    pub failing_since: Option<Time>,
    /// When errors last dropped it.
    pub dropped_at: Option<Time>,
    /// When it was next eligible after that.
    pub recovered_at: Option<Time>,
}

impl UrlLog {
    /// From its first answer.
    pub fn new(time: Time, first: &Verdict) -> Self {
        let assumed_indexed = first.index() == IndexEffect::KeepForNow;
        let (standing, [failing_since, dropped_at, recovered_at]) =
            (Standing::new(assumed_indexed), [None; 3]);
        let mut log =
            Self { standing, assumed_indexed, last_seen: time, failing_since, dropped_at, recovered_at };
        log.record(time, first);
        log
    }

    /// Takes its next answer.
    pub fn record(&mut self, time: Time, verdict: &Verdict) {
        self.standing.record(time, verdict);
        self.last_seen = time;
        let is_failing = verdict.index() == IndexEffect::KeepForNow;
        self.failing_since = is_failing.then(|| self.failing_since.unwrap_or(time));
        self.assumed_indexed &= is_failing;
        let UrlStatus { state, since, .. } = self.status();
        match state {
            UrlState::LikelyDropped => (self.dropped_at, self.recovered_at) = (since, None),
            UrlState::Indexed if self.dropped_at.is_some() => {
                self.recovered_at = self.recovered_at.or(Some(time))
            }
            _ => {}
        }
    }

    /// As of its last answer: the log does not show that an error went on after that.
    pub fn status(&self) -> UrlStatus {
        self.standing.status(self.last_seen)
    }
}
