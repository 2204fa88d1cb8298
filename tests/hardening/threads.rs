//! Calls that meet on one world get KEEL_BUSY, and never a torn state.
#![allow(clippy::undocumented_unsafe_blocks)]

use crate::calls::buffer_over;
use core::ptr::null;
use core::sync::atomic::{AtomicBool, Ordering::Relaxed};
use keel::ffi::{body::*, collider::*, query::*, query_types::*, shape::*, snapshot::*, status::*, types::*, world::*};
use std::thread;

const BALLS: usize = 150;

/// Balls that fall side by side, so that all are at one height between any two steps.
fn falling_row() -> KeelWorld {
    let (mut world, mut shape) = (0, 0);
    unsafe {
        assert_eq!(keel_world_create(&KeelWorldDef { threads: 2, ..Default::default() }, &mut world), KEEL_OK);
        assert_eq!(keel_shape_create_sphere(0.25, &mut shape), KEEL_OK);
        for x in 0..BALLS {
            let (position, mut body, mut collider) = (KeelPosition { x: x as f64, y: 0.0, z: 0.0 }, 0, 0);
            let def = KeelBodyDef { r#type: KEEL_BODY_DYNAMIC, position, ..Default::default() };
            assert_eq!(keel_body_create(world, &def, &mut body), KEEL_OK);
            assert_eq!(
                keel_collider_create(world, &KeelColliderDef { body, shape, ..Default::default() }, &mut collider),
                KEEL_OK
            );
        }
    }
    assert_eq!(keel_shape_destroy(shape), KEEL_OK);
    world
}

/// Drops a ray on every ball in one call, and checks that they are level.
fn survey(world: KeelWorld) -> KeelStatus {
    let direction = KeelVec3 { x: 0.0, y: -1.0, z: 0.0 };
    let ray = |x| KeelQuery { position: KeelPosition { x: x as f64, y: 1.0, z: 0.0 }, direction, ..Default::default() };
    let (mut rays, mut hits): ([_; BALLS], _) = (core::array::from_fn(ray), [KeelHit::default(); BALLS]);
    let (rays, mut results) = (buffer_over(&mut rays), [KeelQueryResult::default(); BALLS]);
    let status = unsafe {
        keel_world_query_batch(
            world,
            (&raw const rays).cast(),
            null(),
            &buffer_over(&mut hits),
            &buffer_over(&mut results),
        )
    };
    assert!(status != KEEL_OK || hits.iter().all(|hit| hit.distance > 0.0 && hit.distance == hits[0].distance));
    status
}

fn when_free(mut call: impl FnMut() -> KeelStatus) -> KeelStatus {
    loop {
        match call() {
            KEEL_BUSY => thread::yield_now(),
            status => return status,
        }
    }
}

#[test]
fn readers_see_whole_steps_while_a_writer_steps_restores_and_destroys() {
    let (world, mut snapshot, has_read) = (falling_row(), 0, AtomicBool::new(false));
    assert_eq!(unsafe { keel_snapshot_create(&mut snapshot) }, KEEL_OK);
    assert_eq!(keel_world_save(world, snapshot), KEEL_OK);
    let read = || loop {
        match when_free(|| survey(world)) {
            KEEL_OK => has_read.store(true, Relaxed),
            status => return assert_eq!(status, KEEL_INVALID_HANDLE),
        }
        // Readers that never pause would keep the writer out for good.
        thread::sleep(core::time::Duration::from_millis(2));
    };
    thread::scope(|scope| {
        let readers = [(); 4].map(|()| scope.spawn(read));
        for round in 0..200 {
            assert_eq!(when_free(|| keel_world_step(world, 0.02)), KEEL_OK);
            if round % 20 == 19 {
                assert_eq!(when_free(|| keel_world_restore(world, snapshot)), KEEL_OK);
            }
            while round % 4 == 0 && !has_read.swap(false, Relaxed) && !readers[0].is_finished() {
                thread::yield_now();
            }
        }
        assert_eq!(when_free(|| keel_world_destroy(world)), KEEL_OK);
    });
    assert_eq!(keel_snapshot_destroy(snapshot), KEEL_OK);
}

#[test]
fn while_a_query_runs_other_threads_may_read_but_not_write() {
    /// Its context points to the world, and gets what other threads were told.
    unsafe extern "C" fn meddle(
        _: u32,
        _: KeelCollider,
        _: KeelBody,
        _: u64,
        context: *mut core::ffi::c_void,
    ) -> KeelVerdict {
        let (world, told) = unsafe { &mut *context.cast::<(KeelWorld, [KeelStatus; 3])>() };
        let world = *world;
        let calls = move || [survey(world), keel_world_step(world, 0.02), keel_world_destroy(world)];
        *told = thread::spawn(calls).join().unwrap_or_default();
        KEEL_VERDICT_KEEP
    }
    let (mut context, mut count) = ((falling_row(), [-1; 3]), 0);
    let world = context.0;
    let filter = KeelQueryFilter {
        size: size_of::<KeelQueryFilter>() as u32,
        before: Some(meddle),
        context: (&raw mut context).cast(),
        ..Default::default()
    };
    let probe =
        KeelQuery { size: size_of::<KeelQuery>() as u32, kind: KEEL_QUERY_OVERLAP, radius: 0.1, ..Default::default() };
    assert_eq!(unsafe { keel_world_query(world, &probe, &filter, null(), &mut count) }, KEEL_OK);
    assert_eq!((count, context.1), (1, [KEEL_OK, KEEL_BUSY, KEEL_BUSY]));
    assert_eq!(keel_world_destroy(world), KEEL_OK);
}
