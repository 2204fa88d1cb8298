//! Covers the holes of a surface.

use crate::base::math::{Position, Vec3};
use std::collections::BTreeMap;

/// Triangles that fan the rim of each hole to a new vertex in its middle.
pub(crate) fn lids(vertices: &mut Vec<Vec3>, triangles: &[[u32; 3]]) -> Vec<[u32; 3]> {
    let mut lids = Vec::new();
    for rim in loops(rim_edges(triangles)) {
        let sum = rim.iter().fold(Position::ORIGIN, |sum, &vertex| sum.offset(vertices[vertex as usize]));
        lids.extend((0..rim.len()).map(|i| [rim[(i + 1) % rim.len()], rim[i], vertices.len() as u32]));
        vertices.push((sum / rim.len() as f64).to_f32());
    }
    lids
}

/// The edges that no other cancels by running the other way.
fn rim_edges(triangles: &[[u32; 3]]) -> Vec<[u32; 2]> {
    let mut edges: Vec<_> = triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]).collect();
    let ends = |&[a, b]: &[u32; 2]| [a.min(b), a.max(b)];
    edges.sort_unstable_by_key(|edge| (ends(edge), *edge));
    let surplus = |shared: &[[u32; 2]]| {
        let rising = shared.partition_point(|[a, b]| a < b);
        let falling = shared.len() - rising;
        core::iter::repeat_n(shared[if rising > falling { 0 } else { shared.len() - 1 }], rising.abs_diff(falling))
    };
    edges.chunk_by(|a, b| ends(a) == ends(b)).flat_map(surplus).collect()
}

/// Cuts edges, of which as many enter each vertex as leave it, into loops that pass no vertex twice. So a crack that
/// touches the rim of a deck stays a hole of its own.
fn loops(edges: Vec<[u32; 2]>) -> Vec<Vec<u32>> {
    let mut exits = BTreeMap::<u32, Vec<u32>>::new();
    edges.iter().for_each(|&[from, to]| exits.entry(from).or_default().push(to));
    let (mut loops, mut path, mut places) = (Vec::new(), Vec::new(), BTreeMap::new());
    for [mut vertex, _] in edges {
        while let Some(next) = exits.get_mut(&vertex).and_then(Vec::pop) {
            places.insert(vertex, path.len());
            path.push(vertex);
            if let Some(&place) = places.get(&next) {
                path[place..].iter().for_each(|passed| _ = places.remove(passed));
                loops.push(path.split_off(place));
            }
            vertex = next;
        }
    }
    loops
}
