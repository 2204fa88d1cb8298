//! Friction in the direct solver: three rows whose impulse is bounded by the load on some others.
//!
//! The impulse is the last substep's less a weight times the slip, scaled down to the bound. The scale is taken from
//! the solution before, which converges on Coulomb's law over rounds and substeps.

use super::row::{JacobianRow, Law, Rule, length};
use crate::base::simd::Real;
use crate::dynamics::tolerances::{SETTLED_FRICTION, SETTLED_PULL, SETTLED_SPEED};
use core::ops::Range;

#[derive(Clone)]
pub(in crate::dynamics::solver) struct FrictionCone {
    /// The first of its three rows.
    pub first: usize,
    pub loads: Range<usize>,
    pub coefficient: f64,
    /// The speeds that count as no slip.
    pub targets: [f64; 3],
    /// Its impulses in the last substep.
    pub last: [f64; 3],
    /// The slip that a unit impulse gives its two bodies alone. Rolling has none, and calls for no other round.
    pub response: Option<f64>,
}

impl FrictionCone {
    fn load(&self, rows: &[JacobianRow]) -> f64 {
        rows[self.loads.clone()].iter().map(|row| row.impulse.at_least(0.0)).sum()
    }

    fn impulse_and_slip(&self, rows: &[JacobianRow]) -> [f64; 2] {
        let own = &rows[self.first..self.first + 3];
        let slips = own.iter().zip(self.targets).map(|(row, target)| row.speed - target);
        [length(own.iter().map(|row| row.impulse)), length(slips)]
    }

    /// Whether the last solution is far from the contact's law. Unless it `may_engage`, only pulling counts.
    pub(super) fn is_far_out(&self, rows: &[JacobianRow], may_engage: bool) -> bool {
        let Some(response) = self.response else { return false };
        let (load, points) = (self.load(rows), &rows[self.loads.clone()]);
        let pull: f64 = points.iter().map(|row| -row.impulse.at_most(0.0)).sum();
        if (pull - SETTLED_PULL * load) * response > SETTLED_SPEED {
            return true;
        }
        let is_out = |row: &JacobianRow| match row.rule {
            Rule::Point { most, .. } if row.law.weight > 0.0 => row.impulse > most,
            Rule::Point { held, .. } => {
                row.law.offset == 0.0 && (row.speed + SETTLED_SPEED) * held.weight < held.offset
            }
            _ => false,
        };
        let (limit, [impulse, slip]) = (self.coefficient * load, self.impulse_and_slip(rows));
        let is_short = impulse < limit * SETTLED_FRICTION[0] && slip > SETTLED_SPEED;
        may_engage
            && (points.iter().any(is_out)
                || is_short
                || (impulse - limit * SETTLED_FRICTION[1]) * response > SETTLED_SPEED)
    }

    /// `weight` is that with which it sticks.
    pub(super) fn choose(&self, rows: &mut [JacobianRow], weight: f64) {
        let (limit, own) = (self.coefficient * self.load(rows), self.first..self.first + 3);
        let stuck: [Law; 3] =
            core::array::from_fn(|axis| Law::holding(self.targets[axis], weight).plus(self.last[axis]));
        let trial = length(rows[own.clone()].iter().zip(stuck).map(|(row, law)| law.offset - weight * row.speed));
        let share = (limit / trial).at_most(1.0).masked(limit > 0.0);
        for (row, law) in rows[own].iter_mut().zip(stuck) {
            row.law = Law { weight: weight * share, offset: law.offset * share };
        }
    }
}
