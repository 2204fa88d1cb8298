//! Joints stay closed while their bodies hit things.

use super::*;
use crate::testing::Rng;

/// A joint to the parent at some height: a hinge with its range, or a cone with its twist and its swing.
#[derive(Clone, Copy)]
enum Link {
    Hinge(usize, f32, [f32; 2]),
    Cone(usize, f32, [f32; 2]),
}

/// A centre, a radius, a half height, a mass and a joint.
type Bone = ([f32; 3], f32, f32, f32, Option<Link>);

/// A doll of 75 kg.
const BONES: [Bone; 15] = [
    ([0.0, 1.0, 0.0], 0.13, 0.02, 11.0, None),
    ([0.0, 1.18, 0.0], 0.12, 0.02, 10.0, Some(Link::Cone(0, 1.09, [0.4, 0.4]))),
    ([0.0, 1.38, 0.0], 0.14, 0.03, 16.0, Some(Link::Cone(1, 1.27, [0.4, 0.4]))),
    ([0.0, 1.68, 0.0], 0.1, 0.02, 5.0, Some(Link::Cone(2, 1.55, [0.8, 0.6]))),
    ([-0.22, 1.32, 0.0], 0.05, 0.1, 2.0, Some(Link::Cone(2, 1.46, [0.8, 1.5]))),
    ([-0.22, 1.02, 0.0], 0.04, 0.11, 1.5, Some(Link::Hinge(4, 1.17, [-2.3, 0.0]))),
    ([0.22, 1.32, 0.0], 0.05, 0.1, 2.0, Some(Link::Cone(2, 1.46, [0.8, 1.5]))),
    ([0.22, 1.02, 0.0], 0.04, 0.11, 1.5, Some(Link::Hinge(6, 1.17, [-2.3, 0.0]))),
    ([-0.1, 0.7, 0.0], 0.07, 0.14, 8.0, Some(Link::Cone(0, 0.91, [0.4, 1.2]))),
    ([-0.1, 0.29, 0.0], 0.055, 0.14, 4.0, Some(Link::Hinge(8, 0.49, [0.0, 2.3]))),
    ([-0.1, 0.05, 0.06], 0.045, 0.02, 1.0, Some(Link::Cone(9, 0.09, [0.2, 0.5]))),
    ([0.1, 0.7, 0.0], 0.07, 0.14, 8.0, Some(Link::Cone(0, 0.91, [0.4, 1.2]))),
    ([0.1, 0.29, 0.0], 0.055, 0.14, 4.0, Some(Link::Hinge(11, 0.49, [0.0, 2.3]))),
    ([0.1, 0.05, 0.06], 0.045, 0.02, 1.0, Some(Link::Cone(12, 0.09, [0.2, 0.5]))),
    ([0.22, 0.82, 0.0], 0.04, 0.02, 0.5, Some(Link::Cone(7, 0.87, [0.3, 0.8]))),
];

fn add_doll(scene: &mut Scene, height: f32, velocity: Vec3) {
    let stiff = |min: f32, max: f32| {
        let mut axis = JointAxis::limited(min, max);
        axis.friction = 1.0;
        axis
    };
    let mut bodies = Vec::new();
    for ([x, y, z], radius, half_height, mass, link) in BONES {
        let bone = dynamic(&capsule(radius, half_height), point(x, y + height, z));
        let bone = scene.add(bone.mass(mass).moving(velocity));
        bodies.push(bone);
        let (parent, y, rotation, angular) = match link {
            None => continue,
            Some(Link::Hinge(parent, y, [min, max])) => {
                (parent, y, Quat::IDENTITY, [stiff(min, max), JointAxis::locked(), JointAxis::locked()])
            }
            Some(Link::Cone(parent, y, [twist, swing])) => {
                (parent, y, turn(Vec3::Z, 90.0), [twist, swing, swing].map(|most| stiff(-most, most)))
            }
        };
        let frames = [Pose::new(point(x, y + height, 0.0), rotation); 2];
        scene.join_with(JointKind::Ball, [bodies[parent], bone], frames, |def| def.angular = angular);
    }
}

/// The limits are what Box3D gives for this doll from up to 0.7 m, at 60 Hz.
#[test]
fn a_ragdoll_holds_together_in_a_fall() {
    let mut figures = Figures::default();
    let falls = [(0.2, v(1.0, 0.0, 0.3)), (1.5, v(1.0, 0.0, 0.3)), (0.2, v(-1.0, 0.0, 4.0))];
    for ((lowest, velocity), hertz) in first_at_each_rate(falls) {
        let (mut widest, mut longest) = (0f32, 0);
        for phase in phases(8) {
            let (mut scene, mut steps_open) = (Scene::with_ground(), 0);
            add_doll(&mut scene, lowest + 0.56 * phase, velocity);
            scene.follow(hertz, 2.0, |scene| {
                let gap = scene.widest_gap();
                (widest, steps_open) = (widest.max(gap), steps_open + usize::from(gap > 0.03));
            });
            longest = longest.max(steps_open);
        }
        let case = format!("8 falls from {lowest} m and up, at {:?} m/s, {hertz} Hz", velocity.to_array());
        figures.at_most(&case, "the widest gap", widest, 0.05);
        figures.at_most(&case, "the time with a gap over 3 cm", longest as f32 / hertz, 5.0 / 60.0);
    }
}

/// A ball on links of 1 kg and 0.4 m swings down from level, and the chain wraps a bar halfway down.
#[test]
fn a_chain_holds_together_as_it_wraps_a_bar() {
    let mut figures = Figures::default();
    for ((links, load, bar_radius), hertz) in first_at_each_rate([(20, 100.0, 0.3), (10, 20.0, 0.15), (14, 300.0, 0.5)])
    {
        for mode in [CcdMode::default(), CcdMode::Discrete] {
            let (mut scene, mut last) = (Scene::empty(), WORLD);
            for index in 0..=links {
                let x = 0.4 * f64::from(index);
                let link = dynamic(&capsule(0.05, 0.15), at(x + 0.2, 10.0, 0.0)).turned(turn(Vec3::Z, 90.0));
                let body = scene.add(match index < links {
                    true => link.mass(1.0).ccd(mode),
                    false => dynamic(&ball(0.5), at(x + 0.5, 10.0, 0.0)).mass(load),
                });
                scene.join(JointKind::Ball, [std::mem::replace(&mut last, body), body], at(x, 10.0, 0.0));
            }
            let bar = fixed(&cylinder(bar_radius, 3.0), at(0.0, 10.0 - 0.2 * f64::from(links), 0.0));
            scene.add(bar.turned(turn(Vec3::X, 90.0)));
            let seconds = if links == 20 && hertz == 60.0 { 10.0 } else { 4.0 };
            let [gap] = scene.peaks(hertz, seconds, |scene| [scene.widest_gap()]);
            let case = format!("{load} kg on {links} links, {mode:?}, round a bar of {bar_radius} m, {hertz} Hz");
            figures.at_most(&case, "the widest gap", gap, 0.1);
        }
    }
}

/// A chain of links 0.3 m long, straight down from `top`.
fn add_chain(scene: &mut Scene, top: Vec3, masses: impl Iterator<Item = f32>, velocity: Vec3) {
    let mut last = None;
    for (index, mass) in masses.enumerate() {
        let pivot = top - Vec3::Y * (0.3 * index as f32);
        let link = dynamic(&capsule(0.04, 0.11), (pivot - Vec3::Y * 0.15).to_f64());
        let link = scene.add(link.mass(mass).moving(velocity));
        if let Some(last) = last.replace(link) {
            scene.join(JointKind::Ball, [last, link], pivot.to_f64());
        }
    }
}

/// A link that whips into something unforeseen waits for the next step, with all of its chain.
#[test]
fn chains_that_whip_into_each_other_hold_together() {
    let mut figures = Figures::default();
    for seed in 0..6 {
        let (mut scene, mut rng) = (Scene::weightless(), Rng::new(seed));
        for chain in 0..8 {
            let corner = [1, 2, 4].map(|bit| if chain & bit == 0 { -1.0 } else { 1.0 });
            let top = v(2.0, 1.7, 2.0).scaled(corner.into()) + Vec3::Y;
            let velocity = (rng.in_cube(0.5) + Vec3::Y - top).normalized() * rng.range(20.0, 50.0);
            add_chain(&mut scene, top, (0..8).map(|index| if index == 0 { 20.0 } else { 1.0 }), velocity);
        }
        let [gap] = scene.peaks(30.0, 0.5, |scene| [scene.widest_gap()]);
        figures.at_most(&format!("seed {seed}"), "the widest gap", gap, 0.15);
    }
}

/// The links spin at hundreds of radians a second while they are pressed between far heavier things.
#[test]
fn chains_that_are_crushed_between_fast_weights_gain_no_energy() {
    let mut figures = Figures::default();
    for seed in 0..30 {
        let (mut scene, mut rng) = (Scene::weightless(), Rng::new(seed));
        for chain in 0..6 {
            let top = v(0.25 * (chain % 2) as f32, 1.8, 0.4 * (chain / 2) as f32) + rng.in_cube(0.05);
            add_chain(&mut scene, top, (0..12).map(|index| if index % 11 == 0 { 80.0 } else { 1.0 }), Vec3::ZERO);
        }
        for (side, mass) in [(-1.0, 500.0), (1.0, 130.0)] {
            let weight = dynamic(&cylinder(0.6, 0.8), (v(2.0 * side, 0.0, 0.4) + rng.in_cube(0.4)).to_f64());
            scene.add(weight.turned(rng.rotation()).mass(mass).moving(Vec3::X * (-side * rng.range(30.0, 50.0))));
        }
        let (mut last, mut gain) = (scene.energy(), 0.0f64);
        scene.follow(60.0, 0.25, |scene| {
            gain = gain.max(scene.energy() / std::mem::replace(&mut last, scene.energy()) - 1.0)
        });
        figures.at_most(&format!("seed {seed}"), "the share of energy gained in a step", gain as f32, 0.05);
    }
}

/// A heavy ball knocks a chain into a kinematic wall, which travels with everything else.
#[test]
fn a_chain_that_is_knocked_into_a_moving_wall_holds_together() {
    let mut figures = Figures::default();
    for (seed, carried) in (0..12).zip([0.5, 4.0, -15.0].into_iter().cycle()) {
        let (mut scene, mut rng) = (Scene::weightless(), Rng::new(seed));
        let carried = v(1.0, 0.3, 0.0) * carried;
        scene.add(kinematic(&block(0.2, 20.0, 20.0), at(rng.range(0.4, 0.8).into(), 0.0, 0.0)).moving(carried));
        add_chain(&mut scene, Vec3::Y * 1.5, [1.0; 10].into_iter(), carried);
        let thrown = dynamic(&ball(0.3), at(-1.0, rng.range(-1.0, 1.0).into(), rng.range(0.0, 0.2).into()));
        scene.add(thrown.mass(30.0).moving(carried + Vec3::X * rng.range(40.0, 70.0)));
        let [gap] = scene.peaks(30.0, 0.5, |scene| [scene.widest_gap()]);
        figures.at_most(&format!("seed {seed}"), "the widest gap", gap, 0.05);
    }
}

/// The chord of a whipping link cuts into a wall that the link itself stays out of.
#[test]
fn a_chain_that_whips_along_a_wall_is_not_held_still() {
    let mut figures = Figures::default();
    for seed in 0..60 {
        let (mut scene, mut rng) = (Scene::weightless(), Rng::new(seed));
        scene.add(fixed(&block(0.2, 80.0, 80.0), at(1.5, 0.0, 0.0)));
        let velocity = v(rng.range(30.0, 60.0), rng.range(-30.0, 30.0), rng.range(-30.0, 30.0));
        let weight = rng.range(1.0, 100.0);
        add_chain(&mut scene, Vec3::Y * 1.2, (0..9).map(|index| if index == 8 { weight } else { 1.0 }), velocity);
        let links: Vec<_> = scene.bodies().skip(1).collect();
        let (mut last, mut held, mut longest) = (scene.position(links[8]), 0.0, 0.0f32);
        scene.follow(30.0, 0.5, |scene| {
            let moved = (scene.position(links[8]) - std::mem::replace(&mut last, scene.position(links[8]))).length();
            held = if (moved as f32) < 0.3 * scene.velocity(links[8]).length() / 30.0 { held + 1.0 } else { 0.0 };
            longest = longest.max(held);
        });
        figures.at_most(&format!("seed {seed}"), "the most steps in a row that it is held", longest, 2.0);
    }
}
