//! Tells the open edges that let water in from those that do not.

use super::enclosed::{EnclosedPart, Lid, Seal};
use super::mesh_distance::distance_to;
use super::shell::SKEW;
use crate::base::error::Result;
use crate::base::math::{Position, Vec3};
use crate::geometry::shape::{Shape, area_vector, corners_of};

/// As a share of the mesh's size: a narrower gap is a crack between patches, and holds water out.
const WIDEST_CRACK: f64 = 1e-4;

/// Sets each lid's seal. `given` are the triangles that the modeller drew.
pub(super) fn judge_lids(parts: &mut [EnclosedPart], vertices: &[Vec3], given: &[[u32; 3]]) -> Result<()> {
    let mut lids: Vec<_> = parts.iter_mut().flat_map(|part| &mut part.lids).collect();
    if lids.is_empty() {
        return Ok(());
    }
    let mesh = Shape::mesh(vertices, given)?;
    let crack = WIDEST_CRACK * f64::from(2.0 * mesh.bounds().half_extents().greatest());
    let corners = |&triangle: &[u32; 3]| corners_of(vertices, triangle).map(Vec3::to_f64);
    for lid in &mut lids {
        let [from, to, _] = corners(&lid.triangle);
        let twice_area = lid.exposed.iter().map(|piece| area_vector(corners(piece)).length()).sum::<f64>();
        lid.seal = if twice_area > crack * (to - from).length() { Seal::Open } else { Seal::Tight };
    }
    seal_cracks(&mut lids, vertices, crack);

    let is_on_mesh =
        |[a, b, c]: [Position; 3]| distance_to(&mesh, ((a + b + c) / 3.0).to_f32(), 2.0 * crack as f32) <= crack as f32;
    lids.sort_by_key(|lid| lid.triangle[2]);
    for hole in lids.chunk_by_mut(|a, b| a.triangle[2] == b.triangle[2]) {
        if hole.iter().any(|lid| lid.seal == Seal::Open)
            && hole.iter().flat_map(|lid| &lid.exposed).map(corners).all(is_on_mesh)
        {
            hole.iter_mut().for_each(|lid| lid.seal = Seal::OnFaces);
        }
    }
    Ok(())
}

/// An edge is one lip of a crack if another runs back past its middle.
fn seal_cracks(lids: &mut [&mut Lid], vertices: &[Vec3], crack: f64) {
    let ends = |lid: &Lid| [0, 1].map(|end| vertices[lid.triangle[end] as usize].to_f64());
    let middle = |lid: &Lid| (ends(lid)[0] + ends(lid)[1]) / 2.0;
    lids.sort_by(|a, b| middle(a).dot(SKEW).total_cmp(&middle(b).dot(SKEW)));
    for other in 0..lids.len() {
        let [from, to] = ends(lids[other]);
        let (along, half_span) = (to - from, (to - from).dot(SKEW).abs() / 2.0 + crack);
        let [first, last] = [-half_span, half_span].map(|span| {
            let end = middle(lids[other]).dot(SKEW) + span;
            lids.partition_point(|lid| middle(lid).dot(SKEW) < end)
        });
        for lid in lids[first..last].iter_mut().filter(|lid| lid.seal == Seal::Open) {
            let (offset, [start, end]) = (middle(lid) - from, ends(lid));
            let gap = offset - along * (offset.dot(along) / along.length_squared()).clamp(0.0, 1.0);
            if along.dot(end - start) < 0.0 && gap.length() <= crack {
                lid.seal = Seal::Tight;
            }
        }
    }
}
