//! Makes, moves and reads characters.

use super::World;
use crate::base::error::{Error, Result, check};
use crate::base::id::CharacterId;
use crate::base::math::{Aabb, Pose, Vec3};
use crate::base::parallel::first_n;
use crate::base::simd::{Real, StandardFloats, with_lanes};
use crate::query::Hit;
use crate::state::body::{BodyDef, BodyState, BodyType};
use crate::state::collider::ColliderDef;
use crate::systems::character::{Character, CharacterDef, CharacterMove, CharacterMover, CharacterState};

/// Characters in one task.
const CHUNK: usize = 8;
/// A character weighs on a body as no more than this many of its own mass, so that a pebble is not shot out.
const MAX_LOAD: f32 = 20.0;

/// A move worked out ahead on another thread, with the box in which no other character may come for it to hold.
pub(super) type PlannedMove = Option<(Character, Aabb)>;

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

    /// Moves a character through `dt` seconds, at once. Call it once for each step, before or after it.
    pub fn move_character(&mut self, order: &CharacterMove, dt: f32) -> Result<CharacterState> {
        let _floats = StandardFloats::enter();
        self.check_move(order)?;
        self.move_characters(core::slice::from_ref(order), dt)?;
        self.character_state(order.character)
    }

    /// Moves many characters on the world's threads, with the result of moving them one by one in this order.
    pub fn move_characters(&mut self, orders: &[CharacterMove], dt: f32) -> Result<()> {
        self.move_each(orders.len(), &|index| orders[index], dt)
    }

    pub(crate) fn move_each(
        &mut self,
        count: usize,
        order_at: &(dyn Fn(usize) -> CharacterMove + Sync),
        dt: f32,
    ) -> Result<()> {
        let _floats = StandardFloats::enter();
        (0..count).try_for_each(|index| self.check_move(&order_at(index)).map_err(|error| error.at("moves", index)))?;
        if dt == 0.0 {
            return Ok(());
        }
        check::between("dt", dt, 1e-9, 10.0)?;
        let mut plans = core::mem::take(&mut self.scratch.plans);
        if self.workers.threads() > 1 && count > CHUNK {
            self.workers.for_each_chunk(first_n(&mut plans, count), CHUNK, |first, plans| {
                for (index, plan) in (first..).zip(plans) {
                    *plan = self.plan(&order_at(index), dt).ok().filter(|plan| self.is_alone(plan));
                }
            });
        }
        for index in 0..count {
            let (order, plan) = (order_at(index), plans.get_mut(index).and_then(Option::take));
            let plan = plan.filter(|plan| self.still_holds(order.character, plan));
            let (next, _) = plan.map_or_else(|| self.plan(&order, dt), Ok)?;
            self.apply_move(&order, next, dt)?;
        }
        self.scratch.plans = plans;
        Ok(())
    }

    fn check_move(&self, order: &CharacterMove) -> Result<()> {
        self.characters.resolve(order.character)?;
        order.check()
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

    fn plan(&self, order: &CharacterMove, dt: f32) -> Result<(Character, Aabb)> {
        let mover = self.mover(self.characters.resolve(order.character)?)?;
        Ok((mover.run(order, self.settings.gravity.length(), dt), mover.seen()))
    }

    /// Whether all that a plan saw is static, and so is not changed by the moves before it.
    fn is_alone(&self, (next, seen): &(Character, Aabb)) -> bool {
        let mut is_alone = true;
        with_lanes!(self.backend, F => self.broad.trees()[1].overlap::<F>(seen, |collider| {
            is_alone = self.colliders.items.handle(collider) == next.state.collider;
            is_alone
        }));
        is_alone
    }

    fn still_holds(&self, character: CharacterId, plan: &(Character, Aabb)) -> bool {
        let follows = |index| self.characters[index].moves.wrapping_add(1) == plan.0.moves;
        self.characters.find(character).is_some_and(follows) && self.is_alone(plan)
    }

    fn apply_move(&mut self, order: &CharacterMove, next: Character, dt: f32) -> Result<()> {
        let (def, state) = (&next.def, &next.state);
        let pose = Pose::new(state.position, def.pose().rotation);
        self.set_body_state(state.body, &BodyState { pose, ..Default::default() })?;
        for hit in next.hits.iter().filter(|hit| state.ground.is_none_or(|ground| ground.body != hit.body)) {
            self.shove(def, hit, order.velocity, dt)?;
        }
        if let Some(ground) = state.ground {
            let index = self.bodies.items.resolve(ground.body)?;
            let body = &self.bodies[index];
            let weight = def.mass.at_most(MAX_LOAD * body.mass.value) * self.settings.gravity.length();
            // A force lasts for a step, which need not be as long as the move.
            let force = def.up * (-weight * dt / self.last_dt);
            self.add_wrench(index, force, ground.point.relative_to(body.center).cross(force), false);
        }
        let index = self.characters.resolve(order.character)?;
        self.characters[index] = next;
        Ok(())
    }

    /// Brings the point that was walked into up to the character's speed, as far as its strength allows.
    fn shove(&mut self, def: &CharacterDef, hit: &Hit, velocity: Vec3, dt: f32) -> Result<()> {
        let index = self.bodies.items.resolve(hit.body)?;
        let (body, way) = (&self.bodies[index], (def.up * hit.normal.dot(def.up) - hit.normal).normalized());
        let (inverse_mass, lever) = (body.inverse_mass(), hit.point.relative_to(body.center).cross(way));
        let response = way.dot(inverse_mass.linear * way) + lever.dot(inverse_mass.angular * lever);
        let lag = velocity.dot(way) - body.velocity_at(hit.point).dot(way).at_least(0.0);
        let impulse = (lag * response.recip_or_zero()).within(0.0, def.push_force * dt);
        self.add_wrench(index, way * impulse, lever * impulse, true);
        Ok(())
    }
}
