//! The path and query that rules are matched against.

use alloc::{borrow::Cow, vec::Vec};

use url::Position;

use super::spelling::{BARE, Side, respelt};
use crate::Error;
use crate::http::url::{after_scheme, bad_scheme, is_plain_byte, parse_fully};

/// The path and query, if parsing would do no more to them than escape spaces and the bytes outside ASCII.
fn without_parsing(url: &[u8]) -> Option<&[u8]> {
    let host = after_scheme(url);
    let ends_host = |byte: &u8| matches!(byte, b'/' | b'?' | b'\\' | ..b'$' | 0x80..);
    let start = host.map_or(Some(0), |host| Some(host + url[host..].iter().position(ends_host)?))?;
    let path = &url[start..memchr::memchr(b'#', url).unwrap_or(url.len())];
    let is_kept = |&byte: &u8| {
        is_plain_byte(byte) || !byte.is_ascii() || BARE.contains(&byte) || b"*$[]| ".contains(&byte)
    };
    let may_be_dots = |rest: &[u8]| match rest {
        [b'.', next, ..] => !next.is_ascii_alphanumeric(),
        rest => matches!(rest, [b'.'] | [b'%', b'2', b'e' | b'E', ..]),
    };
    let is_simple =
        path.starts_with(b"/") && host != Some(start) && !url.ends_with(b" ") && path.iter().all(is_kept);
    (is_simple && !path.split(|&byte| byte == b'/').any(may_be_dots)).then_some(path)
}

/// The path and query that a client would send for any URL or path, in the profile's spelling.
pub fn normalised(url: &[u8], unify: bool) -> Result<Cow<'_, [u8]>, Error> {
    match without_parsing(url) {
        Some(path) => Ok(respelt(path, Side::RawPath, unify)),
        None => by_parsing(url, unify).map(Cow::Owned),
    }
}

pub fn by_parsing(url: &[u8], unify: bool) -> Result<Vec<u8>, Error> {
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
pub fn verbatim(url: &[u8]) -> Cow<'_, [u8]> {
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
