//! A dead, square blow leaves no motion, and nothing passes through what it hits.

use super::*;
use crate::testing::Rng;

/// The landing is symmetric and has no restitution, so it gives no spin and no sideways speed.
#[test]
fn a_body_dropped_flat_stays_where_it_lands() {
    let mut figures = Figures::default();
    let bodies = [
        ("cube", cube(), 100),
        ("locker", block(0.6, 1.8, 0.4), 100),
        ("slab", block(2.0, 0.1, 1.0), 10),
        ("die", block(0.2, 0.2, 0.2), 10),
        ("hull of a locker", as_hull(&block(0.6, 1.8, 0.4)), 10),
        ("drum", cylinder(0.3, 0.45), 10),
    ];
    for ((name, shape, drops), hertz) in at_each_rate(bodies) {
        let (half_height, drops) = (shape.bounds().max.y, if hertz == 60.0 { drops } else { 10 });
        let (mut spin, mut shift, mut tilt) = (0f32, 0f32, 0f32);
        for phase in phases(drops) {
            let mut scene = Scene::with_ground();
            let body = scene.add(dynamic(&shape, point(0.0, half_height + 3.0 + 0.9 * phase, 0.0)));
            spin = spin.max(scene.peaks(hertz, 1.0, |scene| [scene.spin(body).length()])[0]);
            scene.pass(hertz, 4.5);
            shift = shift.max(scene.place(body).x.hypot(scene.place(body).z));
            tilt = tilt.max((scene.state(body).pose.rotation.rotate(Vec3::Y) - Vec3::Y).length());
        }
        let case = format!("{name} from {drops} heights of 3 to 3.9 m, {hertz} Hz");
        figures.at_most(&case, "the spin from landing", spin, 0.05);
        figures.at_most(&case, "the shift sideways", shift, 0.005);
        figures.at_most(&case, "the tilt at rest", tilt, 0.01);
    }
}

#[test]
fn a_fast_post_stops_dead_end_on() {
    let mut figures = Figures::default();
    let posts = [
        ("post", block(0.3, 1.0, 0.3)),
        ("cube", cube()),
        ("board", block(0.1, 1.5, 0.4)),
        ("log", cylinder(0.15, 0.5)),
        ("capsule", capsule(0.15, 0.35)),
    ];
    for ((name, shape), hertz) in at_each_rate(posts) {
        for speed in [10.0, 30.0, 120.0] {
            let mut scene = Scene::weightless();
            scene.add(ground());
            let post = scene.add(dynamic(&shape, at(0.0, 1.6, 0.0)).moving(-Vec3::Y * speed));
            scene.pass(hertz, 1.0 / 6.0);
            let case = format!("{name} at {speed} m/s, {hertz} Hz");
            figures.at_most(&case, "the speed left", scene.speed(post), 1e-3 * speed.max(30.0));
            figures.at_most(&case, "the spin", scene.spin(post).length(), 0.05);
        }
    }
}

/// Its top is 2 m by 1 m, and 0.75 m up.
fn table(thickness: f32) -> Shape {
    let leg = 0.75 - thickness;
    let mut parts = vec![(block(2.0, thickness, 1.0), Transform::at(v(0.0, 0.75 - thickness / 2.0, 0.0)))];
    for (x, z) in [(-0.9, -0.4), (0.9, -0.4), (-0.9, 0.4), (0.9, 0.4)] {
        parts.push((block(0.06, leg, 0.06), Transform::at(v(x, leg / 2.0, z))));
    }
    Shape::compound(&parts).unwrap()
}

#[test]
fn a_small_body_lands_on_a_dynamic_table() {
    let mut figures = Figures::default();
    let family = [
        ("10 cm box", block(0.1, 0.1, 0.1), 0.04, 50),
        ("5 cm box", block(0.05, 0.05, 0.05), 0.02, 10),
        ("6 cm ball", ball(0.03), 0.04, 10),
        ("coaster", cylinder(0.06, 0.01), 0.04, 10),
    ];
    for ((name, shape, thickness, drops), hertz) in at_each_rate(family) {
        let (table, drops) = (table(thickness), if hertz == 60.0 { drops } else { 10 });
        for height in [2.0, 4.0, 10.0] {
            let falls_through = |phase: &f32| {
                let mut scene = Scene::with_ground();
                scene.add(dynamic(&table, Position::ORIGIN));
                let body = scene.add(dynamic(&shape, point(0.0, 0.75 + height * (0.9 + 0.2 * phase), 0.0)));
                scene.pass(hertz, 2.0);
                let end = scene.place(body);
                end.y < 0.7 && end.x.abs() < 0.9 && end.z.abs() < 0.4
            };
            let case = format!("{name} from {height} m on a top of {thickness} m, {drops} drops, {hertz} Hz");
            figures.at_most(&case, "the number under it", phases(drops).filter(falls_through).count() as f32, 0.0);
        }
    }
}

/// Nothing has a spring, so a post of bricks that are welded to each other and the world is as good as static.
#[test]
fn a_ball_does_not_bounce_off_a_welded_post() {
    let mut figures = Figures::default();
    let family = [(3, 62.5, 500.0, 4.0), (1, 62.5, 500.0, 4.0), (5, 20.0, 50.0, 8.0), (3, 5.0, 500.0, 2.0)];
    for ((bricks, brick_mass, ball_mass, speed), hertz) in at_each_rate(family) {
        let rebound = |phase: f32| {
            let (mut scene, mut below) = (Scene::weightless(), WORLD);
            for y in (0..bricks).map(|index| 0.25 * index as f32) {
                let brick = scene.add(dynamic(&block(0.5, 0.25, 0.25), point(0.0, y + 0.125, 0.0)).mass(brick_mass));
                scene.join(JointKind::Fixed, [std::mem::replace(&mut below, brick), brick], point(0.0, y, 0.0));
            }
            let start = point(0.0, 0.25 * bricks as f32 - 0.125, -0.8 - phase * speed / hertz);
            let striker = scene.add(dynamic(&ball(0.4), start).mass(ball_mass).moving(Vec3::Z * speed));
            scene.pass(hertz, 0.5);
            scene.velocity(striker).z.abs()
        };
        let case = format!("{ball_mass} kg at {speed} m/s on {bricks} bricks of {brick_mass} kg, {hertz} Hz");
        figures.at_most(&case, "the speed left", phases(8).map(rebound).fold(0.0, f32::max), 0.2 * speed);
    }
}

/// The props pass a rock's whole momentum to the ground in one step. That blow must not be given again in the next.
#[test]
fn a_rock_that_lands_on_light_props_gains_no_energy_and_buries_none() {
    let mut figures = Figures::default();
    for ((layers, mass, speed), hertz) in first_at_each_rate([(2, 500.0, 6.0), (3, 100.0, 10.0), (1, 2000.0, 4.0)]) {
        let (mut scene, prop) = (Scene::with_ground(), block(0.2, 0.1, 0.2));
        let places = (0..49 * layers).map(|index| [index % 7, index / 49, index / 7 % 7].map(|it| it as f32));
        let lay = |[x, y, z]: [f32; 3]| dynamic(&prop, point(0.21 * (x - 3.0), 0.05 + 0.1 * y, 0.21 * (z - 3.0)));
        let props: Vec<_> = places.map(|place| scene.add(lay(place).mass(0.3))).collect();
        let rock = dynamic(&block(0.5, 0.5, 0.5), point(0.02, 0.1 * layers as f32 + 0.6, 0.03));
        scene.add(rock.mass(mass).moving(Vec3::Y * -speed));
        let (start, case) = (scene.energy() as f32, format!("{mass} kg at {speed} m/s on {layers} layers, {hertz} Hz"));
        figures.at_most(&case, "the share of energy gained", scene.energy_swing(hertz, 2.5)[0] / start, 0.01);
        let lowest = props.iter().map(|&prop| scene.place(prop).y).fold(f32::MAX, f32::min);
        figures.near(&case, "the lowest prop's height", lowest, 0.05, 0.015);
    }
}

/// The sticks are knocked spinning within the step, and bounce between the slab and the floor many times.
#[test]
fn slabs_that_fall_on_bouncy_sticks_gain_no_energy() {
    let mut figures = Figures::default();
    for seed in 0..150 {
        let (mut scene, mut rng) = (Scene::with_ground(), Rng::new(seed));
        for index in 0..9 {
            let place = v(0.3 * (index % 3 - 1) as f32, 0.005, 0.3 * (index / 3 - 1) as f32);
            let stick = dynamic(&block(0.12, 0.01, 0.01), place.to_f64()).turned(turn(Vec3::Y, rng.range(0.0, 180.0)));
            scene.add(stick.mass(0.5).material(0.5, rng.range(0.1, 0.7)));
        }
        let slab = dynamic(&cylinder(0.7, 0.1), point(0.0, 0.4, 0.0)).turned(turn(rng.direction(), 15.0));
        scene.add(slab.mass(150.0).moving(Vec3::Y * -rng.range(1.0, 5.0)));
        let start = scene.energy() as f32;
        figures.at_most(
            &format!("seed {seed}"),
            "the share of energy gained",
            scene.energy_swing(30.0, 0.7)[0] / start,
            0.05,
        );
    }
}

/// The sticks lie still as the step begins. They are so many that the error of one does not raise the heap's effort.
#[test]
fn a_slab_that_falls_on_a_heap_of_sticks_sets_none_whirling_with_more_energy_than_it_brings() {
    let mut figures = Figures::default();
    for seed in 0..40 {
        let (mut scene, mut rng) = (Scene::with_ground(), Rng::new(seed));
        for index in 0..64 {
            let (length, thickness) = (rng.range(0.1, 0.3), rng.range(0.006, 0.03));
            let place = v(
                0.3 * (index % 4) as f32 - 0.45,
                0.02 + 0.04 * (index / 16) as f32,
                0.3 * (index / 4 % 4) as f32 - 0.45,
            );
            let stick = dynamic(&block(length, thickness, thickness), place.to_f64());
            scene.add(stick.turned(turn(Vec3::Y, rng.range(0.0, 180.0))).mass(rng.range(0.3, 2.0)));
        }
        scene.pass(30.0, 0.3);
        let slab = dynamic(&block(2.0, 0.2, 2.0), point(0.0, 0.6, 0.0)).turned(turn(rng.direction(), 10.0));
        scene.add(slab.mass(2000.0).moving(Vec3::Y * -rng.range(3.0, 10.0)));
        let start = scene.energy() as f32;
        let gain = scene.energy_swing(30.0, 0.3)[0] / start;
        figures.at_most(&format!("seed {seed}"), "the share of energy gained", gain, 0.05);
    }
}

#[test]
fn a_heavy_body_that_pins_a_light_one_to_a_wall_is_not_thrown_back() {
    let mut figures = Figures::default();
    for ((mass, speed), hertz) in at_each_rate([(80.0, 4.0), (80.0, 25.0), (5.0, 8.0)]) {
        let mut scene = Scene::weightless();
        scene.add(fixed(&block(2.0, 9.0, 9.0), at(2.0, 0.0, 0.0)));
        scene.add(dynamic(&block(0.6, 1.0, 1.0), Position::ORIGIN).mass(mass));
        let car = scene.add(dynamic(&block(4.0, 1.5, 2.0), at(-3.0, 0.0, 0.0)).mass(1500.0).moving(Vec3::X * speed));
        scene.pass(hertz, 1.0);
        figures.at_most(
            &format!("{mass} kg at {speed} m/s, {hertz} Hz"),
            "the rebound",
            scene.speed(car) / speed,
            0.05,
        );
    }
}
