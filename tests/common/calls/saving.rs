//! The stored format.

use super::worlds::DT;
use super::{Caller, Kind};
use core::ffi::c_void;
use keel::ffi::{saving::*, snapshot::*, types::*, world::*};

/// Copies the bytes out and frees them.
fn taken(c: &mut Caller, bytes: KeelBytes) -> Vec<u8> {
    let (mut data, mut size) = (core::ptr::null::<c_void>(), 0);
    assert!(call!(c, keel_bytes_get(bytes, &raw mut data, &raw mut size)));
    let copy = unsafe { core::slice::from_raw_parts(data.cast(), size as usize) }.to_vec();
    assert!(call!(c, keel_bytes_destroy(bytes)));
    copy
}

macro_rules! written {
    ($c:ident, $function:ident($($argument:expr),*)) => {{
        let mut bytes = 0;
        call!($c, $function($($argument,)* &raw mut bytes)).then(|| taken($c, bytes))
    }};
}

fn whole(c: &mut Caller) -> Vec<u8> {
    written!(c, keel_world_to_bytes(c.world, KEEL_SHAPE_STORAGE_HELD)).expect("nothing refuses it")
}

/// Whatever state the world has got into, it can be loaded, restored or reached by a delta, and goes on alike.
pub fn reload(c: &mut Caller) {
    let [before, after] =
        [(); 2].map(|()| create!(c, Kind::Snapshot, keel_snapshot_create()).expect("nothing refuses it"));
    let step = |c: &mut Caller| (call!(c, keel_world_step(c.world, DT)), whole(c));
    let start = whole(c);
    assert!(call!(c, keel_world_save(c.world, before)));
    let (has_stepped, end) = step(c);
    assert!(call!(c, keel_world_save(c.world, after)) && call!(c, keel_world_restore(c.world, before)));
    assert_eq!(keel::first_difference(&whole(c), &start).unwrap(), None);
    let is_loaded = call!(c, keel_world_load(c.world, start.as_ptr().cast(), start.len() as u64, core::ptr::null()));
    assert!(is_loaded, "{:?}", unsafe { core::ffi::CStr::from_ptr(keel::ffi::status::keel_last_error()) });
    // The budget counts spare room, which loading does not keep.
    if let (true, again) = step(c)
        && has_stepped
    {
        assert_eq!(keel::first_difference(&again, &end).unwrap(), None);
    }
    let delta = written!(c, keel_snapshot_delta(before, after)).expect("nothing refuses it");
    assert!(
        call!(c, keel_world_apply_delta(c.world, before, delta.as_ptr().cast(), delta.len() as u64)) && whole(c) == end
    );
    call!(
        c,
        keel_first_difference(
            start.as_ptr().cast(),
            start.len() as u64,
            end.as_ptr().cast(),
            end.len() as u64,
            c.room::<u8>(),
            c.out()
        )
    );
    let handles = c.several(Kind::Body);
    call!(c, keel_world_adopt_handles(c.world(), c.array(&handles), c.buffer::<u64>(handles.len())));
}

pub fn copy(c: &mut Caller) {
    let (bodies, shapes, cut) = (c.several(Kind::Body), c.several(Kind::Shape), u64::from(c.errs()));
    call!(c, keel_shape_get_hash(shapes[0], c.out()));
    if let Some(bytes) = written!(c, keel_shape_to_bytes(shapes[0])) {
        let copy =
            create!(c, Kind::Shape, keel_shape_create_from_bytes(bytes.as_ptr().cast(), bytes.len() as u64 - cut));
        assert!(copy.is_some() == (cut == 0), "{:?}", unsafe {
            core::ffi::CStr::from_ptr(keel::ffi::status::keel_last_error())
        });
    }
    if let Some(part) = written!(c, keel_world_part_to_bytes(c.world(), c.array(&bodies), c.constant(2))) {
        let (pose, size) = (c.pose(), part.len() as u64 - cut);
        call!(
            c,
            keel_world_add_part(
                c.world(),
                part.as_ptr().cast(),
                size,
                c.array(&shapes),
                c.input(pose),
                c.room::<KeelBody>(),
                c.out()
            )
        );
    }
}
