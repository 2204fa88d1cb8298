//! Finding the ground, staying on it, and stepping up.

use super::mover::{CharacterMover, MoveProgress, Obstacle};
use super::slide::{MAX_CASTS, Surfaces};
use crate::base::math::{Position, Vec3};
use crate::base::simd::Real;

/// In metres: a ledge that is exactly one step high is not refused for its rounding.
const STEP_ROUNDING: f64 = 1e-4;
/// A step up is taken if it gains this share of the move over staying down.
const STEP_GAIN: f64 = 0.01;

/// Ground that holds the character up.
#[derive(Clone, Copy)]
pub(super) struct GroundSupport {
    pub obstacle: Obstacle,
    pub normal: Vec3,
    /// The height, above its feet, of the top of what holds it.
    pub tread: f64,
}

impl CharacterMover<'_> {
    /// Makes its own motion in three parts: up, level and down.
    pub(super) fn travel(&self, progress: &mut MoveProgress, motion: Position) -> Option<GroundSupport> {
        let (rise, wish) = (motion.dot(self.up), self.level(motion));
        // Less than this share of the motion is the rounding of a level one.
        const LEVEL: f64 = 1e-5;
        if rise > LEVEL * motion.length() {
            self.glide(progress, self.up * rise);
            self.walk(progress, wish);
            return None;
        }
        let start = progress.clone();
        self.walk(progress, wish);
        if let Some(tread) = self.last_tread().filter(|_| self.def.step_height > 0.0)
            && let Some((stepped, footing)) = self.step_up(start, progress, wish, tread)
        {
            *progress = stepped;
            return Some(footing);
        }
        self.come_down(progress, (-rise).at_least(0.0), wish.length())
    }

    /// Tries the walk again one step higher. `low` is where it got to without that.
    fn step_up(
        &self,
        mut high: MoveProgress,
        low: &MoveProgress,
        wish: Position,
        tread: f64,
    ) -> Option<(MoveProgress, GroundSupport)> {
        let (start, step) = (high.feet, f64::from(self.def.step_height));
        let needed = (low.feet - start).dot(wish) + STEP_GAIN * wish.length_squared();
        if !low.hit_side || needed >= wish.length_squared() {
            return None;
        }
        self.advance(&mut high, self.up * (tread + step));
        self.walk(&mut high, wish);
        if (high.feet - start).dot(wish) <= needed {
            return None;
        }
        let drop = (high.feet - start).dot(self.up) + f64::from(self.def.snap_distance);
        let (obstacle, _) = self.advance(&mut high, self.up * -drop)?;
        let footing = self.footing(high.feet, &obstacle)?;
        let climbed = (high.feet - start).dot(self.up) + footing.tread - tread;
        (climbed <= step + STEP_ROUNDING).then_some((high, footing))
    }

    /// Falls by `fall`. If it was on the ground, it also follows that down, as far as a walk of `walked` may need.
    fn come_down(&self, progress: &mut MoveProgress, fall: f64, walked: f64) -> Option<GroundSupport> {
        let skin = f64::from(self.def.skin_width);
        let steepest = ((1.0 - self.least_rise * self.least_rise).sqrt() / self.least_rise).at_most(2.0);
        let follows = self.last_tread().is_some() && self.def.snap_distance > 0.0;
        let reach = if follows { f64::from(self.def.snap_distance) + walked * steepest } else { 0.5 * skin };
        let mut snapped = progress.clone();
        if let Some(footing) = self.descend(&mut snapped, fall + reach)
            && self.level(snapped.feet - progress.feet).length() <= fall + walked + skin
        {
            *progress = snapped;
            return Some(footing);
        }
        self.descend(progress, fall)
    }

    /// Goes down by `distance`, sliding off what is too steep, until something holds it.
    pub(super) fn descend(&self, progress: &mut MoveProgress, distance: f64) -> Option<GroundSupport> {
        let (mut wish, mut surfaces) = (self.up * -distance, Surfaces::default());
        for _ in 0..MAX_CASTS {
            let (obstacle, left) = self.advance(progress, surfaces.allow(wish))?;
            if let Some(footing) = self.footing(progress.feet, &obstacle) {
                return Some(footing);
            }
            surfaces.add(obstacle.touch.normal.to_f64());
            // Steep sides that meet in a gentle crease, or in a pit, hold it as well as a floor does.
            let way = surfaces.allow(-self.up);
            if way.length_squared() <= 1.0 - self.least_rise * self.least_rise && surfaces.count() > 1 {
                return Some(GroundSupport { obstacle, normal: self.def.up, tread: 0.0 });
            }
            wish *= left;
        }
        None
    }

    /// How something that was met on the way down holds it, if it does.
    fn footing(&self, feet: Position, obstacle: &Obstacle) -> Option<GroundSupport> {
        let step = f64::from(self.def.step_height) + STEP_ROUNDING;
        let tread_of = |obstacle: &Obstacle| (obstacle.touch.point - feet).dot(self.up).at_least(0.0);
        let held = |by: &Obstacle| {
            let (normal, face_normal, tread) = (by.touch.normal, by.touch.face_normal, tread_of(by));
            // On the edge of a stair the contact is steep, but the face is not.
            let holds = self.is_gentle(normal) || (self.is_gentle(face_normal) && tread <= step);
            let normal = if self.is_gentle(face_normal) { face_normal } else { normal };
            holds.then_some(GroundSupport { obstacle: *obstacle, normal, tread })
        };
        held(obstacle).or_else(|| {
            // A bevel or a log is steep where the capsule meets it. It holds if its top is within a step.
            let inward = self.level(-obstacle.touch.normal.to_f64()).normalized();
            let above = feet + inward * f64::from(self.def.radius + self.def.skin_width) + self.up * step;
            let top = (tread_of(obstacle) <= step).then(|| self.cast(above, -self.up, step))??;
            held(&top).filter(|footing| top.touch.distance > 0.0 && footing.tread <= step)
        })
    }

    fn is_gentle(&self, normal: Vec3) -> bool {
        normal.to_f64().dot(self.up) >= self.least_rise
    }
}
