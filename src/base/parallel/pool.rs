//! Where helper threads come from: a rayon pool of Keel's own, or the host's job system.

use super::Task;
use super::thread::Thread;
use crate::base::error::{Error, ErrorKind, Result, check};
use std::sync::Arc;

const MAX_THREADS: usize = 256;

/// A host's job system.
pub trait Scheduler: Send + Sync {
    /// Arranges for [`Task::run`] to be called. Keel never waits for a task that has not started.
    fn spawn(&self, task: Task);
}

/// Threads that any number of worlds can share. Dropping the last clone joins the threads that it started.
#[derive(Clone)]
pub struct Pool {
    scheduler: Option<Arc<dyn Scheduler>>,
    threads: usize,
}

impl Pool {
    /// A pool of `threads`, the calling one included: 1 starts none, and 0 means one for each core.
    pub fn new(threads: usize) -> Result<Self> {
        let threads = match check::count("threads", threads, MAX_THREADS)? {
            0 => std::thread::available_parallelism().map_or(1, |cores| cores.get().min(MAX_THREADS)),
            given => given,
        };
        let scheduler = if threads > 1 { Some(Arc::new(OwnThreads::start(threads - 1)?) as _) } else { None };
        Ok(Self { scheduler, threads })
    }

    /// A pool that starts no thread, and keeps up to `threads - 1` tasks for each world on the host's scheduler.
    pub fn with_scheduler(threads: usize, scheduler: impl Scheduler + 'static) -> Result<Self> {
        Ok(Self {
            threads: check::count_from("threads", threads, 1, MAX_THREADS)?,
            scheduler: Some(Arc::new(scheduler)),
        })
    }

    /// How many threads work at once, the calling one included.
    pub fn threads(&self) -> usize {
        self.threads
    }

    pub(super) fn spawn(&self, task: Task) {
        if let Some(scheduler) = &self.scheduler {
            scheduler.spawn(task);
        }
    }
}

impl core::fmt::Debug for Pool {
    fn fmt(&self, f: &mut core::fmt::Formatter) -> core::fmt::Result {
        f.debug_struct("Pool").field("threads", &self.threads).finish_non_exhaustive()
    }
}

/// The fields drop in order: the pool tells its threads to end, and then they are joined.
struct OwnThreads {
    pool: rayon::ThreadPool,
    _threads: Vec<Thread>,
}

impl OwnThreads {
    fn start(count: usize) -> Result<Self> {
        let mut threads = Vec::new();
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(count)
            .spawn_handler(|thread| {
                threads.push(Thread::start(format!("keel-{}", thread.index()), || thread.run())?);
                Ok(())
            })
            .build()
            .map_err(|error| Error::new(ErrorKind::Io, format!("cannot start {count} threads: {error}")))?;
        Ok(Self { pool, _threads: threads })
    }
}

impl Scheduler for OwnThreads {
    fn spawn(&self, task: Task) {
        self.pool.spawn(|| task.run());
    }
}
