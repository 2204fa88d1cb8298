//! One row of a joint or a contact, as the direct solver sees it.

use super::matrix::{Six, SparseMatrix, add_scaled, dot, six};
use super::plan::EliminationPlan;
use crate::base::math::Vec3;
use crate::base::simd::Real;
use crate::dynamics::solver::records::{BodyRecords, Motion, Quantity};
use crate::dynamics::tolerances::{FREE_ROUNDS, NEGLIGIBLE_SPEED, STOPPING_ROUNDS};

/// An impulse that falls in a straight line with the row's speed: `offset - weight * speed`.
#[derive(Clone, Copy, Default, PartialEq)]
pub(in crate::dynamics::solver) struct Law {
    pub weight: f64,
    pub offset: f64,
}

impl Law {
    pub fn constant(offset: f64) -> Self {
        Self { weight: 0.0, offset }
    }

    /// One that holds `speed`.
    pub fn holding(speed: f64, weight: f64) -> Self {
        Self { weight, offset: weight * speed }
    }

    /// What it gives a lone row of this mass, which the impulse `resting` would stop.
    fn impulse(self, mass: f64, resting: f64) -> f64 {
        if self.weight > 0.0 {
            (self.offset * mass + self.weight * resting) / (mass + self.weight)
        } else {
            self.offset
        }
    }

    pub fn plus(self, impulse: f64) -> Self {
        Self { offset: self.offset + impulse, ..self }
    }
}

/// How a row's law is chosen.
#[derive(Clone, Copy)]
pub(in crate::dynamics::solver) enum Rule {
    /// It keeps its law.
    Lock,
    /// Its cone or its joint chooses one.
    Given,
    /// A point of contact, which pushes with `held` and never pulls.
    Point {
        held: Law,
        /// Of its two bodies alone.
        mass: f64,
        most: f64,
    },
    Axis(AxisLaws),
}

/// A joint's row that is not a lock.
#[derive(Clone, Copy, Default)]
pub(in crate::dynamics::solver) struct AxisLaws {
    /// Of its two bodies alone.
    pub mass: f64,
    /// The spring's laws, below its lower and above its upper end of rest.
    pub springs: [Law; 2],
    pub most: f64,
    pub friction: f64,
    /// The law by which friction holds it still.
    pub stuck: Law,
    pub stops: [Law; 2],
    /// The stop that it is held by.
    pub stop: Option<usize>,
}

#[derive(Clone, Copy)]
pub(in crate::dynamics::solver) struct JacobianRow {
    pub slots: [u32; 2],
    /// The pivot at each end.
    pub(super) ranks: [Option<usize>; 2],
    pub jacobian: [Six; 2],
    /// Without any row's impulse.
    pub(super) free_speed: f64,
    /// As last solved, in this substep or the one before.
    pub(super) speed: f64,
    pub impulse: f64,
    pub law: Law,
    pub rule: Rule,
}

/// The row of an impulse along `direction` at the ends of `arms`. Doubles keep the rows of a joint true to one point.
pub(in crate::dynamics::solver) fn along(direction: Vec3, arms: [Vec3; 2]) -> [Six; 2] {
    let along = direction.to_f64();
    let part = |arm: Vec3, sign: f64| {
        let torque = arm.to_f64().cross(along);
        [along.x, along.y, along.z, torque.x, torque.y, torque.z].map(|entry| entry * sign)
    };
    [part(arms[0], -1.0), part(arms[1], 1.0)]
}

/// The row of an angular impulse.
pub(in crate::dynamics::solver) fn about(axis: Vec3) -> [Six; 2] {
    [six(Vec3::ZERO, -axis), six(Vec3::ZERO, axis)]
}

impl JacobianRow {
    pub fn new(slots: [u32; 2], jacobian: [Six; 2], impulse: f32, law: Law, rule: Rule) -> Self {
        Self { slots, ranks: [None; 2], jacobian, free_speed: 0.0, speed: 0.0, impulse: impulse.into(), law, rule }
    }

    /// Its speed, or its displacement.
    #[inline(always)]
    pub(super) fn measure(&self, motions: &[Six]) -> f64 {
        dot(&self.jacobian[0], &motions[self.slots[0] as usize])
            + dot(&self.jacobian[1], &motions[self.slots[1] as usize])
    }

    #[inline(always)]
    pub(super) fn add_to(&self, matrix: &mut SparseMatrix, plan: &EliminationPlan) {
        if self.law.weight > 0.0 {
            matrix.add_row(plan, self.ranks, &self.jacobian, self.law.weight);
        }
        for side in 0..2 {
            if let Some(rank) = self.ranks[side] {
                add_scaled(
                    &mut matrix.values[rank],
                    &self.jacobian[side],
                    self.law.offset - self.law.weight * self.free_speed,
                );
            }
        }
    }

    /// What a change of the pivots' velocities adds to its speed.
    #[inline(always)]
    pub(super) fn gain(&self, changes: &[Six]) -> f64 {
        let mut gain = 0.0;
        for side in 0..2 {
            if let Some(rank) = self.ranks[side] {
                gain += dot(&self.jacobian[side], &changes[rank]);
            }
        }
        gain
    }

    /// Stops a point of a body from going into what cannot be pushed, as if the body were alone.
    pub(super) fn hold_to_scenery(&mut self, records: &mut BodyRecords) {
        let (Rule::Point { held, most, .. }, [Some(_), None] | [None, Some(_)]) = (self.rule, self.ranks) else {
            return;
        };
        let velocities = self.slots.map(|slot| records.read(slot, Quantity::Velocity));
        let speed: f64 =
            velocities.iter().zip(&self.jacobian).map(|(it, row)| dot(row, &six(it.linear, it.angular))).sum();
        let (side, shortfall) = (usize::from(self.ranks[1].is_some()), held.offset / held.weight - speed);
        if shortfall > NEGLIGIBLE_SPEED {
            let [x, y, z, u, v, w] = self.jacobian[side].map(|entry| entry as f32);
            let inverse_mass = records.responses[self.slots[side] as usize].inverse_mass();
            let (linear, angular) =
                (inverse_mass.linear * Vec3::new(x, y, z), inverse_mass.angular * Vec3::new(u, v, w));
            // The row's own mass goes by the inertia as it lay when the contact was found, and could overshoot.
            let mass = dot(&self.jacobian[side], &six(linear, angular)).recip_or_zero();
            let change = (shortfall * mass).at_most(most - self.impulse).at_least(0.0);
            let gain = Motion { linear, angular } * change as f32;
            records.write(self.slots[side], Quantity::Velocity, velocities[side] + gain);
            self.impulse += change;
        }
    }

    /// Chooses the piece of its law that holds near the last solution. In a late `round` it can only let go:
    /// of a point, a stop, or friction that holds.
    /// Returns whether that is another piece.
    pub(super) fn choose(&mut self, round: usize) -> bool {
        let may_engage = round < FREE_ROUNDS;
        let law = match &mut self.rule {
            Rule::Lock | Rule::Given => self.law,
            &mut Rule::Point { held, mass, most } => {
                let is_pressed = (self.speed + NEGLIGIBLE_SPEED) * held.weight < held.offset;
                match self.law.weight > 0.0 {
                    true if self.impulse < -NEGLIGIBLE_SPEED * mass => Law::default(),
                    true if self.impulse > most => Law::constant(most),
                    false if may_engage && is_pressed == (self.law.offset == 0.0) => held,
                    _ => self.law,
                }
            }
            Rule::Axis(axis) => {
                let is_held = axis.stop.is_some() || self.law == axis.stuck;
                let may_change = may_engage || is_held || round < STOPPING_ROUNDS && axis.passes_stop(self.speed);
                if may_change { axis.choose(self.impulse, self.speed) } else { self.law }
            }
        };
        core::mem::replace(&mut self.law, law) != law
    }
}

impl AxisLaws {
    /// The impulse that it comes to by itself, from one at which it has this speed.
    pub fn settle(&mut self, impulse: f64, speed: f64) -> f64 {
        self.choose(impulse, speed).impulse(self.mass, impulse - self.mass * speed)
    }

    /// For a row that has `speed` besides what is measured.
    pub fn shifted(self, speed: f64) -> Self {
        let shift = |law: Law| law.plus(-law.weight * speed);
        Self { springs: self.springs.map(shift), stuck: shift(self.stuck), stops: self.stops.map(shift), ..self }
    }

    fn passes_stop(&self, speed: f64) -> bool {
        let [low, high] = self.stops;
        (speed + NEGLIGIBLE_SPEED) * low.weight < low.offset || (speed - NEGLIGIBLE_SPEED) * high.weight > high.offset
    }

    /// The same choice as the passes make. A stop that lets go does not hand straight over to the other.
    fn choose(&mut self, impulse: f64, speed: f64) -> Law {
        let (mass, resting) = (self.mass, impulse - self.mass * speed);
        let at = |law: Law| law.impulse(mass, resting);
        let within = |law: Law, low: Law, high: Law| {
            if at(law) < at(low) {
                low
            } else if at(law) > at(high) {
                high
            } else {
                law
            }
        };

        let [below, above] = self.springs;
        let spring = if below == above { below } else { within(Law::default(), below, above) };
        let mut law = within(spring, Law::constant(-self.most), Law::constant(self.most));
        if self.friction > 0.0 {
            law = within(self.stuck, law.plus(-self.friction), law.plus(self.friction));
        }
        self.stop = match self.stop {
            None | Some(0) if at(law) < at(self.stops[0]) => Some(0),
            None | Some(1) if at(law) > at(self.stops[1]) => Some(1),
            _ => None,
        };
        self.stop.map_or(law, |stop| self.stops[stop])
    }
}

/// The length of a vector of three rows' values.
pub(super) fn length(values: impl Iterator<Item = f64>) -> f64 {
    Real::sqrt(values.map(|value| value * value).sum())
}
