//! One spelling for the characters of patterns and paths, so that they compare as bytes.

use alloc::{borrow::Cow, vec::Vec};

use percent_encoding::percent_encode_byte;

use crate::http::url::is_plain_byte;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Pattern,
    Path,
    /// A path that has not been parsed, and so may still hold spaces.
    RawPath,
}

/// Of the bytes that are not plain, those that neither the `url` crate nor any profile escapes.
pub const BARE: [u8; 5] = *b"!%()~";

/// `text` with its escapes in upper case and its bytes outside ASCII escaped.
///
/// With `unify`, as RFC 9309 §2.2.2 asks, unreserved characters also lose their escapes, and
/// characters that a URL cannot hold, or that would mean something in a pattern, gain one.
pub fn respelt(text: &[u8], side: Side, unify: bool) -> Cow<'_, [u8]> {
    // Nearly all text is right as it is. With no early exit, this loop is vectorised.
    let is_suspect = |byte: u8| (byte == b'%') | (byte == b' ') | !byte.is_ascii();
    if !unify && !text.iter().fold(false, |found, &byte| found | is_suspect(byte)) {
        return Cow::Borrowed(text);
    }
    let (mut out, mut copied) = (Vec::new(), 0);
    for at in (0..text.len()).filter(|&at| !is_plain_byte(text[at])) {
        let Some((byte, width)) = misspelt(&text[at..], side, unify) else { continue };
        out.reserve(if copied == 0 { 3 * text.len() } else { 0 });
        out.extend_from_slice(&text[copied..at]);
        if unify && is_unreserved(byte) {
            out.push(byte);
        } else {
            out.extend_from_slice(percent_encode_byte(byte).as_bytes());
        }
        copied = at + width;
    }
    if copied == 0 {
        return Cow::Borrowed(text);
    }
    out.extend_from_slice(&text[copied..]);
    Cow::Owned(out)
}

/// If `rest` starts with a byte that is spelt the wrong way: that byte, and the length of its spelling.
#[inline(always)]
fn misspelt(rest: &[u8], side: Side, unify: bool) -> Option<(u8, usize)> {
    match *rest {
        [b'%', ..=b'Z', ..=b'Z', ..] if !unify => None,
        [b'%', high, low, ..] => {
            let byte = (char::from(high).to_digit(16)? << 4 | char::from(low).to_digit(16)?) as u8;
            (high.is_ascii_lowercase() | low.is_ascii_lowercase() || unify && is_unreserved(byte))
                .then_some((byte, 3))
        }
        [b'*', ..] | [b'$'] if side == Side::Pattern => None,
        [b' ', ..] if side == Side::RawPath => Some((b' ', 1)),
        [byte, ..] if !byte.is_ascii() || unify && !BARE.contains(&byte) => Some((byte, 1)),
        _ => None,
    }
}

#[inline]
fn is_unreserved(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'.' | b'_' | b'~')
}
