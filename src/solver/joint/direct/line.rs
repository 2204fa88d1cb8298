//! One row of one joint, as the direct solver sees it.

use super::body::read;
use super::matrix::{Six, add_scaled, dot, six};
use crate::math::Vec3;
use crate::simd::Real;
use crate::solver::joint::row::Row;
use crate::solver::joint::{Bundle, Softness};
use crate::solver::records::{BodyRecords, Field};
use crate::solver::workspace::Stage;

/// An impulse that falls in a straight line with the row's speed: `offset - weight * speed`.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Law {
    pub weight: f64,
    pub offset: f64,
}

impl Law {
    fn constant(offset: f64) -> Self {
        Self { weight: 0.0, offset }
    }

    /// One that holds `speed`.
    pub fn holding(speed: f64, weight: f64) -> Self {
        Self { weight, offset: weight * speed }
    }

    fn plus(self, impulse: f64) -> Self {
        Self { offset: self.offset + impulse, ..self }
    }
}

/// What a line stands for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Source {
    /// One world axis of the pin.
    Pin(usize),
    /// By its place among the solver's rows.
    Lock(usize),
    Other(usize),
    /// Across a taut rope.
    Sway,
}

#[derive(Clone, Copy)]
pub(super) struct Line {
    pub bundle: usize,
    pub lane: usize,
    pub source: Source,
    /// The pivot at each end.
    pub ranks: [Option<usize>; 2],
    pub jacobian: [Six; 2],
    /// The weight that makes it as good as rigid.
    pub rigid: f64,
    /// Before this pass.
    pub speed: f64,
    /// For this substep, before this pass and as last solved.
    pub old_impulse: f64,
    pub impulse: f64,
    /// As last solved.
    pub new_speed: f64,
    pub law: Law,
    pub stop: Option<usize>,
    /// The spring's, below its lower and above its upper end of rest. Relaxing keeps those of the spring pass.
    pub springs: [Law; 2],
}

impl Line {
    pub fn new(bundle: usize, lane: usize, source: Source, ranks: [Option<usize>; 2], rigid: f64) -> Self {
        let (jacobian, speed, old_impulse, impulse, new_speed, law, springs) = Default::default();
        Self {
            bundle,
            lane,
            source,
            ranks,
            jacobian,
            rigid,
            speed,
            old_impulse,
            impulse,
            new_speed,
            law,
            stop: None,
            springs,
        }
    }

    /// Points it along `direction` at the ends of `arms`. Doubles keep the lines of a joint true to one point.
    pub fn aim(&mut self, direction: Vec3, arms: [Vec3; 2]) {
        let along = direction.to_f64();
        let part = |arm: Vec3, sign: f64| {
            let torque = arm.to_f64().cross(along);
            [along.x, along.y, along.z, torque.x, torque.y, torque.z].map(|entry| entry * sign)
        };
        self.jacobian = [part(arms[0], -1.0), part(arms[1], 1.0)];
    }

    pub fn aim_row(&mut self, row: &Row, arms: [Vec3; 2]) {
        let direction = row.direction.lane(self.lane);
        match row.coordinate.is_angular() {
            true => self.jacobian = [six(Vec3::ZERO, -direction), six(Vec3::ZERO, direction)],
            false => self.aim(direction, arms),
        }
    }

    /// Its speed, or its displacement.
    pub fn measure(&self, bundle: &Bundle, records: &BodyRecords, field: Field) -> f64 {
        (0..2).map(|side| dot(&self.jacobian[side], &read(records, bundle.slots[side][self.lane], field))).sum()
    }

    pub fn push(&self, impulses: &mut [Six], impulse: f64) {
        for (rank, part) in self.ranks.into_iter().zip(&self.jacobian) {
            if let Some(rank) = rank {
                add_scaled(&mut impulses[rank], part, impulse);
            }
        }
    }

    /// What a change of the pivots' velocities adds to its speed.
    pub fn gain(&self, changes: &[Six]) -> f64 {
        (0..2).map(|side| self.ranks[side].map_or(0.0, |rank| dot(&self.jacobian[side], &changes[rank]))).sum()
    }

    /// The law for a pin or a lock that is `gap` out of place. Relaxing only asks it to keep its impulse at rest.
    pub fn lock(&self, gap: f32, is_relaxing: bool, top_speed: f32, stage: &Stage) -> Law {
        if is_relaxing {
            return Law { weight: self.rigid, offset: self.old_impulse };
        }
        Law::holding((-gap * Softness::of(stage).rate).within(-top_speed, top_speed).into(), self.rigid)
    }

    pub fn above(&self, row: &Row, stop: usize) -> f32 {
        row.value.0[self.lane] - row.hidden.0[self.lane] - row.stops[stop].0[self.lane]
    }

    pub fn pin(&self, axis: usize, bundle: &Bundle, is_relaxing: bool, stage: &Stage) -> Law {
        let gap = bundle.gap.lane(self.lane).capped(closing_speed(stage) / Softness::of(stage).rate);
        self.lock(gap[axis], is_relaxing, f32::INFINITY, stage)
    }

    pub fn set_springs(&mut self, row: &Row, h: f32) {
        let get = |field: &crate::simd::F8| f64::from(field.0[self.lane]);
        let (h, value, rest, mass) =
            (f64::from(h), get(&row.value), [get(&row.rest[0]), get(&row.rest[1])], get(&row.mass));
        let unit = if get(&row.per_mass) > 0.0 { mass } else { 1.0 };
        let is_damped = rest[0] == rest[1] || value < rest[0] || value > rest[1];
        let (stiffness, damping) = (get(&row.stiffness) * unit, get(&row.damping).masked(is_damped) * unit);
        let scale = (self.rigid / (stiffness + damping)).at_most(1.0);
        let (stiffness, damping) = (stiffness * scale, damping * scale);
        let strongest = get(&row.stride) * (mass + stiffness + damping);
        let pull = |rest: f64| (stiffness * (rest - value)).within(-strongest, strongest) / h;
        self.springs =
            rest.map(|rest| Law { weight: stiffness + damping, offset: pull(rest) + damping * get(&row.speed) });
    }

    /// The piece of the row's law that holds near the last solution: the same choice that [`Row::settle`] makes.
    /// Returns which stop's it is, too, if any. One that lets go does not hand straight over to the other.
    pub fn choose(&self, row: &Row, is_relaxing: bool, stage: &Stage) -> (Law, Option<usize>) {
        let get = |field: &crate::simd::F8| f64::from(field.0[self.lane]);
        let (mass, most, friction) = (get(&row.mass), get(&row.max_impulse), get(&row.friction));
        let resting = self.impulse - mass * self.new_speed;
        let at = |law: Law| {
            if law.weight > 0.0 { (law.offset * mass + law.weight * resting) / (mass + law.weight) } else { law.offset }
        };
        let within = |law: Law, low: Law, high: Law| {
            if at(law) < at(low) {
                low
            } else if at(law) > at(high) {
                high
            } else {
                law
            }
        };

        let spring = within(Law::default(), self.springs[0], self.springs[1]);
        let spring = if self.springs[0] == self.springs[1] { self.springs[0] } else { spring };
        let mut law = within(spring, Law::constant(-most), Law::constant(most));
        if friction > 0.0 {
            law = within(Law { weight: self.rigid, offset: self.old_impulse }, law.plus(-friction), law.plus(friction));
        }
        let [low, high] = [(0, 1.0), (1, -1.0)].map(|(stop, side): (usize, f32)| {
            let gap = self.above(row, stop);
            match gap * side > 0.0 {
                true => Law::holding((-gap / stage.h).into(), self.rigid),
                false => self.lock(gap, is_relaxing, closing_speed(stage) * row.per_length(stage), stage),
            }
        });
        match self.stop {
            None | Some(0) if at(law) < at(low) => (low, Some(0)),
            None | Some(1) if at(law) > at(high) => (high, Some(1)),
            _ => (law, None),
        }
    }
}

/// The fastest that a gap is closed with velocity, in m/s: the slop in one of the usual substeps.
pub(super) fn closing_speed(stage: &Stage) -> f32 {
    stage.tuning.slop * stage.tuning.substeps as f32 / stage.tuning.dt
}
