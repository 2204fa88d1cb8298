//! Batch kernels over structures of arrays. The engine runs on them, and they also work without a world.
//!
//! Each field of a batch is a slice of its own, a *column*, of any length and alignment. An input column that holds a
//! single value gives it to every item. Values must be finite and within ±1e18; a refused call writes nothing.
//!
//! ```
//! use keel::kernel::{Primitives, support_points};
//! use keel::{Backend, Vec3};
//!
//! // One sphere, and two directions.
//! let (mut x, mut y, mut z) = ([0.0; 2], [0.0; 2], [0.0; 2]);
//! let directions = Vec3::<&[f32]>::new(&[4.0, 0.0], &[0.0, -2.0], &[0.0, 0.0]);
//! let points = Vec3::<&mut [f32]>::new(&mut x, &mut y, &mut z);
//! support_points(Backend::best(), &Primitives::Spheres { radius: &[0.5] }, directions, points)?;
//! assert_eq!((x, y), ([0.5, 0.0], [0.0, -0.5]));
//! # Ok::<(), keel::Error>(())
//! ```

pub(crate) mod clip;
mod column;
pub(crate) mod refit;
pub(crate) mod support;
pub(crate) mod sweep;

pub use clip::{Clipped, Triangles};
pub use refit::{Boxes, RoundedBoxes, refit_nodes};
pub use support::{Hulls, Primitives, support_indices, support_points};
pub use sweep::Sweep;
