//! Batch kernels over structures of arrays. The engine runs on them, and they also work without a world.

pub(crate) mod refit;
pub(crate) mod support;
pub(crate) mod sweep;
