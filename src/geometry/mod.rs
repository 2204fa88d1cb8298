//! Shapes and bounding trees, which are immutable or know nothing of bodies.

pub(crate) mod cook;
pub mod kernel;
pub(crate) mod shape;
pub(crate) mod tree;
