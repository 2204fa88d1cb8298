//! One direction of a bundle's joints: a lock, a soft limit, or a drive with friction and hard limits.

use super::drive::{acting_damping, pulls};
use super::joint_softness;
use crate::base::math::Vec3;
use crate::base::simd::{F8, Lanes};
use crate::dynamics::solver::context::SolveContext;
use crate::dynamics::solver::records::Motion;
use crate::dynamics::tolerances::{MOST_SPRING_DAMPING, RIGID_DAMPING, STIFFEST_SPRING};
use crate::state::joint::Coordinate;

#[derive(Clone, Default)]
#[repr(C)]
pub(super) struct JointRow {
    pub coordinate: Coordinate,
    /// Whether any lane has these.
    pub has_spring: bool,
    pub has_stops: bool,
    /// In world axes.
    pub direction: Vec3<F8>,
    /// The relative motion that a unit impulse gives, once the point constraint and the earlier locks have answered it.
    pub response: Motion<F8>,
    /// Zero in a lane without this row, which makes it do nothing there.
    pub mass: F8,
    /// In this substep.
    pub impulse: F8,
    /// What this pass adds to `impulse`.
    pub change: F8,
    pub value: F8,
    /// The part of `value` that the stops are not shown.
    pub hidden: F8,
    /// The rate at which `hidden` is given up, after the host has moved a stop past the value.
    pub reel: F8,
    /// As for the point constraint: how much faster the value grows over a substep than the row's speed says.
    pub curvature: F8,
    pub presence: F8,
    /// The farthest that its spring, however stiff, moves it in one substep.
    pub stride: F8,
    pub stops: [F8; 2],
    /// 1 where a stop that stands clear held the drive back in the last spring pass.
    pub is_restrained: [F8; 2],
    /// The relative displacements between which pushing out leaves the row.
    pub goals: [F8; 2],
    pub rest: [F8; 2],
    /// h² k and h c.
    pub stiffness: F8,
    pub damping: F8,
    pub per_mass: F8,
    pub speed: F8,
    /// As impulses in one substep.
    pub max_impulse: F8,
    pub friction: F8,
}

impl JointRow {
    #[inline(always)]
    pub fn along<F: Lanes>(&self, motion: &Motion<F>) -> F {
        self.direction.load().dot(if self.coordinate.is_angular() { motion.angular } else { motion.linear })
    }

    #[inline(always)]
    pub fn add_to<F: Lanes>(&self, sum: &mut Motion<F>, impulse: F) {
        if self.coordinate.is_angular() {
            sum.angular += self.direction.load() * impulse;
        } else {
            sum.linear += self.direction.load() * impulse;
        }
    }

    /// Notes a change of impulse, and what it does to the relative motion.
    #[inline(always)]
    pub fn push<F: Lanes>(&mut self, relative: &mut Motion<F>, change: F) {
        self.change = change.store();
        *relative = *relative + self.response.load() * change;
    }

    #[inline(always)]
    pub fn outside<F: Lanes>(&self) -> F {
        let value = self.value.load::<F>();
        value - value.within(self.stops[0].load(), self.stops[1].load())
    }

    /// How far the value, as the stops see it, is above one of them.
    #[inline(always)]
    pub fn above<F: Lanes>(&self, stop: usize) -> F {
        self.value.load::<F>() - self.hidden.load() - self.stops[stop].load()
    }

    /// The speed at which the value, as the stops see it, stays the same over the coming substep, or over the last.
    #[inline(always)]
    pub fn holding_speed<F: Lanes>(&self, is_relaxing: bool) -> F {
        if is_relaxing { self.curvature.load() } else { -(self.curvature.load::<F>() + self.reel.load()) }
    }

    /// The impulse of a row that is not a lock, given the one that would bring it to rest.
    ///
    /// Spring, friction and stops share the one impulse, so a strong drive cannot force its way through a limit.
    #[inline(always)]
    pub fn settle<F: Lanes>(&mut self, resting: F, is_relaxing: bool, context: &SolveContext) -> F {
        let (mut wanted, mut share) = (F::zero(), F::zero());
        if self.has_spring {
            (wanted, share) = self.spring(resting, is_relaxing, context.h);
        }
        let (friction, most) = (self.friction.load::<F>(), self.max_impulse.load::<F>());
        let low = (wanted + share * friction).within(-most, most) - friction;
        let impulse = resting.within(low, (wanted - share * friction).within(-most, most) + friction);
        if !self.has_stops {
            return impulse;
        }
        let resting = resting + self.mass.load::<F>() * self.holding_speed(is_relaxing);
        let least = self.stop(0, resting, impulse, is_relaxing, context);
        impulse.within(least, -self.stop(1, -resting, -impulse, is_relaxing, context))
    }

    /// The spring's impulse, and the share of `resting` in it.
    ///
    /// The impulse is `-h (k x + c (u - speed))` at the end of the substep. Before the move, that x is the value plus
    /// `h u`; after it, the value itself. So the two passes agree, and relaxing takes nothing from a spring.
    #[inline(always)]
    fn spring<F: Lanes>(&self, resting: F, is_relaxing: bool, h: f32) -> (F, F) {
        let mass = self.mass.load::<F>();
        let weight = F::select(self.per_mass.load::<F>().is_gt(F::zero()), F::one(), mass.recip_or_zero());
        let (stiffness, damping) = (self.stiffness.load::<F>() * weight, self.damping.load::<F>() * weight);
        // Scaling both keeps the rate at which an overdamped spring closes.
        let scale =
            (F::splat(STIFFEST_SPRING) / stiffness).at_most(F::splat(MOST_SPRING_DAMPING) / damping).at_most(F::one());
        let excess = F::one() - F::splat(STIFFEST_SPRING) / stiffness;
        let (stiffness, damping) = (stiffness * scale, (damping * scale).at_least(excess * F::splat(RIGID_DAMPING)));
        let (value, rest) = (self.value.load::<F>(), [self.rest[0].load::<F>(), self.rest[1].load()]);

        let is_drive = rest[0].is_eq(rest[1]);
        let damping = acting_damping(damping, value, rest);
        let firmness = if is_relaxing { damping } else { damping + stiffness };
        let yielding = F::one() / (F::one() + firmness);
        let share = firmness * yielding;
        let damped = share * resting + damping * yielding * mass * self.speed.load();
        let [up, down] = pulls(stiffness, value, rest, self.stride.load(), F::one() + damping + stiffness);
        let unit = yielding * mass * F::splat(1.0 / h);
        let (up, down) = (damped + unit * up, damped + unit * down);
        let (up, down) = (up.masked(value.is_le(rest[1]) | is_drive), down.masked(value.is_ge(rest[0]) | is_drive));
        (up.at_least(F::zero()) + down.at_most(F::zero()), share)
    }

    /// How much farther than its own stiffness allows a spring gives under its load, through being held to
    /// [`STIFFEST_SPRING`].
    #[inline(always)]
    pub fn shortfall<F: Lanes>(&self, context: &SolveContext) -> F {
        let (mass, impulse, value) = (self.mass.load::<F>(), self.impulse.load::<F>().abs(), self.value.load::<F>());
        let stiffness =
            self.stiffness.load::<F>() * F::select(self.per_mass.load::<F>().is_gt(F::zero()), mass, F::one());
        let compliance = F::splat(1.0 / STIFFEST_SPRING) * mass.recip_or_zero() - F::one() / stiffness;
        let sag = (impulse * F::splat(context.h) * compliance)
            .at_least(F::zero())
            .masked(impulse.is_lt(self.max_impulse.load()));
        let deflection = (value - value.within(self.rest[0].load(), self.rest[1].load())).abs();
        if context.is_direct { sag } else { sag.at_most(deflection) }
    }

    /// The least impulse away from a stop that it allows, where the row would give `driven`. A stop that stands clear
    /// may just be reached. But a drive can hold the row to it against a load that pulls away, and the two then make a
    /// lock.
    #[inline(always)]
    fn stop<F: Lanes>(&mut self, stop: usize, resting: F, driven: F, is_relaxing: bool, context: &SolveContext) -> F {
        let (mass, softness) = (self.mass.load::<F>(), joint_softness(context));
        let gap = if stop == 0 { self.above::<F>(0) } else { -self.above::<F>(1) };
        let reaching = resting - mass * (gap.at_least(F::zero()) * F::splat(1.0 / context.h));
        if is_relaxing {
            let is_restrained = self.is_restrained[stop].load::<F>().is_gt(F::zero());
            return F::select(is_restrained, reaching.at_least(resting.at_most(F::zero())), reaching);
        }
        let sprung = (resting - mass * (gap * F::splat(softness.rate))) * F::splat(softness.share);
        self.is_restrained[stop] = F::one().masked(driven.is_lt(sprung.at_most(F::zero()))).store();
        F::select(gap.is_gt(F::zero()), reaching.at_least(sprung.at_most(F::zero())), sprung)
    }
}
