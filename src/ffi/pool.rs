//! Threads that worlds share: Keel's own, or the host's job system.

use super::access::call_host;
use super::memory::Out;
use super::registry::Registry;
use super::status::{KeelStatus, boundary};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::parallel::{Pool, Scheduler, Task, lock};
use core::ffi::c_void;
use core::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard};

pub type KeelPool = u64;

/// An offer to help with a world's work.
pub type KeelTask = u64;

/// Has the host's job system call keel_task_run(task), on any thread and at any time. Keel never waits for a task that
/// has not started. It is called on a thread that is inside a call on one of the pool's worlds.
pub type KeelSpawn = Option<unsafe extern "C" fn(task: KeelTask, context: *mut c_void)>;

pub(super) static POOLS: Registry<Pool> = Registry::new("pool");

/// Above every handle of a pool or shape, so that neither is taken for a task.
const FIRST_TICKET: u64 = 1 << 62;
static NEXT_TICKET: AtomicU64 = AtomicU64::new(FIRST_TICKET);

/// The host holds only a number, so a task that it runs twice, never, or after its pool has gone does no harm.
/// The list is short, at most one entry for each thread of each world, and allocates nothing once warm.
static WAITING: Mutex<Vec<Waiting>> = Mutex::new(Vec::new());

static HOSTS: AtomicU64 = AtomicU64::new(0);
const WAITING_TASKS: usize = 256;

struct Waiting {
    ticket: KeelTask,
    host: u64,
    task: Task,
}

fn waiting() -> MutexGuard<'static, Vec<Waiting>> {
    lock(&WAITING)
}

struct Host {
    id: u64,
    spawn: unsafe extern "C" fn(KeelTask, *mut c_void),
    context: *mut c_void,
}

// SAFETY: Keel only hands `context` back, and keel.h tells the host on which threads.
unsafe impl Send for Host {}
// SAFETY: as above.
unsafe impl Sync for Host {}

impl Scheduler for Host {
    fn spawn(&self, task: Task) {
        let ticket = NEXT_TICKET.fetch_add(1, Relaxed);
        waiting().push(Waiting { ticket, host: self.id, task });
        // SAFETY: the host gave the function and its context together.
        call_host(|| unsafe { (self.spawn)(ticket, self.context) });
    }
}

impl Drop for Host {
    fn drop(&mut self) {
        let mut waiting = waiting();
        waiting.retain(|entry| entry.host != self.id);
        // The last pool frees the list, so that unloading the library leaks nothing.
        if HOSTS.fetch_sub(1, Relaxed) == 1 {
            waiting.shrink_to_fit();
        }
    }
}

fn redeem(ticket: KeelTask) -> Result<Option<Task>> {
    if !(FIRST_TICKET..NEXT_TICKET.load(Relaxed)).contains(&ticket) {
        return Err(Error::new(ErrorKind::InvalidHandle, format!("task {ticket:#x} was not given out by Keel")));
    }
    let mut waiting = waiting();
    Ok(waiting.iter().position(|entry| entry.ticket == ticket).map(|index| waiting.swap_remove(index).task))
}

/// Starts threads for any number of worlds to share. `threads` counts the calling one; 0 means one for each core.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_pool_create(threads: u32, pool: *mut KeelPool) -> KeelStatus {
    boundary(|| {
        Out::new("pool", pool)?.set(POOLS.insert(Pool::new(threads as usize)?));
        Ok(())
    })
}

/// Makes a pool that starts no thread: each of its worlds keeps up to `threads` - 1 tasks on the host's job system.
/// `threads` is from 1 to 256. `context` must stay valid until the pool and its worlds have been destroyed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_pool_create_hosted(
    threads: u32,
    spawn: KeelSpawn,
    context: *mut c_void,
    pool: *mut KeelPool,
) -> KeelStatus {
    boundary(|| {
        let (spawn, out) = (spawn.ok_or_else(|| Error::invalid("spawn is null"))?, Out::new("pool", pool)?);
        // A step must not be the first to allocate it.
        waiting().try_reserve(WAITING_TASKS)?;
        HOSTS.fetch_add(1, Relaxed);
        let host = Host { id: NEXT_TICKET.fetch_add(1, Relaxed), spawn, context };
        out.set(POOLS.insert(Pool::with_scheduler(threads as usize, host)?));
        Ok(())
    })
}

/// Helps the task's world, and returns once that has had no work for 0.4 ms. It is safe to run a task twice, never, or
/// after its world and pool have gone; but a world asks for no other helper in place of one that is still to run.
#[unsafe(no_mangle)]
pub extern "C" fn keel_task_run(task: KeelTask) -> KeelStatus {
    boundary(|| redeem(task).map(|task| task.map_or((), Task::run)))
}

/// Ends the handle. The threads are joined once no world uses them.
#[unsafe(no_mangle)]
pub extern "C" fn keel_pool_destroy(pool: KeelPool) -> KeelStatus {
    boundary(|| POOLS.remove(pool).map(drop))
}
