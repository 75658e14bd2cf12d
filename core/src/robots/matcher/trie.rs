//! An index of rules by their literal prefixes, so that a check's cost grows only slowly with a file.
//!
//! A node branches on one byte and skips the bytes that all its rules share, so it only narrows the
//! search: the matcher still compares each rule that it is shown.

use alloc::{boxed::Box, vec::Vec};
use core::ops::Range;

use super::entry::Entry;
use super::simd::*;

/// A node with no more rules than this is scanned, not split.
const LEAF_RULES: usize = WIDTH;
/// With no more rules than this in all, a trie would cost more to build than it saves.
pub(super) const FEW_RULES: usize = 4 * WIDTH;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Node {
    /// The rules to try here: all of a leaf's, or those whose prefix ends before `depth`.
    first_entry: u32,
    end_entry: u32,
    first_child: u32,
    /// The offset of the byte that picks the child.
    depth: u16,
    /// A bit for each ASCII byte that leads to a child. They follow one another in that order.
    labels: [u64; 2],
}

#[derive(Clone, Debug, Default)]
pub(super) struct Trie {
    root: Node,
    nodes: Box<[Node]>,
}

impl Trie {
    /// Every path starts with a slash, so the first byte tells nothing apart.
    pub const ROOT_DEPTH: usize = 1;

    /// Reorders `entries` so that each node's are together, unless they are few.
    pub fn build(text: &[u8], entries: &mut [Entry]) -> Option<Box<Self>> {
        if entries.len() <= FEW_RULES {
            return None;
        }
        let mut root =
            Node { end_entry: entries.len() as u32, depth: Self::ROOT_DEPTH as u16, ..Node::default() };
        let mut growing =
            Growing { text, scratch: entries.to_vec(), nodes: Vec::with_capacity(entries.len() / 8) };
        root = growing.split(root, entries);
        let mut next = 0;
        while let Some(&node) = growing.nodes.get(next) {
            if (node.end_entry - node.first_entry) as usize > LEAF_RULES {
                growing.nodes[next] = growing.split(node, entries);
            }
            next += 1;
        }
        Some(Box::new(Self { root, nodes: growing.nodes.into() }))
    }

    pub fn nodes(&self) -> impl Iterator<Item = &Node> {
        self.nodes.iter().chain([&self.root])
    }

    pub fn root(&self) -> &Node {
        &self.root
    }

    /// The next node whose rules could match `path`.
    #[inline(always)]
    pub fn child(&self, node: &Node, path: &[u8]) -> Option<&Node> {
        let byte = *path.get(node.depth())?;
        let (half, bit) = (usize::from(byte / 64), byte % 64);
        let labels = *node.labels.get(half)?;
        let earlier = (labels & ((1 << bit) - 1)).count_ones() + node.labels[0].count_ones() * half as u32;
        (labels >> bit & 1 != 0).then(|| &self.nodes[(node.first_child + earlier) as usize])
    }
}

impl Node {
    pub fn entries(&self) -> Range<usize> {
        self.first_entry as usize..self.end_entry as usize
    }

    /// The offset at which its entries start to differ.
    pub fn depth(&self) -> usize {
        self.depth.into()
    }
}

struct Growing<'a> {
    text: &'a [u8],
    scratch: Vec<Entry>,
    nodes: Vec<Node>,
}

impl Growing<'_> {
    /// Sorts a leaf's entries by their first differing byte, and gives each such byte a new leaf.
    fn split(&mut self, leaf: Node, entries: &mut [Entry]) -> Node {
        let entries = &mut entries[leaf.first_entry as usize..leaf.end_entry as usize];
        let depth = self.first_difference(entries, usize::from(leaf.depth));

        // Patterns are ASCII with no NUL, which leaves 0 for a prefix that has ended.
        let mut counts = [0_u32; 128];
        let mut is_present = [0_u8; 128];
        for entry in entries.iter_mut() {
            let byte = self.text[entry.start() + depth] & 0x7f;
            entry.branch = if depth < usize::from(entry.prefix_len) { byte } else { 0 };
            counts[usize::from(entry.branch)] += 1;
            is_present[usize::from(entry.branch)] = 1;
        }

        let first_child = self.nodes.len();
        let ended = core::mem::take(&mut counts[0]);
        let mut placed = ended;
        let labels = vectorised!(simd => [
            Block::within(simd, &is_present, 0).is(1).to_bitmask() & !1,
            Block::within(simd, &is_present, WIDTH).is(1).to_bitmask(),
        ]);
        let mut present = u128::from(labels[1]) << 64 | u128::from(labels[0]);
        while present != 0 {
            let byte = present.trailing_zeros() as usize;
            present &= present - 1;
            let first_entry = leaf.first_entry + placed;
            let count = core::mem::replace(&mut counts[byte], placed);
            self.nodes.push(Node {
                first_entry,
                end_entry: first_entry + count,
                depth: depth as u16 + 1,
                ..Node::default()
            });
            placed += count;
        }

        let unsorted = &mut self.scratch[..entries.len()];
        unsorted.copy_from_slice(entries);
        for entry in unsorted {
            let place = &mut counts[usize::from(entry.branch & 0x7f)];
            entries[*place as usize] = *entry;
            *place += 1;
        }
        Node {
            first_entry: leaf.first_entry + set_aside_repeats(&mut entries[..ended as usize]),
            end_entry: leaf.first_entry + ended,
            first_child: first_child as u32,
            depth: depth as u16,
            labels,
        }
    }

    /// The entries' prefixes are known to agree before `from`.
    fn first_difference(&self, entries: &[Entry], from: usize) -> usize {
        let (text, first) = (self.text, entries[0]);
        let mut depth = from;
        // Eight bytes are compared at a time. The text runs on past each pattern.
        loop {
            let word = whole_word(text, first.start() + depth);
            let (mut differences, mut shortest) = (0, u16::MAX);
            // Files are often sorted, so the last rule is the likeliest to differ.
            for entry in entries.iter().rev() {
                differences |= word ^ whole_word(text, entry.start() + depth);
                shortest = shortest.min(entry.prefix_len);
                if differences & 0xff != 0 {
                    return depth;
                }
            }
            let shared = (depth + differences.trailing_zeros() as usize / 8).min(shortest.into());
            if shared < depth + 8 {
                return shared.max(from);
            }
            depth = shared;
        }
    }
}

/// Moves to the front, and counts, the plain rules that can never decide. These entries share one prefix.
fn set_aside_repeats(entries: &mut [Entry]) -> u32 {
    let best = entries.iter().filter(|entry| entry.is_plain()).map(Entry::rank).max().unwrap_or(0);
    let mut repeats = 0;
    for at in 0..entries.len() {
        if entries[at].is_plain() && entries[at].rank() < best {
            entries.swap(repeats, at);
            repeats += 1;
        }
    }
    repeats as u32
}
