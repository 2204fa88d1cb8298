//! Blasts, bodies that are split, and walls that fall.

use super::*;
use crate::testing::Rng;

fn blasted(things: &[Thing], blast: &Blast) -> Vec<Vec3> {
    let mut scene = Scene::weightless();
    let bodies: Vec<BodyId> = things.iter().map(|thing| scene.add(thing.clone().mass(100.0))).collect();
    scene.blast(blast).unwrap();
    bodies.into_iter().map(|body| scene.velocity(body) * 100.0).collect()
}

#[test]
fn a_blast_pushes_by_the_area_that_faces_it() {
    let (mut figures, blast) = (Figures::default(), Blast::new(Position::ORIGIN, 1e4, 200.0));
    let plate = |width, angle| dynamic(&block(width, 0.5, 0.001), at(0.0, 0.0, 20.0)).turned(turn(Vec3::Y, angle));
    let family = [
        (plate(0.5, 0.0), 0.25),
        (plate(1.0, 0.0), 0.5),
        (plate(1.0, 60.0), 0.25),
        (dynamic(&ball(0.5), at(0.0, 0.0, 20.0)), 0.785),
        (dynamic(&as_hull(&block(1.0, 1.0, 0.01)), at(0.0, 0.0, 20.0)), 1.0),
    ];
    for (index, (thing, area)) in family.into_iter().enumerate() {
        let right = 200.0 * area / 400.0;
        figures.near(&format!("shape {index}"), "the impulse", blasted(&[thing], &blast)[0].z, right, 0.03 * right);
    }
    // Half of all directions meet a wide wall, with a mean cosine of a half.
    let wall = dynamic(&block(40.0, 40.0, 0.1), at(0.0, 0.0, 0.15));
    figures.near("a near wall", "the impulse", blasted(&[wall], &blast)[0].z, 200.0 * std::f32::consts::PI, 6.0);
}

#[test]
fn cover_shields_from_a_blast() {
    let blast = Blast::new(Position::ORIGIN, 20.0, 200.0);
    let crate_at = |x| dynamic(&cube(), at(x, 0.0, 8.0));
    let open = blasted(&[crate_at(0.0)], &blast)[0].z;
    for wall in [fixed, dynamic] {
        let behind = |x| blasted(&[crate_at(0.0), wall(&block(4.0, 4.0, 0.2), at(x, 0.0, 5.0))], &blast)[0].z;
        assert_eq!(behind(0.0), 0.0);
        assert!((behind(2.0) / open - 0.5).abs() < 0.05, "{}", behind(2.0) / open);
    }
    let mut through = blast;
    through.cover_layers = 0;
    assert_eq!(blasted(&[crate_at(0.0), fixed(&block(4.0, 4.0, 0.2), at(0.0, 0.0, 5.0))], &through)[0].z, open);
}

#[test]
fn a_grenade_throws_a_pebble_at_a_pebbles_speed() {
    let mut scene = Scene::weightless();
    let pebble = scene.add(dynamic(&ball(0.01), at(0.0, 0.0, 1.0)).with_collider(|it| it.density = 2600.0));
    scene.blast(&Blast::new(Position::ORIGIN, 10.0, 200.0)).unwrap();
    let right = 200.0 * 0.9 * 0.75 / (2600.0 * 0.01);
    assert!((scene.speed(pebble) / right - 1.0).abs() < 0.05, "{}", scene.speed(pebble));
}

#[test]
fn the_parts_of_a_body_leave_with_its_momentum() {
    for seed in 0..20 {
        let (mut scene, mut rng) = (Scene::weightless(), Rng::new(seed));
        let mut whole = dynamic(&cube(), at(5.0, 1.0, -2.0)).turned(rng.rotation());
        whole.body.mass.mass = (seed % 2 == 0).then_some(70.0);
        let whole = scene.add(whole);
        let mut colliders = Vec::new();
        for (index, shape) in mixed_shapes().iter().enumerate() {
            let mut def = ColliderDef::default();
            def.transform =
                Transform::new(rng.direction() * 0.3 + Vec3::X * (2.0 + 2.0 * index as f32), rng.rotation());
            colliders.push(scene.create_collider(whole, shape, &def).unwrap());
        }
        let (velocity, spin) = (rng.direction() * 5.0, rng.direction() * 3.0);
        scene.edit_body(whole, |def| (def.state.linear_velocity, def.state.angular_velocity) = (velocity, spin));
        let center = |scene: &Scene, body| scene.state(body).pose.apply(scene.body_mass(body).unwrap().center).to_f32();
        let momenta = |scene: &Scene| {
            scene.bodies().fold([Vec3::ZERO; 2], |[linear, angular], body| {
                let own = scene.velocity(body) * scene.body_mass(body).unwrap().mass;
                [linear + own, angular + scene.angular_momentum(body) + center(scene, body).cross(own)]
            })
        };
        let (before, pivot) = (momenta(&scene), center(&scene, whole));
        let pieces = scene.split_body(&colliders, if seed % 3 == 0 { &[] } else { &[0, 0, 2, 1] }).unwrap();
        assert_eq!(pieces.len(), if seed % 3 == 0 { 4 } else { 3 });
        for body in pieces.into_iter().chain([whole]) {
            assert!((scene.velocity(body) - velocity - spin.cross(center(&scene, body) - pivot)).length() < 1e-4);
        }
        for (after, before) in momenta(&scene).into_iter().zip(before) {
            assert!((after - before).length() < 1e-4 * before.length(), "seed {seed}");
        }
        scene.run(5);
        scene.validate().unwrap();
    }
}

#[test]
fn a_piece_of_a_static_body_falls_and_wakes_what_it_bore() {
    let mut scene = Scene::with_ground();
    let shelf = scene.add(fixed(&block(2.0, 0.2, 2.0), at(0.0, 3.0, 0.0)));
    let cargo = scene.add(dynamic(&cube(), at(0.0, 3.6, 0.0)));
    scene.run(120);
    let (hash, collider) = (scene.state_hash(), scene.collider_on(shelf));
    assert!(scene.split_body(&[collider, collider], &[]).is_err() && scene.state_hash() == hash && !scene.awake(cargo));
    scene.split_body(&[collider], &[]).unwrap();
    scene.run(180);
    assert!((scene.place(cargo).y - 0.7).abs() < 0.01);
}

/// Blocks of 0.5 by 0.25 by 0.25 m and 60 kg, each welded to its neighbours, and the lowest to the ground.
fn wall(columns: usize, rows: usize) -> (Scene, Vec<BodyId>) {
    let (mut scene, mut blocks, shape) = (Scene::with_ground(), Vec::new(), block(0.5, 0.25, 0.25));
    for index in 0..columns * rows {
        let (column, row) = (index % columns, index / columns);
        let center = at(0.5 * (column as f64 - 0.5 * (columns - 1) as f64), 0.125 + 0.25 * row as f64, 0.0);
        blocks.push(scene.add(dynamic(&shape, center).mass(60.0)));
        let below = (if row == 0 { WORLD } else { blocks[index - columns] }, v(0.0, -0.125, 0.0));
        for (other, face) in [below].into_iter().chain((column > 0).then(|| (blocks[index - 1], v(-0.25, 0.0, 0.0)))) {
            let frames = [Pose::at(center.offset(face)); 2];
            scene.join_with(JointKind::Fixed, [other, blocks[index]], frames, |def| {
                (def.break_force, def.break_torque) = (40e3, 15e3)
            });
        }
    }
    (scene, blocks)
}

fn broken(scene: &Scene) -> Vec<JointId> {
    scene.joints().filter(|&joint| !scene.joint(joint).unwrap().enabled).collect()
}

#[test]
fn a_wall_of_a_thousand_welded_blocks_sleeps_and_breaks_around_a_hit() {
    let (mut scene, blocks) = wall(50, 20);
    let places: Vec<Vec3> = blocks.iter().map(|&block| scene.place(block)).collect();
    scene.run(90);
    assert_eq!((broken(&scene).len(), scene.awake(blocks[0])), (0, false));
    // It strikes two blocks with 7,200 N s. Their six welds pass on 4,000 in a step, which the wall's foot can bear.
    let hit = v(0.25, 2.5, 0.0);
    scene.add(dynamic(&ball(0.1), hit.to_f64().offset(Vec3::Z * -2.0)).mass(45.0).moving(Vec3::Z * 160.0));
    scene.run(90);
    let moved: Vec<f32> = (blocks.iter().zip(&places))
        .filter(|&(&block, &place)| (scene.place(block) - place).length() > 0.25)
        .map(|(_, &place)| (place - hit).length())
        .collect();
    let first_place =
        |joint| places[blocks.iter().position(|&block| block == scene.joint(joint).unwrap().bodies[1]).unwrap()];
    let farthest = broken(&scene).into_iter().map(|joint| (first_place(joint) - hit).length()).fold(0.0, f32::max);
    assert!((2..60).contains(&moved.len()) && moved.iter().all(|&distance| distance < 2.0), "{moved:?}");
    // The wall is 25 m long, and a crack may run along its foot under the hit.
    assert!(farthest < 5.0, "a weld broke {farthest} m away");
}

#[test]
fn what_has_lost_its_support_falls() {
    let (mut scene, blocks) = wall(12, 8);
    scene.run(90);
    assert!(!scene.awake(blocks[95]));
    blocks[24..48].iter().for_each(|&block| scene.destroy_body(block).unwrap());
    scene.run(24);
    assert!((scene.place(blocks[95]).y - 1.375).abs() < 0.03, "{:?}", scene.place(blocks[95]));
}
