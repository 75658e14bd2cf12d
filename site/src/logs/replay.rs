//! Googlebot's requests, in order of time, through the core.

use anyhow::{Context, Result};
use crawlrules_core::{ClientError, Profile, RobotsLog, Verdict};
use indexmap::IndexMap;

use super::intake::{Inventory, SPILL_FAILED};
use super::page::Page;
use super::slow_downs::SlowDowns;
use super::time_order::{Request, TimeOrder};
use super::timeline::Timeline;
use crate::Progress;

pub const ROBOTS_PATH: &str = "/robots.txt";

#[derive(Default)]
pub struct Replay {
    /// In the order of the inventory's URLs.
    pub pages: Vec<Option<Page>>,
    pub origins: IndexMap<String, RobotsLog>,
    pub hosts: IndexMap<String, SlowDowns>,
    pub timeline: Option<Timeline>,
}

pub fn logged_verdict(status: u16) -> Verdict {
    ClientError::from_logged_status(status).expect("the status was checked on intake").verdict()
}

/// Where a URL's requests go, worked out once so that replay reads no text.
struct Route {
    origin: u32,
    host: u32,
    is_robots: bool,
}

fn position<T>(map: &mut IndexMap<String, T>, key: &str, new: impl FnOnce() -> T) -> u32 {
    map.get_index_of(key).unwrap_or_else(|| map.insert_full(key.into(), new()).0) as u32
}

impl Replay {
    pub fn new(
        inventory: &Inventory,
        requests: TimeOrder,
        profile: Profile,
        progress: &Progress,
    ) -> Result<Self> {
        let Some(((first, last), end)) = inventory.span.zip(inventory.end) else {
            return Ok(Self::default());
        };
        let mut timeline = Timeline::new(first, last);
        let (mut origins, mut hosts) = (IndexMap::new(), IndexMap::new());
        let routes = inventory.urls.iter().map(|url| Route {
            origin: position(&mut origins, &url.origin(), || RobotsLog::new(profile)),
            host: position(&mut hosts, url.host(), SlowDowns::default),
            is_robots: url.path() == ROBOTS_PATH,
        });
        let routes: Vec<_> = routes.collect();
        let mut pages: Vec<Option<Page>> = routes.iter().map(|_| None).collect();
        progress.start("replaying", inventory.requests);
        let replay = |Request { time, status, url, .. }| {
            let (route, verdict) = (&routes[url as usize], logged_verdict(status));
            let page = Page::record(&mut pages[url as usize], time, status, &verdict);
            timeline.count(time, verdict.outcome());
            if route.is_robots {
                origins[route.origin as usize].record_robots(time, status, &verdict);
            } else {
                origins[route.origin as usize].record_page(time, &verdict);
                hosts[route.host as usize].record(time, &verdict, &mut page.last_error);
            }
            progress.advance(1)
        };
        requests.for_each(replay).context(SPILL_FAILED)?;
        origins.values_mut().for_each(|phases| phases.advance(end));
        origins.sort_keys();
        hosts.sort_keys();
        Ok(Self { pages, origins, hosts, timeline: Some(timeline) })
    }
}
