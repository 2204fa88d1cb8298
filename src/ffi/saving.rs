//! Worlds, parts of worlds, shapes and deltas as bytes, to keep or to send.

use super::access::{reading, writing};
use super::memory::{Input, Out, Output, borrow_bytes, choice, read};
use super::registry::Registry;
use super::shape::SHAPES;
use super::snapshot::KeelSnapshot;
use super::snapshot::read_snapshot;
use super::status::{KeelStatus, boundary};
use super::types::*;
use crate::base::error::Result;
use crate::base::id::BodyId;
use crate::geometry::shape::Shape;
use crate::saving::{ShapeStorage, first_difference};
use core::ffi::c_void;
use std::sync::Arc;

/// Bytes in the stored format, which Keel holds until keel_bytes_destroy. Every later version of Keel reads them.
pub type KeelBytes = u64;

static BYTES: Registry<Arc<Vec<u8>>> = Registry::new("bytes");

/// Where a saved world's shapes are.
pub type KeelShapeStorage = u32;

/// In its bytes.
pub const KEEL_SHAPE_STORAGE_HELD: KeelShapeStorage = 0;
/// With the host, who gives them to the world that loads it. It names each by keel_shape_get_hash.
pub const KEEL_SHAPE_STORAGE_NAMED: KeelShapeStorage = 1;
const STORAGES: [ShapeStorage; 2] = [ShapeStorage::Held, ShapeStorage::Named];

/// A hash of a shape's geometry.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct KeelShapeHash {
    pub low: u64,
    pub high: u64,
}

unsafe fn give(bytes: *mut KeelBytes, write: impl FnOnce() -> Result<Vec<u8>>) -> Result<()> {
    let out = Out::new("bytes", bytes)?;
    out.set(BYTES.insert(Arc::new(write()?)));
    Ok(())
}

unsafe fn shapes_of(shapes: *const KeelArray) -> Result<Vec<Shape>> {
    Input::<KeelShape>::whole("shapes", shapes)?.collect("shapes", |shape| SHAPES.get(shape))
}

/// Gives the address and the number of the bytes. The address is valid until keel_bytes_destroy.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_bytes_get(bytes: KeelBytes, data: *mut *const c_void, size: *mut u64) -> KeelStatus {
    boundary(|| {
        let (bytes, data, size) = (BYTES.get(bytes)?, Out::new("data", data)?, Out::new("size", size)?);
        data.set(bytes.as_ptr().cast());
        size.set(bytes.len() as u64);
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn keel_bytes_destroy(bytes: KeelBytes) -> KeelStatus {
    boundary(|| BYTES.remove(bytes).map(drop))
}

/// Writes a shape as it has been cooked.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_shape_to_bytes(shape: KeelShape, bytes: *mut KeelBytes) -> KeelStatus {
    boundary(|| give(bytes, || SHAPES.get(shape)?.to_bytes()))
}

/// Reads what keel_shape_to_bytes wrote. Bytes from a newer version give KEEL_UNSUPPORTED, here and below.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_shape_create_from_bytes(
    data: *const c_void,
    size: u64,
    shape: *mut KeelShape,
) -> KeelStatus {
    boundary(|| {
        let out = Out::new("shape", shape)?;
        out.set(SHAPES.insert(Shape::from_bytes(borrow_bytes("data", data, size)?)?));
        Ok(())
    })
}

/// The hash by which saved bytes name a shape. It is the same on every platform, and after loading.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_shape_get_hash(shape: KeelShape, hash: *mut KeelShapeHash) -> KeelStatus {
    boundary(|| {
        let bits = SHAPES.get(shape)?.content_hash();
        Out::new("hash", hash).map(|out| out.set(KeelShapeHash { low: bits as u64, high: (bits >> 64) as u64 }))
    })
}

/// Writes all of a world's state. A world that loads it goes on with the same hashes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_world_to_bytes(
    world: KeelWorld,
    storage: KeelShapeStorage,
    bytes: *mut KeelBytes,
) -> KeelStatus {
    reading(world, |world| give(bytes, || world.to_bytes(choice("storage", storage, &STORAGES)?)))
}

/// Replaces all of a world's state with what keel_world_to_bytes wrote. `shapes` has a KeelShape for each that the bytes
/// name, and may be null.
///
/// The world keeps its back end, threads, kind of broad phase, filter shader and contact modifier. Discard the handles that
/// it had, and adopt those of the saved world.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_world_load(
    world: KeelWorld,
    data: *const c_void,
    size: u64,
    shapes: *const KeelArray,
) -> KeelStatus {
    writing(world, |world| world.load(borrow_bytes("data", data, size)?, &shapes_of(shapes)?))
}

/// Turns handles of the saved world that this one has loaded into its own. Each is a uint64_t, of any kind of object.
/// `handles` and `adopted` may be the same memory.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_world_adopt_handles(
    world: KeelWorld,
    handles: *const KeelArray,
    adopted: *const KeelBuffer,
) -> KeelStatus {
    reading(world, |world| {
        let handles = Input::<u64>::whole("handles", handles)?;
        Output::whole("adopted", adopted)?
            .holding("adopted", handles.len())?
            .fill(handles.iter().map(|it| world.adopt(it)));
        Ok(())
    })
}

/// Writes each KeelBody, with its colliders and buoyancy, and the joints, mechanisms, vehicles, characters and rigs that
/// need no other body. Contacts and fluids are left out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_world_part_to_bytes(
    world: KeelWorld,
    bodies: *const KeelArray,
    storage: KeelShapeStorage,
    bytes: *mut KeelBytes,
) -> KeelStatus {
    reading(world, |world| {
        let bodies = Input::whole("bodies", bodies)?.collect("bodies", |bits| Ok(BodyId::from_bits(bits)))?;
        give(bytes, || world.part_to_bytes(&bodies, choice("storage", storage, &STORAGES)?))
    })
}

/// Adds a copy of a part, or of the bodies of a whole saved world, with its origin at `pose`. It writes as many of the new
/// KeelBody as fit, in the order in which they were listed, and how many there are. `shapes` is as for keel_world_load.
/// `bodies` and `count` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_world_add_part(
    world: KeelWorld,
    data: *const c_void,
    size: u64,
    shapes: *const KeelArray,
    pose: *const KeelPose,
    bodies: *const KeelBuffer,
    count: *mut u32,
) -> KeelStatus {
    writing(world, |world| {
        let (bodies, count) = (Output::<KeelBody>::whole("bodies", bodies)?, Out::optional(count));
        let added =
            world.add_part(borrow_bytes("data", data, size)?, &shapes_of(shapes)?, &read("pose", pose)?.into())?;
        count.set(bodies.fill(added.into_iter().map(BodyId::to_bits)));
        Ok(())
    })
}

/// Writes what has changed from one snapshot to another, with the shapes that the first lacks.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_snapshot_delta(
    from: KeelSnapshot,
    to: KeelSnapshot,
    bytes: *mut KeelBytes,
) -> KeelStatus {
    boundary(|| read_snapshot(from, |from| read_snapshot(to, |to| give(bytes, || to.delta_from(from)))))
}

/// Gives a world the state that a delta leads to, as keel_world_load would. `from` must hold the state that the delta was
/// made from, but may be another world's, as a client's is.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_world_apply_delta(
    world: KeelWorld,
    from: KeelSnapshot,
    data: *const c_void,
    size: u64,
) -> KeelStatus {
    writing(world, |world| read_snapshot(from, |from| world.apply_delta(from, borrow_bytes("data", data, size)?)))
}

/// Names the first object and field in which two saved worlds differ, such as "body 12.def.state.pose.position.y", or
/// writes "" if they are the same. The number is the low 24 bits of the object's handle.
///
/// `text` (char) gets as much as fits, and a terminator; 256 are enough. `size` gets the bytes that all of it needs.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_first_difference(
    a: *const c_void,
    a_size: u64,
    b: *const c_void,
    b_size: u64,
    text: *const KeelBuffer,
    size: *mut u32,
) -> KeelStatus {
    boundary(|| {
        let (text, size) = (Output::<u8>::whole("text", text)?, Out::new("size", size)?);
        let place = first_difference(borrow_bytes("a", a, a_size)?, borrow_bytes("b", b, b_size)?)?;
        size.set(text.fill_text(&place.unwrap_or_default()));
        Ok(())
    })
}
