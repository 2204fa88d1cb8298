//! The time to cook each kind of shape, and the memory that a large mesh holds.
#![allow(missing_docs, clippy::disallowed_methods)]

#[path = "../src/testing.rs"]
mod testing;

use criterion::{Criterion, SamplingMode, criterion_group, criterion_main};
use keel::{Backend, DecompositionDef, HeightFieldDef, HeightFieldEdit, Quat, Shape, Vec3};
use std::f32::consts::TAU;
use std::time::Duration;
use testing::quilt;

/// Cells along each side of a grid of just over a million triangles.
const SIDE: u32 = 708;

fn cook(c: &mut Criterion) {
    let mut group = c.benchmark_group("cook");
    group.sample_size(10).sampling_mode(SamplingMode::Flat);
    group.warm_up_time(Duration::from_millis(200)).measurement_time(Duration::from_secs(1));

    let (vertices, triangles) = quilt([SIDE; 2], |x, z| Vec3::new(x, 2.0 * (0.2 * x).sin() * (0.2 * z).cos(), z));
    let report = Shape::mesh(&vertices, &triangles).unwrap().mesh_report().unwrap();
    println!("{} triangles hold {:.1} bytes each", report.triangles, report.bytes as f64 / f64::from(report.triangles));
    group.bench_function("mesh of a million triangles", |b| b.iter(|| Shape::mesh(&vertices, &triangles).unwrap()));

    let heights: Vec<_> = vertices.iter().map(|vertex| vertex.y).collect();
    let def = HeightFieldDef::new([SIDE + 1; 2], [1.0; 2], &heights);
    let (terrain, crater) =
        (Shape::height_field(&def).unwrap(), HeightFieldEdit::new([90, 90], [16, 16], &[-3.0; 256]));
    group.bench_function("height field of the same", |b| b.iter(|| Shape::height_field(&def).unwrap()));
    group.bench_function("edit of 16 by 16 samples", |b| b.iter(|| terrain.edited(&crater).unwrap()));

    let (vertices, triangles) = quilt([100; 2], |u, v| {
        let (sin, cos) = (-TAU * v / 100.0).sin_cos();
        Quat::from_axis_angle(Vec3::Y, TAU * u / 100.0).rotate(Vec3::new(1.0 + 0.3 * cos, 0.3 * sin, 0.0))
    });
    let ring = Shape::mesh(&vertices, &triangles).unwrap();
    group.bench_function("ring of 20,000 triangles: hull", |b| b.iter(|| Shape::hull(&vertices).unwrap()));
    group.bench_function("ring: primitive", |b| b.iter(|| ring.bounding_primitive(None).unwrap()));
    group.bench_function("ring: 1,000 triangles", |b| b.iter(|| ring.simplified(1000).unwrap()));
    group.bench_function("ring: field", |b| b.iter(|| ring.distance_field(None).unwrap()));
    group.bench_function("ring: decomposition", |b| b.iter(|| ring.decomposed(&DecompositionDef::default()).unwrap()));
}

criterion_group!(benches, cook);
criterion_main!(benches);
