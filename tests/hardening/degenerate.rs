//! Scenes that no one should make, but someone will. Each finishes or is refused within its memory budget.

use crate::heap::measure;
use crate::scene::*;
use keel::*;

const BUDGET: u64 = 128 << 20;

fn budgeted() -> Scene {
    Scene::empty().with(|settings| settings.memory_budget = BUDGET)
}

#[test]
fn five_thousand_bodies_at_one_point_are_refused_and_the_world_recovers() {
    let (mut scene, shape) = (budgeted(), cube());
    let bodies: Vec<_> = (0..5000).map(|_| scene.add(dynamic(&shape, at(0.0, 0.0, 0.0)))).collect();
    let before = scene.state_hash();
    let usage = measure(|| {
        let error = scene.step(DT).unwrap_err();
        assert!(error.kind() == ErrorKind::OutOfMemory && error.to_string().contains("memory_budget"), "{error}");
    });
    assert!(usage.peak < BUDGET as isize && scene.state_hash() == before, "{usage:?}");
    bodies[20..].iter().for_each(|&body| scene.destroy_body(body).unwrap());
    scene.run(10);
    scene.validate().unwrap();
}

#[test]
fn a_crowd_that_the_budget_just_allows_stays_within_it() {
    let (budget, shape) = (16 << 20, cube());
    let step = |count: usize| {
        let (mut scene, mut outcome) = (Scene::empty().with(|settings| settings.memory_budget = budget), Ok(()));
        (0..count).for_each(|_| _ = scene.add(dynamic(&shape, at(0.0, 0.0, 0.0))));
        let usage = measure(|| outcome = scene.step(DT));
        outcome.ok().map(|()| usage.peak)
    };
    let peak = (5..30).rev().find_map(|tens| step(10 * tens)).unwrap();
    assert!(peak <= budget as isize, "{peak} bytes");
}

#[test]
fn one_body_bears_ten_thousand() {
    let (mut scene, shape) = (budgeted(), ball(0.2));
    scene.add(ground());
    let tray = scene.add(dynamic(&block(60.0, 1.0, 60.0), at(0.0, 0.5, 0.0)));
    let place = |index: u32| at(0.55 * f64::from(index % 100) - 27.0, 1.2, 0.55 * f64::from(index / 100) - 27.0);
    let balls: Vec<_> = (0..10_000).map(|index| scene.add(dynamic(&shape, place(index)))).collect();
    assert!(measure(|| scene.run(10)).peak < BUDGET as isize);
    assert_near(scene.position(tray).y, 0.5, 0.01);
    balls.iter().for_each(|&ball| assert_near(scene.position(ball).y, 1.2, 0.01));
}

#[test]
fn a_millimetre_body_rests_on_one_of_ten_kilometres() {
    for shape in [ball(0.0005), block(0.001, 0.001, 0.001)] {
        let mut scene = budgeted();
        scene.add(fixed(&Shape::plane().unwrap(), at(0.0, -10.0, 0.0)));
        let slab = scene.add(dynamic(&block(1e4, 10.0, 1e4), at(0.0, -5.0, 0.0)));
        let speck = scene.add(dynamic(&shape, at(3000.0, 0.01, -2000.0)));
        scene.run(120);
        scene.validate().unwrap();
        assert_near(scene.position(speck).y - scene.position(slab).y, 5.0005, 0.005);
    }
}

#[test]
fn a_mesh_may_have_unused_vertices_far_from_its_triangles() {
    let vertices = [Vec3::ZERO, v(1e6, -1e6, 1.0)];
    assert_eq!(Shape::mesh(&vertices, &[[0, 0, 0]]).unwrap_err().kind(), ErrorKind::InvalidArgument);
}
