//! The figures that a shape works out once.

use super::Geometry;
use super::mass::Solid;
use crate::base::error::check::MAX_COORDINATE;
use crate::base::math::{Aabb, Vec3};

#[derive(Clone, Copy)]
pub(super) struct ShapeSummary {
    pub bounds: Aabb,
    pub outer_radius: f32,
    pub inner_radius: f32,
    pub solid: Solid,
}

impl ShapeSummary {
    pub fn of(geometry: &Geometry) -> Self {
        match *geometry {
            Geometry::Sphere { radius } => Self::centered(Vec3::splat(radius), radius, Solid::capsule(radius, 0.0)),
            Geometry::Capsule { radius, half_height } => {
                let reach = radius + half_height;
                Self::centered(Vec3::new(radius, reach, radius), reach, Solid::capsule(radius, half_height))
            }
            Geometry::Cuboid { half_extents: half } => Self::centered(half, half.length(), Solid::cuboid(half)),
            Geometry::Cylinder { radius, half_height } => {
                let rim = Vec3::new(radius, half_height, 0.0).length();
                Self::centered(Vec3::new(radius, half_height, radius), rim, Solid::cylinder(radius, half_height))
            }
            Geometry::Hull(ref hull) => hull.summary(),
            Geometry::Mesh(ref mesh) => mesh.summary(),
            Geometry::HeightField(ref field) => field.summary(),
            Geometry::Compound(ref compound) => compound.summary(),
            Geometry::Field(ref field) => field.summary(),
            Geometry::Plane => {
                let far = MAX_COORDINATE as f32;
                Self::boxed(Aabb::new(Vec3::splat(-far), Vec3::new(far, 0.0, far)), Solid::hollow(Vec3::ZERO))
            }
        }
    }

    fn centered(half_extents: Vec3, outer_radius: f32, solid: Solid) -> Self {
        Self { bounds: Aabb::around(Vec3::ZERO, half_extents), outer_radius, inner_radius: half_extents.least(), solid }
    }

    /// For a shape that may reach every corner of `bounds`, and may be thin.
    pub fn boxed(bounds: Aabb, solid: Solid) -> Self {
        Self { bounds, outer_radius: bounds.min.abs().max(bounds.max.abs()).length(), inner_radius: 0.0, solid }
    }
}
