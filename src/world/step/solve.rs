//! Finds the islands, solves them, and moves their bodies.

use crate::base::math::Vec3;
use crate::dynamics::solver::{SolverInput, Tuning};
use crate::state::event::BodyEventKind;
use crate::world::{Scratch, World};

impl World {
    pub(super) fn find_islands(&mut self, tuning: &Tuning) {
        self.review_joints();
        let Scratch { islands, update, links, .. } = &mut self.scratch;
        links.list_edges(&self.bodies);
        islands.build(&self.bodies, (&self.contacts, &self.joints, &links.edges), update.news(), &self.workers);
        islands.choose_efforts(&self.bodies, tuning.max_multiplier);
    }

    pub(super) fn solve(&mut self, tuning: &Tuning) {
        let Scratch { islands, groups, fluid_loads, links, solver, advance, update, .. } = &mut self.scratch;
        let (bodies, colliders, modifier) = (&self.bodies, &self.colliders, self.modifier.as_ref());
        solver.occupancy = Default::default();
        solver.sunken.clear();
        for tries in 1.. {
            groups.build(islands, &self.workers);
            let problem = SolverInput {
                bodies,
                colliders,
                news: update.news(),
                modifier,
                fluid_loads,
                links,
                vehicles: &self.vehicles,
                mechanisms: &self.mechanisms,
                islands,
                groups,
                tuning: *tuning,
            };
            solver.solve(problem, &mut self.contacts, &mut self.joints, &self.workers);
            if !islands.review_efforts(solver.demands(), tries, tuning.max_multiplier, tuning.dt) {
                break;
            }
        }
        advance.run(&mut self.bodies, islands, &solver.outcomes, tuning, self.settings.sleep_rule(), &self.workers);
        self.moved.extend(islands.nodes.iter().map(|&body| self.bodies.items.handle(body)));
        self.land_on_targets();
        while let Some(index) = self.scratch.advance.faulty.pop() {
            self.bodies[index].set_velocities(Vec3::ZERO, Vec3::ZERO);
            self.set_enabled(index, false);
            self.tell(BodyEventKind::Fault, index);
        }
        self.break_joints();
        self.finish_mechanisms();
    }
}
