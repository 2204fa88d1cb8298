//! Bodies, colliders and filters.

use super::memory::buffer_over;
use super::{Caller, Kind};
use core::ffi::c_void;
use keel::ffi::{body::*, collider::*, event::*, filter::*, motion::*, types::*};

fn body_def(c: &mut Caller) -> KeelBodyDef {
    let mut def: KeelBodyDef = init!(c, keel_body_def_init);
    def.r#type =
        c.pick(&[KEEL_BODY_DYNAMIC, KEEL_BODY_STATIC, KEEL_BODY_DYNAMIC, KEEL_BODY_KINEMATIC, KEEL_BODY_DYNAMIC]);
    (def.position, def.rotation, def.ccd, def.flags) = (c.position(), c.rotation(), c.below(4), c.flags(6));
    (def.mass, def.center_of_mass) = (c.real(0.1, 1000.0), c.vector(0.5));
    if c.one_in(3) {
        let speed = if c.errs() { c.pick(&[1e3, 5e5]) } else { c.pick(&[1.0, 80.0]) };
        (def.linear_velocity, def.angular_velocity, def.locks) = (c.vector(speed), c.vector(speed), c.flags(6));
    }
    c.spoil(def)
}

fn collider_def(c: &mut Caller, body: KeelBody) -> KeelColliderDef {
    let mut def: KeelColliderDef = init!(c, keel_collider_def_init);
    (def.flags, def.layer) = (c.flags(1) | c.below(8) << 1, c.below(3));
    match c.below(8) {
        1 => def.transform = c.transform(),
        2 => def.scale = c.extents(),
        3 => {
            (def.restitution, def.rolling_resistance, def.surface_velocity) =
                (c.real(0.0, 1.0), c.real(0.0, 1.0), c.vector(2.0))
        }
        4 => (def.group, def.force_threshold) = (c.below(3) as i32 - 1, c.real(0.0, 1e4)),
        5 => {
            (def.contact_offset, def.rest_offset, def.density) =
                (c.real(0.0, 0.2), c.real(-0.02, 0.02), c.real(0.0, 1e4))
        }
        _ => {}
    }
    KeelColliderDef { body, shape: c.handle(Kind::Shape), ..c.spoil(def) }
}

pub fn add(c: &mut Caller) {
    let body = match c.one_in(6) {
        true => Some(c.handle(Kind::Body)),
        false => {
            let def = body_def(c);
            create!(c, Kind::Body, keel_body_create(c.world(), c.pointer(def)))
        }
    };
    let def = collider_def(c, body.unwrap_or(0));
    create!(c, Kind::Collider, keel_collider_create(c.world(), c.pointer(def)));
}

pub fn add_batch(c: &mut Caller) {
    let (mut bodies, mut colliders) = ([0; 3], [0; 3]);
    let defs = bodies.map(|_| body_def(c));
    call!(c, keel_body_create_batch(c.world(), c.array(&defs), &buffer_over(&mut bodies)));
    let defs = bodies.map(|body| collider_def(c, body));
    call!(c, keel_collider_create_batch(c.world(), c.array(&defs), &buffer_over(&mut colliders)));
    for (kind, handles) in [(Kind::Body, bodies), (Kind::Collider, colliders)] {
        c.handles[kind as usize].extend(handles.into_iter().filter(|&handle| handle != 0));
    }
}

pub fn remove(c: &mut Caller) {
    let (bodies, colliders) = (c.several(Kind::Body), c.several(Kind::Collider));
    match c.below(4) {
        0 => destroy!(c, Kind::Body, keel_body_destroy(c.world())),
        1 => destroy!(c, Kind::Collider, keel_collider_destroy(c.world())),
        2 => _ = call!(c, keel_body_destroy_batch(c.world(), c.array(&bodies))),
        _ => _ = call!(c, keel_collider_destroy_batch(c.world(), c.array(&colliders))),
    }
}

pub fn edit(c: &mut Caller) {
    let body = c.handle(Kind::Body);
    let mut def: KeelBodyDef = init!(c, keel_body_def_init);
    call!(c, keel_body_get(c.world(), body, &raw mut def));
    match c.below(6) {
        0 => def.r#type = c.below(3),
        1 | 2 => def.flags ^= 1 << c.below(7),
        3 => (def.locks, def.ccd) = (c.flags(6), c.below(4)),
        4 => def = body_def(c),
        _ => {}
    }
    call!(c, keel_body_set(c.world(), body, c.input(def)));
}

pub fn edit_collider(c: &mut Caller) {
    let collider = c.handle(Kind::Collider);
    let mut def: KeelColliderDef = init!(c, keel_collider_def_init);
    call!(c, keel_collider_get(c.world(), collider, &raw mut def));
    def = KeelColliderDef { shape: KEEL_SAME, ..c.spoil(def) };
    match c.below(5) {
        0 => def.flags ^= 1 << c.below(4),
        1 => (def.shape, def.flags) = (c.handle(Kind::Shape), def.flags | (c.below(2) * KEEL_COLLIDER_KEEP_MASS)),
        2 => def = collider_def(c, def.body),
        3 => {
            let materials = c.list(2, |c| c.spoil(KeelMaterial { restitution: 0.5, ..Default::default() }));
            call!(c, keel_collider_set_materials(c.world(), collider, c.array(&materials)));
            call!(c, keel_collider_get_materials(c.world(), collider, c.room::<KeelMaterial>(), c.out()));
        }
        _ => def.layer = c.constant(3),
    }
    call!(c, keel_collider_set(c.world(), collider, c.pointer(def)));
}

pub fn push(c: &mut Caller) {
    let bodies = c.several(Kind::Body);
    let count = bodies.len() as u32;
    match c.below(4) {
        0 => {
            let states = c.list(count, |c| {
                let (position, rotation, linear_velocity) = (c.position(), c.rotation(), c.vector(20.0));
                c.spoil(KeelBodyState { position, rotation, linear_velocity, ..Default::default() })
            });
            call!(c, keel_body_set_states(c.world(), c.array(&bodies), c.array(&states), c.constant(16)));
        }
        1 => {
            let pose = c.pose();
            let poses = [c.spoil(pose)];
            call!(c, keel_body_set_targets(c.world(), c.array(&bodies[..1]), c.array(&poses)));
        }
        2 => {
            let force = |&body| {
                let (force, torque, mode, flags, point) =
                    (c.vector(30.0), c.vector(5.0), c.below(4), c.below(2), c.position());
                c.spoil(KeelForce { body, force, torque, mode, flags, point })
            };
            let forces: Vec<_> = bodies.iter().map(force).collect();
            call!(c, keel_body_apply_forces(c.world(), c.array(&forces)));
        }
        _ => {
            let mut blast: KeelExplosion = init!(c, keel_explosion_init);
            (blast.mode, blast.center, blast.radius, blast.strength) =
                (c.below(4), c.position(), c.real(0.5, 5.0), c.real(-9.0, 30.0));
            call!(c, keel_world_explode(c.world(), c.input(blast)));
        }
    }
}

pub fn read(c: &mut Caller) {
    let (bodies, collider, origin) = (c.several(Kind::Body), c.handle(Kind::Collider), c.position());
    call!(c, keel_body_get(c.world(), bodies[0], c.sized_out()));
    call!(c, keel_body_get_colliders(c.world(), bodies[0], c.room::<KeelCollider>(), c.out()));
    call!(c, keel_body_get_states(c.world(), c.array(&bodies), c.buffer::<KeelBodyState>(bodies.len())));
    let transforms = c.buffer::<KeelTransform>(bodies.len());
    call!(c, keel_body_get_transforms(c.world(), c.array(&bodies), c.real(0.0, 1.0), c.input(origin), transforms));
    call!(c, keel_collider_get_overlaps(c.world(), collider, c.room::<KeelCollider>(), c.out()));
    call!(c, keel_collider_get_contacts(c.world(), collider, c.room::<KeelContactPoint>(), c.out()));
}

/// Its constants are the answers for pairs within a layer and across layers.
unsafe extern "C" fn shade(
    a: *const KeelFilterSide,
    b: *const KeelFilterSide,
    flags: u32,
    constants: *const c_void,
) -> u32 {
    let answers = constants.cast::<[u32; 2]>().read_unaligned();
    flags ^ answers[usize::from((*a).layer != (*b).layer)]
}

/// Its context is not a pointer, but which word of the edit to overwrite, and with which upper 24 bits.
unsafe extern "C" fn modify(edit: *mut KeelContactEdit, context: *mut c_void) {
    let (place, word) = (context.addr() % 256 % (size_of::<KeelContactEdit>() / 4), context.addr() as u32 & !255);
    edit.cast::<u32>().add(place).write(word);
}

pub fn filter(c: &mut Caller) {
    let (a, b) = (c.handle(Kind::Collider), c.handle(Kind::Collider));
    call!(c, keel_world_get_layer_mask(c.world(), c.constant(3), c.out()));
    call!(c, keel_collider_get_ignored(c.world(), a, b, c.out()));
    match c.below(4) {
        0 => call!(c, keel_world_set_layer_mask(c.world(), c.constant(3), !u64::from(c.flags(3)))),
        1 => call!(c, keel_collider_set_ignored(c.world(), a, b, c.constant(2))),
        2 => {
            let answers = [c.flags(5), c.pick(&[0, 1, KEEL_PAIR_KILL, u32::MAX])];
            let shader: KeelFilterShader = if c.one_in(2) { Some(shade) } else { None };
            call!(c, keel_world_set_filter_shader(c.world(), shader, c.pointer(answers).cast(), 8))
        }
        _ => {
            let context = (c.real(-2.0, 2.0).to_bits() & !255 | u32::from(c.byte())) as usize;
            let modifier: KeelContactModifier = if c.one_in(4) { None } else { Some(modify) };
            call!(c, keel_world_set_contact_modifier(c.world(), modifier, core::ptr::without_provenance_mut(context)))
        }
    };
}
