//! The face of a solid that a touch lies on. At an edge the contact normal belongs to neither face.

use super::QueryTouch;
use crate::base::math::{Position, Vec3};
use crate::base::simd::{Backend, Lanes, Real, with_lanes};
use crate::collision::narrow::greatest::Greatest;
use crate::geometry::shape::{Geometry, Hull, Shape};

/// The share of a solid's thickness within which a point lies on a face.
const ON_FACE: f32 = 1e-3;
/// The same, as a share of its size: what a hull's planes are good to.
const PLANE_ROUNDING: f32 = 1e-5;

/// Of the faces that hold the touch's point, the normal of the one that lies most along `toward`.
pub(super) fn face_normal(backend: Backend, shape: &Shape, touch: &QueryTouch, toward: Vec3) -> Vec3 {
    let (point, tolerance) = (touch.point, ON_FACE * shape.inner_radius());
    let side = |axis: Vec3, half: f32| {
        let along = point.dot(axis.to_f64());
        (if along < 0.0 { -axis } else { axis }, (along.abs() - f64::from(half)) as f32)
    };
    match *shape.geometry() {
        Geometry::Cuboid { half_extents: half } => {
            best_face([side(Vec3::X, half.x), side(Vec3::Y, half.y), side(Vec3::Z, half.z)], tolerance, toward)
        }
        Geometry::Cylinder { radius, half_height } => {
            let outward = Position { y: 0.0, ..point }.normalized().to_f32();
            best_face([side(Vec3::Y, half_height), side(outward, radius)], tolerance, toward)
        }
        Geometry::Hull(ref hull) => {
            let tolerance = tolerance + PLANE_ROUNDING * shape.outer_radius();
            with_lanes!(backend, F => best_hull_face::<F>(hull, point.to_f32(), tolerance, toward))
        }
        _ => touch.normal,
    }
}

/// How well a face lies along `toward`, less a penalty that rules it out if the point is well below it.
#[inline(always)]
fn merit<T: Real>(normal: Vec3<T>, height: T, tolerance: f32, toward: Vec3) -> T {
    normal.dot(Vec3::broadcast(toward)) + height * T::splat(1.0 / tolerance)
}

/// Takes each face as its normal and the point's height above it.
fn best_face<const N: usize>(faces: [(Vec3, f32); N], tolerance: f32, toward: Vec3) -> Vec3 {
    let rated = faces.into_iter().map(|(normal, height)| (normal, merit(normal, height, tolerance, toward)));
    rated.reduce(|best, next| if next.1 > best.1 { next } else { best }).map_or(toward, |best| best.0)
}

#[inline(always)]
fn best_hull_face<F: Lanes>(hull: &Hull, point: Vec3, tolerance: f32, toward: Vec3) -> Vec3 {
    let mut best = Greatest::<F>::new();
    for (i, block) in hull.plane_blocks.iter().enumerate() {
        let normal = block.normal.load::<F>();
        best.offer(i, merit(normal, normal.dot(Vec3::broadcast(point)) - block.offset.load(), tolerance, toward));
    }
    hull.planes[best.get().1.min(hull.planes.len() - 1)].normal
}
