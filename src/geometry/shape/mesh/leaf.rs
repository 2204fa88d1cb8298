//! A mesh's triangles, eight to four cache lines.

use crate::base::error::Result;
use crate::base::math::{Aabb, Vec3};
use crate::base::simd::{F8, LANES, Lanes, gather_pages};
use crate::geometry::kernel::refit::Aabb8;
use crate::geometry::shape::triangle::corners_of;
use crate::geometry::shape::{Triangle, extremes_of};

pub(super) const NOT_SPILLED: u32 = u32::MAX;

/// Triangles that are near each other share most of their vertices, so a leaf lists each once.
#[derive(Clone, Copy, Default)]
#[repr(C, align(64))]
pub(super) struct Leaf {
    pub vertices: [Vec3<F8>; 2],
    /// For each corner and lane, its place among the vertices.
    pub corners: [[u8; LANES]; 3],
    /// If 16 vertices are too few, the first two corners are stored in order, and this finds the third.
    pub spill: u32,
    pub lanes: u8,
    /// The lanes that are not slivers.
    pub sound_lanes: u8,
    /// The user's.
    pub indices: [u32; LANES],
}

#[derive(Default)]
pub(super) struct MeshLeaves {
    pub leaves: Vec<Leaf>,
    pub spills: Vec<Vec3<F8>>,
    /// For each leaf, unless the mesh has none.
    pub materials: Vec<[u16; LANES]>,
}

/// A triangle on its way into a leaf.
#[derive(Clone, Copy)]
pub(super) struct LeafTriangle {
    pub vertices: [u32; 3],
    pub index: u32,
    pub is_sliver: bool,
}

impl LeafTriangle {
    #[inline]
    pub fn corners(&self, vertices: &[Vec3]) -> [Vec3; 3] {
        corners_of(vertices, self.vertices)
    }
}

impl MeshLeaves {
    /// Each group is one to eight faces. `materials` is empty, or has one for each of the user's indices.
    pub fn pack<'a>(
        groups: impl ExactSizeIterator<Item = &'a [LeafTriangle]>,
        vertices: &[Vec3],
        materials: &[u16],
    ) -> Result<Self> {
        let mut packed = Self::default();
        packed.leaves.try_reserve_exact(groups.len())?;
        packed.materials.try_reserve_exact(if materials.is_empty() { 0 } else { groups.len() })?;
        for group in groups {
            let faces: [&LeafTriangle; LANES] = core::array::from_fn(|lane| &group[lane.min(group.len() - 1)]);
            let mut leaf = match Leaf::sharing_vertices(&faces, vertices) {
                Some(leaf) => leaf,
                None => packed.spilled(&faces, vertices)?,
            };
            leaf.indices = faces.map(|face| face.index);
            for (lane, face) in group.iter().enumerate() {
                leaf.lanes |= 1 << lane;
                leaf.sound_lanes |= u8::from(!face.is_sliver) << lane;
            }
            packed.leaves.push(leaf);
            if !materials.is_empty() {
                packed.materials.push(faces.map(|face| materials[face.index as usize]));
            }
        }
        packed.spills.shrink_to_fit();
        gather_pages(&packed.leaves);
        Ok(packed)
    }

    fn spilled(&mut self, faces: &[&LeafTriangle; LANES], vertices: &[Vec3]) -> Result<Leaf> {
        let mut blocks = [Vec3::<F8>::default(); 3];
        for (lane, face) in faces.iter().enumerate() {
            blocks.iter_mut().zip(face.corners(vertices)).for_each(|(block, corner)| block.set_lane(lane, corner));
        }
        let spill = self.spills.len() as u32;
        self.spills.try_reserve(1)?;
        self.spills.push(blocks[2]);
        Ok(Leaf { vertices: [blocks[0], blocks[1]], corners: Leaf::CORNERS_IN_ORDER, spill, ..Leaf::default() })
    }

    #[inline(always)]
    pub fn corners<F: Lanes>(&self, leaf: u32) -> [Vec3<F>; 3] {
        let leaf = &self.leaves[leaf as usize];
        let third = if leaf.spill == NOT_SPILLED { leaf.corner(2) } else { self.spills[leaf.spill as usize].load() };
        [leaf.corner(0), leaf.corner(1), third]
    }

    #[inline(always)]
    pub fn lanes(&self, leaf: u32) -> u32 {
        self.leaves[leaf as usize].lanes.into()
    }

    #[inline(always)]
    pub fn sound_lanes(&self, leaf: u32) -> u32 {
        self.leaves[leaf as usize].sound_lanes.into()
    }

    /// A bit for each lane whose triangle's bounds overlap `bounds`.
    #[inline(always)]
    pub fn overlapping<F: Lanes>(&self, leaf: u32, bounds: &Aabb) -> u32 {
        let (min, max) = extremes_of(self.corners::<F>(leaf));
        Aabb8 { min: min.store(), max: max.store() }.overlaps::<F>(bounds)
    }

    #[inline(always)]
    pub fn triangle(&self, index: u32, lane: usize) -> Triangle {
        let (leaf, lane) = (&self.leaves[index as usize], lane % LANES);
        let vertex = |corner: usize| {
            let place = usize::from(leaf.corners[corner][lane]);
            leaf.vertices.get(place / LANES).unwrap_or_else(|| &self.spills[leaf.spill as usize]).lane(place % LANES)
        };
        let (index, material) = self.labels(index, lane);
        Triangle { vertices: [vertex(0), vertex(1), vertex(2)], index, material }
    }

    #[inline(always)]
    pub fn labels(&self, leaf: u32, lane: usize) -> (u32, u16) {
        let material = self.materials.get(leaf as usize).map_or(0, |materials| materials[lane % LANES]);
        (self.leaves[leaf as usize].indices[lane % LANES], material)
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.leaves[..]) + size_of_val(&self.spills[..]) + size_of_val(&self.materials[..])
    }
}

impl Leaf {
    /// Those of a leaf that has spilled.
    pub const CORNERS_IN_ORDER: [[u8; LANES]; 3] =
        [[0, 1, 2, 3, 4, 5, 6, 7], [8, 9, 10, 11, 12, 13, 14, 15], [16, 17, 18, 19, 20, 21, 22, 23]];

    fn sharing_vertices(faces: &[&LeafTriangle; LANES], vertices: &[Vec3]) -> Option<Self> {
        let mut leaf = Self { spill: NOT_SPILLED, ..Self::default() };
        let (mut listed, mut count) = ([0; 2 * LANES], 0);
        for (lane, face) in faces.iter().enumerate() {
            for (corner, &vertex) in face.vertices.iter().enumerate() {
                let place = listed[..count].iter().position(|&other| other == vertex).unwrap_or(count);
                if place == count {
                    *listed.get_mut(place)? = vertex;
                    leaf.vertices[place / LANES].set_lane(place % LANES, vertices[vertex as usize]);
                    count += 1;
                }
                leaf.corners[corner][lane] = place as u8;
            }
        }
        Some(leaf)
    }

    #[inline(always)]
    fn corner<F: Lanes>(&self, corner: usize) -> Vec3<F> {
        let ([low, high], places) = (&self.vertices, &self.corners[corner]);
        Vec3::new(
            F::lookup([&low.x, &high.x], places),
            F::lookup([&low.y, &high.y], places),
            F::lookup([&low.z, &high.z], places),
        )
    }
}
