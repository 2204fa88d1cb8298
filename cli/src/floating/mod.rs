//! A hull in still water: what it displaces, and how it comes to rest. All is in doubles, in the hull's own frame.

mod attitude;
mod curve;
mod hull;
mod immersion;
mod mirror;
mod plot;
mod rest;

pub use attitude::{Attitude, Surface};
pub use hull::Hull;
pub use immersion::Immersion;
pub use mirror::{CenterPlane, mirror};
pub use plot::righting_curve_svg;
pub use rest::{Afloat, Load};
