//! Keeps the origin of the broad phase among the bodies. Boxes are floats: 1e8 m from it they are 8 m coarse, and
//! each body of a crowd would be paired with hundreds.

use crate::base::error::{Result, check};
use crate::base::id::BitSet;
use crate::base::math::Position;
use crate::base::simd::Real;
use crate::world::World;
use smallvec::SmallVec;

/// Times the length scale. Floats resolve 4 mm at this distance, which is a tenth of a box's margin.
const FAR: f64 = 32768.0;
const SAMPLES: usize = 16;
/// Coarse boxes soon cost more than moving the origin does, if one collider in this many is awake.
const AWAKE_SHARE: usize = 256;

impl World {
    pub(super) fn follow_with_origin(&mut self) -> Result<()> {
        let (awake, all) = (self.colliders.awake.count(), self.colliders.items.len());
        // A few strays are not worth following.
        let crowd = match awake >= SAMPLES && awake * AWAKE_SHARE >= all {
            true => self.sample(&self.colliders.awake, awake),
            false => self.sample(self.colliders.items.live(), all),
        };
        let (old, far) = (self.broad.origin(), FAR * f64::from(self.settings.length_scale));
        let distance = |a: Position, b: Position| (a - b).abs().greatest();
        if crowd.iter().all(|&place| distance(place, old) <= far) {
            return Ok(());
        }
        let median = |axis: usize| {
            let mut values: SmallVec<[f64; SAMPLES]> = crowd.iter().map(|place| place[axis]).collect();
            *values.select_nth_unstable_by(crowd.len() / 2, f64::total_cmp).1
        };
        let new = Position::new(median(0), median(1), median(2));
        // Between two like crowds it must not go to and fro.
        let gainers = crowd.iter().filter(|&&place| distance(place, old) > far.at_least(4.0 * distance(place, new)));
        if 3 * gainers.count() > 2 * crowd.len() {
            check::room(self.rebuilding_bytes())?;
            self.move_origin(new);
        }
        Ok(())
    }

    /// Where some of their bodies are.
    fn sample(&self, colliders: &BitSet, count: usize) -> SmallVec<[Position; SAMPLES]> {
        let some = colliders.step_by(count.div_ceil(SAMPLES).max(1));
        some.map(|index| self.bodies[self.colliders[index].body].pose().position).collect()
    }

    fn move_origin(&mut self, origin: Position) {
        self.broad.set_origin(origin);
        let (room, bodies) = (self.room(), &self.bodies);
        let enabled = self.colliders.items.iter().filter(|(_, collider)| bodies[collider.body].def.enabled);
        let boxes: Vec<_> = enabled.map(|(index, it)| (index, room.bounds(it, &bodies[it.body]))).collect();
        self.broad.update_many(&boxes);
        self.broad.optimize();
    }
}
