//! Tests of the public interface, in one binary so that they link once.
#![allow(clippy::disallowed_methods)]

#[path = "../common/columns.rs"]
mod columns;
#[path = "../common/hulls.rs"]
mod hulls;
#[path = "../../src/testing.rs"]
mod testing;

mod broad_phase;
mod characters;
mod bodies;
mod ccd;
mod contacts;
mod events;
mod filters;
mod debugging;
mod header;
mod joints;
mod kernels;
mod props;
mod queries;
mod resting;
mod scene;
mod seams;

use keel::{Backend, Quat, Vec3};
