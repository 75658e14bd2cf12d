//! Matching the part of a pattern from its first `*`: greedily, literal by literal, never backtracking.

use crate::simd::{Block, WIDTH, common_prefix};

/// One bit for each pair of neighbouring bytes. A path that lacks a bit of a pattern's cannot match it.
#[inline]
pub(super) fn signature(text: &[u8]) -> u64 {
    text.windows(2).fold(0, |bits, pair| bits | pair_bit(pair))
}

pub(super) fn pattern_signature(tail: &[u8]) -> u64 {
    tail.windows(2)
        .fold(0, |bits, pair| bits | if pair[0] == b'*' || pair[1] == b'*' { 0 } else { pair_bit(pair) })
}

#[inline(always)]
fn pair_bit(pair: &[u8]) -> u64 {
    1 << ((u32::from(pair[0]) * 9 + u32::from(pair[1])) % 64)
}

/// Whether `tail`, which starts with `*`, matches the start of `path`, or all of it if `anchored`.
pub(super) fn matches(mut tail: &[u8], anchored: bool, mut path: &[u8]) -> bool {
    if anchored {
        let last_star = memchr::memrchr(b'*', tail).unwrap_or(0);
        let Some(before) = path.strip_suffix(&tail[last_star + 1..]) else { return false };
        (tail, path) = (&tail[..last_star], before);
    }
    while let [_star, rest @ ..] = tail {
        let literal;
        (literal, tail) = rest.split_at(next_star(rest));
        let Some(at) = find(path, literal) else { return false };
        path = &path[at + literal.len()..];
    }
    true
}

#[inline]
fn next_star(text: &[u8]) -> usize {
    let near = text.iter().take(8).position(|&byte| byte == b'*');
    near.or_else(|| memchr::memchr(b'*', text.get(8..)?).map(|far| far + 8)).unwrap_or(text.len())
}

/// The first place where `literal` occurs.
///
/// `memchr::memmem` spends longer preparing a needle than this takes to search a typical path, and
/// a file cannot afford to keep one prepared for each literal.
#[inline]
fn find(path: &[u8], literal: &[u8]) -> Option<usize> {
    let Some(&first) = literal.first() else { return Some(0) };
    let last = literal.len() - 1;
    let places = path.len().checked_sub(last)?;
    if places < WIDTH {
        return (0..places).find(|&at| path[at] == first && path[at..].starts_with(literal));
    }
    // Two bytes of the literal are tried at sixteen places at once. The second moves to wherever a
    // candidate last went wrong, which is where a near miss will go wrong again.
    let mut probe = last;
    let mut compared = 0;
    let mut block = 0;
    while block < places {
        let start = block.min(places - WIDTH);
        let agrees = |offset: usize| Block::load(path, start + offset).is(literal[offset]);
        let mut candidates = (agrees(0) & agrees(probe)).lanes();
        while candidates != 0 {
            let at = start + candidates.trailing_zeros() as usize;
            probe = common_prefix(&path[at..], literal);
            if probe == literal.len() {
                return Some(at);
            }
            candidates &= agrees(probe).lanes();
            compared += probe;
        }
        if compared > 8 * path.len() {
            // Two-Way is linear whatever the input.
            return memchr::memmem::find(&path[start..], literal).map(|at| start + at);
        }
        block += WIDTH;
    }
    None
}
