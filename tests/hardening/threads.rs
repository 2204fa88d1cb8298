//! Calls that meet on one world wait or get KEEL_BUSY, and never see a torn state.
#![allow(clippy::undocumented_unsafe_blocks)]

use crate::calls::buffer_over;
use core::ptr::null;
use core::sync::atomic::{AtomicBool, Ordering::Relaxed};
use keel::ffi::{
    body::*, collider::*, filter::*, query::*, query_types::*, shape::*, snapshot::*, status::*, types::*, world::*,
};
use std::thread;

const BALLS: usize = 80;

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
    depth(world).0
}

/// The same, with how far down they are.
fn depth(world: KeelWorld) -> (KeelStatus, f32) {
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
    (status, hits[0].distance)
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
    };
    thread::scope(|scope| {
        let readers = [(); 2].map(|()| scope.spawn(read));
        for round in 0..200 {
            assert_eq!(keel_world_step(world, 0.02), KEEL_OK);
            if round % 20 == 19 {
                assert_eq!(keel_world_restore(world, snapshot), KEEL_OK);
            }
            while round % 4 == 0 && !has_read.swap(false, Relaxed) && !readers[0].is_finished() {
                thread::yield_now();
            }
        }
        assert_eq!(keel_world_destroy(world), KEEL_OK);
    });
    assert_eq!(keel_snapshot_destroy(snapshot), KEEL_OK);
}

#[test]
fn a_query_callback_may_read_while_a_writer_waits_but_may_not_write() {
    type Context = (KeelWorld, [KeelStatus; 3], Option<thread::JoinHandle<KeelStatus>>);
    /// Its context points to the world, and gets what its calls were told, and a thread that steps.
    unsafe extern "C" fn meddle(
        _: u32,
        _: KeelCollider,
        _: KeelBody,
        _: u64,
        context: *mut core::ffi::c_void,
    ) -> KeelVerdict {
        let (world, told, stepper) = unsafe { &mut *context.cast::<Context>() };
        let world = *world;
        let refused = [keel_world_step(world, 0.02), keel_world_destroy(world)];
        *stepper = Some(thread::spawn(move || keel_world_step(world, 0.02)));
        // Other threads' reads are refused once the step has its turn.
        while thread::spawn(move || survey(world)).join().is_ok_and(|status| status == KEEL_OK) {}
        *told = [survey(world), refused[0], refused[1]];
        KEEL_VERDICT_KEEP
    }
    let (mut context, mut count): (Context, _) = ((falling_row(), [-1; 3], None), 0);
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
    assert_eq!(context.2.unwrap().join().unwrap(), KEEL_OK);
    assert_eq!(keel_world_destroy(world), KEEL_OK);
}

#[test]
fn threads_that_query_a_shared_world_without_pause_see_finished_steps_and_none_is_refused() {
    const STEPS: usize = 10_000;
    const DT: f32 = 1e-3;
    let [world, twin] = [(); 2].map(|()| falling_row());
    let mut finished = vec![depth(twin).1];
    finished.extend((0..STEPS).map(|_| (keel_world_step(twin, DT), depth(twin).1).1));
    assert_eq!(keel_world_set_shared(world, 1), KEEL_OK);
    let is_over = AtomicBool::new(false);
    let read = || {
        let mut seen = vec![0];
        while !is_over.load(Relaxed) {
            let (status, depth) = depth(world);
            assert_eq!(status, KEEL_OK);
            seen.push(finished.binary_search_by(|it| it.total_cmp(&depth)).expect("it is the depth after a step"));
        }
        assert!(seen.is_sorted());
        seen.dedup();
        seen.len()
    };
    thread::scope(|scope| {
        let readers = [(); 2].map(|()| scope.spawn(read));
        let mut statuses =
            (0..STEPS).flat_map(|step| [keel_world_step(world, DT), keel_world_set_time(world, step as f64)]);
        let refusal = statuses.find(|&status| status != KEEL_OK);
        is_over.store(true, Relaxed);
        assert!(refusal.is_none() && readers.into_iter().all(|reader| reader.join().unwrap() > 1), "{refusal:?}");
    });
    assert_eq!(depth(world), (KEEL_OK, finished[STEPS]));
    assert_eq!([world, twin].map(|world| keel_world_destroy(world)), [KEEL_OK; 2]);
}

#[test]
fn a_steps_callback_may_query_a_world_only_if_it_is_shared() {
    unsafe extern "C" fn look(
        _: *const KeelFilterSide,
        _: *const KeelFilterSide,
        flags: u32,
        constants: *const core::ffi::c_void,
    ) -> u32 {
        let (world, told) = unsafe { *constants.cast::<(KeelWorld, *mut [KeelStatus; 3])>() };
        unsafe { *told = [survey(world), keel_world_get_hash(world, &mut 0), keel_world_set_time(world, 0.0)] };
        flags
    }
    for (shared, query) in [(0, KEEL_BUSY), (1, KEEL_OK)] {
        let (world, mut told, mut ground) = (falling_row(), [-1; 3], KeelColliderDef::default());
        let (constants, position) = ((world, &raw mut told), KeelPosition { x: 0.0, y: -0.25, z: 0.0 });
        let statuses = unsafe {
            [
                keel_world_set_shared(world, shared),
                keel_shape_create_plane(&mut ground.shape),
                keel_body_create(world, &KeelBodyDef { position, ..Default::default() }, &mut ground.body),
                keel_collider_create(world, &ground, &mut 0),
                keel_world_set_filter_shader(
                    world,
                    Some(look),
                    (&raw const constants).cast(),
                    size_of_val(&constants) as u32,
                ),
                keel_world_step(world, 0.02),
                keel_world_destroy(world),
                keel_shape_destroy(ground.shape),
            ]
        };
        assert_eq!((statuses, told), ([KEEL_OK; 8], [query, KEEL_BUSY, KEEL_BUSY]));
    }
}
