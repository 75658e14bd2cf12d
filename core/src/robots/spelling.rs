//! One spelling for the characters of patterns and paths, so that they compare as bytes.

use alloc::{borrow::Cow, vec::Vec};

use percent_encoding::percent_encode_byte;

use crate::simd::*;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Side {
    Pattern,
    Path,
    /// A path that has not been parsed, and so may still hold spaces.
    RawPath,
}

/// Of the bytes that need care, those that neither the `url` crate nor any profile escapes.
pub(super) const BARE: [u8; 5] = *b"!%()~";

/// `text` with its escapes in upper case and its bytes outside ASCII escaped.
///
/// With `unify`, as RFC 9309 §2.2.2 asks, unreserved characters also lose their escapes, and
/// characters that a URL cannot hold, or that would mean something in a pattern, gain one.
pub(super) fn respelt(text: &[u8], side: Side, unify: bool) -> Cow<'_, [u8]> {
    let (mut out, mut copied) = (Vec::new(), 0);
    for start in (0..text.len()).step_by(WIDTH) {
        let mut care = vectorised!(simd => maybe_misspelt(Block::load(simd, text, start), unify))
            & first_lanes(text.len() - start);
        while care != 0 {
            let at = start + care.trailing_zeros() as usize;
            care &= care - 1;
            let Some((byte, width)) = misspelt(&text[at..], side, unify) else { continue };
            if copied == 0 {
                out.reserve(3 * text.len());
            }
            if copied < at {
                out.extend_from_slice(&text[copied..at]);
            }
            if unify && is_unreserved(byte) {
                out.push(byte);
            } else {
                out.extend_from_slice(&percent_encode_byte(byte).as_bytes()[..3]);
            }
            copied = at + width;
        }
    }
    if copied == 0 {
        return Cow::Borrowed(text);
    }
    out.extend_from_slice(&text[copied..]);
    Cow::Owned(out)
}

/// The lanes that need care, less the escapes that are plainly right. Outside Latin scripts, that is most of a URL.
#[inline(always)]
fn maybe_misspelt<S: Simd>(block: Block<S>, unify: bool) -> u64 {
    let not_lower = !block.above(b'Z').to_bitmask();
    let maybe_unreserved = if unify { !block.above(b'7').to_bitmask() >> 1 } else { 0 };
    let right = block.is(b'%').to_bitmask() & not_lower >> 1 & not_lower >> 2 & !maybe_unreserved;
    block.needing_care().to_bitmask() & !right
}

/// If `rest` starts with a byte that is spelt the wrong way: that byte, and the length of its spelling.
#[inline(always)]
fn misspelt(rest: &[u8], side: Side, unify: bool) -> Option<(u8, usize)> {
    match *rest {
        [b'%', high, low, ..] => {
            let byte = HEX[usize::from(high)]? << 4 | HEX[usize::from(low)]?;
            (high.is_ascii_lowercase() | low.is_ascii_lowercase() || unify && is_unreserved(byte))
                .then_some((byte, 3))
        }
        [b'*', ..] | [b'$'] if side == Side::Pattern => None,
        [b' ', ..] if side == Side::RawPath => Some((b' ', 1)),
        [byte, ..] if !byte.is_ascii() || unify && !BARE.contains(&byte) => Some((byte, 1)),
        _ => None,
    }
}

/// Each hex digit's value. Letters and digits are mixed in escapes, so a branch on which it is would be costly.
const HEX: [Option<u8>; 256] = {
    let (mut values, mut byte) = ([None; 256], 0);
    while byte < values.len() {
        if let Some(value) = (byte as u8 as char).to_digit(16) {
            values[byte] = Some(value as u8);
        }
        byte += 1;
    }
    values
};

#[inline]
fn is_unreserved(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'.' | b'_' | b'~')
}
