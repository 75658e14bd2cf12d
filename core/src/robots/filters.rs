//! Summaries of a path that rule out most wildcard patterns without searching it.

use alloc::{vec, vec::Vec};

use crate::simd::word_at;

/// One bit for each byte, and one for each pair of neighbours. A path that lacks a bit of a pattern's
/// cannot match it.
#[inline]
pub(super) fn signature(path: &[u8]) -> u128 {
    summarise(path, |byte| BITS[usize::from(byte)], |_| u64::MAX)
}

pub(super) fn pattern_signature(tail: &[u8]) -> u128 {
    let unless_star = |byte| if byte == b'*' { 0 } else { u64::MAX };
    summarise(tail, |byte| BITS[usize::from(byte)] & unless_star(byte), unless_star)
}

/// Leaves out the first byte itself: a path's slash, or a tail's star.
#[inline(always)]
fn summarise(text: &[u8], bit: impl Fn(u8) -> u64, pairs_after: impl Fn(u8) -> u64) -> u128 {
    let (mut singles, mut pairs) = (0, 0);
    for pair in text.windows(2) {
        singles |= bit(pair[1]);
        pairs |= bit(pair[1]).rotate_left(pair[0].into()) & pairs_after(pair[0]);
    }
    // Every path has a slash, if only the first.
    u128::from(singles | BITS[usize::from(b'/')]) << 64 | u128::from(pairs)
}

/// Lower-case letters, digits and the punctuation of URLs each have a bit to themselves.
const BITS: [u64; 256] = {
    let own = b"e?t=a&o.i_n-s/r%h,l;d:c+u0m1f2p3g4w5y6b7v8k9xjqz";
    let mut bits = [0; 256];
    let mut at = 0;
    while at < 256 {
        bits[at] = 1 << (own.len() + at % (64 - own.len()));
        at += 1;
    }
    at = 0;
    while at < own.len() {
        bits[own[at] as usize] = 1 << at;
        at += 1;
    }
    bits
};

/// Every run of up to four bytes in a path, hashed. A long path fills a signature, but not this.
pub(super) struct Grams {
    bits: Vec<u64>,
    shift: u32,
}

const LONGEST_GRAM: usize = 4;

impl Grams {
    pub fn of(path: &[u8]) -> Self {
        let words = path.len().next_power_of_two();
        let mut grams = Self { bits: vec![0; words], shift: u32::BITS - (words * 64).ilog2() };
        for at in 0..path.len() {
            let word = word_at(path, at) as u32;
            for gram in [word & 0xff, word & 0xffff, word & 0xff_ffff, word] {
                let bit = grams.bit(gram);
                grams.bits[bit / 64] |= 1 << (bit % 64);
            }
        }
        grams
    }

    #[inline]
    fn bit(&self, gram: u32) -> usize {
        // Fibonacci hashing.
        (gram.wrapping_mul(0x9e37_79b1) >> self.shift) as usize
    }

    /// False if the path cannot hold a non-empty `literal`, going by its two ends.
    #[inline]
    pub fn may_hold(&self, literal: &[u8]) -> bool {
        let has = |gram: u32| {
            let bit = self.bit(gram);
            self.bits[bit / 64] >> (bit % 64) & 1 != 0
        };
        match (literal.first_chunk::<LONGEST_GRAM>(), literal.last_chunk()) {
            (Some(first), Some(last)) => has(u32::from_le_bytes(*last)) && has(u32::from_le_bytes(*first)),
            _ => has(word_at(literal, 0) as u32),
        }
    }
}
