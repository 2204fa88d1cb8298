//! Builds a binary tree, then merges its forks into the wide nodes of least total area (Ylitie et al., 2017).

use super::curve::MortonOrder;
use super::node::{LEAF, Node};
use super::split::{self, BuildQuality, Item};
use crate::base::id::Journaled;
use crate::base::memory::footprint;
use crate::base::simd::{LANES, Real};
use core::ops::Range;

/// Below this many forks, items are halved. Only boxes of wildly unequal size or spacing get so deep.
const MAX_AREA_SPLITS: usize = 64;

/// A node of the binary tree.
#[derive(Clone, Copy)]
struct Fork {
    bounds: Item,
    /// The two forks below, unless this is a group.
    sides: Option<[u32; 2]>,
    /// The number of its first leaf, and how many it has.
    first: u32,
    leaves: u32,
    /// `costs[n]` is the least total area of the nodes that it needs if it may take `n + 1` lanes of its parent.
    costs: [f32; LANES],
    /// `shares[n]` of those lanes then go to the first side. Zero means that it takes one lane, as a node.
    shares: [u8; LANES],
}

/// Holds the buffers of a build, so that the next can use them again.
#[derive(Default)]
pub(super) struct TreeBuilder {
    /// The boxes to build over. A build leaves them in the order of their leaves.
    pub items: Vec<Item>,
    /// After a build with several items a leaf, the index of each leaf's first item.
    pub leaf_starts: Vec<u32>,
    pub effort: BuildQuality,
    curve: MortonOrder,
    forks: Vec<Fork>,
    max_leaf: usize,
    balanced: bool,
}

footprint!(TreeBuilder { items, leaf_starts, curve, forks });

impl TreeBuilder {
    /// Writes a tree of at most `max_height` levels over the items, with its root at `nodes[root]`.
    ///
    /// Further nodes come from `free` first. There must be an item, and at most 8 ^ `max_height` leaves.
    pub fn build(
        &mut self,
        max_leaf: usize,
        max_height: usize,
        nodes: &mut Journaled<Node>,
        free: &mut Vec<u32>,
        root: u32,
    ) {
        self.max_leaf = max_leaf;
        if self.effort == BuildQuality::Hasty {
            self.curve.sort(&mut self.items);
        }
        let mut top = self.plan(false);
        if self.height(top) > max_height {
            top = self.plan(true);
        }
        self.write(top, nodes, free, root);
    }

    /// Makes room for a build over `count` items.
    pub fn reserve(&mut self, count: usize) {
        self.items.reserve(count.saturating_sub(self.items.len()));
        self.curve.reserve(count);
        self.forks.reserve((count / 2).saturating_sub(self.forks.len()));
    }

    fn plan(&mut self, balanced: bool) -> u32 {
        self.balanced = balanced;
        self.forks.clear();
        self.leaf_starts.clear();
        self.divide(0..self.items.len(), if balanced { 0 } else { MAX_AREA_SPLITS })
    }

    fn divide(&mut self, range: Range<usize>, area_splits: usize) -> u32 {
        // Where each item is a leaf, dividing stops at a node's worth of them.
        let group = if self.max_leaf == 1 { LANES } else { self.max_leaf };
        let fork = if range.len() <= group {
            self.group(range)
        } else {
            let items = &mut self.items[range.clone()];
            let cut = || (self.effort == BuildQuality::Hasty).then(|| self.curve.cut(range.clone())).flatten();
            let first = match area_splits {
                0 => split::in_half(items, group),
                _ => cut().unwrap_or_else(|| split::by_area(items, group, self.effort)),
            };
            let middle = range.start + first;
            let left = area_splits.saturating_sub(1);
            let sides = [self.divide(range.start..middle, left), self.divide(middle..range.end, left)];
            self.join(sides)
        };
        self.forks.push(fork);
        self.forks.len() as u32 - 1
    }

    fn group(&mut self, range: Range<usize>) -> Fork {
        let bounds = Item::enclosing(&self.items[range.clone()]);
        let (mut first, mut leaves) = (range.start, range.len());
        if self.max_leaf > 1 {
            (first, leaves) = (self.leaf_starts.len(), 1);
            self.leaf_starts.push(range.start as u32);
        }
        let costs = core::array::from_fn(|n| if n + 1 < leaves { bounds.area() } else { 0.0 });
        Fork { bounds, sides: None, first: first as u32, leaves: leaves as u32, costs, shares: [0; LANES] }
    }

    fn join(&self, sides: [u32; 2]) -> Fork {
        let [a, b] = sides.map(|side| &self.forks[side as usize]);
        let (mut costs, mut shares) = ([0.0; LANES], [0; LANES]);
        for n in 1..LANES {
            let cost = |share: usize| a.costs[share - 1] + b.costs[n - share];
            let mut best = (cost(n.div_ceil(2)), n.div_ceil(2));
            for share in (1..=n).filter(|_| !self.balanced) {
                best = if cost(share) < best.0 { (cost(share), share) } else { best };
            }
            (costs[n], shares[n]) = (best.0, best.1 as u8);
        }
        let bounds = a.bounds.union(&b.bounds);
        costs[0] = bounds.area() + costs[LANES - 1];
        for n in 1..LANES - 1 {
            if costs[0] < costs[n] && !self.balanced {
                shares[n] = 0;
            }
            costs[n] = costs[n].at_most(costs[0]);
        }
        Fork { bounds, sides: Some(sides), first: a.first, leaves: a.leaves + b.leaves, costs, shares }
    }

    /// Lists what fills the `lanes` given to a fork.
    fn spread(&self, index: u32, lanes: usize, place: &mut impl FnMut(ForkChild, &Item)) {
        let fork = &self.forks[index as usize];
        match (fork.sides, usize::from(fork.shares[lanes - 1])) {
            (Some([a, b]), share @ 1..) => {
                self.spread(a, share, place);
                self.spread(b, lanes - share, place);
            }
            (None, _) if fork.leaves == 1 => place(ForkChild::Leaf(fork.first), &fork.bounds),
            (None, _) if fork.leaves as usize <= lanes => {
                for leaf in fork.first..fork.first + fork.leaves {
                    place(ForkChild::Leaf(leaf), &self.items[leaf as usize]);
                }
            }
            _ => place(ForkChild::Fork(index), &fork.bounds),
        }
    }

    fn height(&self, fork: u32) -> usize {
        let mut below = 0;
        if self.forks[fork as usize].sides.is_some() {
            self.spread(fork, LANES, &mut |child, _| {
                if let ForkChild::Fork(fork) = child {
                    below = below.max(self.height(fork));
                }
            });
        }
        below + 1
    }

    fn write(&self, fork: u32, nodes: &mut Journaled<Node>, free: &mut Vec<u32>, index: u32) {
        let (mut node, mut lane, mut forks) = (Node::EMPTY, 0, [None; LANES]);
        self.spread(fork, LANES, &mut |child, item| {
            let child = match child {
                ForkChild::Leaf(leaf) => LEAF | leaf,
                ForkChild::Fork(fork) => {
                    forks[lane] = Some(fork);
                    allocate(nodes, free)
                }
            };
            node.fill(lane, child, item.bounds());
            lane += 1;
        });
        nodes[index as usize] = node;
        for lane in 0..LANES {
            if let Some(fork) = forks[lane] {
                self.write(fork, nodes, free, node.children[lane]);
            }
        }
    }
}

enum ForkChild {
    Leaf(u32),
    Fork(u32),
}

/// The index of an unused node.
pub(super) fn allocate(nodes: &mut Journaled<Node>, free: &mut Vec<u32>) -> u32 {
    free.pop().unwrap_or_else(|| {
        nodes.push(Node::EMPTY);
        nodes.len() as u32 - 1
    })
}
