//! Threads that worlds share.

use super::memory::Out;
use super::registry::Registry;
use super::status::{KeelStatus, boundary};
use crate::parallel::Pool;

pub type KeelPool = u64;

pub(super) static POOLS: Registry<Pool> = Registry::new("pool");

/// Starts threads for any number of worlds to share. `threads` counts the calling one; 0 means one for each core.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_pool_create(threads: u32, pool: *mut KeelPool) -> KeelStatus {
    boundary(|| {
        Out::new("pool", pool)?.set(POOLS.insert(Pool::new(threads as usize)?));
        Ok(())
    })
}

/// Ends the handle. The threads are joined once no world uses them.
#[unsafe(no_mangle)]
pub extern "C" fn keel_pool_destroy(pool: KeelPool) -> KeelStatus {
    boundary(|| POOLS.remove(pool).map(drop))
}
