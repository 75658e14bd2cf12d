//! A crawler: the memory that its visits share.

mod leases;
mod stored;
mod tables;

use alloc::sync::Arc;
use core::ops::DerefMut;

pub(crate) use leases::Ticket;
pub(crate) use stored::Stored;
use tables::Tables;

use super::lock::{Mutex, lock};
use crate::{Agent, Error, HttpUrl, Phase, Profile, Time, limits};

/// Remembers each origin's robots.txt and each host's pace. Clones share that memory, across threads too.
#[derive(Clone)]
pub struct Crawler(Arc<Shared>);

struct Shared {
    agent: Agent,
    profile: Profile,
    tables: Mutex<Tables>,
}

impl Crawler {
    /// For a crawler's name or `User-Agent` header. With no profile, the crawler's default applies.
    pub fn new(agent: &str, profile: Option<Profile>) -> Result<Self, Error> {
        Self::for_agent(Agent::new(agent)?, profile, limits::DEFAULT_MAX_ORIGINS)
    }

    /// The same, forgetting the least recently used origin beyond `max_origins`.
    pub fn for_agent(agent: Agent, profile: Option<Profile>, max_origins: usize) -> Result<Self, Error> {
        if max_origins == 0 {
            return Err(Error::BadArgument("max_origins must be at least 1".into()));
        }
        let profile = profile.unwrap_or_else(|| agent.default_profile());
        let tables = Mutex::new(Tables::new(max_origins, limits::DEFAULT_MAX_RULE_BYTES));
        Ok(Self(Arc::new(Shared { agent, profile, tables })))
    }

    /// Forgets the least recently used origins whenever their compiled rules take more than this.
    pub fn set_max_bytes(&self, max_bytes: usize) {
        let mut tables = self.tables();
        tables.max_bytes = max_bytes;
        tables.forget_excess_origins();
    }

    /// Who is crawling.
    pub fn agent(&self) -> &Agent {
        &self.0.agent
    }

    /// The profile in use.
    pub fn profile(&self) -> Profile {
        self.0.profile
    }

    /// The most origins that it remembers.
    pub fn max_origins(&self) -> usize {
        self.tables().max_origins
    }

    /// How many origins it remembers now.
    pub fn origin_count(&self) -> usize {
        self.tables().origins.len()
    }

    /// Which robots.txt rules are in force for a URL's origin.
    pub fn phase(&self, now: Time, url: impl AsRef<[u8]>) -> Result<Phase, Error> {
        let url = HttpUrl::parse(url)?;
        let tables = self.tables();
        let origin = tables.origins.peek(&*url.origin());
        Ok(origin.map_or(Phase::Unknown, |origin| origin.phase(now, self.profile().policy())))
    }

    pub(crate) fn tables(&self) -> impl DerefMut<Target = Tables> {
        lock(&self.0.tables)
    }
}

impl core::fmt::Debug for Crawler {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_struct("Crawler")
            .field("agent", &self.agent().name())
            .field("profile", &self.profile())
            .finish()
    }
}
