//! The shapes that a few numbers describe.

use super::{Geometry, MAX_SIZE, MIN_SIZE, Shape};
use crate::base::error::{Error, Result, check};
use crate::base::math::Vec3;
use crate::base::simd::StandardFloats;

impl Shape {
    /// A ball about the origin.
    pub fn sphere(radius: f32) -> Result<Self> {
        let _floats = StandardFloats::enter();
        Ok(Self::new(Geometry::Sphere { radius: check_size("radius", radius)? }))
    }

    /// The points within `radius` of the segment from y = -`half_height` to y = `half_height`.
    pub fn capsule(radius: f32, half_height: f32) -> Result<Self> {
        let _floats = StandardFloats::enter();
        let radius = check_size("radius", radius)?;
        let half_height = check::between("half_height", half_height, 0.0, MAX_SIZE)?;
        Ok(Self::new(Geometry::Capsule { radius, half_height }))
    }

    /// A box about the origin.
    pub fn cuboid(half_extents: Vec3) -> Result<Self> {
        let _floats = StandardFloats::enter();
        check_size("half_extents.x", half_extents.x)?;
        check_size("half_extents.y", half_extents.y)?;
        check_size("half_extents.z", half_extents.z)?;
        Ok(Self::new(Geometry::Cuboid { half_extents }))
    }

    /// A round cylinder about the origin, along y.
    pub fn cylinder(radius: f32, half_height: f32) -> Result<Self> {
        let _floats = StandardFloats::enter();
        let (radius, half_height) = (check_size("radius", radius)?, check_size("half_height", half_height)?);
        Ok(Self::new(Geometry::Cylinder { radius, half_height }))
    }

    /// Everything below y = 0.
    pub fn plane() -> Result<Self> {
        let _floats = StandardFloats::enter();
        Ok(Self::new(Geometry::Plane))
    }
}

pub(crate) fn check_size(name: &str, size: f32) -> Result<f32> {
    if (MIN_SIZE..=MAX_SIZE).contains(&size) {
        return Ok(size);
    }
    Err(Error::argument(name, size, "positive, from 1e-5 to 1e6 m"))
}
