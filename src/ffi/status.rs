//! Statuses, messages and the version.

use crate::base::error::{Error, ErrorKind, Result};
use crate::base::simd::StandardFloats;
use core::any::Any;
use core::cell::Cell;
use core::ffi::c_char;
use std::panic::{AssertUnwindSafe, catch_unwind};

/// KEEL_OK, or why a call was refused.
pub type KeelStatus = i32;

pub const KEEL_OK: KeelStatus = 0;
/// A value is outside what is allowed.
pub const KEEL_INVALID_ARGUMENT: KeelStatus = 1;
/// A handle is null, stale, or from another world.
pub const KEEL_INVALID_HANDLE: KeelStatus = 2;
/// Another call is using the world.
pub const KEEL_BUSY: KeelStatus = 3;
/// The memory budget or the system's memory would be exceeded.
pub const KEEL_OUT_OF_MEMORY: KeelStatus = 4;
/// A count or size is past a stated limit.
pub const KEEL_LIMIT_EXCEEDED: KeelStatus = 5;
/// This CPU, build or kind of shape cannot do it.
pub const KEEL_UNSUPPORTED: KeelStatus = 6;
/// A file or thread could not be had from the system.
pub const KEEL_IO_ERROR: KeelStatus = 7;
/// A fault in Keel. The world that it happened in can only be destroyed.
pub const KEEL_INTERNAL_ERROR: KeelStatus = 8;

/// The version of this header: major * 10000 + minor * 100 + patch.
pub const KEEL_VERSION: u32 = 100;

const MESSAGE_BYTES: usize = 512;

thread_local! {
    // A plain array has no destructor, and a registered destructor would stop the library from unloading.
    static MESSAGE: Cell<[u8; MESSAGE_BYTES]> = const { Cell::new([0; MESSAGE_BYTES]) };
}

/// The version of the library that is loaded, in the form of KEEL_VERSION.
#[unsafe(no_mangle)]
pub extern "C" fn keel_version() -> u32 {
    KEEL_VERSION
}

/// Why this thread's last refused call was refused, in UTF-8. Never null; valid until its next refusal.
#[unsafe(no_mangle)]
pub extern "C" fn keel_last_error() -> *const c_char {
    MESSAGE.with(|message| message.as_ptr().cast_const().cast())
}

pub(super) fn status_of(error: &Error) -> KeelStatus {
    match error.kind() {
        ErrorKind::InvalidArgument => KEEL_INVALID_ARGUMENT,
        ErrorKind::InvalidHandle => KEEL_INVALID_HANDLE,
        ErrorKind::Busy => KEEL_BUSY,
        ErrorKind::OutOfMemory => KEEL_OUT_OF_MEMORY,
        ErrorKind::LimitExceeded => KEEL_LIMIT_EXCEEDED,
        ErrorKind::Unsupported => KEEL_UNSUPPORTED,
        ErrorKind::Io => KEEL_IO_ERROR,
        ErrorKind::Internal => KEEL_INTERNAL_ERROR,
    }
}

/// Makes `error` this thread's last, and gives its status.
#[cold]
pub(super) fn report(error: Error) -> KeelStatus {
    let text = error.to_string();
    let length = text.floor_char_boundary(MESSAGE_BYTES - 1);
    let mut bytes = [0; MESSAGE_BYTES];
    bytes[..length].copy_from_slice(&text.as_bytes()[..length]);
    MESSAGE.set(bytes);
    status_of(&error)
}

#[cold]
fn report_panic(panic: Box<dyn Any + Send>) -> KeelStatus {
    let cause = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
    report(Error::new(ErrorKind::Internal, format!("a fault in Keel: {}", cause.unwrap_or("unknown"))))
}

/// Runs the body of an exported function in the standard float mode, and lets no panic out.
#[inline]
pub(super) fn boundary(body: impl FnOnce() -> Result<()>) -> KeelStatus {
    let _floats = StandardFloats::enter();
    catch_unwind(AssertUnwindSafe(body)).map_or_else(report_panic, |result| result.map_or_else(report, |()| KEEL_OK))
}
