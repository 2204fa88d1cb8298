//! A ray against the Minkowski difference (van den Bergen, 2004): when a convex shape that moves straight hits.

use super::{Difference, MAX_ROUNDS, Simplex, TOUCHING};
use crate::base::math::Position;
use crate::base::simd::Real;

/// Relative to the radii: how near counts as met. The normal is good to about the root of this.
const ARRIVED: f64 = 1e-10;

/// Where a moving shape first meets a still one.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct CastImpact {
    /// How far it has moved.
    pub distance: f64,
    /// On the still shape.
    pub point: Position,
    /// Out of the still shape.
    pub normal: Position,
}

impl Difference<'_> {
    /// Moves b along the unit vector `direction` until the cores are `radius` apart.
    ///
    /// If they already are, the distance is zero and the rest means nothing.
    pub fn sweep(&self, direction: Position, radius: f64, max_distance: f64) -> Option<CastImpact> {
        let mut simplex = Simplex::default();
        let (mut distance, mut plane_normal) = (0.0, -direction);
        let mut outward = self.first_direction(Position::ORIGIN);
        let (mut size, mut last_length) = (0.0, f64::INFINITY);
        for _ in 0..2 * MAX_ROUNDS {
            // No point of the difference lies beyond this support plane, so b may move up to it.
            let corner = self.support(outward);
            let gap = outward.dot(direction * distance - corner.point) - radius;
            size = corner.point.abs().greatest().at_least(size);
            let tolerance = ARRIVED * radius + TOUCHING * size;
            let advances = gap > 0.5 * tolerance;
            if advances {
                let approach = -outward.dot(direction);
                if approach <= 0.0 || gap > approach * (max_distance - distance) {
                    return None;
                }
                (distance, plane_normal) = (distance + gap / approach, outward);
            }
            if !simplex.holds(corner.point) {
                simplex.push(corner);
            }
            let nearest = simplex.reduce(direction * distance);
            let length = nearest.length();
            // Between cores that all but touch, only the last plane has a direction that can be trusted.
            outward = if length > tolerance { nearest * (-1.0 / length) } else { plane_normal };
            if length - radius <= tolerance || (!advances && length >= last_length) {
                break;
            }
            last_length = length;
        }
        let normal = if radius > 0.0 { outward } else { plane_normal };
        Some(CastImpact { distance, point: simplex.witness() + normal * f64::from(self.a.radius()), normal })
    }
}
