//! Samples of a signed distance on a cubic grid, and the surface where it is zero.

use crate::base::error::Result;
use crate::base::math::{Aabb, Vec3};
use crate::base::simd::Real;

pub(crate) struct DistanceGrid {
    /// Where the first sample lies.
    pub origin: Vec3,
    pub cell_size: f32,
    /// The number of samples along each axis, at least two.
    pub counts: [usize; 3],
    /// With x running fastest, then y. Negative inside.
    pub values: Vec<f32>,
}

/// The zero set of a grid, as surface nets (Gibson, 1998): a point in each cell that it crosses.
pub(super) struct Net {
    pub points: Vec<Vec3>,
    /// The first sample of each point's cell, in rising order.
    cells: Vec<u32>,
    /// Those of the interpolated surface, whose extremes lie on the edges of cells.
    pub bounds: Aabb,
}

impl DistanceGrid {
    #[inline(always)]
    pub fn strides(&self) -> [usize; 3] {
        [1, self.counts[0], self.counts[0] * self.counts[1]]
    }

    #[inline(always)]
    pub fn place(&self, index: usize) -> [usize; 3] {
        [index % self.counts[0], index / self.counts[0] % self.counts[1], index / self.strides()[2]]
    }

    #[inline(always)]
    pub fn position(&self, [x, y, z]: [usize; 3]) -> Vec3 {
        self.origin + Vec3::new(x as f32, y as f32, z as f32) * self.cell_size
    }

    #[inline(always)]
    pub fn bounds(&self) -> Aabb {
        Aabb::new(self.origin, self.position([self.counts[0] - 1, self.counts[1] - 1, self.counts[2] - 1]))
    }

    /// The trilinear value and its gradient, at a point within the bounds.
    #[inline(always)]
    pub fn interpolate(&self, point: Vec3) -> (f32, Vec3) {
        let (cells, [_, dy, dz]) = ((point - self.origin) / self.cell_size, self.strides());
        let cell = |axis: usize| (cells[axis] as usize).min(self.counts[axis] - 2);
        let (x, y, z) = (cell(0), cell(1), cell(2));
        let t = cells - Vec3::new(x as f32, y as f32, z as f32);
        let values = &self.values[x + y * dy + z * dz..][..dz + dy + 2];
        // Each step interpolates along one axis, and carries the slopes found so far with it.
        let edge =
            |at: usize| Vec3::new(values[at] + (values[at + 1] - values[at]) * t.x, values[at + 1] - values[at], 0.0);
        let face = |at: usize| {
            let (low, high) = (edge(at), edge(at + dy));
            Vec3 { z: high.x - low.x, ..low.lerp(high, t.y) }
        };
        let (low, high) = (face(0), face(dz));
        let Vec3 { x: value, y: slope_x, z: slope_y } = low.lerp(high, t.z);
        (value, Vec3::new(slope_x, slope_y, high.x - low.x) / self.cell_size)
    }

    fn is_inside(&self, index: usize) -> bool {
        self.values[index] < 0.0
    }

    pub(super) fn net(&self) -> Result<Net> {
        let mut net = Net { points: Vec::new(), cells: Vec::new(), bounds: Aabb::EMPTY };
        let [_, dy, dz] = self.strides();
        let corners = [0, 1, dy, dy + 1, dz, dz + 1, dz + dy, dz + dy + 1];
        // The border is outside, so a "cell" that wraps around the end of a row is never crossed.
        for cell in 0..self.values.len() - corners[7] {
            if corners.iter().any(|corner| self.is_inside(cell + corner) != self.is_inside(cell)) {
                net.points.try_reserve(1)?;
                net.cells.try_reserve(1)?;
                net.points.push(self.surface_point(cell, &corners, &mut net.bounds));
                net.cells.push(cell as u32);
            }
        }
        Ok(net)
    }

    /// The mean of the crossings on a cell's edges, moved onto the surface.
    fn surface_point(&self, cell: usize, corners: &[usize; 8], bounds: &mut Aabb) -> Vec3 {
        const NEWTON_STEPS: usize = 2;
        let position = |corner: usize| self.position(self.place(cell + corners[corner]));
        let (low, high, mut sum, mut count) = (position(0), position(7), Vec3::ZERO, 0.0);
        for (from, to) in (0..8).flat_map(|from| [1, 2, 4].map(|bit| (from, from | bit))) {
            let (a, b) = (self.values[cell + corners[from]], self.values[cell + corners[to]]);
            if (a < 0.0) != (b < 0.0) {
                let crossing = position(from).lerp(position(to), a / (a - b));
                *bounds = bounds.union(&Aabb::new(crossing, crossing));
                (sum, count) = (sum + (crossing - low), count + 1.0);
            }
        }
        (0..NEWTON_STEPS).fold(low + sum / count, |point, _| {
            let (value, gradient) = self.interpolate(point);
            (point - gradient * (value * gradient.length_squared().recip_or_zero())).max(low).min(high)
        })
    }

    /// Two triangles around each edge of the grid that the surface crosses.
    pub(super) fn triangles<'a>(&'a self, net: &'a Net) -> impl Iterator<Item = [u32; 3]> + 'a {
        let strides = self.strides();
        let edges = net.cells.iter().flat_map(|&cell| [0, 1, 2].map(|axis| (cell as usize, axis)));
        let crossed = edges.filter(move |&(from, axis)| self.is_inside(from) != self.is_inside(from + strides[axis]));
        crossed.flat_map(move |(from, axis)| {
            let (u, v) = (strides[(axis + 1) % 3], strides[(axis + 2) % 3]);
            let point = |cell: usize| net.cells.partition_point(|&other| (other as usize) < cell) as u32;
            let [a, b, c, d] = [from, from - u, from - u - v, from - v].map(point);
            if self.is_inside(from) { [[a, b, c], [a, c, d]] } else { [[a, c, b], [a, d, c]] }
        })
    }
}
