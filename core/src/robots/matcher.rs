//! One crawler's rules, compiled: one byte buffer and one array of small records.
//!
//! The buffer holds the patterns, then a signature for each floating rule, then four columns with one
//! byte for each other rule. Sixteen rules at a time are held against those columns, with no branch.

use alloc::{boxed::Box, vec::Vec};
use core::ops::Range;

use super::entry::Entry;
use super::filters::{self, Grams};
use super::trie::Trie;
use super::wildcard;
use crate::simd::{Block, WIDTH, word_at};

/// The bytes of a prefix that the columns hold, counted from where a trie node's rules start to differ.
const COLUMNS: [usize; 4] = [0, 1, 3, 7];
/// Up to this many floating rules, trying them is quicker than taking the path's signature.
const FEW_FLOATING: usize = 2;
/// From this many bytes of path and wildcard rules, indexing the path pays.
const LONG_PATH: usize = 128;
const MANY_WILDCARDS: u32 = 64;

#[derive(Clone, Debug, Default)]
pub(super) struct Matcher {
    buffer: Box<[u8]>,
    /// The floating rules come last.
    entries: Box<[Entry]>,
    /// Only for more rules than one scan suits.
    trie: Option<Box<Trie>>,
    prefixed: u32,
    wildcards: u32,
    signatures_at: u32,
    columns_at: u32,
}

/// One check under way. The path is `url[start..]`.
struct Search<'a, 'url> {
    matcher: &'a Matcher,
    url: &'url [u8],
    start: usize,
    grams: Option<&'url Grams>,
    best: Option<&'a Entry>,
    best_rank: u64,
}

impl Matcher {
    pub fn new(
        mut buffer: Vec<u8>,
        mut entries: Vec<Entry>,
        mut floating: Vec<Entry>,
        wildcards: u32,
    ) -> Self {
        if entries.is_empty() && floating.is_empty() {
            return Self::default();
        }
        let (prefixed, signatures_at) = (entries.len(), buffer.len());
        let columns_at = signatures_at + 8 * floating.len();
        // The padding lets a block be loaded from within any pattern or column.
        buffer.resize(columns_at + COLUMNS.len() * prefixed + WIDTH, 0);
        for (index, entry) in floating.iter().enumerate() {
            let signature =
                filters::pattern_signature(&buffer[entry.start as usize..][..entry.match_len.into()][1..]);
            buffer[signatures_at + 8 * index..][..8].copy_from_slice(&signature.to_le_bytes());
        }
        let trie = Trie::build(&buffer, &mut entries);
        let mut fill_columns = |range: Range<usize>, depth: usize| {
            for (index, entry) in range.clone().zip(&entries[range]) {
                let known = 8 * usize::from(entry.prefix_len).saturating_sub(depth) as u32;
                let word = word_at(&buffer, entry.start as usize + depth) & !u64::MAX.unbounded_shl(known);
                for (column, offset) in COLUMNS.into_iter().enumerate() {
                    buffer[columns_at + column * prefixed + index] = word.to_le_bytes()[offset];
                }
            }
        };
        match &trie {
            Some(trie) => trie.runs().for_each(|(range, depth)| fill_columns(range, depth)),
            None => fill_columns(0..prefixed, Trie::ROOT_DEPTH),
        }
        entries.append(&mut floating);
        Self {
            buffer: buffer.into(),
            entries: entries.into(),
            trie,
            prefixed: prefixed as u32,
            wildcards,
            signatures_at: signatures_at as u32,
            columns_at: columns_at as u32,
        }
    }

    /// The rule that decides for the path `url[start..]`, which starts with `/`.
    #[inline(always)]
    pub fn deciding(&self, url: &[u8], start: usize) -> Option<&Entry> {
        if self.wildcards >= MANY_WILDCARDS && url.len() - start >= LONG_PATH {
            return self.deciding_by_grams(url, start);
        }
        self.search(url, start, None)
    }

    #[inline(never)]
    fn deciding_by_grams(&self, url: &[u8], start: usize) -> Option<&Entry> {
        self.search(url, start, Some(&Grams::of(&url[start..])))
    }

    #[inline(always)]
    fn search(&self, url: &[u8], start: usize, grams: Option<&Grams>) -> Option<&Entry> {
        let mut search = Search { matcher: self, url, start, grams, best: None, best_rank: 0 };
        match &self.trie {
            None => search.scan(0..self.prefixed as usize, Trie::ROOT_DEPTH),
            Some(trie) => trie.walk(&url[start..], |range, depth| search.scan(range, depth)),
        }
        if self.entries.len() > self.prefixed as usize {
            search.try_floating();
        }
        search.best
    }

    /// The rule's pattern in the profile's spelling, which is ASCII.
    pub fn pattern(&self, entry: &Entry) -> &str {
        str::from_utf8(&self.buffer[entry.start as usize..][..usize::from(entry.written_len)])
            .unwrap_or_default()
    }

    /// The rules that the file states, in no particular order.
    pub fn stated(&self) -> impl Iterator<Item = &Entry> {
        self.entries.iter().filter(|entry| !entry.is_implied())
    }
}

impl<'a> Search<'a, '_> {
    /// Tries the rules in `range` whose columns agree with the path. A zero in a column agrees with anything.
    #[inline(always)]
    fn scan(&mut self, range: Range<usize>, depth: usize) {
        let Matcher { buffer, entries, prefixed, columns_at, .. } = self.matcher;
        let window = word_at(self.url, self.start + depth).to_le_bytes();
        let mut first = range.start;
        while first < range.end {
            // Candidates from up to four blocks are gathered first, so that there is one loop to mispredict.
            let count = (range.end - first).min(4 * WIDTH);
            let mut candidates = 0;
            for lane in (0..count).step_by(WIDTH) {
                let agrees = |column: usize| {
                    let block = Block::load(
                        buffer,
                        *columns_at as usize + column * *prefixed as usize + first + lane,
                    );
                    block.is(window[COLUMNS[column]]) | block.is(0)
                };
                candidates |= u64::from((agrees(0) & agrees(1) & agrees(2) & agrees(3)).lanes()) << lane;
            }
            candidates &= u64::MAX >> (64 - count);
            while candidates != 0 {
                self.try_prefixed(&entries[first + candidates.trailing_zeros() as usize]);
                candidates &= candidates - 1;
            }
            first += count;
        }
    }

    #[inline(always)]
    fn try_prefixed(&mut self, entry: &'a Entry) {
        let (buffer, length) = (&self.matcher.buffer, usize::from(entry.prefix_len));
        let end = self.start + length;
        // The first and last eight bytes are all of most prefixes, and tell apart most of the rest.
        let differs =
            |at: usize| word_at(buffer, entry.start as usize + at) ^ word_at(self.url, self.start + at);
        let difference =
            (differs(0) | differs(length.saturating_sub(8))) & !u64::MAX.unbounded_shl(8 * length as u32);
        let rank = entry.rank();
        let mut wins = (difference == 0) & (rank > self.best_rank);
        if wins & (length > 16) {
            wins = self.url.get(self.start..end) == Some(&buffer[entry.start as usize..][..length]);
        }
        if wins & (entry.has_tail() | entry.is_anchored()) {
            wins = self.rest_matches(entry);
        }
        (self.best, self.best_rank) =
            core::hint::select_unpredictable(wins, (Some(entry), rank), (self.best, self.best_rank));
    }

    #[inline(always)]
    fn try_floating(&mut self) {
        let Matcher { buffer, entries, prefixed, signatures_at, columns_at, .. } = self.matcher;
        let floating = &entries[*prefixed as usize..];
        let signatures = buffer[*signatures_at as usize..*columns_at as usize].as_chunks().0;
        let absent =
            if floating.len() > FEW_FLOATING { !filters::signature(&self.url[self.start..]) } else { 0 };
        for (entries, signatures) in floating.chunks(64).zip(signatures.chunks(64)) {
            let may_match = |signature: &[u8; 8]| u64::from(u64::from_le_bytes(*signature) & absent == 0);
            let mut candidates =
                signatures.iter().rev().fold(0, |bits, signature| bits << 1 | may_match(signature));
            while candidates != 0 {
                let entry = &entries[candidates.trailing_zeros() as usize];
                if entry.rank() > self.best_rank && self.rest_matches(entry) {
                    (self.best, self.best_rank) = (Some(entry), entry.rank());
                }
                candidates &= candidates - 1;
            }
        }
    }

    /// Whether the path, which starts with the rule's prefix, goes on as the rule does.
    #[inline(never)]
    fn rest_matches(&self, entry: &Entry) -> bool {
        let prefix_len = usize::from(entry.prefix_len);
        let from = self.start + prefix_len;
        if !entry.has_tail() {
            return from == self.url.len();
        }
        let tail = &self.matcher.buffer[entry.start as usize + prefix_len..];
        wildcard::matches(
            tail,
            usize::from(entry.match_len) - prefix_len,
            entry.is_anchored(),
            self.url,
            from,
            self.grams,
        )
    }
}
