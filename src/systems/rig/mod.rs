//! Rigs: the bodies and joints of a skeleton, and the animation that they follow.

mod def;
mod humanoid;
mod servo;
mod skeleton;

pub use def::{BoneDef, BoneSpace, RigDef, RigDrive, RigMode, RigPart};
pub(crate) use def::{check_bone, check_strength};
pub(crate) use servo::{Servo, ServoStep};
pub(crate) use skeleton::{Bone, MAX_BONES, Skeleton};

use crate::base::id::{Arena, RigId};
use crate::base::math::{Pose, Transform};
use crate::base::reuse::clone_by_field;
use crate::state::body::Bodies;
use smallvec::SmallVec;
use std::sync::Arc;

pub(crate) type Rigs = Arena<RigId, Rig>;

/// One for each bone.
pub(crate) type BoneTransforms = SmallVec<[Transform; 128]>;

#[derive(Debug, Default)]
pub(crate) struct Rig {
    /// Each after its parent.
    pub bones: Arc<[Bone]>,
    pub servo: Servo,
    pub drive: RigDrive,
    pub animation: Vec<AnimatedBone>,
    /// How many more steps must look at it: one to follow a new pose, and one to stop there.
    pub steps_due: u8,
}

clone_by_field!(Rig { bones, servo, drive, animation, steps_due });

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct AnimatedBone {
    /// Within its parent, as last driven.
    pub local: Transform,
    pub strength: f32,
    /// The same as it lay when the rig became kinematic.
    pub held: Transform,
    /// Where the last step was to take it, and where the next is to.
    pub targets: [Pose; 2],
}

impl Rig {
    /// Works out where the animation has each bone in the world.
    pub fn aim(&mut self) {
        let RigDrive { mode, weight, pose, .. } = self.drive;
        for (index, bone) in self.bones.iter().enumerate() {
            let AnimatedBone { mut local, held, .. } = self.animation[index];
            if mode == RigMode::Kinematic && weight < 1.0 {
                local = Transform::new(
                    held.translation.lerp(local.translation, weight),
                    held.rotation.slerp(local.rotation, weight),
                );
            }
            let target = bone.parent.map_or(pose, |parent| self.animation[parent as usize].targets[1]) * local;
            self.animation[index].targets[1] = Pose::new(target.position, target.rotation.normalized());
        }
    }

    /// Where its bones are, a `fraction` of the way through the last step. One without a body is as it was animated.
    pub fn read(&self, bodies: &Bodies, space: BoneSpace, fraction: f32) -> BoneTransforms {
        let mut transforms = BoneTransforms::new();
        let body_of = |bone: &Bone| bodies.items.find(bone.part.body).map(|index| &bodies[index]);
        for (bone, animated) in self.bones.iter().zip(&self.animation) {
            transforms.push(match body_of(bone) {
                Some(body) => body.pose_between(fraction).relative_to(&self.drive.pose),
                None => bone.parent.map_or(animated.local, |parent| transforms[parent as usize] * animated.local),
            });
        }
        for (index, bone) in self.bones.iter().enumerate().rev().filter(|_| space == BoneSpace::Parent) {
            transforms[index] = match (body_of(bone), bone.parent) {
                (Some(_), Some(parent)) => transforms[index].relative_to(&transforms[parent as usize]),
                (Some(_), None) => transforms[index],
                (None, _) => self.animation[index].local,
            };
        }
        transforms
    }
}
