//! Where a file's lines end. Finding many ends at once lets the processor work on several lines together.

use core::ops::Range;

use super::simd::*;

/// Ends are found until there are this many in hand.
const BATCH: usize = 128;
/// Writing this many ends, real or not, costs less than guessing how many a block has.
const STEP: usize = 6;

/// The offset of each line's last byte. A file is far below 4 GiB.
type Ends = [u32; BATCH + WIDTH + STEP];

/// Gives each line's number and place, without its LF, CR or CRLF.
pub(super) struct LineSpans<'a> {
    body: &'a [u8],
    number: u32,
    start: usize,
    searched: usize,
    ends: Ends,
    pending: Range<usize>,
}

impl<'a> LineSpans<'a> {
    #[inline(always)]
    pub fn new(body: &'a [u8], start: usize) -> Self {
        Self { body, number: 0, start, searched: start, ends: [0; _], pending: 0..0 }
    }

    #[inline(never)]
    fn search(body: &[u8], at: usize, ends: &mut Ends) -> (usize, usize) {
        vectorised!(simd => Self::search_with(simd, body, at, ends))
    }

    #[inline(always)]
    fn search_with<S: Simd>(simd: S, body: &[u8], mut at: usize, ends: &mut Ends) -> (usize, usize) {
        let mut count = 0;
        while at < body.len() && count < BATCH {
            let block = Block::load(simd, body, at);
            let (feeds, returns) = (block.is(b'\n').to_bitmask(), block.is(b'\r').to_bitmask());
            let feed_follows = feeds >> 1 | u64::from(body.get(at + WIDTH) == Some(&b'\n')) << (WIDTH - 1);
            let mut lanes = feeds | returns & !feed_follows;
            let found = lanes.count_ones() as usize;
            for step in ends[count..].as_chunks_mut::<STEP>().0 {
                for end in step {
                    *end = at as u32 + lanes.trailing_zeros();
                    lanes &= lanes.wrapping_sub(1);
                }
                if lanes == 0 {
                    break;
                }
            }
            (count, at) = (count + found, at + WIDTH);
        }
        // The last line needs no line end.
        if at >= body.len() && !matches!(body.last(), Some(b'\n' | b'\r')) {
            ends[count] = body.len() as u32;
            count += 1;
        }
        (at, count)
    }
}

impl Iterator for LineSpans<'_> {
    type Item = (u32, Range<usize>);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        if self.pending.is_empty() {
            if self.searched >= self.body.len() {
                return None;
            }
            let (searched, count) = Self::search(self.body, self.searched, &mut self.ends);
            (self.searched, self.pending) = (searched, 0..count);
        }
        let (start, end) = (self.start, self.ends[self.pending.next()?] as usize);
        (self.number, self.start) = (self.number + 1, end + 1);
        let has_return = self.body.get(end.wrapping_sub(1)) == Some(&b'\r') && end > start;
        Some((self.number, start..end - usize::from(has_return)))
    }
}

#[cfg(test)]
mod tests {
    use alloc::{string::String, vec::Vec};

    use super::*;
    use crate::robots::matcher::simd::tests::on_every_level;

    #[test]
    fn lines_end_at_lf_cr_or_crlf_wherever_a_block_or_batch_does() {
        let mut random = fastrand::Rng::with_seed(1);
        let long = "a".repeat(WIDTH - 2);
        for _ in 0..300 {
            let pieces = &["\n", "\r", "\r\n", "b", "cd", &long][..random.usize(1..=6)];
            let body: String =
                (0..random.usize(..400)).map(|_| pieces[random.usize(..pieces.len())]).collect();
            let unified = body.replace("\r\n", "\n").replace('\r', "\n");
            on_every_level(|| {
                let found: Vec<_> = LineSpans::new(body.as_bytes(), 0).map(|(_, span)| &body[span]).collect();
                assert_eq!(found, unified.lines().collect::<Vec<_>>(), "{body:?}");
            });
        }
    }
}
