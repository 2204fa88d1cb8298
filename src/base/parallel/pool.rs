//! Where helper threads come from: Keel's own, or the host's job system.

use super::thread::Thread;
use super::{Task, lock};
use crate::base::error::{Error, ErrorKind, Result, check};
use std::collections::VecDeque;
use std::sync::{Arc, Condvar, Mutex, PoisonError};

const MAX_THREADS: usize = 256;
/// Offers of help past this are dropped. Their posters do the work.
const MAX_WAITING: usize = 4 * MAX_THREADS;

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

/// Handing over a task must not allocate: it happens within steps, on memory that is their world's.
struct Inbox {
    /// `None` once the threads are to end.
    tasks: Mutex<Option<VecDeque<Task>>>,
    has_news: Condvar,
}

impl Inbox {
    fn next(&self) -> Option<Task> {
        let is_empty = |tasks: &mut Option<VecDeque<Task>>| tasks.as_ref().is_some_and(VecDeque::is_empty);
        let mut tasks = self.has_news.wait_while(lock(&self.tasks), is_empty).unwrap_or_else(PoisonError::into_inner);
        tasks.as_mut()?.pop_front()
    }
}

struct OwnThreads {
    inbox: Arc<Inbox>,
    threads: Vec<Thread>,
}

impl OwnThreads {
    fn start(count: usize) -> Result<Self> {
        let tasks = Mutex::new(Some(VecDeque::with_capacity(MAX_WAITING)));
        let mut own = Self { inbox: Arc::new(Inbox { tasks, has_news: Condvar::new() }), threads: Vec::new() };
        for index in 0..count {
            let inbox = own.inbox.clone();
            let work = move || core::iter::from_fn(|| inbox.next()).for_each(Task::run);
            let failure = |error| Error::new(ErrorKind::Io, format!("cannot start {count} threads: {error}"));
            own.threads.push(Thread::start(format!("keel-{index}"), work).map_err(failure)?);
        }
        Ok(own)
    }
}

impl Scheduler for OwnThreads {
    fn spawn(&self, task: Task) {
        if let Some(tasks) = lock(&self.inbox.tasks).as_mut().filter(|tasks| tasks.len() < MAX_WAITING) {
            tasks.push_back(task);
        }
        self.inbox.has_news.notify_one();
    }
}

impl Drop for OwnThreads {
    fn drop(&mut self) {
        *lock(&self.inbox.tasks) = None;
        self.inbox.has_news.notify_all();
    }
}
