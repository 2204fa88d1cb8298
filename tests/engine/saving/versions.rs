//! The files that each version of the format has left.

use super::*;

/// Those files must never change. They are the sampler after 30 steps, and the last shape.
#[test]
fn the_files_of_version_1_open() {
    let [world, shape] = VERSION_1;
    let mut scene = loaded(world, Scene::empty());
    let counts = [scene.bodies().count(), scene.joints().count(), scene.mechanisms().count(), scene.vehicles().count()];
    assert_eq!(
        (counts, [scene.characters().count(), scene.rigs().count(), scene.fluids().count()]),
        ([37, 8, 2, 1], [2, 1, 2])
    );
    let cube = scene.bodies().find(|&body| scene.body(body).unwrap().user_data == 101).unwrap();
    assert!((scene.position(cube) - at(3.0, 0.5, 0.0)).length() < 0.01 && (scene.time() - 0.5).abs() < 1e-6);
    assert_eq!(scene.layer_mask(5).unwrap(), 0xF0);
    play(&mut scene, 60);
    assert!(
        scene.vehicle_state(scene.vehicles().next().unwrap()).unwrap().speed > 1.0
            && (scene.position(cube).y - 0.5).abs() < 0.01
    );
    let kinds: Vec<_> = Shape::from_bytes(shape).unwrap().children().map(|child| child.0.kind()).collect();
    assert_eq!(kinds, [ShapeKind::Mesh, ShapeKind::Field, ShapeKind::Cuboid]);
}
