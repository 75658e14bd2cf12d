//! One crawler's rules, compiled: one byte buffer and one array of small records.
//!
//! The buffer holds the patterns, then four bytes for each rule that rule most paths out: a key for one that
//! has a prefix, or a probe for one that floats.

use alloc::{boxed::Box, vec::Vec};
use core::ops::Range;

use super::entry::Entry;
use super::filters::{self, Filter, Grams, KEYS_IN_BLOCK, PROBE_STRIDE};
use super::path::Path;
use super::trie::Trie;
use super::wildcard;
use crate::simd::*;

/// From this many bytes of path and wildcard rules, indexing the path pays.
const LONG_PATH: usize = 256;
const MANY_WILDCARDS: usize = 64;

#[derive(Clone, Debug, Default)]
pub(super) struct Matcher {
    buffer: Box<[u8]>,
    /// The floating rules come last.
    entries: Box<[Entry]>,
    /// Only for more rules than one scan suits.
    trie: Option<Box<Trie>>,
    prefixed: u32,
    has_many_wildcards: bool,
    filters_at: u32,
}

type Counts = (u32, u32, bool);

/// One path's way through a matcher.
struct Search<'a, 'p, S: Simd> {
    matcher: &'a Matcher,
    path: Path<'p, S>,
    grams: Option<&'p Grams>,
    best: &'a Entry,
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
        match &trie {
            Some(trie) => {
                for node in trie.nodes() {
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

    /// The rule that decides for a path.
    #[inline(always)]
    pub fn deciding<S: Simd>(&self, path: Path<'_, S>) -> &Entry {
        if self.trie.is_some() | self.has_many_wildcards {
            return self.search_large(&path);
        }
        if self.entries.is_empty() {
            return Entry::NONE;
        }
        let mut search = Search { matcher: self, path, grams: None, best: Entry::NONE };
        search.try_prefixed(0..self.prefixed as usize, path.word_at(Trie::ROOT_DEPTH));
        search.try_floating();
        search.best
    }

    #[inline(never)]
    fn search_large<S: Simd>(&self, path: &Path<'_, S>) -> &Entry {
        let text = path.text;
        let grams = (self.has_many_wildcards && text.len() >= LONG_PATH).then(|| Grams::of(text));
        path.head.simd().vectorize(
            #[inline(always)]
            || {
                let mut search =
                    Search { matcher: self, path: *path, grams: grams.as_ref(), best: Entry::NONE };
                match &self.trie {
                    Some(trie) => {
                        let mut next = Some(trie.root());
                        while let Some(node) = next {
                            next = trie.child(node, text);
                            if !node.entries().is_empty() {
                                search.try_prefixed(node.entries(), path.word_at(node.depth()));
                            }
                        }
                    }
                    None => search.try_prefixed(0..self.prefixed as usize, path.word_at(Trie::ROOT_DEPTH)),
                }
                search.try_floating();
                search.best
            },
        )
    }

    /// The same for a path that is in the profile's spelling.
    #[inline(never)]
    pub fn search(&self, path: &[u8]) -> &Entry {
        vectorised!(simd => self.deciding(Path::new(simd, path, 0)))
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

impl<'a, S: Simd> Search<'a, '_, S> {
    /// Tries the rules in `range` whose keys agree with `window`, the path's bytes at the same depth.
    #[inline(always)]
    fn try_prefixed(&mut self, range: Range<usize>, window: u64) {
        let Matcher { buffer, entries, filters_at, .. } = self.matcher;
        let simd = self.path.head.simd();
        let mut first = range.start;
        while first < range.end {
            let (count, mut agreeing, mut done) = ((range.end - first).min(WIDTH), 0, 0);
            while done < count {
                let keys =
                    Block::within(simd, buffer, *filters_at as usize + size_of::<Filter>() * (first + done));
                agreeing |= filters::agreeing_keys(keys, window) << done;
                done += KEYS_IN_BLOCK;
            }
            let mut candidates = agreeing & u64::MAX >> (WIDTH - count);
            while candidates != 0 {
                let entry = &entries[first + candidates.trailing_zeros() as usize];
                if self.path.starts_with(&buffer[entry.start()..], entry.prefix_len.into()) {
                    self.try_rest(entry);
                }
                candidates &= candidates - 1;
            }
            first += WIDTH;
        }
    }

    #[inline(always)]
    fn try_floating(&mut self) {
        let Matcher { buffer, entries, filters_at, prefixed, .. } = self.matcher;
        let mut first = *prefixed as usize;
        while first < entries.len() {
            let probes =
                &buffer[*filters_at as usize..].as_chunks().0[first..entries.len().min(first + WIDTH)];
            let mut candidates =
                if self.grams.is_some() { first_lanes(probes.len()) } else { self.present(probes) };
            while candidates != 0 {
                self.try_rest(&entries[first + candidates.trailing_zeros() as usize]);
                candidates &= candidates - 1;
            }
            first += WIDTH;
        }
    }

    /// A bit for each of the probes that the path holds.
    #[inline(always)]
    fn present(&self, probes: &[Filter]) -> u64 {
        let Path { text, head, .. } = self.path;
        let (mut block, mut at, mut present) = (head, 0, 0);
        loop {
            let mut in_block = 0;
            for probe in probes.iter().rev() {
                in_block = 2 * in_block + u64::from(filters::has_probe(block, probe));
            }
            present |= in_block;
            if at + WIDTH >= text.len() {
                return present;
            }
            at = (at + PROBE_STRIDE).min(text.len() - WIDTH);
            block = Block::within(head.simd(), text, at);
        }
    }

    /// Takes a rule whose prefix matches, if it outranks the best so far and the path goes on as it does.
    #[inline(always)]
    fn try_rest(&mut self, entry: &'a Entry) {
        if self.best.rank() >= entry.rank() {
            return;
        }
        let from = usize::from(entry.prefix_len);
        let matches = if entry.has_tail() {
            let (tail, length) =
                (&self.matcher.buffer[entry.start() + from..], usize::from(entry.match_len) - from);
            wildcard::matches(tail, length, entry.is_anchored(), &self.path, from, self.grams)
        } else {
            !entry.is_anchored() | (from == self.path.text.len())
        };
        if matches {
            self.best = entry;
        }
    }
}

#[cfg(test)]
mod tests {
    use alloc::{format, string::String, vec::Vec};

    use crate::simd::tests::on_every_level;
    use crate::{Profile, Robots};

    /// The property tests hold the best instruction set to an oracle. This holds the others to that one.
    #[test]
    fn every_instruction_set_gives_the_same_answers() {
        let pieces = [
            "/",
            "a",
            "b",
            "*",
            "shop",
            "index.html",
            "?q=",
            "$",
            "%7e",
            "é",
            " #",
            "abcdefghijklmnopqrstuvwxyz",
        ];
        let mut random = fastrand::Rng::with_seed(1);
        let mut text = |most: usize| -> String {
            (0..random.usize(1..most)).map(|_| pieces[random.usize(..pieces.len())]).collect()
        };
        let mut decided = 0;
        for size in (1..40).chain([100, 700]) {
            let rule = |at: usize| format!("{}: /{}\r\n", ["Allow", "Disallow"][at % 2], text(7));
            let body = format!("User-agent: *\n{}", (0..size).map(rule).collect::<String>());
            let paths: Vec<_> = (0..60).map(|at| format!("/{}", text(2 + at * at / 30))).collect();
            let answers = || {
                let robots =
                    Robots::new(&body, "a", Some([Profile::Google, Profile::Rfc9309][size % 2])).unwrap();
                paths.iter().map(|path| robots.check(path).unwrap()).collect::<Vec<_>>()
            };
            let best = answers();
            on_every_level(|| assert_eq!(answers(), best, "{body}"));
            decided += best.iter().filter(|(_, line)| line.is_some()).count();
        }
        assert!(decided > 500);
    }
}
