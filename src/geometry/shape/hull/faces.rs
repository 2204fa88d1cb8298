//! Turns a polytope's triangles into the faces that its author meant.

use super::Polytope;
use crate::base::math::Vec3;
use crate::geometry::shape::nearest::distance_squared;
use crate::geometry::shape::triangle::area_vector;

/// Triangles more than 2.5° apart stay apart however small they are.
const LEAST_MERGED_COSINE: f64 = 0.999;

/// Drops the vertices that rounding has lifted out of an edge or a face.
pub(super) fn without_flat_vertices(mut polytope: Polytope) -> Polytope {
    loop {
        let kept = prominent_vertices(&polytope);
        if kept.len() == polytope.vertices.len() {
            return polytope;
        }
        match Polytope::around(&kept, kept.len()) {
            Ok(simpler) => polytope = simpler,
            Err(_) => return polytope,
        }
    }
}

/// The vertices, less some flat ones. No two of those are neighbours, as each may be flat only thanks to the other.
fn prominent_vertices(polytope: &Polytope) -> Vec<Vec3> {
    let count = polytope.vertices.len();
    let (mut rings, mut outward) = (vec![Vec::new(); count], vec![Vec3::zero(); count]);
    for (triangle, vertices) in polytope.triangles.iter().enumerate() {
        let corners = polytope.corners(triangle).map(Vec3::to_f64);
        let normal = area_vector(corners).normalized();
        for i in 0..3 {
            let [u, v] = [1, 2].map(|step| (corners[(i + step) % 3] - corners[i]).normalized());
            rings[vertices[i]].push(vertices[(i + 1) % 3]);
            outward[vertices[i]] += normal * (u - v).length();
        }
    }
    let mut is_dropped = vec![false; count];
    for vertex in 0..count {
        let origin = polytope.vertices[vertex].to_f64();
        let ring: Vec<_> = rings[vertex].iter().map(|&other| polytope.vertices[other].to_f64() - origin).collect();
        is_dropped[vertex] = rings[vertex].iter().all(|&other| !is_dropped[other])
            && reaches_origin(&ring, outward[vertex].normalized(), polytope.tolerance.into());
    }
    polytope.vertices.iter().zip(is_dropped).filter(|(_, is_dropped)| !is_dropped).map(|(&vertex, _)| vertex).collect()
}

/// Whether the hull of `ring` comes within `tolerance` of the origin, which lies outside it, roughly along `outward`.
fn reaches_origin(ring: &[Vec3<f64>], outward: Vec3<f64>, tolerance: f64) -> bool {
    if ring.iter().all(|point| point.dot(outward) < -tolerance) {
        return false;
    }
    let is_near = |corners| distance_squared(Vec3::zero(), corners) <= tolerance * tolerance;
    (2..ring.len()).any(|i| (1..i).any(|j| (0..j).any(|k| is_near([ring[i], ring[j], ring[k]]))))
}

/// Grows each face from its largest triangle, for as long as it stays flat and convex.
pub(super) fn merge_coplanar(polytope: &Polytope) -> Vec<Vec<u8>> {
    let area = |triangle| area_vector(polytope.corners(triangle).map(Vec3::to_f64));
    let areas: Vec<_> = (0..polytope.triangles.len()).map(area).collect();
    let mut seeds: Vec<_> = (0..areas.len()).collect();
    seeds.sort_by(|&a, &b| areas[b].length_squared().total_cmp(&areas[a].length_squared()));
    let mut is_taken = vec![false; areas.len()];
    let grow = |seed: usize| (!is_taken[seed]).then(|| grow_face(polytope, &areas, seed, &mut is_taken));
    seeds.into_iter().filter_map(grow).collect()
}

fn grow_face(polytope: &Polytope, areas: &[Vec3<f64>], seed: usize, is_taken: &mut [bool]) -> Vec<u8> {
    let point = |vertex: usize| polytope.vertices[vertex].to_f64();
    let (origin, normal) = (point(polytope.triangles[seed][0]), areas[seed].normalized());
    let turns_left = |corners: [usize; 3]| area_vector(corners.map(point)).dot(normal) > 0.0;
    // Each vertex of the outline, with the triangle beyond the edge that starts there.
    let mut outline: Vec<_> = polytope.triangles[seed].into_iter().zip(polytope.neighbors[seed]).collect();
    is_taken[seed] = true;
    let mut edge = 0;
    while let Some(&(from, beyond)) = outline.get(edge) {
        let vertex = |step: usize| outline[(edge + step) % outline.len()].0;
        let at = polytope.triangles[beyond].iter().position(|&corner| corner == from).unwrap_or(0);
        let tip = polytope.triangles[beyond][(at + 1) % 3];
        let joins = !is_taken[beyond]
            && normal.dot(point(tip) - origin).abs() <= polytope.tolerance.into()
            && normal.dot(areas[beyond].normalized()) >= LEAST_MERGED_COSINE
            && outline.iter().all(|&(vertex, _)| vertex != tip)
            && turns_left([vertex(outline.len() - 1), from, tip])
            && turns_left([tip, vertex(1), vertex(2)]);
        if joins {
            is_taken[beyond] = true;
            outline[edge].1 = polytope.neighbors[beyond][at];
            outline.insert(edge + 1, (tip, polytope.neighbors[beyond][(at + 1) % 3]));
        } else {
            edge += 1;
        }
    }
    outline.into_iter().map(|(vertex, _)| vertex as u8).collect()
}
