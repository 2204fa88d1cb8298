//! Collide and slide: go until something is hit, drop the part of the motion that leads into it, and go on.

use super::mover::{CharacterMover, MoveProgress, Obstacle};
use crate::base::math::Position;
use crate::base::simd::Real;
use smallvec::SmallVec;

/// The most casts in one slide. A corner takes three.
pub(super) const MAX_CASTS: usize = 6;
/// The sine by which a slide leads away from a surface, so that a curved one is not hit again at once.
const LIFT_OFF: f64 = 5e-5;
/// Normals with a greater cosine belong to one surface.
const SAME_SURFACE: f64 = 0.9999;
/// The share of a motion that is too little to go on with.
const SPENT: f64 = 1e-3;
/// In metres: no shorter motion is made. A double resolves this at the edge of the world.
const LEAST_MOTION: f64 = 1e-7;

/// The normals of the surfaces that it is up against.
#[derive(Default)]
pub(super) struct Surfaces(SmallVec<[Position; MAX_CASTS]>);

impl Surfaces {
    pub fn add(&mut self, normal: Position) {
        self.0.retain(|other| other.dot(normal) < SAME_SURFACE);
        self.0.push(normal);
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// The motion nearest to `wish` that leads into none of them: along a surface, along a crease, or none.
    pub fn allow(&self, wish: Position) -> Position {
        let slack = SPENT * LIFT_OFF * wish.length();
        let is_free = |motion: &Position| self.0.iter().all(|normal| normal.dot(*motion) >= -slack);
        let along = |&normal: &Position| wish - normal * (normal.dot(wish).at_most(0.0) * (1.0 + LIFT_OFF));
        let creases = self.0.iter().enumerate().flat_map(|(i, &a)| {
            self.0[..i].iter().map(move |&b| {
                let line = a.cross(b).normalized();
                line * line.dot(wish) + (a + b) * (LIFT_OFF * line.dot(wish).abs())
            })
        });
        let free = [wish].into_iter().chain(self.0.iter().map(along)).chain(creases).filter(is_free);
        let nearer = |a: Position, b: Position| if b.dot(wish) > a.dot(wish) { b } else { a };
        free.reduce(nearer).filter(|motion| motion.length() > SPENT * wish.length()).unwrap_or(Position::ORIGIN)
    }
}

impl CharacterMover<'_> {
    /// Goes as far along `motion` as it can. If something stops it, returns that and the share of the motion left.
    pub(super) fn advance(&self, progress: &mut MoveProgress, motion: Position) -> Option<(Obstacle, f64)> {
        let length = motion.length();
        if length < LEAST_MOTION {
            return None;
        }
        let direction = motion * (1.0 / length);
        let obstacle = self.cast(progress.feet, direction, length);
        progress.feet += direction * obstacle.map_or(length, |obstacle| obstacle.touch.distance);
        obstacle
            .inspect(|obstacle| progress.note(obstacle))
            .map(|obstacle| (obstacle, 1.0 - obstacle.touch.distance / length))
    }

    /// Slides along whatever it meets.
    pub(super) fn glide(&self, progress: &mut MoveProgress, mut wish: Position) {
        let (mut surfaces, rises) = (Surfaces::default(), wish.dot(self.up) > 0.0);
        for _ in 0..MAX_CASTS {
            let Some((obstacle, left)) = self.advance(progress, surfaces.allow(wish)) else { return };
            let normal = obstacle.touch.normal.to_f64();
            self.flag(progress, &obstacle);
            surfaces.add(normal);
            // Steep sides that meet overhead stop it as well as a ceiling does.
            if rises
                && surfaces.count() > 1
                && self.is_ceiling(-(1.0 - surfaces.allow(self.up).length_squared()).at_least(0.0).sqrt())
            {
                progress.ceiling = Some(obstacle.collider);
            }
            wish *= left;
        }
    }

    /// Moves by a level `wish`. Gentle ground lifts it without slowing it, and anything steeper is an upright wall.
    pub(super) fn walk(&self, progress: &mut MoveProgress, mut wish: Position) {
        // Rise for each metre of level motion.
        let (mut slope, mut walls) = (Position::ORIGIN, Surfaces::default());
        for _ in 0..MAX_CASTS {
            let level = walls.allow(wish);
            let motion = level + self.up * (slope.dot(level) * (1.0 + LIFT_OFF)).at_least(0.0);
            let Some((obstacle, left)) = self.advance(progress, motion) else { return };
            let normal = obstacle.touch.normal.to_f64();
            let (rise, outward) = (normal.dot(self.up), self.level(normal));
            if rise >= self.least_rise && self.can_mount(&obstacle.touch) {
                slope = outward * (-1.0 / rise);
            } else {
                self.flag(progress, &obstacle);
                progress.hit_side |= rise > 0.0;
                // Under an overhang, climbing closes the gap as well.
                let climbing = slope.masked(slope.dot(level) > 0.0) * rise.at_most(0.0);
                walls.add((outward + climbing).normalized());
            }
            wish *= left;
        }
    }

    /// Without its part along the up axis.
    pub(super) fn level(&self, vector: Position) -> Position {
        vector - self.up * vector.dot(self.up)
    }

    /// Whether a surface whose normal rises by this much is overhead.
    pub(super) fn is_ceiling(&self, rise: f64) -> bool {
        rise <= -core::f64::consts::FRAC_1_SQRT_2
    }

    fn flag(&self, progress: &mut MoveProgress, obstacle: &Obstacle) {
        let rise = obstacle.touch.normal.to_f64().dot(self.up);
        if self.is_ceiling(rise) {
            progress.ceiling = Some(obstacle.collider);
        }
        progress.hit_side |= !self.is_ceiling(rise) && rise < self.least_rise;
    }
}
