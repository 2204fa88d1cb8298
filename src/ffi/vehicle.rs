//! Vehicles on wheels or tracks.

use super::access::{reading, writing};
use super::joint::KeelSpring;
use super::memory::{
    Input, Out, Output, choice, constant_for, flag, init_descriptor, known_flags, list, read_descriptor,
};
use super::status::{KeelStatus, boundary};
use super::types::*;
use crate::base::error::{Result, check};
use crate::base::id::{BodyId, VehicleId};
use crate::state::vehicle::{
    MAX_WHEELS, SlipCurve, Track, VehicleDef, VehicleInput, VehicleKind, VehicleState, WheelCast, WheelDef, WheelState,
};

/// The wheels and the drivetrain under one body.
pub type KeelVehicle = u64;

/// A common kind of vehicle, for keel_vehicle_def_preset. Its chassis faces z, with y up.
pub type KeelVehicleKind = u32;

/// Four driven wheels: front and then rear, each with that on -x first.
pub const KEEL_VEHICLE_CAR: KeelVehicleKind = 0;
/// Two tracks of six wheels, in the same order.
pub const KEEL_VEHICLE_TRACKED: KeelVehicleKind = 1;

/// What a wheel looks for the ground with.
pub type KeelWheelCast = u32;

/// The cheapest. It meets a kerb only when that is under the hub.
pub const KEEL_WHEEL_CAST_RAY: KeelWheelCast = 0;
/// Of the wheel's radius. It rolls over kerbs, but is as wide as it is high.
pub const KEEL_WHEEL_CAST_SPHERE: KeelWheelCast = 1;
/// The wheel's own shape.
pub const KEEL_WHEEL_CAST_CYLINDER: KeelWheelCast = 2;
const CASTS: [WheelCast; 3] = [WheelCast::Ray, WheelCast::Sphere, WheelCast::Cylinder];

/// The track that a wheel runs in. The wheels of a track turn as one.
pub type KeelTrack = u32;

pub const KEEL_TRACK_NONE: KeelTrack = 0;
pub const KEEL_TRACK_LEFT: KeelTrack = 1;
pub const KEEL_TRACK_RIGHT: KeelTrack = 2;
const TRACKS: [Track; 3] = [Track::None, Track::Left, Track::Right];

/// It chooses its own gear. On by default.
pub const KEEL_VEHICLE_AUTOMATIC: u32 = 1;
/// The brakes ease off to keep each tyre at its peak. The handbrake does not. On by default.
pub const KEEL_VEHICLE_ANTI_LOCK: u32 = 2;

/// How a tyre's force follows its slip in one direction: up a parabola to its peak, and then down toward sliding.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct KeelSlipCurve {
    /// The speed of slip over the speed of rolling: a slip ratio, or the tangent of a slip angle.
    pub peak_slip: f32,
    /// Each multiplies the ground's static friction. By default they are 1.7 and 1.35.
    pub peak_grip: f32,
    pub sliding_grip: f32,
}

/// One wheel, with its suspension, brakes and tyre. By default it is a car's, but neither steered, braked nor driven.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct KeelWheelDef {
    pub size: u32,
    pub track: KeelTrack,
    /// Of its hub on the chassis, when the vehicle stands under its own weight.
    pub position: KeelVec3,
    pub radius: f32,
    pub width: f32,
    /// About its axle, in kg m^2.
    pub inertia: f32,
    /// A frequency or an acceleration is fitted to its share of the chassis' mass.
    pub suspension: KeelSpring,
    /// How far it can rise to its stop, and how far it can hang.
    pub bump_travel: f32,
    pub droop_travel: f32,
    /// In radians, at full steering. It is negative for a rear wheel that steers.
    pub max_steering: f32,
    /// In N m, at full brake and at full handbrake.
    pub brake_torque: f32,
    pub handbrake_torque: f32,
    /// Its part of the engine's torque, as open differentials share that out. Only the proportions count.
    pub drive_share: f32,
    /// The force that resists rolling, as a share of its load. The ground's counts if that is greater.
    pub rolling_resistance: f32,
    /// Along its heading, and across. The two share one ellipse of force.
    pub longitudinal: KeelSlipCurve,
    pub lateral: KeelSlipCurve,
    /// An earlier wheel, usually the other of its axle, or -1. What follows acts between the two.
    pub partner: i32,
    /// In N for each metre by which their compressions differ.
    pub anti_roll: f32,
    /// In N m: what a limited-slip differential passes between them under no power.
    pub locking_torque: f32,
    /// And the share of their driving torque that it adds to that.
    pub locking_share: f32,
}

/// Everything that the host chooses about a vehicle, but for its wheels. Speeds of turning are in rad/s.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct KeelVehicleDef {
    pub size: u32,
    /// KEEL_VEHICLE_AUTOMATIC and KEEL_VEHICLE_ANTI_LOCK.
    pub flags: u32,
    /// The body that the wheels bear. The vehicle is destroyed with it, and does nothing unless it is dynamic.
    pub chassis: KeelBody,
    pub user_data: u64,
    /// A bit for each layer that the wheels stand on; all by default.
    pub layers: u64,
    /// In the chassis' frame: z and y by default.
    pub forward: KeelVec3,
    pub up: KeelVec3,
    pub cast: KeelWheelCast,
    /// From 0, with which steered wheels stay parallel, to 1, with which all roll about one centre.
    pub ackermann: f32,
    /// In m^2: its frontal area times its coefficient of drag, in air of 1.2 kg/m^3.
    pub drag_area: f32,
    /// In N m, at even steps from `idle_speed` to `max_engine_speed`. With all zero there is no engine.
    pub torque_curve: [f32; 8],
    /// Of the engine, in rad/s. It never runs slower than the first, and is cut above the second.
    pub idle_speed: f32,
    pub max_engine_speed: f32,
    /// In kg m^2.
    pub engine_inertia: f32,
    /// In N m, with a closed throttle at `max_engine_speed`.
    pub engine_braking: f32,
    /// In N m: the most that the clutch passes. It takes up by itself between idling and twice that speed.
    pub clutch_torque: f32,
    /// The engine's turns for each of the wheels', in the forward gears. Zeros end the list.
    pub gear_ratios: [f32; 12],
    /// The same in reverse, as a positive number.
    pub reverse_ratio: f32,
    /// The engine's speed at which it changes up under full throttle. Under less it does so sooner.
    pub shift_speed: f32,
    /// In seconds: how long the clutch is open for a change.
    pub shift_time: f32,
    pub reserved: u32,
}

/// What a driver does. It holds until it is given again.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct KeelVehicleInput {
    pub vehicle: KeelVehicle,
    /// From -1 to 1. With automatic gears a negative one reverses, and one against the way that it rolls brakes first.
    pub throttle: f32,
    /// Each from 0 to 1.
    pub brake: f32,
    pub handbrake: f32,
    /// From -1 to 1. A positive one turns it anticlockwise about its up axis.
    pub steering: f32,
    /// From 0 to 1, at which the clutch is open.
    pub clutch: f32,
    /// Unless they are automatic: -1 for reverse, 0 for neutral, and so on up.
    pub gear: i32,
}

/// How a vehicle is running.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct KeelVehicleState {
    /// Along its forward axis, in m/s.
    pub speed: f32,
    /// In rad/s.
    pub engine_speed: f32,
    pub gear: i32,
    /// How many wheels it has.
    pub wheels: u32,
}

/// Where a wheel is, and what it did in the last step in which it was awake.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct KeelWheelState {
    /// Of its hub. Unsteered and unturned, it has the chassis' axes.
    pub pose: KeelPose,
    /// What it stands on. In the air these are 0, as are the point, the normal and the forces.
    pub body: KeelBody,
    pub collider: KeelCollider,
    /// As the step began.
    pub point: KeelPosition,
    pub normal: KeelVec3,
    /// The triangle's index into the collider's materials.
    pub material: u32,
    /// All that the ground gave it, in N, and the part of that along the normal.
    pub force: KeelVec3,
    pub load: f32,
    /// In rad/s, and positive when it rolls forward.
    pub spin: f32,
    /// In radians.
    pub steering: f32,
    /// How far it has risen from its position.
    pub compression: f32,
    /// The speed of slip over the speed of rolling. It is 1 in a burnout, and -1 in a skid.
    pub slip_ratio: f32,
    /// In radians, from its heading to the way that it goes.
    pub slip_angle: f32,
    pub reserved: u32,
}

/// Builds a struct from the fields of another that have the same names, converting each, and from some more.
macro_rules! with_fields {
    ($from:ident => $to:ident { $($same:ident),* ; $($field:ident: $value:expr),* $(,)? }) => {
        $to { $($same: $from.$same.into(),)* $($field: $value),* }
    };
}

macro_rules! wheel {
    ($from:ident => $to:ident { $($rest:tt)* }) => {
        with_fields!($from => $to {
            position, radius, width, inertia, bump_travel, droop_travel, max_steering, brake_torque, handbrake_torque,
            drive_share, rolling_resistance, longitudinal, lateral, anti_roll, locking_torque, locking_share; $($rest)*
        })
    };
}

macro_rules! vehicle {
    ($from:ident => $to:ident { $($rest:tt)* }) => {
        with_fields!($from => $to {
            user_data, layers, forward, up, ackermann, drag_area, torque_curve, idle_speed, max_engine_speed,
            engine_inertia, engine_braking, clutch_torque, gear_ratios, reverse_ratio, shift_speed, shift_time; $($rest)*
        })
    };
}

impl From<SlipCurve> for KeelSlipCurve {
    fn from(SlipCurve { peak_slip, peak_grip, sliding_grip }: SlipCurve) -> Self {
        Self { peak_slip, peak_grip, sliding_grip }
    }
}

impl From<KeelSlipCurve> for SlipCurve {
    fn from(KeelSlipCurve { peak_slip, peak_grip, sliding_grip }: KeelSlipCurve) -> Self {
        Self { peak_slip, peak_grip, sliding_grip }
    }
}

impl Default for KeelWheelDef {
    fn default() -> Self {
        WheelDef::default().into()
    }
}

impl From<WheelDef> for KeelWheelDef {
    fn from(def: WheelDef) -> Self {
        wheel!(def => Self {
            size: size_of::<Self>() as u32,
            track: constant_for(def.track, &TRACKS),
            suspension: def.suspension.into(),
            partner: def.partner.map_or(-1, u32::cast_signed),
        })
    }
}

impl KeelWheelDef {
    fn to_rust(self) -> Result<WheelDef> {
        Ok(wheel!(self => WheelDef {
            track: choice("track", self.track, &TRACKS)?,
            suspension: self.suspension.to_rust("suspension.mode")?,
            partner: check::between("partner", self.partner, -1, i32::MAX)?.try_into().ok(),
        }))
    }
}

impl Default for KeelVehicleDef {
    fn default() -> Self {
        VehicleDef::default().into()
    }
}

impl From<VehicleDef> for KeelVehicleDef {
    fn from(def: VehicleDef) -> Self {
        vehicle!(def => Self {
            size: size_of::<Self>() as u32,
            flags: flag(KEEL_VEHICLE_AUTOMATIC, def.automatic) | flag(KEEL_VEHICLE_ANTI_LOCK, def.anti_lock),
            chassis: def.chassis.to_bits(),
            cast: constant_for(def.cast, &CASTS),
            reserved: 0,
        })
    }
}

impl KeelVehicleDef {
    fn to_rust(self, wheels: Input<KeelWheelDef>) -> Result<(VehicleDef, Vec<WheelDef>)> {
        check::count("wheels.count", wheels.len(), MAX_WHEELS)?;
        let flags = known_flags("flags", self.flags, KEEL_VEHICLE_AUTOMATIC | KEEL_VEHICLE_ANTI_LOCK)?;
        let def = vehicle!(self => VehicleDef {
            chassis: BodyId::from_bits(self.chassis),
            cast: choice("cast", self.cast, &CASTS)?,
            automatic: flags & KEEL_VEHICLE_AUTOMATIC != 0,
            anti_lock: flags & KEEL_VEHICLE_ANTI_LOCK != 0,
        });
        Ok((def, wheels.collect("wheels", KeelWheelDef::to_rust)?))
    }
}

impl From<WheelState> for KeelWheelState {
    fn from(state: WheelState) -> Self {
        let contact = state.contact.unwrap_or_default();
        with_fields!(state => Self {
            pose, force, load, spin, steering, compression, slip_ratio, slip_angle;
            body: contact.body.to_bits(),
            collider: contact.collider.to_bits(),
            point: contact.point.into(),
            normal: contact.normal.into(),
            material: contact.material.into(),
            reserved: 0,
        })
    }
}

unsafe fn describe(
    (vehicle, defs): (VehicleDef, impl Iterator<Item = WheelDef>),
    def: *mut KeelVehicleDef,
    wheels: *const KeelBuffer,
    count: *mut u32,
) -> Result<()> {
    let (out, size) =
        (Out::descriptor("def", def)?, Output::<KeelWheelDef>::new("wheels", wheels)?.record_size() as u32);
    list(("wheels", wheels), count, defs.map(|wheel| KeelWheelDef { size, ..wheel.into() }))?;
    out.set(vehicle.into());
    Ok(())
}

/// Describes a vehicle without an engine.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_vehicle_def_init(def: *mut KeelVehicleDef, size: u32) -> KeelStatus {
    boundary(|| init_descriptor(def, size))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_wheel_def_init(def: *mut KeelWheelDef, size: u32) -> KeelStatus {
    boundary(|| init_descriptor(def, size))
}

/// Describes a vehicle of a named kind, and lists a KeelWheelDef for each of its wheels. They are fitted to the mass of
/// a chassis and to the bounds of its colliders.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_vehicle_def_preset(
    world: KeelWorld,
    kind: KeelVehicleKind,
    chassis: KeelBody,
    def: *mut KeelVehicleDef,
    wheels: *const KeelBuffer,
    count: *mut u32,
) -> KeelStatus {
    reading(world, |world| {
        let kind = choice("kind", kind, &[VehicleKind::Car, VehicleKind::Tracked])?;
        let (vehicle, defs) = world.vehicle_preset(kind, BodyId::from_bits(chassis))?;
        describe((vehicle, defs.into_iter()), def, wheels, count)
    })
}

/// Puts each KeelWheelDef under a body. Their springs are fitted to its mass, and to gravity, as those are now.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_vehicle_create(
    world: KeelWorld,
    def: *const KeelVehicleDef,
    wheels: *const KeelArray,
    vehicle: *mut KeelVehicle,
) -> KeelStatus {
    writing(world, |world| {
        let out = Out::new("vehicle", vehicle)?;
        let (def, wheels) = read_descriptor("def", def)?.to_rust(Input::new("wheels", wheels)?)?;
        out.set(world.create_vehicle(&def, &wheels)?.to_bits());
        Ok(())
    })
}

/// Takes the wheels from under a chassis, and leaves that.
#[unsafe(no_mangle)]
pub extern "C" fn keel_vehicle_destroy(world: KeelWorld, vehicle: KeelVehicle) -> KeelStatus {
    writing(world, |world| world.destroy_vehicle(VehicleId::from_bits(vehicle)))
}

/// Reads a vehicle's description, and lists a KeelWheelDef for each of its wheels.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_vehicle_get(
    world: KeelWorld,
    vehicle: KeelVehicle,
    def: *mut KeelVehicleDef,
    wheels: *const KeelBuffer,
    count: *mut u32,
) -> KeelStatus {
    let vehicle = VehicleId::from_bits(vehicle);
    reading(world, |world| describe((world.vehicle(vehicle)?, world.vehicle_wheels(vehicle)?), def, wheels, count))
}

/// Replaces a vehicle's description and its wheels', and fits their springs again. It keeps its motion.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_vehicle_set(
    world: KeelWorld,
    vehicle: KeelVehicle,
    def: *const KeelVehicleDef,
    wheels: *const KeelArray,
) -> KeelStatus {
    writing(world, |world| {
        let (def, wheels) = read_descriptor("def", def)?.to_rust(Input::new("wheels", wheels)?)?;
        world.set_vehicle(VehicleId::from_bits(vehicle), &def, &wheels)
    })
}

/// Works the controls of each KeelVehicleInput's vehicle. `torques` has a float, in N m, for each wheel of each in
/// turn, which acts besides the engine's. It may be null, for none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_vehicle_set_inputs(
    world: KeelWorld,
    inputs: *const KeelArray,
    torques: *const KeelArray,
) -> KeelStatus {
    writing(world, |world| {
        let (inputs, torques) = (Input::<KeelVehicleInput>::new("inputs", inputs)?, Input::whole("torques", torques)?);
        let input_at = |index: usize| {
            let KeelVehicleInput { vehicle, throttle, brake, handbrake, steering, clutch, gear } = inputs.get(index);
            VehicleInput { vehicle: VehicleId::from_bits(vehicle), throttle, brake, handbrake, steering, clutch, gear }
        };
        world.work_each((inputs.len(), &input_at), (torques.len(), &|index| torques.get(index)))
    })
}

/// Writes a KeelVehicleInput for each KeelVehicle: how its controls stand.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_vehicle_get_inputs(
    world: KeelWorld,
    vehicles: *const KeelArray,
    inputs: *const KeelBuffer,
) -> KeelStatus {
    reading(world, |world| {
        Output::new("inputs", inputs)?.answer("inputs", ("vehicles", Input::whole("vehicles", vehicles)?), |vehicle| {
            let VehicleInput { throttle, brake, handbrake, steering, clutch, gear, .. } =
                world.vehicle_input(VehicleId::from_bits(vehicle))?;
            Ok(core::iter::once(KeelVehicleInput { vehicle, throttle, brake, handbrake, steering, clutch, gear }))
        })
    })
}

/// Writes a KeelVehicleState for each KeelVehicle.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_vehicle_get_states(
    world: KeelWorld,
    vehicles: *const KeelArray,
    states: *const KeelBuffer,
) -> KeelStatus {
    reading(world, |world| {
        Output::new("states", states)?.answer("states", ("vehicles", Input::whole("vehicles", vehicles)?), |vehicle| {
            let VehicleState { speed, engine_speed, gear, wheels } =
                world.vehicle_state(VehicleId::from_bits(vehicle))?;
            Ok(core::iter::once(KeelVehicleState { speed, engine_speed, gear, wheels }))
        })
    })
}

/// Writes a KeelWheelState for each wheel of each KeelVehicle in turn, with its pose a `fraction` of the way through
/// the last step.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_vehicle_get_wheel_states(
    world: KeelWorld,
    vehicles: *const KeelArray,
    fraction: f32,
    states: *const KeelBuffer,
) -> KeelStatus {
    reading(world, |world| {
        Output::new("states", states)?.answer("states", ("vehicles", Input::whole("vehicles", vehicles)?), |vehicle| {
            Ok(world.wheel_states(VehicleId::from_bits(vehicle), fraction)?.map(KeelWheelState::from))
        })
    })
}

/// Lists a KeelVehicle for each vehicle.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_world_get_vehicles(
    world: KeelWorld,
    vehicles: *const KeelBuffer,
    count: *mut u32,
) -> KeelStatus {
    reading(world, |world| list(("vehicles", vehicles), count, world.vehicles().map(VehicleId::to_bits)))
}
