//! A query shape against a signed distance field. The answers are as fine as its cells.

use super::{PARALLEL, QueryGoal, QueryTouch, ShapeQuery};
use crate::base::math::{Position, Vec3};
use crate::base::simd::{Real, with_lanes};
use crate::collision::narrow::gjk::{Closest, Difference};
use crate::geometry::shape::{Convex, DistanceField, Shape, cuboid_distance};

/// A cast that slides along the surface moves half a cell in each, so this spans the finest grid many times.
const MAX_STEPS: usize = 8192;
/// Newton's method converges within so many steps back.
const RETREATS: usize = 4;
/// Rounds of following the gradient to the query shape's lowest corner, and then to its lowest point.
const DESCENTS: usize = 3;
/// In cells: one step toward that point. It spans the gap between surface points, and stays within their curvature.
const STRIDE: f64 = 2.0;

impl ShapeQuery<'_> {
    pub(super) fn touch_field(&self, shape: &Shape, field: &DistanceField, limit: f64) -> Option<QueryTouch> {
        let start = self.approach_to_ball(shape.outer_radius() + field.cell_size(), limit)?;
        match self.goal {
            QueryGoal::Cast => {
                let end = self.approach(self.middle()) + f64::from(shape.outer_radius() + self.outer_radius);
                self.march(field, start, end.at_most(limit).at_least(0.0))
            }
            QueryGoal::Overlap => (self.gap_to_field(field).distance <= 0.0).then_some(QueryTouch::OVERLAP),
            QueryGoal::Distance => Some(QueryTouch::nearest(&self.gap_to_field(field))),
        }
    }

    /// Advances by the gap, which cannot overshoot, and near the surface by Newton's method.
    fn march(&self, field: &DistanceField, mut distance: f64, end: f64) -> Option<QueryTouch> {
        let (near, half_cell) = (self.touch_depth(), 0.5 * f64::from(field.cell_size()));
        let mut moved = Self { goal: QueryGoal::Distance, direction: Position::ORIGIN, ..*self };
        let (mut last_clear, mut retreats) = (distance, 0);
        for _ in 0..MAX_STEPS {
            moved.pose.position = self.pose.position + self.direction * distance;
            let closest = moved.gap_to_field(field);
            let (gap, approach) = (closest.distance, self.approach(closest.normal));
            let to_plane = if approach > PARALLEL { gap / approach } else { f64::INFINITY };
            if distance == 0.0 && gap < -near {
                return Some(QueryTouch::nearest(&closest));
            }
            if gap <= near && approach > PARALLEL {
                distance = (distance + to_plane).at_least(last_clear);
                // A step that went too far is taken back, until the point is on the surface for every other query too.
                if gap < -near && retreats < RETREATS {
                    retreats += 1;
                    continue;
                }
                return Some(QueryTouch { distance, ..QueryTouch::nearest(&closest) });
            }
            if distance >= end {
                break;
            }
            (last_clear, distance) = (distance, distance + gap.at_least(to_plane.at_most(half_cell)));
        }
        None
    }

    /// The nearer of the query shape's corners in the field, and of the field's surface points to the query shape.
    fn gap_to_field(&self, field: &DistanceField) -> Closest<f64> {
        let sample = |point: Position| {
            let (distance, gradient) = field.sample(point.to_f32());
            let (distance, normal) = (f64::from(distance), gradient.to_f64());
            Closest::from_a(point - normal * distance, normal, distance - f64::from(self.convex.radius()))
        };
        if let Convex::Point { .. } = self.convex {
            return sample(self.pose.position);
        }
        let difference = self.against(Convex::Point { radius: 0.0 });
        let mut downhill = -sample(self.middle()).normal;
        let mut best = Closest { distance: f64::INFINITY, ..Default::default() };
        for _ in 0..DESCENTS {
            let corner = sample(difference.support_of_b(downhill));
            downhill = -corner.normal;
            best = if corner.distance < best.distance { corner } else { best };
        }
        let region = self.region((best.distance as f32).at_least(0.0));
        let try_point = |_, point: Vec3| {
            let point = point.to_f64();
            if f64::from(self.box_distance(point)) >= best.distance {
                return;
            }
            let from_point = Difference { offset: difference.offset - point, ..difference };
            if let Some(closest) = from_point.closest(Position::ORIGIN, best.distance) {
                best = Closest::from_a(point, closest.normal, closest.distance);
            }
        };
        with_lanes!(self.backend, F => field.for_each_surface_point::<F>(&region, try_point));
        // An edge can reach in between the surface points. Steps down the gradient, kept on the query shape, find it.
        let mut last = best;
        for _ in 0..DESCENTS {
            let target = last.point_b - last.normal * (STRIDE * f64::from(field.cell_size()));
            let from_target = Difference { offset: difference.offset - target, ..difference };
            let Some(nearest) = from_target.closest(last.normal, f64::INFINITY) else { break };
            last = sample(target + nearest.point_b + nearest.normal * f64::from(self.convex.radius()));
            best = if last.distance < best.distance { last } else { best };
        }
        best
    }

    /// The signed distance from the rounded box around the query shape, which is never more than from the query shape.
    fn box_distance(&self, point: Position) -> f32 {
        cuboid_distance(self.half_extents, self.pose.unapply(point) - self.center).0 - self.convex.radius()
    }
}
