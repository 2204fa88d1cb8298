//! The buoyancy of a body that would bob too quickly for the step to follow.
//!
//! The step is taken as a straight flight from half a step before the sampled pose to half a step after it. Along that
//! flight the kinetic energy grows by exactly the force times the distance. So the rule is the force that is found at
//! the flight's own midpoint, which keeps the energy of any linear bob. Where the body enters or leaves the water, that
//! force can do more work than the potential has to give; it is then mixed with the force found at the end, which never
//! does.

use super::statics::Statics;
use super::submerged::Shift;
use crate::base::math::{Position, Sym3, Vec3};
use crate::base::simd::Real;

/// Newton's method stops when its step is less than this share of the force, and takes that step too.
const TOLERANCE: f64 = 3e-3;
const MAX_STEPS: usize = 12;
/// A step that crosses the surface can overshoot by any amount, and is halved at most this often.
const MAX_HALVINGS: usize = 12;
/// A flight shorter than this share of the draft is linear, and its change of potential is mostly rounding.
const LINEAR_FLIGHT: f32 = 0.02;
/// Depths are rounded by this share of the body's size. To take out the gains that rounding feigns would damp a bob.
const ROUNDING: f32 = 2.0 * f32::EPSILON;
/// A gain of less than this share of the energy that the load alone would give is let pass.
const SPARED_GAIN: f64 = 0.01;

/// The vertical force and the torques about x and z: those that the potential accounts for.
type BuoyantLoad = Position;

fn load_of(statics: &Statics) -> BuoyantLoad {
    Vec3::new(statics.force.y, statics.torque.x, statics.torque.z).to_f64()
}

pub(super) struct Flight {
    pub start: Shift,
    /// Where it would end without buoyancy.
    pub free_end: Shift,
    /// How far the end moves for each newton, and each newton metre.
    pub lift_per_force: f32,
    pub turn_per_torque: Sym3,
    /// Of the body.
    pub radius: f32,
    /// The greatest waterplane that it can have, in newtons a metre.
    pub widest: f32,
}

/// The buoyancy to hold through the step.
#[derive(Clone, Copy)]
pub(super) struct Settled {
    pub force: Vec3,
    pub torque: Vec3,
    /// Where it was found, and the statics there.
    pub shift: Shift,
    pub statics: Statics,
}

/// The statics at a shift, in newtons.
type ShiftedStatics<'a> = &'a mut dyn FnMut(Shift) -> Statics;

impl Flight {
    pub fn settle(&self, gauge: ShiftedStatics) -> Settled {
        // This load leaves the velocity unchanged, so that the midpoint is the sampled pose.
        let drift = self.start.components() + self.free_end.components();
        let middle = self.solve(0.5, self.inverse_compliance() * -drift, gauge);
        let end = self.end(middle.load());
        let flown = (end.lift - self.start.lift).abs() + (end.turn - self.start.turn).length() * self.radius;
        if flown * self.widest < LINEAR_FLIGHT * middle.statics.volume {
            return middle;
        }
        let (start, rounding) = (gauge(self.start).potential, f64::from(ROUNDING * self.radius));
        let gain = |settled: &Settled, gauge: ShiftedStatics| {
            let (load, end) = (settled.load(), self.end(settled.load()));
            load.dot(end.components() - self.start.components()) + gauge(end).potential
                - start
                - load.x.abs() * rounding
        };
        let excess = gain(&middle, gauge);
        if excess <= 0.0 {
            return middle;
        }
        let last = self.solve(1.0, middle.load(), gauge);
        // Where the gain is convex in the load, it is not positive at the zero of its chord.
        let share = (excess / (excess - gain(&last, gauge))).within(0.0, 1.0) as f32;
        let wetter = if last.statics.volume > middle.statics.volume { last } else { middle };
        let mixed = Settled {
            force: middle.force.lerp(last.force, share),
            torque: middle.torque.lerp(last.torque, share),
            ..wetter
        };
        if gain(&mixed, gauge) <= SPARED_GAIN * mixed.load().dot(self.compliance() * mixed.load()) {
            return mixed;
        }
        // It is not convex for a body that whirls. Stop that body if doing so gains nothing, or else turn it back: a
        // flight that ends where it began is sure not to.
        let ending_at = |end: Position| mixed.with_load(self.inverse_compliance() * (end - self.free_end.components()));
        let stopped = ending_at(Position::ORIGIN);
        if gain(&stopped, gauge) <= 0.0 { stopped } else { ending_at(self.start.components()) }
    }

    fn end(&self, load: BuoyantLoad) -> Shift {
        let Vec3 { x: force, y: about_x, z: about_z } = load.to_f32();
        let turn = self.free_end.turn + self.turn_per_torque * Vec3::new(about_x, 0.0, about_z);
        Shift { lift: self.free_end.lift + self.lift_per_force * force, turn }
    }

    fn compliance(&self) -> Sym3<f64> {
        let Sym3 { xx, zz, xz, .. } = self.turn_per_torque;
        Sym3 { yz: xz, ..Sym3::from_diagonal(Vec3::new(self.lift_per_force, xx, zz)) }.to_f64()
    }

    fn inverse_compliance(&self) -> Sym3<f64> {
        self.compliance().inverse()
    }

    /// The load that equals the buoyancy a share `along` of the way through the flight that it causes.
    fn solve(&self, along: f32, mut load: BuoyantLoad, gauge: ShiftedStatics) -> Settled {
        let (compliance, mass) = (self.compliance(), self.inverse_compliance());
        let mut try_load = |load: BuoyantLoad| {
            let (start, end) = (self.start, self.end(load));
            let shift =
                Shift { lift: start.lift + (end.lift - start.lift) * along, turn: start.turn.lerp(end.turn, along) };
            (shift, gauge(shift))
        };
        let mut found = try_load(load);
        for _ in 0..MAX_STEPS {
            let target = load_of(&found.1);
            let motion = (mass + found.1.stiffness().to_f64() * f64::from(along)).inverse() * (target - load);
            let (step, slope) = (mass * motion, motion.dot(target - load));
            if step.dot(motion) <= TOLERANCE * TOLERANCE * (load + step).dot(compliance * (load + step)) {
                load += step;
                break;
            }
            // The equation is the gradient of an energy, whose slope along the step should come near zero.
            let (mut share, mut width) = (1.0, 0.5);
            for halvings in 0..=MAX_HALVINGS {
                found = try_load(load + step * share);
                let left = motion.dot(load_of(&found.1) - load - step * share);
                if left.abs() <= 0.5 * slope || (halvings == 0 && left > 0.0) || halvings == MAX_HALVINGS {
                    break;
                }
                (share, width) = (share + width.copysign(left), 0.5 * width);
            }
            load += step * share;
        }
        let (shift, statics) = found;
        Settled { force: statics.force, torque: statics.torque, shift, statics }.with_load(load)
    }
}

impl Settled {
    fn with_load(self, load: BuoyantLoad) -> Self {
        let Vec3 { x: lift, y: about_x, z: about_z } = load.to_f32();
        Self { force: Vec3 { y: lift, ..self.force }, torque: Vec3::new(about_x, self.torque.y, about_z), ..self }
    }

    fn load(&self) -> BuoyantLoad {
        Vec3::new(self.force.y, self.torque.x, self.torque.z).to_f64()
    }
}

impl Shift {
    /// The motions that a [`BuoyantLoad`] works through.
    fn components(self) -> Position {
        Vec3::new(self.lift, self.turn.x, self.turn.z).to_f64()
    }
}
