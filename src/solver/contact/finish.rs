//! What follows the substeps: pushing out of overlap, bouncing, and writing back to the patches.

use super::prepare::gather;
use super::solve::Walk;
use super::{Bundle, Row};
use crate::contact::{MAX_POINTS, Patch};
use crate::math::Vec3;
use crate::simd::{F8, LANES, Lanes, Mask};
use crate::solver::Results;
use crate::solver::records::{Field, Motion, SharedRecords};
use crate::solver::workspace::{PUSH_PASSES, Stage};

/// Pushing out aims at this share of the slop, so that it does arrive within it.
const PUSH_TARGET: f32 = 0.5;
/// The share of its error that a row corrects in one pass. More would tip a face that rests on four points.
const PUSH_SHARE: f32 = 0.5;
/// In slops: dynamic bodies this deep in each other are parted without lifting either; see [`Bundle::hold_down`].
const BURIED: f32 = 4.0;
/// The share of a slanting push's lift that is left out between bodies that rest on something.
const LIFT_LEFT_OUT: f32 = 0.9;
/// Enough for the four points of a flat landing to agree, so that it does not set the body spinning.
const BOUNCE_ITERATIONS: usize = 8;

impl Row {
    #[inline(always)]
    fn first_separation<F: Lanes>(&self) -> F {
        self.start.load::<F>() - self.hidden.load()
    }

    /// The depth that the row's load does not explain. Zero in a lane without the point.
    #[inline(always)]
    fn overlap<F: Lanes>(&self, separation: F, give: F) -> F {
        let mass = self.mass.load::<F>();
        (-separation - self.impulse.load::<F>() * give / mass).masked(mass.is_gt(F::zero()))
    }
}

impl Bundle {
    /// Works on displacements, so that bodies that were made inside each other part without gaining any speed.
    #[inline(always)]
    pub(super) fn push_out<F: Lanes>(&mut self, rows: &mut [Row], bodies: &SharedRecords, stage: &Stage) {
        let (slop, give) = (F::splat(stage.tuning.slop), self.give::<F>(stage));
        let reach = F::splat(stage.tuning.push_out_speed * stage.tuning.dt / PUSH_PASSES as f32);
        // A contact whose impulse is limited is meant to give way.
        let is_firm = self.max_impulse.load::<F>().is_ge(F::splat(f32::MAX / stage.substeps as f32));
        let both_move = self.stiffening.load::<F>().is_eq(F::one());
        let mut walk = Walk::<F>::new(self, bodies, Field::Displacement);
        let (mut goals, mut deepest) = ([F::zero(); MAX_POINTS], F::zero());
        for index in 0..rows.len() {
            let moved = walk.along(&rows[index]);
            let overlap = rows[index].overlap(rows[index].first_separation::<F>() + moved, give);
            let is_deep = overlap.is_gt(slop) & is_firm;
            let excess = overlap - slop * F::splat(PUSH_TARGET);
            // Many pushes can add up to more than `reach`, so a floor gives back at once all that the step has lost.
            let sunk = (-moved).at_most(excess).masked(!both_move);
            let wanted = (excess * F::splat(PUSH_SHARE)).at_most(reach).at_least(sunk);
            goals[index] = F::select(is_deep, moved + wanted, F::splat(f32::MIN));
            deepest = deepest.at_least(overlap.masked(is_deep));
        }
        if deepest.is_gt(F::zero()).any() {
            for index in 0..rows.len() {
                let row = &rows[index];
                walk.apply(self, row, (goals[index] - walk.along(row)).at_least(F::zero()) * row.mass.load());
            }
            let pushed = walk.pushed.masked(deepest.is_gt(slop * F::splat(BURIED)) & both_move);
            self.hold_down(&mut walk.motion, pushed, bodies, stage);
            self.scatter(bodies, Field::Displacement, walk.end(self));
        }
    }

    /// Takes the lift out of a push along the normal, or a heap would rise into a tower and come crashing down.
    ///
    /// If both bodies are falling, the lower makes way in the upper's stead. If not, it may have a floor under it, and
    /// they part sideways. A push that is all but upright has no other way out, and keeps its lift.
    #[inline(always)]
    fn hold_down<F: Lanes>(&self, [a, b]: &mut [Motion<F>; 2], pushed: F, bodies: &SharedRecords, stage: &Stage) {
        const UPRIGHT: f32 = 0.98;
        let (gravity, velocity) = (stage.tuning.gravity, Walk::<F>::new(self, bodies, Field::Velocity).motion);
        let down = Vec3::<F>::broadcast(gravity.normalized());
        let slope = self.normal.load().dot(down);
        let lift = (pushed * slope).masked(slope.abs().is_lt(F::splat(UPRIGHT)));
        let speed = velocity[0].linear.dot(down).at_most(velocity[1].linear.dot(down));
        let are_falling = speed.is_gt(F::splat(0.5 * gravity.length() * stage.tuning.dt));
        let left_out = lift * F::splat(LIFT_LEFT_OUT);
        a.linear += self.inverse_masses.change(0, down * F::select(are_falling, lift.abs(), left_out));
        b.linear += self.inverse_masses.change(1, down * F::select(are_falling, lift.abs(), -left_out));
    }

    /// Sets the speed at which the bodies part so that the energy is right wherever in the step they met.
    ///
    /// Under an acceleration `fall`, `u² / 2 + fall * gap` is constant in flight, and e² of it is kept at the surface.
    /// A substep moves by the velocity at its end, so the `u` for which this holds is `fall * h / 2` off the stored one.
    #[inline(always)]
    pub(super) fn bounce<F: Lanes>(&mut self, rows: &mut [Row], bodies: &SharedRecords, stage: &Stage) {
        if !self.bounces {
            return;
        }
        let (restitution, fall) = (self.restitution.load::<F>(), self.fall.load::<F>());
        let (lag, moved) = (fall * F::splat(0.5 * stage.h), Walk::<F>::new(self, bodies, Field::Displacement));
        let mut load = F::zero();
        for row in rows.iter() {
            load += row.total.load();
        }
        let has_hit = load.is_gt(F::zero()) & restitution.is_gt(F::zero());
        let (mut goals, mut masses) = ([F::zero(); MAX_POINTS], [F::zero(); MAX_POINTS]);
        for index in 0..rows.len() {
            let row = &mut rows[index];
            let (before, arrival) = (row.first_separation::<F>(), row.arrival.load::<F>());
            let after = before + moved.along(row);
            let at_surface = (arrival - lag) * (arrival - lag) + (fall + fall) * before;
            let goal =
                (restitution * restitution * at_surface - (fall + fall) * after).at_least(F::zero()).sqrt() + lag;
            let touched = row.total.load::<F>().is_gt(F::zero()) | after.is_lt(F::splat(stage.tuning.slop));
            let bounces = has_hit & touched & arrival.is_lt(F::zero());
            (goals[index], masses[index]) = (goal, row.mass.load::<F>().masked(bounces));
            // The next step must not start by pushing bodies that are already parting.
            row.impulse = row.impulse.load::<F>().masked(!has_hit).store();
        }
        for friction in [&mut self.friction.twist].into_iter().chain(&mut self.friction.impulse) {
            *friction = friction.load::<F>().masked(!has_hit).store();
        }

        let mut walk = Walk::<F>::new(self, bodies, Field::Velocity);
        let max_total = self.max_impulse.load::<F>() * F::splat(stage.substeps as f32);
        for _ in 0..if rows.len() > 1 { BOUNCE_ITERATIONS } else { 1 } {
            for index in 0..rows.len() {
                let (row, old) = (&rows[index], rows[index].total.load::<F>());
                let total = (old + masses[index] * (goals[index] - walk.along(row))).within(F::zero(), max_total);
                walk.apply(self, row, total - old);
                rows[index].total = total.store();
            }
        }
        self.scatter(bodies, Field::Velocity, walk.end(self));
    }

    /// Returns whether any point needs pushing out.
    #[inline(always)]
    pub(super) fn store<F: Lanes>(
        &self,
        rows: &[Row],
        bodies: &SharedRecords,
        results: &Results,
        stage: &Stage,
    ) -> bool {
        let (rate, give, friction) = (F::splat(1.0 / stage.h), self.give::<F>(stage), &self.friction);
        let (moved, mut deepest) = (Walk::<F>::new(self, bodies, Field::Displacement), F::zero());
        let mut points = [[F8::ZERO; LANES]; MAX_POINTS];
        let patches = self.sources(results);
        for index in 0..rows.len() {
            let row = &rows[index];
            let [x, y, z, .., id] = gather::<F>(&patches, Patch::FIRST_POINT + index);
            let separation = row.first_separation::<F>() + moved.along(row);
            let (force, approach) = (row.impulse.load::<F>() * rate, -row.arrival.load::<F>());
            points[index] = F::scatter([x, y, z, separation, force, row.total.load(), approach, id]);
            deepest = deepest.at_least(row.overlap(separation, give));
        }
        let force = friction.in_world::<F>(friction.impulse[0].load(), friction.impulse[1].load()) * rate;
        let rolling = if self.rolls { self.rolling.load() * rate } else { Vec3::zero() };
        let twist = friction.twist.load::<F>() * rate;
        let grips = F::scatter([force.x, force.y, force.z, twist, rolling.x, rolling.y, rolling.z, F::zero()]);
        let totals = friction.in_world::<F>(friction.total[0].load(), friction.total[1].load()).store();
        for lane in 0..usize::from(self.lanes) {
            let patch = self.patch(lane, results);
            patch.tally.friction_impulse = totals.lane(lane);
            let records = patch.records_mut();
            records[Patch::GRIP] = grips[lane];
            for index in 0..rows.len() {
                records[Patch::FIRST_POINT + index] = points[index][lane];
            }
        }
        deepest.is_gt(F::splat(stage.tuning.slop)).any()
    }
}
