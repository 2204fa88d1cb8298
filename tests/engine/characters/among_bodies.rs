//! What a character and dynamic bodies do to each other.

use super::*;

const MASS: f32 = 80.0;

fn on_ice() -> Scene {
    let mut scene = Scene::empty();
    scene.add(icy(ground()));
    scene
}

fn icy(thing: Thing) -> Thing {
    thing.material(0.0, 0.0).with_collider(|def| def.material.friction_combine = Combine::Minimum)
}

fn immovable() -> CharacterDef {
    let mut def = CharacterDef::default();
    def.immovable = true;
    def
}

impl Walker {
    fn kick(&mut self, impulse: Vec3) {
        let body = self.state().body;
        self.scene.apply_force(body, impulse, None, ForceMode::Impulse).unwrap();
    }

    fn listen(&mut self) {
        let body = self.state().body;
        self.scene.edit_collider(body, |def| def.contact_events = true);
    }
}

#[test]
fn an_impulse_gives_it_speed_that_only_friction_takes_away() {
    let mut walker = Walker::new(on_ice(), Position::ORIGIN);
    walker.kick(Vec3::X * 400.0);
    assert_near(walker.state().velocity.x, 5.0, 1e-5);
    let end = walker.walk(Vec3::Z, 60)[59];
    assert_near((end.velocity - v(5.0, 0.0, 1.0)).length(), 0.0, 1e-3);
    assert_near((end.position - at(5.0, 0.0, 1.0)).length(), 0.0, 1e-3);

    // It slides whether or not it is moved.
    for is_moved in [true, false] {
        let mut walker = Walker::new(Scene::with_ground(), Position::ORIGIN);
        walker.kick(Vec3::X * 400.0);
        if is_moved {
            _ = walker.walk(Vec3::ZERO, 120)
        } else {
            walker.scene.run(120)
        }
        assert_near(walker.feet().x, 25.0 / (2.0 * 0.6 * G), 0.02);
        assert!(walker.state().velocity.length() < 1e-3 && !walker.scene.awake(walker.state().body));
    }
}

#[test]
fn it_is_thrown_in_a_parabola_and_stopped_by_a_wall() {
    let mut walker = Walker::new(ground_and([ledge(4.0, 4.0)]), Position::ORIGIN);
    walker.kick(v(3.0, 8.0, 0.0) * MASS);
    let states = walker.walk(Vec3::ZERO, 120);
    assert_near(states.iter().map(|state| state.position.y).fold(0.0, f64::max), 32.0 / G, 0.15);
    assert!(states[40].ground.is_none() && (states[40].velocity.x - 3.0).abs() < 1e-3);
    assert!(states[119].ground.is_some() && states[119].velocity.length() < 1e-3);
    assert_near(walker.feet().x, 4.0 - REACH, 1e-3);
}

#[test]
fn a_force_greater_than_its_weight_lifts_it() {
    for (share, height) in [(0.9, 0.0), (1.5, 0.25 * G * 4.0)] {
        let mut walker = Walker::new(Scene::with_ground(), Position::ORIGIN);
        for _ in 0..120 {
            let body = walker.state().body;
            walker.scene.apply_force(body, Vec3::Y * (share * MASS * G), None, ForceMode::Force).unwrap();
            walker.walk(Vec3::ZERO, 1);
        }
        assert_near(walker.feet().y, height, 0.04 * height + 1e-3);
    }
}

#[test]
fn a_blow_on_ice_keeps_momentum() {
    for (mass, speed) in [(20.0, 10.0), (1500.0, 27.8), (2.0, 60.0), (300.0, 1.0)] {
        for hertz in [60.0, 30.0, 120.0] {
            let mut scene = on_ice();
            let thing = dynamic(&block(2.0, 1.5, 2.0), at(-1.9, 0.75, 0.0)).mass(mass).moving(Vec3::X * speed);
            let body = scene.add(icy(thing).with_body(|def| def.locks = AxisLocks::ROTATION));
            let id = scene.create_character(&CharacterDef::default()).unwrap();
            for _ in 0..hertz as usize {
                scene.step(1.0 / hertz).unwrap();
                scene.move_character(&CharacterMove::new(id, Vec3::ZERO), 1.0 / hertz).unwrap();
            }
            let (state, shared) = (scene.character_state(id).unwrap(), mass * speed / (mass + MASS));
            assert_near(state.velocity.x, shared, 0.02 * shared);
            assert_near(scene.velocity(body).x, shared, 0.02 * shared);
            assert!(
                state.ground.is_some() && state.position.x - scene.position(body).x > 1.29,
                "{mass} {hertz} {state:?}"
            );
        }
    }
}

#[test]
fn it_is_pinned_to_a_wall_and_stops_what_pins_it() {
    for speed in [2.0, 15.0] {
        let mut scene = on_ice();
        scene.add(ledge(1.0, 4.0));
        let car =
            scene.add(icy(dynamic(&block(4.0, 1.5, 2.0), at(-3.0, 0.75, 0.0)).mass(1500.0).moving(Vec3::X * speed)));
        let mut walker = Walker::new(scene, Position::ORIGIN);
        assert!(
            walker.walk(Vec3::ZERO, 90).iter().all(|state| state.position.x < 1.001 - REACH && state.position.y < 0.01)
        );
        assert!(walker.scene.velocity(car).x.abs() < 0.15 * speed, "{:?}", walker.scene.state(car));
        assert!(walker.scene.position(car).x + 2.0 < walker.feet().x - 0.28);
    }
}

#[test]
fn a_blow_passes_on_to_the_next_character() {
    let mut walker = Walker::new(on_ice(), Position::ORIGIN);
    let next = walker.scene.create_character(&CharacterDef::new(at(2.0, 0.0, 0.0))).unwrap();
    walker.scene.run(60);
    walker.kick(Vec3::X * 400.0);
    walker.scene.run(60);
    let states = [walker.state(), walker.scene.character_state(next).unwrap()];
    states.iter().for_each(|state| assert_near(state.velocity.x, 2.5, 0.02));
    assert_near(states[1].position.x - states[0].position.x, 0.3 + REACH, 0.01);
}

#[test]
fn one_that_is_immovable_stops_a_car_and_still_weighs_on_a_raft() {
    let mut scene = on_ice();
    let car = scene.add(icy(dynamic(&block(4.0, 1.5, 2.0), at(-5.0, 0.75, 0.0)).mass(1500.0).moving(Vec3::X * 20.0)));
    let mut walker = Walker::described(scene, &immovable());
    walker.kick(Vec3::Z * 400.0);
    assert!(walker.walk(Vec3::ZERO, 30)[29].position.length() < 1e-4 && walker.scene.velocity(car).x < 0.1);

    let mut scene = Scene::empty();
    let raft = scene
        .add(dynamic(&block(3.0, 1.0, 3.0), at(0.0, -0.5, 0.0)).mass(400.0).with_body(|def| def.gravity_scale = 0.0));
    let mut walker = Walker::described(scene, &immovable());
    assert!(walker.walk(Vec3::ZERO, 30).iter().all(|state| state.ground.is_some()));
    assert_near(walker.scene.velocity(raft).y, -MASS * G / 400.0 * 0.5, 0.01);
}

#[test]
fn the_host_can_give_either_kind_a_velocity() {
    for def in [CharacterDef::default(), immovable()] {
        let mut walker = Walker::described(Scene::with_ground(), &def);
        let body = walker.state().body;
        walker.scene.edit_body(body, |def| def.state.linear_velocity = Vec3::Z * 3.0);
        assert_near(walker.walk(Vec3::ZERO, 60)[59].position.z, 9.0 / (2.0 * 0.6 * G), 0.02);
    }
}

#[test]
fn it_shifts_only_what_its_strength_can() {
    for (mass, speed, moves) in [(20.0, 2.0, true), (70.0, 1.0, true), (100.0, 2.0, false), (200.0, 8.0, false)] {
        let mut scene = Scene::with_ground();
        let body = scene.add(dynamic(&block(2.0, 1.0, 2.0), at(1.4, 0.5, 0.0)).mass(mass));
        let mut walker = Walker::new(scene, Position::ORIGIN);
        walker.walk(Vec3::X * speed, 300);
        let expected = if moves { 5.0 * speed } else { 0.0 };
        assert_near(walker.scene.position(body).x - 1.4, expected, 0.15 * expected + 0.002);
    }
}

#[test]
fn a_jump_shares_its_momentum_with_what_is_overhead() {
    for mass in [0.01, 80.0] {
        let mut scene = Scene::with_ground();
        scene
            .add(dynamic(&block(0.1, 0.1, 0.1), at(0.0, 2.0, 0.0)).mass(mass).with_body(|def| def.gravity_scale = 0.0));
        let mut walker = Walker::new(scene, Position::ORIGIN);
        walker.jump(5.0);
        let top = walker.walk(Vec3::ZERO, 60).iter().map(|state| state.position.y).fold(0.0, f64::max);
        let share = MASS / (MASS + mass);
        assert_near(top, 0.11 + (25.0 / (2.0 * G) - 0.11) * share * share, 0.03);
    }
}

#[test]
fn a_cart_recoils_from_a_walk_and_a_jump_and_takes_a_landing() {
    let afloat = |mass: f32| {
        let cart = dynamic(&block(40.0, 0.5, 4.0), at(0.0, 0.25, 0.0)).mass(mass);
        cart.with_body(|def| def.locks = AxisLocks::ROTATION)
    };
    for mass in [40.0, 400.0] {
        let mut scene = on_ice();
        let cart = scene.add(afloat(mass));
        let mut walker = Walker::new(scene, at(0.0, 0.5, 0.0));
        let state = walker.walk(Vec3::X * 2.0, 120)[119];
        assert_near(state.velocity.x - walker.scene.velocity(cart).x, 2.0, 0.01);
        assert_near(MASS * state.velocity.x + mass * walker.scene.velocity(cart).x, 0.0, 2.0);
        assert_near(walker.walk(Vec3::ZERO, 120)[119].velocity.x, 0.0, 0.02);
    }

    let mut scene = Scene::weightless();
    let raft = scene.add(afloat(400.0));
    let mut walker = Walker::new(scene, at(0.0, 0.5, 0.0));
    assert_near(walker.jump(5.0).velocity.y * MASS + 400.0 * walker.scene.velocity(raft).y, 0.0, 0.1);

    let mut scene = Scene::empty();
    let raft = scene.add(afloat(400.0).with_body(|def| def.gravity_scale = 0.0));
    let mut walker = Walker::new(scene, at(0.0, 2.5, 0.0));
    walker.walk(Vec3::ZERO, 60);
    assert_near(480.0 * walker.scene.velocity(raft).y, -MASS * G, 0.02 * MASS * G);
}

#[test]
fn a_passenger_does_not_slow_what_it_rides() {
    for (def, walk) in [(CharacterDef::default(), 1.5), (CharacterDef::default(), -1.5), (immovable(), -1.5)] {
        let mut scene = on_ice();
        let truck = scene.add(dynamic(&block(8.0, 1.0, 3.0), at(0.0, 0.5, 0.0)).mass(5000.0).moving(Vec3::X * 20.0));
        for x in [-2.0, 2.0] {
            let mut wall = ColliderDef::default();
            (wall.transform, wall.density) = (Transform::at(v(x, 1.5, 0.0)), 1.0);
            scene.create_collider(truck, &block(0.2, 2.0, 3.0), &wall).unwrap();
        }
        let mut def = def;
        def.position.y = 1.0;
        let mut walker = Walker::described(scene, &def);
        assert!(walker.walk(Vec3::X * walk, 180).iter().all(|state| state.ground.is_some()));
        assert_near(walker.scene.velocity(truck).x, 20.0, 0.02);
        assert_near((walker.feet().x - walker.scene.position(truck).x).abs(), 1.9 - REACH, 0.01);
    }
}

#[test]
fn it_climbs_the_stairs_of_a_dynamic_body_as_it_does_static_ones() {
    let stair = |i: u32| (block(20.0, 0.2, 8.0), Transform::at(v(10.0 + 0.3 * i as f32, 0.1 + 0.2 * i as f32, 0.0)));
    let stairs: Vec<_> = (0..8).map(stair).chain([(block(60.0, 1.0, 8.0), Transform::at(-Vec3::Y * 0.5))]).collect();
    let mut scene = Scene::with_ground();
    scene.add(dynamic(&Shape::compound(&stairs).unwrap(), at(0.0, 1.0, 0.0)).mass(20_000.0));
    let mut walker = Walker::new(scene, at(-1.0, 1.0, 0.0));
    for (speed, height) in [(4.0, 2.6), (-4.0, 1.0)] {
        for state in walker.walk(Vec3::X * speed, 60) {
            assert!(state.ground.is_some());
            assert_near(state.velocity.x, speed, 0.05);
        }
        assert_near(walker.feet().y, height, 5e-3);
    }
}

#[test]
fn it_stands_on_light_things_until_all_sleep() {
    for (size, mass) in [(v(1.0, 0.5, 1.0), 20.0), (v(1.0, 0.04, 0.4), 1.0), (v(0.1, 0.05, 0.1), 0.05)] {
        let mut scene = Scene::with_ground();
        let body = scene.add(dynamic(&block(size.x, size.y, size.z), at(0.0, 0.5 * f64::from(size.y), 0.0)).mass(mass));
        let mut walker = Walker::new(scene, at(0.0, f64::from(size.y) + 0.2, 0.0));
        let end = walker.walk(Vec3::ZERO, 240)[239];
        assert_near((end.position.to_f32() - Vec3::Y * size.y).length(), 0.0, 0.01);
        assert!(
            end.ground.unwrap().body == body && !walker.scene.awake(body) && !walker.scene.awake(end.body),
            "{mass}"
        );
    }
}

#[test]
fn it_wears_a_cape_at_a_run_up_stairs() {
    let mut walker = Walker::new(
        ground_and((0..10).map(|i| ledge(8.0 + 0.4 * f64::from(i), 0.2 * f64::from(i + 1)))),
        Position::ORIGIN,
    );
    let mut bodies = vec![walker.state().body];
    let joints = [0.0, 1.0, 2.0, 3.0, 4.0].map(|i| {
        let slat = walker.scene.add(dynamic(&block(0.01, 0.2, 0.5), at(-0.4, 1.4 - 0.2 * i, 0.0)).mass(0.1));
        let frame = Pose::new(at(-0.4, 1.5 - 0.2 * i, 0.0), Quat::between(Vec3::X, Vec3::Z));
        let def = walker.scene.joint_preset(JointKind::Hinge, [bodies[bodies.len() - 1], slat], [frame; 2]).unwrap();
        bodies.push(slat);
        walker.scene.create_joint(&def).unwrap()
    });
    for step in 1..=180 {
        let speed = 6.0 * (step as f32 / 30.0).min(1.0);
        let state = walker.scene.move_character(&CharacterMove::new(walker.id, Vec3::X * speed), DT).unwrap();
        walker.scene.run(1);
        assert!(state.ground.is_some() && (state.velocity.x - speed).abs() < 0.1, "{step}: {state:?}");
        // A stair takes it up at once, and the cape follows.
        let most = if (7.0..14.0).contains(&state.position.x) { 0.25 } else { 0.01 };
        joints
            .iter()
            .for_each(|&joint| assert!(walker.scene.joint_state(joint).unwrap().linear_error < most, "{step}"));
    }
}

#[test]
fn it_hangs_its_weight_on_a_rope() {
    let mut walker = Walker::new(Scene::empty(), Position::ORIGIN);
    let frames = [Pose::at(at(0.0, 5.0, 0.0)), Pose::at(at(0.0, 1.5, 0.0))];
    let def = walker.scene.joint_preset(JointKind::Rope, [BodyId::NONE, walker.state().body], frames).unwrap();
    let rope = walker.scene.create_joint(&def).unwrap();
    assert!(walker.walk(Vec3::ZERO, 120).iter().all(|state| state.position.length() < 0.01));
    assert_near(walker.scene.joint_state(rope).unwrap().force.y, MASS * G, 0.02 * MASS * G);
}

#[test]
fn it_feels_each_ball_at_the_sum_of_their_speeds() {
    for (speed, place) in [0.0, 2.0, 5.0].into_iter().flat_map(|speed| (0..6).map(move |place| (speed, place))) {
        let mut scene = Scene::with_ground();
        let thing = dynamic(&ball(0.11), at(0.0, 1.0, 3.0 + 0.031 * f64::from(place))).mass(0.4).moving(Vec3::Z * -5.0);
        scene.add(thing.reporting().with_body(|def| def.gravity_scale = 0.0));
        let mut walker = Walker::new(scene, Position::ORIGIN);
        let event = (0..90).find_map(|_| {
            walker.walk(Vec3::Z * speed, 1);
            walker.scene.events().contacts.first().cloned()
        });
        assert_near(event.unwrap().approach_speed, 5.0 + speed, 0.01);
    }
}

#[test]
fn it_reports_the_scenery_that_it_lands_on_and_runs_into() {
    let mut scene = Scene::empty();
    let (floor, wall) = (scene.add(ground()), scene.add(ledge(2.0, 4.0)));
    let mut def = CharacterDef::new(at(0.0, 1.0, 0.0));
    def.skin_width = 0.1;
    let mut walker = Walker::described(scene, &def);
    walker.listen();
    let mut events = Vec::new();
    for (velocity, steps) in [(Vec3::ZERO, 120), (Vec3::X * 3.0, 60), (-Vec3::X, 10), (Vec3::Y * 9.0, 3)] {
        for _ in 0..steps {
            walker.walk(velocity, 1);
            events.extend(
                walker
                    .scene
                    .events()
                    .contacts
                    .iter()
                    .map(|event| (event.kind, event.sides[1].body, event.approach_speed)),
            );
        }
    }
    let (begin, end) = (ContactEventKind::Begin, ContactEventKind::End);
    let expected = [(begin, floor, (2.0 * G).sqrt()), (begin, wall, 3.0), (end, wall, 0.0), (end, floor, 0.0)];
    assert_eq!(events.len(), expected.len(), "{events:?}");
    for (event, expected) in events.iter().zip(expected) {
        assert!((event.0, event.1) == (expected.0, expected.1) && (event.2 - expected.2).abs() < 0.15, "{events:?}");
    }
}

#[test]
fn a_trigger_that_one_move_crosses_is_set_off() {
    let mut walker =
        Walker::new(ground_and([fixed(&block(0.1, 3.0, 3.0), at(1.0, 1.0, 0.0)).trigger()]), Position::ORIGIN);
    walker.walk(Vec3::X * 120.0, 1);
    walker.scene.run(1);
    assert_eq!(walker.scene.events().triggers[0].kind, TriggerEventKind::Enter);
}

#[test]
fn queries_take_it_for_kinematic() {
    let walker = Walker::new(Scene::empty(), Position::ORIGIN);
    let mut ray = Query::ray(at(0.0, 5.0, 0.0), -Vec3::Y);
    ray.filter.dynamic_bodies = false;
    assert!(walker.scene.query(&ray).unwrap().is_some());
    (ray.filter.dynamic_bodies, ray.filter.kinematic_bodies) = (true, false);
    assert!(walker.scene.query(&ray).unwrap().is_none());
    assert_eq!(walker.scene.body(walker.state().body).unwrap().body_type, BodyType::Kinematic);
}

#[test]
fn moves_and_steps_may_come_at_different_rates() {
    for (moves, steps) in [(144, 50), (30, 60)] {
        let mut scene = Scene::with_ground();
        let body = scene.add(dynamic(&block(2.0, 1.0, 2.0), at(3.0, 0.5, 0.0)).mass(20.0));
        let id = scene.create_character(&CharacterDef::default()).unwrap();
        let mut stepped = 0;
        for moved in 1..=4 * moves {
            scene.move_character(&CharacterMove::new(id, Vec3::X * 2.0), 1.0 / moves as f32).unwrap();
            while (stepped + 1) * moves <= moved * steps {
                scene.step(1.0 / steps as f32).unwrap();
                assert!(scene.velocity(body).length() < 2.5);
                stepped += 1;
            }
        }
        assert_near(scene.character_state(id).unwrap().position.x, 8.0, 0.8);
    }
}
