//! The queries that both kinds of tree answer. None allocates.

use super::MAX_DEPTH;
use super::node::{LEAF, Node, Nodes, ROOT};
use crate::base::math::{Aabb, Vec3};
use crate::base::simd::{F8, LANES, LaneStack, Lanes, Mask, Real, Stack, prefetch_whole, set_bits};
use crate::geometry::kernel::refit::Aabb8;

/// A power of two, so that indexing needs no check.
pub(super) const STACK: usize = (MAX_DEPTH * (LANES - 1) + 1).next_power_of_two();
/// Relative. Covers the rounding of a subtraction, a reciprocal and two products in a slab test (Ize, 2013).
pub(super) const SLAB_ROUNDING: f32 = 4.0 * f32::EPSILON;

/// A box, or a point if it has no extent, whose centre is at `origin + t * direction` for t from zero up.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cast {
    pub origin: Vec3,
    pub direction: Vec3,
    pub half_extents: Vec3,
}

impl Cast {
    /// The half extents, and as much again as rounding the centre can lose. None is zero.
    #[inline(always)]
    pub(super) fn reach(&self) -> Vec3 {
        self.half_extents
            + (self.origin.abs() + self.half_extents) * (2.0 * f32::EPSILON)
            + Vec3::splat(f32::MIN_POSITIVE)
    }

    #[inline(always)]
    pub(super) fn rate(&self) -> Vec3 {
        Vec3::new(1.0 / self.direction.x, 1.0 / self.direction.y, 1.0 / self.direction.z)
    }
}

/// Casts from one box whose directions lie between two, and run the same way along each axis.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RayPacket {
    /// With the least speed along each axis.
    slowest: Cast,
    fastest: Vec3,
}

impl RayPacket {
    /// `other` is nowhere less than the direction of `edge`. None if the two differ in a sign, or either has a zero.
    #[inline(always)]
    pub fn between(edge: Cast, other: Vec3) -> Option<RayPacket> {
        let (a, b) = (edge.direction.abs(), other.abs());
        let packet = RayPacket {
            slowest: Cast { direction: a.min(b).copysign(other), ..edge },
            fastest: a.max(b).copysign(other),
        };
        (edge.direction.scaled(other).least() > 0.0).then_some(packet)
    }

    /// The same paths in a stretched frame, with the same values of t.
    #[inline(always)]
    pub fn scaled(&self, scale: Vec3) -> RayPacket {
        let Cast { origin, direction, half_extents } = self.slowest;
        let (origin, direction) = (origin.scaled(scale), direction.scaled(scale));
        let slowest = Cast { origin, direction, half_extents: half_extents.scaled(scale.abs()) };
        RayPacket { slowest, fastest: self.fastest.scaled(scale) }
    }
}

/// A visitor that touches lanes must be marked `#[inline(always)]`.
impl Nodes {
    /// Visits each leaf whose box overlaps `bounds`, while the visitor returns true.
    #[inline(always)]
    pub fn overlap<F: Lanes>(&self, bounds: &Aabb, visit: impl FnMut(u32) -> bool) {
        self.overlap_below::<F>(ROOT, bounds, visit);
    }

    /// Returns false if the visitor has.
    #[inline(always)]
    fn overlap_below<F: Lanes>(&self, top: u32, bounds: &Aabb, mut visit: impl FnMut(u32) -> bool) -> bool {
        let (nodes, mut stack) = (&self.0[..], Stack::<u32, STACK>::new());
        stack.push(top);
        while let Some(index) = stack.pop() {
            let node = &nodes[index as usize];
            let hits = node.bounds.overlaps::<F>(bounds);
            for lane in set_bits(hits & u32::from(node.branches)) {
                stack.push(node.children[lane]);
            }
            for lane in set_bits(hits & u32::from(node.leaves)) {
                if !visit(node.children[lane] & !LEAF) {
                    return false;
                }
            }
        }
        true
    }

    /// As [`Nodes::overlap`], in another order, for a tree too large for the cache. It takes the first nodes level by
    /// level and without a branch, and asks for their leaves' memory by `foresee`, so that the misses overlap.
    #[inline(always)]
    pub fn overlap_far<F: Lanes>(&self, bounds: &Aabb, foresee: impl Fn(u32), mut visit: impl FnMut(u32) -> bool) {
        const FIRST_NODES: usize = 64;
        let [mut branches, mut leaves] = [const { LaneStack::<1, { (FIRST_NODES + 1) * LANES }>::new() }; 2];
        let (nodes, own, mut taken) = (&self.0[..], *bounds, 0);
        branches.push([ROOT]);
        while let Some(&index) = branches.column(0).get(taken).filter(|_| taken < FIRST_NODES) {
            let node = &nodes[index as usize];
            let hits = node.bounds.overlaps::<F>(&own) as u8;
            branches.push_lanes::<F>([node.children], hits & node.branches);
            leaves.push_lanes::<F>([node.children], hits & node.leaves);
            taken += 1;
        }
        leaves.column(0).iter().for_each(|&leaf| foresee(leaf & !LEAF));
        for &leaf in leaves.column(0) {
            if !visit(leaf & !LEAF) {
                return;
            }
        }
        for &top in &branches.column(0)[taken..] {
            if !self.overlap_below::<F>(top, bounds, &mut visit) {
                return;
            }
        }
    }

    /// Visits each leaf whose box the cast may touch by `max_t`, nearer branches first.
    ///
    /// The visitor gets the leaf and the current `max_t`, and returns the new one. A negative one ends the walk.
    #[inline(always)]
    pub fn cast<F: Lanes>(&self, cast: &Cast, max_t: f32, visit: impl FnMut(u32, f32) -> f32) {
        self.near_to_far::<F>(&Slabs::new(cast), max_t, |_| {}, visit);
    }

    /// As [`Nodes::cast`], for a tree too large for the cache. It asks for the memory of the children that it will
    /// come back to, a leaf's by `foresee`, so that their misses overlap.
    #[inline(always)]
    pub fn cast_far<F: Lanes>(
        &self,
        cast: &Cast,
        max_t: f32,
        foresee: impl Fn(u32),
        visit: impl FnMut(u32, f32) -> f32,
    ) {
        self.near_to_far::<F>(
            &Slabs::new(cast),
            max_t,
            #[inline(always)]
            |child| match child & LEAF {
                0 => prefetch_whole(self.0.as_ptr().wrapping_add(child as usize)),
                _ => foresee(child & !LEAF),
            },
            visit,
        );
    }

    /// As [`Nodes::cast`], for every cast of a packet at once: the fastest enters first, and the slowest leaves last.
    #[inline(always)]
    pub fn cast_packet<F: Lanes>(&self, packet: &RayPacket, max_t: f32, visit: impl FnMut(u32, f32) -> f32) {
        let enter_rate = Slabs::<F>::new(&Cast { direction: packet.fastest, ..packet.slowest }).enter_rate;
        self.near_to_far::<F>(&Slabs { enter_rate, ..Slabs::new(&packet.slowest) }, max_t, |_| {}, visit);
    }

    /// As [`Nodes::cast`], for the leaves whose boxes lie within `max_distance` of a point.
    #[inline(always)]
    pub fn nearest<F: Lanes>(&self, point: Vec3, max_distance: f32, visit: impl FnMut(u32, f32) -> f32) {
        self.near_to_far::<F>(&Vec3::<F>::broadcast(point), max_distance, |_| {}, visit);
    }

    /// The box around everything.
    pub fn bounds(&self) -> Aabb {
        let root = &self[ROOT];
        set_bits(root.used()).fold(Aabb::EMPTY, |bounds, lane| bounds.union(&root.bounds.lane(lane)))
    }

    /// Visits the box and depth of each node below the root that overlaps `region`.
    pub fn for_each_node(&self, region: &Aabb, mut visit: impl FnMut(&Aabb, usize)) {
        let mut stack = Stack::<_, STACK>::new();
        stack.push((ROOT, 1));
        while let Some((index, depth)) = stack.pop() {
            let node = &self[index];
            for lane in set_bits(node.branches.into()).filter(|&lane| node.bounds.lane(lane).overlaps(region)) {
                visit(&node.bounds.lane(lane), depth);
                stack.push((node.children[lane], depth + 1));
            }
        }
    }

    #[inline(always)]
    fn near_to_far<F: Lanes>(
        &self,
        test: &impl NodeTest<F>,
        mut limit: f32,
        foresee: impl Fn(u32),
        mut visit: impl FnMut(u32, f32) -> f32,
    ) {
        let (nodes, mut stack) = (&self.0[..], Stack::<Visit, STACK>::new());
        let (mut child, mut reach) = (ROOT, F::splat(limit.at_most(f32::MAX)));
        loop {
            if child & LEAF == 0 {
                let node = &nodes[child as usize];
                let (distances, hits) = test.reach(&node.bounds, reach);
                // A cast that has overflowed meets even the empty lanes.
                let hits = hits.bits() & node.used();
                if hits != 0 {
                    child = stack_all_but_nearest(node, distances, hits, &mut stack, &foresee);
                    continue;
                }
            } else {
                limit = visit(child & !LEAF, limit);
                if limit < 0.0 {
                    return;
                }
                reach = F::splat(limit.at_most(f32::MAX));
            }
            child = loop {
                match stack.pop() {
                    Some(next) if next.distance() > limit => {}
                    Some(next) => break next.child(),
                    None => return,
                }
            };
        }
    }
}

/// Returns the nearest of the children that were hit, and stacks the others with the next two on top, in order.
#[inline(always)]
fn stack_all_but_nearest<F: Lanes>(
    node: &Node,
    distances: F,
    hits: u32,
    stack: &mut Stack<Visit, STACK>,
    foresee: impl Fn(u32),
) -> u32 {
    let (lowest, rest) = (|bits: u32| bits.trailing_zeros() as usize % LANES, |bits: u32| bits & (bits - 1));
    let after_one = rest(hits);
    if after_one == 0 {
        return node.children[lowest(hits)];
    }
    let distances = distances.store();
    let visit = |bits: u32| Visit::new(node.children[lowest(bits)], distances.0[lowest(bits)]);
    let (mut first, mut second) = (visit(hits), visit(after_one));
    first.order(&mut second);
    let mut others = rest(after_one);
    if others != 0 {
        let mut third = visit(others);
        loop {
            second.order(&mut third);
            first.order(&mut second);
            others = rest(others);
            if others == 0 {
                break;
            }
            let mut farther = visit(others);
            third.order(&mut farther);
            stack.push(farther);
        }
        foresee(third.child());
        stack.push(third);
    }
    foresee(first.child());
    foresee(second.child());
    stack.push(second);
    first.child()
}

/// What orders a walk.
trait NodeTest<F: Lanes> {
    /// A distance to each box that is neither negative nor too long, and whether it is within `limit`.
    fn reach(&self, bounds: &Aabb8, limit: F) -> (F, F::Mask);
}

impl<F: Lanes> NodeTest<F> for Vec3<F> {
    #[inline(always)]
    fn reach(&self, bounds: &Aabb8, limit: F) -> (F, F::Mask) {
        let gaps = (bounds.min.load::<F>() - *self).max(*self - bounds.max.load::<F>()).max(Vec3::zero());
        let distances = gaps.length() * F::splat(1.0 - SLAB_ROUNDING);
        (distances, distances.is_le(limit))
    }
}

/// A cast, prepared for finding when it enters and leaves the slab between two opposite faces of a box.
struct Slabs<F> {
    /// Of the six planes in an [`Aabb8`], those that the cast meets first and last on each axis.
    near: [usize; 3],
    far: [usize; 3],
    leading: Vec3<F>,
    trailing: Vec3<F>,
    enter_rate: Vec3<F>,
    leave_rate: Vec3<F>,
}

impl<F: Lanes> Slabs<F> {
    #[inline(always)]
    fn new(cast: &Cast) -> Self {
        let (origin, rate) = (cast.origin, cast.rate());
        let reach = cast.reach().copysign(rate);
        let [x, y, z] = rate.to_array().map(|rate| 3 * (rate.to_bits() >> 31) as usize);
        Slabs {
            near: [x, 1 + y, 2 + z],
            far: [3 - x, 4 - y, 5 - z],
            leading: Vec3::broadcast(origin + reach),
            trailing: Vec3::broadcast(origin - reach),
            enter_rate: Vec3::broadcast(rate * (1.0 - SLAB_ROUNDING)),
            leave_rate: Vec3::broadcast(rate * (1.0 + SLAB_ROUNDING)),
        }
    }
}

impl<F: Lanes> NodeTest<F> for Slabs<F> {
    #[inline(always)]
    fn reach(&self, bounds: &Aabb8, limit: F) -> (F, F::Mask) {
        let (planes, [a, b, c], [d, e, f]) = (bytemuck::cast_ref::<_, [F8; 6]>(bounds), self.near, self.far);
        let enter = (Vec3::new(planes[a], planes[b], planes[c]).load() - self.leading).scaled(self.enter_rate);
        let leave = (Vec3::new(planes[d], planes[e], planes[f]).load() - self.trailing).scaled(self.leave_rate);
        // A cast that slides along a face gives zero times infinity. In this order the NaN only widens the interval.
        let enter = enter.x.at_least(enter.y).at_least(enter.z.at_least(F::zero()));
        let leave = leave.x.at_most(leave.y).at_most(leave.z.at_most(limit));
        (enter, enter.is_le(leave))
    }
}

/// A child and its distance, packed so that they order by distance.
#[derive(Clone, Copy)]
struct Visit(u64);

impl Visit {
    #[inline(always)]
    fn new(child: u32, distance: f32) -> Visit {
        Visit(u64::from(distance.to_bits()) << 32 | u64::from(child))
    }

    #[inline(always)]
    fn child(self) -> u32 {
        self.0 as u32
    }

    #[inline(always)]
    fn distance(self) -> f32 {
        f32::from_bits((self.0 >> 32) as u32)
    }

    /// Leaves the nearer of the two in `self`, without a branch.
    #[inline(always)]
    fn order(&mut self, other: &mut Visit) {
        (self.0, other.0) = (self.0.min(other.0), self.0.max(other.0));
    }
}
