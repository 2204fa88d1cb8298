//! The four broad phases on four workloads, the cost of idle bodies, and that of streaming statics in and out.
//!
//! Every kind steps the same world through the same states, so this times the stages that hold the broad phase
//! (finding pairs, and refitting, which includes the colliders' own bounds) and prints a table.
#![allow(missing_docs, clippy::disallowed_methods)]

#[path = "../tests/engine/scene.rs"]
mod scene;
#[path = "../src/testing.rs"]
mod testing;

use keel::*;
use scene::*;
use std::time::{Duration, Instant};
use testing::Rng;

const WARM_STEPS: usize = 20;
const TIMED_STEPS: usize = 100;

type Workload = fn(&mut Scene, &mut Rng);

/// 2,000 bodies fall into a heap between four walls.
fn room(scene: &mut Scene, rng: &mut Rng) {
    scene.add(ground());
    for side in [-10.0, 10.0] {
        scene.add(fixed(&block(1.0, 60.0, 20.0), at(side, 0.0, 0.0)));
        scene.add(fixed(&block(20.0, 60.0, 1.0), at(0.0, 0.0, side)));
    }
    for (i, shape) in (0..2000).zip(mixed_shapes().iter().cycle()) {
        let place = at(f64::from(i % 12) - 5.5, f64::from(i / 144) + 0.6, f64::from(i / 12 % 12) - 5.5) * 1.5;
        scene.add(dynamic(shape, place).turned(rng.rotation()));
    }
}

fn on_plain(rng: &mut Rng, half_side: f32) -> Position {
    v(rng.range(-half_side, half_side), 0.5, rng.range(-half_side, half_side)).to_f64()
}

fn scatter_statics(scene: &mut Scene, rng: &mut Rng, count: usize, center: Position, half_side: f32) -> Vec<BodyId> {
    let shape = cube();
    (0..count).map(|_| scene.add(fixed(&shape, center + on_plain(rng, half_side)))).collect()
}

/// 500 balls roll among 100,000 statics and 10,000 sleepers, on 16 km².
fn open_world(scene: &mut Scene, rng: &mut Rng) {
    scene.add(fixed(&Shape::plane().unwrap(), Position::ORIGIN));
    scatter_statics(scene, rng, 100_000, Position::ORIGIN, 2000.0);
    let (crate_shape, ball) = (cube(), ball(0.5));
    for _ in 0..10_000 {
        scene.add(dynamic(&crate_shape, on_plain(rng, 2000.0)).with_body(|body| body.awake = false));
    }
    for _ in 0..500 {
        scene.add(dynamic(&ball, on_plain(rng, 2000.0)).moving(rng.direction().scaled(v(10.0, 0.0, 10.0))));
    }
}

fn drifting(shape: &Shape, rng: &mut Rng, half_side: f32, speed: f32) -> Thing {
    let thing = dynamic(shape, rng.in_cube(half_side).to_f64()).moving(rng.direction() * speed).ccd(CcdMode::Discrete);
    thing.with_body(|body| body.gravity_scale = 0.0)
}

/// 20,000 like balls fly through each other's space, each leaving its box at every step.
fn swarm(scene: &mut Scene, rng: &mut Rng) {
    let shape = ball(0.1);
    for _ in 0..20_000 {
        scene.add(drifting(&shape, rng, 20.0, 10.0));
    }
}

/// 5,000 drifting balls with radii from 0.05 to 10 m, most of them small.
fn mixed_sizes(scene: &mut Scene, rng: &mut Rng) {
    for _ in 0..5000 {
        let radius = 0.05 * 200f32.powf(rng.range(0.0, 1.0).powi(4));
        scene.add(drifting(&ball(radius), rng, 100.0, 5.0));
    }
}

fn world_with(kind: BroadPhaseKind) -> Scene {
    let mut def = WorldDef::default();
    def.broad_phase = kind;
    Scene(World::new(&def).unwrap())
}

fn compare_kinds() {
    let (multi_box, grid) = (BroadPhaseKind::MultiBox { regions: Vec::new() }, BroadPhaseKind::Grid { cell_size: 0.0 });
    let kinds = [BroadPhaseKind::Tree, BroadPhaseKind::SweepAndPrune, multi_box, grid];
    let workloads: [(&str, Workload); 4] =
        [("room", room), ("open world", open_world), ("swarm", swarm), ("mixed sizes", mixed_sizes)];
    println!("median µs a step, one thread: finding pairs + refitting (share of the step)");
    println!("{:12} {:>22} {:>22} {:>22} {:>22}", "", "tree", "sweep and prune", "multi-box", "grid");
    for (name, build) in workloads {
        let mut scenes = kinds.clone().map(world_with);
        scenes.iter_mut().for_each(|scene| build(scene, &mut Rng::new(1)));
        let cells = time_in_turns(&mut scenes).map(|steps| format!(" {:>22}", summary(&steps)));
        assert!(scenes.iter().all(|scene| scene.state_hash() == scenes[0].state_hash()));
        println!("{name:12}{}", cells.concat());
    }
}

/// Taking turns of ten steps spreads any other load on the machine evenly, and leaves the caches warm.
fn time_in_turns<const N: usize>(scenes: &mut [Scene; N]) -> [Vec<StageTimes>; N] {
    scenes.iter_mut().for_each(|scene| scene.run(WARM_STEPS));
    let mut times = [const { Vec::new() }; N];
    for _ in 0..TIMED_STEPS / 10 {
        for (scene, times) in scenes.iter_mut().zip(&mut times) {
            scene.watch(10, |scene| times.push(scene.counters().times));
        }
    }
    times
}

/// In microseconds.
fn median(steps: &[StageTimes], part: fn(&StageTimes) -> Duration) -> f64 {
    let mut times: Vec<_> = steps.iter().map(part).collect();
    times.sort();
    times[times.len() / 2].as_secs_f64() * 1e6
}

fn summary(steps: &[StageTimes]) -> String {
    let (pairs, refit) = (median(steps, |times| times.pairs), median(steps, |times| times.refit));
    format!("{pairs:.0} + {refit:.0} ({:.0}%)", 100.0 * (pairs + refit) / median(steps, StageTimes::total))
}

fn stream_statics() {
    println!("\nms for 10,000 statics, with the step after them");
    for count in [100_000, 1_000_000] {
        let (mut scene, mut rng) = (world_with(BroadPhaseKind::Tree), Rng::new(1));
        scatter_statics(&mut scene, &mut rng, count, Position::ORIGIN, 2000.0);
        scene.run(1);
        let mut time = |edit: &mut dyn FnMut(&mut Scene)| {
            let start = Instant::now();
            edit(&mut scene);
            scene.run(1);
            start.elapsed().as_secs_f64() * 1e3
        };
        let mut added = Vec::new();
        let add = time(&mut |scene| added = scatter_statics(scene, &mut rng, 10_000, at(2200.0, 0.0, 0.0), 200.0));
        let remove = time(&mut |scene| added.iter().for_each(|&body| scene.destroy_body(body).unwrap()));
        let rebuild = time(&mut |scene| scene.optimize());
        println!("beside {count:>7}: add {add:.1}, remove {remove:.1}; rebuilding the world takes {rebuild:.1}");
    }
}

fn add_idle_bodies() {
    println!("\nmedian µs a step in the room, with a million bodies around it");
    let mut scenes = [(); 3].map(|()| world_with(BroadPhaseKind::Tree));
    scenes.iter_mut().for_each(|scene| room(scene, &mut Rng::new(1)));
    let (mut rng, shape) = (Rng::new(2), cube());
    for i in 0..1_000_000 {
        let place = at(f64::from(i % 1000) - 499.5, 0.0, f64::from(i / 1000) - 499.5) * 4.0 + on_plain(&mut rng, 1.0);
        if place.x.abs().max(place.z.abs()) > 15.0 {
            scenes[1].add(fixed(&shape, place));
            scenes[2].add(dynamic(&shape, place).with_body(|body| body.awake = false));
        }
    }
    for (name, steps) in ["none", "statics", "sleepers"].into_iter().zip(time_in_turns(&mut scenes)) {
        println!("{name:12} {:.0}, of which {}", median(&steps, StageTimes::total), summary(&steps));
    }
}

fn main() {
    compare_kinds();
    add_idle_bodies();
    stream_statics();
}
