//! A square of a height field: the unit that an edit replaces. Here a cell is one unit wide.

use crate::base::error::Result;
use crate::base::math::{Aabb, Vec3};
use crate::base::simd::LANES;
use crate::geometry::shape::triangle::{FRONT, crease};
use crate::geometry::shape::{Shape, Triangle};
use crate::geometry::tree::PackedTree;

/// Cells along a block's side.
pub(super) const SIDE: usize = 32;
/// Cells along a tile's side. A tile is a leaf of the block's tree, and each of its rows is eight triangles.
pub(super) const TILE: usize = LANES / 2;
/// The steps in x and z from a cell to the corners of its two triangles.
pub(super) const CORNERS: [[[usize; 2]; 3]; 2] = [[[0, 0], [0, 1], [1, 1]], [[0, 0], [1, 1], [1, 0]]];

/// Where a block's contents come from. It is asked about places up to one step outside the field too.
pub(super) trait Source {
    fn height(&self, x: usize, z: usize) -> f32;
    /// A hole, outside the field.
    fn material(&self, x: usize, z: usize) -> u16;
}

pub(super) struct HeightBlock {
    /// The x and z of its first cell.
    pub origin: [usize; 2],
    /// By z, then x.
    pub heights: [[f32; SIDE + 1]; SIDE + 1],
    pub materials: [[u16; SIDE]; SIDE],
    /// Three bits for each of a cell's triangles.
    active_edges: [[u8; SIDE]; SIDE],
    pub tree: PackedTree,
    /// The first cell of each leaf of the tree.
    pub tiles: Vec<[u8; 2]>,
    pub bounds: Aabb,
}

impl HeightBlock {
    /// `spacing` is the shape of a cell, which decides what counts as a crease.
    pub fn new(source: &impl Source, origin: [usize; 2], spacing: Vec3) -> Result<Self> {
        use core::array::from_fn;
        let [left, back] = origin;
        let heights: [[f32; SIDE + 1]; SIDE + 1] = from_fn(|z| from_fn(|x| source.height(left + x, back + z)));
        let materials: [[u16; SIDE]; SIDE] = from_fn(|z| from_fn(|x| source.material(left + x, back + z)));
        let active_edges = from_fn(|z| from_fn(|x| active_edges(source, left + x, back + z, spacing)));

        let (mut tiles, mut boxes) = (Vec::new(), Vec::new());
        for [x, z] in square([0, 0], SIDE / TILE).map(|tile| tile.map(|step| step * TILE)) {
            let solid = square([x, z], TILE).filter(|&[x, z]| materials[z][x] != Shape::HOLE);
            let samples = solid.flat_map(|cell| square(cell, 2));
            let bounds =
                Aabb::enclosing(samples.map(|[x, z]| Vec3::new((left + x) as f32, heights[z][x], (back + z) as f32)));
            if bounds != Aabb::EMPTY {
                tiles.push([x as u8, z as u8]);
                boxes.push(bounds);
            }
        }
        let (tree, order) = PackedTree::build(&boxes, 1)?;
        let tiles = order.into_iter().map(|tile| tiles[tile as usize]).collect();
        Ok(Self { origin, heights, materials, active_edges, bounds: tree.bounds(), tree, tiles })
    }

    #[inline(always)]
    pub fn sample(&self, x: usize, z: usize) -> Vec3 {
        Vec3::new((self.origin[0] + x) as f32, self.heights[z][x], (self.origin[1] + z) as f32)
    }

    #[inline(always)]
    pub fn corners(&self, x: usize, z: usize, half: usize) -> [Vec3; 3] {
        let [a, b, c] = CORNERS[half];
        [self.sample(x + a[0], z + a[1]), self.sample(x + b[0], z + b[1]), self.sample(x + c[0], z + c[1])]
    }

    /// One half of a cell, in a field that is `width` cells wide.
    #[inline(always)]
    pub fn triangle(&self, x: usize, z: usize, half: usize, width: usize) -> Triangle {
        Triangle {
            vertices: self.corners(x, z, half),
            index: (2 * ((self.origin[1] + z) * width + self.origin[0] + x) + half) as u32,
            material: self.materials[z][x],
            active_edges: self.active_edges[z][x] >> (3 * half) & 7,
            active_back_edges: 0,
        }
    }

    /// Two bits for each cell of a tile's row that is not a hole.
    #[inline(always)]
    pub fn lanes(&self, x: usize, z: usize) -> u32 {
        (0..TILE)
            .fold(0, |lanes, step| lanes | (3 * u32::from(self.materials[z][x + step] != Shape::HOLE)) << (2 * step))
    }
}

/// The places of a square, row by row.
pub(super) fn square([left, back]: [usize; 2], side: usize) -> impl Iterator<Item = [usize; 2]> {
    (back..back + side).flat_map(move |z| (left..left + side).map(move |x| [x, z]))
}

fn active_edges(source: &impl Source, x: usize, z: usize, spacing: Vec3) -> u8 {
    /// For each edge of each half: the step to the cell across it, and to the far corner of the triangle there.
    const ACROSS: [[([isize; 2], [isize; 2]); 3]; 2] = [
        [([-1, 0], [-1, 0]), ([0, 1], [1, 2]), ([0, 0], [1, 0])],
        [([0, 0], [0, 1]), ([1, 0], [2, 1]), ([0, -1], [0, -1])],
    ];
    let is_hole =
        |[dx, dz]: [isize; 2]| source.material(x.wrapping_add_signed(dx), z.wrapping_add_signed(dz)) == Shape::HOLE;
    let point = |[dx, dz]: [isize; 2]| {
        Vec3::new(dx as f32, source.height(x.wrapping_add_signed(dx), z.wrapping_add_signed(dz)), dz as f32)
            .scaled(spacing)
    };
    if is_hole([0, 0]) {
        return 0;
    }
    let mut active = 0;
    for (half, corners) in CORNERS.iter().enumerate() {
        let corners = corners.map(|corner| point(corner.map(|step| step as isize)));
        for (edge, &(cell, far)) in ACROSS[half].iter().enumerate() {
            let fold = || crease([corners[edge], corners[(edge + 1) % 3], corners[(edge + 2) % 3], point(far)], 0.0);
            active |= u8::from(is_hole(cell) || fold() & FRONT != 0) << (3 * half + edge);
        }
    }
    active
}
