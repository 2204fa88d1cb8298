//! Clips a convex shape against a group of triangles along one axis, eight at a time.

use super::clip::{ClippedSegments, Clipper, EDGE_ON, OUTLINE_CORNER, SLACK, cut_id, encloses};
use super::nearby::{ConvexOnSurface, NearbyBlock, id_on_triangle};
use super::polygon::Polygon;
use super::{ManifoldPoint, least_separation};
use crate::base::math::Vec3;
use crate::base::simd::{LANES, Lanes, Mask, set_bits, with_lanes};
use crate::geometry::shape::Triangle;

/// The grouped lanes of some blocks.
pub(super) struct TriangleGroup<'a> {
    pub blocks: &'a [NearbyBlock],
    pub triangles: &'a [Triangle],
    /// From the triangles to the shape.
    pub normal: Vec3,
}

/// The points found so far.
struct ClippedPoints<'a> {
    points: &'a mut Vec<ManifoldPoint>,
    triangles: &'a [Triangle],
    /// The least separation, and the triangle that has it.
    deepest: (f32, Option<usize>),
}

/// A block in registers.
struct Prisms<F> {
    corners: [Vec3<F>; 3],
    /// Along the axis, and the same over the cosine between that and the normal, so that it measures heights along it.
    up: Vec3<F>,
    slope: Vec3<F>,
    /// The place of the first triangle in the list.
    first: usize,
    lanes: u32,
}

impl TriangleGroup<'_> {
    /// Adds to the clipper's points. Returns the triangle that has the deepest of all, if it is one of these.
    #[inline(never)]
    pub fn clip(&self, clipper: &mut Clipper, visitor: &ConvexOnSurface) -> Option<usize> {
        if self.blocks.iter().all(|block| block.grouped == 0) {
            return None;
        }
        with_lanes!(clipper.backend, F => self.find_points::<F>(clipper, visitor))
    }

    #[inline(always)]
    fn find_points<F: Lanes>(&self, clipper: &mut Clipper, visitor: &ConvexOnSurface) -> Option<usize> {
        let (feature, deepest) = (&mut clipper.features[0], (least_separation(&clipper.points), None));
        let mut found = ClippedPoints { points: &mut clipper.points, triangles: self.triangles, deepest };
        for &face in visitor.placed.faces_toward::<F>(-self.normal, None) {
            feature.load::<F>(&visitor.placed, -self.normal, face.into(), Vec3::ZERO);
            for (i, block) in self.blocks.iter().enumerate() {
                if block.grouped != 0 {
                    let (up, normal) = (Vec3::broadcast(self.normal), block.normal.load::<F>());
                    let (slope, first) = (normal / normal.dot(up), i * LANES);
                    let prisms = Prisms { corners: block.load(), up, slope, first, lanes: block.grouped };
                    prisms.cut_edges(feature, visitor, &mut found);
                    prisms.enclosed_corners(feature, -self.normal, visitor, &mut found);
                }
            }
        }
        found.deepest.1
    }
}

impl<F: Lanes> Prisms<F> {
    /// Finds the ends of what lies over each triangle of each edge of the feature.
    #[inline(always)]
    fn cut_edges(&self, feature: &Polygon, visitor: &ConvexOnSurface, found: &mut ClippedPoints) {
        let radius = visitor.placed.convex.radius();
        let slack = F::splat(SLACK * visitor.placed.tolerance);
        let mut sides = [(Vec3::<F>::zero(), F::zero()); 3];
        for i in 0..3 {
            let outward = (self.corners[(i + 1) % 3] - self.corners[i]).cross(self.up);
            sides[i] = (outward, outward.dot(self.corners[i]) + slack * outward.length());
        }
        let (level, limit) = (self.slope.dot(self.corners[0]), F::splat(visitor.margin + radius));
        for edge in 0..feature.edge_count() {
            let (start, end) = (Vec3::<F>::broadcast(feature.corner(edge)), Vec3::broadcast(feature.corner(edge + 1)));
            let lowest = self.slope.dot(start).at_most(self.slope.dot(end)) - level;
            if self.lanes & lowest.is_le(limit).bits() == 0 {
                continue;
            }
            let mut cut = ClippedSegments::<F>::whole();
            for i in 0..3 {
                let (outward, bound) = sides[i];
                cut.keep_inside(outward.dot(start) - bound, outward.dot(end) - bound, F::splat(i as f32));
            }
            let has_own_end = if feature.count == 2 { !0 } else { cut.is_cut(1).bits() };
            for (which, lanes) in [self.lanes, self.lanes & has_own_end].into_iter().enumerate() {
                let point = start.lerp(end, cut.fractions[which]);
                let height = self.slope.dot(point) - level;
                let lanes = lanes & (cut.remains() & height.is_le(limit)).bits();
                let point = (point - self.up * F::splat(radius)).store();
                let (separation, sides) = ((height - F::splat(radius)).store(), cut.sides[which].store());
                for lane in set_bits(lanes) {
                    let id = cut_id(feature, edge, which, sides.0[lane]);
                    found.add(self.first + lane, point.lane(lane), separation.0[lane], id);
                }
            }
        }
    }

    /// Finds the triangles' corners that lie under the feature.
    #[inline(always)]
    fn enclosed_corners(&self, feature: &Polygon, down: Vec3, visitor: &ConvexOnSurface, found: &mut ClippedPoints) {
        let facing = feature.normal.dot(down);
        if facing < EDGE_ON {
            return;
        }
        let (slope, anchor) = (Vec3::<F>::broadcast(feature.normal / facing), Vec3::broadcast(feature.corner(0)));
        for i in 0..3 {
            let separation = slope.dot(self.corners[i] - anchor);
            let lanes = self.lanes & separation.is_le(F::splat(visitor.margin)).bits();
            if lanes == 0 {
                continue;
            }
            let is_under = encloses(feature, down, self.corners[i], SLACK * visitor.placed.tolerance);
            let (point, separation) =
                ((self.corners[i] - Vec3::broadcast(down) * separation).store(), separation.store());
            for lane in set_bits(lanes & is_under.bits()) {
                found.add(self.first + lane, point.lane(lane), separation.0[lane], OUTLINE_CORNER | (i as u32) << 8);
            }
        }
    }
}

impl ClippedPoints<'_> {
    #[inline(always)]
    fn add(&mut self, triangle: usize, point: Vec3, separation: f32, id: u32) {
        self.deepest =
            core::hint::select_unpredictable(separation < self.deepest.0, (separation, Some(triangle)), self.deepest);
        self.points.push(ManifoldPoint { point, separation, id: id_on_triangle(id, &self.triangles[triangle]) });
    }
}
