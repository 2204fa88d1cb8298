//! Scenes of fast bodies, whose outcome the tests check and whose cost `benches/fast_bodies.rs` measures.

use crate::scene::*;
use crate::testing::quilt;
use keel::*;

/// A block of 20 cm cubes, `side` each way, that has just been blown apart at up to 100 m/s.
pub fn blasted_pile(side: usize, mode: CcdMode) -> (Scene, Vec<BodyId>) {
    let (mut scene, cube) = (Scene::with_ground(), block(0.2, 0.2, 0.2));
    let across = |index: usize| 0.201 * ((index % side) as f64 - (side / 2) as f64);
    let place = |index: usize| at(across(index), 0.1 + 0.2 * (index / side / side) as f64, across(index / side));
    let cubes = (0..side.pow(3)).map(|index| scene.add(dynamic(&cube, place(index)).ccd(mode))).collect();
    scene.run(5);
    let mut blast = Explosion::new(at(0.0, 0.1 * side as f64, 0.0), 0.4 * side as f32, 100.0);
    blast.mode = ForceMode::VelocityChange;
    scene.explode(&blast).unwrap();
    (scene, cubes)
}

/// A hull 2 m across.
pub fn boulder() -> Shape {
    let corner = |index: f32| {
        let y = 1.0 - (2.0 * index + 1.0) / 32.0;
        v((2.4 * index).cos(), 0.0, (2.4 * index).sin()) * (1.0 - y * y).sqrt() + Vec3::Y * y
    };
    Shape::hull(&(0..32).map(|index| corner(index as f32)).collect::<Vec<_>>()).unwrap()
}

/// A mesh 20 m square of 0.5 m cells, within 0.1 m of level.
pub fn uneven_ground() -> Shape {
    let place = |x: f32, z: f32| v(0.5 * x - 10.0, 0.1 * (0.65 * x).sin() * (0.55 * z).cos(), 0.5 * z - 10.0);
    let (vertices, triangles) = quilt([40; 2], place);
    Shape::mesh(&vertices, &triangles).unwrap()
}

/// Up to four boulders, 3 m above the ground and coming down at a slant.
pub fn falling_boulders(ground: &Shape, boulder: &Shape, count: usize, speed: f32) -> (Scene, Vec<BodyId>) {
    let mut scene = Scene::empty();
    scene.add(fixed(ground, Position::ORIGIN));
    let falling = |z: &f64| dynamic(boulder, at(0.1, 3.0, 0.2 + z)).moving(v(speed / 3.0, -speed, 0.0));
    let boulders = [0.0, -3.5, 3.5, -7.0][..count].iter().map(|z| scene.add(falling(z))).collect();
    (scene, boulders)
}
