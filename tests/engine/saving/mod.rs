//! The stored format.

mod bad_bytes;
mod netcode;
mod parts;
mod shapes;
mod versions;

use crate::joints::WORLD;
use crate::scene::*;
use crate::testing::{Rng, backends};
use keel::*;

fn bytes_of(world: &World) -> Vec<u8> {
    world.to_bytes(ShapeStorage::Held).unwrap()
}

fn loaded(bytes: &[u8], mut scene: Scene) -> Scene {
    scene.load(bytes, &[]).unwrap();
    scene.validate().unwrap();
    scene
}

#[track_caller]
fn assert_alike(a: &World, b: &World) {
    assert_eq!(first_difference(&bytes_of(a), &bytes_of(b)).unwrap(), None);
    assert_eq!(a.state_hash(), b.state_hash());
}

/// One of each kind, the last of which holds scaled copies.
fn every_shape() -> Vec<Shape> {
    let mut shapes = mixed_shapes().to_vec();
    let heights: Vec<f32> = (0..25).map(|index| 0.03 * (index * 7 % 5) as f32).collect();
    let mut terrain = HeightFieldDef::new([5, 5], [0.5, 0.7], &heights);
    terrain.materials = &[0, 1, 0, 0, 2, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, Shape::HOLE];
    let distances: Vec<f32> = (0..125)
        .map(|index| {
            v((index % 5) as f32 - 2.0, (index / 5 % 5) as f32 - 2.0, (index / 25) as f32 - 2.0).length() * 0.25 - 0.4
        })
        .collect();
    let (mesh, field) =
        (as_mesh(&shapes[3]), Shape::field(&FieldDef::new([5; 3], Vec3::splat(-0.5), 0.25, &distances)).unwrap());
    let children = [
        (mesh.scaled(v(1.0, -0.5, 2.0)).unwrap(), 1.0),
        (field.scaled(Vec3::splat(0.5)).unwrap(), 0.0),
        (cube(), -1.0),
    ];
    let compound = Shape::compound(&children.map(|(shape, x)| (shape, Transform::at(v(x, 0.0, 0.0))))).unwrap();
    shapes.extend([
        Shape::cylinder(0.4, 0.3).unwrap(),
        field,
        Shape::plane().unwrap(),
        mesh,
        Shape::height_field(&terrain).unwrap(),
        compound,
    ]);
    shapes
}

/// A little of everything that a world can hold, with free slots among it.
fn sampler() -> Scene {
    let mut scene = Scene::with_ground();
    let doomed = scene.add(dynamic(&cube(), at(0.0, 9.0, 0.0)));
    let mut bodies = Vec::new();
    for (index, shape) in every_shape().iter().enumerate().filter(|it| it.1.kind() != ShapeKind::Plane) {
        let place = at(3.0 * index as f64, 0.6, 0.0);
        let thing = if shape.check_dynamic().is_ok() { dynamic(shape, place).reporting() } else { fixed(shape, place) };
        bodies.push(scene.add(thing.with_body(|body| body.user_data = 100 + index as u64)));
        scene.add(
            dynamic(&block(0.4, 0.4, 0.4), place.offset(v(0.1, 0.9, 0.1)))
                .with_collider(|it| it.scale = v(1.0, 0.5, 2.0)),
        );
    }
    scene.add(fixed(&block(9.0, 1.0, 1.0), at(3.0, 0.5, 0.0)).trigger());
    scene.add(dynamic(&ball(0.05), at(-9.0, 1.0, 20.0)).moving(Vec3::X * 90.0));
    scene.add(dynamic(&cube(), at(0.0, 5.0, -9.0)).with_body(|body| body.enabled = false));
    scene.add(kinematic(&block(2.0, 0.2, 2.0), at(-4.0, 0.1, -9.0)).spinning(Vec3::Y));
    let [a, b] = [0, 1].map(|index| scene.collider_on(bodies[index]));
    scene.set_pair_ignored(a, b, true).unwrap();
    scene.set_collider_materials(b, &[Material::new(0.2, 0.1)]).unwrap();
    scene.set_layer_mask(5, 0xF0).unwrap();

    let wheels = [0.0, 1.0].map(|z| scene.add(dynamic(&ball(0.3), at(-5.0, 2.0, z))));
    let hinges = [0, 1].map(|side| {
        let frames = [Pose::at(scene.position(wheels[side])); 2];
        scene.join_with(JointKind::Hinge, [WORLD, wheels[side]], frames, |def| {
            def.angular[0].drive = Drive::motor(40.0, 30.0 * side as f32)
        })
    });
    let mut gear = MechanismDef::new(MechanismKind::Gear);
    (gear.joints, gear.ratio) = (hinges, -2.0);
    let mut rail = MechanismDef::new(MechanismKind::Path);
    rail.bodies[1] = scene.add(dynamic(&ball(0.2), at(-9.0, 4.0, 0.0)));
    rail.path = Some(Path::new(&[at(-9.0, 4.0, 0.0), at(-9.0, 2.0, 2.0), at(-8.0, 3.0, 5.0)], &[], false).unwrap());
    [gear, rail].iter().for_each(|def| _ = scene.create_mechanism(def).unwrap());

    let chassis = scene.add(dynamic(&block(1.8, 0.5, 4.2), at(10.0, 0.5, 9.0)).mass(1400.0));
    let (def, wheels) = scene.vehicle_preset(VehicleKind::Car, chassis).unwrap();
    let mut input = VehicleInput::new(scene.create_vehicle(&def, &wheels).unwrap());
    (input.throttle, input.steering) = (0.5, 0.3);
    scene.set_vehicle_inputs(&[input], &[]).unwrap();
    [0.05, 6.0]
        .into_iter()
        .for_each(|y| _ = scene.create_character(&CharacterDef::new(at(-4.0, y + 0.2, -9.0 + y))).unwrap());
    let mut rig = RigDef::default();
    (rig.mode, rig.pose) = (RigMode::Powered, Pose::at(at(20.0, 0.0, -9.0)));
    scene.create_rig(&rig, &BoneDef::humanoid(1.8, 75.0).unwrap()[..6], &ColliderDef::default()).unwrap();

    let grid = WaterGridDef::new([2, 2], 3.0, &[0.0, 0.1, 0.2, 0.0]);
    for (x, surface) in
        [(0.0, WaterSurface::waves(&[Wave::new(0.1, 4.0, [3.0, 1.0])])), (9.0, WaterSurface::grid(&grid))]
    {
        let mut pond = FluidDef::default();
        (pond.position, pond.bounds, pond.surface) =
            (at(x, 2.0, -20.0), Aabb::around(Vec3::ZERO, Vec3::splat(3.0)), surface.unwrap());
        scene.create_fluid(&pond).unwrap();
        let (boat, mut buoyancy) = (scene.add(dynamic(&cube(), at(x, 2.2, -20.0)).mass(400.0)), BuoyancyDef::default());
        buoyancy.shape = (x > 0.0).then(|| block(1.2, 1.0, 1.2));
        scene.set_buoyancy(boat, &buoyancy).unwrap();
    }
    scene.destroy_body(doomed).unwrap();
    scene
}

fn play(scene: &mut Scene, steps: usize) {
    for _ in 0..steps {
        let moves: Vec<_> = scene.characters().map(|character| CharacterMove::new(character, Vec3::X)).collect();
        scene.move_characters(&moves, DT).unwrap();
        scene.run(1);
    }
}

#[test]
fn a_loaded_world_goes_on_alike_from_any_step_on_any_back_end() {
    let mut scene = sampler();
    for ((steps, backend), threads) in [0, 1, 7, 25, 40, 100]
        .into_iter()
        .zip(backends().collect::<Vec<_>>().into_iter().cycle())
        .zip([1, 2, 3].into_iter().cycle())
    {
        play(&mut scene, steps);
        let mut copy = loaded(&bytes_of(&scene), Scene::running_on(backend, threads));
        assert!(bytes_of(&copy) == bytes_of(&scene));
        for world in [&mut scene, &mut copy] {
            world.add(dynamic(&ball(0.3), at(3.0, 3.0, 0.0)));
            play(world, 20);
        }
        assert_alike(&scene, &copy);
    }
}

#[test]
fn handles_are_adopted_and_dead_ones_stay_dead() {
    let mut scene = sampler();
    let body = scene.bodies().nth(3).unwrap();
    let dead = scene.add(dynamic(&cube(), at(0.0, 9.0, 0.0)));
    scene.destroy_body(dead).unwrap();
    let copy = loaded(&bytes_of(&scene), Scene::empty());
    let [own, own_dead] = [body, dead].map(|it| BodyId::from_bits(copy.adopt(it.to_bits())));
    assert_eq!(copy.body(own).unwrap(), scene.body(body).unwrap());
    assert!(copy.body(body).is_err() && copy.body(own_dead).is_err() && copy.adopt(0) == 0);
}

#[test]
fn named_shapes_and_callbacks_come_from_the_host() {
    let (mut scene, shapes) = (Scene::empty(), every_shape());
    shapes.iter().for_each(|shape| _ = scene.add(fixed(shape, Position::ORIGIN)));
    let mut sea = FluidDef::default();
    sea.surface = WaterSurface::callback(1.0, |_, _, _| {}).unwrap();
    scene.create_fluid(&sea).unwrap();
    let (named, mut copy) = (scene.to_bytes(ShapeStorage::Named).unwrap(), Scene::empty());
    assert!(named.len() + 1500 < bytes_of(&scene).len());
    assert!(
        copy.load(&named, &shapes[1..])
            .unwrap_err()
            .to_string()
            .contains(&format!("{:032x}", shapes[0].content_hash()))
    );
    assert!(copy.load(&named, &shapes).unwrap_err().to_string().contains("callback"));
    copy.create_fluid(&sea).unwrap();
    copy.load(&named, &shapes).unwrap();
    assert!(copy.collider_shape(copy.collider_on(copy.bodies().nth(7).unwrap())).unwrap().ptr_eq(&shapes[7]));
}

const VERSION_1: [&[u8]; 2] = [include_bytes!("../../saved/1-world.keel"), include_bytes!("../../saved/1-shape.keel")];
