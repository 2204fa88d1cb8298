//! Rows between a point of one body and a point of another, one at a time.

use super::records::{BodyRecords, Motion, Quantity};
use crate::base::math::Vec3;

/// Two bodies, and an arm from each centre of mass.
#[derive(Clone, Copy, Default)]
pub(super) struct PointPair {
    pub slots: [u32; 2],
    pub arms: [Vec3; 2],
}

/// An impulse along a direction that is fixed for the step: on the second body, and reversed on the first.
#[derive(Clone, Copy, Default)]
pub(super) struct PointRow {
    pub direction: Vec3,
    /// Each arm crossed with the direction.
    levers: [Vec3; 2],
    /// What each body gains from a unit impulse.
    gains: [Motion<f32>; 2],
    /// What its own speed gains.
    pub response: f32,
    /// In this substep.
    pub impulse: f32,
}

impl PointPair {
    pub fn rows<const N: usize>(&self, records: &BodyRecords, directions: [Vec3; N]) -> [PointRow; N] {
        let masses = self.slots.map(|slot| records.responses[slot as usize].inverse_mass());
        directions.map(|direction| {
            let levers = self.arms.map(|arm| arm.cross(direction));
            let gains = [0, 1].map(|side| Motion {
                linear: masses[side].linear * direction,
                angular: masses[side].angular * levers[side],
            });
            let row = PointRow { direction, levers, gains, ..PointRow::default() };
            PointRow { response: row.coupling(&row), ..row }
        })
    }

    #[inline(always)]
    pub fn read(&self, records: &BodyRecords, quantity: Quantity) -> [Motion<f32>; 2] {
        [records.read(self.slots[0], quantity), records.read(self.slots[1], quantity)]
    }

    #[inline(always)]
    pub fn with_velocities(&self, records: &mut BodyRecords, change: impl FnOnce(&mut [Motion<f32>; 2])) {
        let mut velocities = self.read(records, Quantity::Velocity);
        change(&mut velocities);
        for side in (0..2).filter(|&side| self.slots[side] != 0) {
            records.write(self.slots[side], Quantity::Velocity, velocities[side]);
        }
    }
}

impl PointRow {
    #[inline(always)]
    fn along(&self, side: usize, motion: &Motion<f32>) -> f32 {
        self.direction.dot(motion.linear) + self.levers[side].dot(motion.angular)
    }

    /// Of the second point over the first.
    #[inline(always)]
    pub fn speed(&self, [a, b]: &[Motion<f32>; 2]) -> f32 {
        self.along(1, b) - self.along(0, a)
    }

    /// What its speed gains from a unit impulse along another row of the same pair.
    #[inline(always)]
    pub fn coupling(&self, other: &Self) -> f32 {
        self.along(0, &other.gains[0]) + self.along(1, &other.gains[1])
    }

    #[inline(always)]
    pub fn apply(&self, [a, b]: &mut [Motion<f32>; 2], impulse: f32) {
        (*a, *b) = (*a - self.gains[0] * impulse, *b + self.gains[1] * impulse);
    }

    /// Changes this substep's impulse, and applies the change.
    #[inline(always)]
    pub fn set_impulse(&mut self, velocities: &mut [Motion<f32>; 2], impulse: f32) {
        self.apply(velocities, impulse - self.impulse);
        self.impulse = impulse;
    }
}
