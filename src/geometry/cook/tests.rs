use super::mesh_distance::MeshDistance;
use super::*;
use crate::base::math::{Quat, Transform};
use crate::base::simd::Real;
use crate::geometry::shape::tests::{assert_refused, assert_same_mass, field_of, random_hull};
use crate::geometry::shape::{MeshDef, area_vector};
use crate::testing::{Rng, as_mesh, assert_near, quilt};
use core::f32::consts::{PI, TAU};

/// A mesh of boxes, each a centre and half extents.
fn boxes(boxes: &[([f32; 3], [f32; 3])]) -> Shape {
    let child =
        |&(center, half): &([f32; 3], [f32; 3])| (Shape::cuboid(half.into()).unwrap(), Transform::at(center.into()));
    as_mesh(&Shape::compound(&boxes.iter().map(child).collect::<Vec<_>>()).unwrap())
}

fn placed(shape: &Shape, transform: Transform) -> Shape {
    as_mesh(&Shape::compound(&[(shape.clone(), transform)]).unwrap())
}

/// The mesh without the triangles that face along `direction`.
fn opened(shape: &Shape, direction: Vec3) -> Shape {
    let (vertices, mut triangles) = shape.tessellate();
    triangles.retain(|triangle| area_vector(triangle.map(|i| vertices[i as usize])).normalized().dot(direction) < 0.99);
    Shape::mesh(&vertices, &triangles).unwrap()
}

/// A mesh of `side`² cells over the unit square, and the material of each triangle by its cell's u.
fn sheet(side: u32, place: impl Fn(f32, f32) -> Vec3, material: impl Fn(f32) -> u16) -> Shape {
    let along = |step: f32| step / side as f32;
    let (vertices, triangles) = quilt([side; 2], |u, v| place(along(u), along(v)));
    let materials: Vec<_> =
        (0..2 * side * side).map(|triangle| material(along((triangle / 2 % side) as f32))).collect();
    Shape::mesh_with(&MeshDef { materials: &materials, ..MeshDef::new(&vertices, &triangles) }).unwrap()
}

/// Of radius 1, with a tube of radius 0.3.
fn ring(side: u32) -> Shape {
    let place = |u: f32, v: f32| {
        let (sin, cos) = libm::sincosf(-TAU * v);
        Quat::from_axis_angle(Vec3::Y, TAU * u).rotate(Vec3::new(1.0 + 0.3 * cos, 0.3 * sin, 0.0))
    };
    sheet(side, place, |_| 0)
}

/// Its legs run up into its top.
fn table() -> Shape {
    let leg = |x: f32, z: f32| ([x, 0.37, z], [0.04, 0.37, 0.04]);
    boxes(&[([0.0, 0.75, 0.0], [0.8, 0.03, 0.5]), leg(0.7, 0.4), leg(-0.7, 0.4), leg(0.7, -0.4), leg(-0.7, -0.4)])
}

/// Checks at random points that the parts hold what the mesh holds, and little else.
fn assert_follows(parts: &Shape, mesh: &Shape, tolerance: f32) {
    let (rng, (vertices, triangles)) = (&mut Rng::new(1), mesh.tessellate());
    let (mesh_distance, bounds) = (MeshDistance::new(&vertices, &triangles).unwrap(), mesh.bounds());
    for _ in 0..10_000 {
        let point = bounds.center() + rng.in_cube(1.0).scaled(bounds.half_extents());
        let holds = |(part, place): (&Shape, &Transform)| {
            part.as_hull().unwrap().planes.iter().all(|plane| plane.height(place.unapply(point)) <= 0.0)
        };
        let distance = mesh_distance.distance(point, f32::INFINITY);
        assert!(
            parts.children().any(holds) == mesh_distance.contains(point) || distance <= tolerance,
            "{point:?} is {distance} off"
        );
    }
}

#[test]
fn a_table_decomposes_into_a_top_and_four_legs_however_it_is_turned() {
    let rng = &mut Rng::new(2);
    for transform in [Transform::IDENTITY, Transform::new(rng.in_cube(5.0), rng.rotation())] {
        let mesh = placed(&table(), transform);
        let parts = mesh.decomposed(&DecompositionDef::default()).unwrap();
        assert_eq!(parts.children().len(), 5);
        assert_near(parts.volume(), 1.6 * 0.06 + 4.0 * 0.08 * 0.08 * 0.72, 1e-4);
        assert_follows(&parts, &mesh, 1e-4);
        parts.check_dynamic().unwrap();
    }
}

#[test]
fn a_ring_keeps_its_hole_and_a_tray_its_hollow() {
    let settings = DecompositionDef { tolerance: Some(0.05), ..DecompositionDef::default() };
    let parts = ring(24).decomposed(&settings).unwrap();
    assert!(parts.children().len() <= 16, "{}", parts.children().len());
    assert_follows(&parts, &ring(24), 0.075);

    let walls =
        [-0.95, 0.95].map(|at| [([at, 0.5, 0.0], [0.05, 0.5, 1.0]), ([0.0, 0.5, at], [1.0, 0.5, 0.05])]).concat();
    let tray = boxes(&[&walls[..], &[([0.0, 0.05, 0.0], [1.0, 0.05, 1.0])]].concat());
    let parts = tray.decomposed(&DecompositionDef::default()).unwrap();
    assert!(parts.children().len() <= 8, "{}", parts.children().len());
    assert_follows(&parts, &tray, 0.02);
}

#[test]
fn decomposition_keeps_to_its_limits_and_takes_sheets() {
    let limits = DecompositionDef { max_parts: 3, max_vertices: 12, tolerance: Some(0.05) };
    let islands = boxes(&[0.0, 2.0, 4.0, 30.0].map(|x| ([x, x * x / 50.0, 0.0], [0.5; 3])));
    for mesh in [ring(16), islands] {
        let parts = mesh.decomposed(&limits).unwrap();
        assert_eq!(parts.children().len(), 3);
        assert!(parts.children().all(|(part, _)| part.as_hull().unwrap().vertices.len() <= 12));
    }
    let flat = sheet(2, |u, v| Vec3::new(u, 0.0, v), |_| 0).decomposed(&limits).unwrap();
    assert!(flat.children().len() == 1 && flat.volume() > 0.0 && flat.bounds().max.y < 0.002);
    assert_eq!(random_hull(&mut Rng::new(3)).decomposed(&DecompositionDef::default()).unwrap().children().len(), 1);
    assert_refused(flat.decomposed(&DecompositionDef { max_parts: 0, ..limits }), "max_parts is 0");
    assert_refused(Shape::plane().unwrap().decomposed(&limits), "plane");
}

#[test]
fn a_field_has_the_distance_of_its_box_with_or_without_a_lid() {
    let (half, rng) = (Vec3::new(0.5, 0.3, 0.4), &mut Rng::new(4));
    let closed = boxes(&[([0.0; 3], half.to_array())]);
    let overlapping = boxes(&[([-0.1, 0.0, 0.0], [0.4, 0.3, 0.4]), ([0.1, 0.0, 0.0], [0.4, 0.3, 0.4])]);
    for (mesh, tolerance) in [(opened(&closed, Vec3::Y), 0.04), (overlapping, 0.04), (closed, 0.025)] {
        let field = mesh.distance_field(Some(0.04)).unwrap();
        for _ in 0..2000 {
            let point = rng.in_cube(0.8);
            let beyond = point.abs() - half;
            assert_near(
                field_of(&field).sample(point).0,
                beyond.max(Vec3::ZERO).length() + beyond.greatest().at_most(0.0),
                tolerance,
            );
        }
        assert_same_mass(field.mass_properties(1.0), Shape::cuboid(half).unwrap().mass_properties(1.0), 0.06);
    }
}

#[test]
fn a_field_of_a_ring_is_a_ring_and_a_sheet_needs_a_thickness() {
    let field = ring(48).distance_field(None).unwrap();
    assert_same_mass(field.mass_properties(1.0), ring(48).mass_properties(1.0), 0.015);
    assert_near(field_of(&field).sample(Vec3::X * 0.2).0, 0.5, 0.003);

    let flat = sheet(2, |u, v| Vec3::new(u, 0.0, v), |_| 0);
    assert_refused(flat.distance_field(None), "a thickness");
    assert_refused(flat.shell_field(Some(0.05), 0.05), "at least two cells");
    assert_refused(ring(8).distance_field(Some(1e-4)), "the limit is");
    assert_near(field_of(&flat.shell_field(Some(0.03), 0.1).unwrap()).sample(Vec3::new(0.5, -0.08, 0.5)).0, 0.03, 1e-5);
}

#[test]
fn simplifying_keeps_the_volume_and_stays_closed() {
    for (mesh, limit) in [(ring(64), 1000), (ring(64), 100), (as_mesh(&Shape::capsule(1.0, 1.0).unwrap()), 20)] {
        let simple = mesh.simplified(limit).unwrap();
        let report = simple.mesh_report().unwrap();
        assert!(report.triangles as usize == limit && report.is_closed && report.non_manifold_edges == 0, "{report:?}");
        assert_near(simple.volume(), mesh.volume(), 1e-4 * mesh.volume());
    }
    for vertex in ring(64).simplified(1000).unwrap().tessellate().0 {
        assert_near(Vec3::new(Vec3 { y: 0.0, ..vertex }.length() - 1.0, vertex.y, 0.0).length(), 0.3, 0.02);
    }
    assert_eq!(as_mesh(&Shape::sphere(1.0).unwrap()).simplified(1).unwrap().mesh_report().unwrap().triangles, 4);
}

#[test]
fn simplifying_keeps_rims_and_the_borders_of_materials() {
    let simple = sheet(32, |u, v| Vec3::new(u, 0.0, v), |u| u16::from(u < 0.25)).simplified(8).unwrap();
    let (triangles, mut areas) = (simple.as_surface().unwrap().triangles(), [0.0; 2]);
    triangles
        .iter()
        .for_each(|triangle| areas[usize::from(triangle.material)] += area_vector(triangle.vertices).y / 2.0);
    assert!(triangles.len() <= 8);
    assert_near(areas[0], 0.75, 1e-4);
    assert_near(areas[1], 0.25, 1e-4);
}

#[test]
fn each_primitive_is_recovered_from_its_turned_mesh() {
    let rng = &mut Rng::new(5);
    for shape in [
        Shape::sphere(1.0),
        Shape::capsule(0.5, 1.0),
        Shape::cuboid(Vec3::new(1.0, 2.0, 0.3)),
        Shape::cylinder(1.0, 0.4),
    ] {
        let (shape, transform) = (shape.unwrap(), Transform::new(rng.in_cube(3.0), rng.rotation()));
        let fitted = placed(&shape, transform).bounding_primitive(None).unwrap();
        assert_eq!(fitted.child(0).unwrap().0.kind(), shape.kind());
        assert_same_mass(fitted.mass_properties(1.0), shape.mass_properties(1.0).transformed(&transform), 0.02);
    }
    let cube = boxes(&[([0.0; 3], [1.0; 3])]);
    assert_eq!(cube.bounding_primitive(None).unwrap().kind(), ShapeKind::Cuboid);
    assert_near(cube.bounding_primitive(Some(ShapeKind::Sphere)).unwrap().volume(), 4.0 * PI * 3f32.sqrt(), 1e-4);
    assert_refused(cube.bounding_primitive(Some(ShapeKind::Mesh)), "kind is Mesh");
    assert_near(table().to_hull(255).unwrap().bounds().max.y, 0.78, 1e-6);
}

/// Whether an edge of `a` passes through `b`, which settles any pair that is not coplanar.
fn pierces(a: [Vec3; 3], b: [Vec3; 3]) -> bool {
    let (a, b) = (a.map(Vec3::to_f64), b.map(Vec3::to_f64));
    let is_above = |corners: [Vec3<f64>; 3], point: Vec3<f64>| area_vector(corners).dot(point - corners[0]) > 0.0;
    (0..3).map(|i| (a[i], a[(i + 1) % 3])).any(|(from, to)| {
        let sides = [0, 1, 2].map(|j| is_above([from, b[j], b[(j + 1) % 3]], to));
        is_above(b, from) != is_above(b, to) && sides[0] == sides[1] && sides[1] == sides[2]
    })
}

#[test]
fn touching_triangles_match_brute_force() {
    let (rng, a, b) = (&mut Rng::new(6), ring(10), ring(9).scaled(Vec3::new(-1.0, 2.0, 0.7)).unwrap());
    for _ in 0..10 {
        let (placement, mut expected) = (Transform::new(rng.in_cube(0.5), rng.rotation()), Vec::new());
        for ours in a.as_surface().unwrap().triangles() {
            for theirs in b.as_surface().unwrap().triangles() {
                let corners = theirs.vertices.map(|corner| placement.apply(corner));
                expected.extend(
                    (pierces(ours.vertices, corners) || pierces(corners, ours.vertices))
                        .then_some([ours.index, theirs.index]),
                );
            }
        }
        assert!(!expected.is_empty() && a.touching_triangles(&b, &placement).unwrap() == expected);
    }
    let flat = Shape::mesh(&[Vec3::ZERO, Vec3::Z, Vec3::X], &[[0, 1, 2]]).unwrap();
    let touches =
        |shift: f32| flat.touching_triangles(&flat, &Transform::at((Vec3::X + Vec3::Z) * shift)).unwrap().len();
    assert_eq!([touches(0.4), touches(0.6)], [1, 0]);
    assert_refused(flat.touching_triangles(&Shape::sphere(1.0).unwrap(), &Transform::IDENTITY), "Sphere");
}

#[test]
fn legs_that_are_open_tubes_are_solid_all_the_same() {
    let mesh = opened(&boxes(&[([0.0, 0.3, 0.0], [0.1, 0.3, 0.1])]), -Vec3::Y);
    let (leg, bar) = (opened(&mesh, Vec3::Y), opened(&boxes(&[([0.25, 0.3, 0.0], [0.25, 0.05, 0.05])]), -Vec3::X));
    let mesh = as_mesh(&Shape::compound(&[leg, bar].map(|part| (part, Transform::IDENTITY))).unwrap());
    let (parts, volume) = (mesh.decomposed(&DecompositionDef::default()).unwrap(), 0.2 * 0.6 * 0.2 + 0.4 * 0.1 * 0.1);
    assert_eq!(parts.children().len(), 2);
    assert_near(parts.volume(), volume, 1e-6);
    assert_near(mesh.distance_field(None).unwrap().volume(), volume, 0.02 * volume);
}

#[test]
fn tangles_of_any_size_cook_to_something_finite_or_are_refused() {
    let (rng, mut cooked) = (&mut Rng::new(7), 0);
    for round in 0..60 {
        let size = [1e-5, 1e-3, 1.0, 1e3, 4e5][round % 5];
        let stretch = [Vec3::ONE, Vec3::new(1.0, 0.0, 1.0), Vec3::new(1.0, 1e-3, 1e-5), Vec3::ONE][round % 4] * size;
        let offset = Vec3::X * [0.0, size, 1e3][round % 3];
        let mut lattice_point = || Vec3::from([0; 3].map(|_| rng.below(5) as f32 / 4.0)).scaled(stretch) + offset;
        let vertices: Vec<_> = (0..10).map(|_| lattice_point()).collect();
        let triangles: Vec<_> = (0..1 + round % 23).map(|_| [0; 3].map(|_| rng.below(10) as u32)).collect();
        let Ok(mesh) = Shape::mesh(&vertices, &triangles) else { continue };
        let cell = Some(size / 10.0);
        let parts = mesh.decomposed(&DecompositionDef { max_parts: 2, ..DecompositionDef::default() });
        let others = [
            mesh.simplified(2),
            mesh.distance_field(cell),
            mesh.shell_field(cell, size / 4.0),
            mesh.bounding_primitive(None),
        ];
        for shape in others.into_iter().chain([parts, mesh.to_hull(8)]).flatten() {
            assert!(
                shape.outer_radius().is_finite() && shape.mass_properties(1.0).inertia.is_finite(),
                "{round}: {shape:?}"
            );
            assert!(shape.check_dynamic().is_err() || shape.volume() > 0.0, "{round}: {shape:?}");
            cooked += 1;
        }
    }
    assert!(cooked > 150, "{cooked}");
}

/// Of outer radius 0.5 and bore 0.4, along y.
fn pipe(sides: u32, length: f32) -> Shape {
    let (vertices, triangles) = quilt([sides, 4], |side, corner| {
        let (radius, y) = [(0.5, 0.0), (0.5, length), (0.4, length), (0.4, 0.0)][corner as usize % 4];
        Quat::from_axis_angle(Vec3::Y, TAU * (side as u32 % sides) as f32 / sides as f32)
            .rotate(Vec3::new(radius, y, 0.0))
    });
    Shape::mesh(&vertices, &triangles).unwrap()
}

#[test]
fn a_decomposed_pipe_keeps_its_wall_and_its_bore() {
    for (sides, length) in [(48, 1.0), (48, 2.0), (48, 4.0), (20, 3.0), (96, 6.0)] {
        let mesh = pipe(sides, length);
        assert_follows(&mesh.decomposed(&DecompositionDef::default()).unwrap(), &mesh, 1.1 * 0.02 * length);
    }
}

#[test]
fn a_two_sided_or_repeated_sheet_simplifies_within_its_outline() {
    let rng = &mut Rng::new(8);
    for (side, kind, bend) in
        (2..10).flat_map(|side| (0..3).flat_map(move |kind| [0.0, 0.2].map(|bend| (side, kind, bend))))
    {
        let turn = rng.rotation();
        let place = |u: f32, v: f32| Vec3::new(u, bend * (u * u + u * v), v);
        let (vertices, fronts) = quilt([side; 2], |u, v| turn.rotate(place(u / side as f32, v / side as f32)));
        let mirrored = |i: u32| i - i % (side + 1) + side - i % (side + 1);
        let seconds = fronts.iter().map(|&[a, b, c]| [[a, b, c], [c, b, a], [a, b, c].map(mirrored)][kind]);
        let all: Vec<_> = fronts.iter().copied().chain(seconds).collect();
        let (vertices, triangles) =
            Shape::mesh(&vertices, &all).unwrap().simplified(fronts.len()).unwrap().tessellate();
        let case = format!("{side} cells, kind {kind}, bent by {bend}");
        assert!(triangles.len() <= fronts.len(), "{case}: {}", triangles.len());
        let points: Vec<_> = vertices.iter().map(|&vertex| turn.unrotate(vertex)).collect();
        let strays = |point: &Vec3| {
            (*point - place(point.x.within(0.0, 1.0), point.z.within(0.0, 1.0))).length() > 1e-4 + 0.2 * bend
        };
        assert!(!points.iter().any(strays), "{case}: {points:?}");
        let area: f32 =
            triangles.iter().map(|corners| area_vector(corners.map(|i| points[i as usize])).y.abs() / 2.0).sum();
        assert!((area - [1.0, 2.0, 2.0][kind]).abs() < 0.05, "{case}: {area}");
    }
}

#[test]
fn mirrored_repeated_and_two_sided_parts_are_solid_and_a_cavity_is_not() {
    let part = |center: [f32; 3], half: f32| boxes(&[(center, [half; 3])]);
    let inward = |shape: Shape| {
        let (vertices, triangles) = shape.tessellate();
        Shape::mesh(&vertices, &Vec::from_iter(triangles.iter().map(|&[a, b, c]| [c, b, a]))).unwrap()
    };
    let cube = || part([0.0; 3], 0.5);
    for (first, second, volume) in [
        (cube(), cube(), 1.0),
        (cube(), inward(cube()), 1.0),
        (cube(), inward(part([0.5, 0.0, 0.0], 0.5)), 1.5),
        (cube(), inward(part([1.0, 0.0, 0.0], 0.5)), 2.0),
        (inward(cube()), part([2.0, 0.0, 0.0], 0.4), 1.512),
        (opened(&cube(), Vec3::Y), inward(opened(&cube(), Vec3::Y)), 1.0),
        (cube(), inward(part([0.0; 3], 0.3)), 0.784),
    ] {
        let mesh = as_mesh(&Shape::compound(&[first, second].map(|part| (part, Transform::IDENTITY))).unwrap());
        assert_near(mesh.distance_field(Some(0.031)).unwrap().volume(), volume, 0.04 * volume);
        assert_near(mesh.decomposed(&DecompositionDef::default()).unwrap().volume(), volume, 0.01 * volume);
    }
}

#[test]
fn an_enclosure_has_the_volume_and_area_of_the_union_less_its_cavities() {
    let hull = ([5.0, 1.0, 0.0], [5.0, 1.0, 1.0]);
    let cavity = boxes(&[([0.0, 1.0, 0.0], [1.0, 0.5, 0.5])]).tessellate();
    let cavity = Shape::mesh(&cavity.0, &Vec::from_iter(cavity.1.iter().map(|&[a, b, c]| [c, b, a]))).unwrap();
    let hollow = Shape::compound(&[(boxes(&[hull]), Transform::IDENTITY), (cavity, Transform::at(Vec3::X * 2.0))]);
    let hollow = hollow.unwrap();
    for (shape, cavities, volume, area) in [
        (boxes(&[hull, ([10.0, 1.0, 0.0], [5.0, 1.0, 1.0])]), Cavities::Hollow, 60.0, 128.0),
        (boxes(&[hull, ([2.0, 3.0, 0.0], [2.0, 1.0, 1.0])]), Cavities::Hollow, 56.0, 112.0),
        (boxes(&[hull, ([10.0, 2.0, 1.0], [1.0; 3])]), Cavities::Hollow, 47.0, 106.0),
        (hollow.clone(), Cavities::Hollow, 38.0, 98.0),
        (hollow, Cavities::Filled, 40.0, 88.0),
    ] {
        assert_encloses(&shape, cavities, volume, area);
    }
}

#[track_caller]
fn assert_encloses(shape: &Shape, cavities: Cavities, volume: f64, area: f64) {
    let Enclosure { vertices, parts, .. } = shape.enclosure(cavities).unwrap();
    let lids = parts.iter().flat_map(|part| &part.lids).flat_map(|lid| &lid.exposed);
    let surface = parts.iter().flat_map(|part| &part.exposed).chain(lids);
    let sum = |of: fn([Vec3<f64>; 3]) -> f64| -> f64 {
        surface.clone().map(|triangle| of(triangle.map(|corner| vertices[corner as usize].to_f64()))).sum()
    };
    let found = [sum(|[a, b, c]| a.dot(b.cross(c)) / 6.0), sum(|corners| area_vector(corners).length() / 2.0)];
    assert!((found[0] - volume).abs() < 2e-5 && (found[1] - area).abs() < 2e-5, "{found:?}, not {volume} and {area}");
}

#[test]
fn boxes_that_share_faces_and_edges_enclose_the_cells_that_they_cover() {
    let rng = &mut Rng::new(3);
    for count in (2..9).cycle().take(200) {
        // On each axis a box runs from 0 or 1, for 1 or 2.
        let mut bits = || rng.in_cube(1.0).to_array().map(|value| f32::from(value > 0.0));
        let lattice: Vec<_> =
            (0..count).map(|_| (Vec3::from(bits()), (Vec3::from(bits()) + Vec3::ONE) * 0.5)).collect();
        let is_filled =
            |cell: Vec3| lattice.iter().any(|&(low, half)| ((cell - low - half).abs() - half).greatest() < 0.0);
        let cells = (0..27).map(|i| Vec3::from([i % 3, i / 3 % 3, i / 9].map(|step| step as f32 + 0.5)));
        let filled: Vec<_> = cells.filter(|&cell| is_filled(cell)).collect();
        let beside = filled.iter().flat_map(|&cell| [Vec3::X, Vec3::Y, Vec3::Z].map(|step| [cell + step, cell - step]));
        let area = beside.flatten().filter(|&cell| !is_filled(cell)).count();
        let mesh =
            boxes(&Vec::from_iter(lattice.iter().map(|&(low, half)| ((low + half).to_array(), half.to_array()))));
        assert_encloses(&mesh, Cavities::Filled, filled.len() as f64, area as f64);
    }
}

#[test]
fn a_part_that_shares_a_face_with_a_shorter_one_is_no_copy_of_it() {
    let both = boxes(&[([1.0, 1.0, 0.0], [1.0; 3]), ([5.0, 1.0, 0.0], [5.0, 1.0, 1.0])]);
    let (vertices, triangles) = both.tessellate();
    // With its last triangle first, the long one is no closed run.
    let shuffled = [&triangles[23..], &triangles[..23]].concat();
    assert_encloses(&Shape::mesh(&vertices, &shuffled).unwrap(), Cavities::Filled, 40.0, 88.0);
}
