//! Brings contacts up to date with their bodies.

use super::collide::{CHUNK, Change, CollidedChunk, ContactCollider};
use super::{Contact, ContactHeader, ContactInput, Contacts, FastPair};
use crate::base::memory::footprint;
use crate::base::parallel::{ScratchPool, Window, Workers, first_n, make_room};
use crate::base::sift::{WORD, extend_by_bits};
use crate::state::body::Bodies;

const SCAN_CHUNK: usize = 4096;

#[derive(Default)]
struct Scan {
    expired: Vec<u32>,
    dormant: Vec<u32>,
}

footprint!(Scan { expired, dormant });

impl Scan {
    fn sift(&mut self, pairs: &[u32], headers: &[ContactHeader], bodies: &Bodies) {
        self.expired.clear();
        self.dormant.clear();
        self.expired.reserve(pairs.len());
        for pairs in pairs.chunks(WORD) {
            let (mut expired, mut dormant) = (0, 0);
            for header in pairs.iter().rev().map(|&index| &headers[index as usize]) {
                let reading = header.motion_bound(bodies) + f64::from(header.ahead(bodies));
                let is_awake = bodies.awake.contains(header.bodies[0]) || bodies.awake.contains(header.bodies[1]);
                expired = 2 * expired + u64::from((reading > header.expiry) & !header.is_trigger);
                dormant = 2 * dormant + u64::from(!is_awake);
            }
            extend_by_bits(&mut self.expired, expired, |place| pairs[place]);
            extend_by_bits(&mut self.dormant, dormant, |place| pairs[place]);
        }
    }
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
    chunks: Vec<CollidedChunk>,
    batches: ScratchPool<ContactCollider>,
}

footprint!(Update { active, expired, dormant, changes, fast, batches } each { scans, chunks });

impl Update {
    /// Collides every solid pair that needs it. The caller applies `changes` to the headers.
    pub fn run(&mut self, contacts: &mut Contacts, around: ContactInput, workers: &Workers) {
        contacts.active.list_into(&mut self.active);
        self.find_expired(&contacts.headers, around, workers);
        let Contacts { items, headers, pool, .. } = contacts;
        let collide = |own: &[u32], items: Window<Contact>, found: &mut CollidedChunk| {
            self.batches.lend(|batch| batch.collide(own, items, (headers, pool), around, found));
        };
        self.changes.clear();
        self.fast.clear();
        make_room(&mut self.changes, self.expired.len());
        make_room(&mut self.fast, self.expired.len());
        for found in workers.for_each_selection(
            items.write_some(self.expired.iter().copied()),
            &self.expired,
            CHUNK,
            &mut self.chunks,
            collide,
        ) {
            self.changes.append(&mut found.changes);
            self.fast.append(&mut found.fast);
        }
    }

    fn find_expired(&mut self, headers: &[ContactHeader], around: ContactInput, workers: &Workers) {
        let scans = first_n(&mut self.scans, self.active.len().div_ceil(SCAN_CHUNK));
        workers.for_each_mut(scans, |chunk, scan| {
            let pairs = &self.active[chunk * SCAN_CHUNK..];
            scan.sift(&pairs[..pairs.len().min(SCAN_CHUNK)], headers, around.bodies);
        });
        self.expired.clear();
        self.dormant.clear();
        for scan in scans {
            self.expired.extend_from_slice(&scan.expired);
            self.dormant.extend_from_slice(&scan.dormant);
        }
    }
}
