//! The closed forms for spheres and capsules, eight pairs at a time.

use super::batch::{PairLanes, PrimitiveBatch, RoundedBox};
use super::{Clearance, ConvexResult, Manifold, ManifoldPoint, ResultSink, ShapePair};
use crate::base::math::{Quat, Vec3};
use crate::base::simd::{Backend, F8, LANES, Lanes, Mask, with_lanes};
use crate::geometry::shape::{Segment, cuboid_distance};

/// Relative to the radii: cores that are nearer than this meet, and the vector between them is rounding.
const CORES_MEET: f32 = 1e-4;

/// Collides pairs of spheres and capsules. A sphere is a capsule without length.
pub(super) fn rounds(backend: Backend, pairs: &[ShapePair], chosen: &[u32], results: &mut impl ResultSink) {
    with_lanes!(backend, F => for chosen in chosen.chunks(LANES) {
        rounds_in_lanes::<F>(&PrimitiveBatch::new(pairs, chosen), results);
    });
}

#[inline(always)]
fn rounds_in_lanes<F: Lanes>(batch: &PrimitiveBatch, results: &mut impl ResultSink) {
    let PairLanes { a, b, offset, margin } = batch.load::<F>();
    let (core_a, core_b, radii) = (core(&a, Vec3::zero()), core(&b, offset), a.radius + b.radius);
    let [on_a, on_b] = core_a.nearest_pair(&core_b);
    let distance = (on_b - on_a).length();
    let mut normal = (on_b - on_a) * distance.recip_or_zero();
    let cores_meet = distance.is_le(radii * F::splat(CORES_MEET));
    if cores_meet.any() {
        normal = Vec3::select(cores_meet, across_both(core_a.direction, core_b.direction), normal);
    }
    let nearest = point_records(on_a + normal * a.radius, distance - radii, normal, margin);
    let ([low, high], is_alongside) = core_a.stretch_beside(&core_b);
    let mut ends = [nearest; 2];
    if is_alongside.any() {
        for (records, end) in ends.iter_mut().zip([low, high]) {
            let separation = (core_b.nearest(end) - end).length() - radii;
            *records = point_records(end + normal * a.radius, separation, normal, margin);
        }
    }
    let alongside = is_alongside.bits();
    for (lane, &index) in batch.chosen.iter().enumerate() {
        let mut outcome = single_point(nearest[lane].0);
        if let ConvexResult::Touching(manifold, _) = &mut outcome
            && alongside >> lane & 1 != 0
        {
            add_ends(manifold, [ends[0][lane].0, ends[1][lane].0]);
        }
        results.record(index, outcome);
    }
}

#[inline(always)]
fn core<F: Lanes>(shape: &RoundedBox<F>, center: Vec3<F>) -> Segment<F> {
    let half = shape.rotation.to_matrix().y * shape.half.y;
    Segment { start: center - half, direction: half + half }
}

/// A unit vector at right angles to both, either of which may be zero.
#[inline(always)]
fn across_both<F: Lanes>(a: Vec3<F>, b: Vec3<F>) -> Vec3<F> {
    let (a, b) = (a.normalized(), b.normalized());
    let (across, either) = (a.cross(b), Vec3::select(a.length_squared().is_gt(F::zero()), a, b));
    let fallback =
        Vec3::select(either.length_squared().is_gt(F::zero()), either.tangents()[0], Vec3::broadcast(Vec3::Y));
    Vec3::select(across.length().is_gt(F::splat(CORES_MEET)), across.normalized(), fallback)
}

/// Adds the ends that are near enough. They replace the nearest point unless it is deeper than both.
fn add_ends(manifold: &mut Manifold, ends: [[f32; 8]; 2]) {
    let nearest = manifold.points[0];
    manifold.count = 0;
    for (id, end) in (1..).zip(ends) {
        if let ConvexResult::Touching(end, _) = single_point(end) {
            manifold.push(ManifoldPoint { id, ..end.points[0] });
        }
    }
    let stretch =
        (Vec3::new(ends[0][0], ends[0][1], ends[0][2]) - Vec3::new(ends[1][0], ends[1][1], ends[1][2])).length();
    if nearest.separation < manifold.separation() - CORES_MEET * stretch {
        manifold.push(nearest);
    }
}

/// Collides pairs of a sphere and a box, in either order.
pub(super) fn sphere_cuboid(backend: Backend, pairs: &[ShapePair], chosen: &[u32], results: &mut impl ResultSink) {
    with_lanes!(backend, F => for chosen in chosen.chunks(LANES) {
        sphere_cuboid_in_lanes::<F>(&PrimitiveBatch::new(pairs, chosen), results);
    });
}

#[inline(always)]
fn sphere_cuboid_in_lanes<F: Lanes>(batch: &PrimitiveBatch, results: &mut impl ResultSink) {
    let PairLanes { a, b, offset, margin } = batch.load::<F>();
    let a_is_sphere = a.radius.is_gt(F::zero());
    let rotation = Quat::select(a_is_sphere, b.rotation, a.rotation);
    let toward_sphere = F::select(a_is_sphere, -F::one(), F::one());
    let (height, outward) = cuboid_distance(a.half + b.half, rotation.unrotate(offset * toward_sphere));
    let normal = rotation.rotate(outward) * toward_sphere;
    let point = Vec3::select(a_is_sphere, normal * a.radius, offset - normal * height);
    let records = point_records(point, height - (a.radius + b.radius), normal, margin);
    for (record, &index) in records.iter().zip(batch.chosen) {
        results.record(index, single_point(record.0));
    }
}

#[inline(always)]
fn point_records<F: Lanes>(point: Vec3<F>, separation: F, normal: Vec3<F>, margin: F) -> [F8; LANES] {
    F::scatter([point.x, point.y, point.z, separation, normal.x, normal.y, normal.z, margin])
}

#[inline(always)]
fn single_point([x, y, z, separation, normal_x, normal_y, normal_z, margin]: [f32; 8]) -> ConvexResult {
    let normal = Vec3::new(normal_x, normal_y, normal_z);
    if separation > margin {
        return ConvexResult::Apart(Clearance::along(normal, separation));
    }
    let point = ManifoldPoint { point: Vec3::new(x, y, z), separation, id: 0 };
    ConvexResult::Touching(Manifold::single(normal, point), separation)
}
