//! Finding a literal in a path, by trying a few of its bytes at sixty-four places at once.
//!
//! `memchr::memmem` spends longer preparing a needle than this takes to search a typical path, and
//! a file cannot afford to keep one prepared for each literal.

use super::path::Path;
use crate::simd::*;

const PROBES: usize = 8;

/// The first place where a non-empty `literal` lies within `path.text[from..end]`.
#[inline(always)]
pub(super) fn find<S: Simd>(path: &Path<'_, S>, from: usize, end: usize, literal: &[u8]) -> Option<usize> {
    let (text, last) = (&path.text[..end], literal.len() - 1);
    let places = end.checked_sub(last).filter(|&places| places > from)?;
    if end > WIDTH {
        return find_far(text, from, literal);
    }
    let middles = path.head.is(literal[last / 2]).to_bitmask() >> (last / 2);
    let lasts = path.head.is(literal[last]).to_bitmask() >> last;
    let mut candidates =
        path.head.is(literal[0]).to_bitmask() & middles & lasts & first_lanes(places) & u64::MAX << from;
    while candidates != 0 {
        let at = candidates.trailing_zeros() as usize;
        if last <= 2 || text[at..].starts_with(literal) {
            return Some(at);
        }
        candidates &= candidates - 1;
    }
    None
}

/// The bytes tried move to wherever candidates go wrong, which is where a near miss will go wrong again.
#[inline(never)]
fn find_far(text: &[u8], from: usize, literal: &[u8]) -> Option<usize> {
    vectorised!(simd => {
        let places = text.len() - (literal.len() - 1);
        let mut probes = [0, 7, 3, 5, 1, 6, 2, 4].map(|part| (literal.len() - 1) * part / (PROBES - 1));
        let mut compared = 0;
        let mut next = from;
        loop {
            next += barren(simd, &text[next..], literal, [probes[0], probes[1]]);
            if next >= places {
                return None;
            }
            // The last block steps back, and the lanes that it repeats are masked.
            let start = next.min(places.saturating_sub(WIDTH));
            let mut candidates = agreeing(simd, text, start, literal, &probes[..2]) & u64::MAX << (next - start);
            if candidates != 0 && literal.len() > 2 {
                candidates &= agreeing(simd, text, start, literal, &probes[2..]);
            }
            while candidates != 0 {
                let at = start + candidates.trailing_zeros() as usize;
                let agreed = common_prefix(simd, &text[at..], literal);
                if agreed == literal.len() {
                    return Some(at);
                }
                candidates &= agreeing(simd, text, start, literal, &[agreed]);
                probes.copy_within(..PROBES - 1, 1);
                probes[0] = agreed;
                compared += agreed;
                if compared > 16 * text.len() {
                    // Two-Way is linear whatever the input.
                    return memchr::memmem::find(&text[at..], literal).map(|offset| at + offset);
                }
            }
            next = places.min(next + WIDTH);
        }
    })
}

/// How many places, in whole blocks, lack a byte that `literal` has at one of the `offsets`.
#[inline(always)]
fn barren<S: Simd>(simd: S, text: &[u8], literal: &[u8], offsets: [usize; 2]) -> usize {
    let blocks = |offset: usize| text.get(offset..).unwrap_or_default().as_chunks::<WIDTH>().0;
    let ([first, second], mut places) = (offsets.map(|offset| literal[offset]), 0);
    for (firsts, seconds) in blocks(offsets[0]).iter().zip(blocks(offsets[1])) {
        if (Block::within(simd, firsts, 0).is(first) & Block::within(simd, seconds, 0).is(second)).any_true()
        {
            break;
        }
        places += WIDTH;
    }
    places
}

/// The places from `start` at which `text` has the bytes that `literal` has at `offsets`.
#[inline(always)]
fn agreeing<S: Simd>(simd: S, text: &[u8], start: usize, literal: &[u8], offsets: &[usize]) -> u64 {
    let mut lanes = Lanes::splat(simd, true);
    for &offset in offsets {
        lanes &= Block::load(simd, text, start + offset).is(literal[offset]);
    }
    lanes.to_bitmask()
}
