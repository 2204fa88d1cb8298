//! Compares stored worlds record by record: for a delta, and to find where two have parted.

use super::bodies::{BodyRecord, ColliderRecord};
use super::load::open_world;
use super::machines::{JointRecord, MechanismRecord, VehicleRecord};
use super::pairs::PairRecord;
use super::people::{CharacterRecord, RigRecord};
use super::tables::{Slot, Table, WorldRecord};
use super::water::FluidRecord;
use crate::base::error::{Error, Result};
use crate::base::simd::StandardFloats;
use crate::base::stored::{FileKind, FileWriter, RecordTable, Stored, StoredFile, require};
use crate::geometry::shape::{ShapeLibrary, ShapeList};
use crate::world::{Snapshot, World};

impl Snapshot {
    /// What has changed since `base`, in the stored format. It holds the shapes that `base` lacks.
    pub fn delta_from(&self, base: &Snapshot) -> Result<Vec<u8>> {
        let (_floats, mut shapes) = (StandardFloats::enter(), ShapeList::default());
        let (old, new) = (base.to_world()?, self.to_world()?);
        old.list_shapes(&mut shapes);
        shapes.leave_out();
        let old = old.write(&shapes)?;
        new.list_shapes(&mut shapes);
        let new = new.write(&shapes)?;
        let (old, new) = (open_world(&old)?, open_world(&new)?);

        // Its first table has the base's checksum, and each table's new length. The others have the records that
        // differ, each after its index.
        let mut file = FileWriter::new(FileKind::Delta, 0)?;
        let lengths: Vec<u32> = new.tables.iter().map(|table| table.len() as u32).collect();
        file.table([&(old.checksum, lengths)], Stored::put);
        for (old, new) in old.tables.iter().zip(&new.tables) {
            let changes = (0u32..).zip(new).filter(|&(index, record)| old.get(index as usize) != Some(record));
            file.table(changes, |(index, record), bytes| {
                index.put(bytes);
                bytes.extend_from_slice(record);
            });
        }
        Ok(file.finish())
    }
}

impl World {
    /// Takes the state that a delta leads to, as [`World::load`] would. `base` must hold the state that the delta was
    /// made from, but may be another world's, as a client's is.
    pub fn apply_delta(&mut self, base: &Snapshot, delta: &[u8]) -> Result<()> {
        let (_floats, delta) =
            (StandardFloats::enter(), StoredFile::open(delta, FileKind::Delta, 1 + Table::ALL.len())?);
        let (base, mut shapes) = (base.to_world()?, ShapeList::default());
        base.list_shapes(&mut shapes);
        let (library, bytes) = (ShapeLibrary::of(&shapes.leave_out()), base.write(&shapes)?);
        let mut world = open_world(&bytes)?;
        let (checksum, lengths) =
            <(u128, Vec<u32>)>::from_record(delta.tables[0].first().copied().unwrap_or_default(), 0)
                .map_err(|_| Error::invalid("the delta does not say what it was made from"))?;
        require(checksum == world.checksum, "the delta was made from another state than the snapshot holds")?;
        require(lengths.len() == world.tables.len(), "the delta has a wrong number of tables")?;
        for ((table, length), changes) in world.tables.iter_mut().zip(lengths).zip(&delta.tables[1..]) {
            require(
                patch(table, length as usize, changes).is_some(),
                "the delta changes a record that does not exist",
            )?;
        }
        self.load_tables(&world.tables, library)
    }
}

fn patch<'a>(table: &mut RecordTable<'a>, length: usize, changes: &[&'a [u8]]) -> Option<()> {
    (length <= table.len() + changes.len()).then(|| table.resize(length, &[]))?;
    changes.iter().try_for_each(|change| {
        let (index, record) = change.split_at_checked(size_of::<u32>())?;
        table.get_mut(u32::from_record(index, 0).ok()? as usize).map(|slot| *slot = record)
    })
}

/// Names the first object and field in which two saved worlds differ, such as `body 12.def.state.pose.position.y`. The
/// number is the low 24 bits of the object's handle. How each stores its shapes makes no difference.
pub fn first_difference(a: &[u8], b: &[u8]) -> Result<Option<String>> {
    let (a, b) = (open_world(a)?, open_world(b)?);
    let mut differences = Table::ALL.into_iter().skip(1).filter_map(|table| {
        let (a, b) = (&a.tables[table as usize], &b.tables[table as usize]);
        let index = (0..a.len().max(b.len())).find(|&index| a.get(index) != b.get(index))?;
        let alike =
            a.get(index).zip(b.get(index)).map(|(a, b)| &a[..a.iter().zip(*b).take_while(|(a, b)| a == b).count()]);
        Some(format!("{} {index}{}", table.noun(), field_after(table, alike.unwrap_or_default())))
    });
    Ok(differences.next())
}

/// The path to the field that the start of a record ends in. It is empty if the two differ in whether the object
/// exists.
fn field_after(table: Table, start: &[u8]) -> String {
    let error = match table {
        Table::Bodies => Slot::<BodyRecord>::from_record(start, 0).err(),
        Table::Colliders => Slot::<ColliderRecord>::from_record(start, 0).err(),
        Table::Joints => Slot::<JointRecord>::from_record(start, 0).err(),
        Table::Mechanisms => Slot::<MechanismRecord>::from_record(start, 0).err(),
        Table::Vehicles => Slot::<VehicleRecord>::from_record(start, 0).err(),
        Table::Characters => Slot::<CharacterRecord>::from_record(start, 0).err(),
        Table::Rigs => Slot::<RigRecord>::from_record(start, 0).err(),
        Table::Fluids => Slot::<FluidRecord>::from_record(start, 0).err(),
        Table::Pairs => Option::<PairRecord>::from_record(start, 0).err(),
        Table::World => WorldRecord::from_record(start, 0).err(),
        Table::Shapes => None,
    };
    error.and_then(|error| Some(error.to_string().split_once(':')?.0.to_owned())).unwrap_or_default()
}
