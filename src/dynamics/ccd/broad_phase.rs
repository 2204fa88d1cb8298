//! Lets the bodies of one step's sweeps find each other.
//!
//! Their boxes are new in every step, so sorting them along one axis is much cheaper than building a tree. The boxes
//! that impacts add go into slabs across that axis.

use crate::base::math::Aabb;
use crate::base::memory::footprint;
use crate::base::parallel::first_n;
use crate::base::simd::{Backend, LANES, Lanes, Real, set_bits, with_lanes};
use crate::geometry::kernel::refit::Aabb8;
use crate::geometry::kernel::sweep::Sweep;

/// A box more than this many times the mean size is kept out of the order, where it would widen every search.
const OUTSIZE: f32 = 4.0;
/// How many of the sorted boxes begin in each slab.
const SLAB_BOXES: usize = 512;

#[derive(Default)]
pub(super) struct SweepBroadPhase {
    /// The first boxes of the usual size, and their swept bodies.
    boxes: Vec<(Aabb, u32)>,
    sorted: Sweep,
    /// No sorted box is longer than this, and no box in a slab than `outsize_past`.
    longest: f32,
    outsize_past: f32,
    outsize: UnsortedBoxes,
    /// Where along the sorted axis each slab but the first begins.
    walls: Vec<f32>,
    /// Each has the later boxes that begin in it.
    slabs: Vec<UnsortedBoxes>,
}

footprint!(SweepBroadPhase { boxes, sorted, outsize, walls } each { slabs });

#[derive(Default)]
struct UnsortedBoxes {
    blocks: Vec<Aabb8>,
    swept: Vec<u32>,
}

footprint!(UnsortedBoxes { blocks, swept });

fn size_of_box(bounds: &Aabb) -> f32 {
    (bounds.max - bounds.min).greatest()
}

impl SweepBroadPhase {
    /// Starts again with one box for each swept body.
    pub fn fill(&mut self, boxes: impl Iterator<Item = Aabb>) {
        let Self { boxes: usual, sorted, outsize, walls, slabs, .. } = self;
        usual.clear();
        usual.extend(boxes.zip(0..));
        let limit = OUTSIZE * usual.iter().map(|item| size_of_box(&item.0)).sum::<f32>() / usual.len() as f32;
        outsize.clear();
        usual
            .extract_if(.., |item| size_of_box(&item.0) > limit)
            .for_each(|(bounds, swept)| outsize.add(swept, bounds));
        sorted.sort_by(usual.len(), |index| usual[index].0);
        let firsts = sorted.order().iter().step_by(SLAB_BOXES).skip(1);
        walls.clear();
        walls.extend(firsts.map(|&index| usual[index as usize].0.min[sorted.axis()]));
        first_n(slabs, walls.len() + 1).iter_mut().for_each(UnsortedBoxes::clear);
        self.longest = usual.iter().fold(0.0, |longest, item| size_of_box(&item.0).at_least(longest));
        self.outsize_past = limit;
    }

    fn slab_at(&self, place: f32) -> usize {
        self.walls.partition_point(|&wall| wall <= place)
    }

    /// Gives a swept body one more box.
    pub fn add(&mut self, swept: u32, bounds: Aabb) {
        let slab = self.slab_at(bounds.min[self.sorted.axis()]);
        let list = if size_of_box(&bounds) > self.outsize_past { &mut self.outsize } else { &mut self.slabs[slab] };
        list.add(swept, bounds);
    }

    /// Visits the swept bodies of each two boxes that overlap, once or twice.
    pub fn for_each_pair(&self, backend: Backend, visit: &mut dyn FnMut([u32; 2])) {
        self.sorted.visit_pairs(backend, 0..self.boxes.len(), &mut |a, b| {
            visit([a, b].map(|index| self.boxes[index as usize].1));
            true
        });
        for list in self.slabs[..=self.walls.len()].iter().chain([&self.outsize]) {
            for (place, &swept) in list.swept.iter().enumerate() {
                self.for_each_overlap(backend, &list.blocks[place / LANES].lane(place % LANES), &mut |other| {
                    if other != swept {
                        visit([swept, other]);
                    }
                });
            }
        }
    }

    /// Visits the swept body of each box that overlaps `bounds`.
    pub fn for_each_overlap(&self, backend: Backend, bounds: &Aabb, visit: &mut dyn FnMut(u32)) {
        let axis = self.sorted.axis();
        let [first, last] =
            [bounds.min[axis] - self.outsize_past.next_up(), bounds.max[axis]].map(|it| self.slab_at(it));
        with_lanes!(backend, F => {
            self.sorted.for_each_overlap::<F>(bounds, self.longest, |index| visit(self.boxes[index as usize].1));
            for list in self.slabs[first..last + 1].iter().chain([&self.outsize]) {
                list.for_each_overlap::<F>(bounds, visit);
            }
        });
    }
}

impl UnsortedBoxes {
    fn clear(&mut self) {
        self.blocks.clear();
        self.swept.clear();
    }

    fn add(&mut self, swept: u32, bounds: Aabb) {
        let place = self.swept.len();
        self.blocks.resize(place / LANES + 1, Aabb8::EMPTY);
        self.blocks[place / LANES].set_lane(place % LANES, bounds);
        self.swept.push(swept);
    }

    #[inline(always)]
    fn for_each_overlap<F: Lanes>(&self, bounds: &Aabb, visit: &mut dyn FnMut(u32)) {
        for (block, swept) in self.blocks.iter().zip(self.swept.chunks(LANES)) {
            set_bits(block.overlaps::<F>(bounds) & ((1 << swept.len()) - 1)).for_each(|lane| visit(swept[lane]));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::math::Vec3;
    use crate::testing::{Rng, backends};
    use std::collections::BTreeSet;

    #[test]
    fn first_and_later_boxes_of_any_size_meet_as_they_do_by_brute_force() {
        let (mut rng, mut broad) = (Rng::new(1), SweepBroadPhase::default());
        for first in [4 * SLAB_BOXES, 1, SLAB_BOXES + 1] {
            let mut random = || {
                let half = if rng.below(40) == 0 { rng.range(0.0, 30.0) } else { 1.0 };
                Aabb::around(rng.in_cube(20.0), rng.in_cube(half).abs() + Vec3::splat(0.01))
            };
            let boxes = Vec::from_iter((0..first + 500).map(|_| random()));
            broad.fill(boxes[..first].iter().copied());
            (first..boxes.len()).for_each(|swept| broad.add(swept as u32, boxes[swept]));
            let meeting = |own: &Aabb| Vec::from_iter((0..).zip(&boxes).filter(|it| it.1.overlaps(own)).map(|it| it.0));
            let expected = Vec::from_iter(boxes.iter().map(meeting));
            for backend in backends() {
                let mut pairs = BTreeSet::new();
                broad.for_each_pair(backend, &mut |[a, b]| pairs.extend([[a, b], [b, a]]));
                for ((swept, own), expected) in (0..).zip(&boxes).zip(&expected) {
                    let mut found = Vec::new();
                    broad.for_each_overlap(backend, own, &mut |other| found.push(other));
                    found.sort_unstable();
                    assert_eq!(&found, expected);
                    assert!(found.iter().all(|&other| other == swept || pairs.remove(&[swept, other])));
                }
                assert!(pairs.is_empty());
            }
        }
    }
}
