//! Makes closed, outward shells of whatever triangles a modeller left: stray, repeated, two-sided, mirrored or open.

mod lids;
mod objects;
mod peel;
mod sheets;
#[cfg(test)]
mod tests;
mod union;

pub(crate) use lids::lids;
pub(crate) use union::{for_each_exposed, trim_to_union};

use crate::base::id::NONE;
use crate::base::math::{Position, Vec3};
use crate::geometry::shape::{Solid, area_vector, corners_of};

/// A triangle whose area is less than this share of the squares of two edges has none but for rounding.
const NEEDLE: f64 = 1e-6;
/// A shell encloses nothing if its mean thickness is less than this share of its size.
const LEAST_THICKNESS: f32 = 1e-6;
/// No edge or face is likely to lie square to it.
pub(super) const SKEW: Position = Position::new(0.607, 0.433, 0.666);

/// A closed surface, whose triangles are counter-clockwise from outside.
#[derive(Clone)]
pub(crate) struct Shell {
    /// The modeller's own come first, and then the lids of its holes.
    pub triangles: Vec<[u32; 3]>,
    pub modelled: usize,
    /// Negative if it was modelled facing inward.
    pub signed_volume: f32,
}

impl Shell {
    pub fn turn_over(&mut self) {
        self.triangles.iter_mut().for_each(|triangle| triangle.reverse());
    }

    pub fn encloses_anything(&self, vertices: &[Vec3]) -> bool {
        let area_of =
            |&triangle: &[u32; 3]| 0.5 * area_vector(corners_of(vertices, triangle).map(Vec3::to_f64)).length();
        let area = self.triangles.iter().map(area_of).sum::<f64>() as f32;
        self.signed_volume.abs() > LEAST_THICKNESS * area * area.sqrt()
    }
}

/// The vertices must be welded. Each lid adds one.
pub(crate) fn shells_of(vertices: &mut Vec<Vec3>, mut triangles: Vec<[u32; 3]>) -> Vec<Shell> {
    // Needles hold nothing, but would hide which triangles are neighbours.
    triangles.retain(|&triangle| has_area(vertices, triangle));
    // An object keeps a face that it shares with another.
    let (triangles, objects) = objects::in_objects(vertices, &triangles);
    let is_first = first_copies(&triangles, true);
    let kept = (0..triangles.len()).filter(|&t| is_first[t] || objects[t] != NONE);
    let (triangles, objects): (Vec<_>, Vec<_>) = kept.map(|t| (triangles[t], objects[t])).unzip();
    let groups = sheets::wound_groups(vertices, &triangles, &objects);
    let close = |mut triangles: Vec<[u32; 3]>| {
        let modelled = triangles.len();
        triangles.extend(lids(vertices, &triangles));
        let corners = triangles.iter().map(|&triangle| corners_of(vertices, triangle));
        let signed_volume = Solid::enclosed(vertices[triangles[0][0] as usize], corners).volume;
        let mut shell = Shell { triangles, modelled, signed_volume };
        if signed_volume < 0.0 {
            shell.turn_over();
        }
        shell
    };
    groups.into_iter().map(close).collect()
}

pub(super) fn has_area(vertices: &[Vec3], triangle: [u32; 3]) -> bool {
    let corners @ [a, b, c] = corners_of(vertices, triangle).map(Vec3::to_f64);
    area_vector(corners).length() > 2.0 * NEEDLE * ((b - a).length_squared() + (c - a).length_squared())
}

/// The same triangle, in the same turn.
pub(super) fn lowest_first([a, b, c]: [u32; 3]) -> [u32; 3] {
    [a, b, c].min([b, c, a]).min([c, a, b])
}

/// For each triangle, whether no earlier one has its corners: in the same turn, or `either_way`.
pub(super) fn first_copies(triangles: &[[u32; 3]], either_way: bool) -> Vec<bool> {
    let key = |&triangle: &[u32; 3]| {
        let [a, b, c] = lowest_first(triangle);
        if either_way { [a, b.min(c), b.max(c)] } else { [a, b, c] }
    };
    let mut keys: Vec<_> = triangles.iter().map(key).zip(0..).collect();
    keys.sort_unstable();
    let mut is_first = vec![false; triangles.len()];
    keys.chunk_by(|a, b| a.0 == b.0).for_each(|copies: &[(_, usize)]| is_first[copies[0].1] = true);
    is_first
}
