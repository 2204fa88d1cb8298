use crate::scene::*;
use crate::testing::Rng;
use keel::*;

/// A heap that settles and sleeps, while bodies and statics come, go and are moved.
fn hashes(kind: BroadPhaseKind, threads: usize) -> Vec<u64> {
    let mut def = WorldDef::default();
    (def.broad_phase, def.pool) = (kind, Some(Pool::new(threads).unwrap()));
    let (mut scene, mut rng, shapes) = (Scene(World::new(&def).unwrap()), Rng::new(1), mixed_shapes());
    let place = |rng: &mut Rng| (rng.in_cube(1.0).scaled(v(12.0, 2.0, 12.0)) + v(0.0, 3.0, 0.0)).to_f64();
    scene.add(fixed(&Shape::plane().unwrap(), Position::ORIGIN));
    scene.add(dynamic(&block(8.0, 0.5, 8.0), at(0.0, 7.0, 0.0)));
    let mut bodies: Vec<_> = (0..200).map(|i| scene.add(dynamic(&shapes[i % 4], place(&mut rng)))).collect();
    let mut hashes = Vec::new();
    for round in 0..10 {
        scene.run(15);
        hashes.push(scene.state_hash());
        scene.destroy_body(bodies.swap_remove(rng.below(bodies.len()))).unwrap();
        scene.edit_body(bodies[round], |body| body.state.pose.position = place(&mut rng));
        bodies.push(scene.add(fixed(&shapes[1], place(&mut rng) - at(0.0, 1.0, 0.0))));
    }
    assert!(scene.counters().contacts > 0);
    hashes
}

#[test]
fn every_broad_phase_gives_the_same_simulation() {
    let expected = hashes(BroadPhaseKind::Tree, 1);
    // These leave much of the heap outside every region.
    let regions = [-3.0, 3.0].map(|x| Aabb::around(v(x, 0.0, 0.0), Vec3::splat(4.0))).into();
    for (kind, threads) in [
        (BroadPhaseKind::Tree, 2),
        (BroadPhaseKind::SweepAndPrune, 1),
        (BroadPhaseKind::MultiBox { regions: Vec::new() }, 1),
        (BroadPhaseKind::MultiBox { regions }, 2),
        (BroadPhaseKind::Grid { cell_size: 0.0 }, 1),
        (BroadPhaseKind::Grid { cell_size: 1.0 }, 2),
    ] {
        assert_eq!(hashes(kind.clone(), threads), expected, "{kind:?}");
    }
}
