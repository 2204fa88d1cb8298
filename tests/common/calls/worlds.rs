//! Worlds, their steps, events and snapshots, and pools.

use super::{Caller, Kind, buffer_over};
use core::ffi::c_void;
use keel::ffi::{
    body::*, event::*, joint::*, motion::*, pool::*, query::*, query_types::*, snapshot::*, types::*, water::*,
    world::*,
};

pub const DT: f32 = 1.0 / 60.0;

pub fn create(c: &mut Caller) {
    let plain: KeelWorldDef = init!(c, keel_world_def_init);
    let def =
        KeelWorldDef { backend: c.setup.backend, threads: c.setup.threads, broad_phase: c.setup.broad_phase, ..plain };
    let mut world = 0;
    assert!(call!(c, keel_world_create(&raw const def, &raw mut world)));
    c.world = world;
    assert!(call!(c, keel_world_get_hash(world, &raw mut c.hash)));
}

/// A job system that only notes its last task, if its context has a place for that.
unsafe extern "C" fn postpone(task: KeelTask, context: *mut c_void) {
    if let Some(last) = context.cast::<KeelTask>().as_mut() {
        *last = task;
    }
}

/// Gives a world enough queries to ask for help, and sends the help once the world has gone.
fn run_a_late_task(c: &mut Caller) {
    let (mut task, mut pool, mut world) = (0, 0, 0);
    assert!(call!(c, keel_pool_create_hosted(2, Some(postpone), (&raw mut task).cast(), &raw mut pool)));
    assert!(call!(c, keel_world_create(&KeelWorldDef { pool, ..Default::default() }, &raw mut world)));
    let mut probes = [KeelQuery { kind: KEEL_QUERY_OVERLAP, ..init!(c, keel_query_init) }; 200];
    let (probes, mut results) = (buffer_over(&mut probes), [KeelQueryResult::default(); 200]);
    let (no_filter, no_hits) = (core::ptr::null(), core::ptr::null());
    call!(c, keel_world_query_batch(world, (&raw const probes).cast(), no_filter, no_hits, &buffer_over(&mut results)));
    assert!(call!(c, keel_world_destroy(world)) && call!(c, keel_pool_destroy(pool)));
    assert!(call!(c, keel_task_run(task)));
}

/// Makes a world that may be refused, and seldom starts afresh.
pub fn replace(c: &mut Caller) {
    create!(c, Kind::Pool, keel_pool_create(c.pick(&[1, 2, u32::MAX])));
    create!(c, Kind::Pool, keel_pool_create_hosted(c.constant(4), Some(postpone), core::ptr::null_mut()));
    call!(c, keel_task_run(c.handle(Kind::Stale)));
    run_a_late_task(c);
    let regions = c.list(2, |c| KeelAabb { min: c.vector(3.0), max: c.vector(9.0) });
    let (broad_phase, cell_size, pool) = (c.constant(4), c.real(0.0, 2.0), c.handle(Kind::Pool));
    let def = KeelWorldDef {
        broad_phase,
        cell_size,
        pool,
        regions: c.records(&regions[..usize::from(cell_size > 1.0)]),
        ..Default::default()
    };
    let mut other = 0;
    if call!(c, keel_world_create(c.pointer(def), &raw mut other)) {
        create!(c, Kind::Stale, keel_body_create(other, &KeelBodyDef::default()));
        assert!(call!(c, keel_world_step(other, DT)) && call!(c, keel_world_destroy(other)));
        c.keep(Kind::Stale, other);
    }
    destroy!(c, Kind::Pool, keel_pool_destroy());
    if c.one_in(8) {
        let old = core::mem::take(&mut c.world);
        assert!(call!(c, keel_world_destroy(old)));
        for kind in [
            Kind::Body,
            Kind::Collider,
            Kind::Joint,
            Kind::Character,
            Kind::Rig,
            Kind::Vehicle,
            Kind::Mechanism,
            Kind::Fluid,
        ] {
            let handles = core::mem::take(&mut c.handles[kind as usize]);
            c.handles[Kind::Stale as usize].extend(handles);
        }
        create(c);
    }
}

pub fn step(c: &mut Caller) {
    let dt = if c.errs() { c.awkward() } else { c.pick(&[DT, DT, DT, DT, 0.002, 0.1, 0.0]) };
    for _ in 0..c.pick(&[1, 1, 2, 8]) {
        call!(c, keel_world_step(c.world(), dt));
    }
}

pub fn configure(c: &mut Caller) {
    let mut settings: KeelSettings = init!(c, keel_settings_init);
    call!(c, keel_world_get_settings(c.world(), c.sized_out()));
    match c.below(8) {
        0 => settings.gravity = c.vector(10.0),
        1 => (settings.flags, settings.substeps, settings.iterations) = (c.below(8), 1 + c.below(6), 1 + c.below(2)),
        2 => (settings.sleep_speed, settings.sleep_time) = (c.real(0.0, 8.0), c.real(0.0, 0.1)),
        3 => settings.length_scale = c.real(0.1, 4.0),
        4 => _ = call!(c, keel_world_set_time(c.world(), c.real(0.0, 100.0).into())),
        5 => _ = call!(c, keel_world_optimize(c.world())),
        _ => {}
    }
    call!(c, keel_world_set_settings(c.world(), c.input(settings)));
}

pub fn read(c: &mut Caller) {
    call!(c, keel_world_get_info(c.world(), c.sized_out()));
    call!(c, keel_world_get_hash(c.world(), c.out()));
    call!(c, keel_world_get_bodies(c.world(), c.room::<KeelBody>(), c.out()));
    call!(c, keel_world_get_moved_bodies(c.world(), c.room::<KeelBody>(), c.out()));
    call!(c, keel_world_get_contact_events(c.world(), c.room::<KeelContactEvent>(), c.out()));
    call!(c, keel_world_get_contact_points(c.world(), c.room::<KeelContactPoint>(), c.out()));
    call!(c, keel_world_get_trigger_events(c.world(), c.room::<KeelTriggerEvent>(), c.out()));
    call!(c, keel_world_get_body_events(c.world(), c.room::<KeelBodyEvent>(), c.out()));
    call!(c, keel_world_get_joint_events(c.world(), c.room::<KeelJointEvent>(), c.out()));
    call!(c, keel_world_get_water_events(c.world(), c.room::<KeelWaterEvent>(), c.out()));
}

pub fn roll_back(c: &mut Caller) {
    match c.below(8) {
        0 | 1 => _ = create!(c, Kind::Snapshot, keel_snapshot_create()),
        2..=5 => _ = call!(c, keel_world_save(c.world(), c.handle(Kind::Snapshot))),
        6 => _ = call!(c, keel_world_restore(c.world(), c.handle(Kind::Snapshot))),
        _ => destroy!(c, Kind::Snapshot, keel_snapshot_destroy()),
    }
}

/// Whatever state the world has got into, the steps from it can be repeated.
pub fn replay(c: &mut Caller) {
    let snapshot = create!(c, Kind::Snapshot, keel_snapshot_create()).expect("nothing refuses it");
    assert!(call!(c, keel_world_save(c.world, snapshot)));
    let [first, second] = [(); 2].map(|()| {
        assert!(call!(c, keel_world_restore(c.world, snapshot)));
        [(); 3].map(|()| (call!(c, keel_world_step(c.world, DT)), c.hash))
    });
    assert_eq!(first, second, "a replay differs, before call {}", c.log.calls.len());
}
