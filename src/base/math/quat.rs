use super::{Vec3, lane_conversions};
use crate::base::simd::Real;
use core::ops::Mul;

/// A rotation, as a unit quaternion.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
#[allow(missing_docs)]
pub struct Quat<T = f32> {
    pub x: T,
    pub y: T,
    pub z: T,
    pub w: T,
}

lane_conversions!(Quat { x, y, z, w });

impl Default for Quat {
    fn default() -> Self {
        Self::IDENTITY
    }
}

impl Default for Quat<crate::base::simd::F8> {
    fn default() -> Self {
        use crate::base::simd::F8;
        Self::new(F8::ZERO, F8::ZERO, F8::ZERO, F8([1.0; 8]))
    }
}

impl<T> Quat<T> {
    /// A quaternion from its components.
    #[inline(always)]
    pub const fn new(x: T, y: T, z: T, w: T) -> Self {
        Self { x, y, z, w }
    }
}

impl Quat {
    /// No rotation.
    pub const IDENTITY: Self = Self::new(0.0, 0.0, 0.0, 1.0);

    /// A turn of `angle` about `axis`, which need not have unit length.
    pub fn from_axis_angle(axis: Vec3, angle: f32) -> Self {
        let (sin, cos) = libm::sincosf(0.5 * angle);
        Self::from_parts(axis.normalized() * sin, cos)
    }

    /// A turn about `vector` by its length.
    pub fn from_rotation_vector(vector: Vec3) -> Self {
        Self::from_axis_angle(vector, vector.length())
    }

    /// The axis times the angle, the short way round.
    pub fn to_rotation_vector(self) -> Vec3 {
        let angle = 2.0 * libm::atan2f(self.vector().length(), self.w.abs());
        self.vector().normalized() * angle.copysign(self.w)
    }

    /// The shortest turn that takes the unit vector `from` to the unit vector `to`.
    pub fn between(from: Vec3, to: Vec3) -> Self {
        let halfway = from + to;
        // Below this the sum of two nearly opposite vectors is rounding noise.
        const OPPOSITE: f32 = 1e-10;
        if halfway.length_squared() < OPPOSITE {
            return Self::from_parts(from.tangents()[0], 0.0);
        }
        Self::from_parts(from.cross(halfway), 0.5 * halfway.length_squared()).normalized()
    }

    /// The rotation that takes the y and z axes to these unit vectors, from its greatest component (Shepperd, 1978).
    pub(crate) fn onto_axes(y: Vec3, z: Vec3) -> Self {
        let x = y.cross(z);
        let candidates = [
            Self::new(1.0 + x.x - y.y - z.z, x.y + y.x, x.z + z.x, y.z - z.y),
            Self::new(x.y + y.x, 1.0 - x.x + y.y - z.z, y.z + z.y, z.x - x.z),
            Self::new(x.z + z.x, y.z + z.y, 1.0 - x.x - y.y + z.z, x.y - y.x),
            Self::new(y.z - z.y, z.x - x.z, x.y - y.x, 1.0 + x.x + y.y + z.z),
        ];
        candidates
            .into_iter()
            .fold(candidates[0], |best, q| if q.dot(q) > best.dot(best) { q } else { best })
            .normalized()
    }

    /// The rotation a fraction `t` of the way to `other`, at a steady rate.
    pub fn slerp(self, other: Self, t: f32) -> Self {
        (Self::from_rotation_vector((other * self.inverse()).to_rotation_vector() * t) * self).normalized()
    }

    /// The same quaternion in double precision.
    #[inline(always)]
    pub(crate) fn to_f64(self) -> Quat<f64> {
        Quat::from_parts(self.vector().to_f64(), self.w.into())
    }

    /// In double precision and at unit length to match, so that it stretches no long vector.
    #[inline(always)]
    pub(crate) fn to_unit_f64(self) -> Quat<f64> {
        let wide = self.to_f64();
        // One Newton step for the inverse root is enough, this close to one.
        let scale = 1.5 - 0.5 * wide.dot(wide);
        Quat::from_parts(wide.vector() * scale, wide.w * scale)
    }
}

impl<T: Real> Quat<T> {
    #[inline(always)]
    pub(crate) fn from_parts(vector: Vec3<T>, w: T) -> Self {
        Self::new(vector.x, vector.y, vector.z, w)
    }

    #[inline(always)]
    pub(crate) fn vector(self) -> Vec3<T> {
        Vec3::new(self.x, self.y, self.z)
    }

    /// The dot product: the cosine of half the angle between the two.
    #[inline(always)]
    pub fn dot(self, other: Self) -> T {
        self.vector().dot(other.vector()) + self.w * other.w
    }

    /// The opposite rotation.
    #[inline(always)]
    pub fn inverse(self) -> Self {
        Self::from_parts(-self.vector(), self.w)
    }

    /// This quaternion at unit length.
    #[inline(always)]
    pub fn normalized(self) -> Self {
        let scale = T::one() / self.dot(self).sqrt();
        Self::from_parts(self.vector() * scale, self.w * scale)
    }

    /// `v` turned by this rotation.
    #[inline(always)]
    pub fn rotate(self, v: Vec3<T>) -> Vec3<T> {
        let half = self.vector().cross(v);
        let twice = half + half;
        v + twice * self.w + self.vector().cross(twice)
    }

    /// `v` turned by the opposite rotation.
    #[inline(always)]
    pub fn unrotate(self, v: Vec3<T>) -> Vec3<T> {
        self.inverse().rotate(v)
    }
}

/// `a * b` turns by `b` and then by `a`.
impl<T: Real> Mul for Quat<T> {
    type Output = Self;
    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        let (a, b) = (self.vector(), other.vector());
        Self::from_parts(b * self.w + a * other.w + a.cross(b), self.w * other.w - a.dot(b))
    }
}
