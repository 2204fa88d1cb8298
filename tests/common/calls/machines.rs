//! Vehicles, mechanisms and destruction.

use super::memory::buffer_over;
use super::{Caller, Kind};
use keel::ffi::{body::*, destruction::*, mechanism::*, types::*, vehicle::*};

/// Enough for any preset.
const WHEELS: usize = 12;

fn vary(c: &mut Caller, def: &mut KeelVehicleDef, wheels: &mut [KeelWheelDef]) {
    (def.cast, def.flags) = (c.below(3), c.flags(2));
    *def = c.spoil(*def);
    let wheel = &mut wheels[c.below(wheels.len() as u32) as usize];
    match c.below(6) {
        0 => (wheel.position, wheel.radius) = (c.vector(2.0), c.real(0.01, 2.0)),
        1 => (wheel.locking_torque, wheel.anti_roll) = (c.real(0.0, 1e4), c.real(0.0, 1e6)),
        2 => wheel.track = c.constant(3),
        _ => *wheel = c.spoil(*wheel),
    }
}

pub fn add_vehicle(c: &mut Caller) {
    let mut def: KeelVehicleDef = init!(c, keel_vehicle_def_init);
    let (mut wheels, mut count): ([KeelWheelDef; WHEELS], u32) = ([init!(c, keel_wheel_def_init); WHEELS], 1);
    let (kind, chassis) = (c.constant(2), c.handle(Kind::Body));
    call!(
        c,
        keel_vehicle_def_preset(c.world(), kind, chassis, &raw mut def, &buffer_over(&mut wheels), &raw mut count)
    );
    let wheels = &mut wheels[..count as usize];
    vary(c, &mut def, wheels);
    create!(c, Kind::Vehicle, keel_vehicle_create(c.world(), c.input(def), c.array(wheels)));
}

pub fn use_vehicle(c: &mut Caller) {
    let vehicles = c.several(Kind::Vehicle);
    match c.below(10) {
        0 => destroy!(c, Kind::Vehicle, keel_vehicle_destroy(c.world())),
        1 => _ = call!(c, keel_world_get_vehicles(c.world(), c.room::<KeelVehicle>(), c.out())),
        2 => {
            call!(
                c,
                keel_vehicle_get_states(c.world(), c.array(&vehicles), c.buffer::<KeelVehicleState>(vehicles.len()))
            );
            let room = c.buffer::<KeelWheelState>(WHEELS * vehicles.len());
            call!(c, keel_vehicle_get_wheel_states(c.world(), c.array(&vehicles), c.real(0.0, 1.0), room));
        }
        3 | 4 => {
            let mut def: KeelVehicleDef = init!(c, keel_vehicle_def_init);
            let (mut wheels, mut count): ([KeelWheelDef; WHEELS], u32) = ([init!(c, keel_wheel_def_init); WHEELS], 1);
            call!(c, keel_vehicle_get(c.world(), vehicles[0], &raw mut def, &buffer_over(&mut wheels), &raw mut count));
            let wheels = &mut wheels[..c.pick(&[1, count, count]) as usize];
            vary(c, &mut def, wheels);
            call!(c, keel_vehicle_set(c.world(), vehicles[0], c.input(def), c.array(wheels)));
        }
        _ => {
            let input = |&vehicle| {
                let [throttle, steering] = [c.real(-1.0, 1.0), c.real(-1.0, 1.0)];
                let [brake, handbrake, clutch] = [(); 3].map(|()| c.pick(&[0.0, 0.0, 0.5, 1.0]));
                let gear = c.below(4) as i32 - 1;
                c.spoil(KeelVehicleInput { vehicle, throttle, brake, handbrake, steering, clutch, gear })
            };
            let inputs: Vec<_> = vehicles.iter().map(input).collect();
            let torques = vec![c.real(-1e3, 1e3); c.pick(&[0, 0, 4 * vehicles.len()])];
            call!(c, keel_vehicle_set_inputs(c.world(), c.array(&inputs), c.array(&torques)));
            let room = c.buffer::<KeelVehicleInput>(vehicles.len());
            call!(c, keel_vehicle_get_inputs(c.world(), c.array(&vehicles), room));
        }
    }
}

pub fn add_mechanism(c: &mut Caller) {
    let mut def: KeelMechanismDef = init!(c, keel_mechanism_def_init);
    call!(c, keel_mechanism_def_preset(c.constant(4), &raw mut def));
    (def.joints, def.bodies) = ([(); 2].map(|()| c.handle(Kind::Joint)), [(); 2].map(|()| c.handle(Kind::Body)));
    (def.pulleys, def.alignment, def.ratio) = ([c.position(), c.position()], c.below(3), c.real(0.1, 4.0));
    (def.carrier, def.flags) = (if c.one_in(3) { c.handle(Kind::Body) } else { 0 }, c.flags(2));
    let points = [(); 4].map(|()| c.position());
    def.axis = c.spoil(def.axis);
    def.points = c.records(&points);
    create!(c, Kind::Mechanism, keel_mechanism_create(c.world(), c.pointer(def)));
}

pub fn use_mechanism(c: &mut Caller) {
    let mechanisms = c.several(Kind::Mechanism);
    match c.below(5) {
        0 => destroy!(c, Kind::Mechanism, keel_mechanism_destroy(c.world())),
        1 => {
            call!(c, keel_world_get_mechanisms(c.world(), c.room::<KeelMechanism>(), c.out()));
            let room = c.buffer::<KeelMechanismState>(mechanisms.len());
            call!(c, keel_mechanism_get_states(c.world(), c.array(&mechanisms), room));
        }
        _ => {
            let mut def: KeelMechanismDef = init!(c, keel_mechanism_def_init);
            call!(c, keel_mechanism_get(c.world(), mechanisms[0], &raw mut def));
            (def.axis.motion, def.axis.drive.damping) = (c.below(3), c.real(0.0, 1e3));
            (def.axis.target_velocity, def.break_force) = (c.real(-5.0, 5.0), c.pick(&[f32::INFINITY, 1e3]));
            def.anchors = c.spoil(def.anchors);
            call!(c, keel_mechanism_set(c.world(), mechanisms[0], c.pointer(def)));
        }
    }
}

pub fn destroy(c: &mut Caller) {
    if c.one_in(2) {
        let mut blast: KeelBlast = init!(c, keel_blast_init);
        (blast.center, blast.radius, blast.impulse) = (c.position(), c.real(0.1, 20.0), c.real(-100.0, 1e3));
        let blast = c.spoil(blast);
        call!(c, keel_world_blast(c.world(), c.input(blast)));
        return;
    }
    let (mut colliders, mut bodies) = ([c.handle(Kind::Collider); 2], [0; 2]);
    call!(c, keel_body_get_colliders(c.world(), c.handle(Kind::Body), &buffer_over(&mut colliders), c.out()));
    let count = 1 + c.below(2) as usize;
    let pieces = vec![c.constant(1); c.pick(&[0, count])];
    if call!(c, keel_body_split(c.world(), c.array(&colliders[..count]), c.array(&pieces), &buffer_over(&mut bodies))) {
        c.keep(Kind::Body, bodies[0]);
    }
}
