//! What every other layer is written with: lanes, vectors, memory, threads, handles and errors.

pub(crate) mod error;
pub(crate) mod id;
pub(crate) mod math;
pub(crate) mod memory;
pub(crate) mod parallel;
pub(crate) mod profile;
pub(crate) mod reuse;
pub(crate) mod sift;
pub(crate) mod simd;
pub(crate) mod stored;
