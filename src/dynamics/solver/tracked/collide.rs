//! Finds a tracked pair's manifolds.
//!
//! A pair that *leaps* could cross its margin and sink deep before it is next collided. It gets no points for merely
//! being near, since their plane would deflect a near miss. It is swept instead, and collided where it will first
//! touch.

use super::due::{closing, travel};
use super::{CHUNK, Moment, TrackedPair};
use crate::base::math::{Pose, Vec3};
use crate::base::memory::footprint;
use crate::base::parallel::Window;
use crate::base::simd::{Lanes, Real, prefetch, with_lanes};
use crate::collision::narrow::{Collisions, Manifold, PairCache, ShapePair};
use crate::dynamics::solver::Tuning;
use crate::dynamics::solver::records::{Motion, Quantity};
use crate::dynamics::tolerances::SAME_MANIFOLD_COSINE;
use crate::state::body::Sway;
use crate::state::collider::Collider;
use crate::state::contact::{CachedManifold, FastPair, cache_manifold, course_of, pair_at, predecessor, thickness_of};
use crate::state::toi::{Approach, MovingCollider, SweepSegment};
use crate::state::tolerances::BLOW_GAIN;
use smallvec::SmallVec;

impl<'a> Moment<'a> {
    #[inline(always)]
    fn read(&self, pair: &TrackedPair, quantity: Quantity) -> [Motion<f32>; 2] {
        [self.records.read(pair.slots[0], quantity), self.records.read(pair.slots[1], quantity)]
    }

    #[inline(always)]
    fn prefetch<'p>(&self, pairs: impl Iterator<Item = &'p TrackedPair> + Clone) {
        let colliders = pairs.flat_map(|pair| pair.fast.colliders).map(|collider| &self.problem.colliders[collider]);
        for collider in colliders.clone() {
            prefetch(collider);
            prefetch(&raw const collider.def.transform);
            prefetch(&raw const collider.def.contact_offset);
        }
        colliders.for_each(|collider| self.problem.bodies[collider.body].prefetch_frame());
    }

    /// On segments that begin now.
    #[inline(always)]
    pub(super) fn movers(&self, pair: &TrackedPair) -> [MovingCollider<'a>; 2] {
        [self.mover(pair, 0), self.mover(pair, 1)]
    }

    #[inline(always)]
    fn mover(&self, pair: &TrackedPair, side: usize) -> MovingCollider<'a> {
        let collider = &self.problem.colliders[pair.fast.colliders[side]];
        let (body, attitude) = (&self.problem.bodies[collider.body], self.attitudes.of(pair.slots[side]));
        let Motion { linear, angular } = self.records.read(pair.slots[side], Quantity::Velocity);
        let (center, rotation) = (body.center.offset(attitude.shift), attitude.turn * body.pose().rotation);
        MovingCollider { collider, body, segment: SweepSegment { time: 0.0, center, rotation, linear, angular } }
    }
}

impl TrackedPair {
    /// How far it will travel before it is next looked at.
    #[inline(always)]
    fn coming(&self, moment: &Moment) -> f32 {
        travel(&self.fast.sways, moment.read(self, Quantity::Velocity)) * moment.horizon
    }

    /// Whether it may have lost its clearance by then.
    #[inline(always)]
    fn may_close(&self, near: &CollidingPair, moment: &Moment) -> bool {
        let (clearance, tuning) = (&self.fast.clearance, moment.context.tuning);
        let speed = closing(&self.fast.sways, clearance, moment.read(self, Quantity::Velocity));
        speed.at_least(0.0) * moment.horizon + tuning.slop >= clearance.distance
            && with_lanes!(tuning.backend, F => near.gap_after::<F>(moment.horizon, clearance.normal))
                .is_none_or(|gap| gap.at_most(clearance.distance) <= 0.0)
    }

    fn note_turning(
        &mut self,
        old: &[CachedManifold],
        new: &[CachedManifold],
        movers: &[MovingCollider; 2],
        time: f32,
    ) {
        let (velocity, present) = (movers[1].segment.linear - movers[0].segment.linear, &old[..self.present]);
        let thickness = thickness_of([movers[0].body, movers[1].body]);
        let turning = |manifold: &CachedManifold| {
            Some(manifold.turning_from(present[predecessor(present, manifold)?].face.normal, velocity, time, thickness))
        };
        let measured = new.iter().filter_map(turning).fold(0.0, f32::at_least);
        let is_loaded = old.iter().any(|manifold| manifold.force() + manifold.impulse() > 0.0);
        self.turning = CachedManifold::smoothed_turning(self.turning, measured.masked(is_loaded), time);
    }
}

pub(super) fn pair_of<'a>([a, b]: [&MovingCollider<'a>; 2], length_scale: f32) -> ShapePair<'a> {
    pair_at([a.collider, b.collider], [&a.pose(), &b.pose()], length_scale)
}

/// What a chunk of pairs has come to.
#[derive(Default)]
pub(super) struct TrackedChunk {
    pub manifolds: Vec<CachedManifold>,
    /// How many of them each pair has.
    pub counts: Vec<usize>,
    pub spent: Vec<(usize, CachedManifold)>,
}

footprint!(TrackedChunk { manifolds, counts, spent });

#[derive(Default)]
pub(super) struct TrackedCollider {
    collisions: Collisions,
    ahead: Collisions,
    /// The places of one pair's old manifolds that have no successor yet.
    unmatched: Vec<usize>,
}

footprint!(TrackedCollider { collisions, ahead, unmatched });

/// A pair that is being collided.
struct CollidingPair<'a> {
    movers: [MovingCollider<'a>; 2],
    poses: [Pose; 2],
    /// Within which its points count, before it was widened.
    margin: f32,
    /// See [`TrackedPair::coming`].
    coming: f32,
    leaps: bool,
}

impl CollidingPair<'_> {
    #[inline(always)]
    fn colliders(&self) -> [&Collider; 2] {
        [self.movers[0].collider, self.movers[1].collider]
    }

    /// A bound on the gap between convex shapes along `normal` after `time`. If there was one before, there has been all
    /// along, since it is the least of some straight lines, less what their arcs can stray by.
    #[inline(always)]
    fn gap_after<F: Lanes>(&self, time: f32, normal: Vec3) -> Option<f32> {
        let [a, b] = [self.movers[0].segment, self.movers[1].segment];
        let mut gap = normal.dot(b.center.relative_to(a.center) + (b.linear - a.linear) * time);
        for (side, outward) in [normal, -normal].into_iter().enumerate() {
            let (MovingCollider { collider, body, segment }, pose) = (&self.movers[side], &self.poses[side]);
            let (convex, turn) = (collider.shape().as_convex()?, segment.angular * time);
            let lever = outward + outward.cross(turn);
            let own = pose.rotation.unrotate(lever);
            gap -= convex.core_support::<F>(own).dot(own) + lever.dot(pose.position.relative_to(segment.center));
            gap -= convex.radius() + body.extent.swing * (0.5 * turn.length_squared() + 8.0 * f32::EPSILON);
        }
        Some(gap)
    }

    /// Has a manifold's levers go as the bodies' outlines turn in `time`.
    fn turn_levers(&self, manifold: &mut CachedManifold, sways: &[Sway; 2], time: f32) {
        let turn = |side: usize| sways[side].seen(self.movers[side].segment.outline(self.movers[side].body).angular);
        let radii = self.colliders().map(|collider| collider.shape().as_convex().map_or(0.0, |convex| convex.radius()));
        manifold.turn_levers([turn(0) * time, turn(1) * time], radii);
    }

    /// A leaping pair keeps only the manifolds that touch.
    #[inline(always)]
    fn keeps(&self, manifold: &CachedManifold, force: f32, tuning: &Tuning) -> bool {
        force > 0.0 || !self.leaps || manifold.least_separation() < tuning.slop
    }
}

impl TrackedCollider {
    pub fn collide(
        &mut self,
        own: &[u32],
        mut pairs: Window<TrackedPair>,
        manifolds: &[CachedManifold],
        moment: &Moment,
        found: &mut TrackedChunk,
    ) {
        let (mut near, mut shapes) = (SmallVec::<[CollidingPair; CHUNK]>::new(), SmallVec::<[ShapePair; CHUNK]>::new());
        let tuning = moment.context.tuning;
        moment.prefetch(own.iter().map(|&index| &pairs[index]));
        for &index in own {
            let pair = &pairs[index];
            let (movers @ [a, b], coming) = (moment.movers(pair), pair.coming(moment));
            let (colliders, poses) = ([a.collider, b.collider], [a.pose(), b.pose()]);
            let shape = pair_at(colliders, poses.each_ref(), tuning.length_scale);
            let leaps = coming > pair.fast.leap;
            near.push(CollidingPair { movers, poses, margin: shape.margin, coming, leaps });
            if moment.time > 0.0 {
                let may_touch = leaps || !pair.manifolds.is_empty();
                let widening =
                    (BLOW_GAIN * coming).at_least(pair.fast.stride).masked(may_touch && pair.fast.are_convex);
                let foresight = (coming * (tuning.dt - moment.time) / moment.horizon).masked(pair.manifolds.is_empty());
                let velocities = movers.map(|mover| [mover.segment.linear, mover.segment.angular]);
                let course = course_of(colliders, [a.body, b.body], velocities, tuning.dt - moment.time);
                shapes.push(ShapePair {
                    margin: shape.margin + widening,
                    foresight,
                    course,
                    cache: pair.fast.cache,
                    ..shape
                });
            }
        }
        self.collisions.collide(tuning.backend, &mut shapes);

        found.manifolds.clear();
        found.counts.clear();
        for (place, (&index, near)) in own.iter().zip(&near).enumerate() {
            let (pair, first) = (&mut pairs[index], found.manifolds.len());
            let (old, was_present, age) = (&manifolds[pair.manifolds.clone()], pair.present, moment.time - pair.time);
            self.unmatched.clear();
            if moment.time > 0.0 {
                self.unmatched.extend((0..old.len()).filter(|&place| old[place].count() > 0));
                (pair.fast.cache, pair.fast.clearance) =
                    (shapes[place].cache, self.collisions.within(place, near.margin).1);
                self.add_present(place, near, old, tuning, &mut found.manifolds);
                if !near.movers[1].collider.shape().is_convex() {
                    pair.note_turning(old, &found.manifolds[first..], &near.movers, age);
                }
                pair.time = moment.time;
                pair.fast.sways = [0, 1].map(|side| {
                    near.movers[side].body.pace().sway().turned(moment.attitudes.of(pair.slots[side]).turn)
                });
            } else {
                found.manifolds.extend(old.iter().filter(|manifold| near.keeps(manifold, manifold.force(), tuning)));
            }
            pair.present = found.manifolds.len() - first;
            for manifold in old[..was_present].iter().chain(&found.manifolds[first..]) {
                pair.depth = pair.depth.at_least(-manifold.least_separation());
            }
            let may_meet = match pair.present {
                0 => !old.is_empty() || pair.may_close(near, moment),
                _ => !pair.fast.are_convex,
            };
            if near.leaps && may_meet {
                self.add_ahead((near, &pair.fast), moment, (&mut found.manifolds, first));
            }
            for &place in &self.unmatched {
                let mut manifold = old[place];
                if place >= was_present && manifold.force() > 0.0 {
                    // It lay ahead, and has brought the bodies to its plane. It has yet to stop them, though they have
                    // slid on past its edge.
                    near.turn_levers(&mut manifold, &pair.fast.sways, age);
                    found.manifolds.insert(first + pair.present, manifold);
                    pair.present += 1;
                } else {
                    found.spent.extend(retired(manifold, pair, moment).map(|spent| (index as usize, spent)));
                }
            }
            found.counts.push(found.manifolds.len() - first);
            pair.renew_lease(found.manifolds.len() - first, moment.read(pair, Quantity::Displacement));
        }
    }

    fn add_present(
        &mut self,
        place: usize,
        near: &CollidingPair,
        old: &[CachedManifold],
        tuning: &Tuning,
        manifolds: &mut Vec<CachedManifold>,
    ) {
        let centers = [near.movers[0].segment.center, near.movers[1].segment.center];
        for raw in self.collisions.within(place, near.margin).0 {
            manifolds.push(cache_manifold(raw, near.colliders(), near.poses.each_ref(), centers, tuning.length_scale));
            let Some(manifold) = manifolds.last_mut() else { continue };
            let predecessor = predecessor(self.unmatched.iter().map(|&place| &old[place]), manifold);
            if !near.keeps(
                manifold,
                predecessor.map_or(0.0, |predecessor| old[self.unmatched[predecessor]].force()),
                tuning,
            ) {
                manifolds.pop();
            } else if let Some(predecessor) = predecessor {
                manifold.succeed(&old[self.unmatched.swap_remove(predecessor)]);
            }
        }
    }

    /// Adds the manifolds of the place where the pair will first touch, with the separations that bring it there.
    fn add_ahead(
        &mut self,
        (near, fast): (&CollidingPair, &FastPair),
        moment: &Moment,
        (manifolds, first): (&mut Vec<CachedManifold>, usize),
    ) {
        let tuning = moment.context.tuning;
        let approach = Approach::between(tuning.backend, near.movers, moment.horizon, tuning.slop);
        let Some(touch) = approach.first_touch() else { return };
        let movers = near.movers.map(|mover| MovingCollider { segment: mover.segment.at(touch.time), ..mover });
        let margin = near.margin + (BLOW_GAIN * near.coming).masked(fast.are_convex);
        self.ahead.collide(
            tuning.backend,
            &mut [ShapePair { margin, cache: PairCache::Empty, ..pair_of(movers.each_ref(), tuning.length_scale) }],
        );
        let (own, present) = ([approach.manifold_of(&touch, &movers)], first..manifolds.len());
        let raws = if self.ahead.manifolds(0).is_empty() { &own } else { self.ahead.manifolds(0) };
        for raw in raws {
            let mut manifold = manifold_at(raw, &movers, tuning);
            near.turn_levers(&mut manifold, &fast.sways, -touch.time);
            let ([a, b], face) = (movers.map(|mover| mover.segment), manifold.face);
            for point in &mut manifold.points[..raw.count.into()] {
                let first = a.linear + a.angular.cross(point.anchor);
                let speed = face.normal.dot(b.linear + b.angular.cross(point.anchor - face.offset) - first);
                // A point that is leaving then was not inside before.
                point.separation -= speed.at_most(0.0) * touch.time;
            }
            let repeats = |other: &CachedManifold| {
                // A plate that has touched with one corner may be about to slap down on the same triangle.
                let has = |id: u32| other.points().iter().any(|point| point.id == id);
                other.face.normal.dot(face.normal) > SAME_MANIFOLD_COSINE
                    && other.tally.parts == manifold.tally.parts
                    && manifold.points().iter().all(|point| has(point.id))
            };
            if !manifolds[present.clone()].iter().any(repeats) {
                manifolds.push(manifold);
            }
        }
    }
}

/// What is left to report of an old manifold that has no successor.
fn retired(mut manifold: CachedManifold, pair: &TrackedPair, moment: &Moment) -> Option<CachedManifold> {
    // The passes count a substep's impulse as they relax it, which comes next.
    manifold.spend(moment.context.h.masked(!moment.context.is_direct));
    (manifold.impulse() > 0.0).then(|| manifold.shifted(moment.attitudes.of(pair.slots[0]).shift))
}

#[inline]
fn manifold_at(raw: &Manifold, [a, b]: &[MovingCollider; 2], tuning: &Tuning) -> CachedManifold {
    cache_manifold(
        raw,
        [a.collider, b.collider],
        [&a.pose(), &b.pose()],
        [a.segment.center, b.segment.center],
        tuning.length_scale,
    )
}
