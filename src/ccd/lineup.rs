//! Lets the bodies of one step's sweeps find each other.
//!
//! Their boxes are new in every step, so sorting them along one axis is much cheaper than building a tree.

use crate::kernel::refit::Aabb8;
use crate::kernel::sweep::Sweep;
use crate::math::Aabb;
use crate::simd::{Backend, LANES, Real, set_bits, with_lanes};

/// A box more than this many times the mean size is kept out of the order, where it would widen every search.
const OUTSIZE: f32 = 4.0;

#[derive(Default)]
pub(super) struct Lineup {
    /// The boxes of the usual size, and their tracks.
    boxes: Vec<(Aabb, u32)>,
    sorted: Sweep,
    /// No sorted box is longer than this along the sorted axis.
    longest: f32,
    /// The outsize boxes, and those added since.
    others: Vec<Aabb8>,
    other_tracks: Vec<u32>,
}

impl Lineup {
    /// Starts again with one box for each track.
    pub fn fill(&mut self, boxes: impl Iterator<Item = Aabb>) {
        let size = |bounds: &Aabb| (bounds.max - bounds.min).greatest();
        let mut usual = core::mem::take(&mut self.boxes);
        usual.clear();
        usual.extend(boxes.zip(0..));
        self.others.clear();
        self.other_tracks.clear();
        let limit = OUTSIZE * usual.iter().map(|item| size(&item.0)).sum::<f32>() / usual.len() as f32;
        usual.extract_if(.., |item| size(&item.0) > limit).for_each(|(bounds, track)| self.add(track, bounds));
        self.sorted.sort_by(usual.len(), |index| usual[index].0);
        self.longest = usual.iter().fold(0.0, |longest, item| size(&item.0).at_least(longest));
        self.boxes = usual;
    }

    /// Gives a track one more box.
    pub fn add(&mut self, track: u32, bounds: Aabb) {
        let place = self.other_tracks.len();
        self.others.resize(place / LANES + 1, Aabb8::EMPTY);
        self.others[place / LANES].set_lane(place % LANES, bounds);
        self.other_tracks.push(track);
    }

    /// Visits the tracks of each two boxes that overlap, once or twice.
    pub fn for_each_pair(&self, backend: Backend, visit: &mut dyn FnMut([u32; 2])) {
        self.sorted.visit_pairs(backend, 0..self.boxes.len(), &mut |a, b| {
            visit([a, b].map(|index| self.boxes[index as usize].1));
            true
        });
        for (place, &track) in self.other_tracks.iter().enumerate() {
            let bounds = self.others[place / LANES].lane(place % LANES);
            self.for_each_overlap(backend, &bounds, &mut |other| {
                if other != track {
                    visit([track, other]);
                }
            });
        }
    }

    /// Visits the track of each box that overlaps `bounds`.
    pub fn for_each_overlap(&self, backend: Backend, bounds: &Aabb, visit: &mut dyn FnMut(u32)) {
        with_lanes!(backend, F => {
            self.sorted.for_each_overlap::<F>(bounds, self.longest, |index| visit(self.boxes[index as usize].1));
            for (block, tracks) in self.others.iter().zip(self.other_tracks.chunks(LANES)) {
                for lane in set_bits(block.overlaps::<F>(bounds)) {
                    visit(tracks[lane]);
                }
            }
        });
    }
}
