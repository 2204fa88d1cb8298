//! Turns the state of pairs into events.

use super::{ContactEvent, ContactEventKind, ContactPoint, EventSide, Events, TriggerEvent, TriggerEventKind};
use crate::base::math::{Position, Vec3};
use crate::base::simd::Real;
use crate::state::body::Bodies;
use crate::state::collider::Colliders;
use crate::state::contact::{CachedManifold, Contact, ContactHeader, PairFlags};

/// A collision that a sweep resolved within the step.
#[derive(Clone, Copy)]
pub(crate) struct Impact {
    pub colliders: [u32; 2],
    pub point: ContactPoint,
    /// On the second.
    pub friction_impulse: Vec3,
}

impl Impact {
    pub fn reversed(self) -> Self {
        let [a, b] = self.colliders;
        Self { colliders: [b, a], point: self.point.reversed(), friction_impulse: -self.friction_impulse }
    }
}

impl ContactPoint {
    /// The same point with the other collider first.
    pub(crate) fn reversed(self) -> Self {
        let position = self.position.offset(self.normal * self.separation);
        Self { position, normal: -self.normal, parts: [self.parts[1], self.parts[0]], ..self }
    }
}

/// The points of a contact whose first body has its centre of mass at `center`.
pub(crate) fn contact_points(contact: &Contact, center: Position) -> impl Iterator<Item = ContactPoint> {
    contact.manifolds.iter().flat_map(move |manifold| points_of(manifold, center))
}

pub(crate) fn points_of(manifold: &CachedManifold, center: Position) -> impl Iterator<Item = ContactPoint> {
    manifold.points().iter().map(move |point| ContactPoint {
        position: center.offset(point.anchor),
        normal: manifold.face.normal,
        separation: point.separation,
        impulse: point.impulse,
        approach_speed: point.approach_speed,
        parts: manifold.tally.parts,
    })
}

pub(crate) struct Reporter<'a> {
    pub bodies: &'a Bodies,
    pub colliders: &'a Colliders,
    pub events: &'a mut Events,
}

impl Reporter<'_> {
    fn side(&self, index: u32) -> EventSide {
        let collider = &self.colliders[index];
        EventSide {
            collider: self.colliders.items.handle(index),
            body: self.bodies.items.handle(collider.body),
            collider_user_data: collider.def.user_data,
            body_user_data: self.bodies[collider.body].def.user_data,
        }
    }

    /// Records whether a trigger pair overlaps, with an event if that is news.
    pub fn trigger(&mut self, contact: &mut Contact, overlaps: bool) {
        if core::mem::replace(&mut contact.is_open, overlaps) != overlaps {
            let [a, b] = contact.colliders;
            let [trigger, other] = if self.colliders[b].def.is_trigger { [b, a] } else { [a, b] }.map(|i| self.side(i));
            let kind = if overlaps { TriggerEventKind::Enter } else { TriggerEventKind::Exit };
            self.events.triggers.push(TriggerEvent { kind, trigger, other });
        }
    }

    /// Ends whatever the pair has begun.
    pub fn close(&mut self, contact: &mut Contact, header: &ContactHeader) {
        if header.is_trigger {
            return self.trigger(contact, false);
        }
        let was = [core::mem::take(&mut contact.is_over_threshold), core::mem::take(&mut contact.is_open)];
        for (kind, _) in
            [ContactEventKind::ForceBelow, ContactEventKind::End].into_iter().zip(was).filter(|kind| kind.1)
        {
            self.events.contacts.push(self.empty_event(kind, contact));
        }
    }

    fn empty_event(&self, kind: ContactEventKind, contact: &Contact) -> ContactEvent {
        let sides = contact.colliders.map(|collider| self.side(collider));
        ContactEvent { kind, sides, normal: Vec3::ZERO, impulse: Vec3::ZERO, approach_speed: 0.0, points: 0..0 }
    }

    /// Reports a solid pair after a step of `dt`. It touches if it pushed or is within `slop`, and goes on touching
    /// until it is twice that apart.
    pub fn contact(
        &mut self,
        contact: &mut Contact,
        header: &ContactHeader,
        impacts: impl Iterator<Item = Impact>,
        slop: f32,
        dt: f32,
    ) {
        let event = self.describe(contact, header, impacts);
        let points = &self.events.contact_points[event.points.clone()];
        let reach = if contact.is_open { 2.0 * slop } else { slop };
        if !points.iter().any(|point| point.impulse > 0.0 || point.separation <= reach) {
            self.events.contact_points.truncate(event.points.start);
            return self.close(contact, header);
        }

        let touch = match contact.is_open {
            false => header.flags.contains(PairFlags::REPORT).then_some(ContactEventKind::Begin),
            true => header.flags.contains(PairFlags::REPORT_STAY).then_some(ContactEventKind::Stay),
        };
        let [a, b] = contact.colliders.map(|collider| self.colliders[collider].def.force_threshold);
        let is_over = points.iter().map(|point| point.impulse).sum::<f32>() > a.at_most(b) * dt;
        let crossing = if is_over { ContactEventKind::ForceAbove } else { ContactEventKind::ForceBelow };
        let crossing = (is_over != contact.is_over_threshold).then_some(crossing);
        (contact.is_open, contact.is_over_threshold) = (header.flags.contains(PairFlags::REPORT), is_over);
        if touch.or(crossing).is_none() {
            self.events.contact_points.truncate(event.points.start);
        }
        self.events
            .contacts
            .extend(touch.into_iter().chain(crossing).map(|kind| ContactEvent { kind, ..event.clone() }));
    }

    /// Appends the pair's points to the events, and sums them up.
    fn describe(
        &mut self,
        contact: &Contact,
        header: &ContactHeader,
        impacts: impl Iterator<Item = Impact>,
    ) -> ContactEvent {
        let mut event = self.empty_event(ContactEventKind::Stay, contact);
        let points = &mut self.events.contact_points;
        let first = points.len();
        points.extend(contact_points(contact, self.bodies[header.bodies[0]].center));
        contact.manifolds.iter().for_each(|manifold| event.impulse += manifold.tally.friction_impulse);
        for impact in impacts {
            let impact = if impact.colliders == contact.colliders { impact } else { impact.reversed() };
            points.push(impact.point);
            event.impulse += impact.friction_impulse;
        }
        let mut hardest = -1.0;
        for point in &points[first..] {
            event.impulse += point.normal * point.impulse;
            event.approach_speed = event.approach_speed.at_least(point.approach_speed);
            if point.impulse > hardest {
                (hardest, event.normal) = (point.impulse, point.normal);
            }
        }
        ContactEvent { points: first..points.len(), ..event }
    }
}
