//! What meets what, and the two callbacks.

use crate::scene::*;
use keel::*;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

/// A cube asleep on a static shelf 5 m up.
fn cube_on_a_shelf() -> (Scene, BodyId, BodyId) {
    let mut scene = Scene::empty();
    let shelf = scene.add(fixed(&block(4.0, 0.2, 4.0), at(0.0, 4.9, 0.0)).with_collider(|def| def.filter.layer = 63));
    let cube = scene.add(dynamic(&cube(), at(0.0, 5.5, 0.0)));
    scene.run(60);
    assert!(!scene.awake(cube));
    (scene, shelf, cube)
}

#[test]
fn a_sleeping_cube_falls_however_its_shelf_is_taken_away() {
    let ways: [fn(&mut Scene, BodyId, BodyId); 11] = [
        |scene, shelf, _| scene.destroy_body(shelf).unwrap(),
        |scene, shelf, _| {
            let collider = scene.collider_on(shelf);
            scene.destroy_collider(collider).unwrap()
        },
        |scene, shelf, _| scene.edit_body(shelf, |def| def.state.pose.position.x += 50.0),
        |scene, shelf, _| scene.edit_body(shelf, |def| def.enabled = false),
        |scene, shelf, _| scene.edit_body(shelf, |def| def.body_type = BodyType::Dynamic),
        |scene, shelf, _| scene.edit_collider(shelf, |def| def.is_trigger = true),
        |scene, shelf, _| scene.edit_collider(shelf, |def| def.filter.exclude_layers = 1),
        |scene, shelf, _| scene.edit_collider(shelf, |def| def.transform.translation.z = 9.0),
        |scene, _, _| scene.set_layer_mask(0, 1).unwrap(),
        |scene, shelf, cube| {
            let [a, b] = [shelf, cube].map(|body| scene.collider_on(body));
            scene.set_pair_ignored(a, b, true).unwrap()
        },
        |scene, _, _| scene.set_filter_shader(Some(Arc::new(|_, _| FilterVerdict::Suppress))),
    ];
    for (way, take_away) in ways.into_iter().enumerate() {
        let (mut scene, shelf, cube) = cube_on_a_shelf();
        take_away(&mut scene, shelf, cube);
        scene.run(1);
        assert!(scene.awake(cube), "way {way}");
        scene.run(29);
        assert_near(5.5 - scene.position(cube).y, 1.226, 0.05);
    }
}

#[test]
fn groups_beat_masks_and_masks_beat_the_matrix() {
    // The group of both, the cube's inclusions and exclusions, whether the matrix allows it, and whether they meet.
    let shelf_layer = 1 << 63;
    for (group, include, exclude, allowed, meets) in [
        (0, 0, 0, false, false),
        (0, shelf_layer, 0, false, true),
        (0, shelf_layer, shelf_layer, true, false),
        (7, 0, shelf_layer, false, true),
        (-7, shelf_layer, 0, true, false),
    ] {
        let (mut scene, shelf, cube) = cube_on_a_shelf();
        scene.set_layer_mask(63, if allowed { !0 } else { 0 }).unwrap();
        scene.edit_collider(shelf, |def| def.filter.group = group);
        scene.edit_collider(cube, |def| {
            (def.filter.group, def.filter.include_layers, def.filter.exclude_layers) = (group, include, exclude)
        });
        scene.run(30);
        assert_eq!(scene.position(cube).y > 5.49, meets);
    }
}

#[test]
fn the_shader_runs_when_a_pair_appears_or_its_data_changes() {
    for (refusal, lifts) in [(FilterVerdict::Suppress, true), (FilterVerdict::Kill, false)] {
        let (mut scene, calls) = (Scene::weightless().sleepless(), Arc::new(AtomicUsize::new(0)));
        let counted = calls.clone();
        scene.set_filter_shader(Some(Arc::new(move |[a, b], flags| {
            counted.fetch_add(1, Relaxed);
            if a.data[3] + b.data[3] == 0 { refusal } else { FilterVerdict::Keep(flags) }
        })));
        scene.add(ground());
        let cube = scene.add(dynamic(&cube(), at(0.0, 0.3, 0.0)));
        scene.run(30);
        assert_eq!((calls.load(Relaxed), scene.position(cube).y), (1, 0.3));
        scene.edit_collider(cube, |def| def.filter.data[3] = 1);
        scene.run(30);
        assert_eq!((calls.load(Relaxed), scene.position(cube).y > 0.49), (1 + usize::from(lifts), lifts));
    }
}

#[test]
fn a_pair_that_only_reports_passes_through_and_says_so() {
    for speed in [3.0, 300.0] {
        let (mut scene, mut kinds) = (Scene::weightless(), Vec::new());
        scene.set_filter_shader(Some(Arc::new(|_, _| FilterVerdict::Keep(PairFlags::REPORT | PairFlags::SWEEP))));
        scene.add(fixed(&block(0.1, 2.0, 2.0), Position::ORIGIN));
        let ball = scene.add(dynamic(&ball(0.2), at(-1.0, 0.0, 0.0)).moving(v(speed, 0.0, 0.0)));
        scene.watch(60, |scene| kinds.extend(scene.events().contacts.iter().map(|event| event.kind)));
        assert_eq!(
            (scene.velocity(ball).x, &kinds[..]),
            (speed, &[ContactEventKind::Begin, ContactEventKind::End][..])
        );
    }
}

fn modified(thing: Thing) -> Thing {
    thing.with_collider(|def| def.modify_contacts = true)
}

#[test]
fn a_one_way_platform_lets_slow_and_fast_bodies_up_and_then_holds_them() {
    for (radius, speed) in [(0.5, 8.0), (0.05, 25.0)] {
        let mut scene = Scene::empty();
        scene.add(modified(fixed(&block(4.0, 0.1, 4.0), at(0.0, -0.05, 0.0))));
        let ball = scene.add(dynamic(&ball(radius), at(0.0, -1.0, 0.0)).moving(v(0.0, speed, 0.0)));
        scene.set_contact_modifier(Some(Arc::new(move |edit| {
            let up = if edit.bodies[0] == ball { -1.0 } else { 1.0 };
            let holds = up * edit.normal.y > 0.5 && up * edit.relative_velocity.y < 0.5;
            edit.points_mut().iter_mut().for_each(|point| point.enabled = holds);
        })));
        scene.run(420);
        assert_near(scene.position(ball).y, radius, 0.005);
    }
}

#[test]
fn the_modifier_drives_and_limits_contacts_and_stays_on_the_calling_thread() {
    let (mut scene, threads) = (Scene::running_on(Backend::best(), 4), Arc::new(Mutex::new(Vec::new())));
    scene.add(modified(ground()));
    let cubes: Vec<_> =
        (0..200).map(|i| scene.add(dynamic(&cube(), at(0.0, 0.5, 1.5 * f64::from(i) - 150.0)).mass(1.0))).collect();
    let (seen, sinker) = (threads.clone(), cubes[0]);
    scene.set_contact_modifier(Some(Arc::new(move |edit| {
        seen.lock().unwrap().push(std::thread::current().id());
        (edit.target_velocity, edit.restitution) = (v(-1.0, 0.0, 0.0), f32::NAN);
        if edit.bodies[0] == sinker {
            (edit.max_impulse, edit.target_velocity) = (0.5 * G * DT / 4.0, Vec3::ZERO);
        }
    })));
    scene.run(20);
    assert_near(scene.velocity(cubes[1]).x, 1.0, 0.01);
    assert_near(scene.velocity(sinker).y, -0.5 * G * 20.0 * DT, 0.02);
    assert!(threads.lock().unwrap().iter().all(|&thread| thread == std::thread::current().id()));
}
