//! Each named kind of joint does what its name says.

use super::*;
use crate::testing::{Rng, backends};
use std::f32::consts::TAU;

#[test]
fn a_pendulum_keeps_its_period_and_its_energy() {
    for kind in [JointKind::Ball, JointKind::Hinge, JointKind::Rod, JointKind::Rope] {
        let (mut scene, start) = (Scene::empty().sleepless(), at(0.0, -2.0 * 0.2f64.cos(), 2.0 * 0.2f64.sin()));
        let bob = scene.add(dynamic(&ball(0.05), start).mass(1.0));
        let end = if matches!(kind, JointKind::Rod | JointKind::Rope) { Pose::at(start) } else { Pose::IDENTITY };
        scene.join_with(kind, [WORLD, bob], [Pose::IDENTITY, end], |_| {});
        let period = TAU * (2.0 / G).sqrt() * (1.0 + 0.2 * 0.2 / 16.0);
        scene.run_at(60.0, 5.25 * period);
        assert_near(scene.position(bob).z, 0.0, 0.015);
        assert_near(scene.velocity(bob).length(), (4.0 * G * (1.0 - 0.2f32.cos())).sqrt(), 0.01);
    }
}

#[test]
fn a_small_bob_swings_high_on_a_long_arm() {
    for kind in [JointKind::Ball, JointKind::Hinge] {
        let mut scene = Scene::empty().sleepless();
        let bob = scene.add(dynamic(&ball(0.02), at(0.0, 0.0, 2.0)).mass(1.0));
        scene.join(kind, [WORLD, bob], Position::ORIGIN);
        scene.watch(300, |scene| {
            assert!(
                scene.stretch() < 0.005 && (-1.0..0.2).contains(&scene.energy()),
                "{} {}",
                scene.stretch(),
                scene.energy()
            )
        });
    }
}

#[test]
fn tumbling_pairs_keep_their_joints_and_their_momentum() {
    use JointKind::*;
    let mut rng = Rng::new(5);
    for kind in [Fixed, Ball, Hinge, Slider, Rod, Rope, Spring, ConeTwist, Wheel] {
        let mut scene = Scene::weightless();
        let bodies = [-0.6, 0.6].map(|x| {
            let thing =
                dynamic(&block(1.0, 0.4, 0.6), at(x, 0.0, 0.0)).turned(rng.rotation()).mass(rng.range(1.0, 3.0));
            scene
                .add(thing.moving(rng.in_cube(1.0)).spinning(rng.in_cube(3.0)).with_collider(|it| it.filter.group = -1))
        });
        let (rotation, apart) = (rng.rotation(), if matches!(kind, Rod | Rope | Spring) { 0.3 } else { 0.0 });
        let joint =
            scene.join_with(kind, bodies, [-apart, apart].map(|x| Pose::new(at(x, 0.0, 0.0), rotation)), |_| {});
        let momenta = |scene: &Scene| {
            let linear = bodies.map(|body| scene.velocity(body) * scene.body_mass(body).unwrap().mass);
            let angular =
                [0, 1].map(|i| scene.angular_momentum(bodies[i]) + scene.position(bodies[i]).to_f32().cross(linear[i]));
            [linear[0] + linear[1], angular[0] + angular[1]]
        };
        let (before, energy) = (momenta(&scene), scene.energy());
        scene.watch(300, |scene| {
            let reading = scene.reading(joint);
            assert!(reading.linear_error < 2e-3 && reading.angular_error < 5e-3, "{kind:?} {reading:?}");
            assert!(scene.energy() < 1.001 * energy, "{kind:?}");
        });
        let after = momenta(&scene);
        assert!((after[0] - before[0]).length() < 1e-3, "{kind:?} {before:?} {after:?}");
        assert!((after[1] - before[1]).length() < 0.02 * before[1].length(), "{kind:?} {before:?} {after:?}");
    }
}

#[test]
fn a_rope_is_slack_until_its_length() {
    let mut scene = Scene::empty();
    let body = scene.add(dynamic(&ball(0.2), at(0.0, 2.0, 0.0)).mass(3.0));
    let joint = scene.join_with(JointKind::Rope, [WORLD, body], [Pose::IDENTITY, Pose::at(at(0.0, 2.0, 0.0))], |_| {});
    scene.run(48);
    assert_near(scene.velocity(body).y, -0.8 * G, 1e-3);
    scene.run(60);
    assert_near(scene.position(body).y, -2.0, 1e-3);
    assert_near(scene.reading(joint).force.y, 3.0 * G, 0.1);
}

#[test]
fn a_distance_over_two_axes_is_a_cylinder() {
    let mut scene = Scene::weightless();
    let body = scene.add(dynamic(&ball(0.2), Position::ORIGIN).moving(v(3.0, 5.0, 4.0)));
    scene.join_with(JointKind::Rope, [WORLD, body], [Pose::IDENTITY; 2], |def| {
        (def.distance.max, def.distance_axes) = (1.0, [true, false, true]);
    });
    scene.run(60);
    assert!((scene.position(body) - at(0.6, 5.0, 0.8)).length() < 2e-3);
}

#[test]
fn a_wheel_spins_and_steers_on_its_spring() {
    let mut scene = Scene::empty();
    let wheel = scene.add(dynamic(&ball(0.4), Position::ORIGIN).mass(20.0));
    let joint = scene.join_with(JointKind::Wheel, [WORLD, wheel], [Pose::IDENTITY; 2], |def| {
        (def.angular[0].drive, def.angular[1].drive.target) = (Drive::motor(80.0, 500.0), 0.5);
    });
    scene.run(180);
    assert_near(scene.position(wheel).y, -G / (1.5 * TAU).powi(2), 2e-3);
    let axle = Quat::from_axis_angle(Vec3::Y, 0.5).rotate(Vec3::X);
    assert!((scene.state(wheel).angular_velocity - axle * 80.0).length() < 0.5, "{:?}", scene.reading(joint));
    assert_near(scene.reading(joint).angular.x, 80.0 * (3.0 - 0.5 * 80.0 * 1.28 / 500.0), 1.0);
}

#[test]
fn a_grab_drags_a_point_to_its_target() {
    let mut scene = Scene::weightless();
    let body = scene.add(dynamic(&cube(), Position::ORIGIN));
    let joint = scene.join(JointKind::Grab, [WORLD, body], at(0.5, 0.5, 0.5));
    scene.edit_joint(joint, |def| def.frames[0].position = at(3.0, 1.0, -2.0));
    scene.run(120);
    assert!(
        (scene.state(body).pose.apply(Vec3::splat(0.5)) - at(3.0, 1.0, -2.0)).length() < 0.01,
        "{:?}",
        scene.state(body)
    );
}

#[test]
fn a_kinematic_body_carries_what_is_welded_to_it() {
    let mut scene = Scene::empty();
    let hub = scene.add(kinematic(&cube(), Position::ORIGIN).moving(v(20.0, 0.0, 0.0)).spinning(v(0.0, 3.0, 0.0)));
    let rider = scene.add(dynamic(&cube(), at(2.0, 0.0, 0.0)));
    scene.join(JointKind::Fixed, [hub, rider], at(1.5, 0.0, 0.0));
    scene.run(120);
    assert!((scene.state(hub).pose.unapply(scene.position(rider)) - v(2.0, 0.0, 0.0)).length() < 5e-3);
}

#[test]
fn joints_work_between_bodies_held_in_a_plane() {
    for kind in [JointKind::Ball, JointKind::Hinge] {
        let mut scene = Scene::empty();
        Chain { kind, ..Chain::hanging(5, 0.5, 2.0).level() }.add_to(&mut scene);
        for body in scene.bodies().collect::<Vec<_>>() {
            scene.edit_body(body, |def| def.locks = AxisLocks::PLANE_XY);
        }
        scene.watch(300, |scene| {
            assert!(scene.stretch() < 0.04 && scene.energy() < 1.0, "{kind:?} {}", scene.stretch())
        });
    }
}

#[test]
fn a_joint_is_as_exact_far_from_the_origin() {
    let end = |x: f64| {
        let mut scene = Scene::empty();
        let level = scene.add(fixed(&cube(), at(x, 5.0, 0.0)));
        let bodies = [1.0, 2.0].map(|along| scene.add(dynamic(&ball(0.3), at(x + along, 0.0, 0.0))));
        scene.join(JointKind::Hinge, [level, bodies[0]], at(x + 0.5, 0.0, 0.0));
        scene.join(JointKind::Ball, bodies, at(x + 1.5, 0.0, 0.0));
        scene.run(60);
        scene.position(bodies[1]) - at(x, 0.0, 0.0)
    };
    assert!((end(1e7) - end(0.0)).length() < 1e-4);
}

#[test]
fn every_back_end_and_thread_count_gives_the_same_bits() {
    use JointKind::*;
    let hash = |backend, threads| {
        let (mut scene, mut rng) = (Scene::running_on(backend, threads), Rng::new(9));
        scene.add(ground());
        let place = |index: usize| at((index % 30) as f64, 0.6, (index / 30) as f64);
        let bodies: Vec<_> =
            (0..900).map(|index| scene.add(dynamic(&ball(0.4), place(index)).moving(rng.in_cube(2.0)))).collect();
        for index in 1..900 {
            let other = if index % 30 == 0 { index - 30 } else { index - 1 };
            let kind = [Fixed, Ball, Ball, Ball, Hinge, Slider, Spring, ConeTwist, Wheel][rng.below(9)];
            scene.join(kind, [bodies[other], bodies[index]], place(index).lerp(place(other), 0.5));
        }
        Chain::hanging(8, 0.5, 5000.0).level().add_to(&mut scene);
        scene.run(20);
        scene.state_hash()
    };
    let expected = hash(Backend::best(), 1);
    assert!(backends().all(|backend| hash(backend, 3) == expected));
}
