//! The path and query that rules are matched against.

use alloc::{borrow::Cow, vec::Vec};

use url::Position;

use super::spelling::{BARE, Side, respelt};
use crate::Error;
use crate::http_url::{after_scheme, bad_scheme, is_plain, parse_fully};
use crate::simd::*;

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

/// The path and query, if parsing would do no more to them than escape spaces and the bytes outside ASCII.
#[inline(always)]
fn without_parsing<S: Simd>(simd: S, url: &[u8]) -> Option<&[u8]> {
    let start = path_start(simd, url).filter(|_| !url.ends_with(b" "))?;
    let mut at = start;
    loop {
        let block = Block::near_end(simd, url, at);
        let mut kept = block.outside_ascii();
        for byte in BARE.into_iter().chain(*b"*$[]| ") {
            kept |= block.is(byte);
        }
        let (care, dots, slashes) = (block.needing_care(), block.is(b'.'), block.is(b'/'));
        let lone_dots = dots.to_bitmask() & (care | dots | slashes | block.is(b'?')).to_bitmask() >> 1;
        let escaped_dots = block.is(b'%').to_bitmask()
            & block.is(b'2').to_bitmask() >> 1
            & block.with_bits(0x20).is(b'e').to_bitmask() >> 2;
        let stops = (care & !kept).to_bitmask() | (lone_dots | escaped_dots) & slashes.to_bitmask() << 1;
        if stops != 0 {
            let end = at + stops.trailing_zeros() as usize;
            return matches!(url.get(end), None | Some(b'#')).then(|| &url[start..end]);
        }
        // Blocks overlap, so that `/%2e` always falls within one.
        at += WIDTH - 3;
    }
}

/// The path and query that a client would send for any URL or path, in the profile's spelling.
pub(super) fn normalised(url: &[u8], unify: bool) -> Result<Cow<'_, [u8]>, Error> {
    match vectorised!(simd => without_parsing(simd, url)) {
        Some(path) => Ok(respelt(path, Side::RawPath, unify)),
        None => by_parsing(url, unify).map(Cow::Owned),
    }
}

fn by_parsing(url: &[u8], unify: bool) -> Result<Vec<u8>, Error> {
    let trimmed = url.trim_ascii_start();
    let full =
        if trimmed.starts_with(b"/") { Cow::Owned([b"http://h", trimmed].concat()) } else { url.into() };
    let parsed = parse_fully(&full, None)?;
    // Google also reads robots.txt over FTP.
    if !matches!(parsed.scheme(), "http" | "https" | "ftp") {
        return Err(bad_scheme(&parsed));
    }
    Ok(respelt(parsed[Position::BeforePath..Position::AfterQuery].as_bytes(), Side::Path, unify).into_owned())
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
    fn the_short_cuts_agree_with_the_url_crate() {
        let pieces = "/ / / /. /.. /%2e /.%2E a bc page-1 . .. ? & = %2e %2E %41 %c3 %C3%A9 % * $ [ ] ~ ! ' ^ | { ` < \" \\ # é _ ; @ : \t";
        let long = "a".repeat(WIDTH - 7);
        let pieces: Vec<_> =
            pieces.split(' ').chain([" ", "\0", "\x7f", "abcdefghijklmnop", &long]).collect();
        let mut random = fastrand::Rng::with_seed(1);
        let (mut plain, mut unparsed) = (0, 0);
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
            } else if vectorised!(simd => without_parsing(simd, bytes)).is_some() {
                unparsed += 1;
            }
        }
        assert!(plain > 5_000 && unparsed > 5_000);
    }
}
