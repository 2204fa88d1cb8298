//! Writes a step's outcomes to the bodies, and moves the kinematic ones.

use super::{Outcome, Tuning};
use crate::base::error::check::MAX_COORDINATE;
use crate::base::id::NONE;
use crate::base::math::{Quat, Vec3};
use crate::base::parallel::Workers;
use crate::base::simd::Real;
use crate::dynamics::island::Islands;
use crate::state::body::{Bodies, Body, Trend};

const CHUNK: usize = 256;
/// In 1/s: times the sleep speed, an acceleration that keeps a body awake. By default a ball rolls down a tenth of a
/// degree.
const GATHERING: f32 = 0.2;
/// The share of the sleep time over which acceleration is averaged.
const TREND_SHARE: f32 = 0.25;
/// An acceleration whose mean is less than this share of its mean size is only jitter.
const STEADY: f32 = 0.8;

/// When a body may sleep.
#[derive(Clone, Copy)]
pub(crate) struct SleepRule {
    /// No point of it moves faster than this.
    pub speed: f32,
    /// For this long.
    pub time: f32,
}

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

#[derive(Clone, Copy)]
pub(crate) struct FastBody {
    pub body: u32,
    /// Whether it kept within the way that its first velocities foretold, along which its pairs were tracked.
    pub was_foreseen: bool,
    pub is_projectile: bool,
}

#[derive(Default)]
pub(crate) struct Advance {
    /// The bodies that moved too far for contacts alone to hold.
    pub fast: Vec<FastBody>,
    /// Those whose outcomes could not be used. They stay where they were.
    pub faulty: Vec<u32>,
    chunks: Vec<AdvanceChunk>,
}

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
        let items = bodies.items.slots_mut();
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
        let speed = outcome.linear_velocity.length() + body.extent.reach * outcome.angular_velocity.length();
        if !(travel + speed + outcome.rotation.dot(outcome.rotation)).is_finite()
            || center.abs().greatest() > MAX_COORDINATE
        {
            self.faulty.push(index);
            return self.progress.push(BodyProgress::default());
        }
        body.move_center(center, outcome.rotation);
        (body.def.state.linear_velocity, body.def.state.angular_velocity) =
            (outcome.linear_velocity, outcome.angular_velocity);

        // Travel counts too, since a body that is being pushed out of overlap has no velocity.
        let rests = body.def.can_sleep && speed.at_least(0.5 * travel / dt) < sleep.speed;
        body.rest_time = if rests { body.rest_time + dt } else { 0.0 };
        if rests {
            let turning = (outcome.angular_velocity - before.angular_velocity) * body.extent.reach;
            body.trend.take_in(outcome.linear_velocity - before.linear_velocity + turning, dt, sleep);
        } else {
            body.trend = Trend::default();
        }
        let may_sleep = rests && body.rest_time >= sleep.time && !body.trend.is_gathering(sleep);
        let (ahead, altitude) = (body.travel_ahead(dt, tuning.length_scale), tuning.up.dot(center.to_f32()));
        self.progress.push(BodyProgress { travel, ahead, altitude, may_sleep });
        if body.extent.is_fast(travel) {
            let (way, turn) = (before.linear_velocity * dt, before.angular_velocity.length() * dt);
            let along = (outcome.translation.dot(way) * way.length_squared().recip_or_zero()).within(0.0, 1.0);
            let astray = (outcome.translation - way * along).length()
                + body.extent.swing * (outcome.turn.length() - turn).at_least(0.0);
            let was_tracked = body.extent.is_fast(way.length() + body.extent.swing * turn);
            self.fast.push(FastBody {
                body: index,
                was_foreseen: was_tracked && !body.extent.is_fast(astray),
                is_projectile: way.length() > 2.0 * body.extent.reach,
            });
        }
    }
}

impl Trend {
    #[inline(always)]
    fn take_in(&mut self, change: Vec3, dt: f32, sleep: SleepRule) {
        let (memory, rate) = (TREND_SHARE * sleep.time, 1.0 / (TREND_SHARE * sleep.time + dt));
        (self.mean, self.size) = ((self.mean * memory + change) * rate, (self.size * memory + change.length()) * rate);
    }

    /// Whether the body is out of balance, however slow it still is.
    #[inline(always)]
    fn is_gathering(&self, sleep: SleepRule) -> bool {
        self.mean.length() > (GATHERING * sleep.speed).at_least(STEADY * self.size)
    }
}
