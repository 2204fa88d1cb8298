//! Queries and trajectories.

use super::memory::buffer_over;
use super::{Caller, Kind};
use core::ffi::c_void;
use keel::ffi::{query::*, query_types::*, types::*};

fn query(c: &mut Caller) -> KeelQuery {
    let mut query: KeelQuery = init!(c, keel_query_init);
    (query.kind, query.mode, query.flags) = (c.pick(&[0, 0, 0, 1, 2, 3]), c.below(3), c.flags(8));
    (query.position, query.rotation, query.direction) = (c.position(), c.rotation(), c.vector(1.0));
    let mut shape = 0;
    match c.below(5) {
        1 => query.radius = c.real(0.0, 1.0),
        2 => {
            (query.radius, query.half_height, query.max_distance) =
                (c.real(0.0, 1.0), c.real(0.0, 1.0), c.real(0.0, 9.0))
        }
        3 => query.half_extents = c.extents(),
        4 => shape = c.handle(Kind::Shape),
        _ => {}
    }
    KeelQuery { shape, ..c.spoil(query) }
}

/// The context of both callbacks is not a pointer, but their answer.
unsafe extern "C" fn before(_: u32, _: KeelCollider, _: KeelBody, _: u64, context: *mut c_void) -> KeelVerdict {
    context.addr() as u32
}

unsafe extern "C" fn after(_: u32, _: *const KeelHit, context: *mut c_void) -> KeelVerdict {
    context.addr() as u32
}

fn filter(c: &mut Caller) -> *const KeelQueryFilter {
    let mut filter: KeelQueryFilter = init!(c, keel_query_filter_init);
    filter.context = core::ptr::without_provenance_mut(c.constant(4) as usize);
    let ignored = c.several(Kind::Body);
    match c.below(6) {
        2 => filter.before = Some(before),
        3 => filter.after = Some(after),
        4 => filter.ignored_bodies = c.records(&ignored),
        5 => filter.blocking_layers = c.flags(3).into(),
        _ => return core::ptr::null(),
    }
    c.pointer(filter)
}

pub fn ask(c: &mut Caller) {
    let (queries, pose, shape) = ([query(c), query(c)], c.pose(), c.handle(Kind::Shape));
    let mut hits = [KeelHit::default(); 4];
    let (found, results) = (buffer_over(&mut hits), c.buffer::<KeelQueryResult>(2));
    match c.below(5) {
        0 | 1 => call!(c, keel_world_query(c.world(), c.pointer(queries[0]), filter(c), &found, c.out())),
        2 => call!(c, keel_world_query_batch(c.world(), c.array(&queries), filter(c), c.room::<KeelHit>(), results)),
        3 => call!(c, keel_shape_query(shape, c.input(pose), c.pointer(queries[0]), &found, c.out())),
        _ => call!(
            c,
            keel_shape_query_batch(c.array(&[shape; 2]), c.array(&[pose; 2]), c.array(&queries), &found, results)
        ),
    };
    for KeelHit { distance, depth, point, normal, .. } in hits {
        let numbers = [distance, depth, normal.x, normal.y, normal.z, (point.x + point.y + point.z) as f32];
        assert!(
            numbers.iter().all(|number| number.is_finite()),
            "call {} gave a hit of {numbers:?}",
            c.log.calls.len()
        );
    }
}

pub fn throw(c: &mut Caller) {
    let plain: KeelTrajectory = init!(c, keel_trajectory_init);
    let arc = KeelTrajectory { velocity: c.vector(10.0), linear_damping: c.real(0.0, 1.0), max_time: 0.5, ..plain };
    let (query, arc, path, hits) = (query(c), c.spoil(arc), c.room::<KeelPosition>(), c.room::<KeelHit>());
    if c.one_in(2) {
        let (queries, arcs, landings) = (c.array(&[query; 2]), c.array(&[arc; 2]), c.buffer::<KeelLanding>(2));
        call!(c, keel_world_cast_trajectory_batch(c.world(), queries, arcs, filter(c), path, hits, landings));
    } else {
        call!(
            c,
            keel_world_cast_trajectory(
                c.world(),
                c.pointer(query),
                c.pointer(arc),
                filter(c),
                path,
                hits,
                c.sized_out()
            )
        );
    }
}
