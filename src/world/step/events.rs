//! Gives a step's contact and trigger events.

use crate::collision::narrow;
use crate::dynamics::solver::Tuning;
use crate::state::contact::{ContactHeader, PairFlags};
use crate::state::event::Reporter;
use crate::world::{Scratch, World};

const OVERLAP_CHUNK: usize = 32;

impl World {
    pub(super) fn report(&mut self, tuning: &Tuning) {
        if self.colliders.triggers > 0 {
            // Triggers tell of where bodies are now. If there is no room for their pairs, the next step says so.
            let _ = self.find_pairs(tuning.dt, |_| Ok(()));
            self.report_triggers();
        }
        self.note_impacts();
        if self.contacts.has_watched {
            self.report_contacts(tuning);
        }
    }

    /// The pair of two colliders that a sweep has brought together, made if need be.
    fn pair_of(&mut self, pair: [u32; 2]) -> u32 {
        self.contacts.find(pair).unwrap_or_else(|| {
            let verdict = self.rules.verdict(&self.colliders, pair);
            self.contacts.insert(&mut self.colliders, pair, verdict)
        })
    }

    fn report_triggers(&mut self) {
        while let Some(pair) = self.scratch.sweeper.crossings.pop() {
            let index = self.pair_of(pair);
            self.contacts.expire(index);
            if self.contacts.headers[index as usize].flags.contains(PairFlags::REPORT | PairFlags::SWEEP) {
                let mut reporter =
                    Reporter { bodies: &self.bodies, colliders: &self.colliders, events: &mut self.pending };
                reporter.trigger(&mut self.contacts.items[index as usize], true);
            }
        }

        let (contacts, colliders, backend) = (&self.contacts, &self.colliders, self.backend);
        let has_moved = |header: &ContactHeader| header.is_trigger && header.motion_bound(&self.bodies) > header.expiry;
        self.scratch.overlaps.clear();
        let moved = contacts.active.iter().filter(|&index| has_moved(&contacts.headers[index as usize]));
        self.scratch.overlaps.extend(moved.map(|index| (index, false)));
        self.workers.for_each_chunk(&mut self.scratch.overlaps, OVERLAP_CHUNK, |_, chunk| {
            for (index, overlaps) in chunk {
                let [a, b] = contacts.items[*index as usize].colliders.map(|collider| &colliders[collider]);
                let (pose_a, pose_b) = (a.pose.seen_from(a.pose.position), b.pose.seen_from(a.pose.position));
                *overlaps = contacts.headers[*index as usize].flags.contains(PairFlags::REPORT)
                    && narrow::overlaps(backend, a.shape(), &pose_a, b.shape(), &pose_b);
            }
        });

        for slot in 0..self.scratch.overlaps.len() {
            let (index, overlaps) = self.scratch.overlaps[slot];
            let (contact, header) =
                (&mut self.contacts.items[index as usize], &mut self.contacts.headers[index as usize]);
            header.expiry = header.motion_bound(&self.bodies);
            Reporter { bodies: &self.bodies, colliders: &self.colliders, events: &mut self.pending }
                .trigger(contact, overlaps);
            if !self.broad.bounds(contact.colliders[0]).overlaps(self.broad.bounds(contact.colliders[1])) {
                self.remove_pair(index);
            }
        }
    }

    /// Files each impact under its pair, and has that pair looked at in the next step, when it may end.
    fn note_impacts(&mut self) {
        self.scratch.impact_order.clear();
        for slot in 0..self.scratch.sweeper.impacts.len() {
            let index = self.pair_of(self.scratch.sweeper.impacts[slot].colliders);
            self.contacts.expire(index);
            self.scratch.impact_order.push((index, slot as u32));
        }
        self.scratch.impact_order.sort_unstable();
    }

    fn report_contacts(&mut self, tuning: &Tuning) {
        let Scratch { sweeper, impact_order, .. } = &self.scratch;
        let mut reporter = Reporter { bodies: &self.bodies, colliders: &self.colliders, events: &mut self.pending };
        let mut later = &impact_order[..];
        for index in self.contacts.active.iter() {
            let own;
            (own, later) = later.split_at(later.iter().take_while(|impact| impact.0 == index).count());
            let (header, contact) = (&self.contacts.headers[index as usize], &mut self.contacts.items[index as usize]);
            if !header.is_watched() || header.is_trigger {
                continue;
            }
            let is_awake = header.bodies.iter().any(|&body| self.bodies.awake.contains(body));
            // A character that sleeps goes on telling of its ground.
            if is_awake || !(own.is_empty() || contact.is_open) {
                let own = own.iter().map(|&(_, slot)| sweeper.impacts[slot as usize]);
                reporter.contact(contact, header, own, tuning.slop, tuning.dt);
            } else if header.manifolds == 0 && own.is_empty() {
                reporter.close(contact, header);
            }
        }
    }
}
