//! What every other layer is written with: lanes, vectors, threads, handles and errors.

pub(crate) mod error;
pub(crate) mod id;
pub(crate) mod math;
pub(crate) mod parallel;
pub(crate) mod reuse;
pub(crate) mod simd;
pub(crate) mod stored;
