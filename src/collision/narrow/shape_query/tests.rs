use super::*;
use crate::base::math::Transform;
use crate::geometry::shape::{FieldDef, HeightFieldDef, MeshDef};
use crate::testing::{Rng, as_mesh, backends, sample_field};

const POINT: Convex = Convex::Point { radius: 0.0 };

fn solids(rng: &mut Rng) -> Vec<Shape> {
    let points: Vec<Vec3> = (0..30).map(|_| rng.in_cube(0.7) + Vec3::X * 0.3).collect();
    let (cuboid, hull) = (Shape::cuboid(Vec3::new(0.5, 0.25, 1.0)), Shape::hull(&points));
    [Shape::sphere(0.5), Shape::capsule(0.25, 0.5), cuboid, Shape::cylinder(0.5, 0.75), hull].map(Result::unwrap).into()
}

/// Every kind but the plane and the field, with scales that stretch and mirror.
fn targets(rng: &mut Rng) -> Vec<Shape> {
    let vertices: Vec<Vec3> = (0..20).flat_map(|_| [rng.in_cube(1.5); 3].map(|at| at + rng.in_cube(0.6))).collect();
    let triangles: Vec<[u32; 3]> = (0..20).map(|i| [3 * i, 3 * i + 1, 3 * i + 2]).collect();
    let mesh = Shape::mesh(&vertices, &triangles).unwrap();
    let heights: Vec<f32> = (0..30).map(|_| rng.range(-0.5, 0.5)).collect();
    let terrain = Shape::height_field(&HeightFieldDef::new([6, 5], [0.4, 0.5], &heights)).unwrap();
    let mut all = solids(rng);
    all.push(mesh.scaled(Vec3::new(-1.5, 0.5, 1.0)).unwrap());
    let children: Vec<_> = all.iter().map(|s| (s.clone(), Transform::new(rng.in_cube(1.5), rng.rotation()))).collect();
    all.extend([mesh, terrain, Shape::compound(&children).unwrap()]);
    all
}

fn queries(solids: &[Shape]) -> Vec<ShapeQuery<'_>> {
    let point = ShapeQuery::new(Backend::best(), POINT, Aabb::around(Vec3::ZERO, Vec3::ZERO));
    solids.iter().map(|shape| ShapeQuery::of_shape(Backend::best(), shape).unwrap()).chain([point]).collect()
}

/// Every convex part of a shape, with no tree.
fn parts<'a>(shape: &'a Shape, pose: Pose) -> Vec<(Convex<'a>, Pose)> {
    if let Some(convex) = shape.as_convex() {
        return vec![(convex, pose)];
    }
    if !shape.is_surface() {
        return shape.children().flat_map(|(child, transform)| parts(child, pose * *transform)).collect();
    }
    let (vertices, triangles) = shape.tessellate();
    triangles.iter().map(|triangle| (Convex::Triangle(triangle.map(|i| vertices[i as usize])), pose)).collect()
}

fn brute_distance(parts: &[(Convex, Pose)], convex: Convex, pose: &Pose) -> f64 {
    let distance = |(part, frame): &(Convex, Pose)| {
        let difference = Difference::new(Backend::best(), *part, convex, &(Pose::IDENTITY * pose.relative_to(frame)));
        difference.closest(Position::ORIGIN, f64::INFINITY).unwrap().distance
    };
    parts.iter().map(distance).fold(f64::INFINITY, f64::at_most)
}

fn pose_near(rng: &mut Rng, center: Position, reach: f32) -> Pose {
    Pose::new(center.offset(rng.in_cube(reach)), rng.rotation())
}

fn first(query: &ShapeQuery, shape: &Shape, pose: &Pose, limit: f64) -> Option<QueryTouch> {
    let on = |backend| ShapeQuery { backend, ..*query }.first_touch(shape, pose, limit, |_| true);
    assert!(backends().all(|backend| on(backend) == on(Backend::best())));
    on(Backend::best())
}

fn cast<'a>(query: &ShapeQuery<'a>, pose: Pose, direction: Vec3) -> ShapeQuery<'a> {
    ShapeQuery { goal: QueryGoal::Cast, pose, direction: direction.normalized().to_f64(), ..*query }
}

const FAR: Position = Position::new(3e7, -1e6, 5e8);

#[test]
fn distances_and_overlaps_agree_with_brute_force() {
    let rng = &mut Rng::new(1);
    let solids = solids(rng);
    for target in targets(rng) {
        for query in queries(&solids).repeat(25) {
            let (frame, pose) = (pose_near(rng, FAR, 0.5), pose_near(rng, FAR, 2.5));
            let (query, parts) = (ShapeQuery { pose, ..query }, parts(&target, frame));
            let truth = brute_distance(&parts, query.convex, &pose);
            let touch = first(&query, &target, &frame, f64::INFINITY).unwrap();
            assert!((touch.distance - truth).abs() < 1e-4, "{touch:?} for {truth} on {target:?}");
            assert!(brute_distance(&parts, POINT, &Pose::at(touch.point)) < 1e-4);
            assert!(first(&query, &target, &frame, truth + 1e-3).is_some());
            assert!(first(&query, &target, &frame, truth - 1e-3).is_none());
            let overlap = first(&ShapeQuery { goal: QueryGoal::Overlap, ..query }, &target, &frame, 0.0);
            assert_eq!(overlap.is_some(), truth <= 0.0);
        }
    }
}

#[test]
fn casts_agree_with_advancing_by_the_brute_force_distance() {
    let rng = &mut Rng::new(2);
    let solids = solids(rng);
    for target in targets(rng) {
        for query in queries(&solids).repeat(20) {
            let (frame, pose) = (pose_near(rng, FAR, 0.5), pose_near(rng, FAR, 4.0));
            let query = cast(&query, pose, FAR.offset(rng.in_cube(1.5)).relative_to(pose.position));
            let parts = parts(&target, frame);
            let moved = |t: f64| Pose::new(pose.position + query.direction * t, pose.rotation);
            let gap_at = |t: f64| brute_distance(&parts, query.convex, &moved(t));
            let touch = first(&query, &target, &frame, 10.0);
            let (end, mut t) = (touch.map_or(10.0, |touch| touch.distance), 0.0);
            while t < end {
                assert!(gap_at(t) > -1e-4, "passed into {target:?} at {t}, before {touch:?}");
                t += gap_at(t).at_least(0.01);
            }
            let Some(touch) = touch else { continue };
            assert!((gap_at(end.at_least(0.0)) - end.at_most(0.0)).abs() < 1e-4, "{touch:?} on {target:?}");
            assert!(brute_distance(&parts, POINT, &Pose::at(touch.point)) < 1e-4, "{touch:?} on {target:?}");
            if end > 0.0 {
                assert!(brute_distance(&[(query.convex, moved(end))], POINT, &Pose::at(touch.point)) < 1e-4);
                let backed_off = Pose::new(moved(end).position.offset(touch.normal * 1e-3), pose.rotation);
                assert!(brute_distance(&parts, query.convex, &backed_off) > 0.0, "{touch:?} on {target:?}");
            }
        }
    }
}

#[test]
fn a_plane_answers_as_a_huge_box_does() {
    let rng = &mut Rng::new(3);
    let (solids, plane, slab) = (solids(rng), Shape::plane().unwrap(), Shape::cuboid(Vec3::splat(1e4)).unwrap());
    for query in queries(&solids).repeat(30) {
        let pose = pose_near(rng, Position::ORIGIN, 2.0);
        for query in [ShapeQuery { pose, ..query }, cast(&query, pose, rng.direction())] {
            let on_slab = first(&query, &slab, &Pose::at(Position::new(0.0, -1e4, 0.0)), 20.0);
            let on_plane = first(&query, &plane, &Pose::IDENTITY, 20.0);
            assert_eq!(on_plane.is_some(), on_slab.is_some());
            assert!(on_plane.zip(on_slab).is_none_or(|(a, b)| (a.distance - b.distance).abs() < 1e-4));
        }
    }
}

fn ball_field(radius: f32) -> Shape {
    let origin = Vec3::splat(-1.2);
    let distances = sample_field([41; 3], origin, 0.06, |point| point.length() - radius);
    Shape::field(&FieldDef::new([41; 3], origin, 0.06, &distances)).unwrap()
}

#[test]
fn a_field_answers_as_the_solid_that_it_samples() {
    let rng = &mut Rng::new(4);
    let (solids, field, ball) = (solids(rng), ball_field(1.0), Shape::sphere(1.0).unwrap());
    for query in queries(&solids).repeat(10) {
        let (frame, reach) = (pose_near(rng, FAR, 0.0), rng.range(1.2, 4.0));
        let pose = Pose::new(FAR.offset(rng.direction() * reach), rng.rotation());
        for query in
            [ShapeQuery { pose, ..query }, cast(&query, pose, FAR.relative_to(pose.position) + rng.in_cube(0.3))]
        {
            let [sampled, exact] = [&field, &ball].map(|shape| first(&query, shape, &frame, 9.0).unwrap());
            // A field knows the depth of each point, which is that of the whole only while the overlap is shallow.
            let [sampled, exact] = [sampled, exact].map(|touch| touch.distance.at_least(-0.1));
            assert!((sampled - exact).abs() < 0.01, "{sampled} for {exact}");
        }
    }
}

#[test]
fn any_two_shapes_have_the_separation_of_their_nearest_parts() {
    let rng = &mut Rng::new(5);
    let shapes = targets(rng);
    for (a, b) in shapes.iter().flat_map(|a| shapes.iter().map(move |b| (a, b))) {
        for reach in [1.0, 2.0, 4.0] {
            let [pose_a, pose_b] = [(); 2].map(|_| Transform::new(rng.in_cube(reach), rng.rotation()));
            let (parts_a, parts_b) = (parts(a, Pose::IDENTITY * pose_a), parts(b, Pose::IDENTITY * pose_b));
            let distances = parts_b.iter().map(|(part, pose)| brute_distance(&parts_a, *part, pose));
            let truth = distances.fold(f64::INFINITY, f64::at_most);
            let closest = separation(Backend::best(), a, &pose_a, b, &pose_b, f32::INFINITY).unwrap();
            assert!((f64::from(closest.distance) - truth).abs() < 1e-4, "{closest:?} for {truth}: {a:?} {b:?}");
            assert!(brute_distance(&parts_a, POINT, &Pose::at(closest.point_a.to_f64())) < 1e-4);
            assert_eq!(overlaps(Backend::best(), a, &pose_a, b, &pose_b), truth <= 0.0);
        }
    }
}

#[test]
fn no_ray_slips_between_the_triangles_of_a_closed_mesh() {
    let rng = &mut Rng::new(6);
    for size in [0.01, 1.0, 3000.0] {
        let points: Vec<Vec3> = (0..100).map(|_| rng.direction() * size).collect();
        let (vertices, triangles) = Shape::hull(&points).unwrap().tessellate();
        let mesh = Shape::mesh_with(&MeshDef { two_sided: true, ..MeshDef::new(&vertices, &triangles) }).unwrap();
        for _ in 0..5000 {
            let [a, b, _] = triangles[rng.below(triangles.len())].map(|i| vertices[i as usize]);
            let aim = a.lerp(b, rng.range(-0.5, 1.0).at_least(0.0));
            let origin = rng.in_cube(0.3 * size).lerp(aim, if rng.chance(0.5) { 0.999 } else { 0.0 });
            let ray = cast(&queries(&[])[0], Pose::at(origin.to_f64()), aim - origin);
            let touch = first(&ray, &mesh, &Pose::IDENTITY, f64::INFINITY).unwrap();
            assert!((touch.point.to_f32() - aim).length() < 1e-5 * size);
        }
    }
}

#[test]
fn a_query_that_rests_on_tiles_slides_over_their_seams() {
    let rng = &mut Rng::new(7);
    let (solids, tile) = (solids(rng), Shape::cuboid(Vec3::splat(0.5)).unwrap());
    let place = |i: i16| Transform::at(Vec3::new(f32::from(i % 8) - 3.5, -0.5, f32::from(i / 8) - 3.5));
    let tiles = Shape::compound(&(0..64).map(|i| (tile.clone(), place(i))).collect::<Vec<_>>()).unwrap();
    for floor in [as_mesh(&tiles), tiles] {
        for query in queries(&solids)[..5].repeat(20) {
            let frame = pose_near(rng, FAR, 1.0);
            let rotation = if rng.chance(0.5) { rng.rotation() } else { Quat::IDENTITY };
            let (mut pose, up) = (frame * Transform::new(Vec3::Y * 3.0, rotation), frame.rotation.rotate(Vec3::Y));
            let drop = first(&cast(&query, pose, -up), &floor, &frame, 9.0).unwrap().distance as f32;
            pose.position = pose.position.offset(-up * drop);
            let level = frame.rotation.rotate(Vec3 { y: 0.0, ..rng.direction() }).normalized();
            assert_eq!(first(&cast(&query, pose, level), &floor, &frame, 9.0), None);
            assert_eq!(first(&cast(&query, pose, up), &floor, &frame, 9.0), None);
            let blocked = first(&cast(&query, pose, level - up * 0.1), &floor, &frame, 9.0).unwrap();
            assert!((0.0..1e-4).contains(&blocked.distance), "{blocked:?}");
        }
    }
}
