//! Heavy loads, loops and conflicts.

use super::*;

/// The peak stretch as a share of the length, and the peak gain of energy as a share of the drop's.
fn swing(chain: &Chain, steps: usize) -> (f32, f64) {
    let mut scene = Scene::empty().sleepless();
    chain.add_to(&mut scene);
    let (start, mut stretch, mut gain) = (scene.energy(), 0f32, 0f64);
    scene.watch(steps, |scene| (stretch, gain) = (stretch.max(scene.stretch()), gain.max(scene.energy() - start)));
    (stretch / chain.length(), gain / f64::from(chain.load * G * (chain.length() + 0.5)))
}

#[test]
fn a_light_chain_bears_a_tonne_at_rest() {
    let mut scene = Scene::empty();
    let (_, joints) = Chain::hanging(10, 1.0, 1000.0).add_to(&mut scene);
    scene.run(180);
    assert_near(scene.reading(joints[0]).force.y, 1010.0 * G, 99.0);
    assert!(scene.stretch() < 0.01, "{}", scene.stretch());
}

#[test]
fn a_light_chain_swings_a_tonne_without_stretching_or_gaining_energy() {
    let hinged = Chain { kind: JointKind::Hinge, ..Chain::hanging(10, 1.0, 1000.0) };
    for chain in [Chain::hanging(10, 1.0, 1000.0), Chain::hanging(30, 0.1, 1000.0), hinged] {
        let (stretch, gain) = swing(&chain.level(), 400);
        assert!(stretch < 0.015 && gain < 0.01, "stretch {stretch}, gain {gain}");
    }
}

#[test]
fn ten_tonnes_on_a_light_chain_degrade_gently() {
    let (stretch, gain) = swing(&Chain::hanging(20, 0.5, 10_000.0).level(), 400);
    assert!(stretch < 0.03 && gain < 0.01, "stretch {stretch}, gain {gain}");
}

#[test]
fn a_slack_chain_stops_a_falling_tonne() {
    let mut scene = Scene::empty().sleepless();
    let chain = Chain { direction: v(0.1, 1.0, 0.0).normalized(), ..Chain::hanging(10, 0.5, 1000.0) };
    chain.add_to(&mut scene);
    let start = scene.energy();
    scene.watch(300, |scene| {
        assert!(scene.stretch() < 0.02 * chain.length(), "{}", scene.stretch());
        assert!(scene.energy() < start + 0.01 * start);
    });
}

#[test]
fn a_welded_beam_holds_a_heavy_end_level() {
    for end in [1.0, 100.0, 1000.0] {
        let (mut scene, mut last) = (Scene::empty(), WORLD);
        let joints = [1.0, 1.0, 1.0, 1.0, end].into_iter().zip(0..).map(|(mass, index)| {
            let body = scene.add(dynamic(&cube(), at(f64::from(index) + 0.5, 0.0, 0.0)).mass(mass));
            scene.join(JointKind::Fixed, [std::mem::replace(&mut last, body), body], at(index.into(), 0.0, 0.0))
        });
        let root = joints.collect::<Vec<_>>()[0];
        scene.run(240);
        let (force, torque) = ((4.0 + end) * G, (8.0 + 4.5 * end) * G);
        assert_near(scene.reading(root).force.y, force, 0.02 * force);
        assert_near(scene.reading(root).torque.z, torque, 0.02 * torque);
        assert!(scene.position(last).y > -0.01, "{end} kg droops to {}", scene.position(last).y);
    }
}

#[test]
fn ropes_between_light_beads_bear_a_tonne() {
    let (mut scene, mut last) = (Scene::empty().sleepless(), WORLD);
    for index in 1..=10 {
        let bead =
            scene.add(dynamic(&ball(0.1), at(index.into(), 0.0, 0.0)).mass(if index < 10 { 1.0 } else { 1000.0 }));
        let ends = [index - 1, index].map(|x| Pose::at(at(x.into(), 0.0, 0.0)));
        scene.join_with(JointKind::Rope, [std::mem::replace(&mut last, bead), bead], ends, |_| {});
    }
    scene.watch(400, |scene| {
        assert!(scene.stretch() < 0.15 && scene.energy() < 981.0, "{} {}", scene.stretch(), scene.energy())
    });
}

#[test]
fn a_bridge_fixed_at_both_ends_carries_a_heavy_crate() {
    let mut scene = Scene::empty();
    let edge = |index: i32| at(0.5 * f64::from(index - 10), 0.01 * f64::from((index - 10).pow(2) - 100), 0.0);
    let mut last = WORLD;
    for index in 0..=20 {
        let (from, to) = (edge(index), edge(index + 1));
        let slope = Quat::between(Vec3::X, to.relative_to(from).normalized());
        let plank = dynamic(&block(0.48, 0.1, 2.0), from.lerp(to, 0.5)).turned(slope).mass(5.0);
        let next = if index < 20 { scene.add(plank) } else { WORLD };
        for side in [-0.9, 0.9] {
            scene.join(JointKind::Ball, [last, next], from + at(0.0, 0.0, side));
        }
        last = next;
    }
    let load = scene.add(dynamic(&cube(), at(0.0, -0.3, 0.0)).mass(500.0));
    scene.run(600);
    assert!(scene.joints().all(|joint| scene.reading(joint).linear_error < 0.01), "{}", scene.stretch());
    assert!(scene.position(load).y > -1.0 && scene.velocity(load).length() < 0.2, "{:?}", scene.state(load));
}

#[test]
fn a_net_held_at_its_rim_hangs_still() {
    const SIDE: usize = 12;
    let mut scene = Scene::empty();
    let place = |index: usize| at(0.5 * (index % SIDE) as f64, 0.0, 0.5 * (index / SIDE) as f64);
    let is_rim = |index: usize| [index % SIDE, index / SIDE].iter().any(|&i| i == 0 || i == SIDE - 1);
    let knots: Vec<_> = (0..SIDE * SIDE)
        .map(|i| scene.add(if is_rim(i) { fixed(&ball(0.2), place(i)) } else { dynamic(&ball(0.2), place(i)) }))
        .collect();
    for (a, b) in
        (SIDE..SIDE * SIDE).flat_map(|i| [(i - SIDE, i), (i - 1, i)]).filter(|&(a, b)| !is_rim(a) || !is_rim(b))
    {
        scene.join(JointKind::Ball, [knots[a], knots[b]], place(a).lerp(place(b), 0.5));
    }
    scene.run(600);
    assert!(knots.iter().all(|&knot| scene.velocity(knot).length() < 0.1 && scene.position(knot).y > -0.3));
    assert!(scene.joints().all(|joint| scene.reading(joint).linear_error < 0.005));
}

#[test]
fn joints_that_cannot_all_hold_stay_bounded() {
    for kind in [JointKind::Ball, JointKind::Hinge, JointKind::Fixed] {
        let mut scene = Scene::empty();
        let body = scene.add(dynamic(&cube(), at(0.0, 0.0, 0.0)));
        for side in [-1.0, 1.0] {
            let far = Pose::new(at(2.0 * side, 0.0, 0.0), Quat::from_axis_angle(Vec3::Y, 0.5 * side as f32));
            scene.join_with(kind, [WORLD, body], [far, Pose::at(at(0.5 * side, 0.0, 0.0))], |_| {});
        }
        scene.watch(600, |scene| {
            assert!(
                scene.position(body).length() < 2.0 && scene.velocity(body).length() < 2.0,
                "{:?}",
                scene.state(body)
            );
            assert!(scene.state(body).angular_velocity.length() < 5.0, "{kind:?} {:?}", scene.state(body));
        });
    }
}

#[test]
fn a_joint_made_out_of_place_closes_without_giving_speed() {
    for kind in [JointKind::Ball, JointKind::Hinge, JointKind::Slider, JointKind::ConeTwist, JointKind::Fixed] {
        let mut scene = Scene::weightless();
        let bodies = [0.0, 4.0].map(|x| scene.add(dynamic(&block(1.0, 0.3, 0.5), at(x, 0.0, 0.0))));
        let frames =
            [Pose::at(at(0.5, 0.0, 0.0)), Pose::new(at(3.5, 1.0, 0.0), Quat::from_axis_angle(v(1.0, 2.0, 3.0), 2.0))];
        let joint = scene.join_with(kind, bodies, frames, |_| {});
        scene.watch(180, |scene| {
            assert!(
                bodies.iter().all(|&body| scene.velocity(body).length() < 0.1),
                "{kind:?} {:?}",
                scene.state(bodies[0])
            )
        });
        let reading = scene.reading(joint);
        assert!(reading.linear_error < 1e-3 && reading.angular_error < 1e-3, "{kind:?} {reading:?}");
    }
}
