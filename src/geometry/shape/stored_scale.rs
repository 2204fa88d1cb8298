//! The scale of a shape whose cooked data is shared with its other scales.

use super::Triangle;
use crate::base::math::{Aabb, Vec3};
use crate::geometry::tree::Cast;

/// The map from shared, stored coordinates to one shape's frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Scale {
    pub factors: Vec3,
    pub inverse: Vec3,
    pub mirrors: bool,
}

impl Scale {
    #[inline(always)]
    pub fn new(factors: Vec3) -> Self {
        let Vec3 { x, y, z } = factors;
        Self { factors, inverse: Vec3::new(1.0 / x, 1.0 / y, 1.0 / z), mirrors: (x < 0.0) ^ (y < 0.0) ^ (z < 0.0) }
    }

    pub fn then(&self, factors: Vec3) -> Self {
        Self::new(self.factors.scaled(factors))
    }

    #[inline(always)]
    pub fn bounds(&self, stored: &Aabb) -> Aabb {
        let (a, b) = (stored.min.scaled(self.factors), stored.max.scaled(self.factors));
        Aabb::new(a.min(b), a.max(b))
    }

    /// Rounds outward.
    #[inline(always)]
    pub fn stored_bounds(&self, bounds: &Aabb) -> Aabb {
        let (a, b) = (bounds.min.scaled(self.inverse), bounds.max.scaled(self.inverse));
        let (min, max, rounding) = (a.min(b), a.max(b), 2.0 * f32::EPSILON);
        Aabb::new(min - min.abs() * rounding, max + max.abs() * rounding)
    }

    /// The same path, with the same values of t.
    #[inline(always)]
    pub fn stored_cast(&self, cast: &Cast) -> Cast {
        Cast {
            origin: cast.origin.scaled(self.inverse),
            direction: cast.direction.scaled(self.inverse),
            half_extents: cast.half_extents.scaled(self.inverse.abs()),
        }
    }

    /// The side that was the front stays so.
    #[inline(always)]
    pub fn triangle(&self, stored: Triangle) -> Triangle {
        let [a, b, c] = stored.vertices;
        let vertices = [a.scaled(self.factors), b.scaled(self.factors), c.scaled(self.factors)];
        let triangle = Triangle { vertices, ..stored };
        if self.mirrors { triangle.flipped() } else { triangle }
    }
}
