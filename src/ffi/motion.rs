//! What a game does to bodies in each frame: reading, placing and pushing them, in batches.

use super::access::{querying, reading, writing};
use super::batch::all_or_nothing;
use super::memory::{Input, Output, choice, flag, init_descriptor, known_flags, list, read, read_descriptor};
use super::status::{KeelStatus, boundary};
use super::types::*;
use crate::base::error::{Result, check};
use crate::base::id::BodyId;
use crate::base::math::{Pose, Position};
use crate::state::body::{BodyState, ForceMode};
use crate::world::{Explosion, World};

/// Where a body is and how it moves.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct KeelBodyState {
    /// Of its origin.
    pub position: KeelPosition,
    pub rotation: KeelQuat,
    /// Of its centre of mass.
    pub linear_velocity: KeelVec3,
    pub angular_velocity: KeelVec3,
    /// Read only.
    pub user_data: u64,
    /// KEEL_BODY_ASLEEP or 0. Read only.
    pub flags: u32,
    pub reserved: u32,
}

/// The fields of a KeelBodyState that keel_body_set_states writes.
pub const KEEL_STATE_POSITION: u32 = 1;
pub const KEEL_STATE_ROTATION: u32 = 2;
pub const KEEL_STATE_LINEAR_VELOCITY: u32 = 4;
pub const KEEL_STATE_ANGULAR_VELOCITY: u32 = 8;
pub const KEEL_STATE_ALL: u32 = 15;

/// What a vector given to a body means.
pub type KeelForceMode = u32;

/// In N, acting throughout the next step.
pub const KEEL_FORCE_MODE_FORCE: KeelForceMode = 0;
/// In N s, acting at once.
pub const KEEL_FORCE_MODE_IMPULSE: KeelForceMode = 1;
/// In m/s: an impulse, whatever the mass.
pub const KEEL_FORCE_MODE_VELOCITY_CHANGE: KeelForceMode = 2;
/// In m/s^2: a force, whatever the mass.
pub const KEEL_FORCE_MODE_ACCELERATION: KeelForceMode = 3;
const FORCE_MODES: [ForceMode; 4] =
    [ForceMode::Force, ForceMode::Impulse, ForceMode::VelocityChange, ForceMode::Acceleration];

/// The force acts at `point`, and not at the centre of mass.
pub const KEEL_FORCE_AT_POINT: u32 = 1;

/// A push and a turn for one body, in world axes. Zeroed, it does nothing.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct KeelForce {
    pub body: KeelBody,
    pub force: KeelVec3,
    /// In a mode that ignores mass, in rad/s or rad/s^2.
    pub torque: KeelVec3,
    pub mode: KeelForceMode,
    /// KEEL_FORCE_AT_POINT or 0.
    pub flags: u32,
    pub point: KeelPosition,
}

impl KeelForce {
    fn checked(&self, world: &World) -> Result<(BodyId, ForceMode, Option<Position>)> {
        let body = BodyId::from_bits(self.body);
        world.is_awake(body)?;
        check::vector("force", self.force.into())?;
        check::vector("torque", self.torque.into())?;
        let has_point = known_flags("flags", self.flags, KEEL_FORCE_AT_POINT)? != 0;
        let point = has_point.then(|| check::position("point", self.point.into())).transpose()?;
        Ok((body, choice("mode", self.mode, &FORCE_MODES)?, point))
    }
}

/// A push away from a point, which fades to nothing at `radius`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct KeelExplosion {
    pub size: u32,
    /// KEEL_FORCE_MODE_IMPULSE by default.
    pub mode: KeelForceMode,
    pub center: KeelPosition,
    /// A bit for each layer that it reaches; all by default.
    pub layers: u64,
    /// Measured to each body's nearest point, which is where the body is pushed.
    pub radius: f32,
    /// At the centre, in the unit of `mode`. A negative one pulls.
    pub strength: f32,
    /// Bodies are pushed away from the centre moved by this. An offset downward throws them up.
    pub aim_offset: KeelVec3,
    pub reserved: u32,
}

impl Default for KeelExplosion {
    fn default() -> Self {
        let (size, mode, (center, aim_offset)) =
            (size_of::<Self>() as u32, KEEL_FORCE_MODE_IMPULSE, Default::default());
        Self { size, mode, center, layers: !0, radius: 1.0, strength: 0.0, aim_offset, reserved: 0 }
    }
}

/// Writes one record for each body, once every handle has been checked.
unsafe fn read_each<T: Copy + Default>(
    world: &World,
    bodies: *const KeelArray,
    (name, buffer): (&str, *const KeelBuffer),
    record: impl Fn(BodyId) -> Result<T>,
) -> Result<()> {
    let bodies = Input::<KeelBody>::whole("bodies", bodies)?;
    let (out, each) =
        (Output::new(name, buffer)?.holding(name, bodies.len())?, bodies.iter().map(BodyId::from_bits).enumerate());
    each.clone().try_for_each(|(i, body)| world.is_awake(body).map(drop).map_err(|error| error.at("bodies", i)))?;
    each.into_iter().try_for_each(|(i, body)| record(body).map(|record| out.set(i, record)))
}

/// Lists a KeelBody for each body that the last step moved.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_world_get_moved_bodies(
    world: KeelWorld,
    bodies: *const KeelBuffer,
    count: *mut u32,
) -> KeelStatus {
    reading(world, |world| list(("bodies", bodies), count, world.moved_bodies().map(BodyId::to_bits)))
}

/// Writes a KeelBodyState for each KeelBody.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_body_get_states(
    world: KeelWorld,
    bodies: *const KeelArray,
    states: *const KeelBuffer,
) -> KeelStatus {
    querying(world, |world| {
        read_each(world, bodies, ("states", states), |body| {
            let def = world.body(body)?;
            Ok(KeelBodyState {
                position: def.state.pose.position.into(),
                rotation: def.state.pose.rotation.into(),
                linear_velocity: def.state.linear_velocity.into(),
                angular_velocity: def.state.angular_velocity.into(),
                user_data: def.user_data,
                flags: flag(super::body::KEEL_BODY_ASLEEP, !def.awake),
                reserved: 0,
            })
        })
    })
}

/// Writes a KeelTransform for each KeelBody, for drawing: its pose a `fraction` of the way through the last step (1 is
/// now), relative to `origin`, which may be null for the world's.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_body_get_transforms(
    world: KeelWorld,
    bodies: *const KeelArray,
    fraction: f32,
    origin: *const KeelPosition,
    transforms: *const KeelBuffer,
) -> KeelStatus {
    querying(world, |world| {
        let origin = if origin.is_null() {
            Position::ORIGIN
        } else {
            check::position("origin", read("origin", origin)?.into())?
        };
        check::between("fraction", fraction, 0.0, 1.0)?;
        read_each(world, bodies, ("transforms", transforms), |body| {
            Ok(KeelTransform::from(world.interpolated_pose(body, fraction)?.seen_from(origin)))
        })
    })
}

/// Gives each KeelBody the `fields` (KEEL_STATE_ bits) of its KeelBodyState. A new pose takes effect at once, with no
/// motion between. A change wakes the body, and whatever it held up.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_body_set_states(
    world: KeelWorld,
    bodies: *const KeelArray,
    states: *const KeelArray,
    fields: u32,
) -> KeelStatus {
    writing(world, |world| {
        let (bodies, fields) =
            (Input::<KeelBody>::whole("bodies", bodies)?, known_flags("fields", fields, KEEL_STATE_ALL)?);
        let states = Input::<KeelBodyState>::new("states", states)?.exactly("states", bodies.len())?;
        let merged = |world: &World, i: usize| -> Result<BodyState> {
            let (mut state, given) = (world.body_state(BodyId::from_bits(bodies.get(i)))?, states.get(i));
            overwrite(fields & KEEL_STATE_POSITION, &mut state.pose.position, given.position);
            overwrite(fields & KEEL_STATE_ROTATION, &mut state.pose.rotation, given.rotation);
            overwrite(fields & KEEL_STATE_LINEAR_VELOCITY, &mut state.linear_velocity, given.linear_velocity);
            overwrite(fields & KEEL_STATE_ANGULAR_VELOCITY, &mut state.angular_velocity, given.angular_velocity);
            Ok(state)
        };
        all_or_nothing(
            world,
            ("bodies", bodies.len()),
            |world, i| merged(world, i)?.checked().map(drop),
            |world, i| world.set_body_state(BodyId::from_bits(bodies.get(i)), &merged(world, i)?),
        )
    })
}

fn overwrite<T>(bit: u32, field: &mut T, value: impl Into<T>) {
    if bit != 0 {
        *field = value.into();
    }
}

/// Has each kinematic KeelBody move to its KeelPose over the next step, pushing what is in its way, and stop there.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_body_set_targets(
    world: KeelWorld,
    bodies: *const KeelArray,
    poses: *const KeelArray,
) -> KeelStatus {
    writing(world, |world| {
        let bodies = Input::<KeelBody>::whole("bodies", bodies)?;
        let poses = Input::<KeelPose>::whole("poses", poses)?.exactly("poses", bodies.len())?;
        let (body, pose) = (|i: usize| BodyId::from_bits(bodies.get(i)), |i: usize| Pose::from(poses.get(i)));
        all_or_nothing(
            world,
            ("bodies", bodies.len()),
            |world, i| world.check_target(body(i), &pose(i)).map(drop),
            |world, i| world.set_target_pose(body(i), &pose(i)),
        )
    })
}

/// Applies each KeelForce, and wakes its body. A body that is disabled or not dynamic is left alone.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_body_apply_forces(world: KeelWorld, forces: *const KeelArray) -> KeelStatus {
    writing(world, |world| {
        let forces = Input::<KeelForce>::new("forces", forces)?;
        let apply = |world: &mut World, i: usize| {
            let given = forces.get(i);
            let (body, mode, point) = given.checked(world)?;
            world.apply_force(body, given.force.into(), point, mode)?;
            world.apply_torque(body, given.torque.into(), mode)
        };
        all_or_nothing(world, ("forces", forces.len()), |world, i| forces.get(i).checked(world).map(drop), apply)
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_explosion_init(explosion: *mut KeelExplosion, size: u32) -> KeelStatus {
    boundary(|| init_descriptor(explosion, size))
}

/// Pushes every dynamic body within reach, once each.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_world_explode(world: KeelWorld, explosion: *const KeelExplosion) -> KeelStatus {
    writing(world, |world| {
        let KeelExplosion { mode, center, layers, radius, strength, aim_offset, .. } =
            read_descriptor("explosion", explosion)?;
        let mode = choice("mode", mode, &FORCE_MODES)?;
        world.explode(&Explosion {
            center: center.into(),
            radius,
            strength,
            mode,
            aim_offset: aim_offset.into(),
            layers,
        })
    })
}
