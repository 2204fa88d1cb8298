//! One triangle of a mesh or height field.

use crate::base::math::{Aabb, Vec3};
use crate::base::simd::Real;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Triangle {
    /// Scaled, and counter-clockwise from the front.
    pub vertices: [Vec3; 3],
    /// The user's own.
    pub index: u32,
    pub material: u16,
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

    /// With the corners in the opposite order.
    #[inline(always)]
    pub fn flipped(&self) -> Self {
        let [a, b, c] = self.vertices;
        Self { vertices: [a, c, b], ..*self }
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

#[inline]
pub(crate) fn corners_of(vertices: &[Vec3], triangle: [u32; 3]) -> [Vec3; 3] {
    triangle.map(|index| vertices[index as usize])
}
