//! Contacts are checked against plain geometry in doubles.

mod composite;
mod convex;
mod truth;

use super::{Collisions, Course, Manifold, PairCache, ShapePair};
use crate::base::math::{Position, Quat, Vec3};
use crate::geometry::shape::Shape;
use crate::testing::{Rng, backends};

const MARGIN: f32 = 0.02;

/// `a` at `position` over `b` at the origin.
fn pair<'a>(a: &'a Shape, rotation_a: Quat, position: Vec3, b: &'a Shape, rotation_b: Quat) -> ShapePair<'a> {
    ShapePair {
        a,
        b,
        rotation_a,
        rotation_b,
        offset: -position.to_f64(),
        margin: MARGIN,
        foresight: 0.0,
        course: Course::UNKNOWN,
        cache: PairCache::Empty,
    }
}

fn upright<'a>(a: &'a Shape, position: Vec3, b: &'a Shape) -> ShapePair<'a> {
    pair(a, Quat::IDENTITY, position, b, Quat::IDENTITY)
}

/// The manifolds and clearance of each pair, which must be the same on every back end.
fn collide_all(pairs: &mut [ShapePair]) -> Vec<(Vec<Manifold>, f32)> {
    let (before, mut collisions) = (pairs.to_vec(), Collisions::default());
    let mut results = backends().map(|backend| {
        pairs.copy_from_slice(&before);
        collisions.collide(backend, pairs);
        (0..pairs.len())
            .map(|i| (collisions.manifolds(i).to_vec(), collisions.clearance(i).distance))
            .collect::<Vec<_>>()
    });
    let first = results.next().unwrap();
    results.for_each(|other| assert_eq!(first, other));
    first
}

fn manifolds(pair: ShapePair) -> Vec<Manifold> {
    collide_all(&mut [pair]).remove(0).0
}

#[track_caller]
fn only_manifold(pair: ShapePair) -> Manifold {
    let found = manifolds(pair);
    assert_eq!(found.len(), 1, "{:?} on {:?}: {found:?}", pair.a, pair.b);
    found[0]
}

#[track_caller]
fn assert_level(manifold: &Manifold, normal: Vec3, separation: f32, tolerance: f32) {
    assert!((manifold.normal - normal).length() < 1e-4, "{manifold:?}");
    assert!(manifold.points().iter().all(|point| (point.separation - separation).abs() <= tolerance), "{manifold:?}");
}

fn cube(half: f32) -> Shape {
    Shape::cuboid(Vec3::splat(half)).unwrap()
}

fn cuboid_hull(half: Vec3) -> Shape {
    Shape::hull(&Shape::cuboid(half).unwrap().as_hull().unwrap().vertices).unwrap()
}

/// A sphere, capsule, box, hull or cylinder about a metre across.
fn random_convex(rng: &mut Rng, kind: usize) -> Shape {
    let [x, y, z] = [0; 3].map(|_| rng.range(0.15, 0.7));
    let half = Vec3::new(x, y, z);
    match kind {
        0 => Shape::sphere(x),
        1 => Shape::capsule(0.6 * x, y),
        2 => Shape::cuboid(half),
        3 => Shape::hull(&(0..6 + rng.below(14)).map(|_| rng.direction().scaled(half)).collect::<Vec<_>>()),
        _ => Shape::cylinder(x, y),
    }
    .unwrap()
}

/// One of each convex kind, reaching `half` below its origin. The first two touch a floor at one point.
fn standing_shapes(half: f32) -> [Shape; 5] {
    [
        Shape::sphere(half).unwrap(),
        Shape::capsule(0.5 * half, 0.5 * half).unwrap(),
        cube(half),
        cuboid_hull(Vec3::splat(half)),
        Shape::cylinder(half, half).unwrap(),
    ]
}

/// Turns the y axis onto x.
fn lying() -> Quat {
    Quat::from_axis_angle(Vec3::Z, -core::f32::consts::FRAC_PI_2)
}

/// A crate, a plate or a rod of up to 500 to 1, whose corners are off by 0.01 to 2 mm. It is scaled, and may be
/// mirrored.
fn awkward_convex(rng: &mut Rng) -> Shape {
    let (thin, noise) = ([0.002, 0.02][rng.below(2)], [1e-5, 1e-4, 4e-4, 2e-3][rng.below(4)]);
    let half = [Vec3::new(0.5, 0.4, 0.3), Vec3::new(1.0, thin, 0.5), Vec3::new(1.0, thin, thin)][rng.below(3)];
    let scale = Vec3::new(rng.range(0.2, 3.0), rng.range(0.2, 3.0), [1.0, -1.0][rng.below(2)]);
    let corner = |i: usize| Vec3::octant(i).scaled(half) + rng.in_cube(noise);
    let stored =
        [0, 1, 2, 3, 4, 5, 6, 7].map(corner).map(|it| Vec3::new(it.x / scale.x, it.y / scale.y, it.z / scale.z));
    Shape::hull(&stored).unwrap().scaled(scale).unwrap()
}
