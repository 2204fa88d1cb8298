//! Immutable geometry with its bounds and mass, shared between colliders and worlds.

mod compound;
mod convex;
mod field;
mod height_field;
mod hull;
mod mass;
mod mesh;
mod nearest;
mod primitive;
mod scale;
mod stored;
mod stored_scale;
mod summary;
mod surface;
mod tessellate;
#[cfg(test)]
pub(crate) mod tests;
mod triangle;

pub(crate) use compound::{Compound, CompoundChild};
pub(crate) use convex::Convex;
pub use field::FieldDef;
pub(crate) use field::{DistanceField, DistanceGrid};
pub(crate) use height_field::HeightField;
pub use height_field::{HeightFieldDef, HeightFieldEdit};
pub(crate) use hull::{EdgeBlock, Hull, Polytope, SMOOTH_ANGLE};
pub use mass::MassProperties;
pub(crate) use mass::Solid;
pub(crate) use mesh::Mesh;
pub use mesh::{MeshDef, MeshReport};
pub(crate) use nearest::{Segment, cuboid_distance, distance_squared, nearest_on_triangle};
pub(crate) use primitive::check_size;
pub(crate) use stored::{ShapeLibrary, ShapeList};
pub(crate) use stored_scale::Scale;
pub(crate) use surface::Surface;
pub(crate) use triangle::{Triangle, area_vector, bounds_of, corners_of, extremes_of};

use crate::base::error::{Error, ErrorKind, Result};
use crate::base::math::{Aabb, Vec3};
use core::any::Any;
use core::fmt;
use std::sync::{Arc, OnceLock};
use summary::ShapeSummary;

/// The least radius or half extent, in metres. Its fifth power, which inertia holds, is still a normal float.
pub(crate) const MIN_SIZE: f32 = 1e-5;
/// The greatest size or local coordinate, in metres. Floats are 6 cm coarse there.
pub(crate) const MAX_SIZE: f32 = 1e6;

/// Geometry in its own frame. It never changes, and a clone shares it.
#[derive(Clone)]
pub struct Shape(Arc<Parts>);

#[repr(C)]
struct Parts {
    /// These two follow from the geometry, and spare a branch on it.
    kind: ShapeKind,
    rounded_box: (Vec3, Vec3, f32),
    summary: ShapeSummary,
    geometry: Geometry,
    /// A cuboid in the form that it takes against a hull.
    cuboid_hull: Option<Box<Hull>>,
    derived: OnceLock<Box<dyn Any + Send + Sync>>,
    identity: OnceLock<stored::Identity>,
}

/// What a shape is made of. Capsules and cylinders lie along y, and the plane is solid below y = 0.
pub(crate) enum Geometry {
    Sphere { radius: f32 },
    Capsule { radius: f32, half_height: f32 },
    Cuboid { half_extents: Vec3 },
    Cylinder { radius: f32, half_height: f32 },
    Hull(Hull),
    Plane,
    Mesh(Mesh),
    HeightField(HeightField),
    Compound(Compound),
    Field(DistanceField),
}

/// The sort of a shape, named after its constructor.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum ShapeKind {
    Sphere,
    Capsule,
    Cuboid,
    Cylinder,
    Hull,
    Plane,
    Mesh,
    HeightField,
    Compound,
    Field,
}

impl Geometry {
    fn kind(&self) -> ShapeKind {
        match self {
            Self::Sphere { .. } => ShapeKind::Sphere,
            Self::Capsule { .. } => ShapeKind::Capsule,
            Self::Cuboid { .. } => ShapeKind::Cuboid,
            Self::Cylinder { .. } => ShapeKind::Cylinder,
            Self::Hull(_) => ShapeKind::Hull,
            Self::Plane => ShapeKind::Plane,
            Self::Mesh(_) => ShapeKind::Mesh,
            Self::HeightField(_) => ShapeKind::HeightField,
            Self::Compound(_) => ShapeKind::Compound,
            Self::Field(_) => ShapeKind::Field,
        }
    }
}

impl Shape {
    fn new(geometry: Geometry) -> Self {
        let cuboid_hull = match geometry {
            Geometry::Cuboid { half_extents } => Some(Box::new(Hull::cuboid(half_extents))),
            _ => None,
        };
        let summary = ShapeSummary::of(&geometry);
        let rounded_box = match geometry {
            Geometry::Sphere { radius } => (Vec3::ZERO, Vec3::ZERO, radius),
            Geometry::Capsule { radius, half_height } => (Vec3::ZERO, Vec3::Y * half_height, radius),
            _ => (summary.bounds.center(), summary.bounds.half_extents(), 0.0),
        };
        Self(Arc::new(Parts {
            kind: geometry.kind(),
            rounded_box,
            summary,
            geometry,
            cuboid_hull,
            derived: OnceLock::new(),
            identity: OnceLock::new(),
        }))
    }

    /// The sort of shape that this is.
    #[inline]
    pub fn kind(&self) -> ShapeKind {
        self.0.kind
    }

    /// Whether the two are clones of one shape.
    #[inline]
    pub fn ptr_eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    /// The least box that holds the shape. A plane's ends at ±1e9 m.
    #[inline]
    pub fn bounds(&self) -> Aabb {
        self.0.summary.bounds
    }

    /// The centre of the volume, or of the bounds if there is no volume.
    #[inline]
    pub fn centroid(&self) -> Vec3 {
        self.0.summary.solid.centroid
    }

    /// In cubic metres. Zero for a plane, a height field or an open mesh.
    #[inline]
    pub fn volume(&self) -> f32 {
        self.0.summary.solid.volume
    }

    /// The mass of the shape when it is filled at `density`, in kg/m³.
    #[inline]
    pub fn mass_properties(&self, density: f32) -> MassProperties {
        self.0.summary.solid.filled(density)
    }

    /// Says why the shape cannot be on a dynamic body, if it cannot.
    pub fn check_dynamic(&self) -> Result<()> {
        let reason = match self.geometry() {
            Geometry::Plane => "a plane cannot be dynamic, as it has no end; use a box",
            Geometry::Mesh(_) => {
                "a mesh cannot be dynamic, as it is only a surface; decompose it, or use a distance field"
            }
            Geometry::HeightField(_) => "a height field cannot be dynamic, as it is only a surface",
            Geometry::Compound(compound) => return compound.check_dynamic(),
            _ => return Ok(()),
        };
        Err(Error::new(ErrorKind::Unsupported, reason))
    }

    /// The centre, half extents and radius of a rounded box that holds the shape.
    #[inline]
    pub(crate) fn rounded_box(&self) -> (Vec3, Vec3, f32) {
        self.0.rounded_box
    }

    #[inline(always)]
    pub(crate) fn is_convex(&self) -> bool {
        use ShapeKind::{Capsule, Cuboid, Cylinder, Hull, Sphere};
        matches!(self.kind(), Sphere | Capsule | Cuboid | Cylinder | Hull)
    }

    /// Whether it is a mesh or a height field.
    #[inline(always)]
    pub(crate) fn is_surface(&self) -> bool {
        matches!(self.kind(), ShapeKind::Mesh | ShapeKind::HeightField)
    }

    /// No point of the shape is farther than this from its origin.
    #[inline]
    pub(crate) fn outer_radius(&self) -> f32 {
        self.0.summary.outer_radius
    }

    /// The radius of a ball that fits about the centroid: the least child's for a compound, and zero for a surface.
    #[inline]
    pub(crate) fn inner_radius(&self) -> f32 {
        self.0.summary.inner_radius
    }

    #[inline(always)]
    pub(crate) fn geometry(&self) -> &Geometry {
        &self.0.geometry
    }

    /// What a higher layer makes of the shape, once, and keeps with it. Only one type may be kept: the water's.
    pub(crate) fn derived<T: Any + Send + Sync>(&self, make: impl FnOnce() -> T) -> &T {
        self.0.derived.get_or_init(|| Box::new(make())).downcast_ref().expect("only one type is derived")
    }

    /// A hull or a cuboid.
    #[inline(always)]
    pub(crate) fn as_hull(&self) -> Option<&Hull> {
        match self.geometry() {
            Geometry::Hull(hull) => Some(hull),
            _ => self.0.cuboid_hull.as_deref(),
        }
    }
}

impl fmt::Debug for Shape {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Shape").field("kind", &self.kind()).field("bounds", &self.bounds()).finish()
    }
}

/// Refuses the first point that is not finite or lies too far out, naming it.
pub(crate) fn check_points(name: &str, points: &[Vec3]) -> Result<()> {
    let is_allowed = |point: &Vec3| point.to_array().iter().all(|coordinate| coordinate.abs() <= MAX_SIZE);
    match points.iter().position(|point| !is_allowed(point)) {
        Some(i) => Err(Error::argument(&format!("{name}[{i}]"), points[i].to_array(), "finite, within ±1e6 m")),
        None => Ok(()),
    }
}

/// Collects a list whose size the caller chose, so that a lack of memory is an error.
pub(crate) fn try_collect<T>(items: impl ExactSizeIterator<Item = T>) -> Result<Vec<T>> {
    let mut list = Vec::new();
    list.try_reserve_exact(items.len())?;
    list.extend(items);
    Ok(list)
}

pub(crate) fn try_filled<T: Clone>(value: T, count: usize) -> Result<Vec<T>> {
    try_collect(core::iter::repeat_n(value, count))
}
