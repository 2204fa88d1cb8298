//! Adds a whole subtree that was built elsewhere. Only the *crown* is built again: the nodes above it and its like.

use super::MAX_DEPTH;
use super::build::allocate;
use super::dynamic::DynamicTree;
use super::node::{LEAF, Node, NodeLane, ROOT};
use super::split::{BuildQuality, Item};
use crate::base::math::Aabb;
use crate::base::simd::{LANES, set_bits};

/// The crown ends at subtrees with this share of the leaves, unless the new one has more.
const CROWN_SHARE: usize = 256;
/// Fewer leaves than this are inserted one by one, which costs less than a crown.
const LEAST_GRAFT: usize = 64;

impl DynamicTree {
    /// A tree to be grafted later, whose ids are the places of its boxes.
    pub fn over(boxes: impl Iterator<Item = Aabb>) -> Self {
        let mut tree = Self::default();
        tree.scratch.builder.items.extend((0..).zip(boxes).map(|(id, bounds)| Item::new(id, bounds)));
        tree.slots.resize(tree.scratch.builder.items.len(), NodeLane::NONE);
        tree.build_over_items(ROOT, MAX_DEPTH / 2, BuildQuality::Thorough);
        tree.scratch = Default::default();
        tree
    }

    /// Inserts these ids and boxes, in the arrangement that `layout` has for their places.
    pub fn graft(&mut self, layout: &Self, leaves: &[(u32, Aabb)]) {
        if leaves.len() < LEAST_GRAFT {
            return leaves.iter().for_each(|&(id, bounds)| self.insert(id, bounds));
        }
        let end = leaves.iter().fold(self.slots.len(), |end, leaf| end.max(leaf.0 as usize + 1));
        self.slots.resize(end, NodeLane::NONE);
        let scion = allocate(&mut self.nodes.0, &mut self.free);
        let bounds = self.copy_subtree((layout, ROOT), leaves, scion, NodeLane::NONE);

        self.scratch.builder.items.clear();
        self.scratch.builder.items.push(Item::new(scion, bounds));
        let tallest = self.dismantle_crown(ROOT, leaves.len().max(self.len() / CROWN_SHARE));
        let builder = &mut self.scratch.builder;
        let least_height = builder.items.len().next_power_of_two().ilog2().div_ceil(LANES.ilog2()).max(1) as usize;
        let room = MAX_DEPTH - usize::from(tallest.max(self.nodes[scion].upkeep.height));
        builder.effort = BuildQuality::Thorough;
        builder.build(1, room.max(least_height), &mut self.nodes.0, &mut self.free, ROOT);
        self.adopt_crown(ROOT, NodeLane::NONE);
        if room < least_height {
            self.rebuild();
        }
    }

    /// Returns its box.
    fn copy_subtree(
        &mut self,
        (layout, from): (&Self, u32),
        leaves: &[(u32, Aabb)],
        to: u32,
        parent: NodeLane,
    ) -> Aabb {
        let (model, mut node) = (&layout.nodes[from], Node::EMPTY);
        for lane in set_bits(model.leaves.into()) {
            let (id, bounds) = leaves[(model.children[lane] & !LEAF) as usize];
            node.fill(lane, LEAF | id, bounds);
            self.slots[id as usize] = NodeLane::new(to, lane);
        }
        for lane in set_bits(model.branches.into()) {
            let child = allocate(&mut self.nodes.0, &mut self.free);
            let bounds = self.copy_subtree((layout, model.children[lane]), leaves, child, NodeLane::new(to, lane));
            node.fill(lane, child, bounds);
        }
        self.nodes[to] = node;
        let bounds = self.union(to);
        self.renew_upkeep(to, parent, bounds.half_area());
        bounds
    }

    /// Hands the builder the leaves, and the subtrees of at most `size`, that hang from the crown. Returns the height
    /// of the tallest.
    fn dismantle_crown(&mut self, index: u32, size: usize) -> u8 {
        let (node, mut tallest) = (self.nodes[index], 0);
        for lane in set_bits(node.used()) {
            let child = node.children[lane];
            let below = (child & LEAF == 0).then(|| self.nodes[child].upkeep);
            if below.is_some_and(|it| it.size as usize > size) {
                tallest = tallest.max(self.dismantle_crown(child, size));
                self.free.push(child);
            } else {
                tallest = tallest.max(below.map_or(0, |it| it.height));
                self.scratch.builder.items.push(Item::new(child, node.bounds.lane(lane)));
            }
        }
        tallest
    }

    /// Hangs them from the crown that has just been built.
    fn adopt_crown(&mut self, index: u32, parent: NodeLane) {
        let node = self.nodes[index];
        for lane in set_bits(node.leaves.into()) {
            let child = self.scratch.builder.items[(node.children[lane] & !LEAF) as usize].id();
            self.place(NodeLane::new(index, lane), child, node.bounds.lane(lane));
        }
        set_bits(node.branches.into())
            .for_each(|lane| self.adopt_crown(node.children[lane], NodeLane::new(index, lane)));
        self.renew_upkeep(index, parent, self.union(index).half_area());
    }
}
