//! Joints.

use super::access::{reading, writing};
use super::batch::all_or_nothing;
use super::memory::{
    Input, Out, Output, choice, constant_for, flag, init_descriptor, known_flags, list, read, read_descriptor,
};
use super::status::{KeelStatus, boundary};
use super::types::*;
use crate::base::error::{Error, Result, check};
use crate::base::id::{BodyId, JointId};
use crate::state::event::JointEventKind;
use crate::state::joint::{
    Drive, JointAxis, JointDef, JointKind, JointMotion, JointState, JointTarget, SlerpDrive, Spring, SpringMode,
};

/// A common kind of joint, for keel_joint_def_preset. Its main axis is the frames' x.
pub type KeelJointKind = u32;

pub const KEEL_JOINT_FIXED: KeelJointKind = 0;
pub const KEEL_JOINT_BALL: KeelJointKind = 1;
/// Turns about x: `angular[0]`.
pub const KEEL_JOINT_HINGE: KeelJointKind = 2;
/// Slides along x: `linear[0]`.
pub const KEEL_JOINT_SLIDER: KeelJointKind = 3;
/// Keeps the distance that the frames have.
pub const KEEL_JOINT_ROD: KeelJointKind = 4;
/// Keeps them no farther apart than they are.
pub const KEEL_JOINT_ROPE: KeelJointKind = 5;
/// Pulls toward the distance that they have, at 2 Hz.
pub const KEEL_JOINT_SPRING: KeelJointKind = 6;
/// A ball joint that swings and twists by up to 45 degrees.
pub const KEEL_JOINT_CONE_TWIST: KeelJointKind = 7;
/// From a chassis to a wheel that spins about x (`angular[0]`), is sprung along y (`linear[1]`) and is steered about y
/// (`angular[1]`). The spring suits a quarter of the chassis.
pub const KEEL_JOINT_WHEEL: KeelJointKind = 8;
/// Pulls the second frame's origin to the first's, at 5 Hz. Move the first frame to drag the body.
pub const KEEL_JOINT_GRAB: KeelJointKind = 9;
const KINDS: [JointKind; 10] = {
    use JointKind::*;
    [Fixed, Ball, Hinge, Slider, Rod, Rope, Spring, ConeTwist, Wheel, Grab]
};

/// How a joint's axis may move.
pub type KeelJointMotion = u32;

pub const KEEL_MOTION_FREE: KeelJointMotion = 0;
/// From `min` to `max`.
pub const KEEL_MOTION_LIMITED: KeelJointMotion = 1;
/// The distance is held at `min`, and any other axis at zero.
pub const KEEL_MOTION_LOCKED: KeelJointMotion = 2;
const MOTIONS: [JointMotion; 3] = [JointMotion::Free, JointMotion::Limited, JointMotion::Locked];

/// What a KeelSpring's two numbers mean.
pub type KeelSpringMode = u32;

/// N/m and N s/m; or N m/rad and N m s/rad.
pub const KEEL_SPRING_FORCE: KeelSpringMode = 0;
/// The same, for each unit of the mass that the two bodies show along the axis.
pub const KEEL_SPRING_ACCELERATION: KeelSpringMode = 1;
/// A frequency in Hz, and a damping ratio of which 1 is critical.
pub const KEEL_SPRING_FREQUENCY: KeelSpringMode = 2;
const SPRING_MODES: [SpringMode; 3] = [SpringMode::Force, SpringMode::Acceleration, SpringMode::Frequency];

/// It does nothing, and lets its bodies collide. A joint that breaks gets this flag.
pub const KEEL_JOINT_DISABLED: u32 = 1;
/// Its two bodies collide with each other, and set off each other's triggers. The rod, rope, spring and grab have it.
pub const KEEL_JOINT_COLLIDE: u32 = 2;
/// This linear axis does not count toward the distance. Without one, a limit on the distance is a cylinder.
pub const KEEL_JOINT_DISTANCE_IGNORES_X: u32 = 4;
pub const KEEL_JOINT_DISTANCE_IGNORES_Y: u32 = 8;
pub const KEEL_JOINT_DISTANCE_IGNORES_Z: u32 = 16;
const IGNORED_AXES: [u32; 3] =
    [KEEL_JOINT_DISTANCE_IGNORES_X, KEEL_JOINT_DISTANCE_IGNORES_Y, KEEL_JOINT_DISTANCE_IGNORES_Z];

/// A damped spring. Any values are stable. All zero is no spring.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct KeelSpring {
    pub mode: KeelSpringMode,
    pub stiffness: f32,
    pub damping: f32,
}

/// One way in which a joint can move, in metres or radians.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct KeelJointAxis {
    pub motion: KeelJointMotion,
    /// Either may be infinite.
    pub min: f32,
    pub max: f32,
    /// Pushes back from past a limit. With none, the limits are hard.
    pub limit_spring: KeelSpring,
    /// Pulls with stiffness * (target - position) + damping * (target_velocity - velocity). For a motor, give it a
    /// great damping and no stiffness.
    pub drive: KeelSpring,
    pub target: f32,
    pub target_velocity: f32,
    /// The drive's greatest, in N or N m whatever its mode. The default is infinite.
    pub max_force: f32,
    /// The force or torque with which it resists moving.
    pub friction: f32,
    pub reserved: u32,
}

/// Everything that the host chooses about a joint. Its axes measure the second frame within the first.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct KeelJointDef {
    pub size: u32,
    /// KEEL_JOINT_DISABLED and so on.
    pub flags: u32,
    /// Either may be 0, for the world.
    pub bodies: [KeelBody; 2],
    pub user_data: u64,
    /// Each within its body's frame, or the world's.
    pub frames: [KeelPose; 2],
    /// Along the first frame's x, y and z.
    pub linear: [KeelJointAxis; 3],
    /// The twist about x, and the swing of x about y and about z. Two limited swings make an elliptical cone, with the
    /// first's `limit_spring`. While a swing is locked the twist counts turns, and its limits may pass half a turn.
    pub angular: [KeelJointAxis; 3],
    /// Between the frames' origins.
    pub distance: KeelJointAxis,
    /// Turns the second frame toward `slerp_target` within the first, the shortest way.
    pub slerp_drive: KeelSpring,
    pub slerp_target: KeelQuat,
    /// About the first frame's axes.
    pub slerp_target_velocity: KeelVec3,
    /// About each of those axes. The default is infinite.
    pub slerp_max_torque: f32,
    /// A greater force or torque over a step disables it, with an event. The default is infinite.
    pub break_force: f32,
    pub break_torque: f32,
    pub reserved: u32,
}

/// Where a joint stands, and what it bears.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct KeelJointState {
    /// The mean on the second body over the last step in which it was awake, in world axes.
    pub force: KeelVec3,
    /// Likewise, about the second frame's origin.
    pub torque: KeelVec3,
    /// The position of each axis.
    pub linear: KeelVec3,
    pub angular: KeelVec3,
    /// Their rates.
    pub linear_velocity: KeelVec3,
    pub angular_velocity: KeelVec3,
    pub distance: f32,
    /// How far it is outside its locks and hard limits.
    pub linear_error: f32,
    pub angular_error: f32,
    pub reserved: u32,
    /// In the world.
    pub frames: [KeelPose; 2],
}

pub type KeelJointEventKind = u32;

/// It bore more than its break force or torque, and has been disabled.
pub const KEEL_JOINT_EVENT_BREAK: KeelJointEventKind = 0;

#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct KeelJointEvent {
    pub kind: KeelJointEventKind,
    pub reserved: u32,
    pub joint: KeelJoint,
    pub bodies: [KeelBody; 2],
    pub user_data: u64,
    /// What it bore in that step.
    pub force: KeelVec3,
    pub torque: KeelVec3,
    /// If it was a mechanism that broke. `joint` is then 0.
    pub mechanism: KeelMechanism,
}

impl From<Spring> for KeelSpring {
    fn from(Spring { mode, stiffness, damping }: Spring) -> Self {
        Self { mode: constant_for(mode, &SPRING_MODES), stiffness, damping }
    }
}

impl KeelSpring {
    pub(super) fn to_rust(self, name: &str) -> Result<Spring> {
        Ok(Spring { mode: choice(name, self.mode, &SPRING_MODES)?, stiffness: self.stiffness, damping: self.damping })
    }
}

impl From<JointAxis> for KeelJointAxis {
    fn from(JointAxis { motion, min, max, limit_spring, drive, friction }: JointAxis) -> Self {
        let Drive { spring, target, target_velocity, max_force } = drive;
        let (motion, limit_spring, drive) = (constant_for(motion, &MOTIONS), limit_spring.into(), spring.into());
        Self { motion, min, max, limit_spring, drive, target, target_velocity, max_force, friction, reserved: 0 }
    }
}

impl KeelJointAxis {
    pub(super) fn to_rust(self, name: &str) -> Result<JointAxis> {
        let Self { min, max, target, target_velocity, max_force, friction, .. } = self;
        let convert = || {
            let motion = choice("motion", self.motion, &MOTIONS)?;
            let drive = Drive { spring: self.drive.to_rust("drive.mode")?, target, target_velocity, max_force };
            Ok(JointAxis {
                motion,
                min,
                max,
                limit_spring: self.limit_spring.to_rust("limit_spring.mode")?,
                drive,
                friction,
            })
        };
        convert().map_err(|error: Error| Error::invalid(format!("{name}.{error}")))
    }
}

impl Default for KeelJointDef {
    fn default() -> Self {
        JointDef::default().into()
    }
}

impl From<JointDef> for KeelJointDef {
    fn from(def: JointDef) -> Self {
        let ignored: u32 = (0..3).map(|axis| flag(IGNORED_AXES[axis], !def.distance_axes[axis])).sum();
        Self {
            size: size_of::<Self>() as u32,
            flags: flag(KEEL_JOINT_DISABLED, !def.enabled) | flag(KEEL_JOINT_COLLIDE, def.collide) | ignored,
            bodies: def.bodies.map(BodyId::to_bits),
            user_data: def.user_data,
            frames: def.frames.map(Into::into),
            linear: def.linear.map(Into::into),
            angular: def.angular.map(Into::into),
            distance: def.distance.into(),
            slerp_drive: def.slerp.spring.into(),
            slerp_target: def.slerp.target.into(),
            slerp_target_velocity: def.slerp.target_velocity.into(),
            slerp_max_torque: def.slerp.max_torque,
            break_force: def.break_force,
            break_torque: def.break_torque,
            reserved: 0,
        }
    }
}

impl KeelJointDef {
    fn to_rust(self) -> Result<JointDef> {
        let flags = known_flags("flags", self.flags, 2 * KEEL_JOINT_DISTANCE_IGNORES_Z - 1)?;
        let ([x, y, z], [twist, about_y, about_z]) = (self.linear, self.angular);
        Ok(JointDef {
            bodies: self.bodies.map(BodyId::from_bits),
            frames: self.frames.map(Into::into),
            linear: [x.to_rust("linear[0]")?, y.to_rust("linear[1]")?, z.to_rust("linear[2]")?],
            angular: [twist.to_rust("angular[0]")?, about_y.to_rust("angular[1]")?, about_z.to_rust("angular[2]")?],
            distance: self.distance.to_rust("distance")?,
            distance_axes: IGNORED_AXES.map(|bit| flags & bit == 0),
            slerp: SlerpDrive {
                spring: self.slerp_drive.to_rust("slerp_drive.mode")?,
                target: self.slerp_target.into(),
                target_velocity: self.slerp_target_velocity.into(),
                max_torque: self.slerp_max_torque,
            },
            break_force: self.break_force,
            break_torque: self.break_torque,
            collide: flags & KEEL_JOINT_COLLIDE != 0,
            enabled: flags & KEEL_JOINT_DISABLED == 0,
            user_data: self.user_data,
        })
    }
}

impl From<JointState> for KeelJointState {
    fn from(state: JointState) -> Self {
        Self {
            force: state.force.into(),
            torque: state.torque.into(),
            linear: state.linear.into(),
            angular: state.angular.into(),
            linear_velocity: state.linear_velocity.into(),
            angular_velocity: state.angular_velocity.into(),
            distance: state.distance,
            linear_error: state.linear_error,
            angular_error: state.angular_error,
            reserved: 0,
            frames: state.frames.map(Into::into),
        }
    }
}

/// Describes a joint with every axis free.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_joint_def_init(def: *mut KeelJointDef, size: u32) -> KeelStatus {
    boundary(|| init_descriptor(def, size))
}

/// Describes a joint of a named kind between two bodies as they now stand. The frames
/// are given in the world. A null `frame_b` is the same as the first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_joint_def_preset(
    world: KeelWorld,
    kind: KeelJointKind,
    body_a: KeelBody,
    body_b: KeelBody,
    frame_a: *const KeelPose,
    frame_b: *const KeelPose,
    def: *mut KeelJointDef,
) -> KeelStatus {
    reading(world, |world| {
        let first = read("frame_a", frame_a)?;
        let second = if frame_b.is_null() { first } else { read("frame_b", frame_b)? };
        let (kind, bodies) = (choice("kind", kind, &KINDS)?, [body_a, body_b].map(BodyId::from_bits));
        Out::descriptor("def", def)?.set(world.joint_preset(kind, bodies, [first.into(), second.into()])?.into());
        Ok(())
    })
}

/// Adds a joint, and wakes its bodies. If they are out of place, it draws them in without giving them speed. `joint`
/// may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_joint_create(
    world: KeelWorld,
    def: *const KeelJointDef,
    joint: *mut KeelJoint,
) -> KeelStatus {
    writing(world, |world| {
        Out::optional(joint).set(world.create_joint(&read_descriptor("def", def)?.to_rust()?)?.to_bits());
        Ok(())
    })
}

/// Removes a joint, and wakes its bodies.
#[unsafe(no_mangle)]
pub extern "C" fn keel_joint_destroy(world: KeelWorld, joint: KeelJoint) -> KeelStatus {
    writing(world, |world| world.destroy_joint(JointId::from_bits(joint)))
}

/// Reads a joint's description.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_joint_get(world: KeelWorld, joint: KeelJoint, def: *mut KeelJointDef) -> KeelStatus {
    reading(world, |world| {
        Out::descriptor("def", def)?.set(world.joint(JointId::from_bits(joint))?.into());
        Ok(())
    })
}

/// Replaces a joint's description. A change to anything but `user_data` wakes its bodies.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_joint_set(world: KeelWorld, joint: KeelJoint, def: *const KeelJointDef) -> KeelStatus {
    writing(world, |world| world.set_joint(JointId::from_bits(joint), &read_descriptor("def", def)?.to_rust()?))
}

/// Gives each KeelJoint its KeelJointDef.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_joint_set_batch(
    world: KeelWorld,
    joints: *const KeelArray,
    defs: *const KeelArray,
) -> KeelStatus {
    writing(world, |world| {
        let joints = Input::<KeelJoint>::whole("joints", joints)?;
        let defs = Input::<KeelJointDef>::new("defs", defs)?.exactly("defs", joints.len())?;
        let joint = |i: usize| JointId::from_bits(joints.get(i));
        all_or_nothing(
            world,
            ("joints", joints.len()),
            |world, i| world.joints.defs.resolve(joint(i)).and(world.check_joint(&defs.get(i).to_rust()?)).map(drop),
            |world, i| world.set_joint(joint(i), &defs.get(i).to_rust()?),
        )
    })
}

/// Which drive of a joint.
pub type KeelDriveAxis = u32;

pub const KEEL_DRIVE_LINEAR_X: KeelDriveAxis = 0;
/// A wheel's suspension.
pub const KEEL_DRIVE_LINEAR_Y: KeelDriveAxis = 1;
pub const KEEL_DRIVE_LINEAR_Z: KeelDriveAxis = 2;
/// A hinge's or a wheel's motor.
pub const KEEL_DRIVE_ANGULAR_X: KeelDriveAxis = 3;
/// A wheel's steering.
pub const KEEL_DRIVE_ANGULAR_Y: KeelDriveAxis = 4;
pub const KEEL_DRIVE_ANGULAR_Z: KeelDriveAxis = 5;
pub const KEEL_DRIVE_DISTANCE: KeelDriveAxis = 6;
pub const KEEL_DRIVE_SLERP: KeelDriveAxis = 7;

/// What one drive of a joint aims at. The fields are those of the same names in KeelJointAxis and KeelJointDef.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct KeelJointTarget {
    pub joint: KeelJoint,
    pub drive: KeelDriveAxis,
    pub target: f32,
    pub target_velocity: f32,
    /// These two are for KEEL_DRIVE_SLERP, in place of those.
    pub slerp_target: KeelQuat,
    pub slerp_target_velocity: KeelVec3,
}

impl KeelJointTarget {
    fn to_rust(self) -> Result<(JointId, JointTarget)> {
        let (axis, position, velocity) = (self.drive as usize % 3, self.target, self.target_velocity);
        let target = match check::between("drive", self.drive, 0, KEEL_DRIVE_SLERP)? {
            ..KEEL_DRIVE_ANGULAR_X => JointTarget::Linear { axis, position, velocity },
            KEEL_DRIVE_DISTANCE => JointTarget::Distance { position, velocity },
            KEEL_DRIVE_SLERP => {
                JointTarget::Slerp { rotation: self.slerp_target.into(), velocity: self.slerp_target_velocity.into() }
            }
            _ => JointTarget::Angular { axis, position, velocity },
        };
        Ok((JointId::from_bits(self.joint), target))
    }
}

/// Gives a drive each KeelJointTarget, and changes nothing else of its joint. A change wakes its bodies.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_joint_set_targets(world: KeelWorld, targets: *const KeelArray) -> KeelStatus {
    writing(world, |world| {
        let targets = Input::<KeelJointTarget>::new("targets", targets)?;
        all_or_nothing(
            world,
            ("targets", targets.len()),
            |world, i| targets.get(i).to_rust().and_then(|(joint, target)| world.aimed_joint(joint, target)).map(drop),
            |world, i| targets.get(i).to_rust().and_then(|(joint, target)| world.set_joint_target(joint, target)),
        )
    })
}

/// Writes a KeelJointState for each KeelJoint.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_joint_get_states(
    world: KeelWorld,
    joints: *const KeelArray,
    states: *const KeelBuffer,
) -> KeelStatus {
    reading(world, |world| {
        let joints = Input::<KeelJoint>::whole("joints", joints)?.iter().map(JointId::from_bits).enumerate();
        let states = Output::<KeelJointState>::new("states", states)?.holding("states", joints.len())?;
        for (index, joint) in joints.clone() {
            world.joints.defs.resolve(joint).map_err(|error| error.at("joints", index))?;
        }
        joints
            .into_iter()
            .try_for_each(|(index, joint)| world.joint_state(joint).map(|state| states.set(index, state.into())))
    })
}

/// Lists a KeelJoint for each joint on a body.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_body_get_joints(
    world: KeelWorld,
    body: KeelBody,
    joints: *const KeelBuffer,
    count: *mut u32,
) -> KeelStatus {
    reading(world, |world| {
        list(("joints", joints), count, world.joints_of(BodyId::from_bits(body))?.map(JointId::to_bits))
    })
}

/// Lists a KeelJoint for each joint.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_world_get_joints(
    world: KeelWorld,
    joints: *const KeelBuffer,
    count: *mut u32,
) -> KeelStatus {
    reading(world, |world| list(("joints", joints), count, world.joints().map(JointId::to_bits)))
}

/// Lists each KeelJointEvent of the last step.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_world_get_joint_events(
    world: KeelWorld,
    events: *const KeelBuffer,
    count: *mut u32,
) -> KeelStatus {
    reading(world, |world| {
        let records = world.events().joints.iter().map(|event| KeelJointEvent {
            kind: constant_for(event.kind, &[JointEventKind::Break]),
            reserved: 0,
            joint: event.joint.to_bits(),
            bodies: event.bodies.map(BodyId::to_bits),
            user_data: event.user_data,
            force: event.force.into(),
            torque: event.torque.into(),
            mechanism: event.mechanism.to_bits(),
        });
        list(("events", events), count, records)
    })
}
