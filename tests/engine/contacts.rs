//! Resting, stacking, bouncing, sliding and rolling.

use crate::scene::*;
use crate::testing::Rng;
use keel::*;

#[test]
fn a_cube_comes_to_rest_on_the_ground_and_sleeps() {
    let mut scene = Scene::with_ground();
    let cube = scene.add(dynamic(&cube(), at(0.0, 3.0, 0.0)));
    scene.run(120);
    assert_near(scene.position(cube).y, 0.5, 0.005);
    assert!(!scene.awake(cube));
}

#[test]
fn an_uneven_tower_of_forty_stands() {
    let (mut scene, mut rng) = (Scene::with_ground().sleepless(), Rng::new(3));
    let mut jitter = || f64::from(rng.range(-0.01, 0.01));
    let tower: Vec<_> =
        (0..40).map(|i| scene.add(dynamic(&cube(), at(jitter(), 0.5 + f64::from(i), jitter())))).collect();
    scene.run(600);
    let top = scene.position(tower[39]);
    assert!(top.y > 39.05 && top.x.hypot(top.z) < 0.1, "{top:?}");
}

/// The greatest height of each flight after the first landing.
fn apexes(scene: &mut Scene, body: BodyId, steps: usize) -> Vec<f64> {
    let (mut apexes, mut was_rising) = (Vec::new(), false);
    scene.watch(steps, |scene| {
        let is_rising = scene.velocity(body).y > 0.0;
        if is_rising && !was_rising {
            apexes.push(0.0);
        }
        was_rising = is_rising;
        if let Some(apex) = apexes.last_mut() {
            *apex = scene.position(body).y.max(*apex);
        }
    });
    apexes
}

#[test]
fn an_elastic_cube_rebounds_from_a_pedestal_to_its_height_and_no_higher() {
    let mut scene = Scene::empty();
    scene.add(fixed(&block(0.75, 0.5, 0.75), at(0.0, -0.25, 0.0)).material(0.6, 1.0));
    let cube = scene.add(dynamic(&cube(), at(0.0, 10.5, 0.0)).material(0.6, 1.0));
    let apexes = apexes(&mut scene, cube, 1200);
    assert!(apexes[0] - 0.5 >= 9.7 && apexes.iter().all(|apex| *apex <= 10.55), "{apexes:?}");
}

#[test]
fn a_ball_rebounds_to_the_square_of_its_restitution() {
    for drop in [2.0, 2.03, 2.06, 8.0] {
        let mut scene = Scene::empty();
        scene.add(ground().material(0.6, 0.5));
        let ball = scene.add(dynamic(&ball(0.25), at(0.0, drop + 0.25, 0.0)).material(0.6, 0.5));
        assert_near(apexes(&mut scene, ball, 180)[0] - 0.25, 0.25 * drop, 0.02);
    }
}

#[test]
fn an_approach_below_the_threshold_does_not_bounce() {
    let mut scene = Scene::weightless();
    scene.add(ground().material(0.0, 1.0));
    let balls = [0.9, 1.1].map(|speed| {
        scene.add(
            dynamic(&ball(0.5), at(f64::from(speed) * 10.0, 0.6, 0.0)).material(0.0, 1.0).moving(v(0.0, -speed, 0.0)),
        )
    });
    scene.run(20);
    assert_near(scene.velocity(balls[0]).y, 0.0, 0.02);
    assert_near(scene.velocity(balls[1]).y, 1.1, 0.001);
}

/// The deceleration of a cube that slides at 5 m/s.
fn sliding_friction(floor: Material, cube_material: Material) -> f32 {
    let mut scene = Scene::empty();
    scene.add(ground().with_collider(|collider| collider.material = floor));
    let slab = dynamic(&block(1.0, 0.2, 1.0), at(0.0, 0.1, 0.0)).moving(v(5.0, 0.0, 0.0));
    let slab = scene.add(slab.with_collider(|collider| collider.material = cube_material));
    scene.run(30);
    (5.0 - scene.velocity(slab).x) / 0.5 / G
}

#[test]
fn friction_combines_with_unitys_priority() {
    use Combine::*;
    let with = |friction: f32, combine: Combine| {
        let mut material = Material::new(friction, 0.0);
        material.friction_combine = combine;
        material
    };
    for (first, second, expected) in
        [(Average, Average, 0.5), (Average, Minimum, 0.2), (Multiply, Minimum, 0.16), (Multiply, Maximum, 0.8)]
    {
        assert_near(sliding_friction(with(0.2, first), with(0.8, second)), expected, 0.01);
    }
}

#[test]
fn static_friction_holds_on_a_slope_where_dynamic_friction_does_not() {
    let mut material = Material::new(0.3, 0.0);
    material.static_friction = 0.7;
    let (sin, cos) = 0.5f32.sin_cos();
    let mut scene = Scene::empty().sleepless().with(|settings| settings.gravity = v(sin, -cos, 0.0) * G);
    scene.add(ground().with_collider(|collider| collider.material = material));
    let [held, sliding] = [0.0, 1.0].map(|speed| {
        let slab = dynamic(&block(1.0, 0.2, 1.0), at(0.0, 0.1, f64::from(speed) * 5.0)).moving(v(speed, 0.0, 0.0));
        scene.add(slab.with_collider(|collider| collider.material = material))
    });
    scene.run(120);
    assert_near(scene.position(held).x, 0.0, 0.002);
    assert_near(scene.velocity(sliding).x, 1.0 + 2.0 * G * (sin - 0.3 * cos), 0.05);
}

#[test]
fn a_sliding_ball_ends_up_rolling_at_five_sevenths_of_its_speed() {
    let mut scene = Scene::with_ground();
    let ball = scene.add(dynamic(&ball(0.5), at(0.0, 0.5, 0.0)).moving(v(7.0, 0.0, 0.0)));
    scene.run(120);
    assert_near(scene.velocity(ball).x, 5.0, 0.01);
    assert_near(scene.state(ball).angular_velocity.z, -10.0, 0.02);
}

/// Its weight acts 5 mm from the rail, and rolling resistance reaches 10 mm.
#[test]
fn rolling_resistance_holds_a_slender_rod_level_on_a_rail() {
    let (mut scene, quarter) = (Scene::empty().sleepless(), core::f32::consts::FRAC_PI_2);
    let rail = fixed(&Shape::capsule(0.01, 2.0).unwrap(), at(0.0, -0.01, 0.0));
    scene.add(rail.turned(Quat::from_axis_angle(Vec3::X, quarter)));
    let rod = dynamic(&Shape::capsule(0.01, 1.0).unwrap(), at(0.005, 0.01, 0.0));
    let rod = rod.turned(Quat::from_axis_angle(Vec3::Z, quarter));
    let rod = scene.add(rod.with_collider(|collider| collider.material.rolling_resistance = 1.0));
    scene.run(120);
    let tilt = scene.state(rod).pose.rotation.rotate(Vec3::Y).y;
    assert!(tilt.abs() < 1e-3, "{tilt}");
}

#[test]
fn rolling_resistance_slows_a_ball_as_its_torque_predicts() {
    let mut scene = Scene::with_ground();
    let rolling = dynamic(&ball(0.5), at(0.0, 0.5, 0.0)).moving(v(3.0, 0.0, 0.0)).spinning(v(0.0, 0.0, -6.0));
    let ball = scene.add(rolling.with_collider(|collider| collider.material.rolling_resistance = 0.1));
    scene.run(120);
    assert_near(scene.velocity(ball).x, 3.0 - 2.0 * 0.1 * G / 1.4, 0.03);
    scene.run(240);
    assert!(!scene.awake(ball));
}

#[test]
fn a_belt_carries_a_cube_at_its_surface_velocity() {
    let mut scene = Scene::empty();
    let belt = ground().turned(Quat::from_axis_angle(Vec3::Y, std::f32::consts::FRAC_PI_2));
    scene.add(belt.with_collider(|collider| collider.material.surface_velocity = v(2.0, 0.0, 0.0)));
    let cube = scene.add(dynamic(&cube(), at(0.0, 0.5, 0.0)));
    scene.run(60);
    assert!((scene.velocity(cube) - v(0.0, 0.0, -2.0)).length() < 0.01);
}

#[test]
fn colliders_rest_at_the_sum_of_their_rest_offsets() {
    let offset =
        |thing: Thing, rest: f32| thing.with_collider(|def| (def.contact_offset, def.rest_offset) = (0.1, rest));
    let mut scene = Scene::empty();
    scene.add(offset(ground(), 0.05));
    let cubes =
        [0.03, -0.08].map(|rest| scene.add(offset(dynamic(&cube(), at(f64::from(rest) * 50.0, 1.0, 0.0)), rest)));
    scene.run(120);
    assert_near(scene.position(cubes[0]).y, 0.58, 0.005);
    assert_near(scene.position(cubes[1]).y, 0.47, 0.005);
}

#[test]
fn a_heavy_cube_dropped_on_a_light_one_is_held_up() {
    let mut scene = Scene::with_ground();
    let light = scene.add(dynamic(&cube(), at(0.0, 0.5, 0.0)).mass(1.0));
    let heavy = scene.add(dynamic(&cube(), at(0.0, 2.0, 0.0)).mass(100.0));
    scene.run(180);
    assert_near(scene.position(light).y, 0.5, 0.01);
    assert_near(scene.position(heavy).y, 1.5, 0.01);
    assert!(!scene.awake(heavy));
    let on_floor = scene.contacts_of(scene.collider_on(light)).unwrap().filter(|(_, point)| point.normal.y < 0.0);
    assert_near(on_floor.map(|(_, point)| point.impulse / DT).sum::<f32>(), 990.8, 9.9);
}

#[test]
fn a_load_set_on_a_light_cube_never_sinks_by_more_than_a_slop_at_each_contact() {
    for mass in (10..300).step_by(7) {
        let mut scene = Scene::with_ground();
        scene.add(dynamic(&cube(), at(0.0, 0.5, 0.0)).mass(1.0));
        let load = scene.add(dynamic(&cube(), at(0.0, 1.5, 0.0)).mass(mass as f32));
        scene.watch(60, |scene| assert!(scene.position(load).y > 1.49, "{mass} kg"));
    }
}

#[test]
fn bodies_made_inside_each_other_part_and_keep_no_speed() {
    let (mut scene, mut rng) = (Scene::weightless(), Rng::new(5));
    let cubes: Vec<_> =
        (0..30).map(|_| scene.add(dynamic(&cube(), rng.in_cube(0.7).to_f64()).turned(rng.rotation()))).collect();
    scene.watch(400, |scene| assert!(cubes.iter().all(|&cube| scene.velocity(cube).length() < 0.2)));
    for (i, &a) in cubes.iter().enumerate() {
        assert!(cubes[..i].iter().all(|&b| (scene.position(a) - scene.position(b)).length() > 0.98));
    }
}

#[test]
fn ten_thousand_bodies_poured_into_a_pit_stay_above_its_floor() {
    let (mut scene, mut rng) = (Scene::running_on(Backend::best(), 2), Rng::new(8));
    scene.add(ground());
    for side in [-25.5, 25.5] {
        scene.add(fixed(&block(1.0, 40.0, 52.0), at(side, 20.0, 0.0)));
        scene.add(fixed(&block(52.0, 40.0, 1.0), at(0.0, 20.0, side)));
    }
    let shapes = [cube(), ball(0.5)];
    let place = |i: usize| at((i % 32) as f64 - 15.5, (i / 1024) as f64 + 1.0, (i / 32 % 32) as f64 - 15.5) * 1.5;
    let bodies: Vec<_> =
        (0..10_000).map(|i| scene.add(dynamic(&shapes[rng.below(2)], place(i).offset(rng.in_cube(0.2))))).collect();
    scene.run(1200);
    assert!(bodies.iter().all(|&body| scene.position(body).y > 0.45));
}

#[test]
fn motion_is_as_exact_far_from_the_origin_as_at_it() {
    for x in [3e4, 1e7] {
        let mut scene = Scene::empty().sleepless();
        scene.add(fixed(&block(20.0, 2.0, 20.0), at(x, -1.0, 0.0)));
        let drifter = dynamic(&cube(), at(x, 20.0, 0.0)).moving(v(0.03, 0.0, 0.0));
        let drifter = scene.add(drifter.with_body(|body| body.gravity_scale = 0.0));
        let stack: Vec<_> = (0..5).map(|i| scene.add(dynamic(&cube(), at(x, 0.5 + f64::from(i), 0.0)))).collect();
        scene.run(600);
        assert_near(scene.position(drifter).x - x, 0.3, 0.001);
        assert!(stack.iter().all(|&cube| (scene.position(cube).x - x).hypot(scene.position(cube).z) < 0.001));
    }
}

#[test]
fn a_light_cube_bears_ten_thousand_times_its_weight() {
    for (mass, allowed) in [(100.0, 0.01), (1e3, 0.02), (1e4, 0.1)] {
        let mut scene = Scene::with_ground().sleepless();
        scene.add(dynamic(&cube(), at(0.0, 0.5, 0.0)).mass(1.0));
        let heavy = scene.add(dynamic(&cube(), at(0.0, 1.5, 0.0)).mass(mass));
        scene.watch(180, |scene| assert_near(scene.position(heavy).y, 1.5, allowed));
    }
}

#[test]
fn stacks_of_any_size_stand_and_sleep_at_any_rate() {
    for (side, count, rate) in [(0.02, 6, 60.0), (0.1, 5, 30.0), (0.1, 12, 50.0), (1.0, 15, 10.0), (30.0, 10, 240.0)] {
        let (mut scene, shape) = (Scene::with_ground(), block(side, side, side));
        let height = |i: u32| f64::from(side) * (0.5 + f64::from(i));
        let place = |i: u32| at(0.02 * f64::from(side) * f64::from(i % 2), height(i), 0.0);
        let top = (0..count).map(|i| scene.add(dynamic(&shape, place(i)))).last().unwrap();
        (0..4 * rate as usize).for_each(|_| scene.step(1.0 / rate).unwrap());
        assert!(
            (scene.position(top) - place(count - 1)).length() < 0.03 * height(count),
            "{side} m: {:?}",
            scene.position(top)
        );
        assert!(!scene.awake(top), "{side} m");
    }
}

#[test]
fn a_world_in_centimetres_behaves_as_one_in_metres() {
    let [metres, centimetres] = [1.0, 100.0].map(|unit: f32| {
        let mut scene =
            Scene::empty().with(|settings| (settings.length_scale, settings.gravity) = (unit, v(0.0, -G * unit, 0.0)));
        scene.add(fixed(&Shape::plane().unwrap(), Position::ORIGIN));
        let slab = dynamic(&block(unit, 0.2 * unit, unit), at(0.0, unit.into(), 0.0)).moving(v(5.0 * unit, 0.0, 0.0));
        let slab = scene.add(slab.mass(1.0));
        scene.run(150);
        assert!(!scene.awake(slab));
        scene.position(slab) / f64::from(unit)
    });
    assert!((metres - centimetres).length() < 0.01, "{metres:?} {centimetres:?}");
}

#[test]
fn each_triangle_of_a_scaled_and_mirrored_mesh_has_its_own_material() {
    let corners = [v(-1.0, 0.0, -1.0), v(-1.0, 0.0, 1.0), v(1.0, 0.0, 1.0), v(1.0, 0.0, -1.0)];
    let mut def = MeshDef::new(&corners, &[[0, 1, 2], [0, 2, 3]]);
    def.materials = &[0, 1];
    let mut scene = Scene::empty();
    let floor = fixed(&Shape::mesh_with(&def).unwrap(), Position::ORIGIN);
    let floor = scene.add(floor.with_collider(|collider| collider.scale = v(-40.0, 1.0, 20.0)));
    let floor = scene.collider_on(floor);
    scene.set_collider_materials(floor, &[Material::new(0.0, 0.0), Material::new(0.8, 0.0)]).unwrap();
    let slab = |x: f64| dynamic(&cube(), at(x, 0.1, 0.0)).with_collider(|def| def.scale.y = 0.2).material(0.0, 0.0);
    let slabs = [20.0, -20.0].map(|x| scene.add(slab(x).moving(v(0.0, 0.0, 5.0))));
    scene.run(30);
    for (triangle, (slab, friction)) in slabs.into_iter().zip([0.0, 0.4]).enumerate() {
        assert_near(scene.velocity(slab).z, 5.0 - 0.5 * friction * G, 0.02);
        assert!(
            scene.contacts_of(scene.collider_on(slab)).unwrap().all(|(_, point)| point.parts[1] == triangle as u32)
        );
    }
    let mut stretched = ColliderDef::default();
    stretched.scale.x = 2.0;
    assert!(scene.create_collider(slabs[0], &ball(1.0), &stretched).unwrap_err().to_string().contains("sphere"));
}
