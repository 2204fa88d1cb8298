//! Every kind of shape comes to rest on every other.

use crate::scene::*;
use crate::testing::{Rng, sample_field};
use keel::*;

/// The box of these half extents as a distance field.
fn box_field(half: Vec3) -> Shape {
    let cell = half.x / 12.0;
    let samples = half.to_array().map(|half| (2.0 * half / cell).ceil() as u32 + 7);
    let origin = -half - Vec3::splat(3.0 * cell);
    let distances = sample_field(samples, origin, cell, |point| {
        let beyond = point.abs() - half;
        beyond.max(Vec3::ZERO).length() + beyond.x.max(beyond.y).max(beyond.z).min(0.0)
    });
    Shape::field(&FieldDef::new(samples, origin, cell, &distances)).unwrap()
}

/// Shapes whose origins rest at 0.25.
fn movers() -> Vec<Thing> {
    let (start, lying) = (at(0.1, 0.3, 0.05), Quat::from_axis_angle(Vec3::Z, std::f32::consts::FRAC_PI_2));
    let (brick, barrel) = (block(0.7, 0.5, 0.6), Shape::cylinder(0.25, 0.25).unwrap());
    let legs = [-0.25, 0.25].map(|x| (block(0.1, 0.5, 0.6), Transform::at(v(x, 0.0, 0.0))));
    let tilted = Quat::from_axis_angle(v(0.1, 1.0, 0.05), 0.4);
    let mut movers = vec![
        dynamic(&ball(0.25), start),
        dynamic(&Shape::capsule(0.25, 0.3).unwrap(), start).turned(lying),
        dynamic(&barrel, start).turned(lying),
    ];
    let flat = [as_hull(&brick), brick, barrel, Shape::compound(&legs).unwrap(), box_field(v(0.35, 0.25, 0.3))];
    movers.extend(flat.iter().map(|shape| dynamic(shape, start).turned(tilted)));
    movers
}

/// Shapes with their tops at zero.
fn supports() -> Vec<Thing> {
    let (slab, below) = (block(2.0, 1.0, 2.0), at(0.0, -0.5, 0.0));
    let halves = [-0.5, 0.5].map(|x| (block(1.0, 1.0, 2.0), Transform::at(v(x, 0.0, 0.0))));
    let height_field = Shape::height_field(&HeightFieldDef::new([9, 9], [0.25; 2], &[0.0; 81])).unwrap();
    vec![
        fixed(&Shape::plane().unwrap(), Position::ORIGIN),
        fixed(&height_field, at(-1.0, 0.0, -1.0)),
        fixed(&as_mesh(&slab), below),
        fixed(&ball(5000.0), at(0.0, -5000.0, 0.0)),
        dynamic(&slab, below),
        dynamic(&as_hull(&slab), below),
        dynamic(&Shape::cylinder(1.0, 0.5).unwrap(), below),
        dynamic(&Shape::compound(&halves).unwrap(), below),
        dynamic(&box_field(v(1.0, 0.5, 1.0)), below),
    ]
}

#[test]
fn every_kind_falls_asleep_on_every_flat_support() {
    let mut faults = Vec::new();
    for support in supports() {
        for mover in movers() {
            let mut scene = Scene::empty();
            scene.add(fixed(&block(20.0, 1.0, 20.0), at(0.0, -1.5, 0.0)));
            scene.add(support.clone());
            let body = scene.add(mover.clone());
            scene.run(150);
            if scene.awake(body) || (scene.position(body).y - 0.25).abs() > 0.005 {
                faults.push(format!("{:?} on {:?}: {:?}", mover.shape.kind(), support.shape.kind(), scene.state(body)));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn every_kind_rests_in_a_cradle_of_capsules() {
    let along_z = Quat::from_axis_angle(Vec3::X, std::f32::consts::FRAC_PI_2);
    for mover in movers() {
        let mut scene = Scene::empty();
        for x in [-0.12, 0.32] {
            scene.add(fixed(&Shape::capsule(0.1, 1.0).unwrap(), at(x, -0.1, 0.0)).turned(along_z));
        }
        let kind = mover.shape.kind();
        let body = scene.add(mover);
        scene.run(300);
        assert!(!scene.awake(body) && scene.position(body).y > 0.1, "{kind:?}: {:?}", scene.state(body));
    }
}

#[test]
fn a_stack_of_cylinders_stands() {
    let (mut scene, drum) = (Scene::with_ground(), Shape::cylinder(0.5, 0.25).unwrap());
    let rng = &mut Rng::new(1);
    let mut place =
        |i: i32| at(rng.range(-0.02, 0.02).into(), 0.25 + 0.5 * f64::from(i), rng.range(-0.02, 0.02).into());
    let starts: Vec<_> = (0..8).map(&mut place).collect();
    let drums: Vec<_> = starts.iter().map(|&start| scene.add(dynamic(&drum, start))).collect();
    scene.run(180);
    for (drum, start) in drums.into_iter().zip(starts) {
        assert!(!scene.awake(drum) && (scene.position(drum) - start).length() < 0.02, "{:?}", scene.state(drum));
    }
}

#[test]
fn flat_sided_shapes_dropped_on_rough_ground_fall_asleep_on_it() {
    let rng = &mut Rng::new(2);
    for roughness in [0.02, 0.15] {
        let heights: Vec<_> = (0..41 * 41).map(|_| rng.range(-roughness, roughness)).collect();
        let terrain = Shape::height_field(&HeightFieldDef::new([41, 41], [0.7; 2], &heights)).unwrap();
        let mut scene = Scene::empty();
        scene.add(fixed(&terrain, Position::ORIGIN));
        let shapes = [cube(), mixed_shapes()[3].clone(), block(2.0, 0.1, 0.5)];
        let place = |i: usize| at(3.0 + 3.0 * (i % 8) as f64, 1.5, 3.0 + 3.0 * (i / 8) as f64);
        let bodies: Vec<_> =
            (0..64).map(|i| scene.add(dynamic(&shapes[i % 3], place(i)).turned(rng.rotation()))).collect();
        scene.run(720);
        for body in bodies {
            assert!(!scene.awake(body) && scene.position(body).y > -0.1, "at {roughness}: {:?}", scene.state(body));
        }
    }
}

#[test]
fn cubes_made_inside_each_other_part_without_scattering_or_passing_through_a_thin_floor() {
    let floors = [block(100.0, 0.05, 100.0), as_mesh(&block(100.0, 0.05, 100.0))];
    for (seed, floor) in (0..4).zip(floors.iter().cycle()) {
        let (mut rng, mut scene) = (Rng::new(seed), Scene::empty());
        scene.add(fixed(floor, at(0.0, -0.025, 0.0)));
        let mut add = || dynamic(&cube(), (rng.in_cube(1.0) + v(0.0, 3.0, 0.0)).to_f64()).turned(rng.rotation());
        let cubes: Vec<_> = (0..110).map(|_| scene.add(add())).collect();
        // No faster than a fall from the top of where they were made.
        let limit = (2.0 * G * 4.0).sqrt();
        scene.watch(300, |scene| assert!(cubes.iter().all(|&cube| scene.velocity(cube).length() < limit)));
        // A cube or two may cartwheel on, as chance has it.
        assert!(cubes.iter().filter(|&&cube| scene.position(cube).length() > 8.0).count() <= 2, "seed {seed}");
        for (index, place) in cubes.iter().map(|&cube| scene.position(cube)).enumerate() {
            assert!(place.y > 0.45, "seed {seed}: {place:?}");
            assert!(cubes[..index].iter().all(|&other| (scene.position(other) - place).length() > 0.9));
        }
    }
}

#[test]
fn a_table_that_lands_on_two_legs_does_not_rock_for_ever() {
    for (seed, rate) in [30, 50, 60, 120].into_iter().enumerate() {
        let (mut scene, mut rng) = (Scene::with_ground(), Rng::new(seed as u64));
        let mut add = |index: i32| {
            let (size, leg) = (rng.range(0.1, 2.5), rng.range(0.02, 0.06));
            let mut parts = vec![(block(size, leg * size, 0.6 * size), Transform::at(v(0.0, 0.25 * size, 0.0)))];
            let feet = [-0.4, 0.4].into_iter().flat_map(|x| [-0.2, 0.2].map(|z| v(x, 0.0, z) * size));
            parts.extend(feet.map(|foot| (block(leg * size, 0.5 * size, leg * size), Transform::at(foot))));
            let place = at(f64::from(index % 8 * 4 - 14), f64::from(0.4 * size), f64::from(index / 8 * 4 - 14));
            let tilt = Quat::from_axis_angle([Vec3::X, Vec3::Z][rng.below(2)], rng.range(0.0, 0.2));
            scene.add(dynamic(&Shape::compound(&parts).unwrap(), place).turned(tilt))
        };
        let tables: Vec<_> = (0..64).map(&mut add).collect();
        (0..5 * rate).for_each(|_| scene.step(1.0 / rate as f32).unwrap());
        assert_eq!(tables.iter().filter(|&&table| scene.awake(table)).count(), 0, "at {rate} Hz");
    }
}
