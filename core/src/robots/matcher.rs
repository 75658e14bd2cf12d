//! One crawler's rules, compiled: one byte buffer and one array of small records.
//!
//! The buffer holds the patterns, then a four-byte filter for each rule: a key for one that has a prefix, or a
//! probe for one that floats.

use alloc::{boxed::Box, vec::Vec};
use core::cmp::Reverse;
use core::ops::Range;

use super::entry::Entry;
use super::filters::{self, Filter};
use super::trie::{FEW_RULES, Trie};
use crate::simd::WIDTH;

const MANY_WILDCARDS: usize = 256;
/// A run of more rules than this is in order of rank, so that a match can end the search.
pub(super) const LONG_RUN: usize = FEW_RULES;

#[derive(Clone, Debug, Default)]
pub(super) struct Matcher {
    pub buffer: Box<[u8]>,
    /// The floating rules come last.
    pub entries: Box<[Entry]>,
    /// Only for more rules than one scan suits.
    pub trie: Option<Box<Trie>>,
    pub prefixed: u32,
    pub has_many_wildcards: bool,
    pub filters_at: u32,
}

type Counts = (u32, u32, bool);

impl Matcher {
    /// What the buffer needs after the patterns. A block can be loaded from within any pattern or filter.
    pub fn index_bytes(rules: usize) -> usize {
        size_of::<Filter>() * rules + WIDTH
    }

    /// From the patterns, and the rules, of which the first `prefixed` do not float.
    #[inline(always)]
    pub fn new(mut buffer: Vec<u8>, mut entries: Vec<Entry>, prefixed: usize) -> Self {
        let filters_at = buffer.len();
        buffer.resize(filters_at + Self::index_bytes(entries.len()), 0);
        let trie = Trie::build(&buffer, &mut entries[..prefixed]);
        rank_if_long(&mut entries[prefixed..]);
        match &trie {
            Some(trie) => {
                for node in trie.nodes() {
                    rank_if_long(&mut entries[node.entries()]);
                    write_filters(&mut buffer, filters_at, &entries, node.entries(), |text, entry| {
                        filters::key(text, entry, node.depth())
                    });
                }
            }
            None => write_filters(&mut buffer, filters_at, &entries, 0..prefixed, |text, entry| {
                filters::key(text, entry, Trie::ROOT_DEPTH)
            }),
        }
        write_filters(&mut buffer, filters_at, &entries, prefixed..entries.len(), filters::probe);
        let has_many_wildcards = entries.len() >= MANY_WILDCARDS
            && entries.iter().filter(|entry| entry.has_tail()).count() >= MANY_WILDCARDS;
        Self {
            buffer: buffer.into(),
            entries: entries.into(),
            trie,
            prefixed: prefixed as u32,
            has_many_wildcards,
            filters_at: filters_at as u32,
        }
    }

    /// All that it holds, unless it has a trie.
    pub fn parts(&self) -> Option<(Counts, &[u8], &[u8])> {
        let counts = (self.prefixed, self.filters_at, self.has_many_wildcards);
        self.trie.is_none().then(|| (counts, &*self.buffer, bytemuck::cast_slice(&self.entries)))
    }

    pub fn from_parts(
        (prefixed, filters_at, has_many_wildcards): Counts,
        buffer: &[u8],
        entries: &[u8],
    ) -> Self {
        let entries = bytemuck::pod_collect_to_vec(entries).into();
        Self { buffer: buffer.into(), entries, trie: None, prefixed, has_many_wildcards, filters_at }
    }

    pub fn heap_bytes(&self) -> usize {
        let trie = self.trie.iter().flat_map(|trie| trie.nodes()).map(size_of_val);
        self.buffer.len() + size_of_val(&*self.entries) + trie.sum::<usize>()
    }

    /// The rule's pattern in the profile's spelling, which is ASCII.
    pub fn pattern(&self, entry: &Entry) -> &str {
        str::from_utf8(&self.buffer[entry.start()..][..usize::from(entry.written_len)]).unwrap_or_default()
    }

    /// The rules that the file states, in no particular order.
    pub fn stated(&self) -> impl Iterator<Item = &Entry> {
        self.entries.iter().filter(|entry| !entry.is_implied())
    }
}

fn rank_if_long(run: &mut [Entry]) {
    if run.len() > LONG_RUN {
        run.sort_unstable_by_key(|entry| Reverse(entry.rank()));
    }
}

#[inline(always)]
fn write_filters(
    buffer: &mut [u8],
    filters_at: usize,
    entries: &[Entry],
    range: Range<usize>,
    filter: impl Fn(&[u8], &Entry) -> Filter,
) {
    let mut at = filters_at + size_of::<Filter>() * range.start;
    for entry in &entries[range] {
        let filter = filter(buffer, entry);
        buffer[at..at + filter.len()].copy_from_slice(&filter);
        at += filter.len();
    }
}
