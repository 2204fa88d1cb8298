//! Triangles and boxes in doubles.

use keel::{Position, Vec3};

pub type Triangle = [Position; 3];

pub const AXIS_NAMES: [&str; 3] = ["x", "y", "z"];

pub fn unit(axis: usize) -> Position {
    let mut unit = Position::ORIGIN;
    unit[axis] = 1.0;
    unit
}

pub fn corners(vertices: &[Vec3], triangle: [u32; 3]) -> Triangle {
    triangle.map(|index| vertices[index as usize].to_f64())
}

/// It points to the front, and is as long as the area is large.
pub fn area_vector([a, b, c]: Triangle) -> Position {
    (b - a).cross(c - a) / 2.0
}

pub fn area(triangle: Triangle) -> f64 {
    area_vector(triangle).length()
}

/// The signed volume of the tetrahedron between the origin and a triangle.
pub fn cone_volume([a, b, c]: Triangle) -> f64 {
    a.dot(b.cross(c)) / 6.0
}

/// The least and the greatest.
pub fn range(values: impl IntoIterator<Item = f64>) -> [f64; 2] {
    values.into_iter().fold([f64::INFINITY, f64::NEG_INFINITY], |[low, high], value| [low.min(value), high.max(value)])
}

#[derive(Clone, Copy)]
pub struct Bounds {
    pub min: Position,
    pub max: Position,
}

impl Bounds {
    pub fn of(points: impl IntoIterator<Item = Position>) -> Self {
        let empty = Self { min: Position::splat(f64::INFINITY), max: Position::splat(f64::NEG_INFINITY) };
        points.into_iter().fold(empty, |Self { min, max }, point| Self { min: min.min(point), max: max.max(point) })
    }

    pub fn center(&self) -> Position {
        (self.min + self.max) / 2.0
    }

    pub fn size(&self) -> Position {
        self.max - self.min
    }

    pub fn longest_side(&self) -> f64 {
        range(self.size().to_array())[1]
    }

    /// The greatest coordinate, whatever its sign.
    pub fn reach(&self) -> f64 {
        range(self.min.abs().max(self.max.abs()).to_array())[1]
    }
}

/// The eigenvalues of the symmetric matrix [[a, b], [b, c]], each with its unit eigenvector.
pub fn eigenpairs(a: f64, b: f64, c: f64) -> [(f64, [f64; 2]); 2] {
    let (sin, cos) = ((2.0 * b).atan2(a - c) / 2.0).sin_cos();
    [[cos, sin], [-sin, cos]].map(|[x, y]| (a * x * x + 2.0 * b * x * y + c * y * y, [x, y]))
}
