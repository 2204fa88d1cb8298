//! Waves, grids and the host's function.

use super::*;
use crate::testing::Rng;
use std::f64::consts::TAU;

fn sample(fluid: &FluidDef, time: f64, points: &[Position]) -> Vec<WaterSample> {
    let [portable, best] = [Backend::PORTABLE, Backend::best()].map(|backend| {
        let (step, mut samples) = (
            with(WaterStep::default(), |step| (step.time, step.backend) = (time, backend)),
            vec![WaterSample::default(); points.len()],
        );
        Water::default().sample(&step, fluid, points, &mut samples).unwrap();
        samples
    });
    assert_eq!(portable, best);
    best
}

/// Where the water from `rest` is at `time`.
fn particle(waves: &[Wave], rest: Position, time: f64) -> Position {
    waves.iter().fold(rest, |place, wave| {
        let (way, k) = (
            Position::new(wave.direction[0].into(), 0.0, wave.direction[1].into()).normalized(),
            TAU / f64::from(wave.wavelength),
        );
        let angle = k * way.dot(rest) - (f64::from(G) * k).sqrt() * time + f64::from(wave.phase);
        place
            + (Vec3::Y.to_f64() * angle.cos() - way * (f64::from(wave.sharpness) * angle.sin()))
                * f64::from(wave.amplitude)
    })
}

#[test]
fn samples_follow_the_particles_of_gerstner_waves_anywhere_and_at_any_time() {
    let rng = &mut Rng::new(1);
    for (count, steepness, far, time) in
        [(1, 0.5, 10.0, 0.0), (8, 0.7, 1e4, 3.0), (8, 0.98, 1e7, 1e6), (1, 0.98, 10.0, 0.0), (32, 0.9, 100.0, 9.0)]
    {
        let wave = |_| {
            let (wavelength, way) = (rng.range(2.0, 40.0), rng.direction());
            with(Wave::new(steepness / count as f32 * wavelength / TAU as f32, wavelength, [way.x, way.z]), |wave| {
                wave.phase = rng.range(0.0, 6.0)
            })
        };
        let waves: Vec<_> = (0..count).map(wave).collect();
        let reach = f64::from(waves.iter().map(|wave| wave.amplitude).sum::<f32>());
        let rests: Vec<_> = (0..203).map(|_| Vec3 { y: 0.0, ..rng.in_cube(far) }.to_f64()).collect();
        let points: Vec<_> = rests.iter().map(|&rest| Position { y: 0.0, ..particle(&waves, rest, time) }).collect();
        let samples = sample(&sea(&waves), time, &points);
        for (&rest, found) in rests.iter().zip(&samples) {
            let change = |offset: Vec3, dt: f64| {
                particle(&waves, rest.offset(offset), time + dt) - particle(&waves, rest.offset(-offset), time - dt)
            };
            assert_near(found.height, particle(&waves, rest, time).y, 2e-3 * reach);
            assert_near((found.velocity.to_f64() - change(Vec3::ZERO, 1e-3) / 2e-3).length(), 0, 0.01 * reach);
            assert_near(
                (found.normal.to_f64() - change(Vec3::Z * 1e-3, 0.0).cross(change(Vec3::X * 1e-3, 0.0)).normalized())
                    .length(),
                0,
                0.1,
            );
        }
        assert_eq!(sample(&sea(&waves), time, &points[5..6]), samples[5..6]);
    }
}

fn frozen_height(x: f64) -> f32 {
    (0.1 * (TAU * x / 8.0).cos()) as f32
}

fn frozen_grid(spacing: f32) -> WaterSurface {
    let heights: Vec<_> = (0..(8.0 / spacing) as u32).map(|i| frozen_height(f64::from(i as f32 * spacing))).collect();
    WaterSurface::grid(&with(WaterGridDef::new([heights.len() as u32, 1], spacing, &heights), |grid| {
        grid.repeats = true
    }))
    .unwrap()
}

#[test]
fn a_coarse_box_on_a_crest_feels_the_depth_all_along_it() {
    let wave = with(Wave::new(0.1, 8.0, [1.0, 0.0]), |wave| (wave.sharpness, wave.period) = (0.0, f32::INFINITY));
    let host = |_, points: &[Position], samples: &mut [HostSample]| {
        points.iter().zip(samples).for_each(|(point, sample)| sample.height = frozen_height(point.x));
    };
    let (waves, host) = (WaterSurface::waves(&[wave]).unwrap(), WaterSurface::callback(0.1, host).unwrap());
    let mut world = world_with(&[FluidDef::default()]);
    let fluid = world.fluids().next().unwrap();
    let body = add_body(&mut world, &solid(&Shape::cuboid(Vec3::new(2.0, 0.5, 1.0)).unwrap(), 500.0, at(0.0)));
    world
        .set_body(
            body,
            &with(world.body(body).unwrap(), |def| def.locks = AxisLocks { linear: [true; 3], angular: [true; 3] }),
        )
        .unwrap();
    for (surface, spacing) in [
        (frozen_grid(0.125), 0.0),
        (frozen_grid(0.25), 0.0),
        (waves.clone(), 0.125),
        (waves.clone(), 0.25),
        (waves, 0.0),
        (host, 0.0),
    ] {
        let def = with(FluidDef::default(), |def| (def.surface, def.spacing) = (surface, spacing));
        world.set_fluid(fluid, &def).unwrap();
        world.step(1.0 / 60.0).unwrap();
        assert_near(world.immersion(body).unwrap().buoyancy.y / 44_236.0, 1, 0.005);
        let points: Vec<_> = (-20..20).map(|i| Position::new(f64::from(i) * 0.1, 0.0, 0.0)).collect();
        for (point, found) in points.iter().zip(sample(&def, world.time(), &points)) {
            assert_eq!(found.velocity, Vec3::ZERO);
            assert_near(found.height, frozen_height(point.x), 1e-3);
            assert_near(found.normal.x, 0.1 * TAU / 8.0 * (TAU * point.x / 8.0).sin(), 0.01);
        }
    }
}

#[test]
fn a_late_grid_rises_at_its_velocity_and_turns_with_its_fluid() {
    let grid = with(WaterGridDef::new([2, 1], 1.0, &[0.0, 1.0]), |grid| {
        (grid.velocities, grid.time) = (&[Vec3::ONE; 2], 10.0)
    });
    let fluid = with(FluidDef::default(), |fluid| {
        (fluid.surface, fluid.heading) = (WaterSurface::grid(&grid).unwrap(), TAU as f32 / 4.0)
    });
    let points = [Position::new(0.0, 0.0, -0.5), Position::new(0.0, 0.0, -9.0)];
    let found = sample(&fluid, 10.1, &points);
    assert_near(found[0].height, 0.6, 1e-5);
    assert_near(found[1].height, 1.1, 1e-5);
    assert_near((found[0].velocity - Vec3::new(1.0, 1.0, -1.0)).length(), 0, 1e-5);
    assert_near(sample(&fluid, 99.0, &points)[0].height, 0.75, 1e-5);
}

#[test]
fn a_float_rides_the_surface_that_the_host_draws_at_any_density() {
    let (fluids, rng) = ([with(choppy_sea(), |sea| sea.heading = 1.0)], &mut Rng::new(2));
    let shapes = [Shape::sphere(0.15).unwrap(), Shape::cuboid(Vec3::new(0.2, 0.05, 0.15)).unwrap()];
    for (shape, density) in shapes.iter().flat_map(|shape| [1.0, 20.0, 500.0].map(|density| (shape, density))) {
        for mover in MOVERS {
            let states = mover.simulate(
                &fluids,
                &solid(shape, density, Pose::new(at(1.0).position, rng.rotation())),
                30.0,
                15.0,
            );
            for (step, state) in states.iter().enumerate().skip(90) {
                let water = sample(&fluids[0], (step + 1) as f64 / 30.0, &[state.pose.position])[0];
                assert!(
                    water.depth.abs() < shape.bounds().max.length() && state.linear_velocity.length() < 3.0,
                    "{shape:?} {density} {mover:?} {step} {water:?} {state:?}"
                );
            }
        }
    }
}

#[test]
fn waves_fade_with_depth() {
    let swell = [sea(&[Wave::new(0.3, 20.0, [1.0, 0.0])])];
    for depth in [4.0, 8.0, 40.0] {
        let states = Mover::World.simulate(&swell, &solid(&Shape::sphere(0.2).unwrap(), 1000.0, at(-depth)), 60.0, 4.0);
        let speeds = states.iter().map(|state| f64::from(state.linear_velocity.x));
        let swing = 0.5 * (speeds.clone().fold(0.0, f64::max) - speeds.fold(0.0, f64::min));
        let orbital = 0.3 * (9.81 * TAU / 20.0).sqrt() * (-TAU * depth / 20.0).exp();
        assert_near(swing, orbital, 0.25 * orbital + 1e-4);
    }
}

#[test]
fn heights_that_are_not_finite_are_reported_and_harm_no_body() {
    let host = |time: f64, _: &[Position], samples: &mut [HostSample]| {
        samples
            .iter_mut()
            .step_by(if time < 1.0 { 3 } else { 1 })
            .for_each(|sample| sample.height = if time < 0.5 { f32::INFINITY } else { f32::NAN });
    };
    let mut world =
        world_with(&[with(FluidDef::default(), |fluid| fluid.surface = WaterSurface::callback(1.0, host).unwrap())]);
    let body = add_body(&mut world, &solid(&barge(), 500.0, at(0.0)));
    for _ in 0..90 {
        world.step(1.0 / 60.0).unwrap();
        assert!(
            world.immersion(body).unwrap().bad_samples > 0 && world.events().water[0].kind == WaterEventKind::BadSample
        );
        assert_near(world.body_state(body).unwrap().pose.position.length(), 0, 1e-4);
    }
}
