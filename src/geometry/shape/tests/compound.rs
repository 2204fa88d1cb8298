use super::*;

#[test]
fn eight_cubes_weigh_as_one_of_twice_the_size() {
    let (cube, whole) = (Shape::cuboid(Vec3::ONE).unwrap(), Shape::cuboid(Vec3::splat(2.0)).unwrap());
    let pair = |shape: &Shape, axis: Vec3| {
        Shape::compound(&[axis, -axis].map(|at| (shape.clone(), Transform::at(at)))).unwrap()
    };
    let place = Transform::new(Vec3::new(3.0, 4.0, 5.0), Rng::new(1).rotation());
    let nested = Shape::compound(&[(pair(&pair(&pair(&cube, Vec3::X), Vec3::Y), Vec3::Z), place)]).unwrap();
    let expected = whole.mass_properties(5.0).transformed(&place);
    assert_eq!(nested.children().len(), 8);
    assert_same_mass(nested.mass_properties(5.0), expected, 1e-5);
    let parts = nested.children().map(|(shape, transform)| shape.mass_properties(5.0).transformed(transform));
    assert_same_mass(parts.fold(MassProperties::default(), |sum, part| sum + part), expected, 1e-5);
}

#[test]
fn scaling_moves_every_point_as_the_scale_says() {
    let rng = &mut Rng::new(2);
    for round in 0..40 {
        let quarter_turn = Quat::from_axis_angle([Vec3::X, Vec3::Y, Vec3::Z][round % 3], PI / 2.0 * (round % 4) as f32);
        let compound = Shape::compound(&[
            (random_hull(rng), Transform::new(rng.in_cube(3.0), rng.rotation())),
            (as_mesh(&random_hull(rng)), Transform::new(rng.in_cube(3.0), quarter_turn)),
        ])
        .unwrap();
        let scale = if round % 2 == 0 { Vec3::splat(2.0) } else { Vec3::new(0.5, 1.0, 3.0) }.copysign(rng.in_cube(1.0));
        let ((before, _), scaled) = (compound.tessellate(), compound.scaled(scale).unwrap());
        for vertex in scaled.tessellate().0 {
            assert!(before.iter().any(|old| (old.scaled(scale) - vertex).length() < 1e-4));
            assert!(
                scaled.bounds().inflated(1e-5).contains(&Aabb::new(vertex, vertex))
                    && vertex.length() <= scaled.outer_radius() + 1e-5
            );
        }
        assert!(!as_mesh(&scaled).mesh_report().unwrap().is_inside_out);
    }
}

#[test]
fn bad_compounds_are_refused_naming_the_child() {
    let (ball, turned) = (Shape::sphere(1.0).unwrap(), Transform::new(Vec3::ZERO, Rng::new(3).rotation()));
    let beside_ball =
        |shape: Shape, transform| Shape::compound(&[(ball.clone(), Transform::IDENTITY), (shape, transform)]);
    assert_refused(Shape::compound(&[]), "empty");
    assert_refused(beside_ball(Shape::plane().unwrap(), turned), "children[1]: a plane");
    assert_refused(
        beside_ball(ball.clone(), Transform::at(Vec3::splat(f32::NAN))),
        "children[1]: transform.translation",
    );
    assert_refused(beside_ball(as_mesh(&ball), turned).unwrap().check_dynamic(), "children[1]: a mesh");
    assert_refused(Shape::compound(&[(as_mesh(&ball), turned)]).unwrap().scaled(Vec3::new(1.0, 2.0, 3.0)), "shear");
    let many = Shape::compound(&vec![(ball.clone(), turned); 2000]).unwrap();
    assert_refused(
        Shape::compound(&vec![(many.clone(), turned); 100]).unwrap().try_tessellate(),
        "number of triangles",
    );
    assert_refused(Shape::compound(&vec![(many, turned); 2000]), "the limit is 1048576");
}
