//! Bounds of turned shapes, and of a tree's nodes.

use super::column::{Allowed, Column, ColumnCheck, TILE};
use crate::base::error::{Result, check};
use crate::base::math::{Aabb, Quat, Vec3};
use crate::base::simd::{Backend, F8, LANES, Lanes, Mask, Real, StandardFloats, with_lanes};

/// Bounds grow by this share of a shape's size, which covers the rounding of its rotation.
const ROTATION_SLACK: f32 = 8.0 * f32::EPSILON;

/// Axis-aligned boxes, as columns of type `&[f32]` or `&mut [f32]`.
#[derive(Clone, Copy, Debug)]
pub struct Boxes<T> {
    /// The lowest corners.
    pub min: Vec3<T>,
    /// The highest corners.
    pub max: Vec3<T>,
}

/// Checked shapes, to be refitted at any number of poses. Each is a local box grown by a radius: a sphere has no half
/// extents, a capsule has one, and any other shape gives its local bounds and no radius.
#[derive(Clone, Copy, Debug)]
pub struct RoundedBoxes<'a> {
    batch: ColumnCheck,
    center: Vec3<Column<'a>>,
    half: Vec3<Column<'a>>,
    radius: Column<'a>,
}

impl<'a> RoundedBoxes<'a> {
    /// `count` shapes, each in its own frame.
    pub fn new(
        backend: Backend,
        count: usize,
        center: Vec3<&'a [f32]>,
        half_extents: Vec3<&'a [f32]>,
        radius: &'a [f32],
    ) -> Result<Self> {
        let _floats = StandardFloats::enter();
        let batch = ColumnCheck { backend, count };
        let (center, half) = (
            batch.vectors("center", center, Allowed::Finite)?,
            batch.vectors("half_extents", half_extents, Allowed::Size)?,
        );
        Ok(Self { batch, center, half, radius: batch.column("radius", "", radius, Allowed::Size)? })
    }

    /// Writes the bounds of each shape at its pose, rounded outward. A rotation may have any length but zero.
    pub fn refit(&self, translation: Vec3<&[f32]>, rotation: Quat<&[f32]>, bounds: Boxes<&mut [f32]>) -> Result<()> {
        let _floats = StandardFloats::enter();
        let Self { batch, center, half, radius } = self;
        let (mut low, mut high) = (batch.results("bounds.min", bounds.min)?, batch.results("bounds.max", bounds.max)?);
        let translation = batch.vectors("translation", translation, Allowed::Finite)?;
        let part = |field, values| batch.unchecked("rotation", field, values);
        let (vector, w) = (
            Vec3::new(part(".x", rotation.x)?, part(".y", rotation.y)?, part(".z", rotation.z)?),
            part(".w", rotation.w)?,
        );
        with_lanes!(batch.backend, F => {
            check_rotations::<F>(*batch, &vector, &w)?;
            for tile in 0..batch.tiles() {
                let (center, half, radius) = (center.tile(tile), half.tile(tile), radius.tile(tile));
                let (translation, mut low, mut high) = (translation.tile(tile), low.tile(tile), high.tile(tile));
                // In a loop of their own, the slow roots and divisions overlap.
                let (vector, w) = (vector.tile(tile), w.tile(tile));
                let mut rotations = [Quat::broadcast(Quat::IDENTITY); TILE];
                for i in 0..TILE {
                    rotations[i] = Quat::from_parts(vector.block(i), F::load(&w[i])).normalized();
                }
                for i in 0..TILE {
                    let (center, half, radius) = (center.block(i), half.block(i), F::load(&radius[i]));
                    let (min, max) = placed_bounds(center, half, radius, rotations[i], translation.block(i));
                    low.set(i, min);
                    high.set(i, max);
                }
            }
            Ok(())
        })
    }
}

#[inline(always)]
fn placed_bounds<F: Lanes>(
    center: Vec3<F>,
    half: Vec3<F>,
    radius: F,
    rotation: Quat<F>,
    origin: Vec3<F>,
) -> (Vec3<F>, Vec3<F>) {
    let extent = center.abs() + half;
    let radius = radius + (extent.x + extent.y + extent.z + radius) * F::splat(ROTATION_SLACK);
    let ((min, max), slack) =
        (rounded_box_bounds(center, half, radius, rotation), origin.abs() * F::splat(f32::EPSILON));
    (origin + (min - slack), origin + (max + slack))
}

#[inline(always)]
fn check_rotations<F: Lanes>(batch: ColumnCheck, vector: &Vec3<Column>, w: &Column) -> Result<()> {
    let mut are_sound = F::one().is_eq(F::one());
    for tile in 0..batch.tiles() {
        for i in 0..TILE {
            let rotation = Quat::from_parts(vector.tile(tile).block(i), F::load(&w.tile(tile)[i]));
            let square = rotation.dot(rotation);
            are_sound = are_sound & square.is_ge(F::splat(f32::MIN_POSITIVE)) & square.is_le(F::splat(f32::MAX));
        }
    }
    let check =
        |i| check::rotation("rotation", Quat::from_parts(vector.item(i), w.get(i))).map_err(|e| e.at("shapes", i));
    if are_sound.all() { Ok(()) } else { (0..batch.count).try_for_each(|i| check(i).map(drop)) }
}

/// Refits one level of an 8-wide tree: parent `i` becomes the union of children `8 * i` to `8 * i + 7`, or of as many
/// as there are. Corners may be infinite, so [`Aabb::EMPTY`] can mark a child that is not in use.
pub fn refit_nodes(backend: Backend, children: &Boxes<&[f32]>, parents: Boxes<&mut [f32]>) -> Result<()> {
    let _floats = StandardFloats::enter();
    let level = ColumnCheck { backend, count: children.min.x.len() };
    let above = ColumnCheck { backend, count: level.blocks() };
    let (mut low, mut high) = (above.results("parents.min", parents.min)?, above.results("parents.max", parents.max)?);
    let min = level.vectors("children.min", children.min, Allowed::Number)?;
    let max = level.vectors("children.max", children.max, Allowed::Number)?;
    with_lanes!(backend, F => for block in 0..above.blocks() {
        low.tile(block / TILE).set(block % TILE, corners::<F, true>(&min, block));
        high.tile(block / TILE).set(block % TILE, corners::<F, false>(&max, block));
    });
    Ok(())
}

#[inline(always)]
fn corners<F: Lanes, const LEAST: bool>(children: &Vec3<Column>, tile: usize) -> Vec3<F> {
    let Vec3 { x, y, z } = children.tile(tile);
    Vec3::new(F::extremes::<LEAST>(x), F::extremes::<LEAST>(y), F::extremes::<LEAST>(z))
}

/// The lowest and highest corner, from the shape's origin, of a local box that is grown by `radius` and turned.
#[inline(always)]
pub(crate) fn rounded_box_bounds<T: Real>(
    center: Vec3<T>,
    half: Vec3<T>,
    radius: T,
    rotation: Quat<T>,
) -> (Vec3<T>, Vec3<T>) {
    let axes = rotation.to_matrix();
    let (center, reach) = (axes * center, axes.abs() * half + Vec3::splat(radius));
    (center - reach, center + reach)
}

/// Eight boxes: the children of a tree's node. A lane that is not in use holds [`Aabb::EMPTY`].
#[derive(Clone, Copy, Debug, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(crate) struct Aabb8 {
    pub min: Vec3<F8>,
    pub max: Vec3<F8>,
}

impl Default for Aabb8 {
    fn default() -> Self {
        Self::EMPTY
    }
}

impl Aabb8 {
    pub const EMPTY: Self =
        Self { min: Vec3::splat(F8([f32::INFINITY; LANES])), max: Vec3::splat(F8([f32::NEG_INFINITY; LANES])) };

    #[inline(always)]
    pub fn lane(&self, lane: usize) -> Aabb {
        Aabb::new(self.min.lane(lane), self.max.lane(lane))
    }

    #[inline(always)]
    pub fn set_lane(&mut self, lane: usize, bounds: Aabb) {
        self.min.set_lane(lane, bounds.min);
        self.max.set_lane(lane, bounds.max);
    }

    /// The least box that holds all eight.
    #[inline(always)]
    pub fn union<F: Lanes>(&self) -> Aabb {
        let (min, max) = (self.min.load::<F>(), self.max.load::<F>());
        Aabb::new(
            Vec3::new(min.x.least(), min.y.least(), min.z.least()),
            Vec3::new(max.x.greatest(), max.y.greatest(), max.z.greatest()),
        )
    }

    /// Bit `i` is set if box `i` shares a point with `other`, which must be finite.
    #[inline(always)]
    pub fn overlaps<F: Lanes>(&self, other: &Aabb) -> u32 {
        let (min, max) = (self.min.load::<F>(), self.max.load::<F>());
        (min.all_le(Vec3::broadcast(other.max)) & Vec3::broadcast(other.min).all_le(max)).bits()
    }
}
