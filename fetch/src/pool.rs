//! Connections that are open and can take a request.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use crate::connect::Connection;

/// Half of macOS's usual limit on file handles.
const MOST_IDLE: usize = 128;
const LONGEST_IDLE: Duration = Duration::from_secs(30);

/// A scheme and authority, and whether the connection's address was held to be public.
pub type Key = (String, bool);

/// The least recently used comes first.
#[derive(Default)]
pub struct Pool(VecDeque<(Key, Connection, Instant)>);

impl Pool {
    /// An HTTP/2 connection also stays in the pool, as it carries many requests at once.
    pub fn take(&mut self, key: &Key) -> Option<Connection> {
        while self.0.front().is_some_and(|(_, _, since)| since.elapsed() > LONGEST_IDLE) {
            self.0.pop_front();
        }
        let place = self.0.iter().rposition(|(known, ..)| known == key)?;
        let (key, connection, _) = self.0.remove(place)?;
        if let Connection::Http2(sender) = &connection {
            self.put(key, Connection::Http2(sender.clone()));
        }
        Some(connection)
    }

    pub fn put(&mut self, key: Key, connection: Connection) {
        if self.0.len() == MOST_IDLE {
            self.0.pop_front();
        }
        self.0.push_back((key, connection, Instant::now()));
    }

    /// Stops sharing the key's HTTP/2 connections, one of which has failed.
    pub fn forget_shared(&mut self, key: &Key) {
        self.0.retain(|(known, connection, _)| known != key || matches!(connection, Connection::Http1(_)));
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }
}
