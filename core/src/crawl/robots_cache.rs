//! One origin's robots.txt state alone, for engines that keep their own table of origins.

use alloc::{sync::Arc, vec::Vec};

use serde::{Deserialize, Serialize};

use super::format_1;
use super::origin::{Access, Fetched, Origin};
use crate::saved::{self, Kind};
use crate::{Agent, ClientError, Error, HttpUrl, Phase, Profile, Response, Robots, Time, Verdict};

/// The cached copy and outage timeline of one origin's robots.txt.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RobotsCache {
    pub(crate) agent: Agent,
    pub(crate) profile: Profile,
    pub(crate) origin: Origin,
}

impl RobotsCache {
    /// A cache that has fetched nothing yet.
    pub fn new(agent: &str, profile: Option<Profile>) -> Result<Self, Error> {
        let agent = Agent::new(agent)?;
        Ok(Self {
            profile: profile.unwrap_or_else(|| agent.default_profile()),
            agent,
            origin: Origin::default(),
        })
    }

    /// Whether robots.txt should be fetched now.
    pub fn is_due(&mut self, now: Time) -> bool {
        self.origin.saturate(now);
        self.agent.obeys_robots() && self.origin.is_due(now)
    }

    /// When the copy expires or the next retry falls, if there has been a fetch.
    pub fn due_at(&self) -> Option<Time> {
        self.origin.due_at()
    }

    /// When the outage began, if there is one.
    pub fn outage_since(&self) -> Option<Time> {
        self.origin.outage_since()
    }

    /// Records the last response of a fetch. A redirect counts as one that could not be followed.
    pub fn respond(&mut self, now: Time, response: &Response<'_>) -> Result<(), Error> {
        if let Some(fetched) = Fetched::read(now, response, &self.agent, self.profile)? {
            self.origin.record(now, now, fetched, self.profile.policy());
        }
        Ok(())
    }

    /// Records a fetch that got no response.
    pub fn fail(&mut self, now: Time, error: impl Into<ClientError>) -> Result<(), Error> {
        match error.into() {
            ClientError::Status(status) => return self.respond(now, &Response::new(status.into())),
            error => self.origin.record(now, now, Fetched::failed(error.verdict()), self.profile.policy()),
        }
        Ok(())
    }

    /// Records a page fetch on this origin. It matters only once an outage has lasted 30 days.
    pub fn record_page(&mut self, now: Time, verdict: &Verdict) {
        self.origin.record_page(now, verdict);
    }

    /// Which rules are in force.
    pub fn phase(&self, now: Time) -> Phase {
        self.origin.phase(now, self.profile.policy())
    }

    /// The compiled file that is in force, if one is.
    pub fn robots(&self, now: Time) -> Option<Arc<Robots>> {
        match self.origin.access(now, self.profile.policy()) {
            Access::ByRules(robots) => Some(robots),
            _ => None,
        }
    }

    /// The `blocked` or `robots_unreachable` verdict that stops a fetch of a full URL, or `None` to go ahead.
    pub fn check(&self, now: Time, url: impl AsRef<[u8]>) -> Result<Option<Verdict>, Error> {
        let url = HttpUrl::parse(url)?;
        match self.origin.access(now, self.profile.policy()) {
            _ if !self.agent.obeys_robots() => Ok(None),
            Access::Unknown => {
                Err(Error::OutOfOrder("robots.txt has not been fetched: call respond or fail first"))
            }
            access => Ok(access.objection(&url)),
        }
    }

    /// As bytes that [`Self::load`] reads, in any language.
    pub fn save(&self) -> Vec<u8> {
        saved::save(Kind::RobotsCache, self)
    }

    /// Reads what [`Self::save`] wrote.
    pub fn load(data: &[u8]) -> Result<Self, Error> {
        saved::load_migrating::<format_1::RobotsCache, _>(Kind::RobotsCache, data)
    }
}
