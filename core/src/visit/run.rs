//! The transitions of a visit that is under way.
//!
//! | Stage    | Event                                      | Next     |
//! |----------|--------------------------------------------|----------|
//! | `Ready`  | robots.txt is due, and no one else has it  | `Robots` |
//! | `Ready`  | the URL is blocked or held                 | over     |
//! | `Ready`  | the host's pace permits                    | `Page`   |
//! | `Robots` | a redirect that can be followed            | `Robots` |
//! | `Robots` | any other final response, or a failure     | `Ready`  |
//! | `Page`   | a redirect that can be followed            | `Ready`  |
//! | `Page`   | any other final response, or a failure     | over     |

use alloc::{boxed::Box, string::String, vec::Vec};

use super::Fetch;
use crate::origin::{Access, Fetched, Origin};
use crate::redirect::Judged;
use crate::time::{Millis, seconds_to_millis};
use crate::{
    ClientError, CrawlRate, Crawler, Error, FetchKind, HttpUrl, Outcome, RedirectChain, Response, Time,
    Verdict, WaitReason, limits, page,
};

const NO_FETCH: Error =
    Error::OutOfOrder("no fetch is under way: call next, and report on the fetch that it gives");

pub(super) enum Progress {
    Going,
    Wait(Time, WaitReason),
    Over { verdict: Option<Verdict>, retry_at: Option<Time> },
}

#[derive(Debug)]
pub(super) struct Run {
    crawler: Crawler,
    stage: Stage,
    /// What this visit's own robots.txt fetches found. It stands even if it expires or is forgotten.
    fetched: Vec<(String, Origin)>,
    wait_left: Millis,
    waiting_since: Option<Time>,
}

#[derive(Debug)]
enum Stage {
    Ready,
    Robots(Box<RobotsFetch>),
    Page { started: Time },
}

#[derive(Debug)]
struct RobotsFetch {
    chain: RedirectChain,
    holder: u64,
}

impl Run {
    pub fn new(crawler: Crawler, max_wait: Millis) -> Self {
        Self { crawler, stage: Stage::Ready, fetched: Vec::new(), wait_left: max_wait, waiting_since: None }
    }

    pub fn fetch<'a>(&'a self, page: &'a RedirectChain) -> Option<Fetch<'a>> {
        let (public_only, send_credentials) = (page.public_only(), page.send_credentials());
        match &self.stage {
            Stage::Ready => None,
            Stage::Page { .. } => Some(Fetch {
                url: page.url().as_str(),
                kind: FetchKind::Page,
                max_bytes: self.crawler.agent().size_limit(None),
                public_only,
                send_credentials,
            }),
            Stage::Robots(robots) => Some(Fetch {
                url: robots.chain.url().as_str(),
                kind: FetchKind::Robots,
                // One byte more shows whether the limit cut a line.
                max_bytes: limits::ROBOTS_BYTES + 1,
                public_only: public_only || robots.chain.public_only(),
                send_credentials: send_credentials && robots.chain.send_credentials(),
            }),
        }
    }

    pub fn advance(&mut self, now: Time, page: &RedirectChain) -> Progress {
        if !matches!(self.stage, Stage::Ready) {
            return Progress::Going;
        }
        if let Some(since) = self.waiting_since.take() {
            self.wait_left = (self.wait_left - now.since(since)).max(0);
        }
        match self.try_to_start(now, page) {
            Progress::Wait(until, WaitReason::Pace) if until.since(now) > self.wait_left => {
                Progress::Over { verdict: None, retry_at: Some(until) }
            }
            progress => {
                self.waiting_since = matches!(progress, Progress::Wait(_, WaitReason::Pace)).then_some(now);
                progress
            }
        }
    }

    fn try_to_start(&mut self, now: Time, page: &RedirectChain) -> Progress {
        let url = page.url();
        let access = match self.access_or_robots_fetch(now, page) {
            Ok(access) => access,
            Err(progress) => return progress,
        };
        // Matching happens outside the lock, so that a hostile file slows only its own visits.
        if let Some(verdict) = access.objection(url) {
            let retry_at = if let Access::Held { retry_at, .. } = access { Some(retry_at) } else { None };
            return Progress::Over { verdict: Some(page.conclude(verdict)), retry_at };
        }
        let crawl_delay = match &access {
            Access::ByRules(robots) if self.crawler.profile().policy().applies_crawl_delay => {
                robots.crawl_delay()
            }
            _ => None,
        };
        let crawl_delay = crawl_delay.map_or(0, seconds_to_millis);

        let mut tables = self.crawler.tables();
        if crawl_delay > 0 || tables.hosts.get(url.host()).is_some() {
            let busy_until = tables.hosts.with(url.host(), |pace| {
                pace.ready_at(now, crawl_delay).or_else(|| {
                    pace.start(now);
                    None
                })
            });
            if let Some(until) = busy_until {
                return Progress::Wait(until, WaitReason::Pace);
            }
        }
        if let Access::Open = access
            && let Some(entry) = tables.origins.get(&url.origin())
        {
            entry.origin.page_starts(now);
        }
        self.stage = Stage::Page { started: now };
        Progress::Going
    }

    /// The rules in force, or else the progress towards fetching them.
    fn access_or_robots_fetch(&mut self, now: Time, page: &RedirectChain) -> Result<Access, Progress> {
        if !self.crawler.agent().obeys_robots() {
            return Ok(Access::Open);
        }
        let url = page.url();
        let key = url.origin();
        let policy = self.crawler.profile().policy();
        let own_fetch = self.fetched.iter().find(|(origin, _)| *origin == key).map(|(_, found)| found);
        let mut tables = self.crawler.tables();
        let access = tables.origins.with(&key, |entry| {
            if let Some(found) = own_fetch.filter(|_| !entry.origin.is_known()) {
                entry.origin = found.clone();
            }
            entry.origin.saturate(now);
            (own_fetch.is_some() || !entry.origin.is_due(now)).then(|| entry.origin.access(now, policy))
        });
        if let Some(access) = access {
            return Ok(access);
        }
        if let Some(until) = tables.hosts.get(url.host()).and_then(|pace| pace.held_until(now)) {
            return Err(Progress::Wait(until, WaitReason::Pace));
        }
        let holder = tables.new_holder();
        let leased = tables.origins.with(&key, |entry| entry.lease(holder, now));
        leased.map_err(|until| Progress::Wait(until, WaitReason::RobotsPending))?;
        let chain =
            RedirectChain::new(url.robots_url(), FetchKind::Robots).starting_private(page.may_go_private());
        self.stage = Stage::Robots(Box::new(RobotsFetch { chain, holder }));
        Err(Progress::Going)
    }

    pub fn respond(
        &mut self,
        now: Time,
        response: &Response<'_>,
        page: &mut RedirectChain,
    ) -> Result<Progress, Error> {
        let (agent, profile) = (self.crawler.agent(), self.crawler.profile());
        match &mut self.stage {
            Stage::Ready => Err(NO_FETCH),
            &mut Stage::Page { started } => {
                let judged = page::judge(now, page.url(), response, agent)?;
                Ok(self.page_ended(started, now, judged, response.retry_after(now), page))
            }
            Stage::Robots(robots) => {
                let judged = Judged::by_location(robots.chain.url(), response.transport_verdict()?, response);
                if judged.target.is_some() && robots.chain.advance(judged).outcome() == Outcome::Redirect {
                    // Each hop renews the lease. If another visit has taken it over, both finish.
                    let _ = self
                        .crawler
                        .tables()
                        .origins
                        .with(&page.url().origin(), |entry| entry.lease(robots.holder, now));
                } else if let Some(fetched) = Fetched::read(now, response, agent, profile)? {
                    self.robots_ended(now, fetched, page.url());
                }
                Ok(Progress::Going)
            }
        }
    }

    pub fn fail(
        &mut self,
        now: Time,
        error: ClientError,
        page: &mut RedirectChain,
    ) -> Result<Progress, Error> {
        Ok(match &self.stage {
            Stage::Ready => return Err(NO_FETCH),
            &Stage::Page { started } => {
                self.page_ended(started, now, Judged::last(error.verdict()), None, page)
            }
            // It is this visit's hop that was refused. That says nothing of the file, for other visits.
            Stage::Robots(robots)
                if error == ClientError::PrivateAddress && robots.chain.url().host() == page.url().host() =>
            {
                Progress::Over { verdict: Some(error.verdict()), retry_at: None }
            }
            Stage::Robots(_) => {
                self.robots_ended(now, Fetched::failed(error.verdict()), page.url());
                Progress::Going
            }
        })
    }

    fn robots_ended(&mut self, now: Time, fetched: Fetched, url: &HttpUrl) {
        let key = url.origin();
        let found = self.crawler.tables().origins.with(&key, |entry| {
            entry.origin.record(now, fetched, self.crawler.profile().policy());
            entry.origin.clone()
        });
        self.fetched.push((key.into(), found));
        self.release_lease();
    }

    fn page_ended(
        &mut self,
        started: Time,
        now: Time,
        judged: Judged,
        retry_after: Option<Time>,
        page: &mut RedirectChain,
    ) -> Progress {
        if judged.verdict.outcome() == Outcome::Informational {
            return Progress::Going;
        }
        self.stage = Stage::Ready;
        let (url, effect) = (page.url(), judged.verdict.crawl_rate());
        let mut tables = self.crawler.tables();
        if let Some(entry) = tables.origins.get(&url.origin()) {
            entry.origin.record_page(now, &judged.verdict);
        }
        let mut retry_at = None;
        if effect == CrawlRate::SlowDown || tables.hosts.get(url.host()).is_some() {
            tables.hosts.with(url.host(), |pace| {
                pace.finish(started, now, effect, retry_after);
                retry_at = pace.ready_at(now, 0).filter(|_| effect == CrawlRate::SlowDown);
            });
        }
        drop(tables);
        match page.advance(judged) {
            verdict if verdict.outcome() == Outcome::Redirect => Progress::Going,
            verdict => Progress::Over { verdict: Some(verdict), retry_at },
        }
    }

    fn release_lease(&mut self) {
        if let Stage::Robots(robots) = core::mem::replace(&mut self.stage, Stage::Ready)
            && let Some(entry) = self.crawler.tables().origins.get(&robots.chain.start().origin())
        {
            entry.release(robots.holder);
        }
    }
}

impl Drop for Run {
    fn drop(&mut self) {
        self.release_lease();
    }
}
