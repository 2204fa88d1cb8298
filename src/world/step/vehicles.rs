//! The vehicles' part in a step: their wheels find the ground before the solver, and take its results after.

use crate::base::id::NONE;
use crate::base::math::Vec3;
use crate::base::simd::Real;
use crate::query::QueryScene;
use crate::state::vehicle::{FittedWheel, Vehicle, VehicleStep, Wheel, WheelStep};
use crate::systems::vehicle::{find_ground, work_controls};
use crate::world::World;
use core::f32::consts::TAU;

/// Vehicles in one task.
const CHUNK: usize = 16;
/// In kg/m³.
const AIR_DENSITY: f32 = 1.2;
/// An engine that runs this many times as fast as it idles keeps its vehicle awake.
const REVVING: f32 = 1.1;

impl World {
    pub(super) fn link_vehicles(&mut self, dt: f32) {
        for index in 0..self.vehicles.slots().len() as u32 {
            let Some(chassis) = self.chassis_of(index) else { continue };
            if self.stirs(&self.vehicles[index], chassis) {
                self.rouse(chassis);
            }
            if self.bodies.awake.contains(chassis) {
                self.add_vehicle_step(index, chassis, dt);
            }
        }
        // What a wheel wakes may be, or bear, another chassis.
        let mut cast = 0;
        while cast < self.scratch.links.vehicles.len() {
            let first_wheel = self.scratch.links.vehicles[cast].wheels.start;
            self.cast_wheels(cast, dt);
            cast = self.scratch.links.vehicles.len();
            let mut has_woken = false;
            for wheel in first_wheel..self.scratch.links.wheels.len() {
                let ground = self.scratch.links.wheels[wheel].body;
                if self.bodies.is_dynamic(ground) && !self.bodies.awake.contains(ground) {
                    self.wake_island(ground, |_| has_woken = true);
                }
            }
            if has_woken {
                self.add_woken_vehicles(dt);
            }
        }
    }

    /// A vehicle's chassis, if that can be driven. One whose chassis is gone goes too.
    fn chassis_of(&mut self, index: u32) -> Option<u32> {
        let vehicle = self.vehicles.contains(index).then(|| &self.vehicles[index])?;
        let chassis = self.bodies.items.find(vehicle.def.chassis);
        if chassis.is_none() {
            self.vehicles.remove(index);
        }
        chassis.filter(|&chassis| self.bodies.is_dynamic(chassis))
    }

    /// Whether it has a reason to be awake that its chassis does not show.
    fn stirs(&self, vehicle: &Vehicle, chassis: u32) -> bool {
        let (is_asleep, sleep_speed) = (!self.bodies.awake.contains(chassis), self.settings.sleep_rule().speed);
        let has_lost_ground = |wheel: &Wheel| {
            wheel.contact.is_some_and(|(contact, pose)| {
                let ground = self.colliders.items.find(contact.collider).map(|index| &self.colliders[index]);
                ground.is_none_or(|it| {
                    it.pose != pose || !self.bodies[it.body].def.enabled || self.bodies.awake.contains(it.body)
                })
            })
        };
        let stirs = |(wheel, fitted): (&Wheel, &FittedWheel)| match is_asleep {
            true => has_lost_ground(wheel),
            false => wheel.torque != 0.0 || (wheel.motion.spin * fitted.def.radius).abs() > sleep_speed,
        };
        vehicle.input.throttle != 0.0
            || vehicle.drivetrain.engine_speed > REVVING * vehicle.def.idle_speed && vehicle.def.engine_braking > 0.0
            || vehicle.wheels.iter().zip(vehicle.fitted.iter()).any(stirs)
    }

    fn add_woken_vehicles(&mut self, dt: f32) {
        self.scratch.marks.clear();
        self.scratch.links.vehicles.iter().for_each(|step| _ = self.scratch.marks.insert(step.vehicle));
        for index in 0..self.vehicles.slots().len() as u32 {
            let is_new = !self.scratch.marks.contains(index);
            if let Some(chassis) =
                self.chassis_of(index).filter(|&chassis| is_new && self.bodies.awake.contains(chassis))
            {
                self.add_vehicle_step(index, chassis, dt);
            }
        }
    }

    fn add_vehicle_step(&mut self, index: u32, chassis: u32, dt: f32) {
        let (vehicle, links) = (&mut self.vehicles[index], &mut self.scratch.links);
        let ground = vehicle.wheels.iter().find_map(|wheel| self.bodies.items.find(wheel.contact?.0.body));
        let (body, state) = (&self.bodies[chassis], self.bodies[chassis].def.state);
        let velocity =
            state.linear_velocity - ground.map_or(Vec3::ZERO, |ground| self.bodies[ground].velocity_at(body.center));
        let controls = work_controls(vehicle, velocity.dot(state.pose.rotation.rotate(vehicle.def.forward)), dt);
        let wheels = links.wheels.len()..links.wheels.len() + vehicle.wheels.len();
        links.wheels.resize(wheels.end, WheelStep { body: NONE, ..WheelStep::default() });
        links.vehicles.push(VehicleStep { vehicle: index, chassis, wheels, ..controls });

        let rate = 0.5 * AIR_DENSITY * vehicle.def.drag_area * state.linear_velocity.length();
        let drag = state.linear_velocity * rate.at_most(body.mass.value / dt);
        self.bodies[chassis].force -= drag;
    }

    /// For the vehicles of the step from `first` on.
    fn cast_wheels(&mut self, first: usize, dt: f32) {
        let (scene, links) =
            (QueryScene::new(&self.bodies, &self.colliders, &self.broad, self.backend), &mut self.scratch.links);
        let spans = |step: &VehicleStep| step.wheels.clone();
        self.workers.for_each_span(&links.vehicles[first..], CHUNK, &mut links.wheels, spans, |step, wheels| {
            find_ground(&scene, &self.rules, (&self.vehicles[step.vehicle], step.chassis), dt, wheels);
        });
    }

    pub(super) fn finish_vehicles(&mut self, dt: f32) {
        let (links, outcomes) = (&self.scratch.links, &self.scratch.solver.links);
        for (step, &drivetrain) in links.vehicles.iter().zip(&outcomes.drivetrains) {
            let vehicle = &mut self.vehicles[step.vehicle];
            // A chassis whose state overflowed has been disabled.
            let is_sound = self.bodies[step.chassis].def.enabled && drivetrain.engine_speed.is_finite();
            if is_sound {
                vehicle.drivetrain = drivetrain;
            }
            for (wheel, index) in vehicle.wheels.iter_mut().zip(step.wheels.clone()) {
                let (ground, motion) = (&links.wheels[index], &outcomes.wheels[index]);
                wheel.motion = if is_sound && motion.spin.is_finite() { *motion } else { Default::default() };
                let ([normal, along, across], force) = (ground.axes, wheel.motion.mean_force);
                wheel.force = normal * force.x + along * force.y + across * force.z;
                (wheel.steering, wheel.turn) = (ground.steering, wheel.motion.spin * dt);
                wheel.angle = (wheel.angle + wheel.turn) % TAU;
                let pose = |collider| self.colliders.items.find(collider).map(|index| self.colliders[index].pose);
                wheel.contact = ground
                    .contact
                    .filter(|_| force.x > 0.0)
                    .and_then(|contact| Some((contact, pose(contact.collider)?)));
            }
        }
    }
}
