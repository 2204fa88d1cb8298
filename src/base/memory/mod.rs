//! Where memory comes from, and how much of it each part holds.

mod allocator;
mod block;
mod footprint;
mod spare;

pub use allocator::Allocator;
pub(crate) use allocator::held_bytes;
pub(crate) use footprint::{Footprint, footprint};
pub(crate) use spare::{Lender, Spare, is_installed};
