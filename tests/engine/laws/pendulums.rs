//! Pendulums without friction keep their energy and their time.

use super::*;
use std::f32::consts::TAU;

/// Rods of these lengths and masses, which do not collide, in a line from the origin at some angle from straight down.
/// Gives the energy that they have over hanging at rest.
fn add_rods(scene: &mut Scene, kind: JointKind, rods: &[(f32, f32)], degrees: f32) -> f32 {
    let (rotation, mut last, mut top, mut energy) = (turn(Vec3::Z, degrees), WORLD, 0.0, 0.0);
    let along = |distance: f32| rotation.rotate(-Vec3::Y * distance).to_f64();
    for &(length, mass) in rods {
        let rod = dynamic(&block(0.05 * length, length, 0.05 * length), along(top + length / 2.0)).turned(rotation);
        let rod = scene.add(rod.mass(mass).with_collider(|def| def.filter.group = -1));
        scene.join_with(kind, [last, rod], [Pose::new(along(top), Quat::between(Vec3::X, Vec3::Z)); 2], |_| {});
        energy += mass * G * (top + length / 2.0) * (1.0 - degrees.to_radians().cos());
        (last, top) = (rod, top + length);
    }
    energy
}

fn assert_energy_is_kept(family: &[&[(f32, f32)]], angles: [f32; 3], most_lost: f32) {
    let mut figures = Figures::default();
    for (rods, hertz) in first_at_each_rate(family) {
        for (kind, degrees) in
            angles.into_iter().flat_map(|angle| [(JointKind::Hinge, angle), (JointKind::Ball, angle)])
        {
            let mut scene = Scene::empty();
            let energy = add_rods(&mut scene, kind, rods, degrees);
            let [gain, loss] = scene.energy_swing(hertz, 10.0);
            let case = format!("{rods:?} in m and kg, {kind:?}, from {degrees}°, {hertz} Hz");
            figures.at_most(&case, "the share of energy gained in 10 s", gain / energy, 0.03);
            figures.at_most(&case, "the share of energy lost in 10 s", loss / energy, most_lost);
        }
    }
}

#[test]
fn a_pendulum_keeps_its_energy() {
    assert_energy_is_kept(&[&[(1.0, 1.0)], &[(0.4, 0.1)], &[(5.0, 800.0)]], [20.0, 90.0, 170.0], 0.05);
}

#[test]
fn a_double_pendulum_keeps_its_energy() {
    assert_energy_is_kept(&[&[(1.0, 1.0), (1.0, 1.0)], &[(2.0, 20.0), (1.0, 2.0)]], [30.0, 90.0, 120.0], 0.1);
    // The heavy rod cracks the light one like a whip, and each crack costs a little.
    assert_energy_is_kept(&[&[(1.0, 1.0), (1.5, 10.0)]], [30.0, 90.0, 120.0], 0.33);
}

/// The period is 2π √(l / g), over the arithmetic-geometric mean of 1 and the cosine of half the amplitude.
#[test]
fn a_weight_on_a_rope_keeps_time() {
    let mut figures = Figures::default();
    for ((length, degrees), hertz) in at_each_rate([(1.0, 10f32), (1.0, 80.0), (0.25, 45.0), (6.0, 60.0)]) {
        let half_cosine = (degrees.to_radians() / 2.0).cos();
        let (mean, _) = (0..5).fold((1f32, half_cosine), |(a, b), _| ((a + b) / 2.0, (a * b).sqrt()));
        let period = TAU * (length / G).sqrt() / mean;
        let (mut scene, start) = (Scene::empty(), turn(Vec3::Z, degrees).rotate(-Vec3::Y * length).to_f64());
        let weight = scene.add(dynamic(&ball(0.05), start));
        scene.join_with(JointKind::Rope, [WORLD, weight], [Pose::IDENTITY, Pose::at(start)], |_| {});
        let (mut last, mut crossings) = (scene.place(weight).x, Vec::new());
        scene.follow(hertz, 5.0 * period, |scene| {
            let x = scene.place(weight).x;
            if last > 0.0 && x <= 0.0 {
                crossings.push(scene.time() as f32 + x / (last - x) / hertz);
            }
            last = x;
        });
        let measured = crossings.get(4).map_or(f32::INFINITY, |fifth| (fifth - crossings[0]) / 4.0);
        let case = format!("{length} m from {degrees}°, {hertz} Hz");
        figures.near(&case, "the period", measured, period, 0.01 * period);
    }
}

/// Nothing turns a link about its own length, so the sag of its joints must not either.
#[test]
fn the_links_of_a_swinging_chain_gather_no_spin() {
    let mut figures = Figures::default();
    for ((links, load), hertz) in first_at_each_rate([(8, 5.0), (4, 20.0), (16, 1.0)]) {
        let (mut scene, mut chain) = (Scene::empty().sleepless(), vec![WORLD]);
        for index in 0..links {
            let link = dynamic(&capsule(0.03, 0.1), point(0.0, -0.3 * index as f32 - 0.15, 0.0));
            let link = link.moving(v(0.1, 0.0, 0.03 * index as f32) * index as f32);
            chain.push(scene.add(link.mass(if index + 1 == links { load } else { 1.0 })));
            let pivot = Pose::new(point(0.0, -0.3 * index as f32, 0.0), Quat::IDENTITY);
            scene.join_with(JointKind::Ball, [chain[index], chain[index + 1]], [pivot; 2], |_| {});
        }
        let spin = |scene: &Scene, link| scene.spin(link).dot(scene.state(link).pose.rotation.rotate(Vec3::Y)).abs();
        let [most] =
            scene.peaks(hertz, 10.0, |scene| [chain[1..].iter().map(|&it| spin(scene, it)).fold(0.0, f32::max)]);
        figures.at_most(&format!("{links} links, {load} kg, {hertz} Hz"), "the spin about a link's length", most, 0.05);
    }
}
