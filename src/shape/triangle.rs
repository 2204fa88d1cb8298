//! One triangle of a mesh or height field.

use crate::math::{Aabb, Vec3};
use crate::simd::Real;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Triangle {
    /// Scaled, and counter-clockwise from the front.
    pub vertices: [Vec3; 3],
    /// The user's own.
    pub index: u32,
    pub material: u16,
    /// Bit i is set if the edge from vertex i to the next is open or a convex crease, and so can be run into.
    pub active_edges: u8,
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
}

/// The normal, as long as twice the area.
#[inline(always)]
pub(crate) fn area_vector<T: Real>([a, b, c]: [Vec3<T>; 3]) -> Vec3<T> {
    (b - a).cross(c - a)
}

#[inline(always)]
pub(crate) fn bounds_of([a, b, c]: [Vec3; 3]) -> Aabb {
    Aabb::new(a.min(b).min(c), a.max(b).max(c))
}

/// The square of the distance from `point` to a triangle, which may have no area.
#[inline(always)]
pub(crate) fn distance_squared<T: Real>(point: Vec3<T>, corners: [Vec3<T>; 3]) -> T {
    let normal = area_vector(corners).normalized();
    let mut is_over_face = normal.length_squared().is_gt(T::splat(0.5));
    let mut to_edges = T::splat(f32::INFINITY);
    for i in 0..3 {
        let (edge, offset) = (corners[(i + 1) % 3] - corners[i], point - corners[i]);
        let along = (offset.dot(edge) * edge.length_squared().recip_or_zero()).within(T::zero(), T::one());
        to_edges = to_edges.at_most((offset - edge * along).length_squared());
        is_over_face = is_over_face & edge.cross(offset).dot(normal).is_gt(T::zero());
    }
    let height = normal.dot(point - corners[0]);
    T::select(is_over_face, height * height, to_edges)
}
