use crate::base::id::Journaled;
use crate::base::math::Aabb;
use crate::base::memory::footprint;
use crate::base::simd::LANES;
use crate::geometry::kernel::refit::Aabb8;
use core::ops::{Index, IndexMut};

/// Marks a child as a leaf's number. Any other child is a node's index.
pub(super) const LEAF: u32 = 1 << 31;
pub(super) const ROOT: u32 = 0;

/// Up to eight children with their bounds, in four cache lines. An unused lane's bounds are empty.
#[derive(Clone, Copy, Debug)]
#[repr(C, align(64))]
pub(crate) struct Node {
    pub(super) bounds: Aabb8,
    pub(super) children: [u32; LANES],
    /// A bit for each lane that holds a leaf.
    pub(super) leaves: u8,
    /// A bit for each lane that holds a node.
    pub(super) branches: u8,
    pub(super) upkeep: Upkeep,
}

/// What a dynamic tree knows of a node. It fills the rest of the last cache line.
#[derive(Clone, Copy, Debug)]
pub(super) struct Upkeep {
    pub parent: NodeLane,
    /// The leaves below, now and when the node was built, and the insertions since then.
    pub size: u32,
    pub built_size: u32,
    pub insertions: u32,
    /// The area that the node would have if no leaf's motion had stretched it.
    pub snug_area: f32,
    /// No path down from it holds more nodes than this.
    pub height: u8,
    /// During a refit, the lanes in or below which a leaf has moved.
    pub stale: u8,
    /// During a search for pairs, the leaves whose pairs are wanted.
    pub seekers: u8,
    /// During a search for pairs, the lanes whose leaves are all accounted for in some other way.
    pub covered: u8,
}

impl Upkeep {
    pub const NEW: Upkeep = Upkeep {
        parent: NodeLane::NONE,
        size: 0,
        built_size: 0,
        insertions: 0,
        snug_area: 0.0,
        height: 1,
        stale: 0,
        seekers: 0,
        covered: 0,
    };
}

/// A lane of a node.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct NodeLane(u32);

impl NodeLane {
    /// The place of the root, and of an id that is not in the tree.
    pub const NONE: NodeLane = NodeLane(u32::MAX);

    #[inline(always)]
    pub fn new(node: u32, lane: usize) -> NodeLane {
        NodeLane(node * LANES as u32 + lane as u32)
    }

    #[inline(always)]
    pub fn node(self) -> u32 {
        self.0 / LANES as u32
    }

    #[inline(always)]
    pub fn lane(self) -> usize {
        self.0 as usize % LANES
    }

    #[inline(always)]
    pub fn bit(self) -> u8 {
        1 << self.lane()
    }
}

impl Default for Node {
    fn default() -> Self {
        Self::EMPTY
    }
}

impl Node {
    pub(super) const EMPTY: Node =
        Node { bounds: Aabb8::EMPTY, children: [0; LANES], leaves: 0, branches: 0, upkeep: Upkeep::NEW };

    #[inline(always)]
    pub(super) fn used(&self) -> u32 {
        (self.leaves | self.branches).into()
    }

    /// Fills an unused lane.
    #[inline(always)]
    pub(super) fn fill(&mut self, lane: usize, child: u32, bounds: Aabb) {
        self.bounds.set_lane(lane, bounds);
        self.children[lane] = child;
        self.leaves |= u8::from(child & LEAF != 0) << lane;
        self.branches |= u8::from(child & LEAF == 0) << lane;
    }

    #[inline(always)]
    pub(super) fn vacate(&mut self, lane: usize) {
        self.bounds.set_lane(lane, Aabb::EMPTY);
        self.leaves &= !(1 << lane);
        self.branches &= !(1 << lane);
    }
}

/// The nodes of a tree, root first.
#[derive(Clone, Debug)]
pub(crate) struct Nodes(pub(super) Journaled<Node>);

footprint!(Nodes { 0 });

impl Index<u32> for Nodes {
    type Output = Node;

    #[inline(always)]
    fn index(&self, index: u32) -> &Node {
        &self.0[index as usize]
    }
}

impl IndexMut<u32> for Nodes {
    #[inline(always)]
    fn index_mut(&mut self, index: u32) -> &mut Node {
        &mut self.0[index as usize]
    }
}
