//! Moves characters: on many threads where they are alone, and otherwise in order.

use crate::base::error::{Result, check};
use crate::base::id::CharacterId;
use crate::base::math::Aabb;
use crate::base::parallel::first_n;
use crate::base::simd::{StandardFloats, with_lanes};
use crate::systems::character::{Character, CharacterMove, CharacterState};
use crate::world::World;

/// Characters in one task.
const CHUNK: usize = 8;

/// A move worked out ahead on another thread, with the box in which no other character may come for it to hold.
pub(in crate::world) type PlannedMove = Option<(Character, Aabb)>;

impl World {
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
}
