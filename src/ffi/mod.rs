//! The C interface. It checks arguments and translates, and holds no physics.
//!
//! The doc comments here become `keel.h`. Every `unsafe` function has the same contract, which that header states:
//! each pointer is null or valid for what its type and count say. An entry point only hands its pointers to `memory`,
//! which alone reads and writes them, with every lint on.
#![allow(missing_docs, clippy::missing_safety_doc, unsafe_op_in_unsafe_fn)]

mod access;
mod batch;
mod heap;
mod memory;
mod registry;

pub use heap::HostHeap;

// Each is a section of the header, in this order. The blank lines keep rustfmt from sorting them.
pub mod status;
pub mod types;
pub mod world;

pub mod pool;

pub mod hooks;
pub mod provision;
pub mod shape;

pub mod mesh;

pub mod cook;

pub mod body;
pub mod collider;
pub mod motion;
pub mod tile;

pub mod event;
pub mod filter;
pub mod joint;
pub mod mechanism;
pub mod vehicle;

pub mod destruction;

pub mod query_types;

pub mod query;

pub mod character;
pub mod rig;

pub mod fluid;
pub mod water;

pub mod snapshot;

pub mod saving;

pub mod debug;
pub mod diagnosis;
pub mod recorder;

pub mod kernel;

/// Checks a world's invariants, for the property test and the fuzz targets. C does not see it.
pub fn validate(world: types::KeelWorld) -> status::KeelStatus {
    access::reading(world, crate::World::validate)
}
