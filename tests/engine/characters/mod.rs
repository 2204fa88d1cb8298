//! The character controller.

mod among_bodies;
mod in_water;

use crate::scene::*;
use crate::testing::Rng;
use keel::*;

const SKIN: f64 = 0.02;
/// From the axis to the outside of the skin.
const REACH: f64 = 0.3 + SKIN;

struct Walker {
    scene: Scene,
    id: CharacterId,
}

impl Walker {
    fn new(scene: Scene, position: Position) -> Self {
        Self::described(scene, &CharacterDef::new(position))
    }

    fn described(mut scene: Scene, def: &CharacterDef) -> Self {
        Self { id: scene.create_character(def).unwrap(), scene }
    }

    fn order(&mut self, order: CharacterMove) -> CharacterState {
        self.scene.run(1);
        self.scene.move_character(&order, DT).unwrap()
    }

    /// Returns the state after each step.
    fn walk(&mut self, velocity: Vec3, steps: usize) -> Vec<CharacterState> {
        (0..steps).map(|_| self.order(CharacterMove::new(self.id, velocity))).collect()
    }

    fn jump(&mut self, speed: f32) -> CharacterState {
        let mut order = CharacterMove::new(self.id, Vec3::ZERO);
        order.jump_speed = speed;
        self.order(order)
    }

    fn state(&self) -> CharacterState {
        self.scene.character_state(self.id).unwrap()
    }

    fn feet(&self) -> Position {
        self.state().position
    }
}

fn ground_and(things: impl IntoIterator<Item = Thing>) -> Scene {
    let mut scene = Scene::with_ground();
    things.into_iter().for_each(|thing| _ = scene.add(thing));
    scene
}

/// The things as they are, and as one mesh.
fn both_forms(things: Vec<Thing>) -> [Vec<Thing>; 2] {
    let placed = |thing: &Thing| (thing.shape.clone(), thing.body.state.pose.seen_from(Position::ORIGIN));
    let whole = Shape::compound(&things.iter().map(placed).collect::<Vec<_>>()).unwrap();
    [things, vec![fixed(&as_mesh(&whole), Position::ORIGIN)]]
}

/// A block that starts at `x`, with its top at `top`.
fn ledge(x: f64, top: f64) -> Thing {
    fixed(&block(20.0, 4.0, 40.0), at(x + 10.0, top - 2.0, 0.0))
}

/// A slope that rises along +x from the origin.
fn ramp(degrees: f32) -> Thing {
    let rotation = Quat::from_axis_angle(Vec3::Z, degrees.to_radians());
    fixed(&block(60.0, 2.0, 20.0), rotation.rotate(v(25.0, -1.0, 0.0)).to_f64()).turned(rotation)
}

fn level_speed(state: &CharacterState) -> f32 {
    Vec3 { y: 0.0, ..state.velocity }.length()
}

#[test]
fn stairs_are_climbed_and_descended_on_the_ground_at_the_commanded_speed() {
    for stairs in both_forms((0..10).map(|i| ledge(0.3 * f64::from(i), 0.2 * f64::from(i + 1))).collect()) {
        for (speed, way) in [0.5, 5.0].into_iter().flat_map(|speed| [(speed, Vec3::X), (speed, v(1.0, 0.0, 1.0))]) {
            let mut walker = Walker::new(ground_and(stairs.clone()), at(-1.0, 0.0, 0.0));
            let velocity = way.normalized() * speed;
            for (velocity, height) in [(velocity, 2.0), (-velocity, 0.0)] {
                for state in walker.walk(velocity, (4.5 / (velocity.x.abs() * DT)) as usize) {
                    assert!(state.ground.is_some_and(|ground| ground.normal.y > 0.999), "{state:?}");
                    assert_near(level_speed(&state), speed, 0.01 * speed);
                }
                assert_near(walker.feet().y, height, 1e-3);
            }
        }
    }
}

#[test]
fn a_ledge_higher_than_a_step_blocks() {
    for (things, speed) in both_forms(vec![ledge(0.0, 0.3)]).iter().flat_map(|things| [(things, 0.5), (things, 20.0)]) {
        let mut walker = Walker::new(ground_and(things.clone()), at(-1.0, 0.0, 0.0));
        assert!(walker.walk(Vec3::X * speed, 200).iter().all(|state| state.position.y.abs() < 1e-3));
        assert!(walker.state().hit_side);
        assert_near(walker.feet().x, -REACH, 1e-3);
    }
}

#[test]
fn it_keeps_to_a_small_step_height_however_round_its_foot() {
    for (radius, step_height, height, gained) in
        [(0.3, 0.25, 0.08, 0.08), (0.3, 0.0, 0.08, 0.0), (0.5, 0.05, 0.14, 0.0), (0.5, 0.05, 0.04, 0.04)]
    {
        for (things, speed) in both_forms(vec![ledge(1.0, height)]).into_iter().zip([2.0, 9.0]) {
            let mut def = CharacterDef::default();
            (def.radius, def.step_height) = (radius, step_height);
            let mut walker = Walker::described(ground_and(things), &def);
            assert_near(walker.walk(Vec3::X * speed, 60)[59].position.y, gained, 1e-3);
        }
    }
}

#[test]
fn it_mounts_a_kerb_at_any_angle() {
    for (degrees, speed) in [(20.0, 4.0), (5.0, 4.0), (1.0, 3.0), (7.0, 1.0)] {
        for kerb in both_forms(vec![ledge(0.3, 0.2)]) {
            let way = Quat::from_axis_angle(Vec3::Y, f32::to_radians(degrees)).rotate(Vec3::Z) * speed;
            let mut walker = Walker::new(ground_and(kerb), at(0.0, 0.0, -19.0));
            let end = walker.walk(way, 540)[539].position;
            assert_near(end.x, 9.0 * way.x, 0.02);
            assert_near(end.y, 0.2, 1e-3);
        }
    }
}

#[test]
fn a_ridge_stops_a_jump_as_a_flat_roof_does() {
    for pitch in [0.0, 30.0, 55.0, 70.0].map(f32::to_radians) {
        // It stops the head 0.3 m up.
        let ridge = 1.82 + 0.32 / pitch.cos();
        let slab = |side: f32| {
            let center = v(side * 0.1 * pitch.sin(), ridge + 0.1 * pitch.cos(), 0.0);
            fixed(&block(4.0, 0.2, 4.0), center.to_f64()).turned(Quat::from_axis_angle(Vec3::Z, -side * pitch))
        };
        let mut walker = Walker::new(ground_and([slab(-1.0), slab(1.0)]), Position::ORIGIN);
        walker.jump(6.0);
        let states = walker.walk(Vec3::ZERO, 40);
        let bump = states.iter().position(|state| state.hit_ceiling).unwrap();
        let landing = states.iter().position(|state| state.ground.is_some()).unwrap();
        assert_near((landing - bump) as f32 * DT, (0.6 / G).sqrt(), DT);
    }
}

#[test]
fn a_steady_lift_is_as_good_as_still_ground() {
    for velocity in [v(0.0, -6.0, 0.0), v(0.0, 3.0, 0.0), v(40.0, 8.0, 0.0)] {
        let mut scene = Scene::empty();
        let lift = scene.add(kinematic(&block(4.0, 0.5, 4.0), at(0.0, -0.25, 0.0)).moving(velocity));
        let mut walker = Walker::new(scene, Position::ORIGIN);
        walker.jump(4.0);
        let (mut top, mut steps) = (0.0f64, 1);
        while walker.walk(Vec3::ZERO, 1)[0].ground.is_none() && steps < 100 {
            (top, steps) = (top.max(walker.feet().y - walker.scene.position(lift).y - 0.25), steps + 1);
        }
        assert_near(top, 8.0 / G, 2e-3);
        assert_near(steps as f32 * DT, 8.0 / G, DT);
        assert_near((walker.walk(Vec3::ZERO, 1)[0].velocity - velocity).length(), 0.0, 1e-3);
    }
}

#[test]
fn it_is_drawn_on_its_platform_whether_it_moves_before_or_after_the_step() {
    for moves_first in [false, true] {
        let mut scene = Scene::empty();
        let platform = scene.add(kinematic(&block(8.0, 1.0, 3.0), at(0.0, -0.5, 0.0)).moving(Vec3::X * 12.0));
        let mut walker = Walker::new(scene, Position::ORIGIN);
        walker.walk(Vec3::X, 30);
        walker.scene.run(usize::from(moves_first));
        assert!(walker.scene.moved_bodies().any(|body| body == walker.state().body));
        for fraction in [0.0, 0.5, 1.0] {
            let [own, under] =
                [walker.state().body, platform].map(|it| walker.scene.interpolated_pose(it, fraction).unwrap());
            assert_near(own.position.x - under.position.x, (29.0 + fraction) * DT, 1e-4);
        }
    }
}

#[test]
fn ground_that_is_put_elsewhere_leaves_it_behind() {
    for tile in [fixed, kinematic].map(|kind| kind(&block(32.0, 1.0, 32.0), at(0.0, -0.5, 0.0))) {
        let mut scene = Scene::empty();
        let old = scene.add(tile.clone());
        let mut walker = Walker::new(scene, Position::ORIGIN);
        walker.walk(Vec3::ZERO, 5);
        walker.scene.edit_body(old, |def| def.state.pose.position.x = 1000.0);
        let new = walker.scene.add(tile);
        let state = walker.walk(Vec3::ZERO, 1)[0];
        assert!(
            state.position.length() + f64::from(state.velocity.length()) < 1e-3 && state.ground.unwrap().body == new
        );
    }
}

#[test]
fn characters_that_are_spawned_in_one_place_part_and_make_no_pairs() {
    for count in [2, 7, 300] {
        let mut scene = Scene::with_ground();
        let mut spawn = || CharacterMove::new(scene.create_character(&CharacterDef::default()).unwrap(), Vec3::ZERO);
        let orders: Vec<_> = (0..count).map(|_| spawn()).collect();
        for _ in 0..200 {
            scene.move_characters(&orders, DT).unwrap();
            scene.run(1);
            assert_eq!(scene.counters().pairs, 0);
        }
        let feet: Vec<_> =
            orders.iter().map(|order| scene.character_state(order.character).unwrap().position).collect();
        for (index, own) in feet.iter().enumerate() {
            assert!(own.y.abs() < 1e-3 && own.length() < 0.5 * f64::from(count).sqrt() + 0.2, "{own:?}");
            assert!(feet[..index].iter().all(|other| (*own - *other).length() > 0.6));
        }
    }
}

#[test]
fn a_low_log_is_walked_over_slowly() {
    let log = fixed(&Shape::capsule(0.2, 5.0).unwrap(), Position::ORIGIN).turned(Quat::between(Vec3::Y, Vec3::Z));
    let mut walker = Walker::new(ground_and([log]), at(-1.0, 0.0, 0.0));
    assert!(walker.walk(Vec3::X * 0.5, 240).iter().all(|state| state.ground.is_some()));
    assert_near(walker.feet().x, 1.0, 0.01);
}

#[test]
fn it_slides_along_a_wall_of_separate_boxes_without_catching() {
    let wall = (0..60).map(|i| fixed(&cube(), at(f64::from(i / 2) - 2.0, f64::from(i % 2) + 0.5, 0.5 + REACH)));
    for wall in both_forms(wall.collect()) {
        let mut walker = Walker::new(ground_and(wall), Position::ORIGIN);
        for state in walker.walk(v(0.75f32.sqrt(), 0.0, 0.5) * 5.0, 300) {
            assert_near(level_speed(&state), 4.330, 0.0433);
            assert_near(state.position.y, 0.0, 1e-3);
        }
    }
}

#[test]
fn it_comes_to_rest_in_a_sharp_corner() {
    let side =
        |angle: f32| fixed(&block(20.0, 4.0, 0.2), Position::ORIGIN).turned(Quat::from_axis_angle(Vec3::Y, angle));
    let mut walker = Walker::new(ground_and([side(0.2), side(-0.2)]), at(-5.0, 0.0, 0.1));
    walker.walk(v(5.0, 0.0, 0.3), 100);
    assert!(walker.walk(v(5.0, 0.0, 0.3), 30).iter().all(|state| state.velocity.length() < 1e-3));
    assert!(walker.walk(v(-5.0, 0.0, 0.0), 5).iter().all(|state| level_speed(state) > 4.99));
}

#[test]
fn the_slope_limit_holds_for_any_up_axis() {
    for (up, form) in [(Vec3::Y, 0), (Vec3::X, 0), (Vec3::Y, 1), (v(1.0, -2.0, 3.0).normalized(), 1)] {
        let frame = Pose::new(Position::ORIGIN, Quat::between(Vec3::Y, up));
        let on = |degrees: f32, start: Vec3| {
            let (mut scene, mut def) = (Scene::empty(), CharacterDef::new(frame.apply(start)));
            for thing in both_forms(vec![ground(), ramp(degrees)])[form].clone() {
                let pose = frame * thing.body.state.pose.seen_from(Position::ORIGIN);
                scene.add(thing.with_body(|body| body.state.pose = pose));
            }
            def.up = up;
            Walker::described(scene, &def)
        };
        let (ahead, height) =
            (frame.rotation.rotate(Vec3::X), |state: &CharacterState| frame.unapply(state.position).y);
        assert!(height(on(44.0, -Vec3::X).walk(ahead * 3.0, 120).last().unwrap()) > 4.5);
        let at_the_foot = on(46.0, -Vec3::X).walk(ahead * 3.0, 120);
        assert!(at_the_foot.iter().all(|state| height(state).abs() < 1e-3 && state.ground.is_some()));
        assert!(at_the_foot[30..].iter().all(|state| state.velocity.length() < 1e-2));

        let mut walker = on(30.0, v(20.0, 11.7, 0.0));
        let settled = walker.walk(Vec3::ZERO, 30)[29].position;
        assert!(walker.walk(Vec3::ZERO, 600).iter().all(|state| (state.position - settled).length() < 1e-3));
        assert!(walker.walk(ahead * -8.0, 180).iter().all(|state| state.ground.is_some()));
        assert_near(height(&walker.state()), 0.0, 1e-3);

        let sliding = on(60.0, v(3.0, 6.0, 0.0)).walk(Vec3::ZERO, 120);
        assert!(sliding[30].ground.is_none() && height(&sliding[119]).abs() < 1e-3);
    }
}

#[test]
fn it_rides_a_lift_and_a_turning_disc() {
    let platform = || kinematic(&Shape::cylinder(4.0, 0.5).unwrap(), at(0.0, -0.5, 0.0));
    let lifts = [v(2.4, -2.4, 0.0), v(0.0, 30.0, 5.0)].map(|velocity| (platform().moving(velocity), velocity.length()));
    for (platform, speed) in lifts.into_iter().chain([(platform().spinning(Vec3::Y), 2.0)]) {
        let mut scene = Scene::empty();
        let body = scene.add(platform.clone());
        let mut walker = Walker::new(scene, at(2.0, 0.0, 0.0));
        for _ in 0..600 {
            let state = walker.walk(Vec3::ZERO, 1)[0];
            assert_near((walker.scene.state(body).pose.unapply(state.position) - v(2.0, 0.5, 0.0)).length(), 0.0, 2e-3);
            assert_near(state.ground.unwrap().velocity.length(), speed, 0.02);
            assert_near(state.turn, platform.body.state.angular_velocity.y * DT, 1e-5);
        }
    }
}

#[test]
fn a_jump_reaches_its_height_and_comes_down_where_it_left_a_moving_platform() {
    let mut scene = Scene::empty();
    let body = scene.add(kinematic(&block(4.0, 1.0, 4.0), at(0.0, -0.5, 0.0)).moving(Vec3::X * 8.0));
    let mut walker = Walker::new(scene, Position::ORIGIN);
    assert!(walker.jump(5.0).ground.is_none());
    let peak = walker.walk(Vec3::ZERO, 70).iter().map(|state| state.position.y).fold(0.0, f64::max);
    assert_near(peak, 25.0 / (2.0 * G), 1e-3);
    assert!(walker.state().ground.is_some());
    assert_near(walker.feet().x, walker.scene.position(body).x, 1e-3);
}

#[test]
fn a_moving_wall_pushes_it_and_then_crushes_it_against_a_still_one() {
    let wall = block(1.0, 4.0, 10.0);
    let walls = [kinematic(&wall, at(-0.5 - REACH, 2.0, 0.0)).moving(Vec3::X), fixed(&wall, at(2.5 + REACH, 2.0, 0.0))];
    let states = Walker::new(ground_and(walls), Position::ORIGIN).walk(Vec3::ZERO, 300);
    assert_near(states[59].position.x, 1.0, 0.01);
    assert_near((states.iter().position(|state| state.is_crushed).unwrap() + 1) as f32 * DT, 2.0, 0.05);
    assert!(states.iter().all(|state| state.position.x < 2.001));
}

#[test]
fn it_recovers_from_being_placed_in_the_floor() {
    let fine = Shape::height_field(&HeightFieldDef::new([40; 2], [0.1; 2], &[0.0; 1600])).unwrap();
    for floor in [ground(), fixed(&fine, at(-2.03, 0.0, -2.01))] {
        let mut scene = Scene::empty();
        scene.add(floor);
        let state = Walker::new(scene, at(0.0, -0.6, 0.0)).walk(Vec3::ZERO, 1)[0];
        assert!(state.position.length() < 1e-3 && state.ground.is_some() && !state.is_crushed, "{state:?}");
    }
}

#[test]
fn it_crouches_under_a_roof_and_stands_only_where_there_is_room() {
    let mut walker = Walker::new(ground_and([fixed(&block(2.0, 1.0, 9.0), at(2.0, 1.7, 0.0))]), Position::ORIGIN);
    assert_near(walker.walk(Vec3::X, 120)[119].position.x, 1.0 - REACH, 1e-3);
    assert!(walker.scene.resize_character(walker.id, 1.0).unwrap());
    walker.walk(Vec3::X, 60);
    assert!(!walker.scene.resize_character(walker.id, 1.8).unwrap());
    assert!(walker.jump(20.0).hit_ceiling);
    walker.walk(Vec3::X, 120);
    assert!(walker.scene.resize_character(walker.id, 1.8).unwrap());
    let from_above = Query::ray(walker.feet() + at(0.0, 5.0, 0.0), -Vec3::Y);
    let head = walker.scene.query(&from_above).unwrap().unwrap();
    assert_eq!(head.collider, walker.state().collider);
    assert_near(head.point.y, 1.8 + SKIN, 1e-3);
}

#[test]
fn without_gravity_of_its_own_it_falls_only_as_it_is_told() {
    let mut def = CharacterDef::new(at(0.0, 1.0, 0.0));
    def.gravity_scale = 0.0;
    let mut walker = Walker::described(Scene::with_ground(), &def);
    assert_eq!(walker.walk(Vec3::ZERO, 10)[9].position, def.position);
    let states = walker.walk(v(1.0, -2.0, 0.0), 60);
    assert!(states[28].ground.is_none() && states[31].ground.is_some());
    assert_near((states[59].position - at(1.0, 0.0, 0.0)).length(), 0.0, 1e-4);
}

#[test]
fn a_belt_carries_it_and_a_crevice_holds_it() {
    let mut scene = Scene::empty();
    scene.add(ground().with_collider(|def| def.material.surface_velocity = Vec3::Z));
    assert_near(Walker::new(scene, Position::ORIGIN).walk(Vec3::ZERO, 60)[59].position.z, 1.0, 1e-4);

    let mut scene = Scene::empty();
    for degrees in [70.0, 110.0] {
        let normal = Quat::from_axis_angle(Vec3::Z, f32::to_radians(degrees)).rotate(Vec3::Y);
        scene.add(
            fixed(&Shape::plane().unwrap(), Position::ORIGIN)
                .turned(Quat::between(Vec3::Y, normal * normal.y.signum())),
        );
    }
    let states = Walker::new(scene, at(0.3, 4.0, 0.0)).walk(Vec3::Z, 120);
    assert!(states[90..].iter().all(|state| state.ground.is_some() && (state.velocity - Vec3::Z).length() < 0.01));
}

#[test]
fn it_pushes_a_light_crate_but_not_a_heavy_one() {
    for (mass, least, most) in [(20.0, 3.0, 4.0), (500.0, 0.99, 1.01)] {
        let mut scene = Scene::with_ground();
        let body = scene.add(dynamic(&cube(), at(1.0, 0.5, 0.0)).mass(mass));
        let mut walker = Walker::new(scene, Position::ORIGIN);
        walker.walk(Vec3::X, 180);
        let x = walker.scene.position(body).x;
        assert!((least..most).contains(&x) && walker.feet().x < x - 0.8, "{x}");
        assert!(walker.scene.character_hits(walker.id).unwrap().any(|hit| hit.body == body));
    }
}

#[test]
fn it_weighs_on_what_it_stands_on() {
    let mut scene = Scene::empty();
    let raft =
        dynamic(&block(3.0, 1.0, 3.0), at(0.0, -0.5, 0.0)).mass(400.0).with_body(|body| body.gravity_scale = 0.0);
    let body = scene.add(raft);
    let mut walker = Walker::new(scene, Position::ORIGIN);
    assert!(walker.walk(Vec3::ZERO, 31).iter().all(|state| state.ground.is_some()));
    assert_near(walker.scene.velocity(body).y, -80.0 * G / 480.0 * 31.0 * DT, 1e-3);
}

#[test]
fn it_sets_off_a_trigger_and_is_blocked_by_another_character() {
    let mut walker = Walker::new(ground_and([fixed(&cube(), at(2.0, 1.0, 0.0)).trigger()]), Position::ORIGIN);
    walker.scene.create_character(&CharacterDef::new(at(5.0, 0.0, 0.0))).unwrap();
    let mut kinds = Vec::new();
    for _ in 0..200 {
        walker.walk(Vec3::X * 2.0, 1);
        kinds.extend(walker.scene.events().triggers.iter().map(|event| event.kind));
    }
    assert_eq!(kinds, [TriggerEventKind::Enter, TriggerEventKind::Exit]);
    assert_near(walker.feet().x, 5.0 - 0.3 - REACH, 1e-3);
}

#[test]
fn a_crowd_in_a_cluttered_pit_moves_alike_in_a_batch_and_passes_through_nothing() {
    let crowd = |threads: usize| {
        let (rng, mut scene) = (&mut Rng::new(1), Scene::running_on(Backend::best(), threads));
        let clutter = (0..80).map(|i| {
            fixed(&mixed_shapes()[i % 4], rng.in_cube(10.0).scaled(v(1.0, 0.05, 1.0)).to_f64()).turned(rng.rotation())
        });
        let walls =
            [Vec3::X, -Vec3::X, Vec3::Z, -Vec3::Z].map(|side| fixed(&block(20.0, 20.0, 20.0), (side * 20.0).to_f64()));
        scene.add(both_forms(clutter.chain(walls).chain([ground()]).collect())[1].remove(0));
        let place = |i: u32| CharacterDef::new(at(f64::from(i % 6) * 3.0 - 7.5, 2.0, f64::from(i / 6) * 3.0 - 7.5));
        let ids: Vec<_> = (0..36).map(|i| scene.create_character(&place(i)).unwrap()).collect();
        (scene, ids)
    };
    let (rng, (mut batched, ids), (mut single, twins)) = (&mut Rng::new(2), crowd(3), crowd(1));
    for _ in 0..8 {
        let velocities: Vec<_> = ids.iter().map(|_| Vec3 { y: 0.0, ..rng.in_cube(8.0) }).collect();
        let orders: Vec<_> =
            ids.iter().zip(&velocities).map(|(&id, &velocity)| CharacterMove::new(id, velocity)).collect();
        for _ in 0..40 {
            batched.move_characters(&orders, DT).unwrap();
            for (order, &twin) in orders.iter().zip(&twins) {
                let state = single.move_character(&CharacterMove::new(twin, order.velocity), DT).unwrap();
                assert_eq!(batched.character_state(order.character).unwrap().position, state.position);
                let capsule = QueryShape::Capsule { radius: 0.3, half_height: 0.6 };
                let mut query = Query::overlap(capsule, Pose::at(state.position + at(0.0, 0.9 + SKIN, 0.0)));
                query.filter.ignored = std::slice::from_ref(&state.body);
                assert_eq!(single.query_any(&query).unwrap(), None);
            }
        }
    }
}

#[test]
fn bad_input_is_refused_and_moves_nobody() {
    let mut walker = Walker::new(Scene::with_ground(), Position::ORIGIN);
    let mut def = CharacterDef::default();
    def.height = 0.5;
    assert!(walker.scene.create_character(&def).unwrap_err().to_string().contains("height is 0.5"));
    let orders = [Vec3::X, Vec3::splat(f32::NAN)].map(|velocity| CharacterMove::new(walker.id, velocity));
    assert!(walker.scene.move_characters(&orders, DT).unwrap_err().to_string().contains("moves[1]"));
    assert_eq!(walker.feet(), Position::ORIGIN);
    let body = walker.state().body;
    walker.scene.destroy_character(walker.id).unwrap();
    assert_eq!(walker.scene.move_character(&orders[0], DT).unwrap_err().kind(), ErrorKind::InvalidHandle);
    assert!(walker.scene.body(body).is_err());
}

#[test]
fn its_body_and_capsule_go_only_with_it() {
    let mut walker = Walker::new(Scene::with_ground(), at(0.0, 0.0, 0.0));
    let CharacterState { body, collider, .. } = walker.state();
    let carried = walker.scene.create_collider(body, &ball(0.1), &ColliderDef::default()).unwrap();
    walker.scene.destroy_collider(carried).unwrap();
    let (scene, dynamic) = (&mut walker.scene, BodyDef::new(BodyType::Dynamic, Position::ORIGIN));
    let changes = [scene.set_body(body, &dynamic), scene.set_collider_shape(collider, &cube())];
    for refusal in changes.into_iter().chain([scene.destroy_body(body), scene.destroy_collider(collider)]) {
        assert!(refusal.unwrap_err().to_string().contains("belongs to character"));
    }
    walker.walk(v(1.0, 0.0, 0.0), 60);
    assert_near(walker.feet().x, 1.0, 1e-3);
    walker.scene.destroy_character(walker.id).unwrap();
    assert!(walker.scene.body(body).is_err() && walker.scene.characters().next().is_none());
}

#[test]
fn it_stops_at_the_end_of_the_world() {
    let mut walker = Walker::new(Scene::weightless(), at(1e9 - 1.0, 0.0, 0.0));
    walker.walk(v(100.0, 0.0, 0.0), 1);
    assert_eq!(walker.feet(), at(1e9, 0.0, 0.0));
}

#[test]
fn sculpted_terrain_lifts_a_character() {
    let level = |height: f32| Shape::height_field(&HeightFieldDef::new([9, 9], [1.0; 2], &[height; 81])).unwrap();
    let mut scene = Scene::empty();
    let ground = scene.add(fixed(&level(0.0), at(-4.0, 0.0, -4.0)));
    let (collider, mut walker) = (scene.collider_on(ground), Walker::new(scene, at(0.2, 0.1, 0.3)));
    walker.walk(Vec3::ZERO, 30);
    for height in [0.05, 0.5, 4.0] {
        walker.scene.set_collider_shape(collider, &level(height)).unwrap();
        walker.walk(Vec3::ZERO, 10);
        assert!((walker.feet().y - f64::from(height)).abs() < 1.5 * SKIN, "{height}: {:?}", walker.feet());
    }
}
