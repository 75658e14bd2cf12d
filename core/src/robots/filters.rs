//! Summaries of a path that rule out most wildcard patterns without searching it.

use alloc::{vec, vec::Vec};

use crate::simd::word_at;

/// One bit for each pair of neighbouring bytes. A path that lacks a bit of a pattern's cannot match it.
#[inline]
pub(super) fn signature(path: &[u8]) -> u64 {
    path.windows(2).fold(0, |bits, pair| bits | pair_bit(pair))
}

pub(super) fn pattern_signature(tail: &[u8]) -> u64 {
    tail.windows(2)
        .fold(0, |bits, pair| bits | (u64::from(pair[0] != b'*' && pair[1] != b'*') * pair_bit(pair)))
}

#[inline(always)]
fn pair_bit(pair: &[u8]) -> u64 {
    1 << ((u32::from(pair[0]) * 9 + u32::from(pair[1])) % 64)
}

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
