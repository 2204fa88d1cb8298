//! Convex shapes as distance algorithms see them: a core, and a radius around it.

use super::{Geometry, Hull, Shape};
use crate::base::math::Vec3;
use crate::base::simd::Lanes;
use crate::geometry::kernel::support::{box_support, hull_support};

#[derive(Clone, Copy)]
pub(crate) enum Convex<'a> {
    Point { radius: f32 },
    Segment { half_height: f32, radius: f32 },
    Cuboid(Vec3),
    Cylinder { radius: f32, half_height: f32 },
    Hull(&'a Hull),
    Triangle([Vec3; 3]),
}

impl Convex<'_> {
    /// The point of the core that lies farthest along `direction`, which may have any length.
    #[inline(always)]
    pub fn core_support<F: Lanes>(&self, direction: Vec3) -> Vec3 {
        match *self {
            Self::Point { .. } => Vec3::ZERO,
            Self::Segment { half_height, .. } => Vec3::new(0.0, half_height.copysign(direction.y), 0.0),
            Self::Cuboid(half_extents) => box_support(half_extents, direction),
            Self::Cylinder { radius, half_height } => {
                // Doubles, because the square of a short direction is no longer a float.
                let outward = Vec3::new(direction.x, 0.0, direction.z).to_f64().normalized().to_f32();
                Vec3::new(outward.x * radius, half_height.copysign(direction.y), outward.z * radius)
            }
            Self::Hull(hull) => hull.vertices[hull_support::<F>(&hull.vertex_blocks, direction)],
            Self::Triangle([a, b, c]) => {
                let farther = if (b - a).dot(direction) > 0.0 { b } else { a };
                if (c - farther).dot(direction) > 0.0 { c } else { farther }
            }
        }
    }

    /// Whether it is round in some direction.
    #[inline(always)]
    pub fn rolls(&self) -> bool {
        matches!(self, Self::Point { .. } | Self::Segment { .. } | Self::Cylinder { .. })
    }

    /// How far the shape reaches beyond its core.
    #[inline(always)]
    pub fn radius(&self) -> f32 {
        match *self {
            Self::Point { radius } | Self::Segment { radius, .. } => radius,
            _ => 0.0,
        }
    }
}

impl Shape {
    #[inline(always)]
    pub(crate) fn as_convex(&self) -> Option<Convex<'_>> {
        match *self.geometry() {
            Geometry::Sphere { radius } => Some(Convex::Point { radius }),
            Geometry::Capsule { radius, half_height } => Some(Convex::Segment { half_height, radius }),
            Geometry::Cuboid { half_extents } => Some(Convex::Cuboid(half_extents)),
            Geometry::Cylinder { radius, half_height } => Some(Convex::Cylinder { radius, half_height }),
            Geometry::Hull(ref hull) => Some(Convex::Hull(hull)),
            _ => None,
        }
    }
}
