//! Collides the pairs whose contacts have expired, a chunk at a time.
//!
//! What becomes of a pair is unpredictable, so each step first sifts the chunk, and then takes like pairs together.

use super::curve::RecycleHint;
use super::fast::{
    are_convex, closing_travel, convex_and_surface, course_of, leap_of, margin_of, relative_travel, stride_of,
};
use super::fresh::{cache_manifold, pair_of, predecessor};
use super::news::{ChunkNews, PairNews};
use super::{
    CachedManifold, Contact, ContactHeader, ContactInput, FastPair, ManifoldPool, PairFlags, recycle, thickness_of,
};
use crate::base::memory::footprint;
use crate::base::parallel::Window;
use crate::base::sift::{WORD, bits_where, extend_by_bits, places_of};
use crate::base::simd::{Real, prefetch, prefetch_whole};
use crate::collision::narrow::{Clearance, Collisions, ShapePair};
use crate::state::body::{Bodies, Body, Extent};
use crate::state::collider::Collider;
use crate::state::tolerances::{
    BLOW_GAIN, BURIED_SHARE, FARTHEST_SPARE, INHERITING_COSINE, PARTIAL_RECYCLED_SHARE, STEPS_FORESEEN,
};
use smallvec::SmallVec;

pub(super) const CHUNK: usize = WORD;

impl<'a> ContactInput<'a> {
    /// Asks for the memory of some pairs, and then for that of their colliders.
    #[inline(always)]
    fn prefetch(&self, pairs: &[u32], contacts: &Window<Contact>, headers: &Window<ContactHeader>) {
        for &index in pairs {
            prefetch(&raw const contacts[index].colliders);
            self.bodies_of(&headers[index]).into_iter().for_each(Body::prefetch_motion);
            headers[index]
                .bodies
                .into_iter()
                .for_each(|body| prefetch(&raw const self.bodies.summaries[body as usize].ahead));
        }
        for &index in pairs {
            for (collider, id) in self.colliders_of(&contacts[index]).into_iter().zip(contacts[index].colliders) {
                prefetch(self.broad.bounds(id));
                prefetch(collider);
                prefetch(&raw const collider.stretch);
                prefetch(&raw const collider.def.contact_offset);
                prefetch(&raw const collider.materials);
            }
        }
    }

    #[inline(always)]
    pub fn boxes_overlap(&self, [a, b]: [u32; 2]) -> bool {
        self.broad.bounds(a).overlaps(self.broad.bounds(b))
    }

    /// Whether a pair outruns its manifolds within the step, and how much farther than its margin it looks for points,
    /// if it touches. The other end of a falling plank is about to touch too, and its normal is no ghost.
    #[inline(always)]
    fn pace_of(&self, contact: &Contact, header: &ContactHeader) -> (bool, f32) {
        if header.ahead(self.bodies) == 0.0 {
            return (false, 0.0);
        }
        let bodies = self.bodies_of(header);
        let (colliders, travel) = (self.colliders_of(contact), relative_travel(bodies, self.dt));
        if travel <= Extent::stride(thickness_of(bodies), self.length_scale) {
            return (false, 0.0);
        }
        let stride = stride_of(colliders, bodies, self.length_scale);
        // Manifolds last for a substep at least, however fast the pair.
        let widening = travel.at_most(stride).at_least(BLOW_GAIN * travel / self.substeps as f32);
        (travel > stride, widening.masked(are_convex(colliders)))
    }

    /// Whether a pair may sink deep within one substep. Only then do its first manifolds need widening, since it is
    /// collided again for the next.
    #[inline(always)]
    fn may_leap(&self, contact: &Contact, header: &ContactHeader) -> bool {
        let (colliders, ahead) = (self.colliders_of(contact), header.ahead(self.bodies));
        let leap = || leap_of(self.bodies_of(header), margin_of(colliders, self.length_scale));
        ahead > 0.0 && ahead > self.substeps as f32 * leap()
    }

    /// Whether a pair may close a gap within the step.
    #[inline(always)]
    fn may_meet(&self, header: &ContactHeader, gap: f32) -> bool {
        let ahead = header.ahead(self.bodies);
        ahead > 0.0 && gap < ahead.at_most(closing_travel(self.bodies_of(header), self.dt))
    }

    /// The distance between resting and first contact.
    #[inline(always)]
    fn room(&self, [a, b]: [&Collider; 2], margin: f32) -> f32 {
        margin - (a.def.rest_offset + b.def.rest_offset) * self.length_scale
    }

    /// Adds a pair to those for the narrow phase.
    #[inline(always)]
    fn enlist(
        &self,
        contact: &Contact,
        header: &ContactHeader,
        widening: f32,
        pairs: &mut SmallVec<[ShapePair<'a>; CHUNK]>,
    ) -> NarrowPair {
        let (colliders @ [a, b], bodies) = (self.colliders_of(contact), self.bodies_of(header));
        let (pair, is_speculative) = (pair_of(a, b, self.length_scale), a.is_speculative | b.is_speculative);
        let margin = pair.margin + if is_speculative { self.lookahead(bodies[0], bodies[1]) } else { 0.0 };
        let velocities = |body: &Body| [body.def.state.linear_velocity, body.def.state.angular_velocity];
        let slot = pairs.len();
        pairs.push(ShapePair {
            margin: margin + widening,
            foresight: (STEPS_FORESEEN * header.ahead(self.bodies)).masked(header.manifolds == 0),
            course: course_of(colliders, bodies, [velocities(bodies[0]), velocities(bodies[1])], self.dt),
            ..pair
        });
        pairs[slot].cache = contact.cache;
        NarrowPair { slot, margin, is_fast: false, is_speculative }
    }

    /// How much farther than its margin a pair looks for speculative contacts.
    #[inline(always)]
    fn lookahead(&self, a: &Body, b: &Body) -> f32 {
        self.dt
            * ((a.def.state.linear_velocity - b.def.state.linear_velocity).length()
                + a.pace().sway_speed()
                + b.pace().sway_speed())
    }
}

/// What a collision changes in a pair's header.
#[derive(Clone, Copy, Default)]
struct Renewal {
    expiry: f64,
    manifolds: u16,
    points: u8,
    /// Whether a convex shape lies so deep in a mesh that its middle is near the surface.
    is_buried: bool,
}

impl ContactHeader {
    #[inline(always)]
    fn renewed(&self, bodies: &Bodies, recycle_distance: f32, manifolds: u16, points: u8) -> Renewal {
        Renewal { expiry: self.motion_bound(bodies) + f64::from(recycle_distance), manifolds, points, is_buried: false }
    }
}

/// A pair that goes to the narrow phase.
#[derive(Clone, Copy, Default)]
struct NarrowPair {
    /// Its place there.
    slot: usize,
    /// Within which its points count, before it was widened.
    margin: f32,
    is_fast: bool,
    is_speculative: bool,
}

#[derive(Default)]
pub(super) struct ContactCollider {
    collisions: Collisions,
    old: Vec<CachedManifold>,
}

footprint!(ContactCollider { collisions, old });

impl ContactCollider {
    pub fn collide(
        &mut self,
        own: &[u32],
        (mut contacts, mut headers): (Window<Contact>, Window<ContactHeader>),
        pool: &ManifoldPool,
        around: ContactInput,
        news: &mut ChunkNews,
    ) {
        around.prefetch(own, &contacts, &headers);
        let near = bits_where(own, |&index| around.boxes_overlap(contacts[index].colliders));
        let touched = bits_where(own, |&index| headers[index].manifolds > 0);
        let ignored = bits_where(own, |&index| headers[index].flags == PairFlags::NONE);
        let mut renewals = [Renewal::default(); CHUNK];
        for place in places_of(near & ignored) {
            pool.refit(&mut contacts[own[place]].manifolds, 0);
            renewals[place] = headers[own[place]].renewed(around.bodies, 0.0, 0, 0);
        }

        let (mut pairs, mut candidates) = (SmallVec::<[ShapePair; CHUNK]>::new(), [NarrowPair::default(); CHUNK]);
        let mut due = near & !ignored;
        for place in places_of(due & touched) {
            prefetch_whole(contacts[own[place]].manifolds.as_ptr());
        }
        for place in places_of(due & !touched) {
            let (contact, header) = (&contacts[own[place]], &headers[own[place]]);
            let widening = if around.may_leap(contact, header) { around.pace_of(contact, header).1 } else { 0.0 };
            candidates[place] = around.enlist(contact, header, widening, &mut pairs);
        }
        for place in places_of(due & touched) {
            let (contact, header) = (&contacts[own[place]], &headers[own[place]]);
            let (is_fast, widening) = around.pace_of(contact, header);
            let may_last = !is_fast && widening == 0.0;
            let room = || {
                let colliders = around.colliders_of(contact);
                around.room(colliders, margin_of(colliders, around.length_scale))
            };
            match may_last.then(|| recycle::distance_left(contact, header, around.bodies_of(header), room)).flatten() {
                Some(left) => {
                    renewals[place] = header.renewed(around.bodies, left, header.manifolds, header.points);
                    due ^= 1 << place;
                }
                None => {
                    candidates[place] = NarrowPair { is_fast, ..around.enlist(contact, header, widening, &mut pairs) }
                }
            }
        }
        self.collisions.collide(around.backend, &mut pairs);

        let (mut touching, mut outrun, mut clearances) = (0, 0, [Clearance::default(); CHUNK]);
        for place in places_of(due) {
            let NarrowPair { slot, margin, .. } = candidates[place];
            let (raws, clearance) = self.collisions.within(slot, margin);
            contacts[own[place]].cache = pairs[slot].cache;
            clearances[place] = clearance;
            touching |= u64::from(!raws.is_empty()) << place;
        }
        for place in places_of(due & touched & !touching) {
            pool.refit(&mut contacts[own[place]].manifolds, 0);
        }
        for place in places_of(due & !touching) {
            let (header, candidate) = (&headers[own[place]], candidates[place]);
            let colliders = around.colliders_of(&contacts[own[place]]);
            let may_meet = around.may_meet(header, clearances[place].distance - candidate.margin);
            outrun |= u64::from(may_meet & !candidate.is_speculative) << place;
            let distance = match candidate.is_speculative | self.collisions.is_passing(candidate.slot) {
                true => recycle::NO_RECYCLING,
                false => {
                    // The limit has a pair that is far apart looked at now and then, to see whether its boxes have parted.
                    let farthest = FARTHEST_SPARE * colliders[0].shape().outer_radius();
                    let spare = (clearances[place].distance - candidate.margin).within(0.0, farthest);
                    recycle::while_apart(spare, around.room(colliders, candidate.margin))
                }
            };
            renewals[place] = header.renewed(around.bodies, distance, 0, 0);
        }
        for place in places_of(touching & touched).chain(places_of(touching & !touched)) {
            let (contact, header) = (&mut contacts[own[place]], &headers[own[place]]);
            let mut candidate = candidates[place];
            // Manifolds that are new may have been found without widening.
            candidate.is_fast |= header.manifolds == 0 && around.pace_of(contact, header) != (false, 0.0);
            renewals[place] = self.store(candidate, contact, (header, pool), around);
            let turns = |manifold: &CachedManifold| manifold.surface.turning * around.dt > CachedManifold::MOST_TURN;
            let is_fast = candidate.is_fast | contact.manifolds.iter().any(turns);
            outrun |= u64::from(is_fast & !candidate.is_speculative) << place;
        }
        for place in places_of(near) {
            let (header, Renewal { expiry, manifolds, points, .. }) = (&mut headers[own[place]], renewals[place]);
            (header.expiry, header.manifolds, header.points) = (expiry, manifolds, points);
        }
        news.sort_out(own, (&contacts, &headers), near, around.bodies);
        let mut may_sink = bits_where(&renewals[..own.len()], |renewal| renewal.is_buried);
        news.nears_sleeper = places_of(outrun).any(|place| headers[own[place]].has_sleeper(around.bodies));
        news.fast.clear();
        extend_by_bits(&mut news.fast, outrun, |place| {
            let pair = (&contacts[own[place]], &headers[own[place]]);
            FastPair::new(
                own[place],
                pair,
                clearances[place],
                (around.bodies, around.colliders),
                around.length_scale,
                around.dt,
            )
        });
        // Nothing else checks a pair that is not swept, and a blow to one end of a pole can swing the other through.
        for (place, _) in places_of(outrun).zip(&news.fast).filter(|(_, pair)| !pair.is_swept() && pair.has_manifolds) {
            may_sink |= u64::from(convex_and_surface(around.colliders_of(&contacts[own[place]])).is_some()) << place;
        }
        news.pairs[PairNews::MaySink as usize] = may_sink;
    }

    /// For a pair that touches.
    fn store(
        &mut self,
        NarrowPair { slot, margin, is_fast, is_speculative }: NarrowPair,
        contact: &mut Contact,
        (header, pool): (&ContactHeader, &ManifoldPool),
        around: ContactInput,
    ) -> Renewal {
        let ([a, b], bodies) = (around.colliders_of(contact), around.bodies_of(header));
        let raws = self.collisions.manifolds(slot);
        let raws = &raws[..raws.len().min(u16::MAX.into())];
        let points = raws.iter().map(|raw| raw.count).max().unwrap_or(0);
        let fresh = |raw| {
            cache_manifold(raw, [a, b], [&a.pose, &b.pose], [bodies[0].center, bodies[1].center], around.length_scale)
        };
        let last_distance =
            contact.manifolds.first().filter(|_| header.manifolds > 0).map(|manifold| manifold.tally.recycle_distance);
        let mut life = RecycleHint::Usual;
        let mut turn = |manifold: &mut CachedManifold, old: &CachedManifold| {
            let velocity = bodies[1].def.state.linear_velocity - bodies[0].def.state.linear_velocity;
            let measured = match !b.shape().is_convex() && old.impulse() > 0.0 {
                true => manifold.turning_from(old.face.normal, velocity, around.dt, thickness_of(bodies)),
                false => 0.0,
            };
            manifold.surface.turning = CachedManifold::smoothed_turning(old.surface.turning, measured, around.dt);
            if !is_fast {
                let travel = last_distance.unwrap_or(0.0).masked(header.expiry != ContactHeader::EXPIRED);
                life = life.max(manifold.make_up_for_lag(old, bodies, travel, around.dt, around.gravity));
            }
        };
        match (raws, header.manifolds) {
            ([raw], 1) => {
                let (mut manifold, old) = (fresh(raw), &mut contact.manifolds[0]);
                if manifold.face.normal.dot(old.face.normal) > INHERITING_COSINE {
                    manifold.inherit(old);
                    turn(&mut manifold, old);
                }
                // Field by field, since a copy of the whole is too long to be inlined.
                CachedManifold {
                    face: old.face,
                    surface: old.surface,
                    friction_cache: old.friction_cache,
                    tally: old.tally,
                    points: old.points,
                    ..
                } = manifold;
            }
            _ => {
                self.old.clear();
                self.old.extend_from_slice(&contact.manifolds);
                pool.refit(&mut contact.manifolds, raws.len());
                for mut manifold in raws.iter().map(fresh) {
                    if let Some(predecessor) = predecessor(&self.old, &manifold) {
                        manifold.inherit(&self.old[predecessor]);
                        turn(&mut manifold, &self.old.swap_remove(predecessor));
                    }
                    contact.manifolds.push(manifold);
                }
            }
        }

        let is_buried = is_buried([a, b], &contact.manifolds);
        let distance = match is_buried || is_speculative || self.collisions.is_passing(slot) {
            true => recycle::NO_RECYCLING,
            false => recycle::while_touching(header, bodies, around.room([a, b], margin)),
        };
        let distance = distance * if raws.iter().any(|raw| raw.is_partial) { PARTIAL_RECYCLED_SHARE } else { 1.0 };
        let distance = recycle::after(last_distance, distance, life);
        recycle::note_rest(&mut contact.manifolds[0], distance, bodies);
        Renewal { is_buried, ..header.renewed(around.bodies, distance, raws.len() as u16, points) }
    }
}

#[inline]
fn is_buried(colliders: [&Collider; 2], manifolds: &[CachedManifold]) -> bool {
    convex_and_surface(colliders).is_some_and(|[solid, _]| {
        let is_deep =
            |manifold: &CachedManifold| manifold.least_separation() < -BURIED_SHARE * solid.shape().inner_radius();
        manifolds.iter().any(is_deep)
    })
}
