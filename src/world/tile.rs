//! Streaming: bodies and colliders that are prepared on any thread, and come and go in one call.

use super::World;
use super::colliders::collider_for;
use crate::base::error::{Error, ErrorKind, Result, check};
use crate::base::id::{BitSet, BodyId, ColliderId, index_of};
use crate::base::math::{Aabb, Position};
use crate::base::profile::zone;
use crate::base::simd::StandardFloats;
use crate::geometry::shape::Shape;
use crate::geometry::tree::DynamicTree;
use crate::state::body::{Body, BodyDef};
use crate::state::collider::{Collider, ColliderDef, local_bounds};
use crate::state::contact::Cursor;
use crate::state::vehicle::Wheel;

/// The most bodies, and the most colliders, that a world can have.
const MAX_COUNT: usize = 1 << 24;
/// What preparing takes for a collider, with its share of the tree.
const WORKING_BYTES: usize = size_of::<Collider>() + 256;

/// A collider of a [`Tile`]: the index of its body there, its shape and its description.
pub type TileCollider = (usize, Shape, ColliderDef);

/// Bodies with their colliders, checked, scaled and under a tree. It never changes, and can be added to any world, any
/// number of times.
///
/// ```
/// use keel::*;
///
/// let rock = BodyDef::new(BodyType::Static, Position::new(0.0, 0.0, 50.0));
/// let colliders = [(0, Shape::sphere(2.0)?, ColliderDef::default())];
/// let tile = std::thread::spawn(move || Tile::new(&[rock], &colliders)).join().unwrap()?;
///
/// let mut world = World::new(&Default::default())?;
/// let added = world.add_tile(&tile)?;
/// assert!(world.is_hit(&Query::ray(Position::ORIGIN, Vec3::Z))?);
/// world.unload_bodies(&added.bodies)?;
/// # Ok::<(), Error>(())
/// ```
pub struct Tile {
    pub(crate) bodies: Vec<Body>,
    /// Each has its body's place in `bodies`, and, if it is scenery, its box about its own origin.
    pub(crate) colliders: Vec<(Collider, Option<Aabb>)>,
    /// Over the scenery.
    layout: DynamicTree,
}

/// The handles of what a [`Tile`] became, in its order.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub struct AddedTile {
    pub bodies: Vec<BodyId>,
    pub colliders: Vec<ColliderId>,
}

impl Tile {
    /// It needs no world, so any thread can make one.
    pub fn new(bodies: &[BodyDef], colliders: &[TileCollider]) -> Result<Self> {
        let (_floats, _zone) = (StandardFloats::enter(), zone!("Keel prepare tile"));
        check::count("the count of bodies", bodies.len(), MAX_COUNT)?;
        check::count("the count of colliders", colliders.len(), MAX_COUNT)?;
        check::room((bodies.len() * size_of::<Body>()).saturating_add(colliders.len().saturating_mul(WORKING_BYTES)))?;
        let (count, defs) = (bodies.len(), bodies);
        let (mut bodies, mut made) = (Vec::with_capacity(count), Vec::with_capacity(colliders.len()));
        for (index, def) in defs.iter().enumerate() {
            bodies.push(Body::described(def).map_err(|error| error.at("bodies", index))?);
        }
        let prepare = |(index, shape, def): &TileCollider| {
            let missing =
                || Error::argument("body", index, format_args!("an index below the count of bodies, {count}"));
            let body = bodies.get(*index).ok_or_else(missing)?;
            let mut collider = collider_for((*index as u32, body), shape, def)?;
            collider.pose = body.place(&collider.def.transform);
            let bounds = (body.is_static() && body.def.enabled).then(|| local_bounds(&collider));
            Ok((collider, bounds))
        };
        for (index, collider) in colliders.iter().enumerate() {
            made.push(prepare(collider).map_err(|error: Error| error.at("colliders", index))?);
        }
        let origin = made.first().map_or(Position::ORIGIN, |first| first.0.pose.position);
        let boxes = made.iter().filter_map(|(it, bounds)| Some(bounds.as_ref()?.placed_at(it.pose.position - origin)));
        Ok(Self { bodies, layout: DynamicTree::over(boxes), colliders: made })
    }
}

impl core::fmt::Debug for Tile {
    fn fmt(&self, f: &mut core::fmt::Formatter) -> core::fmt::Result {
        let mut fields = f.debug_struct("Tile");
        fields.field("bodies", &self.bodies.len()).field("colliders", &self.colliders.len()).finish_non_exhaustive()
    }
}

impl World {
    /// Makes a tile's bodies and then its colliders, with the result of making them one by one, but far faster.
    pub fn add_tile(&mut self, tile: &Tile) -> Result<AddedTile> {
        let (_floats, _zone) = (StandardFloats::enter(), zone!("Keel add tile"));
        self.bodies.items.reserve(tile.bodies.len())?;
        self.colliders.items.reserve(tile.colliders.len())?;
        let (mut added, mut scenery) = (AddedTile::default(), Vec::new());
        added.bodies.try_reserve_exact(tile.bodies.len())?;
        added.colliders.try_reserve_exact(tile.colliders.len())?;
        scenery.try_reserve_exact(tile.layout.len())?;

        let (room, mut colliders) = (self.room(), tile.colliders.iter().peekable());
        for (place, body) in (0..).zip(&tile.bodies) {
            let index = self.add_body(body);
            added.bodies.push(self.bodies.items.handle(index));
            // Colliders that come in their bodies' order find them in the cache.
            while let Some((collider, bounds)) = colliders.next_if(|it| it.0.body <= place) {
                let body = index_of(added.bodies[collider.body as usize]);
                added.colliders.push(match bounds {
                    Some(bounds) => {
                        let index = self.colliders.insert_copy((body, &mut self.bodies[body]), collider);
                        scenery.push((index, room.at_rest(bounds, collider)));
                        self.colliders.items.handle(index)
                    }
                    None => {
                        let mut collider = collider.clone();
                        collider.body = body;
                        self.add_collider(collider)
                    }
                });
            }
        }
        self.broad.graft(&tile.layout, &scenery);
        Ok(added)
    }

    /// Destroys bodies, and leaves asleep what sleeps on them, unless it is jointed to one. None may be listed twice.
    pub fn unload_bodies(&mut self, bodies: &[BodyId]) -> Result<()> {
        let (_floats, _zone, mut seen) = (StandardFloats::enter(), zone!("Keel unload"), BitSet::default());
        for (slot, &body) in bodies.iter().enumerate() {
            if !seen.insert(self.free_standing_body(body).map_err(|error| error.at("bodies", slot))?) {
                let twice = format!("{:#x} is listed twice", body.to_bits());
                return Err(Error::new(ErrorKind::InvalidHandle, twice).at("bodies", slot));
            }
        }
        self.note_population();
        for index in seen.iter() {
            if self.bodies[index].def.enabled {
                self.halt(index);
                self.leave_fluids(index, None);
                self.for_each_collider_of(index, Self::uproot);
                self.bodies[index].def.enabled = false;
            }
        }
        self.forget_sleeping_wheels_ground(&seen);
        seen.iter().for_each(|index| self.remove_body(index));
        self.give_back_memory();
        Ok(())
    }

    /// A vehicle wakes when the ground that it remembers is gone.
    fn forget_sleeping_wheels_ground(&mut self, gone: &BitSet) {
        let bodies = &self.bodies;
        let is_gone = |wheel: &Wheel| {
            wheel.contact.and_then(|(contact, _)| bodies.items.find(contact.body)).is_some_and(|it| gone.contains(it))
        };
        for index in 0..self.vehicles.slots().len() as u32 {
            let chassis = self.vehicles.contains(index).then(|| bodies.items.find(self.vehicles[index].def.chassis));
            if chassis.flatten().is_some_and(|chassis| !bodies.awake.contains(chassis)) {
                self.vehicles[index].wheels.iter_mut().filter(|it| is_gone(it)).for_each(|it| it.contact = None);
            }
        }
    }

    fn uproot(&mut self, collider: u32) {
        let mut cursor = Cursor::new(&self.colliders, collider);
        while let Some((pair, _)) = cursor.next(&self.contacts) {
            self.remove_pair(pair);
        }
        self.broad.uproot(collider);
    }
}
