//! Lets the bodies of one step's sweeps find each other.
//!
//! Their boxes are new in every step, so sorting them along one axis is much cheaper than building a tree.

use crate::base::math::Aabb;
use crate::base::memory::footprint;
use crate::base::simd::{Backend, LANES, Real, set_bits, with_lanes};
use crate::geometry::kernel::refit::Aabb8;
use crate::geometry::kernel::sweep::Sweep;

/// A box more than this many times the mean size is kept out of the order, where it would widen every search.
const OUTSIZE: f32 = 4.0;

#[derive(Default)]
pub(super) struct SweepBroadPhase {
    /// The boxes of the usual size, and their swept bodies.
    boxes: Vec<(Aabb, u32)>,
    sorted: Sweep,
    /// No sorted box is longer than this along the sorted axis.
    longest: f32,
    /// The outsize boxes, and those added since.
    others: Vec<Aabb8>,
    other_swept: Vec<u32>,
}

footprint!(SweepBroadPhase { boxes, sorted, others, other_swept });

impl SweepBroadPhase {
    /// Starts again with one box for each swept body.
    pub fn fill(&mut self, boxes: impl Iterator<Item = Aabb>) {
        let size = |bounds: &Aabb| (bounds.max - bounds.min).greatest();
        let mut usual = core::mem::take(&mut self.boxes);
        usual.clear();
        usual.extend(boxes.zip(0..));
        self.others.clear();
        self.other_swept.clear();
        let limit = OUTSIZE * usual.iter().map(|item| size(&item.0)).sum::<f32>() / usual.len() as f32;
        usual.extract_if(.., |item| size(&item.0) > limit).for_each(|(bounds, swept)| self.add(swept, bounds));
        self.sorted.sort_by(usual.len(), |index| usual[index].0);
        self.longest = usual.iter().fold(0.0, |longest, item| size(&item.0).at_least(longest));
        self.boxes = usual;
    }

    /// Gives a swept body one more box.
    pub fn add(&mut self, swept: u32, bounds: Aabb) {
        let place = self.other_swept.len();
        self.others.resize(place / LANES + 1, Aabb8::EMPTY);
        self.others[place / LANES].set_lane(place % LANES, bounds);
        self.other_swept.push(swept);
    }

    /// Visits the swept bodies of each two boxes that overlap, once or twice.
    pub fn for_each_pair(&self, backend: Backend, visit: &mut dyn FnMut([u32; 2])) {
        self.sorted.visit_pairs(backend, 0..self.boxes.len(), &mut |a, b| {
            visit([a, b].map(|index| self.boxes[index as usize].1));
            true
        });
        for (place, &swept) in self.other_swept.iter().enumerate() {
            let bounds = self.others[place / LANES].lane(place % LANES);
            self.for_each_overlap(backend, &bounds, &mut |other| {
                if other != swept {
                    visit([swept, other]);
                }
            });
        }
    }

    /// Visits the swept body of each box that overlaps `bounds`.
    pub fn for_each_overlap(&self, backend: Backend, bounds: &Aabb, visit: &mut dyn FnMut(u32)) {
        with_lanes!(backend, F => {
            self.sorted.for_each_overlap::<F>(bounds, self.longest, |index| visit(self.boxes[index as usize].1));
            for (block, swept_bodies) in self.others.iter().zip(self.other_swept.chunks(LANES)) {
                for lane in set_bits(block.overlaps::<F>(bounds) & ((1 << swept_bodies.len()) - 1)) {
                    visit(swept_bodies[lane]);
                }
            }
        });
    }
}
