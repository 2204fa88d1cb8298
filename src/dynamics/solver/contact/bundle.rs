//! Eight manifolds, and how an impulse at their points moves their bodies.

use crate::base::math::{Sym3, Vec3};
use crate::base::memory::footprint;
use crate::base::simd::{F8, LANES, Lanes};
use crate::dynamics::solver::context::SolveContext;
use crate::dynamics::solver::inverse_mass::LinearInverseMasses;
use crate::dynamics::solver::on_demand::OnDemand;
use crate::dynamics::solver::records::{Motion, Quantity, SharedRecords, Slots};
use crate::dynamics::solver::run::HasRows;
use crate::state::contact::MAX_POINTS;
use core::ops::Range;

/// The gap of a point that a lane does not have, in metres. Nothing closes it.
pub(super) const ABSENT: f32 = 1e18;

/// A value for each point of a bundle's manifolds.
pub(super) type ByPoint<F> = [F; MAX_POINTS];

/// One point of each of a bundle's manifolds.
#[derive(Clone, Default)]
#[repr(C)]
pub(super) struct ContactRow {
    /// The first body's anchor crossed with the normal. The second's is less by [`ContactBundle::offset_arm`].
    pub arm: Vec3<F8>,
    /// The speed that a unit impulse here gives here.
    pub response: F8,
    /// In this substep.
    pub impulse: F8,
    /// As of the last move, and with `hidden` added.
    pub gap: F8,
    /// What `gap` is at no displacement.
    pub start: F8,
    /// From the manifold's centre.
    pub lever: F8,
    /// Over the substeps so far.
    pub total: F8,
    /// Depth that the spring is not shown, since no load explains it: pushing out deals with it instead.
    pub hidden: F8,
    /// The fastest that the point has come in.
    pub approach: F8,
}

/// The fields are in the order in which passes need them, so that each reads few cache lines.
#[derive(Default)]
#[repr(C)]
pub(super) struct ContactBundle {
    pub slots: [Slots; 2],
    pub rows: Range<u32>,
    /// Whether no lane's second body moves.
    pub is_grounded: bool,
    pub rolls: bool,
    /// Whether any lane has restitution. Only such a bundle has `bounce`.
    pub bounces: bool,
    pub lanes: u8,
    pub bounce: OnDemand<Bounce>,
    pub normal: Vec3<F8>,
    /// The way from the first centre of mass to the second, crossed with the normal.
    pub offset_arm: Vec3<F8>,
    pub target_speed: F8,
    pub max_impulse: F8,
    /// 1 where both bodies are dynamic, and 2 where one cannot be pushed and the spring can be stiffer.
    pub stiffening: F8,
    /// Of the thinner dynamic body.
    pub thickness: F8,
    pub inverse_masses: LinearInverseMasses,
    pub inverse_inertia: [Sym3<F8>; 2],
    /// The speed that a unit impulse at one point gives at another; see [`coupling_of`].
    pub couplings: [F8; MAX_POINTS * (MAX_POINTS - 1) / 2],
    pub friction: Friction,
    pub rolling_arm: F8,
    pub rolling: Vec3<F8>,
    /// The sum of the impulses that the step began with.
    pub first_load: F8,
    pub contacts: [u32; LANES],
    pub manifolds: [u16; LANES],
}

footprint!(ContactBundle { bounce, inverse_masses });

/// The place among a bundle's couplings of that between a point and an earlier one.
#[inline(always)]
pub(super) const fn coupling_of(point: usize, earlier: usize) -> usize {
    point * (point - 1) / 2 + earlier
}

impl HasRows for ContactBundle {
    type Row = ContactRow;
    const CHUNK: usize = 14;

    #[inline(always)]
    fn rows(&self) -> &Range<u32> {
        &self.rows
    }

    #[inline(always)]
    fn rows_mut(&mut self) -> &mut Range<u32> {
        &mut self.rows
    }

    #[inline(always)]
    fn slots(&self) -> &[Slots; 2] {
        &self.slots
    }

    #[inline(always)]
    fn slots_mut(&mut self) -> &mut [Slots; 2] {
        &mut self.slots
    }
}

impl ContactRow {
    #[inline(always)]
    pub fn is_used<F: Lanes>(&self) -> F::Mask {
        self.start.load::<F>().is_lt(F::splat(0.5 * ABSENT))
    }

    /// The true distance between the surfaces, once the gap has grown by `moved`.
    #[inline(always)]
    pub fn separation<F: Lanes>(&self, moved: F) -> F {
        self.start.load::<F>() - self.hidden.load() + moved
    }

    /// The depth that its load explains.
    #[inline(always)]
    pub fn sag<F: Lanes>(&self, compliance: F) -> F {
        self.impulse.load::<F>() * self.response.load() * compliance
    }
}

impl ContactBundle {
    #[inline(always)]
    pub fn gather<F: Lanes>(&self, bodies: &SharedRecords, quantity: Quantity) -> [Motion<F>; 2] {
        let second = if self.is_grounded { Motion::zero() } else { bodies.gather(&self.slots[1], quantity) };
        [bodies.gather(&self.slots[0], quantity), second]
    }

    #[inline(always)]
    pub fn scatter<F: Lanes>(&self, bodies: &SharedRecords, quantity: Quantity, [a, b]: [Motion<F>; 2]) {
        bodies.scatter(&self.slots[0], quantity, a);
        if !self.is_grounded {
            bodies.scatter(&self.slots[1], quantity, b);
        }
    }

    /// How much displacements have added to each point's gap.
    #[inline(always)]
    pub fn along<F: Lanes>(&self, rows: &[ContactRow], [a, b]: &[Motion<F>; 2]) -> ByPoint<F> {
        let common = match self.is_grounded {
            true => -self.normal.load().dot(a.linear),
            false => self.normal.load().dot(b.linear - a.linear) - self.offset_arm.load().dot(b.angular),
        };
        let (mut values, turn) = ([common; MAX_POINTS], b.angular - a.angular);
        for index in 0..rows.len().min(MAX_POINTS) {
            values[index] += rows[index].arm.load().dot(turn);
        }
        values
    }

    /// The rate at which each point's gap grows, less its target.
    #[inline(always)]
    pub fn speeds<F: Lanes>(&self, rows: &[ContactRow], velocity: &[Motion<F>; 2]) -> ByPoint<F> {
        let mut speeds = self.along(rows, velocity);
        for speed in &mut speeds {
            *speed -= self.target_speed.load();
        }
        speeds
    }

    /// Applies an impulse along the normal at each point.
    #[inline(always)]
    pub fn press<F: Lanes>(&self, rows: &[ContactRow], motion: &mut [Motion<F>; 2], impulses: &ByPoint<F>) {
        let (mut sum, mut torque) = (impulses[0], rows[0].arm.load() * impulses[0]);
        for index in 1..rows.len().min(MAX_POINTS) {
            sum += impulses[index];
            torque += rows[index].arm.load() * impulses[index];
        }
        let impulse = self.normal.load() * sum;
        motion[0] = motion[0] - self.change(0, impulse, torque);
        if !self.is_grounded {
            motion[1] = motion[1] + self.change(1, impulse, torque - self.offset_arm.load() * sum);
        }
    }

    /// What one body gains from a linear and an angular impulse.
    #[inline(always)]
    pub fn change<F: Lanes>(&self, side: usize, impulse: Vec3<F>, torque: Vec3<F>) -> Motion<F> {
        Motion {
            linear: self.inverse_masses.change(side, impulse),
            angular: self.inverse_inertia[side].load() * torque,
        }
    }

    /// Gives the second body an angular impulse, and the first its opposite.
    #[inline(always)]
    pub fn turn<F: Lanes>(&self, [a, b]: &mut [Motion<F>; 2], torque: Vec3<F>) {
        a.angular -= self.inverse_inertia[0].load() * torque;
        b.angular += self.inverse_inertia[1].load() * torque;
    }

    /// The depth of a spring for each unit of speed that its impulse gives in a substep.
    #[inline(always)]
    pub fn compliance<F: Lanes>(&self, context: &SolveContext) -> F {
        let stiffening = self.stiffening.load::<F>();
        F::splat(1.0 / (context.h * context.stiffness * context.stiffness)) / (stiffening * stiffening)
    }

    /// The same as the group is solved: the direct solver has no springs.
    #[inline(always)]
    pub fn sag_compliance<F: Lanes>(&self, context: &SolveContext) -> F {
        if context.is_direct { F::zero() } else { self.compliance(context) }
    }

    /// The overlap that is left to the springs.
    #[inline(always)]
    pub fn slop<F: Lanes>(&self, context: &SolveContext) -> F {
        context.tuning.slop_within(self.thickness.load())
    }

    /// The lanes whose impulse has no limit. The others are meant to give way.
    #[inline(always)]
    pub fn is_firm<F: Lanes>(&self, context: &SolveContext) -> F::Mask {
        self.max_impulse.load::<F>().is_ge(F::splat(f32::MAX / context.substeps as f32))
    }
}

#[derive(Default)]
pub(super) struct Bounce {
    pub restitution: F8,
    /// The acceleration with which gravity closes the gap.
    pub fall: F8,
    /// 1 where the bodies bounce at their moment within the substep. A joint could not follow that, so jointed bodies
    /// bounce at its start.
    pub is_timed: F8,
    /// The speed at which each point is to part in this substep, if it is positive.
    pub rebounds: ByPoint<F8>,
    /// What sustaining has given each point in this substep.
    pub sustained: ByPoint<F8>,
}

/// Vectors hold the two tangents' parts, and then the twist's.
#[derive(Clone, Default)]
#[repr(C)]
pub(super) struct Friction {
    pub tangents: [Vec3<F8>; 2],
    /// From each body's centre of mass to the manifold's centre.
    pub anchors: [Vec3<F8>; 2],
    pub coefficient: F8,
    /// The slip that a unit impulse gives is `response` times `unit`. The first is about 1.
    pub response: Sym3<F8>,
    pub unit: F8,
    /// The velocity along the tangents that counts as no slip.
    pub target: [F8; 2],
    /// How fast the target changes. Arms are fixed, so it stands in for their turning with a pair that rides together.
    pub drift: [F8; 2],
    pub impulse: Vec3<F8>,
    pub total: [F8; 2],
}
