//! Makes one shape from another: levels of detail, convex parts and distance fields.
//!
//! Each works on the source's tessellation, gives its result in the source's frame, and needs no world.

mod bounding;
mod crossing;
mod decompose;
mod enclosed;
mod enclosure;
mod field;
mod mesh_distance;
mod overlap;
mod rims;
pub(crate) mod shell;
mod simplify;
#[cfg(test)]
mod tests;

pub use decompose::DecompositionDef;
pub use enclosed::{Cavities, EnclosedPart, Enclosure, Lid, Seal};

use crate::base::error::{Error, ErrorKind, Result};
use crate::base::math::{Aabb, Vec3};
use crate::base::simd::{Backend, StandardFloats, with_lanes};
use crate::geometry::shape::{Shape, ShapeKind, Surface, Triangle};

impl Shape {
    /// The convex hull of this shape, with at most `max_vertices`, from 4 to 255.
    pub fn to_hull(&self, max_vertices: usize) -> Result<Self> {
        let _floats = StandardFloats::enter();
        Self::hull_with_limit(&source(self)?.0, max_vertices)
    }
}

fn source(shape: &Shape) -> Result<(Vec<Vec3>, Vec<[u32; 3]>)> {
    if shape.kind() == ShapeKind::Plane {
        return Err(Error::new(ErrorKind::Unsupported, "a plane cannot be cooked, as it has no end"));
    }
    let (vertices, triangles) = shape.try_tessellate()?;
    if triangles.is_empty() {
        return Err(Error::invalid("the shape has no triangles to cook"));
    }
    Ok((vertices, triangles))
}

fn for_each_triangle(surface: Surface, bounds: &Aabb, visit: &mut dyn FnMut(&Triangle)) {
    with_lanes!(Backend::best(), F => surface.for_each_triangle::<F>(bounds, visit));
}
