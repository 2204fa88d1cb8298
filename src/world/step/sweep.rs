//! Runs the sweeps, and gives their results to the bodies.

use crate::base::error::check;
use crate::dynamics::ccd::{Deflection, SweepInput, backstop};
use crate::dynamics::solver::Tuning;
use crate::state::contact::{PairNews, convex_and_surface};
use crate::world::{Scratch, World};

impl World {
    pub(super) fn sweep_fast_bodies(&mut self, tuning: &Tuning) {
        let Scratch { sweeper, islands, solver, advance, .. } = &mut self.scratch;
        let scene = SweepInput {
            bodies: &self.bodies,
            colliders: &self.colliders,
            contacts: &self.contacts,
            joints: &self.joints,
            broad: &self.broad,
            rules: &self.rules,
            modifier: self.modifier.as_ref(),
            islands,
            outcomes: &solver.outcomes,
            sunken: &solver.sunken,
            tuning,
            length_scale: self.settings.length_scale,
            has_moving_targets: self.bodies.moving_targets.iter().next().is_some(),
        };
        sweeper.run(&scene, &advance.fast, &self.workers);
        while let Some(deflection) = self.scratch.sweeper.deflections.pop() {
            let body = deflection.body;
            self.deflect(deflection);
            // A run of impacts can work a thin body through a mesh, a little with each.
            for collider in self.colliders.of(&self.bodies[body]).filter(|&it| self.colliders[it].shape().is_convex()) {
                let other = |&(pair, side): &(u32, usize)| {
                    &self.colliders[self.contacts.items[pair as usize].colliders[1 - side]]
                };
                let on_meshes =
                    self.contacts.of(&self.colliders, collider).filter(|pair| other(pair).shape().is_surface());
                self.scratch.buried.extend(on_meshes.map(|pair| pair.0));
            }
        }
        let Scratch { buried, update, .. } = &mut self.scratch;
        buried.extend(update.news().of(PairNews::MaySink));
        while let Some(pair) = self.scratch.buried.pop() {
            self.hold_back(pair);
        }
    }

    fn hold_back(&mut self, pair: u32) {
        let colliders = self.contacts.items[pair as usize].colliders.map(|collider| &self.colliders[collider]);
        let Some([buried, surface]) = convex_and_surface(colliders) else { return };
        if self.contacts.headers[pair as usize].pushes() && self.bodies.awake.contains(buried.body) {
            backstop(self.backend, &self.bodies, buried, surface).into_iter().for_each(|stop| self.deflect(stop));
        }
    }

    fn deflect(&mut self, Deflection { body: index, pose, velocity: [linear, angular] }: Deflection) {
        let Ok(pose) = check::pose("pose", pose) else { return };
        let islands = &mut self.scratch.islands;
        let node = islands.nodes.binary_search(&index);
        match node.map(|node| islands.islands.get_mut(islands.island_of[node] as usize)) {
            Ok(island) => island.into_iter().for_each(|island| island.is_restless = true),
            Err(_) => self.moved.push(self.bodies.items.handle(index)),
        }
        self.rouse(index);
        self.bodies[index].move_center(pose.position, pose.rotation);
        self.bodies[index].set_limited_velocities(linear, angular);
        self.expire_pairs_of(index);
    }
}
