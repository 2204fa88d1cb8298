//! A thousand hulls of 200 triangles, with every force, beside a scalar version of the same sums. Throughput is in
//! triangles.
#![allow(missing_docs, clippy::disallowed_methods)]

#[path = "../../tests/common/hulls.rs"]
mod hulls;
mod scalar;
#[path = "../../src/testing.rs"]
mod testing;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use keel::*;
use std::hint::black_box;
use std::time::Duration;
use testing::{Rng, backends};

const HULLS: usize = 1000;

fn waves(rng: &mut Rng) -> Vec<Wave> {
    let wave = |wavelength: f32| {
        let mut wave = Wave::new(0.01 * wavelength, wavelength, [1.0, rng.range(-1.5, 1.5)]);
        wave.phase = rng.range(0.0, 6.0);
        wave
    };
    [48.0, 37.0, 29.0, 22.0, 17.0, 13.0, 10.0, 8.0].map(wave).into()
}

/// Boats of 4 m, each under way on the surface where it is.
fn fleet(rng: &mut Rng, shape: &Shape, step: &WaterStep, sea: &FluidDef) -> Vec<FloatingBody> {
    let boat = |_| {
        let (place, mut water) = (Vec3 { y: 0.0, ..rng.in_cube(500.0) }.to_f64(), [WaterSample::default()]);
        Water::default().sample(step, sea, &[place], &mut water).unwrap();
        let rotation =
            Quat::from_rotation_vector(rng.in_cube(0.2)) * Quat::from_axis_angle(Vec3::Y, rng.range(0.0, 6.3));
        let position = place.offset(Vec3::Y * (water[0].height + rng.range(-0.1, 0.1)));
        let mut boat = FloatingBody::new(shape, Pose::new(position, rotation), shape.mass_properties(500.0));
        (boat.linear_velocity, boat.angular_velocity) =
            (rotation.rotate(Vec3::X * 3.0) + rng.in_cube(0.5), rng.in_cube(0.5));
        boat
    };
    (0..HULLS).map(boat).collect()
}

fn water(c: &mut Criterion) {
    let (rng, mut step) = (&mut Rng::new(1), WaterStep::default());
    (step.time, step.dt) = (100.0, 1.0 / 60.0);
    let mesh = hulls::globe(10, 10, |point| Vec3::new(2.0 * point.y, -0.5 * point.x, 0.8 * point.z));
    let shape = Shape::mesh(&mesh.0, &mesh.1).unwrap();
    for (name, waves) in [("flat water", Vec::new()), ("8 waves", waves(rng))] {
        // No triangle is split, so that both versions sum the same ones.
        let mut sea = [FluidDef::default()];
        (sea[0].surface, sea[0].spacing) = (WaterSurface::waves(&waves).unwrap(), f32::INFINITY);
        let (mut boats, mut results) = (fleet(rng, &shape, &step, &sea[0]), vec![Immersion::default(); HULLS]);
        let (mut water, mut plain) = (Water::default(), scalar::Sea::new(&mesh, &shape, &waves));
        water.forces(&step, &sea, &boats, &mut results).unwrap();
        for (boat, result) in boats.iter().zip(&results) {
            let (truth, weight) = (plain.forces(&step, boat), boat.mass.mass * 9.81);
            let errors =
                [truth.force - result.force, truth.torque - result.torque].map(|error| error.length() / weight);
            assert!(errors.iter().all(|&error| error < 1e-3), "the two versions differ: {truth:?} {result:?}");
        }

        let mut group = c.benchmark_group(name);
        group.throughput(Throughput::Elements((HULLS * mesh.1.len()) as u64));
        group.bench_function("scalar", |b| {
            b.iter(|| boats.iter().for_each(|boat| _ = black_box(plain.forces(&step, boat))))
        });
        for backend in backends() {
            step.backend = backend;
            group.bench_function(backend.name(), |b| b.iter(|| water.forces(&step, &sea, &boats, &mut results)));
        }
        for detail in [WaterDetail::Simplified, WaterDetail::Box, WaterDetail::Probes] {
            boats.iter_mut().for_each(|boat| boat.hydrodynamics.detail = detail);
            group.bench_function(format!("{detail:?}"), |b| b.iter(|| water.forces(&step, &sea, &boats, &mut results)));
        }
    }
}

criterion_group! {
    name = benches;
    config = Criterion::default().sample_size(10).warm_up_time(Duration::from_millis(100)).measurement_time(Duration::from_millis(600));
    targets = water
}
criterion_main!(benches);
