//! Finds the vertices that are one point in all but rounding.

use crate::base::error::Result;
use crate::base::math::Vec3;
use crate::geometry::shape::try_filled;

/// The side of a cell, in weld distances. Most points are then far enough from its walls to look in no other.
const CELL: f64 = 16.0;
const NONE: u32 = u32::MAX;

/// For each vertex, an earlier one within `distance` that stands for it, or else itself. No vertex moves farther.
pub(super) fn representatives(vertices: &[Vec3], distance: f32) -> Result<Vec<u32>> {
    let mut table = VertexGrid::new(vertices.len(), distance)?;
    let mut chosen = try_filled(NONE, vertices.len())?;
    for (index, &vertex) in (0..).zip(vertices) {
        let is_near = |other: u32| (vertices[other as usize] - vertex).length_squared() <= distance * distance;
        chosen[index as usize] = table.find(vertex, is_near).unwrap_or_else(|| table.insert(vertex, index));
    }
    Ok(chosen)
}

/// A hashed grid, each of whose buckets is a linked list of vertices.
struct VertexGrid {
    heads: Vec<u32>,
    next: Vec<u32>,
    cells_per_meter: f64,
}

impl VertexGrid {
    fn new(count: usize, distance: f32) -> Result<Self> {
        let (heads, next) = (try_filled(NONE, (2 * count).next_power_of_two())?, try_filled(NONE, count)?);
        Ok(Self { heads, next, cells_per_meter: 1.0 / (CELL * f64::from(distance)) })
    }

    /// The cell of the point that is `shift` cells along every axis from `vertex`.
    fn cell(&self, vertex: Vec3, shift: f64) -> [i64; 3] {
        // Keeps every value positive, so that truncation is a floor, and puts zero in the middle of a cell.
        const OFFSET: f64 = (1u64 << 32) as f64 + 0.5;
        vertex.to_array().map(|coordinate| (f64::from(coordinate) * self.cells_per_meter + shift + OFFSET) as i64)
    }

    fn bucket(&self, cell: [i64; 3]) -> usize {
        let mix = |hash: u64, part: i64| (hash.rotate_left(29) ^ part as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        (cell.into_iter().fold(0, mix) >> 32) as usize & (self.heads.len() - 1)
    }

    fn find(&self, vertex: Vec3, is_near: impl Fn(u32) -> bool) -> Option<u32> {
        let (low, high) = (self.cell(vertex, -1.0 / CELL), self.cell(vertex, 1.0 / CELL));
        // The weld distance suits the vertices that triangles use. Another may be too far off to have a cell.
        if low.contains(&i64::MIN) || high.contains(&i64::MAX) {
            return None;
        }
        for x in low[0]..high[0] + 1 {
            for y in low[1]..high[1] + 1 {
                for z in low[2]..high[2] + 1 {
                    let mut other = self.heads[self.bucket([x, y, z])];
                    while other != NONE {
                        if is_near(other) {
                            return Some(other);
                        }
                        other = self.next[other as usize];
                    }
                }
            }
        }
        None
    }

    fn insert(&mut self, vertex: Vec3, index: u32) -> u32 {
        let bucket = self.bucket(self.cell(vertex, 0.0));
        self.next[index as usize] = core::mem::replace(&mut self.heads[bucket], index);
        index
    }
}
