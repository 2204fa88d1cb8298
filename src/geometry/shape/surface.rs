//! Meshes and height fields as one thing: leaves of up to eight triangles, under a scale.

use super::{Geometry, HeightField, Mesh, Scale, Shape, Triangle};
use crate::base::math::{Aabb, Vec3};
use crate::base::simd::Lanes;
use crate::geometry::tree::Cast;

#[derive(Clone, Copy)]
pub(crate) enum Surface<'a> {
    Mesh(&'a Mesh),
    HeightField(&'a HeightField),
}

impl Surface<'_> {
    #[inline(always)]
    pub fn two_sided(&self) -> bool {
        matches!(self, Self::Mesh(mesh) if mesh.two_sided())
    }

    /// Takes stored coordinates to the shape's frame. It may mirror.
    #[inline(always)]
    pub fn scale(&self) -> Vec3 {
        match self {
            Self::Mesh(mesh) => mesh.scale().factors,
            Self::HeightField(field) => field.scale().factors,
        }
    }

    /// Visits each triangle, slivers aside, whose bounds overlap `bounds`. Both are in the shape's frame.
    #[inline(always)]
    pub fn for_each_triangle<F: Lanes>(&self, bounds: &Aabb, mut visit: impl FnMut(&Triangle)) {
        match self {
            Self::Mesh(mesh) => mesh.for_each_triangle::<F>(bounds, &mut visit),
            Self::HeightField(field) => field.for_each_triangle(bounds, &mut visit),
        }
    }

    /// The same path among the unscaled corners.
    #[inline(always)]
    pub fn stored_cast(&self, cast: &Cast) -> Cast {
        match self {
            Self::Mesh(mesh) => mesh.scale().stored_cast(cast),
            Self::HeightField(field) => field.scale().stored_cast(cast),
        }
    }

    /// All of them, slivers too, in the order of the user's indices.
    pub fn triangles(&self) -> Vec<Triangle> {
        let mut triangles = match self {
            Self::Mesh(mesh) => mesh.triangles(),
            Self::HeightField(field) => field.triangles(),
        };
        triangles.sort_unstable_by_key(|triangle| triangle.index);
        triangles
    }

    /// Visits leaves as a tree's cast does. `cast` is in the shape's frame.
    #[inline(always)]
    pub fn cast<F: Lanes>(&self, cast: &Cast, max_t: f32, visit: impl FnMut(u32, f32) -> f32) {
        match self {
            Self::Mesh(mesh) => mesh.cast::<F>(&mesh.scale().stored_cast(cast), max_t, visit),
            Self::HeightField(field) => field.cast::<F>(&field.scale().stored_cast(cast), max_t, visit),
        }
    }

    /// Visits leaves as a tree's search does. The point and every distance are in the shape's frame.
    #[inline(always)]
    pub fn nearest<F: Lanes>(&self, point: Vec3, max_distance: f32, mut visit: impl FnMut(u32, f32) -> f32) {
        let scale = Scale::new(self.scale());
        let (point, stretch) = (point.scaled(scale.inverse), scale.inverse.abs().greatest());
        let mut limit = max_distance;
        let visit = inlined(
            #[inline(always)]
            |leaf, _| {
                limit = visit(leaf, limit);
                limit * stretch
            },
        );
        match self {
            Self::Mesh(mesh) => mesh.tree().nearest::<F>(point, max_distance * stretch, visit),
            Self::HeightField(field) => field.nearest::<F>(point, max_distance * stretch, visit),
        }
    }

    /// The unscaled corners of a leaf's triangles, counter-clockwise from the front. Spare lanes repeat a triangle.
    #[inline(always)]
    pub fn leaf_corners<F: Lanes>(&self, leaf: u32) -> [Vec3<F>; 3] {
        match self {
            Self::Mesh(mesh) => mesh.leaf_corners(leaf),
            Self::HeightField(field) => field.leaf_corners(leaf),
        }
    }

    /// A bit for each lane of the leaf that is not spare.
    #[inline(always)]
    pub fn leaf_lanes(&self, leaf: u32) -> u32 {
        match self {
            Self::Mesh(mesh) => mesh.leaf_lanes(leaf),
            Self::HeightField(field) => field.leaf_lanes(leaf),
        }
    }

    #[inline(always)]
    pub fn triangle(&self, leaf: u32, lane: usize) -> Triangle {
        match self {
            Self::Mesh(mesh) => mesh.triangle(leaf, lane),
            Self::HeightField(field) => field.triangle(leaf, lane),
        }
    }
}

/// A closure takes an attribute only as an argument.
#[inline(always)]
fn inlined<V: FnMut(u32, f32) -> f32>(visit: V) -> V {
    visit
}

impl Shape {
    #[inline(always)]
    pub(crate) fn as_surface(&self) -> Option<Surface<'_>> {
        match self.geometry() {
            Geometry::Mesh(mesh) => Some(Surface::Mesh(mesh)),
            Geometry::HeightField(field) => Some(Surface::HeightField(field)),
            _ => None,
        }
    }
}
