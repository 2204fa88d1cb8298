//! What turns freely keeps its angular momentum and its energy.

use super::*;
use crate::testing::Rng;

/// For a body that is symmetric about its length, the spin across that length is constant.
#[test]
fn a_spinning_rod_keeps_its_tumble() {
    let mut figures = Figures::default();
    let rods = [
        ("2 m by 3 cm", cylinder(0.015, 1.0)),
        ("arrow", capsule(0.004, 0.35)),
        ("square bar", block(0.1, 1.0, 0.1)),
        ("disc", cylinder(0.15, 0.01)),
    ];
    for ((name, shape), hertz) in at_each_rate(rods) {
        for spin in [10.0, 50.0, 100.0] {
            let mut scene = Scene::weightless();
            let rod = scene.add(dynamic(&shape, Position::ORIGIN).spinning(v(2.0, spin, 0.0)));
            let before = scene.angular_momentum(rod);
            scene.pass(hertz, 10.0);
            let tumble = scene.spin(rod).cross(scene.state(rod).pose.rotation.rotate(Vec3::Y)).length();
            let drift = (scene.angular_momentum(rod) - before).length() / before.length();
            let case = format!("{name} at {spin} rad/s, {hertz} Hz");
            figures.near(&case, "the tumble after 10 s", tumble, 2.0, 0.1);
            figures.at_most(&case, "the share of angular momentum changed", drift, 0.05);
        }
    }
}

/// The pull is always square to the motion, and does no work.
#[test]
fn a_whirled_weight_keeps_its_speed() {
    let mut figures = Figures::default();
    for ((reach, radius), hertz) in first_at_each_rate([(1.0, 0.1), (0.3, 0.05), (3.0, 0.5)]) {
        for kind in [JointKind::Hinge, JointKind::Ball, JointKind::Rope, JointKind::Rod] {
            for rate in [6.0, 18.0, 30.0] {
                let (mut scene, center) = (Scene::weightless(), point(0.0, reach, 0.0));
                let weight = dynamic(&ball(radius), center).moving(Vec3::Z * (rate * reach));
                let weight = scene.add(weight.spinning(Vec3::X * rate));
                let end = if matches!(kind, JointKind::Rope | JointKind::Rod) { center } else { Position::ORIGIN };
                scene.join_with(kind, [WORLD, weight], [Pose::IDENTITY, Pose::at(end)], |_| {});
                scene.pass(hertz, 10.0);
                let case = format!("{kind:?} of {reach} m at {rate} rad/s, {hertz} Hz");
                figures.near(&case, "the share of speed kept", scene.speed(weight) / (rate * reach), 1.0, 0.05);
            }
        }
    }
}

/// The rope pulls toward its anchor, so the speed times the length is kept.
#[test]
fn a_weight_speeds_up_as_its_rope_is_reeled_in() {
    let mut figures = Figures::default();
    let ropes = [(4.0, 2.0, 2.0, 80.0), (1.5, 0.5, 1.0, 1.0), (20.0, 15.0, 10.0, 80.0), (2.0, 3.0, 6.0, 5.0)];
    for ((from, to, speed, mass), hertz) in at_each_rate(ropes) {
        let (mut scene, hook) = (Scene::weightless(), point(from, 0.0, 0.0));
        let weight = scene.add(dynamic(&ball(0.2), hook).mass(mass).moving(Vec3::Z * speed));
        let rope = scene.join_with(JointKind::Rope, [WORLD, weight], [Pose::IDENTITY, Pose::at(hook)], |_| {});
        for step in 1..=4 * hertz as usize {
            scene.edit_joint(rope, |def| def.distance.max = from + (to - from) * step as f32 / (4.0 * hertz));
            scene.step_soundly(1.0 / hertz);
        }
        scene.pass(hertz, 1.0 / 6.0);
        let (case, right) =
            (format!("{mass} kg at {speed} m/s, from {from} m to {to} m, {hertz} Hz"), speed * from / to);
        figures.near(&case, "the speed", scene.speed(weight), right, 0.05 * right);
    }
}

/// The momentum, and the angular momentum about the origin.
fn momenta(scene: &Scene) -> [Vec3; 2] {
    scene.bodies().fold([Vec3::ZERO; 2], |[linear, angular], body| {
        let own = scene.velocity(body) * scene.body_mass(body).unwrap().mass;
        [linear + own, angular + scene.angular_momentum(body) + scene.place(body).cross(own)]
    })
}

/// A zigzag of bars that do not collide. It turns as one about its centre of mass, so that no joint starts with a jerk.
fn free_assembly(kind: JointKind, masses: &[f32], spin: Vec3) -> Scene {
    let (mut scene, mut rng, mut corners) = (Scene::weightless().sleepless(), Rng::new(5), vec![Vec3::ZERO]);
    for index in 0..masses.len() {
        corners.push(corners[index] + (Vec3::X + rng.direction() * 0.8).normalized());
    }
    let middle = |index: usize| corners[index].lerp(corners[index + 1], 0.5);
    let moment = masses.iter().enumerate().fold(Vec3::ZERO, |sum, (index, &mass)| sum + middle(index) * mass);
    let (center, mut last) = (moment / masses.iter().sum::<f32>(), None);
    for (index, &mass) in masses.iter().enumerate() {
        let (place, heading) = (middle(index) - center, Quat::between(Vec3::X, corners[index + 1] - corners[index]));
        let bar = dynamic(&block(1.0, 0.2, 0.3), place.to_f64()).turned(heading).mass(mass);
        let bar = scene.add(bar.moving(spin.cross(place)).spinning(spin).with_collider(|def| def.filter.group = -1));
        if let Some(last) = last.replace(bar) {
            let frame = Pose::new((corners[index] - center).to_f64(), rng.rotation());
            scene.join_with(kind, [last, bar], [frame; 2], |_| {});
        }
    }
    scene
}

#[test]
fn a_free_jointed_assembly_keeps_its_energy_and_momenta_as_it_tumbles() {
    let mut figures = Figures::default();
    let family = [(&[1.0, 1.0][..], 3.0), (&[10.0, 1.0, 5.0], 2.0), (&[2.0; 5], 1.0), (&[3.0, 1.0], 8.0)];
    for ((masses, rate), hertz) in first_at_each_rate(family) {
        for kind in [JointKind::Fixed, JointKind::Hinge, JointKind::Ball] {
            let mut scene = free_assembly(kind, masses, v(0.48, 0.6, 0.64) * rate);
            let (energy, [linear, angular]) = (scene.energy() as f32, momenta(&scene));
            let [gain, loss] = scene.energy_swing(hertz, 10.0);
            let [pushed, twisted] = [momenta(&scene)[0] - linear, momenta(&scene)[1] - angular].map(Vec3::length);
            let case = format!("{kind:?} joints between {masses:?} kg at {rate} rad/s, {hertz} Hz");
            figures.at_most(&case, "the share of energy gained", gain / energy, 0.03);
            figures.at_most(&case, "the share of energy lost", loss / energy, 0.1);
            figures.at_most(&case, "the speed of the centre of mass", pushed / masses.iter().sum::<f32>(), 1e-3);
            figures.at_most(&case, "the share of angular momentum changed", twisted / angular.length(), 0.02);
        }
    }
}

#[test]
fn a_capsule_is_fast_as_it_tumbles_but_not_as_it_spins_about_its_length() {
    let lying = turn(Vec3::Z, 90.0);
    for (spin, sweeps) in [(Vec3::X, 0), (Vec3::Y, 1)] {
        let mut scene = Scene::weightless();
        let rod = dynamic(&capsule(0.05, 0.3), Position::ORIGIN).with_collider(|it| it.transform.rotation = lying);
        scene.add(rod.spinning(spin * 100.0));
        scene.run(3);
        scene.validate().unwrap();
        assert_eq!(scene.counters().sweeps, sweeps);
    }
}
