//! Turns a joint's description into the rows that the solver works on.
//!
//! Three locked linear axes are one *point constraint*, and have no rows. Any other locked axis has a lock row. An axis
//! that moves has one row for its drive, friction and hard limits together, and another if its limits are soft.

use super::def::FARTHEST;
use super::{Coordinate, Gauge, JointAxis, JointDef, JointMotion, SlerpDrive, Spring, SpringMode};
use crate::base::simd::{F8, Real, set_bits};
use bytemuck::{Pod, Zeroable};
use core::f32::consts::PI;

use Coordinate::{Angular, Cone, Distance, Linear, Slerp};

/// Every row that a joint can have, in the order of solving: locks, then soft limits, then the rest.
#[rustfmt::skip]
const COORDINATES: [Coordinate; 26] = [
    Linear(0), Linear(1), Linear(2), Angular(0), Angular(1), Angular(2), Distance,
    Linear(0), Linear(1), Linear(2), Angular(0), Angular(1), Angular(2), Distance, Cone,
    Slerp(0), Slerp(1), Slerp(2),
    Linear(0), Linear(1), Linear(2), Angular(0), Angular(1), Angular(2), Distance, Cone,
];
const FIRST_SOFT_LIMIT: usize = 7;
const FIRST_SLERP: usize = 15;
const FIRST_AXIS: usize = 18;
/// The places of the distance and the cone within each run above.
const DISTANCE: usize = 6;
const CONE: usize = 7;
/// In radians. A narrower ellipse has no usable normal, so its swings are limited one by one.
const NARROWEST_CONE: f32 = 1e-3;

/// Which rows a joint has, as a bit for each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Pattern(pub u32);

impl Pattern {
    const LOCKS: u32 = (1 << FIRST_SOFT_LIMIT) - 1;
    const ANGULAR_LOCKS: u32 = 0b111_000;
    const SWING_LOCKS: u32 = 0b110_000;

    #[inline(always)]
    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    /// How many of its first rows are locks.
    #[inline(always)]
    pub fn locks(self) -> usize {
        Self(self.0 & Self::LOCKS).len()
    }

    /// Each row's bit, and what it measures.
    #[inline(always)]
    pub fn rows(self) -> impl Iterator<Item = (usize, Coordinate)> {
        set_bits(self.0).map(|bit| (bit, COORDINATES[bit]))
    }

    /// The place among its rows of the one with this bit.
    #[inline(always)]
    pub fn find(self, bit: usize) -> Option<usize> {
        (self.0 >> bit & 1 != 0).then(|| Self(self.0 & ((1 << bit) - 1)).len())
    }

    /// Without a locked swing the twist can gain a turn by going round the pole, so it is not counted.
    pub fn counts_turns(self) -> bool {
        self.0 & Self::SWING_LOCKS != 0 && self.0 & (Self::ANGULAR_LOCKS ^ Self::SWING_LOCKS) == 0
    }

    /// A number below 4, shared by patterns that are alike: balls, cones, hinges and the rest.
    #[inline(always)]
    pub fn family(self) -> u8 {
        match self.0 & Self::LOCKS {
            0 => u8::from(self.0 != 0),
            Self::SWING_LOCKS => 2,
            _ => 3,
        }
    }
}

/// One row, as two records for the solver to gather. A spare lane's is all zero.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C, align(32))]
pub(crate) struct RowDef {
    /// The hard limits. A lock's are equal.
    pub stops: [f32; 2],
    /// Along the row's direction at the end of the last step.
    pub force: f32,
    /// 1.
    pub presence: f32,
    pub friction: f32,
    /// The solver's curvature at the end of the last step, for each second of a substep.
    pub curvature: f32,
    /// How far the host has moved each stop inward since then.
    pub tightened: [f32; 2],
    /// The spring is slack between these. A drive's are equal.
    pub rest: [f32; 2],
    pub stiffness: f32,
    pub damping: f32,
    /// 1 if the spring gives an acceleration.
    pub per_mass: f32,
    pub speed: f32,
    pub max_force: f32,
    /// As [`Joint::shown_gap`](super::Joint::shown_gap), outside the stops.
    pub shown: f32,
}

impl RowDef {
    pub const NO_STOPS: [f32; 2] = [-FARTHEST, FARTHEST];

    #[inline(always)]
    pub fn records(&self) -> &[F8; 2] {
        bytemuck::cast_ref(self)
    }

    /// This row, going on from the one that it replaces.
    pub(super) fn after(self, old: &Self) -> Self {
        let moved = [self.stops[0] - old.stops[0], old.stops[1] - self.stops[1]];
        // A stop that is new was not reeled in from anywhere.
        let tightened = [0, 1].map(|side| {
            (old.tightened[side] + moved[side]).at_least(0.0).masked(old.stops[side] != Self::NO_STOPS[side])
        });
        Self { force: old.force, curvature: old.curvature, shown: old.shown, tightened, ..self }
    }

    pub fn locked() -> Self {
        Self::stopped([0.0; 2])
    }

    /// Those of a linear axis alone, each with whether it is a lock.
    pub fn of_axis(axis: &JointAxis) -> impl Iterator<Item = (Self, bool)> {
        let mut layout = Layout::default();
        layout.add_axis(0, axis);
        layout.pattern.rows().map(move |(bit, _)| (layout.row(bit), bit < FIRST_SOFT_LIMIT))
    }

    pub(super) fn slerp(drive: &SlerpDrive, axis: usize) -> Self {
        Self::sprung(drive.spring, [0.0; 2], drive.target_velocity[axis], drive.max_torque)
    }

    fn stopped(stops: [f32; 2]) -> Self {
        Self { stops, presence: 1.0, ..Self::default() }
    }

    fn sprung(spring: Spring, rest: [f32; 2], speed: f32, max_force: f32) -> Self {
        let ([stiffness, damping], per_mass) = (spring.coefficients(), f32::from(spring.mode != SpringMode::Force));
        Self { rest, stiffness, damping, per_mass, speed, max_force, ..Self::stopped(Self::NO_STOPS) }
    }
}

impl Gauge {
    pub(super) fn aim(&mut self, SlerpDrive { target, .. }: &SlerpDrive) {
        self.slerp_target = [target.x, target.y, target.z, target.w];
    }
}

/// A description as rows.
#[derive(Default)]
pub(super) struct Layout {
    pub has_point_constraint: bool,
    pub pattern: Pattern,
    pub gauge: Gauge,
    /// By bit.
    rows: [RowDef; COORDINATES.len()],
}

impl Layout {
    pub fn new(def: &JointDef) -> Self {
        let has_point_constraint = def.linear.iter().all(|axis| axis.motion == JointMotion::Locked);
        let mut layout = Self { has_point_constraint, ..Self::default() };
        let [twist, about_y, about_z] = def.angular;
        let swings = layout.add_cone([about_y, about_z]);
        for (place, axis) in (3..).zip([twist, swings[0], swings[1]]) {
            layout.add_axis(place, &axis);
        }
        if !has_point_constraint {
            (0..3).for_each(|place| layout.add_axis(place, &def.linear[place]));
            layout.add_axis(DISTANCE, &def.distance);
        }
        let slerp = &def.slerp;
        // About a locked axis the mass to be moved is endless, and a spring that goes by mass would be too.
        let locks = layout.pattern.0 >> 3;
        for axis in (0..3).filter(|&axis| slerp.spring.acts() && locks >> axis & 1 == 0) {
            layout.add(FIRST_SLERP + axis, RowDef::slerp(slerp, axis));
        }
        layout.gauge.distance_axes = def.distance_axes.map(f32::from).into();
        layout.gauge.aim(slerp);
        layout
    }

    pub fn row(&self, bit: usize) -> RowDef {
        self.rows[bit]
    }

    fn add(&mut self, bit: usize, row: RowDef) {
        self.pattern.0 |= 1 << bit;
        self.rows[bit] = row;
    }

    /// Returns the swings, less any limits that the cone has taken over.
    fn add_cone(&mut self, swings: [JointAxis; 2]) -> [JointAxis; 2] {
        let ranges = swings.map(|swing| [swing.min.at_least(-PI), swing.max.at_most(PI)]);
        let half_widths = ranges.map(|[min, max]| 0.5 * (max - min));
        if (0..2).any(|axis| swings[axis].motion != JointMotion::Limited || half_widths[axis] < NARROWEST_CONE) {
            return swings;
        }
        self.gauge.cone_center = ranges.map(|[min, max]| 0.5 * (min + max));
        self.gauge.cone_scale = half_widths.map(f32::recip);
        self.add_axis(CONE, &JointAxis { limit_spring: swings[0].limit_spring, ..JointAxis::limited(-FARTHEST, 0.0) });
        swings.map(|swing| JointAxis { motion: JointMotion::Free, ..swing })
    }

    fn add_axis(&mut self, place: usize, axis: &JointAxis) {
        // A distance of zero has no direction to push along, and cannot be passed anyway.
        let min = if place == DISTANCE && axis.min <= 0.0 { -FARTHEST } else { axis.min.at_least(-FARTHEST) };
        let (range, drive) = ([min, axis.max.at_most(FARTHEST)], &axis.drive);
        let stops = match axis.motion {
            JointMotion::Locked => [axis.min.at_least(0.0).masked(place == DISTANCE); 2],
            JointMotion::Limited if !axis.limit_spring.acts() => range,
            JointMotion::Limited => {
                self.add(FIRST_SOFT_LIMIT + place, RowDef::sprung(axis.limit_spring, range, 0.0, f32::INFINITY));
                RowDef::NO_STOPS
            }
            JointMotion::Free => RowDef::NO_STOPS,
        };
        if stops[0] == stops[1] {
            self.add(place, RowDef::stopped(stops));
        } else if stops != RowDef::NO_STOPS || drive.spring.acts() || axis.friction > 0.0 {
            let row = RowDef::sprung(drive.spring, [drive.target; 2], drive.target_velocity, drive.max_force);
            self.add(FIRST_AXIS + place, RowDef { stops, friction: axis.friction, ..row });
        }
    }
}
