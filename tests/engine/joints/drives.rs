//! Drives, limits and friction.

use super::*;
use std::f32::consts::TAU;

const HALF_DEGREE: f32 = TAU / 720.0;

/// A weightless 1 kg cube hinged to the world a metre from its centre. Its inertia about the hinge is 7/6.
fn arm(axis: JointAxis) -> (Scene, JointId) {
    let mut scene = Scene::weightless();
    let body = scene.add(dynamic(&cube(), at(0.0, 1.0, 0.0)).mass(1.0));
    let joint = scene.join_with(JointKind::Hinge, [WORLD, body], [Pose::IDENTITY; 2], |def| def.angular[0] = axis);
    (scene, joint)
}

/// A cube on a slider along `direction`.
fn slide(mass: f32, direction: Vec3, axis: JointAxis) -> (Scene, JointId) {
    let mut scene = Scene::empty().sleepless();
    let body = scene.add(dynamic(&cube(), Position::ORIGIN).mass(mass));
    let frame = Pose::new(Position::ORIGIN, Quat::between(Vec3::X, direction));
    let joint = scene.join_with(JointKind::Slider, [WORLD, body], [frame; 2], |def| def.linear[0] = axis);
    (scene, joint)
}

#[test]
fn a_hinge_drive_reaches_any_angle_and_counts_turns() {
    for degrees in [90f32, 135.0, 720.0, -400.0] {
        let (mut scene, joint) =
            arm(JointAxis::driven(Drive::toward(degrees.to_radians(), Spring::frequency(1.0, 1.0))));
        scene.run(300);
        assert_near(scene.reading(joint).angular.x, degrees.to_radians(), HALF_DEGREE);
    }
}

#[test]
fn a_motor_of_any_strength_stops_at_limits_past_half_a_turn() {
    for (min, max, speed) in [(0f32, 270f32, 2.0), (-200.0, 200.0, 2.0), (-200.0, 200.0, -2.0)] {
        for strength in [20.0, f32::INFINITY] {
            let mut axis = JointAxis::limited(min.to_radians(), max.to_radians());
            axis.drive = Drive::motor(speed, strength);
            let (mut scene, joint) = arm(axis);
            scene.run(60);
            assert_near(scene.reading(joint).angular_velocity.x, speed, 0.01);
            scene.run(180);
            assert_near(scene.reading(joint).angular.x, if speed > 0.0 { max } else { min }.to_radians(), HALF_DEGREE);
        }
    }
}

#[test]
fn a_motor_gives_no_more_than_its_greatest_torque() {
    let (mut scene, joint) = arm(JointAxis::driven(Drive::motor(100.0, 3.5)));
    scene.run(60);
    assert_near(scene.reading(joint).angular_velocity.x, 3.5 / (7.0 / 6.0), 0.03);
    assert_near(scene.reading(joint).torque.x, 3.5, 0.03);
}

#[test]
fn a_slow_motor_keeps_its_body_awake() {
    let (mut scene, joint) = arm(JointAxis::driven(Drive::motor(0.005, 10.0)));
    scene.run(240);
    assert_near(scene.reading(joint).angular.x, 0.02, 2e-4);
}

#[test]
fn a_frequency_drive_sags_alike_at_any_mass_and_rate() {
    for (mass, hertz) in [1.0, 100.0].into_iter().flat_map(|mass| [30.0, 60.0, 240.0].map(|hertz| (mass, hertz))) {
        let (mut scene, joint) =
            slide(mass, Vec3::Y, JointAxis::driven(Drive::toward(0.0, Spring::frequency(2.0, 1.0))));
        scene.run_at(hertz, 2.0);
        assert_near(scene.reading(joint).linear.x, -0.0621, 0.02 * 0.0621);
    }
}

#[test]
fn a_drive_that_is_told_the_velocity_does_not_trail_its_target() {
    for (mass, hertz) in [1.0, 100.0].into_iter().flat_map(|mass| [30.0, 60.0, 240.0].map(|hertz| (mass, hertz))) {
        let mut drive = Drive::toward(0.0, Spring::frequency(2.0, 1.0));
        drive.target_velocity = 1.0;
        let (mut scene, joint) = slide(mass, Vec3::X, JointAxis::driven(drive));
        for step in 1..=2 * hertz as usize {
            scene.edit_joint(joint, |def| def.linear[0].drive.target = step as f32 / hertz);
            scene.step(1.0 / hertz).unwrap();
        }
        assert_near(scene.reading(joint).linear.x, 2.0, 1.0 / hertz);
    }
}

#[test]
fn a_spring_has_the_period_of_its_stiffness_and_mass() {
    let springs =
        [Spring::force(7.0 / 6.0 * TAU * TAU, 0.0), Spring::acceleration(TAU * TAU, 0.0), Spring::frequency(1.0, 0.0)];
    for spring in springs {
        let (mut scene, joint) = arm(JointAxis::driven(Drive::toward(0.5, spring)));
        scene.run(15);
        assert_near(scene.reading(joint).angular.x, 0.5, 0.02);
        scene.run(15);
        assert_near(scene.reading(joint).angular.x, 1.0, 0.03);
    }
}

#[test]
fn a_chain_of_undamped_drives_of_a_billion_is_stable() {
    let mut scene = Scene::empty();
    let chain = Chain { kind: JointKind::Hinge, ..Chain::hanging(5, 0.5, 1.0).level() };
    let (end, joints) = chain.add_to(&mut scene);
    for &joint in &joints {
        scene.edit_joint(joint, |def| def.angular[0].drive = Drive::toward(0.2, Spring::force(1e9, 0.0)));
    }
    scene.run(240);
    joints.iter().for_each(|&joint| assert_near(scene.reading(joint).angular.x, 0.2, HALF_DEGREE));
    assert!(scene.velocity(end).length() < 0.05);
}

#[test]
fn a_soft_limit_gives_by_the_load_over_its_stiffness() {
    let mut axis = JointAxis::limited(-0.5, 0.5);
    axis.limit_spring = Spring::force(1000.0, 100.0);
    let (mut scene, joint) = slide(10.0, Vec3::Y, axis);
    scene.run(15);
    assert_near(scene.reading(joint).linear_velocity.x, -0.25 * G, 1e-3);
    scene.run(180);
    assert_near(scene.reading(joint).linear.x, -0.5 - 0.0981, 1e-3);
}

#[test]
fn a_hard_limit_stops_a_fast_body_dead() {
    let (mut scene, joint) = slide(10.0, Vec3::Y, JointAxis::limited(-20.0, 0.0));
    scene.watch(180, |scene| assert!(scene.reading(joint).linear.x > -20.001));
    assert_near(scene.reading(joint).linear.x, -20.0, 1e-3);
    assert_near(scene.reading(joint).force.y, 98.1, 0.5);
}

#[test]
fn friction_holds_a_lesser_load_and_slows_a_greater() {
    for (friction, acceleration) in [(100.0, 0.0), (60.0, G - 6.0)] {
        let mut axis = JointAxis::default();
        axis.friction = friction;
        let (mut scene, joint) = slide(10.0, Vec3::Y, axis);
        scene.run(60);
        assert_near(scene.reading(joint).linear_velocity.x, -acceleration, 1e-3);
    }
}

#[test]
fn a_slerp_drive_turns_the_short_way_to_its_target() {
    let mut rng = crate::testing::Rng::new(3);
    for _ in 0..10 {
        let (mut scene, frame, target) =
            (Scene::weightless(), Pose::new(Position::ORIGIN, rng.rotation()), rng.rotation());
        let body = scene.add(dynamic(&block(1.0, 0.6, 0.8), Position::ORIGIN));
        let slerp = SlerpDrive::toward(target, Spring::frequency(2.0, 1.0));
        let joint = scene.join_with(JointKind::Ball, [WORLD, body], [frame; 2], |def| def.slerp = slerp);
        let left = |scene: &Scene| {
            (scene.reading(joint).frames[1].rotation.inverse() * frame.rotation * target).to_rotation_vector().length()
        };
        let start = left(&scene);
        scene.watch(120, |scene| assert!(left(scene) <= start));
        assert!(left(&scene) < 1e-3);
    }
}

#[test]
fn the_swing_stops_on_an_ellipse() {
    for heading in (0..12).map(|index| index as f32 * TAU / 12.0) {
        let mut scene = Scene::weightless();
        let body =
            scene.add(dynamic(&ball(0.5), Position::ORIGIN).spinning(v(0.0, heading.cos(), heading.sin()) * 3.0));
        let joint = scene.join_with(JointKind::ConeTwist, [WORLD, body], [Pose::IDENTITY; 2], |def| {
            [def.angular[1], def.angular[2]] = [JointAxis::limited(-0.3, 0.3), JointAxis::limited(-0.6, 1.4)];
        });
        let mut farthest = 0f32;
        scene.watch(60, |scene| {
            let swing = scene.reading(joint).angular;
            farthest = farthest.max((swing.y / 0.3).hypot(swing.z - 0.4));
        });
        assert_near(farthest, 1.0, 0.01);
    }
}

#[test]
fn a_target_changes_one_drive_and_nothing_else() {
    let mut scene = Scene::weightless();
    let wheel = scene.add(dynamic(&ball(0.5), at(0.0, 0.0, 0.0)));
    let hinge = scene.join_with(JointKind::Hinge, [WORLD, wheel], [Pose::IDENTITY; 2], |def| {
        def.angular[0].drive = Drive::motor(0.0, 1e4)
    });
    scene.run(60);
    let mut expected = scene.joint(hinge).unwrap();
    scene.set_joint_target(hinge, JointTarget::Angular { axis: 0, position: 0.0, velocity: 3.0 }).unwrap();
    expected.angular[0].drive.target_velocity = 3.0;
    for (axis, velocity) in [(3, 1.0), (0, f32::NAN)] {
        assert!(scene.set_joint_target(hinge, JointTarget::Angular { axis, position: 0.0, velocity }).is_err());
    }
    scene.run(30);
    assert!(scene.joint(hinge).unwrap() == expected && (scene.state(wheel).angular_velocity.x - 3.0).abs() < 0.01);
}
