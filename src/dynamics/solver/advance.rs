//! Writes a step's outcomes to the bodies, and moves the kinematic ones.

use super::fast_body::was_foreseen;
use super::rest::Rest;
use super::{FastBody, Outcome, OutcomeRecords, SleepRule, Tuning};
use crate::base::error::check::MAX_COORDINATE;
use crate::base::id::NONE;
use crate::base::math::{Pose, Vec3};
use crate::base::memory::footprint;
use crate::base::parallel::{Window, Workers};
use crate::base::simd::{LANES, LaneRecords, Lanes, Mask, is_true_in, prefetch_whole, set_bits, with_lanes};
use crate::dynamics::island::Islands;
use crate::state::body::{Bodies, Body, BodyState, BodySummary, Pace, Trend};
use crate::state::tolerances::RECYCLED_SHARE_OF_THICKNESS;

const CHUNK: usize = 256;

#[derive(Default)]
struct AdvanceChunk {
    /// The islands with a body that may not sleep. One may come twice.
    restless: Vec<u32>,
    fast: Vec<FastBody>,
    faulty: Vec<u32>,
}

footprint!(AdvanceChunk { restless, fast, faulty });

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
        outcomes: &[OutcomeRecords],
        tuning: &Tuning,
        sleep: SleepRule,
        workers: &Workers,
    ) {
        let nodes = &islands.nodes;
        let written = (bodies.items.slots_mut(nodes), bodies.summaries.write_some(nodes.iter().copied()));
        let chunks = workers.for_each_selection_in(written, nodes, CHUNK, &mut self.chunks, |own, windows, chunk| {
            let ((mut items, mut summaries), node) = (windows, islands.node_of(own[0]) as usize);
            chunk.restless.clear();
            chunk.restless.reserve(CHUNK);
            chunk.fast.clear();
            chunk.faulty.clear();
            with_lanes!(tuning.backend, F => for first in (0..own.len()).step_by(LANES) {
                let (bodies, outcomes) = ((&mut items, &mut summaries), &outcomes[node + first..]);
                let restless = chunk.advance::<F>(&own[first..], bodies, outcomes, tuning, sleep);
                for island in set_bits(restless).map(|lane| islands.island_of[node + first + lane]) {
                    if chunk.restless.last() != Some(&island) {
                        chunk.restless.push(island);
                    }
                }
            });
            (node..).zip(own).for_each(|(node, &body)| summaries[body].history = islands.history_of(node));
        });
        self.fast.clear();
        self.faulty.clear();
        for chunk in chunks {
            self.fast.extend_from_slice(&chunk.fast);
            self.faulty.extend_from_slice(&chunk.faulty);
            for &island in &chunk.restless {
                islands.islands.get_mut(island as usize).into_iter().for_each(|island| island.is_restless = true);
            }
        }
    }
}

impl AdvanceChunk {
    /// Moves the first eight of `group`, and asks for the memory of the next. Returns a bit for each that may not sleep.
    #[inline(always)]
    fn advance<F: Lanes>(
        &mut self,
        group: &[u32],
        (bodies, summaries): (&mut Window<Body>, &mut Window<BodySummary>),
        outcomes: &[OutcomeRecords],
        tuning: &Tuning,
        sleep: SleepRule,
    ) -> u32 {
        let (dt, [mut paces, mut moves, mut rests], mut builds) =
            (tuning.dt, [LaneRecords::ZERO; 3], LaneRecords::ZERO);
        for (lane, (&index, outcome)) in group.iter().zip(outcomes).take(LANES).enumerate() {
            let body = &bodies[index];
            let (center, spindle) = (body.mass.center, body.own_spindle);
            paces.set(lane, body.pace().records());
            moves.set(lane, outcome.of(body, dt).fields());
            builds.set(lane, [[center.x, center.y, center.z, spindle.x, spindle.y, spindle.z, 0.0, 0.0]]);
        }
        let (before, outcome) =
            (Pace::<F>::gather(&paces), Outcome::from_fields([moves.fields::<F>(0), moves.fields(1)]));
        let Outcome { linear_velocity: linear, angular_velocity: angular, rotation, .. } = outcome;
        let [x, y, z, i, j, k, ..] = builds.fields::<F>(0);
        let (arm, spindle) = (rotation.rotate(Vec3::new(x, y, z)), rotation.rotate(Vec3::new(i, j, k)));
        let (shift, sway) = (outcome.translation.length(), before.sway().of(outcome.turn));
        // Rolling moves a contact over the ground, so a turn that the outline hides still counts until that expires.
        let rolled = sway + F::splat(RECYCLED_SHARE_OF_THICKNESS) * before.extent.thickness;
        let travel = shift + (before.extent.swing * outcome.turn.length()).at_most(rolled);
        let is_fast = before.extent.is_fast(shift + sway);
        let ahead = Pace { spindle, linear, angular, ..before }.travel_ahead(dt, tuning.length_scale);
        let moved = F::scatter([arm.x, arm.y, arm.z, spindle.x, spindle.y, spindle.z, travel, ahead]);
        let is_finite = (travel + linear.length_squared() + angular.length_squared() + rotation.dot(rotation))
            .is_le(F::splat(f32::MAX));
        let is_projectile = before.is_projectile(dt);
        let was_foreseen = if is_fast.any() { was_foreseen(&before, &outcome, tuning) } else { is_fast };

        let mut rest = Rest::<F>::none();
        if linear.length().is_lt(F::splat(sleep.speed)).any() {
            for (lane, &index) in group.iter().take(LANES).enumerate() {
                rests.set(lane, SleepRule::records_of(&bodies[index]));
            }
            rest = sleep.judge(&rests, &before, &outcome, dt);
        }
        let Rest { time, trend: Trend { mean, size }, may_sleep } = rest;
        let (margin, rested) =
            (arm.length().store(), F::scatter([mean.x, mean.y, mean.z, size, time, time, time, time]));

        let mut restless = !may_sleep.bits() & ((1 << group.len().min(LANES)) - 1);
        for (lane, &index) in group.iter().take(LANES).enumerate() {
            group.get(lane + LANES).into_iter().for_each(|&next| prefetch_whole(&raw const bodies[next]));
            let (body, outcome) = (&mut bodies[index], Outcome::from_fields(moves.get(lane)));
            body.is_new = false;
            (body.previous, body.force, body.torque, body.fluid_load) = (*body.pose(), Vec3::ZERO, Vec3::ZERO, NONE);
            let center = body.center.offset(outcome.translation);
            if !is_true_in(is_finite, lane) || center.abs().greatest() + f64::from(margin.0[lane]) > MAX_COORDINATE {
                self.faulty.push(index);
                (summaries[index].ahead, restless) = (0.0, restless | 1 << lane);
                continue;
            }
            let [x, y, z, i, j, k, travel, ahead] = moved[lane].0;
            let Outcome { linear_velocity, angular_velocity, rotation, .. } = outcome;
            let pose = Pose::new(center.offset(-Vec3::new(x, y, z)), rotation);
            (body.center, body.spindle) = (center, Vec3::new(i, j, k));
            body.def.state = BodyState { pose, linear_velocity, angular_velocity };
            let [x, y, z, size, time, ..] = rested[lane].0;
            (body.rest_time, body.trend) = (time, Trend { mean: Vec3::new(x, y, z), size });

            let (summary, altitude) = (&mut summaries[index], tuning.up.dot(center.to_f32()));
            (summary.travel, summary.ahead, summary.altitude) = (summary.travel + f64::from(travel), ahead, altitude);
            if is_true_in(is_fast, lane) {
                let (was_foreseen, is_projectile) = (is_true_in(was_foreseen, lane), is_true_in(is_projectile, lane));
                self.fast.push(FastBody { body: index, was_foreseen, is_projectile });
            }
        }
        restless
    }
}
