//! The character controller: a kinematic capsule that is moved by casts.
//!
//! A move only reads the world, and gives the character as it will be. The world then applies that.

mod def;
mod ground;
mod mover;
mod moves;
mod slide;

pub use def::{CharacterDef, CharacterMove, CharacterState, Ground};
pub(crate) use mover::CharacterMover;

use crate::base::id::{Arena, CharacterId};
use crate::base::math::{Pose, Vec3};
use crate::query::Hit;
use smallvec::SmallVec;

/// The most colliders that one move reports having hit.
pub(crate) const MAX_HITS: usize = 8;

pub(crate) type Characters = Arena<CharacterId, Character>;

#[derive(Clone, Debug, Default)]
pub(crate) struct Character {
    /// Its position is not kept current: the body's is the live one.
    pub def: CharacterDef,
    pub state: CharacterState,
    /// What a fall, a jump or the platform that it left adds to its velocity.
    pub momentum: Vec3,
    /// Where the ground's body was when it was last stood on.
    pub ground_pose: Pose,
    /// The height above its feet from which the next step up is measured.
    pub tread: f64,
    /// Counts its moves, so that a plan made before the last one is known to be stale.
    pub moves: u32,
    /// Of the last move, one for each collider. It stays within its inline room.
    pub hits: SmallVec<[Hit; MAX_HITS]>,
}
