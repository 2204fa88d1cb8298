//! What happened in a step, as lists to read after it.

mod report;

pub(crate) use report::{Impact, Reporter, contact_points, points_of};

use crate::base::id::{BodyId, ColliderId, FluidId, JointId, MechanismId};
use crate::base::math::{Position, Vec3};
use crate::base::memory::footprint;
use crate::base::reuse::clone_by_field;
use core::ops::Range;

/// One collider in an event. It may have been destroyed since; the handles and user data are those it had.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub struct EventSide {
    pub collider: ColliderId,
    pub body: BodyId,
    pub collider_user_data: u64,
    pub body_user_data: u64,
}

/// What a [`ContactEvent`] tells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ContactEventKind {
    /// The two have touched. Exactly one `End` follows.
    Begin,
    /// They still touch, and are awake.
    Stay,
    /// They have parted, or one has been destroyed, disabled or filtered out. It has no points.
    End,
    /// The force between them has passed the lower of their thresholds.
    ForceAbove,
    /// It has fallen back, or they have parted.
    ForceBelow,
}

/// Something that happened between two solid colliders.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ContactEvent {
    /// What happened.
    pub kind: ContactEventKind,
    /// To whom.
    pub sides: [EventSide; 2],
    /// From the first to the second, at the point that pushed hardest.
    pub normal: Vec3,
    /// All that the second received in the step, friction included, in N·s. The first received the opposite.
    pub impulse: Vec3,
    /// The greatest at any point before the step, in m/s.
    pub approach_speed: f32,
    /// Within [`Events::contact_points`].
    pub points: Range<usize>,
}

/// Where two colliders touch.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ContactPoint {
    /// On the first collider.
    pub position: Position,
    /// From the first to the second.
    pub normal: Vec3,
    /// Negative is depth.
    pub separation: f32,
    /// Along the normal over the step, in N·s.
    pub impulse: f32,
    /// Before the step, in m/s.
    pub approach_speed: f32,
    /// For each collider, the child of a compound or the triangle of a mesh.
    pub parts: [u32; 2],
}

/// What a [`TriggerEvent`] tells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TriggerEventKind {
    /// The two have begun to overlap. Exactly one `Exit` follows.
    Enter,
    /// They have parted, or one has been destroyed, disabled or filtered out.
    Exit,
}

/// Something entered or left a trigger. Two triggers that meet give one event.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub struct TriggerEvent {
    pub kind: TriggerEventKind,
    pub trigger: EventSide,
    pub other: EventSide,
}

/// What a [`BodyEvent`] tells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum BodyEventKind {
    /// It has fallen asleep.
    Sleep,
    /// It has woken.
    Wake,
    /// Its state was no longer finite, or it left the range of coordinates. It has been put back and disabled.
    Fault,
}

/// Something that happened to a body.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub struct BodyEvent {
    pub kind: BodyEventKind,
    pub body: BodyId,
    pub user_data: u64,
}

/// What a [`JointEvent`] tells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum JointEventKind {
    /// It bore more than its break force or torque, and has been disabled.
    Break,
}

/// Something that happened to a joint or else to a mechanism, with what it bore in that step.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub struct JointEvent {
    pub kind: JointEventKind,
    pub joint: JointId,
    pub mechanism: MechanismId,
    pub bodies: [BodyId; 2],
    pub user_data: u64,
    pub force: Vec3,
    pub torque: Vec3,
}

/// What a [`WaterEvent`] tells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum WaterEventKind {
    /// The body has begun to displace the fluid. Exactly one `Exit` follows.
    Enter,
    /// It no longer does, or one of the two has been destroyed or disabled.
    Exit,
    /// The host's function gave it a height or a velocity that was not finite. The mean of the rest was used.
    BadSample,
}

/// Something that happened between a body and a fluid.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub struct WaterEvent {
    pub kind: WaterEventKind,
    pub body: BodyId,
    /// The body's.
    pub user_data: u64,
    pub fluid: FluidId,
    /// The centre of the part that was first or last wet: where to put a splash.
    pub position: Position,
    /// How fast the body was rising or falling through the fluid, in m/s.
    pub speed: f32,
}

/// The events of one step, after those of the edits before it. Their order does not depend on threads.
#[derive(Debug, Default, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub struct Events {
    pub contacts: Vec<ContactEvent>,
    pub contact_points: Vec<ContactPoint>,
    pub triggers: Vec<TriggerEvent>,
    pub bodies: Vec<BodyEvent>,
    pub joints: Vec<JointEvent>,
    pub water: Vec<WaterEvent>,
}

footprint!(Events { contacts, contact_points, triggers, bodies, joints, water });

clone_by_field!(Events { contacts, contact_points, triggers, bodies, joints, water });

impl Events {
    pub(crate) fn clear(&mut self) {
        self.contacts.clear();
        self.contact_points.clear();
        self.triggers.clear();
        self.bodies.clear();
        self.joints.clear();
        self.water.clear();
    }
}
