//! Moves the caller's slices into and out of lanes, and checks them.

use crate::error::check::MAX_MAGNITUDE;
use crate::error::{Error, Result};
use crate::math::Vec3;
use crate::simd::{Backend, LANES, Lanes, Mask, with_lanes};

/// The values that a column may hold.
#[derive(Clone, Copy)]
pub(super) struct Allowed {
    low: f32,
    high: f32,
    text: &'static str,
}

pub(super) const FINITE: Allowed = Allowed { low: -MAX_MAGNITUDE, high: MAX_MAGNITUDE, text: "finite, within ±1e18" };
pub(super) const SIZE: Allowed = Allowed { low: 0.0, high: MAX_MAGNITUDE, text: "from 0 to 1e18" };
pub(super) const NUMBER: Allowed = Allowed { low: f32::NEG_INFINITY, high: f32::INFINITY, text: "a number" };

impl Allowed {
    /// `field` ends the name, as ".x" does.
    fn check(self, backend: Backend, name: &str, field: &str, values: &[f32]) -> Result<()> {
        let all_allowed = with_lanes!(backend, F => self.holds_for::<F>(&Column::new(values), values.len()));
        let refused = || values.iter().position(|value| !(self.low..=self.high).contains(value));
        match (!all_allowed).then(refused).flatten() {
            Some(i) => Err(Error::argument(&format!("{name}{field}[{i}]"), values[i], self.text)),
            None => Ok(()),
        }
    }

    #[inline(always)]
    fn holds_for<F: Lanes>(self, column: &Column, count: usize) -> bool {
        let mut holds = self.admits(F::load(&column.rest));
        for block in column.blocks {
            holds = holds & self.admits(F::load(block));
        }
        count == 0 || holds.all()
    }

    #[inline(always)]
    fn admits<F: Lanes>(self, values: F) -> F::Mask {
        values.is_ge(F::splat(self.low)) & values.is_le(F::splat(self.high))
    }
}

/// A slice that is read in blocks of eight. Its last value repeats for ever.
#[derive(Clone, Copy)]
pub(super) struct Column<'a> {
    blocks: &'a [[f32; LANES]],
    rest: [f32; LANES],
}

impl<'a> Column<'a> {
    #[inline(always)]
    pub fn new(values: &'a [f32]) -> Self {
        let (blocks, remainder) = values.as_chunks();
        let mut rest = [values.last().copied().unwrap_or_default(); LANES];
        rest[..remainder.len()].copy_from_slice(remainder);
        Self { blocks, rest }
    }

    #[inline(always)]
    pub fn load<F: Lanes>(&self, block: usize) -> F {
        F::load(self.blocks.get(block).unwrap_or(&self.rest))
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> f32 {
        self.blocks.get(index / LANES).unwrap_or(&self.rest)[index % LANES]
    }
}

impl Vec3<Column<'_>> {
    #[inline(always)]
    pub(super) fn block<F: Lanes>(&self, block: usize) -> Vec3<F> {
        Vec3::new(self.x.load(block), self.y.load(block), self.z.load(block))
    }

    #[inline(always)]
    pub(super) fn item(&self, index: usize) -> Vec3 {
        Vec3::new(self.x.get(index), self.y.get(index), self.z.get(index))
    }
}

/// Checks the columns of a batch of `count` items.
#[derive(Clone, Copy)]
pub(super) struct Batch {
    pub backend: Backend,
    pub count: usize,
}

impl Batch {
    pub fn blocks(self) -> usize {
        self.count.div_ceil(LANES)
    }

    pub fn column<'a>(self, name: &str, field: &str, values: &'a [f32], allowed: Allowed) -> Result<Column<'a>> {
        if values.len() != 1 {
            self.length(name, field, values)?;
        }
        allowed.check(self.backend, name, field, values)?;
        Ok(Column::new(values))
    }

    pub fn vectors<'a>(self, name: &str, values: Vec3<&'a [f32]>, allowed: Allowed) -> Result<Vec3<Column<'a>>> {
        let column = |field, values| self.column(name, field, values, allowed);
        Ok(Vec3::new(column(".x", values.x)?, column(".y", values.y)?, column(".z", values.z)?))
    }

    pub fn output(self, name: &str, values: &Vec3<&mut [f32]>) -> Result<()> {
        self.length(name, ".x", values.x)?;
        self.length(name, ".y", values.y)?;
        self.length(name, ".z", values.z)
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

/// Writes as much of a block as the slices have room for.
#[inline(always)]
pub(super) fn store<F: Lanes>(columns: &mut Vec3<&mut [f32]>, block: usize, values: Vec3<F>) {
    store_column(columns.x, block, values.x);
    store_column(columns.y, block, values.y);
    store_column(columns.z, block, values.z);
}

#[inline(always)]
fn store_column<F: Lanes>(column: &mut [f32], block: usize, values: F) {
    let (blocks, remainder) = column.as_chunks_mut();
    match blocks.get_mut(block) {
        Some(whole) => *whole = values.store().0,
        None => store_remainder(remainder, values.store().0),
    }
}

#[cold]
fn store_remainder(remainder: &mut [f32], values: [f32; LANES]) {
    remainder.copy_from_slice(&values[..remainder.len()]);
}
