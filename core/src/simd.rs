//! Sixteen bytes at a time, on the vector instructions that every target's baseline has.

use wide::i8x16;

pub(crate) const WIDTH: usize = 16;

/// Sixteen bytes. A comparison sets every bit of each lane in which it holds.
#[derive(Clone, Copy)]
pub(crate) struct Block(i8x16);

impl Block {
    pub const ALL: Self = Self(i8x16::from_array([-1; WIDTH]));

    /// The bytes from `at`, with zeros past the end.
    #[inline(always)]
    pub fn load(bytes: &[u8], at: usize) -> Self {
        match bytes.get(at..).and_then(<[u8]>::first_chunk) {
            Some(lanes) => Self::new(*lanes),
            None => Self::padded(bytes, at),
        }
    }

    #[cold]
    fn padded(bytes: &[u8], at: usize) -> Self {
        Self::new((u128::from(word_at(bytes, at)) | u128::from(word_at(bytes, at + 8)) << 64).to_le_bytes())
    }

    #[inline(always)]
    fn new(lanes: [u8; WIDTH]) -> Self {
        Self(wide::bytemuck::cast(lanes))
    }

    #[inline(always)]
    pub fn is(self, byte: u8) -> Self {
        Self(self.0.simd_eq(i8x16::splat(byte as i8)))
    }

    /// Lanes below an ASCII `byte`, and those outside ASCII.
    #[inline(always)]
    pub fn below_or_high(self, byte: u8) -> Self {
        Self(self.0.simd_lt(i8x16::splat(byte as i8)))
    }

    /// ASCII lanes above `byte`.
    #[inline(always)]
    fn above(self, byte: u8) -> Self {
        Self(self.0.simd_gt(i8x16::splat(byte as i8)))
    }

    #[inline(always)]
    pub fn with_bits(self, bits: u8) -> Self {
        Self(self.0 | i8x16::splat(bits as i8))
    }

    /// One bit for each lane that a comparison set.
    #[inline(always)]
    pub fn lanes(self) -> u32 {
        self.0.to_bitmask()
    }

    /// Lanes that some profile might spell another way, or that mean something in a pattern. What is
    /// left is letters, digits and `&+,-./:;=?@_`.
    #[inline(always)]
    pub fn needing_care(self) -> Self {
        let brackets_to_tilde = self.with_bits(0x20).above(b'z') ^ self.is(b'_');
        let angle_brackets = self.with_bits(0x02).is(b'>');
        (self.below_or_high(b'+') ^ self.is(b'&')) | self.is(b'`') | angle_brackets | brackets_to_tilde
    }
}

macro_rules! lanewise {
    ($($operator:ident $method:ident),+) => {$(
        impl core::ops::$operator for Block {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(core::ops::$operator::$method(self.0, other.0))
            }
        }
    )+};
}
lanewise!(BitOr bitor, BitAnd bitand, BitXor bitxor);

/// The offset of the first lane from `start` that `test` sets. It must set zeros, which end the search.
#[inline(always)]
pub(crate) fn find_lane(bytes: &[u8], start: usize, test: impl Fn(Block) -> Block) -> usize {
    let mut at = start;
    loop {
        let lanes = test(Block::load(bytes, at)).lanes();
        if lanes != 0 {
            return at + lanes.trailing_zeros() as usize;
        }
        at += WIDTH;
    }
}

/// The same where the lane is often a few blocks on. Reading three each time costs less than guessing.
#[inline(always)]
pub(crate) fn find_lane_ahead(bytes: &[u8], start: usize, test: impl Fn(Block) -> Block) -> usize {
    let Some(ahead) = bytes.get(start..).and_then(<[u8]>::first_chunk::<{ 3 * WIDTH }>) else {
        return find_lane(bytes, start, test);
    };
    let lanes = |index: usize| u64::from(test(Block::load(ahead, index * WIDTH)).lanes()) << (index * WIDTH);
    match lanes(0) | lanes(1) | lanes(2) {
        0 => find_lane(bytes, start + 3 * WIDTH, test),
        lanes => start + lanes.trailing_zeros() as usize,
    }
}

/// The eight bytes from `at` as a little-endian word, with zeros past the end.
#[inline(always)]
pub(crate) fn word_at(bytes: &[u8], at: usize) -> u64 {
    let Some(last) = bytes.len().checked_sub(8) else { return short_word(bytes, at) };
    // Near the end, the last eight bytes are loaded and shifted, which needs no branch.
    let from = at.min(last);
    let word = bytes[from..].first_chunk().map_or(0, |word| u64::from_le_bytes(*word));
    word.unbounded_shr(8 * (at - from) as u32)
}

fn short_word(bytes: &[u8], at: usize) -> u64 {
    bytes.iter().skip(at).rev().fold(0, |word, &byte| word << 8 | u64::from(byte))
}

/// How many leading bytes two slices share.
#[inline]
pub(crate) fn common_prefix(left: &[u8], right: &[u8]) -> usize {
    let limit = left.len().min(right.len());
    let pairs = left.as_chunks::<{ 2 * WIDTH }>().0.iter().zip(right.as_chunks().0);
    let mut at = 2 * WIDTH * pairs.take_while(|(left, right)| left == right).count();
    while at < limit {
        let difference = word_at(left, at) ^ word_at(right, at);
        if difference != 0 {
            return limit.min(at + difference.trailing_zeros() as usize / 8);
        }
        at += 8;
    }
    limit
}
