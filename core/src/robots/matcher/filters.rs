//! Quick tests that rule out most patterns without matching them.

use super::entry::Entry;
use super::simd::*;

/// A key or a probe.
pub(super) type Filter = [u8; 4];

pub(super) const KEYS_IN_BLOCK: usize = WIDTH / size_of::<Filter>();

/// Four of the seven bytes that a rule's prefix has from `depth`, with zeros where it has ended.
#[inline(always)]
pub(super) fn key(text: &[u8], entry: &Entry, depth: usize) -> Filter {
    let known = usize::from(entry.prefix_len).saturating_sub(depth).min(7);
    let word = whole_word(text, entry.start() + depth);
    key_bytes(word & ((1 << (8 * known)) - 1)).to_le_bytes()
}

/// The first, second, seventh and fourth.
#[inline(always)]
fn key_bytes(word: u64) -> u32 {
    word as u32 & 0xff00_ffff | (word >> 32) as u32 & 0x00ff_0000
}

/// A bit for each key that agrees with a path's bytes. A zero in a key agrees with anything.
#[inline(always)]
pub(super) fn agreeing_keys<S: Simd>(keys: Block<S>, window: u64) -> u64 {
    keys.quads_matching(key_bytes(window))
}

const PROBE_SPAN: usize = 8;
/// Blocks of a path overlap, so that a probe always falls within one.
pub(super) const PROBE_STRIDE: usize = WIDTH - (PROBE_SPAN - 1);

/// The first, middle and last of the few literal bytes that end a pattern with a tail, and how far apart the
/// outer two are. A path that lacks them cannot match it.
#[inline(always)]
pub(super) fn probe(text: &[u8], entry: &Entry) -> Filter {
    const ONES: u64 = u64::MAX / 0xff;
    let end = entry.start() + usize::from(entry.match_len);
    let from = end.saturating_sub(PROBE_SPAN);
    // The last byte comes lowest. Patterns are ASCII, so only a star can be the lowest byte to borrow.
    let backwards = (whole_word(text, from) << (8 * (from + PROBE_SPAN - end))).swap_bytes();
    let stars = (backwards ^ (ONES * u64::from(b'*'))).wrapping_sub(ONES) & (ONES << 7);
    let reach = stars.trailing_zeros() / 8 - 1;
    let byte = |back: u32| (backwards >> (8 * back)) as u8;
    [byte(reach), byte(reach - reach / 2), byte(0), reach as u8]
}

#[inline(always)]
pub(super) fn has_probe<S: Simd>(block: Block<S>, [first, middle, last, reach]: &Filter) -> bool {
    let (middles, lasts) = (block.is(*middle).to_bitmask(), block.is(*last).to_bitmask());
    block.is(*first).to_bitmask() & middles >> (reach / 2) & lasts >> reach != 0
}
