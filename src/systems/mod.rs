//! What acts on bodies from outside the solver, by forces or constraints.

pub(crate) mod character;
pub(crate) mod rig;
pub(crate) mod vehicle;
pub(crate) mod water;
