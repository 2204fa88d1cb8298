//! How far a point is from a mesh, and whether it is inside, even if the mesh has holes or overlaps itself.

use crate::error::Result;
use crate::math::{Aabb, Vec3};
use crate::shape::{Shape, Surface, distance_squared};
use crate::simd::{Backend, Lanes, Real, with_lanes};

/// A point is inside if this many of the six rays along the axes say so. Two may then escape through holes.
pub(super) const MAJORITY: u8 = 4;

pub(super) struct Probe {
    mesh: Shape,
    /// Whether fronts can be trusted to tell entering from leaving.
    is_oriented: bool,
}

/// Where a line along an axis passes through the mesh.
#[derive(Default)]
pub(super) struct Line {
    /// The coordinate along the axis, and 1 or -1 for the way the triangle faces.
    crossings: Vec<(f32, i32)>,
    is_oriented: bool,
}

impl Probe {
    pub fn new(vertices: &[Vec3], triangles: &[[u32; 3]]) -> Result<Self> {
        let mesh = Shape::mesh(vertices, triangles)?;
        Ok(Self { is_oriented: mesh.mesh_report().is_some_and(|report| report.inverted_edges == 0), mesh })
    }

    pub fn bounds(&self) -> Aabb {
        self.mesh.bounds()
    }

    fn surface(&self) -> Surface<'_> {
        self.mesh.as_surface().expect("a mesh is a surface")
    }

    /// The distance to the mesh, or `limit` if that is less.
    pub fn distance(&self, point: Vec3, limit: f32) -> f32 {
        with_lanes!(Backend::best(), F => distance::<F>(self.surface(), point, limit))
    }

    pub fn contains(&self, point: Vec3) -> bool {
        let votes = |axis: usize| self.line(point, axis).votes(point[axis]);
        let first_two = votes(0) + votes(1);
        first_two >= MAJORITY || (first_two + 2 >= MAJORITY && first_two + votes(2) >= MAJORITY)
    }

    pub fn line(&self, point: Vec3, axis: usize) -> Line {
        let (mut bounds, mut crossings) = (Aabb::new(point, point), Vec::new());
        (bounds.min[axis], bounds.max[axis]) = (self.bounds().min[axis], self.bounds().max[axis]);
        let visit = |triangle: &crate::shape::Triangle| crossings.extend(crossing(triangle.vertices, point, axis));
        with_lanes!(Backend::best(), F => self.surface().for_each_triangle::<F>(&bounds, visit));
        Line { crossings, is_oriented: self.is_oriented }
    }
}

impl Line {
    /// How many of the two rays from this coordinate find that they began inside.
    pub fn votes(&self, coordinate: f32) -> u8 {
        let mut windings = [0, 0];
        self.crossings.iter().for_each(|&(at, facing)| windings[usize::from(at > coordinate)] += facing);
        windings
            .into_iter()
            .map(|winding| u8::from(if self.is_oriented { winding != 0 } else { winding % 2 != 0 }))
            .sum()
    }
}

#[inline(always)]
fn distance<F: Lanes>(surface: Surface, point: Vec3, mut least: f32) -> f32 {
    surface.nearest::<F>(
        point,
        least,
        #[inline(always)]
        |leaf, _| {
            least =
                distance_squared(Vec3::broadcast(point), surface.leaf_corners::<F>(leaf)).least().sqrt().at_most(least);
            least
        },
    );
    least
}

/// A line that meets an edge exactly is moved aside, the same way for every triangle, so it crosses just one of the two.
fn crossing(corners: [Vec3; 3], point: Vec3, axis: usize) -> Option<(f32, i32)> {
    let (u, v) = ((axis + 1) % 3, (axis + 2) % 3);
    let corners = corners.map(|corner| corner.to_f64() - point.to_f64());
    let edges = [(1, 2), (2, 0), (0, 1)].map(|(from, to)| (corners[from], corners[to]));
    let weights = Vec3::from(edges.map(|(a, b)| a[u] * b[v] - a[v] * b[u]));
    let is_left = |i: usize| (weights[i], edges[i].0[v], edges[i].1[u]) > (0.0, edges[i].1[v], edges[i].0[u]);
    let area = weights.x + weights.y + weights.z;
    let offset = weights.dot(corners.map(|corner| corner[axis]).into()) / area;
    (is_left(0) == is_left(1) && is_left(1) == is_left(2) && area != 0.0)
        .then(|| (point[axis] + offset as f32, area.signum() as i32))
}
