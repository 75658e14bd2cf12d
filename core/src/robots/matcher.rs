//! One crawler's rules, compiled: one byte buffer and one array of small records.
//!
//! The buffer holds the patterns, then a signature for each floating rule, then a head for every sixteen
//! other rules: four columns with one byte of each prefix, which are held against a path with no branch.

use alloc::{boxed::Box, vec::Vec};
use core::ops::Range;

use super::entry::Entry;
use super::filters::{self, Grams};
use super::trie::Trie;
use super::wildcard;
use crate::simd::{Block, WIDTH, word_at};

/// The bytes of a prefix that the columns hold, counted from where a trie node's rules start to differ.
const COLUMNS: [usize; 4] = [0, 1, 3, 7];
const SIGNATURE_BYTES: usize = size_of::<u128>();
const HEAD_BYTES: usize = COLUMNS.len() * WIDTH;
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

/// The path `url[start..]`, and an index of it if that pays.
#[derive(Clone, Copy)]
struct Path<'a> {
    url: &'a [u8],
    start: usize,
    grams: Option<&'a Grams>,
}

/// The best rule so far.
type Best<'a> = Option<&'a Entry>;

fn outranks(entry: &Entry, best: Best<'_>) -> bool {
    best.is_none_or(|best| entry.rank() > best.rank())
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
        let columns_at = signatures_at + SIGNATURE_BYTES * floating.len();
        // There is always one head, which also lets a block be loaded from within any pattern.
        buffer.resize(columns_at + HEAD_BYTES * prefixed.div_ceil(WIDTH).max(1), 0);
        for (index, entry) in floating.iter().enumerate() {
            let pattern = &buffer[entry.start()..][..entry.match_len.into()];
            let signature = filters::pattern_signature(&pattern[entry.prefix_len.into()..]);
            buffer[signatures_at + SIGNATURE_BYTES * index..][..SIGNATURE_BYTES]
                .copy_from_slice(&signature.to_le_bytes());
        }
        let trie = Trie::build(&buffer, &mut entries);
        let (text, heads) = buffer.split_at_mut(columns_at);
        let heads = heads.as_chunks_mut::<HEAD_BYTES>().0;
        let mut fill_columns = |range: Range<usize>, depth: usize| {
            for (index, entry) in range.clone().zip(&entries[range]) {
                let known = 8 * usize::from(entry.prefix_len).saturating_sub(depth) as u32;
                let word = word_at(text, entry.start() + depth) & !u64::MAX.unbounded_shl(known);
                for (column, offset) in COLUMNS.into_iter().enumerate() {
                    heads[index / WIDTH][column * WIDTH + index % WIDTH] = word.to_le_bytes()[offset];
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
        let path = Path { url, start, grams: None };
        if self.trie.is_some() || self.wildcards >= MANY_WILDCARDS {
            return self.search_large(path);
        }
        self.try_floating(path, self.scan(path, 0..self.prefixed as usize, Trie::ROOT_DEPTH, None))
    }

    #[inline(never)]
    fn search_large(&self, Path { url, start, .. }: Path<'_>) -> Option<&Entry> {
        let pays = self.wildcards >= MANY_WILDCARDS && url.len() - start >= LONG_PATH;
        let grams = pays.then(|| Grams::of(&url[start..]));
        let path = Path { url, start, grams: grams.as_ref() };
        let mut best = None;
        match &self.trie {
            Some(trie) => trie.walk(&url[start..], |range, depth| best = self.scan(path, range, depth, best)),
            None => best = self.scan(path, 0..self.prefixed as usize, Trie::ROOT_DEPTH, best),
        }
        self.try_floating(path, best)
    }

    /// The rule's pattern in the profile's spelling, which is ASCII.
    pub fn pattern(&self, entry: &Entry) -> &str {
        str::from_utf8(&self.buffer[entry.start()..][..usize::from(entry.written_len)]).unwrap_or_default()
    }

    /// The rules that the file states, in no particular order.
    pub fn stated(&self) -> impl Iterator<Item = &Entry> {
        self.entries.iter().filter(|entry| !entry.is_implied())
    }

    /// Tries the rules in `range` whose columns agree with the path. A zero in a column agrees with anything.
    #[inline(always)]
    fn scan<'a>(&'a self, path: Path<'_>, range: Range<usize>, depth: usize, mut best: Best<'a>) -> Best<'a> {
        let heads = self.buffer[self.columns_at as usize..].as_chunks::<HEAD_BYTES>().0;
        let window = word_at(path.url, path.start + depth).to_le_bytes();
        let mut first = range.start;
        while first < range.end {
            let (head, lane) = (&heads[first / WIDTH], first % WIDTH);
            let agrees = |column: usize| {
                let block = Block::load(head, column * WIDTH);
                block.is(window[COLUMNS[column]]) | block.is(0)
            };
            let lanes = (agrees(0) & agrees(1) & agrees(2) & agrees(3)).lanes() >> lane;
            let mut candidates = lanes & !(u32::MAX << (range.end - first).min(WIDTH));
            while candidates != 0 {
                let entry = &self.entries[first + candidates.trailing_zeros() as usize];
                let prefix = &self.buffer[entry.start()..][..entry.prefix_len.into()];
                if path.url[path.start..].starts_with(prefix)
                    && outranks(entry, best)
                    && (entry.is_plain() || self.rest_matches(entry, &path))
                {
                    best = Some(entry);
                }
                candidates &= candidates - 1;
            }
            first += WIDTH - lane;
        }
        best
    }

    #[inline(always)]
    fn try_floating<'a>(&'a self, path: Path<'_>, mut best: Best<'a>) -> Best<'a> {
        let floating = &self.entries[self.prefixed as usize..];
        if floating.is_empty() {
            return best;
        }
        let signatures = self.buffer[self.signatures_at as usize..].as_chunks().0;
        let absent =
            if floating.len() > FEW_FLOATING { !filters::signature(&path.url[path.start..]) } else { 0 };
        for (entry, signature) in floating.iter().zip(signatures) {
            if u128::from_le_bytes(*signature) & absent == 0
                && outranks(entry, best)
                && self.rest_matches(entry, &path)
            {
                best = Some(entry);
            }
        }
        best
    }

    /// Whether the path, which starts with the rule's prefix, goes on as the rule does.
    #[inline(never)]
    fn rest_matches(&self, entry: &Entry, path: &Path<'_>) -> bool {
        let prefix_len = usize::from(entry.prefix_len);
        let from = path.start + prefix_len;
        if !entry.has_tail() {
            return from == path.url.len();
        }
        let (tail, length) =
            (&self.buffer[entry.start() + prefix_len..], usize::from(entry.match_len) - prefix_len);
        wildcard::matches(tail, length, entry.is_anchored(), path.url, from, path.grams)
    }
}
