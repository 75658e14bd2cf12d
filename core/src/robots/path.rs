//! The path and query that rules are matched against.

use alloc::{borrow::Cow, vec::Vec};

use url::Position;

use super::spelling::{Side, escape_at, is_unreserved, respell, stays_bare};
use crate::http_url::{after_scheme, bad_scheme, is_plain, parse_fully};
use crate::simd::*;
use crate::{Error, Profile};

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

    /// The path of an ordinary URL, in place. `None` sends the URL to [`normalised`].
    #[inline(always)]
    pub fn if_normal(simd: S, url: &'a [u8], profile: Profile) -> Option<Self> {
        let start = match after_scheme(url) {
            Some(host) => Some(host_end(simd, url, host)).filter(|&end| end > host)?,
            None => 0,
        };
        if url.get(start) != Some(&b'/') {
            return None;
        }
        let path = Self::new(simd, url, start);
        (is_plain(path.text, path.head) || is_spelt_normally(path.text, profile)).then_some(path)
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

/// The second look, for URLs with escapes, rarer punctuation or a segment that starts with a dot.
#[inline(never)]
fn is_spelt_normally(text: &[u8], profile: Profile) -> bool {
    let unify = profile.policy().unifies_escapes;
    let mut at = 0;
    loop {
        at = vectorised!(simd => find_lane(simd, text, at, #[inline(always)] |b| b.needing_care() | b.is(b'.')));
        let rest = &text[at..];
        let is_normal = match rest {
            [] => return true,
            [b'.', after @ ..] => {
                text[at - 1] != b'/' || after.first().is_some_and(u8::is_ascii_alphanumeric)
            }
            [b'%', ..] => escape_at(rest).is_none_or(|byte| {
                let is_upper = !rest[1].is_ascii_lowercase() && !rest[2].is_ascii_lowercase();
                is_upper && byte != b'.' && !(unify && is_unreserved(byte))
            }),
            [b'*' | b'$' | b'[' | b']', ..] => !unify,
            [byte, ..] => stays_bare(*byte),
        };
        if !is_normal {
            return false;
        }
        at += 1;
    }
}

/// The path and query that a client would send for any URL or path, in the profile's spelling.
pub(super) fn normalised(url: &[u8], unify: bool) -> Result<Vec<u8>, Error> {
    let trimmed = url.trim_ascii_start();
    let full =
        if trimmed.starts_with(b"/") { Cow::Owned([b"http://h", trimmed].concat()) } else { url.into() };
    let parsed = parse_fully(&full, None)?;
    // Google also reads robots.txt over FTP.
    if !matches!(parsed.scheme(), "http" | "https" | "ftp") {
        return Err(bad_scheme(&parsed));
    }
    Ok(respelt(parsed[Position::BeforePath..Position::AfterQuery].as_bytes(), unify))
}

pub(super) fn respelt(path: &[u8], unify: bool) -> Vec<u8> {
    let mut out = Vec::with_capacity(path.len() + 8);
    respell(path, Side::Path, unify, &mut out);
    out
}

/// The path as Google's parser takes it: nothing is escaped, and anything at all is accepted.
pub(super) fn verbatim(url: &[u8]) -> Cow<'_, [u8]> {
    let delimiter = |text: &[u8]| memchr::memchr3(b'/', b'?', b';', text);
    let url = url.strip_prefix(b"//").unwrap_or(url);
    let url = &url[..memchr::memchr(b'#', url).unwrap_or(url.len())];
    let after_scheme = match delimiter(url) {
        Some(slash) if slash > 0 && url[slash - 1..].starts_with(b"://") => &url[slash + 2..],
        _ => url,
    };
    let path = &after_scheme[delimiter(after_scheme).unwrap_or(after_scheme.len())..];
    // It is then handed on as a C string.
    let path = &path[..memchr::memchr(0, path).unwrap_or(path.len())];
    if path.starts_with(b"/") { Cow::Borrowed(path) } else { Cow::Owned([b"/", path].concat()) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_short_cut_agrees_with_the_url_crate() {
        let pieces = "/ / / a bc page-1 . .. ? & = %2e %2E %41 %c3 %C3%A9 % * $ [ ] ~ ! ' ^ | { ` < \" \\ # é _ ; @ : \t";
        let long = "a".repeat(WIDTH - 4);
        let pieces: Vec<_> =
            pieces.split(' ').chain([" ", "\0", "\x7f", "abcdefghijklmnop", &long]).collect();
        let mut random = fastrand::Rng::with_seed(1);
        let mut short_cuts = 0;
        for _ in 0..60_000 {
            let mut url =
                alloc::string::String::from(["https://example.com", "http://a.b/", "/"][random.usize(..3)]);
            (0..random.usize(..6)).for_each(|_| url += pieces[random.usize(..pieces.len())]);
            let profile = if random.bool() { Profile::Rfc9309 } else { Profile::Google };
            // The short cut does not check the host, which no rule reads.
            let quick =
                vectorised!(simd => Path::if_normal(simd, url.as_bytes(), profile).map(|path| path.text));
            if let (Some(quick), Ok(full)) =
                (quick, normalised(url.as_bytes(), profile.policy().unifies_escapes))
            {
                assert_eq!(quick, full, "{url:?}");
                short_cuts += 1;
            }
        }
        assert!(short_cuts > 10_000);
    }
}
