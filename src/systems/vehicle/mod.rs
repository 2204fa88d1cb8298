//! What comes before the solver for a vehicle: its driver's controls, and its wheels' search for the ground.

mod casts;
mod gearbox;

pub(crate) use casts::find_ground;
pub(crate) use gearbox::work_controls;
