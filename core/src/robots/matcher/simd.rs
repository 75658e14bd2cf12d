//! Sixty-four bytes at a time, on the best vector instructions that the processor has.
//!
//! A function that takes `simd` must be inlined into a [`vectorised!`] call, which turns those instructions on.
//! Closures may not be inlined, so vector work stays out of them.

pub use fearless_simd::prelude::*;
use fearless_simd::{Level, mask8x64, u8x16, u8x64, u32x16};

pub const WIDTH: usize = 64;
/// The most bytes that every processor can shuffle at once.
pub const QUARTER: usize = WIDTH / 4;

/// Compiles `work` for each kind of processor, and runs this one's.
macro_rules! vectorised {
    ($simd:ident => $work:expr) => {
        fearless_simd::dispatch!($crate::robots::matcher::simd::level(), $simd => $work)
    };
}
pub(super) use vectorised;

/// Without std there is no asking the processor, so the build's target decides.
#[inline(always)]
pub fn level() -> Level {
    #[cfg(test)]
    if let Some(level) = tests::FORCED.get() {
        return level;
    }
    Level::try_detect().unwrap_or(Level::baseline())
}

/// The lanes in which a comparison holds.
pub type Lanes<S> = mask8x64<S>;

#[derive(Clone, Copy)]
pub struct Block<S: Simd>(u8x64<S>);

impl<S: Simd> Block<S> {
    /// The bytes from `at`, with zeros past the end.
    #[inline(always)]
    pub fn load(simd: S, bytes: &[u8], at: usize) -> Self {
        if at < bytes.len().saturating_sub(WIDTH - 1) {
            Self::within(simd, bytes, at)
        } else {
            Self::near_end(simd, bytes, at)
        }
    }

    /// The same where a whole block is known to be there.
    #[inline(always)]
    pub fn within(simd: S, bytes: &[u8], at: usize) -> Self {
        Self(u8x64::from_slice(simd, &bytes[at..at + WIDTH]))
    }

    /// The same where the end is often within reach, with no branch on how near it is.
    #[inline(always)]
    pub fn near_end(simd: S, bytes: &[u8], at: usize) -> Self {
        let Some(last) = bytes.len().checked_sub(QUARTER) else {
            let zeros = u8x16::splat(simd, 0);
            return Self(
                u8x16::load_array(simd, padded_quarter(bytes, at))
                    .combine(zeros)
                    .combine(zeros.combine(zeros)),
            );
        };
        if !can_shuffle(simd) {
            let (rest, mut lanes) = (bytes.get(at..).unwrap_or_default(), [0; WIDTH]);
            let count = rest.len().min(WIDTH);
            lanes[..count].copy_from_slice(&rest[..count]);
            return Self(lanes.simd_into(simd));
        }
        // A quarter that would overrun steps back, and a shuffle then moves its bytes to their lanes.
        let quarter = |index: usize| &bytes[(at + index * QUARTER).min(last)..][..QUARTER];
        let low = u8x16::from_slice(simd, quarter(0)).combine(u8x16::from_slice(simd, quarter(1)));
        let high = u8x16::from_slice(simd, quarter(2)).combine(u8x16::from_slice(simd, quarter(3)));
        let remaining = bytes.len().saturating_sub(at).min(WIDTH) as u8;
        let lane = u8x64::from_fn(simd, |lane| lane as u8);
        let source = (lane + QUARTER as u8).saturating_sub(remaining).max(lane & (QUARTER as u8 - 1));
        let moved = low.combine(high).swizzle_dyn_within_blocks(source);
        Self(source.cast_signed().simd_lt(QUARTER as i8).select(moved, u8x64::splat(simd, 0)))
    }

    #[inline(always)]
    pub fn simd(self) -> S {
        self.0.simd
    }

    #[inline(always)]
    pub fn bytes(self) -> [u8; WIDTH] {
        self.0.to_array()
    }

    #[inline(always)]
    pub fn is(self, byte: u8) -> Lanes<S> {
        self.0.simd_eq(byte)
    }

    /// ASCII lanes above `byte`.
    #[inline(always)]
    pub fn above(self, byte: u8) -> Lanes<S> {
        self.0.cast_signed().simd_gt(byte as i8)
    }

    #[inline(always)]
    pub fn equals(self, other: Self) -> Lanes<S> {
        self.0.simd_eq(other.0)
    }

    /// A bit for each four lanes that all hold either a zero or their byte of `quad`.
    #[inline(always)]
    pub fn quads_matching(self, quad: u32) -> u64 {
        let quads: u8x64<S> = u32x16::splat(self.simd(), u32::from_ne_bytes(quad.to_le_bytes())).bitcast();
        (self.0 ^ quads).min(self.0).bitcast::<u32x16<S>>().simd_eq(0).to_bitmask()
    }

    #[inline(always)]
    pub fn with_bits(self, bits: u8) -> Self {
        Self(self.0 | bits)
    }

    /// The lanes whose byte is not a plain one.
    #[inline(always)]
    pub fn needing_care(self) -> Lanes<S> {
        if !can_shuffle(self.simd()) {
            let below_plus_or_high = self.0.cast_signed().simd_lt(b'+' as i8) ^ self.is(b'&');
            let brackets_to_tilde = self.with_bits(0x20).above(b'z') ^ self.is(b'_');
            return below_plus_or_high | brackets_to_tilde | self.is(b'`') | self.with_bits(0x02).is(b'>');
        }
        // Each byte's low half picks the rows of ASCII in which its column is plain, and its high half its row.
        let columns = self.looked_up(PLAIN_ROWS, self.0 & 0x0f);
        let rows = self.looked_up([1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0, 0], self.0 >> 4);
        (columns & rows).simd_eq(0)
    }

    #[inline(always)]
    fn looked_up(self, table: [u8; QUARTER], indices: u8x64<S>) -> u8x64<S> {
        u8x64::block_splat(table.simd_into(self.simd())).swizzle_dyn_within_blocks(indices)
    }
}

/// Bare x86-64, which is all that a build without std may assume, has no byte shuffle.
#[inline(always)]
fn can_shuffle<S: Simd>(simd: S) -> bool {
    #[cfg(target_arch = "x86_64")]
    return simd.level().as_sse4_2().is_some();
    #[cfg(not(target_arch = "x86_64"))]
    return !simd.level().is_fallback();
}

const PLAIN_ROWS: [u8; QUARTER] = {
    let (mut rows, mut byte) = ([0; QUARTER], 0_u8);
    while byte.is_ascii() {
        if crate::http::url::is_plain_byte(byte) {
            rows[byte as usize % QUARTER] |= 1 << (byte >> 4);
        }
        byte += 1;
    }
    rows
};

/// The sixteen bytes from `at`, with zeros past the end.
#[inline(always)]
pub fn quarter_at<S: Simd>(simd: S, bytes: &[u8], at: usize) -> u8x16<S> {
    match bytes.get(at..at + QUARTER) {
        Some(lanes) => u8x16::from_slice(simd, lanes),
        None => padded_quarter(bytes, at).simd_into(simd),
    }
}

#[cold]
#[inline(never)]
fn padded_quarter(bytes: &[u8], at: usize) -> [u8; QUARTER] {
    (u128::from(word_at(bytes, at)) | u128::from(word_at(bytes, at + 8)) << 64).to_le_bytes()
}

/// Reads a byte from each of the first cache lines, so that the processor waits for them all at once.
#[inline(always)]
pub fn prefetch(bytes: &[u8]) {
    core::hint::black_box(bytes.iter().step_by(WIDTH).take(64).fold(0, |seen, byte| seen | byte));
}

/// A bit for each of the first `count` lanes.
#[inline(always)]
pub fn first_lanes(count: usize) -> u64 {
    if count >= WIDTH { u64::MAX } else { (1 << count) - 1 }
}

/// The eight bytes from `at` as a little-endian word, with zeros past the end.
#[inline(always)]
pub fn word_at(bytes: &[u8], at: usize) -> u64 {
    let Some(last) = bytes.len().checked_sub(8) else { return short_word(bytes, at) };
    // Near the end, the last eight bytes are loaded and shifted, which needs no branch.
    let from = at.min(last);
    (whole_word(bytes, from) >> (8 * (at - from) % 64)) * u64::from(at < bytes.len())
}

/// The same where all eight are known to be there.
#[inline(always)]
pub fn whole_word(bytes: &[u8], at: usize) -> u64 {
    u64::from_le_bytes(bytes[at..at + 8].try_into().unwrap_or_default())
}

#[cold]
#[inline(never)]
fn short_word(bytes: &[u8], at: usize) -> u64 {
    bytes.iter().skip(at).rev().fold(0, |word, &byte| word << 8 | u64::from(byte))
}

#[cfg(test)]
pub mod tests {
    use alloc::vec::Vec;
    use core::cell::Cell;

    use super::*;

    std::thread_local!(pub(super) static FORCED: Cell<Option<Level>> = const { Cell::new(None) });

    /// Runs `test` on each instruction set that this processor has.
    pub fn on_every_level(mut test: impl FnMut()) {
        let best = level();
        #[cfg(target_arch = "x86_64")]
        let lower = [best.as_avx2().map(Level::Avx2), best.as_sse4_2().map(Level::Sse4_2)];
        #[cfg(not(target_arch = "x86_64"))]
        let lower = [None];
        for level in lower.into_iter().flatten().chain([Level::baseline(), best]) {
            FORCED.set(Some(level));
            test();
        }
    }

    #[test]
    fn only_letters_digits_and_common_punctuation_need_no_care() {
        on_every_level(|| {
            for byte in 0..=u8::MAX {
                let is_plain = byte.is_ascii_alphanumeric() || b"&+,-./:;=?@_".contains(&byte);
                let lanes =
                    vectorised!(simd => Block::load(simd, &[byte; WIDTH], 0).needing_care().to_bitmask());
                assert_eq!(lanes, if is_plain { 0 } else { u64::MAX }, "{byte:#x}");
            }
        });
    }

    #[test]
    fn a_load_is_padded_with_zeros() {
        let bytes: Vec<u8> = (1..=150).collect();
        on_every_level(|| {
            for (length, at) in (0..150).flat_map(|length| (0..length + 20).map(move |at| (length, at))) {
                let wanted: Vec<_> = bytes[..length].iter().copied().skip(at).chain([0; WIDTH]).collect();
                let loaded = vectorised!(simd => Block::near_end(simd, &bytes[..length], at).bytes());
                assert_eq!(loaded, wanted[..WIDTH], "{length} bytes, from {at}");
            }
        });
    }
}
