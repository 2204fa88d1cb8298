//! Shows what the physics is doing: lines and triangles to draw, counters, answers in words, and a replay.
//!
//! All of it only reads the world, and none of it runs in a step.

mod casts;
mod counters;
mod diagnosis;
mod draw;
mod drawing;
mod explain;
mod joints;
mod machines;
mod palette;
mod pen;
mod replay;
mod simplex;
mod water;

pub use counters::{Counters, StageTimes};
pub use diagnosis::{Problem, ProblemKind};
pub(crate) use drawing::PrimitiveSink;
pub use drawing::{Color, DebugLine, DebugTriangle, DrawLayers, DrawOptions, Drawing};
pub use replay::{Recorder, RecorderDef};
pub(crate) use simplex::GjkTrace;

use crate::state::body::{BodyType, CcdMode};
use crate::world::World;

/// What a body or collider is doing, which decides its color.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Activity {
    Static,
    Kinematic,
    Awake,
    Asleep,
    /// Fast enough to be swept.
    Swept,
    Trigger,
}

impl Activity {
    fn of_body(world: &World, index: u32) -> Self {
        let body = &world.bodies[index];
        let is_fast = body.extent.is_fast(body.pace().travel(world.last_dt));
        match body.def.body_type {
            BodyType::Static => Self::Static,
            BodyType::Kinematic => Self::Kinematic,
            _ if !world.bodies.awake.contains(index) => Self::Asleep,
            _ if is_fast && matches!(body.def.ccd, CcdMode::SweptStatic | CcdMode::SweptAll) => Self::Swept,
            _ => Self::Awake,
        }
    }

    fn of_collider(world: &World, index: u32) -> Self {
        let collider = &world.colliders[index];
        if collider.def.is_trigger { Self::Trigger } else { Self::of_body(world, collider.body) }
    }
}
