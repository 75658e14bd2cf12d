//! One spelling for the characters of patterns and paths, so that they compare as bytes.

use alloc::vec::Vec;

use percent_encoding::percent_encode_byte;

use crate::simd::*;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Side {
    Pattern,
    Path,
}

/// Appends `text` with its escapes in upper case and its bytes outside ASCII escaped.
///
/// With `unify`, as RFC 9309 §2.2.2 asks, unreserved characters also lose their escapes, and
/// characters that a URL cannot hold, or that would mean something in a pattern, gain one.
pub(super) fn respell(text: &[u8], side: Side, unify: bool, out: &mut Vec<u8>) {
    vectorised!(simd => respell_with(simd, text, side, unify, out));
}

#[inline(always)]
fn respell_with<S: Simd>(simd: S, text: &[u8], side: Side, unify: bool, out: &mut Vec<u8>) {
    let (mut copied, mut at) = (0, 0);
    let mut care = Care::new(simd, text);
    loop {
        at = care.next_from(at);
        let Some(&found) = text.get(at) else { return out.extend_from_slice(&text[copied..]) };
        let is_operator = side == Side::Pattern && (found == b'*' || found == b'$' && at + 1 == text.len());
        let (byte, width) = match escape_at(&text[at..]) {
            Some(decoded) => (decoded, 3),
            None if !found.is_ascii() || unify && !is_operator && !stays_bare(found) => (found, 1),
            None => {
                at += 1;
                continue;
            }
        };
        out.extend_from_slice(&text[copied..at]);
        if unify && is_unreserved(byte) {
            out.push(byte);
        } else {
            out.extend_from_slice(percent_encode_byte(byte).as_bytes());
        }
        at += width;
        copied = at;
    }
}

/// Finds each byte of a text that needs care, reading each block once.
pub(super) struct Care<'a, S> {
    simd: S,
    text: &'a [u8],
    block_start: usize,
    lanes: u64,
}

impl<'a, S: Simd> Care<'a, S> {
    #[inline(always)]
    pub fn new(simd: S, text: &'a [u8]) -> Self {
        Self { simd, text, block_start: 0, lanes: Block::load(simd, text, 0).needing_care().to_bitmask() }
    }

    /// The first from `at`, which never goes back, or the text's length.
    #[inline(always)]
    pub fn next_from(&mut self, at: usize) -> usize {
        loop {
            self.lanes &= !first_lanes(at.saturating_sub(self.block_start));
            if self.lanes != 0 {
                return self.block_start + self.lanes.trailing_zeros() as usize;
            }
            self.block_start += WIDTH;
            self.lanes = Block::load(self.simd, self.text, self.block_start).needing_care().to_bitmask();
        }
    }
}

/// The byte that a leading `%XX` stands for.
#[inline]
pub(super) fn escape_at(text: &[u8]) -> Option<u8> {
    let [b'%', high, low, ..] = *text else { return None };
    Some((char::from(high).to_digit(16)? << 4 | char::from(low).to_digit(16)?) as u8)
}

#[inline]
pub(super) fn is_unreserved(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'.' | b'_' | b'~')
}

/// Of the bytes that need care, those that neither the `url` crate nor any profile escapes.
#[inline]
pub(super) fn stays_bare(byte: u8) -> bool {
    matches!(byte, b'!' | b'%' | b'(' | b')' | b'~')
}
