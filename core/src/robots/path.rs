//! The path and query that rules are matched against.

use alloc::{borrow::Cow, vec::Vec};

use url::Position;

use super::spelling::{Side, escape_at, is_unreserved, respell, stays_bare};
use crate::Error;
use crate::http_url::{after_scheme, bad_scheme, is_plain, parse_fully};
use crate::simd::{Block, find_lane};

/// Where the path of an ordinary URL starts. `None` sends the URL to [`normalised`].
#[inline(always)]
pub(super) fn if_normal(url: &[u8], unify: bool) -> Option<usize> {
    let start = match after_scheme(url) {
        Some(host) => {
            let ends_host = |b: Block| b.is(b'/') | b.is(b'?') | b.is(b'\\') | b.below_or_high(b'$');
            Some(find_lane(url, host, ends_host)).filter(|&slash| slash > host)?
        }
        None => 0,
    };
    let is_normal = || is_plain(url, start) || is_spelt_normally(&url[start..], unify);
    (url.get(start) == Some(&b'/') && is_normal()).then_some(start)
}

/// The second look, for URLs with escapes, rarer punctuation or a segment that starts with a dot.
#[inline(never)]
fn is_spelt_normally(text: &[u8], unify: bool) -> bool {
    let mut at = 0;
    loop {
        at = find_lane(text, at, |b| b.needing_care() | b.is(b'.'));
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
        let pieces: Vec<_> = pieces.split(' ').chain([" ", "\0", "\x7f", "abcdefghijklmnop"]).collect();
        let mut random = fastrand::Rng::with_seed(1);
        let mut short_cuts = 0;
        for _ in 0..60_000 {
            let mut url =
                alloc::string::String::from(["https://example.com", "http://a.b/", "/"][random.usize(..3)]);
            (0..random.usize(..6)).for_each(|_| url += pieces[random.usize(..pieces.len())]);
            let unify = random.bool();
            // The short cut does not check the host, which no rule reads.
            if let (Some(quick), Ok(full)) =
                (if_normal(url.as_bytes(), unify), normalised(url.as_bytes(), unify))
            {
                assert_eq!(url.as_bytes()[quick..], full, "{url:?}");
                short_cuts += 1;
            }
        }
        assert!(short_cuts > 10_000);
    }
}
