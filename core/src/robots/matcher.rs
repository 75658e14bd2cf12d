//! One crawler's rules, compiled: one byte buffer, one array of small records, and a trie over them.

use alloc::{boxed::Box, vec::Vec};

use super::spelling::{Side, respell};
use super::trie::Trie;
use super::wildcard;
use crate::profile::Policy;
use crate::simd::{find_lane, word_at};

/// A wildcard pattern's signature is stored just after its text.
const SIGNATURE_BYTES: usize = 8;
/// Up to this many wildcard rules, trying them is quicker than taking the path's signature.
const FEW_WILDCARDS: u32 = 2;

/// One rule. Its pattern is a literal prefix, then perhaps a tail that starts with `*`, then perhaps `$`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Entry {
    pub start: u32,
    pub line: u32,
    pub prefix_len: u16,
    /// The prefix and the tail, without the `$` or any final stars.
    match_len: u16,
    written_len: u16,
    flags: u8,
    /// Scratch space for building the trie.
    pub branch: u8,
}

const ALLOWS: u8 = 1;
const ANCHORED: u8 = 2;
/// The `/dir/$` that Google adds for `Allow: /dir/index.html`.
const IMPLIED: u8 = 4;

impl Entry {
    fn literal(start: usize, length: usize, allows: bool, line: u32) -> Self {
        let (start, length, flags) = (start as u32, length as u16, u8::from(allows));
        Self { start, line, prefix_len: length, match_len: length, written_len: length, flags, branch: 0 }
    }

    pub fn is_allow(&self) -> bool {
        self.flags & ALLOWS != 0
    }

    /// An empty `Disallow` matches everything and forbids nothing.
    pub fn permits(&self) -> bool {
        self.is_allow() || self.written_len == 0
    }

    pub fn is_implied(&self) -> bool {
        self.flags & IMPLIED != 0
    }

    /// RFC 9309 §2.2.2: the longest pattern wins, and allow wins a tie. Google then reports the first line.
    #[inline]
    fn rank(&self) -> u64 {
        let length = if self.is_implied() { self.match_len + 1 } else { self.written_len };
        u64::from(length) << 33 | u64::from(self.is_allow()) << 32 | u64::from(!self.line)
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Matcher {
    text: Box<[u8]>,
    entries: Box<[Entry]>,
    trie: Trie,
    wildcards: u32,
}

impl Matcher {
    /// The rule that decides for a path, which starts with `/`.
    #[inline(always)]
    pub fn deciding(&self, path: &[u8]) -> Option<&Entry> {
        let mut best = None;
        let mut best_rank = 0;
        let mut path_signature = if self.wildcards > FEW_WILDCARDS { None } else { Some(u64::MAX) };
        self.trie.walk(path, |range, depth| {
            let window = word_at(path, depth);
            for entry in &self.entries[range] {
                let (start, prefix_len) = (entry.start as usize, usize::from(entry.prefix_len));
                let beyond = 8 * prefix_len.saturating_sub(depth) as u32;
                if (word_at(&self.text, start + depth) ^ window) & !u64::MAX.unbounded_shl(beyond) != 0 {
                    continue;
                }
                if entry.match_len > entry.prefix_len {
                    let needed = word_at(&self.text, start + usize::from(entry.written_len));
                    if needed != 0
                        && needed & !*path_signature.get_or_insert_with(|| wildcard::signature(path)) != 0
                    {
                        continue;
                    }
                }
                if entry.rank() > best_rank && self.matches(entry, path) {
                    (best, best_rank) = (Some(entry), entry.rank());
                }
            }
        });
        best
    }

    fn matches(&self, entry: &Entry, path: &[u8]) -> bool {
        let pattern = &self.text[entry.start as usize..][..usize::from(entry.match_len)];
        let (prefix, tail) = pattern.split_at(usize::from(entry.prefix_len));
        let anchored = entry.flags & ANCHORED != 0;
        path.strip_prefix(prefix).is_some_and(|rest| match tail {
            [] => !anchored || rest.is_empty(),
            _ => wildcard::matches(tail, anchored, rest),
        })
    }

    /// The rule's pattern in the profile's spelling, which is ASCII.
    pub fn pattern(&self, entry: &Entry) -> &str {
        str::from_utf8(&self.text[entry.start as usize..][..usize::from(entry.written_len)])
            .unwrap_or_default()
    }

    /// The rules that the file states, in no particular order.
    pub fn stated(&self) -> impl Iterator<Item = &Entry> {
        self.entries.iter().filter(|entry| !entry.is_implied())
    }
}

pub(super) struct Builder {
    policy: &'static Policy,
    text: Vec<u8>,
    entries: Vec<Entry>,
    wildcards: u32,
}

impl Builder {
    pub fn new(policy: &'static Policy) -> Self {
        Self { policy, text: Vec::new(), entries: Vec::new(), wildcards: 0 }
    }

    pub fn clear(&mut self) {
        self.text.clear();
        self.entries.clear();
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
        if self.entries.capacity() == 0 {
            self.text.reserve(rest.len().min(1 << 14) + 16);
            self.entries.reserve((rest.len() / 16).min(1 << 10) + 1);
        }
        let start = self.text.len();
        if find_lane(rest, 0, |block| block.needing_care()) >= length {
            self.text.extend_from_slice(pattern);
            self.push(Entry::literal(start, length, allows, line));
        } else {
            respell(pattern, Side::Pattern, self.policy.unifies_escapes, &mut self.text);
            self.add_last_text(start, allows, line);
        }
    }

    /// Adds a pattern that is already in the profile's spelling: ASCII, and under `u16::MAX` bytes.
    pub fn add_respelt(&mut self, pattern: &str, allows: bool, line: u32) {
        let start = self.text.len();
        self.text.extend_from_slice(pattern.as_bytes());
        self.add_last_text(start, allows, line);
    }

    /// Takes the text from `start` as a pattern.
    fn add_last_text(&mut self, start: usize, allows: bool, line: u32) {
        let written = &self.text[start..];
        let unanchored = written.strip_suffix(b"$").unwrap_or(written);
        let match_len = unanchored.iter().rposition(|&byte| byte != b'*').map_or(0, |last| last + 1);
        let anchored = match_len == unanchored.len() && unanchored.len() < written.len();
        let prefix_len = find_lane(written, 0, |block| block.is(b'*') | block.is(0)).min(match_len);
        // An implied directory rule shares the signature, so it covers only what both must match.
        let shared_len = self.directory_len(written, allows).unwrap_or(match_len).max(prefix_len);
        let signature = wildcard::pattern_signature(&written[prefix_len..shared_len]);
        let mut entry = Entry::literal(start, written.len(), allows, line);
        (entry.prefix_len, entry.match_len) = (prefix_len as u16, match_len as u16);
        entry.flags |= if anchored { ANCHORED } else { 0 };
        self.push(entry);
        if prefix_len < match_len {
            self.text.extend_from_slice(&signature.to_le_bytes());
            self.wildcards += 1;
        }
    }

    #[inline(always)]
    fn push(&mut self, entry: Entry) {
        self.entries.push(entry);
        if let Some(length) = self.directory_len(&self.text[entry.start as usize..], entry.is_allow()) {
            let match_len = length as u16;
            let prefix_len = entry.prefix_len.min(match_len);
            self.entries.push(Entry { prefix_len, match_len, flags: ALLOWS | ANCHORED | IMPLIED, ..entry });
        }
    }

    /// The length of the directory that an allowed `index.htm` also allows.
    #[inline(always)]
    fn directory_len(&self, pattern: &[u8], allows: bool) -> Option<usize> {
        if !(allows && self.policy.index_allows_directory) {
            return None;
        }
        let length = memchr::memrchr(b'/', pattern)? + 1;
        pattern[length..].starts_with(b"index.htm").then_some(length)
    }

    pub fn finish(mut self) -> Matcher {
        if self.entries.is_empty() {
            return Matcher::default();
        }
        // Padding lets a word be loaded from within any pattern.
        self.text.extend_from_slice(&[0; SIGNATURE_BYTES]);
        let trie = Trie::build(&self.text, &mut self.entries);
        Matcher { text: self.text.into(), entries: self.entries.into(), trie, wildcards: self.wildcards }
    }
}
