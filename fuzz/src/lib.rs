//! The fuzz targets drive the same caller as the property test.

#[path = "../../tests/common/calls/mod.rs"]
mod calls;

pub use calls::*;
