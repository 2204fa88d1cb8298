//! How the cost of a step grows: with what is awake, with what is not, and with threads on a small or a busy machine.
#![allow(clippy::disallowed_methods)]

#[path = "../tests/engine/scene.rs"]
mod scene;
#[path = "../src/testing.rs"]
mod testing;

use keel::{Backend, Quat, Shape, Vec3};
use scene::*;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Instant;

const ROUNDS: usize = 3;

/// Eight layers of mixed bodies over a square, falling into a heap.
fn heap(count: usize, threads: usize) -> Scene {
    let (mut scene, mut rng) = (Scene::running_on(Backend::best(), threads).sleepless(), testing::Rng::new(1));
    let (shapes, side) = (mixed_shapes(), (count as f64 / 8.0).sqrt().round() as usize);
    scene.add(ground());
    for i in 0..count {
        let place = at((i % side) as f64, (1 + i / (side * side)) as f64, (i / side % side) as f64) * 1.4;
        scene.add(dynamic(&shapes[rng.below(4)], place).turned(rng.rotation()));
    }
    scene
}

/// A heap of 2,000 amid a million cubes that do not move.
fn heap_amid(make: fn(&Shape, keel::Position) -> Thing) -> Scene {
    let (mut scene, cube) = (heap(2000, 1).with(|settings| settings.sleep = true), cube());
    scene.add(fixed(&block(4000.0, 2.0, 4000.0), at(2300.0, -1.0, 0.0)));
    for i in 0..1_000_000 {
        let place = at(400.0 + 3.0 * f64::from(i % 1000), 0.5, 3.0 * f64::from(i / 1000) - 1500.0);
        scene.add(make(&cube, place).with_body(|body| body.awake = false));
    }
    scene
}

/// For each scene, the mean over `steps` steps, after the first two, of each step's least time in any round; and the
/// bytes held. The scenes take turns, so that a change in the machine's speed meets them alike.
fn measure<const N: usize>(steps: usize, make: impl Fn() -> [Scene; N]) -> [(f64, f64); N] {
    const TURN: usize = 10;
    let (mut least, mut bytes) = ([(); N].map(|()| vec![f64::INFINITY; steps]), [0; N]);
    for _ in 0..ROUNDS {
        let mut scenes = make();
        scenes.iter_mut().for_each(|scene| scene.run(2));
        for first in (0..steps).step_by(TURN) {
            for (scene, least) in scenes.iter_mut().zip(&mut least) {
                for least in least[first..].iter_mut().take(TURN) {
                    let start = Instant::now();
                    scene.run(1);
                    *least = least.min(start.elapsed().as_secs_f64());
                }
            }
        }
        bytes = scenes.map(|scene| scene.counters().bytes);
    }
    core::array::from_fn(|scene| (1e3 * least[scene].iter().sum::<f64>() / steps as f64, bytes[scene] as f64))
}

fn main() {
    let [small, large] = measure(150, || [4000, 40_000].map(|count| heap(count, 1)));
    println!("4,000 bodies {:.2} ms, 40,000 {:.2} ms", small.0, large.0);
    println!("  for each body: {:.2}x the time, {:.2}x the memory", large.0 / small.0 / 10.0, large.1 / small.1 / 10.0);

    for (name, make) in [("static", fixed as fn(&_, _) -> _), ("sleeping", dynamic)] {
        let [(alone, _), (amid, _)] =
            measure(150, || [heap(2000, 1).with(|settings| settings.sleep = true), heap_amid(make)]);
        println!(
            "2,000 bodies {alone:.3} ms, amid a million {name} {amid:.3} ms: {:+.1}%",
            100.0 * (amid / alone - 1.0)
        );
    }

    let [(one, _), (two, _)] = measure(300, || [1, 2].map(|threads| heap(200, threads)));
    println!("200 bodies: {one:.3} ms on one thread, {two:.3} ms on two: {:.2}x", two / one);

    // Every step counts here, since the least times would be those in which the rival was not running.
    let is_done = AtomicBool::new(false);
    std::thread::scope(|scope| {
        scope.spawn(|| {
            while !is_done.load(Relaxed) {
                std::hint::black_box(());
            }
        });
        let [one, two] = [1, 2].map(|threads| {
            let (mut scene, start) = (heap(4000, threads), Instant::now());
            scene.run(600);
            start.elapsed().as_secs_f64() / 0.6
        });
        is_done.store(true, Relaxed);
        println!("beside a busy thread: {one:.2} ms on one thread, {two:.2} ms on two: {:.2}x", two / one);
    });
}
