//! Conversions to and from `mint`, through which other maths crates exchange values.

use super::{Quat, Vec3};

impl<T> From<mint::Vector3<T>> for Vec3<T> {
    fn from(mint::Vector3 { x, y, z }: mint::Vector3<T>) -> Self {
        Self { x, y, z }
    }
}

impl<T> From<Vec3<T>> for mint::Vector3<T> {
    fn from(Vec3 { x, y, z }: Vec3<T>) -> Self {
        Self { x, y, z }
    }
}

impl From<mint::Quaternion<f32>> for Quat {
    fn from(q: mint::Quaternion<f32>) -> Self {
        Self::from_parts(q.v.into(), q.s)
    }
}

impl From<Quat> for mint::Quaternion<f32> {
    fn from(q: Quat) -> Self {
        Self { v: q.vector().into(), s: q.w }
    }
}
