//! Diagnosis names each fault, and nothing in a healthy scene.

use crate::joints::{Chain, WORLD};
use crate::scene::*;
use keel::*;

#[track_caller]
fn only_problem(scene: &Scene, kind: ProblemKind) -> Problem {
    let problems = scene.diagnose();
    assert!(problems.len() == 1 && problems[0].kind == kind && problems[0].severity >= 1.0, "{problems:#?}");
    assert!(problems[0].advice.contains("; "), "it must say what to do");
    problems[0].clone()
}

#[test]
fn a_healthy_scene_has_no_problems() {
    let mut scene = Scene::empty();
    scene.add(fixed(&block(400.0, 2.0, 400.0), at(0.0, -11.0, 0.0)));
    scene.add(fixed(&block(8.0, 8.0, 8.0), at(20.0, -8.0, 0.0)).trigger());
    for (index, shape) in mixed_shapes().iter().cycle().take(24).enumerate() {
        scene.add(dynamic(shape, at(20.0 + 1.5 * (index % 3) as f64, -9.0 + 1.5 * (index / 3) as f64, 0.0)));
    }
    Chain::hanging(10, 0.5, 1000.0).level().add_to(&mut scene);
    for _ in 0..3 {
        assert_eq!(scene.diagnose(), []);
        scene.run(150);
    }
}

#[test]
fn deep_overlaps_are_listed_before_any_step_and_worst_first() {
    let mut scene = Scene::with_ground();
    let bodies = [(0.0, 0.2), (3.0, -0.2), (6.0, 0.45)].map(|(x, y)| scene.add(dynamic(&cube(), at(x, y, 0.0))));
    let problems = scene.diagnose();
    assert_eq!(
        problems.iter().map(|problem| (problem.kind, problem.bodies[0])).collect::<Vec<_>>(),
        [1, 0].map(|index| (ProblemKind::DeepOverlap, bodies[index]))
    );
    assert_near(problems[0].value, 0.7, 1e-3);
    assert_eq!(problems[0].colliders[0], scene.collider_on(bodies[1]));
    scene.run(90);
    assert_eq!(scene.diagnose(), []);
}

#[test]
fn a_joint_that_is_closing_is_told_from_one_that_cannot() {
    let mut scene = Scene::weightless();
    let body = scene.add(dynamic(&cube(), Position::ORIGIN));
    let joint = scene.join_with(JointKind::Ball, [WORLD, body], [Pose::at(at(9.0, 0.0, 0.0)), Pose::IDENTITY], |_| {});
    assert_near(only_problem(&scene, ProblemKind::JointOutOfPlace).value, 9.0, 1e-5);
    scene.run(90);
    assert_eq!(only_problem(&scene, ProblemKind::JointOutOfPlace).joint, joint);
    scene.run(60);
    assert_eq!(scene.diagnose(), []);

    scene.join_with(JointKind::Ball, [WORLD, body], [Pose::at(at(8.0, 0.0, 0.0)), scene.state(body).pose], |_| {});
    scene.run(120);
    let problems = scene.diagnose();
    assert!(
        !problems.is_empty() && problems.iter().all(|problem| problem.kind == ProblemKind::JointConflict),
        "{problems:#?}"
    );
}

#[test]
fn a_mass_ratio_past_what_holds_is_found_in_contacts_and_in_joints() {
    for is_jointed in [false, true] {
        let mut scene = Scene::weightless();
        let bodies =
            [(0.0, 0.01), (1.0, 1000.0)].map(|(y, mass)| scene.add(dynamic(&cube(), at(0.0, y, 0.0)).mass(mass)));
        let joint = if is_jointed { scene.join(JointKind::Ball, bodies, at(0.0, 0.5, 0.0)) } else { JointId::NONE };
        let problem = only_problem(&scene, ProblemKind::MassRatio);
        assert_near(problem.value, 1e5, 1.0);
        assert_eq!((problem.bodies, problem.joint), (bodies, joint));
    }
}

#[test]
fn each_fault_of_one_body_is_named() {
    let lone = |shape: &Shape| dynamic(shape, at(0.0, 5.0, 0.0));
    let with_inertia = |moments: Vec3| {
        lone(&cube()).mass(1.0).with_body(|body| body.mass.inertia = Some(Sym3::from_diagonal(moments)))
    };
    let faults = [
        (ProblemKind::FastAndNotSwept, lone(&ball(0.05)).moving(v(100.0, 0.0, 0.0)).ccd(CcdMode::Discrete)),
        (ProblemKind::ThinCollider, lone(&block(1.0, 0.001, 1.0))),
        (ProblemKind::TinyCollider, lone(&ball(0.001))),
        (ProblemKind::ImplausibleInertia, with_inertia(Vec3::splat(1e-6))),
        (ProblemKind::ImplausibleInertia, with_inertia(Vec3::splat(1e4))),
        (ProblemKind::ImplausibleInertia, with_inertia(v(0.1, 0.1, 0.5))),
        (ProblemKind::HitsNothing, lone(&cube()).with_collider(|collider| collider.filter.exclude_layers = 1)),
    ];
    for (kind, thing) in faults {
        let mut scene = Scene::with_ground();
        scene.add(lone(&ball(0.05)).with_body(|body| body.state.pose.position.x = 9.0).moving(v(100.0, 0.0, 0.0)));
        let body = scene.add(thing);
        assert_eq!(only_problem(&scene, kind).bodies[0], body);
    }
}
