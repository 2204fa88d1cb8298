//! A square of a height field: the unit that an edit replaces. Here a cell is one unit wide.

use crate::base::error::Result;
use crate::base::math::{Aabb, Vec3};
use crate::base::simd::LANES;
use crate::geometry::shape::{Shape, Triangle};
use crate::geometry::tree::PackedTree;

/// Cells along a block's side.
pub(super) const SIDE: usize = 32;
/// Cells along a tile's side. A tile is a leaf of the block's tree, and each of its rows is eight triangles.
pub(super) const TILE: usize = LANES / 2;
/// The steps in x and z from a cell to the corners of its two triangles.
pub(super) const CORNERS: [[[usize; 2]; 3]; 2] = [[[0, 0], [0, 1], [1, 1]], [[0, 0], [1, 1], [1, 0]]];

/// Where a block's contents come from. It is asked about places past the field too.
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
    pub tree: PackedTree,
    /// The first cell of each leaf of the tree.
    pub tiles: Vec<[u8; 2]>,
    pub bounds: Aabb,
}

impl HeightBlock {
    pub fn new(source: &impl Source, origin: [usize; 2]) -> Result<Self> {
        use core::array::from_fn;
        let [left, back] = origin;
        let heights: [[f32; SIDE + 1]; SIDE + 1] = from_fn(|z| from_fn(|x| source.height(left + x, back + z)));
        let materials: [[u16; SIDE]; SIDE] = from_fn(|z| from_fn(|x| source.material(left + x, back + z)));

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
        Ok(Self { origin, heights, materials, bounds: tree.bounds(), tree, tiles })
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
