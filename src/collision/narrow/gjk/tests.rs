use super::*;
use crate::geometry::shape::Shape;
use crate::testing::{Rng, backends};

fn solids(rng: &mut Rng) -> Vec<Shape> {
    let points: Vec<Vec3> = (0..30).map(|_| rng.in_cube(0.7)).collect();
    let half_extents = Vec3::new(0.5, 0.25, 1.0);
    [Shape::sphere(0.5), Shape::capsule(0.25, 0.5), Shape::cuboid(half_extents), Shape::cylinder(0.5, 0.75)]
        .into_iter()
        .chain([Shape::hull(&points)])
        .map(Result::unwrap)
        .collect()
}

fn cores(solids: &[Shape]) -> Vec<Convex<'_>> {
    let triangle = Convex::Triangle([Vec3::new(-1.0, 0.0, -0.5), Vec3::new(0.0, 0.0, 1.0), Vec3::new(1.0, 0.0, -0.5)]);
    solids.iter().map(|shape| shape.as_convex().unwrap()).chain([triangle]).collect()
}

/// Half of the poses are on a grid and unturned, which makes faces flush and features coincide.
fn pose(rng: &mut Rng, reach: f32) -> Pose {
    if rng.chance(0.5) {
        return Pose::new(rng.in_cube(reach).to_f64(), rng.rotation());
    }
    let snap = |x: f32| f64::from((x * 4.0).round() / 4.0);
    Pose::at(rng.in_cube(reach).to_array().map(snap).into())
}

/// How far the shape reaches along a unit vector, by formula.
fn reach(convex: &Convex, d: Position) -> f64 {
    let farthest = |points: &[Vec3]| points.iter().fold(f64::MIN, |most, p| most.at_least(p.to_f64().dot(d)));
    f64::from(convex.radius())
        + match *convex {
            Convex::Point { .. } => 0.0,
            Convex::Segment { half_height, .. } => f64::from(half_height) * d.y.abs(),
            Convex::Cuboid(half) => half.to_f64().dot(d.abs()),
            Convex::Cylinder { radius, half_height } => {
                f64::from(half_height) * d.y.abs() + f64::from(radius) * (d.x * d.x + d.z * d.z).sqrt()
            }
            Convex::Hull(hull) => farthest(&hull.vertices),
            Convex::Triangle(corners) => farthest(&corners),
        }
}

/// The gap between the shapes along a unit vector. The signed distance is the greatest of these.
fn gap(a: &Convex, b: &Convex, pose: &Pose, d: Position) -> f64 {
    pose.position.dot(d) - reach(a, d) - reach(b, -pose.rotation.to_unit_f64().unrotate(d))
}

#[test]
fn no_direction_parts_two_shapes_better_than_the_normal() {
    let rng = &mut Rng::new(1);
    let solids = solids(rng);
    for (a, b) in cores(&solids).iter().flat_map(|&a| cores(&solids).into_iter().map(move |b| (a, b))) {
        for _ in 0..300 {
            let pose = pose(rng, 1.25);
            let difference = Difference::new(Backend::best(), a, b, &pose);
            let closest = difference.closest(Position::ORIGIN, f64::INFINITY).unwrap();
            let Closest { distance, normal, point_a, point_b } = closest;
            assert!((gap(&a, &b, &pose, normal) - distance).abs() < 1e-4, "{closest:?} at {pose:?}");
            assert!(distance.abs() < 1e-6 || difference.overlaps() == (distance < 0.0));
            let on_b = pose.rotation.to_unit_f64().unrotate(point_b - pose.position);
            for spread in [0.001, 0.03, 1.0, 100.0].repeat(8) {
                let other = (normal + rng.direction().to_f64() * spread).normalized();
                assert!(gap(&a, &b, &pose, other) < distance + 5e-4, "{closest:?} at {pose:?}");
                assert!(point_a.dot(other) < reach(&a, other) + 1e-5, "{closest:?} at {pose:?}");
                assert!(on_b.dot(other) < reach(&b, other) + 2e-2, "{closest:?} at {pose:?}");
            }
        }
    }
}

#[test]
fn accuracy_does_not_fall_on_huge_shapes() {
    let rng = &mut Rng::new(2);
    let solids = solids(rng);
    for half in [5.0, 500.0, 50_000.0] {
        let floors = [Convex::Cuboid(Vec3::new(half, 1.0, half)), Convex::Cylinder { radius: half, half_height: 1.0 }];
        for (floor, b) in floors.into_iter().flat_map(|floor| cores(&solids).into_iter().map(move |b| (floor, b))) {
            for height in [0.5, 1e-3, 0.0, -1e-3, -0.3].repeat(10) {
                let mut pose = Pose::new(rng.in_cube(0.4 * half).to_f64(), rng.rotation());
                pose.position.y += height - gap(&floor, &b, &pose, Vec3::Y.to_f64());
                let difference = Difference::new(Backend::best(), floor, b, &pose);
                let closest = difference.closest(Position::ORIGIN, 1.0).unwrap();
                assert!((closest.distance - height).abs() < 1e-5, "{closest:?} for {height} on {half}");
                assert!((closest.normal - Vec3::Y.to_f64()).length() < 1e-3, "{closest:?} for {height} on {half}");
                if height > 0.0 {
                    let impact = difference.sweep(-Vec3::Y.to_f64(), difference.radius(), 1.0).unwrap();
                    assert!((impact.distance - height).abs() < 1e-5, "{impact:?} for {height} on {half}");
                    assert!((impact.normal - Vec3::Y.to_f64()).length() < 1e-3, "{impact:?} for {height} on {half}");
                }
            }
        }
    }
}

#[test]
fn a_sweep_stops_where_the_distance_first_reaches_zero() {
    let rng = &mut Rng::new(3);
    let solids = solids(rng);
    for (a, b) in cores(&solids).iter().flat_map(|&a| cores(&solids).into_iter().map(move |b| (a, b))) {
        for _ in 0..200 {
            let start = Difference::new(Backend::best(), a, b, &pose(rng, 4.0));
            let direction = (pose(rng, 1.25).position - start.offset).normalized();
            let distance_at = |t: f64| {
                let moved = Difference { offset: start.offset + direction * t, ..start };
                moved.closest(Position::ORIGIN, f64::INFINITY).unwrap().distance
            };
            if distance_at(0.0) < 1e-3 || direction == Position::ORIGIN {
                continue;
            }
            match start.sweep(direction, start.radius(), 10.0) {
                Some(impact) => {
                    assert!(distance_at(impact.distance).abs() < 1e-5, "{impact:?}");
                    assert!(distance_at(impact.distance - 0.01) > -1e-6, "{impact:?}");
                    assert!((impact.point.dot(impact.normal) - reach(&a, impact.normal)).abs() < 1e-3, "{impact:?}");
                }
                None => assert!((0..40).all(|i| distance_at(f64::from(i) * 0.25) > -1e-6)),
            }
        }
    }
}

#[test]
fn shapes_past_the_limit_give_nothing_and_back_ends_agree() {
    let rng = &mut Rng::new(4);
    let solids = solids(rng);
    let hull = solids[4].as_convex().unwrap();
    for _ in 0..300 {
        let b_in_a = Transform::new(rng.in_cube(1.5), rng.rotation());
        let within = |backend, limit| closest_points(backend, hull, hull, &b_in_a, Vec3::ZERO, limit);
        let closest = within(Backend::best(), f32::INFINITY).unwrap();
        assert!(backends().all(|backend| within(backend, closest.distance + 1e-4) == Some(closest)));
        assert_eq!(within(Backend::best(), closest.distance - 1e-4), None);
    }
}
