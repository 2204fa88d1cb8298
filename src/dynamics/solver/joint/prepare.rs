//! Turns eight joints into a bundle.

use super::bundle::Frames;
use super::{JointBundle, JointRow, JointScope};
use crate::base::math::{Pose, Position, Quat, Vec3};
use crate::base::simd::{F8, LANES, Lanes, Mask};
use crate::dynamics::solver::SolverOutput;
use crate::dynamics::solver::context::SolveContext;
use crate::dynamics::solver::records::{Motion, Quantity, SharedRecords};
use crate::dynamics::tolerances::{STALL_TIME, TAKE_UP_SPEED};
use crate::state::body::Bodies;
use crate::state::joint::{Joint, JointHeader, RowDef, body_at};

/// One end of a joint: a centre of mass, the body's rotation, and the arm to the anchor in the body's axes.
#[inline(always)]
fn end_of(bodies: &Bodies, body: u32, frame: &Pose) -> (Position, Quat, Vec3) {
    match body_at(bodies, body) {
        None => (frame.position, Quat::IDENTITY, Vec3::ZERO),
        // A static body may be vast, and its centre too far off for floats.
        Some(body) if body.is_static() => {
            (body.pose().apply(frame.position.to_f32()), body.pose().rotation, Vec3::ZERO)
        }
        Some(body) => (body.center, body.pose().rotation, frame.position.to_f32() - body.mass.center),
    }
}

#[inline(always)]
fn transpose<F: Lanes>(records: &[F8; LANES]) -> [F; LANES] {
    F::gather(records.each_ref())
}

impl Frames {
    #[inline(always)]
    fn set_lane(&mut self, lane: usize, header: &JointHeader, joint: &Joint) {
        let gauge = joint.gauge.as_deref().copied().unwrap_or_default();
        for side in 0..2 {
            self.first[side].set_lane(lane, joint.frames[side].rotation);
            self.gauge.cone_center[side].0[lane] = gauge.cone_center[side];
            self.gauge.cone_scale[side].0[lane] = gauge.cone_scale[side];
        }
        for part in 0..4 {
            self.gauge.slerp_target[part].0[lane] = gauge.slerp_target[part];
        }
        self.gauge.distance_axes.set_lane(lane, gauge.distance_axes);
        self.moves_targets.0[lane] = joint.has_moving_targets.into();
        (self.twist.0[lane], self.counts_turns.0[lane]) = (joint.twist, header.pattern.counts_turns().into());
    }
}

impl JointBundle {
    #[inline(always)]
    pub(super) fn prepare<F: Lanes>(&mut self, rows: &mut [JointRow], scope: &JointScope) {
        let JointScope { stored: (bodies, results), context, .. } = *scope;
        if self.is_breakable {
            *self.strength = Default::default();
        }
        self.targets_move = false;
        let (mut ends, mut point_rows) = ([[F8::ZERO; LANES]; 2], [F8::ZERO; LANES]);
        for lane in 0..usize::from(self.lanes) {
            // SAFETY: one lane at a time.
            let (header, joint) = unsafe { self.joint(lane, results) };
            let a = end_of(bodies, header.bodies[0], &joint.frames[0]);
            let b = end_of(bodies, header.bodies[1], &joint.frames[1]);
            for (side, (_, q, arm)) in [a, b].into_iter().enumerate() {
                ends[side][lane] = F8([q.x, q.y, q.z, q.w, arm.x, arm.y, arm.z, joint.stalled_time]);
            }
            let (offset, force) = (b.0.relative_to(a.0), joint.point_force);
            point_rows[lane] = F8([
                offset.x,
                offset.y,
                offset.z,
                joint.has_point_constraint.into(),
                force.x,
                force.y,
                force.z,
                joint.shown_gap,
            ]);
            if !rows.is_empty() {
                self.frames.set_lane(lane, header, joint);
                self.targets_move |= joint.has_moving_targets;
            }
            for kind in 0..if self.is_breakable { 2 } else { 0 } {
                self.strength.budgets[kind].0[lane] = joint.strength[kind] * context.tuning.dt;
            }
        }
        let mut stalled = F::zero();
        for side in 0..2 {
            let [i, j, k, w, x, y, z, time] = transpose::<F>(&ends[side]);
            stalled = time;
            let rotation = Quat::new(i, j, k, w);
            self.first_arms[side] = rotation.rotate(Vec3::new(x, y, z)).store();
            if !rows.is_empty() {
                self.frames.first[side] = (rotation * self.frames.first[side].load()).store();
            }
        }
        let [x, y, z, has_point, u, v, w, shown] = transpose::<F>(&point_rows);
        (self.first_offset, self.has_point) = (Vec3::new(x, y, z).store(), has_point.store());
        self.point_impulse = (Vec3::new(u, v, w) * F::splat(context.h)).store();
        (self.total, self.owed_spin, self.widest) = Default::default();
        if !rows.is_empty() {
            self.frames.owed_impulse = Vec3::default();
        }

        self.set_masses::<F>(scope.bodies);
        for (row, (bit, coordinate)) in rows.iter_mut().zip(self.pattern.rows()) {
            row.coordinate = coordinate;
            self.prepare_row::<F>(row, bit, results, context.h);
        }
        self.move_targets::<F>(rows, context.h - context.tuning.dt);
        let velocity = self.gather::<F>(scope.bodies, Quantity::Velocity);
        self.measure::<F>(rows, &velocity, scope);
        for side in 0..if context.is_direct { 2 } else { 0 } {
            self.turning_inertias[side] = self.turning_inertia::<F>(side, scope.bodies).store();
        }
        self.set_curvature::<F>(&velocity, context.h);
        let Motion { linear, angular } = self.impulse::<F>(rows);
        self.first_load = [linear.length().store(), angular.length().store()];
        self.hide_displacement::<F>(rows, [shown, stalled], context);
        if !context.is_direct {
            self.adopt::<F>(rows, scope.bodies);
        }
    }

    #[inline(always)]
    fn set_masses<F: Lanes>(&mut self, bodies: &SharedRecords) {
        let (first, second) = (
            bodies.responses::<F>(&self.slots[0]).inverse_mass.linear,
            bodies.responses::<F>(&self.slots[1]).inverse_mass.linear,
        );
        self.inverse_masses.set(first, second);
    }

    #[inline(always)]
    fn prepare_row<F: Lanes>(&self, row: &mut JointRow, bit: usize, results: &SolverOutput, h: f32) {
        let (mut firsts, mut seconds) = ([&F8::ZERO; LANES], [&F8::ZERO; LANES]);
        for lane in 0..usize::from(self.lanes) {
            // SAFETY: one lane at a time.
            let (header, joint) = unsafe { self.joint(lane, results) };
            if let Some(place) = header.pattern.find(bit) {
                [firsts[lane], seconds[lane]] = joint.rows[place].records().each_ref();
            }
        }
        let (h, [low, high, force, presence, friction, curvature, raised, lowered]) = (F::splat(h), F::gather(firsts));
        let is_stopped = low.is_gt(F::splat(RowDef::NO_STOPS[0])) | high.is_lt(F::splat(RowDef::NO_STOPS[1]));
        row.has_stops = (is_stopped & presence.is_gt(F::zero())).any();
        (row.stops, row.presence) = ([low.store(), high.store()], presence.store());
        // Until the value is known, `goals` hold how far the host has moved the stops, and `hidden` what was shown.
        (row.curvature, row.goals) = ((curvature * h).store(), [(-raised).store(), lowered.store()]);
        (row.impulse, row.friction) = ((force * h).store(), (friction * h).store());

        let [low, high, stiffness, damping, per_mass, speed, max_force, shown] = F::gather(seconds);
        row.hidden = shown.store();
        row.has_spring = (stiffness + damping).is_gt(F::zero()).any();
        (row.rest, row.per_mass, row.speed) = ([low.store(), high.store()], per_mass.store(), speed.store());
        (row.stiffness, row.damping) = ((stiffness * h * h).store(), (damping * h).store());
        row.max_impulse = (max_force * h).store();
    }

    /// A spring is shown the gap that it ended the last step with, and a little more. Anything beyond that came from
    /// elsewhere, and would give speed. Pushing out closes it, or failing that the spring does, bit by bit.
    #[inline(always)]
    fn hide_displacement<F: Lanes>(&mut self, rows: &mut [JointRow], [shown, stalled]: [F; 2], context: &SolveContext) {
        let (tuning, scale) = (context.tuning, F::splat(context.shown_share()));
        let more = if context.is_direct { 0.0 } else { TAKE_UP_SPEED * tuning.length_scale * tuning.dt };
        // The force that this adds is the same at any multiplier. Otherwise a rise of effort would break welds.
        let more = (F::splat(more) * scale).masked(stalled.is_lt(F::splat(STALL_TIME)));
        let gap = self.gap.load::<F>() * self.has_point.load::<F>();
        let hidden = gap - gap.capped(shown * scale + more);
        self.hidden = hidden.store();
        self.gap = (self.gap.load() - hidden).store();
        self.first_offset = (self.first_offset.load() - hidden).store();
        for row in rows {
            let (per_length, outside) = (F::splat(row.per_length(context)), row.outside::<F>());
            let reach = F::splat(tuning.push_out_speed * tuning.dt) * per_length;
            let reeled =
                outside.within(row.goals[0].load::<F>().at_least(-reach), row.goals[1].load::<F>().at_most(reach));
            let shown = row.hidden.load::<F>() * scale + more * per_length;
            row.hidden = (outside - (outside - reeled).within(-shown, shown)).store();
            row.reel = (reeled * F::splat(1.0 / tuning.dt)).store();
        }
    }
}

impl JointRow {
    /// Turns the world's slop and push-out speed into the row's units. An angle is measured at a typical body's rim.
    #[inline(always)]
    pub(super) fn per_length(&self, context: &SolveContext) -> f32 {
        if self.coordinate.is_angular() { 2.0 / context.tuning.length_scale } else { 1.0 }
    }
}
