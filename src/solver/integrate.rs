//! Moves a group's bodies through the substeps, eight at a time.

use super::inverse_mass::is_uneven;
use super::records::{BodyRecords, Field, Motion, Response, State, read_bundle, write_bundle};
use super::rotation::{turn_by, turn_freely};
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

#[derive(Clone, Default)]
struct BodyBundle {
    /// What gravity and forces add to the velocity in one substep.
    gain: Motion<F8>,
    /// The share of linear and of angular velocity that damping leaves after one substep.
    retained: [F8; 2],
    max_speeds: [F8; 2],
    /// Of the principal axes.
    rotation: Quat<F8>,
    /// The part of the angular displacement that `rotation` has taken in.
    turned: Vec3<F8>,
    /// The middle moment of inertia over each of the three. All are 1 for a body that keeps its spin.
    ratios: Vec3<F8>,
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
                *bundle = BodyBundle { ratios: Vec3::splat(F8([1.0; LANES])), ..BodyBundle::default() };
                states.fill(State::default());
                for (lane, &node) in self.nodes[slots.start..].iter().take(LANES).enumerate() {
                    let body = &problem.bodies[problem.islands.nodes[node as usize]];
                    let (linear, angular) = (body.def.state.linear_velocity, body.def.state.angular_velocity);
                    states[lane].0[Field::Velocity as usize] = Motion { linear, angular }.to_record();
                    let mobility =
                        bundle.set_lane(lane, body, problem.fluid_loads.get(body.fluid_load as usize), stage);
                    responses[lane] = Response::of(body, mobility);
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
        job: impl Fn(&mut [BodyBundle], &mut [[State; LANES]], &mut [[F8; LANES]]) + Sync,
    ) {
        let states = SharedSlice::new(records.states[1..].as_chunks_mut().0);
        let unconstrained = SharedSlice::new(records.unconstrained[1..].as_chunks_mut().0);
        stage.workers.for_each_chunk(&mut self.bundles[..self.nodes.len().div_ceil(LANES)], CHUNK, |first, bundles| {
            let own = first..first + bundles.len();
            // SAFETY: each bundle has slots of its own.
            unsafe { job(bundles, states.range(own.clone()), unconstrained.range(own)) };
        });
    }

    /// Applies gravity, forces and damping for one substep.
    ///
    /// With `repeat_impulses` it also warm starts the contacts. Their directions are fixed for the step, so giving their
    /// impulses again changes each body's velocity just as it changed in the last substep, and no contact need be read.
    /// Joints are warm started with them, and make up for having turned.
    pub fn accelerate(&mut self, records: &mut BodyRecords, stage: &Stage, repeat_impulses: bool) {
        self.for_each(records, stage, |bundles, states, unconstrained| {
            with_lanes!(stage.tuning.backend, F => for index in 0..bundles.len() {
                bundles[index].accelerate::<F>(&mut states[index], &mut unconstrained[index], repeat_impulses);
            });
        });
    }

    /// Called before and after some impulses are given, it keeps them out of the next warm start: it turns the
    /// unconstrained velocity into what the constraints have added to it, and back.
    pub fn toggle_warm_start(&mut self, records: &mut BodyRecords, stage: &Stage) {
        self.for_each(records, stage, |_, states, unconstrained| {
            with_lanes!(stage.tuning.backend, F => for lane in 0..states.len() * LANES {
                let record = &mut unconstrained[lane / LANES][lane % LANES];
                let velocity = states[lane / LANES][lane % LANES].0[Field::Velocity as usize].load::<F>();
                *record = (velocity - record.load()).store();
            });
        });
    }

    /// Moves and turns the bodies by one substep.
    pub fn advance(&mut self, records: &mut BodyRecords, stage: &Stage) {
        self.for_each(records, stage, |bundles, states, unconstrained| {
            with_lanes!(stage.tuning.backend, F => for index in 0..bundles.len() {
                bundles[index].advance::<F>(&mut states[index], &mut unconstrained[index], stage.h);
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
            self.ratios.set_lane(lane, mass.moments.to_array().map(|moment| mass.moments.y / moment).into());
            self.to_body.set_lane(lane, mass.axes.inverse());
            self.wobbles = true;
            rotation = rotation * mass.axes;
        }
        self.rotation.set_lane(lane, rotation);
        mobility
    }

    #[inline(always)]
    fn accelerate<F: Lanes>(
        &self,
        states: &mut [State; LANES],
        unconstrained: &mut [F8; LANES],
        repeat_impulses: bool,
    ) {
        let velocity = read_bundle::<F>(states, Field::Velocity);
        let Motion { linear, angular } = velocity + self.gain.load();
        let free = Motion { linear: linear * self.retained[0].load(), angular: angular * self.retained[1].load() };
        let warm = if repeat_impulses { free + (velocity - Motion::gather(unconstrained.each_ref())) } else { free };
        write_bundle(states, Field::Velocity, warm);
        *unconstrained = free.scatter();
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
    fn advance<F: Lanes>(&mut self, states: &mut [State; LANES], unconstrained: &mut [F8; LANES], h: f32) {
        let (h, solved) = (F::splat(h), read_bundle::<F>(states, Field::Velocity));
        let is_too_fast = self.is_too_fast(solved);
        let velocity = if is_too_fast { self.limited(solved) } else { solved };
        let before = read_bundle::<F>(states, Field::Displacement);
        let (shifted, moved) = (before.angular - self.turned.load(), before + velocity * h);
        write_bundle(states, Field::Displacement, moved);
        self.turned = moved.angular.store();

        let (mut rotation, mut spin) = (self.rotation.load::<F>(), velocity.angular);
        if !shifted.length_squared().is_eq(F::zero()).all() {
            (rotation, spin) = self.shifted(rotation, spin, shifted);
        }
        if self.wobbles {
            let (turned, wobbled) = turn_freely(rotation, spin, self.ratios.load(), h);
            (rotation, spin) = (turned, Vec3::select(self.keeps_spin::<F>(), spin, wobbled));
        } else {
            rotation = turn_by(spin * h) * rotation;
        }
        self.rotation = rotation.normalized().store();
        if self.wobbles || is_too_fast {
            let velocity = Motion { linear: velocity.linear, angular: spin };
            *unconstrained = (Motion::gather(unconstrained.each_ref()) + (velocity - solved)).scatter();
            write_bundle(states, Field::Velocity, velocity);
        }
    }

    #[inline(always)]
    fn keeps_spin<F: Lanes>(&self) -> F::Mask {
        self.ratios.x.load::<F>().is_eq(F::one()) & self.ratios.z.load::<F>().is_eq(F::one())
    }

    /// The rotation and spin after a turn that took no time. The spin turns too, or the body's energy would change.
    #[inline(always)]
    fn shifted<F: Lanes>(&self, rotation: Quat<F>, spin: Vec3<F>, turn: Vec3<F>) -> (Quat<F>, Vec3<F>) {
        let turn = turn_by(turn).normalized();
        (turn * rotation, Vec3::select(self.keeps_spin::<F>(), spin, turn.rotate(spin)))
    }

    /// The final velocities, and the bodies' rotations with whatever pushing out has added.
    #[inline(always)]
    fn finish<F: Lanes>(&self, states: &[State; LANES]) -> (Motion<F8>, Quat<F8>) {
        let pushed = read_bundle::<F>(states, Field::Displacement).angular - self.turned.load();
        let Motion { linear, angular } = self.limited(read_bundle::<F>(states, Field::Velocity));
        let (rotation, angular) = self.shifted(self.rotation.load(), angular, pushed);
        (Motion { linear, angular }.store(), (rotation * self.to_body.load()).normalized().store())
    }
}
