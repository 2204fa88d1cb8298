//! Reads, removes and disturbs pairs, for the host and for the step.

use super::World;
use crate::base::error::Result;
use crate::base::id::ColliderId;
use crate::state::contact::Cursor;
use crate::state::event::Reporter;
use crate::state::event::{ContactPoint, contact_points};

impl World {
    pub(super) fn close_pair(&mut self, index: u32) {
        let mut reporter = Reporter { bodies: &self.bodies, colliders: &self.colliders, events: &mut self.pending };
        reporter.close(&mut self.contacts.items[index as usize], &self.contacts.headers[index as usize]);
    }

    /// Removes a pair, with its last events.
    pub(super) fn remove_pair(&mut self, index: u32) {
        if self.contacts.headers[index as usize].is_watched() {
            self.close_pair(index);
        }
        self.contacts.remove(&mut self.colliders, index);
    }

    /// Removes a pair that may be holding something up.
    pub(super) fn break_pair(&mut self, index: u32) {
        let header = self.contacts.headers[index as usize];
        self.remove_pair(index);
        if header.pushes() {
            header.bodies.into_iter().for_each(|body| self.wake(body));
        }
    }

    /// Removes a collider's pairs, and wakes the other bodies that it pushed on.
    pub(super) fn break_pairs_of(&mut self, collider: u32) {
        let mut cursor = Cursor::new(&self.colliders, collider);
        while let Some((index, side)) = cursor.next(&self.contacts) {
            let header = self.contacts.headers[index as usize];
            self.remove_pair(index);
            if header.pushes() {
                self.wake(header.bodies[1 - side]);
            }
        }
    }

    /// Has a collider's pairs collided again, and wakes the bodies of those that push and that `is_affected` picks.
    pub(super) fn disturb_pairs_of(&mut self, collider: u32, is_affected: impl Fn(&Self, u32) -> bool) {
        let mut cursor = Cursor::new(&self.colliders, collider);
        while let Some((index, side)) = cursor.next(&self.contacts) {
            let header = self.contacts.headers[index as usize];
            if is_affected(self, self.contacts.items[index as usize].colliders[1 - side]) {
                self.contacts.expire(index);
                if header.pushes() {
                    header.bodies.into_iter().for_each(|body| self.wake(body));
                }
            }
        }
    }

    /// Has the next step judge a collider's pairs again, and look for those that its filter used to forbid.
    pub(crate) fn refilter(&mut self, collider: u32) {
        if !self.bodies[self.colliders[collider].body].def.enabled {
            return;
        }
        self.broad.touch(collider);
        let mut cursor = Cursor::new(&self.colliders, collider);
        while let Some((index, side)) = cursor.next(&self.contacts) {
            self.contacts.unfiltered.insert(index);
            self.contacts.headers[index as usize].body_types[side] = self.colliders[collider].body_type;
        }
    }

    /// The colliders that overlapped a trigger at the end of the last step, or the triggers that overlapped a collider.
    pub fn overlaps_of(&self, collider: ColliderId) -> Result<impl Iterator<Item = ColliderId>> {
        let pairs = self.contacts.of(&self.colliders, self.colliders.items.resolve(collider)?);
        Ok(pairs.filter_map(|(index, side)| {
            let contact = &self.contacts.items[index as usize];
            let is_inside = contact.is_open && self.contacts.headers[index as usize].is_trigger;
            is_inside.then(|| self.colliders.items.handle(contact.colliders[1 - side]))
        }))
    }

    /// A collider's points of contact in the last step, each with the other collider. The collider asked about is
    /// first.
    pub fn contacts_of(&self, collider: ColliderId) -> Result<impl Iterator<Item = (ColliderId, ContactPoint)>> {
        let pairs = self.contacts.of(&self.colliders, self.colliders.items.resolve(collider)?);
        Ok(pairs.flat_map(move |(index, side)| {
            let (contact, header) = (&self.contacts.items[index as usize], &self.contacts.headers[index as usize]);
            let other = self.colliders.items.handle(contact.colliders[1 - side]);
            let points = contact_points(contact, self.bodies[header.bodies[0]].center);
            points.map(move |point| (other, if side == 0 { point } else { point.reversed() }))
        }))
    }
}
