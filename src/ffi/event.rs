//! Events, and what touches what.

use super::access::reading;
use super::memory::{constant_for, list};
use super::status::KeelStatus;
use super::types::*;
use crate::base::id::ColliderId;
use crate::state::event::{
    BodyEventKind, ContactEvent, ContactEventKind, ContactPoint, TriggerEvent, TriggerEventKind,
};

pub type KeelContactEventKind = u32;

/// The two have touched. Exactly one KEEL_CONTACT_END follows.
pub const KEEL_CONTACT_BEGIN: KeelContactEventKind = 0;
/// They still touch, and are awake.
pub const KEEL_CONTACT_STAY: KeelContactEventKind = 1;
/// They have parted, or one has been destroyed, disabled or filtered out. It has no points.
pub const KEEL_CONTACT_END: KeelContactEventKind = 2;
/// The force between them has passed the lower of their thresholds.
pub const KEEL_CONTACT_FORCE_ABOVE: KeelContactEventKind = 3;
/// It has fallen back, or they have parted.
pub const KEEL_CONTACT_FORCE_BELOW: KeelContactEventKind = 4;

/// Something that happened between two solid colliders. Either may have been destroyed since.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct KeelContactEvent {
    pub kind: KeelContactEventKind,
    /// The greatest at any point before the step.
    pub approach_speed: f32,
    pub colliders: [KeelCollider; 2],
    pub bodies: [KeelBody; 2],
    pub collider_user_data: [u64; 2],
    pub body_user_data: [u64; 2],
    /// From the first to the second, at the point that pushed hardest.
    pub normal: KeelVec3,
    /// All that the second received in the step, friction included. The first received the opposite.
    pub impulse: KeelVec3,
    /// Within the list from keel_world_get_contact_points.
    pub first_point: u32,
    pub point_count: u32,
}

/// Where two colliders touch.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct KeelContactPoint {
    /// On the first collider.
    pub position: KeelPosition,
    /// From the first to the second.
    pub normal: KeelVec3,
    /// Negative is depth.
    pub separation: f32,
    /// Along the normal, over the step.
    pub impulse: f32,
    /// Before the step.
    pub approach_speed: f32,
    /// For each collider, the child of a compound or the triangle of a mesh.
    pub parts: [u32; 2],
    /// The second collider, from keel_collider_get_contacts. In an event's points it is 0.
    pub other: KeelCollider,
}

pub type KeelTriggerEventKind = u32;

/// The two have begun to overlap. Exactly one KEEL_TRIGGER_EXIT follows.
pub const KEEL_TRIGGER_ENTER: KeelTriggerEventKind = 0;
/// They have parted, or one has been destroyed, disabled or filtered out.
pub const KEEL_TRIGGER_EXIT: KeelTriggerEventKind = 1;

/// Something entered or left a trigger. In each array the trigger is first. Two triggers that meet give one event.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct KeelTriggerEvent {
    pub kind: KeelTriggerEventKind,
    pub reserved: u32,
    pub colliders: [KeelCollider; 2],
    pub bodies: [KeelBody; 2],
    pub collider_user_data: [u64; 2],
    pub body_user_data: [u64; 2],
}

pub type KeelBodyEventKind = u32;

pub const KEEL_BODY_EVENT_SLEEP: KeelBodyEventKind = 0;
pub const KEEL_BODY_EVENT_WAKE: KeelBodyEventKind = 1;
/// Its state was no longer finite, or it left the range of coordinates. It has been put back and disabled.
pub const KEEL_BODY_EVENT_FAULT: KeelBodyEventKind = 2;

#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct KeelBodyEvent {
    pub kind: KeelBodyEventKind,
    pub reserved: u32,
    pub body: KeelBody,
    pub user_data: u64,
}

fn contact_event(event: &ContactEvent) -> KeelContactEvent {
    use ContactEventKind::*;
    KeelContactEvent {
        kind: constant_for(event.kind, &[Begin, Stay, End, ForceAbove, ForceBelow]),
        approach_speed: event.approach_speed,
        colliders: event.sides.map(|side| side.collider.to_bits()),
        bodies: event.sides.map(|side| side.body.to_bits()),
        collider_user_data: event.sides.map(|side| side.collider_user_data),
        body_user_data: event.sides.map(|side| side.body_user_data),
        normal: event.normal.into(),
        impulse: event.impulse.into(),
        first_point: event.points.start as u32,
        point_count: event.points.len() as u32,
    }
}

fn contact_point(point: &ContactPoint, other: ColliderId) -> KeelContactPoint {
    let ContactPoint { position, normal, separation, impulse, approach_speed, parts } = *point;
    let (position, normal, other) = (position.into(), normal.into(), other.to_bits());
    KeelContactPoint { position, normal, separation, impulse, approach_speed, parts, other }
}

fn trigger_event(event: &TriggerEvent) -> KeelTriggerEvent {
    let sides = [event.trigger, event.other];
    KeelTriggerEvent {
        kind: constant_for(event.kind, &[TriggerEventKind::Enter, TriggerEventKind::Exit]),
        reserved: 0,
        colliders: sides.map(|side| side.collider.to_bits()),
        bodies: sides.map(|side| side.body.to_bits()),
        collider_user_data: sides.map(|side| side.collider_user_data),
        body_user_data: sides.map(|side| side.body_user_data),
    }
}

/// Lists each KeelContactEvent of the last step, after those of the edits before it. Every list of events stays as it
/// is until the next step, whatever is made or destroyed meanwhile, and its order does not depend on threads.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_world_get_contact_events(
    world: KeelWorld,
    events: *const KeelBuffer,
    count: *mut u32,
) -> KeelStatus {
    reading(world, |world| list(("events", events), count, world.events().contacts.iter().map(contact_event)))
}

/// Lists each KeelContactPoint that the contact events refer to.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_world_get_contact_points(
    world: KeelWorld,
    points: *const KeelBuffer,
    count: *mut u32,
) -> KeelStatus {
    reading(world, |world| {
        list(
            ("points", points),
            count,
            world.events().contact_points.iter().map(|point| contact_point(point, ColliderId::NONE)),
        )
    })
}

/// Lists each KeelTriggerEvent of the last step.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_world_get_trigger_events(
    world: KeelWorld,
    events: *const KeelBuffer,
    count: *mut u32,
) -> KeelStatus {
    reading(world, |world| list(("events", events), count, world.events().triggers.iter().map(trigger_event)))
}

/// Lists each KeelBodyEvent of the last step.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_world_get_body_events(
    world: KeelWorld,
    events: *const KeelBuffer,
    count: *mut u32,
) -> KeelStatus {
    reading(world, |world| {
        let records = world.events().bodies.iter().map(|event| KeelBodyEvent {
            kind: constant_for(event.kind, &[BodyEventKind::Sleep, BodyEventKind::Wake, BodyEventKind::Fault]),
            reserved: 0,
            body: event.body.to_bits(),
            user_data: event.user_data,
        });
        list(("events", events), count, records)
    })
}

/// Lists a KeelCollider for each collider that overlapped this trigger at the end of the last step, or for each trigger
/// that overlapped this collider.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_collider_get_overlaps(
    world: KeelWorld,
    collider: KeelCollider,
    others: *const KeelBuffer,
    count: *mut u32,
) -> KeelStatus {
    reading(world, |world| {
        list(("others", others), count, world.overlaps_of(ColliderId::from_bits(collider))?.map(ColliderId::to_bits))
    })
}

/// Lists each KeelContactPoint that a collider had in the last step, with that collider first. It needs no flags.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_collider_get_contacts(
    world: KeelWorld,
    collider: KeelCollider,
    points: *const KeelBuffer,
    count: *mut u32,
) -> KeelStatus {
    reading(world, |world| {
        let contacts = world.contacts_of(ColliderId::from_bits(collider))?;
        list(("points", points), count, contacts.map(|(other, point)| contact_point(&point, other)))
    })
}
