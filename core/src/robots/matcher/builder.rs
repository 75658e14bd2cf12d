//! Gathers one crawler's rules as a file is read.

use alloc::vec::Vec;

use super::Matcher;
use super::entry::Entry;
use super::pile::Pile;
use super::simd::*;
use crate::profile::Policy;
use crate::robots::syntax::pattern::{Shape, index_directory, starts_as_paths_do};
use crate::robots::syntax::spelling::{Side, respelt};

pub struct Builder {
    policy: &'static Policy,
    text: Pile<u8, 3072>,
    prefixed: Pile<Entry, 128>,
    floating: Pile<Entry, 64>,
}

impl Builder {
    #[inline(always)]
    pub fn new(policy: &'static Policy) -> Self {
        Self { policy, text: Pile::new(), prefixed: Pile::new(), floating: Pile::new() }
    }

    pub fn clear(&mut self) {
        self.text.clear();
        self.prefixed.clear();
        self.floating.clear();
    }

    /// Adds the rule whose pattern is the first `length` bytes of `head`, if it needs no more than copying.
    #[inline(always)]
    pub fn add_if_ordinary<S: Simd>(
        &mut self,
        head: Block<S>,
        length: usize,
        allows: bool,
        line: u32,
    ) -> bool {
        let bytes = head.bytes();
        if !(1..WIDTH).contains(&length) || !starts_as_paths_do(&bytes) {
            return false;
        }
        let pattern = first_lanes(length);
        if allows && head.is(b'.').to_bitmask() & head.is(b'h').to_bitmask() >> 1 & pattern != 0 {
            // It may be an `index.htm`.
            return false;
        }
        let care = head.needing_care().to_bitmask() & pattern;
        if care == 0 {
            let shape = Shape { length, ends_in_dollar: false, first_star: length, literals_end: length };
            self.prefixed.push(Entry::new(self.text.len(), shape, allows, line));
        } else {
            let stars = head.is(b'*').to_bitmask();
            let dollar = head.is(b'$').to_bitmask() & 1 << (length - 1);
            if care & !stars != dollar {
                return false;
            }
            let shape = Shape {
                length,
                ends_in_dollar: dollar != 0,
                first_star: stars.trailing_zeros() as usize,
                literals_end: WIDTH - (pattern ^ care).leading_zeros() as usize,
            };
            self.push(Entry::new(self.text.len(), shape, allows, line));
        }
        self.text.extend_by(&bytes, length);
        true
    }

    /// Adds any rule.
    #[inline(never)]
    pub fn add(&mut self, pattern: &[u8], allows: bool, line: u32) {
        if starts_as_paths_do(pattern) {
            self.add_respelt(&respelt(pattern, Side::Pattern, self.policy.unifies_escapes), allows, line);
        }
    }

    /// Adds a pattern that is already in the profile's spelling: ASCII with no NUL or line end, and under 64 KiB.
    pub fn add_respelt(&mut self, pattern: &[u8], allows: bool, line: u32) {
        let entry = Entry::new(self.text.len(), Shape::of(pattern), allows, line);
        self.text.extend_by(pattern, pattern.len());
        self.push(entry);
        if allows
            && self.policy.index_allows_directory
            && let Some(length) = index_directory(pattern)
        {
            self.push(entry.implying(length));
        }
    }

    #[inline(always)]
    fn push(&mut self, entry: Entry) {
        if entry.floats() { self.floating.push(entry) } else { self.prefixed.push(entry) }
    }

    #[inline(always)]
    pub fn finish(&self) -> Matcher {
        let (prefixed, floating) = (self.prefixed.len(), self.floating.len());
        if prefixed + floating == 0 {
            return Matcher::default();
        }
        let mut text = Vec::with_capacity(self.text.len() + Matcher::index_bytes(prefixed + floating));
        self.text.copy_to(&mut text);
        let mut entries = Vec::with_capacity(prefixed + floating);
        self.prefixed.copy_to(&mut entries);
        self.floating.copy_to(&mut entries);
        Matcher::new(text, entries, prefixed)
    }
}
