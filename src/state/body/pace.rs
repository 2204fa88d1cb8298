//! How far a body's surface moves, and how far is too far for one step. Each type serves one body or eight.

use crate::base::math::{Quat, Vec3};
use crate::base::simd::{LANES, LaneRecords, Lanes, Real, is_set};

/// The share of its thickness that a body can move in a step and still be pushed back out the way it came.
const SAFE_SHARE: f32 = 0.5;
/// As shares of the length scale. However thick a body is, one set of contacts follows it no farther than the first.
/// The second is for a kinematic body, whose own thickness says nothing of what it pushes.
const STRIDES: [f32; 2] = [0.25, 0.02];

#[derive(Clone, Copy, Debug)]
pub(crate) struct Extent<T = f32> {
    /// From the centre of mass to the farthest point.
    pub reach: T,
    /// The most that the outline moves for each radian turned: `reach`, but less for balls.
    pub swing: T,
    /// The radius of a ball that fits inside the thinnest collider.
    pub thickness: T,
}

impl Extent {
    pub const EMPTY: Self = Self { reach: 0.0, swing: 0.0, thickness: f32::INFINITY };
}

impl<T: Real> Extent<T> {
    #[inline(always)]
    pub fn is_fast(&self, travel: T) -> T::Mask {
        travel.is_gt(T::splat(SAFE_SHARE) * self.thickness)
    }

    /// How far one set of contacts follows a body of this thickness.
    #[inline(always)]
    pub fn stride(thickness: T, length_scale: f32) -> T {
        (T::splat(SAFE_SHARE) * thickness).at_most(T::splat(STRIDES[0] * length_scale))
    }
}

/// How far a body's outline moves as it turns.
#[derive(Clone, Copy, Default)]
pub(crate) struct Sway<T = f32> {
    /// See [`Extent::swing`].
    pub swing: T,
    /// The unit axis, in the world, about which it turns and keeps its outline; or zero.
    pub spindle: Vec3<T>,
}

impl<T: Real> Sway<T> {
    /// The part of a turn that the outline shows.
    #[inline(always)]
    pub fn seen(&self, turn: Vec3<T>) -> Vec3<T> {
        turn - self.spindle * self.spindle.dot(turn)
    }

    /// The most that any part of the outline moves in a turn, or its speed at a spin.
    #[inline(always)]
    pub fn of(&self, turn: Vec3<T>) -> T {
        self.swing * self.seen(turn).length()
    }

    /// The most that any part of the outline strays from its tangent in a turn: half its arc times the angle.
    #[inline(always)]
    pub fn stray(&self, turn: Vec3<T>) -> T {
        T::splat(0.5) * self.swing * self.seen(turn).length_squared()
    }

    /// As it is once the body has turned so.
    #[inline(always)]
    pub fn turned(self, turn: Quat<T>) -> Self {
        Self { spindle: turn.rotate(self.spindle), ..self }
    }
}

/// A body's sizes and velocities.
#[derive(Clone, Copy)]
pub(crate) struct Pace<T: Real = f32> {
    pub extent: Extent<T>,
    pub spindle: Vec3<T>,
    pub linear: Vec3<T>,
    pub angular: Vec3<T>,
    pub is_dynamic: T::Mask,
}

impl Pace {
    #[inline(always)]
    pub fn records(&self) -> [[f32; LANES]; 2] {
        let Self { extent: Extent { reach, swing, thickness }, spindle: s, linear: v, angular: w, .. } = *self;
        [
            [reach, swing, thickness, s.x, s.y, s.z, 0.0, 0.0],
            [v.x, v.y, v.z, w.x, w.y, w.z, self.is_dynamic.into(), 0.0],
        ]
    }
}

impl<F: Lanes> Pace<F> {
    #[inline(always)]
    pub fn gather(records: &LaneRecords<2>) -> Self {
        let [reach, swing, thickness, i, j, k, ..] = records.fields::<F>(0);
        let [x, y, z, u, v, w, is_dynamic, _] = records.fields::<F>(1);
        Self {
            extent: Extent { reach, swing, thickness },
            spindle: Vec3::new(i, j, k),
            linear: Vec3::new(x, y, z),
            angular: Vec3::new(u, v, w),
            is_dynamic: is_set(is_dynamic),
        }
    }
}

impl<T: Real> Pace<T> {
    #[inline(always)]
    pub fn sway(&self) -> Sway<T> {
        Sway { swing: self.extent.swing, spindle: self.spindle }
    }

    /// The speed that its spin gives its outline.
    #[inline(always)]
    pub fn sway_speed(&self) -> T {
        self.sway().of(self.angular)
    }

    /// The rate at which its outline turns.
    #[inline(always)]
    pub fn seen_spin(&self) -> T {
        self.sway().seen(self.angular).length().masked(self.extent.swing.is_gt(T::zero()))
    }

    /// The most that any part of its outline travels in `dt`.
    #[inline(always)]
    pub fn travel(&self, dt: f32) -> T {
        T::splat(dt) * (self.linear.length() + self.sway_speed())
    }

    /// How far it will travel in a step if that outruns its contacts, and otherwise zero.
    #[inline(always)]
    pub fn travel_ahead(&self, dt: f32, length_scale: f32) -> T {
        let (travel, own) = (self.travel(dt), Extent::stride(self.extent.thickness, length_scale));
        travel.masked(travel.is_gt(T::select(self.is_dynamic, own, T::splat(STRIDES[1] * length_scale))))
    }

    /// Whether it moves farther in a step than it is wide.
    #[inline(always)]
    pub fn is_projectile(&self, dt: f32) -> T::Mask {
        self.is_dynamic & (self.linear.length() * T::splat(dt)).is_gt(self.extent.reach + self.extent.reach)
    }
}
