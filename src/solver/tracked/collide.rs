//! Finds a tracked pair's patches.
//!
//! A pair that *leaps* could cross its margin and sink deep before it is next collided. It gets no points for merely
//! being near, since their plane would deflect a near miss. It is swept instead, and collided where it will first touch.

use super::{CHUNK, TrackedPair};
use crate::collider::Collider;
use crate::contact::{Patch, are_convex, forebear, pair_at, patch_of, thickness_of};
use crate::math::Pose;
use crate::narrow::{Collisions, Manifold, Pair, PairCache};
use crate::parallel::Window;
use crate::simd::Real;
use crate::solver::attitude::Attitudes;
use crate::solver::records::{BodyRecords, Field, Motion};
use crate::solver::workspace::Stage;
use crate::solver::{Problem, Tuning};
use crate::toi::{Approach, Leg, Mover};
use smallvec::SmallVec;

/// The cosine of the angle within which a patch ahead only repeats one that is there already.
const PARALLEL: f32 = 0.999;

/// The bodies as they are at some time within the step.
pub(super) struct Moment<'a> {
    pub records: &'a BodyRecords,
    pub attitudes: &'a Attitudes,
    pub problem: &'a Problem<'a>,
    pub stage: &'a Stage<'a>,
    /// Since the step began, and until the pairs are next looked at.
    pub time: f32,
    pub horizon: f32,
}

impl<'a> Moment<'a> {
    #[inline(always)]
    fn read(&self, pair: &TrackedPair, field: Field) -> [Motion<f32>; 2] {
        [self.records.read(pair.slots[0], field), self.records.read(pair.slots[1], field)]
    }

    /// On legs that begin now.
    #[inline(always)]
    pub fn movers(&self, pair: &TrackedPair) -> [Mover<'a>; 2] {
        [self.mover(pair, 0), self.mover(pair, 1)]
    }

    #[inline(always)]
    fn mover(&self, pair: &TrackedPair, side: usize) -> Mover<'a> {
        let collider = &self.problem.colliders[pair.fast.colliders[side]];
        let (body, attitude) = (&self.problem.bodies[collider.body], self.attitudes.of(pair.slots[side]));
        let Motion { linear, angular } = self.records.read(pair.slots[side], Field::Velocity);
        let (center, rotation) = (body.center.offset(attitude.shift), attitude.turn * body.pose().rotation);
        Mover { collider, body, leg: Leg { time: 0.0, center, rotation, linear, angular } }
    }
}

impl TrackedPair {
    /// The most that its gap can change when its bodies move so.
    #[inline(always)]
    fn travel(&self, [a, b]: [Motion<f32>; 2]) -> f32 {
        (b.linear - a.linear).length()
            + self.fast.swings[0] * a.angular.length()
            + self.fast.swings[1] * b.angular.length()
    }

    /// How far it will travel before it is next looked at.
    #[inline(always)]
    fn coming(&self, moment: &Moment) -> f32 {
        self.travel(moment.read(self, Field::Velocity)) * moment.horizon
    }

    #[inline]
    pub fn is_due(&self, moment: &Moment) -> bool {
        let (coming, [a, b]) = (self.coming(moment), moment.read(self, Field::Displacement));
        let leaps = coming > self.fast.leap;
        // The step began by colliding it.
        if moment.time == 0.0 && !leaps {
            return false;
        }
        let travel = coming + self.travel([a - self.then[0], b - self.then[1]]);
        if self.patches.is_empty() {
            return travel + moment.stage.tuning.slop >= self.fast.clearance;
        }
        let turn = self.turning * (moment.time + moment.horizon - self.time);
        leaps || travel > self.fast.stride || turn > Patch::MOST_TURN || self.patches.len() > self.present
    }

    fn note_turning(&mut self, old: &[Patch], new: &[Patch], movers: &[Mover; 2], time: f32) {
        let (velocity, present) = (movers[1].leg.linear - movers[0].leg.linear, &old[..self.present]);
        let thickness = thickness_of([movers[0].body, movers[1].body]);
        let turning = |patch: &Patch| {
            Some(patch.turning_from(present[forebear(present, patch)?].face.normal, velocity, time, thickness))
        };
        let measured = new.iter().filter_map(turning).fold(0.0, f32::at_least);
        let is_loaded = old.iter().any(|patch| patch.force() + patch.impulse() > 0.0);
        self.turning = Patch::smoothed_turning(self.turning, measured.masked(is_loaded), time);
    }
}

pub(super) fn pair_of<'a>([a, b]: [&Mover<'a>; 2], length_scale: f32) -> Pair<'a> {
    pair_at([a.collider, b.collider], [&a.pose(), &b.pose()], length_scale)
}

/// What a chunk of pairs has come to.
#[derive(Default)]
pub(super) struct Found {
    pub patches: Vec<Patch>,
    /// How many of them each pair has.
    pub counts: Vec<usize>,
    pub spent: Vec<(usize, Patch)>,
}

#[derive(Default)]
pub(super) struct Batch {
    collisions: Collisions,
    ahead: Collisions,
    /// The places of one pair's old patches that have no heir yet.
    heirless: Vec<usize>,
}

/// A pair that is being collided.
struct Near<'a> {
    movers: [Mover<'a>; 2],
    poses: [Pose; 2],
    /// Within which its points count, before it was widened.
    margin: f32,
    /// See [`TrackedPair::coming`].
    coming: f32,
    leaps: bool,
}

impl Near<'_> {
    #[inline(always)]
    fn colliders(&self) -> [&Collider; 2] {
        [self.movers[0].collider, self.movers[1].collider]
    }

    /// A leaping pair keeps only the patches that touch.
    #[inline(always)]
    fn keeps(&self, patch: &Patch, force: f32, tuning: &Tuning) -> bool {
        force > 0.0 || !self.leaps || patch.least_separation() < tuning.slop
    }
}

impl Batch {
    pub fn collide(
        &mut self,
        own: &[u32],
        mut pairs: Window<TrackedPair>,
        patches: &[Patch],
        moment: &Moment,
        found: &mut Found,
    ) {
        let (mut near, mut shapes) = (SmallVec::<[Near; CHUNK]>::new(), SmallVec::<[Pair; CHUNK]>::new());
        let tuning = moment.stage.tuning;
        for &index in own {
            let pair = &pairs[index];
            let (movers @ [a, b], coming) = (moment.movers(pair), pair.coming(moment));
            let (colliders, poses) = ([a.collider, b.collider], [a.pose(), b.pose()]);
            let shape = pair_at(colliders, poses.each_ref(), tuning.length_scale);
            near.push(Near { movers, poses, margin: shape.margin, coming, leaps: coming > pair.fast.leap });
            if moment.time > 0.0 {
                let widening =
                    coming.at_least(pair.fast.stride).masked(!pair.patches.is_empty() && are_convex(colliders));
                let foresight = (coming * (tuning.dt - moment.time) / moment.horizon).masked(pair.patches.is_empty());
                shapes.push(Pair { margin: shape.margin + widening, foresight, cache: pair.fast.cache, ..shape });
            }
        }
        self.collisions.collide(tuning.backend, &mut shapes);

        found.patches.clear();
        found.counts.clear();
        for (place, (&index, near)) in own.iter().zip(&near).enumerate() {
            let (pair, first) = (&mut pairs[index], found.patches.len());
            let (old, was_present) = (&patches[pair.patches.clone()], pair.present);
            self.heirless.clear();
            if moment.time > 0.0 {
                self.heirless.extend((0..old.len()).filter(|&place| old[place].count() > 0));
                (pair.fast.cache, pair.fast.clearance) =
                    (shapes[place].cache, self.collisions.within(place, near.margin).1);
                self.add_present(place, near, old, tuning, &mut found.patches);
                if near.movers[1].collider.shape().as_convex().is_none() {
                    pair.note_turning(old, &found.patches[first..], &near.movers, moment.time - pair.time);
                }
                (pair.time, pair.then) = (moment.time, moment.read(pair, Field::Displacement));
            } else {
                found.patches.extend(old.iter().filter(|patch| near.keeps(patch, patch.force(), tuning)));
            }
            pair.present = found.patches.len() - first;
            let may_meet = match pair.present {
                0 => !old.is_empty() || near.coming + tuning.slop >= pair.fast.clearance,
                _ => !are_convex(near.colliders()),
            };
            if near.leaps && may_meet {
                self.add_ahead(near, moment, (&mut found.patches, first));
            }
            for &place in &self.heirless {
                retire(old[place], place >= was_present, (index as usize, pair), moment, (found, first));
            }
            found.counts.push(found.patches.len() - first);
        }
    }

    fn add_present(&mut self, place: usize, near: &Near, old: &[Patch], tuning: &Tuning, patches: &mut Vec<Patch>) {
        let centers = [near.movers[0].leg.center, near.movers[1].leg.center];
        for manifold in self.collisions.within(place, near.margin).0 {
            patches.push(patch_of(manifold, near.colliders(), near.poses.each_ref(), centers, tuning.length_scale));
            let Some(patch) = patches.last_mut() else { continue };
            let forebear = forebear(self.heirless.iter().map(|&place| &old[place]), patch);
            if !near.keeps(patch, forebear.map_or(0.0, |forebear| old[self.heirless[forebear]].force()), tuning) {
                patches.pop();
            } else if let Some(forebear) = forebear {
                patch.succeed(&old[self.heirless.swap_remove(forebear)]);
            }
        }
    }

    /// Adds the patches of the place where the pair will first touch, with the separations that bring it there.
    fn add_ahead(&mut self, near: &Near, moment: &Moment, (patches, first): (&mut Vec<Patch>, usize)) {
        let tuning = moment.stage.tuning;
        let approach = Approach::between(tuning.backend, near.movers, moment.horizon, tuning.slop);
        let Some(touch) = approach.first_touch() else { return };
        let movers = near.movers.map(|mover| Mover { leg: mover.leg.at(touch.time), ..mover });
        self.ahead.collide(
            tuning.backend,
            &mut [Pair { cache: PairCache::Empty, ..pair_of(movers.each_ref(), tuning.length_scale) }],
        );
        let (own, present) = ([approach.manifold_of(&touch, &movers)], first..patches.len());
        let manifolds = if self.ahead.manifolds(0).is_empty() { &own } else { self.ahead.manifolds(0) };
        for manifold in manifolds {
            let mut patch = patch_at(manifold, &movers, tuning);
            let ([a, b], face) = (movers.map(|mover| mover.leg), patch.face);
            for point in &mut patch.points[..manifold.count.into()] {
                let first = a.linear + a.angular.cross(point.anchor);
                let speed = face.normal.dot(b.linear + b.angular.cross(point.anchor - face.offset) - first);
                // A point that is leaving then was not inside before.
                point.separation -= speed.at_most(0.0) * touch.time;
            }
            let repeats =
                |other: &Patch| other.face.normal.dot(face.normal) > PARALLEL && other.tally.parts == patch.tally.parts;
            if !patches[present.clone()].iter().any(repeats) {
                patches.push(patch);
            }
        }
    }
}

/// Deals with an old patch that has no heir. The pair's new ones begin at `first`.
fn retire(
    mut patch: Patch,
    lay_ahead: bool,
    (index, pair): (usize, &mut TrackedPair),
    moment: &Moment,
    (found, first): (&mut Found, usize),
) {
    if lay_ahead && patch.force() > 0.0 {
        // It has brought the bodies to its plane, and has yet to stop them, though they have slid on past its edge.
        found.patches.insert(first + pair.present, patch);
        pair.present += 1;
        return;
    }
    // The passes count a substep's impulse as they relax it, which comes next.
    patch.spend(moment.stage.h.masked(!moment.stage.is_direct));
    if patch.impulse() > 0.0 {
        found.spent.push((index, patch.shifted(moment.attitudes.of(pair.slots[0]).shift)));
    }
}

#[inline]
fn patch_at(manifold: &Manifold, [a, b]: &[Mover; 2], tuning: &Tuning) -> Patch {
    patch_of(
        manifold,
        [a.collider, b.collider],
        [&a.pose(), &b.pose()],
        [a.leg.center, b.leg.center],
        tuning.length_scale,
    )
}
