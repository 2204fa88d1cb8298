use super::{Position, Transform, Vec3};

/// An axis-aligned box. Boxes that touch overlap.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct Aabb {
    /// The lowest corner.
    pub min: Vec3,
    /// The highest corner.
    pub max: Vec3,
}

impl Default for Aabb {
    fn default() -> Self {
        Self::EMPTY
    }
}

impl Aabb {
    /// The box that overlaps nothing and leaves any union unchanged.
    pub const EMPTY: Self = Self::new(Vec3::splat(f32::INFINITY), Vec3::splat(f32::NEG_INFINITY));

    /// A box from its corners.
    #[inline(always)]
    pub const fn new(min: Vec3, max: Vec3) -> Self {
        Self { min, max }
    }

    /// A box from its centre and half its size.
    #[inline(always)]
    pub fn around(center: Vec3, half_extents: Vec3) -> Self {
        Self::new(center - half_extents, center + half_extents)
    }

    /// The least box that holds all the points.
    #[inline]
    pub fn enclosing(points: impl IntoIterator<Item = Vec3>) -> Self {
        points.into_iter().fold(Self::EMPTY, |bounds, point| bounds.union(&Self::new(point, point)))
    }

    /// The centre.
    #[inline(always)]
    pub fn center(&self) -> Vec3 {
        (self.min + self.max) * 0.5
    }

    /// Half the size.
    #[inline(always)]
    pub fn half_extents(&self) -> Vec3 {
        (self.max - self.min) * 0.5
    }

    /// The least box that holds both.
    #[inline(always)]
    pub fn union(&self, other: &Self) -> Self {
        Self::new(self.min.min(other.min), self.max.max(other.max))
    }

    /// This box grown by `margin` on every side.
    #[inline(always)]
    pub fn inflated(&self, margin: f32) -> Self {
        Self::new(self.min - Vec3::splat(margin), self.max + Vec3::splat(margin))
    }

    /// Whether the two share a point.
    #[inline(always)]
    pub fn overlaps(&self, other: &Self) -> bool {
        self.min.all_le(other.max) & other.min.all_le(self.max)
    }

    /// Whether `other` lies wholly inside.
    #[inline(always)]
    pub fn contains(&self, other: &Self) -> bool {
        self.min.all_le(other.min) & other.max.all_le(self.max)
    }

    /// The space that this box passes through when moved by `motion`.
    #[inline(always)]
    pub(crate) fn swept(&self, motion: Vec3) -> Self {
        Self::new(self.min + motion.min(Vec3::ZERO), self.max + motion.max(Vec3::ZERO))
    }

    /// Half the surface area: what trees minimise.
    #[inline(always)]
    pub(crate) fn half_area(&self) -> f32 {
        let size = self.max - self.min;
        size.x * size.y + size.y * size.z + size.z * size.x
    }

    /// The bounds, in the outer frame, of this box in the inner frame.
    #[inline(always)]
    pub(crate) fn transformed(&self, transform: &Transform) -> Self {
        let rotation = transform.rotation.to_matrix();
        Self::around(transform.translation + rotation * self.center(), rotation.abs() * self.half_extents())
    }

    /// The world bounds of this box around `origin`, rounded outward.
    #[inline(always)]
    pub(crate) fn placed_at(&self, origin: Position) -> Self {
        let (min, max) = (origin.offset(self.min).to_f32(), origin.offset(self.max).to_f32());
        let ulp = |v: Vec3| v.abs() * f32::EPSILON;
        Self::new(min - ulp(min), max + ulp(max))
    }
}
