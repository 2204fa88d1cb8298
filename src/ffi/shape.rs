//! Shapes: immutable geometry that any number of colliders and worlds may share. Any thread may make or destroy one.

use super::memory::{Input, Out, read};
use super::registry::Registry;
use super::status::{KeelStatus, boundary};
use super::types::{KeelAabb, KeelArray, KeelShape, KeelSym3, KeelVec3};
use crate::base::error::Result;
use crate::base::math::Vec3;
use crate::geometry::shape::Shape;

pub(super) static SHAPES: Registry<Shape> = Registry::new("shape");

/// The sort of a shape.
pub type KeelShapeKind = u32;

pub const KEEL_SHAPE_SPHERE: KeelShapeKind = 0;
pub const KEEL_SHAPE_CAPSULE: KeelShapeKind = 1;
pub const KEEL_SHAPE_BOX: KeelShapeKind = 2;
pub const KEEL_SHAPE_CYLINDER: KeelShapeKind = 3;
pub const KEEL_SHAPE_HULL: KeelShapeKind = 4;
pub const KEEL_SHAPE_PLANE: KeelShapeKind = 5;
pub const KEEL_SHAPE_MESH: KeelShapeKind = 6;
pub const KEEL_SHAPE_HEIGHT_FIELD: KeelShapeKind = 7;
pub const KEEL_SHAPE_COMPOUND: KeelShapeKind = 8;
pub const KEEL_SHAPE_FIELD: KeelShapeKind = 9;

/// What keel_shape_get_info reports, in the shape's frame.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct KeelShapeInfo {
    pub size: u32,
    pub kind: KeelShapeKind,
    pub bounds: KeelAabb,
    /// In cubic metres. Zero for a plane, a height field or an open mesh.
    pub volume: f32,
    pub centroid: KeelVec3,
    /// About the centroid, at a density of 1 kg/m^3.
    pub inertia: KeelSym3,
    /// Zero unless it is a compound.
    pub child_count: u32,
}

/// The body of every function that makes a shape.
pub(super) unsafe fn create(shape: *mut KeelShape, make: impl FnOnce() -> Result<Shape>) -> KeelStatus {
    boundary(|| {
        let out = Out::new("shape", shape)?;
        out.set(SHAPES.insert(make()?));
        Ok(())
    })
}

pub(super) unsafe fn read_points(name: &str, points: *const KeelArray) -> Result<Vec<Vec3>> {
    Input::<Vec3>::whole(name, points)?.collect(name, Ok)
}

/// A ball about the origin. Every size of a shape is from 1e-5 to 1e6 m.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_shape_create_sphere(radius: f32, shape: *mut KeelShape) -> KeelStatus {
    create(shape, || Shape::sphere(radius))
}

/// The points within `radius` of the segment from y = -half_height to y = half_height, which may be zero.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_shape_create_capsule(radius: f32, half_height: f32, shape: *mut KeelShape) -> KeelStatus {
    create(shape, || Shape::capsule(radius, half_height))
}

/// A box about the origin.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_shape_create_box(half_extents: *const KeelVec3, shape: *mut KeelShape) -> KeelStatus {
    create(shape, || Shape::cuboid(read("half_extents", half_extents)?.into()))
}

/// A round cylinder about the origin, along y.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_shape_create_cylinder(
    radius: f32,
    half_height: f32,
    shape: *mut KeelShape,
) -> KeelStatus {
    create(shape, || Shape::cylinder(radius, half_height))
}

/// Everything below y = 0. It cannot be dynamic.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_shape_create_plane(shape: *mut KeelShape) -> KeelStatus {
    create(shape, Shape::plane)
}

/// The convex hull of `points` (KeelVec3), which must not lie in one plane.
///
/// It keeps the `max_vertices` most prominent: from 4 to 255, or 0 for 255.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_shape_create_hull(
    points: *const KeelArray,
    max_vertices: u32,
    shape: *mut KeelShape,
) -> KeelStatus {
    let limit = if max_vertices == 0 { Shape::MAX_HULL_VERTICES } else { max_vertices as usize };
    create(shape, || Shape::hull_with_limit(&read_points("points", points)?, limit))
}

/// Ends the handle. Colliders and compounds that use the shape keep it for as long as they need it.
#[unsafe(no_mangle)]
pub extern "C" fn keel_shape_destroy(shape: KeelShape) -> KeelStatus {
    boundary(|| SHAPES.remove(shape).map(drop))
}

/// Reports a shape's kind, bounds and mass properties.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_shape_get_info(shape: KeelShape, info: *mut KeelShapeInfo) -> KeelStatus {
    boundary(|| {
        let (shape, out) = (SHAPES.get(shape)?, Out::descriptor("info", info)?);
        let unit = shape.mass_properties(1.0);
        out.set(KeelShapeInfo {
            size: 0,
            kind: shape.kind() as u32,
            bounds: shape.bounds().into(),
            volume: unit.mass,
            centroid: unit.center.into(),
            inertia: unit.inertia.into(),
            child_count: shape.children().len() as u32,
        });
        Ok(())
    })
}
