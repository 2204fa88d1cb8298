//! Brings contacts up to date with their bodies.

use super::curve::{Life, Passing};
use super::fast::{are_convex, closing_travel, relative_travel, stride_of};
use super::{Contact, Contacts, FastPair, Link, PairFlags, Patch, Stock, recycle, thickness_of};
use crate::body::{Bodies, Body, Extent};
use crate::broad::BroadPhase;
use crate::collider::{Collider, Colliders};
use crate::math::{Pose, Position, Vec3};
use crate::narrow::{Collisions, Manifold, Pair, PairCache};
use crate::parallel::{Spares, Window, Workers, make_room};
use crate::simd::{Backend, Real, prefetch};
use smallvec::SmallVec;

const SCAN_CHUNK: usize = 4096;
const COLLIDE_CHUNK: usize = 64;
/// How far a fast pair that is apart measures its clearance, in steps of its travel.
const STEPS_FORESEEN: f32 = 2.5;
/// A shape that is not this share of its thickness deep cannot cross a surface in one step without being swept.
const BURIED_SHARE: f32 = 0.4;
/// The cosine of the angle within which a new patch takes over an old one's forces.
const SAME_NORMAL: f32 = 0.9;

/// What contacts are made from.
#[derive(Clone, Copy)]
pub(crate) struct Surroundings<'a> {
    pub bodies: &'a Bodies,
    pub colliders: &'a Colliders,
    pub broad: &'a BroadPhase,
    pub backend: Backend,
    pub length_scale: f32,
    pub dt: f32,
    /// Its size.
    pub gravity: f32,
}

impl Surroundings<'_> {
    #[inline(always)]
    pub fn boxes_overlap(&self, [a, b]: [u32; 2]) -> bool {
        self.broad.bounds(a).overlaps(self.broad.bounds(b))
    }

    /// Whether a pair that touches outruns its patches within the step, and how much farther than its margin it looks for
    /// points. The other end of a falling plank is about to touch too, and its normal is no ghost.
    #[inline(always)]
    fn pace_of(&self, contact: &Contact, link: &Link) -> (bool, f32) {
        if link.ahead(self.bodies) == 0.0 {
            return (false, 0.0);
        }
        let bodies = link.bodies.map(|body| &self.bodies[body]);
        let (colliders, travel) = (contact.colliders.map(|it| &self.colliders[it]), relative_travel(bodies, self.dt));
        if !Extent::outruns(travel, thickness_of(bodies), self.length_scale) {
            return (false, 0.0);
        }
        let stride = stride_of(colliders, bodies, self.length_scale);
        (travel > stride, travel.at_most(stride).masked(are_convex(colliders)))
    }

    /// How much farther than its margin a pair looks for speculative contacts.
    #[inline(always)]
    fn lookahead(&self, a: &Body, b: &Body) -> f32 {
        let swing = |body: &Body| body.extent.travel(Vec3::ZERO, body.def.state.angular_velocity);
        self.dt * ((a.def.state.linear_velocity - b.def.state.linear_velocity).length() + swing(a) + swing(b))
    }
}

/// What a collision found out about a pair.
#[derive(Clone, Copy)]
pub(crate) enum Change {
    /// Its boxes no longer overlap.
    Parted,
    Collided {
        expiry: f64,
        patches: u16,
        points: u8,
        /// Whether a convex shape lies so deep in a mesh that its middle is near the surface.
        is_buried: bool,
    },
}

impl Link {
    #[inline(always)]
    fn renewed(&self, bodies: &Bodies, allowance: f32, patches: u16, points: u8) -> Change {
        Change::Collided { expiry: self.odometer(bodies) + f64::from(allowance), patches, points, is_buried: false }
    }
}

#[derive(Default)]
struct Scan {
    expired: Vec<u32>,
    dormant: Vec<u32>,
}

#[derive(Default)]
struct Found {
    changes: Vec<(u32, Change)>,
    fast: Vec<FastPair>,
}

#[derive(Default)]
struct Batch {
    collisions: Collisions,
    old: Vec<Patch>,
}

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
    chunks: Vec<Found>,
    batches: Spares<Batch>,
}

impl Update {
    /// Collides every solid pair that needs it. The caller applies `changes` to the links.
    pub fn run(&mut self, contacts: &mut Contacts, around: Surroundings, workers: &Workers) {
        contacts.active.list_into(&mut self.active);
        self.find_expired(&contacts.links, around, workers);
        let Contacts { items, links, stock, .. } = contacts;
        let collide = |own: &[u32], items: Window<Contact>, found: &mut Found| {
            self.batches.lend(|batch| batch.collide(own, items, (links, stock), around, found));
        };
        self.changes.clear();
        self.fast.clear();
        make_room(&mut self.changes, self.expired.len());
        make_room(&mut self.fast, self.expired.len());
        for found in workers.for_each_selection(items, &self.expired, COLLIDE_CHUNK, &mut self.chunks, collide) {
            self.changes.append(&mut found.changes);
            self.fast.append(&mut found.fast);
        }
    }

    fn find_expired(&mut self, links: &[Link], around: Surroundings, workers: &Workers) {
        let scans = crate::parallel::first_n(&mut self.scans, self.active.len().div_ceil(SCAN_CHUNK));
        workers.for_each_mut(scans, |chunk, scan| {
            scan.expired.resize(SCAN_CHUNK.min(self.active.len()), 0);
            scan.dormant.clear();
            let mut count = 0;
            for &index in self.active[chunk * SCAN_CHUNK..].iter().take(SCAN_CHUNK) {
                let link = &links[index as usize];
                // Which pairs have expired is unpredictable, so each is written and only some are counted.
                scan.expired[count] = index;
                let reading = link.odometer(around.bodies) + f64::from(link.ahead(around.bodies));
                count += usize::from((reading > link.expiry) & !link.is_trigger);
                if !around.bodies.awake.contains(link.bodies[0]) && !around.bodies.awake.contains(link.bodies[1]) {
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

impl Batch {
    fn collide(
        &mut self,
        own: &[u32],
        mut contacts: Window<Contact>,
        (links, stock): (&[Link], &Stock),
        around: Surroundings,
        Found { changes, fast }: &mut Found,
    ) {
        let mut pairs = SmallVec::<[Pair; COLLIDE_CHUNK]>::new();
        let mut indices = SmallVec::<[(u32, f32, bool); COLLIDE_CHUNK]>::new();
        for &index in own {
            prefetch(&raw const contacts[index].colliders);
            links[index as usize].bodies.into_iter().for_each(|body| {
                prefetch(&raw const around.bodies[body].center);
                prefetch(&raw const around.bodies[body].def.state.angular_velocity);
                prefetch(&raw const around.bodies[body].def.body_type);
                prefetch(&raw const around.bodies.summaries[body as usize]);
            });
        }
        for &index in own {
            if links[index as usize].may_keep_points() {
                contacts[index].prefetch_patch(0, Patch::RECORDS);
            }
            for collider in contacts[index].colliders {
                prefetch(&raw const around.colliders[collider]);
                prefetch(&raw const around.colliders[collider].def.contact_offset);
                prefetch(&raw const around.colliders[collider].is_speculative);
                prefetch(around.broad.bounds(collider));
            }
        }
        for &index in own {
            let (contact, link) = (&mut contacts[index], &links[index as usize]);
            let bodies = link.bodies.map(|body| &around.bodies[body]);
            let (is_fast, widening) = if link.patches > 0 { around.pace_of(contact, link) } else { (false, 0.0) };
            if !around.boxes_overlap(contact.colliders) {
                changes.push((index, Change::Parted));
            } else if link.flags == PairFlags::NONE {
                stock.refit(&mut contact.patches, 0);
                changes.push((index, link.renewed(around.bodies, 0.0, 0, 0)));
            } else if let Some(left) =
                recycle::allowance_left(contact, link, bodies).filter(|_| !is_fast && widening == 0.0)
            {
                changes.push((index, link.renewed(around.bodies, left, link.patches, link.points)));
            } else {
                let [a, b] = contact.colliders.map(|collider| &around.colliders[collider]);
                let lookahead =
                    if a.is_speculative || b.is_speculative { around.lookahead(bodies[0], bodies[1]) } else { 0.0 };
                let pair = pair_of(a, b, around.length_scale);
                let foresight = (STEPS_FORESEEN * link.ahead(around.bodies)).masked(link.patches == 0);
                pairs.push(Pair {
                    margin: pair.margin + lookahead + widening,
                    foresight,
                    cache: contact.cache,
                    ..pair
                });
                indices.push((index, pair.margin + lookahead, is_fast));
                if link.patches > 0 {
                    contact.prefetch_patch(0, Patch::RECORDS - 1);
                }
            }
        }
        self.collisions.collide(around.backend, &mut pairs);
        for (slot, (&(index, margin, is_fast), pair)) in indices.iter().zip(&pairs).enumerate() {
            let (contact, link) = (&mut contacts[index], &links[index as usize]);
            contact.cache = pair.cache;
            let (ahead, (manifolds, clearance)) = (link.ahead(around.bodies), self.collisions.within(slot, margin));
            // Patches that are new were found without widening.
            let is_new = link.patches == 0 && !manifolds.is_empty();
            let is_fast = is_fast || is_new && around.pace_of(contact, link) != (false, 0.0);
            changes.push((index, self.store(slot, contact, (link, stock), (margin, is_fast), around)));
            let turns = |patch: &Patch| patch.surface.turning * around.dt > Patch::MOST_TURN;
            let is_fast = match &contact.patches[..] {
                [] => {
                    clearance < ahead + margin
                        && ahead > 0.0
                        && clearance < margin + closing_travel(link.bodies.map(|body| &around.bodies[body]), around.dt)
                }
                patches => is_fast || patches.iter().any(turns),
            };
            if is_fast && !contact.colliders.iter().any(|&collider| around.colliders[collider].is_speculative) {
                fast.push(FastPair::new(index, (contact, link), clearance, margin, around));
            }
        }
    }

    fn store(
        &mut self,
        slot: usize,
        contact: &mut Contact,
        (link, stock): (&Link, &Stock),
        (margin, is_fast): (f32, bool),
        around: Surroundings,
    ) -> Change {
        let [a, b] = contact.colliders.map(|collider| &around.colliders[collider]);
        let ((manifolds, clearance), bodies) =
            (self.collisions.within(slot, margin), link.bodies.map(|body| &around.bodies[body]));
        let manifolds = &manifolds[..manifolds.len().min(u16::MAX.into())];
        let points = manifolds.iter().map(|manifold| manifold.count).max().unwrap_or(0);
        let fresh = |manifold| {
            patch_of(manifold, [a, b], [&a.pose, &b.pose], bodies.map(|body| body.center), around.length_scale)
        };
        let last_allowance = contact.patches.first().filter(|_| link.patches > 0).map(|patch| patch.tally.allowance);
        let mut life = Life::Usual;
        let mut turn = |patch: &mut Patch, old: &Patch| {
            let velocity = bodies[1].def.state.linear_velocity - bodies[0].def.state.linear_velocity;
            let measured = match b.shape().as_convex().is_none() && old.impulse() > 0.0 {
                true => patch.turning_from(old.face.normal, velocity, around.dt, thickness_of(bodies)),
                false => 0.0,
            };
            patch.surface.turning = Patch::smoothed_turning(old.surface.turning, measured, around.dt);
            if !is_fast {
                let travel = last_allowance.unwrap_or(0.0).masked(link.expiry != Link::EXPIRED);
                life = life.max(patch.make_up_for_lag(old, &Passing::of(bodies), travel, around.dt, around.gravity));
            }
        };
        match (manifolds, link.patches) {
            ([], 0) => {}
            ([manifold], 1) => {
                let (mut patch, old) = (fresh(manifold), &mut contact.patches[0]);
                if patch.face.normal.dot(old.face.normal) > SAME_NORMAL {
                    patch.inherit(old);
                    turn(&mut patch, old);
                }
                // Field by field, since a copy of the whole is too long to be inlined.
                Patch {
                    face: old.face,
                    surface: old.surface,
                    grip: old.grip,
                    tally: old.tally,
                    points: old.points,
                    ..
                } = patch;
            }
            _ => {
                self.old.clear();
                self.old.extend_from_slice(&contact.patches);
                stock.refit(&mut contact.patches, manifolds.len());
                for mut patch in manifolds.iter().map(fresh) {
                    if let Some(forebear) = forebear(&self.old, &patch) {
                        patch.inherit(&self.old[forebear]);
                        turn(&mut patch, &self.old.swap_remove(forebear));
                    }
                    contact.patches.push(patch);
                }
            }
        }

        let room = margin - (a.def.rest_offset + b.def.rest_offset) * around.length_scale;
        // The limit has a pair that is far apart looked at now and then, to see whether its boxes have parted.
        let spare = || (clearance - margin).within(0.0, a.shape().outer_radius());
        let is_buried = !manifolds.is_empty() && is_buried([a, b], &contact.patches);
        let allowance = match is_buried || a.is_speculative || b.is_speculative {
            true => recycle::NO_ALLOWANCE,
            false => recycle::allowance(link, bodies, room, manifolds.is_empty().then(spare)),
        };
        let allowance = recycle::after(last_allowance, allowance, life, manifolds.is_empty());
        if let Some(patch) = contact.patches.first_mut() {
            recycle::note_rest(patch, allowance, bodies);
        }
        let expiry = link.odometer(around.bodies) + f64::from(allowance);
        Change::Collided { expiry, patches: manifolds.len() as u16, points, is_buried }
    }
}

/// Two colliders as the narrow phase takes them, looking as far as their contact offsets.
#[inline(always)]
pub(super) fn pair_of<'a>(a: &'a Collider, b: &'a Collider, length_scale: f32) -> Pair<'a> {
    pair_at([a, b], [&a.pose, &b.pose], length_scale)
}

/// The same, at the given poses.
#[inline(always)]
pub(crate) fn pair_at<'a>([a, b]: [&'a Collider; 2], poses: [&Pose; 2], length_scale: f32) -> Pair<'a> {
    Pair {
        a: a.shape(),
        b: b.shape(),
        rotation_a: poses[0].rotation,
        rotation_b: poses[1].rotation,
        offset: poses[1].position - poses[0].position,
        margin: (a.def.contact_offset + b.def.contact_offset) * length_scale,
        foresight: 0.0,
        cache: PairCache::Empty,
    }
}

#[inline]
fn is_buried([a, b]: [&Collider; 2], patches: &[Patch]) -> bool {
    [(a, b), (b, a)].into_iter().any(|(solid, surface)| {
        let is_deep = |patch: &Patch| patch.least_separation() < -BURIED_SHARE * solid.shape().inner_radius();
        surface.shape().as_surface().is_some() && solid.shape().as_convex().is_some() && patches.iter().any(is_deep)
    })
}

/// The old patch whose forces suit the new one best.
#[inline]
pub(crate) fn forebear<'a>(old: impl IntoIterator<Item = &'a Patch>, new: &Patch) -> Option<usize> {
    let mut best = (None, SAME_NORMAL);
    for (index, patch) in old.into_iter().enumerate() {
        let alignment = patch.face.normal.dot(new.face.normal);
        // Among parallel patches, such as a table's feet, the parts tell which is which.
        let score = alignment + if patch.tally.parts == new.tally.parts { 1e-3 } else { 0.0 };
        if score > best.1 {
            best = (Some(index), score);
        }
    }
    best.0
}

/// A fresh patch for a manifold of two colliders at the given poses, on bodies with the given centres of mass.
#[inline(always)]
pub(crate) fn patch_of(
    manifold: &Manifold,
    [a, b]: [&Collider; 2],
    poses: [&Pose; 2],
    centers: [Position; 2],
    length_scale: f32,
) -> Patch {
    let mut patch = Patch::default();
    let normal = manifold.normal;
    patch.face.normal = normal;
    patch.face.count = manifold.count.into();
    patch.face.offset = centers[1].relative_to(centers[0]);
    patch.face.max_impulse = f32::MAX;
    patch.tally.parts = manifold.parts;

    let (first, second) = (a.material(manifold.materials[0]), b.material(manifold.materials[1]));
    let blend = first.blend(second);
    patch.surface.static_friction = blend.static_friction;
    patch.surface.dynamic_friction = blend.dynamic_friction;
    patch.surface.restitution = blend.restitution;
    patch.surface.rolling_arm = blend.rolling_resistance * a.shape().inner_radius();
    if first.surface_velocity != Vec3::ZERO || second.surface_velocity != Vec3::ZERO {
        let belts =
            poses[0].rotation.rotate(first.surface_velocity) - poses[1].rotation.rotate(second.surface_velocity);
        patch.surface.target_velocity = belts - normal * belts.dot(normal);
    }

    let origin = poses[0].position.relative_to(centers[0]);
    let rest = (a.def.rest_offset + b.def.rest_offset) * length_scale;
    for (point, found) in patch.points.iter_mut().zip(&manifold.points[..manifold.count.into()]) {
        (point.anchor, point.separation, point.id) = (origin + found.point, found.separation - rest, found.id);
    }
    patch
}
