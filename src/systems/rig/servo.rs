//! The drives with which a powered rig follows its animation.
//!
//! A joint's spring is fitted to its whole limb, so every limb answers at the same frequency. Each drive is also given
//! the animation's velocity, and so lags only by its acceleration.

use super::{Bone, RigDef};
use crate::base::math::{Pose, Quat, Vec3};
use crate::base::simd::Real;
use crate::state::body::MAX_SPEED;
use crate::state::joint::{Drive, JointAxis, JointDef, SlerpDrive, Spring};
use core::f32::consts::TAU;

/// In m/s², for `balance`.
const USUAL_GRAVITY: f32 = 9.81;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Servo {
    pub frequency: f32,
    pub damping_ratio: f32,
    pub balance: f32,
}

/// One bone in one step.
pub(crate) struct ServoStep {
    pub strength: f32,
    pub dt: f32,
}

impl Servo {
    pub fn of(&RigDef { frequency, damping_ratio, balance, .. }: &RigDef) -> Self {
        Self { frequency, damping_ratio, balance }
    }

    fn spring(&self, mass: f32, strength: f32) -> Spring {
        let omega = TAU * self.frequency * strength;
        let [stiffness, damping] =
            [omega * omega, 2.0 * self.damping_ratio * omega].map(|it| (it * mass).at_most(1e18));
        Spring::force(stiffness, damping)
    }

    /// For a joint whose second frame is to turn between these rotations within its first.
    pub fn muscle(&self, bone: &Bone, [from, to]: [Quat; 2], max_torque: f32, step: &ServoStep) -> SlerpDrive {
        if step.strength == 0.0 {
            return SlerpDrive::default();
        }
        let turn = if from == to { Vec3::ZERO } else { (to * from.inverse()).to_rotation_vector() };
        SlerpDrive {
            spring: self.spring(bone.limb_inertia, step.strength),
            target: to,
            target_velocity: (turn / step.dt).capped(MAX_SPEED),
            max_torque: max_torque * step.strength,
        }
    }

    /// Makes `joint` hold a root bone as it moves between two poses.
    pub fn hold(&self, bone: &Bone, [from, to]: [Pose; 2], step: &ServoStep, joint: &mut JointDef) {
        joint.enabled = step.strength > 0.0 && self.balance > 0.0;
        if !joint.enabled {
            return;
        }
        let weight = self.balance * bone.limb_mass * USUAL_GRAVITY;
        let (spring, max_force) = (self.spring(bone.limb_mass, step.strength), weight * step.strength);
        let velocity = (to.position.relative_to(from.position) / step.dt).capped(MAX_SPEED);
        let driven = |target_velocity| JointAxis::driven(Drive { spring, target: 0.0, target_velocity, max_force });
        joint.frames[0] = Pose::at(to.position);
        joint.linear = velocity.to_array().map(driven);
        let lever = (bone.limb_inertia / bone.limb_mass).sqrt();
        joint.slerp = self.muscle(bone, [from.rotation, to.rotation], weight * lever, step);
    }
}
