//! Moves overlapping bodies apart, leaving their velocities alone.

use super::ContactScope;
use super::bundle::{ABSENT, ContactBundle, ContactRow};
use super::solve::load_of;
use crate::base::math::Vec3;
use crate::base::simd::{Lanes, Mask, Real};
use crate::dynamics::solver::context::SolveContext;
use crate::dynamics::solver::records::{Motion, Quantity};
use crate::dynamics::tolerances::{BURIED_DEPTH, LIFT_LEFT_OUT, PUSH_PASSES, PUSH_SHARE, PUSH_TARGET, UPRIGHT_COSINE};
use crate::state::contact::MAX_POINTS;

/// How far a point that lies `overlap` deeper than its load explains should move out in one pass, or may move in.
/// Many pushes can add up to more than one may give, so a floor gives back at once what the step has `sunk` into it.
#[inline(always)]
pub(super) fn wanted_push<T: Real>(overlap: T, sunk: T, slop: T, context: &SolveContext) -> T {
    let reach = T::splat(context.tuning.push_out_speed * context.tuning.dt / PUSH_PASSES as f32);
    let excess = overlap - slop * T::splat(PUSH_TARGET);
    (excess * T::splat(PUSH_SHARE)).at_most(reach).at_least(sunk).at_most(excess)
}

impl ContactBundle {
    #[inline(always)]
    pub(super) fn push_out<F: Lanes>(&mut self, rows: &mut [ContactRow], scope: &ContactScope) {
        let (context, none) = (scope.context, [F::zero(); MAX_POINTS]);
        let (slop, compliance, is_firm) =
            (self.slop::<F>(context), self.sag_compliance::<F>(context), self.is_firm::<F>(context));
        let both_move = self.stiffening.load::<F>().is_eq(F::one());
        let mut motion = self.gather::<F>(scope.bodies, Quantity::Displacement);
        let (moved, mut slacks, mut deepest) = (self.along(rows, &motion), none, F::zero());
        for index in 0..rows.len().min(MAX_POINTS) {
            let overlap = -rows[index].separation(moved[index]) - rows[index].sag(compliance);
            slacks[index] =
                -wanted_push(overlap, (-moved[index]).at_least(F::zero()).masked(!both_move), slop, context);
            deepest = deepest.at_least(overlap);
        }
        let is_deep = deepest.is_gt(slop) & is_firm;
        if is_deep.any() {
            for slack in &mut slacks {
                *slack = F::select(is_deep, *slack, F::splat(ABSENT));
            }
            let pushes = self.solve_points(rows, &slacks, &none, none);
            let is_buried = deepest.is_gt(F::splat(BURIED_DEPTH * context.tuning.slop)) & both_move;
            self.press(rows, &mut motion, &pushes);
            self.hold_down(&mut motion, load_of(rows, &pushes).impulse.masked(is_buried), scope);
            self.scatter(scope.bodies, Quantity::Displacement, motion);
        }
    }

    /// Takes the lift out of a push along the normal, or a heap would rise into a tower and come crashing down.
    ///
    /// If both bodies are falling, the lower makes way in the upper's stead. If not, it may have a floor under it, and
    /// they part sideways. A push that is all but upright has no other way out, and keeps its lift.
    #[inline(always)]
    fn hold_down<F: Lanes>(&self, [a, b]: &mut [Motion<F>; 2], pushed: F, scope: &ContactScope) {
        let (tuning, velocity) = (scope.context.tuning, self.gather::<F>(scope.bodies, Quantity::Velocity));
        let down = Vec3::<F>::broadcast(-tuning.up);
        let slope = self.normal.load().dot(down);
        let lift = (pushed * slope).masked(slope.abs().is_lt(F::splat(UPRIGHT_COSINE)));
        let speed = velocity[0].linear.dot(down).at_most(velocity[1].linear.dot(down));
        let are_falling = speed.is_gt(F::splat(0.5 * tuning.gravity.length() * tuning.dt));
        let left_out = lift * F::splat(LIFT_LEFT_OUT);
        a.linear += self.inverse_masses.change(0, down * F::select(are_falling, lift.abs(), left_out));
        b.linear += self.inverse_masses.change(1, down * F::select(are_falling, lift.abs(), -left_out));
    }
}
