//! Takes back energy that an island gained from nowhere.
//!
//! Contacts and joints are solved in turn. Where a light body is caught between a contact and a heavy body's joint,
//! each acts on what the other left, and in a violent step they can overshoot together. Only jointed islands that are
//! strained, or of uneven mass, are audited.

use super::{Outcome, Problem};
use crate::body::Body;
use crate::contact::Contacts;
use crate::id::NONE;
use crate::joint::Joints;
use crate::math::Vec3;
use crate::simd::Real;

/// A gain in one step below this share of the kinetic energy, plus the weight times this share of the slop, is the
/// integrator's own wavering. Taking that back would act as damping.
const KINETIC_SHARE: f64 = 0.01;
const SLOP_SHARE: f64 = 0.5;

/// The sums over one island's bodies.
#[derive(Clone, Copy, Default)]
struct Account {
    is_open: bool,
    mass: f64,
    momentum: Vec3<f64>,
    /// Kinetic energy before the step, plus the work of gravity and of the host's forces.
    budget: f64,
    kinetic: f64,
}

#[derive(Default)]
pub(super) struct Audit {
    /// By island.
    accounts: Vec<Account>,
}

impl Audit {
    pub fn run(&mut self, problem: &Problem, contacts: &Contacts, joints: &Joints, outcomes: &mut [Outcome]) {
        let islands = problem.islands;
        if !islands.islands.iter().any(|island| island.can_overshoot()) {
            return;
        }
        self.accounts.clear();
        self.accounts
            .extend(islands.islands.iter().map(|it| Account { is_open: it.can_overshoot(), ..Account::default() }));
        let members = || {
            islands
                .nodes
                .iter()
                .zip(&islands.island_of)
                .map(|(&body, &island)| (&problem.bodies[body], island as usize))
        };
        for ((body, island), outcome) in members().zip(outcomes.iter()) {
            if let Some(account) = self.accounts.get_mut(island).filter(|account| account.is_open) {
                account.enter(body, outcome, problem.tuning.gravity);
            }
        }
        let wavering = SLOP_SHARE * f64::from(problem.tuning.slop * problem.tuning.gravity.length());
        for account in &mut self.accounts {
            account.is_open &=
                account.kinetic * (1.0 - KINETIC_SHARE) > account.budget.at_least(0.0) + account.mass * wavering;
        }
        if !self.accounts.iter().any(|account| account.is_open) {
            return;
        }
        islands.for_each_powered(contacts, joints, |island| self.accounts[island].is_open = false);
        for ((body, island), outcome) in members().zip(outcomes) {
            if let Some(account) = self.accounts.get(island).filter(|account| account.is_open) {
                account.settle(body, outcome);
            }
        }
    }
}

impl Account {
    fn enter(&mut self, body: &Body, outcome: &Outcome, gravity: Vec3) {
        let (state, mass) = (&body.def.state, f64::from(body.mass.value));
        let force = body.force + gravity * (body.def.gravity_scale * body.mass.value);
        self.is_open &= body.fluid_load == NONE;
        self.mass += mass;
        self.momentum += outcome.linear_velocity.to_f64() * mass;
        self.budget += body.kinetic_energy_at(state.pose.rotation, state.linear_velocity, state.angular_velocity)
            + f64::from(force.dot(outcome.translation) + body.torque.dot(outcome.turn));
        self.kinetic += body.kinetic_energy_at(outcome.rotation, outcome.linear_velocity, outcome.angular_velocity);
    }

    /// Slows the motion within the island first, which keeps its momentum, and the motion of the whole only if it must.
    fn settle(&self, body: &Body, outcome: &mut Outcome) {
        let (mean, budget) = (self.momentum / self.mass, self.budget.at_least(0.0));
        let of_whole = 0.5 * self.mass * mean.length_squared();
        let within = ((budget - of_whole) / (self.kinetic - of_whole)).within(0.0, 1.0).sqrt() as f32;
        let whole = (budget / of_whole).at_most(1.0).sqrt() as f32;
        let velocity = mean.to_f32() * whole + (outcome.linear_velocity - mean.to_f32()) * within;
        outcome.linear_velocity = velocity.scaled(body.def.locks.freedom()[0]);
        outcome.angular_velocity *= within;
    }
}
