//! Samples a shape's signed distance.

use super::mesh_distance::MeshDistance;
use super::source;
use crate::base::error::{Error, Result, check};
use crate::base::math::Vec3;
use crate::base::simd::{Real, StandardFloats};
use crate::geometry::shape::{DistanceField, DistanceGrid, Shape, check_size, try_filled};

/// Cells along the longest side, unless a size is given.
const DEFAULT_CELLS: f32 = 64.0;
/// Cells between the surface and the border of the grid.
const PADDING: f32 = 2.5;
/// The true distance is at most about this many times the swept one, unless the nearest boundary is a hole.
const SWEEP_SHORTFALL: f32 = 1.15;

impl Shape {
    /// A distance field of the solid that this shape encloses. It can be dynamic. Detail finer than a cell is lost.
    ///
    /// A mesh may overlap itself, and its holes count as closed. `None` gives 64 cells along the longest side.
    pub fn distance_field(&self, cell_size: Option<f32>) -> Result<Self> {
        let _floats = StandardFloats::enter();
        let (mesh_distance, mut grid) = prepare(self, cell_size, 0.0)?;
        let is_inside = insides(&mesh_distance, &grid)?;
        if !is_inside.contains(&true) {
            let size = grid.cell_size;
            return Err(Error::invalid(format!(
                "the shape encloses no cell of {size} m; use smaller cells, or a thickness"
            )));
        }
        // Faces that are buried in the solid are no part of its surface, and holes have no faces. So distances are
        // measured only beside the boundary between the signs, and spread from there.
        let is_measured = measure_boundary(&mesh_distance, &mut grid, &is_inside)?;
        spread(&mut grid, &is_measured);
        for index in 0..grid.values.len() {
            let (point, estimate) = (grid.position(grid.place(index)), grid.values[index]);
            grid.values[index] = match (is_inside[index], is_measured[index]) {
                (true, _) => -estimate.at_least(f32::EPSILON * grid.cell_size),
                (false, true) => estimate,
                (false, false) => mesh_distance.distance(point, SWEEP_SHORTFALL * estimate),
            };
        }
        DistanceField::build(grid)
    }

    /// A distance field of a wall of `thickness` around this shape's triangles, for a sheet or a bowl that has no
    /// inside.
    pub fn shell_field(&self, cell_size: Option<f32>, thickness: f32) -> Result<Self> {
        let _floats = StandardFloats::enter();
        let (mesh_distance, mut grid) = prepare(self, cell_size, check_size("thickness", thickness)? / 2.0)?;
        if thickness < 2.0 * grid.cell_size {
            return Err(Error::argument(
                "thickness",
                thickness,
                format_args!("at least two cells of {} m", grid.cell_size),
            ));
        }
        for index in 0..grid.values.len() {
            grid.values[index] =
                mesh_distance.distance(grid.position(grid.place(index)), f32::INFINITY) - thickness / 2.0;
        }
        DistanceField::build(grid)
    }
}

fn prepare(shape: &Shape, cell_size: Option<f32>, margin: f32) -> Result<(MeshDistance, DistanceGrid)> {
    let (vertices, triangles) = source(shape)?;
    let bounds = shape.bounds().inflated(margin);
    let size = bounds.max - bounds.min;
    let cell_size = check_size("cell_size", cell_size.unwrap_or(size.greatest() / DEFAULT_CELLS))?;
    let counts = size.to_array().map(|length| (length / cell_size + 2.0 * PADDING).round() as usize + 1);
    let count = counts.into_iter().fold(1, usize::saturating_mul);
    check::count("the number of samples at this cell_size", count, Shape::MAX_SAMPLES)?;
    let origin = bounds.center() - Vec3::from(counts.map(|count| (count - 1) as f32)) * (cell_size / 2.0);
    Ok((
        MeshDistance::new(&vertices, &triangles)?,
        DistanceGrid { origin, cell_size, counts, values: try_filled(f32::INFINITY, count)? },
    ))
}

fn insides(mesh_distance: &MeshDistance, grid: &DistanceGrid) -> Result<Vec<bool>> {
    let mut votes = try_filled(0, grid.values.len())?;
    for (axis, stride) in grid.strides().into_iter().enumerate() {
        for start in (0..votes.len()).filter(|index| index / stride % grid.counts[axis] == 0) {
            let line = mesh_distance.line(grid.position(grid.place(start)), axis);
            for step in 0..grid.counts[axis] {
                votes[start + step * stride] +=
                    u8::from(line.is_inside(grid.origin[axis] + step as f32 * grid.cell_size));
            }
        }
    }
    Ok(votes.into_iter().map(|votes| votes >= 2).collect())
}

/// Sets the unsigned distance of each sample that shares a cell with one of the other sign, and says which those are.
fn measure_boundary(mesh_distance: &MeshDistance, grid: &mut DistanceGrid, is_inside: &[bool]) -> Result<Vec<bool>> {
    let ([_, dy, dz], mut is_measured) = (grid.strides(), try_filled(false, is_inside.len())?);
    let steps: Vec<_> = (0..27).map(|i| [i % 3, i / 3 % 3, i / 9]).collect();
    // The border is outside, so each inside sample has all its neighbours.
    for index in (0..is_inside.len()).filter(|&index| is_inside[index]) {
        for &[x, y, z] in &steps {
            let other = index + x + y * dy + z * dz - (1 + dy + dz);
            if !is_inside[other] {
                let apart = (Vec3::new(x as f32, y as f32, z as f32) - Vec3::ONE).length() * grid.cell_size;
                for sample in [index, other] {
                    (grid.values[sample], is_measured[sample]) = (grid.values[sample].at_most(apart), true);
                }
            }
        }
    }
    for index in (0..is_inside.len()).filter(|&index| is_measured[index]) {
        grid.values[index] = mesh_distance.distance(grid.position(grid.place(index)), grid.values[index]);
    }
    Ok(is_measured)
}

/// Fast sweeping (Zhao, 2005): eight passes, one toward each corner of the grid.
fn spread(grid: &mut DistanceGrid, is_fixed: &[bool]) {
    let (counts, strides) = (grid.counts, grid.strides());
    for pass in 0..8 {
        let order =
            |axis: usize| (0..counts[axis]).map(move |i| if pass >> axis & 1 == 0 { i } else { counts[axis] - 1 - i });
        for place in order(2).flat_map(|z| order(1).flat_map(move |y| order(0).map(move |x| [x, y, z]))) {
            let index = place[0] + place[1] * strides[1] + place[2] * strides[2];
            if !is_fixed[index] {
                let nearer = |axis: usize| {
                    let before = if place[axis] > 0 { index - strides[axis] } else { index };
                    let after = if place[axis] + 1 < counts[axis] { index + strides[axis] } else { index };
                    grid.values[before].at_most(grid.values[after])
                };
                grid.values[index] =
                    arrival(Vec3::new(nearer(0), nearer(1), nearer(2)), grid.cell_size).at_most(grid.values[index]);
            }
        }
    }
}

/// The value that gives a gradient of unit length, given the lesser neighbour along each axis.
fn arrival(neighbors: Vec3, step: f32) -> f32 {
    let Vec3 { x, y, z } = neighbors;
    let (first, second) = (neighbors.least(), x.at_most(y).at_least(x.at_least(y).at_most(z)));
    let (mut value, mut sum, mut squares) = (first + step, 0.0, 0.0);
    for (count, neighbor) in [(2.0, second), (3.0, neighbors.greatest())] {
        if neighbor < value {
            (sum, squares) = (sum + (neighbor - first), squares + (neighbor - first) * (neighbor - first));
            value = first + (sum + (sum * sum - count * (squares - step * step)).at_least(0.0).sqrt()) / count;
        }
    }
    value
}
