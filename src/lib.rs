//! 3D rigid-body physics on SIMD kernels.
#![allow(dead_code, unused_imports, unused_macros)]

// Floor 0
mod error;
mod id;
mod math;
mod parallel;
mod simd;

// Floor 1
pub mod kernel;

// Floor 2
mod shape;
mod tree;

// Floor 3
mod broad;
mod narrow;

// Floor 4

// Floor 5

// Floor 6

// Floor 7
#[doc(hidden)]
pub mod ffi;

#[cfg(test)]
mod testing;

pub use broad::BroadPhaseKind;
pub use error::{Error, ErrorKind, Result};
pub use id::{BodyId, CharacterId, ColliderId, FluidId, JointId};
pub use math::{Aabb, Mat3, Plane, Pose, Position, Quat, Sym3, Transform, Vec3};
pub use parallel::{Pool, Scheduler, Task};
pub use shape::{FieldDef, HeightFieldDef, HeightFieldEdit, MassProperties, MeshDef, MeshReport, Shape, ShapeKind};
pub use simd::Backend;
