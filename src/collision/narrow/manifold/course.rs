//! Leaves out the contacts of shapes that only pass each other.
//!
//! A contact stands for a whole plane. At an edge that plane is not really there, so it would stop a body that is about
//! to miss, or trip one that slides from one plank onto the next. Any axis that parts two shapes keeps them apart, so
//! if one does so along the whole of their course, they need no contact.

use super::ghost::flush_of;
use super::placed::PlacedConvex;
use super::{Manifold, ShapePair};
use crate::base::math::{Quat, Vec3};
use crate::base::simd::{LANES, Lanes, Mask, Real, portable::Portable, set_bits};
use crate::geometry::shape::SMOOTH_ANGLE;

/// Of the height of the lowest real step: a motion that is too small to count.
const NEGLIGIBLE: f32 = 0.1;
/// Of the same: a shorter course climbs whatever it meets, or a body would rock for ever on an edge that came and went.
const BRISK: f32 = 4.0;
/// The slope within which a course runs along a face.
const ALONG: f32 = 0.05;

/// The sine within which a course meets a contact head on.
const HEAD_ON: f32 = 1e-3;

/// How two shapes will move before they are next collided.
#[derive(Clone, Copy)]
pub(crate) struct Course {
    /// Of a, as b sees it, for as long as a contact could act.
    pub travel: Vec3,
    /// The most that turning can bring them nearer.
    pub sway: f32,
}

impl Course {
    /// Every contact is kept.
    pub const UNKNOWN: Self = Self { travel: Vec3::ZERO, sway: f32::INFINITY };

    #[inline(always)]
    pub(super) fn seen_from(self, rotation: Quat) -> Self {
        Self { travel: rotation.unrotate(self.travel), ..self }
    }

    /// Whether a contact would push, though an axis across the course parts the shapes. `between` gives the vector
    /// between the points of their cores that are nearest along an axis, and `radius` is the sum of theirs.
    #[inline(always)]
    pub(super) fn passes(
        &self,
        (normal, separation): (Vec3, f32),
        [radius, flush]: [f32; 2],
        between: impl Fn(Vec3) -> Vec3,
    ) -> bool {
        let closing = self.travel.dot(normal);
        let foretold = separation - closing;
        if (foretold >= 0.0) | (closing <= NEGLIGIBLE * flush) | (self.travel.length() <= BRISK * flush) {
            return false;
        }
        let least = (foretold + NEGLIGIBLE * flush).at_least(-flush) + radius + self.sway;
        // Head on, what is left of the normal is rounding, and may point anywhere.
        let aside = self.travel.cross(normal);
        if aside.length_squared() <= HEAD_ON * HEAD_ON * self.travel.length_squared() {
            return false;
        }
        let axis = aside.cross(self.travel).normalized();
        // If the contact is on an edge, this is its end, and the axis across both is the one that is left to try.
        let end = between(axis);
        let across = self.travel.cross(end - normal * (separation + radius)).try_normalized();
        let across = across.map(|across| across * 1f32.copysign(across.dot(axis)));
        end.dot(axis) > least || across.is_some_and(|across| between(across).dot(across) > least)
    }
}

/// Whether two convex shapes only pass each other at their manifold.
#[inline(always)]
pub(super) fn only_pass<F: Lanes>(pair: &ShapePair, manifold: &Manifold) -> bool {
    let (course, flush) = (&pair.course, flush_of(pair.a, pair.margin));
    // A plane has no edge.
    if !(pair.a.is_convex() && pair.b.is_convex()) {
        return false;
    }
    let radius = pair.a.rounded_box().2 + pair.b.rounded_box().2;
    let between = |axis: Vec3| {
        let [a, b] = PlacedConvex::both(pair);
        b.core_support::<Portable>(-axis) - a.core_support::<Portable>(axis)
    };
    let gap_along = |axis: Vec3| between(axis).dot(axis) - radius;
    if course.passes((manifold.normal, manifold.separation()), [radius, flush], between) {
        return true;
    }
    if course.sway > flush {
        return false;
    }
    // A face that the course runs along, and in whose plane all the points lie, may be such an axis too.
    let sides = [(pair.a, pair.rotation_a, Vec3::ZERO, 1.0), (pair.b, pair.rotation_b, pair.offset.to_f32(), -1.0)];
    for (shape, rotation, origin, sign) in sides {
        let Some(hull) = shape.as_hull() else { continue };
        let axes = rotation.to_matrix().transposed();
        let (facing, travel) =
            (Vec3::<F>::broadcast(axes * (manifold.normal * sign)), Vec3::broadcast(axes * course.travel));
        let [first, last] = [0, usize::from(manifold.count) / 2].map(|i| axes * (manifold.points[i].point - origin));
        let most = F::splat((ALONG * course.travel.length()).at_most(pair.margin) + NEGLIGIBLE * flush);
        for (i, block) in hull.plane_blocks.iter().enumerate() {
            let (normal, offset) = (block.normal.load::<F>(), block.offset.load::<F>());
            let heights = [normal.dot(Vec3::broadcast(first)) - offset, normal.dot(Vec3::broadcast(last)) - offset];
            let is_candidate = heights[0].abs().at_least(heights[1].abs()).is_le(F::splat(2.0 * flush))
                & normal.dot(facing).is_lt(F::splat(1.0 - 2.0 * SMOOTH_ANGLE * SMOOTH_ANGLE))
                & normal.dot(travel).abs().is_le(most);
            let mut planes = set_bits(is_candidate.bits()).filter_map(|lane| hull.planes.get(i * LANES + lane));
            if planes.any(|plane| gap_along(rotation.rotate(plane.normal) * sign) - course.sway >= -flush) {
                return true;
            }
        }
    }
    false
}
