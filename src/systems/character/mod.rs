//! The character controller: a capsule that finds its way by casts, and takes part in the step as a body.
//!
//! Its motion has two parts. What it does itself (walking, jumping, falling) is made at once by each *move*, in a
//! world that stands still. What is done to it (a platform, a blow, a rope, water) comes from the step. The step
//! *replays* the moves since the last one: the body goes back to where they began, and passes through the solver at
//! their velocity. Wherever it ends up besides, the character then follows by casts.
//!
//! So the scenery is met only by casts, and the solver sees of it only a few [supports](crate::state::link).

mod carry;
mod crowd;
mod def;
mod gait;
mod ground;
mod mover;
mod moves;
mod slide;
mod stance;
mod supports;

pub use def::{CharacterDef, CharacterMove, CharacterState, Ground};
pub(crate) use gait::{Gait, Replay};
pub(crate) use mover::CharacterMover;
pub(crate) use moves::MoveResult;
pub(crate) use stance::Stance;

use crate::base::id::{Arena, CharacterId, ColliderId};
use crate::base::math::{Position, Vec3};
use crate::query::Hit;
use smallvec::SmallVec;

/// The most colliders that one move reports having hit.
pub(crate) const MAX_HITS: usize = 8;

pub(crate) type Characters = Arena<CharacterId, Character>;

/// The lists stay within their inline room.
#[derive(Clone, Debug, Default)]
#[repr(C)]
pub(crate) struct Character {
    pub body: u32,
    pub collider: u32,
    /// Counts its moves, so that a plan made before the last one is known to be stale.
    pub moves: u32,
    /// Whether it has moved since the last step, faster than a sleeper may.
    pub has_moved: bool,
    pub hit_side: bool,
    pub hit_ceiling: bool,
    pub is_crushed: bool,
    /// Its `position` is where it last knew itself to be. The host may have put its body elsewhere.
    pub def: CharacterDef,
    pub gait: Gait,
    pub stance: Option<Stance>,
    /// Where it was as the last step began and ended. One or the other is where it is drawn from.
    pub around_step: [Position; 2],
    /// The angle by which its ground turned it before its last move, and since.
    pub turns: [f32; 2],
    /// What it has run into since the last step, one for each collider.
    pub bumps: SmallVec<[Bump; MAX_HITS]>,
    /// What its last move met.
    pub hits: SmallVec<[Hit; MAX_HITS]>,
}

/// A collider that a character has run into or come down on.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bump {
    pub collider: ColliderId,
    pub point: Position,
    /// Out of the collider.
    pub normal: Vec3,
    /// The child or triangle.
    pub part: u32,
    /// The velocity that it would have made for itself.
    pub wish: Vec3,
    pub approach_speed: f32,
    /// The momentum that it lost there.
    pub impulse: f32,
}
