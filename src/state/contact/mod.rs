//! The pairs of colliders whose boxes overlap, and the contacts that they have.

mod collide;
mod curve;
mod fast;
mod fresh;
mod manifold;
mod modify;
mod news;
mod pool;
mod recycle;
mod rules;
mod seam;
mod slots;
mod update;

pub(crate) use crate::collision::narrow::MAX_POINTS;
pub(crate) use fast::{FastPair, convex_and_surface, course_of, margin_of, thickness_of, will_meet};
pub(crate) use fresh::{cache_manifold, count_manifolds, pair_at, predecessor};
pub(crate) use manifold::{CachedManifold, CachedPoint, ContactMaterial, FrictionCache, ManifoldTotals};
pub(crate) use modify::modify;
pub use modify::{ContactEdit, ContactModifier, ContactPointEdit};
pub(crate) use news::{News, PairNews};
pub(crate) use pool::ManifoldPool;
pub(crate) use rules::Rules;
pub use rules::{FilterShader, FilterSide, FilterVerdict, PairFlags};
pub(crate) use seam::{Crossing, Seams};
pub(crate) use update::Update;

use crate::base::error::Result;
use crate::base::id::Journaled;
use crate::base::id::{BitSet, NONE, PairKey, PairMap};
use crate::base::memory::{Lender, footprint};
use crate::base::simd::Backend;
use crate::collision::broad::BroadPhase;
use crate::collision::narrow::PairCache;
use crate::state::body::{Bodies, Body, BodyType};
use crate::state::collider::{Collider, Colliders};

/// The part of a pair that every step reads.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ContactHeader {
    /// The pair is collided again once its bodies' motion bounds add up to more than this.
    pub expiry: f64,
    pub bodies: [u32; 2],
    pub manifolds: u16,
    /// The most points in any of its manifolds.
    pub points: u8,
    pub flags: PairFlags,
    pub body_types: [BodyType; 2],
    pub is_trigger: bool,
    pub interest: PairInterest,
}

/// What is done with a pair besides solving it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum PairInterest {
    /// The shader has killed it, and is not asked again.
    Killed,
    #[default]
    Usual,
    /// It can give events, by its flags or by a force threshold.
    Watched,
}

// Pairs far outnumber bodies, so these sizes count.
const _: () = assert!(size_of::<ContactHeader>() == 24 && size_of::<Contact>() == 64);

impl ContactHeader {
    pub const EXPIRED: f64 = f64::NEG_INFINITY;

    #[inline(always)]
    pub fn motion_bound(&self, bodies: &Bodies) -> f64 {
        bodies.summaries[self.bodies[0] as usize].travel + bodies.summaries[self.bodies[1] as usize].travel
    }

    /// How far its bodies will travel in this step, as far as they are fast.
    #[inline(always)]
    pub fn ahead(&self, bodies: &Bodies) -> f32 {
        bodies.summaries[self.bodies[0] as usize].ahead + bodies.summaries[self.bodies[1] as usize].ahead
    }

    /// Whether its slot holds no pair.
    #[inline(always)]
    pub fn is_free(&self) -> bool {
        self.bodies[0] == self.bodies[1]
    }

    #[inline(always)]
    pub fn is_watched(&self) -> bool {
        self.interest == PairInterest::Watched
    }

    /// Whether it has a dynamic body that is not awake.
    #[inline(always)]
    pub fn has_sleeper(&self, bodies: &Bodies) -> bool {
        let sleeps =
            |side: usize| (self.body_types[side] == BodyType::Dynamic) & !bodies.awake.contains(self.bodies[side]);
        sleeps(0) | sleeps(1)
    }

    /// The dynamic side, if it pushes against the scenery.
    #[inline(always)]
    fn standing_side(&self) -> Option<usize> {
        let [first, second] = self.body_types.map(|body_type| body_type == BodyType::Dynamic);
        ((first != second) & self.pushes()).then_some(second.into())
    }

    /// Whether it has contacts that push.
    #[inline(always)]
    pub fn pushes(&self) -> bool {
        (self.manifolds > 0) & self.flags.contains(PairFlags::SOLVE)
    }
}

/// The rest of a pair. The smaller collider comes first. A free slot has the same one twice.
#[derive(Default)]
#[repr(C, align(64))]
pub(crate) struct Contact {
    pub colliders: [u32; 2],
    /// Lent by the [`ManifoldPool`].
    pub manifolds: Vec<CachedManifold>,
    /// For each collider, the neighbours in its list, as twice the pair's index plus the side.
    pub next: [u32; 2],
    previous: [u32; 2],
    pub cache: PairCache,
    /// Whether a begin or enter event has been given, and no end or exit yet.
    pub is_open: bool,
    pub is_over_threshold: bool,
}

#[derive(Default)]
pub(crate) struct Contacts {
    pub headers: Journaled<ContactHeader>,
    pub items: Journaled<Contact>,
    /// Every pair with an awake body, and any other that has yet to be looked at once more.
    pub active: BitSet,
    /// Pairs whose filters have changed.
    pub unfiltered: BitSet,
    /// Whether any pair has ever been watched. Until one is, no step need look for events.
    pub has_watched: bool,
    /// For each collider, what it has touched of the scenery.
    scenery_pairs: Journaled<seam::SceneryPairs>,
    pub pool: ManifoldPool,
    /// The lowest is used first.
    free: BitSet,
    by_colliders: PairMap,
}

footprint!(Contacts { headers, items, active, unfiltered, scenery_pairs, pool, free, by_colliders });

impl Contacts {
    /// What one more pair costs, its share of the solver's buffers included.
    pub const BYTES_PER_PAIR: usize =
        size_of::<Contact>() + size_of::<ContactHeader>() + 2 * size_of::<CachedManifold>() + 160;

    pub fn len(&self) -> usize {
        self.by_colliders.len()
    }

    /// One more than the last slot in use.
    pub fn end(&self) -> usize {
        self.headers.iter().rposition(|header| !header.is_free()).map_or(0, |last| last + 1)
    }

    /// Gives back the memory that it does not need now, in a world with this many slots of colliders.
    pub fn trim(&mut self, colliders: usize) {
        let end = self.end();
        (end..self.items.len()).for_each(|slot| _ = self.free.remove(slot as u32));
        self.headers.trim(end);
        self.items.trim(end);
        self.scenery_pairs.trim(colliders);
        self.by_colliders.shrink_to_fit();
        self.pool.trim();
    }

    #[inline]
    pub fn find(&self, pair: [u32; 2]) -> Option<u32> {
        self.by_colliders.get(&PairKey::of(pair)).copied()
    }

    /// Growing copies every pair, and for a moment holds both copies. So room is taken for all that `moving` colliders
    /// are likely to have: it costs only address space until it is used.
    pub fn reserve(&mut self, additional: usize, moving: usize) -> Result<()> {
        const PAIRS_IN_A_HEAP: usize = 16;
        const MOST_AHEAD: usize = 1 << 18;
        let fresh = additional.saturating_sub(self.items.len() - self.len());
        if fresh > self.items.capacity() - self.items.len() {
            let ahead = (PAIRS_IN_A_HEAP * moving).min(MOST_AHEAD).saturating_sub(self.items.len());
            Lender::spared(|| self.items.try_reserve((fresh + fresh / 8).max(ahead)).is_ok());
            self.items.try_reserve(fresh)?;
        }
        self.headers.try_reserve(fresh)?;
        Ok(self.by_colliders.try_reserve(additional)?)
    }

    pub fn insert(&mut self, colliders: &mut Colliders, mut pair: [u32; 2], verdict: FilterVerdict) -> u32 {
        if colliders[pair[0]].shape().outer_radius() > colliders[pair[1]].shape().outer_radius() {
            pair.reverse();
        }
        let index = self.free.pop_first().unwrap_or_else(|| {
            self.headers.push(ContactHeader::default());
            self.items.push(Contact::default());
            self.items.len() as u32 - 1
        });
        for side in 0..2 {
            let entry = 2 * index + side as u32;
            let next = core::mem::replace(&mut colliders[pair[side]].first_pair, entry);
            if next != NONE {
                self.items[next as usize / 2].previous[next as usize % 2] = entry;
            }
            self.items[index as usize].next[side] = next;
        }
        let contact = &mut self.items[index as usize];
        (contact.colliders, contact.previous, contact.cache) = (pair, [NONE; 2], PairCache::default());
        (contact.is_open, contact.is_over_threshold) = (false, false);
        self.headers[index as usize] = ContactHeader {
            bodies: pair.map(|collider| colliders[collider].body),
            body_types: pair.map(|collider| colliders[collider].body_type),
            is_trigger: pair.iter().any(|&collider| colliders[collider].def.is_trigger),
            ..ContactHeader::default()
        };
        self.by_colliders.insert(PairKey::of(pair), index);
        self.set_verdict(colliders, index, verdict);
        index
    }

    pub fn set_verdict(&mut self, colliders: &Colliders, index: u32, verdict: FilterVerdict) {
        let (header, contact) = (&mut self.headers[index as usize], &self.items[index as usize]);
        let has_threshold = contact.colliders.iter().any(|&side| colliders[side].def.force_threshold.is_finite());
        header.flags = if let FilterVerdict::Keep(flags) = verdict { flags } else { PairFlags::NONE };
        header.interest = match verdict {
            FilterVerdict::Kill => PairInterest::Killed,
            _ if header.flags.contains(PairFlags::REPORT) || has_threshold => PairInterest::Watched,
            _ => PairInterest::Usual,
        };
        self.has_watched |= header.is_watched();
        self.expire(index);
    }

    /// Has the pair collided again in the next step, even if its bodies sleep.
    pub fn expire(&mut self, index: u32) {
        self.headers[index as usize].expiry = ContactHeader::EXPIRED;
        self.active.insert(index);
    }

    pub fn remove(&mut self, colliders: &mut Colliders, index: u32) {
        let Contact { colliders: pair, next, previous, .. } = self.items[index as usize];
        for side in 0..2 {
            if next[side] != NONE {
                self.items[next[side] as usize / 2].previous[next[side] as usize % 2] = previous[side];
            }
            match previous[side] {
                NONE => colliders[pair[side]].first_pair = next[side],
                entry => self.items[entry as usize / 2].next[entry as usize % 2] = next[side],
            }
        }
        self.pool.refit(&mut self.items[index as usize].manifolds, 0);
        (self.headers[index as usize], self.items[index as usize].colliders) = Default::default();
        self.by_colliders.remove(&PairKey::of(pair));
        self.active.remove(index);
        self.unfiltered.remove(index);
        self.free.insert(index);
    }

    /// A collider's pairs, each with the side that the collider is on.
    pub fn of(&self, colliders: &Colliders, collider: u32) -> impl Iterator<Item = (u32, usize)> + use<'_> {
        let mut cursor = Cursor::new(colliders, collider);
        core::iter::from_fn(move || cursor.next(self))
    }
}

/// Walks a collider's pairs without holding a borrow. The pair last given may be removed.
pub(crate) struct Cursor(u32);

impl Cursor {
    pub fn new(colliders: &Colliders, collider: u32) -> Self {
        Self(colliders[collider].first_pair)
    }

    #[inline]
    pub fn next(&mut self, contacts: &Contacts) -> Option<(u32, usize)> {
        let (index, side) = (self.0 != NONE).then_some((self.0 / 2, self.0 as usize % 2))?;
        self.0 = contacts.items[index as usize].next[side];
        Some((index, side))
    }
}

/// What contacts are made from.
#[derive(Clone, Copy)]
pub(crate) struct ContactInput<'a> {
    pub bodies: &'a Bodies,
    pub colliders: &'a Colliders,
    pub broad: &'a BroadPhase,
    pub backend: Backend,
    pub length_scale: f32,
    pub dt: f32,
    pub substeps: u32,
    /// Its size.
    pub gravity: f32,
}

impl<'a> ContactInput<'a> {
    #[inline(always)]
    fn bodies_of(&self, header: &ContactHeader) -> [&'a Body; 2] {
        [&self.bodies[header.bodies[0]], &self.bodies[header.bodies[1]]]
    }

    #[inline(always)]
    fn colliders_of(&self, contact: &Contact) -> [&'a Collider; 2] {
        [&self.colliders[contact.colliders[0]], &self.colliders[contact.colliders[1]]]
    }
}
