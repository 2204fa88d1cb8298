//! Eight vehicles with one layout of wheels: how they are put in lanes, and taken out again.

use super::ListedVehicle;
use super::tyre::SlipCurveLanes;
use super::wheel::{Shaft, Suspension, WheelRows};
use crate::base::math::{Sym3, Vec3};
use crate::base::simd::{F8, LANES, Lanes, Real};
use crate::dynamics::solver::context::SolveContext;
use crate::dynamics::solver::records::{Quantity, SharedRecords, Slots};
use crate::dynamics::solver::{SolverInput, SolverOutput};
use crate::dynamics::tolerances::{BEARING_LOAD, CREEPING_SPEED};
use crate::state::vehicle::{
    DrivetrainMotion, FittedWheel, SlipCurve, Vehicle, VehicleStep, WheelDef, WheelMotion, WheelStep,
};
use core::ops::Range;

#[derive(Clone, Default)]
pub(super) struct VehicleBundle {
    /// Within the group's vehicles and wheels.
    pub members: Range<usize>,
    pub wheels: Range<usize>,
    pub chassis: Slots,
    /// The chassis' linear and angular one.
    pub inverse_mass: [Sym3<F8>; 2],
    pub engine: EngineLanes,
}

#[derive(Clone, Default)]
pub(super) struct EngineLanes {
    pub speed: F8,
    pub idle_speed: F8,
    pub max_speed: F8,
    pub inverse_inertia: F8,
    /// What its own torque adds to its speed in a substep.
    pub gain: F8,
    /// Through each output, as angular impulses in this substep, and their bound.
    pub clutches: [F8; 2],
    pub most_clutch: F8,
    /// As in [`VehicleStep`].
    pub outputs: [F8; 2],
}

/// One lane's vehicle. The spare lanes repeat the last.
#[derive(Clone, Copy)]
pub(super) struct VehicleLane<'a> {
    vehicle: &'a Vehicle,
    step: &'a VehicleStep,
    grounds: &'a [WheelStep],
    slots: &'a [u32],
}

/// One number from each lane's item.
#[inline(always)]
fn each<T>(items: &[T; LANES], number: impl Fn(&T) -> f32) -> F8 {
    let mut numbers = F8::ZERO;
    for lane in 0..LANES {
        numbers.0[lane] = number(&items[lane]);
    }
    numbers
}

#[inline(always)]
fn each_vector<T>(items: &[T; LANES], vector: impl Fn(&T) -> Vec3) -> Vec3<F8> {
    Vec3::new(each(items, |it| vector(it).x), each(items, |it| vector(it).y), each(items, |it| vector(it).z))
}

impl VehicleBundle {
    pub fn lanes<'a>(
        &self,
        vehicles: &[ListedVehicle],
        slots: &'a [u32],
        problem: &'a SolverInput,
    ) -> [VehicleLane<'a>; LANES] {
        core::array::from_fn(|lane| {
            let listed = &vehicles[(self.members.start + lane).min(self.members.end - 1)];
            let step = &problem.links.vehicles[listed.step as usize];
            let (grounds, slots) = (&problem.links.wheels[step.wheels.clone()], &slots[listed.slots.clone()]);
            VehicleLane { vehicle: &problem.vehicles[step.vehicle], step, grounds, slots }
        })
    }

    #[inline(always)]
    pub fn prepare<F: Lanes>(
        &mut self,
        lanes: &[VehicleLane; LANES],
        (wheels, shafts): (&mut [WheelRows], &mut [Shaft]),
        bodies: &SharedRecords,
        context: &SolveContext,
    ) {
        (self.chassis, self.engine) = (lanes.map(|lane| lane.slots[0]), EngineLanes::new(lanes, context.h));
        let inverse_mass = bodies.responses::<F>(&self.chassis).inverse_mass;
        self.inverse_mass = [inverse_mass.linear.store(), inverse_mass.angular.store()];
        for (index, wheel) in wheels.iter_mut().enumerate() {
            wheel.describe(&mut shafts[index], lanes, index, context);
            wheel.set_responses::<F>(&self.inverse_mass, bodies, context);
        }
        for wheel in wheels.iter() {
            let shaft = &mut shafts[wheel.shaft];
            shaft.is_anti_locked = (shaft.is_anti_locked.load::<F>() * wheel.may_ease.load::<F>()).store();
        }
    }

    #[inline(always)]
    pub fn store<F: Lanes>(
        &self,
        vehicles: &[ListedVehicle],
        (wheels, shafts): (&[WheelRows], &[Shaft]),
        bodies: &SharedRecords,
        (problem, results): (&SolverInput, &SolverOutput),
        context: &SolveContext,
    ) {
        let (rate, creeping) = (1.0 / context.h, F::splat(CREEPING_SPEED * context.tuning.length_scale));
        let (members, chassis) =
            (&vehicles[self.members.clone()], bodies.gather::<F>(&self.chassis, Quantity::Velocity));
        for (lane, listed) in members.iter().enumerate() {
            let clutch_torques = self.engine.clutches.map(|clutch| clutch.0[lane] * rate);
            // SAFETY: a vehicle is in one group.
            unsafe {
                *results.drivetrains.item(listed.step as usize) =
                    DrivetrainMotion { engine_speed: self.engine.speed.0[lane], clutch_torques }
            };
        }
        for (index, wheel) in wheels.iter().enumerate() {
            let (shaft, impulses) = (&shafts[wheel.shaft], wheel.impulses.load::<F>());
            let (speeds, rim) =
                (wheel.speeds(chassis, bodies, Quantity::Velocity) - wheel.belt.load(), shaft.speed.load::<F>());
            let (ahead, is_loaded) = (speeds.y.abs().at_least(creeping), impulses.x.is_gt(F::zero()));
            let slips = [
                ((rim - speeds.y) / ahead.at_least(rim.abs())).masked(is_loaded).store(),
                (speeds.z / ahead).masked(is_loaded).store(),
            ];
            let (spin, compression) = ((rim * wheel.per_radius.load()).store(), wheel.suspension.travel::<F>().store());
            let (last, mean) = (
                (impulses * F::splat(rate)).store(),
                (wheel.totals.load::<F>() * F::splat(1.0 / context.tuning.dt)).store(),
            );
            for (lane, listed) in members.iter().enumerate() {
                let motion = WheelMotion {
                    spin: spin.0[lane],
                    compression: compression.0[lane],
                    last_force: last.lane(lane),
                    mean_force: mean.lane(lane),
                    brake_force: shaft.brake.0[lane] * rate,
                    locking_torque: wheel.locking.0[lane] * rate,
                    slips: [slips[0].0[lane], slips[1].0[lane]],
                    slip: wheel.slip.0[lane],
                };
                // SAFETY: and so are its wheels.
                unsafe {
                    *results.wheels.item(problem.links.vehicles[listed.step as usize].wheels.start + index) = motion
                };
            }
        }
    }
}

impl EngineLanes {
    fn new(lanes: &[VehicleLane; LANES], h: f32) -> Self {
        let torque =
            |it: &VehicleLane| it.vehicle.def.engine_torque(it.vehicle.drivetrain.engine_speed, it.step.throttle);
        Self {
            speed: each(lanes, |it| it.vehicle.drivetrain.engine_speed),
            idle_speed: each(lanes, |it| it.vehicle.def.idle_speed),
            max_speed: each(lanes, |it| it.vehicle.def.max_engine_speed),
            inverse_inertia: each(lanes, |it| 1.0 / it.vehicle.def.engine_inertia),
            gain: each(lanes, |it| torque(it) * h / it.vehicle.def.engine_inertia),
            clutches: [0, 1].map(|output| each(lanes, |it| it.vehicle.drivetrain.clutch_torques[output] * h)),
            most_clutch: each(lanes, |it| it.vehicle.def.clutch_torque * it.step.clutch * h),
            outputs: [0, 1].map(|output| each(lanes, |it| it.step.outputs[output])),
        }
    }
}

impl WheelRows {
    /// All but its responses.
    #[inline(always)]
    fn describe(&mut self, shaft: &mut Shaft, lanes: &[VehicleLane; LANES], index: usize, context: &SolveContext) {
        let (h, mut fitted, mut grounds, mut states) = (
            context.h,
            [&lanes[0].vehicle.fitted[index]; LANES],
            [&lanes[0].grounds[index]; LANES],
            [&lanes[0].vehicle.wheels[index]; LANES],
        );
        let mut all = [(fitted[0], grounds[0], states[0], &lanes[0]); LANES];
        for (lane, it) in lanes.iter().enumerate() {
            (fitted[lane], grounds[lane], states[lane]) =
                (&it.vehicle.fitted[index], &it.grounds[index], &it.vehicle.wheels[index]);
            (all[lane], self.ground[lane]) = ((fitted[lane], grounds[lane], states[lane], it), it.slots[1 + index]);
        }
        (self.shaft, self.output, self.partner) =
            (fitted[0].shaft as usize, fitted[0].output as usize, fitted[0].def.partner.map(|it| it as usize));
        self.has_moving_ground = self.ground != [0; LANES];
        self.arms[0] = if self.has_moving_ground { each_vector(&grounds, |it| it.arms[0]) } else { Vec3::default() };
        self.arms[1] = each_vector(&grounds, |it| it.arms[1]);
        for axis in 0..3 {
            self.axes[axis] = each_vector(&grounds, |it| it.axes[axis]);
        }
        self.belt = each_vector(&grounds, |it| Vec3::new(0.0, it.belt[0], it.belt[1]));
        self.impulses =
            each_vector(&all, |(_, ground, state, _)| (state.motion.last_force * h).masked(ground.contact.is_some()));
        self.totals = Vec3::default();

        let compression = each(&grounds, |it| it.compression);
        self.suspension = Suspension {
            touches: each(&grounds, |it| it.contact.is_some().into()),
            first_compression: compression,
            compression,
            cosine: each(&grounds, |it| it.cosine),
            range: [each(&fitted, |it| -it.def.droop_travel), each(&fitted, |it| it.def.bump_travel)],
            preload: each(&fitted, |it| it.preload),
            stiffness: each(&fitted, |it| it.stiffness),
            damping: each(&fitted, |it| it.damping),
            anti_roll: each(&fitted, |it| it.def.anti_roll),
            ..Suspension::default()
        };
        let curve = |of: fn(&WheelDef) -> &SlipCurve| SlipCurveLanes {
            peak_slip: each(&fitted, |it| of(&it.def).peak_slip),
            peak_grip: each(&all, |(it, ground, ..)| of(&it.def).peak_grip * ground.friction),
            sliding_grip: each(&all, |(it, ground, ..)| of(&it.def).sliding_grip * ground.friction),
        };
        self.curves = [curve(|def| &def.longitudinal), curve(|def| &def.lateral)];
        self.slip = each(&states, |it| it.motion.slip);

        let handbrake = |(it, _, _, lane): &(&FittedWheel, _, _, &VehicleLane)| {
            lane.vehicle.input.handbrake * it.def.handbrake_torque
        };
        self.per_radius = each(&fitted, |it| 1.0 / it.def.radius);
        self.torque = each(&states, |it| it.torque * h);
        self.brake = each(&all, |it| (it.3.step.brake * it.0.def.brake_torque + handbrake(it)) * h);
        self.may_ease = each(&all, |it| (handbrake(it) == 0.0).into());
        self.rolling_resistance =
            each(&all, |(it, ground, ..)| it.def.rolling_resistance.at_least(ground.rolling_resistance));
        self.least_load = each(&fitted, |it| BEARING_LOAD * it.preload * h);
        self.lever = each(&all, |(it, _, _, lane)| lane.step.ratio * it.gearing);
        self.locking = each(&states, |it| it.motion.locking_torque * h);
        self.most_locking = [each(&fitted, |it| it.def.locking_torque * h), each(&fitted, |it| it.def.locking_share)];
        *shaft = Shaft {
            speed: each(&all, |(it, _, state, _)| state.motion.spin * it.def.radius),
            inverse_mass: each(&fitted, |it| 1.0 / it.rim_mass),
            brake: each(&states, |it| it.motion.brake_force * h),
            is_anti_locked: each(lanes, |it| (it.vehicle.def.anti_lock && it.step.brake > 0.0).into()),
            ..Shaft::default()
        };
    }
}
