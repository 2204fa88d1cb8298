//! Finds when two moving colliders meet.
//!
//! Convex pieces advance along their separating axis to where it stops separating them, and then look for a new one
//! (Catto, "Continuous Collision", 2013). Only an approach that would sink deeper than a small allowed penetration
//! counts. That leaves resting and sliding to the solver, and lets a body glide over seams, which it grazes by less.

mod pieces;
mod segment;

pub(crate) use pieces::{Corridor, Form, for_each_piece};
pub(crate) use segment::{SweepSegment, balls_meet, placed, relative};

use crate::base::math::{Pose, Position, Transform, Vec3};
use crate::base::simd::{Backend, Real};
use crate::collision::narrow::{self, Manifold, gjk::Closest, gjk::Difference};
use crate::geometry::shape::{Convex, ShapeKind};
use crate::state::body::Body;
use crate::state::collider::Collider;
use crate::state::tolerances::{FURTHER_SHARE, SAMPLE_ANGLE, THIN_SHARE, TOLERANCE_SHARE};
use pieces::SweptPiece;

/// These bound the work for extreme spins and grazes.
const MAX_AXES: usize = 32;
const MAX_SAMPLES: f32 = 256.0;
const MAX_ROOT_STEPS: usize = 24;
/// The depth that is no impact and no overlap yet, for a body of this thickness.
#[inline(always)]
pub(crate) fn slop_within<T: Real>(slop: f32, thickness: T) -> T {
    (thickness * T::splat(THIN_SHARE)).within(T::splat(1e-3 * slop), T::splat(slop))
}

/// A collider on its way.
#[derive(Clone, Copy)]
pub(crate) struct MovingCollider<'a> {
    pub collider: &'a Collider,
    pub body: &'a Body,
    pub segment: SweepSegment,
}

impl<'a> MovingCollider<'a> {
    pub fn new(collider: &'a Collider, body: &'a Body, segment: SweepSegment) -> Self {
        Self { collider, body, segment }
    }

    /// The collider's, at the start of the segment.
    #[inline(always)]
    pub fn pose(&self) -> Pose {
        match self.frame() {
            _ if self.body.is_static() => self.collider.pose,
            Transform::IDENTITY => self.segment.pose(),
            frame => self.segment.pose() * frame,
        }
    }

    /// The collider's place relative to the centre of mass.
    #[inline(always)]
    pub fn frame(&self) -> Transform {
        let Transform { translation, rotation } = self.collider.def.transform;
        Transform::new(translation - self.body.mass.center, rotation)
    }
}

/// When two colliders touch, with the point on the target and the normal out of it, both relative to its centre of mass
/// and in its body's axes.
#[derive(Clone, Copy, Default)]
pub(crate) struct TimeOfImpact {
    pub time: f32,
    pub point: Vec3,
    pub normal: Vec3,
}

pub(crate) struct Approach<'a> {
    pub backend: Backend,
    pub mover: MovingCollider<'a>,
    pub target: MovingCollider<'a>,
    pub from: f32,
    pub until: f32,
    /// The depth that is no impact yet.
    pub allowed_penetration: f32,
    /// Whether any overlap counts, as for a trigger, and not only a deeper one than at the start.
    pub is_sensing: bool,
}

impl<'a> Approach<'a> {
    /// For the next `duration` of two segments that begin at time zero. The first moves, unless it is scenery.
    pub fn between(backend: Backend, movers: [MovingCollider<'a>; 2], duration: f32, slop: f32) -> Self {
        let [a, b] = movers.map(|mover| MovingCollider { segment: mover.segment.outline(mover.body), ..mover });
        let [mover, target] = if a.body.is_dynamic() { [a, b] } else { [b, a] };
        let allowed_penetration = slop_within(slop, mover.body.extent.thickness);
        Self { backend, mover, target, from: 0.0, until: duration, allowed_penetration, is_sensing: false }
    }

    /// The one point of a touch, for when the narrow phase misses it. `movers` are the same two, in either order, then.
    pub fn manifold_of(&self, touch: &TimeOfImpact, movers: &[MovingCollider; 2]) -> Manifold {
        let target = self.target.segment.at(touch.time);
        let sign = if core::ptr::eq(movers[0].collider, self.mover.collider) { -1.0 } else { 1.0 };
        let mut manifold =
            Manifold { normal: target.rotation.rotate(touch.normal) * sign, count: 1, ..Manifold::default() };
        let point = target.pose().apply(touch.point).relative_to(movers[0].pose().position);
        manifold.points[0].point = point.capped(movers[0].collider.shape().outer_radius());
        manifold
    }

    /// No point of the mover moves faster than this in the target's frame.
    pub fn speed_bound(&self) -> f32 {
        let (mover, target) = (&self.mover.segment, &self.target.segment);
        let drift = (mover.linear - target.linear).length();
        let spin = self.mover.body.extent.swing * (mover.angular - target.angular).length();
        if target.angular == Vec3::ZERO {
            return drift + spin;
        }
        let offset = mover.at(self.from).center.relative_to(target.at(self.from).center);
        let past = (mover.linear - target.linear - target.angular.cross(offset)).length();
        past + spin + 2.0 * target.angular.length() * drift * (self.until - self.from)
    }

    pub fn first_touch(&self) -> Option<TimeOfImpact> {
        let (mut first, mut until) = (None, self.until);
        let (mover, target) = (self.mover.collider.shape(), self.target.collider.shape());
        for_each_piece(self.backend, mover, self.mover.frame(), &Corridor::EVERYWHERE, &mut |own| {
            if matches!(own.form, Form::Convex(Convex::Triangle(_))) {
                return;
            }
            let corridor = if target.is_convex() { Corridor::EVERYWHERE } else { self.corridor(&own) };
            for_each_piece(self.backend, target, self.target.frame(), &corridor, &mut |other| {
                // Each pair of pieces looks to the end, since how deep it goes later tells whether an early touch
                // counts.
                if let Some(touch) = self.touch_of(&own, &other).filter(|touch| touch.time <= until) {
                    (first, until) = (Some(touch), touch.time.next_down());
                }
            });
        });
        first
    }

    /// The mover's piece in the frame of the target's.
    #[inline]
    fn pose_at(&self, time: f32, own: &Transform, other: &Transform) -> Pose {
        relative(&(self.mover.segment.at(time).pose() * *own), &(self.target.segment.at(time).pose() * *other))
    }

    fn spin(&self) -> f32 {
        self.mover.segment.angular.length() + self.target.segment.angular.length()
    }

    fn corridor(&self, own: &SweptPiece) -> Corridor {
        let middle = Transform::at(own.frame.apply(own.shape.centroid()));
        let [start, end] =
            [self.from, self.until].map(|time| self.pose_at(time, &middle, &Transform::IDENTITY).position.to_f32());
        // An arc of angle θ strays from its chord by less than θ² / 8 of its radius, and never by more than twice that.
        let bulge =
            |segment: &SweepSegment| (segment.angular * (self.until - self.from)).length_squared().at_most(16.0) / 8.0;
        let (distance, turned) =
            (start.length().at_least(end.length()), self.target.segment.angular.length() * (self.until - self.from));
        let straying = bulge(&self.mover.segment) * middle.translation.length()
            + bulge(&self.target.segment) * distance
            + 0.5 * turned.at_most(4.0) * (end - start).length();
        let radius =
            own.shape.outer_radius() + own.shape.centroid().length() + straying + 4.0 * f32::EPSILON * distance;
        Corridor { start, end, radius, tells_side: !self.is_sensing }
    }

    fn touch_of(&self, own: &SweptPiece, other: &SweptPiece) -> Option<TimeOfImpact> {
        let (speed, tolerance) = (self.speed_bound(), TOLERANCE_SHARE * self.allowed_penetration);
        let (mut time, mut floor, mut guess) = (self.from, -self.allowed_penetration, Position::ORIGIN);
        let mut touch = TimeOfImpact { time, ..TimeOfImpact::default() };
        for round in 0..MAX_AXES {
            let closest = self.closest(own, other, time, guess, speed * (self.until - time))?;
            let distance = closest.distance as f32;
            if round == 0 && !self.is_sensing {
                floor = floor.at_most(distance - FURTHER_SHARE * self.allowed_penetration);
            }
            (touch.point, touch.normal) =
                (other.frame.apply(closest.point_a.to_f32()), other.frame.rotation.rotate(closest.normal.to_f32()));
            if distance <= floor + tolerance {
                break;
            }
            let axis = SeparatingPlane { approach: self, own, other, closest };
            let later = match (own.form, other.form) {
                (Form::Convex(convex), Form::Convex(_)) => {
                    axis.first_crossing(convex, (time, distance), floor, speed)?
                }
                _ => axis.cautious_step(time, distance - floor, speed, MAX_AXES - round)?,
            };
            // The impact is placed where the gap closes, though it is the deeper crossing that proves it.
            touch.time = if distance > tolerance { axis.closing_time((time, distance), (later, floor)) } else { later };
            (time, guess) = (later, closest.normal);
        }
        Some(touch)
    }

    /// In the frame of the target's piece, with that piece first.
    #[inline]
    fn closest(
        &self,
        own: &SweptPiece,
        other: &SweptPiece,
        time: f32,
        guess: Position,
        limit: f32,
    ) -> Option<Closest<f64>> {
        let pose = self.pose_at(time, &own.frame, &other.frame);
        if let (Form::Convex(own), Form::Convex(other)) = (own.form, other.form) {
            if let Some(closest) = ball_outside(own, other, pose.position) {
                return (closest.distance <= limit.into()).then_some(closest);
            }
            return Difference::new(self.backend, other, own, &pose).closest(guess, limit.into());
        }
        let pose = pose.seen_from(Position::ORIGIN);
        // A stand-in for the plane lies off the plane's origin, by a shift that its own shape must not be given.
        let origin = if other.shape.kind() == ShapeKind::Plane {
            self.target.frame().relative_to(&other.frame)
        } else {
            Transform::IDENTITY
        };
        let found = narrow::separation(self.backend, other.shape, &origin, own.shape, &pose, limit)?;
        Some(Closest::from_a(found.point_a.to_f64(), found.normal.to_f64(), found.distance.into()))
    }
}

/// The closed form for a ball whose centre is outside another ball's, or outside a box: most bullets and their targets.
#[inline]
fn ball_outside(own: Convex, other: Convex, center: Position) -> Option<Closest<f64>> {
    let half = match (own, other) {
        (Convex::Point { .. }, Convex::Point { .. }) => Position::ORIGIN,
        (Convex::Point { .. }, Convex::Cuboid(half)) => half.to_f64(),
        _ => return None,
    };
    let nearest = center.min(half).max(-half);
    let distance = (center - nearest).length();
    let cores = (distance > 0.0).then(|| Closest::from_a(nearest, (center - nearest) / distance, distance))?;
    Some(cores.rounded(other.radius().into(), own.radius().into()))
}

/// A plane that separates two pieces, fixed to the target's.
struct SeparatingPlane<'a> {
    approach: &'a Approach<'a>,
    own: &'a SweptPiece<'a>,
    other: &'a SweptPiece<'a>,
    closest: Closest<f64>,
}

impl SeparatingPlane<'_> {
    /// How far the mover's piece is above the plane.
    #[inline]
    fn height(&self, convex: Convex, time: f32) -> f32 {
        let (pose, normal) = (self.approach.pose_at(time, &self.own.frame, &self.other.frame), self.closest.normal);
        let lowest = match convex {
            Convex::Point { .. } => pose.position,
            _ => Difference::new(self.approach.backend, convex, convex, &pose).support_of_b(-normal),
        };
        normal.dot(lowest - self.closest.point_a) as f32 - convex.radius()
    }

    /// The first time after `start`, a time with its height, at which the height is `floor`.
    fn first_crossing(&self, convex: Convex, mut start: (f32, f32), floor: f32, speed: f32) -> Option<f32> {
        let (approach, until) = (self.approach, self.approach.until);
        let stride = (SAMPLE_ANGLE / approach.spin()).at_least((until - approach.from) / MAX_SAMPLES);
        while start.0 < until {
            let time =
                (start.0 + stride.at_least((start.1 - floor) / speed)).at_least(start.0.next_up()).at_most(until);
            let sample = (time, self.height(convex, time));
            if sample.1 <= floor {
                return Some(self.root(convex, start, sample, floor));
            }
            start = sample;
        }
        None
    }

    fn closing_time(&self, above: (f32, f32), below: (f32, f32)) -> f32 {
        match (self.own.form, self.other.form) {
            (Form::Convex(convex), Form::Convex(_)) => self.root(convex, above, below, 0.0),
            _ => below.0,
        }
    }

    /// False position, with every other step a bisection so that it cannot stall.
    fn root(&self, convex: Convex, mut above: (f32, f32), mut below: (f32, f32), level: f32) -> f32 {
        let is_linear = self.approach.spin() == 0.0;
        for step in 0..MAX_ROOT_STEPS {
            let share = if step % 2 == 0 { ((above.1 - level) / (above.1 - below.1)).within(0.0, 1.0) } else { 0.5 };
            let time = above.0 + share * (below.0 - above.0);
            let error = if is_linear { 0.0 } else { self.height(convex, time) - level };
            if error.abs() <= 0.5 * TOLERANCE_SHARE * self.approach.allowed_penetration {
                return time;
            }
            *if error > 0.0 { &mut above } else { &mut below } = (time, level + error);
        }
        above.0
    }

    /// A field is not convex, so the plane holds only nearby: move to it, but never past what could hide a wall.
    fn cautious_step(&self, time: f32, gap: f32, speed: f32, steps_left: usize) -> Option<f32> {
        let (approach, left) = (self.approach, self.approach.until - time);
        let blind = gap.at_least(0.5 * approach.mover.body.extent.thickness) / speed;
        let stride = blind.at_least(left / (steps_left - 1).max(1) as f32).at_most(left);
        let poses = [time, time + stride].map(|time| approach.pose_at(time, &self.own.frame, &self.other.frame));
        let nearest = poses[0].unapply(self.closest.point_b);
        let closing = self.closest.normal.dot(self.closest.point_b - poses[1].apply(nearest)) as f32;
        if closing > gap { Some(time + stride * gap / closing) } else { (stride < left).then_some(time + stride) }
    }
}
