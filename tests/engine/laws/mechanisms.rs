//! Gears, racks, pulleys and paths.

use super::*;
use std::f64::consts::TAU;

impl Scene {
    fn couple(&mut self, kind: MechanismKind, change: impl FnOnce(&mut MechanismDef)) -> MechanismId {
        let mut def = MechanismDef::new(kind);
        change(&mut def);
        self.create_mechanism(&def).unwrap()
    }

    /// A disc on a hinge about z.
    fn disc(&mut self, carrier: BodyId, x: f32, (mass, radius): (f32, f32), drive: Drive) -> (BodyId, JointId) {
        let disc =
            self.add(dynamic(&cylinder(radius, 0.05), point(x, 0.0, 0.0)).turned(turn(Vec3::X, 90.0)).mass(mass));
        (disc, self.hinge([carrier, disc], point(x, 0.0, 0.0), |def| def.angular[0].drive = drive))
    }

    fn atwood(masses: [f32; 2], change: impl FnOnce(&mut MechanismDef)) -> (Self, [BodyId; 2], MechanismId) {
        let mut scene = Self::empty();
        let bodies = [0, 1].map(|side| scene.add(dynamic(&ball(0.1), at(side as f64, 0.0, 0.0)).mass(masses[side])));
        let rope = scene.couple(MechanismKind::Pulley, |def| {
            (def.bodies, def.pulleys) = (bodies, [at(0.0, 10.0, 0.0), at(1.0, 10.0, 0.0)]);
            change(def);
        });
        (scene, bodies, rope)
    }
}

#[test]
fn a_pulley_is_atwoods_machine() {
    let mut figures = Figures::default();
    for ((first, second, ratio), hertz) in
        at_each_rate([(2.0, 1.0, 1.0), (1000.0, 1.0, 1.0), (3.0, 5.0, 2.0), (1.0, 1.0, 1.0)])
    {
        let (mut scene, bodies, rope) = Scene::atwood([first, second], |def| def.ratio = ratio);
        scene.pass(hertz, 1.0);
        let tension = G * (1.0 + ratio) / (1.0 / first + ratio * ratio / second);
        let (state, case) =
            (scene.mechanism_state(rope).unwrap(), format!("{first} and {second} kg, {ratio}:1, {hertz} Hz"));
        figures.near(&case, "the acceleration", -scene.velocity(bodies[0]).y, G - tension / first, 0.005);
        figures.near(&case, "the load", state.force.y, ratio * tension, 0.002 * tension);
        figures.near(&case, "the stretch", state.position as f32, 0.0, 1e-3);
    }
}

#[test]
fn a_rope_goes_slack_winds_in_breaks_and_stops_at_its_pulley() {
    let (mut scene, bodies, _) = Scene::atwood([1.0, 1.0], |_| {});
    scene.edit_body(bodies[0], |def| def.state.linear_velocity.y = 5.0);
    scene.pass(60.0, 0.2);
    assert!((scene.velocity(bodies[1]).y + 0.2 * G).abs() < 1e-3);

    let (mut scene, bodies, _) =
        Scene::atwood([4.0, 4.0], |def| def.axis = JointAxis::driven(Drive::motor(-1.0, 100.0)));
    scene.pass(60.0, 2.0);
    assert!((scene.place(bodies[0]).y - 1.0).abs() < 0.02, "{:?}", scene.place(bodies[0]));

    let (mut scene, bodies, rope) = Scene::atwood([2.0, 1.0], |def| def.break_force = 13.0);
    scene.run(1);
    assert!(
        scene.events().joints.iter().map(|event| event.mechanism).eq([rope]) && !scene.mechanism(rope).unwrap().enabled
    );
    scene.run(60);
    assert!(scene.velocity(bodies[1]).y < -9.0);

    let (mut scene, bodies, _) = Scene::atwood([2.0, 1.0], |def| def.break_force = f32::INFINITY);
    scene.pass(60.0, 8.0);
    assert!((scene.place(bodies[0]).y + 9.95).abs() < 0.01 && !scene.awake(bodies[0]), "{:?}", scene.place(bodies[0]));
}

#[test]
fn a_gear_keeps_its_teeth_for_a_thousand_turns() {
    let mut figures = Figures::default();
    for ((ratio, speed, load), hertz) in
        at_each_rate([(3.0, 100.0, 0.5), (3.0, 60.0, 120.0), (-3.0, 400.0, 0.0), (0.37, 60.0, 5.0)])
    {
        let (mut scene, case) = (Scene::empty(), format!("{ratio}:1 at {speed} rad/s against {load} N m, {hertz} Hz"));
        let (small, first) = scene.disc(WORLD, 0.0, (1.0, 0.1), Drive::motor(speed, 50.0));
        let (large, second) = scene.disc(WORLD, 0.5, (9.0, 0.3), Drive::motor(0.0, load));
        scene.couple(MechanismKind::Gear, |def| (def.joints, def.ratio) = ([first, second], ratio));
        // The turns are counted from the bodies themselves.
        let mut angles = [0.0; 2];
        while angles[0] < 1000.0 * TAU {
            scene.step_soundly(1.0 / hertz);
            for (angle, body) in angles.iter_mut().zip([small, large]) {
                let (state, spoke) = (scene.state(body), scene.state(body).pose.rotation.rotate(Vec3::X).to_f64());
                let (least, guess) = (spoke.y.atan2(spoke.x), *angle + f64::from(state.angular_velocity.z / hertz));
                *angle = least + TAU * ((guess - least) / TAU).round();
            }
        }
        figures.near(
            &case,
            "the error in degrees",
            (angles[0] - f64::from(ratio) * angles[1]).to_degrees() as f32,
            0.0,
            0.1,
        );
        figures.near(&case, "the speed", scene.spin(small).z, speed, 0.01 * speed);
    }
}

#[test]
fn a_gear_on_a_free_frame_keeps_angular_momentum() {
    for hertz in RATES {
        let mut scene = Scene::weightless();
        let frame = scene.add(dynamic(&block(2.0, 1.0, 0.1), point(0.0, 0.0, -0.3)).mass(10.0));
        let (_, first) = scene.disc(frame, -0.2, (1.0, 0.1), Drive::motor(30.0, 1.0));
        let (large, second) = scene.disc(frame, 0.3, (9.0, 0.3), Drive::default());
        scene.couple(MechanismKind::Gear, |def| (def.joints, def.ratio) = ([first, second], -3.0));
        scene.pass(hertz, 3.0);
        let about_origin = |body| {
            scene.angular_momentum(body)
                + scene.place(body).cross(scene.velocity(body)) * scene.body_mass(body).unwrap().mass
        };
        let sum: f32 = scene.bodies().map(|body| about_origin(body).z).sum();
        assert!(sum.abs() < 0.01 * scene.angular_momentum(large).z.abs(), "{sum} at {hertz} Hz");
        assert!((scene.reading(second).angular_velocity.x + 10.0).abs() < 0.05);
    }
}

#[test]
fn a_rack_falls_against_its_pinions_inertia_to_its_stop_and_sleeps() {
    let mut figures = Figures::default();
    for ((mass, radius), hertz) in at_each_rate([(5.0, 0.2), (500.0, 0.05)]) {
        let (mut scene, case) = (Scene::empty(), format!("{mass} kg on {radius} m, {hertz} Hz"));
        let (_, hinge) = scene.disc(WORLD, 0.0, (20.0, 0.3), Drive::default());
        let rack = scene.add(dynamic(&block(0.1, 2.0, 0.1), point(1.0, 0.0, 0.0)).mass(mass));
        let frames = [Pose::new(point(1.0, 0.0, 0.0), Quat::between(Vec3::X, Vec3::Y)); 2];
        let slider = scene
            .join_with(JointKind::Slider, [WORLD, rack], frames, |def| def.linear[0] = JointAxis::limited(-3.0, 0.0));
        let mesh =
            scene.couple(MechanismKind::RackAndPinion, |def| (def.joints, def.ratio) = ([hinge, slider], radius));
        scene.pass(hertz, 0.5);
        let right = G * mass / (mass + 0.9 / (radius * radius));
        figures.near(&case, "the acceleration", -2.0 * scene.velocity(rack).y, right, 0.005 * right);
        figures.near(
            &case,
            "the load",
            scene.mechanism_state(mesh).unwrap().force.y,
            mass * (G - right),
            0.005 * mass * G,
        );
        scene.pass(hertz, 5.0);
        figures.near(&case, "the end", scene.place(rack).y, -3.0, 0.005);
        figures.note(!scene.awake(rack), format!("{case}: it sleeps"));
    }
}

fn cart_on(path: &Path, alignment: PathAlignment, speed: f32, axis: JointAxis) -> (Scene, BodyId, MechanismId) {
    let (mut scene, points) = (Scene::empty(), path.points().collect::<Vec<_>>());
    let cart = scene.add(dynamic(&block(1.5, 0.5, 0.8), points[0]).mass(100.0).moving(Vec3::X * speed));
    let rail = scene.couple(MechanismKind::Path, |def| {
        (def.bodies[1], def.path, def.alignment, def.axis) = (cart, Some(path.clone()), alignment, axis);
    });
    (scene, cart, rail)
}

#[test]
fn a_cart_on_a_loop_keeps_its_energy() {
    let mut figures = Figures::default();
    let through = |place: fn(f64) -> Position| {
        Path::new(&(0..24).map(|index| place(f64::from(index) / 24.0 * TAU)).collect::<Vec<_>>(), &[], true).unwrap()
    };
    let loops = [
        ("upright", through(|t| at(5.0 * t.sin(), 5.0 - 5.0 * t.cos(), 0.0)), 16.0),
        ("hilly", through(|t| at(20.0 * t.sin(), 3.0 - 3.0 * (3.0 * t).cos(), 12.0 * t.cos())), 14.0),
        ("fast", through(|t| at(4.0 * t.sin(), 2.0 - 2.0 * t.cos(), 0.0)), 30.0),
    ];
    for ((name, path, speed), hertz) in at_each_rate(loops) {
        for alignment in [PathAlignment::Free, PathAlignment::Tangent, PathAlignment::Full] {
            let (mut scene, _, rail) = cart_on(&path, alignment, speed, JointAxis::default());
            scene.pass(hertz, 0.2);
            let (start, energy) = (scene.mechanism_state(rail).unwrap().position, scene.energy() as f32);
            let swing = scene.energy_swing(hertz, 20.0);
            let laps = ((scene.mechanism_state(rail).unwrap().position - start) / path.length()) as f32;
            let case = format!("{name}, {alignment:?}, {hertz} Hz, {laps} laps");
            figures.at_most(
                &case,
                "the change a lap",
                (scene.energy() as f32 / energy - 1.0).abs() / laps.max(0.0),
                0.01,
            );
            figures.at_most(&case, "the greatest change", swing[0].max(swing[1]) / energy, 0.01 * laps);
        }
    }
}

#[test]
fn a_cart_is_driven_along_a_path_and_stops_at_its_end() {
    let points = [at(0.0, 0.0, 0.0), at(3.0, 0.0, 0.0), at(6.0, 1.0, 1.0), at(8.0, 3.0, 4.0)];
    let path = Path::new(&points, &[], false).unwrap();
    for hertz in RATES {
        let (mut scene, cart, rail) =
            cart_on(&path, PathAlignment::Full, 0.0, JointAxis::driven(Drive::motor(2.0, 2000.0)));
        scene.pass(hertz, 3.0);
        let state = scene.mechanism_state(rail).unwrap();
        assert!((state.velocity - 2.0).abs() < 0.01 && (state.position - 5.9).abs() < 0.05, "{state:?}");
        scene.pass(hertz, 4.0);
        assert!((scene.position(cart) - points[3]).length() < 0.005, "{:?}", scene.position(cart));
        scene.destroy_body(cart).unwrap();
        assert_eq!(scene.mechanisms().count(), 0);
    }
}

#[test]
fn a_rotor_is_not_held_to_any_speed() {
    let mut figures = Figures::default();
    for (speed, hertz) in at_each_rate([300.0, 1000.0, 5000.0]) {
        let mut scene = Scene::empty();
        let (rotor, hinge) = scene.disc(WORLD, 0.0, (2.0, 0.2), Drive::motor(speed, 500.0));
        scene.pass(hertz, 3.0);
        let case = format!("{speed} rad/s, {hertz} Hz");
        figures.near(&case, "the speed", scene.spin(rotor).z, speed, 0.005 * speed);
        figures.at_most(&case, "the tilt", scene.reading(hinge).angular_error, 0.01);
    }
}
