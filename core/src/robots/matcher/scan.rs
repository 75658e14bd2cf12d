//! Finding the rule that decides for a path.

use core::ops::Range;

use super::entry::Entry;
use super::filters::{self, Filter, KEYS_IN_BLOCK, PROBE_STRIDE};
use super::path::Path;
use super::simd::*;
use super::trie::Trie;
use super::{LONG_RUN, Matcher, wildcard};

impl Matcher {
    /// The rule that decides for a URL, unless its path needs normalising first or `is_exempt` picks it out.
    #[inline(always)]
    pub fn deciding_if_plain(&self, url: &[u8], is_exempt: impl Fn(&[u8]) -> bool) -> Option<&Entry> {
        vectorised!(simd => Some(self.deciding(Path::if_plain(simd, url).filter(|path| !is_exempt(path.text))?)))
    }

    /// The rule that decides for a path that is in the profile's spelling.
    #[inline(never)]
    pub fn deciding_text(&self, path: &[u8]) -> &Entry {
        vectorised!(simd => self.deciding(Path::new(simd, path, 0)))
    }

    #[inline(always)]
    fn deciding<S: Simd>(&self, path: Path<'_, S>) -> &Entry {
        if let Some(trie) = &self.trie {
            return self.deciding_by_trie(trie, &path);
        }
        if self.entries.is_empty() {
            return Entry::NONE;
        }
        let mut scan = Scan { matcher: self, path, best: Entry::NONE };
        scan.try_prefixed(0..self.prefixed as usize, path.word_at(Trie::ROOT_DEPTH));
        scan.try_floating();
        scan.best
    }

    #[inline(never)]
    fn deciding_by_trie<S: Simd>(&self, trie: &Trie, path: &Path<'_, S>) -> &Entry {
        path.head.simd().vectorize(
            #[inline(always)]
            || {
                let mut scan = Scan { matcher: self, path: *path, best: Entry::NONE };
                let mut next = Some(trie.root());
                while let Some(node) = next {
                    next = trie.child(node, path.text);
                    if !node.entries().is_empty() {
                        scan.try_prefixed(node.entries(), path.word_at(node.depth()));
                    }
                }
                scan.try_floating();
                scan.best
            },
        )
    }
}

/// One path's way through a matcher.
struct Scan<'a, 'p, S: Simd> {
    matcher: &'a Matcher,
    path: Path<'p, S>,
    best: &'a Entry,
}

impl<'a, S: Simd> Scan<'a, '_, S> {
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
            if self.is_settled(first..range.end) {
                break;
            }
        }
    }

    #[inline(always)]
    fn try_floating(&mut self) {
        let Matcher { buffer, entries, filters_at, prefixed, .. } = self.matcher;
        let mut first = *prefixed as usize;
        while first < entries.len() {
            let probes =
                &buffer[*filters_at as usize..].as_chunks().0[first..entries.len().min(first + WIDTH)];
            let mut candidates = self.present(probes);
            while candidates != 0 {
                self.try_rest(&entries[first + candidates.trailing_zeros() as usize]);
                candidates &= candidates - 1;
            }
            first += WIDTH;
            if self.is_settled(first..entries.len()) {
                break;
            }
        }
    }

    /// Whether the `rest` of a run is known to rank below the best so far.
    #[inline(always)]
    fn is_settled(&self, rest: Range<usize>) -> bool {
        rest.len() > LONG_RUN && self.best.rank() >= self.matcher.entries[rest.start].rank()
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
            wildcard::matches(tail, length, entry.is_anchored(), &self.path, from)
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

    use crate::robots::matcher::simd::tests::on_every_level;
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
