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

/// The time of a save with 1,000 awake bodies, and 100,000 of this kind that do nothing. The awake ones are made first, or
/// else `are_scattered` evenly among the others.
fn save_beside(idle: Option<fn(&Shape, keel::Position) -> Thing>, are_scattered: bool) -> f64 {
    let (mut scene, mut snapshot, shape) = (Scene::empty(), Snapshot::new(), cube());
    scene.add(fixed(&Shape::plane().unwrap(), at(0.0, 0.0, 0.0)));
    let place = |index: u32| at(f64::from(index % 320) * 2.0, 0.5, f64::from(index / 320) * 2.0);
    for index in 0..101_000 {
        match idle {
            _ if (if are_scattered { index % 101 == 0 } else { index < 1000 }) => {
                _ = scene.add(dynamic(&shape, place(index)).with_body(|body| body.can_sleep = false))
            }
            Some(thing) => _ = scene.add(thing(&shape, place(index))),
            None => {}
        }
    }
    scene.run(60);
    let times = (0..ROUNDS).map(|_| {
        scene.run(1);
        milliseconds(|| scene.save(&mut snapshot))
    });
    times.fold(f64::INFINITY, f64::min)
}

fn main() {
    for are_scattered in [false, true] {
        let [alone, statics, sleepers] =
            [None, Some(fixed as _), Some(dynamic as _)].map(|idle| save_beside(idle, are_scattered));
        println!("a save of 1,000 awake, {}: {alone:.3} ms", if are_scattered { "scattered" } else { "together" });
        println!(
            "  with 100,000 statics {:.2} times that, and with as many sleepers {:.2}",
            statics / alone,
            sleepers / alone
        );
    }
    compare("a tumbling heap", heap(&mixed_shapes(), 1.3));
    compare("resting columns", heap(&[block(1.0, 1.2, 1.0)], 1.2));
}
