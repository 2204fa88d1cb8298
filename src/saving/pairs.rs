//! Pairs and their contacts as they are stored.

use super::tables::{Table, Tables};
use crate::base::error::Result;
use crate::base::id::NONE;
use crate::base::math::Vec3;
use crate::base::stored::{Reader, Stored, fault, records, require, stored_enums, stored_structs};
use crate::collision::narrow::{CachedNormal, PairCache};
use crate::state::contact::{
    CachedManifold, CachedPoint, ContactHeader, ContactMaterial, FrictionCache, MAX_POINTS, ManifoldTotals, PairFlags,
    PairInterest,
};
use crate::world::World;
use smallvec::SmallVec;

stored_enums! {
    PairInterest { Killed = 0, Usual = 1, Watched = 2 }
    PairCache { Empty = 0, FaceOfA(face) = 1, FaceOfB(face) = 2, Edges(edges) = 3, Normal(normal) = 4 }
}

stored_structs! {
    ContactMaterial { static_friction, dynamic_friction, restitution, rolling_arm, target_velocity, turning }
    FrictionCache { force, twist, rolling, first_force }
    ManifoldTotals { friction_impulse, parts, recycle_distance, drifted }
    CachedPoint { anchor, separation, force, impulse, approach_speed, id }
}

records! {
    /// A free slot has none.
    struct PairRecord {
        colliders: [u32; 2],
        manifolds: Manifolds,
        /// For each collider, the next in its list, as twice the pair's index plus the side.
        next: [u32; 2],
        expiry: f64,
        points: u8,
        flags: u8,
        interest: PairInterest,
        cache: PairCache,
        is_open: bool,
        is_over_threshold: bool,
        is_active: bool,
        is_unfiltered: bool,
    }
}

type Manifolds = SmallVec<[CachedManifold; 1]>;

/// Only a pair with a face that rests on another needs its bodies' rotations.
fn has_rotations(manifolds: &Manifolds) -> bool {
    manifolds.iter().any(|manifold| manifold.count() >= CachedManifold::FLAT)
}

impl Stored for Manifolds {
    fn put(&self, bytes: &mut Vec<u8>) {
        (self.len() as u16).put(bytes);
        self.iter().for_each(|manifold| manifold.put(bytes));
        has_rotations(self).then(|| self[0].rotations.put(bytes));
    }

    fn take(from: &mut Reader) -> Result<Self> {
        let mut manifolds: Self = (0..from.take::<u16>()?).map(|_| from.take()).collect::<Result<_>>()?;
        if has_rotations(&manifolds) {
            manifolds[0].rotations = from.field("rotations")?;
        }
        Ok(manifolds)
    }
}

impl Stored for CachedNormal {
    fn put(&self, bytes: &mut Vec<u8>) {
        { self.0 }.put(bytes);
    }

    fn take(from: &mut Reader) -> Result<Self> {
        from.take().map(Self)
    }
}

/// Without the points that it lacks.
impl Stored for CachedManifold {
    fn put(&self, bytes: &mut Vec<u8>) {
        (self.count(), (self.face.normal, (self.face.offset, self.face.max_impulse))).put(bytes);
        (self.surface, (self.friction_cache, self.tally)).put(bytes);
        self.points().iter().for_each(|point| point.put(bytes));
    }

    fn take(from: &mut Reader) -> Result<Self> {
        let (count, mut manifold): (u8, _) = (from.field("count")?, Self::default());
        (manifold.face.normal, manifold.face.offset) = (from.field::<Vec3>("normal")?, from.field("offset")?);
        (manifold.face.count, manifold.face.max_impulse) = (count.into(), from.field("max_impulse")?);
        (manifold.surface, manifold.friction_cache) = (from.field("surface")?, from.field("friction_cache")?);
        manifold.tally = from.field("tally")?;
        if usize::from(count) > MAX_POINTS || (manifold.face.normal.length_squared() - 1.0).abs() >= 1e-2 {
            return Err(fault("has too many points, or no normal"));
        }
        for point in &mut manifold.points[..count.into()] {
            *point = from.field("points")?;
        }
        Ok(manifold)
    }
}

impl PairRecord {
    pub fn of(world: &World, index: u32) -> Self {
        let (contacts, ContactHeader { expiry, points, flags, interest, .. }) =
            (&world.contacts, world.contacts.headers[index as usize]);
        let contact = &contacts.items[index as usize];
        Self {
            colliders: contact.colliders,
            manifolds: Manifolds::from_slice(&contact.manifolds),
            next: contact.next,
            expiry,
            points,
            flags: flags.bits() as u8,
            interest,
            cache: contact.cache,
            is_open: contact.is_open,
            is_over_threshold: contact.is_over_threshold,
            is_active: contacts.active.contains(index),
            is_unfiltered: contacts.unfiltered.contains(index),
        }
    }
}

impl World {
    pub(super) fn read_pairs(&mut self, tables: &Tables) -> Result<()> {
        let count = tables.len(Table::Pairs);
        require(count <= NONE as usize / 2, "there are too many pairs")?;
        self.contacts.make_slots(count)?;
        for index in 0..count {
            if let Some(record) = tables.record(Table::Pairs, index)? {
                Table::Pairs.at(index, self.read_pair(index as u32, record))?;
            }
        }
        self.contacts.relink(&self.colliders)
    }

    fn read_pair(&mut self, index: u32, record: PairRecord) -> Result<()> {
        let PairRecord {
            colliders,
            manifolds,
            next,
            expiry,
            points,
            flags,
            interest,
            cache,
            is_open,
            is_over_threshold,
            is_active,
            is_unfiltered,
        } = record;
        require(colliders.iter().all(|&it| self.colliders.items.contains(it)), "a collider of it does not exist")?;
        let sides = colliders.map(|collider| &self.colliders[collider]);
        let header = ContactHeader {
            expiry,
            bodies: sides.map(|side| side.body),
            manifolds: manifolds.len() as u16,
            points,
            flags: PairFlags::from_bits(flags.into()),
            body_types: sides.map(|side| side.body_type),
            is_trigger: sides.iter().any(|side| side.def.is_trigger),
            interest,
        };
        let is_sound = !header.is_free()
            && header
                .bodies
                .iter()
                .all(|&body| self.bodies[body].def.enabled && (is_active || !self.bodies.awake.contains(body)))
            && usize::from(points) <= MAX_POINTS
            && manifolds.iter().all(|manifold| manifold.count() <= points)
            && (header.is_watched() || !(is_open || is_over_threshold));
        require(is_sound && self.contacts.place(index, colliders, header), "it does not agree with its colliders")?;

        let (contact, pool) = (&mut self.contacts.items[index as usize], &self.contacts.pool);
        pool.refit(&mut contact.manifolds, manifolds.len());
        contact.manifolds.extend_from_slice(&manifolds);
        (contact.next, contact.cache, contact.is_open, contact.is_over_threshold) =
            (next, cache, is_open, is_over_threshold);
        is_active.then(|| self.contacts.active.insert(index));
        is_unfiltered.then(|| self.contacts.unfiltered.insert(index));
        Ok(())
    }
}
