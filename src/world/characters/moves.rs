//! Moves characters: on many threads where they are alone, and otherwise in order.

use crate::base::error::{Result, check};
use crate::base::math::Aabb;
use crate::base::parallel::first_n;
use crate::base::profile::zone;
use crate::base::simd::{Real, StandardFloats, with_lanes};
use crate::collision::broad::BoxClass;
use crate::query::QueryScene;
use crate::systems::character::{CharacterMove, CharacterState, MoveResult};
use crate::world::World;

/// Characters in one task.
const CHUNK: usize = 8;

/// A move worked out ahead on another thread, with the box in which no other character may come for it to hold,
/// and the count of moves that it follows.
pub(in crate::world) type PlannedMove = Option<(MoveResult, Aabb, u32)>;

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
        let (_floats, _zone) = (StandardFloats::enter(), zone!("Keel characters"));
        (0..count).try_for_each(|index| self.check_move(&order_at(index)).map_err(|error| error.at("moves", index)))?;
        if dt == 0.0 {
            return Ok(());
        }
        check::between("dt", dt, 1e-9, 10.0)?;
        let index_at = |world: &World, slot: usize| world.characters.find(order_at(slot).character).unwrap_or_default();
        (0..count).for_each(|slot| self.review_character(index_at(self, slot)));
        let mut plans = core::mem::take(&mut self.scratch.plans);
        if self.workers.threads() > 1 && count > CHUNK {
            self.workers.for_each_chunk(first_n(&mut plans, count), CHUNK, |first, plans| {
                for (slot, plan) in (first..).zip(plans) {
                    let index = index_at(self, slot);
                    *plan = Some(self.plan(index, &order_at(slot), dt)).filter(|plan| self.is_alone(index, &plan.1));
                }
            });
        }
        for slot in 0..count {
            let (index, order) = (index_at(self, slot), order_at(slot));
            self.review_character(index);
            let holds = |plan: &(MoveResult, Aabb, u32)| {
                plan.2 == self.characters[index].moves && self.is_alone(index, &plan.1)
            };
            let plan = plans.get_mut(slot).and_then(Option::take).filter(holds);
            let (result, ..) = plan.unwrap_or_else(|| self.plan(index, &order, dt));
            self.apply_move(index, &order, &result);
        }
        self.scratch.plans = plans;
        Ok(())
    }

    fn check_move(&self, order: &CharacterMove) -> Result<()> {
        self.characters.resolve(order.character)?;
        order.check()
    }

    fn plan(&self, index: u32, order: &CharacterMove, dt: f32) -> (MoveResult, Aabb, u32) {
        let mover = self.mover(index);
        (mover.run(order, self.settings.gravity.length(), dt), mover.seen(), self.characters[index].moves)
    }

    /// Whether all that a plan saw is static, and so is not changed by the moves before it.
    fn is_alone(&self, index: u32, seen: &Aabb) -> bool {
        let mut is_alone = true;
        for class in [BoxClass::Moving, BoxClass::Character] {
            with_lanes!(self.backend, F => self.broad.tree(class).overlap::<F>(seen, |collider| {
                is_alone &= collider == self.characters[index].collider;
                is_alone
            }));
        }
        is_alone
    }

    fn apply_move(&mut self, index: u32, order: &CharacterMove, result: &MoveResult) {
        self.kick_off(index, order.jump_speed);
        let scene = QueryScene::new(&self.bodies, &self.colliders, &self.broad, self.backend);
        let (character, progress) = (&mut self.characters[index], &result.progress);
        character.note_bumps(result, result.gait.wish, &scene);
        character.hits.clear();
        character.hits.extend(progress.obstacles.iter().map(|obstacle| scene.hit(obstacle.collider, &obstacle.touch)));
        (character.hit_side, character.hit_ceiling) = (progress.hit_side, progress.ceiling.is_some());
        (character.is_crushed, character.turns) = (result.is_crushed, [character.turns[1], 0.0]);
        character.moves = character.moves.wrapping_add(1);
        character.has_moved |= result.gait.own.length() > self.settings.sleep_rule().speed;
        let (body, drawn_from) = (character.body, character.around_step[0]);
        self.take_result(index, result);
        self.bodies[body].previous.position = drawn_from;
    }

    /// Gives dynamic ground the recoil of a jump. Ground that is lighter than the character takes only its speed.
    fn kick_off(&mut self, index: u32, jump_speed: f32) {
        let character = &self.characters[index];
        let Some(stance) = character.stance.filter(|it| jump_speed > 0.0 && self.bodies.is_dynamic(it.body)) else {
            return;
        };
        let (ground, down) = (&self.bodies[stance.body], -character.def.up);
        let (inverse_mass, lever) = (ground.inverse_mass(), stance.ground.point.relative_to(ground.center).cross(down));
        let response = down.dot(inverse_mass.linear * down) + lever.dot(inverse_mass.angular * lever);
        let impulse = jump_speed * character.def.mass.at_most(1.0 / response);
        self.add_wrench(stance.body, down * impulse, lever * impulse, true);
    }
}
