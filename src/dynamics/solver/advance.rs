//! Writes a step's outcomes to the bodies, and moves the kinematic ones.

use super::{FastBody, Outcome, SleepRule, Tuning};
use crate::base::error::check::MAX_COORDINATE;
use crate::base::id::NONE;
use crate::base::math::{Quat, Vec3};
use crate::base::memory::footprint;
use crate::base::parallel::Workers;
use crate::dynamics::island::Islands;
use crate::state::body::{Bodies, Body};

const CHUNK: usize = 256;
#[derive(Clone, Copy, Default)]
struct BodyProgress {
    travel: f32,
    ahead: f32,
    altitude: f32,
    may_sleep: bool,
}

#[derive(Default)]
struct AdvanceChunk {
    progress: Vec<BodyProgress>,
    fast: Vec<FastBody>,
    faulty: Vec<u32>,
}

footprint!(AdvanceChunk { progress, fast, faulty });

#[derive(Default)]
pub(crate) struct Advance {
    /// The bodies that moved too far for contacts alone to hold.
    pub fast: Vec<FastBody>,
    /// Those whose outcomes could not be used. They stay where they were.
    pub faulty: Vec<u32>,
    chunks: Vec<AdvanceChunk>,
}

footprint!(Advance { fast, faulty } each { chunks });

impl Advance {
    pub fn run(
        &mut self,
        bodies: &mut Bodies,
        islands: &mut Islands,
        outcomes: &[Outcome],
        tuning: &Tuning,
        sleep: SleepRule,
        workers: &Workers,
    ) {
        let items = bodies.items.slots_mut(&islands.nodes);
        let chunks =
            workers.for_each_selection(items, &islands.nodes, CHUNK, &mut self.chunks, |own, mut items, chunk| {
                chunk.progress.clear();
                chunk.fast.clear();
                chunk.faulty.clear();
                for (&index, outcome) in own.iter().zip(&outcomes[islands.node_of(own[0]) as usize..]) {
                    let body = &mut items[index];
                    let outcome = if body.is_dynamic() { *outcome } else { Outcome::of_kinematic(body, tuning.dt) };
                    chunk.advance(index, body, &outcome, tuning, sleep);
                }
            });
        self.fast.clear();
        self.faulty.clear();
        let mut nodes = islands.nodes.iter().zip(&islands.island_of);
        for chunk in chunks {
            self.fast.extend_from_slice(&chunk.fast);
            self.faulty.extend_from_slice(&chunk.faulty);
            for (&BodyProgress { travel, ahead, altitude, may_sleep }, (&body, &island)) in
                chunk.progress.iter().zip(&mut nodes)
            {
                let summary = &mut bodies.summaries[body as usize];
                (summary.travel, summary.ahead, summary.altitude) =
                    (summary.travel + f64::from(travel), ahead, altitude);
                if let Some(island) = islands.islands.get_mut(island as usize) {
                    island.is_restless |= !may_sleep;
                }
            }
        }
    }
}

impl Outcome {
    pub fn of_kinematic(body: &Body, dt: f32) -> Self {
        let (linear_velocity, angular_velocity) = (body.def.state.linear_velocity, body.def.state.angular_velocity);
        let (translation, turn) = (linear_velocity * dt, angular_velocity * dt);
        let rotation = (Quat::from_rotation_vector(turn) * body.pose().rotation).normalized();
        Self { linear_velocity, angular_velocity, translation, turn, rotation }
    }
}

impl AdvanceChunk {
    #[inline(always)]
    fn advance(&mut self, index: u32, body: &mut Body, outcome: &Outcome, tuning: &Tuning, sleep: SleepRule) {
        let (dt, before) = (tuning.dt, body.def.state);
        body.is_new = false;
        (body.previous, body.force, body.torque, body.fluid_load) = (*body.pose(), Vec3::ZERO, Vec3::ZERO, NONE);
        let center = body.center.offset(outcome.translation);
        let travel = body.extent.travel(outcome.translation, outcome.turn);
        let speeds = outcome.linear_velocity.length_squared() + outcome.angular_velocity.length_squared();
        if !(travel + speeds + outcome.rotation.dot(outcome.rotation)).is_finite()
            || center.abs().greatest() + f64::from(body.mass.center.length()) > MAX_COORDINATE
        {
            self.faulty.push(index);
            return self.progress.push(BodyProgress::default());
        }
        body.move_center(center, outcome.rotation);
        (body.def.state.linear_velocity, body.def.state.angular_velocity) =
            (outcome.linear_velocity, outcome.angular_velocity);

        let may_sleep = sleep.judge(body, &before, outcome, dt);
        let (ahead, altitude) = (body.travel_ahead(dt, tuning.length_scale), tuning.up.dot(center.to_f32()));
        self.progress.push(BodyProgress { travel, ahead, altitude, may_sleep });
        if body.extent.is_fast(travel) {
            self.fast.push(FastBody::new(index, &body.extent, &before, outcome, dt));
        }
    }
}
