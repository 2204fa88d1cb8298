//! Finds which boxes overlap, and how two shapes lie against each other.

pub(crate) mod broad;
pub(crate) mod narrow;
