//! The face, segment or point that a convex shape turns toward another.

use super::placed::PlacedConvex;
use crate::base::math::Vec3;
use crate::base::simd::{LANES, Lanes};
use crate::geometry::shape::{Convex, Hull, Segment, Shape, Triangle};

/// The corners of the largest face, the first again, and the rest of a block of lanes.
const CAPACITY: usize = Shape::MAX_HULL_VERTICES + 1 + LANES;
/// The sine of the tilt below which no point of a cylinder's rim is clearly the lowest.
const LEVEL_CAP: f32 = 2e-5;
/// The cosine and sine of the corners along one side of a cylinder's rim: each sixteenth of a turn, and one at 6°.
///
/// A disc that lies nearly flat rocks faster than it is collided, so only the corners beside its lowest can hold it
/// still. It is left as much play as they are far from that.
const HALF_RIM: [[f32; 2]; 8] = {
    let (eighth, cos, sin) = (core::f32::consts::FRAC_1_SQRT_2, 0.923_879_5, 0.382_683_43);
    let near = [0.994_521_9, 0.104_528_46];
    [near, [cos, sin], [eighth, eighth], [sin, cos], [0.0, 1.0], [-sin, cos], [-eighth, eighth], [-cos, sin]]
};

/// Corners in the pair's frame, counter-clockwise about `normal`.
pub(super) struct Polygon {
    /// The first corner comes again after the last, so that the edges' ends load as their starts do.
    corners: Vec3<[f32; CAPACITY]>,
    /// Names each corner within its shape.
    pub ids: [u8; CAPACITY],
    pub count: usize,
    /// Points out of the shape. It is zero for a segment or a point.
    pub normal: Vec3,
    /// The centre and the radius of a cylinder's cap, whose corners are only some points of its rim.
    pub disc: Option<(Vec3, f32)>,
}

impl Default for Polygon {
    fn default() -> Self {
        Self { corners: Vec3::splat([0.0; CAPACITY]), ids: [0; CAPACITY], count: 0, normal: Vec3::ZERO, disc: None }
    }
}

impl Polygon {
    #[inline(always)]
    pub fn corner(&self, i: usize) -> Vec3 {
        Vec3::new(self.corners.x[i], self.corners.y[i], self.corners.z[i])
    }

    /// Eight corners from `first` on. Those past the repeated corner are stale.
    #[inline(always)]
    pub fn corners<F: Lanes>(&self, first: usize) -> Vec3<F> {
        let Vec3 { x, y, z } = &self.corners;
        Vec3::new(load_from(x, first), load_from(y, first), load_from(z, first))
    }

    #[inline(always)]
    pub fn edge_count(&self) -> usize {
        if self.count == 2 { 1 } else { self.count }
    }

    #[inline(always)]
    pub fn edge(&self, i: usize) -> Segment<f32> {
        Segment { start: self.corner(i), direction: self.corner(i + 1) - self.corner(i) }
    }

    /// Becomes the feature of the core that holds its farthest point along `direction`.
    ///
    /// `face` names a hull's face. A cylinder's cap is most exact on the side toward `interest`.
    #[inline(always)]
    pub fn load<F: Lanes>(&mut self, shape: &PlacedConvex, direction: Vec3, face: usize, interest: Vec3) {
        (self.count, self.normal, self.disc) = (0, Vec3::ZERO, None);
        match shape.convex {
            Convex::Point { .. } => self.push(shape.origin, 0),
            Convex::Segment { half_height, .. } => self.push_segment(shape.origin, shape.axes.y * half_height),
            Convex::Cuboid(half) => self.push_cuboid_face(shape, half, shape.local(direction)),
            Convex::Cylinder { radius, half_height } => {
                self.push_cylinder(shape, radius, half_height, direction, interest);
            }
            Convex::Hull(hull) => self.push_hull_face(shape, hull, face),
            Convex::Triangle(vertices) => self.push_triangle(shape, vertices, direction),
        }
        self.set(self.count, self.corner(0), self.ids[0]);
    }

    #[inline(always)]
    fn set(&mut self, i: usize, corner: Vec3, id: u8) {
        (self.corners.x[i], self.corners.y[i], self.corners.z[i], self.ids[i]) = (corner.x, corner.y, corner.z, id);
    }

    #[inline(always)]
    fn push(&mut self, corner: Vec3, id: u8) {
        self.set(self.count, corner, id);
        self.count += 1;
    }

    #[inline(always)]
    fn push_segment(&mut self, center: Vec3, half: Vec3) {
        self.push(center - half, 0);
        self.push(center + half, 1);
    }

    #[inline(always)]
    fn push_cuboid_face(&mut self, shape: &PlacedConvex, half: Vec3, local: Vec3) {
        let (axes, axis) = ([shape.axes.x, shape.axes.y, shape.axes.z], local.abs().greatest_axis());
        let (sign, [next, last]) = (1f32.copysign(local[axis]), [[1, 2], [2, 0], [0, 1]][axis]);
        self.normal = axes[axis] * sign;
        let center = shape.origin + self.normal * half[axis];
        let (u, v) = (axes[next] * (sign * half[next]), axes[last] * half[last]);
        // Bit k of an id is set on the positive side of axis k.
        let first = u8::from(sign > 0.0) << axis | u8::from(sign < 0.0) << next;
        self.push(center - u - v, first);
        self.push(center + u - v, first ^ 1 << next);
        self.push(center + u + v, first ^ 1 << next ^ 1 << last);
        self.push(center - u + v, first ^ 1 << last);
    }

    #[inline(always)]
    fn push_hull_face(&mut self, shape: &PlacedConvex, hull: &Hull, face: usize) {
        self.normal = shape.axes * hull.planes[face].normal;
        for (i, &vertex) in hull.face(face).iter().enumerate() {
            self.set(i, shape.place(hull.vertices[usize::from(vertex)]), vertex);
        }
        self.count = hull.face(face).len();
    }

    #[inline(always)]
    fn push_triangle(&mut self, shape: &PlacedConvex, vertices: [Vec3; 3], direction: Vec3) {
        let normal = shape.axes * Triangle { vertices, ..Triangle::default() }.normal();
        let is_front = normal.dot(direction) >= 0.0;
        self.normal = if is_front { normal } else { -normal };
        for i in if is_front { [0, 1, 2] } else { [0, 2, 1] } {
            self.push(shape.place(vertices[usize::from(i)]), i);
        }
    }

    fn push_cylinder(&mut self, shape: &PlacedConvex, radius: f32, half_height: f32, direction: Vec3, interest: Vec3) {
        let (local, up) = (shape.local(direction), shape.axes.y);
        let level = |v: Vec3| Vec3::new(v.x, 0.0, v.z);
        let tilt = level(local).length();
        if tilt > local.y.abs() {
            return self.push_segment(shape.place(level(local) * (radius / tilt)), up * half_height);
        }
        let aside = level(shape.local(interest - shape.origin));
        let first = match (tilt > LEVEL_CAP, aside.length() > 0.5 * radius) {
            (true, _) => level(local),
            (false, true) => aside,
            (false, false) => Vec3::X,
        };
        self.normal = up * 1f32.copysign(local.y);
        let (center, u) = (shape.origin + self.normal * half_height, shape.axes * (first.normalized() * radius));
        self.disc = Some((center, radius));
        let (v, back) = (self.normal.cross(u), HALF_RIM.into_iter().rev().map(|[cos, sin]| [cos, -sin]));
        for [cos, sin] in [[1.0, 0.0]].into_iter().chain(HALF_RIM).chain([[-1.0, 0.0]]).chain(back) {
            self.push(center + u * cos + v * sin, 2 + self.count as u8);
        }
    }
}

#[inline(always)]
fn load_from<F: Lanes>(values: &[f32; CAPACITY], first: usize) -> F {
    F::load(values[first..].first_chunk().expect("there is a spare block after the last corner"))
}
