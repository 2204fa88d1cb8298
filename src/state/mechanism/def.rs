//! How the host describes a mechanism.

use super::Path;
use crate::base::error::{Error, Result, check};
use crate::base::id::{BodyId, JointId};
use crate::base::math::{Pose, Position, Vec3};
use crate::state::joint::JointAxis;

/// What a mechanism ties together. Each has one *position*, which its axis locks, limits or drives.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum MechanismKind {
    /// Two hinges. Its position is the first's angle less `ratio` times the second's: its play.
    #[default]
    Gear,
    /// A hinge and a slider. Its position is `ratio`, the pinion's radius, times the angle, less the slider's travel.
    RackAndPinion,
    /// A rope from one body over two pulleys to another. Its position is what has been paid out: the first side's
    /// length, and `ratio` times the second's.
    Pulley,
    /// The second body on a path. Its position is the distance along that.
    Path,
}

/// How a body on a path is turned.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PathAlignment {
    /// As it likes, as a bead is.
    #[default]
    Free,
    /// Its anchor's x lies along the path, and it can roll about that.
    Tangent,
    /// And its anchor's y lies along the path's normal, as a cart's does.
    Full,
}

/// Everything that the host chooses about a mechanism. A kind passes over the fields that are not its own.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MechanismDef {
    /// Which.
    pub kind: MechanismKind,
    /// Of a gear or a rack and pinion. It moves their second bodies, and their first ones bear the reaction.
    pub joints: [JointId; 2],
    /// Of a pulley; a path has only the second. [`BodyId::NONE`] is the world.
    pub bodies: [BodyId; 2],
    /// Within each of those.
    pub anchors: [Pose; 2],
    /// What the pulleys or the path are fixed to.
    pub carrier: BodyId,
    /// Within the carrier.
    pub pulleys: [Position; 2],
    /// Within the carrier.
    pub path: Option<Path>,
    /// On the path.
    pub alignment: PathAlignment,
    /// See [`MechanismKind`].
    pub ratio: f32,
    /// Acts on its position. That starts at zero, but for a path's.
    pub axis: JointAxis,
    /// A greater force than this on the second body over a step disables it, with an event.
    pub break_force: f32,
    /// Likewise for the torque.
    pub break_torque: f32,
    /// A disabled one does nothing.
    pub enabled: bool,
    /// The host's own.
    pub user_data: u64,
}

impl Default for MechanismDef {
    fn default() -> Self {
        Self::new(MechanismKind::default())
    }
}

impl MechanismDef {
    /// A gear or rack without play, a rope that is taut and can go slack, or a free run along a path.
    pub fn new(kind: MechanismKind) -> Self {
        let axis = match kind {
            MechanismKind::Gear | MechanismKind::RackAndPinion => JointAxis::locked(),
            MechanismKind::Pulley => JointAxis::limited(f32::NEG_INFINITY, 0.0),
            MechanismKind::Path => JointAxis::default(),
        };
        Self {
            kind,
            joints: Default::default(),
            bodies: Default::default(),
            anchors: [Pose::IDENTITY; 2],
            carrier: BodyId::NONE,
            pulleys: Default::default(),
            path: None,
            alignment: PathAlignment::Free,
            ratio: 1.0,
            axis,
            break_force: f32::INFINITY,
            break_torque: f32::INFINITY,
            enabled: true,
            user_data: 0,
        }
    }

    pub(crate) fn checked(&self) -> Result<Self> {
        let anchors = [check::pose("anchors[0]", self.anchors[0])?, check::pose("anchors[1]", self.anchors[1])?];
        check::position("pulleys[0]", self.pulleys[0]).and(check::position("pulleys[1]", self.pulleys[1]))?;
        match self.kind {
            MechanismKind::Path if self.path.is_none() => return Err(Error::invalid("a path mechanism has no path")),
            MechanismKind::Pulley => check::between("ratio", self.ratio, 1e-6, 1e6)?,
            _ => check::between("the size of ratio", self.ratio.abs(), 1e-6, 1e6)?,
        };
        self.axis.check_linear("axis")?;
        check::limit("break_force", self.break_force).and(check::limit("break_torque", self.break_torque))?;
        Ok(Self { anchors, ..self.clone() })
    }

    /// Whether the two measure their position alike.
    pub(crate) fn has_geometry_of(&self, other: &Self) -> bool {
        let geometry = |it: &Self| (it.kind, it.joints, it.bodies, it.anchors, it.carrier, it.pulleys, it.ratio);
        geometry(self) == geometry(other) && self.path == other.path
    }
}

/// Where a mechanism stands, and what it bears.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct MechanismState {
    /// See [`MechanismKind`]. A closed path counts laps.
    pub position: f64,
    /// Of a path: from end to end, or once round.
    pub length: f64,
    /// The rate of its position.
    pub velocity: f32,
    /// The mean force on the second body over the last step in which it was awake, in world axes.
    pub force: Vec3,
    /// Likewise the torque, about its anchor.
    pub torque: Vec3,
}
