//! Only what is in balance falls asleep, however slowly the rest moves.

use super::*;
use crate::testing::{Rng, quilt};

/// A body with an inertia of k m r² rolls g sin(a) t² / 2(1 + k).
#[test]
fn a_round_body_rolls_down_a_gentle_slope() {
    let mut figures = Figures::default();
    let rollers = [
        ("ball", ball(0.1), 0.4, 0.3f32),
        ("large ball", ball(1.0), 0.4, 0.2),
        ("marble", ball(0.02), 0.4, 0.5),
        ("cylinder", cylinder(0.2, 0.3), 0.5, 0.3),
    ];
    for ((name, shape, inertia, degrees), hertz) in at_each_rate(rollers) {
        for sleep in [true, false] {
            let (mut scene, slope) = (Scene::empty().with(|settings| settings.sleep = sleep), turn(Vec3::Z, -degrees));
            scene.add(fixed(&block(20.0, 2.0, 2.0), slope.rotate(-Vec3::Y).to_f64()).turned(slope));
            let start = slope.rotate(Vec3::Y * shape.bounds().max.x).to_f64();
            let roller = scene.add(dynamic(&shape, start).turned(turn(Vec3::X, 90.0)));
            scene.pass(hertz, 10.0);
            let right = 50.0 * G * degrees.to_radians().sin() / (1.0 + inertia);
            let case = format!("{name} on {degrees}°, sleep {sleep}, {hertz} Hz");
            figures.near(&case, "the way rolled in 10 s", scene.place(roller).x, right, 0.054 * right);
        }
    }
}

/// Its lean grows as cosh(t √(3g / 2l)), so each of these passes level within 7 s.
#[test]
fn a_pole_that_leans_a_little_falls_over() {
    let mut figures = Figures::default();
    for ((length, degrees), hertz) in at_each_rate([(3.0, 0.2), (1.0, 0.1), (10.0, 0.3)]) {
        for sleep in [true, false] {
            let (mut scene, lean) = (Scene::empty().with(|settings| settings.sleep = sleep), turn(Vec3::X, degrees));
            let pole = dynamic(&block(0.1, length, 0.1), lean.rotate(Vec3::Y * (length / 2.0)).to_f64());
            let pole = scene.add(pole.turned(lean));
            scene.join(JointKind::Hinge, [WORLD, pole], Position::ORIGIN);
            let [depth] = scene.peaks(hertz, 10.0, |scene| [-scene.place(pole).y]);
            let case = format!("{length} m leaning {degrees}°, sleep {sleep}, {hertz} Hz");
            figures.at_most(&case, "the lowest that its middle came", -depth, 0.0);
        }
    }
}

#[test]
fn a_body_in_balance_falls_asleep() {
    let mut figures = Figures::default();
    let family =
        [("ball", ball(0.1), 0.0), ("cube", cube(), 0.3), ("cube", cube(), 20.0), ("drum", cylinder(0.4, 0.3), 10.0)];
    for ((name, shape, degrees), hertz) in at_each_rate(family) {
        let (mut scene, slope) = (Scene::empty(), turn(Vec3::Z, -degrees));
        scene.add(fixed(&block(20.0, 2.0, 2.0), slope.rotate(-Vec3::Y).to_f64()).turned(slope));
        let body = scene.add(dynamic(&shape, slope.rotate(Vec3::Y * shape.bounds().max.y).to_f64()).turned(slope));
        scene.pass(hertz, 2.0);
        let case = format!("{name} on {degrees}°, {hertz} Hz");
        figures.at_most(&case, "the number awake after 2 s", scene.awake(body).into(), 0.0);
    }
}

#[test]
fn a_heavy_box_comes_to_rest_on_a_round_face() {
    for seed in 0..150 {
        let (mut scene, mut rng) = (Scene::with_ground(), Rng::new(seed));
        let (radius, half_height, side) = (rng.range(0.3, 0.6), rng.range(0.04, 0.4), rng.range(0.6, 1.2));
        scene.add(dynamic(&cylinder(radius, half_height), at(0.0, half_height.into(), 0.0)).mass(rng.range(5.0, 50.0)));
        let place = v(rng.range(0.0, 0.5) * radius, 2.0 * half_height + 0.5 * side + 0.02, 0.0);
        let turn = Quat::from_axis_angle(Vec3::Y, rng.range(0.0, 3.0));
        let load =
            scene.add(dynamic(&block(side, side, side), place.to_f64()).turned(turn).mass(rng.range(50.0, 500.0)));
        scene.run(360);
        assert!(!scene.awake(load), "seed {seed}: it moves at {:?}", scene.velocity(load));
        assert!(scene.position(load).y > f64::from(place.y) - 0.05, "seed {seed}: it has fallen");
    }
}

/// Upright, with `top` times the radius at its top.
fn frustum(radius: f32, half_height: f32, top: f32, sides: usize) -> Shape {
    let rim = |side: usize| turn(Vec3::Y, 360.0 * side as f32 / sides as f32).rotate(Vec3::X * radius);
    let ends = |side| [rim(side) - Vec3::Y * half_height, rim(side) * top + Vec3::Y * half_height];
    Shape::hull(&Vec::from_iter((0..sides).flat_map(ends))).unwrap()
}

fn with_floor(is_mesh: bool) -> Scene {
    let mut scene = Scene::empty();
    let (vertices, triangles) = quilt([20; 2], |u, w| v(0.4 * u - 4.1, 0.0, 0.4 * w - 3.9));
    scene.add(if is_mesh { fixed(&Shape::mesh(&vertices, &triangles).unwrap(), Position::ORIGIN) } else { ground() });
    scene
}

#[test]
fn a_bottle_that_is_nudged_stops_rocking() {
    for seed in 0..300 {
        let mut rng = Rng::new(seed);
        let (mut scene, hertz) = (with_floor(seed % 2 == 0), [30.0, 30.0, 60.0][rng.below(3)]);
        let (radius, slenderness) = (rng.range(0.03, 0.3), rng.range(0.3, 4.0));
        let half_height = radius * slenderness;
        let shape = match seed / 2 % 2 {
            0 => cylinder(radius, half_height),
            _ => frustum(radius, half_height, rng.range(0.3, 1.0), 6 + rng.below(27)),
        };
        let (way, tilt) =
            (turn(Vec3::Y, rng.range(0.0, 360.0)).rotate(Vec3::X), rng.range(0.0, 0.5) / slenderness.max(2.0));
        let bottle = dynamic(&shape, point(0.0, half_height + radius * tilt + rng.range(0.0, 0.02), 0.0));
        let bottle = scene.add(bottle.turned(Quat::from_axis_angle(way, tilt)).material(0.6, 0.0));
        scene.follow(hertz, 12.0, |_| {});
        assert!(!scene.awake(bottle), "seed {seed}, at {hertz} Hz");
    }
}

/// It rocks at up to 20 Hz, so it turns back within a step or two.
#[test]
fn a_pencil_or_a_domino_that_is_nudged_on_a_log_stops_rocking() {
    for seed in 0..200 {
        let (mut scene, mut rng) = (Scene::empty(), Rng::new(seed));
        let (radius, length, half) = (rng.range(0.1, 0.5), rng.range(0.08, 0.3), rng.range(0.01, 0.04));
        scene.add(fixed(&Shape::capsule(radius, 1.0).unwrap(), point(0.0, -radius, 0.0)).turned(turn(Vec3::X, 90.0)));
        let shapes = [Shape::capsule(half, length / 2.0).unwrap(), block(2.0 * half, length, 4.0 * half)];
        let (shape, spin) = (&shapes[rng.below(2)], rng.range(0.2, 2.0));
        let rocker = dynamic(shape, point(0.0, half, 0.0)).turned(turn(Vec3::Z, 90.0));
        let rocker = rocker.with_collider(|collider| collider.material.rolling_resistance = 0.02);
        let rocker = scene.add(rocker.spinning(Vec3::Z * spin).moving(Vec3::X * (-spin * half)));
        let hertz = [30.0, 60.0][rng.below(2)];
        scene.follow(hertz, 12.0, |_| {});
        assert!(!scene.awake(rocker), "seed {seed}, at {hertz} Hz");
    }
}

#[test]
fn a_stack_of_drums_and_boxes_of_any_weights_comes_to_rest() {
    for seed in 0..150 {
        let mut rng = Rng::new(seed);
        let (mut scene, scale, mut height) = (with_floor(seed % 2 == 0), [0.3, 1.0][rng.below(2)], 0.0);
        let stack = |_| {
            let (radius, half_height) = (scale * rng.range(0.25, 0.6), scale * rng.range(0.02, 0.35));
            let shape = match rng.below(3) {
                0 => cylinder(radius, half_height),
                1 => frustum(radius, half_height, rng.range(0.8, 1.0), 5 + rng.below(27)),
                _ => block(2.0 * radius, 2.0 * half_height, scale * rng.range(0.5, 1.2)),
            };
            height += 2.0 * half_height + 0.005;
            let place = Vec3 { y: height - half_height, ..rng.in_cube(0.05 * scale) }.to_f64();
            let thing = dynamic(&shape, place).turned(turn(Vec3::Y, rng.range(0.0, 360.0)));
            (scene.add(thing.mass(libm::expf(rng.range(0.0, 5.0)))), place)
        };
        let (top, place) = (0..2 + seed % 4).map(stack).reduce(|_, above| above).unwrap();
        scene.follow([30.0, 60.0, 60.0][rng.below(3)], 8.0, |_| {});
        assert!(!scene.awake(top) && (scene.position(top) - place).length() < 0.06, "seed {seed}");
    }
}

#[test]
fn a_weight_that_hangs_on_a_chain_falls_asleep() {
    let mut figures = Figures::default();
    for seed in 0..200 {
        let (mut scene, mut rng) = (Scene::empty(), Rng::new(seed));
        let links = 1 + rng.below(if seed % 4 == 0 { 60 } else { 14 });
        let (load, hertz) = (rng.range(20.0, 200.0), [30.0, 50.0, 60.0, 120.0][rng.below(4)]);
        let (weight, _) = crate::joints::Chain::hanging(links, 0.3, load).add_to(&mut scene);
        scene.pass(hertz, 8.0);
        let case = format!("{load} kg on {links} links, {hertz} Hz");
        figures.at_most(&case, "being awake", scene.awake(weight).into(), 0.0);
    }
}
