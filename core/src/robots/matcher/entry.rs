//! One compiled rule: a small record that points into the matcher's text.

use crate::robots::syntax::pattern::{Shape, rank};

#[derive(Clone, Copy, Debug)]
pub struct Entry {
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
const NO_RULE: u8 = 8;

impl Entry {
    /// Stands for no rule, which permits and ranks below every rule. Using it spares a branch.
    pub const NONE: &Self = &Self {
        start: 0,
        line: u32::MAX,
        prefix_len: 0,
        match_len: 0,
        written_len: 0,
        flags: NO_RULE,
        branch: 0,
    };

    /// RFC 9309 §2.2.2: `/robots.txt` is implicitly allowed.
    pub const ROBOTS_TXT: &Self = &Self { flags: NO_RULE | IMPLIED, ..*Self::NONE };

    pub fn is_robots_txt(&self) -> bool {
        self.flags == Self::ROBOTS_TXT.flags
    }

    pub fn if_rule(&self) -> Option<&Self> {
        (self.flags & NO_RULE == 0).then_some(self)
    }

    #[inline(always)]
    pub fn new(start: usize, shape: Shape, allows: bool, line: u32) -> Self {
        Self {
            start: start as u32,
            line,
            prefix_len: shape.first_star.min(shape.literals_end) as u16,
            match_len: shape.literals_end as u16,
            written_len: shape.length as u16,
            flags: (u8::from(allows) * ALLOWS) | (u8::from(shape.is_anchored()) * ANCHORED),
            branch: 0,
        }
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
        self.has_tail() & (self.prefix_len <= 1)
    }

    #[inline]
    pub fn rank(&self) -> u64 {
        let length = if self.is_implied() { self.match_len + 1 } else { self.written_len };
        rank(length, self.is_allow(), self.line)
    }
}
