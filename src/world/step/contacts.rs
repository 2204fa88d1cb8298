//! Brings the contacts up to date, and wakes what they disturb.

use crate::dynamics::solver::Tuning;
use crate::state::body::BodyType;
use crate::state::contact::{Change, ContactInput, PairFlags, will_meet};
use crate::world::{Scratch, World};

/// A sleeping body is woken by something that appears this many slops deep in it, though that thing does not move.
const DISTURBING_DEPTH: f32 = 4.0;

impl World {
    pub(super) fn update_contacts(&mut self, tuning: &Tuning) {
        let Tuning { backend, length_scale, dt, substeps, .. } = *tuning;
        let (bodies, colliders, broad) = (&self.bodies, &self.colliders, &self.broad);
        let around = ContactInput {
            bodies,
            colliders,
            broad,
            backend,
            length_scale,
            dt,
            substeps,
            gravity: tuning.gravity.length(),
        };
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
}
