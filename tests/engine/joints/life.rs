//! Making, breaking and destroying joints, and what that wakes.

use super::*;

/// A sleeping 10 kg cube welded 5 m up to a static one.
fn hanging() -> (Scene, [BodyId; 2], JointId) {
    let mut scene = Scene::empty();
    let bodies =
        [scene.add(fixed(&cube(), at(0.0, 7.0, 0.0))), scene.add(dynamic(&cube(), at(0.0, 5.0, 0.0)).mass(10.0))];
    let joint = scene.join(JointKind::Fixed, bodies, at(0.0, 5.5, 0.0));
    scene.run(60);
    assert!(!scene.awake(bodies[1]));
    (scene, bodies, joint)
}

#[test]
fn a_joint_reads_its_load_and_breaks_once_past_its_strength() {
    for hertz in [30.0, 60.0, 240.0] {
        let (mut scene, [_, body], joint) = hanging();
        scene.edit_joint(joint, |def| (def.break_force, def.user_data) = (105.0, 7));
        scene.run_at(hertz, 1.0);
        assert_near(scene.reading(joint).force.y, 98.1, 0.98);
        assert!(scene.joint(joint).unwrap().enabled);

        scene.edit_joint(joint, |def| def.break_force = 90.0);
        let mut events = Vec::new();
        for _ in 0..hertz as usize {
            scene.step(1.0 / hertz).unwrap();
            events.extend(scene.events().joints.iter().map(|event| (event.kind, event.joint, event.user_data)));
        }
        assert_eq!(events, [(JointEventKind::Break, joint, 7)]);
        assert!(!scene.joint(joint).unwrap().enabled && scene.position(body).y < 1.0);
        assert_eq!(scene.reading(joint).force, Vec3::ZERO);
    }
}

#[test]
fn a_torque_breaks_a_joint_too() {
    for (strength, holds) in [(205.0, true), (185.0, false)] {
        let mut scene = Scene::empty();
        let body = scene.add(dynamic(&cube(), at(2.0, 0.0, 0.0)).mass(10.0));
        let joint = scene.join(JointKind::Fixed, [WORLD, body], Position::ORIGIN);
        scene.run(60);
        scene.edit_joint(joint, |def| def.break_torque = strength);
        scene.run(10);
        assert_eq!(scene.joint(joint).unwrap().enabled, holds);
    }
}

#[test]
fn a_sleeping_body_falls_when_what_it_hangs_from_goes() {
    let ways: [fn(&mut Scene, BodyId, JointId); 4] = [
        |scene, _, joint| scene.destroy_joint(joint).unwrap(),
        |scene, _, joint| scene.edit_joint(joint, |def| def.enabled = false),
        |scene, hook, _| scene.destroy_body(hook).unwrap(),
        |scene, hook, _| scene.edit_body(hook, |def| def.enabled = false),
    ];
    for release in ways {
        let (mut scene, [hook, body], joint) = hanging();
        release(&mut scene, hook, joint);
        scene.run(1);
        assert!(scene.awake(body));
        scene.run(29);
        assert_near(5.0 - scene.position(body).y, 1.226, 0.05);
    }
}

#[test]
fn a_sleeping_body_follows_a_hook_that_moves() {
    let (mut scene, [hook, body], _) = hanging();
    scene.edit_body(hook, |def| def.state.pose.position.x = 1.0);
    scene.run(90);
    assert!((scene.position(body) - at(1.0, 5.0, 0.0)).length() < 2e-3 && !scene.awake(body));
    scene.edit_body(hook, |def| def.body_type = BodyType::Kinematic);
    scene.run(60);
    scene.set_target_pose(hook, &Pose::at(at(1.1, 7.0, 0.0))).unwrap();
    scene.run(1);
    assert_near(scene.position(body).x, 1.1, 0.01);
}

#[test]
fn jointed_bodies_sleep_and_wake_together() {
    let mut scene = Scene::empty();
    let (end, _) = Chain::hanging(4, 0.5, 1.0).add_to(&mut scene);
    scene.run(60);
    assert!(scene.bodies().all(|body| !scene.awake(body)));
    scene.set_awake(end, true).unwrap();
    assert!(scene.bodies().all(|body| scene.awake(body)));
    scene.set_awake(end, false).unwrap();
    scene.run(1);
    assert!(scene.awake(end));
}

#[test]
fn jointed_bodies_collide_only_if_asked_or_once_parted() {
    type Way = fn(&mut Scene, JointId);
    let ways: [(Way, f64); 4] = [
        (|_, _| {}, 0.5),
        (|scene, joint| scene.edit_joint(joint, |def| def.collide = true), 1.0),
        (|scene, joint| scene.edit_joint(joint, |def| def.enabled = false), 1.0),
        (|scene, joint| scene.destroy_joint(joint).unwrap(), 1.0),
    ];
    for (change, expected) in ways {
        let mut scene = Scene::weightless();
        let bodies = [0.0, 0.5].map(|x| scene.add(dynamic(&cube(), at(x, 0.0, 0.0))));
        let joint = scene.join(JointKind::Slider, bodies, Position::ORIGIN);
        scene.run(60);
        change(&mut scene, joint);
        scene.run(60);
        assert_near(scene.position(bodies[1]).x - scene.position(bodies[0]).x, expected, 0.01);
    }
}

#[test]
fn the_joints_of_a_destroyed_body_are_gone_for_good() {
    let (mut scene, [hook, body], joint) = hanging();
    let def = scene.joint(joint).unwrap();
    scene.destroy_body(body).unwrap();
    for _ in 0..100_000 {
        let other = scene.create_body(&BodyDef::new(BodyType::Dynamic, Position::ORIGIN)).unwrap();
        scene.join(JointKind::Ball, [hook, other], Position::ORIGIN);
        scene.destroy_body(other).unwrap();
    }
    let (other_world, _, foreign) = hanging();
    let hash = scene.state_hash();
    for stale in [joint, foreign, JointId::NONE] {
        let results = [scene.destroy_joint(stale), scene.joint(stale).map(drop), scene.joint_state(stale).map(drop)];
        assert!(results.into_iter().all(|result| result.unwrap_err().kind() == ErrorKind::InvalidHandle));
    }
    assert_eq!(scene.create_joint(&def).unwrap_err().kind(), ErrorKind::InvalidHandle);
    assert_eq!((scene.joints().count(), scene.joints_of(hook).unwrap().count(), scene.state_hash()), (0, 0, hash));
    assert!(other_world.joint(foreign).is_ok());
}

#[test]
fn a_bad_description_is_refused_by_name_and_changes_nothing() {
    type Fault = fn(&mut JointDef);
    let faults: [(Fault, &str); 9] = [
        (|def| def.bodies[0] = def.bodies[1], "the same"),
        (|def| def.bodies = [WORLD; 2], "the world"),
        (|def| def.angular[0] = JointAxis::limited(1.0, -1.0), "angular[0].min"),
        (|def| def.linear[2].max = f32::NAN, "linear[2].max"),
        (|def| def.linear[1].drive.spring.stiffness = -1.0, "linear[1].drive.spring.stiffness"),
        (|def| def.distance.limit_spring.damping = f32::NAN, "distance.limit_spring.damping"),
        (|def| def.frames[1].position.y = f64::INFINITY, "frames[1].position"),
        (|def| def.slerp.target = Quat::new(0.0, 0.0, 0.0, 0.0), "slerp.target"),
        (|def| def.break_force = -1.0, "break_force"),
    ];
    let (mut scene, [_, body], joint) = hanging();
    let good = scene.joint(joint).unwrap();
    for (spoil, name) in faults {
        let mut def = good;
        spoil(&mut def);
        for error in [scene.create_joint(&def).unwrap_err(), scene.set_joint(joint, &def).unwrap_err()] {
            assert!(error.kind() == ErrorKind::InvalidArgument && error.to_string().contains(name), "{error}");
        }
    }
    scene.set_joint(joint, &good).unwrap();
    assert!(scene.joint(joint).unwrap() == good && scene.joints().count() == 1 && !scene.awake(body));
}
