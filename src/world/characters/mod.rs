//! Makes, changes and reads characters.

mod moves;

pub(super) use moves::PlannedMove;

use super::World;
use crate::base::error::{Error, Result};
use crate::base::id::{CharacterId, NONE};
use crate::base::math::{Pose, Position, Quat, Vec3};
use crate::base::simd::StandardFloats;
use crate::query::Hit;
use crate::state::body::{BodyDef, BodyState};
use crate::state::collider::{ColliderDef, Combine};
use crate::systems::character::{Character, CharacterDef, CharacterMover, CharacterState, Gait, MoveResult};

impl World {
    /// Adds a character, with a body and a capsule collider of its own.
    pub fn create_character(&mut self, def: &CharacterDef) -> Result<CharacterId> {
        let (_floats, def) = (StandardFloats::enter(), def.checked()?);
        let (capsule, transform) = def.capsule()?;
        self.characters.reserve(1)?;
        self.colliders.items.reserve(1)?;
        let state = BodyState { pose: def.pose(), ..Default::default() };
        let body_id = self.create_body(&def.body(&BodyDef { state, ..Default::default() }))?;
        let (body, index) = (self.bodies.items.resolve(body_id)?, self.characters.insert(Character::default()));
        self.bodies[body].character = index;
        let mut collider_def = ColliderDef { transform, ..Default::default() };
        // Ice is to be slippery, whatever its shoes.
        collider_def.material.friction_combine = Combine::Minimum;
        let mut collider = self.checked_collider(body_id, &capsule, &collider_def)?;
        collider.skin = def.skin_width;
        let collider = self.add_collider(collider);
        let collider = self.colliders.items.resolve(collider)?;
        self.characters[index] = Character { body, collider, def, ..Default::default() };
        self.place_character(index);
        Ok(self.characters.handle(index))
    }

    /// Removes a character with its body.
    pub fn destroy_character(&mut self, character: CharacterId) -> Result<()> {
        let body = self.characters.remove(self.characters.resolve(character)?).body;
        self.bodies[body].character = NONE;
        self.destroy_body(self.bodies.items.handle(body))
    }

    /// For a call that would destroy or remake a part of a character, which could then not move as it should.
    pub(super) fn refusal_of_part(&self, noun: &str, body: u32) -> Error {
        let owner = self.characters.handle(self.bodies[body].character).to_bits();
        Error::invalid(format!("the {noun} belongs to character {owner:#x}; change or destroy that instead"))
    }

    /// Every character.
    pub fn characters(&self) -> impl Iterator<Item = CharacterId> {
        self.characters.iter().map(|(index, _)| self.characters.handle(index))
    }

    /// A character's description as it is now.
    pub fn character(&self, character: CharacterId) -> Result<CharacterDef> {
        let character = &self.characters[self.characters.resolve(character)?];
        Ok(CharacterDef { position: self.bodies[character.body].pose().position, ..character.def })
    }

    /// Changes whatever differs from [`World::character`]. A new position puts it there at once, at rest.
    pub fn set_character(&mut self, character: CharacterId, def: &CharacterDef) -> Result<()> {
        let (_floats, index) = (StandardFloats::enter(), self.characters.resolve(character)?);
        let (old, new) = (self.character(character)?, def.checked()?);
        let Character { body, collider, .. } = self.characters[index];
        if (new.radius, new.height, new.skin_width) != (old.radius, old.height, old.skin_width) {
            let (capsule, transform) = new.capsule()?;
            self.colliders[collider].skin = new.skin_width;
            let def = ColliderDef { transform, ..self.colliders[collider].def };
            self.rebuild_collider(self.colliders.items.handle(collider), &def, Some((&capsule, false)))?;
        }
        let mut body_def = new.body(&self.body(self.bodies.items.handle(body))?);
        let is_teleported = new.position != old.position;
        body_def.state.pose = Pose::new(new.position, upright(body_def.state.pose.rotation, new.up));
        body_def.state.linear_velocity = body_def.state.linear_velocity.masked(!is_teleported);
        self.change_body(body, &body_def)?;
        let stored = &mut self.characters[index];
        stored.def = CharacterDef { position: stored.def.position, ..new };
        if is_teleported {
            stored.gait = Gait::default();
        }
        if is_teleported || new.up != old.up {
            self.place_character(index);
        }
        Ok(())
    }

    /// Crouches or stands up, keeping its feet where they are. Returns false, and changes nothing, if there is no room.
    pub fn resize_character(&mut self, character: CharacterId, height: f32) -> Result<bool> {
        let (_floats, old) = (StandardFloats::enter(), self.character(character)?);
        let (index, new) = (self.characters.resolve(character)?, CharacterDef { height, ..old }.checked()?);
        self.review_character(index);
        let fits = height <= old.height || self.mover(index).has_headroom(height - old.height);
        if fits { self.set_character(character, &new).map(|()| true) } else { Ok(false) }
    }

    /// Where a character is, and how its last move went.
    pub fn character_state(&self, character: CharacterId) -> Result<CharacterState> {
        Ok(self.state_of_character(&self.characters[self.characters.resolve(character)?]))
    }

    pub(crate) fn state_of_character(&self, character: &Character) -> CharacterState {
        let BodyState { pose, linear_velocity, .. } = self.bodies[character.body].def.state;
        CharacterState {
            position: pose.position,
            velocity: linear_velocity,
            turn: character.turns[0],
            ground: character.stance.map(|stance| stance.ground),
            hit_side: character.hit_side,
            hit_ceiling: character.hit_ceiling,
            is_crushed: character.is_crushed,
            is_swimming: character.gait.is_wet && character.stance.is_none(),
            body: self.bodies.items.handle(character.body),
            collider: self.colliders.items.handle(character.collider),
        }
    }

    /// The first eight colliders that a character's last move ran into or stood on.
    pub fn character_hits(&self, character: CharacterId) -> Result<impl Iterator<Item = Hit>> {
        Ok(self.characters[self.characters.resolve(character)?].hits.iter().copied())
    }

    pub(super) fn mover(&self, index: u32) -> CharacterMover<'_> {
        CharacterMover::new(self.scene(), &self.rules, &self.characters[index])
    }

    /// Takes in what the host has done to a character's body or to its ground.
    pub(super) fn review_character(&mut self, index: u32) {
        let character = &mut self.characters[index];
        let body = &self.bodies[character.body];
        if !self.bodies.awake.contains(character.body) && !body.is_moving() && character.gait.written != Vec3::ZERO {
            character.gait.rest();
        }
        character.gait.notice(body.def.state.linear_velocity);
        let (character, scene) = (&self.characters[index], self.scene());
        if body.pose().position != character.def.position || character.stance.is_some_and(|it| !it.holds(&scene)) {
            self.place_character(index);
        }
    }

    /// Has a character start afresh from where its body is.
    fn place_character(&mut self, index: u32) {
        let character = &mut self.characters[index];
        let position = self.bodies[character.body].pose().position;
        (character.def.position, character.around_step, character.stance) = (position, [position; 2], None);
        (character.hit_side, character.hit_ceiling, character.is_crushed) = (false, false, false);
        character.bumps.clear();
        character.hits.clear();
        character.has_moved = true;
        let result = self.mover(index).placed();
        self.take_result(index, &result);
    }

    /// Gives a character and its body what a move, or being carried, has come to.
    pub(super) fn take_result(&mut self, index: u32, result: &MoveResult) {
        let character = &mut self.characters[index];
        (character.def.position, character.stance, character.gait) = (result.progress.feet, result.stance, result.gait);
        let (body, velocity) = (character.body, character.gait.write());
        self.put_character(body, result.progress.feet, velocity);
    }

    pub(super) fn put_character(&mut self, index: u32, feet: Position, velocity: Vec3) {
        let body = &mut self.bodies[index];
        let (has_moved, is_hastened) = (body.pose().position != feet, body.def.state.linear_velocity != velocity);
        body.set_velocities(velocity, Vec3::ZERO);
        if has_moved {
            body.set_pose(Pose::new(feet, body.pose().rotation));
            self.bring_colliders_along(index);
        }
        if is_hastened {
            self.bodies.edited.insert(index);
            self.wake(index);
        }
    }
}

/// The rotation nearest to this one whose y axis is `up`. The host may turn a character's body about that.
pub(super) fn upright(rotation: Quat, up: Vec3) -> Quat {
    /// The sine of a lean that is only rounding.
    const UPRIGHT: f32 = 1e-6;
    let axis = rotation.rotate(Vec3::Y);
    if (axis - up).length() <= UPRIGHT { rotation } else { (Quat::between(axis, up) * rotation).normalized() }
}
