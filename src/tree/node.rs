use crate::kernel::refit::Aabb8;
use crate::math::Aabb;
use crate::simd::LANES;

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
}

impl Node {
    pub(super) const EMPTY: Node = Node { bounds: Aabb8::EMPTY, children: [0; LANES], leaves: 0, branches: 0 };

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
}
