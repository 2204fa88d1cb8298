//! Tests of the public interface, in one binary so that they link once.
#![allow(clippy::disallowed_methods)]

#[path = "../common/columns.rs"]
mod columns;
#[path = "../common/fast_scenes.rs"]
mod fast_scenes;
#[path = "../common/heap.rs"]
mod heap;
#[path = "../common/hulls.rs"]
mod hulls;
#[path = "../common/tamper.rs"]
mod tamper;
#[path = "../../src/testing.rs"]
mod testing;

mod bodies;
mod broad_phase;
mod ccd;
mod characters;
mod contacts;
mod debugging;
mod determinism;
mod diagnosis;
mod events;
mod fair;
mod far;
mod filters;
mod header;
mod joints;
mod kernels;
mod laws;
mod layers;
mod many_parts;
mod props;
mod queries;
mod random_scenes;
mod resting;
mod rigs;
mod saving;
mod scene;
mod seams;
mod streaming;
mod water;

use keel::{Backend, Quat, Shape, Vec3};

#[global_allocator]
static HEAP: heap::Counting = heap::Counting;
