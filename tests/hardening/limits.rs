//! Past a limit, and when memory runs out, a call is refused: quickly, clearly and without an abort.

use crate::fair::{Fair, level};
use crate::heap::capped;
use crate::scene::*;
use core::ffi::CStr;
use keel::ffi::{body::*, mesh::*, status::*, types::*, world::*};
use keel::*;

const MIB: usize = 1 << 20;

/// One record, `count` times over.
fn repeated<T>(record: &T, count: u32) -> KeelArray {
    KeelArray { data: (&raw const *record).cast(), count, stride: 0, record_size: size_of::<T>() as u32, reserved: 0 }
}

#[track_caller]
fn assert_refused(status: KeelStatus, words: &str, call: impl FnOnce() -> KeelStatus) {
    let found = capped(MIB, call);
    // SAFETY: the message is a C string until this thread's next refusal.
    let message = unsafe { CStr::from_ptr(keel_last_error()) }.to_string_lossy();
    assert!(found == status && message.contains(words), "{found}: {message}");
}

#[test]
fn counts_past_their_limits_are_refused_before_anything_is_copied() {
    let (mut world, mut shape) = (0, 0);
    let (body, vertex, triangle, height) = (KeelBodyDef::default(), KeelVec3::default(), [0u32, 1, 2], 0f32);
    let mesh =
        |count| KeelMeshDef { vertices: repeated(&vertex, 3), triangles: repeated(&triangle, count), ..init_mesh() };
    let terrain = KeelHeightFieldDef {
        size: size_of::<KeelHeightFieldDef>() as u32,
        samples_x: 1 << 14,
        samples_z: 1 << 14,
        heights: repeated(&height, 1 << 28),
        ..Default::default()
    };
    let child = KeelChild::default();
    // SAFETY: every pointer is to a local.
    unsafe {
        assert_eq!(keel_world_create(core::ptr::null(), &mut world), KEEL_OK);
        let add = |count| keel_body_create_batch(world, &repeated(&body, count), core::ptr::null());
        assert_refused(KEEL_LIMIT_EXCEEDED, "268435456", || add((1 << 28) + 1));
        assert_refused(KEEL_LIMIT_EXCEEDED, "67108864", || keel_shape_create_mesh(&mesh((1 << 26) + 1), &mut shape));
        assert_refused(KEEL_OUT_OF_MEMORY, "memory", || keel_shape_create_mesh(&mesh(1 << 26), &mut shape));
        assert_refused(KEEL_LIMIT_EXCEEDED, "134217728", || keel_shape_create_height_field(&terrain, &mut shape));
        assert_refused(KEEL_LIMIT_EXCEEDED, "1048576", || {
            keel_shape_create_compound(&repeated(&child, (1 << 20) + 1), &mut shape)
        });

        // The system commits none of this, since nothing is written to it.
        let mut handles = Vec::<KeelBody>::with_capacity((1 << 24) + 1);
        let room = KeelBuffer {
            data: handles.as_mut_ptr().cast(),
            count: (1 << 24) + 1,
            stride: 8,
            record_size: 8,
            reserved: 0,
        };
        let add = |count| keel_body_create_batch(world, &repeated(&body, count), &room);
        assert_refused(KEEL_LIMIT_EXCEEDED, "16777216", || add((1 << 24) + 1));
        assert_refused(KEEL_OUT_OF_MEMORY, "memory", || add(1 << 24));
    }
    assert_eq!(keel_world_destroy(world), KEEL_OK);
}

fn init_mesh() -> KeelMeshDef {
    KeelMeshDef { size: size_of::<KeelMeshDef>() as u32, ..Default::default() }
}

#[test]
fn sizes_speeds_and_coordinates_are_accepted_up_to_their_limits_only() {
    let mut scene = Scene::empty();
    let mut body =
        |x: f64, speed: f32| scene.create_body(&dynamic(&cube(), at(x, 0.0, 0.0)).moving(v(speed, 0.0, 0.0)).body);
    assert!(body(-1e9, 1e6).is_ok() && body(1.001e9, 0.0).is_err() && body(0.0, 1.001e6).is_err());
    assert_eq!([0.9e-5, 1e-5, 1e6, 1.1e6].map(|radius| Shape::sphere(radius).is_ok()), [false, true, true, false]);
    assert_eq!([0.9e-9, 1e-9, 10.0, 10.1].map(|dt| scene.step(dt).is_ok()), [false, true, true, false]);
}

/// Tries `action` with ever more memory, until it has enough. It must be refused at first.
#[track_caller]
fn starve<T>(mut action: impl FnMut() -> Result<T>) {
    let mut bytes = MIB / 16;
    while let Err(error) = capped(bytes, &mut action) {
        assert_eq!(error.kind(), ErrorKind::OutOfMemory, "{error}");
        bytes += bytes / 4;
    }
    assert!(bytes > MIB / 16, "it needs too little memory to test");
}

#[test]
fn cooking_a_mesh_without_enough_memory_is_an_error() {
    let (vertices, triangles) = level(150).tessellate();
    starve(|| Shape::mesh(&vertices, &triangles));
}

#[test]
fn making_other_large_shapes_without_enough_memory_is_an_error() {
    let heights = vec![0.0; 500 * 500];
    starve(|| Shape::height_field(&HeightFieldDef::new([500, 500], [1.0; 2], &heights)));
    let children = vec![(cube(), Transform::IDENTITY); 20_000];
    starve(|| Shape::compound(&children));
    starve(|| cube().distance_field(Some(0.03)));
}

#[test]
fn filling_a_world_without_enough_memory_is_an_error() {
    let shape = cube();
    for bytes in (2..12).map(|count| count * MIB) {
        let mut scene = Scene::empty();
        let add = |index: u32| {
            let body = scene.create_body(&BodyDef::new(BodyType::Dynamic, at(2.0 * f64::from(index), 0.0, 0.0)))?;
            scene.create_collider(body, &shape, &ColliderDef::default()).map(drop)
        };
        assert_eq!(capped(bytes, || (0..).try_for_each(add)).unwrap_err().kind(), ErrorKind::OutOfMemory);
        scene.run(1);
    }
}

#[test]
fn stepping_or_saving_without_enough_memory_is_an_error_that_moves_nothing() {
    let (mut scene, shape, mut snapshot) = (Scene::with_ground(), cube(), Snapshot::new());
    for index in 0..5000 {
        scene.add(dynamic(&shape, at(f64::from(index % 70), 0.5, 2.0 * f64::from(index / 70))));
    }
    starve(|| scene.step(DT));
    assert_eq!(scene.time(), f64::from(DT));
    starve(|| scene.save(&mut snapshot));
}

#[test]
fn too_many_threads_substeps_or_samples_pass_a_limit() {
    let (mut scene, mut settings) = (Scene::empty(), [Settings::default(); 3]);
    (settings[0].substeps, settings[1].max_substeps, settings[2].iterations) = (1025, 1025, 257);
    let others = [
        Pool::new(257).map(drop),
        Shape::height_field(&HeightFieldDef::new([65537, 2], [1.0; 2], &[])).map(drop),
        Shape::field(&FieldDef::new([3, 65537, 3], Vec3::ZERO, 1.0, &[])).map(drop),
    ];
    for outcome in settings.map(|settings| scene.set_settings(&settings)).into_iter().chain(others) {
        assert_eq!(outcome.unwrap_err().kind(), ErrorKind::LimitExceeded);
    }
}

#[test]
fn reading_bytes_without_enough_memory_is_an_error_that_changes_nothing() {
    let (mut fair, mut scene) = (Fair::new(Scene::empty(), &level(100), 2000), Scene::with_ground());
    (0..3).for_each(|_| fair.play());
    let (bytes, hash) = (fair.scene.to_bytes(ShapeStorage::Held).unwrap(), scene.state_hash());
    starve(|| scene.load(&bytes, &[]).inspect_err(|_| assert_eq!(scene.state_hash(), hash)));
    assert_eq!(scene.state_hash(), fair.scene.state_hash());
    let heights = vec![0.0; 500 * 500];
    let terrain = Shape::height_field(&HeightFieldDef::new([500, 500], [1.0; 2], &heights));
    for shape in
        [terrain, cube().distance_field(Some(0.03)), Shape::compound(&vec![(cube(), Transform::IDENTITY); 20_000])]
    {
        let bytes = shape.unwrap().to_bytes().unwrap();
        starve(|| Shape::from_bytes(&bytes));
    }
}
