//! The host's allocator and profiler. They are the only settings of the whole process.

use super::access::call_host;
use super::heap::{HeapCallbacks, choose};
use super::status::{KeelStatus, boundary};
use crate::base::error::{Error, ErrorKind};
use crate::base::memory::{held_bytes, is_installed};
use crate::base::profile::{Profiler, Zone, set_profiler};
use core::ffi::{c_char, c_void};
use std::sync::Arc;

/// Returns `size` bytes at a multiple of `alignment`, or null. Neither is 0, and the alignment is a power of two.
pub type KeelAllocate = Option<unsafe extern "C" fn(size: u64, alignment: u64, context: *mut c_void) -> *mut c_void>;

/// Takes back what was allocated with this size.
pub type KeelFree = Option<unsafe extern "C" fn(memory: *mut c_void, size: u64, context: *mut c_void)>;

/// Resizes memory and keeps its contents and alignment; or leaves it as it is, and returns null.
pub type KeelReallocate = Option<
    unsafe extern "C" fn(
        memory: *mut c_void,
        old_size: u64,
        size: u64,
        alignment: u64,
        context: *mut c_void,
    ) -> *mut c_void,
>;

/// Has all of Keel's memory come from these callbacks; or, with `allocate` and `free` null, from the system again.
/// `reallocate` may be null. Any thread may call them, and they must not call Keel.
/// Call this first, while no other thread is in Keel: it gives KEEL_BUSY while Keel holds any memory.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_set_allocator(
    allocate: KeelAllocate,
    free: KeelFree,
    reallocate: KeelReallocate,
    context: *mut c_void,
) -> KeelStatus {
    boundary(|| {
        if allocate.is_some() != free.is_some() {
            return Err(Error::invalid("only one of allocate and free is null"));
        }
        drop(core::hint::black_box(Box::new(0u8)));
        if !is_installed() {
            return Err(Error::new(ErrorKind::Unsupported, "Keel is part of a Rust program, which has the allocator"));
        }
        if let held @ 1.. = held_bytes() {
            return Err(Error::new(
                ErrorKind::Busy,
                format!("Keel holds {held} bytes; set the allocator before all else"),
            ));
        }
        choose(allocate.zip(free).map(|(allocate, free)| HeapCallbacks { allocate, free, reallocate, context }));
        Ok(())
    })
}

/// All the bytes that Keel holds from its allocator: for worlds, shapes, snapshots and everything else.
#[unsafe(no_mangle)]
pub extern "C" fn keel_allocated_bytes() -> u64 {
    held_bytes() as u64
}

/// A stretch of Keel's work. It lasts as long as the library, and has the layout of Tracy's source location.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct KeelZone {
    /// Such as "Keel solve".
    pub name: *const c_char,
    pub function: *const c_char,
    pub file: *const c_char,
    pub line: u32,
    /// 0, for the profiler's own choice.
    pub color: u32,
}

/// Returns a token of the host's choosing, for the zone's end. A thread's zones nest.
pub type KeelZoneBegin = Option<unsafe extern "C" fn(zone: *const KeelZone, context: *mut c_void) -> u64>;

/// Ends this thread's innermost zone.
pub type KeelZoneEnd = Option<unsafe extern "C" fn(token: u64, context: *mut c_void)>;

struct HostProfiler {
    begin: unsafe extern "C" fn(*const KeelZone, *mut c_void) -> u64,
    end: unsafe extern "C" fn(u64, *mut c_void),
    context: usize,
}

impl Profiler for HostProfiler {
    fn begin(&self, zone: &'static Zone) -> u64 {
        let context = core::ptr::with_exposed_provenance_mut(self.context);
        // SAFETY: the host gave the function and its context together, and a zone starts as a KeelZone does.
        call_host(|| unsafe { (self.begin)(core::ptr::from_ref(zone).cast(), context) })
    }

    fn end(&self, token: u64) {
        // SAFETY: as above.
        call_host(|| unsafe { (self.end)(token, core::ptr::with_exposed_provenance_mut(self.context)) });
    }
}

/// Has each thread that works for Keel tell of its zones; or, with both null, no longer. A zone that is open ends with
/// the callback that it began under.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_set_profiler(begin: KeelZoneBegin, end: KeelZoneEnd, context: *mut c_void) -> KeelStatus {
    boundary(|| {
        if begin.is_some() != end.is_some() {
            return Err(Error::invalid("only one of begin and end is null"));
        }
        let context = context.expose_provenance();
        set_profiler(begin.zip(end).map(|(begin, end)| Arc::new(HostProfiler { begin, end, context }) as _));
        Ok(())
    })
}
