//! Buoyancy and hydrodynamics of any shape, on still water and on waves.
//!
//! For each body, `submerged` finds the fluids that it touches and samples their surfaces. `pressure`, `round` or
//! `probes` integrate over its wet part, `resistance` sums drag and added mass over the wet faces, and `response` turns
//! those into a force that is stable over the step, with `flight` for the bodies that are too light for a plain one.

mod batch;
mod displacement;
mod flight;
mod fluid;
mod map;
mod pressure;
mod probes;
mod resistance;
mod response;
mod round;
mod sampler;
mod scene;
mod settings;
mod stage;
mod stand_in;
mod statics;
mod submerged;
mod surface;

pub use batch::{FloatingBody, Water, WaterStep};
pub use fluid::FluidDef;
pub(crate) use fluid::{Environment, Fluid};
pub use sampler::WaterSample;
pub use scene::BuoyancyDef;
pub(crate) use scene::{Float, Fluids, Swimmer};
pub use settings::{Hydrodynamics, Immersion, WaterDetail};
pub(crate) use stage::Floats;
pub(crate) use submerged::MAX_LAYERS;
pub(crate) use surface::SurfaceSource;
pub use surface::{HostSample, WaterGridDef, WaterSurface, Wave};
