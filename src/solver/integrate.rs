//! Moves a group's bodies through the substeps, eight at a time.

use super::inverse_mass::is_uneven;
use super::records::{BodyRecords, Field, Motion, Response, State};
use super::workspace::Stage;
use super::{Outcome, Problem, Results};
use crate::body::{Body, FluidLoad, Mobility};
use crate::island::End;
use crate::math::{Quat, Vec3};
use crate::parallel::{SharedSlice, first_n};
use crate::simd::{F8, LANES, Lanes, Mask, with_lanes};
use core::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// Bundles in one task.
const CHUNK: usize = 32;
/// Each shrinks the error of the midpoint rule by the angle turned in half a substep.
const MIDPOINT_ITERATIONS: usize = 3;

#[derive(Clone, Default)]
struct BodyBundle {
    /// What gravity and forces add to the velocity in one substep.
    gain: Motion<F8>,
    /// The share of linear and of angular velocity that damping leaves after one substep.
    retained: [F8; 2],
    max_speeds: [F8; 2],
    /// What the velocity would be without this substep's contacts.
    unconstrained: Motion<F8>,
    /// Of the principal axes.
    rotation: Quat<F8>,
    /// The part of the angular displacement that `rotation` has taken in.
    turned: Vec3<F8>,
    /// The factors of Euler's equations, (I₂ - I₃) / I₁ and so on. Zero for a body that keeps its spin.
    euler: Vec3<F8>,
    moments: Vec3<F8>,
    /// From the principal axes to the body's.
    to_body: Quat<F8>,
    wobbles: bool,
}

#[derive(Default)]
pub(super) struct Integrator {
    /// The node in each slot after slot 0.
    nodes: Vec<u32>,
    bundles: Vec<BodyBundle>,
}

impl Integrator {
    pub fn begin(&mut self, members: &[u32]) {
        self.nodes.clear();
        self.nodes.extend_from_slice(members);
    }

    /// Each constraint on a kinematic body gets a copy of its own, so that it needs no colour and any group can use it.
    #[inline(always)]
    pub fn slot_of(&mut self, end: End) -> u32 {
        end.slot().unwrap_or_else(|node| {
            self.nodes.push(node);
            self.nodes.len() as u32
        })
    }

    pub fn load(&mut self, problem: &Problem, records: &mut BodyRecords, stage: &Stage) {
        let count = self.nodes.len().div_ceil(LANES);
        records.resize(count);
        let has_uneven = AtomicBool::new(false);
        let (states, responses) =
            (SharedSlice::new(&mut records.states[1..]), SharedSlice::new(&mut records.responses[1..]));
        stage.workers.for_each_chunk(first_n(&mut self.bundles, count), CHUNK, |first, bundles| {
            for (index, bundle) in (first..).zip(bundles) {
                let slots = index * LANES..(index + 1) * LANES;
                // SAFETY: each bundle has slots of its own.
                let (states, responses) = unsafe { (states.range(slots.clone()), responses.range(slots.clone())) };
                *bundle = BodyBundle::default();
                states.fill(State::default());
                for (lane, &node) in self.nodes[slots.start..].iter().take(LANES).enumerate() {
                    let body = &problem.bodies[problem.islands.nodes[node as usize]];
                    let (linear, angular) = (body.def.state.linear_velocity, body.def.state.angular_velocity);
                    states[lane].0[Field::Velocity as usize] = Motion { linear, angular }.to_record();
                    let mobility =
                        bundle.set_lane(lane, body, problem.fluid_loads.get(body.fluid_load as usize), stage);
                    responses[lane] =
                        Response::new(mobility, if body.is_dynamic() { body.def.gravity_scale } else { 0.0 });
                    if is_uneven(mobility.linear) && !has_uneven.load(Relaxed) {
                        has_uneven.store(true, Relaxed);
                    }
                }
            }
        });
        records.has_uneven = has_uneven.into_inner();
    }

    fn for_each(
        &mut self,
        records: &mut BodyRecords,
        stage: &Stage,
        job: impl Fn(&mut [BodyBundle], &mut [[State; LANES]]) + Sync,
    ) {
        let states = SharedSlice::new(records.states[1..].as_chunks_mut().0);
        stage.workers.for_each_chunk(&mut self.bundles[..self.nodes.len().div_ceil(LANES)], CHUNK, |first, bundles| {
            // SAFETY: each bundle has slots of its own.
            job(bundles, unsafe { states.range(first..first + bundles.len()) });
        });
    }

    /// Applies gravity, forces and damping for one substep.
    ///
    /// With `repeat_impulses` it also warm starts the contacts. Their directions are fixed for the step, so giving their
    /// impulses again changes each body's velocity just as it changed in the last substep, and no contact need be read.
    /// Joints are warm started with them, and make up for having turned.
    pub fn accelerate(&mut self, records: &mut BodyRecords, stage: &Stage, repeat_impulses: bool) {
        self.for_each(records, stage, |bundles, states| {
            with_lanes!(stage.tuning.backend, F => for index in 0..bundles.len() {
                bundles[index].accelerate::<F>(&mut states[index], repeat_impulses);
            });
        });
    }

    /// Moves and turns the bodies by one substep.
    pub fn advance(&mut self, records: &mut BodyRecords, stage: &Stage) {
        self.for_each(records, stage, |bundles, states| {
            with_lanes!(stage.tuning.backend, F => for index in 0..bundles.len() {
                bundles[index].advance::<F>(&mut states[index], stage.h);
            });
        });
    }

    /// How one bundle's bodies are turned now, but for a rotation that is fixed in each.
    #[inline(always)]
    pub fn rotations(&self, bundle: usize) -> &Quat<F8> {
        &self.bundles[bundle].rotation
    }

    pub fn unload(&mut self, members: &[u32], records: &BodyRecords, results: &Results, stage: &Stage) {
        let states = records.states[1..].as_chunks().0;
        stage.workers.for_each_range(0..members.len().div_ceil(LANES), CHUNK, |range| {
            with_lanes!(stage.tuning.backend, F => for index in range.clone() {
                let (velocity, rotations) = self.bundles[index].finish::<F>(&states[index]);
                for (lane, &node) in members[index * LANES..].iter().take(LANES).enumerate() {
                    let moved = Motion::from_record(&states[index][lane].0[Field::Displacement as usize]);
                    let outcome = Outcome {
                        linear_velocity: velocity.linear.lane(lane),
                        angular_velocity: velocity.angular.lane(lane),
                        translation: moved.linear,
                        turn: moved.angular,
                        rotation: rotations.lane(lane),
                    };
                    // SAFETY: a node is a member of one group, in one lane.
                    unsafe { results.outcomes.pointer(node as usize).write(outcome) };
                }
            });
        });
    }

    pub fn bytes(&self) -> usize {
        self.bundles.capacity() * size_of::<BodyBundle>()
    }
}

#[inline(always)]
fn read<F: Lanes>(states: &[State; LANES], field: Field) -> Motion<F> {
    let mut records = [&F8::ZERO; LANES];
    for lane in 0..LANES {
        records[lane] = &states[lane].0[field as usize];
    }
    Motion::gather(records)
}

#[inline(always)]
fn write<F: Lanes>(states: &mut [State; LANES], field: Field, motion: Motion<F>) {
    let records = motion.scatter();
    for lane in 0..LANES {
        states[lane].0[field as usize] = records[lane];
    }
}

impl BodyBundle {
    #[inline(always)]
    fn set_lane(&mut self, lane: usize, body: &Body, fluid: Option<&FluidLoad>, stage: &Stage) -> Mobility {
        let (def, mass, h) = (&body.def, &body.mass, stage.h);
        if !body.is_dynamic() {
            for kind in 0..2 {
                (self.retained[kind].0[lane], self.max_speeds[kind].0[lane]) = (1.0, f32::INFINITY);
            }
            return Mobility::default();
        }
        let mobility = body.mobility_at(body.pose().rotation, fluid);
        let (mut force, mut torque) =
            (body.force + stage.tuning.gravity * (def.gravity_scale * mass.value), body.torque);
        if let Some(fluid) = fluid {
            (force, torque) = (force + fluid.force, torque + fluid.torque);
        }
        self.gain.linear.set_lane(lane, mobility.linear * force * h);
        self.gain.angular.set_lane(lane, mobility.angular * torque * h);
        for (kind, damping) in [def.linear_damping, def.angular_damping].into_iter().enumerate() {
            self.retained[kind].0[lane] = 1.0 / (1.0 + h * damping);
            self.max_speeds[kind].0[lane] = def.speed_limits()[kind];
        }

        let mut rotation = body.pose().rotation;
        if def.gyroscopic && !mass.is_isotropic() && def.locks.angular == [false; 3] {
            let Vec3 { x, y, z } = mass.moments;
            // No real body has a factor past ±1, and with one the iteration could diverge.
            let euler = Vec3::new((y - z) / x, (z - x) / y, (x - y) / z).min(Vec3::ONE).max(-Vec3::ONE);
            self.euler.set_lane(lane, euler);
            self.moments.set_lane(lane, mass.moments / mass.moments.greatest());
            self.to_body.set_lane(lane, mass.axes.inverse());
            self.wobbles = true;
            rotation = rotation * mass.axes;
        }
        self.rotation.set_lane(lane, rotation);
        mobility
    }

    #[inline(always)]
    fn accelerate<F: Lanes>(&mut self, states: &mut [State; LANES], repeat_impulses: bool) {
        let velocity = read::<F>(states, Field::Velocity);
        let Motion { linear, angular } = velocity + self.gain.load();
        let free = Motion { linear: linear * self.retained[0].load(), angular: angular * self.retained[1].load() };
        write(
            states,
            Field::Velocity,
            if repeat_impulses { free + (velocity - self.unconstrained.load()) } else { free },
        );
        self.unconstrained = free.store();
    }

    #[inline(always)]
    fn is_too_fast<F: Lanes>(&self, velocity: Motion<F>) -> bool {
        let (linear, angular) = (self.max_speeds[0].load::<F>(), self.max_speeds[1].load::<F>());
        (velocity.linear.length_squared().is_gt(linear * linear)
            | velocity.angular.length_squared().is_gt(angular * angular))
        .any()
    }

    #[inline(always)]
    fn limited<F: Lanes>(&self, velocity: Motion<F>) -> Motion<F> {
        let (linear, angular) = (self.max_speeds[0].load(), self.max_speeds[1].load());
        Motion { linear: velocity.linear.capped(linear), angular: velocity.angular.capped(angular) }
    }

    #[inline(always)]
    fn advance<F: Lanes>(&mut self, states: &mut [State; LANES], h: f32) {
        let (h, solved) = (F::splat(h), read::<F>(states, Field::Velocity));
        let is_too_fast = self.is_too_fast(solved);
        let mut velocity = if is_too_fast { self.limited(solved) } else { solved };
        let moved = read::<F>(states, Field::Displacement) + velocity * h;
        write(states, Field::Displacement, moved);
        self.turned = moved.angular.store();

        // (v, 1) turns by 2 atan |v|, so v is half the angle times tan x / x.
        let half_h = h * F::splat(0.5);
        let lever = half_h + half_h * (velocity.angular * half_h).length_squared() * F::splat(1.0 / 3.0);
        let rotation = self.rotation.load::<F>();
        if self.wobbles {
            velocity.angular = self.wobble(rotation, velocity.angular, lever);
        } else {
            self.rotation = (Quat::from_parts(velocity.angular * lever, F::one()) * rotation).normalized().store();
        }
        if self.wobbles || is_too_fast {
            self.unconstrained = (self.unconstrained.load() + (velocity - solved)).store();
            write(states, Field::Velocity, velocity);
        }
    }

    /// Turns the bodies by the implicit midpoint rule on Euler's equations, and returns their new angular velocity.
    /// With a Cayley rotation by the same midpoint, that keeps both energy and world angular momentum.
    #[inline(always)]
    fn wobble<F: Lanes>(&mut self, rotation: Quat<F>, spin: Vec3<F>, lever: F) -> Vec3<F> {
        let (start, euler, moments) =
            (rotation.unrotate(spin), self.euler.load::<F>() * lever, self.moments.load::<F>());
        let mut middle = start;
        for _ in 0..MIDPOINT_ITERATIONS {
            middle = start + Vec3::new(middle.y * middle.z, middle.z * middle.x, middle.x * middle.y).scaled(euler);
        }
        let end = middle + middle - start;
        // A spin too fast for the iteration to settle must not gain energy.
        let (before, after) = (start.scaled(start).dot(moments), end.scaled(end).dot(moments));
        let end = end * (before / after).at_most(F::one()).sqrt();
        let turned = (rotation * Quat::from_parts(middle * lever, F::one())).normalized();
        self.rotation = turned.store();
        Vec3::select(moments.x.is_gt(F::zero()), turned.rotate(end), spin)
    }

    /// The final velocities, and the bodies' rotations with whatever pushing out has added.
    #[inline(always)]
    fn finish<F: Lanes>(&self, states: &[State; LANES]) -> (Motion<F8>, Quat<F8>) {
        let pushed = read::<F>(states, Field::Displacement).angular - self.turned.load();
        let rotation = Quat::from_parts(pushed * F::splat(0.5), F::one()) * self.rotation.load() * self.to_body.load();
        (self.limited(read::<F>(states, Field::Velocity)).store(), rotation.normalized().store())
    }
}
