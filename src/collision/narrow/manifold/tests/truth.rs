//! The separation of two convex shapes by brute force.

use super::*;
use crate::base::simd::Real;
use crate::geometry::shape::{Geometry, area_vector};

/// A core of vertices, with a radius. A cylinder is a prism of many sides.
pub struct Solid {
    vertices: Vec<Position>,
    edges: Vec<[usize; 2]>,
    normals: Vec<Position>,
    radius: f64,
}

impl Solid {
    pub fn both(pair: &ShapePair) -> [Self; 2] {
        [Self::new(pair.a, pair.rotation_a, Position::ORIGIN), Self::new(pair.b, pair.rotation_b, pair.offset)]
    }

    pub fn triangle(corners: [Vec3; 3]) -> Self {
        let corners = corners.map(Vec3::to_f64);
        Self {
            vertices: corners.into(),
            edges: vec![[0, 1], [1, 2], [2, 0]],
            normals: vec![area_vector(corners)],
            radius: 0.0,
        }
    }

    pub fn new(shape: &Shape, rotation: Quat, origin: Position) -> Self {
        let axes = rotation.to_unit_f64().to_matrix();
        let place = |vertex: Vec3| origin + axes * vertex.to_f64();
        if let Some(hull) = shape.as_hull() {
            return Self {
                vertices: hull.vertices.iter().copied().map(place).collect(),
                edges: hull.edges.iter().map(|edge| edge.vertices.map(usize::from)).collect(),
                normals: hull.planes.iter().map(|plane| axes * plane.normal.to_f64()).collect(),
                radius: 0.0,
            };
        }
        if let Geometry::Cylinder { radius, half_height } = *shape.geometry() {
            let rim = |i: usize| {
                let turn = Quat::from_axis_angle(Vec3::Y, (i / 2) as f32 * core::f32::consts::TAU / 256.0);
                place(turn.rotate(Vec3::new(radius, [-half_height, half_height][i % 2], 0.0)))
            };
            return Self { vertices: (0..512).map(rim).collect(), edges: vec![], normals: vec![], radius: 0.0 };
        }
        let (_, half, radius) = shape.rounded_box();
        Self { vertices: vec![place(-half), place(half)], edges: vec![[0, 1]], normals: vec![], radius: radius.into() }
    }

    pub fn reach(&self, direction: Position) -> f64 {
        self.vertices.iter().map(|vertex| vertex.dot(direction)).fold(f64::MIN, f64::at_least) + self.radius
    }

    pub fn gap_along(&self, other: &Self, normal: Position) -> f64 {
        -other.reach(-normal) - self.reach(normal)
    }

    /// The greatest gap along any face normal, across any two edges, or from any vertex to any edge.
    pub fn separation(&self, other: &Self) -> f64 {
        let mut axes = [&self.normals[..], &other.normals[..], &[Vec3::Z.to_f64()]].concat();
        for (first, second) in [(self, other), (other, self)] {
            for [start, end] in first.edges.iter().map(|edge| edge.map(|i| first.vertices[i])) {
                let edge = end - start;
                let along = |point: Position| (point - start).dot(edge) * edge.length_squared().recip_or_zero();
                axes.extend(second.vertices.iter().map(|&point| start + edge * along(point).within(0.0, 1.0) - point));
                axes.extend(second.edges.iter().map(|&[i, j]| edge.cross(second.vertices[j] - second.vertices[i])));
            }
        }
        let axes = axes.into_iter().filter(|axis| axis.length() > 1e-9).map(Vec3::normalized);
        axes.flat_map(|axis| [axis, -axis]).map(|axis| self.gap_along(other, axis)).fold(f64::MIN, f64::at_least)
    }
}

/// The signed distance of a point in the pair's frame from a convex shape: exact inside, and a lower bound outside.
pub fn height_above(shape: &Shape, rotation: Quat, origin: Position, point: Vec3) -> f32 {
    let local = rotation.unrotate(point.to_f64().relative_to(origin));
    if let Some(hull) = shape.as_hull() {
        return hull.planes.iter().map(|plane| plane.height(local)).fold(f32::MIN, f32::at_least);
    }
    if let Geometry::Cylinder { radius, half_height } = *shape.geometry() {
        return (Vec3::new(local.x, 0.0, local.z).length() - radius).at_least(local.y.abs() - half_height);
    }
    let (_, half, radius) = shape.rounded_box();
    (local - local.max(-half).min(half)).length() - radius
}
