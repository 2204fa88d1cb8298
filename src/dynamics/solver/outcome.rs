//! How a body comes out of the solver.

use crate::base::math::{Quat, Vec3};
use crate::base::simd::{F8, LANES, Real};
use crate::state::body::Body;

#[derive(Clone, Copy)]
pub(crate) struct Outcome<T = f32> {
    pub linear_velocity: Vec3<T>,
    pub angular_velocity: Vec3<T>,
    /// Of the centre of mass.
    pub translation: Vec3<T>,
    /// The angular velocity summed over the step, which unlike a rotation can tell of more than half a turn.
    pub turn: Vec3<T>,
    pub rotation: Quat<T>,
}

/// One body's, as it is kept: the fields of an [`Outcome`], in one cache line.
#[derive(Clone, Copy, Default)]
#[repr(C, align(64))]
pub(crate) struct OutcomeRecords(pub [F8; 2]);

impl OutcomeRecords {
    /// A kinematic body has none of its own, and goes on as it moves.
    #[inline(always)]
    pub fn of(&self, body: &Body, dt: f32) -> Outcome {
        if body.is_dynamic() { Outcome::from_fields([self.0[0].0, self.0[1].0]) } else { Outcome::coasting(body, dt) }
    }
}

impl<T: Real> Outcome<T> {
    #[inline(always)]
    pub(super) fn fields(self) -> [[T; LANES]; 2] {
        let Self { linear_velocity: v, angular_velocity: w, translation: d, turn: t, rotation: q } = self;
        [[v.x, v.y, v.z, w.x, w.y, w.z, d.x, d.y], [d.z, t.x, t.y, t.z, q.x, q.y, q.z, q.w]]
    }

    #[inline(always)]
    pub(super) fn from_fields(
        [[vx, vy, vz, wx, wy, wz, dx, dy], [dz, tx, ty, tz, x, y, z, w]]: [[T; LANES]; 2],
    ) -> Self {
        Self {
            linear_velocity: Vec3::new(vx, vy, vz),
            angular_velocity: Vec3::new(wx, wy, wz),
            translation: Vec3::new(dx, dy, dz),
            turn: Vec3::new(tx, ty, tz),
            rotation: Quat::new(x, y, z, w),
        }
    }
}

impl Outcome {
    fn coasting(body: &Body, dt: f32) -> Self {
        let (linear_velocity, angular_velocity) = (body.def.state.linear_velocity, body.def.state.angular_velocity);
        let (translation, turn) = (linear_velocity * dt, angular_velocity * dt);
        let rotation = (Quat::from_rotation_vector(turn) * body.pose().rotation).normalized();
        Self { linear_velocity, angular_velocity, translation, turn, rotation }
    }
}
