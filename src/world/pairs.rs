//! Keeps the set of pairs, and their contacts, in step with the bodies.

use super::{Scratch, World};
use crate::base::error::{Error, ErrorKind, Result, check};
use crate::base::id::NONE;
use crate::base::parallel::Workers;
use crate::base::simd::Real;
use crate::dynamics::solver::Tuning;
use crate::state::body::{Bodies, BodyType};
use crate::state::collider::{BoundsMargin, Collider, Stretch};
use crate::state::contact::{
    Change, ContactInput, Contacts, Cursor, FilterVerdict, PairFlags, PairInterest, modify, will_meet,
};
use crate::state::event::Reporter;
use crate::state::toi::{SweepSegment, balls_meet};

/// A sleeping body is woken by something that appears this many slops deep in it, though that thing does not move.
const DISTURBING_DEPTH: f32 = 4.0;
/// About the most that a step's buffers take for a body, a joint or a pair.
const WORKING_BYTES: usize = 512;
/// What a pair costs besides when it has a whole bundle of the solver to itself.
const CROWDED_BYTES: u64 = 4096;
const MODIFY_CHUNK: usize = 64;

fn past_budget(budget: u64) -> Error {
    let message = format!("so many colliders overlap that the step would pass the memory_budget of {budget} bytes");
    Error::new(ErrorKind::OutOfMemory, message)
}

/// Whether a projectile's box overlaps another that the projectile itself stays clear of.
#[inline]
fn fly_past([a, b]: [&Collider; 2], bodies: &Bodies, dt: f32, length_scale: f32) -> bool {
    [a, b].iter().any(|it| it.stretch == Stretch::Projectile)
        && [a, b].iter().all(|it| it.body_type != BodyType::Static)
        && {
            let (bodies, margin) = ([&bodies[a.body], &bodies[b.body]], a.def.contact_offset + b.def.contact_offset);
            !balls_meet(bodies, bodies.map(SweepSegment::coasting).each_ref(), dt, margin * length_scale)
        }
}

impl World {
    /// Stretches the boxes of fast bodies over the coming step. The last step has done so for most.
    pub(super) fn look_ahead(&mut self, &Tuning { dt, up, .. }: &Tuning) {
        if dt != self.last_dt {
            self.bodies.awake.iter().for_each(|index| _ = self.bodies.edited.insert(index));
        }
        self.bodies.edited.list_into(&mut self.scratch.indices);
        self.bodies.edited.clear();
        let room = BoundsMargin { dt, ..self.room() };
        while let Some(index) = self.scratch.indices.pop() {
            let ahead =
                self.bodies[index].travel_ahead(dt, room.length_scale).masked(self.bodies.awake.contains(index));
            let (altitude, summary) =
                (up.dot(self.bodies[index].center.to_f32()), &mut self.bodies.summaries[index as usize]);
            (summary.ahead, summary.altitude) = (ahead, altitude);
            let stretch = room.stretch(&self.bodies[index], ahead);
            self.for_each_collider_of(index, |world, collider| {
                let old = core::mem::replace(&mut world.colliders[collider].stretch, stretch);
                if (old, stretch) != (Stretch::None, Stretch::None) && world.bodies[index].def.enabled {
                    world.broad.update(collider, room.bounds(&world.colliders[collider], &world.bodies[index]));
                }
            });
        }
    }

    /// Adds the pairs that have appeared, and judges again those whose filters have changed.
    pub(super) fn find_pairs(&mut self, dt: f32) -> Result<()> {
        self.check_room(0)?;
        let (budget, fixed) = (self.settings.memory_budget, self.bodies.bytes() + self.colliders.items.bytes());
        let affordable = budget.saturating_sub(fixed as u64) / Contacts::BYTES_PER_PAIR as u64;
        let limit = (affordable.min((NONE / 2).into()) as usize).saturating_sub(self.contacts.len());
        let (rules, colliders, contacts) = (&self.rules, &self.colliders, &self.contacts);
        let (bodies, scale) = (&self.bodies, self.settings.length_scale);
        let is_new = |a: u32, b: u32| {
            !fly_past([&colliders[a], &colliders[b]], bodies, dt, scale)
                && contacts.find([a, b]).is_none()
                && rules.objection(colliders, [a, b]).is_none()
        };
        let found = &mut self.scratch.new_pairs;
        self.broad.find_pairs(&self.workers, self.backend, &is_new, limit, found).map_err(|_| past_budget(budget))?;
        if let Err(error) = self.make_room_for_new_pairs(budget.saturating_sub(fixed as u64)) {
            self.scratch.new_pairs.iter().for_each(|pair| self.broad.touch(pair[0]));
            return Err(error);
        }
        self.refilter_pairs();
        for &pair in &self.scratch.new_pairs {
            let verdict = self.rules.verdict(&self.colliders, pair);
            self.contacts.insert(&mut self.colliders, pair, verdict);
        }
        Ok(())
    }

    /// `spare` is what the budget leaves for pairs, in bytes.
    fn make_room_for_new_pairs(&mut self, spare: u64) -> Result<()> {
        let (new, all) = (self.scratch.new_pairs.len(), self.scratch.new_pairs.len() + self.contacts.len());
        let fits =
            |crowded: usize| all as u64 * Contacts::BYTES_PER_PAIR as u64 + crowded as u64 * CROWDED_BYTES <= spare;
        // Each test is dearer than the one before. Only the last looks at the pairs that sleep.
        if new > 0
            && !fits(all)
            && !fits(new + self.contacts.active.iter().count())
            && !fits(self.count_crowded_pairs())
        {
            return Err(past_budget(self.settings.memory_budget));
        }
        self.contacts.reserve(new, self.broad.trees()[1].len())?;
        self.check_room(new)
    }

    /// The pairs, old and new, whose bodies are in so many that the solver may have no color left for them.
    fn count_crowded_pairs(&mut self) -> usize {
        let Scratch { new_pairs, indices: degrees, .. } = &mut self.scratch;
        let old = self
            .contacts
            .headers
            .iter()
            .filter(|header| header.bodies[0] != header.bodies[1])
            .map(|header| header.bodies);
        let pairs = old.chain(new_pairs.iter().map(|pair| pair.map(|collider| self.colliders[collider].body)));
        degrees.clear();
        degrees.resize(self.bodies.summaries.len(), 0);
        for body in pairs.clone().flatten() {
            degrees[body as usize] += u32::from(self.bodies.summaries[body as usize].mass > 0.0);
        }
        pairs.filter(|&[a, b]| degrees[a as usize] + degrees[b as usize] > u64::BITS).count()
    }

    /// A step cannot stop half way, so one whose buffers may grow first asks whether they can.
    fn check_room(&mut self, new_pairs: usize) -> Result<()> {
        let items = self.bodies.items.len() + self.joints.defs.len() + self.contacts.len() + new_pairs;
        let needed = items.saturating_mul(WORKING_BYTES);
        if needed > self.scratch.assured_bytes {
            // Buffers grow by doubling.
            check::room(needed.saturating_mul(2))?;
            self.scratch.assured_bytes = needed + needed / 4;
        }
        Ok(())
    }

    fn refilter_pairs(&mut self) {
        self.contacts.unfiltered.list_into(&mut self.scratch.indices);
        self.contacts.unfiltered.clear();
        while let Some(index) = self.scratch.indices.pop() {
            let contact = &self.contacts.items[index as usize];
            if self.rules.objection(&self.colliders, contact.colliders).is_some() {
                self.break_pair(index);
            } else if self.contacts.headers[index as usize].interest != PairInterest::Killed {
                self.rejudge(index, self.rules.verdict(&self.colliders, contact.colliders));
            }
        }
    }

    fn rejudge(&mut self, index: u32, verdict: FilterVerdict) {
        let old = self.contacts.headers[index as usize];
        self.contacts.set_verdict(&self.colliders, index, verdict);
        let new = self.contacts.headers[index as usize];
        if old.pushes() && old.flags != new.flags {
            old.bodies.into_iter().for_each(|body| self.wake(body));
        }
        if !new.is_watched() || (old.flags.contains(PairFlags::REPORT) && !new.flags.contains(PairFlags::REPORT)) {
            self.close_pair(index);
        }
    }

    fn close_pair(&mut self, index: u32) {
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
    fn break_pair(&mut self, index: u32) {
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

    pub(super) fn update_contacts(&mut self, tuning: &Tuning) {
        let Tuning { backend, length_scale, dt, .. } = *tuning;
        let (bodies, colliders, broad) = (&self.bodies, &self.colliders, &self.broad);
        let around =
            ContactInput { bodies, colliders, broad, backend, length_scale, dt, gravity: tuning.gravity.length() };
        self.scratch.has_woken = false;
        self.scratch.update.run(&mut self.contacts, around, &self.workers);
        self.modify_contacts();
        for slot in 0..self.scratch.update.changes.len() {
            match self.scratch.update.changes[slot] {
                (index, Change::Parted) => self.remove_pair(index),
                (index, Change::Collided { expiry, manifolds, points, is_buried }) => {
                    if is_buried {
                        self.scratch.buried.push(index);
                    }
                    let header = &mut self.contacts.headers[index as usize];
                    (header.expiry, header.manifolds, header.points) = (expiry, manifolds, points);
                    self.wake_if_touched(index, tuning.slop);
                }
            }
        }
        self.wake_those_in_the_way(tuning);
        let Scratch { seams, update, .. } = &mut self.scratch;
        seams.smooth(
            &mut self.contacts,
            &update.changes,
            &self.bodies,
            &self.colliders,
            (self.backend, self.settings.length_scale),
        );
    }

    #[inline(always)]
    fn wake_if_touched(&mut self, index: u32, slop: f32) {
        let header = &self.contacts.headers[index as usize];
        let (bodies, awake) = (header.bodies, header.bodies.map(|body| self.bodies.awake.contains(body)));
        if !header.pushes() || (0..2).all(|side| awake[side] || header.body_types[side] != BodyType::Dynamic) {
            return;
        }
        let manifolds = &self.contacts.items[index as usize].manifolds;
        let is_buried = || {
            manifolds
                .iter()
                .any(|manifold| manifold.force() == 0.0 && manifold.least_separation() < -DISTURBING_DEPTH * slop)
        };
        if awake != [false; 2] || is_buried() {
            bodies.into_iter().for_each(|body| self.wake(body));
        }
    }

    /// Wakes the bodies that something fast is about to hit.
    fn wake_those_in_the_way(&mut self, tuning: &Tuning) {
        for slot in 0..self.scratch.update.fast.len() {
            let pair = self.scratch.update.fast[slot];
            let header = &self.contacts.headers[pair.contact as usize];
            let sleeps = |side: usize| {
                header.body_types[side] == BodyType::Dynamic && !self.bodies.awake.contains(header.bodies[side])
            };
            if let Some(side) =
                (0..2).find(|&side| pair.is_swept() && header.flags.contains(PairFlags::SOLVE) && sleeps(side))
            {
                let colliders = self.contacts.items[pair.contact as usize].colliders.map(|it| &self.colliders[it]);
                if will_meet(
                    colliders,
                    header.bodies.map(|body| &self.bodies[body]),
                    tuning.backend,
                    tuning.dt,
                    tuning.slop,
                ) {
                    self.wake(header.bodies[side]);
                }
            }
        }
    }

    fn modify_contacts(&mut self) {
        let Some(modifier) = &self.modifier else { return };
        let (Contacts { headers, items, .. }, scratch) = (&mut self.contacts, &mut self.scratch);
        let is_modified = |&(index, change): &(u32, Change)| {
            headers[index as usize].flags.contains(PairFlags::MODIFY)
                && matches!(change, Change::Collided { manifolds: 1.., .. })
        };
        scratch.indices.clear();
        scratch
            .indices
            .extend(scratch.update.changes.iter().filter(|change| is_modified(change)).map(|change| change.0));
        scratch.indices.sort_unstable();
        let workers = if self.settings.parallel_callbacks { &self.workers } else { Workers::SERIAL };
        let (bodies, colliders) = (&self.bodies, &self.colliders);
        workers.for_each_selection(items, &scratch.indices, MODIFY_CHUNK, &mut scratch.units, |own, mut items, ()| {
            for &index in own {
                let (contact, center) = (&mut items[index], bodies[headers[index as usize].bodies[0]].center);
                for manifold in &mut contact.manifolds {
                    modify(modifier, manifold, contact.colliders, center, (bodies, colliders));
                }
                contact.manifolds.retain(|manifold| !manifold.points().is_empty());
            }
        });
        for change in scratch.update.changes.iter_mut().filter(|change| is_modified(change)) {
            if let (index, Change::Collided { manifolds, .. }) = change {
                *manifolds = items[*index as usize].manifolds.len() as u16;
            }
        }
    }
}
