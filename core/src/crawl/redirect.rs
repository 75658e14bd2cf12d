//! Redirect chains: hop limits, loops, the canonical signal and the guards on each hop.

use alloc::{format, vec::Vec};

use serde::{Deserialize, Serialize};

use super::guards::is_private_host;
use crate::error::excerpt;
use crate::saved::{self, Kind};
use crate::verdict::judged::Judged;
use crate::{Canonical, Details, Error, FetchKind, HttpUrl, Outcome, Response, Rule, Verdict, limits};

/// One redirect that was followed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Hop {
    /// The URL that redirected.
    pub url: HttpUrl,
    /// Where it pointed.
    pub target: HttpUrl,
    /// Its own verdict, which holds its status.
    pub verdict: Verdict,
}

/// From this many hops a chain is worth shortening (inferred).
const LONG_CHAIN: usize = 3;

/// How a chain of redirects ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ChainEnd {
    /// It reaches a page in few hops.
    Complete,
    /// It works, or may, but is worth shortening.
    Long,
    /// Its last URL's answer is not known.
    Incomplete,
    /// robots.txt disallows a target.
    BlockedHop,
    /// Its last URL fails.
    EndsInError,
    /// It cannot be followed, by this rule.
    Broken(Rule),
}

impl ChainEnd {
    /// `last` is the verdict on the last URL, if that is known.
    pub fn of(hops: usize, last: Option<&Verdict>) -> Self {
        use Outcome::*;
        match last.map(|verdict| (verdict.outcome(), verdict.rule())) {
            Some((RedirectError, rule)) => Self::Broken(rule),
            Some((Blocked, _)) => Self::BlockedHop,
            Some((ClientError | Soft404 | ServerError | NetworkError | RobotsUnreachable, _)) => {
                Self::EndsInError
            }
            _ if hops >= LONG_CHAIN => Self::Long,
            None => Self::Incomplete,
            Some(_) => Self::Complete,
        }
    }
}

/// A chain of redirects, for engines that fetch each hop themselves.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RedirectChain {
    kind: FetchKind,
    url: HttpUrl,
    hops: Vec<Hop>,
    /// Whether the caller says that the first host is private, though its name does not show it.
    starts_private: bool,
}

impl RedirectChain {
    /// A chain that starts at `url`. The kind sets its hop limit.
    pub fn new(url: HttpUrl, kind: FetchKind) -> Self {
        Self { kind, url, hops: Vec::new(), starts_private: false }
    }

    /// Says whether the first host is private though its name does not show it, so that later ones may be too.
    pub fn starting_private(self, starts_private: bool) -> Self {
        Self { starts_private, ..self }
    }

    /// The URL to fetch next, or the one at which the chain ended.
    pub fn url(&self) -> &HttpUrl {
        &self.url
    }

    /// The URL at which the chain started.
    pub fn start(&self) -> &HttpUrl {
        self.hops.first().map_or(&self.url, |hop| &hop.url)
    }

    /// The redirects followed so far.
    pub fn hops(&self) -> &[Hop] {
        &self.hops
    }

    /// `strong` if every hop is permanent, else `weak` (inferred: Google does not document mixed chains).
    pub fn canonical(&self) -> Canonical {
        self.hops.iter().map(|hop| hop.verdict.canonical()).min().unwrap_or(Canonical::None)
    }

    /// Whether the fetcher must refuse [`Self::url`] if its name resolves to an address that is not public.
    ///
    /// The first host is the caller's own choice, so it is exempt wherever it resolves.
    pub fn public_only(&self) -> bool {
        !self.hops.is_empty() && self.url.host() != self.start().host() && !self.may_go_private()
    }

    /// Whether the caller's credentials may go with the fetch: only while the chain stays on its first origin.
    pub fn send_credentials(&self) -> bool {
        self.hops.iter().all(|hop| hop.url.origin() == hop.target.origin())
    }

    pub(crate) fn may_go_private(&self) -> bool {
        self.starts_private || is_private_host(self.start().host())
    }

    /// Takes the status and `Location` of [`Self::url`].
    ///
    /// A `redirect` verdict means that the chain has moved on. Any other but `informational` ends it.
    pub fn follow(&mut self, status: i64, location: Option<&[u8]>) -> Result<Verdict, Error> {
        let header = location.map(|location| (b"location".as_slice(), location));
        let response = Response::new(status).with_headers(header.as_slice());
        Ok(self.advance(Judged::by_location(&self.url, response.transport_verdict()?, &response)))
    }

    /// The same with a redirect verdict of any kind, such as a refresh, and its target.
    pub fn follow_to(&mut self, verdict: Verdict, target: HttpUrl) -> Verdict {
        self.advance(Judged::redirect(verdict, target))
    }

    pub(crate) fn advance(&mut self, Judged { verdict, target }: Judged) -> Verdict {
        let Some(target) = target else { return self.conclude(verdict) };
        let limit = match self.kind {
            FetchKind::Page => limits::PAGE_HOPS,
            FetchKind::Robots => limits::ROBOTS_HOPS,
        };
        let refusal = if target == self.url || self.hops.iter().any(|hop| hop.url == target) {
            Rule::RedirectLoop
        } else if self.hops.len() >= limit {
            Rule::TooManyHops
        } else if is_private_host(target.host()) && !self.may_go_private() {
            Rule::PrivateTarget
        } else {
            let url = core::mem::replace(&mut self.url, target.clone());
            self.hops.push(Hop { url, target, verdict: verdict.clone() });
            return verdict;
        };
        let without_password = excerpt([&target.origin(), target.path()].concat());
        let evidence = Some(format!("redirect {} points to {without_password}", self.hops.len() + 1));
        verdict.under(refusal).with_details(Details {
            evidence,
            target: Some(target.into()),
            ..Details::default()
        })
    }

    /// The verdict on the chain's last URL, with the chain's canonical signal. A blocked URL is a blocked hop.
    pub fn conclude(&self, verdict: Verdict) -> Verdict {
        if self.hops.is_empty() || verdict.outcome() == Outcome::RedirectError {
            return verdict;
        }
        let verdict = match verdict.rule() {
            Rule::Disallowed => verdict.under(Rule::DisallowedHop).with_details(verdict.details().clone()),
            _ => verdict,
        };
        verdict.with_canonical(self.canonical())
    }

    /// As bytes that [`Self::load`] reads, in any language.
    pub fn save(&self) -> Vec<u8> {
        saved::save(Kind::RedirectChain, self)
    }

    /// Reads what [`Self::save`] wrote.
    pub fn load(data: &[u8]) -> Result<Self, Error> {
        saved::load(Kind::RedirectChain, data)
    }
}
