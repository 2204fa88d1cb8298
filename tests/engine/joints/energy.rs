//! Nothing unpowered gains energy.

use super::*;
use crate::testing::Rng;

/// Bodies of 0.01 to 1,000 kg in chains, trees and loops of joints, over the ground.
struct Jumble {
    scene: Scene,
    bodies: Vec<BodyId>,
    /// 1% of the starting kinetic energy, and of the total weight times the height.
    allowance: f64,
}

fn random_shape(rng: &mut Rng) -> Shape {
    let size = rng.range(0.15, 0.5);
    match rng.below(5) {
        0 => ball(size),
        1 => block(2.0 * size, rng.range(0.1, 1.0), rng.range(0.1, 1.0)),
        2 => Shape::capsule(rng.range(0.05, 0.2), size).unwrap(),
        3 => Shape::cylinder(size, rng.range(0.1, 0.4)).unwrap(),
        _ => Shape::hull(&(0..12).map(|_| rng.direction() * size).collect::<Vec<_>>()).unwrap(),
    }
}

impl Jumble {
    /// Unless `overlaps`, the bodies start on a grid that keeps them clear of each other.
    fn new(seed: u64, overlaps: bool) -> Self {
        let (mut rng, mut scene) = (Rng::new(seed), Scene::with_ground());
        let (count, speed) = (2 + rng.below(14), [0.0, 1.0, 5.0][rng.below(3)]);
        let bodies: Vec<_> = (0..count)
            .map(|index| {
                let cell = v((index % 2) as f32, (index / 4) as f32, (index / 2 % 2) as f32) * 1.8;
                let place = if overlaps { rng.in_cube(0.8) } else { cell } + Vec3::Y;
                let thing = dynamic(&random_shape(&mut rng), place.to_f64()).turned(rng.rotation());
                let thing = thing
                    .mass(10f32.powf(rng.range(-2.0, 3.0)))
                    .material(rng.range(0.0, 1.0), [0.0, 0.0, 0.6][rng.below(3)]);
                scene.add(thing.moving(rng.in_cube(speed)).spinning(rng.in_cube(2.0 * speed)))
            })
            .collect();
        let (mut weight, mut height, mut kinetic) = (0.0, 0f64, 0.0);
        for &body in &bodies {
            weight += f64::from(scene.body_mass(body).unwrap().mass * G);
            height = height.max(scene.position(body).y + 0.5);
            kinetic += f64::from(scene.kinetic_energy(body));
        }
        let mut jumble = Self { scene, bodies, allowance: 0.01 * (kinetic + weight * height) };
        let (share, loops) = ([0.0, 0.6, 1.0][rng.below(3)], rng.below(3));
        for index in 0..count {
            if rng.chance(share) {
                let parent = if index == 0 { WORLD } else { jumble.bodies[index - 1 - rng.below(index.min(3))] };
                jumble.tie(&mut rng, parent, index);
            }
        }
        for _ in 0..loops {
            let (index, is_anchor) = (1 + rng.below(count - 1), rng.chance(0.3));
            let other = if is_anchor { WORLD } else { jumble.bodies[rng.below(index)] };
            jumble.tie(&mut rng, other, index);
        }
        jumble
    }

    fn tie(&mut self, rng: &mut Rng, other: BodyId, index: usize) {
        use JointKind::*;
        let (kind, to) = (
            [Fixed, Ball, Ball, Hinge, Slider, Rod, Rope, ConeTwist][rng.below(8)],
            self.scene.position(self.bodies[index]),
        );
        let from = if other == WORLD { to + at(0.5, 0.5, 0.0) } else { self.scene.position(other) };
        let (points, rotation) =
            (if matches!(kind, Rod | Rope) { [from, to] } else { [from.lerp(to, 0.5); 2] }, rng.rotation());
        let frames = points.map(|point| Pose::new(point, rotation));
        self.scene.join_with(kind, [other, self.bodies[index]], frames, |def| {
            if kind == Slider {
                def.linear[0] = JointAxis::limited(-0.5, 0.5);
            }
        });
    }

    /// The potential energy that a step gave without the speed to account for it: by pushing out of overlap.
    fn lift(&self, before: &[BodyState], dt: f32) -> f64 {
        let overlaps = |body: &BodyId| {
            let mut contacts = self.scene.contacts_of(self.scene.collider_on(*body)).unwrap();
            contacts.any(|(_, point)| point.separation < -0.002)
        };
        if !self.bodies.iter().any(overlaps) {
            return 0.0;
        }
        let lifted = self.bodies.iter().zip(before).map(|(&body, old)| {
            let (mass, new) = (self.scene.body_mass(body).unwrap(), self.scene.state(body));
            let flown = 0.5 * (old.linear_velocity.y + new.linear_velocity.y) * dt;
            f64::from(mass.mass * G)
                * (new.pose.apply(mass.center).y - old.pose.apply(mass.center).y - f64::from(flown))
        });
        lifted.sum::<f64>().max(0.0)
    }

    /// The greatest rise of energy above its start, in allowances.
    fn run(&mut self, seconds: f32, mut next_dt: impl FnMut() -> f32) -> f64 {
        let (mut ceiling, mut worst, mut time) = (self.scene.energy(), 0f64, 0.0);
        while time < seconds && worst < 1000.0 {
            let (dt, before) = (next_dt(), self.bodies.iter().map(|&body| self.scene.state(body)).collect::<Vec<_>>());
            self.scene.step(dt).unwrap();
            assert!(self.scene.events().bodies.iter().all(|event| event.kind != BodyEventKind::Fault));
            (ceiling, time) = (ceiling + self.lift(&before, dt), time + dt);
            worst = worst.max((self.scene.energy() - ceiling) / self.allowance);
        }
        worst
    }
}

/// Runs a number of scenes that `KEEL_ENERGY_SCENES` may raise.
fn assert_no_gain(first_seed: u64, gain: impl Fn(u64) -> f64) {
    let count = std::env::var("KEEL_ENERGY_SCENES").map_or(16, |count| count.parse().unwrap());

    let gains = (first_seed..first_seed + count).map(|seed| (seed, gain(seed)));
    let failures: Vec<_> = gains.filter(|&(_, gain)| gain.is_nan() || gain > 1.0).collect();
    assert!(failures.is_empty(), "seeds, and their gains in allowances: {failures:.1?}");
}

#[test]
fn random_jointed_scenes_gain_no_energy() {
    assert_no_gain(0, |seed| Jumble::new(seed, false).run(3.0, || DT));
}

#[test]
fn random_overlapping_scenes_gain_only_what_lifts_them_clear() {
    assert_no_gain(100_000, |seed| Jumble::new(seed, true).run(2.0, || DT));
}

#[test]
fn long_and_varying_steps_add_no_energy() {
    assert_no_gain(200_000, |seed| {
        let mut rng = Rng::new(seed);
        Jumble::new(seed, false).run(3.0, || [1.0 / 240.0, 0.1, rng.range(1.0 / 240.0, 0.1)][rng.below(3)])
    });
}

/// A wedge of 0.1 rad that closes at 1 m/s may drive it out at up to 10 m/s.
#[test]
fn a_body_crushed_by_a_kinematic_one_is_not_shot_out() {
    let mut rng = Rng::new(4);
    for (shape, mass) in mixed_shapes().iter().flat_map(|shape| [0.1, 100.0].map(|mass| (shape, mass))) {
        for tilt in [0.0, 0.1] {
            let mut scene = Scene::with_ground();
            let body = scene.add(dynamic(shape, at(0.0, 0.9, 0.0)).turned(rng.rotation()).mass(mass));
            let press =
                kinematic(&block(6.0, 2.0, 6.0), at(0.0, 3.5, 0.0)).turned(Quat::from_axis_angle(Vec3::Z, tilt));
            let press = scene.add(press.moving(-Vec3::Y));
            let mut fastest = 0f32;
            for (steps, speed) in [(140, -1.0), (30, 0.0), (90, 1.0)] {
                scene.edit_body(press, |def| def.state.linear_velocity = Vec3::Y * speed);
                scene.watch(steps, |scene| fastest = fastest.max(scene.velocity(body).length()));
            }
            assert!(
                fastest < 10.0 && scene.position(body).y > 0.0,
                "{:?} {mass} {tilt}: {fastest} {:?}",
                shape.kind(),
                scene.position(body)
            );
        }
    }
}

#[test]
fn a_body_whose_state_overflows_is_put_back_and_the_rest_go_on() {
    let mut scene = Scene::with_ground();
    let bystander = scene.add(dynamic(&cube(), at(5.0, 2.0, 0.0)));
    let edge = at(1e9 - 1.0, 0.0, 0.0);
    let bodies = [0.0, -2.0].map(|x| scene.add(dynamic(&cube(), edge + at(x, 0.0, 0.0)).moving(v(100.0, 0.0, 0.0))));
    let joint = scene.join(JointKind::Ball, bodies, edge - at(1.0, 0.0, 0.0));
    scene.run(1);
    let faults: Vec<_> = scene.events().bodies.iter().filter(|event| event.kind == BodyEventKind::Fault).collect();
    assert_eq!((faults.len(), faults[0].body), (1, bodies[0]));
    assert!(scene.position(bodies[0]) == edge && !scene.body(bodies[0]).unwrap().enabled);
    scene.run(90);
    assert_near(scene.position(bystander).y, 0.5, 0.01);
    assert_eq!(scene.reading(joint).force, Vec3::ZERO);
}
