//! Box against box: the fifteen separating axes for eight pairs at a time.

use super::batch::{PairLanes, PrimitiveBatch};
use super::clip::{Clipper, SeparatingAxis};
use super::hulls::{FACE_OF_B, PARALLEL, face_or_edges};
use super::placed::{MOST_GRAIN, PlacedConvex, TOLERANCE};
use super::{Clearance, ConvexResult, PairCache, ResultSink, ShapePair};
use crate::base::math::{Mat3, Vec3};
use crate::base::simd::{F8, LANES, Lanes, Real, with_lanes};

/// The best of several axes, in one box's frame.
#[derive(Clone, Copy)]
struct Best<F> {
    separation: F,
    normal: Vec3<F>,
}

impl<F: Lanes> Best<F> {
    #[inline(always)]
    fn none() -> Self {
        Self { separation: F::splat(f32::NEG_INFINITY), normal: Vec3::zero() }
    }

    #[inline(always)]
    fn replace_where(&mut self, mask: F::Mask, other: Self) {
        self.separation = F::select(mask, other.separation, self.separation);
        self.normal = Vec3::select(mask, other.normal, self.normal);
    }
}

pub(super) fn collide(clipper: &mut Clipper, pairs: &mut [ShapePair], chosen: &[u32], results: &mut impl ResultSink) {
    let batch = PrimitiveBatch::new(pairs, chosen);
    let records = with_lanes!(clipper.backend, F => best_axes::<F>(&batch.load()));
    for (&F8([x, y, z, of_face, u, v, w, of_edges]), &index) in records.iter().zip(chosen) {
        let (pair, separation) = (&mut pairs[index as usize], of_face.at_least(of_edges));
        if separation > pair.margin {
            let normal = Vec3::select(of_face >= of_edges, Vec3::new(x, y, z), Vec3::new(u, v, w));
            results.record(index, ConvexResult::Apart(Clearance::along(normal, separation)));
            continue;
        }
        let face = SeparatingAxis::new(Vec3::new(x, y, z), of_face);
        let edges = SeparatingAxis::new(Vec3::new(u, v, w), of_edges);
        let [a, b] = PlacedConvex::both(pair);
        let (outcome, is_edges) = face_or_edges(clipper, [&a, &b], &face, &edges, pair);
        pair.cache = if is_edges { PairCache::Edges([0; 2]) } else { PairCache::Empty };
        results.record(index, outcome);
    }
}

/// For each pair, the normal and separation of the best face, and then those of the best two edges.
#[inline(always)]
fn best_axes<F: Lanes>(&PairLanes { a, b, offset, .. }: &PairLanes<F>) -> [F8; LANES] {
    let (axes_a, axes_b) = (a.rotation.to_matrix(), b.rotation.to_matrix());
    let (b_in_a, center) = (axes_a.transposed() * axes_b, axes_a.transposed() * offset);
    let mut face = best_face(axes_b, offset, b.half + b_in_a.abs().transposed() * a.half);
    let of_a = best_face(axes_a, offset, a.half + b_in_a.abs() * b.half);
    let size = a.half.greatest().at_most(b.half.greatest());
    let grain = size.at_most(a.half.least().at_most(b.half.least()) * F::splat(MOST_GRAIN));
    let preference = grain * F::splat(TOLERANCE * FACE_OF_B);
    face.replace_where(of_a.separation.is_gt(face.separation + preference), of_a);
    let edges = best_edges(a.half, b.half, b_in_a, center);
    let (first, second) = (face.normal, axes_a * edges.normal);
    F::scatter([first.x, first.y, first.z, face.separation, second.x, second.y, second.z, edges.separation])
}

/// `reaches` holds how far the two boxes together reach along each of `axes`.
#[inline(always)]
fn best_face<F: Lanes>(axes: Mat3<F>, offset: Vec3<F>, reaches: Vec3<F>) -> Best<F> {
    let mut best = Best::none();
    for (axis, reach) in [(axes.x, reaches.x), (axes.y, reaches.y), (axes.z, reaches.z)] {
        let distance = axis.dot(offset);
        let face = Best { separation: distance.abs() - reach, normal: axis * F::one().copysign(distance) };
        best.replace_where(face.separation.is_gt(best.separation), face);
    }
    best
}

/// In a's frame.
#[inline(always)]
fn best_edges<F: Lanes>(half_a: Vec3<F>, half_b: Vec3<F>, b_in_a: Mat3<F>, center: Vec3<F>) -> Best<F> {
    let (mut best, columns) = (Best::none(), [b_in_a.x, b_in_a.y, b_in_a.z]);
    for j in 0..3 {
        let (edge, next, last) = (columns[j], (j + 1) % 3, (j + 2) % 3);
        let reaches_b = columns[last].abs() * half_b[next] + columns[next].abs() * half_b[last];
        for (axis, reach_b) in [
            (Vec3::new(F::zero(), -edge.z, edge.y), reaches_b.x),
            (Vec3::new(edge.z, F::zero(), -edge.x), reaches_b.y),
            (Vec3::new(-edge.y, edge.x, F::zero()), reaches_b.z),
        ] {
            let (sine_squared, distance) = (axis.length_squared(), axis.dot(center));
            let scale = F::one() / sine_squared.sqrt();
            let separation = (distance.abs() - axis.abs().dot(half_a) - reach_b) * scale;
            let is_better = separation.is_gt(best.separation) & sine_squared.is_gt(F::splat(PARALLEL));
            best.replace_where(is_better, Best { separation, normal: axis * scale.copysign(distance) });
        }
    }
    best
}
