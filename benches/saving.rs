//! The time to write and read a large mesh beside that of cooking it, and a heap of 10,000 bodies beside that of a step.
#![allow(missing_docs, clippy::disallowed_methods)]

#[path = "../tests/engine/scene.rs"]
mod scene;
#[path = "../src/testing.rs"]
mod testing;

use keel::{Backend, Quat, Shape, ShapeStorage, Snapshot, Vec3};
use scene::*;
use std::time::Instant;

/// In milliseconds. It is the least, since other programs only ever add to a time.
fn timed<T>(rounds: usize, mut action: impl FnMut() -> keel::Result<T>) -> (f64, T) {
    let runs =
        (0..rounds).map(|_| (Instant::now(), action().unwrap())).map(|(start, result)| (start.elapsed(), result));
    runs.min_by_key(|run| run.0).map(|(time, result)| (time.as_secs_f64() * 1e3, result)).unwrap()
}

fn mesh() {
    const SIDE: u32 = 708;
    let height = |x: f32, z: f32| 3.0 * (0.05 * x).sin() * (0.07 * z).cos();
    let vertices: Vec<Vec3> = (0..SIDE * SIDE)
        .map(|index| [index % SIDE, index / SIDE].map(|it| it as f32))
        .map(|[x, z]| v(x, height(x, z), z))
        .collect();
    let corners = (0..SIDE * (SIDE - 1)).filter(|index| index % SIDE < SIDE - 1);
    let triangles: Vec<_> =
        corners.flat_map(|at| [[at, at + SIDE, at + SIDE + 1], [at, at + SIDE + 1, at + 1]]).collect();
    let (cook, shape) = timed(3, || Shape::mesh(&vertices, &triangles));
    let (write, bytes) = timed(3, || shape.to_bytes());
    let (load, _) = timed(5, || Shape::from_bytes(&bytes));
    println!(
        "{} triangles, {:.1} MB: cook {cook:.0} ms, write {write:.1}, load {load:.1}",
        triangles.len(),
        bytes.len() as f64 / 1e6
    );
    println!("  loading is {:.1} times as fast as cooking", cook / load);
}

fn heap() {
    let (mut scene, mut copy, shapes) = (Scene::with_ground().sleepless(), Scene::empty(), mixed_shapes());
    for index in 0..10_000 {
        let [x, z, y] = [index % 40, index / 40 % 25, index / 1000].map(|at| 1.3 * at as f64);
        scene.add(dynamic(&shapes[index * 7 / 3 % shapes.len()], at(x, y + 0.65, z)));
    }
    scene.run(120);
    let (step, ()) = timed(10, || scene.step(DT));
    let (write, bytes) = timed(10, || scene.to_bytes(ShapeStorage::Held));
    let (read, ()) = timed(10, || copy.load(&bytes, &[]));
    println!("a heap of 10,000, {:.1} MB: step {step:.1} ms", bytes.len() as f64 / 1e6);
    println!("  write {:.2} steps, read {:.2}", write / step, read / step);
}

fn delta() {
    let (mut scene, shape, [mut before, mut after]) = (Scene::with_ground(), cube(), [(); 2].map(|()| Snapshot::new()));
    let place = |index: u32| at(f64::from(index % 100) * 2.0 - 100.0, 0.5, f64::from(index / 100) * 2.0 - 100.0);
    let cubes: Vec<_> = (0..10_000).map(|index| scene.add(dynamic(&shape, place(index)))).collect();
    scene.run(60);
    scene.save(&mut before).unwrap();
    cubes
        .iter()
        .step_by(100)
        .for_each(|&cube| scene.edit_body(cube, |def| def.state.linear_velocity = v(1.0, 2.0, 0.0)));
    scene.run(10);
    scene.save(&mut after).unwrap();
    let ((time, delta), whole) = (timed(3, || after.delta_from(&before)), scene.to_bytes(ShapeStorage::Held).unwrap());
    println!(
        "100 of 10,000 awake: a delta is {:.1}% of the whole, in {time:.0} ms",
        100.0 * delta.len() as f64 / whole.len() as f64
    );
}

fn main() {
    mesh();
    heap();
    delta();
}
