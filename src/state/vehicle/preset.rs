//! Vehicles that drive well as they come, fitted to a chassis.

use super::{Track, VehicleDef, WheelDef};
use crate::base::math::{Aabb, Vec3};
use crate::base::simd::Real;
use crate::state::joint::Spring;

/// In m/s². Brakes and engines are sized by weight on Earth.
const GRAVITY: f32 = 9.81;
/// In metres: the length of the car for which times and speeds are given.
const CAR_LENGTH: f32 = 4.2;

/// A common kind of vehicle. Its chassis faces z, with y up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum VehicleKind {
    /// Four driven wheels: front and then rear, each with that on -x first.
    Car,
    /// Two tracks of six wheels, in the same order.
    Tracked,
}

impl VehicleKind {
    /// For a chassis of this mass, whose colliders have these bounds.
    pub(crate) fn def(self, mass: f32, bounds: &Aabb) -> (VehicleDef, Vec<WheelDef>) {
        let (center, size) = (bounds.center(), bounds.half_extents() * 2.0);
        let (axles, radius, wheelbase) = match self {
            Self::Car => (2, 0.08 * size.z, 0.68 * size.z),
            Self::Tracked => (6, 0.06 * size.z, 0.7 * size.z),
        };
        // The torque at the wheels that gives it one gravity.
        let (unit, scale) = (mass * GRAVITY * radius, size.z / CAR_LENGTH);
        let place = |axle: u32, side: f32| {
            let along = wheelbase * (0.5 - axle as f32 / (axles - 1) as f32);
            Vec3::new(center.x + side * 0.47 * size.x, bounds.min.y + 0.3 * radius, center.z + along)
        };
        let common = WheelDef {
            radius,
            width: 0.65 * radius,
            inertia: 0.025 * mass * radius * radius / (2 * axles) as f32,
            suspension: Spring::frequency(1.9 / scale.sqrt(), 0.5),
            bump_travel: 0.4 * radius,
            droop_travel: 0.35 * radius,
            ..WheelDef::default()
        };
        let wheel = |index: u32| {
            let (axle, is_left) = (index / 2, index % 2 == 1);
            let wheel = WheelDef { position: place(axle, if is_left { 1.0 } else { -1.0 }), ..common };
            match self {
                Self::Car => {
                    car_wheel(WheelDef { partner: is_left.then(|| index - 1), ..wheel }, axle == 0, mass, unit)
                }
                Self::Tracked => track_wheel(wheel, if is_left { Track::Left } else { Track::Right }, unit),
            }
        };

        let mut def = VehicleDef { drag_area: 0.6 * size.x * size.y, ..VehicleDef::default() };
        let (pull, reduction) = if self == Self::Car { (0.75, 1.0) } else { (1.2, 4.0) };
        // Froude's scaling: speeds go with the root of the length.
        let reduction = reduction * radius / (0.08 * CAR_LENGTH * scale.sqrt());
        def.gear_ratios = def.gear_ratios.map(|ratio| (ratio * reduction).at_most(1e4));
        def.reverse_ratio = (def.reverse_ratio * reduction).at_most(1e4);
        let torque = pull * unit / def.gear_ratios[0];
        def.torque_curve = [0.6, 0.78, 0.9, 0.98, 1.0, 0.98, 0.92, 0.8].map(|share| share * torque);
        (def.engine_braking, def.clutch_torque, def.engine_inertia) = (0.2 * torque, 2.0 * torque, 7e-4 * torque);
        (def, (0..2 * axles).map(wheel).collect())
    }
}

/// The front is the softer in cornering and the stiffer in roll, so that the car runs straight and slides nose first.
fn car_wheel(mut wheel: WheelDef, is_front: bool, mass: f32, unit: f32) -> WheelDef {
    let spring = 0.25 * mass * wheel.suspension.coefficients()[0];
    if is_front {
        (wheel.max_steering, wheel.brake_torque, wheel.drive_share, wheel.anti_roll) =
            (0.55, 0.75 * unit, 0.5, 0.4 * spring);
        wheel.lateral.peak_slip = 0.14;
    } else {
        (wheel.brake_torque, wheel.handbrake_torque, wheel.drive_share, wheel.anti_roll) =
            (0.4 * unit, 0.6 * unit, 0.5, 0.2 * spring);
        wheel.lateral.peak_slip = 0.09;
    }
    WheelDef { locking_share: 0.15, ..wheel }
}

/// A track must slide sideways to turn, and its cleats let it.
fn track_wheel(mut wheel: WheelDef, track: Track, unit: f32) -> WheelDef {
    (wheel.lateral.peak_grip, wheel.lateral.sliding_grip, wheel.lateral.peak_slip) = (0.9, 0.9, 0.3);
    WheelDef {
        track,
        drive_share: 1.0,
        brake_torque: 0.15 * unit,
        handbrake_torque: 0.15 * unit,
        rolling_resistance: 0.04,
        ..wheel
    }
}
