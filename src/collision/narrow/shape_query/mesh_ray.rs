//! A ray's search for the first triangle of a mesh that it passes through.

use super::surface::Shear;
use super::walk::tree_limit;
use super::{QueryTouch, ShapeQuery};
use crate::base::math::{Pose, Position};
use crate::base::simd::{Backend, Lanes, set_bits};
use crate::geometry::shape::{Mesh, Shape};
use crate::geometry::tree::Cast;

/// It is shown the leaves of the mesh's tree, in any order.
#[derive(Clone, Copy)]
pub(crate) struct MeshRay<'a> {
    mesh: &'a Mesh,
    backend: Backend,
    /// In the mesh's frame.
    origin: Position,
    direction: Position,
    back_faces: bool,
    shear: Shear,
    /// It meets nothing before this, and its cast starts there.
    start: f64,
    limit: f64,
    /// The leaf, the lane and the user's index of the triangle at `limit`.
    pierced: Option<(u32, u8, u32)>,
}

impl<'a> MeshRay<'a> {
    /// With its cast for the tree, unless it stays clear of the mesh.
    #[inline(always)]
    pub fn new(ray: &ShapeQuery, (shape, mesh, pose): (&Shape, &'a Mesh, &Pose), limit: f64) -> Option<(Self, Cast)> {
        let (local, size) = (ray.seen_from(pose), shape.outer_radius());
        let start = local.approach_to_ball(size, limit)?;
        let cast = mesh.scale().stored_cast(&local.blurred_ray(size, start));
        let ShapeQuery { backend, pose: Pose { position: origin, .. }, direction, back_faces, .. } = local;
        let shear = Shear::new(&cast);
        Some((Self { mesh, backend, origin, direction, back_faces, shear, start, limit, pierced: None }, cast))
    }

    /// How far its cast need go.
    #[inline(always)]
    pub fn max_t(&self) -> f32 {
        tree_limit(self.limit - self.start)
    }

    /// Returns [`MeshRay::max_t`].
    #[inline(always)]
    pub fn visit<F: Lanes>(&mut self, leaf: u32) -> f32 {
        let crossed = self.shear.crossed(self.shear.turned::<F>(self.mesh.leaf_corners(leaf)));
        for lane in set_bits(crossed & self.mesh.leaf_lanes(leaf)) {
            let (triangle, first) = (self.mesh.triangle(leaf, lane), self.pierced.map(|(.., index)| index));
            if let Some(distance) = self.ray().distance_if_first(self.mesh, &triangle, self.limit, first) {
                (self.pierced, self.limit) = (Some((leaf, lane as u8, triangle.index)), distance);
            }
        }
        self.max_t()
    }

    /// The mesh is at `pose`.
    #[inline(always)]
    pub fn touch(&self, pose: &Pose) -> Option<QueryTouch> {
        let (leaf, lane, _) = self.pierced?;
        Some(self.ray().touch_at(&self.mesh.triangle(leaf, lane.into()), self.limit).placed(pose))
    }

    #[inline(always)]
    fn ray(&self) -> ShapeQuery<'static> {
        ShapeQuery::ray(self.backend, Pose::at(self.origin), self.direction, self.back_faces)
    }
}
