//! The distance, cast and manifold of two shapes.

pub(crate) mod gjk;
