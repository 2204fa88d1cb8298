//! The nearest points of segments, triangles and boxes, for one item or eight.

use super::area_vector;
use crate::base::math::Vec3;
use crate::base::simd::Real;

/// The square of the sine below which two segments lie along each other and get a point at each end: about 6°.
const ALONGSIDE: f32 = 0.01;
/// Relative to a segment's length: ends that are nearer than this are one point.
const DISTINCT_ENDS: f32 = 0.01;

#[derive(Clone, Copy)]
pub(crate) struct Segment<T> {
    pub start: Vec3<T>,
    /// From the start to the end.
    pub direction: Vec3<T>,
}

impl<T: Real> Segment<T> {
    #[inline(always)]
    pub fn at(&self, fraction: T) -> Vec3<T> {
        self.start + self.direction * fraction
    }

    /// The fraction of the way along at which `point` is nearest.
    #[inline(always)]
    pub fn nearest_fraction(&self, point: Vec3<T>) -> T {
        unit_clamp((point - self.start).dot(self.direction) * self.direction.length_squared().recip_or_zero())
    }

    #[inline(always)]
    pub fn nearest(&self, point: Vec3<T>) -> Vec3<T> {
        self.at(self.nearest_fraction(point))
    }

    /// The nearest points of this segment and of `other`. Either may have no length.
    #[inline(always)]
    pub fn nearest_pair(&self, other: &Self) -> [Vec3<T>; 2] {
        // Cross products keep their precision for lines that are nearly parallel.
        let across = self.direction.cross(other.direction);
        let on_line = (other.start - self.start).cross(other.direction).dot(across);
        let on_other = other.nearest(self.at(unit_clamp(on_line * across.length_squared().recip_or_zero())));
        [self.nearest(on_other), on_other]
    }

    /// The ends of the stretch of this segment that runs beside `other`, and whether it does.
    #[inline(always)]
    pub fn stretch_beside(&self, other: &Self) -> ([Vec3<T>; 2], T::Mask) {
        let (first, second) = (self.nearest_fraction(other.start), self.nearest_fraction(other.at(T::one())));
        let (low, high) = (first.at_most(second), first.at_least(second));
        let lengths = self.direction.length_squared() * other.direction.length_squared();
        let is_alongside = self.direction.cross(other.direction).length_squared().is_lt(lengths * T::splat(ALONGSIDE));
        ([self.at(low), self.at(high)], is_alongside & (high - low).is_gt(T::splat(DISTINCT_ENDS)))
    }
}

#[inline(always)]
fn unit_clamp<T: Real>(value: T) -> T {
    value.within(T::zero(), T::one())
}

/// The signed distance of `point` from a box, and the way out.
#[inline(always)]
pub(crate) fn cuboid_distance<T: Real>(half: Vec3<T>, point: Vec3<T>) -> (T, Vec3<T>) {
    let beyond = point.abs() - half;
    let (outside, highest) = (beyond.max(Vec3::zero()), beyond.greatest());
    let distance = outside.length();
    let is_x = beyond.x.is_eq(highest);
    let is_y = beyond.y.is_eq(highest) & !is_x;
    let nearest_face = Vec3::new(T::one().masked(is_x), T::one().masked(is_y), T::one().masked(!(is_x | is_y)));
    let is_outside = outside.length_squared().is_gt(T::splat(f32::MIN_POSITIVE));
    let outward = Vec3::select(is_outside, outside * distance.recip_or_zero(), nearest_face);
    (T::select(is_outside, distance, highest), outward.copysign(point))
}

/// The point of a triangle that is nearest to `point`, and whether it lies within the face.
#[inline(always)]
pub(crate) fn nearest_on_triangle<T: Real>(point: Vec3<T>, corners: [Vec3<T>; 3]) -> (Vec3<T>, T::Mask) {
    let area = area_vector(corners);
    let mut is_over_face = area.length_squared().is_gt(T::splat(f32::MIN_POSITIVE));
    let (mut nearest, mut least) = (corners[0], T::splat(f32::INFINITY));
    for i in 0..3 {
        let edge = Segment { start: corners[i], direction: corners[(i + 1) % 3] - corners[i] };
        let on_edge = edge.nearest(point);
        let distance_squared = (on_edge - point).length_squared();
        nearest = Vec3::select(distance_squared.is_lt(least), on_edge, nearest);
        least = least.at_most(distance_squared);
        is_over_face = is_over_face & edge.direction.cross(point - edge.start).dot(area).is_ge(T::zero());
    }
    let on_face = point - area * (area.dot(point - corners[0]) / area.length_squared());
    (Vec3::select(is_over_face, on_face, nearest), is_over_face)
}

/// The square of the distance from `point` to a triangle, which may have no area.
#[inline(always)]
pub(crate) fn distance_squared<T: Real>(point: Vec3<T>, [a, b, c]: [Vec3<T>; 3]) -> T {
    // Working from the point keeps a distant origin from costing accuracy.
    nearest_on_triangle(Vec3::zero(), [a - point, b - point, c - point]).0.length_squared()
}
