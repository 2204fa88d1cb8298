//! A query shape against one convex solid, one triangle or the plane.

use super::face::face_normal;
use super::ray::Span;
use super::{PARALLEL, QueryGoal, QueryTouch, ShapeQuery};
use crate::base::math::{Mat3, Pose, Position, Vec3};
use crate::base::simd::{Real, with_lanes};
use crate::collision::narrow::gjk::{Closest, Difference};
use crate::geometry::shape::{Convex, Shape};
use core::ops::ControlFlow::{self, Break, Continue};

impl ShapeQuery<'_> {
    /// For a convex shape, and any goal but an overlap.
    pub(super) fn touch_solid(&self, shape: &Shape, pose: &Pose, limit: f64) -> Option<QueryTouch> {
        Some(self.seen_from(pose).touch_local_solid(shape, limit)?.placed(pose))
    }

    /// For a convex shape.
    pub(super) fn overlaps_solid(&self, shape: &Shape, pose: &Pose) -> bool {
        let local = self.seen_from(pose);
        if local.is_within_inner_ball(shape) {
            return true;
        }
        let Some(solid) = shape.as_convex() else { return false };
        let core = match (self.convex, solid) {
            (Convex::Point { .. }, Convex::Point { .. }) => Vec3::ZERO,
            (Convex::Point { .. }, Convex::Segment { half_height, .. }) => Vec3::Y * half_height,
            (Convex::Point { .. }, Convex::Cuboid(half_extents)) => half_extents,
            _ => return local.against(solid).overlaps(),
        };
        let reach = f64::from(self.convex.radius()) + f64::from(solid.radius());
        (local.pose.position.abs() - core.to_f64()).max(Position::ORIGIN).length_squared() <= reach * reach
    }

    #[inline(always)]
    fn touch_local_solid(&self, shape: &Shape, limit: f64) -> Option<QueryTouch> {
        let (solid, start) = (shape.as_convex()?, self.approach_to_ball(shape.outer_radius(), limit)?);
        if self.is_ray() {
            return with_lanes!(self.backend, F => self.ray_against_solid::<F>(solid, start));
        }
        let mut touch = match self.touch_by_formula(solid, start) {
            Break(settled) => settled,
            Continue(()) => self.touch_convex(solid, limit),
        }?;
        touch.face_normal = face_normal(self.backend, shape, &touch, self.toward_query(&touch));
        Some(touch)
    }

    /// Settles what a formula can: a ball cast at a ball or capsule, or a capsule at a ball, unless from within.
    #[inline(always)]
    fn touch_by_formula(&self, solid: Convex, start: f64) -> ControlFlow<Option<QueryTouch>> {
        let radius = match (self.convex, solid, self.goal) {
            (Convex::Point { radius }, _, QueryGoal::Cast) => radius,
            (Convex::Segment { half_height, radius }, Convex::Point { radius: ball }, QueryGoal::Cast) => {
                // The capsule's centre meets a like capsule around the ball.
                let frame = Pose::new(Position::ORIGIN, self.pose.rotation);
                let line = self.seen_from(&frame).ray_from(start);
                let span = line.within_capsule(half_height, f64::from(radius) + f64::from(ball));
                return self.touch_on_entry(solid, start, span, |_, normal| {
                    let normal = frame.rotation.to_unit_f64().rotate(normal);
                    (normal * f64::from(ball), normal)
                });
            }
            _ => return Continue(()),
        };
        let (center, reach) = (self.pose.position, f64::from(radius) + f64::from(solid.radius()));
        let span = match solid {
            Convex::Segment { half_height, .. } if half_height > 0.0 => {
                self.ray_from(start).within_capsule(half_height, reach)
            }
            Convex::Point { .. } | Convex::Segment { .. } => self.ray_from(start).within_ball(reach),
            _ => return Continue(()),
        };
        self.touch_on_entry(solid, start, span, |distance, normal| {
            (center + self.direction * distance - normal * f64::from(radius), normal)
        })
    }

    /// The touch of a cast that overlaps a solid over a `span` from `start`. `place` turns the distance and the span's
    /// normal into the touch's point and normal.
    #[inline(always)]
    fn touch_on_entry(
        &self,
        solid: Convex,
        start: f64,
        span: Option<Span>,
        place: impl FnOnce(f64, Position) -> (Position, Position),
    ) -> ControlFlow<Option<QueryTouch>> {
        let Some(span) = span.filter(|span| span.leave >= 0.0) else { return Break(None) };
        let distance = start + span.enter;
        if distance <= self.touch_depth() {
            return Continue(());
        }
        let (point, normal) = place(distance, span.normal);
        let touch = QueryTouch::new(distance, point, normal.to_f32());
        Break(self.does_more_than_graze(&self.against(solid), &touch).then_some(touch))
    }

    /// Whether a ball or capsule reaches the ball that fits in a solid.
    #[inline(always)]
    fn is_within_inner_ball(&self, shape: &Shape) -> bool {
        /// Relative: covers the rounding of the inner ball.
        const SURE: f32 = 0.999;
        let reach = f64::from(self.convex.radius() + SURE * shape.inner_radius());
        self.convex.radius() > 0.0 && (self.pose.position - shape.centroid().to_f64()).length_squared() < reach * reach
    }

    /// How far the query shape can move without meeting a ball around the origin, unless it is never within `limit` of
    /// it.
    #[inline(always)]
    pub(super) fn approach_to_ball(&self, radius: f32, limit: f64) -> Option<f64> {
        /// Relative: covers the rounding of the two radii.
        const ROOM: f64 = 1.001;
        let (middle, radius) = (self.middle(), f64::from(radius + self.outer_radius) * ROOM);
        if middle.length_squared() <= radius * radius {
            return Some(0.0);
        }
        let limit = limit.at_least(0.0);
        let nearest = self.approach(middle).within(0.0, limit);
        let reach = if self.goal == QueryGoal::Cast { radius } else { radius + limit };
        let passes = (middle + self.direction * nearest).length_squared() <= reach * reach;
        // Not from `nearest`: the bits of an answer must not depend on the limit, which other colliders set.
        passes.then(|| (self.approach(middle) - radius).at_least(0.0))
    }

    /// Leaves the face normal as the contact normal.
    pub(super) fn touch_convex(&self, target: Convex, limit: f64) -> Option<QueryTouch> {
        match self.goal {
            QueryGoal::Cast => self.sweep(&self.against(target), limit.at_least(0.0)),
            QueryGoal::Overlap => self.against(target).overlaps().then_some(QueryTouch::OVERLAP),
            QueryGoal::Distance => {
                self.against(target).closest(Position::ORIGIN, limit).as_ref().map(QueryTouch::nearest)
            }
        }
    }

    fn sweep(&self, difference: &Difference, limit: f64) -> Option<QueryTouch> {
        let impact = difference.sweep(self.direction, difference.radius(), limit)?;
        let touch = if impact.distance > 0.0 {
            QueryTouch::new(impact.distance, impact.point, impact.normal.to_f32())
        } else {
            self.at_start(&difference.closest(Position::ORIGIN, f64::INFINITY)?)?
        };
        (touch.distance < 0.0 || self.does_more_than_graze(difference, &touch)).then_some(touch)
    }

    /// Whether going on would take the query shape deeper than a touch. One that slides on a floor only grazes its
    /// seams.
    pub(super) fn does_more_than_graze(&self, difference: &Difference, touch: &QueryTouch) -> bool {
        let (approach, depth) = (self.approach(touch.normal.to_f64()), self.touch_depth());
        let radius = difference.radius();
        if approach <= PARALLEL {
            return false;
        }
        // A ball that passes a point it has touched takes it in by at least radius * approach² / 2.
        if 0.5 * radius * approach * approach > depth {
            return true;
        }
        let mut thinner = Difference { offset: difference.offset + self.direction * touch.distance, ..*difference };
        if radius < depth {
            self.shrink_core(&mut thinner, depth);
        }
        let impact = thinner.sweep(self.direction, (radius - depth).at_least(0.0), f64::INFINITY);
        impact.is_some_and(|impact| impact.distance == 0.0 || self.approach(impact.normal) > PARALLEL)
    }

    /// Moves each side of the query shape's box inward by `depth`.
    fn shrink_core(&self, difference: &mut Difference, depth: f64) {
        let kept = |half: f32| (1.0 - depth / f64::from(half)).at_least(0.0);
        let (Mat3 { x, y, z }, half) = (difference.axes, self.half_extents);
        let axes = Mat3 { x: x * kept(half.x), y: y * kept(half.y), z: z * kept(half.z) };
        difference.offset += difference.axes * self.center.to_f64() - axes * self.center.to_f64();
        difference.axes = axes;
    }

    pub(super) fn touch_plane(&self, limit: f64) -> Option<QueryTouch> {
        let up = Vec3::Y.to_f64();
        let lowest = self.against(Convex::Point { radius: 0.0 }).support_of_b(-up);
        let height = lowest.y - f64::from(self.convex.radius());
        let closest = Closest::from_a(Vec3::new(lowest.x, 0.0, lowest.z), up, height);
        match self.goal {
            QueryGoal::Cast if height <= 0.0 => self.at_start(&closest),
            QueryGoal::Cast => {
                let (approach, only_touches) = (self.approach(up), height < self.touch_depth());
                let distance = height / approach;
                let point = Vec3 { y: 0.0, ..lowest + self.direction * distance };
                let arrives = approach > if only_touches { PARALLEL } else { 0.0 } && distance <= limit;
                (arrives && distance < f64::from(f32::MAX)).then(|| QueryTouch::new(distance, point, Vec3::Y))
            }
            QueryGoal::Overlap => (height <= 0.0).then_some(QueryTouch::OVERLAP),
            QueryGoal::Distance => Some(QueryTouch::nearest(&closest)),
        }
    }
}
