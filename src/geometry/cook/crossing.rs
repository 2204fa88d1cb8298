//! Where a line along an axis passes through a triangle.

use crate::base::math::{Position, Vec3};

/// The offset from `point` along the axis, and 1 or -1 for the way the triangle faces. A line that meets an edge
/// exactly is moved aside, the same way for every triangle, so it crosses just one of the two.
pub(super) fn crossing(corners: [Position; 3], point: Position, axis: usize) -> Option<(f64, i32)> {
    let (u, v) = ((axis + 1) % 3, (axis + 2) % 3);
    let corners = corners.map(|corner| corner - point);
    let edges = [(1, 2), (2, 0), (0, 1)].map(|(from, to)| (corners[from], corners[to]));
    let weights = Vec3::from(edges.map(|(a, b)| a[u] * b[v] - a[v] * b[u]));
    let is_left = |i: usize| (weights[i], edges[i].0[v], edges[i].1[u]) > (0.0, edges[i].1[v], edges[i].0[u]);
    let area = weights.x + weights.y + weights.z;
    let offset = weights.dot(corners.map(|corner| corner[axis]).into()) / area;
    (is_left(0) == is_left(1) && is_left(1) == is_left(2) && area != 0.0).then(|| (offset, area.signum() as i32))
}
