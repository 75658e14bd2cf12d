//! Saving and loading a crawler, whole or one origin at a time. Fetches under way are not saved.

use alloc::{format, string::String, vec::Vec};

use serde::{Deserialize, Serialize};

use super::Crawler;
use super::tables::Bounded;
use crate::origin::Origin;
use crate::saved::{self, Kind};
use crate::{Agent, Error, HttpUrl, Pace, Profile};

#[derive(Serialize, Deserialize)]
struct Stored {
    agent: Agent,
    profile: Profile,
    max_origins: u64,
    /// Least recently used first, as are the hosts.
    origins: Vec<(String, Origin)>,
    hosts: Vec<(String, Pace)>,
}

fn oldest_first<T, Part>(table: &Bounded<T>, part: impl Fn(&T) -> Part) -> Vec<(String, Part)> {
    table.entries.iter().rev().map(|(key, entry)| (String::from(&**key), part(entry))).collect()
}

impl Crawler {
    /// Everything that the crawler remembers, as bytes that [`Self::load`] reads in any language.
    pub fn save(&self) -> Vec<u8> {
        // Copies share their rules, so the lock is not held while those are written.
        let tables = self.tables();
        let (origins, hosts) = (
            oldest_first(&tables.origins, |entry| entry.origin.clone()),
            oldest_first(&tables.hosts, Pace::clone),
        );
        drop(tables);
        self.write(Kind::Crawler, origins, hosts)
    }

    /// Reads what [`Self::save`] wrote.
    pub fn load(data: &[u8]) -> Result<Self, Error> {
        let stored: Stored = saved::load(Kind::Crawler, data)?;
        let max_origins = usize::try_from(stored.max_origins).unwrap_or(usize::MAX);
        let crawler = Self::for_agent(stored.agent.clone(), Some(stored.profile), max_origins)
            .map_err(|error| Error::BadSavedData(format!("{error}")))?;
        crawler.take_in(stored);
        Ok(crawler)
    }

    /// The robots.txt state of a URL's origin and the pace of its host, for workers that share a store.
    pub fn save_origin(&self, url: impl AsRef<[u8]>) -> Result<Vec<u8>, Error> {
        let url = HttpUrl::parse(url)?;
        let tables = self.tables();
        let origin = tables.origins.entries.peek(&*url.origin()).filter(|entry| entry.origin.is_known());
        let origin = origin.map(|entry| (url.origin().into(), entry.origin.clone()));
        let pace = tables.hosts.entries.peek(url.host()).map(|pace| (url.host().into(), pace.clone()));
        drop(tables);
        Ok(self.write(Kind::Origin, origin.into_iter().collect(), pace.into_iter().collect()))
    }

    /// Replaces what this crawler knows of one origin with what [`Self::save_origin`] wrote.
    pub fn load_origin(&self, data: &[u8]) -> Result<(), Error> {
        let stored: Stored = saved::load(Kind::Origin, data)?;
        // Rules are compiled for one crawler and profile.
        if !stored.agent.name().eq_ignore_ascii_case(self.agent().name()) || stored.profile != self.profile()
        {
            return Err(Error::BadSavedData(format!(
                "it was saved for {:?} under {}, and this crawler is {:?} under {}",
                stored.agent.name(),
                stored.profile,
                self.agent().name(),
                self.profile()
            )));
        }
        self.take_in(stored);
        Ok(())
    }

    fn write(&self, kind: Kind, origins: Vec<(String, Origin)>, hosts: Vec<(String, Pace)>) -> Vec<u8> {
        let (agent, profile, max_origins) = (self.agent().clone(), self.profile(), self.max_origins() as u64);
        saved::save(kind, &Stored { agent, profile, max_origins, origins, hosts })
    }

    fn take_in(&self, stored: Stored) {
        let mut tables = self.tables();
        for (key, origin) in stored.origins {
            tables.origins.with(&key, |entry| entry.origin = origin);
        }
        for (key, pace) in stored.hosts {
            tables.hosts.with(&key, |entry| *entry = pace);
        }
    }
}
