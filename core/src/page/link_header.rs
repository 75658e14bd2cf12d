//! `rel=canonical` in a `Link` header (RFC 8288 §3).

use crate::HttpUrl;

/// A link with one of these is an alternate, and Google ignores it as a canonical.
pub(super) const ALTERNATE_MARKS: [&str; 4] = ["hreflang", "lang", "media", "type"];

pub(super) fn is_canonical(relations: &[u8]) -> bool {
    relations.split(u8::is_ascii_whitespace).any(|relation| relation.eq_ignore_ascii_case(b"canonical"))
}

pub(super) fn canonicals<'a>(header: &'a [u8], page: &HttpUrl) -> impl Iterator<Item = &'a [u8]> {
    split(header, b',').filter_map(|link| {
        let mut parts = split(link, b';');
        let target = parts.next()?.strip_prefix(b"<")?.strip_suffix(b">")?;
        let mut relations = None;
        for parameter in parts {
            let (name, value) =
                parameter.split_at(memchr::memchr(b'=', parameter).unwrap_or(parameter.len()));
            let is = |wanted: &&str| name.trim_ascii_end().eq_ignore_ascii_case(wanted.as_bytes());
            let value = unquoted(value.get(1..).unwrap_or_default());
            // §3.2: an anchor makes it a link from whatever that names.
            if ALTERNATE_MARKS.iter().any(is) || is(&"anchor") && !names(page, value) {
                return None;
            }
            relations = relations.or(is(&"rel").then_some(value));
        }
        is_canonical(relations?).then_some(target)
    })
}

fn names(page: &HttpUrl, anchor: &[u8]) -> bool {
    anchor.is_empty() || anchor == page.as_str().as_bytes() || anchor == page.path().as_bytes()
}

fn unquoted(value: &[u8]) -> &[u8] {
    let value = value.trim_ascii_start();
    value.strip_prefix(b"\"").and_then(|rest| rest.strip_suffix(b"\"")).unwrap_or(value)
}

/// Splits at separators that are outside quotes and angle brackets.
fn split(text: &[u8], separator: u8) -> impl Iterator<Item = &[u8]> {
    let (mut closer, mut escaped) = (None, false);
    let separates = move |&byte: &u8| {
        match (closer, byte) {
            _ if escaped => escaped = false,
            (Some(b'"'), b'\\') => escaped = true,
            (Some(wanted), _) if byte == wanted => closer = None,
            (None, b'"') => closer = Some(b'"'),
            (None, b'<') => closer = Some(b'>'),
            (None, _) => return byte == separator,
            _ => {}
        }
        false
    };
    text.split(separates).map(<[u8]>::trim_ascii)
}
