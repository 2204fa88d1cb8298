//! Parts characters that overlap, as those that are spawned in one place do.

use super::mover::{CharacterMover, MoveProgress, Obstacles};
use crate::base::math::Position;
use crate::base::simd::{Real, with_lanes};
use crate::collision::broad::BoxClass;
use crate::collision::narrow::shape_query::{QueryTouch, ShapeQuery};
use smallvec::SmallVec;

/// With this many deep in it, a character is in a *crush*. It looks no further, and passes through them all.
const CRUSH: usize = 4;
/// In radii: what counts as deep.
const DEEP: f64 = 0.5;
/// The sine within which one is straight over another, and has no side to leave by.
const STACKED: f64 = 0.1;
/// In radii a second.
const PARTING_SPEED: f64 = 10.0;

impl CharacterMover<'_> {
    /// The other characters within `reach` of its skin, by rising index. In a crush there are too many to list.
    pub(super) fn neighbors(&self, shape_query: &ShapeQuery, reach: f64) -> Option<SmallVec<[(u32, QueryTouch); 4]>> {
        let (mut found, mut deep) = (SmallVec::<[(u32, QueryTouch); 4]>::new(), 0);
        let (others, region) =
            (self.scene.broad.tree(BoxClass::Character), self.scene.region(shape_query, reach as f32));
        with_lanes!(self.scene.backend, F => others.overlap::<F>(&region, |index| {
            let other = &self.scene.colliders[index];
            let touch = self.meets(index).then(|| shape_query.first_touch(other.shape(), &other.pose, reach, |_| true));
            if let Some(touch) = touch.flatten() {
                found.push((index, touch));
                deep += usize::from(-touch.distance > DEEP * f64::from(self.def.radius));
            }
            deep < CRUSH
        }));
        found.sort_unstable_by_key(|neighbor| neighbor.0);
        (deep < CRUSH).then_some(found)
    }

    /// One look around spares most characters a search for the others with each cast.
    pub(super) fn is_in_clearing(&self, travel: f32) -> bool {
        let (region, mut is_clear) = (self.scene.region(&self.query_at(self.feet(), travel.into()), travel), true);
        with_lanes!(self.scene.backend, F => self.scene.broad.tree(BoxClass::Character).overlap::<F>(&region, |index| {
            is_clear &= index == self.character.collider;
            is_clear
        }));
        if is_clear {
            self.clearing.set(region);
        }
        is_clear
    }

    pub(super) fn part_from_others(&self, progress: &mut MoveProgress, dt: f32) {
        let overlaps = self.neighbors(&self.query_at(progress.feet, 0.0), -self.sink());
        if overlaps.is_none() {
            self.obstacles.set(Obstacles::Bodies);
        }
        if overlaps.as_ref().is_some_and(SmallVec::is_empty) || !self.def.overlap_recovery {
            return;
        }
        let reach = PARTING_SPEED * f64::from(self.def.radius * dt);
        let pushed = |sum: Position, (_, touch): &(u32, QueryTouch)| {
            let level = self.level(touch.normal.to_f64());
            let is_stacked = level.length() < STACKED;
            sum - (if is_stacked { self.own_way() } else { level }).normalized() * touch.distance
        };
        let way = match overlaps {
            Some(overlaps) => overlaps.iter().fold(Position::ORIGIN, pushed).capped(reach),
            None => self.own_way() * reach,
        };
        self.among(Obstacles::Bodies, || self.walk(progress, way));
    }

    /// A level vector of its own, no longer than 1. Those of many characters fill the disc evenly, so that a crush
    /// spreads as a gas does. They are the R₂ sequence (Roberts), in polar form.
    fn own_way(&self) -> Position {
        const STRIDES: [f64; 2] = [0.754_877_666_246_692_7, 0.569_840_290_998_053_2];
        let [turns, area] =
            STRIDES.map(|stride| (stride * f64::from(self.scene.bodies[self.character.body].character + 1)).fract());
        let ([s, t], (sine, cosine)) = (self.up.tangents(), libm::sincos(core::f64::consts::TAU * turns));
        (s * cosine + t * sine) * Real::sqrt(area)
    }
}
