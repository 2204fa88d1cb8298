//! Whether costs follow the job: of edits, of what is far away or gone, of streaming, and of the hooks.
#![allow(clippy::disallowed_methods)]

#[path = "../tests/engine/scene.rs"]
mod scene;
#[path = "../src/testing.rs"]
mod testing;

use keel::*;
use scene::*;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Instant;

/// In milliseconds.
fn timed(action: impl FnOnce()) -> f64 {
    let start = Instant::now();
    action();
    start.elapsed().as_secs_f64() * 1e3
}

/// Other programs only ever add to a time.
fn least(rounds: usize, mut time: impl FnMut() -> f64) -> f64 {
    (0..rounds).map(|_| time()).fold(f64::INFINITY, f64::min)
}

fn compare(what: &str, [before, after]: [f64; 2]) {
    println!("{what}: {before:.3} and {after:.3} ms, {:.2}x", after / before);
}

fn crates(origin: Position, count: u32) -> Scene {
    let (mut scene, shape) = (Scene::empty().sleepless(), block(0.4, 0.4, 0.4));
    scene.add(fixed(&block(400.0, 2.0, 400.0), origin + at(0.0, -1.0, 0.0)));
    (0..count).for_each(|i| _ = scene.add(dynamic(&shape, origin + at(f64::from(i % 60), 0.2, f64::from(i / 60)))));
    scene
}

fn step_time(scene: &mut Scene) -> f64 {
    least(30, || timed(|| scene.run(1)))
}

fn ship(scene: &mut Scene, parts: u32) -> (BodyId, Vec<ColliderId>) {
    let (body, shape, mut def) = (scene.add(dynamic(&cube(), Position::ORIGIN)), cube(), ColliderDef::default());
    let add = |i: u32| {
        def.transform = Transform::at(v((i % 10) as f32, (i / 10 % 10) as f32, (i / 100) as f32));
        scene.create_collider(body, &shape, &def).unwrap()
    };
    (body, (0..parts).map(add).collect())
}

fn edits() {
    let cost = |parts: u32, edit: &dyn Fn(&mut Scene, BodyId, Vec<ColliderId>)| {
        least(3, || {
            let mut scene = Scene::empty();
            let (body, colliders) = ship(&mut scene, parts);
            timed(|| edit(&mut scene, body, colliders))
        })
    };
    compare(
        "adding 400 and 4,000 colliders to a body",
        [400, 4000].map(|n| least(3, || timed(|| _ = ship(&mut Scene::empty(), n)))),
    );
    let remove = |scene: &mut Scene, _, all: Vec<_>| all.into_iter().for_each(|it| scene.destroy_collider(it).unwrap());
    compare("removing them", [400, 4000].map(|parts| cost(parts, &remove)));
    let hang = |scene: &mut Scene, body, all: Vec<_>| {
        for index in 0..all.len() {
            let place = at(index as f64, -9.0, 0.0);
            let lamp = scene.add(dynamic(&ball(0.1), place));
            let def = scene.joint_preset(JointKind::Ball, [body, lamp], [Pose::at(place); 2]).unwrap();
            scene.create_joint(&def).unwrap();
        }
    };
    compare("300 and 3,000 joints to a body of as many colliders", [300, 3000].map(|parts| cost(parts, &hang)));
}

fn strips() {
    let cook = |count: u32| {
        let turn = Quat::from_axis_angle(Vec3::Y, core::f32::consts::FRAC_PI_4);
        let corner = |i: u32| {
            turn.rotate(v((i / 4) as f32 * 0.1 + (i % 2) as f32 * 0.08, 0.0, (i / 2 % 2 * count) as f32 * 0.1))
        };
        let vertices: Vec<_> = (0..4 * count).map(corner).collect();
        let triangles: Vec<_> =
            (0..count).flat_map(|i| [[0, 2, 3], [0, 3, 1]].map(|it| it.map(|at| 4 * i + at))).collect();
        least(5, || timed(|| _ = Shape::mesh(&vertices, &triangles).unwrap()))
    };
    compare("cooking 500 and 5,000 diagonal strips", [500, 5000].map(cook));
}

/// Each ball strikes the floor or the ceiling in every step.
fn impacts() {
    let swarm = |count: u32| {
        let (mut scene, shape, slab) = (Scene::weightless(), ball(0.05), block(1200.0, 1.0, 1200.0));
        _ = [-2.0, 2.0].map(|height| scene.add(fixed(&slab, at(0.0, height, 0.0)).material(0.0, 1.0)));
        for i in 0..count {
            let place = at(f64::from(i / 100), 0.0, f64::from(i % 100));
            scene.add(dynamic(&shape, place).moving(v(0.0, 174.0, 0.0)).material(0.0, 1.0));
        }
        least(5, || timed(|| scene.run(1)))
    };
    compare("5,000 and 50,000 swept impacts", [5000, 50_000].map(swarm));
}

fn far_things() {
    let with_pools = |count: u32| {
        let (mut scene, mut pool) = (crates(Position::ORIGIN, 3000), FluidDef::default());
        pool.bounds = Aabb::around(Vec3::ZERO, Vec3::splat(2.0));
        for i in 0..count {
            pool.position = at(f64::from(500 + i % 30 * 20), 1.0, f64::from(i / 30 * 20));
            scene.create_fluid(&pool).unwrap();
        }
        step_time(&mut scene)
    };
    compare("3,000 crates, with no pools and 300 far ones", [0, 300].map(with_pools));
    compare("1,600 crates at the origin and at 9e8 m", [0.0, 9e8].map(|x| step_time(&mut crates(at(x, 0.0, x), 1600))));
}

/// 10,000 props.
fn district(number: u32) -> (Vec<BodyDef>, Vec<TileCollider>) {
    let (shape, corner) = (cube(), at(f64::from(300 + number % 6 * 200), 0.0, f64::from(number / 6 * 200)));
    let prop =
        |i: u32| BodyDef::new(BodyType::Static, corner + at(f64::from(i % 100 * 2), 0.0, f64::from(i / 100 * 2)));
    ((0..10_000).map(prop).collect(), (0..10_000).map(|i| (i, shape.clone(), ColliderDef::default())).collect())
}

fn add_singly(scene: &mut Scene, (bodies, colliders): &(Vec<BodyDef>, Vec<TileCollider>)) -> Vec<BodyId> {
    let made: Vec<_> = bodies.iter().map(|def| scene.create_body(def).unwrap()).collect();
    colliders.iter().for_each(|(body, shape, def)| _ = scene.create_collider(made[*body], shape, def).unwrap());
    made
}

fn rollback() {
    let (mut scene, mut snapshot) = (crates(Position::ORIGIN, 500), Snapshot::new());
    let mut cost = |scene: &mut Scene| {
        least(20, || {
            scene.run(1);
            timed(|| scene.save(&mut snapshot).and_then(|()| scene.restore(&snapshot)).unwrap())
        })
    };
    let (before, level) =
        (cost(&mut scene), (0..10).flat_map(|number| add_singly(&mut scene, &district(number))).collect::<Vec<_>>());
    scene.run(1);
    level.into_iter().for_each(|body| scene.destroy_body(body).unwrap());
    compare("a rollback before and after a level of 100,000", [before, cost(&mut scene)]);
}

/// The medians, over tiles that come to a world of 300,000. The later ones take the slots of others that have gone.
fn streaming() {
    let [singly, tiled, reserved] = [(false, 0), (true, 0), (true, 360_000)].map(|(is_tiled, capacity)| {
        let (mut scene, mut times) = (crates(Position::ORIGIN, 100), [(); 5].map(|()| Vec::new()));
        let mut capacities = Capacities::default();
        (capacities.bodies, capacities.colliders) = (capacity, capacity);
        scene.reserve(&capacities).unwrap();
        let mut live: Vec<_> = (0..30).map(|number| add_singly(&mut scene, &district(number))).collect();
        scene.run(1);
        for number in 30..45 {
            let defs = district(number);
            let tile = Tile::new(&defs.0, &defs.1).unwrap();
            times[usize::from(number >= 35)].push(timed(|| {
                live.push(if is_tiled { scene.add_tile(&tile).unwrap().bodies } else { add_singly(&mut scene, &defs) });
            }));
            times[2].push(timed(|| scene.run(1)));
            if number >= 34 {
                let old = live.remove(0);
                times[3].push(timed(|| match is_tiled {
                    true => scene.unload_bodies(&old).unwrap(),
                    false => old.iter().for_each(|&body| scene.destroy_body(body).unwrap()),
                }));
            }
        }
        let start = |i: u32| at(f64::from(300 + i * 7919 % 1200), 9.0, f64::from(600 + i % 800));
        let rays: Vec<_> = (0..20_000).map(|i| Query::ray(start(i), v(1.0, -0.3, 0.5))).collect();
        times[4].push(least(5, || timed(|| rays.iter().for_each(|ray| _ = scene.query(ray).unwrap()))));
        times.map(|mut times| {
            times.sort_by(f64::total_cmp);
            times[times.len() / 2]
        })
    });
    println!("10,000 statics, singly and as a tile");
    let names = ["  into new slots", "  into freed slots", "  the next step", "  removed", "  20,000 rays afterwards"];
    (0..5).for_each(|row| compare(names[row], [singly[row], tiled[row]]));
    compare("  into reserved slots", [singly[0], reserved[0]]);
}

/// Sums the time in steps, and in the zones just within them.
struct Coverage(Instant, [AtomicU64; 2]);

impl Profiler for Coverage {
    fn begin(&self, zone: &'static Zone) -> u64 {
        2 * self.0.elapsed().as_nanos() as u64 + u64::from(zone.name() != "Keel step")
    }

    fn end(&self, token: u64) {
        self.1[token as usize % 2].fetch_add(self.0.elapsed().as_nanos() as u64 - token / 2, Relaxed);
    }
}

fn hooks() {
    let mut scene = crates(Position::ORIGIN, 3000);
    let (plain, mut view) = (step_time(&mut scene), scene.view().unwrap());
    let viewed = least(30, || timed(|| scene.update_view(&mut view).and_then(|()| scene.step(DT)).unwrap()));
    compare("3,000 crates, and with a view kept up to date", [plain, viewed]);

    let (mut scene, coverage) =
        (crates(Position::ORIGIN, 100), std::sync::Arc::new(Coverage(Instant::now(), Default::default())));
    let plain = step_time(&mut scene);
    set_profiler(Some(coverage.clone()));
    compare("100 crates, and with a profiler", [plain, step_time(&mut scene)]);
    set_profiler(None);
    let [steps, stages] = coverage.1.each_ref().map(|sum| sum.load(Relaxed) as f64);
    println!("  the stages' zones cover {:.1}% of those steps", 100.0 * stages / steps);
}

fn main() {
    edits();
    strips();
    impacts();
    far_things();
    rollback();
    streaming();
    hooks();
}
