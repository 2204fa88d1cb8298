//! Friction at a manifold's centre: sliding and twisting as one constraint, and rolling as another.
//!
//! With a load N at a mean distance ρ from the centre, the force F and the twisting torque τ lie within the ellipsoid
//! |F|² + (τ / ρ)² ≤ (μ N)² (Goyal, Ruina and Papadopoulos, 1991). So p = (F, τ / ρ) lies in a ball, and does its work
//! against the slip s = (v, ρ ω) = s₀ + A p. It dissipates most when s = -γ p, that is p = -(A + γ)⁻¹ s₀, where γ is
//! zero for surfaces that stick and |s| / μ N for those that slip.

use super::bundle::{ContactBundle, Friction};
use crate::base::math::{Sym3, Vec3};
use crate::base::simd::{Lanes, Mask};
use crate::dynamics::solver::records::Motion;
use crate::dynamics::tolerances::FRICTION_REGULARIZATION;

/// What a manifold's friction is bounded by.
#[derive(Clone, Copy)]
pub(super) struct NormalLoad<F> {
    /// The sum of the impulses along the normal.
    pub impulse: F,
    /// The same with each times its distance from the centre.
    pub moment: F,
}

/// A γ this many times the response leaves friction as good as opposite to the slip.
const MOST_YIELDING: f32 = 1e5;

#[inline(always)]
fn levered<F: Lanes>(vector: Vec3<F>, lever: F) -> Vec3<F> {
    Vec3 { z: vector.z * lever, ..vector }
}

impl Friction {
    /// The second surface's motion over the first's, less the target as it is `time` after the manifold was prepared.
    #[inline(always)]
    pub fn slip<F: Lanes>(&self, normal: Vec3<F>, [a, b]: &[Motion<F>; 2], time: f32) -> Vec3<F> {
        let first = a.linear + a.angular.cross(self.anchors[0].load());
        let (relative, time) = (b.linear + b.angular.cross(self.anchors[1].load()) - first, F::splat(time));
        Vec3::new(
            relative.dot(self.tangents[0].load()) - (self.target[0].load::<F>() + self.drift[0].load::<F>() * time),
            relative.dot(self.tangents[1].load()) - (self.target[1].load::<F>() + self.drift[1].load::<F>() * time),
            normal.dot(b.angular - a.angular),
        )
    }

    #[inline(always)]
    pub fn in_world<F: Lanes>(&self, s: F, t: F) -> Vec3<F> {
        self.tangents[0].load() * s + self.tangents[1].load() * t
    }

    /// The impulse that takes the place of `old`, which has left `slip`.
    #[inline(always)]
    pub fn impulse_against<F: Lanes>(&self, slip: Vec3<F>, old: Vec3<F>, load: NormalLoad<F>) -> Vec3<F> {
        // Impulses are taken as the speeds that they give, so that no product of them leaves the range of floats.
        let (a, unit, lever) =
            (self.response.load::<F>(), self.unit.load::<F>(), load.moment * load.impulse.recip_or_zero());
        let limit = self.coefficient.load::<F>() * unit * load.impulse;
        let shortfall = levered(a * (old * unit) - slip, lever);
        let a = Sym3 { xz: a.xz * lever, yz: a.yz * lever, zz: a.zz * lever * lever, ..a };
        let least = a.trace() * F::splat(FRICTION_REGULARIZATION);
        let (adjugate, determinant) = a.shifted(least).adjugate();
        let mut change = adjugate * shortfall * determinant.recip_or_zero();
        let slips = change.length_squared().is_gt(limit * limit);
        if slips.any() {
            let yielding = (levered(slip, lever).length() * (F::one() / limit)).at_most(F::splat(MOST_YIELDING));
            let way = a.shifted(least + yielding).adjugate().0 * shortfall;
            // No more than stops the slip along that way, so that a poor γ cannot add energy.
            let enough = stopping_share(a, shortfall, way);
            change = Vec3::select(slips, way * (limit / way.length()).at_most(enough).at_least(F::zero()), change);
        }
        levered(change, lever) * unit.recip_or_zero()
    }

    #[inline(always)]
    pub fn count<F: Lanes>(&mut self, impulse: Vec3<F>) {
        self.total = [(self.total[0].load::<F>() + impulse.x).store(), (self.total[1].load::<F>() + impulse.y).store()];
    }
}

impl ContactBundle {
    /// Applies an impulse of friction.
    #[inline(always)]
    pub(super) fn rub<F: Lanes>(&self, velocity: &mut [Motion<F>; 2], impulse: Vec3<F>) {
        let (force, twist) = (self.friction.in_world(impulse.x, impulse.y), self.normal.load() * impulse.z);
        let anchors = &self.friction.anchors;
        velocity[0] = velocity[0] - self.change(0, force, anchors[0].load().cross(force) + twist);
        if !self.is_grounded {
            velocity[1] = velocity[1] + self.change(1, force, anchors[1].load().cross(force) + twist);
        }
    }

    #[inline(always)]
    pub(super) fn resist_sliding<F: Lanes>(&mut self, velocity: &mut [Motion<F>; 2], load: NormalLoad<F>, time: f32) {
        let (slip, old) = (self.friction.slip(self.normal.load(), velocity, time), self.friction.impulse.load());
        let impulse = self.friction.impulse_against(slip, old, load);
        self.friction.impulse = impulse.store();
        self.rub(velocity, impulse - old);
    }

    /// J = [0, -1, 0, 1] holds the relative spin at zero, with a torque of at most the rolling arm times the load.
    ///
    /// A slender body's response is too uneven to invert in floats, so this takes one step of steepest descent.
    #[inline(always)]
    pub(super) fn resist_rolling<F: Lanes>(&mut self, velocity: &mut [Motion<F>; 2], load: F, is_fast: bool) {
        let response = self.inverse_inertia[0].load::<F>() + self.inverse_inertia[1].load();
        // A fast body turns under the row, and would be pumped by it. The trace is at least the response about any axis.
        let response = if is_fast { Sym3::uniform(response.trace()) } else { response };
        let (old, limit) = (self.rolling.load::<F>(), self.rolling_arm.load::<F>() * load);
        let start = old.capped(limit);
        let spin = velocity[1].angular - velocity[0].angular + response * (start - old);
        let way = (start - spin * stopping_share(response, spin, spin)).capped(limit) - start;
        let torque = start + way * stopping_share(response, -spin, way).within(F::zero(), F::one());
        self.rolling = torque.store();
        self.turn(velocity, torque - old);
    }
}

/// How much of an impulse along `way` makes up for a `shortfall` of speed, as far as one along that way can.
#[inline(always)]
fn stopping_share<F: Lanes>(response: Sym3<F>, shortfall: Vec3<F>, way: Vec3<F>) -> F {
    way.dot(shortfall) * way.dot(response * way).recip_or_zero()
}
