//! Tells which tracked pairs need new manifolds, eight at a time.

use super::{Moment, TrackedPair};
use crate::base::math::Vec3;
use crate::base::simd::{F8, LANES, Lanes, Mask, Real, is_set};
use crate::collision::narrow::Clearance;
use crate::dynamics::solver::records::{Motion, Quantity};
use crate::state::body::Sway;
use crate::state::contact::CachedManifold;

/// The most that a pair's gap can change when its bodies move so.
#[inline(always)]
pub(super) fn travel<T: Real>(sways: &[Sway<T>; 2], [a, b]: [Motion<T>; 2]) -> T {
    (b.linear - a.linear).length() + sways[0].of(a.angular) + sways[1].of(b.angular)
}

/// The most that its `clearance` can shrink by.
#[inline(always)]
pub(super) fn closing<T: Real>(sways: &[Sway<T>; 2], clearance: &Clearance<T>, [a, b]: [Motion<T>; 2]) -> T {
    clearance.loss(b.linear - a.linear) + sways[0].of(a.angular) + sways[1].of(b.angular)
}

/// What a pair's manifolds are good for, as records.
#[derive(Clone, Copy, Default)]
pub(super) struct Lease {
    /// The bodies' displacements when it was last collided.
    then: [F8; 2],
    sways: F8,
    limits: F8,
    clearance: F8,
}

impl Lease {
    /// Leaves a pair that has manifolds no stride at all.
    pub fn expire(&mut self) {
        self.limits.0[0] = f32::NEG_INFINITY;
    }
}

impl TrackedPair {
    /// For a pair that now has `count` manifolds, and whose bodies have these displacements.
    #[inline(always)]
    pub fn renew_lease(&mut self, count: usize, [a, b]: [Motion<f32>; 2]) {
        let ([Sway { swing: own, spindle: s }, Sway { swing: other, spindle: t }], fast) =
            (self.fast.sways, &self.fast);
        let [has_manifolds, looks_ahead] = [count > 0, count > self.present].map(f32::from);
        let Clearance { distance, normal } = fast.clearance;
        self.lease = Lease {
            then: [a.to_record(), b.to_record()],
            sways: F8([own, s.x, s.y, s.z, other, t.x, t.y, t.z]),
            limits: F8([
                fast.stride,
                fast.leap,
                self.turning,
                self.time,
                has_manifolds,
                looks_ahead,
                has_manifolds / fast.leeway,
                0.0,
            ]),
            clearance: F8([normal.x, normal.y, normal.z, distance, 0.0, 0.0, 0.0, 0.0]),
        };
    }
}

/// The most that a pair's gap can differ from what its rows take it to be, when its bodies move so. Besides their arcs,
/// the larger body turns the normal under the other's way.
#[inline(always)]
fn stray<F: Lanes>(sways: &[Sway<F>; 2], [a, b]: [Motion<F>; 2]) -> F {
    let tilt = (sways[1].seen(b.angular).length_squared() * (b.linear - a.linear).length_squared()).sqrt();
    sways[0].stray(a.angular) + sways[1].stray(b.angular) + tilt.masked(sways[1].swing.is_gt(F::zero()))
}

/// A bit for each of up to eight pairs that is due, and how far each has strayed from its rows, in tolerances.
#[inline(always)]
pub(super) fn survey<F: Lanes>(pairs: &[TrackedPair], moment: &Moment) -> (u32, F) {
    let (mut records, states) = ([[&F8::ZERO; LANES]; 9], &moment.records.states);
    for (lane, TrackedPair { lease, slots, .. }) in pairs.iter().enumerate().take(LANES) {
        for side in 0..2 {
            records[side][lane] = &states[slots[side] as usize].0[Quantity::Velocity as usize];
            records[2 + side][lane] = &states[slots[side] as usize].0[Quantity::Displacement as usize];
            records[4 + side][lane] = &lease.then[side];
        }
        (records[6][lane], records[7][lane], records[8][lane]) = (&lease.sways, &lease.limits, &lease.clearance);
    }
    let [own, i, j, k, other, x, y, z] = F::gather(records[6]);
    let sways = [Sway { swing: own, spindle: Vec3::new(i, j, k) }, Sway { swing: other, spindle: Vec3::new(x, y, z) }];
    let [stride, leap, turning, time, has_manifolds, looks_ahead, strictness, _] = F::gather(records[7]);
    let [x, y, z, distance, ..] = F::gather(records[8]);
    let (clearance, horizon) = (Clearance { distance, normal: Vec3::new(x, y, z) }, F::splat(moment.horizon));
    let velocity = [Motion::gather(records[0]), Motion::gather(records[1])];
    let coming = travel(&sways, velocity) * horizon;
    let since = [
        Motion::gather(records[2]) - Motion::gather(records[4]),
        Motion::gather(records[3]) - Motion::gather(records[5]),
    ];
    let (leaps, travel) = (coming.is_gt(leap), coming + travel(&sways, since));
    let turn = turning * (F::splat(moment.time + moment.horizon) - time);
    let is_stale = leaps | travel.is_gt(stride) | turn.is_gt(F::splat(CachedManifold::MOST_TURN)) | is_set(looks_ahead);
    let closed =
        closing(&sways, &clearance, since) + closing(&sways, &clearance, velocity).at_least(F::zero()) * horizon;
    let may_meet = (closed + F::splat(moment.context.tuning.slop)).is_ge(distance);
    let is_due = is_set(has_manifolds) & is_stale | !is_set(has_manifolds) & may_meet;
    // The step began by colliding them.
    let is_due = if moment.time == 0.0 { is_due & leaps } else { is_due };
    (is_due.bits() & ((1 << pairs.len().min(LANES)) - 1), stray(&sways, since) * strictness)
}
