//! Scene queries. The geometry of each pair of shapes is tested against brute force beside its code.

use crate::heap::measure;
use crate::scene::*;
use crate::testing::{Rng, backends};
use keel::*;

fn sphere(radius: f32) -> QueryShape<'static> {
    QueryShape::Sphere { radius }
}

fn hit(scene: &Scene, query: Query) -> Hit {
    scene.query(&query).unwrap().expect("a hit")
}

fn all(scene: &Scene, query: &Query, room: usize) -> (Vec<Hit>, usize) {
    let mut hits = vec![Hit::default(); room];
    let total = scene.query_all(query, &mut hits).unwrap();
    hits.truncate(total);
    (hits, total)
}

fn distances(hits: &[Hit]) -> Vec<f32> {
    hits.iter().map(|hit| hit.distance).collect()
}

fn filtered<'a>(mut query: Query<'a>, change: impl FnOnce(&mut QueryFilter<'a>)) -> Query<'a> {
    change(&mut query.filter);
    query
}

#[track_caller]
fn assert_along(vector: Vec3, expected: Vec3, tolerance: f32) {
    assert!((vector - expected).length() <= tolerance, "{vector:?} is not {expected:?}");
}

fn scene_of(thing: Thing) -> Scene {
    let mut scene = Scene::empty();
    scene.add(thing);
    scene
}

/// A square in the plane z = 0 that faces +z.
fn quad(half: f32) -> Shape {
    let corners = [v(-half, -half, 0.0), v(half, -half, 0.0), v(half, half, 0.0), v(-half, half, 0.0)];
    Shape::mesh(&corners, &[[0, 1, 2], [0, 2, 3]]).unwrap()
}

/// Ten cubes at x = 2, 4 … 20, added out of order, and a ray through them. Cube i is in layer i.
fn row() -> (Scene, [BodyId; 10], Query<'static>) {
    let (mut scene, mut bodies) = (Scene::empty(), [BodyId::NONE; 10]);
    for i in [6, 2, 9, 0, 4, 7, 1, 8, 3, 5] {
        let thing = fixed(&cube(), at(2.0 * f64::from(i + 1), 0.0, 0.0));
        bodies[i as usize] = scene.add(thing.with_collider(|def| (def.filter.layer, def.user_data) = (i, i.into())));
    }
    (scene, bodies, Query::ray(Position::ORIGIN, Vec3::X))
}

#[test]
fn a_ray_through_a_shared_edge_hits_once() {
    let scene = scene_of(fixed(&quad(5.0), Position::ORIGIN));
    let (hits, total) = all(&scene, &Query::ray(at(0.0, 0.0, 10.0), v(0.30458447, 0.30458447, -0.9024725)), 4);
    assert_eq!(total, 1);
    assert_near(hits[0].distance, 11.0807, 1e-4);
    assert_along(hits[0].point.to_f32(), v(3.375, 3.375, 0.0), 1e-4);
}

#[test]
fn casts_are_as_exact_on_huge_and_distant_floors_as_on_small_ones() {
    let (rng, cylinder) = (&mut Rng::new(1), Shape::cylinder(0.5, 0.5166).unwrap());
    for (width, center) in [(10.0, 0.0), (100.0, 0.0), (1000.0, 0.0), (1e4, 0.0), (1000.0, 7e8)] {
        let slab = block(width, width, width);
        for floor in [as_mesh(&slab), as_hull(&slab), slab] {
            let scene = scene_of(fixed(&floor, at(center, -0.5 * f64::from(width), center)));
            for shape in [sphere(0.5166), QueryShape::Convex(&cylinder)].repeat(500) {
                let start = Position { y: 2.0, ..Position::splat(center).offset(rng.in_cube(0.45 * width)) };
                let hit = hit(&scene, Query::cast(shape, Pose::at(start), -Vec3::Y));
                assert_near(hit.distance, 1.4834, 1e-5);
                assert_along(hit.normal, Vec3::Y, 0.01f32.to_radians());
            }
        }
    }
}

#[test]
fn a_cast_that_starts_inside_gives_the_way_out_or_skips_the_collider() {
    for floor in [ground().shape, as_mesh(&ground().shape)] {
        let mut scene = scene_of(Thing { shape: floor, ..ground() });
        let wall = scene.add(fixed(&cube(), at(5.0, 0.5, 0.0)));
        let query = Query::cast(sphere(0.5), Pose::at(at(0.0, 0.4, 0.0)), Vec3::X);
        let inside = hit(&scene, query);
        assert!(inside.starts_inside() && inside.distance == 0.0);
        assert_near(inside.depth, 0.1, 1e-4);
        assert_along(inside.normal, Vec3::Y, 1e-5);
        assert_eq!(hit(&scene, filtered(query, |filter| filter.skip_start_overlaps = true)).body, wall);
    }
}

#[test]
fn the_way_out_of_a_corner_clears_both_sides() {
    let sides = [v(0.0, -2.0, 0.0), v(-2.0, 0.0, 0.0)].map(|place| (block(4.0, 4.0, 4.0), Transform::at(place)));
    let query = Query::distance(sphere(0.5), Pose::at(at(0.2, 0.1, 0.0)));
    let inside = Shape::compound(&sides).unwrap().query(&Pose::IDENTITY, &query).unwrap().unwrap();
    assert_along(inside.normal * inside.depth, v(0.3, 0.4, 0.0), 1e-4);
}

#[test]
fn a_shape_that_only_touches_moves_along_and_away() {
    let scene = Scene::with_ground();
    let shapes = [(sphere(0.5), 0.5), (QueryShape::Cuboid { half_extents: Vec3::ONE }, 1.0), (QueryShape::POINT, 0.0)];
    for (shape, height) in shapes {
        let cast = |direction| scene.query(&Query::cast(shape, Pose::at(at(0.0, height, 0.0)), direction)).unwrap();
        let down = cast(-Vec3::Y).unwrap();
        assert!(down.distance <= 1e-5 && !down.starts_inside());
        assert_eq!((cast(Vec3::Y), cast(Vec3::X)), (None, None));
    }
}

#[test]
fn a_ledge_gives_its_face_normal_as_well_as_the_contact_normal() {
    let ledge = block(4.0, 4.0, 4.0);
    for shape in [as_mesh(&ledge), as_hull(&ledge), Shape::cylinder(2.0, 2.0).unwrap(), ledge] {
        let scene = scene_of(fixed(&shape, at(-2.0, -2.0, 0.0)));
        let hit = hit(&scene, Query::cast(sphere(0.5), Pose::at(at(0.3, 2.0, 0.0)), -Vec3::Y));
        assert_near(hit.distance, 1.6, 1e-4);
        assert_along(hit.point.to_f32(), Vec3::ZERO, 1e-4);
        assert_along(hit.normal, v(0.6, 0.8, 0.0), 1e-4);
        assert_along(hit.face_normal, Vec3::Y, 1e-6);
    }
}

#[test]
fn queries_see_edits_without_a_step() {
    let (mut scene, ray) = (Scene::empty(), Query::ray(at(0.0, 20.0, 0.0), -Vec3::Y));
    let body = scene.add(fixed(&block(20.0, 20.0, 20.0), Position::ORIGIN));
    assert_eq!(hit(&scene, ray).distance, 10.0);
    scene.edit_body(body, |def| def.state.pose.position.y = -5.0);
    assert_eq!(hit(&scene, ray).distance, 15.0);
    scene.edit_collider(body, |def| def.scale = Vec3::splat(0.5));
    assert_eq!(hit(&scene, ray).distance, 20.0);
    scene.destroy_body(body).unwrap();
    assert_eq!(scene.query(&ray).unwrap(), None);
}

#[test]
fn a_full_buffer_keeps_the_nearest_hits_in_order_and_gives_the_total() {
    let (scene, _, ray) = row();
    let (hits, total) = all(&scene, &ray, 3);
    assert_eq!((distances(&hits), total), (vec![1.5, 3.5, 5.5], 10));
    assert_eq!(all(&scene, &ray, 0).1, 10);
    assert_eq!(all(&scene, &ray.within(5.5), 9).1, 3);
}

#[test]
fn each_filter_leaves_out_what_it_names() {
    let (mut scene, bodies, ray) = row();
    scene.edit_collider(bodies[0], |def| def.is_trigger = true);
    scene.edit_collider(bodies[4], |def| def.filter.data = [0, 0, 6, 0]);
    scene.edit_body(bodies[5], |def| def.body_type = BodyType::Kinematic);
    scene.edit_body(bodies[6], |def| def.body_type = BodyType::Dynamic);
    let first = |scene: &Scene, query| hit(scene, query).user_data;
    assert_eq!(first(&scene, ray), 0);
    assert_eq!(first(&scene, filtered(ray, |filter| filter.triggers = Some(false))), 1);
    assert_eq!(first(&scene, filtered(ray, |filter| filter.ignored = &bodies[..2])), 2);
    assert_eq!(first(&scene, filtered(ray, |filter| filter.layers = 0b1001000)), 3);
    assert_eq!(first(&scene, filtered(ray, |filter| filter.data = [2, 0, 2, 0])), 4);
    assert_eq!(first(&scene, filtered(ray, |filter| filter.static_bodies = false)), 5);
    assert_eq!(first(&scene, filtered(ray, |only| (only.static_bodies, only.kinematic_bodies) = (false, false))), 6);
    let scene = scene.with(|settings| settings.queries_hit_triggers = false);
    assert_eq!(first(&scene, ray), 1);
    assert_eq!(first(&scene, filtered(ray, |filter| filter.triggers = Some(true))), 0);
}

struct Foliage;

impl QueryCallbacks for Foliage {
    fn before(&self, _: BodyId, _: ColliderId, user_data: u64) -> QueryVerdict {
        [QueryVerdict::Ignore, QueryVerdict::Touch, QueryVerdict::Touch]
            .get(user_data as usize)
            .copied()
            .unwrap_or(QueryVerdict::Block)
    }

    fn after(&self, hit: &Hit) -> QueryVerdict {
        if hit.distance == 7.5 { QueryVerdict::Ignore } else { QueryVerdict::Keep }
    }
}

#[test]
fn touches_are_reported_up_to_the_first_hit_that_blocks() {
    let (mut scene, bodies, ray) = row();
    // The moving tree is searched second, so touches behind this blocker are found before it is.
    scene.edit_body(bodies[4], |def| def.body_type = BodyType::Kinematic);
    for room in 0..12 {
        let (hits, total) = all(&scene, &filtered(ray, |filter| filter.blocking_layers = 1 << 4), room);
        assert_eq!((&distances(&hits)[..], total), (&[1.5, 3.5, 5.5, 7.5, 9.5][..room.min(5)], 5));
    }
    let through_foliage = filtered(ray, |filter| filter.callbacks = Some(&Foliage));
    let hits: Vec<_> = all(&scene, &through_foliage, 9).0.iter().map(|hit| (hit.distance, hit.blocks)).collect();
    assert_eq!(hits, [(3.5, false), (5.5, false), (9.5, true)]);
    assert_eq!(hit(&scene, through_foliage).distance, 9.5);
}

#[test]
fn a_hit_names_its_child_triangle_weights_and_material() {
    let corners = [v(0.0, 0.0, 0.0), v(4.0, 0.0, 0.0), v(4.0, 4.0, 0.0), v(0.0, 4.0, 0.0)];
    let mut def = MeshDef::new(&corners, &[[0, 1, 2], [0, 2, 3]]);
    def.materials = &[5, 9];
    let children = [(cube(), Transform::at(v(9.0, 0.0, 0.0))), (Shape::mesh_with(&def).unwrap(), Transform::IDENTITY)];
    let scene = scene_of(fixed(&Shape::compound(&children).unwrap(), Position::ORIGIN));
    for radius in [0.0, 0.1] {
        let hit = hit(&scene, Query::cast(sphere(radius), Pose::at(at(1.0, 3.0, 2.0)), v(0.0, 0.0, -1e-30)));
        assert_eq!((hit.child, hit.triangle, hit.material, hit.barycentric), (Some(1), Some(1), 9, [0.25, 0.5]));
    }
}

#[test]
fn back_faces_and_each_part_are_hit_on_request() {
    let scene = scene_of(fixed(&as_mesh(&block(2.0, 2.0, 2.0)), Position::ORIGIN));
    let ray = Query::ray(at(-3.0, 0.3, 0.1), Vec3::X);
    assert_eq!(distances(&all(&scene, &filtered(ray, |filter| filter.each_part = true), 4).0), [2.0]);
    let both = filtered(ray, |filter| (filter.each_part, filter.back_faces) = (true, true));
    assert_eq!(distances(&all(&scene, &both, 4).0), [2.0, 4.0]);
    let from_inside = Query::cast(sphere(0.25), Pose::IDENTITY, Vec3::X);
    assert_eq!(scene.query(&from_inside).unwrap(), None);
    let back = hit(&scene, filtered(from_inside, |filter| filter.back_faces = true));
    assert_eq!((back.distance, back.face_normal), (0.75, -Vec3::X));
}

#[test]
fn a_bounds_query_compares_boxes_and_an_overlap_compares_shapes() {
    let scene = scene_of(dynamic(&ball(1.0), Position::ORIGIN));
    let count = |query: Query| all(&scene, &query, 0).1;
    assert_eq!(count(Query::bounds(at(1.0, 1.0, 1.0), Vec3::splat(0.1))), 1);
    assert_eq!(count(Query::bounds(at(1.101, 0.0, 0.0), Vec3::splat(0.1))), 0);
    assert_eq!(count(Query::overlap(sphere(0.1), Pose::at(at(1.0, 1.0, 1.0)))), 0);
    assert_eq!(count(Query::overlap(QueryShape::POINT, Pose::at(at(0.0, 0.99, 0.0)))), 1);
}

fn cloud(backend: Backend, threads: usize, center: Position) -> Scene {
    let (rng, mut scene) = (&mut Rng::new(2), Scene::running_on(backend, threads));
    let shapes = [&mixed_shapes()[..], &[as_mesh(&cube()), Shape::cylinder(0.4, 0.5).unwrap()]].concat();
    for shape in shapes.iter().cycle().take(200) {
        let make = if rng.chance(0.5) { fixed } else { kinematic };
        scene.add(make(shape, center.offset(rng.in_cube(6.0))).turned(rng.rotation()));
    }
    scene
}

fn random_queries(center: Position) -> Vec<Query<'static>> {
    let rng = &mut Rng::new(3);
    let capsule = QueryShape::Capsule { radius: 0.2, half_height: 0.5 };
    let shapes = [QueryShape::POINT, sphere(0.4), capsule, QueryShape::Cuboid { half_extents: v(0.2, 0.3, 0.6) }];
    let three_kinds = |shape| {
        let (pose, reach) = (Pose::new(center.offset(rng.in_cube(7.0)), rng.rotation()), rng.range(0.0, 3.0));
        let cast = Query::cast(shape, pose, rng.in_cube(9.0)).within([f32::INFINITY, 4.0][rng.below(2)]);
        [cast, Query::overlap(shape, pose), Query::distance(shape, pose).within(reach)]
    };
    shapes.repeat(50).into_iter().flat_map(three_kinds).collect()
}

#[test]
fn a_world_finds_what_asking_every_collider_finds() {
    for center in [Position::ORIGIN, at(4e6, -2e7, 9e8)] {
        let scene = cloud(Backend::best(), 1, center);
        for query in random_queries(center) {
            let alone = |body| {
                let (collider, pose) = (scene.collider_on(body), scene.state(body).pose);
                let hit = scene.collider_shape(collider).unwrap().query(&pose, &query).unwrap()?;
                Some((hit.distance - hit.depth, collider, hit.point))
            };
            let mut truth: Vec<_> = scene.bodies().filter_map(alone).collect();
            truth.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
            let (hits, total) = all(&scene, &query, 5);
            let found: Vec<_> = hits.iter().map(|hit| (hit.distance - hit.depth, hit.collider, hit.point)).collect();
            assert_eq!((&found[..], total), (&truth[..total.min(5)], truth.len()));
            let mut closest = scene.query(&query).unwrap();
            closest.iter_mut().for_each(|hit| hit.blocks = false);
            assert_eq!(closest.as_ref(), hits.first());
            assert_eq!(scene.query_any(&query).unwrap().is_some(), total > 0);
        }
    }
}

#[test]
fn a_batch_gives_the_bits_of_single_calls_and_a_bad_query_only_its_own_error() {
    let (mut queries, mut points) = (random_queries(Position::ORIGIN), Vec::new());
    let rng = &mut Rng::new(4);
    for spread in [0.0, 1e-3, 0.02].repeat(40) {
        let (origin, way) = (rng.in_cube(9.0).to_f64(), rng.direction());
        let ray = |_| Query::ray(origin, way + rng.in_cube(spread)).within(rng.range(1.0, 30.0));
        queries.extend((0..8).map(ray));
    }
    queries[99] = Query::ray(Position::ORIGIN, Vec3::ZERO);
    for backend in backends() {
        let mut scene = cloud(backend, 3, Position::ORIGIN);
        let globe = as_mesh(&ball(2.0)).scaled(v(-1.0, 2.0, 1.5)).unwrap();
        scene.add(fixed(&globe, at(1.0, 0.0, 0.0)).turned(Quat::from_axis_angle(Vec3::ONE, 1.0)));
        scene.add(fixed(&globe, at(-2.0, 1.0, 0.0)));
        let (mut hits, mut counts) = (vec![Hit::default(); 3 * queries.len()], vec![Ok(0); queries.len()]);
        scene.query_batch(&queries, QueryMode::All, &mut hits, &mut counts).unwrap();
        for (index, query) in queries.iter().enumerate() {
            let mut expected = [Hit::default(); 3];
            assert_eq!(counts[index], scene.query_all(query, &mut expected));
            assert_eq!(hits[3 * index..][..3], expected);
            assert_eq!(counts[index].is_err(), index == 99);
        }
        scene.query_batch(&queries, QueryMode::Closest, &mut hits, &mut counts).unwrap();
        for (index, query) in queries.iter().enumerate() {
            assert_eq!(counts[index].clone().map(|count| (count > 0).then_some(hits[3 * index])), scene.query(query));
        }
        scene.query_batch(&queries, QueryMode::Any, &mut [], &mut counts).unwrap();
        for (count, query) in counts.iter().zip(&queries) {
            assert_eq!(count.clone().map(|count| count > 0), scene.is_hit(query));
        }
        points.push(hits.iter().map(|hit| (hit.point, hit.normal)).collect::<Vec<_>>());
    }
    assert_eq!(points.first(), points.last(), "the back ends differ");
}

#[test]
fn queries_allocate_nothing() {
    let (scene, queries) = (cloud(Backend::best(), 1, Position::ORIGIN), random_queries(Position::ORIGIN));
    let (mut hits, mut counts) = (vec![Hit::default(); 2 * queries.len()], vec![Ok(0); queries.len()]);
    for mode in [QueryMode::Closest, QueryMode::Any, QueryMode::All] {
        assert_eq!(measure(|| scene.query_batch(&queries, mode, &mut hits, &mut counts).unwrap()).allocations, 0);
    }
}

#[test]
fn a_bad_query_is_refused_with_its_cause() {
    let (mut scene, bodies, ray) = row();
    let mesh = quad(1.0);
    scene.destroy_body(bodies[0]).unwrap();
    for (query, words) in [
        (Query::ray(Position::ORIGIN, Vec3::ZERO), "direction is [0.0, 0.0, 0.0]"),
        (Query::ray(at(f64::NAN, 0.0, 0.0), Vec3::X), "pose.position"),
        (ray.within(-1.0), "max_distance is -1"),
        (Query::overlap(sphere(-1.0), Pose::IDENTITY), "radius is -1"),
        (Query::overlap(QueryShape::Convex(&mesh), Pose::IDENTITY), "shape is a Mesh"),
        (filtered(ray, |filter| filter.ignored = &bodies[..1]), "ignored[0]"),
    ] {
        let message = scene.query(&query).unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    }
}

#[test]
fn a_trajectory_ends_where_the_thrown_body_lands() {
    for damping in [0.0, 0.4] {
        let (mut scene, start, velocity) = (Scene::with_ground(), at(0.0, 1.5, 0.0), v(12.0, 9.0, -3.0));
        let (mut throw, mut path) = (Trajectory::new(sphere(0.1), Pose::at(start), velocity), [Position::ORIGIN; 200]);
        throw.linear_damping = damping;
        let landing = scene.cast_trajectory(&throw, &mut path).unwrap();
        assert_eq!((path[0], path[landing.points - 1]), (start, landing.position));
        assert_near(landing.position.y, 0.1, 1e-5);

        let body = scene.add(dynamic(&ball(0.1), start).moving(velocity).with_body(|def| def.linear_damping = damping));
        for point in &path[1..landing.points - 2] {
            scene.run(1);
            assert_near((scene.position(body) - *point).length(), 0.0, 1e-3);
        }
        let left = landing.time - (landing.points - 3) as f32 * DT;
        let arrival = scene.position(body).offset(scene.velocity(body) * left);
        assert_near((arrival - landing.position).length(), 0.0, 0.01);
    }
}

#[test]
fn a_hit_point_is_on_the_surface_for_every_other_query() {
    let rng = &mut Rng::new(8);
    let corner = |i: usize| {
        v(
            [-0.5, 0.5][i & 1] * [1.0, 0.8][i / 4],
            [-0.3, 0.3][i >> 1 & 1] * [1.0, 9.0 * 0.1][i / 4],
            (i / 4) as f32 - 0.5,
        )
    };
    let tapered = |rng: &mut Rng, noise: f32| {
        Shape::hull(&[0, 1, 2, 3, 4, 5, 6, 7].map(|i| corner(i) + rng.in_cube(noise))).unwrap()
    };
    let mut shapes = Vec::from([0.0, 1e-7, 1e-5, 5e-5, 2e-3].map(|noise| tapered(rng, noise)));
    shapes.extend(
        [v(1.0, 0.002, 1.0), v(-30.0, 20.0, 10.0), v(0.004, 0.004, 2.0)]
            .map(|scale| tapered(rng, 1e-5).scaled(scale).unwrap()),
    );
    shapes.extend([cube(), ball(0.5), Shape::capsule(0.2, 0.5).unwrap(), Shape::cylinder(0.5, 0.1).unwrap()]);
    shapes.extend([
        as_mesh(&shapes[0]),
        as_mesh(&shapes[4]).scaled(v(-3.0, 0.2, 1.0)).unwrap(),
        shapes[0].distance_field(Some(0.04)).unwrap(),
    ]);
    for (index, shape) in shapes.iter().enumerate() {
        let (half, pose) = (shape.bounds().half_extents(), Pose::new(at(3.0, 100.0, -7.0), rng.rotation()));
        let (ask, tolerance) = (|query: Query| shape.query(&pose, &query).unwrap(), 1e-4 * half.length().max(1.0));
        // Away from its surface, a field is good to about a cell.
        let far = if shape.kind() == ShapeKind::Field { 0.04 } else { tolerance };
        for _ in 0..2000 {
            let way = rng.direction();
            let first =
                ask(Query::ray(pose.apply(rng.in_cube(0.2).scaled(half)).offset(way * (-3.0 * half.length())), way))
                    .unwrap();
            let depth = |radius: f32| {
                ask(Query::distance(sphere(radius), Pose::at(first.point))).map(|it| it.depth - it.distance).unwrap()
            };
            assert!(depth(0.0).abs() <= tolerance, "shape {index}: a point is {} deep at {first:?}", depth(0.0));
            assert!((depth(0.2) - 0.2).abs() <= far, "shape {index}: a ball is {} deep at {first:?}", depth(0.2));
            let bounce = way - first.normal * (2.0 * way.dot(first.normal));
            for leaving in [first.normal, bounce].into_iter().filter(|it| it.dot(first.normal) > 0.2) {
                assert_eq!(
                    ask(Query::ray(first.point, leaving)),
                    None,
                    "shape {index}: leaving {first:?} along {leaving:?}"
                );
            }
        }
    }
}
