//! A bounce gives back what restitution says, and never more.

use super::*;
use crate::testing::Rng;

/// With any gap the impacts come one at a time, and equal masses swap velocities: Newton's cradle.
#[test]
fn a_blow_passes_down_a_row_of_elastic_balls() {
    let mut figures = Figures::default();
    let rows = [(0.1, 2.0, 4, 0.31), (0.5, 3.0, 4, 1.0), (0.25, 6.0, 2, 1.0), (0.25, 4.0, 7, 0.8)];
    for ((radius, speed, count, start), hertz) in at_each_rate(rows) {
        for gap in [0.1, 0.03, 0.01, 0.001] {
            let mut scene = Scene::weightless();
            let elastic = |x: f32| dynamic(&ball(radius), point(x, 0.0, 0.0)).material(0.0, 1.0);
            scene.add(elastic(-start).moving(Vec3::X * speed));
            let row: Vec<_> =
                (1..=count).map(|index| scene.add(elastic(index as f32 * (2.0 * radius + gap)))).collect();
            let before = scene.energy();
            scene.pass(hertz, 1.5);
            let case = format!("{count} balls of {radius} m, {gap} m apart, struck at {speed} m/s, {hertz} Hz");
            figures.near(&case, "the last one's speed", scene.velocity(row[count - 1]).x, speed, 0.05 * speed);
            figures.near(&case, "the share of energy kept", (scene.energy() / before) as f32, 1.0, 0.05);
        }
    }
}

/// Momentum is kept, and the balls part at the restitution times the speed at which they met.
#[test]
fn two_balls_part_as_momentum_and_restitution_say() {
    let mut figures = Figures::default();
    for ((mass, restitution, speed), hertz) in
        at_each_rate([(1.0, 1.0, 3.0), (10.0, 1.0, 5.0), (0.01, 1.0, 5.0), (3.0, 0.5, 8.0)])
    {
        for phase in phases(4) {
            let mut scene = Scene::weightless();
            let thing = |x: f32| dynamic(&ball(0.3), point(x, 0.0, 0.0)).material(0.0, restitution);
            let striker = scene.add(thing(-1.0 - phase * speed / hertz).mass(mass).moving(Vec3::X * speed));
            let target = scene.add(thing(0.0).mass(1.0));
            scene.pass(hertz, 0.5);
            let case =
                format!("{mass} kg at {speed} m/s on 1 kg, restitution {restitution}, phase {phase}, {hertz} Hz");
            let given = (1.0 + restitution) * speed / (mass + 1.0);
            figures.near(&case, "the striker's velocity", scene.velocity(striker).x, speed - given, 0.02 * speed);
            figures.near(&case, "the target's velocity", scene.velocity(target).x, given * mass, 0.02 * speed);
        }
    }
}

fn elastic_floor() -> Scene {
    let mut scene = Scene::empty();
    scene.add(ground().material(0.0, 1.0));
    scene
}

#[test]
fn an_elastic_ball_keeps_bouncing_to_the_same_height() {
    let mut figures = Figures::default();
    for ((radius, height), hertz) in at_each_rate([(0.5, 4.0), (0.1, 1.0), (0.03, 2.0), (1.0, 10.0)]) {
        let mut scene = elastic_floor();
        scene.add(dynamic(&ball(radius), point(0.0, radius + height, 0.0)).mass(1.0).material(0.0, 1.0));
        let [gain, loss] = scene.energy_swing(hertz, 10.0).map(|joules| joules / (G * height));
        let case = format!("{radius} m ball from {height} m, {hertz} Hz");
        figures.at_most(&case, "the share of energy gained", gain, 0.03);
        figures.at_most(&case, "the share of energy lost", loss, 0.05);
    }
}

fn tumblers() -> [(&'static str, Shape); 4] {
    [("cube", cube()), ("brick", block(1.0, 0.5, 0.3)), ("rod", cylinder(0.2, 0.6)), ("capsule", capsule(0.15, 0.5))]
}

fn any_tilt(rng: &mut Rng) -> Quat {
    let [x, y, z, w] = [(); 4].map(|()| rng.range(-1.0, 1.0));
    Quat::new(x, y, z, w).normalized()
}

/// Drops elastic, frictionless bodies from 4 m, and gives the greatest shares of energy that any gains and loses.
fn tumble(shape: &Shape, drops: usize, hertz: f32, seconds: f32, bounce_threshold: f32) -> [f32; 2] {
    let (mut rng, mut worst) = (Rng::new(1), [0f32; 2]);
    for _ in 0..drops {
        let mut scene = elastic_floor().with(|settings| settings.bounce_threshold = bounce_threshold);
        scene.add(dynamic(shape, at(0.0, 4.0, 0.0)).turned(any_tilt(&mut rng)).mass(1.0).material(0.0, 1.0));
        let swing = scene.energy_swing(hertz, seconds);
        worst = [0, 1].map(|side| worst[side].max(swing[side] / (4.0 * G)));
    }
    worst
}

#[test]
fn a_tumbling_bouncer_gains_no_energy() {
    let mut figures = Figures::default();
    for ((name, shape), hertz) in at_each_rate(tumblers()) {
        let (drops, seconds) = if hertz == 60.0 { (12, 60.0) } else { (3, 20.0) };
        let [gain, _] = tumble(&shape, drops, hertz, seconds, Settings::default().bounce_threshold);
        figures.at_most(&format!("{name}, {drops} drops, {hertz} Hz"), "the share of energy gained", gain, 0.03);
    }
}

/// With no threshold, even the slowest touch of a corner is elastic.
#[test]
fn a_tumbling_bouncer_loses_no_energy() {
    let mut figures = Figures::default();
    for ((name, shape), hertz) in at_each_rate(tumblers()) {
        let [_, loss] = tumble(&shape, 4, hertz, 8.0, 0.0);
        figures.at_most(&format!("{name}, 4 drops, {hertz} Hz"), "the share of energy lost", loss, 0.1);
    }
}

/// The ground is static and does not bounce, so it can only take energy.
#[test]
fn a_tossed_pole_gains_no_energy() {
    let mut figures = Figures::default();
    let poles =
        [("5 m pole", capsule(0.015, 2.5)), ("2 m dowel", cylinder(0.01, 1.0)), ("lath", block(0.05, 4.0, 0.02))];
    for ((index, (name, shape)), hertz) in first_at_each_rate(poles.into_iter().enumerate()) {
        for mode in [CcdMode::default(), CcdMode::Discrete] {
            let tosses = if index == 0 && hertz == 60.0 { 100 } else { 15 };
            let gains = (0..tosses).map(|seed| {
                let (mut rng, mut scene) = (Rng::new(seed), Scene::with_ground());
                let pole = dynamic(&shape, at(0.0, 3.0, 0.0)).turned(any_tilt(&mut rng));
                scene.add(pole.moving(rng.in_cube(3.0)).spinning(rng.in_cube(2.0)).ccd(mode));
                let start = scene.energy() as f32;
                (scene.energy_swing(hertz, 4.0)[0] / start, seed)
            });
            let (gain, seed) = gains.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap();
            let case = format!("{name}, {mode:?}, seed {seed} of {tosses}, {hertz} Hz");
            figures.at_most(&case, "the share of energy gained", gain, 0.05);
        }
    }
}
