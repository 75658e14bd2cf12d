//! The gap for URLs that fail at any pace: the cube of their share, in seconds.
//!
//! A tenth of URLs failing costs a millisecond a request, and all of them a second. A URL counts once, however often
//! it is tried.

use alloc::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::HttpUrl;
use crate::time::SECOND;

/// The share is a running average over about this many URLs.
const WINDOW: u32 = 48;
/// Healthy URLs that every host is credited with, so that its first failure is not all that we know of it.
const CREDIT: u32 = 3;
const MOSTLY: f64 = 0.7;
/// When most URLs fail, the gap grows with each failure in a row past this many.
const PATIENCE: u32 = 30;
const GROWTH: f64 = 1.1;
/// The share is slow to forget a bad patch. So each success halves the gap, down to this part of it, and each failure
/// undoes two halvings.
const MOST_EASED: f64 = 1.0 / 32.0;
/// A URL that has failed this often counts again, or a crawl that loops over a few would never slow down.
const TRIES_AS_ONE: u8 = 10;
const REMEMBERED_URLS: usize = 1 << 16;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Broken {
    pub share: f64,
    /// What the present run of successes or failures makes of the gap.
    factor: f64,
    failures_in_a_row: u32,
    urls_seen: u32,
    has_seen_success: bool,
    /// How often a URL that had failed has lately worked on its next try.
    healing: f64,
    /// Hashes of the URLs whose last try failed, and how often each has.
    failed: BTreeMap<u32, u8>,
}

impl Default for Broken {
    fn default() -> Self {
        Self::after_successes(0)
    }
}

fn hash(url: &HttpUrl) -> u32 {
    crc32fast::hash(url.as_str().as_bytes())
}

impl Broken {
    /// For a host that has answered this many URLs well.
    pub fn after_successes(urls_seen: u32) -> Self {
        let (failed, has_seen_success) = (BTreeMap::new(), urls_seen > 0);
        Self {
            share: 0.0,
            factor: 1.0,
            failures_in_a_row: 0,
            urls_seen,
            has_seen_success,
            healing: 0.0,
            failed,
        }
    }

    pub fn gap(&self) -> f64 {
        self.share * self.share * self.share * self.factor * SECOND as f64
    }

    pub fn has_seen_success(&self) -> bool {
        self.has_seen_success
    }

    /// Whether URLs that fail here tend to work when they are tried again.
    pub fn failures_pass(&self) -> bool {
        self.healing > 0.1
    }

    fn count_url(&mut self, failed: bool) {
        self.urls_seen = self.urls_seen.saturating_add(1);
        self.share +=
            (f64::from(failed) - self.share) / f64::from(self.urls_seen.min(WINDOW - CREDIT) + CREDIT);
    }

    fn count_next_try(&mut self, worked: bool) {
        self.healing += (f64::from(worked) - self.healing) / 4.0;
    }

    pub fn record_success(&mut self, url: &HttpUrl) {
        if !self.failed.is_empty() && self.failed.remove(&hash(url)).is_some() {
            self.count_next_try(true);
        }
        self.count_url(false);
        (self.factor, self.failures_in_a_row) = ((self.factor.min(1.0) / 2.0).max(MOST_EASED), 0);
        self.has_seen_success = true;
    }

    /// Says whether the failure is news, and not just a broken URL failing again.
    pub fn record_failure(&mut self, url: &HttpUrl, is_retry: bool) -> bool {
        if self.failed.len() == REMEMBERED_URLS {
            self.failed.pop_first();
        }
        let failures = self.failed.entry(hash(url)).or_default();
        *failures = failures.saturating_add(1);
        let (is_repeat, is_worn) = (*failures > 1 || is_retry, *failures > TRIES_AS_ONE);
        if is_repeat {
            self.count_next_try(false);
        }
        if !is_repeat || is_worn || !self.has_seen_success {
            self.count_url(true);
            self.failures_in_a_row = self.failures_in_a_row.saturating_add((self.share > MOSTLY).into());
            self.factor = if self.failures_in_a_row > PATIENCE {
                (self.factor * GROWTH).min(1e3)
            } else {
                (self.factor * 4.0).min(1.0)
            };
        }
        !is_repeat || self.failures_pass()
    }
}
