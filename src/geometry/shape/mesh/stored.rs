//! A cooked mesh as it is stored: its leaves, and its tree.

use super::leaf::{Leaf, MeshLeaves, NOT_SPILLED};
use super::{CookedMesh, Mesh, MeshReport};
use crate::base::error::Result;
use crate::base::math::{Aabb, Vec3};
use crate::base::simd::{F8, LANES, gather_pages};
use crate::base::stored::{Reader, Stored, require, stored_structs};
use crate::geometry::shape::{MAX_SIZE, Scale, Shape, Solid};
use crate::geometry::tree::PackedTree;
use std::sync::Arc;

stored_structs!(Solid { volume, centroid, spread });

/// The fewest bytes of a stored leaf.
const LEAST_LEAF: usize = 3 + 3 * size_of::<Vec3>() + 7;

/// Without its scale.
impl Stored for Mesh {
    fn put(&self, bytes: &mut Vec<u8>) {
        let CookedMesh { tree, leaves, two_sided, solid, report } = &*self.cooked;
        let MeshReport {
            welded_vertices, degenerate_triangles, open_edges, non_manifold_edges, inverted_edges, ..
        } = *report;
        [*two_sided, !leaves.materials.is_empty(), report.is_closed, report.is_inside_out].put(bytes);
        [welded_vertices, degenerate_triangles, open_edges, non_manifold_edges, inverted_edges].put(bytes);
        (*solid, leaves.leaves.len() as u32).put(bytes);
        (0..leaves.leaves.len()).for_each(|index| leaves.put_leaf(index, bytes));
        tree.put(bytes);
    }

    fn take(from: &mut Reader) -> Result<Self> {
        let [two_sided, has_materials, is_closed, is_inside_out] = from.field("flags")?;
        let [welded_vertices, degenerate_triangles, open_edges, non_manifold_edges, inverted_edges] =
            from.field("report")?;
        let (solid, count): (Solid, _) = (from.field("solid")?, from.count()?);
        require(
            solid.volume >= 0.0 && solid.volume.is_finite() && solid.spread.is_finite(),
            "the mesh's volume is wrong",
        )?;
        require(solid.centroid.abs().greatest() <= 1e3 * MAX_SIZE, "the mesh's centroid is too far out")?;
        let (mut leaves, mut boxes) = (MeshLeaves::default(), Vec::new());
        require(
            count <= Shape::MAX_TRIANGLES.min(from.len() / LEAST_LEAF),
            "the mesh has more leaves than bytes for them",
        )?;
        leaves.leaves.try_reserve_exact(count)?;
        leaves.materials.try_reserve_exact(if has_materials { count } else { 0 })?;
        boxes.try_reserve_exact(count)?;
        for _ in 0..count {
            boxes.push(leaves.take_leaf(from, has_materials)?);
        }
        leaves.spills.shrink_to_fit();
        gather_pages(&leaves.leaves);
        let (tree, triangles) = (PackedTree::take(from, &boxes)?, boxes.iter().map(|leaf| leaf.1).sum());
        let slivers = triangles - leaves.leaves.iter().map(|leaf| leaf.sound_lanes.count_ones()).sum::<u32>();
        let bytes = size_of::<CookedMesh>() + tree.bytes() + leaves.bytes();
        let report = MeshReport {
            triangles,
            welded_vertices,
            degenerate_triangles,
            slivers,
            open_edges,
            non_manifold_edges,
            inverted_edges,
            is_closed,
            is_inside_out,
            bytes,
        };
        Ok(Self {
            cooked: Arc::new(CookedMesh { tree, leaves, two_sided, solid, report }),
            scale: Scale::new(Vec3::ONE),
        })
    }
}

impl MeshLeaves {
    /// How many vertices and triangles it has, and a bit for each of those that is no sliver. Then the vertices; and
    /// for each triangle its corners among them, the user's index, and any material.
    fn put_leaf(&self, index: usize, bytes: &mut Vec<u8>) {
        let leaf = &self.leaves[index];
        let vertices = leaf.corners.as_flattened().iter().fold(0, |count, &place| count.max(place + 1));
        [vertices, leaf.lanes.count_ones() as u8, leaf.sound_lanes].put(bytes);
        for place in 0..usize::from(vertices) {
            leaf.vertices
                .get(place / LANES)
                .unwrap_or_else(|| &self.spills[leaf.spill as usize])
                .lane(place % LANES)
                .put(bytes);
        }
        for lane in 0..leaf.lanes.count_ones() as usize {
            (leaf.corners.map(|places| places[lane]), leaf.indices[lane]).put(bytes);
            self.materials.get(index).into_iter().for_each(|materials| materials[lane].put(bytes));
        }
    }

    /// Returns its box, and how many triangles it has.
    #[inline]
    fn take_leaf(&mut self, from: &mut Reader, has_materials: bool) -> Result<(Aabb, u32)> {
        let [vertices, triangles, sound_lanes]: [u8; 3] = from.take()?;
        let (vertices, triangles) = (usize::from(vertices), usize::from(triangles));
        require((3..=3 * LANES).contains(&vertices) && (1..=LANES).contains(&triangles), "a leaf has a wrong count")?;
        let (mut blocks, mut bounds) = ([Vec3::<F8>::default(); 3], Aabb::EMPTY);
        for place in 0..vertices {
            let vertex = Vec3::new(from.take()?, from.take()?, from.take()?);
            blocks[place / LANES].set_lane(place % LANES, vertex);
            bounds = Aabb::new(bounds.min.min(vertex), bounds.max.max(vertex));
        }
        let (lanes, mut materials) = (((1u32 << triangles) - 1) as u8, [0; LANES]);
        let mut leaf =
            Leaf { vertices: [blocks[0], blocks[1]], spill: NOT_SPILLED, lanes, sound_lanes, ..Leaf::default() };
        let (mut corners, mut index, mut material) = ([0; 3], 0, 0);
        for lane in 0..LANES {
            // The spare lanes repeat the last triangle.
            if lane < triangles {
                (corners, index) = ([from.take()?, from.take()?, from.take()?], from.take()?);
                material = if has_materials { from.take()? } else { 0 };
            }
            (0..3).for_each(|corner| leaf.corners[corner][lane] = corners[corner]);
            (leaf.indices[lane], materials[lane]) = (index, material);
        }
        let is_named = leaf.corners.as_flattened().iter().all(|&place| usize::from(place) < vertices);
        let is_near = bounds.min.abs().max(bounds.max.abs()).greatest() <= MAX_SIZE;
        let is_counted = leaf.indices.iter().all(|&index| (index as usize) < Shape::MAX_TRIANGLES);
        require(is_named && is_near && is_counted && sound_lanes & !lanes == 0, "a leaf's triangles are wrong")?;
        if vertices > 2 * LANES {
            // Each corner then has a block of its own.
            let is_in_order =
                (0..3 * triangles).all(|at| usize::from(leaf.corners[at % 3][at / 3]) == at % 3 * LANES + at / 3);
            require(is_in_order && vertices == 3 * LANES, "a leaf's corners are out of order")?;
            (leaf.spill, leaf.corners) = (self.spills.len() as u32, Leaf::CORNERS_IN_ORDER);
            self.spills.try_reserve(1)?;
            self.spills.push(blocks[2]);
        }
        self.leaves.push(leaf);
        self.materials.extend(has_materials.then_some(materials));
        Ok((bounds, triangles as u32))
    }
}
