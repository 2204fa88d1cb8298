//! The one measure that decides where effort goes: how far a constraint has given under its load, over how far it may.
//! How far a fast pair has strayed from its straight rows counts the same way.
//!
//! A spring's stiffness rises with the square of the substep rate. So an error of r tolerances with a substep
//! multiplier of m would be within bounds at the multiplier √(r m²), and r m² is the island's *demand*; see
//! `island::effort`.

use super::Tuning;
use super::context::{Errors, SolveContext};
use super::records::Slots;
use crate::base::id::NONE;
use crate::base::simd::{F8, LANES, Lanes, Mask, Real, set_bits};
use crate::dynamics::tolerances::{
    BLOW_STRETCH_SHARE, BLOW_TURN, BUCKLING, CROWD, CROWDED_BLOW, HARMLESS_SPEED, LASTING_WEIGHT, LINKS_IN_TOLERANCE,
    LOAD_GROWTH, MAINSTAY_SHARE, NOTED_ERROR, SAG_SHARE, STRETCH_SHARE,
};
use crate::state::tolerances::THIN_SHARE;
use core::sync::atomic::Ordering::Relaxed;

/// The island of each lane of a bundle.
pub(super) struct IslandLanes<F> {
    indices: [u32; LANES],
    pub bodies: F,
    pub height: F,
    /// As an impulse in one substep.
    weight: F,
    /// The share of its weight that the constraint bears, for long.
    share: F,
    /// A bit for each lane that is never excused.
    unexcused: u32,
}

impl Errors<'_> {
    #[inline(always)]
    fn island_of(&self, slots: [u32; 2]) -> u32 {
        let member = slots[0].wrapping_sub(1).min(slots[1].wrapping_sub(1));
        match (self.islands, self.members.get(member as usize)) {
            (Some(islands), Some(&node)) => islands.island_of[node as usize],
            _ => NONE,
        }
    }

    /// For constraints that give this `impulse` in a substep, now and when the step began.
    #[inline(always)]
    pub fn islands<F: Lanes>(&self, slots: &[Slots; 2], impulse: F, context: &SolveContext) -> IslandLanes<F> {
        let (mut indices, [mut bodies, mut mass, mut height]) = ([NONE; LANES], [F8::ZERO; 3]);
        for lane in 0..LANES {
            indices[lane] = self.island_of([slots[0][lane], slots[1][lane]]);
            if let Some(island) = self.islands.and_then(|all| all.islands.get(indices[lane] as usize)) {
                (bodies.0[lane], mass.0[lane], height.0[lane]) = (island.bodies as f32, island.mass, island.height());
            }
        }
        let weight = mass.load::<F>() * F::splat(context.tuning.gravity.length() * context.h);
        let share = (impulse * weight.recip_or_zero()).at_most(F::one());
        IslandLanes { indices, bodies: bodies.load(), height: height.load(), weight, share, unexcused: 0 }
    }

    /// Both errors are in tolerances. The `lasting` one is that of the load which the constraint has borne all step.
    #[inline(always)]
    pub fn report<F: Lanes>(
        &self,
        islands: &IslandLanes<F>,
        [peak, lasting]: [F; 2],
        is_excusable: bool,
        context: &SolveContext,
    ) {
        let (Some(meters), square) = (self.meters, (context.multiplier * context.multiplier) as f32) else { return };
        // A lasting error will grow, so where another try is cheap it is let stand less far.
        let weight = (islands.bodies * F::splat(1.0 / LINKS_IN_TOLERANCE)).at_least(F::splat(LASTING_WEIGHT));
        let (peak, most) =
            (peak.at_least((lasting * weight).masked(islands.bodies.is_lt(F::splat(CROWD)))), F::splat(f32::MAX));
        let (peak, lasting) = ((peak * F::splat(square)).at_most(most), (lasting * F::splat(square)).at_most(most));
        let in_use = |lane: &usize| islands.indices[*lane] != NONE;
        for lane in set_bits(peak.is_gt(F::splat(self.rejects_above)).bits()).filter(in_use) {
            self.has_rejected.store(true, Relaxed);
            meters.add_peak(
                islands.indices[lane],
                peak.store().0[lane],
                is_excusable && islands.unexcused >> lane & 1 == 0,
            );
        }
        for lane in set_bits(lasting.is_gt(F::splat(NOTED_ERROR * square)).bits()).filter(in_use) {
            meters.add_lasting(islands.indices[lane], lasting.store().0[lane], islands.unexcused >> lane & 1 == 0);
        }
    }

    /// A contact's turn in one substep, in tolerances. It falls with the multiplier, and not with its square.
    pub fn report_turn(&self, slots: [u32; 2], turn: f32, context: &SolveContext) {
        let multiplier = turn * context.multiplier as f32;
        if let Some(meters) = self.meters.filter(|_| multiplier > 1.0) {
            meters.add_lasting(self.island_of(slots), multiplier * multiplier, true);
        }
    }

    /// One constraint's lasting error, in tolerances.
    pub fn report_lasting(&self, slots: [u32; 2], error: f32, context: &SolveContext) {
        let (island, square) = (self.island_of(slots), (context.multiplier * context.multiplier) as f32);
        if let Some(meters) = self.meters.filter(|_| error > NOTED_ERROR && island != NONE) {
            meters.add_lasting(island, (error * square).at_most(f32::MAX), false);
        }
    }

    /// How far a pair has strayed from its rows, in tolerances. It may pass through, so only a crowd excuses that.
    #[inline]
    pub fn report_stray(&self, slots: [u32; 2], error: f32, context: &SolveContext) {
        let demand = (error * (context.multiplier * context.multiplier) as f32).at_most(f32::MAX);
        if let Some(meters) = self.meters.filter(|_| demand > self.rejects_above) {
            let island = self.island_of(slots);
            self.has_rejected.store(true, Relaxed);
            meters.add_peak(island, demand, self.islands.is_some_and(|all| all.islands[island as usize].is_crowd()));
        }
    }

    /// Whether the results of the constraint between these slots stand. Ask once every error has been reported.
    #[inline(always)]
    pub fn accepts(&self, slots: [u32; 2]) -> bool {
        !(self.has_rejected.load(Relaxed)
            && self.meters.is_some_and(|meters| meters.is_rejected(self.island_of(slots))))
    }
}

impl<F: Lanes> IslandLanes<F> {
    /// For joints: one that bears much of a crowd's weight is judged as if the crowd were not there.
    #[inline(always)]
    pub fn of_joints(self) -> Self {
        let is_mainstay = self.share.is_ge(F::splat(MAINSTAY_SHARE)) & self.bodies.is_ge(F::splat(CROWD));
        Self {
            bodies: F::select(is_mainstay, F::splat(CROWD - 1.0), self.bodies),
            unexcused: is_mainstay.bits(),
            ..self
        }
    }

    /// For contacts: one that has sunk to a body's middle is about to pass through. Only a crowd cannot afford to mind.
    #[inline(always)]
    pub fn of_contacts(self, depth: F, thickness: F) -> Self {
        Self { unexcused: (depth.is_gt(thickness) & self.bodies.is_lt(F::splat(CROWD))).bits(), ..self }
    }

    /// The share of a constraint's last impulse that the next step starts from. The rest is a blow, which has done its
    /// work: given again, it would throw a heavy body back faster than the passes could stop it through a light one.
    /// `response` is the speed that a unit impulse gives the constraint's own bodies.
    #[inline(always)]
    pub fn lasting_share(&self, [first, last]: [F; 2], response: F, context: &SolveContext) -> F {
        let harmless = F::splat(HARMLESS_SPEED * context.tuning.length_scale / context.multiplier as f32)
            * response.recip_or_zero();
        let most = first * F::splat(LOAD_GROWTH) + self.weight + harmless;
        F::select(last.is_gt(most), most / last, F::one())
    }

    /// What a tolerance is multiplied by: in a crowd, a constraint that bears little of the weight may give more.
    #[inline(always)]
    pub fn leniency(&self) -> F {
        (F::one() / self.share).at_most(self.bodies * F::splat(1.0 / CROWD)).at_least(F::one())
    }

    /// How deep a contact may go.
    #[inline(always)]
    pub fn depth_tolerance(&self, thickness: F, tuning: &Tuning) -> F {
        let leniency = self.leniency();
        (thickness * (leniency * F::splat(SAG_SHARE)).at_most(F::splat(THIN_SHARE)))
            .at_most(F::splat(tuning.slop) * leniency)
    }

    /// How deep a face of this width may go and keep what stands on it upright. One that bears the island's whole
    /// weight is at the foot of a column as tall as the island; where many share the load, they brace each other.
    #[inline(always)]
    pub fn upright_tolerance(&self, thickness: F, width: F) -> F {
        let (tall, width) = (self.height * self.share, width.at_least(thickness));
        F::splat(2.0 * BUCKLING) * width * width * thickness / (tall * tall)
    }

    /// How far a joint of this length may open for a moment.
    #[inline(always)]
    pub fn blow_tolerance(&self, length: F, tuning: &Tuning) -> F {
        (length * F::splat(BLOW_STRETCH_SHARE)).at_most(F::splat(tuning.slop)) * self.blow_leniency()
    }

    /// How far a joint may turn past a lock or a limit for a moment.
    #[inline(always)]
    pub fn turn_tolerance(&self) -> F {
        F::splat(BLOW_TURN) * self.blow_leniency()
    }

    #[inline(always)]
    fn blow_leniency(&self) -> F {
        (self.bodies * F::splat(1.0 / CROWD)).within(F::one(), F::splat(CROWDED_BLOW))
    }

    /// How far a joint of this length may open under a lasting load.
    #[inline(always)]
    pub fn gap_tolerance(&self, length: F, tuning: &Tuning) -> F {
        (length * F::splat(STRETCH_SHARE)).at_most(F::splat(2.0 * tuning.slop)) * self.leniency()
    }
}
