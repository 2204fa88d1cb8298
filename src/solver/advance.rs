//! Writes a step's outcomes to the bodies, and moves the kinematic ones.

use super::Outcome;
use crate::body::{Bodies, Body};
use crate::error::check::MAX_COORDINATE;
use crate::id::NONE;
use crate::island::Islands;
use crate::math::{Quat, Vec3};
use crate::parallel::Workers;
use crate::simd::Real;

const CHUNK: usize = 256;

/// When a body may sleep.
#[derive(Clone, Copy)]
pub(crate) struct SleepRule {
    /// No point of it moves faster than this.
    pub speed: f32,
    /// For this long.
    pub time: f32,
}

#[derive(Default)]
struct Chunk {
    /// For each body: how far it travelled, and whether it may sleep.
    progress: Vec<(f32, bool)>,
    fast: Vec<u32>,
    faulty: Vec<u32>,
}

#[derive(Default)]
pub(crate) struct Advance {
    /// The bodies that moved too far for contacts alone to hold.
    pub fast: Vec<u32>,
    /// Those whose outcomes could not be used. They stay where they were.
    pub faulty: Vec<u32>,
    chunks: Vec<Chunk>,
}

impl Advance {
    pub fn run(
        &mut self,
        bodies: &mut Bodies,
        islands: &mut Islands,
        outcomes: &[Outcome],
        dt: f32,
        sleep: SleepRule,
        workers: &Workers,
    ) {
        let items = bodies.items.slots_mut();
        let chunks =
            workers.for_each_selection(items, &islands.nodes, CHUNK, &mut self.chunks, |own, mut items, chunk| {
                chunk.progress.clear();
                chunk.fast.clear();
                chunk.faulty.clear();
                for (&index, outcome) in own.iter().zip(&outcomes[islands.node_of(own[0]) as usize..]) {
                    let body = &mut items[index];
                    let outcome = if body.is_dynamic() { *outcome } else { Outcome::of_kinematic(body, dt) };
                    chunk.advance(index, body, &outcome, dt, sleep);
                }
            });
        self.fast.clear();
        self.faulty.clear();
        let mut nodes = islands.nodes.iter().zip(&islands.island_of);
        for chunk in chunks {
            self.fast.extend_from_slice(&chunk.fast);
            self.faulty.extend_from_slice(&chunk.faulty);
            for (&(travel, may_sleep), (&body, &island)) in chunk.progress.iter().zip(&mut nodes) {
                bodies.summaries[body as usize].travel += f64::from(travel);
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

impl Chunk {
    #[inline(always)]
    fn advance(&mut self, index: u32, body: &mut Body, outcome: &Outcome, dt: f32, sleep: SleepRule) {
        (body.previous, body.force, body.torque, body.fluid_load) = (*body.pose(), Vec3::ZERO, Vec3::ZERO, NONE);
        let center = body.center.offset(outcome.translation);
        let travel = body.extent.travel(outcome.translation, outcome.turn);
        let speed = outcome.linear_velocity.length() + body.extent.reach * outcome.angular_velocity.length();
        if !(travel + speed + outcome.rotation.dot(outcome.rotation)).is_finite()
            || center.abs().greatest() > MAX_COORDINATE
        {
            self.faulty.push(index);
            return self.progress.push((0.0, false));
        }
        body.move_center(center, outcome.rotation);
        (body.def.state.linear_velocity, body.def.state.angular_velocity) =
            (outcome.linear_velocity, outcome.angular_velocity);

        // Travel counts too, since a body that is being pushed out of overlap has no velocity.
        let rests = body.def.can_sleep && speed.at_least(0.5 * travel / dt) < sleep.speed;
        body.rest_time = if rests { body.rest_time + dt } else { 0.0 };
        self.progress.push((travel, rests && body.rest_time >= sleep.time));
        if body.extent.is_fast(travel) {
            self.fast.push(index);
        }
    }
}
