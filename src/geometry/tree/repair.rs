//! Keeps a dynamic tree nearly as good as a built one, at a cost that follows how much has changed.
//!
//! A leaf that moves is refitted in place. Once a node is stretched, the leaves that moved below it are inserted
//! afresh. Once insertions or removals have changed a subtree enough, it is built again.

use super::MAX_DEPTH;
use super::build::TreeBuilder;
use super::dynamic::DynamicTree;
use super::node::{LEAF, Node, NodeLane, ROOT, Upkeep};
use super::split::{BuildQuality, Item};
use crate::base::math::Aabb;
use crate::base::simd::{LANES, Real, gather_pages, set_bits};

/// A node is stretched once motion has multiplied its area by this.
const MAX_STRETCH: f32 = 1.5;
/// Building costs less than inserting one leaf in this many.
const LEAVES_PER_INSERTION: usize = 4;
/// While most of a tree moves, it is built again after this many moves a leaf: nodes also drift through each other.
const MOVES_PER_BUILD: usize = 32;
/// If a tree lasted no more steps than this, the next is not worth much care.
const FLEETING_STEPS: usize = 2;
/// Subtrees up to this size are also built again once their leaves have been replaced. Larger ones would cause a hitch.
const MAX_TIDIED_SIZE: u32 = 512;
/// The buffers of a larger build are given back, unless the leaves keep moving.
const MAX_KEPT_ITEMS: usize = 1 << 15;

impl Upkeep {
    fn is_worn(&self) -> bool {
        let slack = 2 * LANES as u32;
        let replaced = self.size <= MAX_TIDIED_SIZE && self.insertions > self.size + slack;
        replaced || self.size / 2 > self.built_size + slack / 2 || self.size + slack < self.built_size / 4
    }
}

impl DynamicTree {
    /// Moves any number of leaves.
    pub fn update_many(&mut self, moves: impl Iterator<Item = (u32, Aabb)>) {
        let count = moves.map(|(id, bounds)| self.set_stale(id, bounds)).count();
        self.reserve_for(count);
        self.refit(ROOT);
        self.scratch.movers.clear();
        self.moves += count;
        let mut strays = core::mem::take(&mut self.scratch.strays);
        let is_many = |count: usize| count * LEAVES_PER_INSERTION > self.len();
        if is_many(strays.len()) || (is_many(count) && self.moves > MOVES_PER_BUILD * self.len()) {
            let lasted = self.moves > FLEETING_STEPS * count;
            self.build_at(ROOT, MAX_DEPTH, if lasted { BuildQuality::Quick } else { BuildQuality::Hasty });
        } else {
            // All leave before any returns, or they would follow each other back into the stretched nodes.
            for (id, _) in &strays {
                self.detach(*id);
            }
            for (id, bounds) in &strays {
                self.attach(*id, bounds);
            }
        }
        strays.clear();
        self.scratch.strays = strays;
    }

    /// Builds the tree again if much of it has been inserted since the last call.
    pub fn settle(&mut self) {
        if core::mem::take(&mut self.arrivals) * LEAVES_PER_INSERTION > self.len() {
            self.rebuild();
        }
    }

    /// Readies it for many queries.
    pub fn optimize(&mut self) {
        self.rebuild();
        gather_pages(&self.nodes.0);
    }

    pub fn rebuild(&mut self) {
        self.arrivals = 0;
        self.build_at(ROOT, MAX_DEPTH, BuildQuality::Thorough);
        if self.len() > MAX_KEPT_ITEMS {
            self.scratch.builder = TreeBuilder::default();
        }
    }

    /// Gives back the memory that it does not need now. No id is as great as `end`.
    pub fn trim(&mut self, end: usize) {
        self.build_at(ROOT, MAX_DEPTH, BuildQuality::Thorough);
        self.nodes.0.trim(usize::MAX);
        self.slots.trim(end);
        (self.free, self.scratch) = Default::default();
    }

    /// Makes room for the worst that is likely, so that a step does not allocate long after the scene was made.
    fn reserve_for(&mut self, moves: usize) {
        let nodes = self.len() / 4 + self.len().min(MAX_KEPT_ITEMS) / 4;
        self.nodes.0.reserve(nodes.saturating_sub(self.nodes.0.len()));
        self.free.reserve(nodes.saturating_sub(self.free.len()));
        let leaves = moves.max(self.len().min(MAX_KEPT_ITEMS));
        self.scratch.movers.reserve(leaves);
        self.scratch.strays.reserve(leaves);
        self.scratch.builder.reserve(leaves);
    }

    #[inline(always)]
    fn set_stale(&mut self, id: u32, bounds: Aabb) {
        let mut slot = self.slots[id as usize];
        self.nodes[slot.node()].bounds.set_lane(slot.lane(), bounds);
        while slot != NodeLane::NONE {
            let upkeep = &mut self.nodes[slot.node()].upkeep;
            let was_stale = upkeep.stale != 0;
            upkeep.stale |= slot.bit();
            slot = if was_stale { NodeLane::NONE } else { upkeep.parent };
        }
    }

    /// Refits the stale lanes below a node, gathers the strays, and returns the node's bounds.
    fn refit(&mut self, index: u32) -> Aabb {
        let (node, first_mover) = (&mut self.nodes[index], self.scratch.movers.len());
        let stale = core::mem::take(&mut node.upkeep.stale);
        for lane in set_bits((stale & node.leaves).into()) {
            self.scratch.movers.push((node.children[lane] & !LEAF, node.bounds.lane(lane)));
        }
        for lane in set_bits((stale & node.branches).into()) {
            let bounds = self.refit(self.nodes[index].children[lane]);
            self.nodes[index].bounds.set_lane(lane, bounds);
        }
        let (bounds, upkeep) = (self.union(index), &mut self.nodes[index].upkeep);
        upkeep.snug_area = upkeep.snug_area.at_most(bounds.half_area());
        if index != ROOT && bounds.half_area() > MAX_STRETCH * upkeep.snug_area {
            upkeep.snug_area = bounds.half_area();
            self.scratch.strays.extend(self.scratch.movers.drain(first_mover..));
        }
        bounds
    }

    /// The node and its ancestors.
    fn path_from(&self, index: u32) -> impl Iterator<Item = u32> {
        core::iter::successors(Some(index), |&index| (index != ROOT).then(|| self.nodes[index].upkeep.parent.node()))
    }

    /// The number of levels that the subtree at a node may have.
    fn room_at(&self, index: u32) -> usize {
        (MAX_DEPTH + 1).saturating_sub(self.path_from(index).count())
    }

    /// Whether the subtree at a node can be built with `spare` levels left over.
    fn fits(&self, index: u32, spare: usize) -> bool {
        let levels = self.nodes[index].upkeep.size.next_power_of_two().ilog2().div_ceil(LANES.ilog2()).max(1);
        levels as usize + spare <= self.room_at(index)
    }

    /// Builds again the highest worn subtree that holds a node.
    pub(super) fn repair_above(&mut self, index: u32) {
        if let Some(worn) = self.path_from(index).filter(|&index| self.nodes[index].upkeep.is_worn()).last() {
            self.build_at(worn, self.room_at(worn), BuildQuality::Quick);
        }
    }

    /// Builds again the lowest subtree that holds a node that is too deep, and that can leave room to grow.
    #[cold]
    pub(super) fn flatten_above(&mut self, index: u32) {
        const SPARE_LEVELS: usize = 4;
        let top = self.path_from(index).find(|&index| self.fits(index, SPARE_LEVELS)).unwrap_or(ROOT);
        self.build_at(top, self.room_at(top) - SPARE_LEVELS, BuildQuality::Quick);
    }

    fn build_at(&mut self, index: u32, max_height: usize, effort: BuildQuality) {
        self.scratch.builder.items.clear();
        self.dismantle(index);
        self.build_over_items(index, max_height, effort);
    }

    pub(super) fn build_over_items(&mut self, index: u32, max_height: usize, effort: BuildQuality) {
        let parent = self.nodes[index].upkeep.parent;
        if index == ROOT {
            self.nodes.0.resize(1, Node::EMPTY);
            self.free.clear();
            self.moves = 0;
        }
        if self.scratch.builder.items.is_empty() {
            self.nodes[ROOT] = Node::EMPTY;
            return;
        }
        self.scratch.builder.effort = effort;
        self.scratch.builder.build(1, max_height, &mut self.nodes.0, &mut self.free, index);
        let area = self.union(index).half_area();
        self.adopt(index, parent, area);
        self.raise_above(index);
    }

    /// Hands the leaves below a node to the builder, and frees the nodes below it.
    fn dismantle(&mut self, index: u32) {
        let node = &self.nodes[index];
        for lane in set_bits(node.leaves.into()) {
            self.scratch.builder.items.push(Item::new(node.children[lane] & !LEAF, node.bounds.lane(lane)));
        }
        for lane in set_bits(node.branches.into()) {
            let child = self.nodes[index].children[lane];
            self.dismantle(child);
            self.free.push(child);
        }
    }

    /// Gives a subtree that has just been built its ids and its upkeep.
    fn adopt(&mut self, index: u32, parent: NodeLane, snug_area: f32) {
        let node = &mut self.nodes[index];
        for lane in set_bits(node.leaves.into()) {
            let id = self.scratch.builder.items[(node.children[lane] & !LEAF) as usize].id();
            node.children[lane] = LEAF | id;
            self.slots[id as usize] = NodeLane::new(index, lane);
        }
        for lane in set_bits(node.branches.into()) {
            let node = &self.nodes[index];
            self.adopt(node.children[lane], NodeLane::new(index, lane), node.bounds.lane(lane).half_area());
        }
        self.renew_upkeep(index, parent, snug_area);
    }

    /// For a new node, whose branches have theirs.
    pub(super) fn renew_upkeep(&mut self, index: u32, parent: NodeLane, snug_area: f32) {
        let node = &self.nodes[index];
        let below = set_bits(node.branches.into()).map(|lane| &self.nodes[node.children[lane]].upkeep);
        let (size, height) =
            below.fold((node.leaves.count_ones(), 1), |(size, height), it| (size + it.size, height.max(it.height + 1)));
        self.nodes[index].upkeep = Upkeep { parent, size, built_size: size, snug_area, height, ..Upkeep::NEW };
    }
}
