//! A tree whose leaves come, go and move. Edits are too short for AVX2 to pay, so they use the portable lanes.

use super::MAX_DEPTH;
use super::build::{TreeBuilder, allocate};
use super::node::{LEAF, Node, NodeLane, Nodes, ROOT, Upkeep};
use crate::base::id::Journaled;
use crate::base::math::{Aabb, Vec3};
use crate::base::memory::footprint;
use crate::base::simd::portable::Portable;
use crate::base::simd::{LANES, Lanes, Mask, Real, set_bits};
use core::ops::Deref;

/// The share of a branch's area that counts against inserting there, so that the smallest of those that fit is chosen.
const AREA_PENALTY: f32 = 1.0 / 16.0;

/// Each leaf is one id with a finite box. [`Nodes`] has the queries, which are right after every edit.
pub(crate) struct DynamicTree {
    pub(super) nodes: Nodes,
    pub(super) free: Vec<u32>,
    /// Where each id is.
    pub(super) slots: Journaled<NodeLane>,
    /// Leaves inserted since [`DynamicTree::settle`], and moved since the whole tree was built.
    pub(super) arrivals: usize,
    pub(super) moves: usize,
    pub(super) scratch: RepairScratch,
}

footprint!(DynamicTree { nodes, free, slots, scratch });

impl DynamicTree {
    pub fn len(&self) -> usize {
        self.nodes[ROOT].upkeep.size as usize
    }

    /// Adds an id, below 2³¹, that is not in the tree.
    pub fn insert(&mut self, id: u32, bounds: Aabb) {
        if id as usize >= self.slots.len() {
            self.slots.resize(id as usize + 1, NodeLane::NONE);
        }
        self.arrivals += 1;
        self.attach(id, &bounds);
    }

    pub fn remove(&mut self, id: u32) {
        let index = self.detach(id);
        self.repair_above(index);
    }

    pub fn update(&mut self, id: u32, bounds: Aabb) {
        let slot = self.slots[id as usize];
        if self.union(slot.node()).contains(&bounds) {
            self.nodes[slot.node()].bounds.set_lane(slot.lane(), bounds);
            self.shrink_from(slot.node(), 0);
        } else {
            self.remove(id);
            self.attach(id, &bounds);
        }
    }

    pub(super) fn attach(&mut self, id: u32, bounds: &Aabb) {
        let (mut index, mut depth) = (ROOT, 1);
        loop {
            let node = &mut self.nodes[index];
            node.upkeep.size += 1;
            node.upkeep.insertions += 1;
            let lane = cheapest_lane(node, bounds);
            let (old, is_branch) = (node.bounds.lane(lane), node.branches >> lane & 1 != 0);
            let vacant = node.used().trailing_ones() as usize;
            if vacant < LANES && !(is_branch && old.contains(bounds)) {
                self.place(NodeLane::new(index, vacant), LEAF | id, *bounds);
                break;
            }
            let child = if is_branch { node.children[lane] } else { self.push_down(NodeLane::new(index, lane)) };
            let grown = old.union(bounds);
            self.nodes[index].bounds.set_lane(lane, grown);
            self.nodes[child].upkeep.snug_area += grown.half_area() - old.half_area();
            (index, depth) = (child, depth + 1);
        }
        if depth > MAX_DEPTH { self.flatten_above(index) } else { self.repair_above(index) }
    }

    /// Takes a leaf out, and returns the lowest node that is left of those that held it.
    pub fn detach(&mut self, id: u32) -> u32 {
        let slot = core::mem::replace(&mut self.slots[id as usize], NodeLane::NONE);
        let (mut index, node) = (slot.node(), &mut self.nodes[slot.node()]);
        node.vacate(slot.lane());
        if index != ROOT && node.used().is_power_of_two() {
            let (lane, parent) = (node.used().trailing_zeros() as usize, node.upkeep.parent);
            let (child, bounds) = (node.children[lane], node.bounds.lane(lane));
            self.place(parent, child, bounds);
            self.free.push(index);
            index = parent.node();
        }
        self.shrink_from(index, 1);
        index
    }

    /// Puts a node between a leaf and its parent.
    fn push_down(&mut self, slot: NodeLane) -> u32 {
        let parent = &self.nodes[slot.node()];
        let (leaf, bounds) = (parent.children[slot.lane()], parent.bounds.lane(slot.lane()));
        let index = allocate(&mut self.nodes.0, &mut self.free);
        self.nodes[index] = Node::EMPTY;
        let upkeep = &mut self.nodes[index].upkeep;
        (upkeep.size, upkeep.snug_area) = (1, bounds.half_area());
        self.place(NodeLane::new(index, 0), leaf, bounds);
        self.place(slot, index, bounds);
        self.raise_above(index);
        index
    }

    pub(super) fn place(&mut self, slot: NodeLane, child: u32, bounds: Aabb) {
        let node = &mut self.nodes[slot.node()];
        node.vacate(slot.lane());
        node.fill(slot.lane(), child, bounds);
        match child & LEAF {
            0 => self.nodes[child].upkeep.parent = slot,
            _ => self.slots[(child & !LEAF) as usize] = slot,
        }
    }

    /// Tells a node's ancestors of its height.
    pub(super) fn raise_above(&mut self, mut index: u32) {
        while index != ROOT {
            let Upkeep { parent, height, .. } = self.nodes[index].upkeep;
            index = parent.node();
            if self.nodes[index].upkeep.height > height {
                return;
            }
            self.nodes[index].upkeep.height = height + 1;
        }
    }

    /// Refits a node and its ancestors, from which `lost` leaves have gone.
    fn shrink_from(&mut self, mut index: u32, lost: u32) {
        while index != ROOT {
            let (bounds, upkeep) = (self.union(index), &mut self.nodes[index].upkeep);
            upkeep.size -= lost;
            upkeep.snug_area = upkeep.snug_area.at_most(bounds.half_area());
            let parent = upkeep.parent;
            self.nodes[parent.node()].bounds.set_lane(parent.lane(), bounds);
            index = parent.node();
        }
        self.nodes[ROOT].upkeep.size -= lost;
    }

    #[inline(always)]
    pub(super) fn union(&self, index: u32) -> Aabb {
        self.nodes[index].bounds.union::<Portable>()
    }
}

/// The lane that adds least area by taking the box: a branch grows, and a leaf needs a new node.
#[inline(always)]
fn cheapest_lane(node: &Node, bounds: &Aabb) -> usize {
    let area = |size: Vec3<Portable>| size.x * (size.y + size.z) + size.y * size.z;
    let (min, max) = (node.bounds.min.load::<Portable>(), node.bounds.max.load::<Portable>());
    let grown = area(max.max(Vec3::broadcast(bounds.max)) - min.min(Vec3::broadcast(bounds.min)));
    let is_branch = Portable::load(&core::array::from_fn(|lane| f32::from(node.branches >> lane & 1)));
    let costs = grown - area(max - min) * is_branch * Portable::splat(1.0 - AREA_PENALTY);
    // An unused lane's cost is NaN, which this makes infinite.
    let costs = costs.at_most(Portable::splat(f32::INFINITY));
    set_bits(costs.is_eq(Portable::splat(costs.least())).bits() & node.used()).next().unwrap_or(0)
}

impl Default for DynamicTree {
    fn default() -> Self {
        let nodes = Nodes(vec![Node::EMPTY].into());
        Self {
            nodes,
            free: Vec::new(),
            slots: Journaled::default(),
            arrivals: 0,
            moves: 0,
            scratch: RepairScratch::default(),
        }
    }
}

impl Clone for DynamicTree {
    fn clone(&self) -> Self {
        let mut copy = Self::default();
        copy.clone_from(self);
        copy
    }

    fn clone_from(&mut self, source: &Self) {
        self.nodes.0.clone_from(&source.nodes.0);
        self.free.clone_from(&source.free);
        self.slots.clone_from(&source.slots);
        (self.arrivals, self.moves) = (source.arrivals, source.moves);
    }
}

impl Deref for DynamicTree {
    type Target = Nodes;

    #[inline(always)]
    fn deref(&self) -> &Nodes {
        &self.nodes
    }
}

#[derive(Default)]
pub(super) struct RepairScratch {
    pub builder: TreeBuilder,
    /// Leaves that have moved: those under no stretched node so far, and the others.
    pub movers: Vec<(u32, Aabb)>,
    pub strays: Vec<(u32, Aabb)>,
}

footprint!(RepairScratch { builder, movers, strays });
