//! A ready skeleton of a person.

use super::BoneDef;
use crate::base::error::{Result, check};
use crate::base::math::{Quat, Transform, Vec3};
use crate::base::simd::Real;

/// In metres: the height for which the table is given.
const HEIGHT: f32 = 1.8;
/// The friction of a joint, as a share of the torque with which its limb hangs when it is held out. Flesh is no free
/// bearing, and limbs without friction would swing for ever.
const FLESH: f32 = 0.15;
const HINGE: [f32; 2] = [0.0; 2];

/// A bone of the left side or the middle. Its points are within the rig.
struct HumanBone {
    parent: Option<u32>,
    origin: [f32; 3],
    /// The ends of its capsule's axis.
    ends: [[f32; 3]; 2],
    radius: f32,
    /// Of the whole mass: Dempster's figures, with the hand's given to the forearm.
    share: f32,
    /// The axis that it twists about, or its hinge's.
    axis: [f32; 3],
    limits: [[f32; 2]; 3],
    /// The torque that its limb hangs with, for each newton of the whole weight.
    lever: f32,
}

#[rustfmt::skip]
const BONES: [HumanBone; 10] = {
    const fn bone(parent: Option<u32>, origin: [f32; 3], ends: [[f32; 3]; 2], [radius, share, lever]: [f32; 3], axis: [f32; 3], limits: [[f32; 2]; 3]) -> HumanBone {
        HumanBone { parent, origin, ends, radius, share, axis, limits, lever }
    }
    [
        bone(None,    [0.0, 0.98, 0.0],  [[-0.06, 0.98, 0.0], [0.06, 0.98, 0.0]], [0.11, 0.142, 0.0],     [0.0, 1.0, 0.0],  [HINGE; 3]),
        bone(Some(0), [0.0, 1.07, 0.0],  [[-0.04, 1.16, 0.0], [0.04, 1.16, 0.0]], [0.11, 0.139, 0.15],    [0.0, 1.0, 0.0],  [[-0.4, 0.4], [-0.7, 0.4], [-0.4, 0.4]]),
        bone(Some(1), [0.0, 1.25, 0.0],  [[-0.06, 1.37, 0.0], [0.06, 1.37, 0.0]], [0.125, 0.216, 0.08],   [0.0, 1.0, 0.0],  [[-0.4, 0.4], [-0.5, 0.3], [-0.3, 0.3]]),
        bone(Some(2), [0.0, 1.53, 0.0],  [[0.0, 1.65, 0.0], [0.0, 1.70, 0.0]],    [0.10, 0.081, 0.012],   [0.0, 1.0, 0.0],  [[-1.0, 1.0], [-0.8, 0.7], [-0.6, 0.6]]),
        bone(Some(2), [0.22, 1.45, 0.0], [[0.26, 1.45, 0.0], [0.47, 1.45, 0.0]],  [0.05, 0.028, 0.015],   [1.0, 0.0, 0.0],  [[-1.3, 1.3], [-2.0, 1.4], [-2.0, 1.3]]),
        bone(Some(4), [0.51, 1.45, 0.0], [[0.55, 1.45, 0.0], [0.85, 1.45, 0.0]],  [0.045, 0.022, 0.004],  [0.0, -1.0, 0.0], [[0.0, 2.5], HINGE, HINGE]),
        bone(Some(5), [0.77, 1.45, 0.0], [[0.0; 3]; 2],                           [0.0, 0.0, 0.0],        [1.0, 0.0, 0.0],  [HINGE; 3]),
        bone(Some(0), [0.1, 0.93, 0.0],  [[0.1, 0.86, 0.0], [0.1, 0.57, 0.0]],    [0.075, 0.1, 0.06],     [0.0, -1.0, 0.0], [[-0.6, 0.6], [-2.0, 0.7], [-0.5, 0.9]]),
        bone(Some(7), [0.1, 0.51, 0.0],  [[0.1, 0.46, 0.0], [0.1, 0.13, 0.0]],    [0.055, 0.0465, 0.016], [1.0, 0.0, 0.0],  [[0.0, 2.4], HINGE, HINGE]),
        bone(Some(8), [0.1, 0.08, 0.0],  [[0.1, 0.045, -0.02], [0.1, 0.045, 0.15]], [0.045, 0.0145, 0.002], [1.0, 0.0, 0.0], [[-0.5, 0.7], HINGE, HINGE]),
    ]
};

impl BoneDef {
    /// The 16 bones of a person of this height and mass, who stands in a T pose on the origin, with y up, and faces z.
    ///
    /// In order: the pelvis, belly, chest and head; the left upper arm, forearm and hand; the left thigh, shin and
    /// foot; and the same six of the right. No bone is turned in the bind pose. The hands have no bodies.
    pub fn humanoid(height: f32, mass: f32) -> Result<Vec<Self>> {
        const LIMBS: core::ops::Range<usize> = 4..10;
        let (scale, mass) =
            (check::between("height", height, 0.01, 1e3)? / HEIGHT, check::between("mass", mass, 1e-3, 1e9)?);
        let mut bones: Vec<_> = BONES.iter().map(|bone| bone.described(scale, mass)).collect();
        for index in LIMBS {
            let parent =
                bones[index].parent.map(|it| if LIMBS.contains(&(it as usize)) { it + LIMBS.len() as u32 } else { it });
            bones.push(Self { parent, ..bones[index].mirrored() });
        }
        Ok(bones)
    }

    /// In the plane x = 0. A joint's mirrored axes would be left-handed, so its z is reversed, and with it the sense of
    /// the turns about the other two.
    fn mirrored(&self) -> Self {
        let turn = |Quat { x, y, z, w }: Quat| Quat::new(x, -y, -z, w);
        let flip = |it: Transform| Transform::new(it.translation.scaled(Vec3::new(-1.0, 1.0, 1.0)), turn(it.rotation));
        let (min, max) = (self.min_angles, self.max_angles);
        Self {
            bind: flip(self.bind),
            transform: flip(self.transform),
            joint_axes: turn(self.joint_axes) * Quat::new(0.0, 1.0, 0.0, 0.0),
            min_angles: Vec3::new(-max.x, -max.y, min.z),
            max_angles: Vec3::new(-min.x, -min.y, max.z),
            ..self.clone()
        }
    }
}

impl HumanBone {
    fn described(&self, scale: f32, mass: f32) -> BoneDef {
        let (origin, [start, end]) = (Vec3::from(self.origin), self.ends.map(Vec3::from));
        let parent = self.parent.map_or(Vec3::ZERO, |parent| BONES[parent as usize].origin.into());
        let along = (end - start).try_normalized().map_or(Quat::IDENTITY, |axis| Quat::between(Vec3::Y, axis));
        BoneDef {
            parent: self.parent,
            bind: Transform::at((origin - parent) * scale),
            radius: self.radius * scale,
            half_height: 0.5 * (end - start).length() * scale,
            transform: Transform::new((start.lerp(end, 0.5) - origin) * scale.masked(self.radius > 0.0), along),
            mass: self.share * mass,
            joint_axes: Quat::between(Vec3::X, self.axis.into()),
            min_angles: self.limits.map(|[min, _]| min).into(),
            max_angles: self.limits.map(|[_, max]| max).into(),
            friction: FLESH * self.lever * scale * mass * 9.81,
            ..BoneDef::default()
        }
    }
}
