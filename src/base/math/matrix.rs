use super::{Quat, Vec3, lane_conversions};
use crate::base::simd::Real;
use core::ops::{Add, Mul, Sub};

/// A 3×3 matrix, by columns.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
#[allow(missing_docs)]
pub struct Mat3<T = f32> {
    pub x: Vec3<T>,
    pub y: Vec3<T>,
    pub z: Vec3<T>,
}

impl<T: Real> Mat3<T> {
    /// The same value in every lane.
    #[inline(always)]
    pub(crate) fn broadcast(m: Mat3) -> Self {
        Self { x: Vec3::broadcast(m.x), y: Vec3::broadcast(m.y), z: Vec3::broadcast(m.z) }
    }

    /// The transpose, which for a rotation is its inverse.
    #[inline(always)]
    pub fn transposed(self) -> Self {
        let Self { x, y, z } = self;
        Self { x: Vec3::new(x.x, y.x, z.x), y: Vec3::new(x.y, y.y, z.y), z: Vec3::new(x.z, y.z, z.z) }
    }

    #[inline(always)]
    pub(crate) fn abs(self) -> Self {
        Self { x: self.x.abs(), y: self.y.abs(), z: self.z.abs() }
    }
}

impl<T: Real> Mul<Vec3<T>> for Mat3<T> {
    type Output = Vec3<T>;
    #[inline(always)]
    fn mul(self, v: Vec3<T>) -> Vec3<T> {
        self.x * v.x + self.y * v.y + self.z * v.z
    }
}

impl<T: Real> Mul for Mat3<T> {
    type Output = Self;
    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        Self { x: self * other.x, y: self * other.y, z: self * other.z }
    }
}

/// A symmetric 3×3 matrix, such as an inertia tensor.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
#[allow(missing_docs)]
pub struct Sym3<T = f32> {
    pub xx: T,
    pub yy: T,
    pub zz: T,
    pub xy: T,
    pub xz: T,
    pub yz: T,
}

lane_conversions!(Sym3 { xx, yy, zz, xy, xz, yz });

impl<T: Real> Sym3<T> {
    /// A matrix with `d` on its diagonal and zero elsewhere.
    #[inline(always)]
    pub fn from_diagonal(d: Vec3<T>) -> Self {
        Self { xx: d.x, yy: d.y, zz: d.z, xy: T::zero(), xz: T::zero(), yz: T::zero() }
    }

    /// The diagonal.
    #[inline(always)]
    pub fn diagonal(self) -> Vec3<T> {
        Vec3::new(self.xx, self.yy, self.zz)
    }

    /// The sum of the diagonal.
    #[inline(always)]
    pub(crate) fn trace(self) -> T {
        self.xx + self.yy + self.zz
    }

    /// The identity times `value`.
    #[inline(always)]
    pub(crate) fn uniform(value: T) -> Self {
        Self::from_diagonal(Vec3::splat(value))
    }

    /// v vᵀ.
    #[inline(always)]
    pub(crate) fn outer(v: Vec3<T>) -> Self {
        Self { xx: v.x * v.x, yy: v.y * v.y, zz: v.z * v.z, xy: v.x * v.y, xz: v.x * v.z, yz: v.y * v.z }
    }

    /// The inertia of a unit mass at `offset`: the term of the parallel-axis theorem.
    #[inline(always)]
    pub(crate) fn point_inertia(offset: Vec3<T>) -> Self {
        Self::uniform(offset.length_squared()) - Self::outer(offset)
    }

    /// The matrix that has `values` along the columns of `axes`.
    #[inline(always)]
    pub(crate) fn from_principal(axes: Mat3<T>, values: Vec3<T>) -> Self {
        Self::outer(axes.x) * values.x + Self::outer(axes.y) * values.y + Self::outer(axes.z) * values.z
    }

    /// M S Mᵀ: for a rotation M, this tensor as seen from outside the rotated frame.
    #[inline(always)]
    pub fn transformed(self, m: Mat3<T>) -> Self {
        let Mat3 { x, y, z } = m.transposed();
        let (sx, sy, sz) = (self * x, self * y, self * z);
        Self { xx: x.dot(sx), yy: y.dot(sy), zz: z.dot(sz), xy: x.dot(sy), xz: x.dot(sz), yz: y.dot(sz) }
    }

    /// The inverse of a positive definite matrix; zero for a singular one.
    #[inline(always)]
    pub fn inverse(self) -> Self {
        // Scaling first keeps the determinant in range for very light and very heavy bodies.
        let scale = self.trace().recip_or_zero();
        let (adjugate, determinant) = (self * scale).adjugate();
        adjugate * (determinant.recip_or_zero() * scale)
    }

    /// The inverse times the determinant, and the determinant.
    #[inline(always)]
    pub(crate) fn adjugate(self) -> (Self, T) {
        let Self { xx, yy, zz, xy, xz, yz } = self;
        let cofactors = Self {
            xx: yy * zz - yz * yz,
            yy: xx * zz - xz * xz,
            zz: xx * yy - xy * xy,
            xy: xz * yz - xy * zz,
            xz: xy * yz - xz * yy,
            yz: xy * xz - xx * yz,
        };
        (cofactors, xx * cofactors.xx + xy * cofactors.xy + xz * cofactors.xz)
    }

    /// Itself plus the identity times `value`.
    #[inline(always)]
    pub(crate) fn shifted(self, value: T) -> Self {
        Self { xx: self.xx + value, yy: self.yy + value, zz: self.zz + value, ..self }
    }
}

impl Sym3<f64> {
    #[inline(always)]
    pub(crate) fn to_f32(self) -> Sym3 {
        let Self { xx, yy, zz, xy, xz, yz } = self;
        Sym3 { xx: xx as f32, yy: yy as f32, zz: zz as f32, xy: xy as f32, xz: xz as f32, yz: yz as f32 }
    }
}

impl Sym3 {
    #[inline(always)]
    pub(crate) fn to_f64(self) -> Sym3<f64> {
        let Self { xx, yy, zz, xy, xz, yz } = self;
        Sym3 { xx: xx.into(), yy: yy.into(), zz: zz.into(), xy: xy.into(), xz: xz.into(), yz: yz.into() }
    }

    /// The principal axes, as a rotation, and the value along each. Uses Jacobi rotations in double precision.
    pub fn principal(self) -> (Quat, Vec3) {
        const SWEEPS: usize = 8;
        let original = self.to_f64();
        let negligible = 1e-8 * original.diagonal().abs().greatest();
        let (mut frame, mut m) = (Quat::IDENTITY.to_f64(), original);
        for axis in (0..3).cycle().take(3 * SWEEPS) {
            let coupling = [m.yz, m.xz, m.xy][axis];
            if coupling.abs() > negligible {
                let spread = m.diagonal()[(axis + 1) % 3] - m.diagonal()[(axis + 2) % 3];
                let (sin, cos) = libm::sincos(0.25 * libm::atan(2.0 * coupling / spread));
                let mut turn = Vec3::zero();
                turn[axis] = sin;
                frame = (frame * Quat::from_parts(turn, cos)).normalized();
                m = original.transformed(frame.inverse().to_matrix());
            }
        }
        (Quat::from_parts(frame.vector().to_f32(), frame.w as f32), m.diagonal().to_f32())
    }
}

impl<T: Real> Mul<Vec3<T>> for Sym3<T> {
    type Output = Vec3<T>;
    #[inline(always)]
    fn mul(self, v: Vec3<T>) -> Vec3<T> {
        Vec3::new(
            self.xx * v.x + self.xy * v.y + self.xz * v.z,
            self.xy * v.x + self.yy * v.y + self.yz * v.z,
            self.xz * v.x + self.yz * v.y + self.zz * v.z,
        )
    }
}

impl<T: Real> Mul<T> for Sym3<T> {
    type Output = Self;
    #[inline(always)]
    fn mul(self, k: T) -> Self {
        Self { xx: self.xx * k, yy: self.yy * k, zz: self.zz * k, xy: self.xy * k, xz: self.xz * k, yz: self.yz * k }
    }
}

macro_rules! componentwise {
    ($($name:ident $method:ident),*) => {$(
        impl<T: Real> $name for Sym3<T> {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self {
                    xx: self.xx.$method(other.xx),
                    yy: self.yy.$method(other.yy),
                    zz: self.zz.$method(other.zz),
                    xy: self.xy.$method(other.xy),
                    xz: self.xz.$method(other.xz),
                    yz: self.yz.$method(other.yz),
                }
            }
        }
    )*};
}
componentwise!(Add add, Sub sub);

impl<T: Real> Quat<T> {
    /// The same rotation as a matrix.
    #[inline(always)]
    pub fn to_matrix(self) -> Mat3<T> {
        let Self { x, y, z, w } = self;
        let (x2, y2, z2, one) = (x + x, y + y, z + z, T::one());
        let (xx, yy, zz, xy, xz, yz) = (x * x2, y * y2, z * z2, x * y2, x * z2, y * z2);
        let (wx, wy, wz) = (w * x2, w * y2, w * z2);
        Mat3 {
            x: Vec3::new(one - (yy + zz), xy + wz, xz - wy),
            y: Vec3::new(xy - wz, one - (xx + zz), yz + wx),
            z: Vec3::new(xz + wy, yz - wx, one - (xx + yy)),
        }
    }
}
