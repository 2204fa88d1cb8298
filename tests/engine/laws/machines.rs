//! Cars and gears, in which joints and contacts work together.

use super::*;
use std::f32::consts::{PI, TAU};

const WHEEL_RADIUS: f32 = 0.33;

/// A car on wheels of 20 kg that rolls along z on a plane. Gives its chassis. The rear wheels do not steer.
fn car_on_road(tyre: &Shape, mass: f32, speed: f32, mode: CcdMode) -> (Scene, BodyId) {
    let mut scene = Scene::empty();
    scene.add(fixed(&Shape::plane().unwrap(), Position::ORIGIN).material(1.0, 0.0));
    let chassis = dynamic(&block(1.7, 0.5, 4.2), point(0.0, WHEEL_RADIUS + 0.25, 0.0));
    let chassis = scene.add(chassis.mass(mass - 80.0).moving(Vec3::Z * speed).ccd(mode));
    for (x, z) in [(-0.8, 1.35), (0.8, 1.35), (-0.8, -1.35), (0.8, -1.35)] {
        let hub = point(x, WHEEL_RADIUS, z);
        let wheel = dynamic(tyre, hub).with_collider(|def| def.transform.rotation = turn(Vec3::Z, 90.0));
        let wheel = wheel.mass(20.0).material(1.0, 0.0).ccd(mode);
        let wheel = scene.add(wheel.moving(Vec3::Z * speed).spinning(Vec3::X * (speed / WHEEL_RADIUS)));
        scene.join_with(JointKind::Wheel, [chassis, wheel], [Pose::at(hub); 2], |def| {
            if z < 0.0 {
                def.angular[1].motion = JointMotion::Locked;
            }
        });
    }
    (scene, chassis)
}

/// It is symmetric, and nothing disturbs it or takes energy.
#[test]
fn a_coasting_car_runs_straight_at_a_steady_speed() {
    let mut figures = Figures::default();
    let cars = [
        ("cylinders", cylinder(WHEEL_RADIUS, 0.11), 1500.0),
        ("wide cylinders", cylinder(WHEEL_RADIUS, 0.2), 800.0),
        ("spheres", ball(WHEEL_RADIUS), 1500.0),
    ];
    for ((name, tyre, mass), hertz) in first_at_each_rate(cars) {
        for kmh in [40.0, 100.0, 200.0] {
            let (mut scene, car) = car_on_road(&tyre, mass, kmh / 3.6, CcdMode::default());
            let [yaw_rate] = scene.peaks(hertz, 10.0, |scene| [scene.spin(car).y.abs()]);
            let case = format!("{mass} kg on {name} at {kmh} km/h, {hertz} Hz");
            figures.at_most(&case, "the yaw rate", yaw_rate, 0.03);
            figures.near(&case, "the way off its line", scene.place(car).x, 0.0, 1.0);
            figures.near(&case, "the speed in km/h", 3.6 * scene.speed(car), kmh, 0.5);
        }
    }
}

/// Only the chassis touches the wall, and the wheels' joints lock them along the car.
#[test]
fn a_crash_leaves_the_wheels_on_their_hubs() {
    let mut figures = Figures::default();
    for ((mass, kmh), hertz) in first_at_each_rate([(1500.0, 100.0), (600.0, 50.0), (4000.0, 140.0)]) {
        for mode in [CcdMode::default(), CcdMode::Discrete] {
            let gap = |phase: f32| {
                let speed = kmh / 3.6;
                let (mut scene, _) = car_on_road(&ball(WHEEL_RADIUS), mass, speed, mode);
                scene.add(fixed(&block(20.0, 10.0, 4.0), point(0.0, 5.0, 4.0 + speed * (1.0 + phase / hertz))));
                scene.peaks(hertz, 2.0, |scene| [scene.widest_gap()])[0]
            };
            let case = format!("{mass} kg at {kmh} km/h, {mode:?}, {hertz} Hz");
            figures.at_most(&case, "the widest gap at a hub", phases(8).map(gap).fold(0.0, f32::max), 0.03);
        }
    }
}

const TEETH: usize = 20;

/// Involute teeth with a pressure angle of 20°, a tenth thinner than would fit tightly.
fn gear(pitch_radius: f32) -> Shape {
    let (involute, pressure_angle) = (|angle: f32| angle.tan() - angle, 20f32.to_radians());
    let (base, tip) = (pitch_radius * pressure_angle.cos(), 1.09 * pitch_radius);
    let corners = (0..8).flat_map(|level| {
        let radius = base + (tip - base) * level as f32 / 7.0;
        let half = 0.9 * PI / 2.0 / TEETH as f32 + involute(pressure_angle) - involute((base / radius).acos());
        [(-1.0, -0.25), (1.0, -0.25), (-1.0, 0.25), (1.0, 0.25)]
            .map(|(side, z)| v(radius * half.cos(), side * radius * half.sin(), z * pitch_radius))
    });
    let tooth = Shape::hull(&corners.collect::<Vec<_>>()).unwrap();
    let teeth = phases(TEETH).map(|share| (tooth.clone(), Transform::new(Vec3::ZERO, turn(Vec3::Z, 360.0 * share))));
    Shape::compound(&teeth.collect::<Vec<_>>()).unwrap()
}

/// Two equal gears start at matching speeds on free hinges, with no friction and no load.
fn coast(figures: &mut Figures, gear: &Shape, pitch_radius: f32, rpm: f32, hertz: f32) {
    let mut scene = Scene::empty();
    let gears = [(0.0, -1.0), (1.0, 1.0)].map(|(index, sense)| {
        let axle = point(2.0 * pitch_radius * index, 0.0, 0.0);
        let gear = dynamic(gear, axle).turned(turn(Vec3::Z, 180.0 * index / TEETH as f32));
        let gear = scene.add(gear.mass(10.0).material(0.0, 0.0).spinning(Vec3::Z * (sense * rpm * TAU / 60.0)));
        scene.hinge([WORLD, gear], axle, |_| {});
        gear
    });
    scene.pass(hertz, 2.0);
    let case = format!("{:?} gears of {pitch_radius} m at {rpm} rpm, {hertz} Hz", gear.kind());
    figures.near(&case, "the speed in rpm after 2 s", scene.spin(gears[1]).z * 60.0 / TAU, rpm, 0.1 * rpm);
}

/// The shortest step shows that the teeth fit.
#[test]
fn meshed_gears_keep_their_speed() {
    let mut figures = Figures::default();
    let family = first_at_each_rate([(0.2, 60.0), (0.2, 20.0), (1.0, 30.0)]);
    for ((pitch_radius, rpm), hertz) in family.chain([((0.2, 60.0), 960.0)]) {
        coast(&mut figures, &gear(pitch_radius), pitch_radius, rpm, hertz);
    }
}

#[test]
fn meshed_gears_of_distance_fields_keep_their_speed() {
    let (mut figures, field) = (Figures::default(), gear(0.2).distance_field(Some(0.003)).unwrap());
    for hertz in RATES {
        coast(&mut figures, &field, 0.2, 60.0, hertz);
    }
}
