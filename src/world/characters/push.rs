//! Applies a character's move, with what it does to the bodies that it meets.

use crate::base::error::Result;
use crate::base::math::{Pose, Vec3};
use crate::base::simd::Real;
use crate::query::Hit;
use crate::state::body::BodyState;
use crate::systems::character::{Character, CharacterDef, CharacterMove};
use crate::world::World;

/// A character weighs on a body as no more than this many of its own mass, so that a pebble is not shot out.
const MAX_LOAD: f32 = 20.0;

impl World {
    pub(super) fn apply_move(&mut self, order: &CharacterMove, next: Character, dt: f32) -> Result<()> {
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
