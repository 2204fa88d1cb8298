//! Makes and edits height fields.

use super::block::{HeightBlock, SIDE, Source, square};
use super::{Blocks, HeightField};
use crate::base::error::{Error, ErrorKind, Result, check};
use crate::base::math::{Aabb, Vec3};
use crate::base::simd::StandardFloats;
use crate::geometry::shape::primitive::check_size;
use crate::geometry::shape::{Geometry, MAX_SIZE, Scale, Shape};
use crate::geometry::tree::{PackedTree, TreeSource};
use std::sync::Arc;

/// The input of [`Shape::height_field`]. Sample (x, z) lies at (x × `spacing[0]`, its height, z × `spacing[1]`).
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct HeightFieldDef<'a> {
    /// The number of samples along x and z. There is one cell fewer each way.
    pub samples: [u32; 2],
    /// In metres, along x and z.
    pub spacing: [f32; 2],
    /// In metres, one for each sample, with x running fastest.
    pub heights: &'a [f32],
    /// One for each cell, with x running fastest, or none for all zero. [`Shape::HOLE`] makes a hole.
    pub materials: &'a [u16],
}

impl<'a> HeightFieldDef<'a> {
    /// A height field without materials or holes.
    pub fn new(samples: [u32; 2], spacing: [f32; 2], heights: &'a [f32]) -> Self {
        Self { samples, spacing, heights, materials: &[] }
    }
}

/// New contents for a rectangle of a height field.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct HeightFieldEdit<'a> {
    /// The x and z of its first sample.
    pub first: [u32; 2],
    /// The number of samples along x and z.
    pub samples: [u32; 2],
    /// One for each sample, before any scale, or none to keep them.
    pub heights: &'a [f32],
    /// One for each cell between those samples, or none to keep them.
    pub materials: &'a [u16],
}

impl<'a> HeightFieldEdit<'a> {
    /// An edit of heights alone.
    pub fn new(first: [u32; 2], samples: [u32; 2], heights: &'a [f32]) -> Self {
        Self { first, samples, heights, materials: &[] }
    }

    fn check_contents(&self) -> Result<()> {
        let [x, z] = self.samples.map(|count| count as usize);
        for (name, given, needed) in
            [("heights", self.heights.len(), x * z), ("materials", self.materials.len(), (x - 1) * (z - 1))]
        {
            if given != 0 && given != needed {
                return Err(Error::argument(&format!("the number of {name}"), given, needed));
            }
        }
        match self.heights.iter().position(|height| !(-MAX_SIZE..=MAX_SIZE).contains(height)) {
            Some(i) => Err(Error::argument(&format!("heights[{i}]"), self.heights[i], "finite, within ±1e6 m")),
            None => Ok(()),
        }
    }

    /// The value at (x, z), from a list whose rows are `shortfall` shorter than a row of samples.
    fn value<T: Copy>(&self, values: &[T], x: usize, z: usize, shortfall: usize) -> Option<T> {
        let (x, z) = (x.checked_sub(self.first[0] as usize)?, z.checked_sub(self.first[1] as usize)?);
        let width = self.samples[0] as usize - shortfall;
        values.get(z * width + x).copied().filter(|_| x < width)
    }

    /// Whether a block can differ.
    fn reaches(&self, origin: [usize; 2]) -> bool {
        (0..2).all(|axis| {
            let (first, count) = (self.first[axis] as usize, self.samples[axis] as usize);
            first <= origin[axis] + SIDE && origin[axis] < first + count
        })
    }
}

/// An edit laid over what was there before, if anything was.
struct Overlay<'a> {
    edit: &'a HeightFieldEdit<'a>,
    old: Option<&'a Blocks>,
    cells: [usize; 2],
}

impl Source for Overlay<'_> {
    fn height(&self, x: usize, z: usize) -> f32 {
        let (x, z) = (x.min(self.cells[0]), z.min(self.cells[1]));
        self.edit.value(self.edit.heights, x, z, 0).or_else(|| self.old.map(|old| old.height(x, z))).unwrap_or(0.0)
    }

    fn material(&self, x: usize, z: usize) -> u16 {
        if x >= self.cells[0] || z >= self.cells[1] {
            return Shape::HOLE;
        }
        self.edit.value(self.edit.materials, x, z, 1).or_else(|| self.old.map(|old| old.material(x, z))).unwrap_or(0)
    }
}

impl Overlay<'_> {
    fn build(&self, scale: Scale, tree_over: TreeSource) -> Result<Shape> {
        let [across, down] = self.cells.map(|count| count.div_ceil(SIDE));
        // Each block is too small an allocation to be refused gracefully, so ask once for them all.
        Vec::<HeightBlock>::new().try_reserve_exact(if self.old.is_none() { across * down } else { 0 })?;
        let block = |index: usize| {
            let origin = [index % across * SIDE, index / across * SIDE];
            match self.old {
                Some(old) if !self.edit.reaches(origin) => Ok(old.blocks[index].clone()),
                _ => HeightBlock::new(self, origin).map(Arc::new),
            }
        };
        let blocks = (0..across * down).map(block).collect::<Result<Vec<_>>>()?;
        let solid = (0..).zip(&blocks).filter(|(_, block)| !block.tiles.is_empty());
        let (solid, bounds): (Vec<u32>, Vec<Aabb>) = solid.map(|(index, block)| (index, block.bounds)).unzip();
        let (tree, order) = tree_over(&bounds, 1)?;
        let order = order.into_iter().map(|leaf| solid[leaf as usize]).collect();
        let blocks = Arc::new(Blocks { cells: self.cells, across, blocks, tree, order });
        Ok(Shape::new(Geometry::HeightField(HeightField { blocks, scale })))
    }
}

impl HeightField {
    /// Its items are the blocks that are not all holes.
    pub(in crate::geometry::shape) fn put_tree(&self, bytes: &mut Vec<u8>) {
        let mut solid = self.blocks.order.clone();
        solid.sort_unstable();
        let order: Vec<u32> =
            self.blocks.order.iter().map(|block| solid.partition_point(|it| it < block) as u32).collect();
        self.blocks.tree.put_with_order(&order, bytes);
    }
}

impl Shape {
    /// The material of a height field's cell that is not there.
    pub const HOLE: u16 = u16::MAX;
    /// The most samples in a height field or a distance field: 134 million.
    pub const MAX_SAMPLES: usize = 1 << 27;

    /// Terrain that collides from above, for static and kinematic bodies.
    ///
    /// Cell c, counted with x running fastest, holds triangles 2c and 2c + 1. They meet along its diagonal from
    /// (x, z) to (x + 1, z + 1).
    pub fn height_field(def: &HeightFieldDef) -> Result<Self> {
        let _floats = StandardFloats::enter();
        Self::height_field_under(def, &mut PackedTree::build)
    }

    pub(in crate::geometry::shape) fn height_field_under(def: &HeightFieldDef, tree_over: TreeSource) -> Result<Self> {
        for (axis, name) in ["x", "z"].into_iter().enumerate() {
            check::count_from(&format!("the number of samples along {name}"), def.samples[axis] as usize, 2, 1 << 16)?;
            let spacing = check_size(&format!("the spacing along {name}"), def.spacing[axis])?;
            check_size(&format!("the length along {name}"), spacing * (def.samples[axis] - 1) as f32)?;
        }
        let count = check::count(
            "the number of samples",
            def.samples[0] as usize * def.samples[1] as usize,
            Self::MAX_SAMPLES,
        )?;
        if def.heights.is_empty() {
            return Err(Error::argument("the number of heights", 0, count));
        }
        let edit =
            HeightFieldEdit { first: [0, 0], samples: def.samples, heights: def.heights, materials: def.materials };
        edit.check_contents()?;
        let overlay = Overlay { edit: &edit, old: None, cells: def.samples.map(|count| count as usize - 1) };
        overlay.build(Scale::new(Vec3::new(def.spacing[0], 1.0, def.spacing[1])), tree_over)
    }

    /// This height field with a rectangle changed. The two share every block of 32 × 32 cells that it does not reach.
    pub fn edited(&self, edit: &HeightFieldEdit) -> Result<Self> {
        let _floats = StandardFloats::enter();
        let Geometry::HeightField(HeightField { blocks: old, scale }) = self.geometry() else {
            return Err(Error::new(
                ErrorKind::Unsupported,
                format!("the shape is a {:?}; only a height field can be edited", self.kind()),
            ));
        };
        for (axis, name) in ["x", "z"].into_iter().enumerate() {
            let last = old.cells[axis] as u32;
            let first = check::between(&format!("the first sample along {name}"), edit.first[axis], 0, last)?;
            check::between(&format!("the number of samples along {name}"), edit.samples[axis], 1, last + 1 - first)?;
        }
        edit.check_contents()?;
        Overlay { edit, old: Some(old), cells: old.cells }.build(*scale, &mut PackedTree::build)
    }

    /// The box, in the shape's frame, outside which this shape and `old` are the same. It is empty if nothing differs.
    ///
    /// Only two height fields of one size and scale can tell.
    pub fn changed_region(&self, old: &Self) -> Option<Aabb> {
        let (Geometry::HeightField(new), Geometry::HeightField(old)) = (self.geometry(), old.geometry()) else {
            return None;
        };
        if new.scale != old.scale || new.blocks.cells != old.blocks.cells {
            return None;
        }
        let pairs = new.blocks.blocks.iter().zip(&old.blocks.blocks).filter(|(new, old)| !Arc::ptr_eq(new, old));
        let region = pairs.fold(Aabb::EMPTY, |region, (new, old)| region.union(&difference(new, old)));
        Some(if region == Aabb::EMPTY { region } else { new.scale.bounds(&region) })
    }
}

/// The bounds, before and after, of the cells that differ.
fn difference(new: &HeightBlock, old: &HeightBlock) -> Aabb {
    let differs = |&[x, z]: &[usize; 2]| {
        let has_moved = || square([x, z], 2).any(|[x, z]| new.heights[z][x] != old.heights[z][x]);
        new.materials[z][x] != old.materials[z][x] || (new.materials[z][x] != Shape::HOLE && has_moved())
    };
    let samples = square([0, 0], SIDE).filter(differs).flat_map(|cell| square(cell, 2));
    Aabb::enclosing(samples.flat_map(|[x, z]| [new.sample(x, z), old.sample(x, z)]))
}
