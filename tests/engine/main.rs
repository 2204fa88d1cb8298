//! Tests of the public interface, in one binary so that they link once.
#![allow(clippy::disallowed_methods)]

#[path = "../../src/testing.rs"]
mod testing;

mod contacts;
mod header;
mod scene;

use keel::{Backend, Quat, Vec3};
