//! One wheel of each of eight vehicles: its suspension, and its tyre with its brake.

use super::is_set;
use super::tyre::{SlipCurveLanes, Tyre, TyreImpulse};
use crate::base::math::{Sym3, Vec3};
use crate::base::simd::{F8, Lanes, Mask};
use crate::dynamics::solver::context::SolveContext;
use crate::dynamics::solver::records::{Motion, Quantity, SharedRecords, Slots};
use crate::dynamics::tolerances::{ANTI_LOCK_SPEED, CREEPING_SPEED, STOP_RATE};

/// What turns with a wheel or a track, as a mass at its rim.
#[derive(Clone, Default)]
pub(super) struct Shaft {
    pub speed: F8,
    pub inverse_mass: F8,
    /// The brake's impulse in this substep, and its bound.
    pub brake: F8,
    pub most_brake: F8,
    pub is_anti_locked: F8,
    /// Whether the brake holds it at its speed.
    pub is_held: F8,
    /// The mass that its tyres add, where they grip.
    pub tyre_mass: F8,
    /// What its speed gains from a unit impulse at its rim, as its brake and tyres now act.
    pub response: F8,
    /// What the drivetrain has added to its speed since its tyres were solved.
    pub gain: F8,
}

#[derive(Clone, Default)]
pub(super) struct Suspension {
    pub touches: F8,
    /// At which it just touches: as the step began, and now.
    pub first_compression: F8,
    pub compression: F8,
    /// Of the ground's normal with the way that the wheel travels.
    pub cosine: F8,
    pub range: [F8; 2],
    pub preload: F8,
    pub stiffness: F8,
    pub damping: F8,
    pub anti_roll: F8,
    /// What the anti-roll bars add to its spring, and to its stiffness.
    pub bar_force: F8,
    pub bar_stiffness: F8,
    /// The weight and the offset of the piece of its law that last held.
    pub law: [F8; 2],
}

/// Its vectors of rows are along the normal, the heading, and across. Impulses are those of one substep.
#[derive(Clone, Default)]
pub(super) struct WheelRows {
    /// As in [`FittedWheel`](crate::state::vehicle::FittedWheel), and the same in each lane.
    pub shaft: usize,
    pub output: usize,
    pub partner: Option<usize>,
    pub ground: Slots,
    pub has_moving_ground: bool,
    /// From the ground's and the chassis' centres of mass.
    pub arms: [Vec3<F8>; 2],
    pub axes: [Vec3<F8>; 3],
    pub belt: Vec3<F8>,
    pub responses: Vec3<F8>,
    pub impulses: Vec3<F8>,
    pub totals: Vec3<F8>,
    pub suspension: Suspension,
    pub curves: [SlipCurveLanes; 2],
    /// In peaks' slips.
    pub slip: F8,
    /// Whether its tyre is short of its peak, and its slip for each unit of impulse if so.
    pub grips: F8,
    pub compliances: [F8; 2],
    /// Its part of its shaft's `tyre_mass`.
    pub tyre_mass: F8,
    pub per_radius: F8,
    /// As angular impulses: the host's, and the most of its brakes.
    pub torque: F8,
    pub brake: F8,
    /// Whether its handbrake is off.
    pub may_ease: F8,
    pub rolling_resistance: F8,
    /// The normal impulse that stands for its bearing's friction.
    pub least_load: F8,
    /// The engine's turn for each metre that its rim moves.
    pub lever: F8,
    /// Between it and its partner, as an angular impulse; and the bound of that under no power, and for each unit of
    /// the driving impulse.
    pub locking: F8,
    pub most_locking: [F8; 2],
}

impl Suspension {
    #[inline(always)]
    pub fn travel<F: Lanes>(&self) -> F {
        self.compression.load::<F>().within(self.range[0].load(), self.range[1].load())
    }

    /// The impulse of a damped spring between two stops, given the row's speed without one. It is implicit, and pushes
    /// along the normal as the strut's virtual work asks.
    #[inline(always)]
    pub fn solve<F: Lanes>(&mut self, free: F, response: F, is_relaxing: bool, context: &SolveContext) -> F {
        let (h, x, cosine) = (F::splat(context.h), self.compression.load::<F>(), self.cosine.load::<F>());
        let (stiffness, mass, secant) = (self.stiffness.load::<F>(), response.recip_or_zero(), F::one() / cosine);
        let mut weight = h * (h * (stiffness + self.bar_stiffness.load()) + self.damping.load()) * secant * secant;
        let mut offset = h * (self.preload.load::<F>() + stiffness * x + self.bar_force.load()) * secant;
        let mut impulse = (offset - weight * free) / (F::one() + weight * response);

        let rate = cosine * F::splat(1.0 / context.h);
        let (hanging, overtravel) = ((x - self.range[0].load()) * rate, (x - self.range[1].load()) * rate);
        let parting = F::splat(if is_relaxing { 0.0 } else { context.tuning.push_out_speed });
        let stopping = overtravel.at_most((overtravel.at_least(F::zero()) * F::splat(STOP_RATE)).at_most(parting));
        for (speed, is_stop) in [(hanging, false), (stopping, true)] {
            let rigid = (speed - free) * mass;
            let holds = if is_stop { rigid.is_gt(impulse) } else { rigid.is_le(impulse) };
            (impulse, weight) = (F::select(holds, rigid, impulse), F::select(holds, mass, weight));
            offset = F::select(holds, mass * speed + rigid, offset);
        }
        let pushes = impulse.is_gt(F::zero()) & is_set::<F>(&self.touches);
        self.law = [weight.masked(pushes).store(), offset.masked(pushes).store()];
        impulse.masked(pushes)
    }
}

/// How a tyre, its brake and its shaft come out together.
#[derive(Clone, Copy)]
struct Rolling<F> {
    tyre: TyreImpulse<F>,
    brake: F,
    rim: F,
}

impl<F: Lanes> Rolling<F> {
    #[inline(always)]
    fn select(mask: F::Mask, a: Self, b: Self) -> Self {
        let tyre = TyreImpulse::select(mask, a.tyre, b.tyre);
        Self { tyre, brake: F::select(mask, a.brake, b.brake), rim: F::select(mask, a.rim, b.rim) }
    }
}

/// A tyre and its shaft, without the impulses of the tyre and the brake.
struct FreeWheel<F> {
    tyre: Tyre<F>,
    speeds: [F; 2],
    responses: [F; 2],
    rim: F,
    inverse_mass: F,
}

impl<F: Lanes> FreeWheel<F> {
    /// Against a brake that slips.
    #[inline(always)]
    fn turning(&self, brake: F) -> Rolling<F> {
        let (rim, [along, across]) = (self.rim + brake * self.inverse_mass, self.responses);
        let tyre = self.tyre.solve([self.speeds[0] - rim, self.speeds[1]], [along + self.inverse_mass, across]);
        Rolling { tyre, brake, rim: rim - tyre.impulses[0] * self.inverse_mass }
    }

    /// By whatever brake that takes.
    #[inline(always)]
    fn held(&self, rim: F) -> Rolling<F> {
        let tyre = self.tyre.solve([self.speeds[0] - rim, self.speeds[1]], self.responses);
        Rolling { tyre, brake: (rim - self.rim) / self.inverse_mass + tyre.impulses[0], rim }
    }
}

impl WheelRows {
    /// The laws for the direct solver are chosen as if the ground were held, as that may well find it to be.
    #[inline(always)]
    pub fn pushes_ground(&self, context: &SolveContext) -> bool {
        self.has_moving_ground && !context.is_direct
    }

    #[inline(always)]
    pub fn set_responses<F: Lanes>(&mut self, chassis: &[Sym3<F8>; 2], bodies: &SharedRecords, context: &SolveContext) {
        let mut responses = self.responses_of::<F>(1, [chassis[0].load(), chassis[1].load()]);
        if self.pushes_ground(context) {
            let ground = bodies.responses::<F>(&self.ground).inverse_mass;
            responses += self.responses_of(0, [ground.linear, ground.angular]);
        }
        self.responses = responses.store();
    }

    #[inline(always)]
    fn responses_of<F: Lanes>(&self, side: usize, [linear, angular]: [Sym3<F>; 2]) -> Vec3<F> {
        let mut responses = [F::zero(); 3];
        for (response, axis) in responses.iter_mut().zip(&self.axes) {
            let (axis, lever) = (axis.load::<F>(), self.arms[side].load::<F>().cross(axis.load()));
            *response = axis.dot(linear * axis) + lever.dot(angular * lever);
        }
        Vec3::new(responses[0], responses[1], responses[2])
    }

    /// Of the chassis over the ground.
    #[inline(always)]
    pub fn speeds<F: Lanes>(&self, chassis: Motion<F>, bodies: &SharedRecords, quantity: Quantity) -> Vec3<F> {
        let mut relative = chassis.linear + chassis.angular.cross(self.arms[1].load());
        if self.has_moving_ground {
            let ground = bodies.gather::<F>(&self.ground, quantity);
            // Adding zero takes the sign from a zero, so that a lane on still ground is as it would be alone.
            relative -= ground.linear + ground.angular.cross(self.arms[0].load()) + Vec3::zero();
        }
        let [normal, along, across] = &self.axes;
        Vec3::new(relative.dot(normal.load()), relative.dot(along.load()), relative.dot(across.load()))
    }

    /// Solves the tyre and the brake together, since the shaft between them is too light for one to follow the other.
    /// Returns the tyre's impulses. `sharers` is how many wheels push the one chassis, so that each has a share of it.
    #[inline(always)]
    pub fn grip<F: Lanes>(
        &mut self,
        speeds: Vec3<F>,
        shaft: &mut Shaft,
        sharers: f32,
        context: &SolveContext,
    ) -> [F; 2] {
        let (speeds, scale) = (speeds - self.belt.load(), context.tuning.length_scale);
        let (impulses, responses) = (self.impulses.load::<F>(), self.responses.load::<F>());
        let (rim, inverse_mass, most) =
            (shaft.speed.load::<F>(), shaft.inverse_mass.load::<F>(), shaft.most_brake.load::<F>());
        let rolling_speed = speeds.y.abs().at_least(rim.abs());
        let free = FreeWheel {
            tyre: Tyre::new(&self.curves, impulses.x, rolling_speed, self.slip.load()),
            speeds: [speeds.y - responses.y * impulses.y, speeds.z - responses.z * impulses.z],
            responses: [responses.y, responses.z],
            rim: rim + (impulses.y - shaft.brake.load()) * inverse_mass,
            inverse_mass,
        };
        let is_easing = is_set::<F>(&shaft.is_anti_locked) & speeds.y.abs().is_gt(F::splat(ANTI_LOCK_SPEED * scale));
        let goal = ((F::one() - self.curves[0].peak_slip.load()) * speeds.y).masked(is_easing);
        let (low, high) = (-most.masked(goal.is_ge(F::zero())), most.masked(goal.is_le(F::zero())));

        // Most wheels turn on as they did.
        let mut solved = free.turning(F::select(rim.is_gt(goal), low, high));
        let goes_on = !is_set::<F>(&shaft.is_held) & ((solved.rim - goal) * (rim - goal)).is_gt(F::zero());
        shaft.is_held = F8::ZERO;
        if !goes_on.all() {
            let held = free.held(goal);
            let is_held = !goes_on & low.is_lt(held.brake) & held.brake.is_lt(high);
            if !(goes_on | is_held).all() {
                solved = Rolling::select(goes_on, solved, free.turning(held.brake.within(low, high)));
            }
            (solved, shaft.is_held) = (Rolling::select(is_held, held, solved), F::one().masked(is_held).store());
        }
        (shaft.brake, shaft.speed) = (solved.brake.store(), solved.rim.store());
        self.slip = (solved.tyre.lag * solved.tyre.length / (rolling_speed + F::splat(CREEPING_SPEED * scale))).store();

        let (grips, compliance) = (free.tyre.grips(&solved.tyre), free.tyre.compliance(0));
        let tyre_mass = (F::splat(sharers) * responses.y + compliance).recip_or_zero().masked(grips);
        (self.tyre_mass, shaft.tyre_mass) = (tyre_mass.store(), (shaft.tyre_mass.load::<F>() + tyre_mass).store());
        if context.is_direct {
            self.grips = F::one().masked(grips).store();
            self.compliances = [compliance.store(), free.tyre.compliance(1).store()];
        }
        solved.tyre.impulses
    }
}

impl Shaft {
    /// Gives it an impulse at its rim, which its brake or its tyres take their part of.
    #[inline(always)]
    pub fn push<F: Lanes>(&mut self, impulse: F) {
        let gain = impulse * self.response.load();
        (self.speed, self.gain) = ((self.speed.load::<F>() + gain).store(), (self.gain.load::<F>() + gain).store());
        self.brake = (self.brake.load::<F>() - impulse.masked(is_set::<F>(&self.is_held))).store();
    }

    /// The same, before those are solved.
    #[inline(always)]
    pub fn push_freely<F: Lanes>(&mut self, impulse: F) {
        self.speed = (self.speed.load::<F>() + impulse * self.inverse_mass.load()).store();
    }
}
