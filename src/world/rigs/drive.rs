//! Takes the host's animation, and sets the rigs' drives and targets from it.

use crate::base::error::{Error, Result};
use crate::base::math::{Pose, Transform};
use crate::base::simd::StandardFloats;
use crate::dynamics::solver::Tuning;
use crate::state::body::{BodyDef, BodyState, BodyType};
use crate::systems::rig::{BoneSpace, RigDrive, RigMode, ServoStep, check_bone, check_strength};
use crate::world::World;

/// A count of items, and a way to read each.
pub(crate) type Listed<'a, T> = (usize, &'a dyn Fn(usize) -> T);

/// In slops: a bone that the animation has moved farther from its joint's anchor takes the anchor with it.
const ANCHOR_PLAY: f32 = 0.1;

impl World {
    /// Has rigs reach these poses at the end of the next step, and hold them from then on.
    ///
    /// `bones` has each bone of each rig in turn, within its parent. `strengths` has a factor for each of those, by
    /// which its joint's frequency and greatest torque are multiplied. Either may be empty, to keep what was last
    /// given.
    pub fn drive_rigs(&mut self, drives: &[RigDrive], bones: &[Transform], strengths: &[f32]) -> Result<()> {
        self.drive_each(
            (drives.len(), &|i| Ok(drives[i])),
            (bones.len(), &|i| bones[i]),
            (strengths.len(), &|i| strengths[i]),
        )
    }

    pub(crate) fn drive_each(
        &mut self,
        drives: Listed<Result<RigDrive>>,
        bones: Listed<Transform>,
        strengths: Listed<f32>,
    ) -> Result<()> {
        let _floats = StandardFloats::enter();
        let drive_at = |world: &Self, slot: usize| {
            let drive = drives.1(slot).and_then(|drive| Ok((world.rigs.resolve(drive.rig)?, drive.checked()?)));
            drive.map_err(|error| error.at("drives", slot))
        };
        let total =
            (0..drives.0).try_fold(0, |sum, slot| drive_at(self, slot).map(|it| sum + self.rigs[it.0].bones.len()))?;
        for (name, count) in [("bones", bones.0), ("strengths", strengths.0)] {
            if count != 0 && count != total {
                return Err(Error::argument(
                    &format!("the count of {name}"),
                    count,
                    format_args!("0, or {total} as the rigs have"),
                ));
            }
        }
        let bone_at = |slot: usize| check_bone("transform", bones.1(slot)).map_err(|error| error.at("bones", slot));
        let strength_at =
            |slot: usize| check_strength("strength", strengths.1(slot)).map_err(|error| error.at("strengths", slot));
        (0..bones.0).try_for_each(|slot| bone_at(slot).map(drop))?;
        (0..strengths.0).try_for_each(|slot| strength_at(slot).map(drop))?;

        let mut next = 0;
        for slot in 0..drives.0 {
            let (index, drive) = drive_at(self, slot)?;
            for bone in &mut self.rigs[index].animation {
                bone.local = if bones.0 > 0 { bone_at(next)? } else { bone.local };
                bone.strength = if strengths.0 > 0 { strength_at(next)? } else { bone.strength };
                next += 1;
            }
            self.take_drive(index, &drive)?;
        }
        Ok(())
    }

    pub(super) fn take_drive(&mut self, index: u32, drive: &RigDrive) -> Result<()> {
        let rig = &mut self.rigs[index];
        let old = core::mem::replace(&mut rig.drive, *drive).mode;
        let is_kinematic = drive.mode == RigMode::Kinematic;
        if is_kinematic && old != drive.mode {
            let lying = rig.read(&self.bodies, BoneSpace::Parent, 1.0);
            rig.animation.iter_mut().zip(lying).for_each(|(bone, held)| bone.held = held);
        }
        if drive.teleport {
            rig.animation.iter_mut().for_each(|bone| bone.held = bone.local);
        }
        rig.aim();
        // An animation that takes over from none has no velocity yet.
        if drive.teleport || old == RigMode::Limp {
            rig.animation.iter_mut().for_each(|bone| bone.targets[0] = bone.targets[1]);
        }
        rig.steps_due = 2;
        let changes_type = is_kinematic != (old == RigMode::Kinematic);
        for bone in 0..if changes_type || drive.teleport { rig.bones.len() } else { 0 } {
            let rig = &self.rigs[index];
            let Some(body) = self.bodies.items.find(rig.bones[bone].part.body) else { continue };
            let (def, pose) = (self.body(rig.bones[bone].part.body)?, rig.animation[bone].targets[1]);
            let state = if drive.teleport { BodyState { pose, ..BodyState::default() } } else { def.state };
            let body_type = if is_kinematic { BodyType::Kinematic } else { BodyType::Dynamic };
            // The host may have given it a collider that cannot be dynamic. It then stays as it is.
            let fits = self.colliders.of(&self.bodies[body]).all(|it| self.colliders[it].fits(body_type));
            self.change_body(body, &BodyDef { body_type: if fits { body_type } else { def.body_type }, state, ..def })?;
        }
        Ok(())
    }

    /// Sets the drives and targets of the coming step.
    pub(in crate::world) fn animate_rigs(&mut self, tuning: &Tuning) {
        for index in 0..self.rigs.slots().len() as u32 {
            if self.rigs[index].steps_due > 0 {
                for bone in 0..self.rigs[index].bones.len() {
                    self.animate_bone(index, bone, tuning);
                }
                let rig = &mut self.rigs[index];
                rig.animation.iter_mut().for_each(|bone| bone.targets[0] = bone.targets[1]);
                rig.steps_due -= 1;
            }
        }
    }

    fn animate_bone(&mut self, rig: u32, index: usize, tuning: &Tuning) {
        let rig = &self.rigs[rig];
        let (bone, animated, RigDrive { mode, weight, .. }) = (&rig.bones[index], &rig.animation[index], rig.drive);
        if mode == RigMode::Kinematic {
            self.targets.push((bone.part.body, animated.targets[1]));
        }
        let Some(joint) = self.joints.defs.find(bone.part.joint) else { return };
        let strength = if mode == RigMode::Powered { weight * animated.strength } else { 0.0 };
        let step = ServoStep { strength, dt: tuning.dt };
        let Some(bearer) = bone.bearer.map(|bearer| &rig.animation[bearer as usize]) else {
            let mut def = self.joints.def(joint);
            rig.servo.hold(bone, animated.targets, &step, &mut def);
            return self.revise_joint(joint, &def);
        };
        let within = [0, 1].map(|time| animated.targets[time].relative_to(&bearer.targets[time]));
        let turns = within.map(|it| (bone.joint_axes[0].inverse() * it.rotation * bone.joint_axes[1]).normalized());
        let muscle = rig.servo.muscle(bone, turns, bone.max_torque, &step);
        let (frame, anchor) = (self.joints.items[joint as usize].frames[0], within[1].translation.to_f64());
        let has_shifted =
            mode != RigMode::Limp && (anchor - frame.position).length() > f64::from(ANCHOR_PLAY * tuning.slop);
        if has_shifted {
            self.joints.items[joint as usize].frames[0] = Pose::new(anchor, frame.rotation);
        }
        if self.joints.set_slerp(joint, &muscle, &self.bodies) || has_shifted {
            self.rouse_joint(joint);
        }
    }
}
