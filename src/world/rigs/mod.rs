//! Makes and reads rigs.

mod drive;

pub(crate) use drive::Listed;

use super::World;
use crate::base::error::{Error, Result, check};
use crate::base::id::RigId;
use crate::base::math::{Transform, Vec3};
use crate::base::simd::StandardFloats;
use crate::state::body::{BodyDef, BodyState, BodyType, MassOverride};
use crate::state::collider::ColliderDef;
use crate::state::joint::JointDef;
use crate::systems::rig::{
    AnimatedBone, BoneDef, BoneSpace, BoneTransforms, Rig, RigDef, RigDrive, RigPart, Servo, Skeleton,
};

impl World {
    /// Gives a skeleton bodies and joints, in its bind pose. Bones that are jointed, or that touch there, do not
    /// collide. `collider` describes every collider, but for its `transform` and `scale`. Its user data is given to the
    /// bodies and joints too.
    ///
    /// ```
    /// use keel::*;
    ///
    /// let mut world = World::new(&Default::default())?;
    /// let bones = BoneDef::humanoid(1.8, 75.0)?;
    /// let rig = world.create_rig(&RigDef::default(), &bones, &ColliderDef::default())?;
    ///
    /// let mut pose: Vec<Transform> = bones.iter().map(|bone| bone.bind).collect();
    /// for _ in 0..60 {
    ///     world.drive_rigs(&[RigDrive::new(rig, RigMode::Powered, Pose::IDENTITY)], &pose, &[])?;
    ///     world.step(1.0 / 60.0)?;
    /// }
    /// world.rig_transforms(rig, BoneSpace::Rig, 1.0, &mut pose)?;
    /// assert!((pose[3].translation.y - 1.53).abs() < 0.01);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn create_rig(&mut self, def: &RigDef, bones: &[BoneDef], collider: &ColliderDef) -> Result<RigId> {
        let (_floats, def, mut skeleton) = (StandardFloats::enter(), def.checked()?, Skeleton::new(bones)?);
        let template = collider.checked()?;
        let count = skeleton.defs.iter().filter(|bone| bone.shape.is_some()).count();
        if count == 0 {
            return Err(Error::invalid("no bone has a shape or a radius, so the rig would have no body"));
        }
        self.rigs.reserve(1)?;
        self.bodies.items.reserve(count)?;
        self.colliders.items.reserve(count)?;
        self.joints.defs.reserve(count)?;

        let (mut masses, user_data) = (vec![None; bones.len()], template.user_data);
        for (index, mass) in masses.iter_mut().enumerate() {
            let bone = &skeleton.defs[index];
            let Some(shape) = &bone.shape else { continue };
            let body = self.create_body(&BodyDef {
                body_type: BodyType::Dynamic,
                state: BodyState { pose: def.pose * skeleton.places[index], ..BodyState::default() },
                mass: MassOverride { mass: (bone.mass > 0.0).then_some(bone.mass), ..MassOverride::default() },
                user_data,
                ..BodyDef::default()
            })?;
            let collider_def = ColliderDef { transform: bone.transform, scale: Vec3::ONE, ..template };
            let collider = self.create_collider(body, shape, &collider_def)?;
            skeleton.bones[index].part = RigPart { body, collider, ..RigPart::default() };
            let joint = self.create_joint(&JointDef { user_data, ..skeleton.joint(index) })?;
            self.joints.items[self.joints.defs.resolve(joint)? as usize].has_moving_targets = true;
            skeleton.bones[index].part.joint = joint;
            *mass = Some(self.body_mass(body)?);
        }
        skeleton.weigh(masses);
        for pair in skeleton.neighbors(self.backend) {
            let [a, b] = pair.map(|index| skeleton.bones[index].part.collider);
            self.set_pair_ignored(a, b, true)?;
        }

        let animated = |bone: &BoneDef| AnimatedBone { local: bone.bind, strength: 1.0, ..AnimatedBone::default() };
        let index = self.rigs.insert(Rig {
            bones: skeleton.bones.into(),
            servo: Servo::of(&def),
            animation: skeleton.defs.iter().map(animated).collect(),
            ..Rig::default()
        });
        let rig = self.rigs.handle(index);
        self.take_drive(index, &RigDrive { teleport: true, ..RigDrive::new(rig, def.mode, def.pose) })?;
        Ok(rig)
    }

    /// Removes a rig with those of its bodies that are left.
    pub fn destroy_rig(&mut self, rig: RigId) -> Result<()> {
        let bones = self.rigs.remove(self.rigs.resolve(rig)?).bones;
        bones.iter().try_for_each(|bone| match self.bodies.items.find(bone.part.body) {
            Some(_) => self.destroy_body(bone.part.body),
            None => Ok(()),
        })
    }

    /// A rig's description, with the mode and pose that it was last given.
    pub fn rig(&self, rig: RigId) -> Result<RigDef> {
        let Rig { servo: Servo { frequency, damping_ratio, balance }, drive, .. } =
            self.rigs[self.rigs.resolve(rig)?];
        Ok(RigDef { mode: drive.mode, pose: drive.pose, frequency, damping_ratio, balance })
    }

    /// Replaces a rig's description. It takes the mode and pose as from a drive, and keeps its weight and its motion.
    pub fn set_rig(&mut self, rig: RigId, def: &RigDef) -> Result<()> {
        let (_floats, index, def) = (StandardFloats::enter(), self.rigs.resolve(rig)?, def.checked()?);
        self.rigs[index].servo = Servo::of(&def);
        let weight = self.rigs[index].drive.weight;
        self.take_drive(index, &RigDrive { weight, ..RigDrive::new(rig, def.mode, def.pose) })
    }

    /// Every rig.
    pub fn rigs(&self) -> impl Iterator<Item = RigId> {
        self.rigs.iter().map(|(index, _)| self.rigs.handle(index))
    }

    /// What was made for each of a rig's bones. They are yours to change or destroy, as to cut off a limb.
    pub fn rig_parts(&self, rig: RigId) -> Result<impl ExactSizeIterator<Item = RigPart>> {
        Ok(self.rigs[self.rigs.resolve(rig)?].bones.iter().map(|bone| bone.part))
    }

    /// Writes where each of a rig's bones is, a `fraction` of the way through the last step. A bone without a body is
    /// within its parent as it was last driven.
    pub fn rig_transforms(&self, rig: RigId, space: BoneSpace, fraction: f32, bones: &mut [Transform]) -> Result<()> {
        let found = self.bones_of(rig, space, fraction)?;
        if bones.len() != found.len() {
            return Err(Error::argument("the count of bones", bones.len(), found.len()));
        }
        bones.copy_from_slice(&found);
        Ok(())
    }

    pub(crate) fn bones_of(&self, rig: RigId, space: BoneSpace, fraction: f32) -> Result<BoneTransforms> {
        let (_floats, fraction) = (StandardFloats::enter(), check::between("fraction", fraction, 0.0, 1.0)?);
        Ok(self.rigs[self.rigs.resolve(rig)?].read(&self.bodies, space, fraction))
    }
}
