//! 3D rigid-body physics on SIMD kernels.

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
pub mod ffi;

#[cfg(test)]
mod testing;

pub use body::{AxisLocks, BodyDef, BodyState, BodyType, CcdMode, ForceMode, MassOverride};
pub use broad::BroadPhaseKind;
pub use character::{CharacterDef, CharacterMove, CharacterState, Ground};
pub use collider::{ColliderDef, Combine, Filter, LAYERS, Material};
pub use contact::{ContactEdit, ContactModifier, ContactPointEdit, FilterShader, FilterSide, FilterVerdict, PairFlags};
pub use cook::Decomposition;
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
    Hit, Landing, Query, QueryCallbacks, QueryFilter, QueryKind, QueryMode, QueryShape, Trajectory, Verdict,
};
pub use shape::{FieldDef, HeightFieldDef, HeightFieldEdit, MassProperties, MeshDef, MeshReport, Shape, ShapeKind};
pub use simd::Backend;
pub use water::{
    BuoyancyDef, FloatingBody, FluidDef, HostSample, Hydrodynamics, Immersion, Water, WaterDetail, WaterGrid,
    WaterSample, WaterStep, WaterSurface, Wave,
};
pub use world::{Explosion, Settings, Snapshot, World, WorldDef};
