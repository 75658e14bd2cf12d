//! Gathers one crawler's rules as a file is read.

use alloc::vec::Vec;

use super::entry::Entry;
use super::matcher::Matcher;
use super::spelling::{Side, respell};
use crate::profile::Policy;
use crate::simd::find_lane_ahead;

pub(super) struct Builder {
    policy: &'static Policy,
    text: Vec<u8>,
    prefixed: Vec<Entry>,
    floating: Vec<Entry>,
    wildcards: u32,
}

impl Builder {
    pub fn new(policy: &'static Policy) -> Self {
        Self { policy, text: Vec::new(), prefixed: Vec::new(), floating: Vec::new(), wildcards: 0 }
    }

    pub fn clear(&mut self) {
        self.text.clear();
        self.prefixed.clear();
        self.floating.clear();
        self.wildcards = 0;
    }

    /// Adds the rule whose pattern is `rest[..length]`. Seeing the `rest` of the file saves a padded load.
    #[inline(always)]
    pub fn add(&mut self, rest: &[u8], length: usize, allows: bool, line: u32) {
        let pattern = &rest[..length];
        // Every path starts with a slash.
        if !matches!(pattern, [] | [b'/' | b'*', ..]) {
            return;
        }
        if self.text.capacity() == 0 {
            self.text.reserve_exact(rest.len().min(1 << 16) + 64);
            self.prefixed.reserve_exact((rest.len() / 16).min(1 << 12) + 1);
        }
        let start = self.text.len();
        let entry = Entry::literal(start, length, allows, line);
        if find_lane_ahead(rest, 0, |block| block.needing_care()) >= length {
            self.text.extend_from_slice(pattern);
            self.prefixed.push(entry);
            self.add_directory(entry, pattern);
        } else if find_lane_ahead(rest, 0, |block| block.needing_care() ^ block.is(b'*'))
            + usize::from(pattern.ends_with(b"$"))
            >= length
        {
            self.text.extend_from_slice(pattern);
            self.add_parsed(Entry::parse(rest, entry), pattern);
        } else {
            let mut respelt = Vec::with_capacity(length + 16);
            respell(pattern, Side::Pattern, self.policy.unifies_escapes, &mut respelt);
            self.add_respelt(&respelt, allows, line);
        }
    }

    /// Adds a pattern that is already in the profile's spelling: ASCII with no NUL or line end, and under 64 KiB.
    pub fn add_respelt(&mut self, pattern: &[u8], allows: bool, line: u32) {
        let entry = Entry::parse(pattern, Entry::literal(self.text.len(), pattern.len(), allows, line));
        self.text.extend_from_slice(pattern);
        self.add_parsed(entry, pattern);
    }

    #[inline(always)]
    fn add_parsed(&mut self, entry: Entry, pattern: &[u8]) {
        self.push(entry);
        self.add_directory(entry, pattern);
    }

    #[inline(always)]
    fn push(&mut self, entry: Entry) {
        self.wildcards += u32::from(entry.has_tail());
        if entry.floats() { &mut self.floating } else { &mut self.prefixed }.push(entry);
    }

    /// For Google, an allowed `index.htm` also allows its directory.
    #[inline(always)]
    fn add_directory(&mut self, entry: Entry, pattern: &[u8]) {
        if entry.is_allow()
            && self.policy.index_allows_directory
            && let Some(slash) = memchr::memrchr(b'/', pattern)
            && pattern[slash..].starts_with(b"/index.htm")
        {
            self.push(entry.implying(slash + 1));
        }
    }

    pub fn finish(self) -> Matcher {
        Matcher::new(self.text, self.prefixed, self.floating, self.wildcards)
    }
}
