//! Finding a literal in a URL, by trying a few of its bytes at sixteen places at once.
//!
//! `memchr::memmem` spends longer preparing a needle than this takes to search a typical path, and
//! a file cannot afford to keep one prepared for each literal.

use crate::simd::{Block, WIDTH, common_prefix};

/// Up to this many bytes, no literal can make the plain search slow.
const NEAR: usize = 128;
const STRIDE: usize = 4 * WIDTH;
const PROBES: usize = 8;

/// The first place from `from` where a non-empty `literal` occurs.
#[inline(always)]
pub(super) fn find(url: &[u8], from: usize, literal: &[u8]) -> Option<usize> {
    if url.len() - from > NEAR { find_far(url, from, literal) } else { find_near(url, from, literal) }
}

#[inline(always)]
fn find_near(url: &[u8], mut from: usize, literal: &[u8]) -> Option<usize> {
    let last = literal.len() - 1;
    let places = url.len().checked_sub(last)?;
    while from < places {
        // The last block steps back, and the lanes that it repeats are masked.
        let start = from.min(places.saturating_sub(WIDTH));
        let agrees = |offset: usize| Block::load(url, start + offset).is(literal[offset]);
        let mut candidates = (agrees(0) & agrees(last)).lanes() & u32::MAX << (from - start);
        while candidates != 0 {
            let at = start + candidates.trailing_zeros() as usize;
            if last <= 1 || url[at..].starts_with(literal) {
                return Some(at);
            }
            candidates &= candidates - 1;
        }
        from = start + WIDTH;
    }
    None
}

/// The bytes tried move to wherever candidates go wrong, which is where a near miss will go wrong again.
#[inline(never)]
fn find_far(url: &[u8], mut from: usize, literal: &[u8]) -> Option<usize> {
    let places = url.len().checked_sub(literal.len() - 1)?;
    if places < STRIDE {
        return find_near(url, from, literal);
    }
    let mut probes = [0, 7, 3, 5, 1, 6, 2, 4].map(|part| (literal.len() - 1) * part / (PROBES - 1));
    let mut compared = 0;
    while from < places {
        let start = from.min(places - STRIDE);
        let agreeing = |offsets: &[usize]| {
            let mut blocks = [Block::ALL; STRIDE / WIDTH];
            for &offset in offsets {
                let bytes = &url[start + offset..][..STRIDE];
                for (index, block) in blocks.iter_mut().enumerate() {
                    *block = *block & Block::load(bytes, index * WIDTH).is(literal[offset]);
                }
            }
            blocks.iter().rev().fold(0, |lanes, block| lanes << WIDTH | u64::from(block.lanes()))
        };
        let mut candidates = agreeing(&probes[..2]) & u64::MAX << (from - start);
        if candidates != 0 && literal.len() > 2 {
            candidates &= agreeing(&probes[2..]);
        }
        while candidates != 0 {
            let at = start + candidates.trailing_zeros() as usize;
            let agreed = common_prefix(&url[at..], literal);
            if agreed == literal.len() {
                return Some(at);
            }
            candidates &= agreeing(&[agreed]);
            probes.copy_within(..PROBES - 1, 1);
            probes[0] = agreed;
            compared += agreed;
            if compared > 16 * url.len() {
                // Two-Way is linear whatever the input.
                return memchr::memmem::find(&url[at..], literal).map(|offset| at + offset);
            }
        }
        from = start + STRIDE;
    }
    None
}
