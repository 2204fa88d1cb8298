//! Takes several casts down their trees abreast, a node of each in turn.
//!
//! One cast alone waits for each node's memory, and mispredicts which children it meets. Here a step has no branch, and
//! the other casts' steps fill its waits.

use super::node::{LEAF, Node, Nodes, ROOT};
use super::walk::{Cast, SLAB_ROUNDING, STACK};
use crate::base::math::Vec3;
use crate::base::simd::{F8, ItemPlaces, LANES, LaneStack, Lanes, Mask, Real, prefetch_whole, set_bits};
use core::hint::select_unpredictable;

pub(crate) const ABREAST: usize = 16;
/// A leaf that no tree has. It lies at the bottom of each stack.
const END: u32 = u32::MAX;

/// One cast on its way.
#[repr(C)]
struct Walker<'a> {
    nodes: &'a [Node],
    /// The corners of its box where it starts, and minus the reciprocal of its direction.
    corners: [Vec3; 2],
    rate: Vec3,
    limit: f32,
    /// The one that it is to visit next.
    child: u32,
    leaves: ItemPlaces,
    /// The children that it has yet to visit, and the bits of their distances.
    pending: LaneStack<2, { STACK + LANES }>,
}

/// Each cast has a place below [`ABREAST`], and a set of them has a bit for each.
pub(crate) struct Walks<'a> {
    walkers: [Walker<'a>; ABREAST],
    going: u32,
}

impl<'a> Walks<'a> {
    pub const IDLE: Self = Self { walkers: [const { Walker::IDLE }; ABREAST], going: 0 };

    /// Starts a cast, as [`Nodes::cast`] would. The items of the tree's leaves lie at `leaves`.
    #[inline(always)]
    pub fn start(&mut self, place: usize, (tree, leaves): (&'a Nodes, ItemPlaces), cast: &Cast, max_t: f32) {
        let walker = &mut self.walkers[place];
        (walker.corners, walker.rate) = ([cast.origin - cast.reach(), cast.origin + cast.reach()], -cast.rate());
        (walker.nodes, walker.leaves, walker.limit, walker.child) = (&tree.0, leaves, max_t.at_most(f32::MAX), ROOT);
        walker.pending.clear();
        walker.pending.push([END, f32::NEG_INFINITY.to_bits()]);
        self.going |= 1 << place;
    }

    /// Goes on until each cast has ended or come to a leaf, and returns the latter. Each of them must be given a
    /// [`Walks::limit`] before the next call.
    #[inline(always)]
    pub fn reach_leaves<F: Lanes>(&mut self) -> u32 {
        let mut at_nodes = self.those(self.going, |walker| walker.child & LEAF == 0);
        let mut distances = [F8::ZERO; ABREAST];
        // In two loops, since a processor overlaps short chains of arithmetic better than long ones.
        while at_nodes != 0 {
            for place in set_bits(at_nodes).map(|place| place % ABREAST) {
                distances[place] = self.walkers[place].distances::<F>().store();
            }
            for place in set_bits(at_nodes).map(|place| place % ABREAST) {
                at_nodes ^= (self.walkers[place].descend::<F>(distances[place].load()) / LEAF) << place;
            }
        }
        self.going = self.those(self.going, |walker| walker.child != END);
        for walker in set_bits(self.going).map(|place| &self.walkers[place % ABREAST]) {
            walker.leaves.prefetch(walker.child & !LEAF);
        }
        self.going
    }

    #[inline(always)]
    fn those(&self, among: u32, test: impl Fn(&Walker) -> bool) -> u32 {
        set_bits(among).fold(0, |found, place| found | u32::from(test(&self.walkers[place % ABREAST])) << place)
    }

    #[inline(always)]
    pub fn leaf(&self, place: usize) -> u32 {
        self.walkers[place].child & !LEAF
    }

    /// Sends a cast on from its leaf, no farther than `max_t`. A negative one ends its walk.
    #[inline(always)]
    pub fn limit(&mut self, place: usize, max_t: f32) {
        let walker = &mut self.walkers[place];
        if max_t < walker.limit {
            walker.limit = max_t;
            walker.pending.retain(|[_, distance]| f32::from_bits(distance) <= max_t);
        }
        walker.child = walker.pending.last();
        walker.pending.pop_if(true);
    }
}

impl Walker<'_> {
    const IDLE: Self = Self {
        nodes: &[],
        corners: [Vec3::ZERO; 2],
        rate: Vec3::ZERO,
        limit: 0.0,
        child: END,
        leaves: ItemPlaces::NOWHERE,
        pending: LaneStack::new(),
    };

    /// Goes to the nearest child that it meets and stacks the others, or goes back. Returns where it has come to.
    #[inline(always)]
    fn descend<F: Lanes>(&mut self, distances: F) -> u32 {
        let (children, back) = (&self.nodes[self.child as usize].children, self.pending.last());
        let nearest = distances.is_eq(F::splat(distances.least())).bits().trailing_zeros() as usize % LANES;
        let hits = distances.is_lt(F::splat(f32::INFINITY)).bits();
        let child = select_unpredictable(hits == 0, back, children[nearest]);
        self.pending.push_lanes::<F>([*children, bytemuck::cast(distances.store())], (hits & !(1 << nearest)) as u8);
        self.pending.pop_if(hits == 0);
        prefetch_whole(self.nodes.as_ptr().wrapping_add(select_unpredictable(child < LEAF, child, ROOT) as usize));
        self.child = child;
        child
    }

    /// How far it goes to each child of its node, or infinity.
    ///
    /// Sorting each slab's two times takes fewer instructions here than choosing its planes would.
    #[inline(always)]
    fn distances<F: Lanes>(&self) -> F {
        let bounds = &self.nodes[self.child as usize].bounds;
        let (min, max, rate) = (bounds.min.load::<F>(), bounds.max.load::<F>(), Vec3::broadcast(self.rate));
        // Zero times infinity comes only in the rounding's margin, where either answer is right.
        let to_min = (Vec3::broadcast(self.corners[1]) - min).scaled(rate);
        let to_max = (Vec3::broadcast(self.corners[0]) - max).scaled(rate);
        let (enter, leave) = (to_min.min(to_max), to_min.max(to_max));
        let enter =
            enter.x.at_least(enter.y).at_least(enter.z.at_least(F::zero())) * F::splat(1.0 - 2.0 * SLAB_ROUNDING);
        let leave = leave.x.at_most(leave.y).at_most(leave.z.at_most(F::splat(self.limit)));
        F::select(enter.is_le(leave) & min.x.is_le(max.x), enter, F::splat(f32::INFINITY))
    }
}
