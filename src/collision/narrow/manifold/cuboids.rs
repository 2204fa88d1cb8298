//! Box against box: the fifteen separating axes for eight pairs at a time.

use super::batch::{PairLanes, PrimitiveBatch, RoundedBox};
use super::clip::SLACK;
use super::hulls::{AxisChoice, FACE_OF_B, PARALLEL};
use super::placed::{MOST_GRAIN, TOLERANCE};
use super::rectangles::Rectangle;
use super::{Clearance, ConvexResult, PairCache, ResultSink, ShapePair};
use crate::base::math::{Mat3, Vec3};
use crate::base::sift::{WORD, places_of};
use crate::base::simd::{Backend, F8, LANES, Lanes, Mask, Real, is_set, is_true_in, with_lanes};
use smallvec::SmallVec;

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

pub(super) fn collide(backend: Backend, pairs: &mut [ShapePair], chosen: &[u32], results: &mut impl ResultSink) {
    // Most pairs are apart, so those that are not are packed into lanes afresh.
    with_lanes!(backend, F => for chosen in chosen.chunks(WORD) {
        let (mut axes, mut near) = (SmallVec::<[[F8; LANES]; WORD / LANES]>::new(), 0);
        for (group, chosen) in chosen.chunks(LANES).enumerate() {
            axes.push(best_axes::<F>(&PrimitiveBatch::new(pairs, chosen).load()));
            for (lane, (record, &index)) in axes[group].iter().zip(chosen).enumerate() {
                let F8([x, y, z, of_face, u, v, w, of_edges]) = *record;
                let normal = Vec3::select(of_face >= of_edges, Vec3::new(x, y, z), Vec3::new(u, v, w));
                let clearance = Clearance::along(normal, of_face.at_least(of_edges));
                results.record(index, ConvexResult::Apart(clearance));
                near |= u64::from(clearance.distance <= pairs[index as usize].margin) << (group * LANES + lane);
            }
        }
        while near != 0 {
            let (mut indices, mut records, count) = ([0; LANES], [&F8::ZERO; LANES], LANES.min(near.count_ones() as usize));
            for (lane, place) in places_of(near).take(LANES).enumerate() {
                (indices[lane], records[lane]) = (chosen[place], &axes.as_flattened()[place]);
                near &= near - 1;
            }
            touch::<F>(pairs, &indices[..count], F::gather(records), results);
        }
    });
}

/// Clips up to eight pairs, given their [`best_axes`].
#[inline(always)]
fn touch<F: Lanes>(pairs: &mut [ShapePair], chosen: &[u32], axes: [F; LANES], results: &mut impl ResultSink) {
    let (PairLanes { a, b, offset, margin }, mut had_edges) =
        (PrimitiveBatch::new(pairs, chosen).load::<F>(), F8::ZERO);
    for (lane, &index) in chosen.iter().enumerate() {
        had_edges.0[lane] = matches!(pairs[index as usize].cache, PairCache::Edges(_)).into();
    }
    let [x, y, z, of_face, u, v, w, of_edges] = axes;
    let choice = AxisChoice { of_face, of_edges, tolerance: tolerance_of(&a, &b) };
    let mut is_edges = choice.edges_lead(is_set(had_edges.load::<F>()));
    let overlap = loop {
        let normal = Vec3::select(is_edges, Vec3::new(u, v, w), Vec3::new(x, y, z));
        let faces = [Rectangle::toward(&a, Vec3::zero(), normal), Rectangle::toward(&b, offset, -normal)];
        let overlap = faces[0].overlap(&faces[1], normal, [margin, choice.tolerance * F::splat(SLACK)]);
        let fails = choice.face_fails(overlap.least.load()) & !is_edges;
        if !fails.any() {
            break overlap;
        }
        is_edges = is_edges | fails;
    };
    let separations = F::select(is_edges, of_edges, of_face).store();
    for (lane, &index) in chosen.iter().enumerate() {
        pairs[index as usize].cache =
            if is_true_in(is_edges, lane) { PairCache::Edges([0; 2]) } else { PairCache::Empty };
        let outcome = match overlap.manifold(lane) {
            Some(manifold) => ConvexResult::Touching(manifold, separations.0[lane]),
            None => ConvexResult::Apart(Clearance::along(overlap.normal(lane), separations.0[lane])),
        };
        results.record(index, outcome);
    }
}

/// As `PlacedConvex::tolerance`.
#[inline(always)]
fn tolerance_of<F: Lanes>(a: &RoundedBox<F>, b: &RoundedBox<F>) -> F {
    let size = a.half.greatest().at_most(b.half.greatest());
    size.at_most(a.half.least().at_most(b.half.least()) * F::splat(MOST_GRAIN)) * F::splat(TOLERANCE)
}

/// For each pair, the normal and separation of the best face, and then those of the best two edges.
#[inline(always)]
fn best_axes<F: Lanes>(&PairLanes { a, b, offset, .. }: &PairLanes<F>) -> [F8; LANES] {
    let (axes_a, axes_b) = (a.rotation.to_matrix(), b.rotation.to_matrix());
    let (b_in_a, center) = (axes_a.transposed() * axes_b, axes_a.transposed() * offset);
    let mut face = best_face(axes_b, offset, b.half + b_in_a.abs().transposed() * a.half);
    let of_a = best_face(axes_a, offset, a.half + b_in_a.abs() * b.half);
    let preference = tolerance_of(&a, &b) * F::splat(FACE_OF_B);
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
