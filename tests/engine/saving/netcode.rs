//! Deltas, and finding where two worlds have parted.

use super::*;

fn snapshot_of(world: &World) -> Snapshot {
    let mut snapshot = Snapshot::new();
    world.save(&mut snapshot).unwrap();
    snapshot
}

#[test]
fn a_client_follows_a_server_by_deltas() {
    let mut server = sampler();
    let mut client = loaded(&bytes_of(&server), Scene::empty());
    for round in 0..6 {
        let (sent, known) = (snapshot_of(&server), snapshot_of(&client));
        let body = server.add(dynamic(&ball(0.1 + 0.01 * round as f32), at(6.0, 2.0, 0.0)));
        play(&mut server, 9);
        if round % 2 == 1 {
            server.destroy_body(body).unwrap();
        }
        client.run(4);
        let delta = snapshot_of(&server).delta_from(&sent).unwrap();
        let ahead = snapshot_of(&client);
        let refusal = client.apply_delta(&ahead, &delta).unwrap_err();
        assert!(refusal.to_string().contains("another state"));
        client.apply_delta(&known, &delta).unwrap();
        assert_alike(&client, &server);
    }
}

#[test]
fn a_delta_has_only_what_is_awake() {
    let mut scene = Scene::with_ground();
    let cubes: Vec<_> = (0..2500)
        .map(|index| scene.add(dynamic(&cube(), at(f64::from(index % 50) * 2.0, 0.5, f64::from(index / 50) * 2.0))))
        .collect();
    scene.run(60);
    let base = snapshot_of(&scene);
    cubes
        .iter()
        .step_by(100)
        .for_each(|&cube| scene.edit_body(cube, |def| def.state.linear_velocity = v(1.0, 2.0, 0.0)));
    scene.run(10);
    assert!(100 * snapshot_of(&scene).delta_from(&base).unwrap().len() < 3 * bytes_of(&scene).len());
}

#[test]
fn the_first_difference_is_named() {
    type Change = fn(&mut Scene, BodyId);
    let changes: [(Change, &str); 4] = [
        (
            |scene, body| scene.edit_body(body, |def| def.state.linear_velocity.z = 1.0),
            "body 4.def.state.linear_velocity.z",
        ),
        (|scene, body| scene.edit_collider(body, |def| def.user_data = 1), "collider 4.def.user_data"),
        (|scene, _| _ = scene.create_body(&BodyDef::default()), "body 1"),
        (|scene, _| scene.set_time(4.0).unwrap(), "world 0.time"),
    ];
    let original = bytes_of(&sampler());
    for (change, name) in changes {
        let mut scene = sampler();
        let body = scene.bodies().nth(3).unwrap();
        change(&mut scene, body);
        assert_eq!(
            first_difference(&original, &scene.to_bytes(ShapeStorage::Named).unwrap()).unwrap().as_deref(),
            Some(name)
        );
    }
}
