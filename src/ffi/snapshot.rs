//! Rollback: saving a world's state in memory, and going back to it.

use super::access::{reading, writing};
use super::memory::Out;
use super::registry::Registry;
use super::status::{KeelStatus, boundary};
use super::types::KeelWorld;
use crate::base::error::{Error, ErrorKind, Result};
use crate::world::Snapshot;
use std::sync::{Arc, RwLock, TryLockError};

/// Holds one saved state of a world. It is not a stored format.
pub type KeelSnapshot = u64;

static SNAPSHOTS: Registry<Arc<RwLock<Snapshot>>> = Registry::new("snapshot");

fn refusal<T>(error: TryLockError<T>) -> Error {
    match error {
        TryLockError::WouldBlock => Error::new(ErrorKind::Busy, "the snapshot is being used by another call"),
        TryLockError::Poisoned(_) => Error::new(ErrorKind::Internal, "the snapshot has met a fault in Keel"),
    }
}

pub(super) fn read_snapshot(snapshot: KeelSnapshot, job: impl FnOnce(&Snapshot) -> Result<()>) -> Result<()> {
    job(&*SNAPSHOTS.get(snapshot)?.try_read().map_err(refusal)?)
}

/// Makes a snapshot that holds nothing yet.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_snapshot_create(snapshot: *mut KeelSnapshot) -> KeelStatus {
    boundary(|| Out::new("snapshot", snapshot).map(|out| out.set(SNAPSHOTS.insert(Arc::default()))))
}

/// Frees a snapshot, before or after its world, and the shapes that only it kept alive.
#[unsafe(no_mangle)]
pub extern "C" fn keel_snapshot_destroy(snapshot: KeelSnapshot) -> KeelStatus {
    boundary(|| SNAPSHOTS.remove(snapshot).map(drop))
}

/// Replaces what a snapshot holds with a world's state, reusing its memory. Shapes are shared, not copied.
/// It only reads the world, so queries may run meanwhile.
#[unsafe(no_mangle)]
pub extern "C" fn keel_world_save(world: KeelWorld, snapshot: KeelSnapshot) -> KeelStatus {
    reading(world, |world| world.save(&mut *SNAPSHOTS.get(snapshot)?.try_write().map_err(refusal)?))
}

/// Puts a world back in a state that was saved from it. The same calls then give the same results, bit for bit.
/// Handles are rewound too: discard those made since the save, since they will be given out again.
/// The filter shader and the contact modifier stay as they are now.
#[unsafe(no_mangle)]
pub extern "C" fn keel_world_restore(world: KeelWorld, snapshot: KeelSnapshot) -> KeelStatus {
    writing(world, |world| read_snapshot(snapshot, |snapshot| world.restore(snapshot)))
}
