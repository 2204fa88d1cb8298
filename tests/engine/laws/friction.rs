//! Friction opposes each point's slip, and holds what does not slip.

use super::*;
use std::f32::consts::TAU;

/// Every point of the base slips the same way, so the plank goes straight and stops after v² / 2μg.
#[test]
fn a_skidding_plank_slides_straight() {
    let mut figures = Figures::default();
    let planks = [([2.0, 0.3, 0.4], 6.0, 0.3), ([0.8, 0.05, 0.1], 4.0, 0.2), ([5.0, 0.4, 1.5], 10.0, 0.8)];
    for (([x, y, z], speed, friction), hertz) in at_each_rate(planks) {
        for degrees in [0.0, 20.0, 45.0, 60.0, 90.0] {
            let mut scene = Scene::empty();
            scene.add(ground().material(friction, 0.0));
            let plank = dynamic(&block(x, y, z), point(0.0, y / 2.0, 0.0)).turned(turn(Vec3::Y, degrees));
            let plank = scene.add(plank.moving(Vec3::X * speed).material(friction, 0.0));
            scene.pass(hertz, 4.0);
            let case = format!("{x} x {y} x {z} m turned {degrees}°, {speed} m/s, friction {friction}, {hertz} Hz");
            let distance = speed * speed / (2.0 * friction * G);
            figures.near(&case, "the way along", scene.place(plank).x, distance, 0.0098 * distance);
            figures.near(&case, "the way aside", scene.place(plank).z, 0.0, 0.02);
        }
    }
}

/// Each needs ω²r of at most 2.3 m/s², of the 5.9 that friction can give.
#[test]
fn a_body_stays_put_on_a_turntable() {
    let mut figures = Figures::default();
    let riders = [
        ("0.4 m cube", block(0.4, 0.4, 0.4), 2.0, 1.0),
        ("0.2 m cube", block(0.2, 0.2, 0.2), 1.0, 1.5),
        ("crate", block(1.0, 0.6, 0.8), 4.0, 0.7),
        ("puck", cylinder(0.3, 0.1), 2.0, -1.0),
    ];
    for ((name, shape, radius, rate), hertz) in at_each_rate(riders) {
        let mut scene = Scene::empty();
        scene.add(kinematic(&cylinder(5.0, 0.1), at(0.0, -0.1, 0.0)).spinning(Vec3::Y * rate));
        let rider = dynamic(&shape, point(radius, shape.bounds().max.y, 0.0));
        let rider = scene.add(rider.spinning(Vec3::Y * rate).moving(v(0.0, 0.0, -rate * radius)));
        let [drift] = scene.peaks(hertz, 20.0, |scene| {
            let place = scene.place(rider);
            [(place.x.hypot(place.z) - radius).abs()]
        });
        let case = format!("{name} {radius} m out at {rate} rad/s, {hertz} Hz");
        figures.at_most(&case, "the change of radius in 20 s", drift, 0.01 * radius);
    }
}

/// Three small balls, `reach` from their common centre.
#[derive(Clone, Copy, Debug)]
struct Tripod {
    reach: f32,
    speed: f32,
    friction: f32,
}

impl Tripod {
    const FOOT_RADIUS: f32 = 0.02;

    fn foot(&self, index: usize, heading: f32) -> Vec3 {
        Quat::from_axis_angle(Vec3::Y, heading + TAU * index as f32 / 3.0).rotate(Vec3::X * self.reach)
    }

    /// Integrates the three forces finely: each foot bears a third of the weight, and rubs against its own slip.
    fn right_distance(&self, mut spin: f32) -> f32 {
        const H: f32 = 2e-4;
        let inertia = self.reach * self.reach + 0.4 * Self::FOOT_RADIUS * Self::FOOT_RADIUS;
        let (mut distance, mut velocity, mut heading) = (0.0, Vec3::X * self.speed, 0.0);
        while velocity.length() + spin.abs() * self.reach > 0.01 {
            let (mut force, mut torque) = (Vec3::ZERO, 0.0);
            for arm in [0, 1, 2].map(|index| self.foot(index, heading)) {
                let rub = (velocity + Vec3::Y.cross(arm) * spin).normalized() * (-self.friction * G / 3.0);
                (force, torque) = (force + rub, torque + arm.cross(rub).y);
            }
            (velocity, spin) = (velocity + force * H, spin + torque / inertia * H);
            (distance, heading) = (distance + velocity.x * H, heading + spin * H);
        }
        distance
    }

    fn distance(&self, spin: f32, hertz: f32) -> f32 {
        let mut scene = Scene::empty();
        scene.add(ground().material(self.friction, 0.0));
        let feet = [0, 1, 2].map(|index| (ball(Self::FOOT_RADIUS), Transform::at(self.foot(index, 0.0))));
        let tripod = dynamic(&Shape::compound(&feet).unwrap(), point(0.0, Self::FOOT_RADIUS, 0.0));
        let tripod =
            scene.add(tripod.moving(Vec3::X * self.speed).spinning(Vec3::Y * spin).material(self.friction, 0.0));
        scene.pass(hertz, 10.0);
        scene.place(tripod).x
    }
}

/// A spin turns much of the friction sideways. The tolerance admits an ellipsoidal limit surface.
#[test]
fn a_spinning_tripod_slides_farther() {
    let mut figures = Figures::default();
    for (reach, speed, friction) in [(0.5, 2.0, 0.2), (0.25, 1.5, 0.15), (1.0, 4.0, 0.5)] {
        let tripod = Tripod { reach, speed, friction };
        for (rim_speed, tolerance) in [(0.0, 0.05), (speed, 0.25), (3.0 * speed, 0.25)] {
            let spin = rim_speed / reach;
            let right = tripod.right_distance(spin);
            for hertz in RATES {
                let case = format!("{tripod:?} at {spin} rad/s, {hertz} Hz");
                figures.near(&case, "the way slid", tripod.distance(spin, hertz), right, tolerance * right);
            }
        }
    }
}

/// Each fold takes off the part of the velocity along its normal, so cos(fold)ⁿ of any speed is left after a lap.
#[test]
fn a_frictionless_ball_keeps_its_speed_round_a_loop() {
    let mut figures = Figures::default();
    for ((ring, radius, facets), hertz) in first_at_each_rate([(2.0, 0.25, 720), (5.0, 0.5, 720), (1.5, 0.1, 360)]) {
        let fold = TAU / facets as f32;
        let rim = |index: u32| (fold * (index / 2) as f32, if index.is_multiple_of(2) { -1.0 } else { 1.0 });
        let vertices: Vec<_> = (0..2 * facets).map(rim).map(|(a, z)| v(ring * a.sin(), -ring * a.cos(), z)).collect();
        let edges = (0..facets).map(|facet| (2 * facet, 2 * ((facet + 1) % facets)));
        let triangles: Vec<_> = edges.flat_map(|(i, j)| [[i, i + 1, j], [j, i + 1, j + 1]]).collect();
        let track = Shape::mesh(&vertices, &triangles).unwrap();
        for speed in [2.0, 6.0, 12.0, 30.0] {
            let mut scene = Scene::weightless();
            scene.add(fixed(&track, Position::ORIGIN).material(0.0, 0.0));
            let runner = dynamic(&ball(radius), point(0.0, radius - ring, 0.0)).moving(Vec3::X * speed);
            let runner = scene.add(runner.material(0.0, 0.0));
            let (mut angle, mut last) = (0.0, scene.place(runner));
            while angle < TAU && scene.time() < 50.0 {
                scene.step_soundly(1.0 / hertz);
                let place = scene.place(runner);
                (angle, last) = (angle + last.cross(place).z.atan2(last.dot(place)), place);
            }
            let case = format!("{radius} m ball at {speed} m/s in a {ring} m ring of {facets} facets, {hertz} Hz");
            figures.at_most(&case, "the distance from the axis", last.length(), ring);
            figures.near(
                &case,
                "the share of speed kept",
                scene.speed(runner) / speed,
                fold.cos().powi(facets as i32),
                0.05,
            );
        }
    }
}
