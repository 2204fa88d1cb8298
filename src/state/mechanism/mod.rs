//! Mechanisms as they are stored: gears, racks, pulleys and paths, whose rows do not act at one point as a joint's do.

mod def;
mod measure;
mod path;

pub use def::{MechanismDef, MechanismKind, MechanismState, PathAlignment};
pub(crate) use measure::{MAX_ROWS, Measured, MechanismBody, MechanismRow, MechanismStep};
pub(crate) use path::MAX_POINTS;
pub use path::Path;

use crate::base::id::{Arena, MechanismId};
use crate::base::math::Vec3;

pub(crate) type Mechanisms = Arena<MechanismId, Mechanism>;

#[derive(Clone, Debug, Default)]
pub(crate) struct Mechanism {
    pub def: MechanismDef,
    /// What its position is counted from.
    pub origin: f64,
    pub motion: MechanismMotion,
}

/// What the solver finds of a mechanism, and goes on from.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct MechanismMotion {
    /// What cannot be read off its bodies: its hinges' angles with their whole turns, or its path's parameter.
    pub progress: [f64; 2],
    /// Each row's at the end of the last step. The curvature is for each second of a substep.
    pub forces: [f32; MAX_ROWS],
    pub curvatures: [f32; MAX_ROWS],
    /// On the second body, as a mean over the last step.
    pub force: Vec3,
    pub torque: Vec3,
    pub has_broken: bool,
}
