//! Finds the edges that only look open: at T-junctions, beside slivers, and where pieces overlap or are wound apart.
//!
//! Such an edge cannot be run into if, all along it, other triangles carry the surface on or rise from it.

use super::leaf::MeshLeaves;
use crate::base::math::{Aabb, Vec3};
use crate::base::simd::{Backend, Lanes, Mask, Real, set_bits, with_lanes};
use crate::geometry::shape::Triangle;
use crate::geometry::shape::nearest::distance_squared;
use crate::geometry::shape::triangle::{BACK, CREASE_SINE, FRONT, area_vector};
use crate::geometry::tree::PackedTree;

/// An edge with more triangles than this around it is judged by the first of them, so that no input takes quadratic
/// time.
const MAX_NEIGHBORS: usize = 256;

/// Looks again at each edge that is active from both sides.
pub(super) fn smooth(leaves: &mut MeshLeaves, tree: &PackedTree, gap: f32, two_sided: bool) {
    let (mut neighbors, mut spans) = (Vec::new(), Vec::new());
    for leaf in 0..tree.leaf_count() as u32 {
        for lane in set_bits(leaves.sound_lanes(leaf)) {
            let triangle = leaves.triangle(leaf, lane);
            let mut active = triangle.active_edges * FRONT + triangle.active_back_edges * BACK;
            for index in set_bits((triangle.active_edges & triangle.active_back_edges).into()) {
                let ends = [triangle.vertices[index], triangle.vertices[(index + 1) % 3]];
                let search = EdgeSearch { leaves, tree, gap, except: (leaf, lane) };
                if !with_lanes!(Backend::best(), F => search.gather::<F>(ends, &mut neighbors)) {
                    continue;
                }
                for &(side, sign) in &[(FRONT, 1.0), (BACK, -1.0)][..1 + usize::from(two_sided)] {
                    let edge = OpenEdge::new(ends, &triangle, sign, gap.into(), two_sided);
                    spans.clear();
                    spans.extend(neighbors.iter().filter_map(|neighbor| edge.span_hidden_by(neighbor)));
                    active &= !((u8::from(edge.is_covered_by(&mut spans)) * side) << index);
                }
                leaves.set_active_edges(leaf, lane, active);
            }
        }
    }
}

/// A search for the sound triangles near an edge, other than its own.
struct EdgeSearch<'a> {
    leaves: &'a MeshLeaves,
    tree: &'a PackedTree,
    gap: f32,
    except: (u32, usize),
}

impl EdgeSearch<'_> {
    #[inline(always)]
    fn lanes<F: Lanes>(&self, leaf: u32, bounds: &Aabb) -> u32 {
        let own = u32::from(leaf == self.except.0) << self.except.1;
        self.leaves.overlapping::<F>(leaf, bounds) & self.leaves.sound_lanes(leaf) & !own
    }

    /// Whether any comes near the point, with room to spare for rounding.
    #[inline(always)]
    fn touches<F: Lanes>(&self, point: Vec3) -> bool {
        let (reach, mut is_touched) = (4.0 * self.gap, false);
        let bounds = Aabb::around(point, Vec3::splat(reach));
        self.tree.overlap::<F>(
            &bounds,
            #[inline(always)]
            |leaf| {
                let lanes = self.lanes::<F>(leaf, &bounds);
                if lanes != 0 {
                    let squares = distance_squared(Vec3::broadcast(point), self.leaves.corners::<F>(leaf));
                    is_touched = squares.is_le(F::splat(reach * reach)).bits() & lanes != 0;
                }
                !is_touched
            },
        );
        is_touched
    }

    /// Returns false at once for an edge whose middle is bare, as that of most open edges is.
    #[inline(always)]
    fn gather<F: Lanes>(&self, ends: [Vec3; 2], found: &mut Vec<[Vec3<f64>; 3]>) -> bool {
        if !self.touches::<F>(ends[0].lerp(ends[1], 0.5)) {
            return false;
        }
        let bounds = Aabb::enclosing(ends).inflated(self.gap);
        found.clear();
        self.tree.overlap::<F>(
            &bounds,
            #[inline(always)]
            |leaf| {
                for lane in set_bits(self.lanes::<F>(leaf, &bounds)) {
                    found.push(self.leaves.triangle(leaf, lane).vertices.map(Vec3::to_f64));
                }
                found.len() < MAX_NEIGHBORS
            },
        );
        true
    }
}

/// An edge, seen from one side of its triangle.
struct OpenEdge {
    start: Vec3<f64>,
    along: Vec3<f64>,
    /// In the triangle's plane, away from it.
    outward: Vec3<f64>,
    up: Vec3<f64>,
    length: f64,
    gap: f64,
    two_sided: bool,
}

impl OpenEdge {
    fn new(ends: [Vec3; 2], triangle: &Triangle, side: f64, gap: f64, two_sided: bool) -> Self {
        let [start, end] = ends.map(Vec3::to_f64);
        let (along, normal) =
            ((end - start).normalized(), area_vector(triangle.vertices.map(Vec3::to_f64)).normalized());
        Self {
            start,
            along,
            outward: along.cross(normal),
            up: normal * side,
            length: (end - start).length(),
            gap,
            two_sided,
        }
    }

    /// The stretch of the edge, in metres from its start, that lies in the triangle and is shielded by it.
    fn span_hidden_by(&self, corners: &[Vec3<f64>; 3]) -> Option<[f64; 2]> {
        let corners = corners.map(|corner| corner - self.start);
        let normal = area_vector(corners).normalized();
        if !corners.iter().any(|&corner| self.is_shielded_toward(corner, normal)) {
            return None;
        }
        let mut span = [0.0, self.length];
        let mut keep_below = |direction: Vec3<f64>, point: Vec3<f64>| {
            let (rate, room) = (direction.dot(self.along), direction.dot(point) + self.gap);
            match rate {
                0.0 if room < 0.0 => span[1] = -1.0,
                0.0 => {}
                ..0.0 => span[0] = span[0].at_least(room / rate),
                _ => span[1] = span[1].at_most(room / rate),
            }
        };
        keep_below(normal, corners[0]);
        keep_below(-normal, corners[0]);
        (0..3).for_each(|i| keep_below((corners[(i + 1) % 3] - corners[i]).normalized().cross(normal), corners[i]));
        // The slack would otherwise reach far past the tip of a thin triangle.
        let reach = Vec3::from(corners.map(|corner| corner.dot(self.along)));
        let span = [span[0].at_least(reach.least() - self.gap), span[1].at_most(reach.greatest() + self.gap)];
        (span[0] < span[1]).then_some(span)
    }

    /// Whether a surface that leaves the edge toward `corner` stops whatever slides at the edge.
    fn is_shielded_toward(&self, corner: Vec3<f64>, normal: Vec3<f64>) -> bool {
        let (out, rise) = (corner.dot(self.outward), corner.dot(self.up));
        let level = (f64::from(CREASE_SINE) * out.abs()).at_least(self.gap);
        let carries_on = out > self.gap && rise >= -level;
        // A one-sided triangle shields only if its front faces the same space as ours.
        let faces_us = self.two_sided || normal.dot(self.up * out - self.outward * rise) > 0.0;
        (carries_on || rise > level) && faces_us
    }

    fn is_covered_by(&self, spans: &mut [[f64; 2]]) -> bool {
        spans.sort_unstable_by(|a, b| a[0].total_cmp(&b[0]));
        let covered =
            spans.iter().fold(0.0, |end, span| if span[0] <= end + self.gap { span[1].at_least(end) } else { end });
        covered > 0.0 && covered >= self.length - self.gap
    }
}
