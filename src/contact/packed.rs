//! Contacts as a snapshot holds them.
//!
//! Saving and restoring run at the speed of memory, so this leaves out what most pairs do not use: the second cache line
//! of a [`Contact`], and the points that a patch does not have.

use super::stock::Stock;
use super::{Contact, Contacts, Link, MAX_POINTS, PairFlags, Patch, seam};
use crate::id::{BitSet, PairMap, bytes_of};
use crate::math::Quat;
use crate::narrow::PairCache;
use crate::simd::F8;

/// How many pairs ahead patches are asked for.
const AHEAD: usize = 24;

/// What every pair has.
#[derive(Clone, Copy)]
struct Head {
    colliders: [u32; 2],
    next: [u32; 2],
    previous: [u32; 2],
    cache: PairCache,
}

/// The rest, which means nothing unless [`Link::has_tail`].
#[derive(Clone, Copy, Default)]
struct Tail {
    rotations: [Quat; 2],
    allowance: f32,
    states: [bool; 3],
}

impl Link {
    #[inline(always)]
    fn has_tail(&self) -> bool {
        (self.patches > 0) | self.is_watched | (self.flags == PairFlags::NONE)
    }
}

impl Contact {
    #[inline(always)]
    fn tail(&self) -> Tail {
        let Self { rotations, allowance, is_killed, is_open, is_over_threshold, .. } = *self;
        Tail { rotations, allowance, states: [is_killed, is_open, is_over_threshold] }
    }

    #[inline(always)]
    fn set_tail(&mut self, tail: &Tail) {
        (self.rotations, self.allowance) = (tail.rotations, tail.allowance);
        [self.is_killed, self.is_open, self.is_over_threshold] = tail.states;
    }
}

#[derive(Default)]
pub(crate) struct PackedContacts {
    links: Vec<Link>,
    heads: Vec<Head>,
    tails: Vec<Tail>,
    /// Each pair's patches in turn, cut off after the most points that any of them has.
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
        let lists = size_of_val(&*self.links) + size_of_val(&*self.heads) + size_of_val(&*self.tails);
        lists + size_of_val(&*self.records) + bytes_of(&self.by_colliders)
    }

    pub fn pack(&mut self, contacts: &Contacts) {
        let Contacts { links, items, active, unfiltered, has_watched, footings, stock: _, free, by_colliders } =
            contacts;
        self.heads.clear();
        self.tails.clear();
        self.records.clear();
        self.heads.extend(items.iter().zip(links).enumerate().map(|(index, (contact, link))| {
            prefetch_patches(links, items, index + AHEAD);
            if link.has_tail() {
                self.tails.push(contact.tail());
                for patch in &contact.patches {
                    // A copy of one size is quicker than a shorter one whose size cannot be predicted.
                    self.records.extend_from_slice(patch.records());
                    self.records.truncate(self.records.len() - (MAX_POINTS - usize::from(link.points)));
                }
            }
            let Contact { colliders, next, previous, cache, .. } = *contact;
            Head { colliders, next, previous, cache }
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
            let then = self.links.get(index).copied().unwrap_or_default();
            if (now.patches != then.patches) | (now.has_tail() != then.has_tail()) {
                contact.set_tail(&Tail::default());
                if !Stock::suits(&contact.patches, then.patches.into()) {
                    stock.refit(&mut contact.patches, 0);
                }
            }
        }
        items.iter_mut().skip(self.slots()).for_each(|contact| stock.refit(&mut contact.patches, 0));
        items.resize_with(self.slots(), Contact::default);

        let (mut tails, mut records) = (self.tails.iter(), &self.records[..]);
        for (index, (head, link)) in self.heads.iter().zip(&self.links).enumerate() {
            prefetch_patches(&self.links, items, index + AHEAD);
            let contact = &mut items[index];
            (contact.colliders, contact.cache) = (head.colliders, head.cache);
            (contact.next, contact.previous) = (head.next, head.previous);
            let Some(tail) = link.has_tail().then(|| tails.next()).flatten() else { continue };
            contact.set_tail(tail);
            if contact.patches.len() != link.patches.into() {
                stock.refit(&mut contact.patches, link.patches.into());
                contact.patches.resize(link.patches.into(), Patch::default());
            }
            for patch in &mut contact.patches {
                let used;
                (used, records) = records.split_at(Patch::FIRST_POINT + usize::from(link.points));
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
        items[index].prefetch_patch(0, link.points.into());
    }
}
