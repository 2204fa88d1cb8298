//! Pairs up the edges of a mesh, and decides for each plain pair whether it is a crease.

use super::MeshReport;
use super::leaf::LeafTriangle;
use crate::base::error::Result;
use crate::base::math::Vec3;
use crate::geometry::shape::triangle::{BACK, FRONT, crease};
use crate::geometry::shape::try_filled;

/// One triangle's use of an edge, listed under the edge's lower vertex.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct HalfEdge {
    higher_vertex: u32,
    /// The face times eight, plus the edge's number in it times two, plus one if it runs downward.
    place: u32,
}

impl HalfEdge {
    fn face(self) -> usize {
        self.place as usize >> 3
    }

    fn edge(self) -> usize {
        self.place as usize >> 1 & 3
    }

    fn runs_down(self) -> bool {
        self.place & 1 == 1
    }
}

/// Makes active each edge that is a crease or has no single sound neighbour, and counts the mesh's faults.
pub(super) fn classify(faces: &mut [LeafTriangle], vertices: &[Vec3], gap: f32, report: &mut MeshReport) -> Result<()> {
    let (mut sides, ends) = sides_by_vertex(faces, vertices.len())?;
    let mut start = 0;
    report.is_closed = true;
    for end in ends {
        let around = &mut sides[start..end as usize];
        around.sort_unstable();
        for shared in around.chunk_by(|a, b| a.higher_vertex == b.higher_vertex) {
            let is_balanced = 2 * shared.iter().filter(|side| side.runs_down()).count() == shared.len();
            report.is_closed &= is_balanced;
            report.open_edges += u32::from(shared.len() == 1);
            report.inverted_edges += u32::from(shared.len() == 2 && !is_balanced);
            report.non_manifold_edges += u32::from(shared.len() > 2);
            let activity = match *shared {
                [a, b] if is_balanced && !faces[a.face()].is_sliver && !faces[b.face()].is_sliver => {
                    let (ours, theirs) = (faces[a.face()].vertices, faces[b.face()].vertices);
                    let corners = [
                        ours[a.edge()],
                        ours[(a.edge() + 1) % 3],
                        ours[(a.edge() + 2) % 3],
                        theirs[(b.edge() + 2) % 3],
                    ];
                    crease(corners.map(|vertex| vertices[vertex as usize]), gap)
                }
                _ => FRONT | BACK,
            };
            shared.iter().for_each(|side| faces[side.face()].active_edges |= activity << side.edge());
        }
        start = end as usize;
    }
    Ok(())
}

/// A counting sort. Also returns where each vertex's sides end.
fn sides_by_vertex(faces: &[LeafTriangle], vertex_count: usize) -> Result<(Vec<HalfEdge>, Vec<u32>)> {
    let edges =
        |face: &LeafTriangle| [0, 1, 2].map(|edge| (edge as u32, face.vertices[edge], face.vertices[(edge + 1) % 3]));
    let mut cursors = try_filled(0u32, vertex_count)?;
    faces.iter().flat_map(edges).for_each(|(_, from, to)| cursors[from.min(to) as usize] += 1);
    cursors.iter_mut().fold(0, |start, cursor| start + core::mem::replace(cursor, start));
    let mut sides = try_filled(HalfEdge::default(), 3 * faces.len())?;
    for (index, face) in (0..).zip(faces) {
        for (edge, from, to) in edges(face) {
            let cursor = &mut cursors[from.min(to) as usize];
            sides[*cursor as usize] =
                HalfEdge { higher_vertex: from.max(to), place: index << 3 | edge << 1 | u32::from(from > to) };
            *cursor += 1;
        }
    }
    Ok((sides, cursors))
}

/// The edges that no other cancels. If `is_oriented`, only one that runs the other way does.
pub(crate) fn rim_edges(triangles: &[[u32; 3]], is_oriented: bool) -> Vec<[u32; 2]> {
    let mut edges: Vec<_> =
        triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]).filter(|[a, b]| a != b).collect();
    let ends = |&[a, b]: &[u32; 2]| [a.min(b), a.max(b)];
    edges.sort_unstable_by_key(|edge| (ends(edge), *edge));
    let surplus = |shared: &[[u32; 2]]| {
        let rising = shared.partition_point(|[a, b]| a < b);
        let falling = shared.len() - rising;
        let count = if is_oriented { rising.abs_diff(falling) } else { shared.len() % 2 };
        core::iter::repeat_n(shared[if rising > falling { 0 } else { shared.len() - 1 }], count)
    };
    edges.chunk_by(|a, b| ends(a) == ends(b)).flat_map(surplus).collect()
}
