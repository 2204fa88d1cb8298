//! Draws simple figures and shapes, leaving out what is beyond the bounds.

use super::drawing::{Color, DebugLine, DebugTriangle, DrawOptions, PrimitiveSink};
use super::palette;
use crate::base::math::{Aabb, Pose, Position, Transform, Vec3};
use crate::base::simd::Real;
use crate::base::simd::portable::Portable;
use crate::geometry::shape::{Geometry, Shape, Surface};
use core::f32::consts::{PI, TAU};
use std::collections::HashMap;

/// Lines in a whole circle.
const CIRCLE_SIDES: f32 = 24.0;
const AXES: [Vec3; 3] = [Vec3::X, Vec3::Y, Vec3::Z];

type PenMesh = (Vec<Vec3>, Vec<[u32; 3]>);

/// Its points are relative to the origin of the drawing.
pub(super) struct Pen<'a> {
    paper: &'a mut dyn PrimitiveSink,
    origin: Position,
    pub bounds: Aabb,
    /// By the address of a shape, which the entry keeps alive. Only ever looked up.
    tessellations: HashMap<*const Geometry, (Shape, PenMesh)>,
}

impl<'a> Pen<'a> {
    pub fn new(options: &DrawOptions, paper: &'a mut dyn PrimitiveSink) -> Self {
        Self { paper, origin: options.origin, bounds: options.bounds, tessellations: HashMap::new() }
    }

    pub fn point(&self, position: Position) -> Vec3 {
        position.relative_to(self.origin)
    }

    pub fn position(&self, point: Vec3) -> Position {
        self.origin.offset(point)
    }

    pub fn frame(&self, pose: &Pose) -> Transform {
        pose.seen_from(self.origin)
    }

    /// What it draws within, as measured from `origin`.
    pub fn bounds_from(&self, origin: Position) -> Aabb {
        self.bounds.placed_at(self.origin - origin)
    }

    pub fn line(&mut self, from: Vec3, to: Vec3, color: Color) {
        if self.bounds.overlaps(&Aabb::enclosing([from, to])) {
            self.paper.line(DebugLine { points: [from, to], color });
        }
    }

    pub fn triangle(&mut self, points: [Vec3; 3], color: Color) {
        if self.bounds.overlaps(&Aabb::enclosing(points)) {
            self.paper.triangle(DebugTriangle { points, color });
        }
    }

    pub fn ray(&mut self, from: Vec3, along: Vec3, color: Color) {
        self.line(from, from + along, color);
    }

    pub fn cross(&mut self, center: Vec3, radius: f32, color: Color) {
        AXES.iter().for_each(|&axis| self.line(center - axis * radius, center + axis * radius, color));
    }

    pub fn axes(&mut self, frame: &Transform, length: f32) {
        for (axis, color) in AXES.into_iter().zip(palette::AXES) {
            self.line(frame.translation, frame.apply(axis * length), color);
        }
    }

    /// Joins the points of a curve for parameters from `start` to `end`, which are angles.
    pub fn curve(&mut self, [start, end]: [f32; 2], color: Color, point_at: impl Fn(f32) -> Vec3) {
        let sides = (((end - start).abs() * (CIRCLE_SIDES / TAU)).round() as u32).clamp(1, 2 * CIRCLE_SIDES as u32);
        let corner = |side: u32| point_at(start + (end - start) * side as f32 / sides as f32);
        (0..sides).for_each(|side| self.line(corner(side), corner(side + 1), color));
    }

    /// Angle zero is at `center + u`, and a right angle at `center + v`.
    pub fn arc(&mut self, center: Vec3, [u, v]: [Vec3; 2], angles: [f32; 2], color: Color) {
        self.curve(angles, color, |angle| center + u * libm::cosf(angle) + v * libm::sinf(angle));
    }

    /// The edges of a box that is given in the world's coordinates, cut to the bounds.
    pub fn world_box(&mut self, bounds: &Aabb, origin: Position, color: Color) {
        let [min, max] = [bounds.min, bounds.max].map(|corner| self.point(origin.offset(corner)));
        for (axis, [mut from, mut to]) in edges(Aabb::new(min, max)) {
            from[axis] = from[axis].at_least(self.bounds.min[axis]);
            to[axis] = to[axis].at_most(self.bounds.max[axis]);
            if from[axis] <= to[axis] {
                self.line(from, to, color);
            }
        }
    }

    pub fn solid(&mut self, shape: &Shape, frame: &Transform, color: Color) {
        self.for_each_triangle(shape, frame, &mut |pen, points| pen.triangle(points, color));
    }

    pub fn outline(&mut self, shape: &Shape, frame: &Transform, color: Color) {
        if let Some(hull) = shape.as_hull() {
            for edge in &hull.edges {
                let [from, to] = edge.vertices.map(|vertex| frame.apply(hull.vertices[usize::from(vertex)]));
                self.line(from, to, color);
            }
            return;
        }
        match *shape.geometry() {
            Geometry::Sphere { radius } => self.round_outline(frame, radius, 0.0, true, color),
            Geometry::Capsule { radius, half_height } => self.round_outline(frame, radius, half_height, true, color),
            Geometry::Cylinder { radius, half_height } => self.round_outline(frame, radius, half_height, false, color),
            Geometry::Compound(ref compound) => {
                compound
                    .children
                    .iter()
                    .for_each(|child| self.outline(&child.shape, &(*frame * child.transform), color));
            }
            _ => self.for_each_triangle(shape, frame, &mut |pen, points| {
                (0..3).for_each(|corner| pen.line(points[corner], points[(corner + 1) % 3], color));
            }),
        }
    }

    /// A cylinder along y, or with caps a capsule.
    pub fn round_outline(&mut self, frame: &Transform, radius: f32, half_height: f32, has_caps: bool, color: Color) {
        let [x, y, z] = AXES.map(|axis| frame.rotation.rotate(axis * radius));
        let [top, bottom] = [half_height, -half_height].map(|height| frame.apply(Vec3::Y * height));
        self.arc(top, [x, z], [0.0, TAU], color);
        if half_height > 0.0 {
            self.arc(bottom, [x, z], [0.0, TAU], color);
            [x, z, -x, -z].iter().for_each(|&side| self.line(top + side, bottom + side, color));
        }
        for side in [x, z].into_iter().filter(|_| has_caps) {
            self.arc(top, [side, y], [0.0, PI], color);
            self.arc(bottom, [side, -y], [0.0, PI], color);
        }
    }

    fn for_each_triangle(&mut self, shape: &Shape, frame: &Transform, visit: &mut dyn FnMut(&mut Self, [Vec3; 3])) {
        if let Some(surface) = shape.as_surface() {
            return self.for_each_near_triangle(surface, frame, visit);
        }
        let frame = match shape.geometry() {
            Geometry::Compound(compound) => {
                let children = compound.children.iter();
                return children
                    .for_each(|child| self.for_each_triangle(&child.shape, &(*frame * child.transform), visit));
            }
            // The square that stands for a plane slides to the middle of the bounds.
            Geometry::Plane => *frame * Transform::at(frame.unapply(self.bounds.center()).scaled(Vec3::ONE - Vec3::Y)),
            _ => *frame,
        };
        let mut known = core::mem::take(&mut self.tessellations);
        let (_, (vertices, triangles)) =
            known.entry(shape.geometry()).or_insert_with(|| (shape.clone(), shape.tessellate()));
        triangles.iter().for_each(|corners| visit(self, corners.map(|corner| frame.apply(vertices[corner as usize]))));
        self.tessellations = known;
    }

    fn for_each_near_triangle(
        &mut self,
        surface: Surface,
        frame: &Transform,
        visit: &mut dyn FnMut(&mut Self, [Vec3; 3]),
    ) {
        let near = self.bounds.transformed(&frame.inverse());
        surface.for_each_triangle::<Portable>(&near, |triangle| visit(self, triangle.vertices.map(|v| frame.apply(v))));
    }
}

/// The twelve edges of a box, each with the axis that it rises along.
pub(super) fn edges(Aabb { min, max }: Aabb) -> impl Iterator<Item = (usize, [Vec3; 2])> {
    (0..12).map(move |edge| {
        let (axis, mut from, mut to) = (edge / 4, min, max);
        for (other, is_high) in [((axis + 1) % 3, edge & 1 != 0), ((axis + 2) % 3, edge & 2 != 0)] {
            from[other] = if is_high { max[other] } else { min[other] };
            to[other] = from[other];
        }
        (axis, [from, to])
    })
}
