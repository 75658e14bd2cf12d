//! Where a URL stands in the index, given its verdicts over time.

pub(crate) mod robots_log;
pub(crate) mod url_log;

use alloc::{string::String, vec::Vec};

use serde::{Deserialize, Serialize};

use crate::saved::{self, Kind};
use crate::time::{DAY, Millis};
use crate::{Canonical, Error, IndexEffect, Outcome, Time, UrlState, Verdict};

/// Google drops a URL whose errors last more than two days.
const GRACE: Millis = 2 * DAY;
/// Inferred: Google's staff say that a long-lived 302 counts as permanent, but not when.
const TEMPORARY_BECOMES_PERMANENT: Millis = 90 * DAY;

/// Where a URL stands at one moment.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct UrlStatus {
    /// Its state.
    pub state: UrlState,
    /// Since when, if a verdict shows it.
    pub since: Option<Time>,
    /// When errors drop it, or a temporary redirect becomes permanent, unless it is fixed first.
    pub fix_by: Option<Time>,
    /// Where it redirects.
    pub target: Option<String>,
}

/// A URL's state in constant space, for verdicts that come in order of time.
#[derive(Clone, Debug)]
struct Standing {
    state: UrlState,
    since: Option<Time>,
    failing_since: Option<Time>,
    target: Option<String>,
    temporary_since: Option<Time>,
}

impl Standing {
    /// A URL with no verdict yet, which may be known to be indexed.
    pub fn new(indexed: bool) -> Self {
        let state = if indexed { UrlState::Indexed } else { UrlState::NotIndexed };
        Self { state, since: None, failing_since: None, target: None, temporary_since: None }
    }

    /// Takes the URL's own next verdict.
    pub fn record(&mut self, time: Time, verdict: &Verdict) {
        // A hold caused by a network failure means that the URL was unreachable too.
        let is_failure = verdict.index() == IndexEffect::KeepForNow || verdict.failure().is_some();
        if is_failure {
            self.failing_since = self.failing_since.or(Some(time));
            return;
        }
        let target = &verdict.details().target;
        let is_temporary = verdict.index() == IndexEffect::Target && verdict.canonical() != Canonical::Strong;
        let continues = self.temporary_since.filter(|_| is_temporary && *target == self.target);
        let before = self.status(time);
        let state = match verdict.index() {
            IndexEffect::Eligible => UrlState::Indexed,
            IndexEffect::UrlOnly => UrlState::UrlOnly,
            IndexEffect::Remove if self.state == UrlState::NotIndexed => UrlState::NotIndexed,
            IndexEffect::Remove => UrlState::Removed,
            // Results go on showing the source of a temporary redirect.
            IndexEffect::Target if is_temporary => UrlState::Indexed,
            IndexEffect::Target => UrlState::Moved,
            // A 304 answers a crawler that already has the page (inferred).
            _ if verdict.outcome() == Outcome::NotModified && self.since.is_none() => UrlState::Indexed,
            _ if verdict.outcome() == Outcome::NotModified => self.state,
            _ => return,
        };
        let was = if before.state == UrlState::AtRisk { UrlState::Indexed } else { before.state };
        let since = match (was == state, before.state) {
            (true, UrlState::Moved) => before.since,
            (true, _) => self.since,
            (false, _) => Some(time),
        };
        (self.state, self.since, self.failing_since) = (state, since.or(Some(time)), None);
        if verdict.outcome() != Outcome::NotModified {
            self.target = target.clone().filter(|_| verdict.index() == IndexEffect::Target);
            self.temporary_since = continues.or(is_temporary.then_some(time));
        }
    }

    /// Where it stands at `now`, if the latest verdict still holds.
    pub fn status(&self, now: Time) -> UrlStatus {
        let target = self.target.clone();
        let permanent_at = self.temporary_since.map(|since| since.plus(TEMPORARY_BECOMES_PERMANENT));
        let (state, since, fix_by) =
            match (self.failing_since.filter(|_| self.state == UrlState::Indexed), permanent_at) {
                (failing, Some(moved)) if failing.unwrap_or(now) >= moved => {
                    (UrlState::Moved, Some(moved), None)
                }
                (Some(since), _) if now.since(since) > GRACE => {
                    (UrlState::LikelyDropped, Some(since.plus(GRACE)), Some(since.plus(GRACE)))
                }
                (Some(since), _) => (UrlState::AtRisk, Some(since), Some(since.plus(GRACE))),
                (None, fix_by) => (self.state, self.since, fix_by),
            };
        UrlStatus { state, since, fix_by, target }
    }
}

/// A URL's dated verdicts, in any order.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct History {
    indexed: bool,
    verdicts: Vec<(Time, Verdict)>,
}

impl History {
    /// An empty history of a URL that may be known to be indexed already.
    pub fn new(indexed: bool) -> Self {
        Self { indexed, verdicts: Vec::new() }
    }

    /// Adds the URL's own verdict: for a redirect, that of its first hop.
    pub fn record(&mut self, time: Time, verdict: Verdict) {
        self.verdicts.push((time, verdict));
    }

    /// Where the URL stands at `now` if its latest verdict by then still holds, or as of the last verdict.
    pub fn status(&self, now: Option<Time>) -> UrlStatus {
        let mut known: Vec<_> =
            self.verdicts.iter().filter(|(time, _)| now.is_none_or(|now| *time <= now)).collect();
        known.sort_by_key(|(time, _)| *time);
        let mut standing = Standing::new(self.indexed);
        known.iter().for_each(|(time, verdict)| standing.record(*time, verdict));
        standing.status(now.or(known.last().map(|(time, _)| *time)).unwrap_or_default())
    }

    /// How many verdicts it holds.
    pub fn verdict_count(&self) -> usize {
        self.verdicts.len()
    }

    /// As bytes that [`Self::load`] reads, in any language.
    pub fn save(&self) -> Vec<u8> {
        saved::save(Kind::History, self)
    }

    /// Reads what [`Self::save`] wrote.
    pub fn load(data: &[u8]) -> Result<Self, Error> {
        saved::load(Kind::History, data)
    }
}
