//! The C libraries: the functions of `keel-physics`, and an allocator, which that crate must not force on a Rust program.

use physics::Allocator;
use physics::ffi::HostHeap;

#[global_allocator]
static HEAP: Allocator<HostHeap> = Allocator(HostHeap);
