//! Contacts as a snapshot holds them: in flat lists, without the points that a patch does not have.

use super::stock::Stock;
use super::{Contact, Contacts, Link, Patch, seam};
use crate::id::{BitSet, PairMap, bytes_of};
use crate::narrow::PairCache;
use crate::simd::F8;

/// How many pairs ahead patches are asked for.
const AHEAD: usize = 24;

/// A [`Contact`] without its patches.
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
    links: Vec<Link>,
    heads: Vec<Head>,
    /// Each pair's patches in turn, cut off after [`Patch::records_used`].
    records: Vec<F8>,
    active: BitSet,
    unfiltered: BitSet,
    has_watched: bool,
    footings: Vec<seam::Footing>,
    free: Vec<u32>,
    by_colliders: PairMap,
}

impl PackedContacts {
    pub fn slots(&self) -> usize {
        self.links.len()
    }

    pub fn bytes(&self) -> usize {
        let lists = size_of_val(&*self.links) + size_of_val(&*self.heads) + size_of_val(&*self.records);
        lists + bytes_of(&self.by_colliders)
    }

    pub fn pack(&mut self, contacts: &Contacts) {
        let Contacts { links, items, active, unfiltered, has_watched, footings, stock: _, free, by_colliders } =
            contacts;
        self.heads.clear();
        self.records.clear();
        self.heads.extend(items.iter().zip(links).enumerate().map(|(index, (contact, link))| {
            prefetch_patches(links, items, index + AHEAD);
            for patch in &contact.patches {
                // A copy of one size is quicker than a shorter one whose size cannot be predicted.
                let end = self.records.len() + Patch::records_used(link.points);
                self.records.extend_from_slice(patch.records());
                self.records.truncate(end);
            }
            let Contact { colliders, next, previous, cache, is_open, is_over_threshold, patches: _ } = *contact;
            Head { colliders, next, previous, cache, is_open, is_over_threshold }
        }));
        self.links.clone_from(links);
        self.active.clone_from(active);
        self.unfiltered.clone_from(unfiltered);
        self.has_watched = *has_watched;
        self.footings.clone_from(footings);
        self.free.clone_from(free);
        self.by_colliders.clone_from(by_colliders);
    }

    pub fn unpack(&self, contacts: &mut Contacts) {
        let Contacts { links, items, active, unfiltered, has_watched, footings, stock, free, by_colliders } = contacts;
        // Every list that will not do comes back before any is lent, so that no more are needed than were saved.
        for (index, (contact, now)) in items.iter_mut().zip(&*links).enumerate() {
            let saved = self.links.get(index).map(|link| link.patches);
            if saved != Some(now.patches) && !Stock::suits(&contact.patches, saved.unwrap_or(0).into()) {
                stock.refit(&mut contact.patches, 0);
            }
        }
        items.resize_with(self.slots(), Contact::default);

        let mut records = &self.records[..];
        for (index, (head, link)) in self.heads.iter().zip(&self.links).enumerate() {
            prefetch_patches(&self.links, items, index + AHEAD);
            let contact = &mut items[index];
            Head {
                colliders: contact.colliders,
                next: contact.next,
                previous: contact.previous,
                cache: contact.cache,
                is_open: contact.is_open,
                is_over_threshold: contact.is_over_threshold,
            } = *head;
            if contact.patches.len() != usize::from(link.patches) {
                stock.refit(&mut contact.patches, link.patches.into());
                contact.patches.resize(link.patches.into(), Patch::default());
            }
            for patch in &mut contact.patches {
                let used;
                (used, records) = records.split_at(Patch::records_used(link.points));
                patch.records_mut()[..used.len()].copy_from_slice(used);
            }
        }
        links.clone_from(&self.links);
        active.clone_from(&self.active);
        unfiltered.clone_from(&self.unfiltered);
        *has_watched = self.has_watched;
        footings.clone_from(&self.footings);
        free.clone_from(&self.free);
        by_colliders.clone_from(&self.by_colliders);
    }
}

#[inline(always)]
fn prefetch_patches(links: &[Link], items: &[Contact], index: usize) {
    if let Some(link) = links.get(index).filter(|link| link.patches > 0) {
        items[index].prefetch_patch(0, Patch::records_used(link.points));
    }
}
