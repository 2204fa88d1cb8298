//! Tiles, memory, sharing and the hooks.

use super::{Caller, Kind, buffer_over};
use core::ptr::null_mut;
use keel::ffi::{body::*, collider::*, hooks::*, provision::*, tile::*, world::*};

pub fn stream(c: &mut Caller) {
    let (count, shape) = (c.pick(&[0, 1, 3, 70]), c.handle(Kind::Shape));
    let (first, r#type) =
        (KeelBodyDef { position: c.position(), ..Default::default() }, if count > 3 { 0 } else { c.below(3) });
    let mut bodies = vec![KeelBodyDef { r#type, ..first }; count];
    bodies.iter_mut().zip(0..).for_each(|(def, index)| def.position.x += 20.0 * f64::from(index));
    let mut colliders: Vec<_> =
        (0..count as u64).map(|body| KeelColliderDef { body, shape, ..Default::default() }).collect();
    colliders.iter_mut().take(1).for_each(|def| *def = c.spoil(*def));
    let (mut tile, mut added) = (0, vec![0u64; count]);
    if call!(c, keel_tile_create(c.array(&bodies), c.array(&colliders), &raw mut tile)) {
        if call!(c, keel_world_add_tile(c.world(), tile, &buffer_over(&mut added), c.buffer::<u64>(count))) {
            added.iter().take(2).for_each(|&body| _ = c.keep(Kind::Body, body));
        }
        assert!(call!(c, keel_tile_destroy(tile)));
    }
    let gone = if count > 3 { added.split_off(2) } else { c.several(Kind::Body) };
    if call!(c, keel_world_unload_bodies(c.world(), c.array(&gone))) {
        gone.into_iter().take(4).for_each(|body| c.forget(body));
    }
}

pub fn provide(c: &mut Caller) {
    let (colliders, plain): (_, KeelCapacities) = (c.pick(&[0, 10, 100, u32::MAX]), init!(c, keel_capacities_init));
    let capacities = KeelCapacities { colliders, moving_colliders: c.below(20), pairs: c.below(200), ..plain };
    call!(c, keel_world_reserve(c.world(), c.pointer(capacities)));
    call!(c, keel_world_get_memory(c.world(), c.sized_out()));
    call!(c, keel_world_set_shared(c.world(), c.below(2)));
    call!(c, keel_set_profiler(None, None, null_mut()));
    assert!(!call!(c, keel_set_allocator(None, None, None, null_mut())), "the world holds memory");
}
