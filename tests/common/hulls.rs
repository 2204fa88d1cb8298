//! Meshes that float, and what lies below a plane in double precision.
#![allow(dead_code)]

use keel::{Position, Vec3};

pub type Mesh = (Vec<Vec3>, Vec<[u32; 3]>);

pub fn corners((vertices, triangles): &Mesh) -> Vec<[Vec3; 3]> {
    triangles.iter().map(|triangle| triangle.map(|index| vertices[index as usize])).collect()
}

/// A closed surface of `2 * rings * sides` triangles. `place` moves each point of the unit sphere.
pub fn globe(rings: u32, sides: u32, mut place: impl FnMut(Vec3) -> Vec3) -> Mesh {
    use std::f32::consts::{PI, TAU};
    let point = |i: u32| {
        let (polar, turn) = (PI * (i / sides + 1) as f32 / (rings + 1) as f32, TAU * (i % sides) as f32 / sides as f32);
        Vec3::new(polar.sin() * turn.sin(), polar.cos(), polar.sin() * turn.cos())
    };
    let (top, last_ring) = (rings * sides, (rings - 1) * sides);
    let around = || (0..sides).map(|side| (side, (side + 1) % sides));
    let mut triangles: Vec<_> = around().map(|(a, b)| [top, a, b]).collect();
    for ring in (0..last_ring).step_by(sides as usize) {
        let quads = around().map(|(a, b)| (ring + a, ring + b));
        triangles.extend(quads.flat_map(|(a, b)| [[a, a + sides, b + sides], [a, b + sides, b]]));
    }
    triangles.extend(around().map(|(a, b)| [top + 1, last_ring + b, last_ring + a]));
    ((0..top).map(point).chain([Vec3::Y, -Vec3::Y]).map(&mut place).collect(), triangles)
}

/// Wigley's hull, 10 m by 1 m, with its keel 0.625 m below y = 0. Upright sides rise 0.5 m above that, with no deck.
pub fn wigley() -> Mesh {
    let (long, deep) = (100, 20);
    let (mut vertices, mut triangles) = (Vec::new(), Vec::new());
    for side in [1.0, -1.0] {
        let first = vertices.len() as u32;
        for (i, j) in (0..=long).flat_map(|i| (0..=deep + 1).map(move |j| (i, j))) {
            let (along, down) = (2.0 * i as f32 / long as f32 - 1.0, (j as f32 - 1.0).max(0.0) / deep as f32);
            let y = if j == 0 { 0.5 } else { -0.625 * down };
            vertices.push(Vec3::new(5.0 * along, y, side * 0.5 * (1.0 - along * along) * (1.0 - down * down)));
            if i < long && j <= deep {
                let a = first + i * (deep + 2) + j;
                let (b, c, d) = (a + 1, a + deep + 3, a + deep + 2);
                triangles.extend(if side > 0.0 { [[a, b, c], [a, c, d]] } else { [[a, c, b], [a, d, c]] });
            }
        }
    }
    (vertices, triangles)
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Below {
    pub volume: f64,
    pub moment: Position,
    pub wetted_area: f64,
    pub waterplane_area: f64,
}

/// Clips each triangle as a polygon, and sums the columns of water that stand on it: not the kernel's method.
pub fn below(triangles: impl IntoIterator<Item = [Position; 3]>, up: Position, level: f64) -> Below {
    let depth = |point: Position| level - up.dot(point);
    let mut sum = Below::default();
    for triangle in triangles {
        let mut polygon = Vec::new();
        for (a, b) in (0..3).map(|i| (triangle[i], triangle[(i + 1) % 3])) {
            polygon.extend((depth(a) > 0.0).then_some(a));
            polygon.extend(((depth(a) > 0.0) != (depth(b) > 0.0)).then(|| a.lerp(b, depth(a) / (depth(a) - depth(b)))));
        }
        for [a, b, c] in (2..polygon.len()).map(|i| [polygon[0], polygon[i - 1], polygon[i]]) {
            let normal = (b - a).cross(c - a) * 0.5;
            sum.wetted_area += normal.length();
            sum.waterplane_area -= normal.dot(up);
            // The edges' midpoints integrate a quadratic exactly.
            for point in [a.lerp(b, 0.5), b.lerp(c, 0.5), c.lerp(a, 0.5)] {
                let column = -normal.dot(up) * depth(point) / 3.0;
                sum.volume += column;
                sum.moment += (point + up * (0.5 * depth(point))) * column;
            }
        }
    }
    sum
}
