//! Joints and characters.

use super::{Caller, Kind};
use keel::ffi::{character::*, joint::*, query_types::KeelHit, types::*};

fn vary(c: &mut Caller, mut def: KeelJointDef) -> KeelJointDef {
    let spring = KeelSpring { mode: c.below(3), stiffness: c.real(0.0, 100.0), damping: c.real(0.0, 2.0) };
    let choice = c.below(7) as usize;
    let axis = def.linear.iter_mut().chain(&mut def.angular).nth(choice).unwrap_or(&mut def.distance);
    match c.below(10) {
        1 => axis.motion = c.below(3),
        2 => (axis.motion, axis.min, axis.max) = (KEEL_MOTION_LIMITED, c.real(-1.0, 0.0), c.real(0.0, 1.0)),
        3 => (axis.drive, axis.target, axis.target_velocity) = (spring, c.real(-1.0, 1.0), c.real(-5.0, 5.0)),
        4 => (axis.limit_spring, axis.friction) = (spring, c.real(0.0, 100.0)),
        5 => (def.slerp_drive, def.slerp_target) = (spring, c.rotation()),
        6 => def.break_force = c.real(0.0, 1e4),
        7 => def.flags ^= 1 << c.below(5),
        8 => def.bodies[0] = c.handle(Kind::Body),
        _ => {}
    }
    c.spoil(def)
}

pub fn add_joint(c: &mut Caller) {
    let mut def: KeelJointDef = init!(c, keel_joint_def_init);
    let (first, second) = (if c.one_in(4) { 0 } else { c.handle(Kind::Body) }, c.handle(Kind::Body));
    let [a, b] = [c.pose(), c.pose()].map(|frame| c.input(frame));
    call!(c, keel_joint_def_preset(c.world(), c.constant(10), first, second, a, b, &raw mut def));
    let def = vary(c, def);
    create!(c, Kind::Joint, keel_joint_create(c.world(), c.pointer(def)));
}

pub fn use_joint(c: &mut Caller) {
    let joints = c.several(Kind::Joint);
    let mut def: KeelJointDef = init!(c, keel_joint_def_init);
    call!(c, keel_joint_get(c.world(), joints[0], &raw mut def));
    let defs: Vec<_> = joints.iter().map(|_| vary(c, def)).collect();
    match c.below(6) {
        4 => {
            let (target, target_velocity, slerp_target) = (c.real(-1.0, 1.0), c.real(-5.0, 5.0), c.rotation());
            let aim =
                KeelJointTarget { drive: c.constant(8), target, target_velocity, slerp_target, ..Default::default() };
            let targets: Vec<_> = joints.iter().map(|&joint| KeelJointTarget { joint, ..aim }).collect();
            call!(c, keel_joint_set_targets(c.world(), c.array(&targets)));
        }
        0 => _ = call!(c, keel_joint_set_batch(c.world(), c.array(&joints), c.array(&defs))),
        1 => _ = call!(c, keel_joint_get_states(c.world(), c.array(&joints), c.buffer::<KeelJointState>(joints.len()))),
        2 => {
            call!(c, keel_body_get_joints(c.world(), c.handle(Kind::Body), c.room::<KeelJoint>(), c.out()));
            call!(c, keel_world_get_joints(c.world(), c.room::<KeelJoint>(), c.out()));
            call!(c, keel_world_get_characters(c.world(), c.room::<KeelCharacter>(), c.out()));
        }
        3 => destroy!(c, Kind::Joint, keel_joint_destroy(c.world())),
        _ => _ = call!(c, keel_joint_set(c.world(), joints[0], c.pointer(defs[0]))),
    }
}

pub fn add_character(c: &mut Caller) {
    let mut def: KeelCharacterDef = init!(c, keel_character_def_init);
    (def.position, def.flags) = (c.position(), c.below(4));
    (def.mass, def.density) = (c.pick(&[80.0, 80.0, 0.0, 1e4]), c.real(100.0, 2000.0));
    if c.one_in(4) {
        (def.up, def.radius, def.step_height) = (c.vector(1.0), c.real(0.1, 0.8), c.real(0.0, 1.0));
    }
    let Some(character) = create!(c, Kind::Character, keel_character_create(c.world(), c.input(def))) else { return };
    // The host may do anything to a character's own body and collider.
    let mut states = [KeelCharacterState::default()];
    if call!(c, keel_character_get_states(c.world(), c.array(&[character]), &super::memory::buffer_over(&mut states))) {
        c.keep(Kind::Body, states[0].body);
        c.keep(Kind::Collider, states[0].collider);
    }
}

pub fn use_character(c: &mut Caller) {
    let characters = c.several(Kind::Character);
    let mut def: KeelCharacterDef = init!(c, keel_character_def_init);
    match c.below(12) {
        8 => _ = call!(c, keel_character_resize(c.world(), characters[0], c.real(0.5, 3.0), c.out())),
        9 => _ = call!(c, keel_character_get_hits(c.world(), characters[0], c.room::<KeelHit>(), c.out())),
        10 => {
            call!(c, keel_character_get(c.world(), characters[0], &raw mut def));
            (def.position, def.radius) = (c.position(), c.real(0.1, 0.8));
            call!(c, keel_character_set(c.world(), characters[0], c.input(def)));
        }
        11 => destroy!(c, Kind::Character, keel_character_destroy(c.world())),
        _ => {
            let order = |&character| {
                let (velocity, jump_speed) = (c.vector(8.0), c.pick(&[0.0, 0.0, 5.0]));
                c.spoil(KeelCharacterMove { character, velocity, jump_speed })
            };
            let moves: Vec<_> = characters.iter().map(order).collect();
            let states = c.buffer::<KeelCharacterState>(moves.len());
            call!(c, keel_character_move(c.world(), c.array(&moves), c.real(0.0, 0.1), states));
        }
    }
}
