//! Moves the bodies: islands, the constraint solver, and continuous collision.

pub(crate) mod ccd;
pub(crate) mod island;
pub(crate) mod solver;
pub(crate) mod tolerances;
