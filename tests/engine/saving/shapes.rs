//! Shapes on their own.

use super::*;

/// A rippled sheet, and loose triangles that share no vertices.
fn rough_mesh() -> Shape {
    let (mut rng, mut vertices, mut triangles) = (Rng::new(1), Vec::new(), Vec::new());
    vertices.extend(
        (0..900).map(|index| v((index % 30) as f32 * 0.1 - 1.5, rng.range(0.0, 0.05), (index / 30) as f32 * 0.1 - 1.5)),
    );
    for corner in (0..870u32).filter(|index| index % 30 < 29) {
        triangles.extend([[corner, corner + 30, corner + 31], [corner, corner + 31, corner + 1]]);
    }
    for first in (900..1203).step_by(3) {
        let center = rng.direction() + Vec3::Y * 1.5;
        vertices.extend([(); 3].map(|()| center + rng.direction() * 0.1));
        triangles.push([first, first + 1, first + 2]);
    }
    let materials: Vec<u16> = (0..triangles.len() as u16).collect();
    let mut def = MeshDef::new(&vertices, &triangles);
    (def.materials, def.two_sided) = (&materials, true);
    Shape::mesh_with(&def).unwrap()
}

#[test]
fn a_loaded_shape_is_the_same_to_a_body_that_falls_on_it() {
    let scaled = every_shape()[8].scaled(v(-2.0, 1.5, 1.0)).unwrap();
    for shape in every_shape().into_iter().chain([rough_mesh(), scaled]) {
        let (bytes, copy) = (shape.to_bytes().unwrap(), Shape::from_bytes(&shape.to_bytes().unwrap()).unwrap());
        assert!(copy.to_bytes().unwrap() == bytes && copy.content_hash() == shape.content_hash(), "{shape:?}");
        let summary = |it: &Shape| (it.kind(), it.bounds(), it.mass_properties(1.0), it.mesh_report());
        assert_eq!(summary(&copy), summary(&shape));
        let [a, b] = [&shape, &copy].map(|shape| {
            let mut scene = Scene::empty();
            scene.add(fixed(shape, Position::ORIGIN));
            (0..4).for_each(|index| {
                _ = scene.add(dynamic(&mixed_shapes()[index], at(0.2, 1.5 + 1.3 * index as f64, 0.3)))
            });
            scene.run(70);
            scene
        });
        assert_alike(&a, &b);
    }
}

#[test]
fn scaled_copies_of_a_mesh_are_stored_once() {
    let mesh = rough_mesh();
    let copies: Vec<_> =
        (1..20).map(|size| (mesh.scaled(Vec3::splat(size as f32)).unwrap(), Transform::IDENTITY)).collect();
    assert!(Shape::compound(&copies).unwrap().to_bytes().unwrap().len() < mesh.to_bytes().unwrap().len() + 2000);
}
