//! A world's memory: what it holds, and reserving it.

use super::access::{reading, writing};
use super::memory::{Out, init_descriptor, read_descriptor};
use super::status::{KeelStatus, boundary};
use super::types::KeelWorld;
use crate::world::Capacities;

/// The bytes that a world holds, used or not. Shapes, snapshots and a shared world's copy are not counted.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct KeelMemory {
    pub size: u32,
    pub reserved: u32,
    /// The sum of the rest, which `memory_budget` bounds.
    pub total: u64,
    pub bodies: u64,
    pub colliders: u64,
    /// The colliders' boxes, and the trees over them.
    pub broad_phase: u64,
    /// Pairs and their manifolds.
    pub contacts: u64,
    pub joints: u64,
    /// Characters, rigs, vehicles, mechanisms, fluids, filters and events.
    pub others: u64,
    /// The buffers that a step works in.
    pub step: u64,
    /// Set aside for steps, and not drawn on yet. Keel does not touch it until then.
    pub spare: u64,
}

/// The most that a world is expected to hold. It can still grow past any of these.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct KeelCapacities {
    pub size: u32,
    pub bodies: u32,
    pub colliders: u32,
    /// Those of the colliders that are not static.
    pub moving_colliders: u32,
    /// Joints, mechanisms and wheels.
    pub joints: u32,
    /// Pairs of colliders whose boxes overlap: in a heap, about ten for each.
    pub pairs: u32,
}

/// Reads what a world holds, by kind.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_world_get_memory(world: KeelWorld, memory: *mut KeelMemory) -> KeelStatus {
    reading(world, |world| {
        let (out, held) = (Out::descriptor("memory", memory)?, world.memory());
        out.set(KeelMemory {
            size: 0,
            reserved: 0,
            total: held.total() as u64,
            bodies: held.bodies as u64,
            colliders: held.colliders as u64,
            broad_phase: held.broad_phase as u64,
            contacts: held.contacts as u64,
            joints: held.joints as u64,
            others: held.others as u64,
            step: held.step as u64,
            spare: held.spare as u64,
        });
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_capacities_init(capacities: *mut KeelCapacities, size: u32) -> KeelStatus {
    boundary(|| init_descriptor(capacities, size))
}

/// Takes memory ahead, so that steps within these capacities allocate nothing, and keeps it when the world empties.
/// It changes no result. All zero undoes it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_world_reserve(world: KeelWorld, capacities: *const KeelCapacities) -> KeelStatus {
    writing(world, |world| {
        let given: KeelCapacities = read_descriptor("capacities", capacities)?;
        world.reserve(&Capacities {
            bodies: given.bodies as usize,
            colliders: given.colliders as usize,
            moving_colliders: given.moving_colliders as usize,
            joints: given.joints as usize,
            pairs: given.pairs as usize,
        })
    })
}
