//! How the host describes a rig, and drives it.

use crate::base::error::{Error, Result, check};
use crate::base::id::{BodyId, ColliderId, JointId, RigId};
use crate::base::math::{Pose, Quat, Transform, Vec3};
use crate::geometry::shape::Shape;
use crate::state::joint::JointAxis;
use core::f32::consts::{FRAC_PI_4, PI};

/// The greatest weight or strength.
const STRONGEST: f32 = 100.0;

/// One bone of a skeleton. It has a body if it has a shape or a radius.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct BoneDef {
    /// An earlier bone.
    pub parent: Option<u32>,
    /// Its bind pose, within its parent or else within the rig. Its joint is at its origin.
    pub bind: Transform,
    /// What it collides as. With none, that is a capsule along y.
    pub shape: Option<Shape>,
    /// Of that capsule.
    pub radius: f32,
    /// Of that capsule's straight part.
    pub half_height: f32,
    /// The place of its shape within it.
    pub transform: Transform,
    /// In kg. With zero, it has the collider's density.
    pub mass: f32,
    /// Turns the bone's axes into its joint's, whose x is the one that it twists about.
    pub joint_axes: Quat,
    /// In radians from the bind pose: the least twist, and swing about the joint's y and z.
    pub min_angles: Vec3,
    /// The greatest. An axis is locked if both are zero.
    pub max_angles: Vec3,
    /// In N·m: the torque with which its joint resists turning.
    pub friction: f32,
    /// In N·m: the most that its joint drives with, at full strength.
    pub max_torque: f32,
}

impl Default for BoneDef {
    fn default() -> Self {
        Self {
            parent: None,
            bind: Transform::IDENTITY,
            shape: None,
            radius: 0.0,
            half_height: 0.0,
            transform: Transform::IDENTITY,
            mass: 0.0,
            joint_axes: Quat::IDENTITY,
            min_angles: Vec3::ONE * -FRAC_PI_4,
            max_angles: Vec3::ONE * FRAC_PI_4,
            friction: 0.0,
            max_torque: f32::INFINITY,
        }
    }
}

impl BoneDef {
    /// For the bone at `index`. The result has its capsule as its shape.
    pub(super) fn checked(&self, index: usize) -> Result<Self> {
        if let Some(parent) = self.parent.filter(|&parent| parent as usize >= index) {
            return Err(Error::argument("parent", parent, "an earlier bone, or none"));
        }
        if self.mass != 0.0 {
            check::between("mass", self.mass, 1e-6, 1e9)?;
        }
        for (axis, [min, max]) in ["x", "y", "z"].into_iter().zip(self.ranges()) {
            if !(-PI <= min && min <= max && max <= PI) {
                let name = format!("min_angles.{axis} to max_angles.{axis}");
                return Err(Error::argument(&name, [min, max], "a rising range within ±π"));
            }
        }
        check::non_negative("friction", self.friction)?;
        check::limit("max_torque", self.max_torque)?;
        let has_capsule = self.shape.is_none() && check::non_negative("radius", self.radius)? > 0.0;
        let shape = if has_capsule { Some(Shape::capsule(self.radius, self.half_height)?) } else { self.shape.clone() };
        shape.as_ref().map_or(Ok(()), Shape::check_dynamic)?;
        let (bind, transform) = (check_bone("bind", self.bind)?, check_bone("transform", self.transform)?);
        Ok(Self { shape, bind, transform, joint_axes: check::rotation("joint_axes", self.joint_axes)?, ..*self })
    }

    fn ranges(&self) -> [[f32; 2]; 3] {
        let (min, max) = (self.min_angles, self.max_angles);
        [[min.x, max.x], [min.y, max.y], [min.z, max.z]]
    }

    pub(super) fn axes(&self) -> [JointAxis; 3] {
        self.ranges().map(|[min, max]| match [min, max] == [0.0; 2] {
            true => JointAxis::locked(),
            false => JointAxis { friction: self.friction, ..JointAxis::limited(min, max) },
        })
    }
}

/// A skeleton of the longest bones stays far within the world.
pub(crate) fn check_bone(name: &str, transform: Transform) -> Result<Transform> {
    const LONGEST: f32 = 1e4;
    if transform.translation.length_squared() <= LONGEST * LONGEST {
        return check::transform(name, transform);
    }
    Err(Error::argument(&format!("{name}.translation"), transform.translation.to_array(), "no longer than 1e4"))
}

/// What moves a rig.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum RigMode {
    /// Only gravity and what hits it.
    #[default]
    Limp,
    /// Its joints drive toward the animation, and its root is held to that as far as its `balance` goes.
    Powered,
    /// The animation alone. It pushes dynamic bodies, and is never pushed.
    Kinematic,
}

/// What the host chooses about a rig, besides its bones and their colliders.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RigDef {
    /// What moves it, until a drive says otherwise.
    pub mode: RigMode,
    /// Of the space that its skeleton is given in.
    pub pose: Pose,
    /// In Hz: how briskly each joint brings its whole limb to the animation.
    pub frequency: f32,
    /// Of those drives; 1 is critical.
    pub damping_ratio: f32,
    /// The greatest force that holds its root to the animation, as a multiple of its weight at 9.81 m/s². With zero,
    /// only its own joints hold it up.
    pub balance: f32,
}

impl Default for RigDef {
    fn default() -> Self {
        Self { mode: RigMode::default(), pose: Pose::IDENTITY, frequency: 10.0, damping_ratio: 1.0, balance: 5.0 }
    }
}

impl RigDef {
    pub(crate) fn checked(&self) -> Result<Self> {
        check::between("frequency", self.frequency, 0.0, 1e3)?;
        check::between("damping_ratio", self.damping_ratio, 0.0, 1e3)?;
        check::limit("balance", self.balance)?;
        Ok(Self { pose: check_root(self.pose)?, ..*self })
    }
}

/// It leaves room for any skeleton within the range of coordinates.
fn check_root(pose: Pose) -> Result<Pose> {
    const FARTHEST: f64 = 0.98 * check::MAX_COORDINATE;
    let pose = check::pose("pose", pose)?;
    check::between("pose.position's greatest coordinate", pose.position.abs().greatest(), 0.0, FARTHEST).map(|_| pose)
}

/// What one rig is to do in the next step.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct RigDrive {
    /// Which.
    pub rig: RigId,
    /// A change keeps its bodies' velocities.
    pub mode: RigMode,
    /// Of the space that its skeleton is given in.
    pub pose: Pose,
    /// For a powered rig it multiplies every strength, so that 0 is limp. A kinematic one is posed this far from how it
    /// lay when it became so, toward the animation.
    pub weight: f32,
    /// Whether to put it in the pose at once, at rest.
    pub teleport: bool,
}

impl RigDrive {
    /// At full weight.
    pub fn new(rig: RigId, mode: RigMode, pose: Pose) -> Self {
        Self { rig, mode, pose, weight: 1.0, teleport: false }
    }

    pub(crate) fn checked(&self) -> Result<Self> {
        check_strength("weight", self.weight)?;
        Ok(Self { pose: check_root(self.pose)?, ..*self })
    }
}

pub(crate) fn check_strength(name: &str, strength: f32) -> Result<f32> {
    check::between(name, strength, 0.0, STRONGEST)
}

/// What a bone's transform is given within.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum BoneSpace {
    /// Its parent, or the rig if it has none.
    #[default]
    Parent,
    /// The rig's pose, as it was last given.
    Rig,
}

/// What a rig has made for a bone. A bone without a shape has none of them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct RigPart {
    /// Its frame is the bone's.
    pub body: BodyId,
    /// Its shape.
    pub collider: ColliderId,
    /// To the nearest body up the skeleton. A root's is to the world, and is its balance.
    pub joint: JointId,
}
