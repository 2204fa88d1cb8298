//! The queries that both kinds of tree answer. None allocates.

use super::MAX_DEPTH;
use super::node::{LEAF, Node, Nodes, ROOT};
use crate::kernel::refit::Aabb8;
use crate::math::{Aabb, Vec3};
use crate::simd::{F8, LANES, Lanes, Mask, Real, set_bits};

/// A power of two, so that indexing needs no check.
pub(super) const STACK: usize = (MAX_DEPTH * (LANES - 1) + 1).next_power_of_two();
/// Relative. Covers the rounding of a subtraction, a reciprocal and two products in a slab test (Ize, 2013).
const SLAB_ROUNDING: f32 = 4.0 * f32::EPSILON;

/// A box, or a point if it has no extent, whose centre is at `origin + t * direction` for t from zero up.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cast {
    pub origin: Vec3,
    pub direction: Vec3,
    pub half_extents: Vec3,
}

/// A visitor that touches lanes must be marked `#[inline(always)]`.
impl Nodes {
    /// Visits each leaf whose box overlaps `bounds`, while the visitor returns true.
    #[inline(always)]
    pub fn overlap<F: Lanes>(&self, bounds: &Aabb, mut visit: impl FnMut(u32) -> bool) {
        let (nodes, mut stack) = (self.0.as_slice(), <Stack<_>>::new(ROOT));
        while let Some(index) = stack.pop() {
            let node = &nodes[index as usize];
            let hits = node.bounds.overlaps::<F>(bounds);
            for lane in set_bits(hits & u32::from(node.branches)) {
                stack.push(node.children[lane]);
            }
            for lane in set_bits(hits & u32::from(node.leaves)) {
                if !visit(node.children[lane] & !LEAF) {
                    return;
                }
            }
        }
    }

    /// Visits each leaf whose box the cast may touch by `max_t`, nearer branches first.
    ///
    /// The visitor gets the leaf and the current `max_t`, and returns the new one. A negative one ends the walk.
    #[inline(always)]
    pub fn cast<F: Lanes>(&self, cast: &Cast, max_t: f32, visit: impl FnMut(u32, f32) -> f32) {
        self.near_to_far::<F>(&Slabs::new(cast), max_t, visit);
    }

    /// As [`Nodes::cast`], for the leaves whose boxes lie within `max_distance` of a point.
    #[inline(always)]
    pub fn nearest<F: Lanes>(&self, point: Vec3, max_distance: f32, visit: impl FnMut(u32, f32) -> f32) {
        self.near_to_far::<F>(&Vec3::<F>::broadcast(point), max_distance, visit);
    }

    /// The box around everything.
    pub fn bounds(&self) -> Aabb {
        let root = &self[ROOT];
        set_bits(root.used()).fold(Aabb::EMPTY, |bounds, lane| bounds.union(&root.bounds.lane(lane)))
    }

    /// Visits the box and depth of each node below the root that overlaps `region`.
    pub fn for_each_node(&self, region: &Aabb, mut visit: impl FnMut(&Aabb, usize)) {
        let mut stack = <Stack<_>>::new((ROOT, 1));
        while let Some((index, depth)) = stack.pop() {
            let node = &self[index];
            for lane in set_bits(node.branches.into()).filter(|&lane| node.bounds.lane(lane).overlaps(region)) {
                visit(&node.bounds.lane(lane), depth);
                stack.push((node.children[lane], depth + 1));
            }
        }
    }

    #[inline(always)]
    fn near_to_far<F: Lanes>(&self, probe: &impl Probe<F>, mut limit: f32, mut visit: impl FnMut(u32, f32) -> f32) {
        let (nodes, mut stack) = (self.0.as_slice(), <Stack<_>>::new(Visit::new(ROOT, 0.0)));
        'stack: while let Some(next) = stack.pop() {
            if next.distance() > limit {
                continue;
            }
            let mut child = next.child();
            while child & LEAF == 0 {
                let node = &nodes[child as usize];
                let (distances, hits) = probe.reach(&node.bounds, F::splat(limit.at_most(f32::MAX)));
                if hits == 0 {
                    continue 'stack;
                }
                child = stack.push_all_but_nearest(node, &distances.store(), hits);
            }
            limit = visit(child & !LEAF, limit);
            if limit < 0.0 {
                return;
            }
        }
    }
}

/// What orders a walk.
trait Probe<F: Lanes> {
    /// A distance to each box that is neither negative nor too long, and a bit for each box within `limit`.
    fn reach(&self, bounds: &Aabb8, limit: F) -> (F, u32);
}

impl<F: Lanes> Probe<F> for Vec3<F> {
    #[inline(always)]
    fn reach(&self, bounds: &Aabb8, limit: F) -> (F, u32) {
        let gaps = (bounds.min.load::<F>() - *self).max(*self - bounds.max.load::<F>()).max(Vec3::zero());
        let distances = gaps.length() * F::splat(1.0 - SLAB_ROUNDING);
        (distances, distances.is_le(limit).bits())
    }
}

/// A cast, prepared for finding when it enters and leaves the slab between two opposite faces of a box.
struct Slabs<F> {
    backward: [bool; 3],
    leading: Vec3<F>,
    trailing: Vec3<F>,
    enter_rate: Vec3<F>,
    leave_rate: Vec3<F>,
}

impl<F: Lanes> Slabs<F> {
    #[inline(always)]
    fn new(&Cast { origin, direction, half_extents }: &Cast) -> Self {
        let rate = Vec3::new(1.0 / direction.x, 1.0 / direction.y, 1.0 / direction.z);
        let reach = (half_extents + (origin.abs() + half_extents) * (2.0 * f32::EPSILON)).copysign(rate);
        Slabs {
            backward: [rate.x < 0.0, rate.y < 0.0, rate.z < 0.0],
            leading: Vec3::broadcast(origin + reach),
            trailing: Vec3::broadcast(origin - reach),
            enter_rate: Vec3::broadcast(rate * (1.0 - SLAB_ROUNDING)),
            leave_rate: Vec3::broadcast(rate * (1.0 + SLAB_ROUNDING)),
        }
    }
}

impl<F: Lanes> Probe<F> for Slabs<F> {
    #[inline(always)]
    fn reach(&self, Aabb8 { min, max }: &Aabb8, limit: F) -> (F, u32) {
        let (near_x, far_x) = if self.backward[0] { (&max.x, &min.x) } else { (&min.x, &max.x) };
        let (near_y, far_y) = if self.backward[1] { (&max.y, &min.y) } else { (&min.y, &max.y) };
        let (near_z, far_z) = if self.backward[2] { (&max.z, &min.z) } else { (&min.z, &max.z) };
        let enter = (Vec3::new(near_x.load(), near_y.load(), near_z.load()) - self.leading).scaled(self.enter_rate);
        let leave = (Vec3::new(far_x.load(), far_y.load(), far_z.load()) - self.trailing).scaled(self.leave_rate);
        // A cast that slides along a face gives zero times infinity. In this order the NaN is passed over.
        let enter = enter.x.at_least(enter.y.at_least(enter.z.at_least(F::zero())));
        let leave = leave.x.at_most(leave.y.at_most(leave.z.at_most(limit)));
        (enter, enter.is_le(leave).bits())
    }
}

/// A child and its distance, packed so that they order by distance.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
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
}

pub(super) struct Stack<T, const N: usize = STACK> {
    entries: [T; N],
    len: usize,
}

impl<T: Copy + Default, const N: usize> Default for Stack<T, N> {
    #[inline(always)]
    fn default() -> Self {
        Stack { entries: [T::default(); N], len: 0 }
    }
}

impl<T: Copy + Default, const N: usize> Stack<T, N> {
    #[inline(always)]
    pub fn new(first: T) -> Self {
        let mut stack = Stack::default();
        stack.push(first);
        stack
    }

    #[inline(always)]
    pub fn push(&mut self, entry: T) {
        self.push_if(true, entry);
    }

    /// Does not branch.
    #[inline(always)]
    pub fn push_if(&mut self, wanted: bool, entry: T) {
        debug_assert!(self.len < N);
        self.entries[self.len % N] = entry;
        self.len += usize::from(wanted);
    }

    #[inline(always)]
    pub fn pop(&mut self) -> Option<T> {
        self.len = self.len.checked_sub(1)?;
        Some(self.entries[self.len % N])
    }
}

impl Stack<Visit> {
    /// Returns the nearest of the children that were hit, and stacks the others with the nearer on top.
    #[inline(always)]
    fn push_all_but_nearest(&mut self, node: &Node, distances: &F8, hits: u32) -> u32 {
        let visit = |lane: usize| Visit::new(node.children[lane % LANES], distances.0[lane % LANES]);
        let (first, others) = (hits.trailing_zeros() as usize, hits & (hits - 1));
        if others == 0 {
            return node.children[first % LANES];
        }
        let (base, mut nearest) = (self.len, visit(first));
        for lane in set_bits(others) {
            let mut carried = visit(lane);
            for place in base..self.len {
                let entry = &mut self.entries[place % STACK];
                (*entry, carried) = (carried.max(*entry), carried.min(*entry));
            }
            self.push(carried.max(nearest));
            nearest = carried.min(nearest);
        }
        nearest.child()
    }
}
