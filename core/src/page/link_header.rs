//! `rel=canonical` in a `Link` header (RFC 8288 §3).

/// A link with one of these is an alternate, and Google ignores it as a canonical.
pub(super) const ALTERNATE_MARKS: [&str; 4] = ["hreflang", "lang", "media", "type"];

pub(super) fn is_canonical(relations: &[u8]) -> bool {
    relations.split(u8::is_ascii_whitespace).any(|relation| relation.eq_ignore_ascii_case(b"canonical"))
}

pub(super) fn canonicals(header: &[u8]) -> impl Iterator<Item = &[u8]> {
    split(header, b',').filter_map(|link| {
        let mut parts = split(link, b';');
        let target = parts.next()?.strip_prefix(b"<")?.strip_suffix(b">")?;
        let mut relations = None;
        for parameter in parts {
            let (name, value) =
                parameter.split_at(memchr::memchr(b'=', parameter).unwrap_or(parameter.len()));
            let is = |wanted: &&str| name.trim_ascii_end().eq_ignore_ascii_case(wanted.as_bytes());
            if ALTERNATE_MARKS.iter().any(is) {
                return None;
            }
            relations = relations.or(value.get(1..).filter(|_| is(&"rel")));
        }
        let relations = relations?.trim_ascii_start();
        let relations =
            relations.strip_prefix(b"\"").and_then(|rest| rest.strip_suffix(b"\"")).unwrap_or(relations);
        is_canonical(relations).then_some(target)
    })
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
