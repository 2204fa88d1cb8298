//! Solves one group from start to end.

use super::color::Coloring;
use super::contact::{ContactSolver, Pass};
use super::integrate::Integrator;
use super::records::BodyRecords;
use super::{Occupancy, Problem, Results, Tuning};
use crate::island::Group;
use crate::parallel::Workers;

/// Each corrects half of what is left, so two leave a quarter for the next step.
pub(super) const PUSH_PASSES: u32 = 2;

/// What every stage of a group's solve is given.
#[derive(Clone, Copy)]
pub(super) struct Stage<'a> {
    pub tuning: &'a Tuning,
    pub workers: &'a Workers,
    pub substeps: u32,
    /// The length of a substep.
    pub h: f32,
    /// The group's own: the tuning's, times its level.
    pub stiffness: f32,
}

#[derive(Default)]
pub(super) struct Workspace {
    records: BodyRecords,
    integrator: Integrator,
    coloring: Coloring,
    contacts: ContactSolver,
}

impl Workspace {
    pub fn solve(&mut self, group: &Group, problem: &Problem, results: &Results, workers: &Workers) -> Occupancy {
        let Self { records, integrator, coloring, contacts } = self;
        let (tuning, substeps) = (&problem.tuning, problem.tuning.substeps * group.level);
        let stiffness = tuning.stiffness * group.level as f32;
        let stage = Stage { tuning, workers, substeps, h: tuning.dt / substeps as f32, stiffness };
        let (members, edges) =
            (&problem.groups.members[group.members.clone()], &problem.groups.edges[group.edges.clone()]);

        integrator.begin(members);
        coloring.paint(members.len(), edges.iter().map(|edge| (edge.ends, edge.points - 1)));
        contacts.arrange(edges, coloring, |end| integrator.slot_of(end));
        integrator.load(problem, records, &stage);
        contacts.prepare(results, records, &stage);

        for substep in 0..substeps {
            integrator.accelerate(records, &stage, substep > 0);
            if substep == 0 {
                contacts.run(Pass::WarmStart, records, &stage);
            }
            for _ in 0..tuning.iterations {
                contacts.run(Pass::Spring, records, &stage);
            }
            integrator.advance(records, &stage);
            contacts.run(Pass::Relax, records, &stage);
        }

        let unfinished = contacts.store(results, records, &stage);
        if unfinished.overlaps {
            (0..PUSH_PASSES).for_each(|_| contacts.run(Pass::PushOut, records, &stage));
        }
        if unfinished.bounces {
            contacts.run(Pass::Bounce, records, &stage);
        }
        if unfinished.overlaps || unfinished.bounces {
            contacts.store(results, records, &stage);
        }
        integrator.unload(members, records, results, &stage);
        Occupancy { colors: coloring.colors().len(), bundles: coloring.bundles().len(), constraints: edges.len() }
    }

    pub fn bytes(&self) -> usize {
        self.records.bytes() + self.integrator.bytes() + self.contacts.bytes()
    }
}
