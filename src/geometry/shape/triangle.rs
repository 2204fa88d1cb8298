//! One triangle of a mesh or height field.

use crate::base::math::{Aabb, Vec3};
use crate::base::simd::Real;

/// The sine of 5°. A gentler fold between two triangles is part of a smooth surface, not an edge.
pub(super) const CREASE_SINE: f32 = 0.087;

/// The bits of an edge's activity, before they are shifted by its number.
pub(super) const FRONT: u8 = 1;
pub(super) const BACK: u8 = 1 << 3;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Triangle {
    /// Scaled, and counter-clockwise from the front.
    pub vertices: [Vec3; 3],
    /// The user's own.
    pub index: u32,
    pub material: u16,
    /// Bit i is set if the edge from vertex i to the next is open or a convex crease, and so can be run into.
    pub active_edges: u8,
    /// The same as seen from behind, on a two-sided mesh.
    pub active_back_edges: u8,
}

impl Triangle {
    /// Of unit length, out of the front.
    #[inline(always)]
    pub fn normal(&self) -> Vec3 {
        area_vector(self.vertices).normalized()
    }

    #[inline(always)]
    pub fn bounds(&self) -> Aabb {
        bounds_of(self.vertices)
    }

    /// The back of a two-sided triangle, as a front.
    #[inline(always)]
    pub fn flipped(&self) -> Self {
        Self { active_edges: self.active_back_edges, active_back_edges: self.active_edges, ..*self }.reversed()
    }

    /// With the corners in the opposite order, and each edge keeping its flags.
    #[inline(always)]
    pub(super) fn reversed(&self) -> Self {
        let [a, b, c] = self.vertices;
        let reverse = |edges: u8| edges & 2 | edges >> 2 | (edges & 1) << 2;
        let (active_edges, active_back_edges) = (reverse(self.active_edges), reverse(self.active_back_edges));
        Self { vertices: [a, c, b], active_edges, active_back_edges, ..*self }
    }
}

/// The normal, as long as twice the area.
#[inline(always)]
pub(crate) fn area_vector<T: Real>([a, b, c]: [Vec3<T>; 3]) -> Vec3<T> {
    (b - a).cross(c - a)
}

/// The lowest and the highest corner of its bounds.
#[inline(always)]
pub(crate) fn extremes_of<T: Real>([a, b, c]: [Vec3<T>; 3]) -> (Vec3<T>, Vec3<T>) {
    (a.min(b).min(c), a.max(b).max(c))
}

#[inline(always)]
pub(crate) fn bounds_of(corners: [Vec3; 3]) -> Aabb {
    let (min, max) = extremes_of(corners);
    Aabb::new(min, max)
}

/// The side, if any, from which the triangles (from, to, ours) and (to, from, theirs) make a ridge.
pub(super) fn crease(corners: [Vec3; 4], gap: f32) -> u8 {
    let [from, to, ours, theirs] = corners.map(Vec3::to_f64);
    let (normal, other) = (area_vector([from, to, ours]), area_vector([to, from, theirs]));
    // Both sides of each comparison are squared, to spare the roots.
    let (rise, square) = (normal.dot(theirs - from), normal.length_squared());
    let narrower_width_squared = square.at_most(other.length_squared()) / (to - from).length_squared();
    let sine_squared = rise * rise * (to - from).length_squared() / (square * other.length_squared());
    let is_gentle = sine_squared <= f64::from(CREASE_SINE * CREASE_SINE);
    let is_level = sine_squared * narrower_width_squared <= f64::from(gap * gap);
    match (normal.dot(other) > 0.0, is_gentle || is_level) {
        (true, true) => 0,
        // Folded flat, as two sides of a sheet are.
        (false, true) => FRONT | BACK,
        (_, false) if rise < 0.0 => FRONT,
        (_, false) => BACK,
    }
}
