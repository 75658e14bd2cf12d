//! Matching the part of a pattern from its first `*`: greedily, literal by literal, never backtracking.

use super::path::Path;
use super::simd::*;

/// Whether `pattern[..length]`, which starts with `*`, matches `path` from `from` on, and to its end if `anchored`.
///
/// The slice runs on for at least a block, which spares padding the loads near its end.
#[inline(always)]
pub(super) fn matches<S: Simd>(
    pattern: &[u8],
    mut length: usize,
    anchored: bool,
    path: &Path<'_, S>,
    mut from: usize,
) -> bool {
    let (text, mut end) = (path.text, path.text.len());
    if anchored {
        let last_star = pattern[..length].iter().rposition(|&byte| byte == b'*').unwrap_or(0);
        let ending = &pattern[last_star + 1..length];
        if end < from + ending.len() || text.last() != ending.last() || !text.ends_with(ending) {
            return false;
        }
        (length, end) = (last_star, end - ending.len());
    }
    let mut star = 0;
    while star < length {
        let start = star + 1;
        star = next_star(path.head.simd(), pattern, start, length);
        let literal = &pattern[start..star];
        match literal {
            [] => {}
            [only] if end > WIDTH && text[..end].get(from) == Some(only) => from += 1,
            _ => match find(path, from, end, literal) {
                Some(at) => from = at + literal.len(),
                None => return false,
            },
        }
    }
    true
}

#[inline(always)]
fn next_star<S: Simd>(simd: S, pattern: &[u8], mut at: usize, length: usize) -> usize {
    loop {
        let stars = Block::within(simd, pattern, at).is(b'*').to_bitmask();
        at += stars.trailing_zeros() as usize;
        if (stars != 0) | (at >= length) {
            return at.min(length);
        }
    }
}

/// The first place where a non-empty `literal` lies within `path.text[from..end]`.
///
/// `memmem` spends longer preparing a needle than it takes to search a path of one block.
#[inline(always)]
fn find<S: Simd>(path: &Path<'_, S>, from: usize, end: usize, literal: &[u8]) -> Option<usize> {
    let (text, last) = (&path.text[..end], literal.len() - 1);
    let places = end.checked_sub(last).filter(|&places| places > from)?;
    if end > WIDTH {
        return memchr::memmem::find(&text[from..], literal).map(|offset| from + offset);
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
