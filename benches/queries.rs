//! The time for each kind of query among loose shapes and on a terrain, and for each move of a character.
#![allow(missing_docs, clippy::disallowed_methods)]

#[path = "../tests/engine/scene.rs"]
mod scene;
#[path = "../src/testing.rs"]
mod testing;

use keel::*;
use scene::*;
use std::hint::black_box;
use std::time::Instant;
use testing::Rng;

const QUERIES: usize = 50_000;
const SIDE: u32 = 257;

/// 10,000 shapes in a cube of 100 m.
fn cloud(rng: &mut Rng) -> Scene {
    let mut scene = Scene::empty();
    for shape in mixed_shapes().iter().cycle().take(10_000) {
        scene.add(fixed(shape, rng.in_cube(50.0).to_f64()).turned(rng.rotation()));
    }
    scene.optimize();
    scene
}

/// Rolling hills 256 m across, as a height field and as a mesh.
fn terrains() -> [Scene; 2] {
    let height = |i: u32| 2.0 * (0.2 * (i % SIDE) as f32).sin() * (0.2 * (i / SIDE) as f32).cos();
    let heights: Vec<f32> = (0..SIDE * SIDE).map(height).collect();
    let field = Shape::height_field(&HeightFieldDef::new([SIDE; 2], [1.0; 2], &heights)).unwrap();
    [field.clone(), as_mesh(&field)].map(|shape| {
        let mut scene = Scene::empty();
        scene.add(fixed(&shape, at(-128.0, 0.0, -128.0)));
        scene
    })
}

/// The least of three runs, in seconds.
fn time(mut run: impl FnMut()) -> f64 {
    let once = |_| {
        let start = Instant::now();
        run();
        start.elapsed().as_secs_f64()
    };
    (0..3).map(once).fold(f64::INFINITY, f64::min)
}

fn time_queries(name: &str, scene: &Scene, spread: Vec3, rng: &mut Rng) {
    let shapes = [
        ("point", QueryShape::POINT),
        ("sphere", QueryShape::Sphere { radius: 0.4 }),
        ("capsule", QueryShape::Capsule { radius: 0.3, half_height: 0.6 }),
        ("box", QueryShape::Cuboid { half_extents: Vec3::splat(0.4) }),
    ];
    let mut start = |_| (Pose::new(rng.in_cube(1.0).scaled(spread).to_f64(), rng.rotation()), rng.direction());
    let starts: Vec<_> = (0..QUERIES).map(&mut start).collect();
    for (shape_name, shape) in shapes {
        let nanoseconds = |query: &dyn Fn(Pose, Vec3) -> Query<'static>| {
            let run = || starts.iter().for_each(|&(pose, way)| _ = black_box(scene.query(&query(pose, way))));
            time(run) * 1e9 / QUERIES as f64
        };
        let cast = nanoseconds(&|pose, way| Query::cast(shape, pose, way).within(20.0));
        let overlap = nanoseconds(&|pose, _| Query::overlap(shape, pose));
        let distance = nanoseconds(&|pose, _| Query::distance(shape, pose).within(2.0));
        println!("| {name} | {shape_name} | {cast:.0} | {overlap:.0} | {distance:.0} |");
    }
}

fn time_characters(name: &str, scene: &mut Scene, rng: &mut Rng) {
    const CHARACTERS: usize = 200;
    const STEPS: usize = 120;
    let walker = |_| {
        let def = CharacterDef::new(Position { y: 2.0, ..rng.in_cube(60.0).to_f64() });
        CharacterMove::new(scene.create_character(&def).unwrap(), Vec3 { y: 0.0, ..rng.direction() }.normalized() * 5.0)
    };
    let orders: Vec<_> = (0..CHARACTERS).map(walker).collect();
    let seconds = time(|| (0..STEPS).for_each(|_| scene.move_characters(&orders, DT).and(scene.step(DT)).unwrap()));
    println!("a character on the {name}: {:.2} µs a move and step", seconds * 1e6 / (CHARACTERS * STEPS) as f64);
}

/// The first frame of characters that are spawned in one place.
fn time_crush(count: u32) {
    let first_frame = |_| {
        let mut scene = Scene::with_ground();
        let spawn = |_| CharacterMove::new(scene.create_character(&CharacterDef::default()).unwrap(), Vec3::ZERO);
        let (orders, start): (Vec<_>, _) = ((0..count).map(spawn).collect(), Instant::now());
        scene.move_characters(&orders, DT).and(scene.step(DT)).unwrap();
        start.elapsed().as_secs_f64()
    };
    let seconds = (0..3).map(first_frame).fold(f64::INFINITY, f64::min);
    println!("{count} characters in one place: {:.2} µs each", seconds * 1e6 / f64::from(count));
}

fn main() {
    let rng = &mut Rng::new(1);
    let mut terrains: Vec<_> = ["height field", "mesh"].into_iter().zip(terrains()).collect();
    println!("| scene | shape | cast, ns | overlap, ns | distance, ns |\n|---|---|---|---|---|");
    time_queries("cloud", &cloud(rng), Vec3::splat(50.0), rng);
    for (name, scene) in &terrains {
        time_queries(name, scene, v(100.0, 4.0, 100.0), rng);
    }
    for (name, scene) in &mut terrains {
        time_characters(name, scene, rng);
    }
    [30, 300, 3000].into_iter().for_each(time_crush);
}
