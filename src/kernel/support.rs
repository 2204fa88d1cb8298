//! Support functions: the point of a convex shape that lies farthest along a direction, which may have any length.

use crate::math::Vec3;
use crate::simd::{F8, LANES, Lanes, Real};

#[inline(always)]
pub(crate) fn sphere_support<T: Real>(radius: T, direction: Vec3<T>) -> Vec3<T> {
    direction * (radius * direction.length().recip_or_zero())
}

/// The capsule lies along y.
#[inline(always)]
pub(crate) fn capsule_support<T: Real>(radius: T, half_height: T, direction: Vec3<T>) -> Vec3<T> {
    let mut point = sphere_support(radius, direction);
    point.y += half_height.copysign(direction.y);
    point
}

#[inline(always)]
pub(crate) fn box_support<T: Real>(half_extents: Vec3<T>, direction: Vec3<T>) -> Vec3<T> {
    half_extents.copysign(direction)
}

/// The index of the farthest vertex, and the lowest on a tie. The last block is padded by repeating the last vertex.
#[inline(always)]
pub(crate) fn hull_support<F: Lanes>(vertices: &[Vec3<F8>], direction: Vec3) -> usize {
    let direction = Vec3::<F>::broadcast(direction);
    let (mut farthest, mut best, mut index) = (F::splat(f32::NEG_INFINITY), F::zero(), F::lane_numbers());
    for block in vertices {
        let reach = block.load::<F>().dot(direction);
        // Indices only rise, so a maximum does the work of a blend.
        best = best.at_least(index.masked(reach.is_gt(farthest)));
        farthest = reach.at_least(farthest);
        index += F::splat(LANES as f32);
    }
    F::select(farthest.is_eq(F::splat(farthest.greatest())), best, index).least() as u32 as usize
}
