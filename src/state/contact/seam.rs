//! Removes the ghost contacts of a body that crosses from one collider of the scenery to another that is flush with it.
//!
//! Scenery is whatever is static or kinematic. A collider that touches it in only one pair is not looked at.

use super::fresh::pair_of;
use super::{CachedManifold, Contact, ContactHeader, Contacts, News};
use crate::base::id::NONE;
use crate::base::math::Vec3;
use crate::base::memory::footprint;
use crate::base::simd::Backend;
use crate::collision::narrow::{ContactKind, GhostTest, Manifold, ManifoldPoint, ShapePair};
use crate::state::body::Bodies;
use crate::state::collider::{Collider, Colliders};

/// The pairs in which a dynamic collider touches the scenery. It may name more than there are, but never fewer.
#[derive(Clone, Copy, PartialEq, Default)]
pub(super) struct SceneryPairs(pub u32);

impl SceneryPairs {
    pub const NOTHING: Self = Self(NONE);
    pub const SEVERAL: Self = Self(NONE - 1);
}

#[derive(Default)]
pub(crate) struct Seams {
    /// The colliders with several pairs with the scenery, one of which has new contacts.
    due: Vec<u32>,
    crossing: Crossing,
}

footprint!(Seams { due, crossing });

/// All that one dynamic collider touches of the scenery.
#[derive(Default)]
pub(crate) struct Crossing {
    touches: Vec<SceneryTouch>,
}

footprint!(Crossing { touches });

/// One manifold, as the dynamic collider sees it from its origin.
struct SceneryTouch {
    pair: u32,
    /// The dynamic collider's side of the pair.
    side: usize,
    manifold: usize,
    raw: Manifold,
    verdict: ContactKind,
}

/// The back end, and the world's length scale.
type SeamInput = (Backend, f32);

impl Seams {
    pub fn smooth(
        &mut self,
        contacts: &mut Contacts,
        news: News,
        bodies: &Bodies,
        colliders: &Colliders,
        setup: SeamInput,
    ) {
        self.find_crossing(contacts, news);
        while let Some(collider) = self.due.pop() {
            self.list_touches(contacts, bodies, colliders, collider, setup.1);
            let first = self.crossing.touches.first().map_or(NONE, |touch| touch.pair);
            if self.crossing.touches.iter().all(|touch| touch.pair == first) {
                contacts.scenery_pairs[collider as usize] = SceneryPairs(first);
            } else {
                self.crossing.judge(setup.0, |pair, side| {
                    let contact = &contacts.items[pair as usize];
                    pair_of(&colliders[contact.colliders[side]], other_collider(colliders, contact, side), setup.1)
                });
                self.apply(contacts);
            }
        }
    }

    fn find_crossing(&mut self, contacts: &mut Contacts, news: News) {
        for (index, collider) in news.standing() {
            if contacts.scenery_pairs.len() <= collider as usize {
                contacts.scenery_pairs.resize(collider as usize + 1, SceneryPairs::NOTHING);
            }
            let known = contacts.scenery_pairs[collider as usize];
            let is_alone = known == SceneryPairs(index)
                || known == SceneryPairs::NOTHING
                || known != SceneryPairs::SEVERAL && standing_collider(contacts, known.0) != Some(collider);
            contacts.scenery_pairs[collider as usize] =
                if is_alone { SceneryPairs(index) } else { SceneryPairs::SEVERAL };
            if !is_alone {
                self.due.push(collider);
            }
        }
        self.due.sort_unstable();
        self.due.dedup();
    }

    fn list_touches(&mut self, contacts: &Contacts, bodies: &Bodies, colliders: &Colliders, collider: u32, scale: f32) {
        let own = &colliders[collider];
        let center = bodies[own.body].center.relative_to(own.pose.position);
        self.crossing.clear();
        for (pair, side) in contacts.of(colliders, collider) {
            if contacts.headers[pair as usize].standing_side() == Some(side) {
                let contact = &contacts.items[pair as usize];
                let rest = (own.def.rest_offset + other_collider(colliders, contact, side).def.rest_offset) * scale;
                self.crossing.add(pair, side, &contact.manifolds, center, rest);
            }
        }
    }

    fn apply(&mut self, contacts: &mut Contacts) {
        let mut has_changed = false;
        for (pair, manifold, normal) in self.crossing.changes() {
            let manifolds = &mut contacts.items[pair as usize].manifolds;
            match normal {
                Some(normal) => manifolds[manifold].face.normal = normal,
                None => _ = manifolds.remove(manifold),
            }
            (contacts.headers[pair as usize].manifolds, has_changed) = (manifolds.len() as u16, true);
        }
        // A verdict holds for one step, so no pair that it rests on may keep its points for the next.
        for touch in self.crossing.touches.iter().filter(|_| has_changed) {
            contacts.headers[touch.pair as usize].expiry = ContactHeader::EXPIRED;
        }
    }
}

impl Crossing {
    pub fn clear(&mut self) {
        self.touches.clear();
    }

    /// Adds a pair that has the collider on `side`. `center` leads from its origin to its body's centre of mass.
    pub fn add(&mut self, pair: u32, side: usize, manifolds: &[CachedManifold], center: Vec3, rest_offset: f32) {
        for (manifold, stored) in manifolds.iter().enumerate().filter(|(_, stored)| stored.count() > 0) {
            let mut raw = manifold_of(stored, side, rest_offset);
            raw.points.iter_mut().for_each(|point| point.point += center);
            self.touches.push(SceneryTouch { pair, side, manifold, raw, verdict: ContactKind::Real });
        }
    }

    /// The shallowest goes first, so that the deeper stays of two that cover each other.
    /// `shapes_of` gives a pair's shapes with those of the given side first.
    pub fn judge<'a>(&mut self, backend: Backend, shapes_of: impl Fn(u32, usize) -> ShapePair<'a>) {
        self.touches.sort_unstable_by(|a, b| {
            a.raw.separation().total_cmp(&b.raw.separation()).then((a.pair, a.manifold).cmp(&(b.pair, b.manifold)))
        });
        for place in (0..self.touches.len()).rev() {
            let SceneryTouch { pair, side, raw, .. } = self.touches[place];
            let covers = self.touches.iter().filter(|cover| cover.pair != pair && cover.verdict != ContactKind::Ghost);
            let verdict = GhostTest::new(backend, &shapes_of(pair, side)).verdict(&raw, covers.map(|cover| &cover.raw));
            self.touches[place].verdict = verdict;
            if let ContactKind::Tilted(normal) = verdict {
                self.touches[place].raw.normal = normal;
            }
        }
        self.touches.sort_unstable_by_key(|touch| (touch.manifold, touch.pair));
    }

    /// The pair and place of each manifold that is not real, last first, with its true normal unless it is a ghost.
    pub fn changes(&self) -> impl Iterator<Item = (u32, usize, Option<Vec3>)> {
        self.touches.iter().rev().filter_map(|touch| match touch.verdict {
            ContactKind::Real => None,
            ContactKind::Ghost => Some((touch.pair, touch.manifold, None)),
            ContactKind::Tilted(normal) => Some((touch.pair, touch.manifold, Some(normal * [1.0, -1.0][touch.side]))),
        })
    }
}

/// The dynamic collider of a pair that pushes against the scenery.
#[inline(always)]
fn standing_collider(contacts: &Contacts, pair: u32) -> Option<u32> {
    contacts.headers.get(pair as usize)?.standing_side().map(|side| contacts.items[pair as usize].colliders[side])
}

fn other_collider<'a>(colliders: &'a Colliders, contact: &Contact, side: usize) -> &'a Collider {
    &colliders[contact.colliders[1 - side]]
}

/// A manifold as one side sees it from its centre of mass, with separations between the surfaces themselves.
fn manifold_of(manifold: &CachedManifold, side: usize, rest_offset: f32) -> Manifold {
    let mut raw =
        Manifold { normal: manifold.face.normal, count: manifold.points().len() as u8, ..Manifold::default() };
    for (point, stored) in raw.points.iter_mut().zip(manifold.points()) {
        *point = ManifoldPoint { point: stored.anchor, separation: stored.separation + rest_offset, id: stored.id };
    }
    if side == 0 { raw } else { raw.swapped(manifold.face.offset) }
}
