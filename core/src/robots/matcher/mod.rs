//! One crawler's rules, compiled for speed. No rule of Google's is decided here: `syntax` has those.
//!
//! A [`Matcher`] is one byte buffer and one array of small *entries*, one for each rule. The buffer holds the
//! patterns, then a four-byte *filter* for each, which rules most patterns out without matching them. A rule with
//! a literal prefix has a *key*, four bytes of that prefix, and sixteen keys are compared with a path at once. A
//! rule that starts with `*` *floats*, and has a *probe*, three bytes of its last literal, which are looked for at
//! 64 places at once. A rule that passes its filter is matched in full, if it outranks the best so far.
//!
//! A large file also gets a trie, which narrows the keys to compare. All vector code is in this folder, and works
//! on the 64-byte *blocks* of `simd.rs`.

pub(super) mod builder;
pub(super) mod compile;
pub(super) mod entry;
mod filters;
mod line_ends;
mod path;
mod pile;
mod scan;
mod simd;
mod trie;
mod wildcard;

use alloc::{boxed::Box, vec::Vec};
use core::cmp::Reverse;
use core::ops::Range;

use entry::Entry;
use filters::Filter;
use simd::WIDTH;
use trie::{FEW_RULES, Trie};

/// A run of more rules than this is in order of rank, so that a match can end the search.
const LONG_RUN: usize = FEW_RULES;

#[derive(Clone, Debug, Default)]
pub(super) struct Matcher {
    buffer: Box<[u8]>,
    /// The floating rules come last.
    entries: Box<[Entry]>,
    /// Only for more rules than one scan suits.
    trie: Option<Box<Trie>>,
    prefixed: u32,
    filters_at: u32,
}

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
        Self {
            buffer: buffer.into(),
            entries: entries.into(),
            trie,
            prefixed: prefixed as u32,
            filters_at: filters_at as u32,
        }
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
