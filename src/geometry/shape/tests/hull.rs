use super::*;
use crate::geometry::shape::hull::HullEdge;

/// Checks that the hull is a closed convex polyhedron that holds `points` to within `tolerance`.
fn assert_sound(shape: &Shape, points: &[Vec3], tolerance: f32) {
    let hull = shape.as_hull().unwrap();
    assert_eq!(hull.vertices.len() + hull.planes.len(), hull.edges.len() + 2);
    for (face, plane) in hull.planes.iter().enumerate() {
        assert_near(plane.normal.length(), 1.0, 1e-6);
        assert!(points.iter().all(|&point| plane.height(point) <= tolerance));
        hull.face(face)
            .iter()
            .for_each(|&vertex| assert_near(plane.height(hull.vertices[usize::from(vertex)]), 0.0, tolerance));
    }
    for &HullEdge { vertices: [a, b], faces } in &hull.edges {
        let runs = |face: u16, from, to| {
            let face = hull.face(face.into());
            (0..face.len()).any(|i| face[i] == from && face[(i + 1) % face.len()] == to)
        };
        assert!(runs(faces[0], a, b) && runs(faces[1], b, a));
    }
    assert!(shape.volume() > 0.0 && shape.inner_radius() > 0.0);
}

fn grid(side: usize) -> impl Iterator<Item = Vec3> {
    let along = move |step: usize| (step % side) as f32 / (side - 1) as f32 - 0.5;
    (0..side * side * side).map(move |i| Vec3::new(along(i), along(i / side), along(i / side / side)))
}

#[test]
fn a_turned_grid_gives_a_plain_cube() {
    let rng = &mut Rng::new(1);
    let first =
        Transform::new(Vec3::ZERO, Quat::from_axis_angle(Vec3::new(1.0, 2.0, 3.0).normalized(), 37f32.to_radians()));
    for transform in [first, Transform::IDENTITY]
        .into_iter()
        .chain((0..60).map(|_| Transform::new(rng.in_cube(20.0), rng.rotation())))
    {
        let points: Vec<_> = grid(11).map(|point| transform.apply(point)).collect();
        let shape = Shape::hull(&points).unwrap();
        assert_eq!((shape.as_hull().unwrap().vertices.len(), shape.as_hull().unwrap().planes.len()), (8, 6));
        assert_sound(&shape, &points, 1e-5);
        let cube = Shape::cuboid(Vec3::splat(0.5)).unwrap();
        assert_same_mass(shape.mass_properties(1.0), cube.mass_properties(1.0).transformed(&transform), 1e-4);
    }
}

#[test]
fn a_prism_has_one_face_at_each_end() {
    let rotation = Rng::new(2).rotation();
    let rim = |i: usize| {
        Quat::from_axis_angle(Vec3::Y, (i / 2) as f32 * PI / 50.0).rotate(Vec3::new(1.0, (i % 2) as f32, 0.0))
    };
    let shape = Shape::hull(&(0..200).map(|i| rotation.rotate(rim(i))).collect::<Vec<_>>()).unwrap();
    assert_eq!(shape.as_hull().unwrap().planes.len(), 102);
}

#[test]
fn noisy_thin_and_repeated_clouds_give_sound_hulls() {
    let rng = &mut Rng::new(3);
    for round in 0..600 {
        let stretch = Vec3::new(1.0, [1.0, 0.1, 1e-3][round % 3], [1.0, 1e-2][round % 2]);
        let (noise, rotation) = ([0.0, 1e-7, 1e-5, 1e-4, 1e-3, 1e-2, 1.0][round % 7], rng.rotation());
        let mut points: Vec<_> =
            grid(2 + round % 5).map(|point| rotation.rotate((point + rng.in_cube(noise)).scaled(stretch))).collect();
        points.extend_from_within(..5);
        assert_sound(&Shape::hull(&points).unwrap(), &points, 5e-4);
    }
}

#[test]
fn a_large_cloud_is_reduced_to_its_most_prominent_points() {
    let rng = &mut Rng::new(4);
    let points: Vec<_> = (0..20_000).map(|_| rng.direction()).collect();
    for (limit, least_share) in [(4, 0.05), (32, 0.75), (255, 0.96)] {
        let shape = Shape::hull_with_limit(&points, limit).unwrap();
        assert_eq!(shape.as_hull().unwrap().vertices.len(), limit);
        assert!(shape.volume() > least_share * 4.0 / 3.0 * PI);
        assert_sound(&shape, &[], 2e-4);
    }
}

#[test]
fn a_scaled_hull_is_the_hull_of_the_scaled_points() {
    let (shape, scale) = (random_hull(&mut Rng::new(5)), Vec3::new(-2.0, 0.5, 3.0));
    let points: Vec<_> = shape.as_hull().unwrap().vertices.iter().map(|vertex| vertex.scaled(scale)).collect();
    let scaled = shape.scaled(scale).unwrap();
    assert_sound(&scaled, &points, 1e-5);
    assert_same_mass(scaled.mass_properties(1.0), Shape::hull(&points).unwrap().mass_properties(1.0), 1e-5);
    assert_refused(shape.scaled(Vec3::new(1e3, 1e-6, 1e3)), "flattens");
    assert_sound(&Shape::cuboid(scale.abs()).unwrap(), &[scale], 0.0);
}

#[test]
fn clouds_without_volume_are_refused_by_name() {
    let (rng, turn) = (&mut Rng::new(6), Rng::new(7).rotation());
    let mut cloud =
        |extent: Vec3| (0..100).map(|_| turn.rotate(rng.in_cube(1.0).scaled(extent)) + Vec3::ONE).collect::<Vec<_>>();
    assert_refused(Shape::hull(&cloud(Vec3::X + Vec3::Z)), "coplanar");
    assert_refused(Shape::hull(&cloud(Vec3::X)), "collinear");
    assert_refused(Shape::hull(&cloud(Vec3::ZERO)), "coincide");
    assert_refused(Shape::hull(&[Vec3::X]), "at least 4");
    assert_refused(Shape::hull(&[Vec3::X, Vec3::Y, Vec3::splat(f32::NAN), Vec3::Z]), "points[2]");
}
