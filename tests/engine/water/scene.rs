//! Fluids in a world: several at once, sleep, events, contacts and threads.

use super::*;
use crate::testing::Rng;

fn cube(density: f32, position: Position) -> FloatingBody {
    solid(&Shape::cuboid(Vec3::new(1.0, 0.25, 1.0)).unwrap(), density, Pose::at(position))
}

fn height(world: &World, body: BodyId) -> f64 {
    world.body_state(body).unwrap().pose.position.y
}

#[test]
fn a_lake_above_the_sea_floats_only_what_is_in_it_and_on_its_layers() {
    let bounds = Aabb::new(Vec3::new(-5.0, -3.0, -20.0), Vec3::new(5.0, 0.0, 20.0));
    let lake = with(FluidDef::default(), |lake| {
        (lake.position.y, lake.heading, lake.bounds, lake.layers) = (6.0, std::f32::consts::FRAC_PI_2, bounds, 1)
    });
    let mut world = world_with(&[with(FluidDef::default(), |sea| sea.density = 1025.0), lake]);
    let places = [(15.0, 7.0, 0.0), (0.0, 7.0, 15.0), (0.0, 2.0, 0.0), (-15.0, 7.0, 0.0)];
    let bodies = places.map(|(x, y, z)| add_body(&mut world, &cube(410.0, Position::new(x, y, z))));
    let collider = world.colliders_of(bodies[3]).unwrap().next().unwrap();
    world.set_collider(collider, &with(ColliderDef::default(), |def| def.filter.layer = 3)).unwrap();
    run(&mut world, 15.0);
    for (body, truth) in bodies.into_iter().zip([6.045, 0.05, 0.05, 0.05]) {
        assert_near(height(&world, body), truth, 0.001);
    }
}

#[test]
fn a_block_floats_between_oil_and_water() {
    let oil = with(FluidDef::default(), |oil| (oil.position.y, oil.density) = (3.0, 800.0));
    assert_near(
        Mover::World.last(&[oil, FluidDef::default()], &cube(860.0, at(1.0).position), 60.0).pose.position.y,
        0.1,
        0.002,
    );
}

#[test]
fn a_balloon_rises_and_drifts_with_the_wind() {
    let air = [with(FluidDef::air(at(1e4).position), |air| air.current = Vec3::X * 3.0)];
    let mut balloon = solid(&Shape::sphere(0.5).unwrap(), 0.6, at(0.0));
    balloon.hydrodynamics.lift = 0.0;
    let end = Mover::World.last(&air, &balloon, 10.0).linear_velocity;
    // The terminal speed with a drag coefficient of 0.6.
    assert_near(end.y / (8.0 / 3.0 * 0.5 * G * (1.0 - 0.6 / 1.225) / 0.6).sqrt(), 1, 0.05);
    assert_near(end.x, 3, 0.02);
}

#[test]
fn the_surface_lies_across_any_gravity() {
    let (mut world, up) = (world_with(&[FluidDef::default()]), Vec3::new(0.6, -0.64, 0.48));
    world.set_settings(&with(world.settings(), |settings| settings.gravity = up * -5.0)).unwrap();
    let body = add_body(&mut world, &solid(&Shape::sphere(0.5).unwrap(), 250.0, Pose::at(up.to_f64())));
    run(&mut world, 20.0);
    assert_near((world.body_state(body).unwrap().pose.position.to_f32() - up * (0.5 - 0.3264)).dot(up), 0, 0.001);
}

#[test]
fn a_raft_sinks_by_the_weight_of_its_cargo() {
    for (density, hydrodynamics) in [
        (200.0, Hydrodynamics::default()),
        (10.0, Hydrodynamics::default()),
        (10.0, with(Hydrodynamics::default(), |h| h.added_mass = 0.0)),
    ] {
        let mut world = world_with(&[FluidDef::default()]);
        let raft =
            add_body(&mut world, &with(cube(density, at(0.2).position), |raft| raft.hydrodynamics = hydrodynamics));
        let cargo = add_body(&mut world, &solid(&Shape::cuboid(Vec3::splat(0.25)).unwrap(), 1600.0, at(0.71)));
        run(&mut world, 15.0);
        assert_near(height(&world, raft), 0.25 - (2.0 * density + 200.0) / 4000.0, 0.001);
        assert!(!world.is_awake(raft).unwrap() && world.immersion(cargo).unwrap() == Immersion::default());
    }
}

#[test]
fn a_float_sleeps_at_its_balance_and_wakes_when_the_water_moves() {
    let mut world = world_with(&[FluidDef::default()]);
    let fluid = world.fluids().next().unwrap();
    let bed = world.create_body(&BodyDef::new(BodyType::Static, at(-4.0).position)).unwrap();
    world.create_collider(bed, &Shape::plane().unwrap(), &ColliderDef::default()).unwrap();
    let (float, stone) = (
        add_body(&mut world, &solid(&barge(), 500.0, at(0.3))),
        add_body(&mut world, &cube(2500.0, Position::new(9.0, -3.0, 0.0))),
    );
    run(&mut world, 20.0);
    assert!(!world.is_awake(float).unwrap() && !world.is_awake(stone).unwrap());
    assert_near(height(&world, float), 0, 0.001);
    assert_near(world.immersion(float).unwrap().volume, 6, 0.012);

    let ripple = sea(&[Wave::new(0.001, 30.0, [1.0, 0.0])]);
    world.set_fluid(fluid, &ripple).unwrap();
    for _ in 0..300 {
        world.step(1.0 / 60.0).unwrap();
        assert!(world.is_awake(float).unwrap() && !world.is_awake(stone).unwrap());
    }
    world.set_fluid(fluid, &with(FluidDef::default(), |tide| tide.position.y = 0.2)).unwrap();
    run(&mut world, 20.0);
    assert_near(height(&world, float), 0.2, 0.001);
    world.destroy_fluid(fluid).unwrap();
    run(&mut world, 3.0);
    assert_near(height(&world, float), -3.5, 0.02);
}

#[test]
fn each_entry_has_one_exit_and_tells_where_and_how_fast() {
    let (mut world, mut events) = (world_with(&[FluidDef::default()]), Vec::new());
    let bodies = [0.0, 5.0, 10.0, 15.0].map(|x| add_body(&mut world, &cube(800.0, Position::new(x, 2.25, 0.0))));
    let mut record = |world: &mut World, steps: usize| {
        for _ in 0..steps {
            world.step(1.0 / 60.0).unwrap();
            events.extend(world.events().water.iter().copied());
        }
    };
    record(&mut world, 120);
    world.destroy_body(bodies[0]).unwrap();
    world.set_body_state(bodies[1], &with(BodyState::default(), |state| state.pose = at(99.0))).unwrap();
    world.set_buoyancy(bodies[2], &with(BuoyancyDef::default(), |def| def.enabled = false)).unwrap();
    record(&mut world, 1);
    let fluid = world.fluids().next().unwrap();
    world.destroy_fluid(fluid).unwrap();
    record(&mut world, 2);
    let expected = [WaterEventKind::Enter, WaterEventKind::Exit].map(|kind| bodies.map(|body| (kind, body, fluid)));
    assert_eq!(events.iter().map(|event| (event.kind, event.body, event.fluid)).collect::<Vec<_>>(), expected.concat());
    assert_near(events[1].speed, (2.0 * G * 2.0).sqrt(), 0.2);
    assert_near((events[1].position - Position::new(5.0, 0.0, 0.0)).length(), 0, 0.06);
}

#[test]
fn a_body_floats_on_its_colliders_as_they_change() {
    let mut world = world_with(&[FluidDef::default()]);
    let body = world.create_body(&BodyDef::new(BodyType::Dynamic, at(-9.0).position)).unwrap();
    let volume = |world: &mut World| world.step(1.0 / 60.0).and_then(|()| world.immersion(body)).unwrap().volume;
    assert_eq!(volume(&mut world), 0.0);
    let first = world.create_collider(body, &barge(), &ColliderDef::default()).unwrap();
    world.create_collider(body, &barge(), &with(ColliderDef::default(), |def| def.is_trigger = true)).unwrap();
    assert_near(volume(&mut world), 12, 1e-4);
    world
        .create_collider(body, &barge(), &with(ColliderDef::default(), |def| def.scale = Vec3::new(0.5, 3.0, 1.0)))
        .unwrap();
    assert_near(volume(&mut world), 24, 1e-3);
    world.destroy_collider(first).unwrap();
    assert_near(volume(&mut world), 18, 1e-4);
}

#[test]
fn a_kinematic_body_is_measured_and_not_moved() {
    let mut world = world_with(&[FluidDef::default()]);
    let def = with(BodyDef::new(BodyType::Kinematic, Position::ORIGIN), |def| def.state.linear_velocity = Vec3::X);
    let (body, mut pieces) = (world.create_body(&def).unwrap(), 0);
    world.create_collider(body, &barge(), &ColliderDef::default()).unwrap();
    run(&mut world, 1.0);
    let found = world.immersion(body).unwrap();
    assert_near(found.force.y, 6000.0 * G, 1.0);
    assert!(found.force.x < -600.0 && world.body_state(body).unwrap().linear_velocity == Vec3::X);
    world.waterline(body, |_| pieces += 1).unwrap();
    assert!(pieces >= 4);
}

#[test]
fn flotsam_has_the_same_bits_on_any_threads_and_back_end() {
    let states = |backend, threads| {
        let def =
            with(WorldDef::default(), |def| (def.backend, def.pool) = (backend, Some(Pool::new(threads).unwrap())));
        let (mut world, rng) = (World::new(&def).unwrap(), &mut Rng::new(5));
        world.create_fluid(&choppy_sea()).unwrap();
        let shapes = [Shape::cuboid(Vec3::splat(0.3)).unwrap(), Shape::capsule(0.2, 0.3).unwrap()];
        for i in 0..60 {
            let mut body = solid(
                &shapes[i % 2],
                [2.0, 400.0, 1200.0][i % 3],
                Pose::new(rng.in_cube(3.0).to_f64(), rng.rotation()),
            );
            body.hydrodynamics.detail =
                [WaterDetail::Exact, WaterDetail::Simplified, WaterDetail::Box, WaterDetail::Probes][i / 15];
            add_body(&mut world, &body);
        }
        run(&mut world, 1.5);
        world.bodies().map(|body| (world.body_state(body).unwrap(), world.immersion(body).unwrap())).collect::<Vec<_>>()
    };
    assert_eq!(states(Backend::PORTABLE, 1), states(Backend::best(), 3));
}

#[test]
fn a_sunken_body_leaves_the_air_once() {
    let mut world = world_with(&[choppy_sea(), FluidDef::air(at(1e4).position)]);
    add_body(&mut world, &solid(&Shape::capsule(0.2, 0.3).unwrap(), 1500.0, at(2.0)));
    let mut kinds = Vec::new();
    for _ in 0..300 {
        world.step(1.0 / 60.0).unwrap();
        kinds.extend(world.events().water.iter().map(|event| event.kind));
    }
    assert_eq!(kinds, [WaterEventKind::Enter, WaterEventKind::Enter, WaterEventKind::Exit]);
}
