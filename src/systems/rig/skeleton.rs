//! What follows from a skeleton's description: who hangs from whom, and how much each joint must move.

use super::{BoneDef, RigPart};
use crate::base::error::{Result, check};
use crate::base::math::{Pose, Quat, Sym3, Transform, Vec3};
use crate::base::simd::{Backend, Real};
use crate::collision::narrow;
use crate::geometry::shape::MassProperties;
use crate::state::joint::{JointAxis, JointDef};

pub(crate) const MAX_BONES: usize = 1024;
/// Shapes that are nearer than this share of the thinner one in the bind pose are neighbours, and do not collide.
const NEIGHBORS: f32 = 0.25;

/// What does not change about a bone.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Bone {
    pub parent: Option<u32>,
    /// The nearest bone up the skeleton that has a body.
    pub bearer: Option<u32>,
    pub part: RigPart,
    /// Its joint's, within its bearer and within itself.
    pub joint_axes: [Quat; 2],
    /// Of it and all that hangs from it. The inertia is the greatest about its origin, in the bind pose.
    pub limb_mass: f32,
    pub limb_inertia: f32,
    pub max_torque: f32,
}

pub(crate) struct Skeleton {
    pub defs: Vec<BoneDef>,
    pub bones: Vec<Bone>,
    /// The bind pose, within the rig.
    pub places: Vec<Transform>,
}

impl Skeleton {
    pub fn new(defs: &[BoneDef]) -> Result<Self> {
        check::count("the count of bones", defs.len(), MAX_BONES)?;
        let checked =
            defs.iter().enumerate().map(|(index, def)| def.checked(index).map_err(|error| error.at("bones", index)));
        let mut skeleton = Self { defs: checked.collect::<Result<_>>()?, bones: Vec::new(), places: Vec::new() };
        let Self { defs, bones, places } = &mut skeleton;
        for def in defs.iter() {
            let place = def.parent.map_or(def.bind, |parent| places[parent as usize] * def.bind);
            let bearer = def
                .parent
                .and_then(|it| if defs[it as usize].shape.is_some() { Some(it) } else { bones[it as usize].bearer });
            let within_bearer = |bearer: u32| place.relative_to(&places[bearer as usize]).rotation * def.joint_axes;
            let joint_axes =
                bearer.map_or([Quat::IDENTITY; 2], |bearer| [within_bearer(bearer).normalized(), def.joint_axes]);
            bones.push(Bone { parent: def.parent, bearer, joint_axes, max_torque: def.max_torque, ..Bone::default() });
            places.push(Transform::new(place.translation, place.rotation.normalized()));
        }
        Ok(skeleton)
    }

    /// `masses` are those of the bones' own bodies, in their frames.
    pub fn weigh(&mut self, mut masses: Vec<Option<MassProperties>>) {
        for (index, bone) in self.bones.iter_mut().enumerate().rev() {
            let Some(limb) = masses[index] else { continue };
            let inertia = limb.inertia + Sym3::point_inertia(limb.center) * limb.mass;
            (bone.limb_mass, bone.limb_inertia) = (limb.mass, inertia.principal().1.greatest());
            if let Some(bearer) = bone.bearer.map(|bearer| bearer as usize) {
                let limb = limb.transformed(&self.places[index].relative_to(&self.places[bearer]));
                masses[bearer] = masses[bearer].map(|own| own + limb);
            }
        }
    }

    /// Of a bone that has a body. A root's does nothing until the rig is powered.
    pub fn joint(&self, index: usize) -> JointDef {
        let bone = &self.bones[index];
        let Some(bearer) = bone.bearer.map(|bearer| bearer as usize) else {
            return JointDef { bodies: [Default::default(), bone.part.body], enabled: false, ..JointDef::default() };
        };
        let anchor = self.places[bearer].unapply(self.places[index].translation);
        JointDef {
            bodies: [self.bones[bearer].part.body, bone.part.body],
            frames: [Pose::new(anchor.to_f64(), bone.joint_axes[0]), Pose::new(Vec3::zero(), bone.joint_axes[1])],
            linear: [JointAxis::locked(); 3],
            angular: self.defs[index].axes(),
            ..JointDef::default()
        }
    }

    /// The pairs of bones that no joint keeps apart, and that would rub in the bind pose.
    pub fn neighbors(&self, backend: Backend) -> impl Iterator<Item = [usize; 2]> {
        let placed =
            |index: usize| Some((self.defs[index].shape.as_ref()?, self.places[index] * self.defs[index].transform));
        let pairs = (0..self.bones.len()).flat_map(|later| (0..later).map(move |earlier| [earlier, later]));
        pairs.filter(move |&[earlier, later]| {
            placed(earlier).zip(placed(later)).is_some_and(|((a, here), (b, there))| {
                let gap = NEIGHBORS * a.inner_radius().at_most(b.inner_radius());
                self.bones[later].bearer != Some(earlier as u32)
                    && (there.translation - here.translation).length() < a.outer_radius() + b.outer_radius() + gap
                    && narrow::separation(backend, a, &here, b, &there, gap).is_some()
            })
        })
    }
}
