//! What follows the substeps: writing back to the joints, and pushing those that are out of place.

use super::measure::{trace, turning_response};
use super::{Bundle, Movers, Row, Softness};
use crate::simd::{F8, Lanes, Mask, Real};
use crate::solver::Results;
use crate::solver::records::{Field, SharedRecords};
use crate::solver::workspace::Stage;

/// The seconds over which a strain is forgotten, so that the substeps do not flicker.
const STRAIN_MEMORY: f32 = 1.0;
/// No joint counts as shorter than this share of the length scale.
const SHORTEST: f32 = 0.1;
/// A bend counts for more in a weld, since in a beam of them each swings all that lies beyond it.
const WELD_WEIGHT: f32 = 8.0;

impl Bundle {
    /// Returns whether any joint needs pushing into place.
    #[inline(always)]
    pub(super) fn store<F: Lanes>(
        &mut self,
        rows: &mut [Row],
        bodies: &SharedRecords,
        results: &Results,
        stage: &Stage,
    ) -> bool {
        let pin_force = (self.pin_impulse.load::<F>() * F::splat(1.0 / stage.h)).store();
        let mean = (self.total.load::<F>() * F::splat(1.0 / stage.tuning.dt)).store();
        let ([stretch, bend], memory) =
            (self.strain::<F>(rows, stage), STRAIN_MEMORY / (STRAIN_MEMORY + stage.tuning.dt));
        let tension = self.tension::<F>(rows, stage).store();
        let displacement = self.set_goals::<F>(rows, bodies, stage);
        let displacements = displacement.store();
        for lane in 0..usize::from(self.lanes) {
            let (link, joint) = self.joint(lane, results);
            (joint.pin_force, joint.force, joint.torque) =
                (pin_force.lane(lane), mean.linear.lane(lane), mean.angular.lane(lane));
            let bend = bend.0[lane] * if link.pattern.is_welded() { WELD_WEIGHT } else { 1.0 };
            joint.note_displacement(displacements.0[lane], stage.tuning.dt);
            link.tension = tension.0[lane].at_least(link.tension * memory);
            link.is_braced = self.is_braced;
            link.strain = stretch.0[lane].at_least(bend).at_least(link.strain * memory);
            if link.pattern.0 != 0 {
                joint.twist = self.frames.twist.0[lane];
                for (stored, (bit, _)) in joint.rows.iter_mut().zip(link.pattern.rows()) {
                    stored.force = self.pattern.find(bit).map_or(0.0, |place| rows[place].impulse.0[lane] / stage.h);
                }
            }
        }
        displacement.is_gt(F::zero()).any()
    }

    /// How far the load would stretch each joint, as a share of its length, and bend it, at the usual substeps.
    #[inline(always)]
    fn strain<F: Lanes>(&self, rows: &[Row], stage: &Stage) -> [F8; 2] {
        let level = stage.stiffness / stage.tuning.stiffness;
        let sag = self.response(self.impulse(rows)) * F::splat(Softness::of(stage).give * level * level);
        let mut strain = [sag.linear.length() * self.pinned.load(), F::zero()];
        for row in rows {
            let kind = usize::from(row.coordinate.is_angular());
            strain[kind] =
                row.along(&sag).abs().masked(!row.impulse.load::<F>().is_eq(F::zero())).at_least(strain[kind]);
        }
        let length = self.arms[0].load::<F>().length() + self.arms[1].load::<F>().length();
        [(strain[0] / length.at_least(F::splat(SHORTEST * stage.tuning.length_scale))).store(), strain[1].store()]
    }

    /// h² F r / I at the usual substeps: the square of the phase, in one of them, of a body being pulled straight.
    #[inline(always)]
    fn tension<F: Lanes>(&self, rows: &[Row], stage: &Stage) -> F {
        let (level, mut rate) = (stage.stiffness / stage.tuning.stiffness, F::zero());
        for side in 0..2 {
            let arm = self.first_arms[side].load::<F>();
            let across = trace(turning_response::<F>(self.inverse_inertia[side].load(), self.arms[side].load()));
            let per_area = self.arms[side].load::<F>().length_squared().recip_or_zero();
            rate = (across * per_area * arm.length()).at_least(rate);
        }
        self.impulse::<F>(rows).linear.length() * rate * F::splat(0.5 * stage.h * level * level)
    }

    /// Each goal is the relative displacement so far, less as much of the joint's own as one step may take back.
    /// Returns how far each joint is out of place.
    #[inline(always)]
    fn set_goals<F: Lanes>(&mut self, rows: &mut [Row], bodies: &SharedRecords, stage: &Stage) -> F {
        let (moved, sag) = (self.relative(&self.gather(bodies, Field::Displacement)), self.sag::<F>(rows, stage));
        let reach = stage.tuning.push_out_speed * stage.tuning.dt;
        let displacement = self.pin_displacement(self.gap.load() + self.hidden.load(), &sag, stage);
        let mut sum = displacement.length();
        self.goal = (moved.linear - displacement.capped(F::splat(reach))).store();
        for index in 0..rows.len() {
            let displacement = self.row_displacement(&rows[index], index, &sag, stage);
            sum += displacement.abs();
            let row = &mut rows[index];
            let (reach, value) = (F::splat(reach * row.per_length(stage)), row.value.load::<F>());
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
    pub(super) fn push_out<F: Lanes>(&mut self, rows: &mut [Row], movers: &Movers, _: &Stage) {
        let moved = self.gather::<F>(movers.bodies, Field::Displacement);
        let (pin, mut relative) = self.hold_pin(self.relative(&moved), self.goal.load());
        for row in rows.iter_mut() {
            let along = row.along(&relative);
            row.push(&mut relative, (along.within(row.goals[0].load(), row.goals[1].load()) - along) * row.mass.load());
        }
        self.scatter(movers.bodies, Field::Displacement, self.apply(moved, self.substitute(rows, pin).1));
    }

    /// Passes a bounce on through the pin and the locks.
    #[inline(always)]
    pub(super) fn hold<F: Lanes>(&mut self, rows: &mut [Row], movers: &Movers, _: &Stage) {
        let velocity = self.gather::<F>(movers.bodies, Field::Velocity);
        let (locks, relative) = (&mut rows[..self.pattern.locks()], self.relative(&velocity));
        let pin = self.hold_locks(locks, relative).0;
        self.scatter(movers.bodies, Field::Velocity, self.apply(velocity, self.substitute(locks, pin).1));
    }
}
