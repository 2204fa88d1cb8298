//! Starts and names threads without leaving anything behind on the host's thread.
//!
//! On Linux, `std::thread::spawn` and `std::thread::current` each register a destructor on the thread that calls them.
//! The first keeps the library from being unloaded. The second crashes that thread when it ends after an unload.

pub(super) use system::Thread;

/// A number that no other living thread has.
pub(super) fn identity() -> usize {
    thread_local!(static MARK: u8 = const { 0 });
    MARK.with(|mark| core::ptr::from_ref(mark).addr())
}

#[cfg(target_os = "linux")]
mod system {
    use core::ffi::c_void;
    use core::mem::MaybeUninit;
    use core::ptr::null_mut;
    use std::ffi::CString;
    use std::io;

    /// What Rust gives its own threads. musl's default is far less.
    const STACK_BYTES: usize = 2 << 20;

    /// A thread that is joined when this is dropped.
    pub struct Thread(usize);

    impl Thread {
        pub fn start<F: FnOnce() + Send + 'static>(name: String, body: F) -> io::Result<Self> {
            extern "C" fn enter<F: FnOnce()>(body: *mut c_void) -> *mut c_void {
                // SAFETY: `start` gave up this box to this thread.
                (unsafe { Box::from_raw(body.cast::<F>()) })();
                null_mut()
            }

            let (name, body) = (CString::new(name)?, Box::into_raw(Box::new(body)));
            let (mut thread, mut attributes) = (MaybeUninit::uninit(), MaybeUninit::uninit());
            // SAFETY: each value is initialised before it is read, and the box is taken back only if no thread has it.
            unsafe {
                libc::pthread_attr_init(attributes.as_mut_ptr());
                libc::pthread_attr_setstacksize(attributes.as_mut_ptr(), STACK_BYTES);
                let error = libc::pthread_create(thread.as_mut_ptr(), attributes.as_ptr(), enter::<F>, body.cast());
                libc::pthread_attr_destroy(attributes.as_mut_ptr());
                if error != 0 {
                    drop(Box::from_raw(body));
                    return Err(io::Error::from_raw_os_error(error));
                }
                libc::pthread_setname_np(thread.assume_init(), name.as_ptr());
                Ok(Self(thread.assume_init() as usize))
            }
        }
    }

    impl Drop for Thread {
        fn drop(&mut self) {
            // SAFETY: the thread was started joinable, and nothing else joins it.
            unsafe { libc::pthread_join(self.0 as libc::pthread_t, null_mut()) };
        }
    }
}

#[cfg(not(target_os = "linux"))]
mod system {
    use std::io;
    use std::thread::{Builder, JoinHandle};

    /// A thread that is joined when this is dropped.
    pub struct Thread(Option<JoinHandle<()>>);

    impl Thread {
        pub fn start(name: String, body: impl FnOnce() + Send + 'static) -> io::Result<Self> {
            Ok(Self(Some(Builder::new().name(name).spawn(body)?)))
        }
    }

    impl Drop for Thread {
        fn drop(&mut self) {
            // A helper catches its jobs' panics, so there is no error to pass on.
            let _ = self.0.take().map(JoinHandle::join);
        }
    }
}
