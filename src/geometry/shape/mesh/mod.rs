//! Triangle meshes.

mod build;
mod edges;
mod leaf;
mod report;
mod stored;
mod weld;

pub use build::MeshDef;
pub use report::MeshReport;

use super::mass::Solid;
use super::summary::ShapeSummary;
use super::{Scale, Triangle};
use crate::base::math::{Aabb, Vec3};
use crate::base::simd::{ItemPlaces, Lanes, set_bits};
use crate::geometry::tree::{Cast, PackedTree};
use leaf::MeshLeaves;
use std::sync::Arc;

pub(crate) struct Mesh {
    cooked: Arc<CookedMesh>,
    scale: Scale,
}

/// What every scale of a mesh shares.
struct CookedMesh {
    tree: PackedTree,
    leaves: MeshLeaves,
    two_sided: bool,
    solid: Solid,
    report: MeshReport,
}

impl Mesh {
    /// Over the unscaled leaves.
    #[inline(always)]
    pub fn tree(&self) -> &PackedTree {
        &self.cooked.tree
    }

    #[inline(always)]
    pub fn scale(&self) -> &Scale {
        &self.scale
    }

    #[inline(always)]
    pub fn two_sided(&self) -> bool {
        self.cooked.two_sided
    }

    /// See [`Surface::leaf_corners`](super::Surface::leaf_corners).
    #[inline(always)]
    pub fn leaf_corners<F: Lanes>(&self, leaf: u32) -> [Vec3<F>; 3] {
        self.cooked.leaves.corners(leaf)
    }

    /// A bit for each lane of the leaf that is not spare.
    #[inline(always)]
    pub fn leaf_lanes(&self, leaf: u32) -> u32 {
        self.cooked.leaves.lanes(leaf)
    }

    /// A bit for each lane of the leaf that is neither spare nor a sliver.
    #[inline(always)]
    pub fn sound_lanes(&self, leaf: u32) -> u32 {
        self.cooked.leaves.sound_lanes(leaf)
    }

    #[inline(always)]
    pub fn leaf_places(&self) -> ItemPlaces {
        ItemPlaces::of(&self.cooked.leaves.leaves)
    }

    #[inline(always)]
    pub fn prefetch(&self, leaf: u32) {
        self.leaf_places().prefetch(leaf);
    }

    /// Visits leaves as its tree's cast does.
    #[inline(always)]
    pub fn cast<F: Lanes>(&self, stored: &Cast, max_t: f32, visit: impl FnMut(u32, f32) -> f32) {
        self.tree().cast_far::<F>(stored, max_t, |leaf| self.prefetch(leaf), visit);
    }

    #[inline(always)]
    pub fn triangle(&self, leaf: u32, lane: usize) -> Triangle {
        self.scale.triangle(self.cooked.leaves.triangle(leaf, lane))
    }

    /// A triangle's index and its material.
    #[inline(always)]
    pub fn labels(&self, leaf: u32, lane: usize) -> (u32, u16) {
        self.cooked.leaves.labels(leaf, lane)
    }

    /// Passes over slivers: their normals are noise, and their neighbours cover for them.
    #[inline(always)]
    pub fn for_each_triangle<F: Lanes>(&self, bounds: &Aabb, mut visit: impl FnMut(&Triangle)) {
        let (bounds, leaves) = (self.scale.stored_bounds(bounds), &self.cooked.leaves);
        self.tree().overlap::<F>(
            &bounds,
            #[inline(always)]
            |leaf| {
                for lane in set_bits(leaves.overlapping::<F>(leaf, &bounds) & leaves.sound_lanes(leaf)) {
                    visit(&self.triangle(leaf, lane));
                }
                true
            },
        );
    }

    /// All of them, slivers too, in the order of the leaves.
    pub fn triangles(&self) -> Vec<Triangle> {
        let leaves = 0..self.tree().leaf_count() as u32;
        leaves.flat_map(|leaf| set_bits(self.leaf_lanes(leaf)).map(move |lane| self.triangle(leaf, lane))).collect()
    }

    pub(super) fn scaled(&self, scale: Vec3) -> Self {
        Self { cooked: self.cooked.clone(), scale: self.scale.then(scale) }
    }

    pub(super) fn unscaled(&self) -> Self {
        Self { cooked: self.cooked.clone(), scale: Scale::new(Vec3::ONE) }
    }

    pub(super) fn summary(&self) -> ShapeSummary {
        ShapeSummary::boxed(self.scale.bounds(&self.tree().bounds()), self.cooked.solid.scaled(self.scale.factors))
    }
}
