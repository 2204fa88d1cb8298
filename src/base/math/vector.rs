use super::lane_conversions;
use crate::base::simd::Real;
use core::ops::{Add, AddAssign, Div, Index, IndexMut, Mul, MulAssign, Neg, Sub, SubAssign};

/// A vector, or a point in some local frame. It has arithmetic for `f32` and `f64`, and is `bytemuck::Pod`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
#[allow(missing_docs)]
pub struct Vec3<T = f32> {
    pub x: T,
    pub y: T,
    pub z: T,
}

/// A point in the world. Doubles keep it as exact at 10,000 km as floats are at a centimetre.
pub type Position = Vec3<f64>;

// SAFETY: three fields of one plain type, laid out as in C, have no padding.
unsafe impl<T: bytemuck::Zeroable> bytemuck::Zeroable for Vec3<T> {}
// SAFETY: as above.
unsafe impl<T: bytemuck::Pod> bytemuck::Pod for Vec3<T> {}

lane_conversions!(Vec3 { x, y, z });

impl<T> Vec3<T> {
    /// A vector from its components.
    #[inline(always)]
    pub const fn new(x: T, y: T, z: T) -> Self {
        Self { x, y, z }
    }
}

impl<T: Copy> Vec3<T> {
    /// A vector with three equal components.
    #[inline(always)]
    pub const fn splat(value: T) -> Self {
        Self::new(value, value, value)
    }

    /// `[x, y, z]`.
    #[inline(always)]
    pub const fn to_array(self) -> [T; 3] {
        [self.x, self.y, self.z]
    }
}

#[allow(missing_docs)]
impl Vec3 {
    pub const ZERO: Self = Self::splat(0.0);
    pub const ONE: Self = Self::splat(1.0);
    pub const X: Self = Self::new(1.0, 0.0, 0.0);
    pub const Y: Self = Self::new(0.0, 1.0, 0.0);
    pub const Z: Self = Self::new(0.0, 0.0, 1.0);

    /// The same vector in double precision.
    #[inline(always)]
    pub fn to_f64(self) -> Position {
        Vec3::new(self.x.into(), self.y.into(), self.z.into())
    }

    /// The unit vector in this direction, unless the length is zero or its square does not fit a float.
    #[inline]
    pub fn try_normalized(self) -> Option<Self> {
        let square = self.length_squared();
        square.is_normal().then(|| self / square.sqrt())
    }

    /// The signs of one of a box's eight corners. Its bits, lowest first, are for x, y and z.
    #[inline]
    pub(crate) fn octant(corner: usize) -> Self {
        let sign = |bit: usize| if corner & bit == 0 { -1.0 } else { 1.0 };
        Self::new(sign(1), sign(2), sign(4))
    }

    /// The index of the greatest component; the first on a tie.
    #[inline]
    pub(crate) fn greatest_axis(self) -> usize {
        if self.x >= self.y && self.x >= self.z { 0 } else { 1 + usize::from(self.z > self.y) }
    }
}

impl Position {
    /// The world's origin.
    pub const ORIGIN: Self = Self::splat(0.0);

    /// The same vector rounded to single precision.
    #[inline(always)]
    pub fn to_f32(self) -> Vec3 {
        Vec3::new(self.x as f32, self.y as f32, self.z as f32)
    }

    /// The vector from `origin` to this point.
    #[inline(always)]
    pub fn relative_to(self, origin: Position) -> Vec3 {
        (self - origin).to_f32()
    }

    /// This point moved by `offset`.
    #[inline(always)]
    pub fn offset(self, offset: Vec3) -> Position {
        self + offset.to_f64()
    }
}

impl<T: Real> Vec3<T> {
    #[inline(always)]
    pub(crate) fn all_le(self, other: Self) -> T::Mask {
        self.x.is_le(other.x) & self.y.is_le(other.y) & self.z.is_le(other.z)
    }

    #[inline(always)]
    pub(crate) fn zero() -> Self {
        Self::splat(T::zero())
    }

    /// The dot product.
    #[inline(always)]
    pub fn dot(self, other: Self) -> T {
        self.x * other.x + self.y * other.y + self.z * other.z
    }

    /// The cross product.
    #[inline(always)]
    pub fn cross(self, other: Self) -> Self {
        Self::new(
            self.y * other.z - self.z * other.y,
            self.z * other.x - self.x * other.z,
            self.x * other.y - self.y * other.x,
        )
    }

    /// The square of the length.
    #[inline(always)]
    pub fn length_squared(self) -> T {
        self.dot(self)
    }

    /// The length.
    #[inline(always)]
    pub fn length(self) -> T {
        self.length_squared().sqrt()
    }

    /// The unit vector in this direction, or zero if there is none.
    #[inline(always)]
    pub fn normalized(self) -> Self {
        self * self.length().recip_or_zero()
    }

    /// The product of each component with its counterpart.
    #[inline(always)]
    pub fn scaled(self, scale: Self) -> Self {
        Self::new(self.x * scale.x, self.y * scale.y, self.z * scale.z)
    }

    /// The magnitude of each component.
    #[inline(always)]
    pub fn abs(self) -> Self {
        Self::new(self.x.abs(), self.y.abs(), self.z.abs())
    }

    /// The lesser of each component and its counterpart.
    #[inline(always)]
    pub fn min(self, other: Self) -> Self {
        Self::new(self.x.at_most(other.x), self.y.at_most(other.y), self.z.at_most(other.z))
    }

    /// The greater of each component and its counterpart.
    #[inline(always)]
    pub fn max(self, other: Self) -> Self {
        Self::new(self.x.at_least(other.x), self.y.at_least(other.y), self.z.at_least(other.z))
    }

    /// The point a fraction `t` of the way to `other`.
    #[inline(always)]
    pub fn lerp(self, other: Self, t: T) -> Self {
        self + (other - self) * t
    }

    #[inline(always)]
    pub(crate) fn least(self) -> T {
        self.x.at_most(self.y).at_most(self.z)
    }

    #[inline(always)]
    pub(crate) fn greatest(self) -> T {
        self.x.at_least(self.y).at_least(self.z)
    }

    #[inline(always)]
    pub(crate) fn copysign(self, signs: Self) -> Self {
        Self::new(self.x.copysign(signs.x), self.y.copysign(signs.y), self.z.copysign(signs.z))
    }

    #[inline(always)]
    pub(crate) fn masked(self, mask: T::Mask) -> Self {
        Self::new(self.x.masked(mask), self.y.masked(mask), self.z.masked(mask))
    }

    /// This vector, shortened to `limit` if it is longer.
    #[inline(always)]
    pub(crate) fn capped(self, limit: T) -> Self {
        self * (limit / self.length()).at_most(T::one())
    }

    /// Two unit vectors that make a right-handed frame with this unit vector (Duff et al., 2017).
    #[inline(always)]
    pub(crate) fn tangents(self) -> [Self; 2] {
        let Self { x, y, z } = self;
        let sign = T::one().copysign(z);
        let a = -T::one() / (sign + z);
        let b = x * y * a;
        [Self::new(T::one() + sign * x * x * a, sign * b, -sign * x), Self::new(b, sign + y * y * a, -y)]
    }
}

impl<T> From<[T; 3]> for Vec3<T> {
    #[inline(always)]
    fn from([x, y, z]: [T; 3]) -> Self {
        Self { x, y, z }
    }
}

impl<T> Index<usize> for Vec3<T> {
    type Output = T;
    #[inline(always)]
    fn index(&self, axis: usize) -> &T {
        [&self.x, &self.y, &self.z][axis]
    }
}

impl<T> IndexMut<usize> for Vec3<T> {
    #[inline(always)]
    fn index_mut(&mut self, axis: usize) -> &mut T {
        match axis {
            0 => &mut self.x,
            1 => &mut self.y,
            2 => &mut self.z,
            _ => panic!("axis {axis} of a 3D vector"),
        }
    }
}

impl<T: Real> Add for Vec3<T> {
    type Output = Self;
    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y, self.z + other.z)
    }
}

impl<T: Real> Sub for Vec3<T> {
    type Output = Self;
    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y, self.z - other.z)
    }
}

impl<T: Real> Mul<T> for Vec3<T> {
    type Output = Self;
    #[inline(always)]
    fn mul(self, factor: T) -> Self {
        Self::new(self.x * factor, self.y * factor, self.z * factor)
    }
}

impl<T: Real> Div<T> for Vec3<T> {
    type Output = Self;
    #[inline(always)]
    fn div(self, divisor: T) -> Self {
        Self::new(self.x / divisor, self.y / divisor, self.z / divisor)
    }
}

impl<T: Real> Neg for Vec3<T> {
    type Output = Self;
    #[inline(always)]
    fn neg(self) -> Self {
        Self::new(-self.x, -self.y, -self.z)
    }
}

impl<T: Real> AddAssign for Vec3<T> {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl<T: Real> SubAssign for Vec3<T> {
    #[inline(always)]
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}

impl<T: Real> MulAssign<T> for Vec3<T> {
    #[inline(always)]
    fn mul_assign(&mut self, factor: T) {
        *self = *self * factor;
    }
}
