//! A step has its memory before anything moves, and a world can say what it holds, reserve it, and give it back.

use crate::fair::{Fair, level};
use crate::heap::{Refusal, measure, refusing};
use crate::scene::*;
use crate::testing::Rng;
use keel::*;

#[test]
fn a_world_goes_on_to_the_same_hash_whichever_allocation_of_a_step_fails() {
    let level = level(10);
    for before in [0, 1] {
        let start = || {
            let mut fair = Fair::new(Scene::empty(), &level, 12);
            (0..before).for_each(|_| fair.play());
            fair
        };
        let finish = |fair: &mut Fair| {
            fair.play();
            fair.scene.state_hash()
        };
        let (mut fair, mut refusals) = (start(), 0);
        let allocations = measure(|| fair.scene.run(1)).allocations;
        let expected = finish(&mut fair);
        for refusal in (0..allocations).flat_map(|number| [Refusal::Only(number), Refusal::From(number)]) {
            let mut fair = start();
            let hash = fair.scene.state_hash();
            if let Err(error) = refusing(refusal, || fair.scene.step(DT)) {
                assert_eq!((error.kind(), fair.scene.state_hash()), (ErrorKind::OutOfMemory, hash), "{refusal:?}");
                refusals += 1;
                fair.scene.run(1);
            }
            assert_eq!(finish(&mut fair), expected, "{refusal:?}");
        }
        assert!(allocations > 10 && (refusals > 0 || before > 0), "{refusals} refusals of {allocations}");
    }
}

/// All in one place, as when a pool forgets to place them.
fn crowd(shape: &Shape, count: usize) -> Scene {
    let (mut scene, mut rng) = (Scene::empty(), Rng::new(1));
    scene.add(fixed(&level(40), at(0.0, 0.0, 0.0)));
    (0..count).for_each(|_| _ = scene.add(dynamic(shape, at(0.0, 0.3, 0.0)).turned(rng.rotation()).reporting()));
    scene
}

fn burr(spikes: usize) -> Shape {
    let mut rng = Rng::new(2);
    let spikes: Vec<_> =
        (0..spikes).map(|_| (block(1.0, 0.1, 0.1), Transform::new(rng.in_cube(0.2), rng.rotation()))).collect();
    Shape::compound(&spikes).unwrap()
}

fn loaded_raft() -> Scene {
    let mut scene = Scene::with_ground();
    scene.add(dynamic(&block(40.0, 1.0, 40.0), at(0.0, 0.5, 0.0)));
    (0..400)
        .for_each(|i| _ = scene.add(dynamic(&cube(), at(f64::from(i % 20 * 2 - 19), 1.6, f64::from(i / 20 * 2 - 19)))));
    scene
}

fn hard_scenes() -> [Scene; 5] {
    let fair = Fair::new(Scene::empty(), &level(40), 300).scene;
    [fair, crowd(&cube(), 100), crowd(&burr(8), 20), crowd(&burr(40), 4), loaded_raft()]
}

/// If the spare ran out, the process would abort.
#[test]
fn what_a_step_sets_aside_is_enough_when_the_system_gives_nothing_more() {
    for (mut starved, mut fed) in hard_scenes().into_iter().zip(hard_scenes()) {
        for _ in 0..12 {
            refusing(Refusal::AllButSpares, || starved.step(DT)).and(fed.step(DT)).unwrap();
        }
        assert_eq!(starved.state_hash(), fed.state_hash());
    }
}

#[test]
fn a_world_stays_within_its_budget_or_refuses_the_step() {
    for (number, mut scene) in hard_scenes().into_iter().enumerate() {
        let (mut budget, hash) = (1 << 20, scene.state_hash());
        loop {
            scene = scene.with(|settings| settings.memory_budget = budget);
            let Err(error) = scene.step(DT) else { break };
            assert!(error.to_string().contains("memory_budget") && scene.state_hash() == hash, "{error}");
            budget += budget / 4;
        }
        for _ in 0..12 {
            assert!(scene.memory().total() as u64 <= budget, "scene {number}: {:?} of {budget}", scene.memory());
            _ = scene.step(DT);
        }
    }
}

#[test]
fn a_world_knows_what_it_holds() {
    let (level, mut fair) = (level(40), None);
    let held = measure(|| {
        let fair = fair.insert(Fair::new(Scene::empty(), &level, 800));
        (0..30).for_each(|_| fair.play());
    });
    let memory = fair.unwrap().scene.memory();
    let [counted, taken] = [memory.total(), held.held as usize].map(|bytes| (bytes - memory.spare) as f32);
    // The rest is the shapes'.
    assert!((0.95..=1.0).contains(&(counted / taken)), "{memory:?}, {held:?}");
}

#[test]
fn after_reserving_no_step_allocates() {
    let (mut scene, mut capacities) = (Scene::empty(), Capacities::default());
    (capacities.bodies, capacities.colliders, capacities.moving_colliders) = (400, 400, 350);
    (capacities.joints, capacities.pairs) = (12, 3000);
    scene.reserve(&capacities).unwrap();
    let [mut reserved, mut plain] = [scene, Scene::empty()].map(|scene| Fair::new(scene, &level(40), 300).scene);
    assert_eq!(measure(|| reserved.run(200)).allocations, 0);
    plain.run(200);
    assert_eq!(reserved.state_hash(), plain.state_hash());
}

#[test]
fn memory_goes_back_when_a_world_empties_and_no_result_changes() {
    let (level, mut capacities) = (level(40), Capacities::default());
    capacities.bodies = 1;
    let [mut trimmed, mut kept] = [(); 2].map(|()| Fair::new(Scene::empty(), &level, 900));
    kept.scene.reserve(&capacities).unwrap();
    for fair in [&mut trimmed, &mut kept] {
        (0..40).for_each(|_| fair.play());
    }
    let full = trimmed.scene.memory().total();
    for fair in [&mut trimmed, &mut kept] {
        fair.bodies[20..].iter().for_each(|&body| fair.scene.destroy_body(body).unwrap());
        (0..40).for_each(|_| fair.play());
        fair.scene.add(dynamic(&cube(), at(0.0, 3.0, 0.0)));
        fair.play();
        fair.scene.validate().unwrap();
    }
    let [a, b] = [&trimmed, &kept].map(|fair| fair.scene.to_bytes(ShapeStorage::Named).unwrap());
    assert_eq!(first_difference(&a, &b).unwrap(), None);
    assert!(trimmed.scene.memory().total() < full / 5, "{:?} of {full}", trimmed.scene.memory());

    let mut scene = trimmed.scene;
    scene.destroy_character(trimmed.walker).unwrap();
    scene.bodies().collect::<Vec<_>>().into_iter().for_each(|body| scene.destroy_body(body).unwrap());
    assert!(scene.memory().total() < 32 << 10, "{:?}", scene.memory());
}

#[test]
fn a_step_at_its_least_budget_survives_an_allocator_that_stops_giving() {
    let start = |budget| crowd(&cube(), 40).with(|settings| settings.memory_budget = budget);
    let budgets = std::iter::successors(Some(1u64 << 20), |budget| Some(budget + budget / 32));
    let least = budgets.into_iter().find(|&budget| start(budget).step(DT).is_ok()).unwrap();
    let mut fed = start(least);
    for number in (0..measure(|| fed.run(1)).allocations).step_by(4) {
        let mut starved = start(least);
        if refusing(Refusal::From(number), || starved.step(DT)).is_ok() {
            assert_eq!(starved.state_hash(), fed.state_hash());
        }
    }
}

#[test]
fn a_step_that_gives_memory_back_survives_any_refusal() {
    let emptied = || {
        let mut scene = Scene::with_ground();
        let bodies: Vec<_> = (0..40).map(|i| scene.add(dynamic(&cube(), at(f64::from(i) * 0.01, 0.5, 0.0)))).collect();
        scene.run(1);
        for (place, &body) in (0..).zip(&bodies) {
            scene.edit_body(body, |def| def.state.pose.position = at(3.0 * f64::from(place) - 60.0, 0.5, 0.0));
        }
        scene.run(1);
        scene
    };
    let mut fed = emptied();
    let full = fed.memory().step;
    for number in 0..measure(|| fed.run(1)).allocations.min(30) {
        for refusal in [Refusal::Only(number), Refusal::From(number)] {
            let mut starved = emptied();
            refusing(refusal, || starved.step(DT)).or_else(|_| starved.step(DT)).unwrap();
            assert_eq!(starved.state_hash(), fed.state_hash());
        }
    }
    assert!(fed.memory().step < full / 2, "{:?} from {full}", fed.memory());
}

#[test]
fn a_reserve_that_is_refused_or_outgrown_keeps_a_world_within_its_budget() {
    const BUDGET: usize = 24 << 20;
    let (mut scene, mut capacities) =
        (crowd(&cube(), 0).with(|it| it.memory_budget = BUDGET as u64), Capacities::default());
    (capacities.bodies, capacities.colliders) = (100_000, 100_000);
    let before = scene.memory();
    assert_eq!(scene.reserve(&capacities).unwrap_err().kind(), ErrorKind::OutOfMemory);
    assert_eq!(scene.memory(), before);

    (capacities.bodies, capacities.colliders) = (400, 400);
    let held = measure(|| {
        scene.reserve(&capacities).unwrap();
        (0..300).for_each(|i| _ = scene.add(dynamic(&cube(), at(0.0, 2.0 + 1.1 * f64::from(i), 0.0))));
        scene.run(40);
    });
    assert!(held.held as usize <= BUDGET, "{held:?}");
}

#[test]
fn a_view_shrinks_with_its_world() {
    let mut scene = Scene::empty();
    let bodies: Vec<_> = (0..5000).map(|i| scene.add(fixed(&cube(), at(f64::from(i), 0.0, 0.0)))).collect();
    let mut view = None;
    let full = measure(|| view = scene.view().ok()).held;
    scene.unload_bodies(&bodies).unwrap();
    let change = measure(|| scene.update_view(view.as_mut().unwrap()).unwrap()).held;
    assert!(full + change < full / 10, "{full} and {change}");
}
