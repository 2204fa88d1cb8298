use super::super::{ContactKind, GhostTest, ManifoldPoint};
use super::truth::Solid;
use super::*;
use crate::base::math::Transform;
use crate::base::simd::{Backend, Real};
use crate::geometry::shape::{FieldDef, HeightFieldDef, MeshDef, cuboid_distance, nearest_on_triangle};
use crate::testing::{as_mesh, quilt, sample_field};

/// A square of cells around the origin.
fn grid(cells: u32, cell: f32, height: impl Fn(f32, f32) -> f32) -> (Vec<Vec3>, Vec<[u32; 3]>) {
    let place = |step: f32| (step - 0.5 * cells as f32) * cell;
    quilt([cells; 2], |x, z| Vec3::new(place(x), height(place(x), place(z)), place(z)))
}

fn mesh((vertices, triangles): (Vec<Vec3>, Vec<[u32; 3]>)) -> Shape {
    Shape::mesh(&vertices, &triangles).unwrap()
}

fn hills(x: f32, z: f32) -> f32 {
    2.0 * libm::sinf(0.2 * x) * libm::cosf(0.2 * z)
}

/// Metre cubes around the origin with their tops at zero.
fn tiles() -> Vec<(Shape, Transform)> {
    let place = |i: i32| Transform::at(Vec3::new((i % 4) as f32 - 1.5, -0.5, (i / 4) as f32 - 1.5));
    (0..16).map(|i| (cube(0.5), place(i))).collect()
}

/// Every face of every part, the buried ones too.
fn soup(parts: &[(Shape, Transform)]) -> Shape {
    as_mesh(&Shape::compound(parts).unwrap())
}

fn field(half: f32, distance: impl Fn(Vec3) -> f32) -> Shape {
    let (origin, cell) = (Vec3::splat(-half), half / 16.0);
    let distances = sample_field([33; 3], origin, cell, distance);
    Shape::field(&FieldDef::new([33; 3], origin, cell, &distances)).unwrap()
}

fn cube_field(half: f32) -> Shape {
    field(1.3 * half, |point| cuboid_distance(Vec3::splat(half), point).0)
}

fn least_separation(manifolds: &[Manifold]) -> f32 {
    manifolds.iter().map(Manifold::separation).fold(f32::INFINITY, f32::at_most)
}

#[test]
fn a_flat_floor_of_any_make_gives_one_level_manifold_even_at_its_seams() {
    let rng = &mut Rng::new(1);
    let height_field = Shape::height_field(&HeightFieldDef::new([9, 9], [0.5; 2], &[0.0; 81])).unwrap();
    let floors = [
        mesh(grid(4, 1.0, |_, _| 0.0)),
        mesh(grid(40, 0.1, |_, _| 0.0)),
        Shape::compound(&[(height_field, Transform::at(Vec3::new(-2.0, 0.0, -2.0)))]).unwrap(),
        Shape::compound(&tiles()).unwrap(),
        soup(&tiles()),
    ];
    for floor in &floors {
        for (kind, shape) in standing_shapes(0.3).iter().enumerate().cycle().take(400) {
            // The middle or the side of the shape is within millimetres of a seam.
            let [x, z] = [0; 2].map(|_| [-0.3, 0.0, 0.3, 0.05][rng.below(4)] + rng.range(-0.004, 0.004));
            let (depth, tilt) = (rng.range(0.0, 0.003), rng.rotation());
            let manifold = only_manifold(pair(shape, tilt, tilt.rotate(Vec3::new(x, 0.3 - depth, z)), floor, tilt));
            assert!((manifold.normal - tilt.rotate(-Vec3::Y)).length() < 5e-4, "{shape:?} on {floor:?}: {manifold:?}");
            assert!((manifold.separation() + depth).abs() < 1e-5, "{shape:?} on {floor:?}: {manifold:?}");
            assert!(kind < 2 || manifold.count == 4, "{shape:?} on {floor:?}: {manifold:?}");
        }
    }
}

#[test]
fn a_disc_meets_a_peak_just_within_its_rim_beside_a_higher_one() {
    let disc = Shape::cylinder(1.0, 0.1).unwrap();
    for degrees in 0..360 {
        let rim = Quat::from_axis_angle(Vec3::Y, (degrees as f32).to_radians()).rotate(Vec3::new(0.995, 0.001, 0.0));
        let feet = [Vec3::new(0.3, -0.1, 0.0), Vec3::new(-0.2, -0.1, -0.3), Vec3::new(-0.2, -0.1, 0.3)];
        let vertices = [Vec3::Y * 0.002, rim].map(|peak| [peak, peak + feet[0], peak + feet[1], peak + feet[2]]);
        let triangles = [0, 4].map(|peak| [[0, 1, 2], [0, 2, 3], [0, 3, 1]].map(|corners| corners.map(|it| it + peak)));
        let peaks = Shape::mesh(vertices.as_flattened(), triangles.as_flattened()).unwrap();
        let found = manifolds(upright(&disc, Vec3::Y * 0.1, &peaks));
        let at_rim: Vec<_> = found.iter().flat_map(Manifold::points).filter(|it| it.point.length() > 0.9).collect();
        assert!(at_rim.iter().any(|point| point.separation < 0.0), "at {degrees}°: {found:?}");
        // A point beside the peak may stand in for it, with the depth that the peak's sides have there.
        for point in at_rim {
            let sides = [0, 1, 2].map(|i| feet[i].cross(feet[(i + 1) % 3]));
            let heights = sides.map(|side| point.point.y - side.dot(point.point - rim) / side.y);
            let height = heights.into_iter().fold(f32::MAX, f32::at_most);
            assert!((point.separation + height).abs() < 3e-4, "at {degrees}°, under {height}: {point:?}");
        }
    }
}

#[test]
fn the_deepest_contact_of_a_disc_is_no_ghost_of_one_that_only_hovers_beside_it() {
    let (disc, floor) = (Shape::cylinder(1.0, 0.1).unwrap(), mesh(grid(4, 1.0, |_, _| 0.0)));
    let point = |x: f32, separation: f32| ManifoldPoint { point: Vec3::new(x, -0.1, 0.0), separation, id: 0 };
    let mut cover = Manifold::single(-Vec3::Y, point(0.9, 0.0));
    cover.push(point(-0.88, 0.007));
    let pair = upright(&disc, Vec3::Y * 0.11, &floor);
    let verdict = |separation: f32| {
        let contact = Manifold::single(-Vec3::new(0.04, 1.0, 0.0).normalized(), point(-0.9, separation));
        GhostTest::new(Backend::best(), &pair).verdict(&contact, [&cover].into_iter())
    };
    assert_eq!([verdict(0.001), verdict(-0.001)], [ContactKind::Ghost, ContactKind::Tilted(-Vec3::Y)]);
}

#[test]
fn depth_on_hills_is_that_of_the_deepest_triangle_in_few_manifolds() {
    let rng = &mut Rng::new(2);
    let (vertices, triangles) = grid(24, 1.0, hills);
    let terrain = Shape::mesh(&vertices, &triangles).unwrap();
    let distance = |shape: &Shape, rotation: Quat, position: Vec3| {
        let (convex, frame) = (shape.as_convex().unwrap(), Transform::new(position, rotation).inverse());
        let near = triangles.iter().map(|corners| corners.map(|i| vertices[i as usize]));
        let closest = near.filter(|corners| (corners[0] - position).length() < 4.0).filter_map(|corners| {
            let triangle = crate::geometry::shape::Convex::Triangle(corners);
            crate::collision::narrow::gjk::closest_points(
                crate::Backend::best(),
                convex,
                triangle,
                &frame,
                Vec3::ZERO,
                3.0,
            )
        });
        closest.map(|closest| closest.distance).fold(f32::INFINITY, f32::at_most)
    };
    let mut total = 0;
    for i in 0..1000 {
        let (shape, rotation) = (random_convex(rng, i % 5), rng.rotation());
        let (x, z) = (rng.range(-9.0, 9.0), rng.range(-9.0, 9.0));
        let mut position = Vec3::new(x, hills(x, z) + 1.5, z);
        let wanted = rng.range(0.001, 0.008);
        (0..5).for_each(|_| position.y -= distance(&shape, rotation, position) - wanted);
        // One triangle's depth says little, since it may be left sideways. So the shape is measured, and then sunk.
        let sunk = Vec3::Y * if rng.chance(0.5) { 0.01 } else { 0.0 };
        let found = manifolds(pair(&shape, rotation, position - sunk, &terrain, Quat::IDENTITY));
        let truth = distance(&shape, rotation, position) + sunk.dot(found[0].normal);
        // What rolls has a contact with each facet that it is about to reach.
        let rolls = shape.as_convex().unwrap().rolls();
        // A cylinder's rim is clipped as a polygon.
        let allowed = if i % 5 == 4 { 0.006 } else { 0.002 };
        assert!((least_separation(&found) - truth).abs() < allowed, "{shape:?} is {truth} away: {found:?}");
        assert!(
            found.len() <= if rolls { 6 } else { 3 } && found.iter().all(|manifold| manifold.normal.y < -0.85),
            "{shape:?}: {found:?}"
        );
        total += found.len();
    }
    assert!(total < 1200, "{total}");
}

#[test]
fn a_capsule_on_rough_ground_is_held_at_each_ridge_that_it_touches() {
    const HALF: f32 = 0.6;
    let (rng, mut ridges) = (&mut Rng::new(9), 0);
    for _ in 0..2000 {
        let (mut vertices, triangles) = grid(4, 0.5, |_, _| 0.0);
        let (roughness, radius) = (rng.range(0.002, 0.04), rng.range(0.03, 0.2));
        vertices.iter_mut().for_each(|vertex| vertex.y = rng.range(0.0, roughness));
        let (ground, capsule) = (Shape::mesh(&vertices, &triangles).unwrap(), Shape::capsule(radius, HALF).unwrap());
        let rotation = Quat::from_axis_angle(Vec3::Y, rng.range(0.0, 6.0)) * lying();
        let (axis, places) = (rotation.rotate(Vec3::Y), (-30..=30).map(|place| place as f32 * HALF / 30.0));
        let gap = |point: Vec3| {
            let nearest = |corners: &[u32; 3]| nearest_on_triangle(point, corners.map(|i| vertices[i as usize])).0;
            triangles.iter().map(|it| (nearest(it) - point).length() - radius).fold(f32::MAX, f32::at_most)
        };
        let mut position = Vec3::new(rng.range(-0.2, 0.2), radius + roughness, rng.range(-0.2, 0.2));
        position.y -= 0.002 + places.clone().map(|place| gap(position + axis * place)).fold(f32::MAX, f32::at_most);
        let gaps: Vec<_> = places.map(|place| (place, gap(position + axis * place))).collect();
        let found = manifolds(pair(&capsule, rotation, position, &ground, Quat::IDENTITY));
        let held = || found.iter().flat_map(Manifold::points).map(|point| point.point.dot(axis));
        for three in gaps.windows(3).filter(|it| it[1].1 < it[0].1.at_most(it[2].1).at_most(0.0)) {
            let is_between = held().any(|it| it < three[1].0 + 0.1) && held().any(|it| it > three[1].0 - 0.1);
            assert!(is_between, "{three:?}: {found:?}");
            ridges += 1;
        }
    }
    assert!(ridges > 1000, "{ridges}");
}

#[test]
fn a_step_stops_what_slides_at_it() {
    let rng = &mut Rng::new(3);
    for rise in [0.01, 0.1, 1.0] {
        let mut parts = tiles();
        parts.push((Shape::cuboid(Vec3::new(0.5, 0.5, 2.0)).unwrap(), Transform::at(Vec3::new(0.5, rise - 0.5, 0.0))));
        for floor in [soup(&parts), Shape::compound(&parts).unwrap()] {
            for (kind, shape) in standing_shapes(0.3).iter().enumerate() {
                let radius = [0.3, 0.15, 0.0, 0.0, 0.0][kind];
                let below = (radius - rise).at_least(0.0);
                let reach = if kind < 2 { (radius * radius - below * below).sqrt() } else { 0.3 };
                let position = Vec3::new(0.0005 - reach, 0.2995, rng.range(-0.5, 0.5));
                let found = manifolds(upright(shape, position, &floor));
                let expected = if kind < 2 { Vec3::new(reach, -below, 0.0) / radius } else { Vec3::X };
                for normal in [expected, -Vec3::Y] {
                    let touches = |m: &Manifold| (m.normal - normal).length() < 0.01 && m.separation() < 0.0;
                    assert!(found.iter().any(touches), "{shape:?} at {rise} m of {floor:?}: {found:?}");
                }
                assert!(least_separation(&found) > -0.002, "{shape:?} at {rise} m of {floor:?}: {found:?}");
            }
        }
    }
}

#[test]
fn a_wedge_touches_a_wall_at_its_foot() {
    let corners = [[0.0, 0.0], [-1.0, 0.0], [-1.0, 0.3]].map(|[x, y]| [-0.2, 0.2].map(|z| Vec3::new(x, y, z)));
    let wedge = Shape::hull(corners.as_flattened()).unwrap();
    let mut parts = tiles();
    parts.push((cube(0.5), Transform::at(Vec3::new(0.5, 0.5, 0.0))));
    for floor in [soup(&parts), Shape::compound(&parts).unwrap()] {
        let found = manifolds(upright(&wedge, Vec3::new(0.0002, 0.0001, 0.0), &floor));
        assert!(found.iter().any(|manifold| manifold.normal.x > 0.99), "{floor:?}: {found:?}");
    }
}

#[test]
fn a_box_tips_over_an_open_edge_and_a_ball_rolls_off_it() {
    let sheet = mesh(grid(2, 1.0, |_, _| 0.0));
    let tipped = Quat::from_axis_angle(Vec3::Z, -0.5);
    let up = tipped.rotate(Vec3::Y);
    for shape in &standing_shapes(0.3) {
        let manifold =
            only_manifold(pair(shape, tipped, Vec3::new(1.0, 0.0, 0.4) + up * 0.299, &sheet, Quat::IDENTITY));
        assert_level(&manifold, -up, -0.001, 1e-4);
    }
}

#[test]
fn only_a_two_sided_mesh_collides_from_behind() {
    let (vertices, triangles) = grid(4, 1.0, |_, _| 0.0);
    let mut def = MeshDef::new(&vertices, &triangles);
    let one_sided = Shape::mesh_with(&def).unwrap();
    def.two_sided = true;
    let two_sided = Shape::mesh_with(&def).unwrap();
    for shape in &standing_shapes(0.3) {
        let below = Vec3::new(0.1, -0.29, 0.05);
        assert_eq!(manifolds(upright(shape, below, &one_sided)), []);
        assert_level(&only_manifold(upright(shape, below, &two_sided)), Vec3::Y, -0.01, 1e-5);
    }
}

#[test]
fn materials_keep_manifolds_apart_and_parts_name_the_users_triangles() {
    let (vertices, triangles) = grid(2, 1.0, |_, _| 0.0);
    let materials = [7, 7, 9, 9, 7, 7, 9, 9];
    let mut def = MeshDef::new(&vertices, &triangles);
    def.materials = &materials;
    let (floor, shape) = (Shape::mesh_with(&def).unwrap(), cube(0.3));
    let found = manifolds(upright(&shape, Vec3::Y * 0.3, &floor));
    assert_eq!(found.len(), 2);
    for manifold in &found {
        assert_eq!(manifold.materials, [0, materials[manifold.parts[1] as usize]]);
        let side = if manifold.materials[1] == 7 { -1.0 } else { 1.0 };
        assert!(manifold.count == 4 && manifold.points().iter().all(|point| point.point.x * side > -1e-3));
    }
}

#[test]
fn every_two_kinds_touch_in_either_order() {
    let legs = [-0.2, 0.2].map(|x| (Shape::cuboid(Vec3::new(0.1, 0.3, 0.3)).unwrap(), Transform::at(Vec3::X * x)));
    let mut movers = standing_shapes(0.3).to_vec();
    movers.extend([Shape::compound(&legs).unwrap(), cube_field(0.3)]);
    let floors = [
        (Shape::plane().unwrap(), 0.0),
        (cube(0.6), 0.6),
        (cube(10.0), 10.0),
        (cuboid_hull(Vec3::ONE), 1.0),
        (Shape::cylinder(1.0, 1.0).unwrap(), 1.0),
        (mesh(grid(4, 1.0, |_, _| 0.0)), 0.0),
        (Shape::compound(&tiles()).unwrap(), 0.0),
        (cube_field(1.0), 1.0),
    ];
    let tilt = Rng::new(4).rotation();
    for (mover, (floor, top)) in movers.iter().flat_map(|mover| floors.iter().map(move |floor| (mover, floor))) {
        let at = |gap: f32| pair(mover, tilt, tilt.rotate(Vec3::new(0.07, top + 0.3 + gap, 0.03)), floor, tilt);
        let (down, resting) = (tilt.rotate(-Vec3::Y), at(-0.002));
        let swapped = manifolds(resting.swapped()).into_iter().map(|m| m.swapped(-resting.offset.to_f32())).collect();
        for found in [manifolds(resting), swapped] {
            let context = format!("{mover:?} on {floor:?}: {found:?}");
            assert!(!found.is_empty() && found[0].normal.dot(down) > 0.9999, "{context}");
            assert!((least_separation(&found) + 0.002).abs() < 1e-3, "{context}");
            assert!(found[0].points().iter().all(|point| (point.point.dot(down) - 0.3).abs() < 0.025), "{context}");
        }
        let (found, clearance) = collide_all(&mut [at(0.05)]).remove(0);
        assert!(found.is_empty() && (MARGIN..0.0501).contains(&clearance), "{mover:?} over {floor:?}: {clearance}");
    }
}

#[test]
fn a_ball_in_a_hollow_field_touches_its_inside() {
    let shell = field(1.3, |point| (point.length() - 1.0).abs() - 0.15);
    let (ball, rng) = (Shape::sphere(0.3).unwrap(), &mut Rng::new(5));
    for _ in 0..20 {
        let outward = rng.direction();
        let found = manifolds(upright(&ball, outward * 0.555, &shell));
        assert!(found[0].normal.dot(outward) > 0.995 && (least_separation(&found) + 0.005).abs() < 0.004, "{found:?}");
        assert_eq!(manifolds(upright(&ball, outward * 0.5, &shell)), []);
    }
}

#[test]
fn a_small_shape_is_exact_far_out_on_a_mesh() {
    let floor = mesh(grid(4, 2500.0, |_, _| 100.0));
    for shape in &standing_shapes(0.005) {
        let offset = -Position::new(4321.0, 100.0049, -3210.0);
        let manifold = only_manifold(ShapePair { offset, margin: 1e-3, ..upright(shape, Vec3::ZERO, &floor) });
        assert_level(&manifold, -Vec3::Y, -1e-4, 1e-7);
    }
}

#[test]
fn any_two_shapes_at_any_scale_and_depth_give_finite_contacts() {
    let rng = &mut Rng::new(6);
    let mut shapes = standing_shapes(0.5).to_vec();
    shapes.extend([
        Shape::capsule(0.001, 1.0).unwrap(),
        Shape::cuboid(Vec3::new(1.0, 1e-3, 1e-3)).unwrap(),
        Shape::cylinder(1.0, 1e-3).unwrap(),
        Shape::hull(&[Vec3::X, Vec3::Y * 0.01, Vec3::Z * 0.01, Vec3::ZERO]).unwrap(),
        Shape::plane().unwrap(),
        Shape::height_field(&HeightFieldDef::new([3, 3], [0.5; 2], &[0.0, 1.0, 0.0, 0.0, -1.0, 0.0, 0.0, 0.0, 0.0]))
            .unwrap(),
        Shape::compound(&tiles()[5..8]).unwrap(),
        soup(&tiles()[5..8]),
        cube_field(0.5),
    ]);
    let scales = [0.02, 1.0, 1.0, 300.0, 1e5];
    let scaled: Vec<_> =
        shapes.iter().flat_map(|shape| scales.map(|scale| shape.scaled(Vec3::splat(scale)).unwrap())).collect();
    let mut touching = 0;
    for _ in 0..4000 {
        let [a, b] = [0; 2].map(|_| &scaled[rng.below(scaled.len())]);
        let [rotation_a, rotation_b] = [0; 2].map(|_| [Quat::IDENTITY, lying(), rng.rotation()][rng.below(3)]);
        let size = [a, b][rng.below(2)].outer_radius().at_most(1e5);
        let position = [Vec3::ZERO, Vec3::Y * 0.5, rng.in_cube(1.0)][rng.below(3)] * size;
        let margin = [0.0, MARGIN, 5.0][rng.below(3)];
        for manifold in manifolds(ShapePair { margin, ..pair(a, rotation_a, position, b, rotation_b) }) {
            let is_finite =
                manifold.points().iter().all(|point| point.point.is_finite() && point.separation.is_finite());
            assert!(
                manifold.count > 0 && is_finite && (manifold.normal.length() - 1.0).abs() < 1e-3,
                "{a:?}, {b:?}: {manifold:?}"
            );
            touching += 1;
        }
    }
    assert!(touching > 2000, "{touching}");
}

#[test]
fn depth_and_normal_on_scaled_rough_ground_agree_with_brute_force() {
    let rng = &mut Rng::new(12);
    for round in 0..600 {
        let scale = [Vec3::ONE, Vec3::new(0.5, 20.0, 2.0), Vec3::new(-1.0, 0.2, 0.7)][round % 3];
        let heights = [(); 49].map(|()| rng.range(-1.0, 1.0) * [1e-3, 0.03, 0.2][round / 3 % 3] / scale.y);
        let field = Shape::height_field(&HeightFieldDef::new([7, 7], [1.0; 2], &heights)).unwrap();
        let ground = if round % 2 == 0 { as_mesh(&field) } else { field }.scaled(scale).unwrap();
        let shape = if round % 4 < 3 { awkward_convex(rng) } else { random_convex(rng, round / 4 % 4) };
        let rotation =
            if rng.chance(0.5) { rng.rotation() } else { Quat::from_axis_angle(Vec3::Y, rng.range(0.0, 6.0)) };
        let triangles = ground.as_surface().unwrap().triangles();
        let distance = |position: Vec3| {
            let own = Solid::new(&shape, rotation, position.to_f64());
            let near = triangles.iter().filter(|triangle| (triangle.vertices[0] - position).length() < 4.0);
            near.map(|triangle| own.separation(&Solid::triangle(triangle.vertices))).fold(f64::MAX, f64::at_most) as f32
        };
        let mut position = ground.bounds().center() + Vec3::new(rng.range(-0.3, 0.3), 1.6, rng.range(-0.3, 0.3));
        (0..12).for_each(|_| position.y -= distance(position) - 2e-4);
        position.y -= 1.2e-3;
        let (truth, found) = (distance(position), manifolds(pair(&shape, rotation, position, &ground, Quat::IDENTITY)));
        let context = format!("round {round}, {shape:?}, {truth} away: {found:?}");
        assert!((least_separation(&found) - truth).abs() < 6e-4, "{context}");
        // Backing off along the deepest contact's normal opens that contact.
        let deepest = found.iter().min_by(|a, b| a.separation().total_cmp(&b.separation())).unwrap();
        let next = found
            .iter()
            .filter(|other| other.normal != deepest.normal)
            .map(Manifold::separation)
            .fold(0.0, f32::at_most);
        assert!(next < 0.0 || distance(position - deepest.normal * 1e-3) > truth + 5e-4, "{context}");
    }
}
