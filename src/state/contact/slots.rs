//! Puts pairs back in the slots that they were saved from, out of a snapshot or of bytes.

use super::seam::SceneryPairs;
use super::{Contact, ContactHeader, Contacts};
use crate::base::error::{Result, check};
use crate::base::id::{BitSet, NONE, PairKey};
use crate::base::stored::require;
use crate::state::collider::Colliders;
use std::collections::hash_map::Entry;

impl Clone for Contacts {
    fn clone(&self) -> Self {
        let mut copy = Self::default();
        copy.clone_from(self);
        copy
    }

    fn clone_from(&mut self, source: &Self) {
        let Self { headers, items, active, unfiltered, has_watched, scenery_pairs, pool, free, by_colliders } = self;
        items.copy_from(&source.items, |index, own, other| {
            if own.colliders != other.colliders {
                // Its colliders may already have been given another slot.
                if let Entry::Occupied(entry) = by_colliders.entry(PairKey::of(own.colliders))
                    && *entry.get() == index as u32
                {
                    entry.remove();
                }
                if !source.headers.get(index).is_none_or(ContactHeader::is_free) {
                    by_colliders.insert(PairKey::of(other.colliders), index as u32);
                }
            }
            let mut manifolds = core::mem::take(&mut own.manifolds);
            pool.refit(&mut manifolds, other.manifolds.len());
            manifolds.extend_from_slice(&other.manifolds);
            *own = Contact { manifolds, ..*other };
        });
        headers.clone_from(&source.headers);
        active.clone_from(&source.active);
        unfiltered.clone_from(&source.unfiltered);
        scenery_pairs.clone_from(&source.scenery_pairs);
        free.clone_from(&source.free);
        *has_watched = source.has_watched;
    }
}

impl Contacts {
    pub fn scenery_pair(&self, collider: u32) -> u32 {
        self.scenery_pairs.get(collider as usize).unwrap_or(&SceneryPairs::NOTHING).0
    }

    pub fn set_scenery_pair(&mut self, collider: u32, pair: u32) {
        if SceneryPairs(pair) != SceneryPairs::NOTHING {
            self.scenery_pairs.resize(self.scenery_pairs.len().max(collider as usize + 1), SceneryPairs::NOTHING);
            self.scenery_pairs[collider as usize] = SceneryPairs(pair);
        }
    }

    /// For when there are none.
    pub fn make_slots(&mut self, count: usize) -> Result<()> {
        check::room(count.saturating_mul(Self::BYTES_PER_PAIR))?;
        self.reserve(count, 0)?;
        self.headers.resize(count, ContactHeader::default());
        self.items.resize_with(count, Contact::default);
        Ok(())
    }

    /// Returns whether the two had no pair yet.
    pub fn place(&mut self, index: u32, colliders: [u32; 2], header: ContactHeader) -> bool {
        (self.headers[index as usize], self.items[index as usize].colliders) = (header, colliders);
        self.has_watched |= header.is_watched();
        self.by_colliders.insert(PairKey::of(colliders), index).is_none()
    }

    /// Completes the lists that the colliders' first pairs and each pair's next begin, if they are sound.
    pub fn relink(&mut self, colliders: &Colliders) -> Result<()> {
        let (unused, mut ends) = (&mut self.free, BitSet::default());
        (0..).zip(self.headers.iter()).filter(|it| it.1.is_free()).for_each(|(slot, _)| _ = unused.insert(slot));
        for (index, collider) in colliders.items.iter() {
            let (mut previous, mut entry) = (NONE, collider.first_pair);
            while entry != NONE {
                let (contact, side) = (self.items.get_mut(entry as usize / 2), entry as usize % 2);
                let contact = contact
                    .filter(|it| it.colliders[side] == index && !unused.contains(entry / 2) && ends.insert(entry));
                let Some(contact) = contact else { return require(false, "a collider's list of pairs is wrong") };
                (contact.previous[side], previous, entry) = (previous, entry, contact.next[side]);
            }
        }
        require(ends.count() == 2 * self.len(), "a pair is in no collider's list")
    }
}
