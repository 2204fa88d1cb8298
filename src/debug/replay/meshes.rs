//! Gives each shape a mesh in the recording. Shapes that differ only in size share one, so they are drawn in one call.

use super::stream::{Tag, Words};
use crate::base::error::Result;
use crate::base::math::Vec3;
use crate::geometry::shape::{Geometry, Shape};
use std::collections::HashMap;

/// A mesh's number, and the scale at which it is drawn.
pub(super) type Look = (u32, Vec3);

/// Both maps are only ever looked up.
#[derive(Default)]
pub(super) struct Meshes {
    /// By the address of a shape, which the entry keeps alive.
    by_shape: HashMap<usize, (Shape, Look)>,
    by_content: HashMap<Words, u32>,
}

impl Meshes {
    /// Appends the shape's mesh to `out` if it is new.
    pub fn look_of(&mut self, shape: &Shape, out: &mut Words) -> Result<Look> {
        let address = core::ptr::from_ref(shape.geometry()).addr();
        if let Some(&(_, look)) = self.by_shape.get(&address) {
            return Ok(look);
        }
        let (unit, scale) = match *shape.geometry() {
            Geometry::Sphere { radius } => (Shape::sphere(1.0)?, Vec3::splat(radius)),
            Geometry::Cuboid { half_extents } => (Shape::cuboid(Vec3::ONE)?, half_extents),
            Geometry::Cylinder { radius, half_height } => {
                (Shape::cylinder(1.0, 1.0)?, Vec3::new(radius, half_height, radius))
            }
            _ => (shape.clone(), Vec3::ONE),
        };
        let next = self.by_content.len() as u32;
        let number = *self.by_content.entry(content(&unit)).or_insert_with_key(|content| {
            out.record(Tag::Mesh, content);
            next
        });
        self.by_shape.insert(address, (shape.clone(), (number, scale)));
        Ok((number, scale))
    }
}

fn content(shape: &Shape) -> Words {
    let is_round =
        matches!(shape.geometry(), Geometry::Sphere { .. } | Geometry::Capsule { .. } | Geometry::Cylinder { .. });
    let ((vertices, triangles), mut words) = (shape.tessellate(), Words::default());
    words.word(is_round.into()).word(vertices.len() as u32);
    for vertex in vertices {
        words.vector(vertex);
    }
    words.words(triangles.as_flattened());
    words
}
