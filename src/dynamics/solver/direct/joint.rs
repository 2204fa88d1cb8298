//! What the direct solver needs of a joint as a whole: how hard it pulls its bodies straight, and whether it breaks.

use super::body::DirectBody;
use super::row::{JacobianRow, Law, Rule};
use crate::base::math::Vec3;
use crate::base::simd::Real;
use crate::dynamics::tolerances::ROPE_DAMPED_SHARE;
use crate::state::joint::share_borne;
use core::ops::Range;

#[derive(Clone)]
pub(in crate::dynamics::solver) struct DirectJoint {
    pub rows: Range<usize>,
    /// From each centre of mass to its anchor.
    pub arm_lengths: [f64; 2],
    /// At most each body's inertia about any axis across its arm.
    pub turning_inertias: [f64; 2],
    pub rope: Option<Rope>,
    /// The linear and angular impulse that it has given in this step, and the most that it can.
    pub totals: [Vec3<f64>; 2],
    pub budgets: [f64; 2],
    pub has_broken: bool,
}

/// A distance that is held. Two rows across it follow the joint's own.
#[derive(Clone, Copy)]
pub(in crate::dynamics::solver) struct Rope {
    pub row: usize,
    pub length: f64,
    pub mass: f64,
}

impl DirectJoint {
    /// One that pulls no body straight.
    pub fn without_arms(rows: Range<usize>, totals: [Vec3<f64>; 2], budgets: [f64; 2]) -> Self {
        Self {
            rows,
            arm_lengths: [0.0; 2],
            turning_inertias: [f64::INFINITY; 2],
            rope: None,
            totals,
            budgets,
            has_broken: false,
        }
    }

    /// Linear and angular.
    fn impulses(&self, rows: &[JacobianRow]) -> [Vec3<f64>; 2] {
        let mut sums = [Vec3::zero(); 2];
        for row in &rows[self.rows.clone()] {
            let [x, y, z, u, v, w] = row.jacobian[1];
            match [x, y, z] == [0.0; 3] {
                true => sums[1] += Vec3::new(u, v, w) * row.impulse,
                false => sums[0] += Vec3::new(x, y, z) * row.impulse,
            }
        }
        sums
    }

    /// An impulse P at the end of an arm r straightens a body with h² k = h P r, and one along a rope of length l
    /// straightens it with h P / l at each end. Whatever of that is more than the body's own mass becomes damping.
    /// Returns whether a rope had far too little.
    pub(super) fn ask_for_damping(
        &self,
        rows: &mut [JacobianRow],
        bodies: &mut [DirectBody],
        h: f64,
        rigid: f64,
    ) -> bool {
        let Some(first) = rows[self.rows.clone()].first() else { return false };
        let pull = h * self.impulses(rows)[0].length();
        for side in 0..2 {
            if let Some(body) = first.ranks[side].map(|rank| &mut bodies[rank]) {
                body.straightening += pull * self.arm_lengths[side];
                body.turning_inertia = body.turning_inertia.at_most(self.turning_inertias[side]);
            }
        }
        let Some(Rope { row, length, mass }) = self.rope else { return false };
        let wanted = (2.0 * h * rows[row].impulse.abs() * length.recip_or_zero() - mass).within(0.0, rigid);
        let across = &mut rows[self.rows.end..self.rows.end + 2];
        let is_short = wanted > 2.0 * across[0].law.weight + mass;
        across.iter_mut().for_each(|row| row.law = Law::holding((1.0 - ROPE_DAMPED_SHARE) * row.free_speed, wanted));
        is_short
    }

    /// The share of its last impulses that it is strong enough for.
    pub(super) fn share_borne(&self, rows: &[JacobianRow]) -> f64 {
        if self.has_broken || self.budgets == [f64::INFINITY; 2] {
            return 1.0;
        }
        let impulses = self.impulses(rows);
        let share = |kind: usize| share_borne(self.totals[kind], impulses[kind], self.budgets[kind]);
        share(0).at_most(share(1))
    }

    pub(super) fn break_off(&mut self, rows: &mut [JacobianRow], share: f64) {
        self.has_broken = true;
        for row in &mut rows[self.rows.clone()] {
            (row.law, row.rule) = (Law::constant(row.impulse * share), Rule::Given);
        }
    }
}
