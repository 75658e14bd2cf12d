//! Which visit may fetch something that only one should fetch at a time.
//!
//! A lease runs out, so that a caller that vanishes holds up no one for good. Its fetch may still be under way
//! then, which is how an answer comes to be late.

use alloc::{boxed::Box, collections::BTreeMap};

use crate::Time;
use crate::time::{MINUTE, Millis};

const LEASE: Millis = MINUTE;

/// One visit's part in a fetch. Tickets count up, so they order fetches whatever the clock does.
#[derive(Debug)]
pub(crate) struct Ticket {
    key: Box<str>,
    number: u64,
    /// It is never before that of an earlier fetch which is still under way.
    pub started: Time,
}

/// Has an entry only while a fetch is under way.
#[derive(Default)]
pub(crate) struct Leases {
    by_key: BTreeMap<Box<str>, Fetches>,
    last_number: u64,
}

#[derive(Default)]
struct Fetches {
    under_way: usize,
    /// The ticket that has the lease, and since when.
    holder: Option<(u64, Time)>,
    newest_answered: u64,
    latest_start: Option<Time>,
}

impl Leases {
    /// For how long another visit has had the lease, if it has not run out.
    pub fn held_for(&mut self, key: &str, now: Time) -> Option<Millis> {
        let (_, since) = self.by_key.get_mut(key)?.holder.as_mut()?;
        *since = now.min(*since);
        Some(now.since(*since)).filter(|&held| held < LEASE)
    }

    pub fn take(&mut self, key: &str, now: Time) -> Ticket {
        self.last_number += 1;
        let fetches = self.by_key.entry(key.into()).or_default();
        fetches.under_way += 1;
        fetches.holder = Some((self.last_number, now));
        let started = *fetches.latest_start.insert(fetches.latest_start.map_or(now, |start| start.max(now)));
        Ticket { key: key.into(), number: self.last_number, started }
    }

    /// Starts the lease's time again, unless another visit has taken it over.
    pub fn renew(&mut self, ticket: &Ticket, now: Time) {
        if let Some(Fetches { holder: Some((holder, since)), .. }) = self.by_key.get_mut(&ticket.key)
            && *holder == ticket.number
        {
            *since = now;
        }
    }

    /// Notes that the ticket's fetch has its answer. False if one that started later had its answer first.
    pub fn answer(&mut self, ticket: &Ticket) -> bool {
        self.by_key.get_mut(&ticket.key).is_some_and(|fetches| {
            fetches.newest_answered = fetches.newest_answered.max(ticket.number);
            fetches.newest_answered == ticket.number
        })
    }

    pub fn release(&mut self, ticket: Ticket) {
        let Some(fetches) = self.by_key.get_mut(&ticket.key) else { return };
        fetches.holder.take_if(|(holder, _)| *holder == ticket.number);
        fetches.under_way -= 1;
        if fetches.under_way == 0 {
            self.by_key.remove(&ticket.key);
        }
    }
}
