//! Blasts, and bodies that come apart.

use super::access::writing;
use super::memory::{Input, Output, init_descriptor, read_descriptor};
use super::status::{KeelStatus, boundary};
use super::types::*;
use crate::base::id::{BodyId, ColliderId};
use crate::world::Blast;

/// A burst of momentum from a point. What is in its way takes it, and shields what is behind.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct KeelBlast {
    pub size: u32,
    /// In N s on each square metre that faces it, a metre away. That falls with the square of the distance. A hand
    /// grenade's is about 200.
    pub impulse: f32,
    /// A collider that holds this point is passed over.
    pub center: KeelPosition,
    /// It also fades evenly to nothing here.
    pub radius: f32,
    /// In m/s: the speed of its gas, beyond which it throws nothing, however light; 300 by default.
    pub max_speed: f32,
    /// A bit for each layer that it pushes, and for each that gives cover; all by default.
    pub layers: u64,
    pub cover_layers: u64,
}

impl Default for KeelBlast {
    fn default() -> Self {
        let Blast { center, impulse, radius, max_speed, layers, cover_layers } =
            Blast::new(Default::default(), 1.0, 0.0);
        Self { size: size_of::<Self>() as u32, impulse, center: center.into(), radius, max_speed, layers, cover_layers }
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_blast_init(blast: *mut KeelBlast, size: u32) -> KeelStatus {
    boundary(|| init_descriptor(blast, size))
}

/// Pushes every dynamic body that the blast can see, at once, by the area that it turns toward it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_world_blast(world: KeelWorld, blast: *const KeelBlast) -> KeelStatus {
    writing(world, |world| {
        let KeelBlast { impulse, center, radius, max_speed, layers, cover_layers, .. } =
            read_descriptor("blast", blast)?;
        world.blast(&Blast { center: center.into(), impulse, radius, max_speed, layers, cover_layers })
    })
}

/// Moves each KeelCollider, all of one body, onto a new dynamic body, and writes a KeelBody for each of those. `pieces`
/// has a uint32_t for each collider, which numbers its new body from 0 up. If it is null, each gets its own.
///
/// The pieces have the body's frame and settings, and each goes on at the velocity of its material, so momentum and
/// angular momentum are kept. The colliders keep their handles. Joints stay with the body, which is disabled if it is
/// left with no collider.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_body_split(
    world: KeelWorld,
    colliders: *const KeelArray,
    pieces: *const KeelArray,
    bodies: *const KeelBuffer,
) -> KeelStatus {
    writing(world, |world| {
        let colliders =
            Input::whole("colliders", colliders)?.collect("colliders", |bits| Ok(ColliderId::from_bits(bits)))?;
        let pieces = Input::<u32>::whole("pieces", pieces)?.collect("pieces", Ok)?;
        let count = world.check_split(&colliders, &pieces)?.map_or(0, |(_, count)| count);
        let bodies = Output::<KeelBody>::whole("bodies", bodies)?.holding("bodies", count)?;
        bodies.fill(world.split_body(&colliders, &pieces)?.into_iter().map(BodyId::to_bits));
        Ok(())
    })
}
