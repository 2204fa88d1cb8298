//! Fast bodies.

use crate::joints::WORLD;
use crate::scene::*;
use crate::testing::Rng;
use keel::*;

fn bullet(radius: f32, position: Position, velocity: Vec3) -> Thing {
    dynamic(&ball(radius), position).moving(velocity)
}

fn sheet(half: f32) -> Shape {
    let corners = [v(0.0, -half, -half), v(0.0, -half, half), v(0.0, half, half), v(0.0, half, -half)];
    Shape::mesh(&corners, &[[0, 1, 2], [0, 2, 3]]).unwrap()
}

#[test]
fn two_bullets_that_meet_head_on_stop_where_they_touch() {
    let mut scene = Scene::weightless();
    let bullets = [-1.0, 1.0].map(|side: f32| {
        scene.add(bullet(0.05, at(side.into(), 0.0, 0.0), v(-100.0 * side, 0.0, 0.0)).mass(1.0).ccd(CcdMode::SweptAll))
    });
    scene.run(2);
    assert_near(scene.position(bullets[0]).x, -0.05, 0.005);
    assert_near(scene.position(bullets[1]).x, 0.05, 0.005);
    assert!((scene.velocity(bullets[0]) + scene.velocity(bullets[1])).length() < 1e-3);
}

#[test]
fn a_spinning_paddle_strikes_a_ball_at_the_speed_of_its_surface() {
    let mut scene = Scene::weightless();
    scene.add(kinematic(&block(2.0, 0.02, 0.2), Position::ORIGIN).spinning(v(0.0, 0.0, 60.0)).material(0.0, 0.0));
    let (sin, cos) = 30f64.to_radians().sin_cos();
    let ball = scene.add(dynamic(&ball(0.05), at(0.8 * cos, 0.8 * sin, 0.0)).material(0.0, 0.0));
    scene.run(2);
    let (sin, cos) = 25.7f32.to_radians().sin_cos();
    assert!(scene.velocity(ball).dot(v(-sin, cos, 0.0)) >= 45.0, "{:?}", scene.velocity(ball));
}

#[test]
fn a_near_miss_is_not_deflected() {
    for offset in 0..20 {
        let mut scene = Scene::weightless();
        scene.add(fixed(&cube(), Position::ORIGIN).reporting());
        let ball = scene.add(bullet(0.1, at(-5.0 - f64::from(offset) / 12.0, 0.65, 0.0), v(100.0, 0.0, 0.0)));
        scene.watch(8, |scene| assert!(scene.events().contacts.is_empty()));
        assert!((scene.velocity(ball) - v(100.0, 0.0, 0.0)).length() < 1e-3);
    }
}

#[test]
fn a_bullet_that_crosses_a_trigger_in_one_step_enters_and_exits() {
    for (offset, expected) in [(0.0, &[TriggerEventKind::Enter, TriggerEventKind::Exit][..]), (0.45, &[])] {
        let (mut scene, mut kinds) = (Scene::weightless(), Vec::new());
        scene.add(fixed(&ball(0.5), at(7.5, 0.0, 0.0)).trigger());
        let bullet = scene.add(bullet(0.02, at(0.0, offset, offset), v(300.0, 0.0, 0.0)));
        scene.watch(5, |scene| kinds.extend(scene.events().triggers.iter().map(|event| event.kind)));
        assert_eq!(kinds, expected);
        assert_eq!(scene.velocity(bullet), v(300.0, 0.0, 0.0));
    }
}

#[test]
fn a_bullet_bounces_several_times_in_a_step_and_loses_no_time() {
    let mut scene = Scene::weightless();
    for side in [-0.555, 0.555] {
        scene.add(fixed(&block(0.01, 4.0, 4.0), at(side, 0.0, 0.0)).material(0.0, 1.0));
    }
    let ball = scene.add(bullet(0.05, Position::ORIGIN, v(315.0, 0.0, 0.0)).material(0.0, 1.0).reporting());
    scene.run(1);
    // It covers 5.25 m in a gap that leaves its centre 1 m.
    assert_near(scene.position(ball).x, -0.25, 0.002);
    assert_near(scene.velocity(ball).x, -315.0, 0.01);
    let pushed = scene.events().contacts.iter().fold(0.0, |sum, event| sum + event.impulse.x.abs());
    assert_near(pushed / scene.body_mass(ball).unwrap().mass, 5.0 * 630.0, 0.5);
    scene.destroy_body(ball).unwrap();
    scene.run(1);
    assert!(scene.events().contacts.iter().map(|event| event.kind).eq([ContactEventKind::End; 2]));
}

#[test]
fn each_shot_of_a_volley_rebounds_as_it_would_alone() {
    let rng = &mut Rng::new(3);
    let shapes = [ball(0.05), block(0.1, 0.06, 0.2), Shape::capsule(0.03, 0.1).unwrap()];
    let shots: Vec<_> = (0..45)
        .map(|i| {
            let place = at(rng.range(1.0, 2.0).into(), 0.0, (20 * i) as f64 - 440.0);
            let velocity = v(rng.range(-300.0, -150.0), rng.range(-50.0, 50.0), rng.range(-50.0, 50.0));
            (&shapes[i % 3], place, velocity, rng.rotation(), [rng.range(0.0, 1.0), rng.range(0.0, 1.0)])
        })
        .collect();
    let fire = |chosen: std::ops::Range<usize>| {
        let mut scene = Scene::weightless();
        scene.add(fixed(&block(0.02, 40.0, 1000.0), Position::ORIGIN));
        let bodies: Vec<_> = (shots[chosen].iter())
            .map(|&(shape, place, velocity, rotation, [friction, restitution])| {
                let shot = dynamic(shape, place).turned(rotation).moving(velocity);
                scene.add(shot.material(friction, restitution).reporting())
            })
            .collect();
        scene.run(1);
        let reported = scene.events().contacts.iter().map(|event| event.impulse.x.abs()).sum::<f32>();
        (bodies.iter().map(|&body| scene.state(body)).collect::<Vec<_>>(), reported)
    };
    let ((together, reported), mut reported_alone) = (fire(0..shots.len()), 0.0);
    for (i, state) in together.into_iter().enumerate() {
        let (alone, reported) = fire(i..i + 1);
        assert!(state.pose.position.x > 0.0 && reported > 0.0, "shot {i}: {state:?}");
        // Beside a face's points, a lone point is regularised as they are: by 1e-4 of its impulse, in each impact.
        let differences = [
            state.pose.position.relative_to(alone[0].pose.position) * (1.0 / DT),
            state.linear_velocity - alone[0].linear_velocity,
            (state.angular_velocity - alone[0].angular_velocity) * 0.05,
        ];
        assert!(differences.iter().all(|it| it.length() < 1e-3 * 300.0), "shot {i}: {differences:?}");
        reported_alone += reported;
    }
    assert_near(reported / reported_alone, 1.0, 1e-3);
}

#[test]
fn a_bullet_that_is_knocked_aside_first_does_not_rebound_from_the_wall_ahead() {
    let mut scene = Scene::weightless();
    scene.add(fixed(&block(0.02, 1.0, 1.0), at(2.0, 0.0, 0.0)).reporting());
    let shots = [(0.0, 1.0), (1.0, -1.0)]
        .map(|(x, way)| scene.add(bullet(0.05, at(x, 0.0, 0.0), v(200.0 * way, 0.0, 0.0)).material(0.0, 0.0)));
    scene.watch(2, |scene| assert!(scene.events().contacts.is_empty()));
    assert_near(scene.position(shots[0]).x, 0.45, 0.005);
    assert_near(scene.velocity(shots[0]).x, 0.0, 0.01);
}

#[test]
fn a_bullet_wakes_what_it_hits_and_momentum_is_kept() {
    let mut scene = Scene::weightless();
    let plate =
        scene.add(dynamic(&block(0.02, 2.0, 2.0), at(4.0, 0.0, 0.0)).mass(10.0).with_body(|body| body.awake = false));
    let shot = scene.add(bullet(0.02, at(0.0, 0.3, 0.2), v(500.0, 0.0, 0.0)).mass(0.1).ccd(CcdMode::SweptAll));
    scene.run(1);
    assert!((scene.velocity(plate) * 10.0 + scene.velocity(shot) * 0.1 - v(50.0, 0.0, 0.0)).length() < 0.01);
    assert!(scene.position(shot).x < 4.2 && scene.position(plate).x > 4.01);
    assert!(scene.moved_bodies().any(|body| body == plate));
}

#[test]
fn each_mode_stops_what_it_says() {
    use CcdMode::*;
    for (mode, stops_at) in
        [(Discrete, [false; 2]), (SweptStatic, [true, false]), (SweptAll, [true; 2]), (Speculative, [true; 2])]
    {
        for (wall, stops) in [fixed, dynamic].into_iter().zip(stops_at) {
            let mut scene = Scene::weightless();
            scene.add(wall(&block(0.02, 4.0, 4.0), at(7.3, 0.0, 0.0)).ccd(Discrete));
            let shot = scene.add(bullet(0.02, Position::ORIGIN, v(200.0, 0.0, 0.0)).ccd(mode));
            scene.run(4);
            assert_eq!(scene.position(shot).x < 7.3, stops, "{mode:?}");
        }
    }
}

#[test]
fn no_spinning_shape_passes_any_kind_of_wall() {
    let upright = Quat::between(Vec3::Y, -Vec3::X);
    let slab = block(0.01, 60.0, 60.0);
    let walls = [
        fixed(&slab, Position::ORIGIN),
        fixed(&sheet(30.0), Position::ORIGIN),
        fixed(&Shape::plane().unwrap(), Position::ORIGIN).turned(upright),
        fixed(&Shape::compound(&[(slab.clone(), Transform::IDENTITY)]).unwrap(), Position::ORIGIN),
        kinematic(&slab, Position::ORIGIN).moving(v(-30.0, 0.0, 0.0)),
    ];
    let dumbbell = Shape::compound(&[-0.1, 0.1].map(|y| (ball(0.03), Transform::at(v(0.0, y, 0.0))))).unwrap();
    let hull = mixed_shapes()[3].scaled(Vec3::splat(0.1)).unwrap();
    let shots = [
        ball(0.02),
        block(0.04, 0.04, 0.4),
        Shape::capsule(0.02, 0.2).unwrap(),
        Shape::cylinder(0.05, 0.02).unwrap(),
        hull,
        dumbbell,
    ];
    for (kind, wall) in walls.into_iter().enumerate() {
        let (mut scene, mut rng) = (Scene::weightless(), Rng::new(kind as u64));
        let wall = scene.add(wall);
        let mut fire = |shape: &Shape| {
            let velocity = (Vec3::X + rng.in_cube(0.2)) * rng.range(30.0, 800.0);
            let shot =
                dynamic(shape, at(-6.0, 0.0, 0.0).offset(rng.in_cube(3.0))).turned(rng.rotation()).moving(velocity);
            scene.add(shot.spinning(rng.direction() * 30.0).with_collider(|collider| collider.filter.group = -1))
        };
        let mut fired: Vec<_> = shots.iter().cycle().take(120).map(&mut fire).collect();
        scene.watch(30, |scene| {
            // One that has skidded off the rim is no longer in front of anything.
            fired.retain(|&shot| scene.position(shot).y.abs().max(scene.position(shot).z.abs()) < 29.0);
            assert!(fired.iter().all(|&shot| scene.position(shot).x < scene.position(wall).x), "wall {kind}");
        });
    }
}

#[test]
fn a_pole_that_strikes_with_one_end_is_not_swung_through_a_mesh() {
    for (seed, rate) in [30.0, 50.0, 60.0].into_iter().enumerate() {
        let (mut scene, mut rng) = (Scene::weightless(), Rng::new(seed as u64));
        scene.add(fixed(&sheet(30.0), Position::ORIGIN));
        let mut throw = |_| {
            let (length, place) = (rng.range(0.1, 0.6), at(-2.0, 0.0, 0.0).offset(rng.in_cube(1.0)));
            let pole = dynamic(&block(length, 0.06 * length, 0.06 * length), place).turned(rng.rotation());
            let pole = pole.moving(Vec3::X * (length * rate * rng.range(0.4, 1.0))).spinning(rng.in_cube(60.0));
            scene.add(pole.with_collider(|collider| collider.filter.group = -1))
        };
        let poles: Vec<_> = (0..300).map(&mut throw).collect();
        (0..90).for_each(|_| scene.step(1.0 / rate).unwrap());
        assert_eq!(poles.iter().filter(|&&pole| scene.position(pole).x > 0.0).count(), 0, "at {rate} Hz");
    }
}

#[test]
fn a_bullet_is_stopped_by_a_distance_field() {
    let mut scene = Scene::weightless();
    let mesh = as_mesh(&block(0.3, 4.0, 4.0));
    scene.add(fixed(&mesh.distance_field(Some(0.05)).unwrap(), Position::ORIGIN));
    let shot = scene.add(bullet(0.02, at(-7.0, 0.1, 0.2), v(300.0, 0.0, 0.0)));
    scene.run(5);
    assert_near(scene.position(shot).x, -0.17, 0.02);
}

#[test]
fn a_ball_crushed_against_a_mesh_is_not_pressed_through_it() {
    let mut scene = Scene::weightless();
    scene.add(fixed(&sheet(5.0), Position::ORIGIN));
    let ball = scene.add(dynamic(&ball(0.5), at(-0.5, 0.3, 0.0)));
    scene.add(kinematic(&block(2.0, 4.0, 4.0), at(-2.0, 0.0, 0.0)).moving(v(1.0, 0.0, 0.0)));
    scene.watch(70, |scene| assert!(scene.position(ball).x < 0.0));
}

#[test]
fn a_heavy_block_that_is_flung_down_drives_no_small_thing_through_a_mesh() {
    for seed in 0..200 {
        let (mut scene, rng) = (Scene::empty(), &mut Rng::new(seed));
        scene.add(
            fixed(&sheet(50.0), Position::ORIGIN).turned(Quat::from_axis_angle(Vec3::Z, -core::f32::consts::FRAC_PI_2)),
        );
        let shapes = [ball(0.05), block(0.2, 0.06, 0.06), Shape::capsule(0.03, 0.07).unwrap()];
        let small = |i: usize| {
            let height = if i.is_multiple_of(2) { 0.1 } else { rng.range(0.2, 0.7) };
            let place = at((i % 4) as f64 * 0.3 - 0.45, height.into(), (i / 4) as f64 * 0.3 - 0.45);
            scene.add(dynamic(&shapes[i % 3], place).turned(rng.rotation()).mass(0.5))
        };
        let things: Vec<_> = (0..16).map(small).collect();
        scene.run([0, 90][rng.below(2)]);
        let velocity = rng.in_cube(10.0) - Vec3::Y * rng.range(30.0, 70.0);
        let hammer = dynamic(&block(1.2, 0.4, 1.2), at(0.0, 1.8, 0.0)).mass(rng.range(20.0, 500.0));
        scene.add(hammer.moving(velocity).spinning(rng.in_cube(8.0)));
        (0..6).for_each(|_| scene.step(1.0 / 30.0).unwrap());
        assert!(things.iter().all(|&thing| scene.position(thing).y > 0.0), "seed {seed}");
    }
}

#[test]
fn a_pole_that_touches_a_mesh_is_not_swung_through_it_in_any_mode() {
    let (wall, pole) = (sheet(50.0), block(0.04, 1.0, 0.04));
    for mode in [CcdMode::Discrete, CcdMode::SweptStatic, CcdMode::SweptAll, CcdMode::Speculative] {
        for seed in 0..100 {
            let (mut scene, rng) = (Scene::weightless(), &mut Rng::new(seed));
            scene.add(fixed(&wall, Position::ORIGIN));
            let tilt = rng.range(0.0, 0.8);
            let place = at((-0.002 - 0.5 * tilt.sin() - 0.02 * tilt.cos()).into(), 0.0, 0.0);
            let pole = dynamic(&pole, place).turned(Quat::from_axis_angle(Vec3::Z, tilt)).ccd(mode);
            let pole = scene.add(pole.moving(Vec3::X * rng.range(3.0, 30.0)));
            scene.run(1);
            assert!(scene.position(pole).x < 0.0, "{mode:?}, seed {seed}");
        }
    }
}

#[test]
fn a_stick_that_pivots_on_one_end_does_not_slap_through_a_thin_wall() {
    let (wall, stick) = (block(40.0, 40.0, 0.01), block(0.4, 0.04, 0.04));
    for seed in 0..600 {
        let (mut scene, rng) = (Scene::weightless(), &mut Rng::new(seed));
        let wall = if seed % 3 == 0 { fixed(&wall, Position::ORIGIN) } else { dynamic(&wall, Position::ORIGIN) };
        let wall = scene.add(wall);
        let (speed, tilt) = (rng.range(5.0, 40.0), rng.range(0.0, 0.4));
        let distance = 0.025 + 0.2 * tilt + rng.range(0.0, 0.005);
        let stick = dynamic(&stick, at(0.0, 0.0, (-distance).into())).turned(Quat::from_axis_angle(Vec3::Y, tilt));
        let stick = scene.add(stick.moving(Vec3::Z * speed).spinning(Vec3::Y * (-5.0 * speed * rng.range(0.0, 1.0))));
        scene.watch(4, |scene| assert!(scene.position(stick).z < scene.position(wall).z, "seed {seed}"));
    }
}

#[test]
fn no_slender_body_is_thrown_through_a_thin_wall_of_any_kind() {
    let (rod, disc) = (Shape::cylinder(0.015, 0.4).unwrap(), Shape::cylinder(0.2, 0.01).unwrap());
    let shapes = [block(0.03, 1.0, 0.03), block(0.02, 0.4, 0.3), Shape::capsule(0.015, 0.5).unwrap(), rod, disc];
    let (wide, door, mesh) = (block(0.01, 100.0, 100.0), block(0.01, 8.0, 8.0), sheet(50.0));
    for seed in 0..3000 {
        let (mut scene, rng) = (Scene::weightless(), &mut Rng::new(seed));
        let wall = scene.add(match seed % 6 {
            0 => fixed(&wide, Position::ORIGIN),
            1 => fixed(&mesh, Position::ORIGIN),
            2 => kinematic(&wide, Position::ORIGIN).moving(Vec3::X * -3.0),
            3 => dynamic(&wide, Position::ORIGIN),
            _ => dynamic(&door, Position::ORIGIN).mass(80.0),
        });
        if seed % 6 == 5 {
            let hinge = Pose::new(at(0.0, 4.0, 0.0), Quat::from_axis_angle(Vec3::Y, core::f32::consts::FRAC_PI_2));
            scene.join_with(JointKind::Hinge, [wall, WORLD], [hinge; 2], |_| {});
        }
        let (speed, dt) = (rng.range(10.0, 150.0), [1.0 / 30.0, 1.0 / 60.0][rng.below(2)]);
        let place = at((-0.53 - rng.range(0.0, speed * dt)).into(), 0.0, 0.0);
        let thing = dynamic(&shapes[rng.below(shapes.len())], place).turned(rng.rotation());
        let thing = thing.moving((Vec3::X + rng.in_cube(0.2)) * speed).spinning(rng.in_cube(40.0));
        let thing = scene.add(thing.material(0.6, rng.range(-2.0, 1.0).max(0.0)));
        for _ in 0..6 {
            scene.step(dt).unwrap();
            let wall = scene.state(wall).pose;
            let seen = wall.rotation.unrotate(scene.position(thing).relative_to(wall.position));
            if seen.length() > 3.4 {
                break;
            }
            assert!(seen.x < 0.0, "seed {seed}");
        }
    }
}

#[test]
fn a_plate_that_slides_out_along_a_whirling_sheet_stays_on_its_face() {
    let (sheet, plate) = (block(0.01, 6.0, 6.0), block(0.02, 0.4, 0.3));
    for seed in 0..60 {
        let (mut scene, rng) = (Scene::weightless(), &mut Rng::new(seed));
        let (spin, radius) = (Vec3::Z * rng.range(10.0, 35.0), rng.range(0.3, 1.0));
        let sheet = scene.add(dynamic(&sheet, Position::ORIGIN).mass([1.0, 1000.0][rng.below(2)]).spinning(spin));
        let velocity = spin.cross(Vec3::Y * radius) + Vec3::Y * rng.range(0.0, 25.0);
        let plate = scene.add(dynamic(&plate, at(-0.015, radius.into(), 0.0)).moving(velocity).spinning(spin));
        for _ in 0..10 {
            scene.run(1);
            let sheet = scene.state(sheet).pose;
            let seen = sheet.rotation.unrotate(scene.position(plate).relative_to(sheet.position));
            if seen.length() > 2.7 {
                break;
            }
            assert!(seen.x < -0.005, "seed {seed}: {}", seen.x);
        }
    }
}

#[test]
fn a_rod_that_a_door_sets_whirling_does_not_end_the_step_with_its_other_end_through() {
    let (door, rod) = (block(0.01, 8.0, 8.0), Shape::capsule(0.015, 0.4).unwrap());
    for seed in 0..300 {
        let (mut scene, rng) = (Scene::weightless(), &mut Rng::new(seed));
        let door = scene.add(dynamic(&door, Position::ORIGIN).mass(80.0));
        let hinge = Pose::new(at(0.0, 4.0, 0.0), Quat::from_axis_angle(Vec3::Y, core::f32::consts::FRAC_PI_2));
        scene.join_with(JointKind::Hinge, [door, WORLD], [hinge; 2], |_| {});
        let speed = rng.range(40.0, 180.0);
        let rod = dynamic(&rod, at((-0.42 - rng.range(0.0, speed / 60.0)).into(), 0.0, 0.0)).turned(rng.rotation());
        let rod = scene.add(rod.moving(Vec3::X * speed));
        scene.watch(2, |scene| {
            let (door, rod) = (scene.state(door).pose, scene.state(rod).pose);
            for end in [-0.4, 0.4].map(|along| rod.apply(Vec3::Y * along).relative_to(door.position)) {
                assert!(door.rotation.unrotate(end).x < 0.01, "seed {seed}: {}", door.rotation.unrotate(end).x);
            }
        });
    }
}

#[test]
fn a_smooth_rod_that_tumbles_into_a_wall_gets_no_spin_about_its_length() {
    let (wall, rod) = (block(40.0, 40.0, 0.01), Shape::capsule(0.015, 0.5).unwrap());
    let share_of_energy = |seed: u64| {
        let (mut scene, rng) = (Scene::weightless(), &mut Rng::new(seed));
        scene.add(fixed(&wall, Position::ORIGIN).material(0.0, 0.0));
        let (rotation, tumble) = (rng.rotation(), v(rng.range(-30.0, 30.0), 0.0, rng.range(-30.0, 30.0)));
        let rod = dynamic(&rod, at(0.0, 0.0, rng.range(-1.0, -0.6).into())).mass(1.0).material(0.0, 0.0);
        let rod = rod.turned(rotation).spinning(rotation.rotate(tumble));
        let rod = scene.add(rod.moving(Vec3::Z * rng.range(10.0, 40.0)));
        let before = scene.kinetic_energy(rod);
        scene.run(8);
        let state = scene.state(rod);
        let spin = state.pose.rotation.unrotate(state.angular_velocity).y;
        0.25 * (0.015 * spin) * (0.015 * spin) / before
    };
    (0..200).for_each(|seed| assert!(share_of_energy(seed) < 1e-3, "seed {seed}: {}", share_of_energy(seed)));
}

#[test]
fn a_fast_cube_slides_over_tiles_without_tripping() {
    let mut scene = Scene::empty();
    for i in 0..80 {
        scene.add(fixed(&cube(), at(f64::from(i), -0.5, 0.0)).material(0.0, 0.0));
    }
    let slider =
        scene.add(dynamic(&block(0.3, 0.3, 0.3), at(0.0, 0.15, 0.0)).moving(v(70.0, 0.0, 0.0)).material(0.0, 0.0));
    scene.watch(60, |scene| assert!(scene.velocity(slider).y.abs() < 0.05));
    assert_near(scene.velocity(slider).x, 70.0, 0.01);
}

#[test]
fn a_body_lands_with_the_same_energy_whether_or_not_it_is_swept() {
    let mut scene = Scene::empty();
    scene.add(ground().material(0.0, 1.0));
    let ball = scene.add(dynamic(&ball(0.05), at(0.0, 5.05, 0.0)).material(0.0, 1.0));
    scene.run(1200);
    let height = scene.position(ball).y as f32 - 0.05 + scene.velocity(ball).y.powi(2) / (2.0 * G);
    assert_near(height, 5.0, 0.1);
}
