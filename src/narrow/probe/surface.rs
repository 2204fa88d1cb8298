//! A probe against the triangles of a mesh or height field, eight at a time.

use super::walk::{Leaves, ROUNDING, tree_limit};
use super::{Probe, Question, STOP, Touch, Visitor};
use crate::math::{Mat3, Position, Vec3};
use crate::shape::{Convex, Shape, Surface, Triangle, area_vector};
use crate::simd::{F8, LANES, Lanes, Mask, Real, set_bits, with_lanes};
use crate::tree::Cast;

impl Probe<'_> {
    pub(super) fn visit_triangles(&self, shape: &Shape, surface: Surface, limit: f64, visit: &mut Visitor) -> f64 {
        let Some(start) = self.approach_to_ball(shape.outer_radius(), limit) else { return limit };
        if self.is_ray() {
            return with_lanes!(self.backend, F => self.trace::<F>(surface, shape.outer_radius(), start, limit, visit));
        }
        let sieve = Sieve::new(self, start);
        self.walk(Leaves::Surface(surface), limit, &mut |leaf, mut limit| {
            let (bounds, mut left) = with_lanes!(self.backend, F => sieve.lower_bounds::<F>(surface, leaf, limit));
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

    fn touch_triangle(&self, surface: Surface, triangle: &Triangle, limit: f64) -> Option<Touch> {
        let facet = Facet::new(triangle);
        let is_behind = facet.normal.dot(self.middle() - facet.corners[0]) < 0.0;
        if is_behind && !self.back_faces && !surface.two_sided() {
            return None;
        }
        let touch = self.touch_convex(Convex::Triangle(triangle.vertices), limit)?;
        if self.question == Question::Overlap {
            return Some(Touch { triangle: triangle.index, material: triangle.material, ..touch });
        }
        (touch.distance <= limit).then(|| facet.describe(touch, is_behind))
    }

    /// The triangles that a ray passes through. It meets none before `start`.
    #[inline(always)]
    fn trace<F: Lanes>(&self, surface: Surface, size: f32, start: f64, mut limit: f64, visit: &mut Visitor) -> f64 {
        // The edge tests may give the ray to a triangle that it misses by a rounding, so the tree must offer that one.
        let half_extents = Vec3::splat(size * ROUNDING);
        let origin = (self.pose.position + self.direction * start).to_f32();
        let cast = Cast { origin, direction: self.direction.to_f32(), half_extents };
        let shear = Shear::new(&surface.stored_cast(&cast));
        surface.cast::<F>(
            &cast,
            tree_limit(limit - start),
            #[inline(always)]
            |leaf, _| {
                for lane in set_bits(shear.crossed::<F>(surface.leaf_corners::<F>(leaf)) & surface.leaf_lanes(leaf)) {
                    if let Some(touch) = self.pierce(surface, &surface.triangle(leaf, lane), limit) {
                        limit = visit(&touch);
                    }
                }
                tree_limit(limit - start)
            },
        );
        limit
    }

    /// Where the ray meets a triangle that its line is known to cross.
    #[inline(always)]
    fn pierce(&self, surface: Surface, triangle: &Triangle, limit: f64) -> Option<Touch> {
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
        if approach == 0.0 || !is_ahead || distance > limit {
            return None;
        }
        let touch =
            facet.describe(Touch::new(distance.abs(), origin + self.direction * distance, Vec3::ZERO), is_behind);
        Some(Touch { normal: touch.face_normal, ..touch })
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

    /// Adds to a touch what the triangle knows. The face normal is that of the side which was met.
    #[inline(always)]
    fn describe(&self, touch: Touch, is_behind: bool) -> Touch {
        let [a, b, c] = self.corners;
        let inverse_square = 1.0 / self.normal.length_squared().at_least(f64::MIN_POSITIVE);
        let across = self.normal.cross(touch.point - a) * inverse_square;
        let unit = (self.normal * inverse_square.sqrt()).to_f32();
        Touch {
            face_normal: if is_behind { Vec3::ZERO - unit } else { unit },
            triangle: self.triangle.index,
            barycentric: [across.dot(c - a) as f32, across.dot(a - b) as f32],
            material: self.triangle.material,
            ..touch
        }
    }
}

/// A view along a ray, in which it is the point (0, 0) (Woop, Benthin and Wald, 2013).
///
/// A vertex lands at the same place for every triangle that shares it, and an edge's test gives exactly opposite values
/// for the triangles on its two sides, so no ray passes between them.
struct Shear {
    origin: Vec3,
    /// The axis that the ray runs most along.
    depth_axis: usize,
    /// For the two axes after it.
    slopes: [f32; 2],
}

impl Shear {
    #[inline(always)]
    fn new(&Cast { origin, direction, .. }: &Cast) -> Self {
        let depth_axis = direction.abs().greatest_axis();
        let [x, y, z] = depth_last(direction, depth_axis);
        Self { origin, depth_axis, slopes: [x / z, y / z] }
    }

    #[inline(always)]
    fn project<F: Lanes>(&self, corner: Vec3<F>) -> [F; 2] {
        let [x, y, z] = depth_last(corner - Vec3::broadcast(self.origin), self.depth_axis);
        [x - z * F::splat(self.slopes[0]), y - z * F::splat(self.slopes[1])]
    }

    /// A bit for each triangle that the ray's line crosses.
    #[inline(always)]
    fn crossed<F: Lanes>(&self, [a, b, c]: [Vec3<F>; 3]) -> u32 {
        let ([ax, ay], [bx, by], [cx, cy]) = (self.project(a), self.project(b), self.project(c));
        let sides = Vec3::new(cx * by - cy * bx, ax * cy - ay * cx, bx * ay - by * ax);
        // Both hold if all three are zero, when the triangle is seen edge-on.
        (sides.least().is_ge(F::zero()) ^ sides.greatest().is_le(F::zero())).bits()
    }
}

#[inline(always)]
fn depth_last<T>(Vec3 { x, y, z }: Vec3<T>, depth_axis: usize) -> [T; 3] {
    match depth_axis {
        0 => [y, z, x],
        1 => [z, x, y],
        _ => [x, y, z],
    }
}

/// The rounded box around a probe, for ruling triangles out by separating axes.
struct Sieve {
    is_cast: bool,
    /// How far the probe has been moved to get to `middle`.
    start: f64,
    middle: Vec3,
    direction: Vec3,
    /// The box's axes, each as long as its half extent; none for a ball.
    arms: Option<Mat3>,
    radius: f32,
}

/// When a probe can be within every half space seen so far, and how far it starts outside the farthest.
struct Window<F> {
    enter: F,
    leave: F,
    gap: F,
}

impl Sieve {
    fn new(probe: &Probe, start: f64) -> Self {
        let (Mat3 { x, y, z }, half) = (probe.pose.rotation.to_matrix(), probe.half_extents);
        let middle = (probe.middle() + probe.direction * start).to_f32();
        Self {
            is_cast: probe.question == Question::Cast,
            start,
            middle,
            direction: probe.direction.to_f32(),
            arms: (half != Vec3::ZERO).then(|| Mat3 { x: x * half.x, y: y * half.y, z: z * half.z }),
            radius: probe.convex.radius() + ROUNDING * (probe.outer_radius() + middle.abs().greatest()),
        }
    }

    /// For each triangle a distance from `start` that is not too long, and a bit if that is within `limit`.
    #[inline(always)]
    fn lower_bounds<F: Lanes>(&self, surface: Surface, leaf: u32, limit: f64) -> (F8, u32) {
        let (scale, middle) = (Vec3::<F>::broadcast(surface.scale()), Vec3::<F>::broadcast(self.middle));
        let [a, b, c] = surface.leaf_corners::<F>(leaf);
        let corners = [a.scaled(scale) - middle, b.scaled(scale) - middle, c.scaled(scale) - middle];
        let size = corners[0].abs().max(corners[1].abs()).max(corners[2].abs()).greatest();
        let radius = F::splat(self.radius) + size * F::splat(4.0 * ROUNDING);

        let reach = F::splat(tree_limit(limit - self.start));
        let mut window = Window { enter: F::zero(), leave: reach, gap: F::zero() };
        let normal = area_vector(corners).normalized();
        self.clip(&mut window, normal, &corners, radius);
        self.clip(&mut window, -normal, &corners, radius);
        for i in 0..3 {
            self.clip(&mut window, (corners[(i + 1) % 3] - corners[i]).cross(normal).normalized(), &corners, radius);
        }
        let (bounds, limits) = if self.is_cast { (window.enter, window.leave) } else { (window.gap, reach) };
        (bounds.store(), bounds.is_le(limits).bits() & surface.leaf_lanes(leaf))
    }

    /// Narrows the window to when the probe reaches behind the plane that bounds the triangle along `axis`.
    #[inline(always)]
    fn clip<F: Lanes>(&self, window: &mut Window<F>, axis: Vec3<F>, [a, b, c]: &[Vec3<F>; 3], radius: F) {
        let mut reach = radius + axis.dot(*a).at_least(axis.dot(*b)).at_least(axis.dot(*c));
        if let Some(Mat3 { x, y, z }) = self.arms {
            let (x, y, z) = (Vec3::broadcast(x), Vec3::broadcast(y), Vec3::broadcast(z));
            reach += axis.dot(x).abs() + axis.dot(y).abs() + axis.dot(z).abs();
        }
        if !self.is_cast {
            window.gap = window.gap.at_least(-reach);
            return;
        }
        let speed = axis.dot(Vec3::broadcast(self.direction)) + F::zero();
        let (t, enters) = (reach / speed, speed.is_lt(F::zero()));
        window.enter = F::select(enters, t.at_least(window.enter), window.enter);
        window.leave = F::select(enters, window.leave, t.at_most(window.leave));
    }
}
