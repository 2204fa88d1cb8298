//! Finds how far each awake dynamic body moves in a step, and its velocity at the end.
//!
//! Contacts and joints are soft constraints, solved in substeps with a relaxing pass after each (Catto, "Solver2D";
//! Macklin et al., "Small Steps in Physics Simulation"). Constraints are coloured so that no two of a colour share a
//! dynamic body, which lets them run eight to a bundle and on many threads.

mod advance;
mod attitude;
mod color;
mod contact;
mod context;
mod direct;
mod error;
mod fast_body;
mod impact;
mod integrate;
mod inverse_mass;
mod joint;
mod links;
mod mechanism;
mod meter;
mod on_demand;
mod outcome;
mod point;
mod records;
mod rest;
mod rotation;
mod run;
mod softness;
mod support;
mod tracked;
mod vehicle;
mod workspace;

pub(crate) use advance::Advance;
pub(crate) use fast_body::FastBody;
pub(crate) use impact::{ImpactBody, ImpactPair, ImpactSolver};
pub(crate) use outcome::{Outcome, OutcomeRecords};
pub(crate) use rest::SleepRule;

use crate::base::math::Vec3;
use crate::base::memory::footprint;
use crate::base::parallel::{ScratchPool, SharedSlice, Workers, lock};
use crate::base::simd::{Backend, Real};
use crate::dynamics::island::{Demand, Group, Groups, Islands};
use crate::state::body::{Bodies, FluidLoad};
use crate::state::collider::Colliders;
use crate::state::contact::{Contact, ContactHeader, ContactModifier, Contacts, ManifoldPool, News};
use crate::state::joint::{Joint, JointHeader, Joints};
use crate::state::link::{LinkOutcomes, Links, SupportLoad};
use crate::state::mechanism::{MechanismMotion, Mechanisms};
use crate::state::vehicle::{DrivetrainMotion, Vehicles, WheelMotion};
use meter::Meters;
use std::sync::Mutex;
use workspace::Workspace;

/// The numbers that a step is solved with, in metres and seconds.
#[derive(Clone, Copy)]
pub(crate) struct Tuning {
    pub dt: f32,
    /// For an island with a substep multiplier of 1.
    pub substeps: u32,
    pub max_multiplier: u32,
    pub iterations: u32,
    /// The share of the forces that it ends with that a step passes on to the next. In a step much shorter than a usual
    /// substep, they are mostly what it takes to stop the last traces of motion in so short a time.
    pub trust: f32,
    /// The angular frequency of a contact's spring with a multiplier of 1. It does not follow `dt`, so stored energy
    /// does not either.
    pub stiffness: f32,
    pub gravity: Vec3,
    /// Against gravity; zero without it.
    pub up: Vec3,
    pub length_scale: f32,
    pub slop: f32,
    pub push_out_speed: f32,
    pub bounce_threshold: f32,
    /// Faster than this, a contact slips and has dynamic friction.
    pub slip_speed: f32,
    pub backend: Backend,
}

impl Tuning {
    /// The slop for a body of this thickness.
    #[inline(always)]
    pub fn slop_within<T: Real>(&self, thickness: T) -> T {
        crate::state::toi::slop_within(self.slop, thickness)
    }
}

/// What the solver reads.
#[derive(Clone, Copy)]
pub(crate) struct SolverInput<'a> {
    pub bodies: &'a Bodies,
    pub colliders: &'a Colliders,
    pub news: News<'a>,
    pub modifier: Option<&'a ContactModifier>,
    pub fluid_loads: &'a [FluidLoad],
    pub links: &'a Links,
    pub vehicles: &'a Vehicles,
    pub mechanisms: &'a Mechanisms,
    pub islands: &'a Islands,
    pub groups: &'a Groups,
    pub tuning: Tuning,
}

/// What it writes. Each group writes only its own contacts, joints and nodes.
struct SolverOutput<'a> {
    contacts: SharedSlice<'a, Contact>,
    headers: SharedSlice<'a, ContactHeader>,
    pool: &'a ManifoldPool,
    joint_headers: SharedSlice<'a, JointHeader>,
    joints: SharedSlice<'a, Joint>,
    outcomes: SharedSlice<'a, OutcomeRecords>,
    supports: SharedSlice<'a, SupportLoad>,
    drivetrains: SharedSlice<'a, DrivetrainMotion>,
    wheels: SharedSlice<'a, WheelMotion>,
    mechanisms: SharedSlice<'a, MechanismMotion>,
    meters: &'a Meters,
    sunken: &'a Mutex<Vec<u32>>,
}

impl<'a> SolverOutput<'a> {
    /// # Safety
    /// Nothing else may use the pair while the result lives.
    unsafe fn pair(&self, index: u32) -> (&'a mut Contact, &'a mut ContactHeader) {
        // SAFETY: by the contract.
        unsafe { (self.contacts.item(index as usize), self.headers.item(index as usize)) }
    }
}

/// How well the last step filled its lanes.
#[derive(Clone, Copy, Default)]
pub(crate) struct Occupancy {
    /// In the group that had the most.
    pub colors: usize,
    pub bundles: usize,
    pub constraints: usize,
    /// The highest of any group.
    pub multiplier: u32,
}

#[derive(Default)]
pub(crate) struct Solver {
    /// By node. Those of kinematic bodies are left as they were.
    pub outcomes: Vec<OutcomeRecords>,
    pub links: LinkOutcomes,
    pub occupancy: Occupancy,
    /// By rising index: the tracked pairs that may have sunk to a collider's middle.
    pub sunken: Vec<u32>,
    meters: Meters,
    /// That of the thread that steps. Only this grows to the size of a large group.
    own: Workspace,
    helpers: ScratchPool<Workspace>,
}

footprint!(Solver { outcomes, links, sunken, meters, own, helpers });

impl Solver {
    /// Solves the islands that are pending. It adds to `occupancy` and `sunken`.
    pub fn solve(&mut self, problem: SolverInput, contacts: &mut Contacts, joints: &mut Joints, workers: &Workers) {
        self.outcomes.resize(problem.islands.nodes.len(), OutcomeRecords::default());
        self.links.make_room(problem.links);
        self.meters.reset(problem.islands);
        let sunken = Mutex::new(core::mem::take(&mut self.sunken));
        let results = SolverOutput {
            contacts: SharedSlice::new(contacts.items.write_some(contacts.active.iter())),
            headers: SharedSlice::new(contacts.headers.write_some(contacts.active.iter())),
            pool: &contacts.pool,
            joint_headers: SharedSlice::new(joints.headers.write_some(joints.active.iter())),
            joints: SharedSlice::new(joints.items.write_some(joints.active.iter())),
            outcomes: SharedSlice::new(&mut self.outcomes),
            supports: SharedSlice::new(&mut self.links.supports),
            drivetrains: SharedSlice::new(&mut self.links.drivetrains),
            wheels: SharedSlice::new(&mut self.links.wheels),
            mechanisms: SharedSlice::new(&mut self.links.mechanisms),
            meters: &self.meters,
            sunken: &sunken,
        };
        let (groups, total) = (&problem.groups.groups, Mutex::new(self.occupancy));
        let solve = |workspace: &mut Workspace, group: &Group, workers: &Workers| {
            let occupancy = workspace.solve(group, &problem, &results, workers);
            let mut total = lock(&total);
            total.colors = total.colors.max(occupancy.colors);
            total.multiplier = total.multiplier.max(occupancy.multiplier);
            total.bundles += occupancy.bundles;
            total.constraints += occupancy.constraints;
        };
        let help = |&group: &u32| self.helpers.lend(|space| solve(space, &groups[group as usize], Workers::SERIAL));
        // With none to lead, this thread keeps the longest for itself, so a lone group wakes no helper.
        let by_cost = &problem.groups.by_cost;
        let (kept, offered) = by_cost.split_at(by_cost.len().min((by_cost.len() == groups.len()).into()));
        workers.meanwhile(offered, help, |left| {
            groups.iter().filter(|group| group.is_on_caller).for_each(|group| solve(&mut self.own, group, workers));
            kept.iter().chain(left).for_each(|&group| solve(&mut self.own, &groups[group as usize], Workers::SERIAL));
        });
        self.occupancy = *lock(&total);
        self.sunken = core::mem::take(&mut lock(&sunken));
        self.sunken.sort_unstable();
    }

    /// What the last solve measured, by island.
    pub fn demands(&self) -> impl Iterator<Item = Demand> {
        self.meters.demands()
    }
}
