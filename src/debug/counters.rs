//! How much there is in a world, and where its last step's time went.

use crate::base::simd::LANES;
use crate::world::{Stage, World};
use core::time::Duration;

/// The time on the clock that each stage of a step took.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct StageTimes {
    /// Finding new pairs in the broad phase.
    pub pairs: Duration,
    /// The narrow phase.
    pub contacts: Duration,
    /// Buoyancy and drag.
    pub water: Duration,
    /// Finding islands and packing them into groups.
    pub islands: Duration,
    /// Solving contacts and joints, and moving bodies.
    pub solve: Duration,
    /// Continuous collision.
    pub sweep: Duration,
    /// Moving bounds, and keeping the broad phase's trees in shape.
    pub refit: Duration,
    /// Making events.
    pub events: Duration,
    /// Putting islands to sleep.
    pub sleep: Duration,
}

impl StageTimes {
    /// The sum of the stages.
    pub fn total(&self) -> Duration {
        let Self { pairs, contacts, water, islands, solve, sweep, refit, events, sleep } = *self;
        pairs + contacts + water + islands + solve + sweep + refit + events + sleep
    }
}

/// What a world holds now, and what its last step did.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Counters {
    /// Of the last step.
    pub times: StageTimes,
    /// Steps taken, other than those of 0 s.
    pub steps: u64,
    /// All bodies, enabled or not.
    pub bodies: usize,
    /// Dynamic and kinematic bodies that the next step will move.
    pub awake_bodies: usize,
    /// All colliders.
    pub colliders: usize,
    /// Pairs of colliders whose boxes overlap, asleep or awake.
    pub pairs: usize,
    /// The manifolds that the last step solved.
    pub contacts: usize,
    /// The awake islands of the last step.
    pub islands: usize,
    /// The most substeps that any of them took, as a multiple of the usual number.
    pub substep_multiple: u32,
    /// The most colors of constraints that the last step needed in any group of islands.
    pub colors: usize,
    /// The share of the solver's lanes that held a constraint, or zero if there was none.
    pub lane_occupancy: f32,
    /// The bodies that the last step swept.
    pub sweeps: usize,
    /// All of [`World::memory`] but the spare.
    pub bytes: usize,
}

impl World {
    /// Counts what the world holds. The cost follows the number of awake bodies, contacts and joints.
    pub fn counters(&self) -> Counters {
        let (time, occupancy) = (|stage| self.stats.times[stage as usize], self.scratch.solver.occupancy);
        let memory = self.memory();
        Counters {
            times: StageTimes {
                pairs: time(Stage::Pairs),
                contacts: time(Stage::Contacts),
                water: time(Stage::Water),
                islands: time(Stage::Islands),
                solve: time(Stage::Solve),
                sweep: time(Stage::Sweep),
                refit: time(Stage::Refit),
                events: time(Stage::Events),
                sleep: time(Stage::Sleep),
            },
            steps: self.stats.steps,
            bodies: self.bodies.items.len(),
            awake_bodies: self.bodies.awake.count(),
            colliders: self.colliders.items.len(),
            pairs: self.contacts.len(),
            contacts: self.scratch.groups.edges.len(),
            islands: self.scratch.islands.islands.len(),
            substep_multiple: occupancy.multiplier,
            colors: occupancy.colors,
            lane_occupancy: occupancy.constraints as f32 / (LANES * occupancy.bundles).max(1) as f32,
            sweeps: self.scratch.sweeper.sweeps(),
            bytes: memory.stored() + memory.step,
        }
    }
}
