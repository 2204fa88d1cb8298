//! Vehicles as they are stored, and as the solver is given them.

mod def;
mod fit;
mod preset;

pub(crate) use def::{MAX_WHEELS, check_wheels};
pub use def::{SlipCurve, Track, VehicleDef, WheelCast, WheelDef};
pub(crate) use fit::FittedWheel;
pub use preset::VehicleKind;

use crate::base::error::{Result, check};
use crate::base::id::{Arena, BodyId, ColliderId, VehicleId};
use crate::base::math::{Pose, Position, Vec3};
use crate::base::reuse::clone_by_field;
use core::ops::Range;
use std::sync::Arc;

pub(crate) type Vehicles = Arena<VehicleId, Vehicle>;

/// What a driver does. It holds until it is given again.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct VehicleInput {
    /// Whose.
    pub vehicle: VehicleId,
    /// From -1 to 1. With automatic gears a negative one reverses, and one against the way that it rolls brakes first.
    pub throttle: f32,
    /// From 0 to 1.
    pub brake: f32,
    /// From 0 to 1.
    pub handbrake: f32,
    /// From -1 to 1. A positive one turns it anticlockwise about its up axis.
    pub steering: f32,
    /// From 0 to 1, at which the clutch is open.
    pub clutch: f32,
    /// Unless they are automatic: -1 for reverse, 0 for neutral, and so on up.
    pub gear: i32,
}

impl VehicleInput {
    /// With every control let go.
    pub fn new(vehicle: VehicleId) -> Self {
        Self { vehicle, ..Self::default() }
    }

    pub(crate) fn check(&self, def: &VehicleDef) -> Result<()> {
        let controls = [
            ("throttle", self.throttle, -1.0),
            ("brake", self.brake, 0.0),
            ("handbrake", self.handbrake, 0.0),
            ("steering", self.steering, -1.0),
            ("clutch", self.clutch, 0.0),
        ];
        controls.into_iter().try_for_each(|(name, value, least)| check::between(name, value, least, 1.0).map(drop))?;
        check::between("gear", self.gear, -1, def.top_gear()).map(drop)
    }
}

/// How a vehicle is running.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct VehicleState {
    /// Along its forward axis, in m/s.
    pub speed: f32,
    /// In rad/s.
    pub engine_speed: f32,
    /// -1 is reverse, and 0 neutral.
    pub gear: i32,
    /// How many wheels it has.
    pub wheels: u32,
}

/// Where a wheel is, and what it did in the last step in which it was awake.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct WheelState {
    /// Of its hub. Unsteered and unturned, it has the chassis' axes.
    pub pose: Pose,
    /// In rad/s, and positive when it rolls forward.
    pub spin: f32,
    /// In radians.
    pub steering: f32,
    /// How far it has risen from its position.
    pub compression: f32,
    /// In N, along the ground's normal.
    pub load: f32,
    /// All that the ground gave it, in N.
    pub force: Vec3,
    /// The speed of slip over the speed of rolling. It is 1 in a burnout, and -1 in a skid.
    pub slip_ratio: f32,
    /// In radians, from its heading to the way that it goes.
    pub slip_angle: f32,
    /// `None` in the air.
    pub contact: Option<WheelContact>,
}

/// What a wheel stands on.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct WheelContact {
    /// The collider's body.
    pub body: BodyId,
    /// The ground.
    pub collider: ColliderId,
    /// As the step began.
    pub point: Position,
    /// Out of the ground.
    pub normal: Vec3,
    /// The triangle's index into the collider's materials.
    pub material: u16,
}

#[derive(Debug, Default)]
pub(crate) struct Vehicle {
    pub def: VehicleDef,
    pub fitted: Arc<[FittedWheel]>,
    pub wheels: Vec<Wheel>,
    pub input: VehicleInput,
    pub gear: i32,
    /// How much longer the clutch is open for a change of gear.
    pub shift_left: f32,
    pub drivetrain: DrivetrainMotion,
}

clone_by_field!(Vehicle { def, fitted, wheels, input, gear, shift_left, drivetrain });

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Wheel {
    /// From the host, in N·m.
    pub torque: f32,
    pub steering: f32,
    /// How far it has rolled, within one turn, and how far in the last step.
    pub angle: f32,
    pub turn: f32,
    /// With the pose of its collider after the last step.
    pub contact: Option<(WheelContact, Pose)>,
    pub motion: WheelMotion,
    /// The mean, in world axes.
    pub force: Vec3,
}

/// What the solver finds of a wheel, and goes on from.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct WheelMotion {
    pub spin: f32,
    pub compression: f32,
    /// Along the normal, its heading and across: in the last substep, and as a mean over the step.
    pub last_force: Vec3,
    pub mean_force: Vec3,
    /// At the rim, in the last substep.
    pub brake_force: f32,
    pub locking_torque: f32,
    /// Along and across its heading, as speeds over that of its rolling.
    pub slips: [f32; 2],
    /// The two together, in peaks' slips.
    pub slip: f32,
}

/// The same for an engine.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct DrivetrainMotion {
    pub engine_speed: f32,
    /// To the wheels, or to each track.
    pub clutch_torques: [f32; 2],
}

/// What the driver and the gearbox ask of one step.
#[derive(Clone, Debug, Default)]
pub(crate) struct VehicleStep {
    pub vehicle: u32,
    pub chassis: u32,
    /// Within the step's wheels.
    pub wheels: Range<usize>,
    pub throttle: f32,
    pub brake: f32,
    pub ratio: f32,
    /// From 0, for open, to 1.
    pub clutch: f32,
    /// The speed of the wheels, or of each track, as a share of what the gear gives.
    pub outputs: [f32; 2],
}

/// A wheel's ground in one step.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct WheelStep {
    pub contact: Option<WheelContact>,
    /// The ground's index, or `NONE`.
    pub body: u32,
    /// From the ground's and the chassis' centres of mass.
    pub arms: [Vec3; 2],
    /// The normal, the heading, and across.
    pub axes: [Vec3; 3],
    /// At which it would just touch. It may be outside its travel.
    pub compression: f32,
    /// Of the normal with the way that the wheel travels.
    pub cosine: f32,
    /// Of the ground's surface, along the last two axes.
    pub belt: [f32; 2],
    pub friction: f32,
    pub rolling_resistance: f32,
    pub steering: f32,
}
