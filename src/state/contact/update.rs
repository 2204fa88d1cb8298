//! Brings contacts up to date with their bodies.

use super::collide::{CHUNK, ContactCollider};
use super::news::{ChunkNews, News};
use super::{ContactInput, Contacts};
use crate::base::id::Listing;
use crate::base::memory::footprint;
use crate::base::parallel::{ScratchPool, Workers};

/// The buffers of the update, and its results.
#[derive(Default)]
pub(crate) struct Update {
    /// The pairs that were collided again or have parted.
    pub expired: Vec<u32>,
    /// Of the pairs that were active at its start: those, and the ones without an awake body.
    scan: Listing<[Vec<u32>; 2]>,
    chunks: Vec<ChunkNews>,
    batches: ScratchPool<ContactCollider>,
}

footprint!(Update { expired, scan, batches } each { chunks });

impl Update {
    /// Collides every solid pair that needs it. The caller acts on the [`Update::news`].
    pub fn run(&mut self, contacts: &mut Contacts, around: ContactInput, workers: &Workers) {
        self.find_expired(contacts, around, workers);
        let (Contacts { items, headers, pool, .. }, expired) = (contacts, self.expired.iter().copied());
        let pairs = (items.write_some(expired.clone()), headers.write_some(expired));
        workers.for_each_selection_in(pairs, &self.expired, CHUNK, &mut self.chunks, |own, pairs, news| {
            self.batches.lend(|batch| batch.collide(own, pairs, pool, around, news));
        });
    }

    pub fn news(&self) -> News<'_> {
        News::new(&self.expired, &self.chunks)
    }

    /// The pairs that were active at its start, and had no awake body.
    pub fn dormant(&self) -> impl Iterator<Item = u32> {
        self.scan.parts().iter().flat_map(|[_, dormant]| dormant).copied()
    }

    fn find_expired(&mut self, contacts: &Contacts, ContactInput { bodies, .. }: ContactInput, workers: &Workers) {
        let headers = &contacts.headers[..];
        self.scan.fill(&contacts.active, workers, |pairs, lists| {
            let found = pairs.sift(|pair| {
                let header = &headers[pair as usize];
                let reading = header.motion_bound(bodies) + f64::from(header.ahead(bodies));
                let is_awake = bodies.awake.contains(header.bodies[0]) || bodies.awake.contains(header.bodies[1]);
                [(reading > header.expiry) & !header.is_trigger, !is_awake]
            });
            found.into_iter().zip(lists).for_each(|(pairs, list)| pairs.list(list, |pair| pair));
        });
        self.expired.clear();
        self.scan.parts().iter().for_each(|[expired, _]| self.expired.extend_from_slice(expired));
    }
}
