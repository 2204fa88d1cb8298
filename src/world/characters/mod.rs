//! Makes, changes and reads characters.

mod moves;
mod push;

pub(super) use moves::PlannedMove;

use super::World;
use crate::base::error::{Error, Result};
use crate::base::id::CharacterId;
use crate::base::simd::StandardFloats;
use crate::query::Hit;
use crate::state::body::{BodyDef, BodyState, BodyType};
use crate::state::collider::ColliderDef;
use crate::systems::character::{Character, CharacterDef, CharacterMover, CharacterState};

impl World {
    /// Adds a character, with a kinematic body and a capsule collider of its own.
    pub fn create_character(&mut self, def: &CharacterDef) -> Result<CharacterId> {
        let (_floats, def) = (StandardFloats::enter(), def.checked()?);
        let (capsule, transform) = def.capsule()?;
        self.characters.reserve(1)?;
        self.colliders.items.reserve(1)?;
        let state = BodyState { pose: def.pose(), ..Default::default() };
        let body = self.create_body(&BodyDef { body_type: BodyType::Kinematic, state, ..Default::default() })?;
        let collider = self.create_collider(body, &capsule, &ColliderDef { transform, ..Default::default() })?;
        let slot = self.bodies.items.resolve(body)?;
        self.bodies[slot].is_character = true;
        let state = CharacterState { body, collider, ..Default::default() };
        let index = self.characters.insert(Character { def, state, ..Default::default() });
        self.characters[index] = self.mover(index)?.placed();
        Ok(self.characters.handle(index))
    }

    /// Removes a character with its body.
    pub fn destroy_character(&mut self, character: CharacterId) -> Result<()> {
        let body = self.characters.remove(self.characters.resolve(character)?).state.body;
        self.destroy_body(body)
    }

    /// Refuses to destroy or remake a part of a character, which could then not move as it should.
    pub(super) fn check_not_part(&self, noun: &str, is_part: impl Fn(&CharacterState) -> bool) -> Result<()> {
        let Some((index, _)) = self.characters.iter().find(|(_, character)| is_part(&character.state)) else {
            return Ok(());
        };
        let owner = self.characters.handle(index).to_bits();
        Err(Error::invalid(format!("the {noun} belongs to character {owner:#x}; change or destroy that instead")))
    }

    /// Every character.
    pub fn characters(&self) -> impl Iterator<Item = CharacterId> {
        self.characters.iter().map(|(index, _)| self.characters.handle(index))
    }

    /// A character's description as it is now.
    pub fn character(&self, character: CharacterId) -> Result<CharacterDef> {
        let position = self.character_state(character)?.position;
        Ok(CharacterDef { position, ..self.characters[self.characters.resolve(character)?].def })
    }

    /// Changes whatever differs from [`World::character`]. A new position puts it there at once, at rest.
    pub fn set_character(&mut self, character: CharacterId, def: &CharacterDef) -> Result<()> {
        let (_floats, index) = (StandardFloats::enter(), self.characters.resolve(character)?);
        let (old, new) = (self.character(character)?, def.checked()?);
        let CharacterState { body, collider, .. } = self.characters[index].state;
        let collider_def = self.collider(collider)?;
        if (new.radius, new.height, new.skin_width) != (old.radius, old.height, old.skin_width) {
            let (capsule, transform) = new.capsule()?;
            self.rebuild_collider(collider, &ColliderDef { transform, ..collider_def }, Some((&capsule, false)))?;
        }
        self.set_body_state(body, &BodyState { pose: new.pose(), ..Default::default() })?;
        self.characters[index].def = new;
        if new.position != old.position {
            self.characters[index] = self.mover(index)?.placed();
        }
        Ok(())
    }

    /// Crouches or stands up, keeping its feet where they are. Returns false, and changes nothing, if there is no room.
    pub fn resize_character(&mut self, character: CharacterId, height: f32) -> Result<bool> {
        let (_floats, old) = (StandardFloats::enter(), self.character(character)?);
        let new = CharacterDef { height, ..old }.checked()?;
        let fits =
            height <= old.height || self.mover(self.characters.resolve(character)?)?.has_headroom(height - old.height);
        if fits { self.set_character(character, &new).map(|()| true) } else { Ok(false) }
    }

    /// Where a character is, and how its last move went.
    pub fn character_state(&self, character: CharacterId) -> Result<CharacterState> {
        let state = self.characters[self.characters.resolve(character)?].state;
        Ok(CharacterState { position: self.body_state(state.body)?.pose.position, ..state })
    }

    /// The first eight colliders that a character's last move ran into or stood on.
    pub fn character_hits(&self, character: CharacterId) -> Result<impl Iterator<Item = Hit>> {
        Ok(self.characters[self.characters.resolve(character)?].hits.iter().copied())
    }

    fn mover(&self, index: u32) -> Result<CharacterMover<'_>> {
        let character = &self.characters[index];
        Ok(CharacterMover::new(
            self.scene(),
            &self.rules,
            character,
            self.colliders.items.resolve(character.state.collider)?,
        ))
    }
}
