//! Reads a world.

use super::tables::{Table, Tables, WorldRecord};
use crate::base::error::{Result, check};
use crate::base::simd::StandardFloats;
use crate::base::stored::{FileKind, RecordTable, StoredFile, require};
use crate::geometry::shape::{Shape, ShapeLibrary};
use crate::systems::water::WaterSurface;
use crate::world::World;

pub(super) fn open_world(bytes: &[u8]) -> Result<StoredFile<'_>> {
    StoredFile::open(bytes, FileKind::World, Table::ALL.len())
}

impl World {
    /// Replaces all of its state with what [`World::to_bytes`] wrote, in this version or an earlier one. `shapes` are
    /// those that the bytes name; any that they hold are taken from there too, rather than read again.
    ///
    /// It keeps its back end, threads, kind of broad phase, filter shader and contact modifier. Discard the handles
    /// that it had, and [`adopt`](World::adopt) those of the saved world.
    pub fn load(&mut self, bytes: &[u8], shapes: &[Shape]) -> Result<()> {
        let _floats = StandardFloats::enter();
        self.load_tables(&open_world(bytes)?.tables, ShapeLibrary::of(shapes))
    }

    /// The bits of this world's handle for what a handle of any kind named in the world that it has loaded.
    pub fn adopt(&self, handle: u64) -> u64 {
        (self.bodies.items.adopt(handle).or(self.colliders.items.adopt(handle)).or(self.joints.defs.adopt(handle)))
            .or(self.mechanisms.adopt(handle).or(self.vehicles.adopt(handle)).or(self.characters.adopt(handle)))
            .or(self.rigs.adopt(handle).or(self.water.fluids.adopt(handle)))
            .unwrap_or(handle)
    }

    pub(super) fn load_tables(&mut self, records: &[RecordTable], shapes: ShapeLibrary) -> Result<()> {
        let mut loaded = self.twin();
        loaded.read(records, shapes, &mut self.callback_surfaces())?;
        self.take_state(loaded);
        Ok(())
    }

    /// For an empty world.
    pub(super) fn read(
        &mut self,
        records: &[RecordTable],
        mut shapes: ShapeLibrary,
        callbacks: &mut dyn Iterator<Item = WaterSurface>,
    ) -> Result<()> {
        let tables = &Tables { records, tag: self.tag.value() };
        require(tables.len(Table::World) == 1, "the last table has a wrong length")?;
        Table::World.at(0, self.read_world(tables.record(Table::World, 0)?))?;
        shapes.read(&records[Table::Shapes as usize])?;
        check::room(tables.bytes_to_read())?;
        self.read_bodies(tables, &shapes)?;
        self.read_people(tables)?;
        self.read_colliders(tables, &shapes)?;
        self.check_people()?;
        self.read_machines(tables)?;
        self.read_fluids(tables, callbacks)?;
        self.read_pairs(tables)
    }

    fn read_world(&mut self, record: WorldRecord) -> Result<()> {
        let WorldRecord { time, origin, settings, last_dt, layer_masks, targets, reached, moved, events, pending } =
            record;
        self.set_settings(&settings).and(self.set_time(time)).and(check::between("last_dt", last_dt, 1e-9, 10.0))?;
        self.broad.set_origin(check::position("origin", origin)?);
        (0..).zip(layer_masks.as_flattened()).for_each(|(layer, &meets)| self.rules.matrix.set_row(layer, meets));
        targets.iter().chain(&reached).try_for_each(|target| check::pose("targets", target.1).map(drop))?;
        for events in [&events, &pending] {
            let has_points =
                events.contacts.iter().all(|event| events.contact_points.get(event.points.clone()).is_some());
            require(has_points, "an event's points do not exist")?;
        }
        (self.last_dt, self.targets, self.reached, self.moved) = (last_dt, targets, reached, moved);
        (self.events, self.pending) = (events, pending);
        Ok(())
    }
}
