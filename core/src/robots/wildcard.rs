//! Matching the part of a pattern from its first `*`: greedily, literal by literal, never backtracking.

use super::filters::Grams;
use crate::simd::{Block, WIDTH, common_prefix, find_lane};

/// Whether `pattern[..length]`, which starts with `*`, matches `url` from `from` on, and to its end if `anchored`.
///
/// Both slices reach further than they need to, which spares padding the loads near their ends.
#[inline]
pub(super) fn matches(
    pattern: &[u8],
    mut length: usize,
    anchored: bool,
    mut url: &[u8],
    mut from: usize,
    grams: Option<&Grams>,
) -> bool {
    if anchored || grams.is_some() {
        let last_star = last_star(&pattern[..length]);
        let ending = &pattern[last_star + 1..length];
        if anchored {
            if url.len() < from + ending.len() || url.last() != ending.last() || !url.ends_with(ending) {
                return false;
            }
            (length, url) = (last_star, &url[..url.len() - ending.len()]);
        } else if grams.is_some_and(|grams| !grams.may_hold(ending)) {
            return false;
        }
    }
    let mut star = 0;
    while star < length {
        let start = star + 1;
        star = find_lane(pattern, start, |block| block.is(b'*') | block.is(0)).min(length);
        let literal = &pattern[start..star];
        match literal {
            [] => {}
            [only] if url.get(from) == Some(only) => from += 1,
            _ if grams.is_some_and(|grams| !grams.may_hold(literal)) => return false,
            _ => match find(url, from, literal) {
                Some(at) => from = at + literal.len(),
                None => return false,
            },
        }
    }
    true
}

#[inline]
fn last_star(tail: &[u8]) -> usize {
    let near = tail.iter().rev().take(8).position(|&byte| byte == b'*').map(|back| tail.len() - 1 - back);
    near.or_else(|| memchr::memrchr(b'*', tail)).unwrap_or(0)
}

/// The first place from `from` where a non-empty `literal` occurs.
///
/// `memchr::memmem` spends longer preparing a needle than this takes to search a typical path, and
/// a file cannot afford to keep one prepared for each literal.
#[inline(always)]
fn find(url: &[u8], from: usize, literal: &[u8]) -> Option<usize> {
    let places = url.len().checked_sub(literal.len() - 1)?;
    // Two bytes of the literal are tried at sixteen places at once. The second moves to wherever a
    // candidate last went wrong, which is where a near miss will go wrong again.
    let mut probe = literal.len() - 1;
    let mut compared = 0;
    let mut next = from;
    while next < places {
        if places - next > 8 * WIDTH {
            next += skip_misses(&url[next..places], literal[0], &url[next + probe..], literal[probe]);
        }
        let start = next.min(places.saturating_sub(WIDTH));
        let agrees = |offset: usize| Block::load(url, start + offset).is(literal[offset]);
        let mut candidates = (agrees(0) & agrees(probe)).lanes() & u32::MAX << (next - start);
        while candidates != 0 {
            let at = start + candidates.trailing_zeros() as usize;
            let agreed = common_prefix(&url[at..], literal);
            if agreed == literal.len() {
                return Some(at);
            }
            probe = agreed;
            candidates &= agrees(probe).lanes();
            compared += agreed;
            if compared > 16 * url.len() {
                // Two-Way is linear whatever the input.
                return memchr::memmem::find(&url[next..], literal).map(|at| next + at);
            }
        }
        next = start + WIDTH;
    }
    None
}

/// How far `firsts` and `seconds` can be passed over without their wanted bytes meeting.
#[inline(never)]
fn skip_misses(firsts: &[u8], first: u8, seconds: &[u8], second: u8) -> usize {
    const STRIDE: usize = 4 * WIDTH;
    let misses = |(firsts, seconds): &(&[u8; STRIDE], &[u8; STRIDE])| {
        let meet = |at| Block::load(*firsts, at).is(first) & Block::load(*seconds, at).is(second);
        (meet(0) | meet(WIDTH) | meet(2 * WIDTH) | meet(3 * WIDTH)).lanes() == 0
    };
    let firsts = &firsts[..firsts.len() - 1];
    STRIDE * firsts.as_chunks().0.iter().zip(seconds.as_chunks().0).take_while(misses).count()
}
