//! What a game sets of a motor in each frame.

use super::JointDef;
use crate::base::error::{Result, check};
use crate::base::math::{Quat, Vec3};

/// What one drive of a joint aims at. An `axis` is 0, 1 or 2, as in [`JointDef`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum JointTarget {
    Linear { axis: usize, position: f32, velocity: f32 },
    Angular { axis: usize, position: f32, velocity: f32 },
    Distance { position: f32, velocity: f32 },
    Slerp { rotation: Quat, velocity: Vec3 },
}

impl JointDef {
    pub(crate) fn aimed_at(mut self, target: JointTarget) -> Result<Self> {
        let checked = |axis: usize| check::between("axis", axis, 0, 2);
        let (own, position, velocity) = match target {
            JointTarget::Linear { axis, position, velocity } => (&mut self.linear[checked(axis)?], position, velocity),
            JointTarget::Angular { axis, position, velocity } => {
                (&mut self.angular[checked(axis)?], position, velocity)
            }
            JointTarget::Distance { position, velocity } => (&mut self.distance, position, velocity),
            JointTarget::Slerp { rotation, velocity } => {
                (self.slerp.target, self.slerp.target_velocity) = (rotation, velocity);
                return self.checked();
            }
        };
        (own.drive.target, own.drive.target_velocity) = (position, velocity);
        self.checked()
    }
}
