//! Tiles that come and go, and views that are queried meanwhile.

use crate::scene::*;
use crate::testing::Rng;
use keel::*;

/// Paving around `x` with its top at y = 0, a few loose things on it, and some bodies that have several colliders.
fn district(x: f64, side: usize, rng: &mut Rng) -> (Vec<BodyDef>, Vec<TileCollider>) {
    let (mut bodies, mut colliders) = (Vec::new(), Vec::new());
    for index in 0..side * side {
        let place = at(x + (index % side) as f64, -0.5, (index / side) as f64);
        let thing = match index % 23 {
            7 => dynamic(&ball(0.3), place + at(0.0, 1.0, 0.0)).moving(rng.in_cube(1.0)),
            11 => fixed(&cube(), place).with_body(|body| body.enabled = false),
            _ => fixed(&cube(), place).with_collider(|collider| collider.scale.y = rng.range(0.9, 1.0)),
        };
        colliders.push((index, thing.shape, thing.collider));
        if index % 7 == 0 {
            let mut knob = ColliderDef::default();
            knob.transform = Transform::at(v(0.2, 0.3, 0.0));
            colliders.push((index, ball(0.1), knob));
        }
        bodies.push(thing.body);
    }
    (bodies, colliders)
}

#[test]
fn tiles_give_the_world_that_making_and_destroying_one_by_one_does() {
    let (mut rng, mut live) = (Rng::new(1), Vec::new());
    let [mut tiled, mut plain] = [(); 2].map(|()| Scene::empty().sleepless().with(|it| it.length_scale = 0.5));
    for round in 0..40 {
        let (bodies, colliders) = district(20.0 * f64::from(round), [3, 9, 12, 17][rng.below(4)], &mut rng);
        let added = tiled.add_tile(&Tile::new(&bodies, &colliders).unwrap()).unwrap();
        let made: Vec<_> = bodies.iter().map(|def| plain.create_body(def).unwrap()).collect();
        for ((body, shape, def), &own) in colliders.iter().zip(&added.colliders) {
            assert_eq!(tiled.adopt(plain.create_collider(made[*body], shape, def).unwrap().to_bits()), own.to_bits());
        }
        live.push((added.bodies, made));
        if round % 3 == 2 {
            let (own, made) = live.swap_remove(rng.below(live.len()));
            tiled.unload_bodies(&own).unwrap();
            made.into_iter().for_each(|body| plain.destroy_body(body).unwrap());
        }
        for _ in 0..20 {
            let ray = Query::ray(at(rng.range(0.0, 20.0 * round as f32).into(), 3.0, 2.0), rng.direction());
            let [a, b] = [&tiled, &plain].map(|scene| scene.query(&ray).unwrap().map(|hit| (hit.distance, hit.normal)));
            assert_eq!(a, b);
        }
        tiled.step(DT).and(plain.step(DT)).and(tiled.validate()).unwrap();
        assert_eq!(tiled.state_hash(), plain.state_hash(), "round {round}");
    }
}

#[test]
fn what_sleeps_on_a_tile_sleeps_on_while_it_is_away() {
    let (floor, mut scene) = (ground(), Scene::empty());
    let tile = Tile::new(&[floor.body], &[(0, floor.shape, floor.collider)]).unwrap();
    let (added, stack) =
        (scene.add_tile(&tile).unwrap(), [0.5, 1.5].map(|y| scene.add(dynamic(&cube(), at(0.0, y, 0.0)))));
    let car = scene.add(dynamic(&block(1.8, 0.6, 4.0), at(5.0, 1.0, 0.0)).mass(1200.0));
    let (def, wheels) = scene.vehicle_preset(VehicleKind::Car, car).unwrap();
    scene.create_vehicle(&def, &wheels).unwrap();
    scene.run(400);
    let (rest, parked) = (stack.map(|body| scene.state(body)), scene.state(car));
    scene.unload_bodies(&added.bodies).unwrap();
    scene.run(60);
    scene.add_tile(&tile).unwrap();
    scene.run(60);
    assert!(stack.map(|body| scene.state(body)) == rest && !scene.awake(stack[0]) && scene.state(car) == parked);
    scene.set_awake(stack[1], true).unwrap();
    scene.watch(60, |scene| assert!((scene.position(stack[1]) - rest[1].pose.position).length() < 0.005));
}

#[test]
fn a_bad_tile_or_list_is_refused_by_its_index_and_changes_nothing() {
    let (mut scene, floor) = (Scene::with_ground(), ground());
    let colliders = [0, 1].map(|body| (body, cube(), floor.collider));
    assert!(Tile::new(&[floor.body], &colliders).unwrap_err().to_string().starts_with("colliders[1]: body is 1"));
    let (body, hash) = (scene.bodies().next().unwrap(), scene.state_hash());
    for second in [body, BodyId::NONE] {
        assert!(scene.unload_bodies(&[body, second]).unwrap_err().to_string().starts_with("bodies[1]"));
    }
    assert_eq!(scene.state_hash(), hash);
}

#[test]
fn a_view_answers_as_its_world_did_through_steps_edits_and_rollbacks() {
    let (mut fair, mut snapshot) =
        (crate::fair::Fair::new(Scene::empty(), &crate::fair::level(20), 400), Snapshot::new());
    let (mut view, mut rng) = (fair.scene.view().unwrap(), Rng::new(2));
    fair.scene.save(&mut snapshot).unwrap();
    for round in 0..12 {
        let rays: Vec<_> = (0..50).map(|_| Query::ray(at(3.0, 8.0, 3.0), rng.direction())).collect();
        fair.scene.update_view(&mut view).unwrap();
        for body in fair.scene.bodies() {
            assert_eq!(view.interpolated_pose(body, 0.5), fair.scene.interpolated_pose(body, 0.5));
            assert!(view.colliders_of(body).unwrap().all(|collider| view.collider_body(collider) == Ok(body)));
        }
        let before: Vec<_> = rays.iter().map(|ray| fair.scene.query(ray)).collect();
        match round % 4 {
            1 => fair.scene.unload_bodies(&fair.bodies[10..]).unwrap(),
            3 => fair.scene.restore(&snapshot).unwrap(),
            _ => fair.play(),
        }
        assert!(rays.iter().map(|ray| view.query(ray)).eq(before));
    }
    assert_eq!(Scene::empty().update_view(&mut view).unwrap_err().kind(), ErrorKind::InvalidHandle);
}

#[test]
fn no_query_tells_how_the_trees_were_built() {
    let (mut scene, mut rng) = (Scene::empty(), Rng::new(3));
    for _ in 0..300 {
        scene.add(fixed(&cube(), rng.in_cube(6.0).to_f64()));
        scene.run(1);
    }
    let probe = QueryShape::Sphere { radius: 1.5 };
    let queries: Vec<_> = (0..300)
        .map(|index| match (index % 3, Pose::at(rng.in_cube(6.0).to_f64())) {
            (0, pose) => Query::ray(pose.position, rng.direction()),
            (1, pose) => Query::cast(probe, pose, rng.direction()),
            (_, pose) => Query::overlap(probe, pose),
        })
        .collect();
    let answers = |scene: &Scene| {
        let (mut hits, mut counts) = (vec![Hit::default(); queries.len()], vec![Ok(0); queries.len()]);
        scene.query_batch(&queries, QueryMode::Any, &mut hits, &mut counts).unwrap();
        assert!(queries.iter().zip(&counts).all(|(query, count)| scene.is_hit(query).map(usize::from) == *count));
        (hits, queries.iter().map(|query| scene.query_any(query)).collect::<Vec<_>>())
    };
    let before = answers(&scene);
    scene.optimize();
    assert!(answers(&scene) == before);
}
