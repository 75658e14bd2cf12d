//! One compiled rule: a small record that points into the matcher's text.

use crate::simd::find_lane;

/// A pattern is a literal prefix, then perhaps a tail that starts with `*`, then perhaps `$`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Entry {
    start: u32,
    pub line: u32,
    pub prefix_len: u16,
    /// The prefix and the tail, without the `$` or any final stars.
    pub match_len: u16,
    pub written_len: u16,
    flags: u8,
    /// Scratch space for building the trie.
    pub branch: u8,
}

const ALLOWS: u8 = 1;
const ANCHORED: u8 = 2;
/// The `/dir/$` that Google adds for `Allow: /dir/index.html`.
const IMPLIED: u8 = 4;

impl Entry {
    /// For a pattern with no `*` or `$`.
    #[inline]
    pub fn literal(start: usize, length: usize, allows: bool, line: u32) -> Self {
        let (start, length, flags) = (start as u32, length as u16, u8::from(allows));
        Self { start, line, prefix_len: length, match_len: length, written_len: length, flags, branch: 0 }
    }

    /// For any pattern. `rest` starts with it, and may run on.
    #[inline]
    pub fn parse(rest: &[u8], mut literal: Self) -> Self {
        let written = &rest[..usize::from(literal.written_len)];
        let unanchored = written.strip_suffix(b"$").unwrap_or(written);
        let match_len = unanchored.iter().rposition(|&byte| byte != b'*').map_or(0, |last| last + 1);
        let anchored = match_len == unanchored.len() && unanchored.len() < written.len();
        literal.flags |= if anchored { ANCHORED } else { 0 };
        let prefix_len =
            find_lane(rest, 0, |block| block.is(b'*') | block.is(b'\n') | block.is(b'\r') | block.is(0));
        Self { prefix_len: prefix_len.min(match_len) as u16, match_len: match_len as u16, ..literal }
    }

    /// The rule that allows exactly the first `length` bytes of this one.
    pub fn implying(self, length: usize) -> Self {
        let match_len = length as u16;
        Self {
            prefix_len: self.prefix_len.min(match_len),
            match_len,
            flags: ALLOWS | ANCHORED | IMPLIED,
            ..self
        }
    }

    /// Where its pattern is in the matcher's text.
    pub fn start(&self) -> usize {
        self.start as usize
    }

    /// Whether its prefix is all that it asks for.
    pub fn is_plain(&self) -> bool {
        !(self.has_tail() | self.is_anchored())
    }

    pub fn is_allow(&self) -> bool {
        self.flags & ALLOWS != 0
    }

    /// An empty `Disallow` matches everything and forbids nothing.
    pub fn permits(&self) -> bool {
        self.is_allow() | (self.written_len == 0)
    }

    pub fn is_anchored(&self) -> bool {
        self.flags & ANCHORED != 0
    }

    pub fn is_implied(&self) -> bool {
        self.flags & IMPLIED != 0
    }

    pub fn has_tail(&self) -> bool {
        self.match_len > self.prefix_len
    }

    /// Whether nothing but the leading slash comes before its first `*`, so that no prefix can narrow it.
    pub fn floats(&self) -> bool {
        self.has_tail() && self.prefix_len <= 1
    }

    /// RFC 9309 §2.2.2: the longest pattern wins, and allow wins a tie. Google then reports the first line.
    #[inline]
    pub fn rank(&self) -> u64 {
        let length = if self.is_implied() { self.match_len + 1 } else { self.written_len };
        u64::from(length) << 33 | u64::from(self.is_allow()) << 32 | u64::from(!self.line)
    }
}
