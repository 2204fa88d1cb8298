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

// The layers. Each imports only from those before it. The blank lines keep rustfmt from sorting them.
mod base;

mod geometry;

mod collision;

mod state;

mod dynamics;

mod query;

mod systems;

mod world;

mod saving;

mod debug;

#[doc(hidden)]
#[allow(missing_debug_implementations)]
pub mod ffi;

#[cfg(test)]
mod testing;

pub use base::error::{Error, ErrorKind, Result};
pub use base::id::{BodyId, CharacterId, ColliderId, FluidId, JointId, MechanismId, RigId, VehicleId};
pub use base::math::{Aabb, Mat3, Plane, Pose, Position, Quat, Sym3, Transform, Vec3};
pub use base::memory::Allocator;
pub use base::parallel::{Pool, Scheduler, Task};
pub use base::profile::{Profiler, Zone, set_profiler};
pub use base::simd::Backend;
pub use collision::broad::BroadPhaseKind;
pub use debug::{
    Color, Counters, DebugLine, DebugTriangle, DrawLayers, DrawOptions, Drawing, Problem, ProblemKind, Recorder,
    RecorderDef, StageTimes,
};
pub use geometry::cook::{Cavities, DecompositionDef, EnclosedPart, Enclosure, Lid, Seal};
pub use geometry::kernel;
pub use geometry::shape::{
    FieldDef, HeightFieldDef, HeightFieldEdit, MassProperties, MeshDef, MeshReport, Shape, ShapeKind,
};
pub use query::{
    Hit, Landing, Query, QueryCallbacks, QueryFilter, QueryKind, QueryMode, QueryShape, QueryVerdict, Trajectory,
};
pub use saving::{ShapeStorage, first_difference};
pub use state::body::{AxisLocks, BodyDef, BodyState, BodyType, CcdMode, ForceMode, MassOverride};
pub use state::collider::{ColliderDef, Combine, Filter, LAYERS, Material};
pub use state::contact::{
    ContactEdit, ContactModifier, ContactPointEdit, FilterShader, FilterSide, FilterVerdict, PairFlags,
};
pub use state::event::{
    BodyEvent, BodyEventKind, ContactEvent, ContactEventKind, ContactPoint, EventSide, Events, JointEvent,
    JointEventKind, TriggerEvent, TriggerEventKind, WaterEvent, WaterEventKind,
};
pub use state::joint::{
    Drive, JointAxis, JointDef, JointKind, JointMotion, JointState, JointTarget, SlerpDrive, Spring, SpringMode,
};
pub use state::mechanism::{MechanismDef, MechanismKind, MechanismState, Path, PathAlignment};
pub use state::vehicle::{
    SlipCurve, Track, VehicleDef, VehicleInput, VehicleKind, VehicleState, WheelCast, WheelContact, WheelDef,
    WheelState,
};
pub use systems::character::{CharacterDef, CharacterMove, CharacterState, Ground};
pub use systems::rig::{BoneDef, BoneSpace, RigDef, RigDrive, RigMode, RigPart};
pub use systems::water::{
    BuoyancyDef, FloatingBody, FluidDef, HostSample, Hydrodynamics, Immersion, Water, WaterDetail, WaterGridDef,
    WaterSample, WaterStep, WaterSurface, Wave,
};
pub use world::{
    AddedTile, Blast, Capacities, Explosion, Memory, Settings, Snapshot, Tile, TileCollider, View, World, WorldDef,
};

// Programs rely on these, and a new field could take them away unseen.
const _: fn() = || {
    fn is_shared<T: Send + Sync>() {}
    is_shared::<(World, Shape, Snapshot, Pool, Task, Recorder, Water, WaterSurface, Error, Query)>();
    is_shared::<(Tile, View)>();
};
