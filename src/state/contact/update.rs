//! Brings contacts up to date with their bodies.

use super::ContactInput;
use super::curve::{Passing, RecycleHint};
use super::fast::{are_convex, closing_travel, course_of, relative_travel, stride_of};
use super::{
    CachedManifold, Contact, ContactHeader, Contacts, FastPair, ManifoldPool, PairFlags, recycle, thickness_of,
};
use crate::base::math::{Pose, Position, Vec3};
use crate::base::memory::footprint;
use crate::base::parallel::{ScratchPool, Window, Workers, make_room};
use crate::base::simd::{Backend, Real, prefetch};
use crate::collision::narrow::{Collisions, Course, Manifold, PairCache, ShapePair};
use crate::state::body::{Bodies, Body, Extent};
use crate::state::collider::{Collider, Colliders};
use crate::state::tolerances::{BURIED_SHARE, INHERITING_COSINE, PARTIAL_RECYCLED_SHARE, STEPS_FORESEEN};
use smallvec::SmallVec;

const SCAN_CHUNK: usize = 4096;
const COLLIDE_CHUNK: usize = 64;
impl ContactInput<'_> {
    #[inline(always)]
    pub fn boxes_overlap(&self, [a, b]: [u32; 2]) -> bool {
        self.broad.bounds(a).overlaps(self.broad.bounds(b))
    }

    /// Whether a pair that touches outruns its manifolds within the step, and how much farther than its margin it looks
    /// for points. The other end of a falling plank is about to touch too, and its normal is no ghost.
    #[inline(always)]
    fn pace_of(&self, contact: &Contact, header: &ContactHeader) -> (bool, f32) {
        if header.ahead(self.bodies) == 0.0 {
            return (false, 0.0);
        }
        let bodies = header.bodies.map(|body| &self.bodies[body]);
        let (colliders, travel) = (contact.colliders.map(|it| &self.colliders[it]), relative_travel(bodies, self.dt));
        if travel <= Extent::stride(thickness_of(bodies), self.length_scale) {
            return (false, 0.0);
        }
        let stride = stride_of(colliders, bodies, self.length_scale);
        (travel > stride, travel.at_most(stride).masked(are_convex(colliders)))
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

/// What a collision found out about a pair.
#[derive(Clone, Copy)]
pub(crate) enum Change {
    /// Its boxes no longer overlap.
    Parted,
    Collided {
        expiry: f64,
        manifolds: u16,
        points: u8,
        /// Whether a convex shape lies so deep in a mesh that its middle is near the surface.
        is_buried: bool,
    },
}

impl ContactHeader {
    #[inline(always)]
    fn renewed(&self, bodies: &Bodies, recycle_distance: f32, manifolds: u16, points: u8) -> Change {
        Change::Collided {
            expiry: self.motion_bound(bodies) + f64::from(recycle_distance),
            manifolds,
            points,
            is_buried: false,
        }
    }
}

#[derive(Default)]
struct Scan {
    expired: Vec<u32>,
    dormant: Vec<u32>,
}

footprint!(Scan { expired, dormant });

#[derive(Default)]
struct UpdateChunk {
    changes: Vec<(u32, Change)>,
    fast: Vec<FastPair>,
}

footprint!(UpdateChunk { changes, fast });

#[derive(Default)]
struct ContactCollider {
    collisions: Collisions,
    old: Vec<CachedManifold>,
}

footprint!(ContactCollider { collisions, old });

/// The buffers of the update, and its results.
#[derive(Default)]
pub(crate) struct Update {
    /// The pairs that were active at its start.
    pub active: Vec<u32>,
    /// Those that were collided again or have parted.
    pub expired: Vec<u32>,
    /// Those without an awake body.
    pub dormant: Vec<u32>,
    pub changes: Vec<(u32, Change)>,
    pub fast: Vec<FastPair>,
    scans: Vec<Scan>,
    chunks: Vec<UpdateChunk>,
    batches: ScratchPool<ContactCollider>,
}

footprint!(Update { active, expired, dormant, changes, fast, batches } each { scans, chunks });

impl Update {
    /// Collides every solid pair that needs it. The caller applies `changes` to the headers.
    pub fn run(&mut self, contacts: &mut Contacts, around: ContactInput, workers: &Workers) {
        contacts.active.list_into(&mut self.active);
        self.find_expired(&contacts.headers, around, workers);
        let Contacts { items, headers, pool, .. } = contacts;
        let collide = |own: &[u32], items: Window<Contact>, found: &mut UpdateChunk| {
            self.batches.lend(|batch| batch.collide(own, items, (headers, pool), around, found));
        };
        self.changes.clear();
        self.fast.clear();
        make_room(&mut self.changes, self.expired.len());
        make_room(&mut self.fast, self.expired.len());
        for found in workers.for_each_selection(
            items.write_some(self.expired.iter().copied()),
            &self.expired,
            COLLIDE_CHUNK,
            &mut self.chunks,
            collide,
        ) {
            self.changes.append(&mut found.changes);
            self.fast.append(&mut found.fast);
        }
    }

    fn find_expired(&mut self, headers: &[ContactHeader], around: ContactInput, workers: &Workers) {
        let scans = crate::base::parallel::first_n(&mut self.scans, self.active.len().div_ceil(SCAN_CHUNK));
        workers.for_each_mut(scans, |chunk, scan| {
            scan.expired.resize(SCAN_CHUNK.min(self.active.len()), 0);
            scan.dormant.clear();
            let mut count = 0;
            for &index in self.active[chunk * SCAN_CHUNK..].iter().take(SCAN_CHUNK) {
                let header = &headers[index as usize];
                // Which pairs have expired is unpredictable, so each is written and only some are counted.
                scan.expired[count] = index;
                let reading = header.motion_bound(around.bodies) + f64::from(header.ahead(around.bodies));
                count += usize::from((reading > header.expiry) & !header.is_trigger);
                if !around.bodies.awake.contains(header.bodies[0]) && !around.bodies.awake.contains(header.bodies[1]) {
                    scan.dormant.push(index);
                }
            }
            scan.expired.truncate(count);
        });
        self.expired.clear();
        self.dormant.clear();
        for scan in scans {
            self.expired.extend_from_slice(&scan.expired);
            self.dormant.extend_from_slice(&scan.dormant);
        }
    }
}

impl ContactCollider {
    fn collide(
        &mut self,
        own: &[u32],
        mut contacts: Window<Contact>,
        (headers, pool): (&[ContactHeader], &ManifoldPool),
        around: ContactInput,
        UpdateChunk { changes, fast }: &mut UpdateChunk,
    ) {
        let mut pairs = SmallVec::<[ShapePair; COLLIDE_CHUNK]>::new();
        let mut indices = SmallVec::<[(u32, f32, bool); COLLIDE_CHUNK]>::new();
        for &index in own {
            prefetch(&raw const contacts[index].colliders);
            headers[index as usize].bodies.into_iter().for_each(|body| {
                around.bodies[body].prefetch_motion();
                prefetch(&raw const around.bodies.summaries[body as usize]);
            });
        }
        for &index in own {
            if headers[index as usize].may_keep_points() {
                contacts[index].prefetch_manifold(0, CachedManifold::RECORDS);
            }
            for collider in contacts[index].colliders {
                prefetch(&raw const around.colliders[collider]);
                prefetch(&raw const around.colliders[collider].def.contact_offset);
                prefetch(around.broad.bounds(collider));
            }
        }
        for &index in own {
            let (contact, header) = (&mut contacts[index], &headers[index as usize]);
            let bodies = header.bodies.map(|body| &around.bodies[body]);
            let (is_fast, widening) = if header.manifolds > 0 { around.pace_of(contact, header) } else { (false, 0.0) };
            if !around.boxes_overlap(contact.colliders) {
                changes.push((index, Change::Parted));
            } else if header.flags == PairFlags::NONE {
                pool.refit(&mut contact.manifolds, 0);
                changes.push((index, header.renewed(around.bodies, 0.0, 0, 0)));
            } else if let Some(left) =
                recycle::distance_left(contact, header, bodies).filter(|_| !is_fast && widening == 0.0)
            {
                changes.push((index, header.renewed(around.bodies, left, header.manifolds, header.points)));
            } else {
                let [a, b] = contact.colliders.map(|collider| &around.colliders[collider]);
                let lookahead =
                    if a.is_speculative || b.is_speculative { around.lookahead(bodies[0], bodies[1]) } else { 0.0 };
                let pair = pair_of(a, b, around.length_scale);
                let foresight = (STEPS_FORESEEN * header.ahead(around.bodies)).masked(header.manifolds == 0);
                pairs.push(ShapePair {
                    margin: pair.margin + lookahead + widening,
                    foresight,
                    course: course_of(
                        [a, b],
                        bodies,
                        bodies.map(|it| [it.def.state.linear_velocity, it.def.state.angular_velocity]),
                        around.dt,
                    ),
                    cache: contact.cache,
                    ..pair
                });
                indices.push((index, pair.margin + lookahead, is_fast));
                if header.manifolds > 0 {
                    contact.prefetch_manifold(0, CachedManifold::RECORDS - 1);
                }
            }
        }
        self.collisions.collide(around.backend, &mut pairs);
        for (slot, (&(index, margin, is_fast), pair)) in indices.iter().zip(&pairs).enumerate() {
            let (contact, header) = (&mut contacts[index], &headers[index as usize]);
            contact.cache = pair.cache;
            let (ahead, (raws, clearance)) = (header.ahead(around.bodies), self.collisions.within(slot, margin));
            // Manifolds that are new were found without widening.
            let is_new = header.manifolds == 0 && !raws.is_empty();
            let is_fast = is_fast || is_new && around.pace_of(contact, header) != (false, 0.0);
            changes.push((index, self.store(slot, contact, (header, pool), (margin, is_fast), around)));
            let turns = |manifold: &CachedManifold| manifold.surface.turning * around.dt > CachedManifold::MOST_TURN;
            let is_fast = match &contact.manifolds[..] {
                [] => {
                    clearance < ahead + margin
                        && ahead > 0.0
                        && clearance
                            < margin + closing_travel(header.bodies.map(|body| &around.bodies[body]), around.dt)
                }
                manifolds => is_fast || manifolds.iter().any(turns),
            };
            if is_fast && !contact.colliders.iter().any(|&collider| around.colliders[collider].is_speculative) {
                fast.push(FastPair::new(index, (contact, header), clearance, margin, around));
            }
        }
    }

    fn store(
        &mut self,
        slot: usize,
        contact: &mut Contact,
        (header, pool): (&ContactHeader, &ManifoldPool),
        (margin, is_fast): (f32, bool),
        around: ContactInput,
    ) -> Change {
        let [a, b] = contact.colliders.map(|collider| &around.colliders[collider]);
        let ((raws, clearance), bodies) =
            (self.collisions.within(slot, margin), header.bodies.map(|body| &around.bodies[body]));
        let raws = &raws[..raws.len().min(u16::MAX.into())];
        let points = raws.iter().map(|raw| raw.count).max().unwrap_or(0);
        let fresh =
            |raw| cache_manifold(raw, [a, b], [&a.pose, &b.pose], bodies.map(|body| body.center), around.length_scale);
        let last_distance =
            contact.manifolds.first().filter(|_| header.manifolds > 0).map(|manifold| manifold.tally.recycle_distance);
        let mut life = RecycleHint::Usual;
        let mut turn = |manifold: &mut CachedManifold, old: &CachedManifold| {
            let velocity = bodies[1].def.state.linear_velocity - bodies[0].def.state.linear_velocity;
            let measured = match b.shape().as_convex().is_none() && old.impulse() > 0.0 {
                true => manifold.turning_from(old.face.normal, velocity, around.dt, thickness_of(bodies)),
                false => 0.0,
            };
            manifold.surface.turning = CachedManifold::smoothed_turning(old.surface.turning, measured, around.dt);
            if !is_fast {
                let travel = last_distance.unwrap_or(0.0).masked(header.expiry != ContactHeader::EXPIRED);
                life = life.max(manifold.make_up_for_lag(old, &Passing::of(bodies), travel, around.dt, around.gravity));
            }
        };
        match (raws, header.manifolds) {
            ([], 0) => {}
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

        let room = margin - (a.def.rest_offset + b.def.rest_offset) * around.length_scale;
        // The limit has a pair that is far apart looked at now and then, to see whether its boxes have parted.
        let spare = || (clearance - margin).within(0.0, a.shape().outer_radius());
        let is_buried = !raws.is_empty() && is_buried([a, b], &contact.manifolds);
        let recycle_distance =
            match is_buried || self.collisions.is_passing(slot) || a.is_speculative || b.is_speculative {
                true => recycle::NO_RECYCLING,
                false => recycle::recycle_distance(header, bodies, room, raws.is_empty().then(spare)),
            };
        let is_partial = raws.iter().any(|raw| raw.is_partial);
        let recycle_distance = recycle_distance * if is_partial { PARTIAL_RECYCLED_SHARE } else { 1.0 };
        let recycle_distance = recycle::after(last_distance, recycle_distance, life, raws.is_empty());
        if let Some(manifold) = contact.manifolds.first_mut() {
            recycle::note_rest(manifold, recycle_distance, bodies);
        }
        let expiry = header.motion_bound(around.bodies) + f64::from(recycle_distance);
        Change::Collided { expiry, manifolds: raws.len() as u16, points, is_buried }
    }
}

/// Two colliders as the narrow phase takes them, looking as far as their contact offsets.
#[inline(always)]
pub(super) fn pair_of<'a>(a: &'a Collider, b: &'a Collider, length_scale: f32) -> ShapePair<'a> {
    pair_at([a, b], [&a.pose, &b.pose], length_scale)
}

/// The same, at the given poses.
#[inline(always)]
pub(crate) fn pair_at<'a>([a, b]: [&'a Collider; 2], poses: [&Pose; 2], length_scale: f32) -> ShapePair<'a> {
    ShapePair {
        a: a.shape(),
        b: b.shape(),
        rotation_a: poses[0].rotation,
        rotation_b: poses[1].rotation,
        offset: poses[1].position - poses[0].position,
        margin: (a.def.contact_offset + b.def.contact_offset) * length_scale,
        foresight: 0.0,
        course: Course::UNKNOWN,
        cache: PairCache::Empty,
    }
}

#[inline]
fn is_buried([a, b]: [&Collider; 2], manifolds: &[CachedManifold]) -> bool {
    [(a, b), (b, a)].into_iter().any(|(solid, surface)| {
        let is_deep =
            |manifold: &CachedManifold| manifold.least_separation() < -BURIED_SHARE * solid.shape().inner_radius();
        surface.shape().as_surface().is_some() && solid.shape().as_convex().is_some() && manifolds.iter().any(is_deep)
    })
}

/// The old manifold whose forces suit the new one best.
#[inline]
pub(crate) fn predecessor<'a>(
    old: impl IntoIterator<Item = &'a CachedManifold>,
    new: &CachedManifold,
) -> Option<usize> {
    let mut best = (None, INHERITING_COSINE);
    for (index, manifold) in old.into_iter().enumerate() {
        let alignment = manifold.face.normal.dot(new.face.normal);
        // Among parallel manifolds, such as a table's feet, the parts tell which is which.
        let score = alignment + if manifold.tally.parts == new.tally.parts { 1e-3 } else { 0.0 };
        if score > best.1 {
            best = (Some(index), score);
        }
    }
    best.0
}

/// The cached form of a manifold of two colliders at the given poses, on bodies with the given centres of mass.
#[inline(always)]
pub(crate) fn cache_manifold(
    raw: &Manifold,
    [a, b]: [&Collider; 2],
    poses: [&Pose; 2],
    centers: [Position; 2],
    length_scale: f32,
) -> CachedManifold {
    let mut manifold = CachedManifold::default();
    let normal = raw.normal;
    manifold.face.normal = normal;
    manifold.face.count = raw.count.into();
    manifold.face.offset = centers[1].relative_to(centers[0]);
    manifold.face.max_impulse = f32::MAX;
    manifold.tally.parts = raw.parts;

    let (first, second) = (a.material(raw.materials[0]), b.material(raw.materials[1]));
    let blend = first.blend(second);
    manifold.surface.static_friction = blend.static_friction;
    manifold.surface.dynamic_friction = blend.dynamic_friction;
    manifold.surface.restitution = blend.restitution;
    manifold.surface.rolling_arm = blend.rolling_resistance * a.shape().inner_radius();
    if first.surface_velocity != Vec3::ZERO || second.surface_velocity != Vec3::ZERO {
        let belts =
            poses[0].rotation.rotate(first.surface_velocity) - poses[1].rotation.rotate(second.surface_velocity);
        manifold.surface.target_velocity = belts - normal * belts.dot(normal);
    }

    let origin = poses[0].position.relative_to(centers[0]);
    let rest = (a.def.rest_offset + b.def.rest_offset) * length_scale;
    for (point, found) in manifold.points.iter_mut().zip(&raw.points[..raw.count.into()]) {
        (point.anchor, point.separation, point.id) = (origin + found.point, found.separation - rest, found.id);
    }
    manifold
}

/// Tells how many manifolds two colliders can have where they are now.
pub(crate) fn count_manifolds(
    colliders: &Colliders,
    backend: Backend,
    length_scale: f32,
) -> impl FnMut([u32; 2]) -> u16 {
    let mut collisions = None::<Collisions>;
    move |pair| {
        let [a, b] = pair.map(|collider| &colliders[collider]);
        let (a, b) = if a.shape().outer_radius() > b.shape().outer_radius() { (b, a) } else { (a, b) };
        if are_convex([a, b]) || a.def.is_trigger || b.def.is_trigger {
            return 1;
        }
        let (mut pair, collisions) = ([pair_of(a, b, length_scale)], collisions.get_or_insert_default());
        collisions.collide(backend, &mut pair);
        collisions.within(0, pair[0].margin).0.len().try_into().unwrap_or(u16::MAX)
    }
}
