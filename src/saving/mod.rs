//! Worlds in the stored format: whole, in parts, and as deltas. `docs/saving.md` describes it.

mod bodies;
mod compare;
mod descriptions;
mod load;
mod machines;
mod pairs;
mod parts;
mod people;
mod save;
mod tables;
mod water;

pub use compare::first_difference;
pub use save::ShapeStorage;
