//! Cooked shapes on bodies.

use crate::scene::*;
use keel::*;

/// A mesh of boxes that run into each other, each a centre and full side lengths.
fn furniture(boxes: &[(Vec3, Vec3)]) -> Shape {
    let children: Vec<_> =
        boxes.iter().map(|&(center, size)| (block(size.x, size.y, size.z), Transform::at(center))).collect();
    as_mesh(&Shape::compound(&children).unwrap())
}

/// Its seat is 0.5 m up, and there is 0.4 m between its legs.
fn chair() -> Shape {
    let legs = [(-1.0, -1.0), (-1.0, 1.0), (1.0, -1.0), (1.0, 1.0)]
        .map(|(x, z)| (v(0.23 * x, 0.24, 0.23 * z), v(0.06, 0.48, 0.06)));
    let (seat, back) = ((v(0.0, 0.47, 0.0), v(0.56, 0.06, 0.56)), (v(0.0, 0.74, -0.25), v(0.5, 0.52, 0.06)));
    furniture(&[&legs[..], &[seat, back]].concat())
}

#[test]
fn a_cooked_chair_stands_bears_a_load_and_lets_a_ball_roll_under() {
    for shape in [chair().decomposed(&DecompositionDef::default()), chair().distance_field(None)] {
        let mut scene = Scene::with_ground();
        let chair = scene.add(dynamic(&shape.unwrap(), at(0.0, 0.1, 0.0)));
        let load = scene.add(dynamic(&block(0.2, 0.2, 0.2), at(0.0, 0.8, 0.05)));
        scene.run(120);
        assert!(!scene.awake(chair));
        let roller = scene.add(dynamic(&ball(0.15), at(-1.0, 0.15, 0.0)).moving(v(2.0, 0.0, 0.0)).spinning(v(
            0.0,
            0.0,
            -2.0 / 0.15,
        )));
        scene.run(60);

        assert_near(scene.position(chair).length(), 0.0, 0.005);
        assert_near(scene.state(chair).pose.rotation.to_rotation_vector().length(), 0.0, 0.005);
        assert_near(scene.position(load).y, 0.6, 0.005);
        assert_near(scene.position(roller).x, 1.0, 0.01);
    }
}

#[test]
fn a_change_of_detail_keeps_the_mass_and_moves_nothing() {
    let mut scene = Scene::with_ground().sleepless();
    let body = scene.add(dynamic(&chair().decomposed(&DecompositionDef::default()).unwrap(), at(0.0, 0.0, 0.0)));
    scene.run(30);
    let (mass, collider) = (scene.body_mass(body).unwrap(), scene.collider_on(body));
    for detail in
        [chair().to_hull(32), chair().distance_field(None), chair().bounding_primitive(Some(ShapeKind::Cuboid))]
    {
        scene.set_collider_detail(collider, &detail.unwrap()).unwrap();
        assert_eq!(scene.body_mass(body).unwrap(), mass);
        scene.watch(20, |scene| assert_near(scene.position(body).length(), 0.0, 0.002));
    }
}

#[test]
fn digging_terrain_wakes_only_what_lies_over_the_pit() {
    let terrain = Shape::height_field(&HeightFieldDef::new([41, 41], [1.0; 2], &[0.0; 41 * 41])).unwrap();
    let mut scene = Scene::empty();
    let ground = scene.add(fixed(&terrain, at(0.0, 0.0, 0.0)));
    let [over, beside] = [10.0, 16.0].map(|x| scene.add(dynamic(&cube(), at(x, 0.5, 10.0))));
    scene.run(90);
    let (collider, dug) =
        (scene.collider_on(ground), terrain.edited(&HeightFieldEdit::new([8, 8], [5, 5], &[-1.0; 25])).unwrap());
    scene.set_collider_shape(collider, &dug).unwrap();
    scene.watch(60, |scene| assert!(!scene.awake(beside)));
    assert_near(scene.position(over).y, -0.5, 0.005);
}

#[test]
fn a_dynamic_body_refuses_a_plain_mesh_and_says_what_to_do() {
    let mut scene = Scene::empty();
    let body = scene.create_body(&BodyDef::new(BodyType::Dynamic, at(0.0, 0.0, 0.0))).unwrap();
    let error = scene.create_collider(body, &chair(), &ColliderDef::default()).unwrap_err();
    assert!(error.to_string().contains("decompose it, or use a distance field"));
}
