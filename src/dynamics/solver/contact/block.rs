//! Solves the points of a manifold together, so that their order does not tip the body.
//!
//! Impulses λ ≥ 0 leave the speeds s = s₀ + K λ ≥ 0, with λ = 0 wherever s > 0. That is the least of ½ λᵀ K λ + s₀ᵀ λ,
//! which the active-set method finds: solve for the points that push, move toward that solution until an impulse would
//! turn negative, let that point go, and repeat. No move raises the energy, so it is safe to stop at any.

use super::bundle::{ByPoint, ContactBundle, ContactRow, coupling_of};
use crate::base::simd::{Lanes, Mask};
use crate::dynamics::tolerances::BLOCK_REGULARIZATION;

impl ContactBundle {
    /// The impulses that bring `speeds` to zero where they can. `impulses` are those that have been given already.
    /// Each point yields by its `softness` times the speed that the change of its own impulse gives it.
    #[inline(always)]
    pub(super) fn solve_points<F: Lanes>(
        &self,
        rows: &[ContactRow],
        speeds: &ByPoint<F>,
        softness: &ByPoint<F>,
        mut impulses: ByPoint<F>,
    ) -> ByPoint<F> {
        match rows.len() {
            1 => {
                let mass = (rows[0].response.load::<F>() * (F::one() + softness[0])).recip_or_zero();
                impulses[0] = (impulses[0] - speeds[0] * mass).at_least(F::zero());
            }
            2 => self.matrix::<F, 2>(rows, softness).descend(*speeds, &mut impulses),
            3 => self.matrix::<F, 3>(rows, softness).descend(*speeds, &mut impulses),
            _ => self.matrix::<F, 4>(rows, softness).descend(*speeds, &mut impulses),
        }
        impulses
    }

    #[inline(always)]
    fn matrix<F: Lanes, const N: usize>(&self, rows: &[ContactRow], softness: &ByPoint<F>) -> PointMatrix<F, N> {
        let mut entries = [[F::zero(); N]; N];
        for i in 0..N {
            entries[i][i] = rows[i].response.load::<F>() * (F::splat(1.0 + BLOCK_REGULARIZATION) + softness[i]);
            for j in 0..i {
                entries[i][j] = self.couplings[coupling_of(i, j)].load();
                entries[j][i] = entries[i][j];
            }
        }
        PointMatrix(entries)
    }
}

struct PointMatrix<F, const N: usize>([[F; N]; N]);

impl<F: Lanes, const N: usize> PointMatrix<F, N> {
    #[inline(always)]
    fn descend(&self, mut speeds: ByPoint<F>, impulses: &mut ByPoint<F>) {
        let (zero, one) = (F::zero(), F::one());
        let never = one.is_lt(zero);
        let (mut pushes, mut is_unsettled) = ([never; N], never);
        for i in 0..N {
            pushes[i] = impulses[i].is_gt(zero) | speeds[i].is_lt(zero);
            is_unsettled = is_unsettled | pushes[i];
        }
        for _ in 0..=N {
            if !is_unsettled.any() {
                break;
            }
            let change = self.solve_among(&pushes, &speeds);
            let (mut shares, mut share, mut overshoots) = ([one; N], one, never);
            for i in 0..N {
                overshoots = overshoots | (impulses[i] + change[i]).is_lt(zero);
            }
            for i in 0..if overshoots.any() { N } else { 0 } {
                shares[i] = F::select((impulses[i] + change[i]).is_lt(zero), impulses[i] / -change[i], one);
                share = share.at_most(shares[i]);
            }
            let is_cut_short = share.is_lt(one) & is_unsettled;
            let (share, mut has_newcomer) = (share.masked(is_unsettled), never);
            for i in 0..N {
                let mut gain = zero;
                for j in 0..N {
                    gain += self.0[i][j] * change[j];
                }
                speeds[i] += gain * share;
                let lets_go = is_cut_short & shares[i].is_le(share);
                let joins = is_unsettled & !is_cut_short & !pushes[i] & speeds[i].is_lt(zero);
                impulses[i] = (impulses[i] + change[i] * share).at_least(zero).masked(!lets_go);
                (pushes[i], has_newcomer) = (pushes[i] & !lets_go | joins, has_newcomer | joins);
            }
            is_unsettled = is_cut_short | has_newcomer;
        }
    }

    /// The change that stops the chosen points, and is zero at the others, by L D Lᵀ factors.
    #[inline(always)]
    fn solve_among(&self, is_chosen: &[F::Mask; N], speeds: &ByPoint<F>) -> [F; N] {
        let (mut lower, mut change) = (self.0, [F::zero(); N]);
        for i in 0..N {
            change[i] = -speeds[i];
        }
        for i in 0..N {
            let inverse = lower[i][i].recip_or_zero().masked(is_chosen[i]);
            for j in i + 1..N {
                let factor = lower[j][i] * inverse;
                for k in j..N {
                    let part = lower[k][i] * factor;
                    lower[k][j] -= part;
                }
                let part = change[i] * factor;
                change[j] -= part;
                lower[j][i] = factor;
            }
            change[i] *= inverse;
        }
        for i in (0..N).rev() {
            for j in i + 1..N {
                let part = lower[j][i] * change[j];
                change[i] -= part;
            }
        }
        change
    }
}
