//! Finds where the features of two convex shapes overlap, seen along the normal.
//!
//! The corners of that region are of two sorts: the ends of one feature's edges once they are cut to the other's
//! outline, and the other's corners that lie within the first. Each sort takes one pass in lanes.

use super::placed::PlacedConvex;
use super::polygon::Polygon;
use super::reduce::reduce;
use super::{Clearance, ConvexResult, ManifoldPoint, least_separation};
use crate::base::math::Vec3;
use crate::base::memory::footprint;
use crate::base::simd::{Backend, LANES, Lanes, Mask, Real, set_bits, with_lanes};

/// The cosine below which a face is seen too nearly edge on to measure a distance to.
pub(super) const EDGE_ON: f32 = 0.1;
/// Relative to the tolerance: how far outside an outline a corner is still in, so equal faces meet at their corners.
pub(super) const SLACK: f32 = 0.25;

/// The bits of an id. Its low bytes name a corner of each feature, or the edge that starts there.
pub(super) const CROSSING_IN: u32 = 1 << 16;
pub(super) const CROSSING_OUT: u32 = 2 << 16;
pub(super) const OUTLINE_CORNER: u32 = 3 << 16;
/// The nearest points of the two shapes, where clipping did not find them.
pub(super) const WITNESS: u32 = 4 << 16;

/// What the routines for single pairs work with.
pub(super) struct Clipper {
    pub backend: Backend,
    pub features: Box<[Polygon; 2]>,
    /// What was found last.
    pub points: Vec<ManifoldPoint>,
}

footprint!(Clipper { features, points });

impl Default for Clipper {
    fn default() -> Self {
        Self { backend: Backend::PORTABLE, features: Box::default(), points: Vec::new() }
    }
}

/// A direction along which two shapes are parted.
#[derive(Clone, Copy)]
pub(super) struct SeparatingAxis {
    /// From a to b.
    pub normal: Vec3,
    pub separation: f32,
    /// The face to clip of each shape that is a hull, where it is known.
    pub faces: [Option<usize>; 2],
}

impl SeparatingAxis {
    #[inline(always)]
    pub fn new(normal: Vec3, separation: f32) -> Self {
        Self { normal, separation, faces: [None; 2] }
    }

    #[inline(always)]
    pub fn apart(&self) -> ConvexResult {
        ConvexResult::Apart(Clearance::along(self.normal, self.separation))
    }
}

/// One feature seen against the outline of another.
struct OutlineView<'a> {
    edges: &'a Polygon,
    outline: &'a Polygon,
    /// From the edges to the outline.
    direction: Vec3,
    slack: f32,
    /// The greatest distance between the cores that is of interest.
    limit: f32,
}

impl Clipper {
    /// Finds the points within `margin` along an axis, and returns their least separation.
    #[inline(never)]
    pub fn clip(&mut self, a: &PlacedConvex, b: &PlacedConvex, axis: &SeparatingAxis, margin: f32) -> f32 {
        with_lanes!(self.backend, F => self.clip_in_lanes::<F>(a, b, axis, margin))
    }

    /// Adds the nearest point of a to the clipped ones, if they fall short of it by more than `tolerance`.
    #[inline(always)]
    pub fn ensure(&mut self, point: Vec3, separation: f32, tolerance: f32) {
        if least_separation(&self.points) > separation + tolerance {
            self.points.push(ManifoldPoint { point, separation, id: WITNESS });
        }
    }

    /// The manifold of the points that were found last.
    #[inline(always)]
    pub fn outcome(&self, axis: &SeparatingAxis) -> ConvexResult {
        match self.points.is_empty() {
            true => axis.apart(),
            false => ConvexResult::Touching(reduce(axis.normal, &self.points), axis.separation),
        }
    }

    #[inline(always)]
    fn clip_in_lanes<F: Lanes>(
        &mut self,
        a: &PlacedConvex,
        b: &PlacedConvex,
        axis: &SeparatingAxis,
        margin: f32,
    ) -> f32 {
        let (normal, of_b) = (axis.normal, b.faces_toward::<F>(-axis.normal, axis.faces[1]));
        self.points.clear();
        for &face in a.faces_toward::<F>(normal, axis.faces[0]) {
            self.features[0].load::<F>(a, normal, face.into(), b.origin);
            for &face in of_b {
                self.features[1].load::<F>(b, -normal, face.into(), a.origin);
                self.clip_features::<F>(a, b, normal, margin);
            }
        }
        least_separation(&self.points)
    }

    #[inline(always)]
    fn clip_features<F: Lanes>(&mut self, a: &PlacedConvex, b: &PlacedConvex, normal: Vec3, margin: f32) {
        let [of_a, of_b] = &*self.features;
        let (facing_a, facing_b) = (of_a.normal.dot(normal), -of_b.normal.dot(normal));
        // Points on a's edges are the more exact, so b gives the outline unless it is much the worse for it.
        let is_swapped = 2.0 * facing_b < facing_a;
        let (edges, outline, direction) = if is_swapped { (of_b, of_a, -normal) } else { (of_a, of_b, normal) };
        let (radius_a, radii) = (a.convex.radius(), a.convex.radius() + b.convex.radius());
        let view = OutlineView { edges, outline, direction, slack: SLACK * a.tolerance(b), limit: margin + radii };
        let first = self.points.len();
        if facing_a.at_least(facing_b) >= EDGE_ON {
            view.cut_edges::<F>(&mut self.points);
            view.enclosed_corners::<F>(&mut self.points);
        } else if edges.count == 2 && outline.count == 2 {
            view.parallel_segments(&mut self.points);
        }
        for point in &mut self.points[first..] {
            point.point += normal * if is_swapped { radius_a - point.separation } else { radius_a };
            point.separation -= radii;
        }
    }
}

impl OutlineView<'_> {
    #[inline(always)]
    fn cut_edges<F: Lanes>(&self, points: &mut Vec<ManifoldPoint>) {
        let Self { edges, outline, direction, .. } = *self;
        let slope = Vec3::<F>::broadcast(outline.normal / outline.normal.dot(direction));
        let (anchor, mut slack) = (Vec3::broadcast(outline.corner(0)), self.slack);
        // A sliver's tip would move out by the slack over its angle.
        if outline.count == 3 {
            let sides = [0, 1, 2].map(|i| outline.edge(i).direction);
            slack *=
                sides[0].cross(sides[1]).dot(direction).abs() / Vec3::from(sides.map(Vec3::length_squared)).greatest();
        }
        for first in (0..edges.edge_count()).step_by(LANES) {
            let (start, end) = (edges.corners::<F>(first), edges.corners::<F>(first + 1));
            let mut cut = ClippedSegments::<F>::whole();
            for i in 0..outline.count {
                let side = outline.edge(i);
                let outward = direction.cross(side.direction);
                let bound = F::splat(outward.dot(side.start) + slack * outward.abs().greatest());
                let outward = Vec3::broadcast(outward);
                cut.keep_inside(outward.dot(start) - bound, outward.dot(end) - bound, F::splat(outline.ids[i].into()));
            }
            let in_use = (1 << (edges.edge_count() - first).min(LANES)) - 1;
            // A polygon's next edge gives the end of this one.
            let has_own_end = if edges.count == 2 { !0 } else { cut.is_cut(1).bits() };
            for (which, lanes) in [in_use, in_use & has_own_end].into_iter().enumerate() {
                let point = start.lerp(end, cut.fractions[which]);
                let distance = slope.dot(anchor - point);
                let lanes = lanes & (cut.remains() & distance.is_le(F::splat(self.limit))).bits();
                let (point, distance, sides) = (point.store(), distance.store(), cut.sides[which].store());
                for lane in set_bits(lanes) {
                    let id = cut_id(edges, first + lane, which, sides.0[lane]);
                    points.push(ManifoldPoint { point: point.lane(lane), separation: distance.0[lane], id });
                }
            }
        }
    }

    #[inline(always)]
    fn enclosed_corners<F: Lanes>(&self, points: &mut Vec<ManifoldPoint>) {
        let Self { edges, outline, direction, .. } = *self;
        let facing = edges.normal.dot(direction);
        if facing < EDGE_ON {
            return;
        }
        let (slope, anchor) = (Vec3::<F>::broadcast(edges.normal / facing), Vec3::broadcast(edges.corner(0)));
        for first in (0..outline.count).step_by(LANES) {
            let corner = outline.corners::<F>(first);
            let distance = slope.dot(corner - anchor);
            let lanes = distance.is_le(F::splat(self.limit)).bits() & ((1 << (outline.count - first).min(LANES)) - 1);
            if lanes == 0 {
                continue;
            }
            let (lanes, distance) = (lanes & encloses(edges, direction, corner, self.slack).bits(), distance.store());
            for lane in set_bits(lanes) {
                let (separation, id) = (distance.0[lane], OUTLINE_CORNER | u32::from(outline.ids[first + lane]) << 8);
                let point = outline.corner(first + lane) - direction * separation;
                points.push(ManifoldPoint { point, separation, id });
            }
        }
    }

    fn parallel_segments(&self, points: &mut Vec<ManifoldPoint>) {
        let other = self.outline.edge(0);
        let (ends, is_alongside) = self.edges.edge(0).stretch_beside(&other);
        for (id, point) in (0..).zip(ends) {
            let separation = (other.nearest(point) - point).dot(self.direction);
            if is_alongside && separation <= self.limit {
                points.push(ManifoldPoint { point, separation, id });
            }
        }
    }
}

/// Whether points lie more than `slack` within a polygon, seen along a direction on the side of its normal.
#[inline(always)]
pub(super) fn encloses<F: Lanes>(polygon: &Polygon, direction: Vec3, point: Vec3<F>, slack: f32) -> F::Mask {
    if let Some((center, radius)) = polygon.disc {
        let (offset, slope) = (point - Vec3::broadcast(center), polygon.normal / polygon.normal.dot(direction));
        let on_cap = offset - Vec3::broadcast(direction) * offset.dot(Vec3::broadcast(slope));
        return on_cap.length().is_lt(F::splat(radius - slack));
    }
    let mut outside = F::splat(f32::NEG_INFINITY);
    for i in 0..polygon.count {
        let side = polygon.edge(i);
        let outward = side.direction.cross(direction);
        let bound = outward.dot(side.start) - slack * outward.abs().greatest();
        outside = outside.at_least(Vec3::broadcast(outward).dot(point) - F::splat(bound));
    }
    outside.is_lt(F::zero())
}

/// What is left of eight segments within an outline.
pub(super) struct ClippedSegments<F> {
    /// Where each enters and leaves, as fractions of its length.
    pub fractions: [F; 2],
    /// The ids of the sides by which it does, or [`UNCUT`].
    pub sides: [F; 2],
}

const UNCUT: f32 = -1.0;

impl<F: Lanes> ClippedSegments<F> {
    #[inline(always)]
    pub fn whole() -> Self {
        Self { fractions: [F::zero(), F::one()], sides: [F::splat(UNCUT); 2] }
    }

    /// Cuts off what lies beyond a side, given how far beyond it each end lies.
    #[inline(always)]
    pub fn keep_inside(&mut self, start: F, end: F, side: F) {
        // With both ends outside the crossing is before 0 or after 1, which leaves nothing.
        let crossing = start / (start - end);
        let enters = start.is_gt(F::zero()) & crossing.is_gt(self.fractions[0]);
        let leaves = end.is_gt(F::zero()) & crossing.is_lt(self.fractions[1]);
        self.fractions =
            [F::select(enters, crossing, self.fractions[0]), F::select(leaves, crossing, self.fractions[1])];
        self.sides = [F::select(enters, side, self.sides[0]), F::select(leaves, side, self.sides[1])];
    }

    /// Whether the start (0) or the end (1) has been cut off.
    #[inline(always)]
    pub fn is_cut(&self, which: usize) -> F::Mask {
        self.sides[which].is_gt(F::splat(UNCUT))
    }

    #[inline(always)]
    pub fn remains(&self) -> F::Mask {
        self.fractions[0].is_le(self.fractions[1])
    }
}

/// The id of the start (0) or the end (1) of what is left of an edge.
#[inline(always)]
pub(super) fn cut_id(polygon: &Polygon, edge: usize, which: usize, side: f32) -> u32 {
    let crossing = [CROSSING_IN, CROSSING_OUT][which] | (side as i32 as u32) << 8 | u32::from(polygon.ids[edge]);
    if side == UNCUT { polygon.ids[edge + which].into() } else { crossing }
}
