//! One origin's visits in a batch.

use alloc::{collections::VecDeque, vec::Vec};

use crate::{Time, Visit};

/// Requests that a lane may make one after another on a turn. Without that, a batch of many hosts would open a
/// connection for every request.
const RUN: u32 = 16;
/// After this many failures in a row, a lane goes on from elsewhere in its queue. Lists are often sorted, and one
/// broken section must not pass for a host that is down.
const BAD_PATCH: u32 = 8;

/// Retries that go ahead of the queue, to show early whether this host's failures pass.
const EARLY_RETRIES: u32 = 3;

pub(super) struct Entry {
    pub id: u64,
    pub visit: Visit,
}

#[derive(Default)]
pub(super) struct Lane {
    pub queue: VecDeque<Entry>,
    /// The ids of its visits that are fetching, oldest first.
    pub lent: Vec<u64>,
    /// Whether it is in line for a turn.
    pub is_ready: bool,
    /// The last alarm that was set for it.
    pub alarm: Option<Time>,
    run: u32,
    retries: u32,
    failures_in_a_row: u32,
}

impl Lane {
    pub fn push_retry(&mut self, entry: Entry) {
        self.retries = self.retries.saturating_add(1);
        if self.retries <= EARLY_RETRIES { self.queue.push_front(entry) } else { self.queue.push_back(entry) }
    }

    pub fn lend(&mut self, id: u64, in_turn: bool) {
        self.lent.push(id);
        self.run = if in_turn { 1 } else { self.run + 1 };
    }

    /// Says whether the lane may go again at once.
    pub fn take_back(&mut self, id: u64, failed: bool) -> bool {
        if let Some(place) = self.lent.iter().position(|&lent| lent == id) {
            self.lent.remove(place);
        }
        self.failures_in_a_row = if failed { self.failures_in_a_row + 1 } else { 0 };
        if self.failures_in_a_row == BAD_PATCH {
            self.failures_in_a_row = 0;
            // Steps of the golden ratio spread evenly over the queue.
            self.queue.rotate_left(self.queue.len() * 38 / 100);
        }
        self.run < RUN
    }
}
