//! A tyre's force, as a soft constraint with a bound.
//!
//! With V the speed of rolling, κ the peak's slip and u the speed of slip in each direction, let σ = u / (κ V) and s =
//! |σ|. Up to s = 1 the force is P (2 - s) σ against the slip, where P is the peak's. That is a damper which becomes
//! rigid as V falls to zero, so a tyre at rest holds still. Past s = 1 the force stays on the ellipse of P, which
//! shrinks toward sliding. Both cases are u = -λ κ q, where q is the force over P:
//!
//! ```text
//! q = -u₀ / (A P + λ κ)
//! ```
//!
//! u₀ is the slip without the tyre's impulse, and A what a unit impulse adds to it. λ is V / (2 - s), or as much more
//! as brings q onto the unit circle. s is taken from the last solution.

use crate::base::simd::{F8, Lanes, Mask};

/// Newton's method on 1 / |q|, which is nearly linear in λ, needs no more.
const ROUNDS: usize = 2;
/// In peaks' slips: from here on a tyre slides, and its force lies straight against its slip.
const SLIDING: f32 = 5.0;
/// In peaks' slips: how far past the peak half of the fall toward sliding has come.
const HALF_FALL: f32 = 3.0;

/// Its grips include the ground's friction.
#[derive(Clone, Default)]
pub(super) struct SlipCurveLanes {
    pub peak_slip: F8,
    pub peak_grip: F8,
    pub sliding_grip: F8,
}

pub(super) struct Tyre<F> {
    /// The impulse at the peak, and the peak's slip: along the heading, and across.
    peaks: [F; 2],
    slips: [F; 2],
    least_lag: F,
}

#[derive(Clone, Copy)]
pub(super) struct TyreImpulse<F> {
    pub impulses: [F; 2],
    /// λ and |q|, whose product is s V.
    pub lag: F,
    pub length: F,
}

impl<F: Lanes> TyreImpulse<F> {
    #[inline(always)]
    pub fn select(mask: F::Mask, a: Self, b: Self) -> Self {
        let impulses = [F::select(mask, a.impulses[0], b.impulses[0]), F::select(mask, a.impulses[1], b.impulses[1])];
        Self { impulses, lag: F::select(mask, a.lag, b.lag), length: F::select(mask, a.length, b.length) }
    }
}

impl<F: Lanes> Tyre<F> {
    /// `load` is the normal impulse, and `slip` the last s.
    #[inline(always)]
    pub fn new(curves: &[SlipCurveLanes; 2], load: F, rolling_speed: F, slip: F) -> Self {
        let past = (slip - F::one()).at_least(F::zero());
        let kept = F::one() / (F::one() + past * past * F::splat(1.0 / (HALF_FALL * HALF_FALL)));
        let mut peaks = [F::zero(); 2];
        for axis in 0..2 {
            let (peak, sliding) = (curves[axis].peak_grip.load::<F>(), curves[axis].sliding_grip.load::<F>());
            peaks[axis] = (sliding + (peak - sliding) * kept) * load;
        }
        let (along, across) = (curves[0].peak_slip.load::<F>(), curves[1].peak_slip.load::<F>());
        let sliding = (past * F::splat(1.0 / (SLIDING - 1.0))).at_most(F::one());
        let least_lag = rolling_speed / (F::splat(2.0) - slip.at_most(F::one()));
        Self { peaks, slips: [along, across + (along - across) * sliding], least_lag }
    }

    #[inline(always)]
    pub fn solve(&self, free: [F; 2], responses: [F; 2]) -> TyreImpulse<F> {
        let (Self { peaks, slips, .. }, mut lag) = (self, self.least_lag);
        let (mut q, mut yields, mut length) = self.shares(free, responses, lag);
        let is_saturated = length.is_gt(F::one());
        for _ in 0..if is_saturated.any() { ROUNDS } else { 0 } {
            let slope = q[0] * q[0] * slips[0] * yields[0] + q[1] * q[1] * slips[1] * yields[1];
            lag += ((length - F::one()) * length * length * slope.recip_or_zero()).masked(is_saturated);
            (q, yields, length) = self.shares(free, responses, lag);
        }
        let scale = F::one() / length.at_least(F::one());
        TyreImpulse { impulses: [q[0] * peaks[0] * scale, q[1] * peaks[1] * scale], lag, length }
    }

    /// q, one over its denominators, and its length.
    #[inline(always)]
    fn shares(&self, free: [F; 2], responses: [F; 2], lag: F) -> ([F; 2], [F; 2], F) {
        let yields = [
            (responses[0] * self.peaks[0] + lag * self.slips[0]).recip_or_zero(),
            (responses[1] * self.peaks[1] + lag * self.slips[1]).recip_or_zero(),
        ];
        let [x, y] = [-free[0] * yields[0], -free[1] * yields[1]];
        ([x, y], yields, (x * x + y * y).sqrt())
    }

    /// Whether it is short of its peak.
    #[inline(always)]
    pub fn grips(&self, solved: &TyreImpulse<F>) -> F::Mask {
        solved.lag.is_eq(self.least_lag) & solved.length.is_le(F::one()) & self.peaks[0].is_gt(F::zero())
    }

    /// The slip for each unit of impulse.
    #[inline(always)]
    pub fn compliance(&self, axis: usize) -> F {
        self.least_lag * self.slips[axis] / self.peaks[axis].at_least(F::splat(f32::MIN_POSITIVE).sqrt())
    }
}
