//! Matching the part of a pattern from its first `*`: greedily, literal by literal, never backtracking.

use super::filters::Grams;
use super::search::find;
use crate::simd::find_lane;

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
