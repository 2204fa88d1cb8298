//! What follows the substeps: telling how well the joints held, writing back to them, and pushing them into place.

use super::measure::turning_response;
use super::{JointBundle, JointRow, JointScope, joint_softness};
use crate::base::math::Vec3;
use crate::base::simd::Mask;
use crate::base::simd::{F8, LANES, Lanes, Real};
use crate::dynamics::island::Demand;
use crate::dynamics::solver::context::SolveContext;
use crate::dynamics::solver::error::IslandLanes;
use crate::dynamics::solver::records::{Motion, Quantity, SharedRecords};
use crate::dynamics::tolerances::{
    CLOSED_GAPS, JOINTED_TURN, LOAD_GROWTH, LOAD_LAG, LOAD_SWING, NOTICED_DISPLACEMENT, SHORTEST_JOINT, WELDED_BUCKLING,
};

impl JointBundle {
    /// Tells each lane's island how far its joint has given under its load; see `solver::error`.
    #[inline(always)]
    pub(super) fn assess<F: Lanes>(&mut self, rows: &mut [JointRow], scope: &JointScope) {
        let (context, last) = (scope.context, self.impulse::<F>(rows));
        let mean = self.total.load::<F>() * F::splat(1.0 / context.substeps as f32);
        let [force, torque] = [last.linear.length(), last.angular.length()];
        let length = self.arms[0].load::<F>().length() + self.arms[1].load::<F>().length();
        let length = length.at_least(F::splat(SHORTEST_JOINT * context.tuning.length_scale));
        let load = force + torque / length;
        let first_load = self.first_load[0].load::<F>() + self.first_load[1].load::<F>() / length;
        let lasting = (first_load * load.recip_or_zero() * F::splat(LOAD_GROWTH)).at_most(F::one());
        let islands = context.errors.islands::<F>(&self.slots, force * lasting, context).of_joints();
        let [gap, bend] = self.errors(rows, last, mean, context);
        // A bend moves the load by its lever, which can be no longer than the island.
        let lever = (torque * force.recip_or_zero()).within(length * F::splat(0.5), length * islands.bodies);
        let error = (gap.at_least(bend * lever) / islands.gap_tolerance(length, context.tuning))
            .at_least(self.straightening(force, scope) / islands.leniency())
            .at_least(self.buckling(rows, (last.linear, length), &islands, context));
        // Only the direct solver closes a whole chain at once, so it is kept on for that, though the load be off.
        let (hidden, closed) = (self.hidden.load::<F>().length(), islands.gap_tolerance(length, context.tuning));
        let is_closing = hidden.is_gt(closed * F::splat(CLOSED_GAPS[usize::from(context.is_direct)]));
        let closing = F::splat(Demand::DIRECT / (context.multiplier * context.multiplier) as f32).masked(is_closing);
        let error = (error * lasting).at_least(closing).at_least(self.whirling(scope));
        let [opening, overturn] = self.opening::<F>(rows);
        let opened = (opening.at_least(bend * lever) / islands.blow_tolerance(length, context.tuning))
            .at_least(overturn / islands.turn_tolerance());
        context.errors.report(&islands, [opened, error], false, context);
        let response = self.inverse_masses.sum::<F>().trace();
        self.scale_impulses(rows, islands.lasting_share([first_load, load], response, context));
    }

    /// How far the point constraint or a linear row is out, and how far an angular one is.
    #[inline(always)]
    fn opening<F: Lanes>(&self, rows: &[JointRow]) -> [F; 2] {
        let mut widest = [self.widest.load::<F>().sqrt() * self.has_point.load(), F::zero()];
        for row in rows {
            let widest = &mut widest[usize::from(row.coordinate.is_angular())];
            *widest = widest.at_least(row.above::<F>(1)).at_least(-row.above::<F>(0));
        }
        widest
    }

    /// How far the joint is open, and bent. A blow is a great load that leaves no gap, and a joint that was made out of
    /// place has a gap without load, so each counts only as far as the other bears it out.
    #[inline(always)]
    fn errors<F: Lanes>(&self, rows: &[JointRow], last: Motion<F>, mean: Motion<F>, context: &SolveContext) -> [F; 2] {
        let compliance = F::splat(joint_softness(context).compliance);
        let sag = self.response(last) * compliance * F::splat(if context.is_direct { 1.0 } else { LOAD_LAG });
        // The direct solver leaves no gap. It tells what the passes would, by the lasting part of the load.
        let lasting = context.is_direct.then_some(self.response(mean) * compliance);
        let gap = match &lasting {
            Some(lasting) => lasting.linear,
            None => self.gap.load() + self.hidden.load(),
        };
        let mut errors =
            [sag.linear.length_squared().at_most(gap.length_squared()).sqrt() * self.has_point.load(), F::zero()];
        for row in rows {
            let outside = row.outside::<F>();
            let gap = match &lasting {
                Some(lasting) => row.along(lasting).masked(!outside.is_eq(F::zero())),
                None => outside,
            };
            let kind = usize::from(row.coordinate.is_angular());
            errors[kind] = row.along(&sag).abs().at_most(gap.abs()).at_least(errors[kind]);
            if row.has_spring {
                errors[kind] = errors[kind].at_least(row.shortfall(context));
            }
        }
        errors
    }

    /// A column of welds has no error until it leans, and then it is too late. By Greenhill's formula it stands while
    /// c P H² / l is under 7.8, where each gives by c for a unit torque, and the lowest bears P.
    #[inline(always)]
    fn buckling<F: Lanes>(
        &self,
        rows: &[JointRow],
        (impulse, length): (Vec3<F>, F),
        islands: &IslandLanes<F>,
        context: &SolveContext,
    ) -> F {
        let (mut locks, mut response) = (F::zero(), F::zero());
        let inverse_inertia = self.inverse_inertia[0].load::<F>() + self.inverse_inertia[1].load::<F>();
        for row in rows.iter().filter(|row| row.coordinate.is_angular()) {
            let (direction, is_lock) = (row.direction.load::<F>(), row.stops[0].load::<F>().is_eq(row.stops[1].load()));
            locks += row.presence.load::<F>().masked(is_lock);
            response = response.at_least(direction.dot(inverse_inertia * direction));
        }
        let is_weld = locks.is_gt(F::splat(2.5));
        if !is_weld.any() {
            return F::zero();
        }
        let up = Vec3::<F>::broadcast(context.tuning.up);
        let apart = (self.arms[0].load::<F>() - self.arms[1].load::<F>()).dot(up);
        let pressure = (impulse.dot(up) * apart / length).at_least(F::zero());
        // The load is taken as that of a column of bodies like its own, up to the island's height, since an effort that
        // followed every swing of the load would pump it.
        let per_length = F::splat(6.0 * context.tuning.gravity.length() * context.h)
            / (self.inverse_masses.sum::<F>().trace() * length);
        let tall = (pressure * F::splat(LOAD_SWING) * per_length.recip_or_zero()).at_most(islands.height);
        let compliance = response * F::splat(joint_softness(context).compliance / WELDED_BUCKLING);
        (compliance * per_length * tall * tall * tall / length).masked(is_weld)
    }

    /// The square of its bodies' turn in one substep, in tolerances. Near a whole turn, no joint can follow them.
    #[inline(always)]
    fn whirling<F: Lanes>(&self, scope: &JointScope) -> F {
        let ([a, b], scale) = (self.gather::<F>(scope.bodies, Quantity::Velocity), scope.context.h / JOINTED_TURN);
        a.angular.length_squared().at_least(b.angular.length_squared()) * F::splat(scale * scale)
    }

    /// h² F r / I: the square of the phase, in one substep, of a body being pulled straight. Past 1 it overshoots.
    #[inline(always)]
    fn straightening<F: Lanes>(&self, impulse: F, scope: &JointScope) -> F {
        let mut rate = F::zero();
        for side in 0..2 {
            rate = (self.first_arms[side].load::<F>().length() / self.turning_inertia::<F>(side, scope.bodies))
                .at_least(rate);
        }
        impulse * rate * F::splat(0.5 * scope.context.h)
    }

    /// At most the inertia that a body has against being pulled straight. A link can turn about its middle, but a body
    /// with one joint cannot turn without swinging on it.
    #[inline(always)]
    pub(super) fn turning_inertia<F: Lanes>(&self, side: usize, bodies: &SharedRecords) -> F {
        let (arm, mut is_end) = (self.first_arms[side].load::<F>().length(), F8::ZERO);
        for lane in 0..LANES {
            is_end.0[lane] = f32::from(bodies.joints_on(self.slots[side][lane]) == 1);
        }
        let across =
            turning_response::<F>(self.inverse_inertia[side].load(), self.arms[side].load::<F>().normalized()).trace();
        let mass = F::splat(3.0) * self.inverse_masses.sum::<F>().trace().recip_or_zero();
        F::one() / across + F::splat(0.5) * is_end.load::<F>() * mass * arm * arm
    }

    /// Returns whether any joint needs pushing into place.
    #[inline(always)]
    pub(super) fn store<F: Lanes>(&mut self, rows: &mut [JointRow], scope: &JointScope) -> bool {
        let JointScope { stored: (_, results), context, .. } = *scope;
        let (kept, rate) = (1.0 - context.tuning.trust, context.tuning.trust / context.h);
        let point_force = (self.point_impulse.load::<F>() * F::splat(rate)).store();
        let mean = (self.total.load::<F>() * F::splat(1.0 / context.tuning.dt)).store();
        let displacement = self.set_goals::<F>(rows, scope.bodies, context);
        let displacements =
            displacement.masked(displacement.is_gt(F::splat(NOTICED_DISPLACEMENT * context.tuning.slop))).store();
        let square = if context.is_direct { 0.0 } else { (context.multiplier * context.multiplier) as f32 };
        let shown_gaps = (self.gap.load::<F>().length() * F::splat(square)).store();
        for lane in (0..self.lanes.into()).filter(|&lane: &usize| context.errors.accepts(self.slots.map(|it| it[lane])))
        {
            // SAFETY: one lane at a time.
            let (header, joint) = unsafe { self.joint(lane, results) };
            joint.point_force = joint.point_force * kept + point_force.lane(lane);
            (joint.force, joint.torque) = (mean.linear.lane(lane), mean.angular.lane(lane));
            joint.shown_gap = shown_gaps.0[lane];
            joint.note_displacement(displacements.0[lane], context.tuning.dt);
            header.has_broken = self.is_breakable && self.strength.has_broken.0[lane] > 0.0;
            if header.pattern.0 != 0 {
                joint.twist = self.frames.twist.0[lane];
                for (stored, (bit, _)) in joint.rows.iter_mut().zip(header.pattern.rows()) {
                    let row = &rows[self.pattern.find(bit).unwrap_or(0)];
                    stored.force = stored.force * kept + row.impulse.0[lane] * rate;
                    stored.curvature = stored.curvature * kept + row.curvature.0[lane] * rate;
                    let value = row.value.0[lane] - row.hidden.0[lane];
                    stored.shown = (value - value.within(stored.stops[0], stored.stops[1])).abs() * square;
                    stored.tightened = [0.0; 2];
                }
            }
        }
        displacements != F8::ZERO
    }

    /// Each goal is the relative displacement so far, less as much of the joint's own as one step may take back.
    /// Returns how far each joint is out of place.
    #[inline(always)]
    fn set_goals<F: Lanes>(&mut self, rows: &mut [JointRow], bodies: &SharedRecords, context: &SolveContext) -> F {
        let moved = self.relative(&self.gather(bodies, Quantity::Displacement));
        let reach = context.tuning.push_out_speed * context.tuning.dt;
        // The direct solver has no springs to leave anything to.
        let displacement = self.hidden.load::<F>()
            + self.gap.load() * (self.has_point.load::<F>() * F::splat(context.is_direct.into()));
        let mut sum = displacement.length();
        self.goal = (moved.linear - displacement.capped(F::splat(reach))).store();
        for index in 0..rows.len() {
            let (outside, hidden) = (rows[index].outside::<F>(), rows[index].hidden.load::<F>());
            let displacement = if context.is_direct {
                outside
            } else {
                hidden.within(outside.at_most(F::zero()), outside.at_least(F::zero()))
            };
            sum += displacement.abs();
            let row = &mut rows[index];
            let (reach, value) = (F::splat(reach * row.per_length(context)), row.value.load::<F>());
            let goal = row.along(&moved) - displacement.within(-reach, reach);
            let room = [
                (row.stops[0].load::<F>() - value).at_most(F::zero()),
                (row.stops[1].load::<F>() - value).at_least(F::zero()),
            ];
            let moves = F::splat(f32::from(index >= self.pattern.locks()));
            row.goals = [(goal + room[0] * moves).store(), (goal + room[1] * moves).store()];
        }
        sum
    }

    /// Works on displacements, so that a joint that starts out of place closes without giving speed, and so that it
    /// stays closed while contacts push its bodies out of overlap.
    #[inline(always)]
    pub(super) fn push_out<F: Lanes>(&mut self, rows: &mut [JointRow], scope: &JointScope) {
        let moved = self.gather::<F>(scope.bodies, Quantity::Displacement);
        let (point, mut relative) = self.hold_point(self.relative(&moved), self.goal.load());
        for row in rows.iter_mut() {
            let along = row.along(&relative);
            row.push(&mut relative, (along.within(row.goals[0].load(), row.goals[1].load()) - along) * row.mass.load());
        }
        let mut push = self.substitute(rows, point).1;
        if self.is_breakable {
            push = push * (F::one() - self.strength.has_broken.load());
        }
        self.scatter(scope.bodies, Quantity::Displacement, self.apply(moved, push));
    }
}
