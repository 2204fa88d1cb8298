//! Pairs up the edges of a mesh.

use super::MeshReport;
use super::leaf::LeafTriangle;
use crate::base::error::Result;
use crate::geometry::shape::try_filled;

/// One triangle's use of an edge, listed under the edge's lower vertex.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct HalfEdge {
    higher_vertex: u32,
    runs_down: bool,
}

pub(super) fn count_faults(faces: &[LeafTriangle], vertex_count: usize, report: &mut MeshReport) -> Result<()> {
    let (mut sides, ends) = sides_by_vertex(faces, vertex_count)?;
    let mut start = 0;
    report.is_closed = true;
    for end in ends {
        let around = &mut sides[start..end as usize];
        around.sort_unstable();
        for shared in around.chunk_by(|a, b| a.higher_vertex == b.higher_vertex) {
            let is_balanced = 2 * shared.iter().filter(|side| side.runs_down).count() == shared.len();
            report.is_closed &= is_balanced;
            report.open_edges += u32::from(shared.len() == 1);
            report.inverted_edges += u32::from(shared.len() == 2 && !is_balanced);
            report.non_manifold_edges += u32::from(shared.len() > 2);
        }
        start = end as usize;
    }
    Ok(())
}

/// A counting sort. Also returns where each vertex's sides end.
fn sides_by_vertex(faces: &[LeafTriangle], vertex_count: usize) -> Result<(Vec<HalfEdge>, Vec<u32>)> {
    let edges = |face: &LeafTriangle| [0, 1, 2].map(|edge| (face.vertices[edge], face.vertices[(edge + 1) % 3]));
    let mut cursors = try_filled(0u32, vertex_count)?;
    faces.iter().flat_map(edges).for_each(|(from, to)| cursors[from.min(to) as usize] += 1);
    cursors.iter_mut().fold(0, |start, cursor| start + core::mem::replace(cursor, start));
    let mut sides = try_filled(HalfEdge::default(), 3 * faces.len())?;
    for (from, to) in faces.iter().flat_map(edges) {
        let cursor = &mut cursors[from.min(to) as usize];
        sides[*cursor as usize] = HalfEdge { higher_vertex: from.max(to), runs_down: from > to };
        *cursor += 1;
    }
    Ok((sides, cursors))
}
