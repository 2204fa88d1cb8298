//! Named zones, for the host's profiler.

use core::cell::Cell;
use core::ffi::{CStr, c_char};
use core::sync::atomic::AtomicBool;
use core::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, PoisonError, RwLock};

/// A stretch of Keel's work. It is laid out as Tracy's source location is.
#[derive(Debug)]
#[repr(C)]
pub struct Zone {
    name: *const c_char,
    function: *const c_char,
    file: *const c_char,
    line: u32,
    color: u32,
    label: &'static str,
}

// SAFETY: it points only to static text.
unsafe impl Sync for Zone {}

impl Zone {
    /// Each text ends in a zero.
    pub(crate) const fn new([name, module, file]: [&'static str; 3], line: u32) -> Self {
        const fn terminated(text: &'static str) -> *const c_char {
            assert!(CStr::from_bytes_with_nul(text.as_bytes()).is_ok());
            text.as_ptr().cast()
        }
        let (function, file, label) = (terminated(module), terminated(file), name.split_at(name.len() - 1).0);
        Self { name: terminated(name), function, file, line, color: 0, label }
    }

    /// Such as "Keel solve".
    pub fn name(&self) -> &'static str {
        self.label
    }

    /// It lasts until the result is dropped.
    #[inline]
    pub(crate) fn open(&'static self) -> Option<OpenZone> {
        if IS_ON.load(Relaxed) { self.begin() } else { None }
    }

    #[cold]
    fn begin(&'static self) -> Option<OpenZone> {
        let profiler = PROFILER.read().unwrap_or_else(PoisonError::into_inner).clone()?;
        Some(OpenZone { token: profiler.begin(self), profiler, outer: INNERMOST.replace(Some(self)) })
    }

    /// This thread's, if a profiler is set.
    #[inline]
    pub(crate) fn innermost() -> Option<&'static Self> {
        IS_ON.load(Relaxed).then(|| INNERMOST.get()).flatten()
    }
}

/// Is told of zones, on the threads that run them. Those of one thread nest.
pub trait Profiler: Send + Sync {
    /// Returns a token of its own choosing, which `end` is given.
    fn begin(&self, zone: &'static Zone) -> u64;

    /// Ends this thread's innermost zone.
    fn end(&self, token: u64);
}

static IS_ON: AtomicBool = AtomicBool::new(false);
static PROFILER: RwLock<Option<Arc<dyn Profiler>>> = RwLock::new(None);
thread_local!(static INNERMOST: Cell<Option<&'static Zone>> = const { Cell::new(None) });

/// Sets the process's profiler, or clears it. A zone that is open ends with the one that it began with.
pub fn set_profiler(profiler: Option<Arc<dyn Profiler>>) {
    let mut current = PROFILER.write().unwrap_or_else(PoisonError::into_inner);
    IS_ON.store(profiler.is_some(), Relaxed);
    *current = profiler;
}

pub(crate) struct OpenZone {
    profiler: Arc<dyn Profiler>,
    token: u64,
    outer: Option<&'static Zone>,
}

impl Drop for OpenZone {
    #[cold]
    fn drop(&mut self) {
        INNERMOST.set(self.outer);
        self.profiler.end(self.token);
    }
}

/// Opens a zone until the result is dropped.
macro_rules! zone {
    ($name:literal) => {{
        use $crate::base::profile::Zone;
        static ZONE: Zone =
            Zone::new([concat!($name, "\0"), concat!(module_path!(), "\0"), concat!(file!(), "\0")], line!());
        ZONE.open()
    }};
}
pub(crate) use zone;
