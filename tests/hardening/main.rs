//! Tests that no caller can crash the library. They have a binary of their own, since they replace the allocator.
#![allow(clippy::disallowed_methods)]

#[path = "../common/calls/mod.rs"]
mod calls;
#[path = "../engine/fair.rs"]
mod fair;
#[path = "../engine/scene.rs"]
mod scene;
#[path = "../../src/testing.rs"]
mod testing;

mod allocation;
mod degenerate;
mod heap;
mod limits;
mod sequences;
mod threads;

use keel::{Backend, Quat, Vec3};
