//! A query shape against the triangles of a mesh or height field, eight at a time.

use super::culler::TriangleCuller;
use super::walk::{HasLeaves, ROUNDING, tree_limit};
use super::{PARALLEL, QueryGoal, QueryTouch, STOP, ShapeQuery, TouchVisitor};
use crate::base::math::{Position, Vec3};
use crate::base::simd::{Lanes, Mask, Real, set_bits, with_lanes};
use crate::geometry::shape::{Convex, Mesh, Shape, Surface, Triangle, area_vector};
use crate::geometry::tree::Cast;
use core::ops::ControlFlow::{self, Break, Continue};

impl ShapeQuery<'_> {
    pub(super) fn visit_triangles(&self, shape: &Shape, surface: Surface, limit: f64, visit: &mut TouchVisitor) -> f64 {
        let Some(start) = self.approach_to_ball(shape.outer_radius(), limit) else { return limit };
        if self.is_ray() {
            let size = shape.outer_radius();
            return with_lanes!(self.backend, F => self.trace::<F>(surface, (size, start), limit, visit));
        }
        let culler = TriangleCuller::new(self, start);
        self.walk(HasLeaves::Surface(surface), limit, &mut |leaf, mut limit| {
            let (bounds, mut left) = with_lanes!(self.backend, F => culler.lower_bounds::<F>(surface, leaf, limit));
            while let Some(lane) = set_bits(left).reduce(|a, b| if bounds.0[b] < bounds.0[a] { b } else { a }) {
                if limit == STOP || start + f64::from(bounds.0[lane]) > limit.at_least(0.0) {
                    break;
                }
                left &= !(1 << lane);
                if let Some(touch) = self.touch_triangle(surface, &surface.triangle(leaf, lane), limit) {
                    limit = visit(&touch);
                }
            }
            limit
        })
    }

    fn touch_triangle(&self, surface: Surface, triangle: &Triangle, limit: f64) -> Option<QueryTouch> {
        let facet = Facet::new(triangle);
        let is_behind = facet.normal.dot(self.middle() - facet.corners[0]) < 0.0;
        if is_behind && !self.back_faces && !surface.two_sided() {
            return None;
        }
        let touch = match self.touch_face(&facet, is_behind, limit) {
            Break(settled) => settled,
            Continue(()) => self.touch_convex(Convex::Triangle(triangle.vertices), limit),
        }?;
        if self.goal == QueryGoal::Overlap {
            return Some(QueryTouch { triangle: triangle.index, material: triangle.material, ..touch });
        }
        (touch.distance <= limit).then(|| facet.describe(touch, is_behind))
    }

    /// Settles the usual cases from the triangle's plane: a query shape that stays clear of it, or meets it within the
    /// edges.
    #[inline(always)]
    fn touch_face(&self, facet: &Facet, is_behind: bool, limit: f64) -> ControlFlow<Option<QueryTouch>> {
        let normal = facet.normal.normalized() * if is_behind { -1.0 } else { 1.0 };
        let difference = self.against(Convex::Triangle(facet.triangle.vertices));
        let (lowest, radius) = (difference.support_of_b(-normal), difference.radius());
        let height = normal.dot(lowest - facet.corners[0]);
        let (gap, approach, is_cast) = (height - radius, self.approach(normal), self.goal == QueryGoal::Cast);
        if normal == Position::ORIGIN || gap < -self.touch_depth() {
            return Continue(());
        }
        let distance = if is_cast { gap.at_least(0.0) / approach } else { gap };
        if (is_cast && approach <= PARALLEL) || distance > if is_cast { limit.at_least(0.0) } else { limit } {
            return Break(None);
        }
        let point =
            lowest - normal * if is_cast { gap.at_most(0.0) + radius } else { height } + self.direction * distance;
        let [v, w] = facet.weights(point);
        let touch = QueryTouch::new(distance, point, normal.to_f32());
        match self.goal {
            _ if v < 0.0 || w < 0.0 || v + w > 1.0 => Continue(()),
            QueryGoal::Cast => Break(self.does_more_than_graze(&difference, &touch).then_some(touch)),
            QueryGoal::Overlap => Break(Some(QueryTouch::OVERLAP)),
            QueryGoal::Distance => Break(Some(touch)),
        }
    }

    /// The triangles that a ray passes through. It meets none before `start`.
    #[inline(always)]
    fn trace<F: Lanes>(
        &self,
        surface: Surface,
        (size, start): (f32, f64),
        mut limit: f64,
        mut visit: impl FnMut(&QueryTouch) -> f64,
    ) -> f64 {
        let cast = self.blurred_ray(size, start);
        let shear = Shear::new(&surface.stored_cast(&cast));
        surface.cast::<F>(
            &cast,
            tree_limit(limit - start),
            #[inline(always)]
            |leaf, _| {
                let crossed = shear.crossed(shear.turned::<F>(surface.leaf_corners(leaf)));
                for lane in set_bits(crossed & surface.leaf_lanes(leaf)) {
                    let triangle = surface.triangle(leaf, lane);
                    if let Some(distance) = self.distance_to(surface, &triangle, limit) {
                        limit = visit(&self.touch_at(&triangle, distance));
                    }
                }
                tree_limit(limit - start)
            },
        );
        limit
    }

    /// The ray from `start` on, among triangles that lie within `size` of the origin.
    ///
    /// The edge tests may give it to a triangle that it misses by a rounding, so a tree must offer that one too.
    #[inline(always)]
    pub(super) fn blurred_ray(&self, size: f32, start: f64) -> Cast {
        let origin = (self.pose.position + self.direction * start).to_f32();
        Cast { origin, direction: self.direction.to_f32(), half_extents: Vec3::splat(size * ROUNDING) }
    }

    /// How far the ray goes to a triangle that its line is known to cross.
    #[inline(always)]
    fn distance_to(&self, surface: Surface, triangle: &Triangle, limit: f64) -> Option<f64> {
        let (facet, origin) = (Facet::new(triangle), self.pose.position);
        let approach = self.approach(facet.normal);
        let is_behind = approach < 0.0;
        if is_behind && !self.back_faces && !surface.two_sided() {
            return None;
        }
        // For a ray that runs almost in the plane, the plane alone could put the hit anywhere.
        let [a, b, c] = facet.corners;
        let along = Vec3::new(self.approach(origin - a), self.approach(origin - b), self.approach(origin - c));
        let distance = (facet.normal.dot(origin - a) / approach).within(along.least(), along.greatest());
        let is_ahead = distance > 0.0 || (distance == 0.0 && !is_behind);
        (approach != 0.0 && is_ahead && distance <= limit).then_some(distance.abs())
    }

    /// The same, if it comes before the `first` so far, which is at `limit`. Of two at one distance, the lower index does.
    #[inline(always)]
    pub(super) fn distance_if_first(
        &self,
        mesh: &Mesh,
        triangle: &Triangle,
        limit: f64,
        first: Option<u32>,
    ) -> Option<f64> {
        let distance = self.distance_to(Surface::Mesh(mesh), triangle, limit)?;
        first.is_none_or(|first| distance < limit || triangle.index < first).then_some(distance)
    }

    #[inline(always)]
    pub(super) fn touch_at(&self, triangle: &Triangle, distance: f64) -> QueryTouch {
        let (facet, point) = (Facet::new(triangle), self.pose.position + self.direction * distance);
        let touch = facet.describe(QueryTouch::new(distance, point, Vec3::ZERO), self.approach(facet.normal) < 0.0);
        QueryTouch { normal: touch.face_normal, ..touch }
    }
}

/// A triangle in doubles.
struct Facet<'a> {
    triangle: &'a Triangle,
    corners: [Position; 3],
    /// As long as twice the area.
    normal: Position,
}

impl<'a> Facet<'a> {
    #[inline(always)]
    fn new(triangle: &'a Triangle) -> Self {
        let [a, b, c] = triangle.vertices;
        let corners = [a.to_f64(), b.to_f64(), c.to_f64()];
        Self { triangle, corners, normal: area_vector(corners) }
    }

    /// The weights at `point` of the second and third corner.
    #[inline(always)]
    fn weights(&self, point: Position) -> [f64; 2] {
        let ([a, b, c], scale) = (self.corners, 1.0 / self.square());
        let across = self.normal.cross(point - a);
        [across.dot(c - a) * scale, across.dot(a - b) * scale]
    }

    #[inline(always)]
    fn square(&self) -> f64 {
        self.normal.length_squared().at_least(f64::MIN_POSITIVE)
    }

    /// Adds to a touch what the triangle knows. The face normal is that of the side which was met.
    #[inline(always)]
    fn describe(&self, touch: QueryTouch, is_behind: bool) -> QueryTouch {
        // The root does not wait for the division, which the weights share.
        let unit = (self.normal * (1.0 / self.square()) * self.square().sqrt()).to_f32();
        let [v, w] = self.weights(touch.point);
        QueryTouch {
            face_normal: if is_behind { Vec3::ZERO - unit } else { unit },
            triangle: self.triangle.index,
            barycentric: [v as f32, w as f32],
            material: self.triangle.material,
            ..touch
        }
    }
}

/// A view along a ray, in which it is the point (0, 0) (Woop, Benthin and Wald, 2013).
///
/// A vertex lands at the same place for every triangle that shares it, and an edge's test gives exactly opposite values
/// for the triangles on its two sides, so no ray passes between them.
#[derive(Clone, Copy, Default)]
pub(super) struct Shear {
    /// With its depth last.
    origin: Vec3,
    /// The axis that the ray runs most along.
    pub depth_axis: usize,
    /// For the two axes after it.
    slopes: [f32; 2],
}

impl Shear {
    #[inline(always)]
    pub fn new(&Cast { origin, direction, .. }: &Cast) -> Self {
        let depth_axis = direction.abs().greatest_axis();
        let Vec3 { x, y, z } = depth_last(direction, depth_axis);
        Self { origin: depth_last(origin, depth_axis), depth_axis, slopes: [x / z, y / z] }
    }

    /// The corners of eight triangles, with their depths last.
    #[inline(always)]
    pub fn turned<F: Lanes>(&self, [a, b, c]: [Vec3<F>; 3]) -> [Vec3<F>; 3] {
        [depth_last(a, self.depth_axis), depth_last(b, self.depth_axis), depth_last(c, self.depth_axis)]
    }

    #[inline(always)]
    fn project<F: Lanes>(&self, corner: Vec3<F>) -> [F; 2] {
        let Vec3 { x, y, z } = corner - Vec3::broadcast(self.origin);
        [x - z * F::splat(self.slopes[0]), y - z * F::splat(self.slopes[1])]
    }

    /// A bit for each triangle that the ray's line crosses. The corners are from [`Shear::turned`].
    #[inline(always)]
    pub fn crossed<F: Lanes>(&self, [a, b, c]: [Vec3<F>; 3]) -> u32 {
        let ([ax, ay], [bx, by], [cx, cy]) = (self.project(a), self.project(b), self.project(c));
        let sides = Vec3::new(cx * by - cy * bx, ax * cy - ay * cx, bx * ay - by * ax);
        // Both hold if all three are zero, when the triangle is seen edge-on.
        (sides.least().is_ge(F::zero()) ^ sides.greatest().is_le(F::zero())).bits()
    }
}

#[inline(always)]
fn depth_last<T>(Vec3 { x, y, z }: Vec3<T>, depth_axis: usize) -> Vec3<T> {
    match depth_axis {
        0 => Vec3::new(y, z, x),
        1 => Vec3::new(z, x, y),
        _ => Vec3::new(x, y, z),
    }
}
