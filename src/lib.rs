//! 3D rigid-body physics on SIMD kernels.
//!
//! Start at [`World`]. Make a [`Shape`], put it on a body as a collider, and call [`World::step`]. [`kernel`] and
//! [`Water`] also work without a world. Units are metres, kilograms, seconds and radians.
//!
//! A call that is refused returns an [`Error`] that names the cause, and changes nothing.
//!
//! A program that compiles with one release compiles with every later one. To leave room for that, descriptions are
//! `#[non_exhaustive]`: take the default, and set the fields that you need. Items that these pages do not show serve
//! the C interface and the tests, and may change.
#![warn(missing_debug_implementations)]

// Floor 0
mod error;
mod id;
mod math;
mod parallel;
mod reuse;
mod simd;

// Floor 1
pub mod kernel;

// Floor 2
mod shape;
mod tree;

// Floor 3
mod broad;
mod cook;
mod narrow;

// Floor 4
mod body;
mod collider;
mod contact;
mod event;
mod island;
mod joint;
mod toi;

// Floor 5
mod ccd;
mod query;
mod solver;
mod water;

// Floor 6
mod character;
mod debug;
mod world;

// Floor 7
#[doc(hidden)]
#[allow(missing_debug_implementations)]
pub mod ffi;

#[cfg(test)]
mod testing;

pub use body::{AxisLocks, BodyDef, BodyState, BodyType, CcdMode, ForceMode, MassOverride};
pub use broad::BroadPhaseKind;
pub use character::{CharacterDef, CharacterMove, CharacterState, Ground};
pub use collider::{ColliderDef, Combine, Filter, LAYERS, Material};
pub use contact::{ContactEdit, ContactModifier, ContactPointEdit, FilterShader, FilterSide, FilterVerdict, PairFlags};
pub use cook::DecompositionDef;
pub use debug::{
    Color, Counters, DebugLine, DebugTriangle, DrawLayers, DrawOptions, Drawing, Problem, ProblemKind, Recorder,
    RecorderDef, StageTimes,
};
pub use error::{Error, ErrorKind, Result};
pub use event::{
    BodyEvent, BodyEventKind, ContactEvent, ContactEventKind, ContactPoint, EventSide, Events, JointEvent,
    JointEventKind, TriggerEvent, TriggerEventKind, WaterEvent, WaterEventKind,
};
pub use id::{BodyId, CharacterId, ColliderId, FluidId, JointId};
pub use joint::{Drive, JointAxis, JointDef, JointKind, JointMotion, JointState, SlerpDrive, Spring, SpringMode};
pub use math::{Aabb, Mat3, Plane, Pose, Position, Quat, Sym3, Transform, Vec3};
pub use parallel::{Pool, Scheduler, Task};
pub use query::{
    Hit, Landing, Query, QueryCallbacks, QueryFilter, QueryKind, QueryMode, QueryShape, QueryVerdict, Trajectory,
};
pub use shape::{FieldDef, HeightFieldDef, HeightFieldEdit, MassProperties, MeshDef, MeshReport, Shape, ShapeKind};
pub use simd::Backend;
pub use water::{
    BuoyancyDef, FloatingBody, FluidDef, HostSample, Hydrodynamics, Immersion, Water, WaterDetail, WaterGridDef,
    WaterSample, WaterStep, WaterSurface, Wave,
};
pub use world::{Explosion, Settings, Snapshot, World, WorldDef};

// Programs rely on these, and a new field could take them away unseen.
const _: fn() = || {
    fn is_shared<T: Send + Sync>() {}
    is_shared::<(World, Shape, Snapshot, Pool, Task, Recorder, Water, WaterSurface, Error, Query)>();
};
