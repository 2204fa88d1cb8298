//! Ragdolls that follow an animation.

use super::access::{reading, writing};
use super::collider::KeelColliderDef;
use super::memory::{
    Input, Out, Output, choice, constant_for, init_descriptor, known_flags, list, read_descriptor,
    read_optional_descriptor,
};
use super::shape::SHAPES;
use super::status::{KeelStatus, boundary};
use super::types::*;
use crate::base::error::{Result, check};
use crate::base::id::RigId;
use crate::systems::rig::{BoneDef, BoneSpace, MAX_BONES, RigDef, RigDrive, RigMode};

/// The bodies and joints of one skeleton.
pub type KeelRig = u64;

/// One bone of a skeleton. It has a body if it has a shape or a radius.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct KeelBoneDef {
    pub size: u32,
    /// An earlier bone, or -1.
    pub parent: i32,
    /// What it collides as. With 0, that is a capsule along y, of the `radius` and `half_height` that follow.
    pub shape: KeelShape,
    pub radius: f32,
    pub half_height: f32,
    /// The place of its shape within it.
    pub transform: KeelTransform,
    /// Its bind pose, within its parent or else within the rig. Its joint is at its origin.
    pub bind: KeelTransform,
    /// Turns the bone's axes into its joint's, whose x is the one that it twists about.
    pub joint_axes: KeelQuat,
    /// In radians from the bind pose: the least and the greatest twist, and swing about the joint's y and z. Two zeros
    /// lock an axis. By default each is 45 degrees either way.
    pub min_angles: KeelVec3,
    pub max_angles: KeelVec3,
    /// In kg. With 0, it has the collider's density.
    pub mass: f32,
    /// In N m: the torque with which its joint resists turning.
    pub friction: f32,
    /// In N m: the most that its joint drives with, at full strength. The default is infinite.
    pub max_torque: f32,
    pub reserved: u32,
}

/// What moves a rig.
pub type KeelRigMode = u32;

/// Only gravity and what hits it.
pub const KEEL_RIG_LIMP: KeelRigMode = 0;
/// Its joints drive toward the animation, and its root is held to that as far as its `balance` goes.
pub const KEEL_RIG_POWERED: KeelRigMode = 1;
/// The animation alone. It pushes dynamic bodies, and is never pushed.
pub const KEEL_RIG_KINEMATIC: KeelRigMode = 2;
const MODES: [RigMode; 3] = [RigMode::Limp, RigMode::Powered, RigMode::Kinematic];

/// What the host chooses about a rig, besides its bones and their colliders.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct KeelRigDef {
    pub size: u32,
    /// What moves it, until a drive says otherwise.
    pub mode: KeelRigMode,
    /// Of the space that its skeleton is given in.
    pub pose: KeelPose,
    /// How briskly each joint brings its whole limb to the animation: by default at 10 Hz, and critically damped.
    pub frequency: f32,
    pub damping_ratio: f32,
    /// The greatest force that holds its root to the animation, as a multiple of its weight at 9.81 m/s^2; 5 by default.
    /// With 0, only its own joints hold it up.
    pub balance: f32,
    pub reserved: u32,
}

/// Puts it in the pose at once, at rest.
pub const KEEL_RIG_TELEPORT: u32 = 1;

/// What one rig is to do in the next step.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct KeelRigDrive {
    pub rig: KeelRig,
    /// A change keeps its bodies' velocities.
    pub mode: KeelRigMode,
    /// Usually 1. For a powered rig it multiplies every strength, so that 0 is limp. A kinematic one is posed this far
    /// from how it lay when it became so, toward the animation.
    pub weight: f32,
    /// Of the space that its skeleton is given in.
    pub pose: KeelPose,
    /// KEEL_RIG_TELEPORT or 0.
    pub flags: u32,
    pub reserved: u32,
}

/// What a bone's transform is given within.
pub type KeelBoneSpace = u32;

/// Its parent, or the rig if it has none.
pub const KEEL_BONE_SPACE_PARENT: KeelBoneSpace = 0;
/// The rig's pose, as it was last given.
pub const KEEL_BONE_SPACE_RIG: KeelBoneSpace = 1;

/// What a rig has made for a bone. All are 0 for one without a shape.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct KeelRigPart {
    /// Its frame is the bone's.
    pub body: KeelBody,
    pub collider: KeelCollider,
    /// To the nearest body up the skeleton. A root's is to the world, and is its balance.
    pub joint: KeelJoint,
}

impl Default for KeelBoneDef {
    fn default() -> Self {
        BoneDef::default().into()
    }
}

impl From<BoneDef> for KeelBoneDef {
    fn from(def: BoneDef) -> Self {
        Self {
            size: size_of::<Self>() as u32,
            parent: def.parent.map_or(-1, u32::cast_signed),
            shape: 0,
            radius: def.radius,
            half_height: def.half_height,
            transform: def.transform.into(),
            bind: def.bind.into(),
            joint_axes: def.joint_axes.into(),
            min_angles: def.min_angles.into(),
            max_angles: def.max_angles.into(),
            mass: def.mass,
            friction: def.friction,
            max_torque: def.max_torque,
            reserved: 0,
        }
    }
}

impl KeelBoneDef {
    fn to_rust(self) -> Result<BoneDef> {
        Ok(BoneDef {
            parent: check::between("parent", self.parent, -1, i32::MAX)?.try_into().ok(),
            bind: self.bind.into(),
            shape: (self.shape != 0).then(|| SHAPES.get(self.shape)).transpose()?,
            radius: self.radius,
            half_height: self.half_height,
            transform: self.transform.into(),
            mass: self.mass,
            joint_axes: self.joint_axes.into(),
            min_angles: self.min_angles.into(),
            max_angles: self.max_angles.into(),
            friction: self.friction,
            max_torque: self.max_torque,
        })
    }
}

impl Default for KeelRigDef {
    fn default() -> Self {
        RigDef::default().into()
    }
}

impl From<RigDef> for KeelRigDef {
    fn from(RigDef { mode, pose, frequency, damping_ratio, balance }: RigDef) -> Self {
        let mode = constant_for(mode, &MODES);
        Self { size: 0, mode, pose: pose.into(), frequency, damping_ratio, balance, reserved: 0 }
    }
}

impl KeelRigDef {
    fn to_rust(self) -> Result<RigDef> {
        let Self { mode, pose, frequency, damping_ratio, balance, .. } = self;
        Ok(RigDef { mode: choice("mode", mode, &MODES)?, pose: pose.into(), frequency, damping_ratio, balance })
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_bone_def_init(def: *mut KeelBoneDef, size: u32) -> KeelStatus {
    boundary(|| init_descriptor(def, size))
}

/// Lists a KeelBoneDef for each of the 16 bones of a person, who stands in a T pose on the origin, with y up, and faces z.
///
/// In order: the pelvis, belly, chest and head; the left upper arm, forearm and hand; the left thigh, shin and foot; and
/// the same six of the right. No bone is turned in the bind pose. The hands have no bodies.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_bone_def_humanoid(
    height: f32,
    mass: f32,
    bones: *const KeelBuffer,
    count: *mut u32,
) -> KeelStatus {
    boundary(|| {
        let size = Output::<KeelBoneDef>::new("bones", bones)?.record_size() as u32;
        list(
            ("bones", bones),
            count,
            BoneDef::humanoid(height, mass)?.into_iter().map(|def| KeelBoneDef { size, ..def.into() }),
        )
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_rig_def_init(def: *mut KeelRigDef, size: u32) -> KeelStatus {
    boundary(|| init_descriptor(def, size))
}

/// Gives each KeelBoneDef a body and a joint, in the bind pose. Bones that are jointed, or that touch there, do not
/// collide. `collider` may be null; it gives every collider its material, filter, flags and user data.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_rig_create(
    world: KeelWorld,
    def: *const KeelRigDef,
    bones: *const KeelArray,
    collider: *const KeelColliderDef,
    rig: *mut KeelRig,
) -> KeelStatus {
    writing(world, |world| {
        let (out, bones) = (Out::new("rig", rig)?, Input::<KeelBoneDef>::new("bones", bones)?);
        check::count("bones.count", bones.len(), MAX_BONES)?;
        let def = read_descriptor("def", def)?.to_rust()?;
        let collider = read_optional_descriptor("collider", collider)?.to_rust()?;
        out.set(world.create_rig(&def, &bones.collect("bones", KeelBoneDef::to_rust)?, &collider)?.to_bits());
        Ok(())
    })
}

/// Removes a rig with those of its bodies that are left.
#[unsafe(no_mangle)]
pub extern "C" fn keel_rig_destroy(world: KeelWorld, rig: KeelRig) -> KeelStatus {
    writing(world, |world| world.destroy_rig(RigId::from_bits(rig)))
}

/// Reads a rig's description, with the mode and pose that it was last given.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_rig_get(world: KeelWorld, rig: KeelRig, def: *mut KeelRigDef) -> KeelStatus {
    reading(world, |world| {
        let found = world.rig(RigId::from_bits(rig))?;
        Out::descriptor("def", def)?.set(found.into());
        Ok(())
    })
}

/// Replaces a rig's description. It takes the mode and pose as from a drive, and keeps its weight and its motion.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_rig_set(world: KeelWorld, rig: KeelRig, def: *const KeelRigDef) -> KeelStatus {
    writing(world, |world| world.set_rig(RigId::from_bits(rig), &read_descriptor("def", def)?.to_rust()?))
}

/// Has the rig of each KeelRigDrive reach a pose at the end of the next step, and hold it from then on.
///
/// `bones` has a KeelTransform for each bone of each rig in turn, within its parent. `strengths` has a float for each of
/// those, by which its joint's frequency and greatest torque are multiplied. Either may be null, to keep what was last
/// given.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_rig_drive(
    world: KeelWorld,
    drives: *const KeelArray,
    bones: *const KeelArray,
    strengths: *const KeelArray,
) -> KeelStatus {
    writing(world, |world| {
        let drives = Input::<KeelRigDrive>::new("drives", drives)?;
        let (bones, strengths) =
            (Input::<KeelTransform>::whole("bones", bones)?, Input::<f32>::whole("strengths", strengths)?);
        let drive_at = |index: usize| {
            let KeelRigDrive { rig, mode, weight, pose, flags, .. } = drives.get(index);
            let (mode, teleport) =
                (choice("mode", mode, &MODES)?, known_flags("flags", flags, KEEL_RIG_TELEPORT)? != 0);
            Ok(RigDrive { rig: RigId::from_bits(rig), mode, pose: pose.into(), weight, teleport })
        };
        world.drive_each(
            (drives.len(), &drive_at),
            (bones.len(), &|i| bones.get(i).into()),
            (strengths.len(), &|i| strengths.get(i)),
        )
    })
}

/// Writes a KeelTransform for each bone of each KeelRig in turn, a `fraction` of the way through the last step. A bone
/// without a body is within its parent as it was last driven.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_rig_get_transforms(
    world: KeelWorld,
    rigs: *const KeelArray,
    space: KeelBoneSpace,
    fraction: f32,
    bones: *const KeelBuffer,
) -> KeelStatus {
    reading(world, |world| {
        let mut rigs = Input::<KeelRig>::whole("rigs", rigs)?.iter().map(RigId::from_bits);
        let (space, mut total) = (choice("space", space, &[BoneSpace::Parent, BoneSpace::Rig])?, 0);
        for (index, rig) in rigs.clone().enumerate() {
            total += world.rig_parts(rig).map_err(|error| error.at("rigs", index))?.len();
        }
        let (bones, mut slots) = (Output::<KeelTransform>::whole("bones", bones)?.holding("bones", total)?, 0..);
        rigs.try_for_each(|rig| {
            world
                .bones_of(rig, space, fraction)?
                .iter()
                .zip(&mut slots)
                .for_each(|(&bone, slot)| bones.set(slot, bone.into()));
            Ok(())
        })
    })
}

/// Lists a KeelRigPart for each of a rig's bones. They are yours to change or destroy, as to cut off a limb.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_rig_get_parts(
    world: KeelWorld,
    rig: KeelRig,
    parts: *const KeelBuffer,
    count: *mut u32,
) -> KeelStatus {
    reading(world, |world| {
        let records = world.rig_parts(RigId::from_bits(rig))?.map(|part| KeelRigPart {
            body: part.body.to_bits(),
            collider: part.collider.to_bits(),
            joint: part.joint.to_bits(),
        });
        list(("parts", parts), count, records)
    })
}

/// Lists a KeelRig for each rig.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_world_get_rigs(world: KeelWorld, rigs: *const KeelBuffer, count: *mut u32) -> KeelStatus {
    reading(world, |world| list(("rigs", rigs), count, world.rigs().map(RigId::to_bits)))
}
