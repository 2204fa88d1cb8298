//! Finds the leaves of a tree that a query shape may meet.

use super::{QueryGoal, STOP, ShapeQuery};
use crate::base::math::{Aabb, Pose, Position, Vec3};
use crate::base::simd::{ItemPlaces, Real, with_lanes};
use crate::collision::broad::BroadPhase;
use crate::geometry::shape::Surface;
use crate::geometry::tree::{Cast, Nodes};

/// Relative: covers the few roundings between a query shape in doubles and its box in floats.
pub(super) const ROUNDING: f32 = 4.0 * f32::EPSILON;

/// Whatever has leaves.
#[derive(Clone, Copy)]
pub(crate) enum HasLeaves<'a> {
    Tree(&'a Nodes),
    Surface(Surface<'a>),
}

/// A limit as the trees take it: never shorter, and negative only to stop. A query shape that starts inside is at zero.
#[inline(always)]
pub(crate) fn tree_limit(limit: f64) -> f32 {
    if limit == STOP { -1.0 } else { (limit as f32).at_least(0.0) * (1.0 + ROUNDING) }
}

/// `visit` as the trees take it. It keeps `limit` current.
#[inline(always)]
fn tree_visitor(limit: &mut f64, visit: &mut dyn FnMut(u32, f64) -> f64) -> impl FnMut(u32, f32) -> f32 {
    |leaf, _| {
        *limit = visit(leaf, *limit);
        tree_limit(*limit)
    }
}

impl ShapeQuery<'_> {
    /// Visits the leaves within `limit`, roughly from near to far. The visitor returns the limit from then on.
    #[inline(never)]
    pub fn walk(&self, leaves: HasLeaves, mut limit: f64, visit: &mut dyn FnMut(u32, f64) -> f64) -> f64 {
        if self.looks_far(limit) {
            return self.walk_outward(leaves, limit, visit);
        }
        let is_cast = self.goal == QueryGoal::Cast;
        let (margin, max_t) = if is_cast { (0.0, tree_limit(limit)) } else { (tree_limit(limit), 0.0) };
        let cast = || self.moving_box(margin);
        let mut visit = tree_visitor(&mut limit, visit);
        match leaves {
            HasLeaves::Tree(tree) if is_cast => with_lanes!(self.backend, F => tree.cast::<F>(&cast(), max_t, visit)),
            HasLeaves::Tree(tree) => {
                let region = self.region(margin);
                with_lanes!(self.backend, F => tree.overlap::<F>(&region, move |leaf| visit(leaf, 0.0) >= 0.0));
            }
            HasLeaves::Surface(surface) => with_lanes!(self.backend, F => surface.cast::<F>(&cast(), max_t, visit)),
        }
        limit
    }

    /// The same for the trees of a broad phase, whose leaves' items lie at `places`.
    #[inline(never)]
    pub fn walk_broad(
        &self,
        broad: &BroadPhase,
        places: ItemPlaces,
        mut limit: f64,
        visit: &mut dyn FnMut(u32, f64) -> f64,
    ) {
        with_lanes!(self.backend, F => for tree in broad.trees() {
            if limit == STOP || tree.len() == 0 {
                continue;
            }
            let (own, foresee) = (self.measured_from(broad.origin()), |leaf| places.prefetch(leaf));
            if self.looks_far(limit) {
                limit = own.walk_outward(HasLeaves::Tree(tree), limit, visit);
                continue;
            }
            let (reach, mut visit) = (tree_limit(limit), tree_visitor(&mut limit, visit));
            if self.goal == QueryGoal::Cast {
                tree.cast_far::<F>(&own.moving_box(0.0), reach, foresee, visit);
            } else {
                tree.overlap_far::<F>(&own.region(reach), foresee, |leaf| visit(leaf, 0.0) >= 0.0);
            }
        });
    }

    #[inline(always)]
    fn looks_far(&self, limit: f64) -> bool {
        self.goal == QueryGoal::Distance && limit > f64::from(self.outer_radius)
    }

    /// As it is to a tree whose boxes are measured from `origin`.
    #[inline(always)]
    pub fn measured_from(&self, origin: Position) -> Self {
        Self { pose: Pose { position: self.pose.position - origin, ..self.pose }, ..*self }
    }

    /// A box that holds the query shape where it starts, with `margin` to spare.
    #[inline(always)]
    pub fn region(&self, margin: f32) -> Aabb {
        self.bounds().inflated(margin + self.outer_radius * ROUNDING).placed_at(self.pose.position)
    }

    /// The query shape as a tree's cast takes it.
    #[inline(always)]
    pub fn moving_box(&self, margin: f32) -> Cast {
        let bounds = self.bounds();
        Cast {
            origin: self.pose.position.offset(bounds.center()).to_f32(),
            direction: self.direction.to_f32(),
            half_extents: bounds.half_extents() + Vec3::splat(margin + bounds.half_extents().greatest() * ROUNDING),
        }
    }

    /// For a wide search, in which each answer shrinks the rest.
    fn walk_outward(&self, leaves: HasLeaves, mut limit: f64, visit: &mut dyn FnMut(u32, f64) -> f64) -> f64 {
        let middle = self.middle().to_f32();
        let size = self.outer_radius + (self.outer_radius + middle.abs().greatest()) * ROUNDING;
        let reach = tree_limit(limit) + size;
        let visit = |leaf, _| {
            limit = visit(leaf, limit);
            if limit == STOP { -1.0 } else { tree_limit(limit) + size }
        };
        match leaves {
            HasLeaves::Tree(tree) => {
                with_lanes!(self.backend, F => tree.nearest::<F>(middle, reach, visit))
            }
            HasLeaves::Surface(surface) => with_lanes!(self.backend, F => surface.nearest::<F>(middle, reach, visit)),
        }
        limit
    }
}
