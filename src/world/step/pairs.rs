//! Finds the pairs whose boxes have come to overlap, and filters them.

use crate::base::error::Result;
use crate::base::simd::Real;
use crate::dynamics::solver::Tuning;
use crate::state::body::{Bodies, BodyType};
use crate::state::collider::{BoundsMargin, Collider, Stretch};
use crate::state::contact::{FilterVerdict, PairFlags, PairInterest, margin_of};
use crate::state::toi::{SweepSegment, balls_meet};
use crate::world::World;
use crate::world::memory::past_budget;
use crate::world::workload::Workload;

/// Whether a projectile's box overlaps another that the projectile itself stays clear of.
#[inline]
fn fly_past([a, b]: [&Collider; 2], bodies: &Bodies, dt: f32, length_scale: f32) -> bool {
    [a, b].iter().any(|it| it.stretch == Stretch::Projectile)
        && [a, b].iter().all(|it| it.body_type != BodyType::Static)
        && {
            let bodies = [&bodies[a.body], &bodies[b.body]];
            !balls_meet(bodies, bodies.map(SweepSegment::coasting).each_ref(), dt, margin_of([a, b], length_scale))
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
                self.bodies[index].pace().travel_ahead(dt, room.length_scale).masked(self.bodies.awake.contains(index));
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

    /// Adds the pairs that have appeared, and judges again those whose filters have changed. `provide` is given the
    /// chance to refuse them.
    pub(super) fn find_pairs(&mut self, dt: f32, provide: fn(&mut Self) -> Result<()>) -> Result<()> {
        let budget = self.settings.memory_budget;
        let limit = Workload::affordable_pairs(budget).min(Workload::MAX_PAIRS - self.contacts.len());
        let (rules, colliders, contacts) = (&self.rules, &self.colliders, &self.contacts);
        let (bodies, scale) = (&self.bodies, self.settings.length_scale);
        let is_new = |a: u32, b: u32| {
            !fly_past([&colliders[a], &colliders[b]], bodies, dt, scale)
                && contacts.find([a, b]).is_none()
                && rules.objection(colliders, [a, b]).is_none()
        };
        let found = &mut self.scratch.new_pairs;
        self.broad.find_pairs(&self.workers, self.backend, &is_new, limit, found).map_err(|_| past_budget(budget))?;
        let provided =
            provide(self).and_then(|()| self.contacts.reserve(self.scratch.new_pairs.len(), self.broad.movable()));
        if let Err(error) = provided {
            core::mem::take(&mut self.scratch.new_pairs).into_iter().for_each(|pair| self.broad.touch(pair[0]));
            return Err(error);
        }
        self.refilter_pairs();
        for pair in self.scratch.new_pairs.drain(..) {
            let verdict = self.rules.verdict(&self.colliders, pair);
            self.contacts.insert(&mut self.colliders, pair, verdict);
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
}
