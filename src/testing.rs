//! What unit tests, integration tests and benches share. The last two include this file by path.
#![allow(dead_code)]

use super::{Backend, Quat, Shape, Vec3};

/// Every back end that this CPU runs.
pub fn backends() -> impl Iterator<Item = Backend> {
    [Backend::PORTABLE].into_iter().chain(Backend::avx2().ok())
}

#[track_caller]
pub fn assert_near(value: impl Into<f64>, expected: impl Into<f64>, tolerance: impl Into<f64>) {
    let (value, expected, tolerance) = (value.into(), expected.into(), tolerance.into());
    assert!((value - expected).abs() <= tolerance, "{value} is not within {tolerance} of {expected}");
}

pub fn as_mesh(shape: &Shape) -> Shape {
    let (vertices, triangles) = shape.tessellate();
    Shape::mesh(&vertices, &triangles).unwrap()
}

pub fn as_hull(shape: &Shape) -> Shape {
    Shape::hull(&shape.tessellate().0).unwrap()
}

/// Two triangles for each cell. `place` gets a vertex's column and row; with those as x and z, the front is up.
pub fn quilt([columns, rows]: [u32; 2], place: impl Fn(f32, f32) -> Vec3) -> (Vec<Vec3>, Vec<[u32; 3]>) {
    let stride = columns + 1;
    let vertices = (0..stride * (rows + 1)).map(|i| place((i % stride) as f32, (i / stride) as f32));
    let corners = (0..columns * rows).map(|cell| cell + cell / columns).map(|a| (a, a + stride));
    (vertices.collect(), corners.flat_map(|(a, b)| [[a, b, a + 1], [a + 1, b, b + 1]]).collect())
}

/// The samples of a distance field, in the order that its description takes them.
pub fn sample_field([x, y, z]: [u32; 3], origin: Vec3, cell: f32, distance: impl Fn(Vec3) -> f32) -> Vec<f32> {
    let place = |i: u32| Vec3::new((i % x) as f32, (i / x % y) as f32, (i / x / y) as f32);
    (0..x * y * z).map(|i| distance(origin + place(i) * cell)).collect()
}

/// SplitMix64: seeded, and the same on every platform.
#[derive(Clone)]
pub struct Rng(u64);

impl Rng {
    pub fn new(seed: u64) -> Self {
        Self(seed)
    }

    pub fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let z = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let z = (z ^ (z >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        z ^ (z >> 31)
    }

    pub fn below(&mut self, count: usize) -> usize {
        (self.bits() % count as u64) as usize
    }

    pub fn range(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * ((self.bits() >> 40) as f32 / (1 << 24) as f32)
    }

    pub fn chance(&mut self, probability: f32) -> bool {
        self.range(0.0, 1.0) < probability
    }

    pub fn in_cube(&mut self, half: f32) -> Vec3 {
        Vec3::new(self.range(-half, half), self.range(-half, half), self.range(-half, half))
    }

    pub fn direction(&mut self) -> Vec3 {
        loop {
            let v = self.in_cube(1.0);
            if (0.01..1.0).contains(&v.length_squared()) {
                return v.normalized();
            }
        }
    }

    pub fn rotation(&mut self) -> Quat {
        Quat::from_axis_angle(self.direction(), self.range(0.0, core::f32::consts::TAU))
    }
}
