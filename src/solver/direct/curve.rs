//! Keeps the energy of what is whirled on a joint.
//!
//! The passes have a joint leave at the speed -κ at which it came in as +κ; see `joint::measure`. A rigid solve cannot be
//! asked for that, since near a straight chain the speeds that it takes are unbounded. It is asked instead to turn back one
//! share ρ of every speed that comes in. That is a reflection, which gains no energy in any posture. ρ is the share that
//! fits the κ best: 1 while the joints only turn, and next to 0 after a blow.

use super::Direct;
use super::line::{Line, Rule};
use crate::simd::Real;

/// A joint's line that holds, or is so near a stop that it may.
pub(super) struct Curve {
    line: usize,
    curvature: f64,
    mass: f64,
    /// The speed at which the host is moving what it holds.
    carried: f64,
}

impl Direct {
    pub fn add_curved(&mut self, line: Line, curvature: f32, mass: f32, carried: f32) {
        let [curvature, mass, carried] = [curvature, mass, carried].map(f64::from);
        self.curves.push(Curve { line: self.lines.len(), curvature, mass, carried });
        self.lines.push(line);
    }

    /// Call once the lines have their first laws.
    pub fn follow_curves(&mut self) {
        let lines = &mut self.lines;
        let (fit, square) = self.curves.iter().fold((0.0, 0.0), |(fit, square), curve| {
            let speed = lines[curve.line].speed - curve.carried;
            (fit + curve.mass * speed * curve.curvature, square + curve.mass * speed * speed)
        });
        let share = (fit * square.recip_or_zero()).within(0.0, 1.0);
        for curve in &self.curves {
            let line = &mut lines[curve.line];
            let speed = share * (curve.carried - line.speed);
            match &mut line.rule {
                Rule::Axis(axis) => {
                    axis.stops.iter_mut().for_each(|stop| stop.offset += stop.weight * speed);
                    line.law = axis.stop.map_or(line.law, |stop| axis.stops[stop]);
                }
                _ => line.law.offset += line.law.weight * speed,
            }
        }
    }
}
