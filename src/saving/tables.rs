//! The tables of a stored world. Most have a record for each slot of an arena, so indices and handles are kept.

use crate::base::error::Result;
use crate::base::id::{Arena, BodyId, Handle};
use crate::base::math::{Pose, Position};
use crate::base::stored::{FileWriter, RecordTable, Stored, records, within};
use crate::state::collider::LAYERS;
use crate::state::event::Events;
use crate::world::Settings;

/// In the order in which they are stored.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Table {
    Shapes,
    Bodies,
    Colliders,
    Joints,
    Mechanisms,
    Vehicles,
    Characters,
    Rigs,
    Fluids,
    Pairs,
    /// One record.
    World,
}

impl Table {
    pub const ALL: [Self; 11] = {
        use Table::*;
        [Shapes, Bodies, Colliders, Joints, Mechanisms, Vehicles, Characters, Rigs, Fluids, Pairs, World]
    };

    /// For one of its records.
    pub fn noun(self) -> &'static str {
        ["shape", "body", "collider", "joint", "mechanism", "vehicle", "character", "rig", "fluid", "pair", "world"]
            [self as usize]
    }

    /// Names the record in an error.
    pub fn at<T>(self, index: impl core::fmt::Display, result: Result<T>) -> Result<T> {
        result.map_err(|error| within(error, format_args!("{} {index}", self.noun())))
    }
}

/// Its generation, and what it holds.
pub(super) type Slot<R> = (u32, Option<R>);

records! {
    struct WorldRecord {
        time: f64,
        /// What the colliders' boxes are measured from.
        origin: Position,
        settings: Settings,
        last_dt: f32,
        layer_masks: [[u64; LAYERS as usize / 2]; 2],
        targets: Vec<(BodyId, Pose)>,
        reached: Vec<(BodyId, Pose)>,
        moved: Vec<BodyId>,
        events: Events,
        pending: Events,
    }
}

pub(super) fn write_arena<H: Handle, T, R: Stored>(
    file: &mut FileWriter,
    arena: &Arena<H, T>,
    record: impl Fn(u32, &T) -> R,
) {
    file.table((0..).zip(arena.generations()), |(index, &generation), bytes| {
        (generation, arena.contains(index).then(|| record(index, &arena[index]))).put(bytes);
    });
}

/// A world's tables, as they are being read.
pub(super) struct Tables<'a> {
    pub records: &'a [RecordTable<'a>],
    /// Of the world that they are for.
    pub tag: u16,
}

impl Tables<'_> {
    pub fn len(&self, table: Table) -> usize {
        self.records[table as usize].len()
    }

    /// About the most memory that reading all but the shapes takes.
    pub fn bytes_to_read(&self) -> usize {
        /// A slot's share of the lists, trees and maps beside its table.
        const SLOT_BYTES: usize = 256;
        let records = self.records[Table::Bodies as usize..].iter().flatten();
        records.fold(0, |sum: usize, record| sum.saturating_add(SLOT_BYTES + 3 * record.len()))
    }

    /// One that is missing ends too soon.
    pub fn record<R: Stored>(&self, table: Table, index: usize) -> Result<R> {
        table.at(index, R::from_record(self.records[table as usize].get(index).copied().unwrap_or_default(), self.tag))
    }

    /// Fills an empty arena with what `make` makes of each record.
    pub fn read_arena<H: Handle, T: Default, R: Stored>(
        &self,
        table: Table,
        arena: &mut Arena<H, T>,
        mut make: impl FnMut(u32, R) -> Result<T>,
    ) -> Result<()> {
        arena.reserve(self.len(table))?;
        for index in 0..self.len(table) {
            let (generation, record): Slot<R> = self.record(table, index)?;
            let item = record.map(|record| make(index as u32, record)).transpose();
            table.at(index, item.and_then(|item| arena.push_slot(generation, item)))?;
        }
        Ok(())
    }
}
