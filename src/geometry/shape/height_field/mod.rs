//! Terrain on a regular grid, in blocks that edited copies share.

mod block;
mod build;

pub use build::{HeightFieldDef, HeightFieldEdit};

use super::mass::Solid;
use super::summary::ShapeSummary;
use super::{Scale, Shape, Triangle};
use crate::base::math::{Aabb, Vec3};
use crate::base::simd::{F8, LANES, Lanes, Real};
use crate::geometry::tree::{Cast, PackedTree};
use block::{CORNERS, HeightBlock, SIDE, TILE};
use core::ops::Range;
use std::sync::Arc;

/// In cells: the most, along x and z together, that a cast covers if it is to do without the trees.
const SHORT_CAST: f32 = 3.0;
const WHOLE_ROW: u32 = (1 << LANES) - 1;
const PLACES: [[u8; LANES]; 3] = [places_of(0, WHOLE_ROW), places_of(1, WHOLE_ROW), places_of(2, WHOLE_ROW)];

/// Eight cells in a row.
pub(crate) struct Strip<'a> {
    field: &'a HeightField,
    block: &'a HeightBlock,
    /// Within the block.
    first: [usize; 2],
    /// Those that were asked for.
    pub lanes: u32,
}

/// A leaf is a row of a tile. Its number is that of its first cell, counted block by block.
pub(crate) struct HeightField {
    blocks: Arc<Blocks>,
    /// Includes the spacing.
    scale: Scale,
}

struct Blocks {
    /// Along x and z.
    cells: [usize; 2],
    /// The number of blocks along x.
    across: usize,
    blocks: Vec<Arc<HeightBlock>>,
    /// Over the blocks that are not all holes.
    tree: PackedTree,
    /// The block of each leaf of the tree.
    order: Vec<u32>,
}

impl Blocks {
    fn containing(&self, x: usize, z: usize) -> &HeightBlock {
        &self.blocks[z.min(self.cells[1] - 1) / SIDE * self.across + x.min(self.cells[0] - 1) / SIDE]
    }

    fn height(&self, x: usize, z: usize) -> f32 {
        let block = self.containing(x, z);
        block.heights[z - block.origin[1]][x - block.origin[0]]
    }

    fn material(&self, x: usize, z: usize) -> u16 {
        self.containing(x, z).materials[z % SIDE][x % SIDE]
    }
}

/// The order in which to walk the trees.
#[derive(Clone, Copy)]
enum Walk<'a> {
    Along(&'a Cast),
    Around(Vec3),
}

impl Walk<'_> {
    #[inline(always)]
    fn through<F: Lanes>(self, tree: &PackedTree, limit: f32, visit: impl FnMut(u32, f32) -> f32) {
        match self {
            Self::Along(cast) => tree.cast::<F>(cast, limit, visit),
            Self::Around(point) => tree.nearest::<F>(point, limit, visit),
        }
    }
}

impl HeightField {
    #[inline(always)]
    pub fn scale(&self) -> &Scale {
        &self.scale
    }

    #[inline(always)]
    pub fn for_each_triangle(&self, bounds: &Aabb, mut visit: impl FnMut(&Triangle)) {
        let (Aabb { min, max }, Blocks { cells, across, blocks, .. }) =
            (self.scale.stored_bounds(bounds), &*self.blocks);
        let (along_x, along_z) = (cells_between(min.x, max.x, cells[0]), cells_between(min.z, max.z, cells[1]));
        for z in along_z {
            for x in along_x.clone() {
                let (block, x, z) = (&blocks[z / SIDE * across + x / SIDE], x % SIDE, z % SIDE);
                for half in 0..2 {
                    let [a, b, c] = block.corners(x, z, half);
                    let heights = Vec3::new(a.y, b.y, c.y);
                    if heights.greatest() >= min.y && heights.least() <= max.y && block.materials[z][x] != Shape::HOLE {
                        visit(&self.scale.triangle(block.triangle(x, z, half, cells[0])));
                    }
                }
            }
        }
    }

    /// Visits the cells under and over `bounds`, row by row.
    #[inline(always)]
    pub fn for_each_strip(&self, bounds: &Aabb, mut visit: impl FnMut(&Strip)) {
        let (Aabb { min, max }, Blocks { cells, across, blocks, .. }) =
            (self.scale.stored_bounds(bounds), &*self.blocks);
        let along_x = cells_between(min.x, max.x, cells[0]);
        for z in cells_between(min.z, max.z, cells[1]) {
            let mut x = along_x.start;
            while x < along_x.end {
                let (block, first) = (&*blocks[z / SIDE * across + x / SIDE], (x % SIDE).min(SIDE - LANES));
                let (skipped, count) = (x % SIDE - first, (along_x.end - x).min(first + LANES - x % SIDE));
                visit(&Strip { field: self, block, first: [first, z % SIDE], lanes: ((1 << count) - 1) << skipped });
                x += count;
            }
        }
    }

    /// Visits leaves along an unscaled cast.
    #[inline(always)]
    pub fn cast<F: Lanes>(&self, cast: &Cast, mut max_t: f32, mut visit: impl FnMut(u32, f32) -> f32) {
        let swept = Aabb::around(cast.origin, cast.half_extents).swept(cast.direction * max_t.at_most(f32::MAX));
        let (size, Blocks { cells, across, blocks, .. }) = (swept.max - swept.min, &*self.blocks);
        if size.x + size.z > SHORT_CAST || !(size.x + size.z).is_finite() {
            return self.walk::<F>(Walk::Along(cast), max_t, visit);
        }
        // The grid finds a few cells sooner than the trees do.
        let Aabb { min, max } = swept.inflated(swept.max.abs().max(swept.min.abs()).greatest() * 4.0 * f32::EPSILON);
        let along_x = cells_between(min.x, max.x, cells[0]);
        for z in cells_between(min.z, max.z, cells[1]).filter(|_| !along_x.is_empty()) {
            for x in along_x.start / TILE..along_x.end.div_ceil(TILE) {
                let (index, x, z) = (z / SIDE * across + x * TILE / SIDE, x * TILE % SIDE, z % SIDE);
                if max_t >= 0.0 && blocks[index].lanes(x, z) != 0 {
                    max_t = visit(((index * SIDE + z) * SIDE + x) as u32, max_t);
                }
            }
        }
    }

    /// Visits leaves around an unscaled point.
    #[inline(always)]
    pub fn nearest<F: Lanes>(&self, point: Vec3, max_distance: f32, visit: impl FnMut(u32, f32) -> f32) {
        self.walk::<F>(Walk::Around(point), max_distance, visit);
    }

    #[inline(always)]
    fn walk<F: Lanes>(&self, walk: Walk, mut limit: f32, mut visit: impl FnMut(u32, f32) -> f32) {
        walk.through::<F>(
            &self.blocks.tree,
            limit,
            #[inline(always)]
            |leaf, _| {
                let index = self.blocks.order[leaf as usize] as usize;
                let block = &self.blocks.blocks[index];
                walk.through::<F>(
                    &block.tree,
                    limit,
                    #[inline(always)]
                    |tile, _| {
                        let [x, back] = block.tiles[tile as usize].map(usize::from);
                        for z in back..back + TILE {
                            if limit >= 0.0 && block.lanes(x, z) != 0 {
                                limit = visit(((index * SIDE + z) * SIDE + x) as u32, limit);
                            }
                        }
                        limit
                    },
                );
                limit
            },
        );
    }

    #[inline(always)]
    fn locate(&self, leaf: u32) -> (&HeightBlock, usize, usize) {
        let leaf = leaf as usize;
        (&self.blocks.blocks[leaf / (SIDE * SIDE)], leaf % SIDE / TILE * TILE, leaf / SIDE % SIDE)
    }

    #[inline(always)]
    pub fn leaf_lanes(&self, leaf: u32) -> u32 {
        let (block, x, z) = self.locate(leaf);
        block.lanes(x, z)
    }

    /// See [`Surface::leaf_corners`](super::Surface::leaf_corners).
    #[inline(always)]
    pub fn leaf_corners<F: Lanes>(&self, leaf: u32) -> [Vec3<F>; 3] {
        let (block, x, z) = self.locate(leaf);
        let (lanes, first) = (block.lanes(x, z), block.sample(x, z));
        // The samples along the row's two sides, from which each lane picks its corners.
        let along = (F::splat(first.x) + F::lane_numbers()).store();
        let (mut heights, sides) = ([F8::ZERO; 2], [F8([first.z; LANES]), F8([first.z + 1.0; LANES])]);
        for side in 0..2 {
            heights[side].0[..=TILE].copy_from_slice(&block.heights[z + side][x..=x + TILE]);
        }
        let mut corners = [Vec3::zero(); 3];
        for corner in 0..3 {
            let places = if lanes == WHOLE_ROW { PLACES[corner] } else { places_of(corner, lanes) };
            let [xs, ys, zs] = [[&along; 2], heights.each_ref(), sides.each_ref()];
            corners[corner] = Vec3::new(F::lookup(xs, &places), F::lookup(ys, &places), F::lookup(zs, &places));
        }
        corners
    }

    #[inline(always)]
    pub fn triangle(&self, leaf: u32, lane: usize) -> Triangle {
        let (block, x, z) = self.locate(leaf);
        let source = stand_in(block.lanes(x, z), lane);
        self.scale.triangle(block.triangle(x + source / 2, z, lane % 2, self.blocks.cells[0]))
    }

    /// Counting holes.
    pub(super) fn triangle_count(&self) -> usize {
        2 * self.blocks.cells[0] * self.blocks.cells[1]
    }

    pub fn triangles(&self) -> Vec<Triangle> {
        let mut triangles = Vec::new();
        self.for_each_triangle(&self.summary().bounds, |triangle| triangles.push(*triangle));
        triangles
    }

    /// Its samples, heights and materials, as a [`HeightFieldDef`] has them. Materials that are all zero are left out.
    pub(super) fn contents(&self) -> ([u32; 2], (Vec<f32>, Vec<u16>)) {
        let (blocks, [across, down]) = (&*self.blocks, self.blocks.cells);
        let heights = (0..=down).flat_map(|z| (0..=across).map(move |x| blocks.height(x, z))).collect();
        let materials = (0..down).flat_map(|z| (0..across).map(move |x| blocks.material(x, z)));
        let materials = if materials.clone().any(|material| material != 0) { materials.collect() } else { Vec::new() };
        ([across as u32 + 1, down as u32 + 1], (heights, materials))
    }

    pub(super) fn scaled(&self, scale: Vec3) -> Self {
        Self { blocks: self.blocks.clone(), scale: self.scale.then(scale) }
    }

    pub(super) fn summary(&self) -> ShapeSummary {
        let is_all_holes = self.blocks.order.is_empty();
        let stored = if is_all_holes { Aabb::new(Vec3::ZERO, Vec3::X + Vec3::Z) } else { self.blocks.tree.bounds() };
        let bounds = self.scale.bounds(&stored);
        ShapeSummary::boxed(bounds, Solid::hollow(bounds.center()))
    }
}

impl Strip<'_> {
    /// Of each cell, by the steps in z and then in x.
    #[inline(always)]
    pub fn corners<F: Lanes>(&self) -> [[Vec3<F>; 2]; 2] {
        let ([x, z], scale) = (self.first, Vec3::<F>::broadcast(self.field.scale.factors));
        let (first, mut corners) = (self.block.sample(x, z), [[Vec3::zero(); 2]; 2]);
        for side in 0..2 {
            for step in 0..2 {
                let mut heights = F8::ZERO;
                heights.0.copy_from_slice(&self.block.heights[z + side][x + step..][..LANES]);
                let along = F::splat(first.x + step as f32) + F::lane_numbers();
                corners[side][step] = Vec3::new(along, heights.load(), F::splat(first.z + side as f32)).scaled(scale);
            }
        }
        corners
    }

    /// One half of each cell, wound as [`Strip::triangle`] is.
    #[inline(always)]
    pub fn halves<F: Lanes>(&self, corners: &[[Vec3<F>; 2]; 2], half: usize) -> [Vec3<F>; 3] {
        let [a, b, c] = CORNERS[half];
        let [b, c] = if self.field.scale.mirrors { [c, b] } else { [b, c] };
        [corners[a[1]][a[0]], corners[b[1]][b[0]], corners[c[1]][c[0]]]
    }

    /// Unless it is a hole.
    #[inline(always)]
    pub fn triangle(&self, lane: usize, half: usize) -> Option<Triangle> {
        let stored = self.block.triangle(self.first[0] + lane, self.first[1], half, self.field.blocks.cells[0]);
        (stored.material != Shape::HOLE).then_some(self.field.scale.triangle(stored))
    }
}

/// Where each lane of a leaf finds one corner, among the samples along the leaf's two sides.
const fn places_of(corner: usize, lanes: u32) -> [u8; LANES] {
    let (mut places, mut lane) = ([0; LANES], 0);
    while lane < LANES {
        let [step, side] = CORNERS[lane % 2][corner];
        places[lane] = (stand_in(lanes, lane) / 2 + step + side * LANES) as u8;
        lane += 1;
    }
    places
}

/// The lane itself, or for a hole, the first lane that is not one.
#[inline(always)]
const fn stand_in(lanes: u32, lane: usize) -> usize {
    if lanes >> lane & 1 == 1 { lane } else { lanes.trailing_zeros() as usize % LANES }
}

/// The cells, out of `count`, that touch an interval. A cast saturates, so any float will do.
#[inline(always)]
fn cells_between(low: f32, high: f32, count: usize) -> Range<usize> {
    (low.ceil() - 1.0) as usize..((high + 1.0) as usize).min(count)
}
