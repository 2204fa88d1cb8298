//! The buoyancy of a body that would bob too quickly for the step to follow.
//!
//! The step is taken as a straight flight from half a step before the sampled pose to half a step after it. Along that
//! flight the kinetic energy grows by exactly the force times the distance. So the rule is the force that is found at the
//! flight's own midpoint, which keeps the energy of any linear bob. Where the body enters or leaves the water, that force
//! can do more work than the potential has to give; it is then mixed with the force found at the end, which never does.

use super::dip::Shift;
use super::statics::Statics;
use crate::math::{Position, Sym3, Vec3};
use crate::simd::Real;

/// Newton's method stops when its step is less than this share of the force, and takes that step too.
const TOLERANCE: f64 = 3e-3;
const MAX_STEPS: usize = 12;
/// A step that crosses the surface can overshoot by any amount, and is halved at most this often.
const MAX_HALVINGS: usize = 12;
/// A flight shorter than this share of the draft is linear, and its change of potential is mostly rounding.
const LINEAR_FLIGHT: f32 = 0.02;
/// Depths are rounded by this share of the body's size. To take out the gains that rounding feigns would damp a bob.
const ROUNDING: f32 = 2.0 * f32::EPSILON;

/// The vertical force and the torques about x and z: those that the potential accounts for.
type Load = Position;

fn load_of(statics: &Statics) -> Load {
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
type Gauge<'a> = &'a mut dyn FnMut(Shift) -> Statics;

impl Flight {
    pub fn settle(&self, gauge: Gauge) -> Settled {
        // This load leaves the velocity unchanged, so that the midpoint is the sampled pose.
        let drift = self.start.components() + self.free_end.components();
        let middle = self.solve(0.5, self.inverse_compliance() * -drift, gauge);
        let end = self.end(middle.load());
        let flown = (end.lift - self.start.lift).abs() + (end.turn - self.start.turn).length() * self.radius;
        if flown * middle.statics.waterplane.xx < LINEAR_FLIGHT * middle.statics.volume {
            return middle;
        }
        let start = gauge(self.start).potential;
        let gain = |settled: &Settled, end_potential: f64| {
            let flight = self.end(settled.load()).components() - self.start.components();
            settled.load().dot(flight) + end_potential - start
        };
        let excess = gain(&middle, gauge(end).potential);
        if excess <= middle.load().x * f64::from(ROUNDING * self.radius) {
            return middle;
        }
        let last = self.solve(1.0, middle.load(), gauge);
        let spare = gain(&last, gauge(self.end(last.load())).potential);
        // The gain is convex in the load, so it is not positive where the chord between the two is zero.
        let share = if spare < 0.0 { excess / (excess - spare) } else { f64::from(spare < excess) } as f32;
        let wetter = if last.statics.volume > middle.statics.volume { last } else { middle };
        Settled {
            force: middle.force.lerp(last.force, share),
            torque: middle.torque.lerp(last.torque, share),
            ..wetter
        }
    }

    fn end(&self, load: Load) -> Shift {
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
    fn solve(&self, along: f32, mut load: Load, gauge: Gauge) -> Settled {
        let (compliance, mass) = (self.compliance(), self.inverse_compliance());
        let mut try_load = |load: Load| {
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
        let ((shift, statics), load) = (found, load.to_f32());
        Settled {
            force: Vec3 { y: load.x, ..statics.force },
            torque: Vec3::new(load.y, statics.torque.y, load.z),
            shift,
            statics,
        }
    }
}

impl Settled {
    fn load(&self) -> Load {
        Vec3::new(self.force.y, self.torque.x, self.torque.z).to_f64()
    }
}

impl Shift {
    /// The motions that a [`Load`] works through.
    fn components(self) -> Position {
        Vec3::new(self.lift, self.turn.x, self.turn.z).to_f64()
    }
}
