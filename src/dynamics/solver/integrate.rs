//! Moves a group's bodies through the substeps, eight at a time.

use super::context::SolveContext;
use super::inverse_mass::is_anisotropic;
use super::records::{BodyRecords, MassRecord, Motion, Quantity, State, read_bundle, write_bundle};
use super::rotation::{turn_by, turn_freely};
use super::{Outcome, OutcomeRecords, SolverInput, SolverOutput};
use crate::base::math::{Quat, Sym3, Vec3};
use crate::base::memory::footprint;
use crate::base::parallel::{SharedSlice, first_n};
use crate::base::simd::{F8, LANES, Lanes, Mask, set_bits, with_lanes};
use crate::dynamics::island::End;
use crate::state::body::{AxisLocks, Body, FluidLoad, InverseMass};
use crate::state::tolerances::THIN_SHARE;
use core::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// Bundles in one task.
const CHUNK: usize = 16;

#[derive(Clone, Default)]
struct BodyBundle {
    /// For each body, as a record: what gravity and forces add to its velocity in one substep, and the share of it
    /// that damping leaves.
    gains: [F8; LANES],
    retained: [F8; LANES],
    max_speeds: [F8; 2],
    /// Of the principal axes: now, and when the step began.
    rotation: Quat<F8>,
    first_rotation: Quat<F8>,
    /// The part of the angular displacement that `rotation` has taken in.
    turned: Vec3<F8>,
    /// The middle moment of inertia over each of the three. All are 1 for a body that keeps its spin.
    ratios: Vec3<F8>,
    /// From the principal axes to the body's.
    to_body: Quat<F8>,
    is_gyroscopic: bool,
    /// In tolerances: each body's stray for a turn whose square is 1; see `Sway::stray`.
    straying: F8,
    /// A bit for each body that has strayed past one since the step began.
    strayed: u32,
}

#[derive(Default)]
pub(super) struct Integrator {
    /// The node in each slot after slot 0.
    nodes: Vec<u32>,
    bundles: Vec<BodyBundle>,
}

footprint!(Integrator { nodes, bundles });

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

    pub fn load(&mut self, problem: &SolverInput, records: &mut BodyRecords, context: &SolveContext) {
        let count = self.nodes.len().div_ceil(LANES);
        records.resize(count);
        let has_anisotropic = AtomicBool::new(false);
        let states = SharedSlice::new(records.states[1..].as_chunks_mut().0);
        let responses = SharedSlice::new(records.responses[1..].as_chunks_mut().0);
        let unconstrained = SharedSlice::new(records.unconstrained[1..].as_chunks_mut::<LANES>().0);
        context.workers.for_each_chunk(first_n(&mut self.bundles, count), CHUNK, |first, bundles| {
            let own = first..first + bundles.len();
            // SAFETY: each bundle has slots of its own.
            let (states, responses, unconstrained) =
                unsafe { (states.range(own.clone()), responses.range(own.clone()), unconstrained.range(own)) };
            let mut is_anisotropic = false;
            with_lanes!(context.tuning.backend, F => for index in 0..bundles.len() {
                let nodes = &self.nodes[(first + index) * LANES..];
                let mut bodies = [None; LANES];
                for lane in 0..nodes.len().min(LANES) {
                    bodies[lane] = Some(&problem.bodies[problem.islands.nodes[nodes[lane] as usize]]);
                }
                for &node in nodes.iter().skip(LANES).take(LANES) {
                    problem.bodies.prefetch(problem.islands.nodes[node as usize]);
                }
                let records = (&mut states[index], &mut responses[index]);
                is_anisotropic |= bundles[index].load::<F>(bodies, records, problem.fluid_loads, context);
                for lane in 0..LANES {
                    unconstrained[index][lane] = states[index][lane].0[Quantity::Velocity as usize];
                }
            });
            has_anisotropic.fetch_or(is_anisotropic, Relaxed);
        });
        records.has_anisotropic = has_anisotropic.into_inner();
    }

    fn for_each(
        &mut self,
        records: &mut BodyRecords,
        context: &SolveContext,
        job: impl Fn(&mut [BodyBundle], &mut [[State; LANES]], &mut [[F8; LANES]]) + Sync,
    ) {
        let states = SharedSlice::new(records.states[1..].as_chunks_mut().0);
        let unconstrained = SharedSlice::new(records.unconstrained[1..].as_chunks_mut().0);
        context.workers.for_each_chunk(
            &mut self.bundles[..self.nodes.len().div_ceil(LANES)],
            CHUNK,
            |first, bundles| {
                let own = first..first + bundles.len();
                // SAFETY: each bundle has slots of its own.
                unsafe { job(bundles, states.range(own.clone()), unconstrained.range(own)) };
            },
        );
    }

    /// Applies gravity, forces and damping for one substep.
    ///
    /// With `repeat_impulses` it also warm starts the contacts. Their directions are fixed for the step, so giving
    /// their impulses again changes each body's velocity just as it changed in the last substep, and no contact need be
    /// read. Joints are warm started with them, and make up for having turned.
    pub fn accelerate(&mut self, records: &mut BodyRecords, context: &SolveContext, repeat_impulses: bool) {
        self.for_each(records, context, |bundles, states, unconstrained| {
            with_lanes!(context.tuning.backend, F => for index in 0..bundles.len() {
                bundles[index].accelerate::<F>(&mut states[index], &mut unconstrained[index], repeat_impulses);
            });
        });
    }

    /// Called before and after some impulses are given, it keeps them out of the next warm start: it turns the
    /// unconstrained velocity into what the constraints have added to it, and back.
    pub fn toggle_warm_start(&mut self, records: &mut BodyRecords, context: &SolveContext) {
        self.for_each(records, context, |_, states, unconstrained| {
            with_lanes!(context.tuning.backend, F => for lane in 0..states.len() * LANES {
                let record = &mut unconstrained[lane / LANES][lane % LANES];
                let velocity = states[lane / LANES][lane % LANES].0[Quantity::Velocity as usize].load::<F>();
                *record = (velocity - record.load()).store();
            });
        });
    }

    /// Moves and turns the bodies by one substep.
    pub fn advance(&mut self, records: &mut BodyRecords, context: &SolveContext) {
        self.for_each(records, context, |bundles, states, unconstrained| {
            with_lanes!(context.tuning.backend, F => for index in 0..bundles.len() {
                bundles[index].advance::<F>(&mut states[index], &mut unconstrained[index], context.h);
            });
        });
    }

    /// The slots of the bodies that may have turned too far for the contacts with which they began the step.
    pub fn strayed(&self) -> impl Iterator<Item = u32> {
        let bundles = self.bundles[..self.nodes.len().div_ceil(LANES)].iter().enumerate();
        bundles.flat_map(|(index, bundle)| set_bits(bundle.strayed).map(move |lane| (1 + index * LANES + lane) as u32))
    }

    /// How one bundle's bodies have turned since the step began.
    #[inline(always)]
    pub fn turns<F: Lanes>(&self, bundle: usize) -> Quat<F> {
        self.bundles[bundle].rotation.load() * self.bundles[bundle].first_rotation.load().inverse()
    }

    pub fn unload(&mut self, members: &[u32], records: &BodyRecords, results: &SolverOutput, context: &SolveContext) {
        let states = records.states[1..].as_chunks().0;
        context.workers.for_each_range(0..members.len().div_ceil(LANES), CHUNK, |range| {
            with_lanes!(context.tuning.backend, F => for index in range.clone() {
                let [first, second] = self.bundles[index].finish::<F>(&states[index]).fields();
                let (first, second) = (F::scatter(first), F::scatter(second));
                for (lane, &node) in members[index * LANES..].iter().take(LANES).enumerate() {
                    // SAFETY: a node is a member of one group, in one lane.
                    unsafe { *results.outcomes.item(node as usize) = OutcomeRecords([first[lane], second[lane]]) };
                }
            });
        });
    }
}

/// What [`records_of`] is for a body that nothing can push.
const IMMOVABLE: [F8; 3] = [
    F8([0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0]),
    F8::ZERO,
    F8([0.0, 0.0, 0.0, 0.0, 0.0, 0.0, f32::INFINITY, f32::INFINITY]),
];

/// A dynamic body, laid out to be transposed into lanes.
#[inline(always)]
fn records_of(body: &Body, fluid: Option<&FluidLoad>) -> [F8; 3] {
    let (def, mass, q, axes) = (&body.def, &body.mass, body.pose().rotation, body.mass.axes);
    let (force, torque) =
        fluid.map_or((body.force, body.torque), |it| (body.force + it.force, body.torque + it.torque));
    let ([max_linear, max_angular], Vec3 { x, y, z }) = (def.speed_limits(), torque);
    [
        F8([q.x, q.y, q.z, q.w, axes.x, axes.y, axes.z, axes.w]),
        F8([mass.moments.x, mass.moments.y, mass.moments.z, mass.value, force.x, force.y, force.z, def.gravity_scale]),
        F8([x, y, z, body.extent.thickness, def.linear_damping, def.angular_damping, max_linear, max_angular]),
    ]
}

impl BodyBundle {
    /// Returns whether any of the bodies has an inverse mass that differs by direction.
    #[inline(always)]
    fn load<F: Lanes>(
        &mut self,
        bodies: [Option<&Body>; LANES],
        (states, responses): (&mut [State; LANES], &mut [MassRecord; LANES]),
        fluid_loads: &[FluidLoad],
        context: &SolveContext,
    ) -> bool {
        let (mut records, mut hindered) = (IMMOVABLE.map(|record| [record; LANES]), 0);
        let [mut gyroscopic, mut swing] = [F8::ZERO; 2];
        for lane in 0..LANES {
            states[lane] = State::default();
            let Some(body) = bodies[lane] else { continue };
            let (linear, angular) = (body.def.state.linear_velocity, body.def.state.angular_velocity);
            states[lane].0[Quantity::Velocity as usize] = Motion { linear, angular }.to_record();
            if body.is_dynamic() {
                let fluid = fluid_loads.get(body.fluid_load as usize);
                let own = records_of(body, fluid);
                for record in 0..own.len() {
                    records[record][lane] = own[record];
                }
                gyroscopic.0[lane] = f32::from(body.def.gyroscopic && body.def.locks.angular == [false; 3]);
                swing.0[lane] = body.extent.swing;
                hindered |= u32::from(fluid.is_some() || body.def.locks != AxisLocks::NONE) << lane;
            }
        }
        let [x, y, z, w, i, j, k, r] = F::gather(records[0].each_ref());
        let (rotation, axes) = (Quat::new(x, y, z, w), Quat::new(i, j, k, r));
        let [x, y, z, mass, fx, fy, fz, gravity_scale] = F::gather(records[1].each_ref());
        let (moments, force) = (Vec3::new(x, y, z), Vec3::new(fx, fy, fz));
        let [x, y, z, thickness, linear_damping, angular_damping, max_linear, max_angular] =
            F::gather(records[2].each_ref());
        let (torque, h) = (Vec3::new(x, y, z), F::splat(context.h));

        let inverse_moments =
            Vec3::new(moments.x.recip_or_zero(), moments.y.recip_or_zero(), moments.z.recip_or_zero());
        let (principal, is_isotropic) = (rotation * axes, moments.x.is_eq(moments.z) & moments.x.is_eq(moments.y));
        let turned = Sym3::from_principal(principal.to_matrix(), inverse_moments);
        let angular = Sym3::select(is_isotropic, Sym3::from_diagonal(inverse_moments), turned);
        let inverse_mass = InverseMass { linear: Sym3::uniform(mass.recip_or_zero()), angular };
        MassRecord::scatter(responses, inverse_mass, gravity_scale, thickness.recip_or_zero());
        let mut has_anisotropic = false;
        for (lane, body) in set_bits(hindered).filter_map(|lane| Some((lane, bodies[lane]?))) {
            let inverse_mass = body.inverse_mass_at(body.pose().rotation, fluid_loads.get(body.fluid_load as usize));
            responses[lane] = MassRecord::of(body, inverse_mass);
            has_anisotropic |= is_anisotropic(inverse_mass.linear);
        }
        let inverse_mass =
            if hindered == 0 { inverse_mass } else { MassRecord::gather(responses.each_ref()).inverse_mass };

        let force = force + Vec3::broadcast(context.tuning.gravity) * (gravity_scale * mass);
        self.gains =
            Motion { linear: inverse_mass.linear * force * h, angular: inverse_mass.angular * torque * h }.scatter();
        let linear = Vec3::splat(F::one() / (F::one() + h * linear_damping));
        self.retained = Motion { linear, angular: Vec3::splat(F::one() / (F::one() + h * angular_damping)) }.scatter();
        (self.max_speeds, self.turned) = ([max_linear.store(), max_angular.store()], Vec3::default());
        let is_gyroscopic = gyroscopic.load::<F>().is_gt(F::zero()) & !is_isotropic;
        let ratios = Vec3::new(moments.y / moments.x, F::one(), moments.y / moments.z);
        self.ratios = Vec3::select(is_gyroscopic, ratios, Vec3::splat(F::one())).store();
        self.rotation = Quat::select(is_gyroscopic, principal, rotation).store();
        self.first_rotation = self.rotation;
        self.to_body = Quat::select(is_gyroscopic, axes.inverse(), Quat::broadcast(Quat::IDENTITY)).store();
        self.is_gyroscopic = is_gyroscopic.any();
        let allowed = thickness * F::splat(2.0 * THIN_SHARE);
        (self.straying, self.strayed) = ((swing.load::<F>() * allowed.recip_or_zero()).store(), 0);
        has_anisotropic
    }

    #[inline(always)]
    fn accelerate<F: Lanes>(
        &self,
        states: &mut [State; LANES],
        unconstrained: &mut [F8; LANES],
        repeat_impulses: bool,
    ) {
        for lane in 0..LANES {
            let record = &mut states[lane].0[Quantity::Velocity as usize];
            let free = (record.load::<F>() + self.gains[lane].load()) * self.retained[lane].load();
            let warm = if repeat_impulses { free + (record.load::<F>() - unconstrained[lane].load()) } else { free };
            (*record, unconstrained[lane]) = (warm.store(), free.store());
        }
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
        let (h, solved) = (F::splat(h), read_bundle::<F>(states, Quantity::Velocity));
        let is_too_fast = self.is_too_fast(solved);
        let velocity = if is_too_fast { self.limited(solved) } else { solved };
        let before = read_bundle::<F>(states, Quantity::Displacement);
        let (shifted, moved) = (before.angular - self.turned.load(), before + velocity * h);
        write_bundle(states, Quantity::Displacement, moved);
        self.turned = moved.angular.store();
        self.strayed |= (moved.angular.length_squared() * self.straying.load()).is_gt(F::one()).bits();

        let (mut rotation, mut spin) = (self.rotation.load::<F>(), velocity.angular);
        if !shifted.length_squared().is_eq(F::zero()).all() {
            (rotation, spin) = self.shifted(rotation, spin, shifted);
        }
        if self.is_gyroscopic {
            let (turned, wobbled) = turn_freely(rotation, spin, self.ratios.load(), h);
            (rotation, spin) = (turned, Vec3::select(self.keeps_spin::<F>(), spin, wobbled));
        } else {
            rotation = (turn_by(spin * h) * rotation).normalized();
        }
        self.rotation = rotation.store();
        if self.is_gyroscopic || is_too_fast {
            let velocity = Motion { linear: velocity.linear, angular: spin };
            *unconstrained = (Motion::gather(unconstrained.each_ref()) + (velocity - solved)).scatter();
            write_bundle(states, Quantity::Velocity, velocity);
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

    /// The rotations have whatever pushing out has added.
    #[inline(always)]
    fn finish<F: Lanes>(&self, states: &[State; LANES]) -> Outcome<F> {
        let Motion { linear: translation, angular: turn } = read_bundle::<F>(states, Quantity::Displacement);
        let Motion { linear: linear_velocity, angular } = self.limited(read_bundle::<F>(states, Quantity::Velocity));
        let (rotation, angular_velocity) = self.shifted(self.rotation.load(), angular, turn - self.turned.load());
        let rotation = (rotation * self.to_body.load()).normalized();
        Outcome { linear_velocity, angular_velocity, translation, turn, rotation }
    }
}
