use super::truth::{Solid, height_above};
use super::*;
use crate::base::math::Transform;
use crate::base::simd::{Backend, Real};
use crate::collision::narrow::gjk::closest_points;
use crate::geometry::shape::ShapeKind;

/// The error allowed for shapes a metre across. A face may win with a separation that is worse by 0.7 mm.
const ALLOWED: f64 = 1.5e-3;

/// Brute force, except for cylinders, whose reference is the separately tested GJK.
fn true_separation(pair: &ShapePair) -> (f64, Vec3) {
    let (a, b) = (pair.a.as_convex().unwrap(), pair.b.as_convex().unwrap());
    let b_in_a =
        Transform::new(pair.offset.to_f32(), pair.rotation_b).relative_to(&Transform::new(Vec3::ZERO, pair.rotation_a));
    let closest = closest_points(Backend::best(), a, b, &b_in_a, Vec3::ZERO, 100.0).unwrap();
    let [solid_a, solid_b] = Solid::both(pair);
    let is_round = [pair.a, pair.b].iter().any(|shape| shape.kind() == ShapeKind::Cylinder);
    let separation = if is_round { closest.distance.into() } else { solid_a.separation(&solid_b) };
    (separation, pair.rotation_a.rotate(closest.normal))
}

/// A pair in random poses that is near `separation` apart.
fn random_pair<'a>(rng: &mut Rng, [a, b]: &'a [Shape; 2], separation: f32) -> ShapePair<'a> {
    // Half of the pairs are nearly aligned, as resting shapes are.
    let (rotation, slight) = (rng.rotation(), Quat::from_axis_angle(rng.direction(), rng.range(0.0, 0.02)));
    let other = if rng.chance(0.5) { rng.rotation() } else { slight * rotation };
    let mut pair = pair(a, rotation, rng.direction() * 3.0, b, other);
    for _ in 0..3 {
        let (distance, normal) = true_separation(&pair);
        let way = if distance > 0.3 { pair.offset.normalized() } else { normal.to_f64() };
        pair.offset -= way * (distance - f64::from(separation));
    }
    pair
}

#[track_caller]
fn check(pair: &ShapePair, (found, clearance): &(Vec<Manifold>, f32), may_keep_axis: bool) {
    let ((truth, _), [a, b]) = (true_separation(pair), Solid::both(pair));
    let context = format!("{:?} and {:?}, {truth} apart: {found:?}", pair.a, pair.b);
    let [manifold] = &found[..] else {
        // Polyhedra may pass corner by corner without a contact until they touch.
        let both_flat = pair.a.as_hull().is_some() && pair.b.as_hull().is_some();
        assert!(found.is_empty() && truth > if both_flat { 0.0 } else { f64::from(MARGIN) } - ALLOWED, "{context}");
        return assert!(f64::from(*clearance) <= truth.at_least(0.0) + 1e-4, "clearance {clearance}, {context}");
    };
    assert!((manifold.normal.length() - 1.0).abs() < 1e-4, "{context}");
    let (along, least) = (a.gap_along(&b, manifold.normal.to_f64()), f64::from(manifold.separation()));
    if truth < 0.0 {
        let allowed = if may_keep_axis { 0.015 } else { ALLOWED };
        assert!(along > truth - allowed, "the normal parts them by {along}, {context}");
        assert!(least < truth + ALLOWED, "{context}");
    }
    for point in manifold.points() {
        assert!(point.separation <= MARGIN + 1e-6 && f64::from(point.separation) > along - ALLOWED, "{context}");
        let on_a = height_above(pair.a, pair.rotation_a, Position::ORIGIN, point.point);
        let on_b = height_above(pair.b, pair.rotation_b, pair.offset, point.on_b(manifold.normal));
        // The further points of a round shape are offset along the shared normal, so they may lie off it.
        let is_round = [pair.a, pair.b].iter().any(|shape| shape.as_hull().is_none());
        let allowed = if is_round && manifold.count > 1 { -1.0..f64::from(MARGIN) } else { -ALLOWED..ALLOWED };
        let is_on_both = allowed.contains(&on_a.into()) && allowed.contains(&on_b.into());
        assert!(is_on_both, "off the surfaces by {on_a} and {on_b}, {context}");
    }
}

fn random_shapes(rng: &mut Rng, count: usize) -> Vec<[Shape; 2]> {
    (0..count).map(|i| [random_convex(rng, i % 5), random_convex(rng, i / 5 % 5)]).collect()
}

#[test]
fn contacts_agree_with_brute_force_from_apart_to_deep() {
    let rng = &mut Rng::new(1);
    let shapes = random_shapes(rng, 2500);
    let mut pairs = Vec::new();
    for (i, shapes) in shapes.iter().enumerate() {
        let separation = [rng.range(0.0, 0.05), rng.range(-0.01, 0.0), rng.range(-0.5, 0.0)][i % 3];
        pairs.push(random_pair(rng, shapes, separation));
    }
    let results = collide_all(&mut pairs);
    pairs.iter().zip(&results).for_each(|(pair, result)| check(pair, result, false));
}

#[test]
fn a_stale_or_foreign_cache_does_no_harm() {
    let rng = &mut Rng::new(2);
    let shapes = random_shapes(rng, 250);
    let mut pairs: Vec<_> = shapes.iter().map(|shapes| random_pair(rng, shapes, -0.002)).collect();
    for round in 0..5 {
        for pair in &mut pairs {
            pair.offset += rng.in_cube(0.01).to_f64();
            pair.rotation_a = (Quat::from_axis_angle(rng.direction(), 0.05) * pair.rotation_a).normalized();
            let [i, j] = [rng.below(60) as u16, rng.below(60) as u16];
            let foreign = [PairCache::FaceOfA(i), PairCache::FaceOfB(j), PairCache::Edges([i, j])];
            pair.cache = if round == 4 { foreign[rng.below(3)] } else { pair.cache };
        }
        let results = collide_all(&mut pairs);
        pairs.iter().zip(&results).for_each(|(pair, result)| check(pair, result, true));
    }
    assert!(size_of::<PairCache>() <= 16);
}

#[test]
fn equal_boxes_in_a_stack_meet_at_the_same_four_corners() {
    let rng = &mut Rng::new(3);
    for shape in [cube(0.5), cuboid_hull(Vec3::splat(0.5))] {
        let ids = |manifold: &Manifold| {
            let mut ids: Vec<_> = manifold.points().iter().map(|point| point.id).collect();
            ids.sort_unstable();
            ids
        };
        let aligned = only_manifold(upright(&shape, Vec3::Y * 0.999, &shape));
        assert_level(&aligned, -Vec3::Y, -0.001, 1e-6);
        assert_eq!(aligned.count, 4);
        assert!(aligned.points().iter().all(|point| point.point.abs() == Vec3::splat(0.5)));
        for _ in 0..200 {
            let shake = Quat::from_axis_angle(rng.direction(), 5e-5);
            let shaken =
                only_manifold(pair(&shape, shake, Vec3::Y * 0.999 + rng.in_cube(5e-5), &shape, Quat::IDENTITY));
            assert_eq!((shaken.normal, ids(&shaken)), (aligned.normal, ids(&aligned)));
        }
    }
}

#[test]
fn a_twisted_box_keeps_a_wide_footing() {
    let shape = cube(0.5);
    for twist in [0.001, 0.01, 0.1, 0.5, 0.785] {
        let turned = Quat::from_axis_angle(Vec3::Y, twist);
        let manifold = only_manifold(pair(&shape, turned, Vec3::Y, &shape, Quat::IDENTITY));
        assert_level(&manifold, -Vec3::Y, 0.0, 1e-6);
        for direction in (0..16).map(|i| Quat::from_axis_angle(Vec3::Y, 0.4 * i as f32).rotate(Vec3::X)) {
            assert!(manifold.points().iter().any(|point| point.point.dot(direction) > 0.35), "{twist}: {manifold:?}");
        }
    }
}

#[test]
fn flat_ends_get_four_points_and_lying_rounds_get_two() {
    let floors = [cube(1.0), cuboid_hull(Vec3::ONE), Shape::cylinder(1.5, 1.0).unwrap()];
    for floor in &floors {
        for (kind, shape) in standing_shapes(0.3).iter().enumerate() {
            let manifold = only_manifold(upright(shape, Vec3::new(0.1, 1.299, 0.2), floor));
            assert_level(&manifold, -Vec3::Y, -0.001, 1e-5);
            assert_eq!(manifold.count, if kind < 2 { 1 } else { 4 }, "{shape:?} on {floor:?}");
        }
    }
    let rounds = [Shape::capsule(0.2, 0.5).unwrap(), Shape::cylinder(0.2, 0.5).unwrap()];
    for shape in &rounds {
        let on_floors = floors.iter().map(|floor| pair(shape, lying(), Vec3::Y * 1.199, floor, Quat::IDENTITY));
        let on_rounds = rounds.iter().map(|other| pair(shape, lying(), Vec3::new(0.1, 0.399, 0.0), other, lying()));
        for manifold in on_floors.chain(on_rounds).map(only_manifold) {
            assert_level(&manifold, -Vec3::Y, -0.001, 1e-5);
            assert_eq!(manifold.count, 2, "{shape:?}");
            assert!((manifold.points[0].point - manifold.points[1].point).length() > 0.89);
        }
    }
}

#[test]
fn a_face_of_many_sides_supports_out_to_its_rim() {
    let rim =
        |i: usize| Quat::from_axis_angle(Vec3::Y, (i / 2) as f32 * 0.157).rotate(Vec3::new(2.0, (i % 2) as f32, 0.0));
    let (drum, small) = (Shape::hull(&(0..80).map(rim).collect::<Vec<_>>()).unwrap(), cube(0.05));
    for i in 0..40 {
        let manifold = only_manifold(upright(&small, rim(2 * i) * 0.95 + Vec3::Y * 1.05, &drum));
        assert_level(&manifold, -Vec3::Y, 0.0, 1e-5);
        assert_eq!(manifold.count, 4);
    }
}

#[test]
fn a_millimetre_keeps_its_accuracy_on_ten_kilometres() {
    let rng = &mut Rng::new(4);
    let floors = [Shape::cuboid(Vec3::new(5000.0, 50.0, 5000.0)).unwrap(), Shape::plane().unwrap()];
    for (floor, top) in floors.iter().zip([50.0, 0.0]) {
        for shape in standing_shapes(0.0005).iter().cycle().take(100) {
            let (tilt, spot) = (rng.rotation(), rng.in_cube(4900.0).to_f64());
            let offset = -tilt.to_unit_f64().rotate(Vec3::new(spot.x, top + 0.00049, spot.z));
            let manifold =
                only_manifold(ShapePair { offset, margin: 1e-4, ..pair(shape, tilt, Vec3::ZERO, floor, tilt) });
            assert_level(&manifold, tilt.rotate(-Vec3::Y), -1e-5, 1e-8);
        }
    }
    let (marble, planet) = (Shape::sphere(0.0005).unwrap(), Shape::sphere(5000.0).unwrap());
    let down = rng.direction().to_f64().normalized();
    let manifold = only_manifold(ShapePair { offset: down * 5000.00049, ..upright(&marble, Vec3::ZERO, &planet) });
    assert_level(&manifold, down.to_f32(), -1e-5, 1e-8);
}

#[test]
fn shapes_with_one_centre_have_a_way_out() {
    let shapes = standing_shapes(0.5);
    for (a, b) in shapes.iter().flat_map(|a| shapes.iter().map(move |b| (a, b))) {
        for pair in [upright(a, Vec3::ZERO, b), pair(a, lying(), Vec3::ZERO, b, Quat::IDENTITY)] {
            let manifold = only_manifold(pair);
            let [solid_a, solid_b] = Solid::both(&pair);
            let along = solid_a.gap_along(&solid_b, manifold.normal.to_f64());
            assert!((along - true_separation(&pair).0).abs() < 0.01, "{a:?} in {b:?}: {manifold:?}");
            assert!((along - f64::from(manifold.separation())).abs() < 0.01, "{a:?} in {b:?}: {manifold:?}");
        }
    }
}

#[test]
fn contacts_of_uneven_thin_and_mirrored_hulls_agree_with_brute_force() {
    let rng = &mut Rng::new(11);
    let shapes: Vec<_> = (0..1500)
        .map(|i| [awkward_convex(rng), if i % 2 == 0 { awkward_convex(rng) } else { random_convex(rng, i / 2 % 5) }])
        .collect();
    let mut pairs = Vec::new();
    for (i, shapes) in shapes.iter().enumerate() {
        let separation = [rng.range(0.0, 0.01), rng.range(-0.002, 0.0), rng.range(-0.02, 0.0)][i % 3];
        pairs.push(random_pair(rng, shapes, separation));
    }
    let results = collide_all(&mut pairs);
    pairs.iter().zip(&results).for_each(|(pair, result)| check(pair, result, false));
}
