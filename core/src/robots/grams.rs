//! Every run of up to four bytes in a path, hashed. For a long path, this is quicker than many probes.

use alloc::{vec, vec::Vec};
use core::cell::{Cell, OnceCell};

use crate::simd::word_at;

const LONGEST_GRAM: usize = 4;
/// Hashing a path costs about as much as this many searches of it, and an early match may spare it.
const SEARCHES_FIRST: u32 = 32;

pub(super) struct Grams<'a> {
    path: &'a [u8],
    asked: Cell<u32>,
    table: OnceCell<Table>,
}

impl<'a> Grams<'a> {
    pub fn of(path: &'a [u8]) -> Self {
        Self { path, asked: Cell::new(0), table: OnceCell::new() }
    }

    /// False if the path cannot hold a non-empty `literal`, going by its two ends.
    #[inline(always)]
    pub fn may_hold(&self, literal: &[u8]) -> bool {
        let Some(table) = self.table.get().or_else(|| self.table_if_due()) else { return true };
        match (literal.first_chunk::<LONGEST_GRAM>(), literal.last_chunk()) {
            (Some(first), Some(last)) => {
                table.has(u32::from_le_bytes(*last)) && table.has(u32::from_le_bytes(*first))
            }
            _ => table.has(literal.iter().rev().fold(0, |gram, &byte| gram << 8 | u32::from(byte))),
        }
    }

    #[cold]
    fn table_if_due(&self) -> Option<&Table> {
        self.asked.update(|asked| asked + 1);
        (self.asked.get() > SEARCHES_FIRST).then(|| self.table.get_or_init(|| Table::of(self.path)))
    }
}

struct Table {
    bits: Vec<u64>,
    shift: u32,
}

impl Table {
    fn of(path: &[u8]) -> Self {
        let words = path.len().next_power_of_two();
        let mut table = Self { bits: vec![0; words], shift: u32::BITS - (words * 64).ilog2() };
        for at in 0..path.len() {
            let word = word_at(path, at) as u32;
            for gram in [word & 0xff, word & 0xffff, word & 0xff_ffff, word] {
                let bit = table.bit(gram);
                table.bits[bit / 64] |= 1 << (bit % 64);
            }
        }
        table
    }

    #[inline]
    fn bit(&self, gram: u32) -> usize {
        // Fibonacci hashing.
        (gram.wrapping_mul(0x9e37_79b1) >> self.shift) as usize
    }

    #[inline]
    fn has(&self, gram: u32) -> bool {
        let bit = self.bit(gram);
        self.bits[bit / 64] >> (bit % 64) & 1 != 0
    }
}
