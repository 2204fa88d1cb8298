//! Engines, gears, differentials, steering and tracks.

use super::cars::{Car, GRIP, chassis, road};
use super::*;

fn car_with(scene: Scene, hertz: f32, change: impl FnOnce(&mut VehicleDef, &mut Vec<WheelDef>)) -> Car {
    Car::with(scene, (VehicleKind::Car, chassis(1400.0)), hertz, change)
}

fn roll_freely(wheels: &mut [WheelDef]) {
    wheels.iter_mut().for_each(|wheel| wheel.rolling_resistance = 0.0);
}

/// The chassis' mass, and what the wheels add by turning.
fn moved_mass(car: &Car) -> f32 {
    1400.0 + car.scene.vehicle_wheels(car.input.vehicle).unwrap().map(|it| it.inertia / it.radius.powi(2)).sum::<f32>()
}

#[test]
fn the_hosts_torques_accelerate_it_by_newtons_law() {
    let mut figures = Figures::default();
    for (torques, hertz) in at_each_rate([[100.0; 4], [0.0, 0.0, 500.0, 500.0], [-300.0, -300.0, 0.0, 0.0]]) {
        let mut car = car_with(road(1.0), hertz, |_, wheels| roll_freely(wheels));
        car.scene.set_vehicle_inputs(&[car.input], &torques).unwrap();
        car.scene.pass(hertz, 4.0);
        let right = 4.0 * torques.iter().sum::<f32>() / 0.336 / moved_mass(&car);
        figures.near(&format!("{torques:?}, {hertz} Hz"), "the speed", car.state().speed, right, 0.005 * right.abs());
    }
}

#[test]
fn a_gear_multiplies_the_engines_torque_and_inertia() {
    let mut figures = Figures::default();
    for (gear, hertz) in at_each_rate([2, 3, 4]) {
        let mut car =
            Car::with(road(1.0), (VehicleKind::Car, chassis(1400.0).moving(Vec3::Z * 16.0)), hertz, |def, wheels| {
                (def.automatic, def.torque_curve) = (false, [150.0; 8]);
                roll_freely(wheels);
            });
        (car.input.gear, car.input.throttle) = (gear, 1.0);
        car.drive(1.0);
        let (before, def) = (car.state().speed, car.scene.vehicle(car.input.vehicle).unwrap());
        car.drive(1.0);
        let (lever, case) = (def.gear_ratios[gear as usize - 1] / 0.336, format!("gear {gear}, {hertz} Hz"));
        let right = 150.0 * lever / (moved_mass(&car) + def.engine_inertia * lever * lever);
        figures.near(&case, "the acceleration", car.state().speed - before, right, 0.01 * right);
        figures.near(&case, "the engine's speed", car.state().engine_speed / lever, car.state().speed, 0.03 * before);
    }
}

#[test]
fn automatic_gears_go_up_to_the_speed_that_drag_allows_and_then_into_reverse() {
    let mut figures = Figures::default();
    for hertz in RATES {
        let mut car = car_with(road(1.0), hertz, |def, _| def.drag_area = 0.7);
        let (mut gears, case) = (vec![0], format!("{hertz} Hz"));
        car.input.throttle = 1.0;
        for _ in 0..(120.0 * hertz) as usize {
            car.step();
            gears.push(car.state().gear);
        }
        gears.dedup();
        figures.note(gears.is_sorted() && gears.len() > 5, format!("{case}: the gears are {gears:?}"));
        let (speed, pull) = (car.state().speed, car.wheels().iter().map(|wheel| wheel.force.z).sum::<f32>());
        figures.near(&case, "the pull", pull, 0.5 * 1.2 * 0.7 * speed * speed, 0.02 * pull);
        car.input.throttle = -1.0;
        car.drive(12.0);
        figures
            .note(car.state().gear == -1 && car.state().speed < -5.0, format!("{case}: it ends as {:?}", car.state()));
    }
}

/// An open differential gives the wheel that grips only the torque of the one on ice.
#[test]
fn a_limited_slip_differential_pulls_away_with_one_side_on_ice() {
    let mut figures = Figures::default();
    for (locking, hertz) in at_each_rate([0.0, 150.0]) {
        let mut scene = Scene::empty();
        for (x, friction) in [(-10.0, 0.05), (10.0, 1.0)] {
            scene.add(fixed(&block(20.0, 1.0, 200.0), point(x, -0.5, 0.0)).material(friction / GRIP, 0.0));
        }
        let mut car = car_with(scene, hertz, |def, wheels| {
            def.automatic = false;
            roll_freely(wheels);
            for wheel in wheels {
                (wheel.locking_torque, wheel.locking_share, wheel.longitudinal.sliding_grip) = (locking, 0.0, GRIP);
            }
        });
        (car.input.throttle, car.input.gear) = (1.0, 1);
        car.drive(2.0);
        let before = car.state().speed;
        car.drive(1.0);
        let right = (0.05 * 1400.0 * G + 4.0 * locking / 0.336) / 1400.0;
        figures.near(
            &format!("{locking} N m, {hertz} Hz"),
            "the acceleration",
            car.state().speed - before,
            right,
            0.08 * right,
        );
    }
}

#[test]
fn at_a_crawl_all_wheels_roll_about_one_centre() {
    let mut figures = Figures::default();
    for (steering, hertz) in at_each_rate([1.0, -0.4]) {
        let mut car = car_with(road(1.0), hertz, |_, wheels| wheels.iter_mut().for_each(|it| it.locking_share = 0.0));
        car.input.steering = steering;
        for _ in 0..(6.0 * hertz) as usize {
            car.hold_speed(1.0);
            car.step();
        }
        let (right, case) = (2.856 / (0.55 * steering).tan(), format!("steering {steering}, {hertz} Hz"));
        figures.near(&case, "the radius", car.state().speed / car.scene.spin(car.chassis).y, right, 0.02 * right.abs());
        figures.at_most(
            &case,
            "the slip",
            car.wheels().iter().map(|it| it.slip_angle.abs()).fold(0.0, f32::max),
            0.005,
        );
    }
}

/// A bar adds twice its stiffness to each spring's, in roll alone.
#[test]
fn anti_roll_bars_stiffen_it_against_a_rolling_torque() {
    let mut figures = Figures::default();
    for (bar, hertz) in at_each_rate([0.0, 20e3, 200e3]) {
        let mut car = car_with(road(1.0).sleepless(), hertz, |_, wheels| {
            wheels.iter_mut().for_each(|it| (it.suspension, it.anti_roll) = (Spring::force(50e3, 5e3), bar));
        });
        for _ in 0..(4.0 * hertz) as usize {
            car.scene.apply_torque(car.chassis, Vec3::Z * 1000.0, ForceMode::Force).unwrap();
            car.step();
        }
        let stiffness = 4.0 * (50e3 + 2.0 * bar) * (0.47f32 * 1.8).powi(2) - 1400.0 * G * 0.485;
        let roll = car.scene.state(car.chassis).pose.rotation.rotate(Vec3::X).y;
        figures.near(&format!("{bar} N/m, {hertz} Hz"), "the roll", roll, 1000.0 / stiffness, 30.0 / stiffness);
    }
}

#[test]
fn a_round_wheel_rises_over_a_kerb_before_its_hub_is_there() {
    for (cast, lead) in [(WheelCast::Ray, 0.0), (WheelCast::Sphere, 1.0), (WheelCast::Cylinder, 1.0)] {
        let mut scene = road(1.0);
        scene.add(fixed(&block(10.0, 0.2, 40.0), point(0.0, 0.0, 23.0)));
        let mut car = car_with(scene, 120.0, |def, _| def.cast = cast);
        while car.wheels()[0].pose.position.y < 0.366 && car.place().z < 6.0 {
            car.hold_speed(1.0);
            car.step();
        }
        let (short, right) =
            (3.0 - car.wheels()[0].pose.position.z as f32, (0.336f32.powi(2) - 0.266f32.powi(2)).sqrt());
        assert!((short - lead * right).abs() < 0.06, "{cast:?} rose {short} m short");
        car.input.throttle = 0.5;
        car.drive(3.0);
        assert!(car.place().z > 6.0 && (car.place().y - 0.585).abs() < 0.02, "{cast:?}: {:?}", car.place());
    }
}

#[test]
fn the_handbrake_locks_the_rear_wheels() {
    let mut car = Car::new(road(1.0), chassis(1400.0).moving(Vec3::Z * 20.0), 60.0);
    car.input.handbrake = 1.0;
    car.drive(0.5);
    let slips: Vec<f32> = car.wheels().iter().map(|wheel| (wheel.slip_ratio * 10.0).round()).collect();
    assert_eq!(slips, [0.0, 0.0, -10.0, -10.0]);
}

#[test]
fn a_tank_runs_straight_turns_on_the_spot_and_climbs() {
    let mut figures = Figures::default();
    for hertz in RATES {
        let tank = |scene| {
            let hull = dynamic(&block(3.2, 1.0, 6.0), point(0.0, 0.5 + 0.7 * 0.36, 0.0)).mass(30e3);
            let mut tank = Car::with(scene, (VehicleKind::Tracked, hull), hertz, |_, _| {});
            tank.input.throttle = 1.0;
            tank
        };
        let (mut level, mut turning, case) = (tank(road(1.0)), tank(road(1.0)), format!("{hertz} Hz"));
        let mut climbing = tank(road(1.0).with(|settings| settings.gravity = turn(Vec3::X, 25.0).rotate(Vec3::Y * -G)));
        turning.input.steering = 1.0;
        [&mut level, &mut turning, &mut climbing].map(|tank| tank.drive(6.0)).into_iter().for_each(drop);
        figures.note(
            level.place().z > 25.0 && level.place().x.abs() < 0.1,
            format!("{case}: it runs to {:?}", level.place()),
        );
        figures.note(climbing.place().z > 10.0, format!("{case}: it climbs to {:?}", climbing.place()));
        let (spin, wheels) = (turning.scene.spin(turning.chassis).y, turning.wheels());
        figures.note(
            spin > 0.5 && turning.place().length() < 1.5,
            format!("{case}: it spins at {spin} at {:?}", turning.place()),
        );
        figures.note(
            wheels.chunks(2).all(|it| it[0].spin == wheels[0].spin && it[1].spin < 0.0),
            format!("{case}: its tracks"),
        );
    }
}

#[test]
fn bad_wheels_and_inputs_are_refused_by_name() {
    let mut car = Car::new(road(1.0), chassis(1400.0), 60.0);
    let (def, mut wheels) = car.scene.vehicle_preset(VehicleKind::Car, car.chassis).unwrap();
    wheels[2].radius = 0.0;
    let message = car.scene.create_vehicle(&def, &wheels).unwrap_err().to_string();
    assert!(message.contains("wheels[2]") && message.contains("radius"), "{message}");
    car.input.brake = 2.0;
    assert!(car.scene.set_vehicle_inputs(&[car.input], &[]).unwrap_err().to_string().contains("brake"));
    car.scene.destroy_body(car.chassis).unwrap();
    assert_eq!(car.scene.vehicles().count(), 0);
}
