//! The buoyancy of a body that would bob too quickly for the step to follow.
//!
//! The step is taken as a straight flight from half a step before the sampled pose to half a step after it. Along that
//! flight the kinetic energy grows by exactly the force times the distance. So the force to hold is the mean one, whose
//! work is the fall in potential: a discrete gradient (Gonzalez, 1996). It lies between the forces at the two ends,
//! halfway for a linear bob, and nearer to the dry end for a body that enters or leaves.
//!
//! The farther it is from halfway, the more it is moved on toward the end, as backward Euler would have it. So a bob
//! keeps its energy, but a splash that is over within a step is inelastic. An elastic one would set a light body
//! whirling faster than any step can follow.

use super::statics::Statics;
use super::submerged::Shift;
use crate::base::math::{Mat3, Position, Sym3, Vec3};
use crate::base::simd::Real;

/// Newton's method stops when its step is less than this share of the force, and takes that step too.
const TOLERANCE: f64 = 3e-3;
const MAX_STEPS: usize = 12;
/// A step that crosses the surface can overshoot by any amount, and is halved at most this often.
const MAX_HALVINGS: usize = 12;
/// Depths are rounded by this share of the body's size. A flight that bends its potential by little more is linear.
const ROUNDING: f32 = 4.0 * f32::EPSILON;

/// A rise and a turn, or the force and torque that work through them.
#[derive(Clone, Copy)]
pub(super) struct Heave {
    pub lift: f64,
    pub turn: Position,
}

/// A symmetric matrix over those: a mass or a stiffness.
#[derive(Clone, Copy)]
pub(super) struct HeaveMatrix {
    pub lift: f64,
    pub coupling: Position,
    pub turn: Sym3<f64>,
}

pub(super) struct Flight {
    pub start: Heave,
    /// Where it would end without buoyancy.
    pub free_end: Heave,
    /// The load that moves the end by each metre and radian.
    pub mass: HeaveMatrix,
    /// Of the body.
    pub radius: f32,
    /// How far the end moves for each unit of acceleration.
    pub reach: f64,
    /// A body that is dry is about to meet drag, which will stop it where it is next sampled. So its flight ends there,
    /// a whole step on, and it gets the force of that place.
    pub is_landing: bool,
}

/// The buoyancy to hold through the step.
pub(super) struct Settled {
    pub force: Vec3,
    pub torque: Vec3,
    /// How those fall as the end moves on.
    pub stiffness: HeaveMatrix,
}

/// The statics at a shift, in newtons, and the turn that brings their torques back from there.
type ShiftedStatics<'a> = &'a mut dyn FnMut(Shift) -> (Statics, Mat3);

impl Flight {
    /// Finds the end to which the mean force of the flight there takes the body.
    pub fn settle(&self, gauge: ShiftedStatics) -> Settled {
        let wet_start = (!self.is_landing).then(|| gauge(self.start.shift()));
        let first =
            wet_start.map_or(Statics::default(), |(first, back)| Statics { torque: back * first.torque, ..first });
        let mut try_end = |end: Heave| {
            let settled = self.mean_force(&first, end, gauge(end.shift()));
            let excess =
                Heave::new(settled.force.y, settled.torque).plus(self.mass.times(end.plus(self.free_end, -1.0)), -1.0);
            (settled, excess)
        };
        // The first guess leaves the velocity unchanged.
        let mut end = self.start.plus(self.start, -2.0);
        let (mut settled, mut excess) = try_end(end);
        for _ in 0..MAX_STEPS {
            let step = self.mass.plus(settled.stiffness, 1.0).solve(excess);
            let (pushed, slope) = (end.plus(step, 1.0).plus(self.free_end, -1.0), step.dot(excess));
            if step.dot(self.mass.times(step)) <= TOLERANCE * TOLERANCE * pushed.dot(self.mass.times(pushed)) {
                end = end.plus(step, 1.0);
                break;
            }
            // The equation is near to the gradient of an energy, whose slope along the step should come near zero.
            let (mut share, mut width) = (1.0, 0.5);
            for halvings in 0..=MAX_HALVINGS {
                (settled, excess) = try_end(end.plus(step, share));
                let left = step.dot(excess);
                if left.abs() <= 0.5 * slope || (halvings == 0 && left > 0.0) || halvings == MAX_HALVINGS {
                    break;
                }
                (share, width) = (share + width.copysign(left), 0.5 * width);
            }
            end = end.plus(step, share);
        }
        let Shift { lift, turn: torque } = self.mass.times(end.plus(self.free_end, -1.0)).shift();
        Settled { force: Vec3 { y: lift, ..settled.force }, torque, ..settled }
    }

    /// Of a flight to `end`, given the statics at its two ends.
    fn mean_force(&self, first: &Statics, end: Heave, (last, back): (Statics, Mat3)) -> Settled {
        let last = Statics { torque: back * last.torque, ..last };
        let (flown, load) = (end.plus(self.start, -1.0), Heave::new(first.force.y, first.torque));
        let change = Heave::new(last.force.y, last.torque).plus(load, -1.0);
        // The first load alone would do `surplus` too much work, and the last `span` less than that.
        let (surplus, span) = (load.dot(flown) + last.potential - first.potential, -change.dot(flown));
        let noise = f64::from(ROUNDING * self.radius * (first.volume + last.volume));
        let (excess, rate) = (surplus - 0.5 * span, span * (span * span + noise * noise).recip_or_zero());
        let along = (0.5 + (excess - excess.within(-noise, noise)) * rate).within(0.0, 1.0);
        let splash = along.at_most(1.0 - along) * (1.0 - 2.0 * along) * (1.0 - 2.0 * along);
        let along = if self.is_landing { 1.0 } else { along + splash.copysign(span) };
        let tangent = HeaveMatrix::stiffness(&last, back);
        // Along the flight the derivative is known: the mean moves toward the last force.
        let lack = ((1.0 - along) * span - along * flown.dot(tangent.times(flown))).at_least(0.0);
        Settled {
            force: first.force.lerp(last.force, along as f32),
            torque: first.torque.lerp(last.torque, along as f32),
            stiffness: HeaveMatrix::outer(change).scaled(lack * rate * rate).plus(tangent, along),
        }
    }
}

impl Heave {
    pub fn new(lift: f32, turn: Vec3) -> Self {
        Self { lift: lift.into(), turn: turn.to_f64() }
    }

    fn shift(self) -> Shift {
        Shift { lift: self.lift as f32, turn: self.turn.to_f32() }
    }

    fn plus(self, other: Self, times: f64) -> Self {
        Self { lift: self.lift + other.lift * times, turn: self.turn + other.turn * times }
    }

    fn dot(self, other: Self) -> f64 {
        self.lift * other.lift + self.turn.dot(other.turn)
    }
}

impl HeaveMatrix {
    fn stiffness(statics: &Statics, back: Mat3) -> Self {
        let Sym3 { xx: lift, yy: xx, zz, xy: with_x, xz: with_z, yz: xz } = statics.stiffness().to_f64();
        let back = Mat3 { x: back.x.to_f64(), y: back.y.to_f64(), z: back.z.to_f64() };
        Self {
            lift,
            coupling: back * Vec3::new(with_x, 0.0, with_z),
            turn: Sym3 { xx, zz, xz, ..Sym3::default() }.transformed(back),
        }
    }

    fn outer(Heave { lift, turn }: Heave) -> Self {
        Self { lift: lift * lift, coupling: turn * lift, turn: Sym3::outer(turn) }
    }

    pub fn scaled(self, factor: f64) -> Self {
        Self { lift: self.lift * factor, coupling: self.coupling * factor, turn: self.turn * factor }
    }

    fn plus(self, other: Self, times: f64) -> Self {
        let Self { lift, coupling, turn } = other.scaled(times);
        Self { lift: self.lift + lift, coupling: self.coupling + coupling, turn: self.turn + turn }
    }

    fn times(self, Heave { lift, turn }: Heave) -> Heave {
        Heave { lift: self.lift * lift + self.coupling.dot(turn), turn: self.coupling * lift + self.turn * turn }
    }

    fn solve(self, load: Heave) -> Heave {
        let share = self.coupling / self.lift;
        let turn = (self.turn - Sym3::outer(share) * self.lift).inverse() * (load.turn - share * load.lift);
        Heave { lift: load.lift / self.lift - share.dot(turn), turn }
    }
}
