//! The preset car, against what its tyres' friction allows.

use super::*;

/// What the preset's tyres multiply the ground's friction by.
pub const GRIP: f32 = 1.7;

pub struct Car {
    pub scene: Scene,
    pub chassis: BodyId,
    pub input: VehicleInput,
    pub hertz: f32,
}

pub fn road(friction: f32) -> Scene {
    let mut scene = Scene::empty();
    scene.add(fixed(&Shape::plane().unwrap(), Position::ORIGIN).material(friction / GRIP, 0.0));
    scene
}

fn level(vector: Vec3) -> Vec3 {
    v(vector.x, 0.0, vector.z)
}

/// It stands on y = 0.
pub fn chassis(mass: f32) -> Thing {
    dynamic(&block(1.8, 0.5, 4.2), point(0.0, 0.25 + 0.7 * 0.08 * 4.2, 0.0)).mass(mass)
}

impl Car {
    /// It meets no air.
    pub fn with(
        mut scene: Scene,
        (kind, chassis): (VehicleKind, Thing),
        hertz: f32,
        change: impl FnOnce(&mut VehicleDef, &mut Vec<WheelDef>),
    ) -> Self {
        let chassis = scene.add(chassis);
        let (mut def, mut wheels) = scene.vehicle_preset(kind, chassis).unwrap();
        def.drag_area = 0.0;
        change(&mut def, &mut wheels);
        let input = VehicleInput::new(scene.create_vehicle(&def, &wheels).unwrap());
        Self { scene, chassis, input, hertz }
    }

    pub fn new(scene: Scene, chassis: Thing, hertz: f32) -> Self {
        Self::with(scene, (VehicleKind::Car, chassis), hertz, |_, _| {})
    }

    pub fn step(&mut self) {
        self.scene.set_vehicle_inputs(&[self.input], &[]).unwrap();
        self.scene.step_soundly(1.0 / self.hertz);
    }

    pub fn drive(&mut self, seconds: f32) {
        (0..(seconds * self.hertz).round() as usize).for_each(|_| self.step());
    }

    pub fn state(&self) -> VehicleState {
        self.scene.vehicle_state(self.input.vehicle).unwrap()
    }

    pub fn wheels(&self) -> Vec<WheelState> {
        self.scene.wheel_states(self.input.vehicle, 1.0).unwrap().collect()
    }

    pub fn place(&self) -> Vec3 {
        self.scene.place(self.chassis)
    }

    pub fn velocity(&self) -> Vec3 {
        self.scene.velocity(self.chassis)
    }

    pub fn hold_speed(&mut self, speed: f32) {
        self.input.throttle = (0.1 + 1.5 * (speed - self.velocity().length())).clamp(0.0, 1.0);
    }
}

#[test]
fn the_best_stop_takes_v_squared_over_two_mu_g() {
    let mut figures = Figures::default();
    let family =
        [(1400.0, 1.0, 30.0), (900.0, 0.3, 20.0), (3000.0, 0.8, 10.0), (1400.0, 1.2, 60.0), (1400.0, 0.1, 8.0)];
    for ((mass, friction, speed), hertz) in at_each_rate(family) {
        let mut car = Car::new(road(friction), chassis(mass).moving(Vec3::Z * speed), hertz);
        car.input.brake = 1.0;
        car.drive(speed / (friction * G) + 2.0);
        let (right, case) =
            (speed * speed / (2.0 * friction * G), format!("{mass} kg, μ {friction}, {speed} m/s, {hertz} Hz"));
        figures.near(&case, "the distance", car.place().z, right, 0.03 * right);
        figures.at_most(&case, "the swerve", car.place().x.abs(), 0.01 * right);
    }
}

/// Its driver goes faster and faster round the origin, and this is the last speed at which it kept to the circle.
fn fastest_circle(mass: f32, friction: f32, radius: f32, hertz: f32) -> f32 {
    let limit = (friction * G * radius).sqrt();
    let start =
        chassis(mass).moving(Vec3::Z * 0.6 * limit).with_body(|body| body.state.pose.position.x = f64::from(-radius));
    let (mut car, mut best, mut trim) = (Car::new(road(friction), start, hertz), 0.0, 0.0);
    let seconds = 100.0 * radius / limit;
    for step in 0..(seconds * hertz) as usize {
        let (place, velocity) = (level(car.place()), car.velocity());
        let (wide, outward) = (place.length() / radius - 1.0, velocity.dot(place.normalized()) / velocity.length());
        if wide.abs() > 0.05 && step as f32 > 0.1 * seconds * hertz {
            break;
        }
        best = velocity.length() / (1.0 + wide).sqrt();
        let wanted = limit / radius * (2.0 * wide + 3.0 * outward) + velocity.length() / radius;
        let lack = (wanted - car.scene.spin(car.chassis).y) * radius / limit;
        trim = (trim + 0.2 * lack * limit / radius / hertz).clamp(-0.3, 0.3);
        car.input.steering = ((2.856 / radius + 0.15 * lack + trim) / 0.55).clamp(-1.0, 1.0);
        car.hold_speed(limit * (0.6 + 0.5 * step as f32 / (seconds * hertz)));
        car.step();
    }
    best
}

#[test]
fn a_circle_holds_up_to_the_root_of_mu_g_r() {
    let mut figures = Figures::default();
    for ((mass, friction, radius), hertz) in
        at_each_rate([(1400.0, 1.0, 40.0), (900.0, 0.4, 20.0), (2500.0, 0.8, 100.0)])
    {
        let (right, case) =
            ((friction * G * radius).sqrt(), format!("{mass} kg, μ {friction}, {radius} m, {hertz} Hz"));
        figures.near(&case, "the speed", fastest_circle(mass, friction, radius, hertz), right, 0.07 * right);
    }
}

#[test]
fn loads_sum_to_the_weight_and_shift_by_m_a_h_over_l() {
    let mut figures = Figures::default();
    for ((mass, brake), hertz) in at_each_rate([(1400.0, 0.0), (1400.0, 0.2), (800.0, 0.35), (3000.0, 1.0)]) {
        let mut car = Car::new(road(1.0), chassis(mass).moving(Vec3::Z * 50.0), hertz);
        (car.input.brake, car.input.clutch) = (brake, 1.0);
        car.drive(2.5);
        let before = car.velocity().z;
        car.step();
        let (wheels, case) = (car.wheels(), format!("{mass} kg, brake {brake}, {hertz} Hz"));
        let [front, rear] = [0, 2].map(|first| wheels[first].load + wheels[first + 1].load);
        figures.near(&case, "the sum", front + rear, mass * G, 0.005 * mass * G);
        // As it dives its centre of mass moves over the wheels, so the static loads are those of that stance.
        let [ahead, behind] =
            [0, 2].map(|wheel| (wheels[wheel].pose.position.z - car.scene.position(car.chassis).z).abs() as f32);
        let shift = mass * (before - car.velocity().z) * hertz * car.place().y / (ahead + behind);
        let found = front - mass * G * behind / (ahead + behind);
        figures.near(&case, "the shift", found, shift, 0.02 * shift + 1e-3 * mass * G);
    }
}

#[test]
fn a_parked_car_holds_still_and_sleeps() {
    let mut figures = Figures::default();
    let family = [(1400.0, 15.0, 0.0), (900.0, 15.0, 90.0), (3000.0, 15.0, 200.0), (1400.0, 22.0, 45.0)];
    for ((mass, slope, heading), hertz) in at_each_rate(family) {
        for sleep in [true, false] {
            let gravity = turn(Vec3::X, slope).rotate(Vec3::Y * -G);
            let scene = road(1.0).with(|settings| (settings.gravity, settings.sleep) = (gravity, sleep));
            let mut car = Car::new(scene, chassis(mass).turned(turn(Vec3::Y, heading)), hertz);
            (car.input.handbrake, car.input.brake) = (1.0, f32::from(slope > 20.0));
            // The chassis leans on its springs, over tyres that stay.
            let footing = |car: &Car| {
                car.wheels().iter().fold(Vec3::ZERO, |sum, it| sum + it.contact.unwrap().point.to_f32()) / 4.0
            };
            car.step();
            let first = footing(&car);
            car.drive(3.0);
            let settled = car.place();
            car.drive(27.0);
            let case = format!("{mass} kg on {slope}°, heading {heading}°, sleep {sleep}, {hertz} Hz");
            figures.at_most(&case, "the tyres' creep", (footing(&car) - first).length(), 1e-3);
            figures.at_most(&case, "the chassis' creep", (car.place() - settled).length(), 1e-3);
            figures.note(car.scene.awake(car.chassis) != sleep, format!("{case}: whether it sleeps"));
        }
    }
}

#[test]
fn it_runs_straight_at_100_metres_a_second() {
    let mut figures = Figures::default();
    for (nudge, hertz) in at_each_rate([0.0, 0.05]) {
        let mut car = Car::new(road(1.0), chassis(1400.0).moving(Vec3::Z * 100.0).spinning(Vec3::Y * nudge), hertz);
        car.input.clutch = 1.0;
        car.drive(5.0);
        let case = format!("nudged by {nudge} rad/s, {hertz} Hz");
        figures.at_most(&case, "the yaw rate", car.scene.spin(car.chassis).y.abs(), 1e-3);
        figures.at_most(&case, "the heading", (car.velocity().x / car.velocity().z).abs(), 1e-3 + 0.5 * nudge);
        figures.near(&case, "the speed", car.state().speed, 100.0 - 5.0 * 0.012 * G, 0.1);
    }
}

#[test]
fn tyres_push_back_on_a_raft() {
    let mut figures = Figures::default();
    for (raft_mass, hertz) in at_each_rate([5000.0, 700.0, 50.0]) {
        let mut scene = Scene::empty();
        scene.add(fixed(&Shape::plane().unwrap(), point(0.0, -0.5, 0.0)).with_collider(|it| {
            it.material = Material::new(0.0, 0.0);
            it.material.friction_combine = Combine::Minimum;
        }));
        let raft = scene.add(dynamic(&block(8.0, 0.5, 80.0), point(0.0, -0.25, 0.0)).mass(raft_mass));
        let mut car = Car::new(scene, chassis(1400.0), hertz);
        car.input.throttle = 0.3;
        car.drive(1.5);
        let (own, other) = (1400.0 * car.velocity().z, raft_mass * car.scene.velocity(raft).z);
        let case = format!("a raft of {raft_mass} kg, {hertz} Hz");
        figures.at_most(&case, "the raft's speed", car.scene.velocity(raft).z, -0.2);
        figures.near(&case, "the raft's momentum", other, -own, 0.01 * own);
        (car.input.throttle, car.input.brake) = (0.0, 1.0);
        car.drive(4.0);
        figures.at_most(&case, "the speed at the end", car.scene.speed(raft).max(car.velocity().length()), 0.02);
    }
}

#[test]
fn it_rides_a_ferry_and_wakes_when_its_ground_goes() {
    let mut scene = Scene::empty();
    let ferry = scene.add(kinematic(&block(8.0, 1.0, 12.0), point(0.0, -0.5, 0.0)));
    let mut car = Car::new(scene, chassis(1400.0), 60.0);
    car.input.handbrake = 1.0;
    car.drive(2.0);
    assert!(!car.scene.awake(car.chassis));
    for step in 0..600 {
        let velocity = v(1.0, 0.0, 2.0) * (step as f32 / 120.0).min(2.0);
        car.scene.edit_body(ferry, |def| def.state.linear_velocity = velocity);
        car.step();
    }
    assert!(level(car.place() - car.scene.place(ferry)).length() < 0.01, "{:?}", car.place() - car.scene.place(ferry));
    car.scene.edit_body(ferry, |def| def.state.linear_velocity = Vec3::ZERO);
    car.drive(5.0);
    assert!(!car.scene.awake(car.chassis));
    car.scene.destroy_body(ferry).unwrap();
    car.drive(1.0);
    assert!((car.velocity().y + G).abs() < 0.05 && car.wheels().iter().all(|wheel| wheel.contact.is_none()));
}

#[test]
fn it_crosses_a_bridge_of_light_planks() {
    let mut figures = Figures::default();
    for (cast, hertz) in first_at_each_rate([WheelCast::Cylinder, WheelCast::Sphere]) {
        let (mut scene, mut last) = (Scene::empty(), WORLD);
        [-7.0, 25.0].map(|z| scene.add(fixed(&block(6.0, 1.0, 20.0), point(0.0, -0.5, z)))).into_iter().for_each(drop);
        for index in 0..=24 {
            let plank = dynamic(&block(3.0, 0.1, 0.48), point(0.0, -0.05, 3.25 + 0.5 * index as f32)).mass(20.0);
            let next = if index < 24 { scene.add(plank) } else { WORLD };
            scene.join(JointKind::Hinge, [last, next], point(0.0, -0.05, 3.0 + 0.5 * index as f32));
            last = next;
        }
        let mut car = Car::with(scene, (VehicleKind::Car, chassis(1400.0)), hertz, |def, _| def.cast = cast);
        let (mut gap, case) = (0.0f32, format!("{cast:?}, {hertz} Hz"));
        for _ in 0..(7.0 * hertz) as usize {
            car.hold_speed(4.0);
            car.step();
            gap = gap.max(car.scene.widest_gap());
        }
        figures.at_most(&case, "the widest gap", gap, 0.015);
        figures.near(&case, "the distance", car.place().z, 25.0, 5.0);
        figures.near(&case, "the height", car.place().y, 0.485, 0.03);
    }
}

#[test]
fn a_fall_ends_on_the_stops_and_gains_no_energy() {
    let mut figures = Figures::default();
    for (height, hertz) in at_each_rate([0.3, 2.0, 10.0]) {
        let dropped = chassis(1400.0).with_body(|body| body.state.pose.position.y += f64::from(height));
        let (mut car, mut lowest, mut rebound) = (Car::new(road(1.0), dropped, hertz), f32::MAX, 0.0f32);
        for _ in 0..(6.0 * hertz) as usize {
            car.step();
            (lowest, rebound) = (lowest.min(car.place().y), rebound.max(car.velocity().y));
        }
        let case = format!("from {height} m, {hertz} Hz");
        figures.at_most(&case, "the travel", 0.485 - lowest, 0.4 * 0.336 + 0.02);
        figures.at_most(&case, "the rebound", rebound, 0.4 * (2.0 * G * height).sqrt());
        figures.note(!car.scene.awake(car.chassis), format!("{case}: it sleeps"));
    }
}

/// Cars and tanks, some on loose slabs, beside a pulley.
fn traffic(backend: Backend, threads: usize, count: usize) -> (Scene, Vec<BodyId>) {
    let (mut scene, mut rng, mut bodies) =
        (Scene::running_on(backend, threads), crate::testing::Rng::new(3), Vec::new());
    scene.add(fixed(&Shape::plane().unwrap(), point(0.0, -0.2, 0.0)));
    for index in 0..count {
        let place = point(30.0 * (index % 20) as f32, 0.0, 30.0 * (index / 20) as f32);
        if index % 5 == 2 {
            scene.add(dynamic(&block(4.0, 0.2, 6.0), place.offset(Vec3::Y * -0.1)).mass(2000.0));
        }
        let thing = chassis(rng.range(500.0, 3000.0)).with_body(|body| body.state.pose.position += place);
        bodies.push(scene.add(thing));
        let kind = if index % 11 == 7 { VehicleKind::Tracked } else { VehicleKind::Car };
        let (def, wheels) = scene.vehicle_preset(kind, bodies[index]).unwrap();
        let mut input = VehicleInput::new(scene.create_vehicle(&def, &wheels).unwrap());
        (input.throttle, input.steering, input.handbrake) =
            (rng.range(-1.0, 1.0), rng.range(-1.0, 1.0), f32::from(index % 4 == 0));
        scene.set_vehicle_inputs(&[input], &[]).unwrap();
    }
    let mut rope = MechanismDef::new(MechanismKind::Pulley);
    rope.bodies = [1.0, 2.0].map(|mass| scene.add(dynamic(&ball(0.1), point(mass, 5.0, -20.0)).mass(mass)));
    rope.pulleys = [point(0.0, 9.0, -20.0), point(3.0, 9.0, -20.0)];
    scene.create_mechanism(&rope).unwrap();
    (scene, bodies)
}

#[test]
fn traffic_is_the_same_on_any_back_end_and_after_a_rollback() {
    let (mut scene, bodies) = traffic(Backend::best(), 1, 200);
    let mut snapshot = Snapshot::new();
    scene.run(40);
    scene.save(&mut snapshot).unwrap();
    scene.run(40);
    let hash = scene.state_hash();
    scene.restore(&snapshot).unwrap();
    scene.run(40);
    assert_eq!(scene.state_hash(), hash);
    for (backend, threads) in crate::testing::backends().zip([3, 2, 4]) {
        let mut other = traffic(backend, threads, 200).0;
        other.run(80);
        assert_eq!(other.state_hash(), hash, "{backend:?}");
    }
    let (mut few, own) = traffic(Backend::best(), 1, 4);
    few.run(80);
    assert_eq!(few.state(own[3]), scene.state(bodies[3]));
    let mut drawing = Drawing::default();
    few.draw(&DrawOptions::new(DrawLayers::JOINTS), &mut drawing).unwrap();
    assert!(drawing.lines.len() > 16 * 16);
}
