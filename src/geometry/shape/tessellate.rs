//! Any shape as triangles, for drawing and cooking.

use super::{CompoundChild, Geometry, Hull, Shape, Surface, Triangle};
use crate::base::error::{Result, check};
use crate::base::math::Vec3;
use crate::base::simd::StandardFloats;
use core::f32::consts::TAU;
use std::collections::HashMap;

/// The sides of a circle that is drawn.
const SIDES: u32 = 24;
/// In metres: half the side of the square that stands for a plane.
const PLANE_REACH: f32 = 1000.0;
/// About what tessellating needs for each triangle, at its peak.
const WORKING_BYTES: usize = 128;

type Tessellation = (Vec<Vec3>, Vec<[u32; 3]>);

impl Shape {
    /// Vertices, and triangles that are counter-clockwise from outside. A circle has 24 sides; a plane is 2 km square.
    pub fn tessellate(&self) -> (Vec<Vec3>, Vec<[u32; 3]>) {
        let _floats = StandardFloats::enter();
        self.tessellate_with(SIDES)
    }

    /// With `sides` to a circle, a multiple of four.
    pub(crate) fn tessellate_with(&self, sides: u32) -> Tessellation {
        match *self.geometry() {
            Geometry::Sphere { radius } => capsule(radius, 0.0, sides),
            Geometry::Capsule { radius, half_height } => capsule(radius, half_height, sides),
            Geometry::Cuboid { half_extents } => polyhedron(&Hull::cuboid(half_extents)),
            Geometry::Cylinder { radius, half_height: h } => lathe(&[(radius, h), (radius, -h)], h, sides),
            Geometry::Hull(ref hull) => polyhedron(hull),
            Geometry::Mesh(ref mesh) => indexed(&Surface::Mesh(mesh).triangles()),
            Geometry::HeightField(ref field) => indexed(&Surface::HeightField(field).triangles()),
            Geometry::Field(ref field) => field.tessellate(),
            Geometry::Compound(ref compound) => joined(&compound.children, sides),
            Geometry::Plane => {
                let corners = [Vec3::X + Vec3::Z, Vec3::X - Vec3::Z, -Vec3::X - Vec3::Z, Vec3::Z - Vec3::X];
                (corners.map(|corner| corner * PLANE_REACH).into(), vec![[0, 1, 2], [0, 2, 3]])
            }
        }
    }

    /// As [`Shape::tessellate`], but refuses what would not fit: a compound may repeat a large mesh a million times.
    pub(crate) fn try_tessellate(&self) -> Result<Tessellation> {
        let count = check::count("the number of triangles", self.triangle_estimate(), Self::MAX_TRIANGLES)?;
        check::room(count.saturating_mul(WORKING_BYTES))?;
        Ok(self.tessellate())
    }

    fn triangle_estimate(&self) -> usize {
        match self.geometry() {
            Geometry::Mesh(_) => self.mesh_report().map_or(0, |report| report.triangles as usize),
            Geometry::HeightField(field) => field.triangle_count(),
            Geometry::Field(field) => field.triangle_count(),
            Geometry::Compound(_) => self.children().map(|(child, _)| child.triangle_estimate()).sum(),
            _ => self.as_hull().map_or((SIDES * SIDES) as usize, |hull| 2 * hull.vertices.len()),
        }
    }
}

fn polyhedron(hull: &Hull) -> Tessellation {
    (hull.vertices.clone(), hull.triangles().map(|triangle| triangle.map(u32::from)).collect())
}

/// Corners that coincide share a vertex.
fn indexed(triangles: &[Triangle]) -> Tessellation {
    let (mut vertices, mut known) = (Vec::new(), HashMap::new());
    let mut index = |corner: Vec3| {
        *known.entry(corner.to_array().map(f32::to_bits)).or_insert_with(|| {
            vertices.push(corner);
            vertices.len() as u32 - 1
        })
    };
    let triangles = triangles.iter().map(|triangle| triangle.vertices.map(&mut index)).collect();
    (vertices, triangles)
}

fn joined(children: &[CompoundChild], sides: u32) -> Tessellation {
    let mut all = Tessellation::default();
    for child in children {
        let ((vertices, triangles), first) = (child.shape.tessellate_with(sides), all.0.len() as u32);
        all.0.extend(vertices.into_iter().map(|vertex| child.transform.apply(vertex)));
        all.1.extend(triangles.into_iter().map(|triangle| triangle.map(|vertex| first + vertex)));
    }
    all
}

fn turn(step: u32, sides: u32) -> (f32, f32) {
    libm::sincosf(TAU * step as f32 / sides as f32)
}

fn capsule(radius: f32, half_height: f32, sides: u32) -> Tessellation {
    let cap =
        (1..=sides / 4).map(move |step| turn(step, sides)).map(|(sin, cos)| (radius * sin, half_height + radius * cos));
    let shared_rings = usize::from(half_height == 0.0);
    let rings: Vec<_> = cap.clone().chain(cap.rev().skip(shared_rings).map(|(r, y)| (r, -y))).collect();
    lathe(&rings, half_height + radius, sides)
}

/// The surface through `rings`, each a radius and a height, from the top down, closed at y = ±`pole`.
fn lathe(rings: &[(f32, f32)], pole: f32, sides: u32) -> Tessellation {
    let circle = |&(radius, y): &(f32, f32)| {
        (0..sides).map(move |step| turn(step, sides)).map(move |(sin, cos)| Vec3::new(radius * sin, y, radius * cos))
    };
    let vertices = rings.iter().flat_map(circle).chain([Vec3::Y * pole, Vec3::Y * -pole]).collect();
    let top = rings.len() as u32 * sides;
    let last_ring = top - sides;
    let mut triangles = Vec::new();
    for (a, b) in (0..sides).map(|side| (side, (side + 1) % sides)) {
        triangles.extend([[top, a, b], [top + 1, last_ring + b, last_ring + a]]);
        for (a, b) in (0..last_ring).step_by(sides as usize).map(|ring| (ring + a, ring + b)) {
            triangles.extend([[a, a + sides, b + sides], [a, b + sides, b]]);
        }
    }
    (vertices, triangles)
}
