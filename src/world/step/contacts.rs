//! Brings the contacts up to date, and wakes what they disturb.

use crate::dynamics::solver::Tuning;
use crate::state::contact::{ContactInput, FastPair, PairFlags, PairNews, will_meet};
use crate::world::World;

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
        self.scratch.update.run(&mut self.contacts, around, &self.workers);
        self.modify_contacts();
        // Acting on the news takes the whole world.
        let update = core::mem::take(&mut self.scratch.update);
        let news = update.news();
        news.of(PairNews::Parted).for_each(|pair| self.remove_pair(pair));
        news.of(PairNews::Disturbs).for_each(|pair| self.wake_if_touched(pair, tuning.slop));
        news.near_sleepers().for_each(|number| self.wake_if_in_the_way(news.fast(number), tuning));
        self.scratch.seams.smooth(&mut self.contacts, news, &self.bodies, &self.colliders, (backend, length_scale));
        self.scratch.update = update;
    }

    fn wake_if_touched(&mut self, index: u32, slop: f32) {
        let header = &self.contacts.headers[index as usize];
        let (bodies, manifolds) = (header.bodies, &self.contacts.items[index as usize].manifolds);
        let is_buried = || {
            manifolds
                .iter()
                .any(|manifold| manifold.force() == 0.0 && manifold.least_separation() < -DISTURBING_DEPTH * slop)
        };
        if header.pushes()
            && header.has_sleeper(&self.bodies)
            && (bodies.iter().any(|&body| self.bodies.awake.contains(body)) || is_buried())
        {
            bodies.into_iter().for_each(|body| self.wake(body));
        }
    }

    /// Wakes a body that something fast is about to hit.
    fn wake_if_in_the_way(&mut self, pair: &FastPair, &Tuning { backend, dt, slop, .. }: &Tuning) {
        let header = self.contacts.headers[pair.contact as usize];
        if pair.is_swept() && header.flags.contains(PairFlags::SOLVE) && header.has_sleeper(&self.bodies) {
            let colliders = pair.colliders.map(|it| &self.colliders[it]);
            if will_meet(colliders, header.bodies.map(|body| &self.bodies[body]), backend, dt, slop) {
                self.wake_dynamic(header.bodies);
            }
        }
    }
}
