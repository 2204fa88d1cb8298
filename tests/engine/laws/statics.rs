//! A joint reports the load that statics gives it.

use super::*;

impl Figures {
    /// The force on the joint's second body and the torque about its frame, to 1%. `lever` gives the torque a scale.
    fn load(&mut self, case: &str, reading: JointState, force: Vec3, torque: Vec3, lever: f32) {
        for (axis, name) in ["x", "y", "z"].into_iter().enumerate() {
            let tolerance = 0.01 * force.length();
            self.near(case, &format!("force.{name}"), reading.force[axis], force[axis], tolerance);
            self.near(case, &format!("torque.{name}"), reading.torque[axis], torque[axis], tolerance * lever);
        }
    }
}

#[test]
fn each_joint_of_a_hanging_chain_bears_what_is_below_it() {
    let mut figures = Figures::default();
    for ((links, length, load), hertz) in at_each_rate([(1, 1.0, 1.0), (5, 0.3, 20.0), (10, 0.5, 500.0)]) {
        let mut scene = Scene::empty().sleepless();
        let (_, joints) = crate::joints::Chain::hanging(links, length, load).add_to(&mut scene);
        scene.pass(hertz, 2.0);
        for (index, &joint) in joints.iter().enumerate() {
            let case = format!("joint {index} of {links} links of {length} m under {load} kg, {hertz} Hz");
            let weight = G * (load + (links - index) as f32);
            figures.load(&case, scene.reading(joint), Vec3::Y * weight, Vec3::ZERO, length);
        }
    }
}

#[test]
fn each_weld_of_a_cantilever_bears_the_weight_and_moment_beyond_it() {
    let mut figures = Figures::default();
    for ((count, length, mass), hertz) in at_each_rate([(1, 2.0, 10.0), (4, 0.5, 2.0), (8, 1.0, 300.0)]) {
        let (mut scene, mut last, mut joints) = (Scene::empty().sleepless(), WORLD, Vec::new());
        for x in (0..count).map(|index| length * index as f32) {
            let part = dynamic(&block(length, 0.2 * length, 0.2 * length), point(x + length / 2.0, 0.0, 0.0));
            let part = scene.add(part.mass(mass));
            joints.push(scene.join(JointKind::Fixed, [std::mem::replace(&mut last, part), part], point(x, 0.0, 0.0)));
        }
        scene.pass(hertz, 2.0);
        for (index, &joint) in joints.iter().enumerate() {
            let (weight, lever) = ((count - index) as f32 * mass * G, (count - index) as f32 * length / 2.0);
            let case = format!("weld {index} of {count} parts of {length} m and {mass} kg, {hertz} Hz");
            figures.load(&case, scene.reading(joint), Vec3::Y * weight, Vec3::Z * (weight * lever), lever);
        }
    }
}

/// Each bears half the weight upward, and so pulls with W / 2 cos θ.
#[test]
fn two_slanting_ropes_share_a_weight() {
    let mut figures = Figures::default();
    for ((degrees, mass), hertz) in at_each_rate([(20f32, 1.0), (45.0, 80.0), (75.0, 1000.0)]) {
        for kind in [JointKind::Rope, JointKind::Rod] {
            let mut scene = Scene::empty().sleepless();
            let weight = scene.add(dynamic(&ball(0.2), Position::ORIGIN).mass(mass));
            let ropes = [-degrees, degrees].map(|degrees| {
                let up = turn(Vec3::Z, degrees).rotate(Vec3::Y);
                (up, scene.join_with(kind, [WORLD, weight], [Pose::at((up * 3.0).to_f64()), Pose::IDENTITY], |_| {}))
            });
            scene.pass(hertz, 2.0);
            for (up, rope) in ropes {
                let case = format!("{mass} kg on a {kind:?} each side at {degrees}°, {hertz} Hz");
                figures.load(&case, scene.reading(rope), up * (mass * G / (2.0 * up.y)), Vec3::ZERO, 0.2);
            }
        }
    }
}

#[test]
fn a_hinge_that_holds_an_arm_level_bears_its_moment() {
    let mut figures = Figures::default();
    for ((length, mass), hertz) in at_each_rate([(1.0, 1.0), (0.3, 5.0), (4.0, 200.0)]) {
        let moment = mass * G * length / 2.0;
        let mut rubbing = JointAxis::default();
        rubbing.friction = 2.0 * moment;
        let brake = JointAxis::driven(Drive::motor(0.0, 2.0 * moment));
        for (name, axis) in [("a limit", JointAxis::limited(0.0, 1.0)), ("a motor", brake), ("friction", rubbing)] {
            let mut scene = Scene::empty().sleepless();
            let arm = scene.add(dynamic(&block(length, 0.1, 0.1), point(length / 2.0, 0.0, 0.0)).mass(mass));
            let hinge = scene.hinge([WORLD, arm], Position::ORIGIN, |def| def.angular[0] = axis);
            scene.pass(hertz, 2.0);
            let case = format!("{mass} kg and {length} m held by {name}, {hertz} Hz");
            figures.load(&case, scene.reading(hinge), Vec3::Y * (mass * G), Vec3::Z * moment, length / 2.0);
        }
    }
}

/// A crate rests on a shelf that is welded to a wall.
#[test]
fn a_weld_bears_what_rests_on_its_body() {
    let mut figures = Figures::default();
    for ((shelf_mass, mass, x), hertz) in at_each_rate([(10.0, 10.0, 1.0), (5.0, 100.0, 1.5), (2.0, 500.0, 0.5)]) {
        let mut scene = Scene::empty().sleepless();
        let shelf = scene.add(dynamic(&block(2.0, 0.1, 1.0), at(1.0, 0.0, 0.0)).mass(shelf_mass));
        let weld = scene.join(JointKind::Fixed, [WORLD, shelf], Position::ORIGIN);
        scene.add(dynamic(&block(0.5, 0.5, 0.5), point(x, 0.3, 0.0)).mass(mass));
        scene.pass(hertz, 2.0);
        let case = format!("{mass} kg, {x} m out on a shelf of {shelf_mass} kg, {hertz} Hz");
        let (weight, moment) = (G * (shelf_mass + mass), G * (shelf_mass + mass * x));
        figures.load(&case, scene.reading(weld), Vec3::Y * weight, Vec3::Z * moment, moment / weight);
    }
}
