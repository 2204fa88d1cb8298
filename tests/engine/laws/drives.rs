//! Drives and limits together.

use super::*;
use std::f32::consts::{E, TAU};

/// Each hinge has a motor, stronger than the arm's weight, that runs into a limit and stalls there.
#[test]
fn an_arm_driven_into_its_limits_is_still() {
    let mut figures = Figures::default();
    let arms = [(3, 1.0, 1.0, 100.0), (2, 1.0, 1.0, 100.0), (4, 0.5, 5.0, 1000.0), (3, 2.0, 50.0, 2e4)];
    for ((links, length, mass, torque), hertz) in first_at_each_rate(arms) {
        let (mut scene, mut last) = (Scene::empty(), WORLD);
        for x in (0..links).map(|index| length * index as f32) {
            let link = dynamic(&block(length, 0.1 * length, 0.1 * length), point(x + length / 2.0, 1.0, 0.0));
            let link = scene.add(link.mass(mass));
            scene.hinge([std::mem::replace(&mut last, link), link], point(x, 1.0, 0.0), |def| {
                def.angular[0] = JointAxis::limited(-0.7, 0.7);
                def.angular[0].drive = Drive::motor(1.0, torque);
                def.angular[0].drive.spring = Spring::force(0.0, 1e4 * torque);
            });
        }
        scene.pass(hertz, 15.0);
        let [speed] = scene.peaks(hertz, 5.0, |scene| [scene.speed(last)]);
        let case = format!("{links} links of {length} m and {mass} kg, {torque} N·m, {hertz} Hz");
        figures.at_most(&case, "the last link's speed from 15 to 20 s", speed, 0.05);
        for joint in scene.joints() {
            figures.near(&case, "a hinge's angle", scene.reading(joint).angular.x, 0.7, 2f32.to_radians());
        }
    }
}

/// A critically damped spring that turns an arm by θ gives a point at r a peak speed of r θ ω / e.
#[test]
fn a_slerp_drive_turns_a_limb_smoothly() {
    const ANGLE: f32 = 0.3;
    let mut figures = Figures::default();
    for ((scale, frequency), hertz) in at_each_rate([(1.0, 10.0), (1.0, 3.0), (3.0, 5.0), (0.5, 20.0)]) {
        let (limb, reach, omega) = (capsule(0.045 * scale, 0.14 * scale), 0.18 * scale, TAU * frequency);
        let own = limb.mass_properties(1000.0);
        let inertia = own.inertia.diagonal().x + own.mass * reach * reach;
        let springs = [
            Spring::frequency(frequency, 1.0),
            Spring::acceleration(omega * omega, 2.0 * omega),
            Spring::force(inertia * omega * omega, 2.0 * inertia * omega),
        ];
        for (kind, spring) in
            [JointKind::Hinge, JointKind::Ball].into_iter().flat_map(|kind| springs.map(|s| (kind, s)))
        {
            let mut scene = Scene::weightless();
            let arm = scene.add(dynamic(&limb, point(0.0, -reach, 0.0)));
            let joint = scene.join_with(kind, [WORLD, arm], [Pose::IDENTITY; 2], |def| {
                def.slerp = SlerpDrive::toward(Quat::from_axis_angle(Vec3::X, ANGLE), spring);
            });
            let [speed, gap] = scene.peaks(hertz, 2.0, |scene| [scene.speed(arm), scene.widest_gap()]);
            let case = format!("{kind:?}, reach {reach} m, {frequency} Hz spring as {:?}, {hertz} Hz", spring.mode);
            figures.at_most(&case, "the greatest speed", speed, 1.2 * reach * ANGLE * omega / E);
            figures.at_most(&case, "the widest gap", gap, 0.005);
            figures.near(&case, "the angle reached", scene.reading(joint).angular.x, ANGLE, 0.1 * ANGLE);
        }
    }
}

/// A shin may bend one way, and has a little play to each side. A steady torque bends it, and then straightens it.
#[test]
fn a_knee_with_a_narrow_cone_stops_at_its_limits() {
    let mut figures = Figures::default();
    let limited = |min: f32, max: f32| JointAxis::limited(min.to_radians(), max.to_radians());
    for ((bend, axis), hertz) in first_at_each_rate([(120.0, 2), (120.0, 1), (60.0, 2)]) {
        let ([about, aside], toward) =
            if axis == 2 { ([Vec3::Z, Vec3::Y], Vec3::Y) } else { ([Vec3::Y, Vec3::Z], -Vec3::Z) };
        for (play, torque) in [30.0, 5.0, 3.0, 1.0].into_iter().flat_map(|play| [(play, 1.0), (play, 20.0)]) {
            let mut scene = Scene::weightless();
            let shin = dynamic(&block(0.4, 0.1, 0.1), at(0.2, 0.0, 0.0)).mass(3.0).spinning(aside * 0.5);
            let shin = scene.add(shin.with_body(|def| (def.linear_damping, def.angular_damping) = (2.0, 2.0)));
            scene.join_with(JointKind::ConeTwist, [WORLD, shin], [Pose::IDENTITY; 2], |def| {
                def.angular = [limited(-5.0, 5.0), limited(-play, play), limited(-play, play)];
                def.angular[axis] = limited(0.0, bend);
            });
            for sign in [1.0, -1.0] {
                let mut past = f32::NEG_INFINITY;
                for step in 0..6 * hertz as usize {
                    scene.apply_torque(shin, about * (sign * torque), ForceMode::Force).unwrap();
                    scene.step_soundly(1.0 / hertz);
                    let from_middle = turn(about, -bend / 2.0).rotate(scene.place(shin));
                    if step >= 2 * hertz as usize {
                        past = past.max(sign * from_middle.dot(toward).atan2(from_middle.x).to_degrees() - bend / 2.0);
                    }
                }
                let case = format!("{bend}° about axis {axis}, {play}° of play, {} N·m, {hertz} Hz", sign * torque);
                figures.near(&case, "the degrees past the limit", past, 0.0, 2.0);
            }
        }
    }
}
