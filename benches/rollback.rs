//! The time to save and to restore 5,000 awake bodies, beside that of a step. They alternate, as in a game.
#![allow(missing_docs, clippy::disallowed_methods)]

#[path = "../tests/engine/scene.rs"]
mod scene;
#[path = "../src/testing.rs"]
mod testing;

use keel::{Backend, Quat, Shape, Snapshot, Vec3};
use scene::*;
use std::time::Instant;

const BODIES: usize = 5000;
const ROUNDS: usize = 40;

/// Ten layers, `spacing` metres apart each way.
fn heap(shapes: &[Shape], spacing: f64) -> Scene {
    let mut scene = Scene::with_ground().sleepless();
    for index in 0..BODIES {
        let [x, z, y] = [index % 25, index / 25 % 20, index / 500].map(|at| spacing * at as f64);
        scene.add(dynamic(&shapes[index * 7 / 3 % shapes.len()], at(x, y + spacing / 2.0, z)));
    }
    scene
}

fn milliseconds(action: impl FnOnce() -> keel::Result<()>) -> f64 {
    let start = Instant::now();
    action().unwrap();
    start.elapsed().as_secs_f64() * 1e3
}

fn compare(name: &str, mut scene: Scene) {
    let (mut snapshot, mut times) = (Snapshot::new(), [(); 3].map(|()| Vec::new()));
    scene.run(120);
    for _ in 0..ROUNDS {
        times[0].push(milliseconds(|| scene.save(&mut snapshot)));
        times[1].push(milliseconds(|| scene.step(DT)));
        times[2].push(milliseconds(|| scene.restore(&snapshot)));
        scene.run(1);
    }
    // The least, since other programs only ever add to a time.
    let [save, step, restore] = times.map(|times| times.into_iter().fold(f64::INFINITY, f64::min));
    let (pairs, megabytes) = (scene.counters().pairs, snapshot.bytes() as f64 / 1e6);
    println!("{name}: {pairs} pairs, {megabytes:.1} MB, step {step:.2} ms");
    println!("  save {save:.2} ms ({:.2} of a step), restore {restore:.2} ms ({:.2})", save / step, restore / step);
}

fn main() {
    compare("a tumbling heap", heap(&mixed_shapes(), 1.3));
    compare("resting columns", heap(&[block(1.0, 1.2, 1.0)], 1.2));
}
