//! A body with hundreds of colliders, edited one at a time.

use crate::scene::*;
use crate::testing::Rng;
use keel::*;

fn part(rng: &mut Rng) -> ColliderDef {
    let mut def = ColliderDef::default();
    (def.transform, def.density) = (Transform::at(rng.in_cube(5.0)), rng.range(100.0, 2000.0));
    def
}

#[test]
fn its_mass_is_the_sum_of_its_parts_whatever_edits_led_to_them() {
    let (mut scene, mut rng, shape) = (Scene::weightless(), Rng::new(1), ball(0.5));
    let (ship, mut parts) = (scene.add(dynamic(&shape, at(0.0, 0.0, 0.0)).spinning(Vec3::Y)), Vec::new());
    scene.run(1);
    for edit in 0..900 {
        let (chosen, material) = (rng.below(parts.len().max(1)), velocity_of_origin(&scene, ship));
        match edit % 6 {
            0 if edit > 0 => scene.destroy_collider(parts.swap_remove(chosen)).unwrap(),
            1 => scene.set_collider(parts[chosen], &part(&mut rng)).unwrap(),
            _ => parts.push(scene.create_collider(ship, &shape, &part(&mut rng)).unwrap()),
        }
        let (mut mass, mut moment) = (0.0, Position::ORIGIN);
        for def in scene.colliders_of(ship).unwrap().map(|collider| scene.collider(collider).unwrap()) {
            let own = f64::from(def.density) * core::f64::consts::PI / 6.0;
            (mass, moment) = (mass + own, moment + def.transform.translation.to_f64() * own);
        }
        let found = scene.body_mass(ship).unwrap();
        assert!(
            (f64::from(found.mass) / mass - 1.0).abs() < 1e-5
                && (found.center.to_f64() - moment / mass).length() < 1e-4
        );
        assert!((velocity_of_origin(&scene, ship) - material).length() < 1e-4);
        if edit % 100 == 99 {
            scene.edit_body(ship, |def| def.linear_damping += 1e-9);
            assert_eq!(scene.body_mass(ship).unwrap(), found, "summed afresh");
        }
    }
}

fn velocity_of_origin(scene: &Scene, body: BodyId) -> Vec3 {
    let (state, center) = (scene.state(body), scene.body_mass(body).unwrap().center);
    state.linear_velocity - state.angular_velocity.cross(state.pose.rotation.rotate(center))
}

#[test]
fn it_rests_on_through_edits_that_move_its_centre() {
    let (mut scene, mut def) = (Scene::with_ground(), ColliderDef::default());
    let raft = scene.create_body(&BodyDef::new(BodyType::Dynamic, at(0.0, 0.5, 0.0))).unwrap();
    let mut planks: Vec<_> = (0..100u8)
        .map(|index| {
            def.transform = Transform::at(v(f32::from(index % 10), 0.0, f32::from(index / 10)));
            scene.create_collider(raft, &cube(), &def).unwrap()
        })
        .collect();
    for _ in 0..3 {
        scene.run(50);
        assert!(!scene.awake(raft));
        planks.drain(..20).for_each(|plank| scene.destroy_collider(plank).unwrap());
        scene.watch(10, |scene| assert!((scene.position(raft) - at(0.0, 0.5, 0.0)).length() < 0.005));
    }
}
