//! Contacts as a snapshot holds them: in flat lists, without the points that a manifold does not have.

use super::pool::ManifoldPool;
use super::{CachedManifold, Contact, ContactHeader, Contacts, seam};
use crate::base::id::{BitSet, PairMap, bytes_of};
use crate::base::simd::F8;
use crate::collision::narrow::PairCache;

/// How many pairs ahead manifolds are asked for.
const AHEAD: usize = 24;

/// A [`Contact`] without its manifolds.
#[derive(Clone, Copy)]
struct Head {
    colliders: [u32; 2],
    next: [u32; 2],
    previous: [u32; 2],
    cache: PairCache,
    is_open: bool,
    is_over_threshold: bool,
}

#[derive(Default)]
pub(crate) struct PackedContacts {
    headers: Vec<ContactHeader>,
    heads: Vec<Head>,
    /// Each pair's manifolds in turn, cut off after [`CachedManifold::records_used`].
    records: Vec<F8>,
    active: BitSet,
    unfiltered: BitSet,
    has_watched: bool,
    scenery_pairs: Vec<seam::SceneryPairs>,
    free: Vec<u32>,
    by_colliders: PairMap,
}

impl PackedContacts {
    pub fn slots(&self) -> usize {
        self.headers.len()
    }

    pub fn bytes(&self) -> usize {
        let lists = size_of_val(&*self.headers) + size_of_val(&*self.heads) + size_of_val(&*self.records);
        lists + bytes_of(&self.by_colliders)
    }

    pub fn pack(&mut self, contacts: &Contacts) {
        let Contacts { headers, items, active, unfiltered, has_watched, scenery_pairs, pool: _, free, by_colliders } =
            contacts;
        self.heads.clear();
        self.records.clear();
        self.heads.extend(items.iter().zip(headers).enumerate().map(|(index, (contact, header))| {
            prefetch_manifolds(headers, items, index + AHEAD);
            for manifold in &contact.manifolds {
                // A copy of one size is quicker than a shorter one whose size cannot be predicted.
                let end = self.records.len() + CachedManifold::records_used(header.points);
                self.records.extend_from_slice(manifold.records());
                self.records.truncate(end);
            }
            let Contact { colliders, next, previous, cache, is_open, is_over_threshold, manifolds: _ } = *contact;
            Head { colliders, next, previous, cache, is_open, is_over_threshold }
        }));
        self.headers.clone_from(headers);
        self.active.clone_from(active);
        self.unfiltered.clone_from(unfiltered);
        self.has_watched = *has_watched;
        self.scenery_pairs.clone_from(scenery_pairs);
        self.free.clone_from(free);
        self.by_colliders.clone_from(by_colliders);
    }

    pub fn unpack(&self, contacts: &mut Contacts) {
        let Contacts { headers, items, active, unfiltered, has_watched, scenery_pairs, pool, free, by_colliders } =
            contacts;
        // Every list that will not do comes back before any is lent, so that no more are needed than were saved.
        for (index, (contact, now)) in items.iter_mut().zip(&*headers).enumerate() {
            let saved = self.headers.get(index).map(|header| header.manifolds);
            if saved != Some(now.manifolds) && !ManifoldPool::suits(&contact.manifolds, saved.unwrap_or(0).into()) {
                pool.refit(&mut contact.manifolds, 0);
            }
        }
        items.resize_with(self.slots(), Contact::default);

        let mut records = &self.records[..];
        for (index, (head, header)) in self.heads.iter().zip(&self.headers).enumerate() {
            prefetch_manifolds(&self.headers, items, index + AHEAD);
            let contact = &mut items[index];
            Head {
                colliders: contact.colliders,
                next: contact.next,
                previous: contact.previous,
                cache: contact.cache,
                is_open: contact.is_open,
                is_over_threshold: contact.is_over_threshold,
            } = *head;
            if contact.manifolds.len() != usize::from(header.manifolds) {
                pool.refit(&mut contact.manifolds, header.manifolds.into());
                contact.manifolds.resize(header.manifolds.into(), CachedManifold::default());
            }
            for manifold in &mut contact.manifolds {
                let used;
                (used, records) = records.split_at(CachedManifold::records_used(header.points));
                manifold.records_mut()[..used.len()].copy_from_slice(used);
            }
        }
        headers.clone_from(&self.headers);
        active.clone_from(&self.active);
        unfiltered.clone_from(&self.unfiltered);
        *has_watched = self.has_watched;
        scenery_pairs.clone_from(&self.scenery_pairs);
        free.clone_from(&self.free);
        by_colliders.clone_from(&self.by_colliders);
    }
}

#[inline(always)]
fn prefetch_manifolds(headers: &[ContactHeader], items: &[Contact], index: usize) {
    if let Some(header) = headers.get(index).filter(|header| header.manifolds > 0) {
        items[index].prefetch_manifold(0, CachedManifold::records_used(header.points));
    }
}
