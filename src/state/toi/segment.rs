//! How bodies move within a step, as straight segments from one impact to the next.

use crate::base::math::{Aabb, Pose, Position, Quat, Vec3};
use crate::base::simd::Real;
use crate::state::body::Body;

/// A steady motion of a body from `time`, in seconds into the step.
#[derive(Clone, Copy, Default)]
pub(crate) struct SweepSegment {
    pub time: f32,
    pub center: Position,
    pub rotation: Quat,
    pub linear: Vec3,
    pub angular: Vec3,
}

impl SweepSegment {
    pub fn still(body: &Body) -> Self {
        Self { center: body.center, rotation: body.pose().rotation, ..Self::default() }
    }

    /// At its present velocities.
    pub fn coasting(body: &Body) -> Self {
        Self { linear: body.def.state.linear_velocity, angular: body.def.state.angular_velocity, ..Self::still(body) }
    }

    /// The segment from one place, at its time, to another at its.
    pub fn between(from: &Self, to: &Self) -> Self {
        let rate = (to.time - from.time).recip_or_zero();
        let turn = (to.rotation * from.rotation.inverse()).to_rotation_vector();
        Self { linear: to.center.relative_to(from.center) * rate, angular: turn * rate, ..*from }
    }

    /// The same motion, described from `time`.
    #[inline]
    pub fn at(&self, time: f32) -> Self {
        let elapsed = time - self.time;
        let rotation = match self.angular == Vec3::ZERO || elapsed == 0.0 {
            true => self.rotation,
            false => Quat::from_rotation_vector(self.angular * elapsed) * self.rotation,
        };
        Self { time, center: self.center + self.linear.to_f64() * f64::from(elapsed), rotation, ..*self }
    }

    /// Of the centre of mass, with the body's axes.
    #[inline]
    pub fn pose(&self) -> Pose {
        Pose::new(self.center, self.rotation)
    }

    /// Holds a box about the centre of mass on this segment up to `until`, as measured from `origin`.
    #[inline]
    pub fn bounds(&self, half_extents: Vec3, until: f32, origin: Position) -> Aabb {
        let around = Aabb::around(Vec3::ZERO, half_extents);
        around.swept(self.linear * (until - self.time)).placed_at(self.center - origin)
    }

    /// The same motion, as far as the body's outline shows it: a ball's turning does not.
    pub fn outline(self, body: &Body) -> Self {
        if body.extent.swing == 0.0 { Self { angular: Vec3::ZERO, ..self } } else { self }
    }
}

/// Where `inner` is as seen from `outer`, without rounding to floats.
#[inline]
pub(crate) fn relative(inner: &Pose, outer: &Pose) -> Pose {
    let back = outer.rotation.inverse();
    Pose::new(back.to_unit_f64().rotate(inner.position - outer.position), back * inner.rotation)
}

/// The inverse of [`relative`].
pub(crate) fn placed(inner: &Pose, outer: &Pose) -> Pose {
    let position = outer.position + outer.rotation.to_unit_f64().rotate(inner.position);
    Pose::new(position, (outer.rotation * inner.rotation).normalized())
}

/// Whether the balls that hold two bodies come within `margin` before `until`.
#[inline]
pub(crate) fn balls_meet(bodies: [&Body; 2], [a, b]: [&SweepSegment; 2], until: f32, margin: f32) -> bool {
    let (from, velocity) = (a.time.at_least(b.time), b.linear - a.linear);
    let offset = b.center.relative_to(a.center) + b.linear * (from - b.time) - a.linear * (from - a.time);
    let nearest = (-offset.dot(velocity) * velocity.length_squared().recip_or_zero()).within(0.0, until - from);
    (offset + velocity * nearest).length()
        <= bodies[0].extent.reach + bodies[1].extent.reach + margin + 4.0 * f32::EPSILON * offset.length()
}
