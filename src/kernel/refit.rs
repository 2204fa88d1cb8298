//! Bounds of turned shapes, and of a tree's nodes.

use crate::math::{Aabb, Quat, Vec3};
use crate::simd::{F8, LANES, Lanes, Mask, Real};

/// The lowest and highest corner, from the shape's origin, of a local box that is grown by `radius` and turned.
#[inline(always)]
pub(crate) fn rounded_box_bounds<T: Real>(
    center: Vec3<T>,
    half: Vec3<T>,
    radius: T,
    rotation: Quat<T>,
) -> (Vec3<T>, Vec3<T>) {
    let axes = rotation.to_matrix();
    let (center, reach) = (axes * center, axes.abs() * half + Vec3::splat(radius));
    (center - reach, center + reach)
}

/// Eight boxes: the children of a tree's node. A lane that is not in use holds [`Aabb::EMPTY`].
#[derive(Clone, Copy, Debug, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(crate) struct Aabb8 {
    pub min: Vec3<F8>,
    pub max: Vec3<F8>,
}

impl Default for Aabb8 {
    fn default() -> Self {
        Self::EMPTY
    }
}

impl Aabb8 {
    pub const EMPTY: Self =
        Self { min: Vec3::splat(F8([f32::INFINITY; LANES])), max: Vec3::splat(F8([f32::NEG_INFINITY; LANES])) };

    #[inline(always)]
    pub fn lane(&self, lane: usize) -> Aabb {
        Aabb::new(self.min.lane(lane), self.max.lane(lane))
    }

    #[inline(always)]
    pub fn set_lane(&mut self, lane: usize, bounds: Aabb) {
        self.min.set_lane(lane, bounds.min);
        self.max.set_lane(lane, bounds.max);
    }

    /// The least box that holds all eight.
    #[inline(always)]
    pub fn union<F: Lanes>(&self) -> Aabb {
        let (min, max) = (self.min.load::<F>(), self.max.load::<F>());
        Aabb::new(
            Vec3::new(min.x.least(), min.y.least(), min.z.least()),
            Vec3::new(max.x.greatest(), max.y.greatest(), max.z.greatest()),
        )
    }

    /// Bit `i` is set if box `i` shares a point with `other`, which must be finite.
    #[inline(always)]
    pub fn overlaps<F: Lanes>(&self, other: &Aabb) -> u32 {
        let (min, max) = (self.min.load::<F>(), self.max.load::<F>());
        (all_le(min, Vec3::broadcast(other.max)) & all_le(Vec3::broadcast(other.min), max)).bits()
    }
}

#[inline(always)]
fn all_le<F: Lanes>(a: Vec3<F>, b: Vec3<F>) -> F::Mask {
    a.x.is_le(b.x) & a.y.is_le(b.y) & a.z.is_le(b.z)
}
