//! Convex polyhedra.

mod faces;
mod quickhull;

use super::mass::Solid;
use super::summary::ShapeSummary;
use super::triangle::area_vector;
use super::{Geometry, MIN_SIZE, Shape, check_points};
use crate::base::error::{Error, Result, check};
use crate::base::math::{Aabb, Mat3, Plane, Vec3};
use crate::base::simd::{F8, LANES, Real, StandardFloats};
pub(crate) use quickhull::Polytope;

/// A convex polyhedron with its coplanar faces merged. Each list of blocks is padded by repeating its last item.
pub(crate) struct Hull {
    pub vertices: Vec<Vec3>,
    pub vertex_blocks: Vec<Vec3<F8>>,
    /// One for each face, pointing out.
    pub planes: Vec<Plane>,
    pub plane_blocks: Vec<PlaneBlock>,
    pub edges: Vec<HullEdge>,
    pub edge_blocks: Vec<EdgeBlock>,
    /// The vertices of every face in turn.
    corners: Vec<u8>,
    /// Where each face starts in `corners`, and where the last ends.
    face_starts: Vec<u16>,
    /// The same for [`Hull::faces_like`].
    like_faces: Vec<u16>,
    like_starts: Vec<u16>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct HullEdge {
    pub vertices: [u8; 2],
    /// The first has the edge running from its first vertex to its second.
    pub faces: [u16; 2],
}

#[derive(Clone, Copy, Default)]
pub(crate) struct PlaneBlock {
    pub normal: Vec3<F8>,
    pub offset: F8,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct EdgeBlock {
    /// The first vertex.
    pub start: Vec3<F8>,
    /// From the first vertex to the second.
    pub direction: Vec3<F8>,
    /// Those of the two faces.
    pub normals: [Vec3<F8>; 2],
}

impl Shape {
    /// The most vertices that a hull has.
    pub const MAX_HULL_VERTICES: usize = 255;

    /// The convex hull of `points`, which must not lie in one plane. Past 255 vertices, the least prominent are left
    /// out.
    pub fn hull(points: &[Vec3]) -> Result<Self> {
        Self::hull_with_limit(points, Self::MAX_HULL_VERTICES)
    }

    /// The convex hull of the `max_vertices` most prominent of `points`, from 4 to 255.
    pub fn hull_with_limit(points: &[Vec3], max_vertices: usize) -> Result<Self> {
        let _floats = StandardFloats::enter();
        check::between("max_vertices", max_vertices, 4, Self::MAX_HULL_VERTICES)?;
        check_points("points", points)?;
        let polytope = faces::without_flat_vertices(Polytope::around(points, max_vertices)?);
        let faces = faces::merge_coplanar(&polytope);
        Ok(Self::new(Geometry::Hull(Hull::new(polytope.vertices, &faces))))
    }
}

impl Hull {
    /// Counter-clockwise from outside, with corners numbered as by [`Vec3::octant`].
    pub const CUBOID_FACES: [[u8; 4]; 6] =
        [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];

    /// Vertex i is on the positive side of axis k if bit k of i is set. The faces are -x, +x, -y, +y, -z, +z.
    pub fn cuboid(half_extents: Vec3) -> Self {
        Self::new((0..8).map(|corner| half_extents.scaled(Vec3::octant(corner))).collect(), &Self::CUBOID_FACES)
    }

    /// From the vertices and faces of another, if they make a closed solid.
    pub(super) fn with_faces(vertices: Vec<Vec3>, faces: &[Vec<u8>]) -> Result<Shape> {
        check::between("the number of vertices", vertices.len(), 4, Shape::MAX_HULL_VERTICES)?;
        check_points("vertices", &vertices)?;
        let mut sides: Vec<[u8; 2]> =
            faces.iter().flat_map(|face| (0..face.len()).map(|at| [face[at], face[(at + 1) % face.len()]])).collect();
        sides.sort_unstable();
        let has_twin = |&[from, to]: &[u8; 2]| {
            from != to && usize::from(from) < vertices.len() && sides.binary_search(&[to, from]).is_ok()
        };
        let is_closed = faces.iter().all(|face| (3..=vertices.len()).contains(&face.len()))
            && sides.len() <= 6 * vertices.len()
            && sides.windows(2).all(|pair| pair[0] != pair[1])
            && sides.iter().all(has_twin);
        let shape = (is_closed && faces.len() >= 4).then(|| Shape::new(Geometry::Hull(Self::new(vertices, faces))));
        let is_solid = |shape: &Shape| {
            let has_normals =
                shape.as_hull().is_some_and(|hull| hull.planes.iter().all(|plane| plane.normal.length_squared() > 0.5));
            has_normals && shape.volume() > 0.0 && shape.inner_radius() > 0.0
        };
        shape.filter(is_solid).ok_or_else(|| Error::invalid("the hull's faces enclose no solid"))
    }

    fn new(vertices: Vec<Vec3>, faces: &[impl AsRef<[u8]>]) -> Self {
        let (mut corners, mut face_starts, mut planes) = (Vec::new(), vec![0], Vec::with_capacity(faces.len()));
        for face in faces {
            corners.extend_from_slice(face.as_ref());
            face_starts.push(corners.len() as u16);
            planes.push(face_plane(&vertices, face.as_ref()));
        }
        let edges = pair_edges(faces);
        let vertex_blocks = blocks(&vertices, |block: &mut Vec3<F8>, lane, &vertex| block.set_lane(lane, vertex));
        let plane_blocks = blocks(&planes, |block: &mut PlaneBlock, lane, plane| {
            block.normal.set_lane(lane, plane.normal);
            block.offset.0[lane] = plane.offset;
        });
        let edge_blocks = blocks(&edges, |block: &mut EdgeBlock, lane, edge| {
            let [start, end] = edge.vertices.map(|vertex| vertices[usize::from(vertex)]);
            block.start.set_lane(lane, start);
            block.direction.set_lane(lane, end - start);
            for side in 0..2 {
                block.normals[side].set_lane(lane, planes[usize::from(edge.faces[side])].normal);
            }
        });
        let (like_faces, like_starts) = like_faces(&planes);
        Self {
            vertices,
            vertex_blocks,
            planes,
            plane_blocks,
            edges,
            edge_blocks,
            corners,
            face_starts,
            like_faces,
            like_starts,
        }
    }

    /// The vertices of a face, counter-clockwise from outside.
    #[inline(always)]
    pub fn face(&self, face: usize) -> &[u8] {
        &self.corners[self.face_starts[face].into()..self.face_starts[face + 1].into()]
    }

    /// A face, and those that are so nearly flush with it that a body rests on them as on one.
    #[inline(always)]
    pub fn faces_like(&self, face: usize) -> &[u16] {
        &self.like_faces[self.like_starts[face].into()..self.like_starts[face + 1].into()]
    }

    /// Every face as a fan of triangles.
    pub fn triangles(&self) -> impl Iterator<Item = [u8; 3]> {
        (0..self.planes.len()).flat_map(|face| fan(self.face(face)))
    }

    /// This hull under an invertible linear map, which may mirror it.
    pub(super) fn mapped(&self, map: Mat3) -> Result<Shape> {
        let mut faces: Vec<_> = (0..self.planes.len()).map(|face| self.face(face).to_vec()).collect();
        if map.x.cross(map.y).dot(map.z) < 0.0 {
            faces.iter_mut().for_each(|face| face.reverse());
        }
        let shape =
            Shape::new(Geometry::Hull(Self::new(self.vertices.iter().map(|&vertex| map * vertex).collect(), &faces)));
        if shape.inner_radius() <= (f32::EPSILON * shape.outer_radius()).at_least(0.01 * MIN_SIZE) {
            return Err(Error::invalid("the scale flattens a hull, which needs a volume"));
        }
        Ok(shape)
    }

    pub(super) fn summary(&self) -> ShapeSummary {
        let corners = self.triangles().map(|triangle| triangle.map(|vertex| self.vertices[usize::from(vertex)]));
        let solid = Solid::enclosed(self.vertices[0], corners);
        let depths = self.planes.iter().map(|plane| -plane.height(solid.centroid));
        ShapeSummary {
            bounds: Aabb::enclosing(self.vertices.iter().copied()),
            outer_radius: self.vertices.iter().map(|vertex| vertex.length()).fold(0.0, f32::at_least),
            inner_radius: depths.fold(f32::INFINITY, f32::at_most).at_least(0.0),
            solid,
        }
    }
}

fn fan(face: &[u8]) -> impl Iterator<Item = [u8; 3]> {
    face[1..].windows(2).map(|pair| [face[0], pair[0], pair[1]])
}

/// The plane along the face's mean normal that has no vertex of the hull above it.
fn face_plane(vertices: &[Vec3], face: &[u8]) -> Plane {
    let area = |triangle: [u8; 3]| area_vector(triangle.map(|vertex| vertices[usize::from(vertex)].to_f64()));
    let normal = fan(face).map(area).fold(Vec3::zero(), |sum, area| sum + area).normalized().to_f32();
    Plane { normal, offset: vertices.iter().map(|&vertex| normal.dot(vertex)).fold(f32::MIN, f32::at_least) }
}

/// In radians, 5°: normals that differ by less belong to one smooth surface.
pub(crate) const SMOOTH_ANGLE: f32 = 0.0873;

fn like_faces(planes: &[Plane]) -> (Vec<u16>, Vec<u16>) {
    /// How many faces of least angle are taken.
    const MOST_FACES: usize = 8;
    let (mut faces, mut starts) = (Vec::<u16>::new(), vec![0]);
    for (own, plane) in planes.iter().enumerate() {
        let (first, turn) =
            (faces.len(), |face: u16| (planes[usize::from(face)].normal - plane.normal).length_squared());
        faces.push(own as u16);
        faces.extend(
            (0..planes.len() as u16).filter(|&face| face != own as u16 && turn(face) < SMOOTH_ANGLE * SMOOTH_ANGLE),
        );
        faces[first + 1..].sort_by(|&a, &b| turn(a).total_cmp(&turn(b)));
        faces.truncate(first + MOST_FACES);
        starts.push(faces.len() as u16);
    }
    (faces, starts)
}

fn pair_edges(faces: &[impl AsRef<[u8]>]) -> Vec<HullEdge> {
    let mut sides = Vec::with_capacity(4 * faces.len());
    for (index, face) in faces.iter().map(AsRef::as_ref).enumerate() {
        for (i, &from) in face.iter().enumerate() {
            let to = face[(i + 1) % face.len()];
            sides.push(([from.min(to), from.max(to)], from > to, index as u16));
        }
    }
    sides.sort_unstable();
    sides.chunks_exact(2).map(|pair| HullEdge { vertices: pair[0].0, faces: [pair[0].2, pair[1].2] }).collect()
}

fn blocks<T, B: Default>(items: &[T], set_lane: impl Fn(&mut B, usize, &T)) -> Vec<B> {
    let pack = |chunk: &[T]| {
        let mut block = B::default();
        (0..LANES).for_each(|lane| set_lane(&mut block, lane, &chunk[lane.min(chunk.len() - 1)]));
        block
    };
    items.chunks(LANES).map(pack).collect()
}
