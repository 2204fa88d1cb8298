//! What fast bodies cost. Each figure comes with bodies a second, which should not fall as the scene grows.
#![allow(missing_docs, clippy::disallowed_methods)]

#[path = "../tests/common/fast_scenes.rs"]
mod fast_scenes;
#[path = "../tests/engine/scene.rs"]
mod scene;
#[path = "../src/testing.rs"]
mod testing;

use criterion::measurement::WallTime;
use criterion::{BatchSize, BenchmarkGroup, BenchmarkId, Criterion, SamplingMode, Throughput};
use criterion::{criterion_group, criterion_main};
use fast_scenes::*;
use keel::{Backend, CcdMode, Quat, Shape, Vec3};
use std::time::Duration;

fn brief_group<'a>(c: &'a mut Criterion, name: &str) -> BenchmarkGroup<'a, WallTime> {
    let mut group = c.benchmark_group(name);
    group.sample_size(10).sampling_mode(SamplingMode::Flat);
    group.warm_up_time(Duration::from_millis(200)).measurement_time(Duration::from_secs(1));
    group
}

/// The step after a blast in a pile of cubes.
fn blast(c: &mut Criterion) {
    let mut group = brief_group(c, "blast");
    for mode in [CcdMode::SweptStatic, CcdMode::SweptAll] {
        for side in [7usize, 10, 14] {
            group.throughput(Throughput::Elements(side.pow(3) as u64));
            group.bench_function(BenchmarkId::new(format!("{mode:?}"), side.pow(3)), |b| {
                b.iter_batched_ref(|| blasted_pile(side, mode).0, |scene| scene.run(1), BatchSize::PerIteration);
            });
        }
    }
}

/// The twenty steps in which boulders land on a mesh.
fn landing(c: &mut Criterion) {
    let (mut group, ground, hull) = (brief_group(c, "landing"), uneven_ground(), boulder());
    for (name, shape) in [("field", hull.distance_field(None).unwrap()), ("hull", hull)] {
        for (speed, count) in [(10.0, 1), (10.0, 4), (30.0, 1), (30.0, 4)] {
            group.throughput(Throughput::Elements(count as u64));
            group.bench_function(BenchmarkId::new(format!("{name} at {speed} m a second"), count), |b| {
                let falling = || falling_boulders(&ground, &shape, count, speed).0;
                b.iter_batched_ref(falling, |scene| scene.run(20), BatchSize::PerIteration);
            });
        }
    }
}

criterion_group!(benches, blast, landing);
criterion_main!(benches);
