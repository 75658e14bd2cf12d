//! An ordinary URL's path, found and matched in place.

use super::simd::*;
use crate::http::url::after_scheme;

/// A path and query, which starts with `/`.
#[derive(Clone, Copy)]
pub(super) struct Path<'a, S: Simd> {
    pub text: &'a [u8],
    /// Its first block, which for most paths is all.
    pub head: Block<S>,
    /// It ends with the path, and is seldom too short for a whole load.
    url: &'a [u8],
}

impl<'a, S: Simd> Path<'a, S> {
    /// For `url[start..]`.
    #[inline(always)]
    pub fn new(simd: S, url: &'a [u8], start: usize) -> Self {
        Self { text: &url[start..], head: Block::near_end(simd, url, start), url }
    }

    /// The path of an ordinary URL, in place.
    #[inline(always)]
    pub fn if_plain(simd: S, url: &'a [u8]) -> Option<Self> {
        let path = Self::new(simd, url, path_start(simd, url)?);
        is_plain(path.text, path.head).then_some(path)
    }

    /// Its eight bytes from `at`, with zeros past the end.
    #[inline(always)]
    pub fn word_at(&self, at: usize) -> u64 {
        word_at(self.url, self.url.len() - self.text.len() + at)
    }

    /// Whether the path starts with the first `length` bytes of `text`, which is at least a block long.
    #[inline(always)]
    pub fn starts_with(&self, text: &[u8], length: usize) -> bool {
        let agrees = self.head.equals(Block::within(self.head.simd(), text, 0)).to_bitmask();
        if length > WIDTH {
            self.text.starts_with(&text[..length])
        } else {
            agrees.trailing_ones() as usize >= length
        }
    }
}

/// Where the path starts, if the URL is spelt the usual way up to there.
#[inline(always)]
fn path_start<S: Simd>(simd: S, url: &[u8]) -> Option<usize> {
    let start = match after_scheme(url) {
        Some(host) => Some(host_end(simd, url, host)).filter(|&end| end > host)?,
        None => 0,
    };
    (url.get(start) == Some(&b'/')).then_some(start)
}

#[inline(always)]
fn host_end<S: Simd>(simd: S, url: &[u8], mut at: usize) -> usize {
    loop {
        let bytes = quarter_at(simd, url, at);
        let below_dollar_or_high = bytes.cast_signed().simd_lt(b'$' as i8);
        let ends = bytes.simd_eq(b'/') | bytes.simd_eq(b'?') | bytes.simd_eq(b'\\') | below_dollar_or_high;
        match ends.to_bitmask() {
            0 => at += QUARTER,
            ends => return at + ends.trailing_zeros() as usize,
        }
    }
}

/// Whether a path, whose first block is `head`, has no dot segment and nothing that a profile would respell.
#[inline(always)]
fn is_plain<S: Simd>(path: &[u8], head: Block<S>) -> bool {
    let (mut block, mut at) = (head, 0);
    loop {
        let dot_segments = block.is(b'.').to_bitmask() & block.is(b'/').to_bitmask() << 1;
        let is_plain = (block.needing_care().to_bitmask() | dot_segments) & first_lanes(path.len() - at) == 0;
        if !is_plain || at + WIDTH >= path.len() {
            return is_plain;
        }
        // Blocks overlap, so that a slash and a dot always meet in one.
        at = (at + WIDTH - 1).min(path.len() - WIDTH);
        block = Block::within(head.simd(), path, at);
    }
}

#[cfg(test)]
mod tests {
    use alloc::vec::Vec;

    use super::*;
    use crate::robots::syntax::path::{by_parsing, normalised};

    #[test]
    fn the_short_cuts_agree_with_the_url_crate() {
        let pieces = "/ / / /. /.. /%2e /.%2E a bc page-1 . .. ? & = %2e %2E %41 %c3 %C3%A9 % * $ [ ] ~ ! ' ^ | { ` < \" \\ # é _ ; @ : \t";
        let long = "a".repeat(WIDTH - 7);
        let pieces: Vec<_> =
            pieces.split(' ').chain([" ", "\0", "\x7f", "abcdefghijklmnop", &long]).collect();
        let mut random = fastrand::Rng::with_seed(1);
        let mut plain = 0;
        for _ in 0..100_000 {
            let mut url =
                alloc::string::String::from(["https://example.com", "http://a.b/", "/"][random.usize(..3)]);
            (0..random.usize(..6)).for_each(|_| url += pieces[random.usize(..pieces.len())]);
            let (bytes, unify) = (url.as_bytes(), random.bool());
            // The short cuts do not check the host, which no rule reads.
            let Ok(parsed) = by_parsing(bytes, unify) else { continue };
            assert_eq!(*normalised(bytes, unify).unwrap(), *parsed, "{url:?}");
            if let Some(path) = vectorised!(simd => Path::if_plain(simd, bytes).map(|path| path.text)) {
                assert_eq!(path, parsed, "{url:?}");
                plain += 1;
            }
        }
        assert!(plain > 5_000);
    }
}
