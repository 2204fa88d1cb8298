//! The character controller.

use super::access::{reading, writing};
use super::memory::{Input, Out, Output, flag, init_descriptor, known_flags, list, read_descriptor};
use super::query_types::KeelHit;
use super::status::{KeelStatus, boundary};
use super::types::*;
use crate::base::error::Result;
use crate::base::id::CharacterId;
use crate::systems::character::{CharacterDef, CharacterMove, CharacterState};

pub type KeelCharacter = u64;

/// It moves out of static and kinematic colliders that overlap it, and so is pushed by them. Set by default.
pub const KEEL_CHARACTER_OVERLAP_RECOVERY: u32 = 1;
/// Bodies, joints, forces and water leave it where it is. It still rides platforms, and weighs on them.
pub const KEEL_CHARACTER_IMMOVABLE: u32 = 2;

/// A capsule that walks. Its layer, filter and user data are those of its collider: see KeelCharacterState.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct KeelCharacterDef {
    pub size: u32,
    /// KEEL_CHARACTER_OVERLAP_RECOVERY and KEEL_CHARACTER_IMMOVABLE.
    pub flags: u32,
    /// Of its feet: the point on the ground that it stands over. The capsule starts one skin width above.
    pub position: KeelPosition,
    /// The capsule's axis. It falls the opposite way.
    pub up: KeelVec3,
    pub radius: f32,
    /// Of the whole capsule, at least twice its radius.
    pub height: f32,
    /// The gap that it keeps to everything, at least a thousandth of its radius.
    pub skin_width: f32,
    /// In radians: the steepest ground that it stands on and climbs.
    pub slope_limit: f32,
    /// The highest ledge that it walks onto.
    pub step_height: f32,
    /// The deepest drop that it follows without leaving the ground.
    pub snap_distance: f32,
    /// Multiplies the strength of the world's gravity. With 0, falling is left to the velocity of each move.
    pub gravity_scale: f32,
    /// In kg. With 0, nothing pushes it, and it weighs on nothing.
    pub mass: f32,
    /// In N: the hardest that it pushes a dynamic body that is in its way.
    pub push_force: f32,
    /// In kg/m^3: how heavy it is for the water that it displaces. By default it floats with a tenth of it dry.
    pub density: f32,
    pub reserved: u32,
}

/// What a character tries to do in one move.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct KeelCharacterMove {
    pub character: KeelCharacter,
    /// Its own velocity. That of its platform, of its fall and of any push are added.
    pub velocity: KeelVec3,
    /// If positive, it leaps at this speed, whether or not it is on the ground, and gravity slows it from then on.
    pub jump_speed: f32,
}

/// A wall or a steep slope was in its way.
pub const KEEL_CHARACTER_HIT_SIDE: u32 = 1;
/// It hit its head.
pub const KEEL_CHARACTER_HIT_CEILING: u32 = 2;
/// It stands on the ground.
pub const KEEL_CHARACTER_GROUNDED: u32 = 4;
/// Something presses into its capsule that it has no room to get away from.
pub const KEEL_CHARACTER_CRUSHED: u32 = 8;
/// It is off the ground, and borne by a fluid.
pub const KEEL_CHARACTER_SWIMMING: u32 = 16;

/// Where a character is, and how its last move went.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct KeelCharacterState {
    /// Of its feet.
    pub position: KeelPosition,
    /// How fast it really moves, with its platform and whatever has pushed it.
    pub velocity: KeelVec3,
    /// KEEL_CHARACTER_GROUNDED and the bits beside it.
    pub flags: u32,
    /// Its own body and capsule, which go when it is destroyed. Their type and shape cannot be changed. Give the body
    /// a force, an impulse or a velocity to push the character.
    pub body: KeelBody,
    pub collider: KeelCollider,
    /// In radians about its up axis: how far its platform turned it. Add this to the way it faces.
    pub turn: f32,
    /// The triangle's index into the collider's materials. This and all that follows is zero unless it is grounded.
    pub ground_material: u32,
    pub ground_body: KeelBody,
    pub ground_collider: KeelCollider,
    pub ground_point: KeelPosition,
    /// Of the face that it stands on, so the edge of a stair is level.
    pub ground_normal: KeelVec3,
    /// Of the surface at that point.
    pub ground_velocity: KeelVec3,
}

impl Default for KeelCharacterDef {
    fn default() -> Self {
        CharacterDef::default().into()
    }
}

impl From<CharacterDef> for KeelCharacterDef {
    fn from(def: CharacterDef) -> Self {
        Self {
            size: 0,
            flags: flag(KEEL_CHARACTER_OVERLAP_RECOVERY, def.overlap_recovery)
                | flag(KEEL_CHARACTER_IMMOVABLE, def.immovable),
            position: def.position.into(),
            up: def.up.into(),
            radius: def.radius,
            height: def.height,
            skin_width: def.skin_width,
            slope_limit: def.slope_limit,
            step_height: def.step_height,
            snap_distance: def.snap_distance,
            gravity_scale: def.gravity_scale,
            mass: def.mass,
            push_force: def.push_force,
            density: def.density,
            reserved: 0,
        }
    }
}

impl KeelCharacterDef {
    fn to_rust(self) -> Result<CharacterDef> {
        let flags = known_flags("flags", self.flags, KEEL_CHARACTER_OVERLAP_RECOVERY | KEEL_CHARACTER_IMMOVABLE)?;
        Ok(CharacterDef {
            overlap_recovery: flags & KEEL_CHARACTER_OVERLAP_RECOVERY != 0,
            immovable: flags & KEEL_CHARACTER_IMMOVABLE != 0,
            density: self.density,
            position: self.position.into(),
            up: self.up.into(),
            radius: self.radius,
            height: self.height,
            skin_width: self.skin_width,
            slope_limit: self.slope_limit,
            step_height: self.step_height,
            snap_distance: self.snap_distance,
            gravity_scale: self.gravity_scale,
            mass: self.mass,
            push_force: self.push_force,
        })
    }
}

impl From<CharacterState> for KeelCharacterState {
    fn from(state: CharacterState) -> Self {
        let ground = state.ground.unwrap_or_default();
        Self {
            position: state.position.into(),
            velocity: state.velocity.into(),
            flags: flag(KEEL_CHARACTER_HIT_SIDE, state.hit_side)
                | flag(KEEL_CHARACTER_HIT_CEILING, state.hit_ceiling)
                | flag(KEEL_CHARACTER_GROUNDED, state.ground.is_some())
                | flag(KEEL_CHARACTER_CRUSHED, state.is_crushed)
                | flag(KEEL_CHARACTER_SWIMMING, state.is_swimming),
            body: state.body.to_bits(),
            collider: state.collider.to_bits(),
            turn: state.turn,
            ground_material: ground.material.into(),
            ground_body: ground.body.to_bits(),
            ground_collider: ground.collider.to_bits(),
            ground_point: ground.point.into(),
            ground_normal: ground.normal.into(),
            ground_velocity: ground.velocity.into(),
        }
    }
}

/// Describes a person 1.8 m tall.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_character_def_init(def: *mut KeelCharacterDef, size: u32) -> KeelStatus {
    boundary(|| init_descriptor(def, size))
}

/// Adds a character, with a body and a capsule collider of its own.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_character_create(
    world: KeelWorld,
    def: *const KeelCharacterDef,
    character: *mut KeelCharacter,
) -> KeelStatus {
    writing(world, |world| {
        let out = Out::new("character", character)?;
        out.set(world.create_character(&read_descriptor("def", def)?.to_rust()?)?.to_bits());
        Ok(())
    })
}

/// Removes a character with its body.
#[unsafe(no_mangle)]
pub extern "C" fn keel_character_destroy(world: KeelWorld, character: KeelCharacter) -> KeelStatus {
    writing(world, |world| world.destroy_character(CharacterId::from_bits(character)))
}

/// Reads a character's description as it is now.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_character_get(
    world: KeelWorld,
    character: KeelCharacter,
    def: *mut KeelCharacterDef,
) -> KeelStatus {
    reading(world, |world| {
        Out::descriptor("def", def)?.set(world.character(CharacterId::from_bits(character))?.into());
        Ok(())
    })
}

/// Changes whatever differs from keel_character_get. A new position puts it there at once, at rest.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_character_set(
    world: KeelWorld,
    character: KeelCharacter,
    def: *const KeelCharacterDef,
) -> KeelStatus {
    writing(world, |world| {
        world.set_character(CharacterId::from_bits(character), &read_descriptor("def", def)?.to_rust()?)
    })
}

/// Crouches or stands up, keeping its feet where they are. Writes 1; or, if there is no room, 0 and changes nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_character_resize(
    world: KeelWorld,
    character: KeelCharacter,
    height: f32,
    fits: *mut u32,
) -> KeelStatus {
    writing(world, |world| {
        Out::new("fits", fits)?.set(world.resize_character(CharacterId::from_bits(character), height)?.into());
        Ok(())
    })
}

/// Makes each KeelCharacterMove, lasting `dt` seconds, at once and on the world's threads, with the result of making
/// them one by one. Writes a KeelCharacterState for each, unless `states` is null. Call it once for each step, before
/// or after it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_character_move(
    world: KeelWorld,
    moves: *const KeelArray,
    dt: f32,
    states: *const KeelBuffer,
) -> KeelStatus {
    writing(world, |world| {
        let moves = Input::<KeelCharacterMove>::new("moves", moves)?;
        let wanted = if states.is_null() { 0 } else { moves.len() };
        let states = Output::<KeelCharacterState>::new("states", states)?.holding("states", wanted)?;
        let order_at = |index: usize| {
            let KeelCharacterMove { character, velocity, jump_speed } = moves.get(index);
            CharacterMove { character: CharacterId::from_bits(character), velocity: velocity.into(), jump_speed }
        };
        world.move_each(moves.len(), &order_at, dt)?;
        (0..wanted)
            .try_for_each(|i| world.character_state(order_at(i).character).map(|state| states.set(i, state.into())))
    })
}

/// Writes a KeelCharacterState for each KeelCharacter.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_character_get_states(
    world: KeelWorld,
    characters: *const KeelArray,
    states: *const KeelBuffer,
) -> KeelStatus {
    reading(world, |world| {
        let characters = Input::<KeelCharacter>::whole("characters", characters)?;
        let states = Output::<KeelCharacterState>::new("states", states)?.holding("states", characters.len())?;
        let state_at = |index: usize| {
            let state = world.character_state(CharacterId::from_bits(characters.get(index)));
            state.map_err(|error| error.at("characters", index))
        };
        (0..characters.len()).try_for_each(|index| state_at(index).map(drop))?;
        (0..characters.len()).try_for_each(|index| state_at(index).map(|state| states.set(index, state.into())))
    })
}

/// Lists a KeelHit for each of the first eight colliders that a character's last move ran into or stood on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_character_get_hits(
    world: KeelWorld,
    character: KeelCharacter,
    hits: *const KeelBuffer,
    count: *mut u32,
) -> KeelStatus {
    reading(world, |world| {
        list(
            ("hits", hits),
            count,
            world.character_hits(CharacterId::from_bits(character))?.map(|hit| KeelHit::from(&hit)),
        )
    })
}

/// Lists a KeelCharacter for each character.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_world_get_characters(
    world: KeelWorld,
    characters: *const KeelBuffer,
    count: *mut u32,
) -> KeelStatus {
    reading(world, |world| list(("characters", characters), count, world.characters().map(CharacterId::to_bits)))
}
