//! Moves the caller's slices into and out of lanes, and checks them.

use crate::base::error::check::MAX_MAGNITUDE;
use crate::base::error::{Error, Result};
use crate::base::math::Vec3;
use crate::base::simd::{Backend, LANES, Lanes, Mask, with_lanes};

/// The blocks in a tile. Columns are checked for their end once a tile, so the loop within one has no branch.
pub(super) const TILE: usize = 8;
type ColumnTile = [[f32; LANES]; TILE];

/// The whole tiles of a slice, and what is left.
#[inline(always)]
fn tiles(values: &[f32]) -> (&[ColumnTile], &[f32]) {
    let whole = values.as_chunks().0.as_chunks().0;
    (whole, &values[whole.len() * TILE * LANES..])
}

/// The values that a column may hold.
#[derive(Clone, Copy)]
pub(super) enum Allowed {
    Finite,
    Size,
    Number,
}

impl Allowed {
    /// `field` ends the name, as ".x" does.
    fn check(self, backend: Backend, name: &str, field: &str, values: &[f32]) -> Result<()> {
        let (range, text) = match self {
            Self::Finite => (-MAX_MAGNITUDE..=MAX_MAGNITUDE, "finite, within ±1e18"),
            Self::Size => (0.0..=MAX_MAGNITUDE, "from 0 to 1e18"),
            Self::Number => (f32::NEG_INFINITY..=f32::INFINITY, "a number"),
        };
        let (tiles, remainder) = tiles(values);
        let are_admitted = with_lanes!(backend, F => self.surely_admits::<F>(tiles));
        if are_admitted && remainder.iter().fold(true, |holds, value| holds & range.contains(value)) {
            return Ok(());
        }
        match values.iter().position(|value| !range.contains(value)) {
            Some(i) => Err(Error::argument(&format!("{name}{field}[{i}]"), values[i], text)),
            None => Ok(()),
        }
    }

    /// Asks about a tile's sums, which spares most comparisons. So it may doubt values that are at the range's ends.
    #[inline(always)]
    fn surely_admits<F: Lanes>(self, tiles: &[ColumnTile]) -> bool {
        let mut holds = F::zero().is_eq(F::zero());
        for [first, others @ ..] in tiles {
            let first = F::load(first);
            let (mut sum, mut magnitude, mut least) = (first, first.abs(), first);
            for block in others {
                let values = F::load(block);
                (sum, magnitude, least) = (sum + values, magnitude + values.abs(), least.at_most(values));
            }
            let tile_holds = match self {
                Self::Finite => magnitude.is_le(F::splat(MAX_MAGNITUDE)),
                Self::Size => sum.is_le(F::splat(MAX_MAGNITUDE)) & least.is_ge(F::zero()),
                Self::Number => sum.is_eq(sum),
            };
            holds = holds & tile_holds;
        }
        holds.all()
    }
}

/// A slice that is read in tiles. Its last value repeats for ever.
#[derive(Clone, Copy, Debug)]
pub(super) struct Column<'a> {
    tiles: &'a [ColumnTile],
    rest: ColumnTile,
}

impl<'a> Column<'a> {
    fn new(values: &'a [f32]) -> Self {
        let (tiles, remainder) = tiles(values);
        let mut rest = [[values.last().copied().unwrap_or_default(); LANES]; TILE];
        rest.as_flattened_mut()[..remainder.len()].copy_from_slice(remainder);
        Self { tiles, rest }
    }

    #[inline(always)]
    pub fn tile(&self, tile: usize) -> &ColumnTile {
        self.tiles.get(tile).unwrap_or(&self.rest)
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> f32 {
        self.tile(index / (TILE * LANES)).as_flattened()[index % (TILE * LANES)]
    }
}

impl Vec3<Column<'_>> {
    #[inline(always)]
    pub(super) fn tile(&self, tile: usize) -> Vec3<&ColumnTile> {
        Vec3::new(self.x.tile(tile), self.y.tile(tile), self.z.tile(tile))
    }

    #[inline(always)]
    pub(super) fn item(&self, index: usize) -> Vec3 {
        Vec3::new(self.x.get(index), self.y.get(index), self.z.get(index))
    }
}

impl Vec3<&ColumnTile> {
    #[inline(always)]
    pub(super) fn block<F: Lanes>(self, block: usize) -> Vec3<F> {
        Vec3::new(F::load(&self.x[block]), F::load(&self.y[block]), F::load(&self.z[block]))
    }
}

/// A slice that is written in tiles. What is left after the whole ones is filled when this is dropped.
pub(super) struct OutputColumn<'a> {
    tiles: &'a mut [ColumnTile],
    remainder: &'a mut [f32],
    rest: ColumnTile,
    is_written: bool,
}

impl<'a> OutputColumn<'a> {
    fn new(values: &'a mut [f32]) -> Self {
        let (whole, remainder) = values.split_at_mut(values.len() - tiles(values).1.len());
        Self {
            tiles: whole.as_chunks_mut().0.as_chunks_mut().0,
            remainder,
            rest: ColumnTile::default(),
            is_written: false,
        }
    }

    #[inline(always)]
    fn tile(&mut self, tile: usize) -> &mut ColumnTile {
        self.is_written = true;
        self.tiles.get_mut(tile).unwrap_or(&mut self.rest)
    }
}

impl Drop for OutputColumn<'_> {
    fn drop(&mut self) {
        if self.is_written {
            self.remainder.copy_from_slice(&self.rest.as_flattened()[..self.remainder.len()]);
        }
    }
}

impl Vec3<OutputColumn<'_>> {
    #[inline(always)]
    pub(super) fn tile(&mut self, tile: usize) -> Vec3<&mut ColumnTile> {
        Vec3 { x: self.x.tile(tile), y: self.y.tile(tile), z: self.z.tile(tile) }
    }
}

impl Vec3<&mut ColumnTile> {
    #[inline(always)]
    pub(super) fn set<F: Lanes>(&mut self, block: usize, values: Vec3<F>) {
        (self.x[block], self.y[block], self.z[block]) = (values.x.store().0, values.y.store().0, values.z.store().0);
    }
}

/// Checks the columns of a batch of `count` items.
#[derive(Clone, Copy, Debug)]
pub(super) struct ColumnCheck {
    pub backend: Backend,
    pub count: usize,
}

impl ColumnCheck {
    pub fn blocks(self) -> usize {
        self.count.div_ceil(LANES)
    }

    pub fn column<'a>(self, name: &str, field: &str, values: &'a [f32], allowed: Allowed) -> Result<Column<'a>> {
        let column = self.unchecked(name, field, values)?;
        allowed.check(self.backend, name, field, values).map(|()| column)
    }

    /// For a column whose values the caller checks.
    pub fn unchecked<'a>(self, name: &str, field: &str, values: &'a [f32]) -> Result<Column<'a>> {
        if values.len() != 1 {
            self.length(name, field, values)?;
        }
        Ok(Column::new(values))
    }

    pub fn vectors<'a>(self, name: &str, values: Vec3<&'a [f32]>, allowed: Allowed) -> Result<Vec3<Column<'a>>> {
        let column = |field, values| self.column(name, field, values, allowed);
        Ok(Vec3::new(column(".x", values.x)?, column(".y", values.y)?, column(".z", values.z)?))
    }

    pub fn tiles(self) -> usize {
        self.blocks().div_ceil(TILE)
    }

    /// Refuses columns that do not have a value for each item.
    pub fn lengths(self, name: &str, values: Vec3<&[f32]>) -> Result<()> {
        self.length(name, ".x", values.x)?;
        self.length(name, ".y", values.y)?;
        self.length(name, ".z", values.z)
    }

    pub fn results<'a>(self, name: &str, Vec3 { x, y, z }: Vec3<&'a mut [f32]>) -> Result<Vec3<OutputColumn<'a>>> {
        self.lengths(name, Vec3::new(x, y, z))?;
        Ok(Vec3 { x: OutputColumn::new(x), y: OutputColumn::new(y), z: OutputColumn::new(z) })
    }

    fn length(self, name: &str, field: &str, values: &[f32]) -> Result<()> {
        if values.len() == self.count {
            return Ok(());
        }
        Err(Error::argument(&format!("the length of {name}{field}"), values.len(), self.count))
    }
}

/// The number of items in columns of which some may hold a single value.
pub(super) fn item_count(columns: Vec3<&[f32]>) -> usize {
    columns.to_array().iter().map(|column| column.len()).find(|&length| length != 1).unwrap_or(1)
}
