//! Collapses edges in order of quadric error (Garland and Heckbert, 1997), placing each new vertex so that the volume
//! stays as it was (Lindstrom and Turk, 1998).

use super::shell::first_copies;
use super::source;
use crate::base::error::{Result, check};
use crate::base::math::{Sym3, Vec3};
use crate::base::simd::{Real, StandardFloats};
use crate::geometry::shape::{MeshDef, Shape, area_vector};
use core::cmp::Reverse;
use smallvec::SmallVec;
use std::collections::BinaryHeap;

type PrecisePoint = Vec3<f64>;

/// How much more it costs to move a rim or a border between materials than a face.
const BORDER_WEIGHT: f64 = 100.0;
/// A pull toward the edge's middle, relative to that of the faces. It settles what they leave free, as on a plane.
const CENTERING: f64 = 1e-6;
/// A collapse may turn no triangle farther than this, about 75°.
const LEAST_TURN_COSINE: f64 = 0.25;
/// Triangles that leave an edge within this cosine, 10°, are the two sides of a sheet.
const FOLDED_COSINE: f64 = 0.985;
/// Triangles whose areas, as vectors, sum to less than this share of their sizes are those of a sheet too.
const CANCELLED: f64 = 0.01;
/// No collapse leaves more triangles around a vertex, which keeps them well shaped and each collapse cheap.
const MAX_FAN: usize = 24;

impl Shape {
    /// A mesh of this shape with at most `max_triangles`, and the same volume, rims and materials.
    ///
    /// It has more triangles if fewer would tear or fold it.
    pub fn simplified(&self, max_triangles: usize) -> Result<Self> {
        let _floats = StandardFloats::enter();
        check::between("max_triangles", max_triangles, 1, Self::MAX_TRIANGLES)?;
        let (vertices, triangles) = source(self)?;
        let surface = self.as_surface();
        let materials =
            surface.map(|surface| surface.triangles().iter().map(|triangle| triangle.material).collect::<Vec<_>>());
        let materials =
            materials.filter(|materials| materials.iter().any(|&material| material != 0)).unwrap_or_default();
        let (vertices, triangles, materials) = simplify(&vertices, triangles, &materials, max_triangles);
        let two_sided = surface.is_some_and(|surface| surface.two_sided());
        Self::mesh_with(&MeshDef { materials: &materials, two_sided, ..MeshDef::new(&vertices, &triangles) })
    }
}

/// `materials` may be empty. Vertices that are no longer used stay in the list.
pub(super) fn simplify(
    vertices: &[Vec3],
    triangles: Vec<[u32; 3]>,
    materials: &[u16],
    max_triangles: usize,
) -> (Vec<Vec3>, Vec<[u32; 3]>, Vec<u16>) {
    let origin = vertices[0].to_f64();
    let mut mesh = Collapser::new(vertices.iter().map(|vertex| vertex.to_f64() - origin), triangles, materials);
    // A collapse that was refused may become possible as its surroundings change.
    while mesh.count > max_triangles && mesh.collapse_cheapest_edges(max_triangles) {}
    let kept = || (0..mesh.triangles.len()).filter(|&triangle| !mesh.is_gone[triangle]);
    (
        mesh.vertices.iter().map(|vertex| (vertex.position + origin).to_f32()).collect(),
        kept().map(|triangle| mesh.triangles[triangle]).collect(),
        kept().filter_map(|triangle| materials.get(triangle).copied()).collect(),
    )
}

/// A weighted sum of squared distances from planes: pᵀ A p - 2 bᵀ p + c.
#[derive(Clone, Copy, Default)]
struct Quadric {
    a: Sym3<f64>,
    b: PrecisePoint,
    c: f64,
}

impl Quadric {
    fn plane(point: PrecisePoint, normal: PrecisePoint, weight: f64) -> Self {
        let offset = normal.dot(point);
        Self { a: Sym3::outer(normal) * weight, b: normal * (offset * weight), c: offset * offset * weight }
    }

    fn plus(self, other: Self) -> Self {
        Self { a: self.a + other.a, b: self.b + other.b, c: self.c + other.c }
    }

    fn at(&self, point: PrecisePoint) -> f64 {
        point.dot(self.a * point - self.b * 2.0) + self.c
    }
}

#[derive(Default)]
struct Vertex {
    position: PrecisePoint,
    quadric: Quadric,
    fan: SmallVec<[u32; 8]>,
    /// The number of the last collapse that moved or removed it.
    changed: u32,
    is_on_rim: bool,
}

struct Collapser {
    vertices: Vec<Vertex>,
    triangles: Vec<[u32; 3]>,
    is_gone: Vec<bool>,
    count: usize,
    collapses: u32,
}

impl Collapser {
    fn new(positions: impl Iterator<Item = PrecisePoint>, triangles: Vec<[u32; 3]>, materials: &[u16]) -> Self {
        let vertices = positions.map(|position| Vertex { position, ..Vertex::default() }).collect();
        let copies = triangles.iter().zip(first_copies(&triangles, false));
        let is_gone: Vec<_> = copies.map(|(&[a, b, c], is_first)| !is_first || a == b || b == c || c == a).collect();
        let kept: Vec<_> = (0..triangles.len() as u32).filter(|&triangle| !is_gone[triangle as usize]).collect();
        let mut mesh = Self { vertices, triangles, is_gone, count: kept.len(), collapses: 0 };
        for &triangle in &kept {
            mesh.triangles[triangle as usize]
                .iter()
                .for_each(|&vertex| mesh.vertices[vertex as usize].fan.push(triangle));
        }
        kept.into_iter().for_each(|triangle| mesh.add_planes(triangle, materials));
        mesh
    }

    /// Adds a triangle's plane to its vertices, and a fence along each of its edges that is a border.
    fn add_planes(&mut self, triangle: u32, materials: &[u16]) {
        let (ids, corners) = (self.triangles[triangle as usize], self.corners(triangle));
        let (normal, area) = (area_vector(corners).normalized(), area_vector(corners).length());
        for (i, j) in [(0, 1), (1, 2), (2, 0)] {
            let sides = self.sides([ids[i], ids[j]]);
            let is_rim = self.is_rim([ids[i], ids[j]]);
            let is_border =
                is_rim || sides.iter().any(|&side| materials.get(side as usize) != materials.get(triangle as usize));
            let edge = corners[j] - corners[i];
            let fence =
                Quadric::plane(corners[i], edge.cross(normal).normalized(), BORDER_WEIGHT * edge.length_squared());
            for end in [i, j] {
                let vertex = &mut self.vertices[ids[end] as usize];
                vertex.quadric = vertex.quadric.plus(Quadric::plane(corners[i], normal, area));
                vertex.quadric = if is_border { vertex.quadric.plus(fence) } else { vertex.quadric };
                vertex.is_on_rim |= is_rim;
            }
        }
    }

    fn vertex(&self, vertex: u32) -> &Vertex {
        &self.vertices[vertex as usize]
    }

    fn corners(&self, triangle: u32) -> [PrecisePoint; 3] {
        self.triangles[triangle as usize].map(|vertex| self.vertex(vertex).position)
    }

    fn uses(&self, triangle: u32, vertex: u32) -> bool {
        self.triangles[triangle as usize].contains(&vertex)
    }

    /// The triangles that have this edge.
    fn sides(&self, [a, b]: [u32; 2]) -> SmallVec<[u32; 4]> {
        let (a, b) = if self.vertex(a).fan.len() <= self.vertex(b).fan.len() { (a, b) } else { (b, a) };
        self.vertex(a).fan.iter().copied().filter(|&triangle| self.uses(triangle, b)).collect()
    }

    /// The corners that face this edge, each once.
    fn apexes(&self, edge: [u32; 2]) -> SmallVec<[u32; 4]> {
        let corners = self.sides(edge).into_iter().flat_map(|triangle| self.triangles[triangle as usize]);
        let mut apexes: SmallVec<_> = corners.filter(|corner| !edge.contains(corner)).collect();
        apexes.sort_unstable();
        apexes.dedup();
        apexes
    }

    /// Whether the surface ends at this edge: it is open, or turns straight back, as that of a two-sided sheet does.
    fn is_rim(&self, edge @ [a, b]: [u32; 2]) -> bool {
        let normal = |apex: u32| area_vector([a, b, apex].map(|id| self.vertex(id).position)).normalized();
        let apexes = self.apexes(edge);
        self.sides(edge).len() % 2 == 1
            || apexes.iter().all(|&apex| normal(apex).dot(normal(apexes[0])) >= FOLDED_COSINE)
    }

    /// The triangles that have either end of this edge, each once.
    fn around(&self, [a, b]: [u32; 2]) -> impl Iterator<Item = u32> {
        self.vertex(a)
            .fan
            .iter()
            .chain(self.vertex(b).fan.iter().filter(move |&&triangle| !self.uses(triangle, a)))
            .copied()
    }

    fn neighbors(&self, vertex: u32) -> SmallVec<[u32; 32]> {
        let mut all: SmallVec<_> =
            self.vertex(vertex).fan.iter().flat_map(|&triangle| self.triangles[triangle as usize]).collect();
        all.sort_unstable();
        all.dedup();
        all.retain(|other| *other != vertex);
        all
    }

    /// Where the edge would collapse to, and at what cost.
    fn plan(&self, edge: [u32; 2]) -> (PrecisePoint, f64) {
        let [a, b] = edge.map(|end| self.vertex(end));
        let (quadric, middle) = (a.quadric.plus(b.quadric), (a.position + b.position) * 0.5);
        let centering = CENTERING * quadric.a.diagonal().greatest();
        let inverse = (quadric.a + Sym3::uniform(centering)).inverse();
        let mut shift = inverse * (quadric.b - quadric.a * middle);
        // The triangles sweep out a volume of (area · shift - volume) / 6, which a step along `give` brings to zero.
        let whole_area = self.around(edge).map(|triangle| area_vector(self.corners(triangle)).length()).sum::<f64>();
        let (area, volume) = self
            .around(edge)
            .map(|triangle| self.corners(triangle))
            .fold((PrecisePoint::ORIGIN, 0.0), |sums, corners| {
                (sums.0 + area_vector(corners), sums.1 + area_vector(corners).dot(corners[0] - middle))
            });
        let give = inverse * area;
        let step = give * ((volume - area.dot(shift)) * area.dot(give).recip_or_zero());
        // Where fronts and backs cancel there is no volume to keep, and the step is one rounding over another.
        shift += step.masked(area.length() > CANCELLED * whole_area);
        let spread = shift.length_squared() + (a.position - b.position).length_squared();
        (middle + shift, quadric.at(middle + shift).at_least(0.0) + centering * spread)
    }

    fn is_safe(&self, edge @ [a, b]: [u32; 2], target: PrecisePoint) -> bool {
        let (sides, [ours, theirs]) = (self.apexes(edge).len(), edge.map(|end| self.neighbors(end)));
        let shared = ours.iter().filter(|vertex| theirs.contains(vertex)).count();
        let pinches = shared != sides || (self.vertex(a).is_on_rim && self.vertex(b).is_on_rim && !self.is_rim(edge));
        let stays_upright = |triangle: u32| {
            let moved = self.triangles[triangle as usize]
                .map(|id| if edge.contains(&id) { target } else { self.vertex(id).position });
            let (before, after) = (area_vector(self.corners(triangle)), area_vector(moved));
            (self.uses(triangle, a) && self.uses(triangle, b))
                || before.dot(after) >= LEAST_TURN_COSINE * before.length() * after.length()
        };
        // A lone triangle or tetrahedron has nothing left to give.
        let remaining_neighbors = ours.len() + theirs.len() - shared - 2;
        let reach = |id: &u32| (self.vertex(*id).position - self.vertex(a).position).length();
        let stays_near = (target - self.vertex(a).position).length()
            <= ours.iter().chain(&theirs).map(reach).fold(0.0, f64::at_least);
        sides > 0 && !pinches && stays_near && remaining_neighbors > sides && self.around(edge).all(stays_upright)
    }

    fn collapse(&mut self, edge @ [kept, gone]: [u32; 2], target: PrecisePoint) {
        for triangle in self.sides(edge) {
            self.triangles[triangle as usize]
                .iter()
                .for_each(|&id| self.vertices[id as usize].fan.retain(|other| *other != triangle));
            self.is_gone[triangle as usize] = true;
            self.count -= 1;
        }
        self.collapses += 1;
        let removed = core::mem::replace(
            &mut self.vertices[gone as usize],
            Vertex { changed: self.collapses, ..Vertex::default() },
        );
        for &triangle in &removed.fan {
            self.triangles[triangle as usize].iter_mut().filter(|id| **id == gone).for_each(|id| *id = kept);
        }
        let vertex = &mut self.vertices[kept as usize];
        (vertex.position, vertex.changed, vertex.quadric) =
            (target, self.collapses, vertex.quadric.plus(removed.quadric));
        vertex.is_on_rim |= removed.is_on_rim;
        vertex.fan.extend(removed.fan);
    }

    /// An entry of the queue, unless the edge has too many triangles around it.
    fn offer(&self, edge: [u32; 2]) -> Option<Reverse<(u32, [u32; 2], u32)>> {
        let is_small = edge.iter().map(|&end| self.vertex(end).fan.len()).sum::<usize>() <= MAX_FAN + 4;
        is_small.then(|| Reverse(((self.plan(edge).1 as f32).to_bits(), edge, self.collapses)))
    }

    /// Returns whether it collapsed any.
    fn collapse_cheapest_edges(&mut self, max_triangles: usize) -> bool {
        let edges = (0..self.vertices.len() as u32).flat_map(|a| self.neighbors(a).into_iter().map(move |b| [a, b]));
        let mut queue: BinaryHeap<_> = edges.filter(|[a, b]| a < b).filter_map(|edge| self.offer(edge)).collect();
        let before = self.collapses;
        while let Some(Reverse((_, edge, offered))) = queue.pop().filter(|_| self.count > max_triangles) {
            if edge.iter().all(|&end| self.vertex(end).changed <= offered) {
                let (target, _) = self.plan(edge);
                if self.is_safe(edge, target) {
                    self.collapse(edge, target);
                    queue.extend(self.neighbors(edge[0]).into_iter().filter_map(|other| self.offer([edge[0], other])));
                }
            }
        }
        self.collapses > before
    }
}
