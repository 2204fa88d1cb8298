//! Changing a body's mass changes the velocity of none of its points.

use super::*;

/// Two equal balls, at `arm` and at its opposite, make one spinning body. After `edit`, its centre of mass is that of
/// the first ball, which nothing has pushed: so it moves at v + ω × arm.
fn assert_first_ball_flies_on(edit: impl Fn(&mut Scene, BodyId, ColliderId, Vec3)) {
    let mut figures = Figures::default();
    let dumbbells = [
        (Vec3::X, Quat::IDENTITY, Vec3::ZERO, Vec3::Z * 2.0),
        (v(0.4, 0.3, 0.0), turn(Vec3::Y, 70.0), v(3.0, 0.0, -1.0), v(1.0, -4.0, 2.0)),
        (Vec3::Z * 5.0, turn(Vec3::X, 200.0), Vec3::Y, Vec3::X * 0.5),
    ];
    for ((arm, rotation, velocity, spin), hertz) in at_each_rate(dumbbells) {
        let mut scene = Scene::weightless();
        let mut thing = dynamic(&ball(0.3), Position::ORIGIN).turned(rotation);
        thing.collider.transform = Transform::at(arm);
        let body = scene.add(thing.clone());
        thing.collider.transform = Transform::at(-arm);
        let second = scene.create_collider(body, &thing.shape, &thing.collider).unwrap();
        scene.edit_body(body, |def| (def.state.linear_velocity, def.state.angular_velocity) = (velocity, spin));
        edit(&mut scene, body, second, arm);
        scene.step_soundly(1.0 / hertz);
        let right = velocity + spin.cross(rotation.rotate(arm));
        let case = format!("arm {:?} m at {:?} rad/s, {hertz} Hz", arm.to_array(), spin.to_array());
        for (axis, name) in ["velocity.x", "velocity.y", "velocity.z"].into_iter().enumerate() {
            figures.near(&case, name, scene.velocity(body)[axis], right[axis], 1e-3);
        }
    }
}

#[test]
fn a_body_that_loses_a_part_keeps_the_rest_moving() {
    assert_first_ball_flies_on(|scene, _, second, _| scene.destroy_collider(second).unwrap());
}

#[test]
fn a_body_whose_part_turns_weightless_keeps_the_rest_moving() {
    assert_first_ball_flies_on(|scene, _, second, _| {
        let mut def = scene.collider(second).unwrap();
        def.density = 0.0;
        scene.set_collider(second, &def).unwrap();
    });
}

#[test]
fn a_centre_of_mass_that_is_moved_takes_the_velocity_of_its_new_place() {
    assert_first_ball_flies_on(|scene, body, _, arm| scene.edit_body(body, |def| def.mass.center = Some(arm)));
}

#[test]
fn a_given_mass_is_spread_over_the_shape_at_any_density() {
    let mut figures = Figures::default();
    // With the moment of inertia about x for each kilogram.
    let shapes = [
        ("cube", block(0.2, 0.2, 0.2), 0.04 / 6.0),
        ("ball", ball(0.5), 0.4 * 0.25),
        ("cylinder", cylinder(0.1, 1.0), 0.01 / 4.0 + 4.0 / 12.0),
    ];
    for (name, shape, inertia) in shapes {
        for (mass, density) in
            [3.0, 400.0].into_iter().flat_map(|mass| [1000.0, 1e-6, 0.0].map(|density| (mass, density)))
        {
            let mut scene = Scene::empty();
            let thing = dynamic(&shape, Position::ORIGIN).mass(mass);
            let body =
                scene.add(thing.with_collider(|def| (def.transform, def.density) = (Transform::at(Vec3::X), density)));
            let (case, found) = (format!("{name} of {mass} kg at density {density}"), scene.body_mass(body).unwrap());
            figures.near(&case, "the centre's x", found.center.x, 1.0, 1e-5);
            figures.near(
                &case,
                "the inertia about x",
                found.inertia.diagonal().x,
                mass * inertia,
                5e-4 * mass * inertia,
            );
        }
    }
}
