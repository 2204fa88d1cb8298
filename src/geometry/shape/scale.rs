//! Stretching and mirroring, without cooking again.

use super::{Geometry, MAX_SIZE, MIN_SIZE, Shape};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::math::{Mat3, Vec3};
use crate::base::simd::StandardFloats;

/// Factors that differ by less than this fraction are equal. A scale taken out of a matrix is no more exact.
const SAME_FACTOR: f32 = 1e-4;

impl Shape {
    /// This shape stretched along its axes. A negative factor mirrors it. Large data is shared, not copied.
    ///
    /// A round shape must stay round: a sphere or capsule takes one factor, and a cylinder the same along x and z.
    pub fn scaled(&self, scale: Vec3) -> Result<Self> {
        let _floats = StandardFloats::enter();
        if scale == Vec3::ONE {
            return Ok(self.clone());
        }
        self.check_scale(scale)?;
        let size = scale.abs();
        let is_round = (size.x - size.z).abs() <= SAME_FACTOR * size.x;
        let is_uniform = is_round && (size.x - size.y).abs() <= SAME_FACTOR * size.x;
        let refuse =
            |why: &str| Err(Error::new(ErrorKind::Unsupported, format!("scale is {:?}; {why}", scale.to_array())));
        match *self.geometry() {
            Geometry::Sphere { radius } if is_uniform => Self::sphere(radius * size.x),
            Geometry::Sphere { .. } => refuse("a sphere stays round only under a uniform scale, so use a hull"),
            Geometry::Capsule { radius, half_height } if is_uniform => {
                Self::capsule(radius * size.x, half_height * size.y)
            }
            Geometry::Capsule { .. } => refuse("a capsule's ends stay round only under a uniform scale"),
            Geometry::Cylinder { radius, half_height } if is_round => {
                Self::cylinder(radius * size.x, half_height * size.y)
            }
            Geometry::Cylinder { .. } => refuse("a cylinder stays round only if x and z are equal, so use a hull"),
            Geometry::Cuboid { half_extents } => Self::cuboid(half_extents.scaled(size)),
            Geometry::Plane if scale.y > 0.0 => Ok(self.clone()),
            Geometry::Plane => refuse("a plane is solid below y = 0, so turn it over instead"),
            Geometry::Mesh(ref mesh) => Ok(Self::new(Geometry::Mesh(mesh.scaled(scale)))),
            Geometry::HeightField(ref field) => Ok(Self::new(Geometry::HeightField(field.scaled(scale)))),
            Geometry::Field(ref field) => Ok(Self::new(Geometry::Field(field.scaled(scale)))),
            Geometry::Compound(ref compound) => compound.scaled(scale),
            Geometry::Hull(ref hull) => {
                let map = Mat3 { x: Vec3::X * scale.x, y: Vec3::Y * scale.y, z: Vec3::Z * scale.z };
                hull.mapped(map)
            }
        }
    }

    fn check_scale(&self, scale: Vec3) -> Result<()> {
        let earlier = match self.geometry() {
            Geometry::Mesh(mesh) => mesh.scale().factors,
            Geometry::HeightField(field) => field.scale().factors,
            Geometry::Field(field) => field.scale().factors,
            _ => Vec3::ONE,
        };
        if !scale.scaled(earlier).to_array().iter().all(|factor| (1e-6..=1e6).contains(&factor.abs())) {
            return Err(Error::argument(
                "scale",
                scale.to_array(),
                "from 1e-6 to 1e6 in magnitude along each axis, with any earlier one",
            ));
        }
        let bounds = self.bounds();
        let reach = bounds.min.abs().max(bounds.max.abs()).scaled(scale.abs()).greatest();
        let size = bounds.half_extents().scaled(scale.abs()).greatest();
        if !matches!(self.geometry(), Geometry::Plane) && (reach > MAX_SIZE || size < MIN_SIZE) {
            return Err(Error::argument("scale", scale.to_array(), "such that the shape measures from 1e-5 to 1e6 m"));
        }
        Ok(())
    }
}
