//! A spell in which an origin's robots.txt cannot be fetched.

use serde::{Deserialize, Serialize};

use crate::profile::Milestone;
use crate::time::{HOUR, MINUTE, Millis, Period};
use crate::{Time, Verdict};

// Inferred: Google gives no figures.
const FIRST_RETRY: Millis = MINUTE;
const LONGEST_RETRY: Millis = HOUR;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Outage {
    pub since: Time,
    pub failures: u32,
    pub last_failure: Time,
    /// For each milestone, how much of the time up to the last failure counts towards it.
    pub watched: [Millis; 2],
    /// The wait before the next fetch.
    pub back_off: Period,
    /// Whether the site asked for that wait, with `Retry-After`.
    pub was_asked_to_wait: bool,
    pub cause: Verdict,
}

impl Outage {
    /// The outage after one more failure.
    pub fn after(earlier: Option<&Self>, now: Time, cause: Verdict, retry_after: Option<Time>) -> Self {
        let failures = earlier.map_or(0, |outage| outage.failures);
        let backed_off = now.plus((FIRST_RETRY << failures.min(16)).min(LONGEST_RETRY));
        Self {
            since: earlier.map_or(now, |outage| outage.since),
            failures: failures.saturating_add(1),
            last_failure: now,
            watched: Milestone::ALL
                .map(|milestone| earlier.map_or(0, |outage| outage.watched_by(now, milestone))),
            back_off: Period {
                start: now,
                end: retry_after.map_or(backed_off, |asked| asked.max(backed_off)),
            },
            was_asked_to_wait: retry_after.is_some(),
            cause,
        }
    }

    /// A step back is taken off, so that a clock which swings to and fro adds nothing.
    fn watched_by(&self, now: Time, milestone: Milestone) -> Millis {
        let gap = now.since(self.last_failure).min(milestone.longest_gap()) - self.last_failure.since(now);
        self.watched[milestone as usize].saturating_add(gap).clamp(0, milestone.length())
    }

    /// When the milestone falls by the clock alone.
    pub fn reaches(&self, milestone: Milestone) -> Time {
        self.since.plus(milestone.length())
    }

    /// When the outage will have been watched up to the milestone, unless that takes more failures.
    pub fn is_seen_to_reach(&self, milestone: Milestone) -> Option<Time> {
        let missing = milestone.length().saturating_sub(self.watched[milestone as usize]);
        let seen_at = if missing > 0 { self.last_failure.plus(missing) } else { self.since };
        (missing <= milestone.longest_gap()).then(|| seen_at.max(self.reaches(milestone)))
    }
}
