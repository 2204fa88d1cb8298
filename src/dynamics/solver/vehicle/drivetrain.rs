//! A bundle of vehicles in a substep: their wheels, and the engines, clutches and differentials that turn them.
//!
//! A wheel is far lighter than both the engine behind it and the chassis ahead, so rows on either side of it would take
//! many passes to agree. The tyres are therefore solved first, and each row of the drivetrain then sees a shaft as its
//! tyres and its brake hold it.

use super::bundle::VehicleBundle;
use super::wheel::{Shaft, WheelRows};
use super::{VehiclePass, is_set};
use crate::base::math::Vec3;
use crate::base::simd::{F8, Lanes, Mask};
use crate::dynamics::solver::context::SolveContext;
use crate::dynamics::solver::records::{Motion, Quantity, SharedRecords};

pub(super) struct Drivetrain<'a, F> {
    pub bundle: &'a mut VehicleBundle,
    pub wheels: &'a mut [WheelRows],
    /// By wheel. Only that of the first of a track is used.
    pub shafts: &'a mut [Shaft],
    pub chassis: Motion<F>,
    pub bodies: &'a SharedRecords<'a>,
    pub context: &'a SolveContext<'a>,
}

impl<F: Lanes> Drivetrain<'_, F> {
    #[inline(always)]
    pub fn run(mut self, pass: VehiclePass) {
        use VehiclePass::{ChooseLaws, Follow, Relax, Spring, Tally, WarmStart};
        match pass {
            Follow => return self.follow(),
            Tally => return self.tally(),
            ChooseLaws => self.chassis.linear += Vec3::broadcast(self.context.tuning.gravity * self.context.h),
            WarmStart | Spring | Relax => {}
        }
        if let WarmStart | ChooseLaws = pass {
            for index in 0..self.wheels.len() {
                self.apply(index, self.wheels[index].impulses.load());
            }
        }
        if let Spring | ChooseLaws = pass {
            self.twist_bars();
            self.suspend(false);
        }
        if let Relax | ChooseLaws = pass {
            self.suspend(true);
            self.accelerate();
            self.drive();
        }
        if !self.context.is_direct {
            self.bodies.scatter(&self.bundle.chassis, Quantity::Velocity, self.chassis);
        }
    }

    #[inline(always)]
    fn follow(&mut self) {
        for wheel in self.wheels.iter_mut() {
            let (parted, suspension) =
                (wheel.speeds(self.chassis, self.bodies, Quantity::Displacement).x, &mut wheel.suspension);
            suspension.compression =
                (suspension.first_compression.load::<F>() - parted / suspension.cosine.load()).store();
        }
    }

    #[inline(always)]
    fn tally(&mut self) {
        for wheel in self.wheels.iter_mut() {
            wheel.totals = (wheel.totals.load::<F>() + wheel.impulses.load()).store();
        }
    }

    /// Gives the bodies impulses along a wheel's rows.
    #[inline(always)]
    fn apply(&mut self, index: usize, Vec3 { x, y, z }: Vec3<F>) {
        let (wheel, [linear, angular]) = (&self.wheels[index], &self.bundle.inverse_mass);
        let impulse = wheel.axes[0].load() * x + wheel.axes[1].load() * y + wheel.axes[2].load() * z;
        self.chassis.linear += linear.load() * impulse;
        self.chassis.angular += angular.load() * wheel.arms[1].load().cross(impulse);
        if wheel.pushes_ground(self.context) {
            let (ground, torque) =
                (self.bodies.responses::<F>(&wheel.ground).inverse_mass, wheel.arms[0].load().cross(impulse));
            let change = Motion { linear: ground.linear * impulse, angular: ground.angular * torque };
            let velocity = self.bodies.gather::<F>(&wheel.ground, Quantity::Velocity) - change;
            self.bodies.scatter(&wheel.ground, Quantity::Velocity, velocity);
        }
    }

    #[inline(always)]
    fn set_impulses(&mut self, index: usize, impulses: Vec3<F>) {
        self.apply(index, impulses - self.wheels[index].impulses.load());
        self.wheels[index].impulses = impulses.store();
    }

    /// Gives the engine and the shafts their torques for a substep, and the last impulses of every row.
    #[inline(always)]
    fn accelerate(&mut self) {
        let engine = &mut self.bundle.engine;
        let (speed, clutches) = (engine.speed.load::<F>(), [engine.clutches[0].load::<F>(), engine.clutches[1].load()]);
        let load = clutches[0] * engine.outputs[0].load() + clutches[1] * engine.outputs[1].load();
        let coasting = speed - load * engine.inverse_inertia.load();
        let driven = (coasting + engine.gain.load()).at_most(coasting.at_least(engine.max_speed.load()));
        engine.speed = driven.at_least(speed.at_most(engine.idle_speed.load())).store();

        for (index, wheel) in self.wheels.iter().enumerate() {
            let (locking, per_radius) = (wheel.locking.load::<F>(), wheel.per_radius.load::<F>());
            if let Some(partner) = wheel.partner.map(|partner| &self.wheels[partner]) {
                self.shafts[partner.shaft].push_freely(-locking * partner.per_radius.load());
            }
            let shaft = &mut self.shafts[wheel.shaft];
            let mut push = (locking + wheel.torque.load()) * per_radius - wheel.impulses.y.load();
            if wheel.shaft == index {
                push += shaft.brake.load::<F>() + clutches[wheel.output] * wheel.lever.load();
                (shaft.most_brake, shaft.tyre_mass, shaft.gain) = (F8::ZERO, F8::ZERO, F8::ZERO);
            }
            shaft.push_freely(push);
            let rolling =
                wheel.impulses.x.load::<F>().at_least(wheel.least_load.load()) * wheel.rolling_resistance.load();
            shaft.most_brake = (rolling + per_radius * wheel.brake.load() + shaft.most_brake.load()).store();
        }
    }

    /// After the move it takes back only the speed that the stops gave.
    #[inline(always)]
    fn suspend(&mut self, is_relaxing: bool) {
        let margin = F::splat(if is_relaxing { self.context.tuning.slop } else { f32::INFINITY });
        for index in 0..self.wheels.len() {
            let wheel = &mut self.wheels[index];
            let acts = (wheel.suspension.compression.load::<F>() + margin).is_gt(wheel.suspension.range[1].load());
            if acts.any() {
                let (old, response, law) =
                    (wheel.impulses.load::<F>(), wheel.responses.x.load::<F>(), wheel.suspension.law);
                let free = wheel.speeds(self.chassis, self.bodies, Quantity::Velocity).x - response * old.x;
                let impulse = wheel.suspension.solve(free, response, is_relaxing, self.context);
                for (new, old) in wheel.suspension.law.iter_mut().zip(law) {
                    *new = F::select(acts, new.load(), old.load()).store();
                }
                let before = self.chassis;
                self.set_impulses(index, Vec3 { x: F::select(acts, impulse, old.x), ..old });
                // Adding nothing could still change the sign of a zero, by who shares the bundle.
                self.chassis.linear = Vec3::select(acts, self.chassis.linear, before.linear);
                self.chassis.angular = Vec3::select(acts, self.chassis.angular, before.angular);
            }
        }
    }

    #[inline(always)]
    fn twist_bars(&mut self) {
        for index in 0..self.wheels.len() {
            let (partner, own) = (self.wheels[index].partner, &mut self.wheels[index].suspension);
            (own.bar_force, own.bar_stiffness) = (F8::ZERO, F8::ZERO);
            let (Some(partner), stiffness, travel) = (partner, own.anti_roll.load::<F>(), own.travel::<F>()) else {
                continue;
            };
            let force = stiffness * (travel - self.wheels[partner].suspension.travel());
            for (end, force) in [(index, force), (partner, -force)] {
                let suspension = &mut self.wheels[end].suspension;
                suspension.bar_force = (force + suspension.bar_force.load()).store();
                suspension.bar_stiffness = (stiffness + suspension.bar_stiffness.load()).store();
            }
        }
    }

    /// Solves the tyres and the brakes, and then what drives them.
    #[inline(always)]
    fn drive(&mut self) {
        let count = self.wheels.len();
        for index in 0..count {
            let wheel = &mut self.wheels[index];
            let (speeds, load) = (wheel.speeds(self.chassis, self.bodies, Quantity::Velocity), wheel.impulses.x.load());
            let [along, across] = wheel.grip(speeds, &mut self.shafts[wheel.shaft], count as f32, self.context);
            self.set_impulses(index, Vec3::new(load, along, across));
        }
        for shaft in self.shafts.iter_mut() {
            let inverse_mass = shaft.inverse_mass.load::<F>();
            let response = inverse_mass / (F::one() + inverse_mass * shaft.tyre_mass.load());
            shaft.response = response.masked(!is_set::<F>(&shaft.is_held)).store();
        }
        for output in 0..2 {
            self.clutch(output);
        }
        for index in 0..count {
            self.lock_differential(index);
        }
        for index in 0..count {
            let (wheel, old) = (&self.wheels[index], self.wheels[index].impulses.load::<F>());
            let taken = self.shafts[wheel.shaft].gain.load::<F>() * wheel.tyre_mass.load();
            self.set_impulses(index, Vec3 { y: old.y + taken, ..old });
        }
    }

    #[inline(always)]
    fn clutch(&mut self, output: usize) {
        let driven =
            self.wheels.iter().enumerate().filter(|(index, wheel)| wheel.shaft == *index && wheel.output == output);
        let [mut speed, mut response, mut levers] = [F::zero(); 3];
        for (index, wheel) in driven.clone() {
            let (lever, shaft) = (wheel.lever.load::<F>(), &self.shafts[index]);
            speed += lever * shaft.speed.load();
            (response, levers) = (response + lever * lever * shaft.response.load(), levers + lever.abs());
        }
        let engine = &mut self.bundle.engine;
        let (own, share, old) =
            (engine.speed.load::<F>(), engine.outputs[output].load::<F>(), engine.clutches[output].load::<F>());
        let taken_up = (own.at_least(speed) / engine.idle_speed.load() - F::one()).within(F::zero(), F::one());
        let (most, gain) = (
            (taken_up * engine.most_clutch.load()).masked(levers.is_gt(F::zero())),
            share * engine.inverse_inertia.load(),
        );
        let new = (old + (share * own - speed) * (response + share * gain).recip_or_zero()).within(-most, most);
        (engine.speed, engine.clutches[output]) = ((own - (new - old) * gain).store(), new.store());
        for (index, wheel) in driven {
            self.shafts[index].push((new - old) * wheel.lever.load());
        }
    }

    #[inline(always)]
    fn lock_differential(&mut self, index: usize) {
        let wheel = &self.wheels[index];
        let Some(partner) = wheel.partner.map(|it| &self.wheels[it]).filter(|it| it.shaft != wheel.shaft) else {
            return;
        };
        let ([own, other], levers) =
            ([wheel.shaft, partner.shaft], [wheel.per_radius.load::<F>(), partner.per_radius.load()]);
        let share = wheel.lever.load::<F>() / levers[0] + partner.lever.load::<F>() / levers[1];
        let driving = (share * self.bundle.engine.clutches[wheel.output].load()).abs();
        let (most, old) =
            (driving * wheel.most_locking[1].load() + wheel.most_locking[0].load(), wheel.locking.load::<F>());
        let response = levers[0] * levers[0] * self.shafts[own].response.load()
            + levers[1] * levers[1] * self.shafts[other].response.load();
        let lag = levers[1] * self.shafts[other].speed.load() - levers[0] * self.shafts[own].speed.load();
        let new = (old + lag * response.recip_or_zero()).within(-most, most);
        self.wheels[index].locking = new.store();
        self.shafts[own].push((new - old) * levers[0]);
        self.shafts[other].push((old - new) * levers[1]);
    }
}
