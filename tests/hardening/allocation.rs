//! Once warm, steps, queries and rollbacks leave the heap alone.

use crate::fair::{Digest, Fair, level};
use crate::heap::measure;
use crate::scene::*;
use keel::Snapshot;

/// A lively scene whose buffers have all reached their full size, since it has been through what comes next.
fn warm(bodies: usize) -> (Fair, Snapshot) {
    let (mut fair, mut snapshot) = (Fair::new(Scene::empty().sleepless(), &level(40), bodies), Snapshot::new());
    (0..90).for_each(|_| fair.play());
    fair.scene.save(&mut snapshot).unwrap();
    (0..10).for_each(|_| fair.play());
    fair.scene.restore(&snapshot).unwrap();
    (fair, snapshot)
}

#[test]
fn a_warm_step_allocates_nothing() {
    for bodies in [100, 800] {
        let (mut fair, _) = warm(bodies);
        let usage = measure(|| (0..10).for_each(|_| fair.play()));
        assert_eq!(usage.allocations, 0, "{bodies} bodies: {usage:?}");
    }
}

#[test]
fn warm_rollbacks_and_queries_allocate_nothing() {
    let (mut fair, mut snapshot) = warm(200);
    (0..10).for_each(|_| fair.play());
    assert_eq!(measure(|| fair.scene.restore(&snapshot).unwrap()).allocations, 0);
    assert_eq!(measure(|| fair.scene.save(&mut snapshot).unwrap()).allocations, 0);
    assert_eq!(measure(|| fair.digest(&mut Digest::default())).allocations, 0);
}

#[test]
fn a_world_and_its_snapshot_give_back_all_their_memory() {
    // Less than a node of the list of worlds' tags, which other tests share.
    assert!(measure(|| drop(warm(30))).held.abs() <= 256);
}
