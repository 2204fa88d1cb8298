//! Free motion, mass, forces, kinematic bodies and handles.

use crate::scene::*;
use keel::*;

#[test]
fn a_box_spun_about_its_middle_axis_flips_on_time_and_keeps_momentum_and_energy() {
    for (spin, expected) in [(v(0.1, 5.0, 0.0), &[1.70, 5.11, 8.51][..]), (v(5.0, 0.1, 0.0), &[])] {
        let (mut scene, mut flips, mut was_positive) = (Scene::weightless(), Vec::new(), true);
        let body = scene.add(dynamic(&block(0.1, 0.2, 0.4), Position::ORIGIN).mass(1.0).spinning(spin));
        let (momentum, energy, axis) =
            (scene.angular_momentum(body), scene.kinetic_energy(body), usize::from(spin.y > spin.x));
        scene.watch(3600, |scene| {
            let state = scene.state(body);
            let is_positive = state.pose.rotation.unrotate(state.angular_velocity)[axis] > 0.0;
            flips.extend((std::mem::replace(&mut was_positive, is_positive) != is_positive).then_some(scene.time()));
        });
        assert!((scene.angular_momentum(body) - momentum).length() < 0.01 * momentum.length());
        assert_near(scene.kinetic_energy(body), energy, 0.01 * energy);
        assert_eq!(flips.is_empty(), expected.is_empty());
        expected.iter().zip(flips).for_each(|(&expected, flip)| assert_near(flip, expected, 0.05 * expected));
    }
}

#[test]
fn mass_comes_from_every_collider_unless_overridden() {
    let mut scene = Scene::weightless();
    let body = scene.add(dynamic(&cube(), Position::ORIGIN));
    let mut second = ColliderDef::default();
    (second.transform, second.density) = (Transform::at(v(4.0, 0.0, 0.0)), 3000.0);
    let second = scene.create_collider(body, &cube(), &second).unwrap();
    let mass = scene.body_mass(body).unwrap();
    assert_near(mass.mass, 4000.0, 0.01);
    assert_near(mass.center.x, 3.0, 1e-5);
    assert_near(mass.inertia.yy, 4000.0 / 6.0 + 9000.0 + 3000.0, 0.1);

    scene.set_collider_detail(second, &ball(0.1)).unwrap();
    assert_eq!(scene.body_mass(body).unwrap(), mass);
    scene.edit_body(body, |def| def.mass = MassOverride { mass: Some(4.0), center: Some(Vec3::Y), inertia: None });
    let light = scene.body_mass(body).unwrap();
    assert_eq!((light.mass, light.center), (4.0, Vec3::Y));
    assert_near(light.inertia.yy, mass.inertia.yy / 1000.0, 1e-3);
}

#[test]
fn each_force_mode_gives_the_velocity_that_it_should() {
    use ForceMode::*;
    for (mode, speed, spin) in
        [(Force, DT / 2.0, DT * 3.0), (Impulse, 0.5, 3.0), (VelocityChange, 1.0, 1.0), (Acceleration, DT, DT)]
    {
        let mut scene = Scene::weightless();
        let [pushed, turned] = [0.0, 5.0]
            .map(|x| scene.add(dynamic(&cube(), at(x, 0.0, 0.0)).mass(2.0).with_body(|def| def.awake = false)));
        scene.apply_force(pushed, Vec3::X, Some(at(0.0, 0.5, 0.0)), mode).unwrap();
        scene.apply_torque(turned, Vec3::Y, mode).unwrap();
        scene.run(2);
        assert_near(scene.velocity(pushed).x, speed, 1e-5);
        assert_near(scene.state(pushed).angular_velocity.z, -3.0 * speed, 1e-5);
        assert_near(scene.state(turned).angular_velocity.y, spin, 1e-5);
    }
}

#[test]
fn an_explosion_fades_with_the_distance_to_each_bodys_nearest_point() {
    let mut scene = Scene::weightless();
    let balls = [3.0, -8.0, 12.0].map(|x| scene.add(dynamic(&ball(1.0), at(x, 0.0, 0.0)).mass(2.0)));
    scene.explode(&Explosion::new(Position::ORIGIN, 10.0, 20.0)).unwrap();
    for (ball, speed) in balls.into_iter().zip([8.0, -3.0, 0.0]) {
        assert_near(scene.velocity(ball).x, speed, 1e-3);
    }
}

#[test]
fn damping_gravity_scale_and_speed_limits_follow_their_formulas() {
    let mut scene = Scene::empty();
    let mut add = |x: f64, change: fn(&mut BodyDef)| {
        scene.add(dynamic(&cube(), at(x, 0.0, 0.0)).spinning(v(0.0, 9.0, 0.0)).with_body(change))
    };
    let damped = add(0.0, |def| (def.linear_damping, def.angular_damping) = (2.0, 0.5));
    let rising = add(5.0, |def| def.gravity_scale = -0.5);
    let limited = add(10.0, |def| (def.max_linear_speed, def.max_angular_speed) = (3.0, 4.0));
    scene.run(60);
    assert_near(scene.velocity(damped).y, -G / 2.0 * (1.0 - (-2f32).exp()), 0.02);
    assert_near(scene.state(damped).angular_velocity.y, 9.0 * (-0.5f32).exp(), 0.01);
    assert_near(scene.velocity(rising).y, 0.5 * G, 1e-3);
    assert_near(scene.velocity(limited).y, -3.0, 1e-4);
    assert_near(scene.state(limited).angular_velocity.y, 4.0, 1e-4);
}

#[test]
fn locks_hold_bodies_in_a_plane_whatever_hits_them() {
    let mut scene = Scene::empty();
    scene.add(ground().turned(Quat::from_axis_angle(v(1.0, 0.0, 0.3), 0.3)));
    let bodies = mixed_shapes().map(|shape| {
        let height = 2.0 * scene.bodies().count() as f64;
        scene.add(
            dynamic(&shape, at(0.1 * height, height, 0.1))
                .moving(Vec3::ONE)
                .with_body(|def| def.locks = AxisLocks::PLANE_XY),
        )
    });
    scene.run(180);
    for state in bodies.map(|body| scene.state(body)) {
        assert_near(state.pose.position.z, 0.1, 1e-5);
        assert!(state.pose.rotation.x.abs() + state.pose.rotation.y.abs() < 1e-5 && state.pose.position.y > -1.0);
    }
}

#[test]
fn a_kinematic_body_reaches_its_targets_carries_its_load_and_stops() {
    let mut scene = Scene::empty();
    let lift = scene.add(kinematic(&block(6.0, 0.2, 6.0), at(0.0, -0.1, 0.0)));
    let load = scene.add(dynamic(&cube(), at(0.0, 0.5, 0.0)));
    scene.run(60);
    for step in 1..=120 {
        let distance = 0.5 * (f64::from(step) / 60.0).powi(2);
        let target = Pose::at(at(distance, distance - 0.1, 0.0));
        scene.set_target_pose(lift, &target).unwrap();
        scene.run(1);
        assert_eq!(scene.state(lift).pose, target);
    }
    assert!((scene.position(load) - at(2.0, 2.5, 0.0)).length() < 0.03);
    scene.run(2);
    assert_eq!((scene.position(lift), scene.awake(lift)), (at(2.0, 1.9, 0.0), false));
    assert!(scene.set_target_pose(load, &Pose::IDENTITY).unwrap_err().to_string().contains("Kinematic"));
}

#[test]
fn poses_interpolate_within_the_last_step_and_only_movers_are_listed() {
    let mut scene = Scene::weightless();
    scene.add(dynamic(&cube(), at(9.0, 0.0, 0.0)).with_body(|def| def.awake = false));
    let mover = scene.add(dynamic(&cube(), Position::ORIGIN).moving(v(6.0, 0.0, 0.0)).spinning(v(0.0, 0.0, 6.0)));
    scene.run(2);
    assert!(scene.moved_bodies().eq([mover]));
    let pose = scene.interpolated_pose(mover, 0.25).unwrap();
    assert_near(pose.position.x, 0.125, 1e-6);
    assert_near(pose.rotation.to_rotation_vector().z, 0.125, 1e-5);
    scene.set_awake(mover, false).unwrap();
    scene.run(1);
    assert_eq!(
        (scene.interpolated_pose(mover, 0.0).unwrap(), scene.moved_bodies().count()),
        (scene.state(mover).pose, 0)
    );
}

#[test]
fn refused_calls_and_empty_steps_change_nothing() {
    let run = |with_mistakes: bool| {
        let mut scene = Scene::with_ground();
        let bodies: Vec<_> = (0..100)
            .map(|i| scene.add(dynamic(&cube(), at(f64::from(i % 10) * 1.01, f64::from(i / 10) + 1.0, 0.0))))
            .collect();
        scene.run(20);
        if with_mistakes {
            let pose = |pose: Pose| BodyState { pose, ..Default::default() };
            let refusals = [
                (scene.apply_force(bodies[3], v(f32::NAN, 0.0, 0.0), None, ForceMode::Force), "force is [NaN"),
                (
                    scene.set_body_state(bodies[3], &pose(Pose::at(at(0.0, f64::INFINITY, 0.0)))),
                    "position is [0.0, inf",
                ),
                (
                    scene.set_body_state(bodies[3], &pose(Pose::new(Position::ORIGIN, Quat::new(0.0, 0.0, 0.0, 0.0)))),
                    "rotation is [0.0",
                ),
                (
                    scene.create_collider(bodies[3], &Shape::plane().unwrap(), &ColliderDef::default()).map(drop),
                    "plane",
                ),
                (scene.step(-DT), "dt is -"),
            ];
            for (result, words) in refusals {
                assert!(result.as_ref().is_err_and(|error| error.to_string().contains(words)), "{result:?}");
            }
            scene.step(0.0).unwrap();
        }
        scene.run(20);
        scene.state_hash()
    };
    assert_eq!(run(true), run(false));
}

#[test]
fn a_body_can_fall_for_a_million_steps() {
    let mut scene = Scene::empty();
    let body = scene.add(dynamic(&cube(), Position::ORIGIN));
    scene.run(1_000_000);
    let limit = f64::from(BodyDef::default().max_linear_speed);
    assert_near(scene.position(body).y, -limit * (scene.time() - 0.5 * limit / f64::from(G)), 100.0);
}

#[test]
fn a_body_whose_state_overflows_is_put_back_and_the_rest_go_on() {
    let mut scene = Scene::with_ground();
    let runaway = scene.add(dynamic(&cube(), at(1e9 - 1.0, 5.0, 0.0)).moving(v(600.0, 0.0, 0.0)));
    let other = scene.add(dynamic(&cube(), at(0.0, 5.0, 0.0)));
    scene.run(1);
    assert!(scene.events().bodies.iter().map(|event| (event.body, event.kind)).eq([(runaway, BodyEventKind::Fault)]));
    assert_eq!((scene.position(runaway), scene.body(runaway).unwrap().enabled), (at(1e9 - 1.0, 5.0, 0.0), false));
    assert!(scene.velocity(other).y < 0.0);
}

#[test]
fn a_step_past_the_memory_budget_is_refused_before_anything_moves() {
    let mut scene = Scene::empty().with(|settings| settings.memory_budget = 1 << 20);
    (0..100).for_each(|_| _ = scene.add(dynamic(&ball(0.5), Position::ORIGIN)));
    let before = scene.state_hash();
    assert_eq!(scene.step(DT).unwrap_err().kind(), ErrorKind::OutOfMemory);
    assert_eq!(scene.state_hash(), before);
    scene.with(|settings| settings.memory_budget = 1 << 30).run(1);
}
