//! Prefabs and tiles.

use super::*;

#[test]
fn a_part_moves_as_its_original_does_wherever_it_is_put() {
    let mut original = sampler();
    let bodies: Vec<BodyId> = original.bodies().collect();
    let pose = Pose::new(at(500.0, 30.0, -200.0), Quat::from_axis_angle(Vec3::Y, 1.0));
    let mut scene = Scene::with_ground();
    let copies = scene.add_part(&original.part_to_bytes(&bodies, ShapeStorage::Held).unwrap(), &[], &pose).unwrap();
    scene.validate().unwrap();
    let counts = |it: &Scene| {
        [
            it.joints().count(),
            it.mechanisms().count(),
            it.vehicles().count(),
            it.characters().count(),
            it.rigs().count(),
        ]
    };
    assert_eq!(counts(&scene), counts(&original));
    original.fluids().collect::<Vec<_>>().into_iter().for_each(|fluid| original.destroy_fluid(fluid).unwrap());
    [&mut original, &mut scene].into_iter().for_each(|world| world.run(20));
    for (&body, &copy) in bodies.iter().zip(&copies) {
        let expected = pose * original.state(body).pose.relative_to(&Pose::IDENTITY);
        assert!((scene.position(copy) - expected.position).length() < 0.01, "{:?}", original.body(body));
        assert_eq!(scene.body(copy).unwrap().user_data, original.body(body).unwrap().user_data);
    }
}

#[test]
fn a_part_has_only_the_joints_among_its_bodies_and_is_added_whole_or_not_at_all() {
    let mut scene = Scene::empty();
    let links = [0.0, 2.0, 4.0].map(|x| scene.add(dynamic(&cube(), at(x, 0.0, 0.0))));
    (0..2).for_each(|index| {
        _ = scene.join(JointKind::Ball, [links[index], links[index + 1]], at(1.0 + 2.0 * index as f64, 0.0, 0.0))
    });
    let (bytes, before) = (scene.part_to_bytes(&[links[2], links[1]], ShapeStorage::Named).unwrap(), bytes_of(&scene));
    assert!(
        scene.add_part(&bytes, &[cube()], &Pose::at(at(1e9 - 3.0, 0.0, 0.0))).is_err() && bytes_of(&scene) == before
    );
    assert!(scene.part_to_bytes(&[links[0]; 2], ShapeStorage::Named).unwrap_err().to_string().contains("twice"));
    let copies = scene.add_part(&bytes, &[cube()], &Pose::at(at(0.0, 5.0, 0.0))).unwrap();
    assert_eq!((scene.position(copies[0]), scene.joints().count()), (at(4.0, 5.0, 0.0), 3));
}
