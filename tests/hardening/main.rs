//! Tests that no caller can crash the library. They have a binary of their own, since they run it out of memory.
#![allow(clippy::disallowed_methods)]

#[path = "../common/calls/mod.rs"]
mod calls;
#[path = "../engine/fair.rs"]
mod fair;
#[path = "../common/heap.rs"]
mod heap;
#[path = "../engine/scene.rs"]
mod scene;
#[path = "../../src/testing.rs"]
mod testing;

mod allocation;
mod degenerate;
mod limits;
mod memory;
mod sequences;
mod threads;

use keel::{Backend, Quat, Shape, Vec3};

/// As in the C libraries.
#[global_allocator]
static HEAP: keel::Allocator<heap::Counting> = keel::Allocator(heap::Counting);
