//! Eight joints, and how an impulse at each moves its bodies.

use super::JointRow;
use crate::base::math::{Quat, Sym3, Vec3};
use crate::base::memory::footprint;
use crate::base::simd::{F8, LANES, Lanes};
use crate::dynamics::solver::SolverOutput;
use crate::dynamics::solver::inverse_mass::LinearInverseMasses;
use crate::dynamics::solver::on_demand::OnDemand;
use crate::dynamics::solver::records::{Motion, Slots};
use crate::dynamics::solver::run::HasRows;
use crate::state::joint::{Gauge, Joint, JointHeader, Pattern};
use core::ops::Range;

/// The fields are in the order in which passes need them, so that a ball joint reads few cache lines.
#[derive(Default)]
#[repr(C)]
pub(super) struct JointBundle {
    pub slots: [Slots; 2],
    pub rows: Range<u32>,
    pub pattern: Pattern,
    /// Whether any lane is. Only such a bundle has `strength`.
    pub is_breakable: bool,
    /// Whether any lane's do.
    pub targets_move: bool,
    pub lanes: u8,
    /// Only a bundle with rows has these.
    pub frames: OnDemand<Frames>,
    pub strength: OnDemand<Strength>,
    /// From each centre of mass to the point at which the joint acts.
    pub arms: [Vec3<F8>; 2],
    pub inverse_masses: LinearInverseMasses,
    pub inverse_inertia: [Sym3<F8>; 2],
    /// Zero in a lane without a point constraint.
    pub point_effective_mass: Sym3<F8>,
    /// In this substep.
    pub point_impulse: Vec3<F8>,
    /// From the first anchor to the second, less `hidden`.
    pub gap: Vec3<F8>,
    /// The square of the greatest that it has been in this step.
    pub widest: F8,
    /// How much faster the gap grows over a substep than the anchors' velocities say; see
    /// [`JointBundle::set_curvature`].
    pub curvature: Vec3<F8>,
    /// What each body is owed before the next substep; see [`JointBundle::follow`].
    pub owed_spin: [Vec3<F8>; 2],
    /// From each centre of mass to its anchor, when the step began.
    pub first_arms: [Vec3<F8>; 2],
    /// Between the centres of mass when the step began, less `hidden`.
    pub first_offset: Vec3<F8>,
    /// 1 in a lane with a point constraint.
    pub has_point: F8,
    /// Over the substeps so far.
    pub total: Motion<F8>,
    /// The part of the point constraint's gap that its spring is not shown, since it did not make it. Pushing out deals
    /// with it.
    pub hidden: Vec3<F8>,
    /// The relative displacement at which pushing out leaves the point constraint.
    pub goal: Vec3<F8>,
    /// The sizes of the linear and the angular impulse that the step began with.
    pub first_load: [F8; 2],
    /// Only for the direct solver; see [`JointBundle::turning_inertia`].
    pub turning_inertias: [F8; 2],
    pub joints: [u32; LANES],
}

footprint!(JointBundle { frames, strength, inverse_masses });

/// What rows are measured against.
#[derive(Default)]
pub(super) struct Frames {
    /// In the world, when the step began.
    pub first: [Quat<F8>; 2],
    /// As [`JointBundle::owed_spin`], for rows, which turn.
    pub owed_impulse: Vec3<F8>,
    pub twist: F8,
    /// 1 in a lane that counts turns.
    pub counts_turns: F8,
    pub gauge: Gauge<F8>,
    /// 1 in a lane whose targets move through the step.
    pub moves_targets: F8,
}

#[derive(Default)]
pub(super) struct Strength {
    /// The linear and the angular impulse that break the joint, over a step.
    pub budgets: [F8; 2],
    /// 1 once it has given that.
    pub has_broken: F8,
}

impl HasRows for JointBundle {
    type Row = JointRow;
    const CHUNK: usize = 16;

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

impl JointBundle {
    /// The second body's motion over the first's.
    #[inline(always)]
    pub fn relative<F: Lanes>(&self, [a, b]: &[Motion<F>; 2]) -> Motion<F> {
        let first = a.linear + a.angular.cross(self.arms[0].load());
        Motion { linear: b.linear + b.angular.cross(self.arms[1].load()) - first, angular: b.angular - a.angular }
    }

    /// What one body gains from an impulse at the joint.
    #[inline(always)]
    pub fn change<F: Lanes>(&self, side: usize, impulse: Motion<F>) -> Motion<F> {
        let torque = self.arms[side].load().cross(impulse.linear) + impulse.angular;
        Motion {
            linear: self.inverse_masses.change(side, impulse.linear),
            angular: self.inverse_inertia[side].load() * torque,
        }
    }

    /// Gives the second body an impulse, and the first its opposite.
    #[inline(always)]
    pub fn apply<F: Lanes>(&self, [a, b]: [Motion<F>; 2], impulse: Motion<F>) -> [Motion<F>; 2] {
        [a - self.change(0, impulse), b + self.change(1, impulse)]
    }

    /// The relative motion that an impulse gives.
    #[inline(always)]
    pub fn response<F: Lanes>(&self, impulse: Motion<F>) -> Motion<F> {
        let first = self.change(0, impulse);
        self.relative(&[Motion { linear: -first.linear, angular: -first.angular }, self.change(1, impulse)])
    }

    /// The sum of the point constraint's impulse and those of `rows`.
    #[inline(always)]
    pub fn impulse<F: Lanes>(&self, rows: &[JointRow]) -> Motion<F> {
        let mut sum = linear(self.point_impulse.load());
        for row in rows {
            row.add_to(&mut sum, row.impulse.load());
        }
        sum
    }

    /// Those of its joints.
    #[inline(always)]
    pub fn indices(&self) -> &[u32] {
        &self.joints[..self.lanes.into()]
    }

    /// The stored joint of a lane that is in use. No other lane, bundle or group has it.
    ///
    /// # Safety
    /// The last result for this lane must have been dropped.
    #[inline(always)]
    pub unsafe fn joint<'a>(&self, lane: usize, results: &SolverOutput<'a>) -> (&'a mut JointHeader, &'a mut Joint) {
        let index = self.indices()[lane] as usize;
        // SAFETY: by the contract.
        unsafe { (results.joint_headers.item(index), results.joints.item(index)) }
    }
}

#[inline(always)]
pub(super) fn linear<F: Lanes>(linear: Vec3<F>) -> Motion<F> {
    Motion { linear, angular: Vec3::zero() }
}
