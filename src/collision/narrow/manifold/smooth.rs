//! Clips one feature of a convex shape against a group of triangles with like normals, eight at a time.
//!
//! Every point takes the normal of its triangle, so the edges between them can stop nothing.

use super::clip::{ClippedSegments, Clipper, EDGE_ON, OUTLINE_CORNER, SLACK, cut_id, encloses};
use super::ghost::SMOOTH_ANGLE;
use super::nearby::{ConvexOnSurface, NearbyBlock, id_on_triangle, on_triangle};
use super::placed::tolerance;
use super::polygon::Polygon;
use super::reduce::widest;
use super::{Manifold, ManifoldPoint};
use crate::base::math::Vec3;
use crate::base::simd::{LANES, Lanes, Mask, set_bits, with_lanes};
use crate::geometry::shape::{Triangle, nearest_on_triangle};

/// The grouped lanes of some blocks.
pub(super) struct TriangleGroup<'a> {
    pub blocks: &'a [NearbyBlock],
    pub triangles: &'a [Triangle],
    /// That of the triangle nearest the shape.
    pub normal: Vec3,
}

/// The points found so far.
struct ClippedPoints<'a> {
    points: &'a mut Vec<ManifoldPoint>,
    triangles: &'a [Triangle],
    /// The least separation, and the triangle that has it.
    deepest: (f32, usize),
}

/// A block in registers.
struct Prisms<F> {
    corners: [Vec3<F>; 3],
    normal: Vec3<F>,
    /// The place of the first triangle in the list.
    first: usize,
    lanes: u32,
}

impl TriangleGroup<'_> {
    #[inline(never)]
    pub fn clip(&self, clipper: &mut Clipper, visitor: &ConvexOnSurface) -> Option<Manifold> {
        let deepest = with_lanes!(clipper.backend, F => self.find_points::<F>(clipper, visitor));
        let normal = -self.blocks[deepest / LANES].normal.lane(deepest % LANES);
        (!clipper.points.is_empty()).then(|| on_triangle(widest(normal, &clipper.points), &self.triangles[deepest]))
    }

    /// Returns the triangle that has the deepest.
    #[inline(always)]
    fn find_points<F: Lanes>(&self, clipper: &mut Clipper, visitor: &ConvexOnSurface) -> usize {
        let feature = &mut clipper.features[0];
        feature.load::<F>(&visitor.placed, -self.normal, None, Vec3::ZERO);
        clipper.points.clear();
        let mut found =
            ClippedPoints { points: &mut clipper.points, triangles: self.triangles, deepest: (f32::INFINITY, 0) };
        for (i, block) in self.blocks.iter().enumerate() {
            if block.grouped != 0 {
                let prisms = Prisms::<F> {
                    corners: block.load(),
                    normal: block.normal.load(),
                    first: i * LANES,
                    lanes: block.grouped,
                };
                prisms.cut_edges(feature, visitor, &mut found);
                prisms.enclosed_corners(feature, -self.normal, visitor, &mut found);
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
        // A round shape's core may be over the wedge between two prisms, so they are widened to meet.
        let slack = F::splat(SLACK * tolerance(visitor.placed.size) + 0.5 * SMOOTH_ANGLE * radius);
        let mut sides = [(Vec3::<F>::zero(), F::zero()); 3];
        for i in 0..3 {
            let outward = (self.corners[(i + 1) % 3] - self.corners[i]).cross(self.normal);
            sides[i] = (outward, outward.dot(self.corners[i]) + slack * outward.length());
        }
        let (level, limit) = (self.normal.dot(self.corners[0]), F::splat(visitor.margin + radius));
        for edge in 0..feature.edge_count() {
            let (start, end) = (Vec3::<F>::broadcast(feature.corner(edge)), Vec3::broadcast(feature.corner(edge + 1)));
            let lowest = self.normal.dot(start).at_most(self.normal.dot(end)) - level;
            if self.lanes & lowest.is_le(limit).bits() == 0 {
                continue;
            }
            let mut cut = ClippedSegments::<F>::whole();
            for i in 0..3 {
                let (outward, bound) = sides[i];
                cut.keep_inside(outward.dot(start) - bound, outward.dot(end) - bound, i as u8);
            }
            let has_own_end = if feature.count == 2 { !0 } else { cut.fractions[1].is_lt(F::one()).bits() };
            for (which, lanes) in [self.lanes, self.lanes & has_own_end].into_iter().enumerate() {
                let point = start.lerp(end, cut.fractions[which]);
                let mut height = self.normal.dot(point) - level;
                let mut lanes = lanes & (cut.remains() & height.is_le(limit)).bits();
                if lanes != 0 && radius > 0.0 {
                    let distance = (nearest_on_triangle(point, self.corners).0 - point).length();
                    height = F::select(height.is_gt(F::zero()), distance, height);
                    lanes &= height.is_le(limit).bits();
                }
                let point = (point - self.normal * F::splat(radius)).store();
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
            let is_under = encloses(feature, down, self.corners[i], SLACK * tolerance(visitor.placed.size));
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
            core::hint::select_unpredictable(separation < self.deepest.0, (separation, triangle), self.deepest);
        self.points.push(ManifoldPoint { point, separation, id: id_on_triangle(id, &self.triangles[triangle]) });
    }
}
