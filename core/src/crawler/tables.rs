//! What a crawler remembers: each origin's robots.txt, who is fetching it, and each host's pace.

use alloc::boxed::Box;

use lru::LruCache;

use crate::origin::Origin;
use crate::time::{MINUTE, Millis, SECOND};
use crate::{Pace, Time};

/// How long a visit may take over one robots.txt request before another takes its place.
const LEASE: Millis = MINUTE;
const SHORTEST_POLL: Millis = 20;
const LONGEST_POLL: Millis = SECOND;

/// A table that forgets its least recently used entry when full.
pub(crate) struct Bounded<T> {
    pub entries: LruCache<Box<str>, T>,
    limit: usize,
}

impl<T: Default> Bounded<T> {
    fn new(limit: usize) -> Self {
        // A bounded `LruCache` would allocate its whole table at once.
        Self { entries: LruCache::unbounded(), limit }
    }

    pub fn get(&mut self, key: &str) -> Option<&mut T> {
        if self.entries.is_empty() { None } else { self.entries.get_mut(key) }
    }

    /// Runs `action` on the entry, which is made if it is not there.
    pub fn with<R>(&mut self, key: &str, action: impl FnOnce(&mut T) -> R) -> R {
        if let Some(entry) = self.get(key) {
            return action(entry);
        }
        if self.entries.len() >= self.limit {
            self.entries.pop_lru();
        }
        action(self.entries.get_or_insert_mut(key.into(), T::default))
    }
}

#[derive(Default)]
pub(crate) struct OriginEntry {
    pub origin: Origin,
    lease: Option<Lease>,
}

/// One visit's right to fetch an origin's robots.txt.
struct Lease {
    holder: u64,
    taken_at: Time,
}

impl OriginEntry {
    /// Takes or renews the lease, or says when to ask again.
    pub fn lease(&mut self, holder: u64, now: Time) -> Result<(), Time> {
        if let Some(lease) = self.lease.as_mut().filter(|lease| lease.holder != holder) {
            lease.taken_at = lease.taken_at.min(now);
            let held = now.since(lease.taken_at);
            if held < LEASE {
                return Err(now.plus((held / 4).clamp(SHORTEST_POLL, LONGEST_POLL)));
            }
        }
        self.lease = Some(Lease { holder, taken_at: now });
        Ok(())
    }

    pub fn release(&mut self, holder: u64) {
        self.lease.take_if(|lease| lease.holder == holder);
    }
}

pub(crate) struct Tables {
    pub origins: Bounded<OriginEntry>,
    /// Only hosts that have failed or have a crawl delay.
    pub hosts: Bounded<Pace>,
    last_holder: u64,
}

impl Tables {
    pub fn new(limit: usize) -> Self {
        Self { origins: Bounded::new(limit), hosts: Bounded::new(limit), last_holder: 0 }
    }

    pub fn new_holder(&mut self) -> u64 {
        self.last_holder += 1;
        self.last_holder
    }
}
