//! A crowd far from the origin has the pairs, and gives the answers, that it would at it.

use crate::scene::*;
use keel::*;

fn yard(origin: Position) -> (Scene, Vec<BodyId>, CharacterId) {
    let mut scene = Scene::empty().sleepless();
    // One that is left behind does not hold the boxes' origin back.
    scene.add(fixed(&cube(), at(0.0, -50.0, 0.0)));
    scene.add(fixed(&block(100.0, 2.0, 100.0), origin + at(0.0, -1.0, 0.0)));
    let place = |index: i32| origin + at(f64::from(index % 20 * 2), 0.5, f64::from(index / 20 * 2));
    let mut bodies: Vec<_> = (0..400).map(|index| scene.add(dynamic(&cube(), place(index)))).collect();
    bodies.push(scene.add(dynamic(&ball(0.02), origin + at(-5.0, 9.0, 0.0)).moving(Vec3::Y * -300.0)));
    let walker = scene.create_character(&CharacterDef::new(origin + at(-9.0, 0.1, 0.0))).unwrap();
    (scene, bodies, walker)
}

#[test]
fn a_far_yard_behaves_as_a_near_one() {
    let outcomes = [at(0.0, 0.0, 0.0), at(1e8, 0.0, 0.0), at(-9e8, 3e8, 9e8)].map(|origin| {
        let (mut scene, bodies, walker) = yard(origin);
        for _ in 0..20 {
            scene.step(DT).and(scene.move_character(&CharacterMove::new(walker, Vec3::X), DT)).unwrap();
        }
        let pairs = scene.counters().pairs;
        let mut copy = Scene::empty();
        copy.load(&scene.to_bytes(ShapeStorage::Held).unwrap(), &[]).unwrap();
        let (from, ball) = (origin + at(6.0, 4.0, 6.0), QueryShape::Sphere { radius: 0.2 });
        for query in [Query::ray(from, -Vec3::Y), Query::cast(ball, Pose::at(from + at(0.0, 0.2, 0.0)), -Vec3::Y)] {
            let hit = scene.query(&query).unwrap().unwrap();
            assert!(hit.body == bodies[63] && (hit.distance - 3.0).abs() < 0.01, "{hit:?}");
        }
        assert!((0.0..0.1).contains(&(scene.position(bodies[400]).y - origin.y)));
        assert!(scene.character_state(walker).unwrap().ground.is_some());
        for world in [&mut scene, &mut copy] {
            world.explode(&Explosion::new(origin + at(5.0, 0.0, 5.0), 3.0, 2000.0)).unwrap();
            world.run(3);
        }
        assert!(scene.state_hash() == copy.state_hash() && scene.velocity(bodies[63]).length() > 0.1);
        pairs
    });
    assert_eq!(outcomes, [outcomes[0]; 3]);
}

#[test]
fn a_pool_among_hundreds_floats_what_is_in_it() {
    let (mut scene, mut rng) = (Scene::empty(), crate::testing::Rng::new(1));
    let mut floats = Vec::new();
    for index in 0..200 {
        let mut pool = FluidDef::default();
        (pool.position, pool.heading) =
            (at(f64::from(index % 15) * 2e5, f64::from(index), f64::from(index / 15 * 30)), rng.range(0.0, 6.0));
        pool.bounds = Aabb::new(v(3.0, if index % 2 == 0 { f32::NEG_INFINITY } else { -4.0 }, -1.0), v(9.0, 0.0, 1.0));
        let (fluid, turn) = (scene.create_fluid(&pool).unwrap(), Quat::from_axis_angle(Vec3::Y, pool.heading));
        let [wet, dry] =
            [8.5, 0.0].map(|x| scene.add(dynamic(&ball(0.3), pool.position.offset(turn.rotate(Vec3::X * x)))));
        floats.push((fluid, pool, wet, dry));
    }
    scene.run(1);
    for (fluid, pool, wet, dry) in &mut floats {
        assert!(scene.immersion(*wet).unwrap().volume > 0.0 && scene.immersion(*dry).unwrap().volume == 0.0);
        pool.position.y -= 5.0;
        scene.set_fluid(*fluid, pool).unwrap();
    }
    scene.run(1);
    assert!(floats.iter().all(|it| scene.immersion(it.2).unwrap().volume == 0.0));
}
