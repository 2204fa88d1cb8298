//! Finer, coarser and reordered forms of a closed mesh, which are closed too.

use super::ClosedMesh;
use crate::base::math::{Aabb, Vec3};
use crate::base::simd::{LANES, Real};
use crate::geometry::cook::shell::lids;
use crate::geometry::shape::corners_of;
use std::collections::BTreeMap;

/// A simplified mesh has at most one vertex in each of these cells: more along its longest axis.
const CELLS: f32 = 3.0;
const LONG_CELLS: f32 = 5.0;
/// Clustering that keeps less than this share of the volume has lost the shape.
const LEAST_VOLUME: f32 = 0.25;
/// In radians: how far a long body usually tilts from lying flat.
const USUAL_TILT: f32 = 0.2;

impl ClosedMesh {
    /// Halves edges until none is longer than 1 after scaling by `metric`. Whether an edge is split depends on that
    /// edge alone, so its two triangles always agree.
    pub(super) fn split(&mut self, metric: Vec3) {
        let mut middles = BTreeMap::new();
        let mut pending = core::mem::take(&mut self.triangles);
        pending.reverse();
        while let Some(mut triangle) = pending.pop() {
            let [a, b, c] = corners_of(&self.vertices, triangle);
            let lengths = Vec3::from([b - a, c - b, a - c].map(|edge| edge.scaled(metric).length_squared()));
            if lengths.greatest() <= 1.0 {
                self.triangles.push(triangle);
                continue;
            }
            triangle.rotate_left(lengths.greatest_axis());
            let [from, to, opposite] = triangle;
            let middle = *middles.entry((from.min(to), from.max(to))).or_insert_with(|| {
                self.vertices.push((self.vertices[from as usize] + self.vertices[to as usize]) * 0.5);
                self.vertices.len() as u32 - 1
            });
            pending.extend([[middle, to, opposite], [from, middle, opposite]]);
        }
    }

    /// Merges the vertices within each cell of a coarse grid (Rossignac and Borrel, 1993), then restores the volume.
    pub(super) fn simplified(&self) -> Self {
        let bounds = Aabb::enclosing(self.vertices.iter().copied());
        let (size, mut cells) = (bounds.max - bounds.min, Vec3::splat(CELLS));
        cells[size.greatest_axis()] = LONG_CELLS;
        let (mut numbers, mut sums) = (BTreeMap::new(), Vec::new());
        let mut cluster = |vertex: &Vec3| {
            let cell =
                [0, 1, 2].map(|k| ((vertex[k] - bounds.min[k]) / size[k] * cells[k]).at_most(cells[k] - 1.0) as u32);
            let number = *numbers.entry(cell).or_insert(sums.len());
            sums.resize(numbers.len(), (Vec3::ZERO, 0.0));
            sums[number] = (sums[number].0 + *vertex, sums[number].1 + 1.0);
            number as u32
        };
        let clusters: Vec<u32> = self.vertices.iter().map(&mut cluster).collect();
        let triangles = self.triangles.iter().map(|triangle| triangle.map(|index| clusters[index as usize]));
        let mut coarse = Self {
            vertices: sums.iter().map(|&(sum, count)| sum / count).collect(),
            triangles: triangles.filter(|[a, b, c]| a != b && b != c && c != a).collect(),
        };
        // A T-junction opens when its vertices move.
        coarse.triangles.extend(lids(&mut coarse.vertices, &coarse.triangles));
        let solid = self.solid();
        let is_useful =
            coarse.triangles.len() < self.triangles.len() && coarse.solid().volume > LEAST_VOLUME * solid.volume;
        if is_useful { coarse.fitted(solid.volume, solid.centroid) } else { self.clone() }
    }

    /// Orders the triangles so that a surface cuts few blocks of eight, and leaves many all dry. A body with these
    /// `half` extents tends to float with its shortest axis upright, so blocks are kept thinnest along that.
    pub(super) fn sort_into_blocks(&mut self, half: Vec3) {
        let weights = Vec3::from(half.to_array().map(|extent| half.least() / extent));
        let weights = weights.scaled(weights).max(Vec3::splat(USUAL_TILT));
        let place = |triangle: &[u32; 3]| {
            triangle.iter().fold(Vec3::ZERO, |sum, &i| sum + self.vertices[i as usize]).scaled(weights)
        };
        let mut pending = vec![&mut self.triangles[..]];
        while let Some(group) = pending.pop() {
            if group.len() > LANES {
                let axis = Aabb::enclosing(group.iter().map(place)).half_extents().greatest_axis();
                group.sort_by(|a, b| place(a)[axis].total_cmp(&place(b)[axis]));
                let (low, high) = group.split_at_mut(group.len().div_ceil(LANES) / 2 * LANES);
                pending.extend([low, high]);
            }
        }
    }

    /// Scaled evenly and moved, to have this volume and centroid.
    pub(super) fn fitted(mut self, volume: f32, centroid: Vec3) -> Self {
        let own = self.solid();
        let scale = libm::cbrtf(volume / own.volume);
        self.vertices.iter_mut().for_each(|vertex| *vertex = centroid + (*vertex - own.centroid) * scale);
        self
    }
}
