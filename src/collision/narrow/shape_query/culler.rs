//! Rules out, eight at a time, the triangles that a query shape cannot meet, and orders the rest.

use super::walk::{ROUNDING, tree_limit};
use super::{QueryGoal, ShapeQuery};
use crate::base::math::{Mat3, Vec3};
use crate::base::simd::{F8, Lanes, Mask, Real};
use crate::geometry::shape::{Surface, area_vector, extremes_of};

/// The rounded box around a query shape.
pub(super) struct TriangleCuller {
    /// How far the query shape has been moved to get to `middle`.
    start: f64,
    middle: Vec3,
    radius: f32,
    /// The box's axes, each as long as its half extent; none for a ball.
    arms: Option<Mat3>,
    /// For a cast: the turn into a frame in which it moves along z.
    view: Option<Mat3>,
    direction: Vec3,
}

/// When a query shape can be within every half space seen so far, and how far it starts outside the farthest.
struct TimeInterval<F> {
    enter: F,
    leave: F,
    gap: F,
}

impl TriangleCuller {
    #[inline]
    pub fn new(query: &ShapeQuery, start: f64) -> Self {
        let (half, direction) = (query.half_extents, query.direction.to_f32());
        let middle = (query.middle() + query.direction * start).to_f32();
        let arms = |Mat3 { x, y, z }| Mat3 { x: x * half.x, y: y * half.y, z: z * half.z };
        let view = |[x, y]: [Vec3; 2]| Mat3 { x, y, z: direction }.transposed();
        Self {
            start,
            middle,
            radius: query.convex.radius() + ROUNDING * (query.outer_radius + middle.abs().greatest()),
            arms: (half != Vec3::ZERO).then(|| arms(query.pose.rotation.to_matrix())),
            view: (query.goal == QueryGoal::Cast).then(|| view(direction.tangents())),
            direction,
        }
    }

    /// For each triangle a distance from `start` that is not too long, and a bit if that is within `limit`.
    #[inline(always)]
    pub fn lower_bounds<F: Lanes>(&self, surface: Surface, leaf: u32, limit: f64) -> (F8, u32) {
        let (scale, middle) = (Vec3::<F>::broadcast(surface.scale()), Vec3::<F>::broadcast(self.middle));
        let [a, b, c] = surface.leaf_corners::<F>(leaf);
        let [a, b, c] = [a.scaled(scale) - middle, b.scaled(scale) - middle, c.scaled(scale) - middle];
        let size = a.abs().max(b.abs()).max(c.abs()).greatest();
        let radius = F::splat(self.radius) + size * F::splat(4.0 * ROUNDING);
        let reach = F::splat(tree_limit(limit - self.start).at_most(f32::MAX));
        let (bounds, is_near) = match (self.arms, self.view) {
            (None, Some(view)) => {
                let view = Mat3::<F>::broadcast(view);
                let bounds = ball_travel([view * a, view * b, view * c], radius);
                (bounds, bounds.is_le(reach))
            }
            _ => self.separate([a, b, c], radius, reach),
        };
        (bounds.store(), is_near.bits() & surface.leaf_lanes(leaf))
    }

    /// Tries as separating axes the frame's own, the triangle's normal and those of its edges.
    #[inline(always)]
    fn separate<F: Lanes>(&self, corners: [Vec3<F>; 3], radius: F, reach: F) -> (F, F::Mask) {
        let is_cast = self.view.is_some();
        let mut window = TimeInterval { enter: F::zero(), leave: reach, gap: F::zero() };
        let (low, high) = extremes_of(corners);
        let Mat3 { x, y, z } = self.arms.unwrap_or(Mat3 { x: Vec3::ZERO, y: Vec3::ZERO, z: Vec3::ZERO });
        let half = Vec3::broadcast(x.abs() + y.abs() + z.abs()) + Vec3::splat(radius);
        let way = Vec3::<F>::broadcast(self.direction) * reach;
        let gap = (low - half - way.max(Vec3::zero())).max(way.min(Vec3::zero()) - half - high).greatest();
        let in_box = gap.is_le(if is_cast { F::zero() } else { reach });
        if !in_box.any() {
            return (gap, in_box);
        }
        let normal = area_vector(corners).normalized();
        self.clip(&mut window, normal, &corners, radius);
        self.clip(&mut window, -normal, &corners, radius);
        for i in 0..3 {
            self.clip(&mut window, (corners[(i + 1) % 3] - corners[i]).cross(normal).normalized(), &corners, radius);
        }
        let (bounds, limits) = if is_cast { (window.enter, window.leave) } else { (window.gap.at_least(gap), reach) };
        (bounds, bounds.is_le(limits) & in_box)
    }

    /// Narrows the window to when the query shape reaches behind the plane that bounds the triangle along `axis`.
    #[inline(always)]
    fn clip<F: Lanes>(&self, window: &mut TimeInterval<F>, axis: Vec3<F>, [a, b, c]: &[Vec3<F>; 3], radius: F) {
        let mut reach = radius + axis.dot(*a).at_least(axis.dot(*b)).at_least(axis.dot(*c));
        if let Some(Mat3 { x, y, z }) = self.arms {
            let (x, y, z) = (Vec3::broadcast(x), Vec3::broadcast(y), Vec3::broadcast(z));
            reach += axis.dot(x).abs() + axis.dot(y).abs() + axis.dot(z).abs();
        }
        if self.view.is_none() {
            window.gap = window.gap.at_least(-reach);
            return;
        }
        let speed = axis.dot(Vec3::broadcast(self.direction)) + F::zero();
        let (t, enters) = (reach / speed, speed.is_lt(F::zero()));
        window.enter = F::select(enters, t.at_least(window.enter), window.enter);
        window.leave = F::select(enters, window.leave, t.at_most(window.leave));
    }
}

/// How far a ball at the origin moves along z before it meets each triangle, or infinity.
#[inline(always)]
fn ball_travel<F: Lanes>(corners: [Vec3<F>; 3], radius: F) -> F {
    let ([a, b, c], never) = (corners, F::splat(f32::INFINITY));
    let (low, high) = extremes_of(corners);
    let is_in_line = low.x.at_least(low.y).at_least(-high.least()).is_le(radius);
    if !is_in_line.any() {
        return never;
    }
    let normal = area_vector(corners).normalized();
    let ahead = normal * F::one().copysign(normal.z);
    let to_plane = (ahead.dot(a).at_most(ahead.dot(b)).at_most(ahead.dot(c)) - radius) / ahead.z;
    let (mut first, mut sides) = (never, [F::zero(); 3]);
    for i in 0..3 {
        let (from, edge) = (corners[i], corners[(i + 1) % 3] - corners[i]);
        first = edge_travel(from, edge, radius).at_most(first);
        sides[i] = edge.x * (ahead.y * radius - from.y) - edge.y * (ahead.x * radius - from.x);
    }
    let sides = Vec3::from(sides);
    let lands_on_face = sides.least().is_gt(F::zero()) | sides.greatest().is_lt(F::zero());
    F::select(is_in_line, F::select(lands_on_face, to_plane.at_most(first), first).at_least(F::zero()), never)
}

/// The travel to a point of an edge is convex along it, so the least is where it is for the whole line, clamped.
#[inline(always)]
fn edge_travel<F: Lanes>(from: Vec3<F>, edge: Vec3<F>, radius: F) -> F {
    let across_squared = edge.x * edge.x + edge.y * edge.y;
    let aside = from.x * edge.y - from.y * edge.x;
    let room = (radius * radius * across_squared - aside * aside).at_least(F::zero());
    let lead = edge.z * (room / edge.length_squared()).sqrt();
    let along = (-(from.x * edge.x + from.y * edge.y + lead) / across_squared).within(F::zero(), F::one());
    // An edge that points along z gives no number, and is met at its nearer end.
    let nearer_end = F::one().masked(edge.z.is_lt(F::zero()));
    let point = from + edge * F::select(across_squared.is_gt(F::zero()), along, nearer_end);
    let room = radius * radius - point.x * point.x - point.y * point.y;
    F::select(room.is_ge(F::zero()), point.z - room.sqrt(), F::splat(f32::INFINITY))
}
