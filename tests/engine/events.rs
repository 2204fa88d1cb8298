//! Contact, trigger and sleep events.

use crate::scene::*;
use crate::testing::Rng;
use keel::*;
use std::collections::BTreeSet;

fn trigger_kinds(scene: &mut Scene, steps: usize) -> Vec<TriggerEventKind> {
    let mut kinds = Vec::new();
    scene.watch(steps, |scene| kinds.extend(scene.events().triggers.iter().map(|event| event.kind)));
    kinds
}

#[test]
fn the_reported_impulse_is_the_weight_times_the_step_for_any_number_of_substeps() {
    for substeps in [1, 4, 8] {
        let mut scene = Scene::with_ground().sleepless().with(|settings| settings.substeps = substeps);
        let stays = |thing: Thing| thing.mass(10.0).with_collider(|collider| collider.stay_events = true);
        let [_, upper] = [0.5, 1.5].map(|y| scene.add(stays(dynamic(&cube(), at(0.0, y, 0.0)))));
        scene.run(300);
        assert_eq!(scene.events().contacts.len(), 2);
        for event in &scene.events().contacts {
            let expected = if event.sides.iter().any(|side| side.body == upper) { 1.635 } else { 3.270 };
            assert_eq!((event.kind, event.points.len()), (ContactEventKind::Stay, 4));
            assert_near(event.impulse.dot(event.normal), expected, 0.01 * expected);
        }
    }
}

#[test]
fn a_landing_reports_its_speed_and_the_impulse_that_stopped_it() {
    let mut scene = Scene::weightless();
    scene.add(ground());
    let ball = scene.add(dynamic(&ball(0.5), at(0.0, 1.0, 0.0)).mass(2.0).moving(v(0.0, -3.0, 0.0)).reporting());
    let mut begins = Vec::new();
    scene.watch(30, |scene| {
        begins.extend(scene.events().contacts.iter().filter(|event| event.kind == ContactEventKind::Begin).cloned())
    });
    assert_eq!((begins.len(), begins[0].sides[0].body), (1, ball));
    assert_near(begins[0].approach_speed, 3.0, 1e-3);
    assert_near(begins[0].impulse.y, -6.0, 0.05);
}

#[test]
fn a_force_threshold_is_reported_when_passed_and_when_left() {
    let (mut scene, mut kinds) = (Scene::with_ground().sleepless(), Vec::new());
    let cube = scene
        .add(dynamic(&cube(), at(0.0, 0.5, 0.0)).mass(10.0).with_collider(|collider| collider.force_threshold = 150.0));
    for step in 0..90 {
        if (30..60).contains(&step) {
            scene.apply_force(cube, v(0.0, -100.0, 0.0), None, ForceMode::Force).unwrap();
        }
        scene.watch(1, |scene| kinds.extend(scene.events().contacts.iter().map(|event| (step, event.kind))));
    }
    assert_eq!(kinds, [(30, ContactEventKind::ForceAbove), (60, ContactEventKind::ForceBelow)]);
}

#[test]
fn sleeping_and_waking_in_a_trigger_gives_no_events() {
    let mut scene = Scene::with_ground();
    let trigger = scene.add(fixed(&block(4.0, 4.0, 4.0), at(0.0, 2.0, 0.0)).trigger());
    let first = scene.add(dynamic(&cube(), at(0.0, 6.0, 0.0)));
    assert_eq!(trigger_kinds(&mut scene, 180), [TriggerEventKind::Enter]);
    assert!(!scene.awake(first));
    scene.add(dynamic(&cube(), at(20.0, 2.0, 0.0)));
    assert_eq!(trigger_kinds(&mut scene, 60), []);
    scene.set_awake(first, true).unwrap();
    assert_eq!(trigger_kinds(&mut scene, 60), []);
    assert!(scene.overlaps_of(scene.collider_on(trigger)).unwrap().eq([scene.collider_on(first)]));
}

#[test]
fn destroying_or_disabling_either_side_gives_the_exit() {
    let mut scene = Scene::weightless();
    let trigger = scene.add(fixed(&block(10.0, 4.0, 4.0), Position::ORIGIN).trigger());
    let bodies = [1, 2, 3]
        .map(|i| scene.add(dynamic(&cube(), at(2.0 * i as f64 - 4.0, 0.0, 0.0)).with_body(|body| body.user_data = i)));
    assert_eq!(trigger_kinds(&mut scene, 60), [TriggerEventKind::Enter; 3]);
    for (i, body) in bodies.into_iter().enumerate() {
        match i {
            0 => scene.destroy_body(body).unwrap(),
            1 => scene.edit_body(body, |def| def.enabled = false),
            _ => scene.destroy_body(trigger).unwrap(),
        }
        assert_eq!(trigger_kinds(&mut scene, 1), [TriggerEventKind::Exit]);
        let event = scene.events().triggers[0];
        assert_eq!((event.trigger.body, event.other.body, event.other.body_user_data), (trigger, body, i as u64 + 1));
    }
}

#[test]
fn triggers_and_contacts_follow_unitys_matrix() {
    let kinds = [fixed, kinematic, dynamic];
    for (a, b, triggers) in (0..3).flat_map(|a| (0..3).flat_map(move |b| (0..3).map(move |triggers| (a, b, triggers))))
    {
        let mut scene = Scene::weightless();
        for (side, kind) in [a, b].into_iter().enumerate() {
            let thing = kinds[kind](&cube(), at(0.999 * side as f64, 0.0, 0.0)).reporting();
            scene.add(if side < triggers { thing.trigger() } else { thing });
        }
        scene.run(1);
        assert_eq!(scene.events().triggers.len(), usize::from(triggers > 0 && a + b > 0));
        assert_eq!(scene.events().contacts.len(), usize::from(triggers == 0 && (a == 2 || b == 2)));
    }
}

#[test]
fn a_body_reports_falling_asleep_and_waking() {
    let (mut scene, mut kinds) = (Scene::with_ground(), Vec::new());
    let cube = scene.add(dynamic(&cube(), at(0.0, 0.5, 0.0)));
    scene.watch(60, |scene| kinds.extend(scene.events().bodies.iter().map(|event| (event.body, event.kind))));
    scene.add(dynamic(&ball(0.2), at(0.0, 2.0, 0.0)));
    scene.watch(40, |scene| kinds.extend(scene.events().bodies.iter().map(|event| (event.body, event.kind))));
    assert_eq!(kinds, [(cube, BodyEventKind::Sleep), (cube, BodyEventKind::Wake)]);
}

fn edit_at_random(scene: &mut Scene, rng: &mut Rng) {
    let bodies: Vec<_> = scene.bodies().collect();
    if bodies.len() < 12 || rng.chance(0.1) {
        let mut thing =
            [fixed, kinematic, dynamic, dynamic][rng.below(4)](&ball(rng.range(0.1, 1.0)), rng.in_cube(2.0).to_f64());
        thing.collider.is_trigger = rng.chance(0.4);
        scene.add(thing.reporting().moving(rng.in_cube(2.0)).ccd(CcdMode::SweptAll));
        return;
    }
    let (body, other) = (bodies[rng.below(bodies.len())], bodies[rng.below(bodies.len())]);
    match rng.below(10) {
        0 => scene.destroy_body(body).unwrap(),
        1 => scene.edit_body(body, |def| def.enabled = !def.enabled),
        2 => scene.edit_body(body, |def| {
            def.body_type = [BodyType::Static, BodyType::Kinematic, BodyType::Dynamic][rng.below(3)]
        }),
        3 => scene.edit_body(body, |def| def.state.linear_velocity = rng.in_cube(60.0)),
        4 => scene.edit_collider(body, |def| def.is_trigger = !def.is_trigger),
        5 => scene.edit_collider(body, |def| def.filter.group = -(rng.below(2) as i32)),
        6 => scene.set_awake(body, rng.chance(0.3)).unwrap(),
        7 if body != other => {
            let (a, b) = (scene.collider_on(body), scene.collider_on(other));
            scene.set_pair_ignored(a, b, rng.chance(0.5)).unwrap();
        }
        _ => scene.edit_body(body, |def| {
            def.state = BodyState { pose: Pose::at(rng.in_cube(2.0).to_f64()), ..Default::default() }
        }),
    }
}

/// Whether two balls are a trigger pair or a solid one, if they meet at all, and the gap between them.
fn truth(scene: &Scene, pair: [ColliderId; 2]) -> Option<(bool, f64)> {
    let [a, b] = pair.map(|collider| scene.collider(collider).unwrap());
    let bodies = pair.map(|collider| scene.body(scene.collider_body(collider).unwrap()).unwrap());
    let is_trigger = a.is_trigger || b.is_trigger;
    let counts =
        |body: &BodyDef| body.body_type == BodyType::Dynamic || (is_trigger && body.body_type == BodyType::Kinematic);
    let is_filtered = a.filter.group + b.filter.group == -2 || scene.is_pair_ignored(pair[0], pair[1]).unwrap();
    let radii: f32 = pair.iter().map(|&collider| scene.collider_shape(collider).unwrap().bounds().max.x).sum();
    let gap = (bodies[0].state.pose.position - bodies[1].state.pose.position).length() - f64::from(radii);
    (bodies.iter().all(|body| body.enabled) && bodies.iter().any(counts) && !is_filtered).then_some((is_trigger, gap))
}

#[test]
fn under_random_edits_every_begin_has_one_end_and_the_open_set_is_the_true_one() {
    for seed in 0..20 {
        let (mut scene, mut rng, mut open) = (Scene::weightless(), Rng::new(seed), BTreeSet::new());
        for step in 0..300 {
            (0..rng.below(3)).for_each(|_| edit_at_random(&mut scene, &mut rng));
            scene.run(1);
            let triggers = scene
                .events()
                .triggers
                .iter()
                .map(|event| (true, [event.trigger, event.other], event.kind == TriggerEventKind::Enter));
            let contacts =
                scene.events().contacts.iter().map(|event| (false, event.sides, event.kind == ContactEventKind::Begin));
            for (is_trigger, [a, b], opens) in triggers.chain(contacts) {
                let key = (is_trigger, [a.collider.min(b.collider), a.collider.max(b.collider)]);
                assert!(if opens { open.insert(key) } else { open.remove(&key) }, "seed {seed}, step {step}");
            }
            let colliders: BTreeSet<_> = scene.bodies().map(|body| scene.collider_on(body)).collect();
            assert!(
                open.iter().all(|&(is_trigger, pair)| truth(&scene, pair).is_some_and(|truth| truth.0 == is_trigger))
            );
            for pair in colliders.iter().flat_map(|&a| colliders.range(..a).map(move |&b| [b, a])) {
                if let Some((true, gap)) = truth(&scene, pair).filter(|truth| truth.1.abs() > 1e-4) {
                    assert_eq!(open.contains(&(true, pair)), gap < 0.0, "seed {seed}, step {step}, gap {gap}");
                }
            }
        }
        // Contacts are found at the start of a step, so they are compared with the truth once nothing moves.
        let bodies: Vec<_> = scene.bodies().collect();
        for &body in &bodies {
            scene.edit_body(body, |def| {
                def.locks = AxisLocks { linear: [true; 3], angular: [true; 3] };
                def.state = BodyState { pose: def.state.pose, ..Default::default() };
            });
        }
        scene.run(1);
        for event in &scene.events().contacts {
            let pair = event.sides.map(|side| side.collider);
            let key = (false, [pair[0].min(pair[1]), pair[0].max(pair[1])]);
            assert!(if event.kind == ContactEventKind::Begin { open.insert(key) } else { open.remove(&key) });
        }
        let colliders: BTreeSet<_> = bodies.iter().map(|&body| scene.collider_on(body)).collect();
        for pair in colliders.iter().flat_map(|&a| colliders.range(..a).map(move |&b| [b, a])) {
            if let Some((false, gap)) = truth(&scene, pair).filter(|truth| !(0.0..0.011).contains(&truth.1)) {
                assert_eq!(open.contains(&(false, pair)), gap < 0.0, "seed {seed}, gap {gap}");
            }
        }
    }
}
