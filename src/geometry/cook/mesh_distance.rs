//! How far a point is from a mesh, and whether it is inside, even if the mesh has holes or overlaps itself.

use super::for_each_triangle;
use crate::base::error::Result;
use crate::base::id::UnionFind;
use crate::base::math::{Aabb, Vec3};
use crate::base::simd::{Backend, Lanes, Real, with_lanes};
use crate::geometry::shape::{Shape, Surface, Triangle, distance_squared, rim_edges};

pub(super) struct MeshDistance {
    mesh: Shape,
    /// The same with a lid on each hole.
    closed: Shape,
    /// Whether fronts can be trusted to tell entering from leaving.
    is_oriented: bool,
}

/// Where a line along an axis passes through the mesh. It may slip through a sliver, so lines along all axes vote.
pub(super) struct AxisCrossings {
    /// The coordinate along the axis, and 1 or -1 for the way the triangle faces.
    crossings: Vec<(f32, i32)>,
    is_oriented: bool,
}

impl MeshDistance {
    /// The vertices are welded.
    pub fn new(vertices: &[Vec3], triangles: &[[u32; 3]]) -> Result<Self> {
        let mesh = Shape::mesh(vertices, triangles)?;
        let is_oriented = mesh.mesh_report().is_some_and(|report| report.inverted_edges == 0);
        let rims = rim_edges(triangles, is_oriented);
        let closed = if rims.is_empty() { mesh.clone() } else { with_lids(vertices, triangles, &rims)? };
        Ok(Self { mesh, closed, is_oriented })
    }

    pub fn bounds(&self) -> Aabb {
        self.mesh.bounds()
    }

    /// The distance to the mesh, or `limit` if that is less.
    pub fn distance(&self, point: Vec3, limit: f32) -> f32 {
        distance_to(&self.mesh, point, limit)
    }

    /// The distance to the mesh or the nearest lid.
    pub fn distance_with_lids(&self, point: Vec3) -> f32 {
        distance_to(&self.closed, point, f32::INFINITY)
    }

    pub fn contains(&self, point: Vec3) -> bool {
        let [x, y] = [0, 1].map(|axis| self.line(point, axis).is_inside(point[axis]));
        if x == y { x } else { self.line(point, 2).is_inside(point.z) }
    }

    pub fn line(&self, point: Vec3, axis: usize) -> AxisCrossings {
        let (mut bounds, mut crossings) = (Aabb::new(point, point), Vec::new());
        (bounds.min[axis], bounds.max[axis]) = (self.bounds().min[axis], self.bounds().max[axis]);
        let mut visit = |triangle: &Triangle| crossings.extend(crossing(triangle.vertices, point, axis));
        for_each_triangle(surface(&self.closed), &bounds, &mut visit);
        AxisCrossings { crossings, is_oriented: self.is_oriented }
    }
}

impl AxisCrossings {
    /// Whether the rays both ways from this coordinate find that they began inside.
    pub fn is_inside(&self, coordinate: f32) -> bool {
        let mut windings = [0, 0];
        self.crossings.iter().for_each(|&(at, facing)| windings[usize::from(at > coordinate)] += facing);
        windings.into_iter().all(|winding| if self.is_oriented { winding != 0 } else { winding % 2 != 0 })
    }
}

fn surface(mesh: &Shape) -> Surface<'_> {
    mesh.as_surface().expect("a mesh is a surface")
}

/// Joins each connected set of rim edges to its middle.
fn with_lids(vertices: &[Vec3], triangles: &[[u32; 3]], rims: &[[u32; 2]]) -> Result<Shape> {
    let mut joined = UnionFind::new(vertices.len());
    rims.iter().for_each(|&[a, b]| joined.join(a as usize, b as usize));
    let mut holes: Vec<_> = rims.iter().map(|&edge| (joined.root(edge[0] as usize), edge)).collect();
    holes.sort_unstable();
    let (mut vertices, mut triangles) = (vertices.to_vec(), triangles.to_vec());
    for hole in holes.chunk_by(|a, b| a.0 == b.0) {
        let sum = hole
            .iter()
            .flat_map(|(_, edge)| edge)
            .fold(Vec3::zero(), |sum, &end| sum + vertices[end as usize].to_f64());
        triangles.extend(hole.iter().map(|&(_, [a, b])| [b, a, vertices.len() as u32]));
        vertices.push((sum / (2 * hole.len()) as f64).to_f32());
    }
    Shape::mesh(&vertices, &triangles)
}

fn distance_to(mesh: &Shape, point: Vec3, limit: f32) -> f32 {
    with_lanes!(Backend::best(), F => distance::<F>(surface(mesh), point, limit))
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

/// A line that meets an edge exactly is moved aside, the same way for every triangle, so it crosses just one of the
/// two.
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
