//! Solves one group from start to end.

use super::color::Coloring;
use super::contact::{ContactSolver, Pass};
use super::integrate::Integrator;
use super::joint::JointSolver;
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
    joints: JointSolver,
}

impl Workspace {
    pub fn solve(&mut self, group: &Group, problem: &Problem, results: &Results, workers: &Workers) -> Occupancy {
        let Self { records, integrator, coloring, contacts, joints } = self;
        let (tuning, substeps) = (&problem.tuning, problem.tuning.substeps * group.level);
        let stiffness = tuning.stiffness * group.level as f32;
        let stage = Stage { tuning, workers, substeps, h: tuning.dt / substeps as f32, stiffness };
        let (members, edges) =
            (&problem.groups.members[group.members.clone()], &problem.groups.edges[group.edges.clone()]);

        integrator.begin(members);
        coloring.paint(members.len(), edges.iter().map(|edge| (edge.ends, edge.points - 1)));
        contacts.arrange(edges, coloring, |end| integrator.slot_of(end));
        joints.arrange(&problem.groups.joints[group.joints.clone()], members.len(), |end| integrator.slot_of(end));
        integrator.load(problem, records, &stage);
        joints.follow(integrator, records, &stage, true);
        joints.prepare(problem.bodies, results, records, &stage);
        contacts.prepare(results, records, &stage);

        for substep in 0..substeps {
            integrator.accelerate(records, &stage, substep > 0);
            if substep == 0 {
                joints.run(Pass::WarmStart, records, &stage);
                contacts.run(Pass::WarmStart, records, &stage);
            }
            for _ in 0..tuning.iterations {
                joints.run(Pass::Spring, records, &stage);
                contacts.run(Pass::Spring, records, &stage);
            }
            integrator.advance(records, &stage);
            joints.follow(integrator, records, &stage, false);
            joints.run(Pass::Relax, records, &stage);
            contacts.run(Pass::Relax, records, &stage);
        }

        let mut unfinished = contacts.store(results, records, &stage);
        unfinished.overlaps |= joints.store(results, records, &stage);
        for _ in (0..PUSH_PASSES).filter(|_| unfinished.overlaps) {
            contacts.run(Pass::PushOut, records, &stage);
            joints.run(Pass::PushOut, records, &stage);
        }
        if unfinished.bounces {
            contacts.run(Pass::Bounce, records, &stage);
            joints.run(Pass::Bounce, records, &stage);
        }
        if unfinished.overlaps || unfinished.bounces {
            contacts.store(results, records, &stage);
        }
        integrator.unload(members, records, results, &stage);
        Occupancy { colors: coloring.colors().len(), bundles: coloring.bundles().len(), constraints: edges.len() }
    }

    pub fn bytes(&self) -> usize {
        self.records.bytes() + self.integrator.bytes() + self.contacts.bytes() + self.joints.bytes()
    }
}
