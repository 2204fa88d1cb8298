//! Finds the leaves that overlap chosen leaves, the seekers. Those of one node walk a tree together, as a packet.

use super::dynamic::DynamicTree;
use super::node::{LEAF, Node, ROOT, Slot};
use super::walk::STACK;
use crate::math::Aabb;
use crate::simd::{Lanes, set_bits};

/// On a stacked node's index: leave out what is covered.
const SKIP_COVERED: u32 = 1 << 31;

/// Room for the branches beside a path up, and for a walk down.
type Stack = super::walk::Stack<u32, { 2 * STACK }>;

pub(crate) trait PairSink {
    fn offer(&mut self, a: u32, b: u32);
    /// Whether the search may stop.
    fn is_full(&self) -> bool;
}

/// Where seekers look.
#[derive(Clone, Copy)]
pub(crate) enum Among<'a> {
    /// In their own tree, of which exactly the seekers are covered. Two seekers meet once.
    Themselves,
    All(&'a DynamicTree),
    Uncovered(&'a DynamicTree),
}

impl DynamicTree {
    /// Makes a leaf a seeker, and returns the number of its packet. No edit may come before [`DynamicTree::unmark`].
    #[inline]
    pub fn mark_seeker(&mut self, id: u32) -> u32 {
        let slot = self.slots[id as usize];
        self.nodes[slot.node()].upkeep.seekers |= slot.bit();
        slot.node()
    }

    /// Hides a leaf from [`Among::Uncovered`]. No edit may come before [`DynamicTree::unmark`].
    #[inline]
    pub fn mark_covered(&mut self, id: u32) {
        let mut slot = self.slots[id as usize];
        while slot != Slot::NONE {
            let node = &mut self.nodes[slot.node()];
            node.upkeep.covered |= slot.bit();
            slot = if u32::from(node.upkeep.covered) == node.used() { node.upkeep.parent } else { Slot::NONE };
        }
    }

    /// Undoes the marking, if called for every leaf that was marked.
    #[inline]
    pub fn unmark(&mut self, id: u32) {
        let mut slot = self.slots[id as usize];
        while slot != Slot::NONE {
            let node = &mut self.nodes[slot.node()];
            slot = if u32::from(node.upkeep.covered) == node.used() { node.upkeep.parent } else { Slot::NONE };
            (node.upkeep.seekers, node.upkeep.covered) = (0, 0);
        }
    }

    /// Offers each seeker of the packets with each leaf that it overlaps.
    #[inline(always)]
    pub fn seek<F: Lanes>(&self, packets: &[u32], among: &[Among], sink: &mut impl PairSink) {
        let mut stack = Stack::default();
        for &own in packets {
            let packet = Packet::new(&self.nodes[own]);
            for &among in among {
                let tree = match among {
                    Among::Themselves => self,
                    Among::All(tree) | Among::Uncovered(tree) => tree,
                };
                match among {
                    Among::Themselves => self.seek_upward::<F>(&packet, &mut stack, sink),
                    Among::All(_) => stack.push(ROOT),
                    Among::Uncovered(_) => stack.push(ROOT | SKIP_COVERED),
                }
                while let Some(entry) = stack.pop() {
                    let node = &tree.nodes[entry & !SKIP_COVERED];
                    let hidden = if entry & SKIP_COVERED != 0 { node.upkeep.covered } else { 0 };
                    packet.visit::<F>(node, hidden, entry & SKIP_COVERED, &mut stack, sink);
                }
            }
            if sink.is_full() {
                return;
            }
        }
    }

    /// Meets the leaves beside the path to the root, and stacks the branches. Of two seekers, the one that comes first
    /// in the tree finds the other; a node's leaves come before its branches.
    #[inline(always)]
    fn seek_upward<F: Lanes>(&self, packet: &Packet, stack: &mut Stack, sink: &mut impl PairSink) {
        let mut node = packet.node;
        for lane in set_bits(node.upkeep.seekers.into()) {
            let done = u32::from(node.upkeep.seekers) & ((2 << lane) - 1);
            for other in set_bits(node.bounds.overlaps::<F>(&node.bounds.lane(lane)) & u32::from(node.leaves) & !done) {
                sink.offer(node.children[lane] & !LEAF, node.children[other] & !LEAF);
            }
        }
        packet.visit::<F>(node, node.leaves, 0, stack, sink);
        while node.upkeep.parent != Slot::NONE {
            let slot = node.upkeep.parent;
            node = &self.nodes[slot.node()];
            let before = node.leaves | (slot.bit() - 1);
            packet.visit::<F>(node, !before | node.upkeep.covered, SKIP_COVERED, stack, sink);
            packet.visit::<F>(node, before | slot.bit(), 0, stack, sink);
        }
    }
}

struct Packet<'a> {
    node: &'a Node,
    /// The box around the seekers.
    bounds: Aabb,
}

impl<'a> Packet<'a> {
    #[inline(always)]
    fn new(node: &'a Node) -> Self {
        let mut bounds = Aabb::EMPTY;
        for lane in set_bits(node.upkeep.seekers.into()) {
            bounds = bounds.union(&node.bounds.lane(lane));
        }
        Packet { node, bounds }
    }

    /// Meets the leaves of a node, and stacks its branches with `flag`, except for the `hidden` lanes.
    #[inline(always)]
    fn visit<F: Lanes>(&self, node: &Node, hidden: u8, flag: u32, stack: &mut Stack, sink: &mut impl PairSink) {
        for lane in set_bits(node.bounds.overlaps::<F>(&self.bounds) & !u32::from(hidden)) {
            let seekers = self.node.bounds.overlaps::<F>(&node.bounds.lane(lane)) & u32::from(self.node.upkeep.seekers);
            let child = node.children[lane];
            if child & LEAF == 0 {
                stack.push_if(seekers != 0, child | flag);
                continue;
            }
            for seeker in set_bits(seekers) {
                sink.offer(self.node.children[seeker] & !LEAF, child & !LEAF);
            }
        }
    }
}
