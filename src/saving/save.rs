//! Writes a world.

use super::bodies::{BodyRecord, ColliderRecord};
use super::machines::{JointRecord, MechanismRecord, VehicleRecord};
use super::pairs::PairRecord;
use super::people::{CharacterRecord, RigRecord};
use super::tables::{WorldRecord, write_arena};
use super::water::FluidRecord;
use crate::base::error::Result;
use crate::base::simd::StandardFloats;
use crate::base::stored::{FileKind, FileWriter, Stored};
use crate::geometry::shape::ShapeList;
use crate::state::collider::LAYERS;
use crate::world::World;

/// About the most that an object or a pair takes.
const RECORD_BYTES: usize = 384;

/// Where a saved world's shapes are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ShapeStorage {
    /// In its bytes.
    #[default]
    Held,
    /// With the host, who gives them to the world that loads it. It names each by
    /// [`content_hash`](crate::Shape::content_hash).
    Named,
}

impl World {
    /// All of its state, in the stored format. A world that loads it goes on with the same hashes.
    ///
    /// ```
    /// use keel::*;
    ///
    /// let mut server = World::new(&Default::default())?;
    /// let ball = server.create_body(&BodyDef::new(BodyType::Dynamic, Position::ORIGIN))?;
    /// server.step(0.02)?;
    ///
    /// let mut client = World::new(&Default::default())?;
    /// client.load(&server.to_bytes(ShapeStorage::Held)?, &[])?;
    /// let own = BodyId::from_bits(client.adopt(ball.to_bits()));
    /// assert_eq!(client.body_state(own)?, server.body_state(ball)?);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn to_bytes(&self, storage: ShapeStorage) -> Result<Vec<u8>> {
        let (_floats, mut shapes) = (StandardFloats::enter(), ShapeList::default());
        if storage == ShapeStorage::Held {
            self.list_shapes(&mut shapes);
        }
        self.write(&shapes)
    }

    pub(super) fn list_shapes(&self, list: &mut ShapeList) {
        let hulls = self.water.floats.iter().filter_map(|float| float.def.shape.as_ref());
        self.colliders
            .items
            .iter()
            .map(|(_, collider)| collider.source())
            .chain(hulls)
            .for_each(|shape| list.add(shape));
    }

    /// The tables are in the order of [`Table`](super::tables::Table).
    pub(super) fn write(&self, shapes: &ShapeList) -> Result<Vec<u8>> {
        let mut file = FileWriter::new(FileKind::World, shapes.size() + RECORD_BYTES * self.population())?;
        shapes.write(&mut file);
        write_arena(&mut file, &self.bodies.items, |index, body| BodyRecord::of(self, index, body));
        write_arena(&mut file, &self.colliders.items, |index, collider| ColliderRecord::of(self, index, collider));
        write_arena(&mut file, &self.joints.defs, |index, _| JointRecord::of(self, index));
        write_arena(&mut file, &self.mechanisms, |_, mechanism| MechanismRecord::of(mechanism));
        write_arena(&mut file, &self.vehicles, |_, vehicle| VehicleRecord::of(vehicle));
        write_arena(&mut file, &self.characters, |_, character| CharacterRecord::of(character));
        write_arena(&mut file, &self.rigs, |_, rig| RigRecord::of(rig));
        write_arena(&mut file, &self.water.fluids, |_, fluid| FluidRecord::of(fluid));
        file.table((0..).zip(&self.contacts.headers[..self.contacts.end()]), |(index, header), bytes| {
            (!header.is_free()).then(|| PairRecord::of(self, index)).put(bytes);
        });
        let half = |first: u32| core::array::from_fn(|layer| self.rules.matrix.row(first + layer as u32));
        let record = WorldRecord {
            time: self.time,
            origin: self.broad.origin(),
            settings: self.settings,
            last_dt: self.last_dt,
            layer_masks: [half(0), half(LAYERS / 2)],
            targets: self.targets.clone(),
            reached: self.reached.clone(),
            moved: self.moved.clone(),
            events: self.events.clone(),
            pending: self.pending.clone(),
        };
        file.table([&record], Stored::put);
        Ok(file.finish())
    }
}
