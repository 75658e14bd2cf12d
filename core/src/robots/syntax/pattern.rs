//! A rule's pattern: a literal prefix, then perhaps a tail that starts with `*`, then perhaps `$`.

/// Every path starts with a slash, so any other pattern matches nothing.
#[inline(always)]
pub fn starts_as_paths_do(pattern: &[u8]) -> bool {
    matches!(pattern, [] | [b'/' | b'*', ..])
}

/// Of the rules that match, the highest decides. RFC 9309 §2.2.2: the longest pattern wins, and allow wins a
/// tie. Google then reports the first line.
#[inline]
pub fn rank(length: u16, allows: bool, line: u32) -> u64 {
    u64::from(length) << 33 | u64::from(allows) << 32 | u64::from(!line)
}

/// For Google, an allowed `index.htm` also allows exactly its directory, whose length this gives.
pub fn index_directory(pattern: &[u8]) -> Option<usize> {
    let slash = memchr::memrchr(b'/', pattern)?;
    pattern[slash..].starts_with(b"/index.htm").then_some(slash + 1)
}

/// Where the operators in a pattern are.
#[derive(Clone, Copy)]
pub struct Shape {
    pub length: usize,
    pub ends_in_dollar: bool,
    /// With no star, any offset past the end.
    pub first_star: usize,
    /// The offset after the last byte that is no operator.
    pub literals_end: usize,
}

impl Shape {
    pub fn of(pattern: &[u8]) -> Self {
        let unanchored = pattern.strip_suffix(b"$").unwrap_or(pattern);
        Self {
            length: pattern.len(),
            ends_in_dollar: unanchored.len() < pattern.len(),
            first_star: memchr::memchr(b'*', pattern).unwrap_or(usize::MAX),
            literals_end: unanchored.iter().rposition(|&byte| byte != b'*').map_or(0, |last| last + 1),
        }
    }

    /// Whether it must match to the path's end. A star before the `$` undoes that.
    #[inline(always)]
    pub fn is_anchored(self) -> bool {
        self.ends_in_dollar & (self.literals_end + 1 == self.length)
    }
}
