//! Finding the ground, staying on it, and stepping up.

use super::Stance;
use super::mover::{CharacterMover, MoveProgress, Obstacle};
use super::slide::{MAX_CASTS, Surfaces};
use crate::base::math::{Position, Vec3};
use crate::base::simd::Real;
use crate::collision::narrow::shape_query::QueryTouch;

/// In metres: a ledge that is exactly one step high is not refused for its rounding.
const STEP_ROUNDING: f64 = 1e-4;
/// A step up is taken if it wins back this share of what staying down has lost.
const STEP_GAIN: f64 = 0.01;
/// Less than this share of a walk is the rounding of one that lost nothing.
const LEAST_LOSS: f64 = 1e-3;

/// Ground that holds the character up.
#[derive(Clone, Copy)]
pub(super) struct GroundSupport {
    pub obstacle: Obstacle,
    pub normal: Vec3,
    /// The height, above its feet, of the top of what holds it.
    pub tread: f64,
}

impl CharacterMover<'_> {
    /// Makes a motion in three parts: up, level and down. One that `is_climbing` through the air, by this motion or
    /// by another, does not reach for the ground.
    pub(super) fn travel(
        &self,
        progress: &mut MoveProgress,
        motion: Position,
        is_climbing: bool,
    ) -> Option<GroundSupport> {
        let (rise, wish) = (motion.dot(self.up), self.level(motion));
        // Less than this share of the motion is the rounding of a level one.
        const LEVEL: f64 = 1e-5;
        if rise > LEVEL * motion.length() {
            self.glide(progress, self.up * rise);
            self.walk(progress, wish);
            return None;
        }
        let (start, met, hit_side) = (progress.feet, progress.obstacles.len(), progress.hit_side);
        self.walk(progress, wish);
        let before =
            || MoveProgress { hit_side, obstacles: progress.obstacles[..met].into(), ..MoveProgress::at(start) };
        if let Some(tread) = self.last_tread().filter(|_| self.def.step_height > 0.0 && progress.hit_side)
            && let Some((stepped, footing)) = self.step_up(before(), progress, wish, tread)
        {
            *progress = stepped;
            return Some(footing);
        }
        if is_climbing && self.last_tread().is_none() {
            return self.descend(progress, (-rise).at_least(0.0));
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
        let lost = wish - self.level(low.feet - start);
        if lost.length() <= LEAST_LOSS * wish.length() {
            return None;
        }
        self.advance(&mut high, self.up * (tread + step));
        self.walk(&mut high, wish);
        if (high.feet - low.feet).dot(lost) <= STEP_GAIN * lost.length_squared() {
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
        let (feet, met) = (progress.feet, progress.obstacles.len());
        if let Some(footing) = self.descend(progress, fall + reach)
            && self.level(progress.feet - feet).length() <= fall + walked + skin
        {
            return Some(footing);
        }
        progress.feet = feet;
        progress.obstacles.truncate(met);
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

    /// Whether it rides up over a point that its round foot meets gently. The edge of a ledge is no slope, however
    /// gently it is met.
    pub(super) fn can_mount(&self, touch: &QueryTouch) -> bool {
        let is_low = |Stance { ground, .. }: Stance| {
            let height = ground.normal.to_f64().dot(touch.point - ground.point);
            height <= f64::from(self.def.step_height) + STEP_ROUNDING
        };
        self.is_gentle(touch.face_normal) || self.character.stance.is_none_or(is_low)
    }

    /// The normal with which something stops it while it is on the ground, unless it would walk over that.
    pub(super) fn as_wall(&self, feet: Position, touch: &QueryTouch) -> Option<Vec3> {
        let (normal, height) = (touch.normal.to_f64(), (touch.point - feet).dot(self.up));
        let is_step = height <= f64::from(self.def.step_height)
            && (touch.normal != touch.face_normal || self.is_gentle(touch.face_normal));
        if self.is_ceiling(normal.dot(self.up)) {
            return Some(touch.normal);
        }
        (!is_step && !self.is_gentle(touch.normal)).then(|| self.level(normal).normalized().to_f32())
    }

    pub(super) fn is_gentle(&self, normal: Vec3) -> bool {
        normal.to_f64().dot(self.up) >= self.least_rise
    }
}
