//! Keeps the energy of what is whirled on a joint.
//!
//! The passes have a joint leave at the speed -κ at which it came in as +κ; see `joint::measure`. A rigid solve cannot
//! be asked for that, since near a straight chain the speeds that it takes are unbounded. It is asked instead to turn
//! back one share ρ of every speed that comes in. That is a reflection, which gains no energy in any posture. ρ is the
//! share that fits the κ best: 1 while the joints only turn, and next to 0 after a blow.

use super::DirectSolver;
use super::row::{JacobianRow, Rule};
use crate::base::simd::Real;

/// A joint's row that holds, or is so near a stop that it may.
pub(super) struct CurvedRow {
    row: usize,
    curvature: f64,
    mass: f64,
    /// The speed at which the host is moving what it holds.
    carried: f64,
}

impl DirectSolver {
    pub fn add_curved(&mut self, row: JacobianRow, curvature: f32, mass: f32, carried: f32) {
        let [curvature, mass, carried] = [curvature, mass, carried].map(f64::from);
        self.curves.push(CurvedRow { row: self.rows.len(), curvature, mass, carried });
        self.rows.push(row);
    }

    /// Call once the rows have their first laws.
    pub fn follow_curves(&mut self) {
        let rows = &mut self.rows;
        let (fit, square) = self.curves.iter().fold((0.0, 0.0), |(fit, square), curve| {
            let speed = rows[curve.row].speed - curve.carried;
            (fit + curve.mass * speed * curve.curvature, square + curve.mass * speed * speed)
        });
        let share = (fit * square.recip_or_zero()).within(0.0, 1.0);
        for curve in &self.curves {
            let row = &mut rows[curve.row];
            let speed = share * (curve.carried - row.speed);
            match &mut row.rule {
                Rule::Axis(axis) => {
                    axis.stops.iter_mut().for_each(|stop| stop.offset += stop.weight * speed);
                    row.law = axis.stop.map_or(row.law, |stop| axis.stops[stop]);
                }
                _ => row.law.offset += row.law.weight * speed,
            }
        }
    }
}
