//! A crawler: the memory that its visits share.

mod stored;
mod tables;

use alloc::sync::Arc;
use core::ops::DerefMut;

use tables::Tables;

use crate::lock::{Mutex, lock};
use crate::{Agent, Error, HttpUrl, Phase, Profile, Time, Visit, VisitOptions, limits};

/// Remembers each origin's robots.txt and each host's pace. Clones share that memory, across threads too.
#[derive(Clone)]
pub struct Crawler(Arc<Shared>);

struct Shared {
    agent: Agent,
    profile: Profile,
    max_origins: usize,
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
        Ok(Self(Arc::new(Shared {
            agent,
            profile,
            max_origins,
            tables: Mutex::new(Tables::new(max_origins)),
        })))
    }

    /// Starts a visit to a full http or https URL.
    pub fn visit(&self, url: impl AsRef<[u8]>) -> Result<Visit, Error> {
        self.visit_with(url, VisitOptions::default())
    }

    /// The same, with options.
    pub fn visit_with(&self, url: impl AsRef<[u8]>, options: VisitOptions) -> Result<Visit, Error> {
        Visit::new(self.clone(), HttpUrl::parse(url)?, options)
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
        self.0.max_origins
    }

    /// How many origins it remembers now.
    pub fn origin_count(&self) -> usize {
        self.tables().origins.entries.len()
    }

    /// Which robots.txt rules are in force for a URL's origin.
    pub fn phase(&self, now: Time, url: impl AsRef<[u8]>) -> Result<Phase, Error> {
        let url = HttpUrl::parse(url)?;
        let tables = self.tables();
        let entry = tables.origins.entries.peek(&*url.origin());
        Ok(entry.map_or(Phase::Unknown, |entry| entry.origin.phase(now, self.profile().policy())))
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
