//! A ray against a convex solid, by formula, and the short way to a ray's first touch.

use super::{QueryTouch, ShapeQuery};
use crate::base::math::{Pose, Position, Vec3};
use crate::base::simd::{Lanes, Real};
use crate::collision::narrow::greatest::Greatest;
use crate::geometry::shape::{Convex, Hull, Shape};

#[derive(Clone, Copy)]
pub(super) struct PreciseRay {
    origin: Position,
    direction: Position,
}

/// The stretch of a line that lies within a solid, and the normal where it enters.
#[derive(Clone, Copy)]
pub(super) struct Span {
    pub enter: f64,
    pub leave: f64,
    pub normal: Position,
}

impl ShapeQuery<'_> {
    /// The ray meets nothing before `start`. Working from there keeps a distant origin from costing accuracy.
    #[inline(always)]
    pub(super) fn ray_against_solid<F: Lanes>(&self, solid: Convex, start: f64) -> Option<QueryTouch> {
        let line = self.ray_from(start);
        let span = match solid {
            Convex::Point { radius } => line.within_ball(radius.into()),
            Convex::Segment { half_height, radius } => line.within_capsule(half_height, radius.into()),
            Convex::Cuboid(half) => {
                let [x, y, z] = [(Vec3::X, half.x), (Vec3::Y, half.y), (Vec3::Z, half.z)];
                line.within_slab(x).and(line.within_slab(y))?.and(line.within_slab(z))
            }
            Convex::Cylinder { radius, half_height } => {
                line.within_tube(radius.into())?.and(line.within_slab((Vec3::Y, half_height)))
            }
            Convex::Hull(hull) => line.within_hull::<F>(hull),
            Convex::Triangle(_) => None,
        }?;
        if span.leave < 0.0 {
            return None;
        }
        if start + span.enter <= 0.0 {
            return self.ray_from_inside(solid);
        }
        Some(QueryTouch::new(start + span.enter, line.at(span.enter), span.normal.to_f32()))
    }

    #[inline(always)]
    pub(super) fn ray_from(&self, start: f64) -> PreciseRay {
        PreciseRay { origin: self.pose.position + self.direction * start, direction: self.direction }
    }

    /// Takes a copy, so that the caller's query shape can stay in registers.
    #[cold]
    fn ray_from_inside(self, solid: Convex) -> Option<QueryTouch> {
        self.at_start(&self.against(solid).closest(Position::ORIGIN, f64::INFINITY)?)
    }

    /// Takes a copy, as [`ShapeQuery::ray_from_inside`] does.
    #[inline(never)]
    fn ray_against_any(self, shape: &Shape, pose: &Pose, limit: f64) -> Option<QueryTouch> {
        self.first_touch(shape, pose, limit, |_| true)
    }

    /// [`ShapeQuery::first_touch`] for a ray, with the convex shapes compiled into the caller's kernel.
    #[inline(always)]
    pub fn first_ray_touch<F: Lanes>(&self, shape: &Shape, pose: &Pose, limit: f64) -> Option<QueryTouch> {
        let Some(solid) = shape.as_convex() else { return self.ray_against_any(shape, pose, limit) };
        let local = self.seen_from(pose);
        let touch = local.ray_against_solid::<F>(solid, local.approach_to_ball(shape.outer_radius(), limit)?)?;
        (touch.distance <= limit).then_some(touch.placed(pose))
    }
}

impl Span {
    const ALL: Span = Span { enter: f64::NEG_INFINITY, leave: f64::INFINITY, normal: Position::ORIGIN };
    const NONE: Span = Span { enter: f64::INFINITY, leave: f64::NEG_INFINITY, normal: Position::ORIGIN };

    #[inline(always)]
    fn and(self, other: Span) -> Option<Span> {
        let later = if other.enter > self.enter { other } else { self };
        let leave = self.leave.at_most(other.leave);
        (later.enter <= leave).then_some(Span { leave, ..later })
    }
}

impl PreciseRay {
    #[inline(always)]
    fn at(&self, t: f64) -> Position {
        self.origin + self.direction * t
    }

    #[inline(always)]
    fn within_slab(&self, (axis, half): (Vec3, f32)) -> Span {
        let (axis, half) = (axis.to_f64(), f64::from(half));
        let (place, speed) = (self.origin.dot(axis), self.direction.dot(axis));
        if speed == 0.0 {
            return if place.abs() <= half { Span::ALL } else { Span::NONE };
        }
        let (far, rate) = (half.copysign(speed), 1.0 / speed);
        let normal = Position::ORIGIN - axis * 1f64.copysign(speed);
        Span { enter: (-far - place) * rate, leave: (far - place) * rate, normal }
    }

    /// The direction may have any length.
    #[inline(always)]
    pub fn within_ball(&self, radius: f64) -> Option<Span> {
        let speed_squared = self.direction.length_squared();
        if speed_squared < f64::MIN_POSITIVE {
            return (self.origin.length_squared() <= radius * radius).then_some(Span::ALL);
        }
        let middle = -self.origin.dot(self.direction) / speed_squared;
        let room = radius * radius - self.at(middle).length_squared();
        (room >= 0.0).then(|| {
            let half = (room / speed_squared).sqrt();
            Span { enter: middle - half, leave: middle + half, normal: self.at(middle - half) * (1.0 / radius) }
        })
    }

    /// Within `radius` of the y axis.
    #[inline(always)]
    fn within_tube(&self, radius: f64) -> Option<Span> {
        let flat = PreciseRay { origin: Vec3 { y: 0.0, ..self.origin }, direction: Vec3 { y: 0.0, ..self.direction } };
        flat.within_ball(radius)
    }

    #[inline(always)]
    pub fn within_capsule(&self, half_height: f32, radius: f64) -> Option<Span> {
        let tube = self.within_tube(radius)?;
        let mut whole = tube.and(self.within_slab((Vec3::Y, half_height))).unwrap_or(Span::NONE);
        for end in [half_height, -half_height] {
            let from_end = PreciseRay { origin: self.origin - (Vec3::Y * end).to_f64(), ..*self };
            if let Some(ball) = from_end.within_ball(radius) {
                whole = Span {
                    leave: whole.leave.at_least(ball.leave),
                    ..if ball.enter < whole.enter { ball } else { whole }
                };
            }
        }
        Some(whole)
    }

    /// Lanes find the face that is entered, and doubles find where.
    #[inline(always)]
    fn within_hull<F: Lanes>(&self, hull: &Hull) -> Option<Span> {
        let origin = Vec3::<F>::broadcast(self.origin.to_f32());
        let direction = Vec3::<F>::broadcast(self.direction.to_f32());
        let (never, mut entries, mut exits) = (F::splat(f32::INFINITY), Greatest::<F>::new(), F::splat(f32::INFINITY));
        for (i, block) in hull.plane_blocks.iter().enumerate() {
            let normal = block.normal.load::<F>();
            // Adding zero makes a speed of -0 positive, so that a line outside a parallel face leaves at -∞.
            let (depth, speed) = (block.offset.load::<F>() - normal.dot(origin), normal.dot(direction) + F::zero());
            let (t, enters) = (depth / speed, speed.is_lt(F::zero()));
            entries.offer(i, F::select(enters, t, -never));
            exits = F::select(enters, never, t).at_most(exits);
        }
        let ((enter, face), leave) = (entries.get(), exits.least());
        if enter > leave {
            return None;
        }
        let plane = hull.planes[face.min(hull.planes.len() - 1)];
        let normal = plane.normal.to_f64();
        let exact = (f64::from(plane.offset) - normal.dot(self.origin)) / normal.dot(self.direction);
        Some(Span { enter: exact.at_most(leave.into()), leave: leave.into(), normal })
    }
}
