//! Matching the part of a pattern from its first `*`: greedily, literal by literal, never backtracking.

use super::grams::Grams;
use super::path::Path;
use super::search::find;
use crate::simd::*;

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
    grams: Option<&Grams<'_>>,
) -> bool {
    let (text, mut end) = (path.text, path.text.len());
    if anchored || grams.is_some() {
        let last_star = last_star(&pattern[..length]);
        let ending = &pattern[last_star + 1..length];
        if anchored {
            if end < from + ending.len() || text.last() != ending.last() || !text.ends_with(ending) {
                return false;
            }
            (length, end) = (last_star, end - ending.len());
        } else if grams.is_some_and(|grams| !grams.may_hold(ending)) {
            return false;
        }
    }
    let mut star = 0;
    while star < length {
        let start = star + 1;
        star = next_star(path.head.simd(), pattern, start, length);
        let literal = &pattern[start..star];
        match literal {
            [] => {}
            [only] if end > WIDTH && text[..end].get(from) == Some(only) => from += 1,
            _ if grams.is_some_and(|grams| !grams.may_hold(literal)) => return false,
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

#[inline]
fn last_star(tail: &[u8]) -> usize {
    let near = tail.iter().rev().take(8).position(|&byte| byte == b'*').map(|back| tail.len() - 1 - back);
    near.or_else(|| memchr::memrchr(b'*', tail)).unwrap_or(0)
}
