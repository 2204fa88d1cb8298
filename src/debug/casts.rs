//! Draws recent casts, characters and rigs.

use super::draw::DrawnView;
use super::drawing::Color;
use super::palette;
use crate::base::error::{Result, check};
use crate::base::math::{Aabb, Transform, Vec3};
use crate::base::simd::Real;
use crate::query::{CastLog, CastShape, LoggedCast};
use crate::systems::rig::RigMode;
use crate::world::World;

const MAX_KEPT_CASTS: usize = 1 << 20;
/// In metres at a length scale of one: how much of a cast that hits nothing is drawn.
const LONGEST_MISS: f32 = 100.0;
/// A velocity is drawn as the way covered in this many seconds.
const VELOCITY_TIME: f32 = 0.25;

impl World {
    /// Has the world remember its last `count` casts for [`DrawLayers::CASTS`](crate::DrawLayers::CASTS), which shows
    /// those made since the step before last. With 0, the default, it keeps none. Casts take a lock while it keeps any.
    pub fn keep_casts(&mut self, count: usize) -> Result<()> {
        check::count("count", count, MAX_KEPT_CASTS)?;
        self.cast_log = (count > 0).then(|| CastLog::new(count)).transpose()?;
        Ok(())
    }
}

impl DrawnView<'_> {
    pub(super) fn casts(&mut self) {
        let World { cast_log: Some(log), stats, .. } = self.world else { return };
        log.casts().iter().filter(|cast| cast.steps + 1 >= stats.steps).for_each(|cast| self.cast(cast));
    }

    fn cast(&mut self, cast: &LoggedCast) {
        let color = if cast.nearest.is_some() { palette::CAST_HIT } else { palette::CAST_MISS };
        let travel = cast.direction * cast.nearest.unwrap_or(cast.max_distance.at_most(LONGEST_MISS * self.unit));
        let start = self.pen.frame(&cast.pose);
        self.pen.ray(start.translation, travel, color);
        for frame in [start, Transform::new(start.translation + travel, start.rotation)] {
            self.cast_shape(&cast.shape, &frame, color);
        }
        if let Some(hit) = cast.blocker {
            self.touch(self.pen.point(hit.point), hit.normal, palette::CONTACT_TOUCHING);
        }
    }

    fn cast_shape(&mut self, shape: &CastShape, frame: &Transform, color: Color) {
        match *shape {
            CastShape::Round { radius: 0.0, half_height: 0.0 } => {}
            CastShape::Round { radius, half_height } => self.pen.round_outline(frame, radius, half_height, true, color),
            CastShape::Convex(ref shape) => self.pen.outline(shape, frame, color),
            CastShape::Cuboid(half_extents) => {
                for [from, to] in super::pen::edges(Aabb::around(Vec3::ZERO, half_extents)).map(|(_, edge)| edge) {
                    self.pen.line(frame.apply(from), frame.apply(to), color);
                }
            }
        }
    }

    /// The skeleton that each powered rig is driven toward.
    pub(super) fn rigs(&mut self) {
        for (_, rig) in self.world.rigs.iter().filter(|(_, rig)| rig.drive.mode == RigMode::Powered) {
            let target = |view: &Self, bone: usize| view.pen.point(rig.animation[bone].targets[1].position);
            for (index, bone) in rig.bones.iter().enumerate() {
                if let Some(parent) = bone.parent {
                    self.pen.line(target(self, parent as usize), target(self, index), palette::CHARACTER);
                }
            }
        }
    }

    /// Each capsule with its skin, its velocity, its ground, and what its last move hit.
    pub(super) fn characters(&mut self) {
        for (_, character) in self.world.characters.iter() {
            let (def, state) = (&character.def, self.world.state_of_character(character));
            let feet = self.pen.point(state.position);
            let center = Transform::new(feet + def.up * def.center_height(), def.pose().rotation);
            self.pen.round_outline(&center, def.radius + def.skin_width, def.half_height(), true, palette::CHARACTER);
            self.pen.ray(center.translation, state.velocity * VELOCITY_TIME, palette::IMPULSE);
            if let Some(ground) = state.ground {
                self.touch(self.pen.point(ground.point), ground.normal, palette::CAST_HIT);
            }
            for hit in &character.hits {
                self.touch(self.pen.point(hit.point), hit.normal, palette::CONTACT_TOUCHING);
            }
        }
    }
}
