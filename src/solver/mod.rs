//! Finds how far each awake dynamic body moves in a step, and its velocity at the end.
//!
//! Contacts and joints are soft constraints, solved in substeps with a relaxing pass after each (Catto, "Solver2D"; Macklin et
//! al., "Small Steps in Physics Simulation"). Constraints are coloured so that no two of a colour share a dynamic
//! body, which lets them run eight to a bundle and on many threads.

mod advance;
mod annex;
mod audit;
mod color;
mod contact;
mod integrate;
mod inverse_mass;
mod joint;
mod records;
mod run;
mod workspace;

pub(crate) use advance::{Advance, SleepRule};

use crate::body::{Bodies, FluidLoad};
use crate::contact::{Contact, Contacts};
use crate::island::{Group, Groups, Islands};
use crate::joint::{Joint, JointLink, Joints};
use crate::math::{Quat, Vec3};
use crate::parallel::{SharedSlice, Spares, Workers, lock};
use crate::simd::Backend;
use std::sync::Mutex;
use workspace::Workspace;

/// The numbers that a step is solved with, in metres and seconds.
#[derive(Clone, Copy)]
pub(crate) struct Tuning {
    pub dt: f32,
    /// For an island at level 1.
    pub substeps: u32,
    pub iterations: u32,
    /// The angular frequency of a contact's spring at level 1. It does not follow `dt`, so stored energy does not either.
    pub stiffness: f32,
    pub gravity: Vec3,
    pub length_scale: f32,
    pub slop: f32,
    pub push_out_speed: f32,
    pub bounce_threshold: f32,
    /// Faster than this, a contact slips and has dynamic friction.
    pub slip_speed: f32,
    pub backend: Backend,
}

/// How a body comes out of the solver.
#[derive(Clone, Copy, Default)]
pub(crate) struct Outcome {
    pub linear_velocity: Vec3,
    pub angular_velocity: Vec3,
    /// Of the centre of mass.
    pub translation: Vec3,
    /// The angular velocity summed over the step, which unlike a rotation can tell of more than half a turn.
    pub turn: Vec3,
    pub rotation: Quat,
}

/// What the solver reads.
#[derive(Clone, Copy)]
pub(crate) struct Problem<'a> {
    pub bodies: &'a Bodies,
    pub fluid_loads: &'a [FluidLoad],
    pub islands: &'a Islands,
    pub groups: &'a Groups,
    pub tuning: Tuning,
}

/// What it writes. Each group writes only its own contacts, joints and nodes.
struct Results<'a> {
    contacts: SharedSlice<'a, Contact>,
    joint_links: SharedSlice<'a, JointLink>,
    joints: SharedSlice<'a, Joint>,
    outcomes: SharedSlice<'a, Outcome>,
}

/// How well the last step filled its lanes.
#[derive(Clone, Copy, Default)]
pub(crate) struct Occupancy {
    /// In the group that had the most.
    pub colors: usize,
    pub bundles: usize,
    pub constraints: usize,
}

#[derive(Default)]
pub(crate) struct Solver {
    /// By node. Those of kinematic bodies are left as they were.
    pub outcomes: Vec<Outcome>,
    pub occupancy: Occupancy,
    audit: audit::Audit,
    /// For large groups, one at a time.
    shared: Workspace,
    /// For small groups.
    spare: Spares<Workspace>,
}

impl Solver {
    pub fn solve(&mut self, problem: Problem, contacts: &mut Contacts, joints: &mut Joints, workers: &Workers) {
        self.outcomes.resize(problem.islands.nodes.len(), Outcome::default());
        let results = Results {
            contacts: SharedSlice::new(&mut contacts.items),
            joint_links: SharedSlice::new(&mut joints.links),
            joints: SharedSlice::new(&mut joints.items),
            outcomes: SharedSlice::new(&mut self.outcomes),
        };
        let (groups, total) = (&problem.groups.groups, Mutex::new(Occupancy::default()));
        let solve = |workspace: &mut Workspace, group: &Group, workers: &Workers| {
            let occupancy = workspace.solve(group, &problem, &results, workers);
            let mut total = lock(&total);
            total.colors = total.colors.max(occupancy.colors);
            total.bundles += occupancy.bundles;
            total.constraints += occupancy.constraints;
        };
        for group in groups.iter().filter(|group| group.is_large) {
            solve(&mut self.shared, group, workers);
        }
        workers.for_each(groups.len(), |index| {
            if !groups[index].is_large {
                self.spare.lend(|workspace| solve(workspace, &groups[index], Workers::SERIAL));
            }
        });
        self.occupancy = *lock(&total);
        self.audit.run(&problem, contacts, joints, &mut self.outcomes);
    }

    pub fn bytes(&self) -> usize {
        self.spare.sum(Workspace::bytes) + self.shared.bytes() + self.outcomes.capacity() * size_of::<Outcome>()
    }
}
