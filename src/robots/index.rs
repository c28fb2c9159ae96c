//! Finds the globs that may match a path without trying them all.
//!
//! Globs hang in a radix trie by their literal prefix. Where many starred globs share a prefix,
//! each is filed under its rarest three literal bytes, and only those seen in the path are tried.

use std::ops::Range;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{ANY, Glob};

/// Below this many globs at a node, trying each is cheaper than scanning the path.
const FEWEST_FOR_TRIGRAMS: usize = 3;

pub struct GlobIndex {
    globs: Vec<Glob>,
    /// Glob ids in order of prefix, so that each subtree is one range.
    by_prefix: Vec<u32>,
    nodes: Vec<Node>,
    /// The first byte of each node's label. Siblings are adjacent.
    first_bytes: Vec<u8>,
    labels: Vec<u8>,
}

#[derive(Default)]
struct Node {
    label: Range<u32>,
    children: Range<u32>,
    /// In `by_prefix`: the globs of this node and all below it.
    subtree: Range<u32>,
    /// In `by_prefix`, from the subtree's start: exact globs, plain prefixes, then starred ones.
    exact_end: u32,
    plain_end: u32,
    own_end: u32,
    trigrams: Option<Box<Trigrams>>,
}

fn wide(range: &Range<u32>) -> Range<usize> {
    range.start as usize..range.end as usize
}

impl FromIterator<Glob> for GlobIndex {
    fn from_iter<Globs: IntoIterator<Item = Glob>>(globs: Globs) -> Self {
        Self::new(globs.into_iter().collect())
    }
}

impl GlobIndex {
    /// A glob's id is its position in `globs`.
    pub fn new(globs: Vec<Glob>) -> Self {
        let keys: Vec<(&[u8], bool, bool)> =
            globs.iter().map(|glob| (glob.prefix(), !glob.is_exact(), !glob.is_prefix())).collect();
        let mut by_prefix: Vec<u32> = (0..globs.len() as u32).collect();
        by_prefix.sort_by_key(|&id| keys[id as usize]);
        let prefix = |id: &u32| keys[*id as usize].0;

        let mut nodes = vec![Node { subtree: 0..globs.len() as u32, ..Node::default() }];
        let (mut depths, mut first_bytes, mut labels) = (vec![0], vec![0], Vec::new());
        let mut next = 0;
        while let Some(subtree) = nodes.get(next).map(|node| node.subtree.clone()) {
            let depth = depths[next];
            let ids = &by_prefix[wide(&subtree)];
            let (own, below) = ids.split_at(ids.partition_point(|id| prefix(id).len() == depth));
            let exact = own.partition_point(|&id| globs[id as usize].is_exact());
            let plain = exact + own[exact..].partition_point(|&id| globs[id as usize].is_prefix());

            let first_child = nodes.len() as u32;
            let mut start = subtree.start + own.len() as u32;
            for branch in below.chunk_by(|a, b| prefix(a)[depth] == prefix(b)[depth]) {
                let (first, last) = (&prefix(&branch[0])[depth..], &prefix(&branch[branch.len() - 1])[depth..]);
                let shared = first.iter().zip(last).take_while(|(a, b)| a == b).count();
                let label = labels.len() as u32..(labels.len() + shared) as u32;
                labels.extend_from_slice(&first[..shared]);
                nodes.push(Node { label, subtree: start..start + branch.len() as u32, ..Node::default() });
                depths.push(depth + shared);
                first_bytes.push(first[0]);
                start += branch.len() as u32;
            }
            let children = first_child..nodes.len() as u32;
            let node = &mut nodes[next];
            node.children = children;
            node.exact_end = subtree.start + exact as u32;
            node.plain_end = subtree.start + plain as u32;
            node.own_end = subtree.start + own.len() as u32;
            if own.len() - plain >= FEWEST_FOR_TRIGRAMS {
                node.trigrams = Some(Box::new(Trigrams::new(&globs, &own[plain..], depth)));
            }
            next += 1;
        }
        Self { globs, by_prefix, nodes, first_bytes, labels }
    }

    pub fn glob(&self, id: u32) -> &Glob {
        &self.globs[id as usize]
    }

    pub fn globs(&self) -> &[Glob] {
        &self.globs
    }

    pub fn any_matches(&self, path: &[u8]) -> bool {
        !self.globs.is_empty() && !self.matching(path).is_empty()
    }

    fn ids(&self, range: Range<u32>) -> impl Iterator<Item = u32> + '_ {
        self.by_prefix[wide(&range)].iter().copied()
    }

    fn child(&self, node: &Node, byte: u8) -> Option<(&Node, &[u8])> {
        let position = self.first_bytes[wide(&node.children)].iter().position(|&first| first == byte)?;
        let child = &self.nodes[node.children.start as usize + position];
        Some((child, &self.labels[wide(&child.label)]))
    }

    /// Calls `visit(id, certain)` once for each glob that may match; an uncertain one must be tried.
    #[inline]
    pub fn candidates(&self, path: &[u8], mut visit: impl FnMut(u32, bool)) {
        let (mut node, mut rest) = (&self.nodes[0], path);
        loop {
            let first = if rest.is_empty() { node.subtree.start } else { node.exact_end };
            self.ids(first..node.plain_end).for_each(|id| visit(id, true));
            match &node.trigrams {
                Some(trigrams) => trigrams.candidates(rest, |id| visit(id, false)),
                None => self.ids(node.plain_end..node.own_end).for_each(|id| visit(id, false)),
            }
            let Some((child, label)) = rest.first().and_then(|&byte| self.child(node, byte)) else { return };
            if label.len() > rest.len() || (label.len() > 1 && !rest.starts_with(label)) {
                return;
            }
            (node, rest) = (child, &rest[label.len()..]);
        }
    }

    /// The ids of the globs that match `path`.
    pub fn matching(&self, path: &[u8]) -> SmallVec<[u32; 8]> {
        let mut found = SmallVec::new();
        self.candidates(path, |id, certain| {
            if certain || self.glob(id).matches(path) {
                found.push(id);
            }
        });
        found
    }

    /// The ids, in order, of the globs whose prefix does not rule out a URL in common with `glob`.
    pub fn compatible(&self, glob: &Glob) -> Vec<u32> {
        if glob.is_exact() {
            let mut found = self.matching(glob.as_bytes()).into_vec();
            found.sort_unstable();
            return found;
        }
        let (mut node, mut rest) = (&self.nodes[0], glob.prefix());
        let mut found = Vec::new();
        loop {
            let Some(&byte) = rest.first() else {
                found.extend(self.ids(node.subtree.clone()));
                break;
            };
            found.extend(self.ids(node.exact_end..node.own_end));
            let agrees = |(_, label): &(&Node, &[u8])| label.iter().zip(rest).all(|(a, b)| a == b);
            let Some((child, label)) = self.child(node, byte).filter(agrees) else { break };
            (node, rest) = (child, rest.get(label.len()..).unwrap_or_default());
        }
        found.sort_unstable();
        found
    }
}

/// Starred globs, filed by a hash of three bytes that any match must hold.
struct Trigrams {
    /// Globs without three literal bytes in a row.
    unfiled: Vec<u32>,
    shift: u32,
    /// For each hash, one more than its position in `lists`, or zero.
    slots: Vec<u32>,
    lists: Vec<Vec<u32>>,
}

fn trigrams(bytes: &[u8]) -> impl Iterator<Item = u32> + '_ {
    bytes
        .iter()
        .scan(0_u32, |window, &byte| {
            *window = *window << 8 | u32::from(byte);
            Some(*window << 8)
        })
        .skip(2)
}

fn slot(trigram: u32, shift: u32) -> usize {
    (trigram.wrapping_mul(0x9E37_79B1) >> shift) as usize
}

impl Trigrams {
    fn new(globs: &[Glob], ids: &[u32], depth: usize) -> Self {
        let of = |id: u32| globs[id as usize].as_bytes()[depth..].split(|&byte| byte == ANY).flat_map(trigrams);
        let mut uses: FxHashMap<u32, usize> = FxHashMap::default();
        for trigram in ids.iter().flat_map(|&id| of(id)) {
            *uses.entry(trigram).or_default() += 1;
        }
        let size = (ids.len() * 64).next_power_of_two().min(1 << 16);
        let mut filed =
            Self { unfiled: Vec::new(), shift: 32 - size.trailing_zeros(), slots: vec![0; size], lists: Vec::new() };
        // Ordinary paths are mostly small letters and slashes, so other bytes break ties.
        let commonness = |trigram: &u32| {
            trigram.to_be_bytes().iter().filter(|byte| matches!(byte, b'a'..=b'z' | b'/' | b'-')).count()
        };
        for &id in ids {
            let Some(rarest) = of(id).min_by_key(|trigram| (uses[trigram], commonness(trigram))) else {
                filed.unfiled.push(id);
                continue;
            };
            let slot = &mut filed.slots[slot(rarest, filed.shift)];
            if *slot == 0 {
                filed.lists.push(Vec::new());
                *slot = filed.lists.len() as u32;
            }
            filed.lists[*slot as usize - 1].push(id);
        }
        filed
    }

    #[inline]
    fn candidates(&self, path: &[u8], mut visit: impl FnMut(u32)) {
        let mut hits: SmallVec<[u32; 16]> = SmallVec::new();
        for trigram in trigrams(path) {
            let list = self.slots[slot(trigram, self.shift)];
            if list != 0 {
                hits.push(list);
            }
        }
        if hits.len() > 1 {
            hits.sort_unstable();
            hits.dedup();
        }
        let filed = hits.iter().flat_map(|&list| &self.lists[list as usize - 1]);
        filed.chain(&self.unfiled).for_each(|&id| visit(id));
    }
}
