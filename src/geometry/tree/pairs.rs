//! Finds the leaves that overlap chosen leaves, the seekers. Those of one node walk a tree together, as a packet.

use super::dynamic::DynamicTree;
use super::node::{LEAF, Node, NodeLane, ROOT};
use super::walk::STACK;
use crate::base::math::Aabb;
use crate::base::simd::{LANES, Lanes, Stack, set_bits};

/// On a stacked node's index: leave out what is covered.
const SKIP_COVERED: u32 = 1 << 31;

pub(crate) trait PairSink {
    fn offer(&mut self, a: u32, b: u32);
    /// Whether the search may stop.
    fn is_full(&self) -> bool;
}

/// Where seekers look.
#[derive(Clone, Copy)]
pub(crate) enum SeekerTargets<'a> {
    /// In their own tree, of which exactly the seekers are covered. Two seekers meet once.
    Themselves,
    All(&'a DynamicTree),
    Uncovered(&'a DynamicTree),
}

impl Node {
    #[inline(always)]
    fn parent_if_covered(&self) -> NodeLane {
        if u32::from(self.upkeep.covered) == self.used() { self.upkeep.parent } else { NodeLane::NONE }
    }
}

impl DynamicTree {
    /// Covers a leaf, which hides it from [`SeekerTargets::Uncovered`], and perhaps makes it a seeker. Returns its
    /// packet.
    ///
    /// No edit may come before each such packet has been given to [`DynamicTree::unmark`].
    #[inline]
    pub fn mark(&mut self, id: u32, seeks: bool) -> u32 {
        let leaf = self.slots[id as usize];
        self.nodes[leaf.node()].upkeep.seekers |= leaf.bit() * u8::from(seeks);
        let mut slot = leaf;
        while slot != NodeLane::NONE {
            let node = &mut self.nodes[slot.node()];
            node.upkeep.covered |= slot.bit();
            slot = node.parent_if_covered();
        }
        leaf.node()
    }

    #[inline]
    pub fn unmark(&mut self, packet: u32) {
        let mut slot = NodeLane::new(packet, 0);
        while slot != NodeLane::NONE {
            let node = &mut self.nodes[slot.node()];
            slot = node.parent_if_covered();
            (node.upkeep.seekers, node.upkeep.covered) = (0, 0);
        }
    }

    /// Offers each seeker of the packets with each leaf that it overlaps.
    #[inline(always)]
    pub fn seek<F: Lanes>(&self, packets: &[u32], among: &[SeekerTargets], sink: &mut impl PairSink) {
        let (mut branches, mut finds) = (Stack::new(), Stack::new());
        for &own in packets {
            let mut packet = SeekerPacket::new(&self.nodes[own], &mut branches, &mut finds, sink);
            for &among in among {
                let tree = match among {
                    SeekerTargets::Themselves => packet.start_beside_path::<F>(self),
                    SeekerTargets::All(tree) => packet.start_at_root(tree, 0),
                    SeekerTargets::Uncovered(tree) => packet.start_at_root(tree, SKIP_COVERED),
                };
                packet.descend::<F>(tree);
            }
            packet.report();
            if sink.is_full() {
                return;
            }
        }
    }
}

/// The seekers of one node on their walk. Which boxes overlap is unpredictable, so results are stacked without
/// branches.
struct SeekerPacket<'a, S> {
    node: &'a Node,
    /// The box around the seekers.
    bounds: Aabb,
    /// With room for those beside a path up, and for a walk down.
    branches: &'a mut Stack<u32, { 2 * STACK }>,
    /// Leaves, each with the lanes of the seekers that overlap it.
    finds: &'a mut Stack<(u32, u32), STACK>,
    sink: &'a mut S,
}

impl<'a, S: PairSink> SeekerPacket<'a, S> {
    #[inline(always)]
    fn new(
        node: &'a Node,
        branches: &'a mut Stack<u32, { 2 * STACK }>,
        finds: &'a mut Stack<(u32, u32), STACK>,
        sink: &'a mut S,
    ) -> Self {
        let mut bounds = Aabb::EMPTY;
        for lane in set_bits(node.upkeep.seekers.into()) {
            bounds = bounds.union(&node.bounds.lane(lane));
        }
        SeekerPacket { node, bounds, branches, finds, sink }
    }

    #[inline(always)]
    fn start_at_root<'t>(&mut self, tree: &'t DynamicTree, flag: u32) -> &'t DynamicTree {
        self.branches.push(ROOT | flag);
        tree
    }

    /// Takes in what lies beside the path to the root. Of two seekers, the one that comes first in the tree finds the
    /// other; a node's leaves come before its branches.
    #[inline(always)]
    fn start_beside_path<'t, F: Lanes>(&mut self, tree: &'t DynamicTree) -> &'t DynamicTree {
        let mut node = self.node;
        for lane in set_bits(node.leaves.into()) {
            let earlier = if node.upkeep.seekers >> lane & 1 != 0 { (1 << lane) - 1 } else { !0 };
            let seekers = self.seekers_touching::<F>(node, lane) & earlier;
            self.finds.push_if(seekers != 0, (node.children[lane], seekers));
        }
        self.visit::<F>(node, node.leaves, 0);
        while node.upkeep.parent != NodeLane::NONE {
            let slot = node.upkeep.parent;
            node = &tree.nodes[slot.node()];
            let before = node.leaves | (slot.bit() - 1);
            self.visit::<F>(node, slot.bit() | (before & node.upkeep.covered), before);
        }
        tree
    }

    #[inline(always)]
    fn descend<F: Lanes>(&mut self, tree: &DynamicTree) {
        while let Some(entry) = self.branches.pop() {
            let node = &tree.nodes[entry & !SKIP_COVERED];
            let skipping = if entry & SKIP_COVERED != 0 { !0 } else { 0 };
            self.visit::<F>(node, node.upkeep.covered & skipping, skipping);
        }
    }

    /// Stacks the lanes of a node that are touched and not `hidden`. Below `skipping`, what is covered is left out.
    #[inline(always)]
    fn visit<F: Lanes>(&mut self, node: &Node, hidden: u8, skipping: u8) {
        if self.finds.room() <= 2 * LANES {
            self.report();
        }
        for lane in set_bits(node.bounds.overlaps::<F>(&self.bounds) & !u32::from(hidden)) {
            let (seekers, child) = (self.seekers_touching::<F>(node, lane), node.children[lane % LANES]);
            let flag = u32::from(skipping >> (lane % LANES) & 1) * SKIP_COVERED;
            self.branches.push_if((seekers != 0) & (child & LEAF == 0), child | flag);
            self.finds.push_if((seekers != 0) & (child & LEAF != 0), (child, seekers));
        }
    }

    #[inline(always)]
    fn seekers_touching<F: Lanes>(&self, node: &Node, lane: usize) -> u32 {
        self.node.bounds.overlaps::<F>(&node.bounds.lane(lane % LANES)) & u32::from(self.node.upkeep.seekers)
    }

    #[inline(always)]
    fn report(&mut self) {
        while let Some((leaf, seekers)) = self.finds.pop() {
            self.sink.offer(self.node.children[seekers.trailing_zeros() as usize % LANES] & !LEAF, leaf & !LEAF);
            let others = seekers & (seekers - 1);
            self.finds.push_if(others != 0, (leaf, others));
        }
    }
}
