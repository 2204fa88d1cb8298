//! Sweep and prune: sorts boxes by their low ends along one axis, then tests each against those that start within it.

use super::column::{Allowed, ColumnCheck, TILE, item_count};
use super::refit::{Aabb8, Boxes};
use crate::base::error::{Error, Result, check};
use crate::base::math::{Aabb, Vec3};
use crate::base::memory::footprint;
use crate::base::simd::{Backend, LANES, Lanes, Mask, StandardFloats, set_bits, with_lanes};
use core::ops::Range;

/// Three digits of this size cover a key, and their counts fit the first cache.
const DIGIT_BITS: usize = 11;
/// With fewer boxes, clearing and summing the counts costs more than a comparison sort.
const RADIX_SORT_MINIMUM: usize = 512;
/// The blocks that a scan tests between branches.
const STRIDE: usize = 4;
/// At most this many boxes choose the axis.
const AXIS_SAMPLES: usize = 128;

/// Sorted boxes. Its buffers are kept from one sort to the next.
#[derive(Clone, Debug, Default)]
pub struct Sweep {
    backend: Backend,
    axis: usize,
    /// A box's sortable low end above its index.
    keys: Vec<u64>,
    spare_keys: Vec<u64>,
    order: Vec<u32>,
    /// The boxes in order, with their axes cycled so that x is the sorted one. Empty ones let a stride begin anywhere.
    blocks: Vec<Aabb8>,
}

footprint!(Sweep { keys, spare_keys, order, blocks });

impl Sweep {
    /// Sorts `boxes` along the axis that parts them best. Corners may be infinite.
    pub fn sort(&mut self, backend: Backend, boxes: &Boxes<&[f32]>) -> Result<()> {
        let _floats = StandardFloats::enter();
        let count = check::count("the number of boxes", item_count(boxes.min), u32::MAX as usize)?;
        let batch = ColumnCheck { backend, count };
        let (min, max) = (
            batch.vectors("boxes.min", boxes.min, Allowed::Number)?,
            batch.vectors("boxes.max", boxes.max, Allowed::Number)?,
        );
        let bounds_of = |i| Aabb::new(min.item(i), max.item(i));
        let mut are_ordered = true;
        with_lanes!(backend, F => for block in 0..batch.blocks() {
            let (tile, block) = (block / TILE, block % TILE);
            are_ordered &= min.tile(tile).block::<F>(block).all_le(max.tile(tile).block(block)).all();
        });
        if !are_ordered && let Some(i) = (0..count).find(|&i| !bounds_of(i).overlaps(&bounds_of(i))) {
            let corners = [bounds_of(i).min.to_array(), bounds_of(i).max.to_array()];
            return Err(Error::argument(&format!("boxes[{i}]"), corners, "a min that is nowhere above its max"));
        }
        self.backend = backend;
        self.sort_by(count, bounds_of);
        Ok(())
    }

    /// Calls `visit` once for each pair of the sorted boxes that share a point, with the lower index first.
    pub fn for_each_pair(&self, mut visit: impl FnMut([u32; 2])) {
        let _floats = StandardFloats::enter();
        self.visit_pairs(self.backend, 0..self.order.len(), &mut |a, b| {
            visit([a.min(b), a.max(b)]);
            true
        });
    }

    /// Sorts the boxes `0..count` along the axis that parts them best. None may be empty or NaN.
    pub(crate) fn sort_by(&mut self, count: usize, bounds_of: impl Fn(usize) -> Aabb) {
        self.sort_along(best_axis(count, &bounds_of), count, bounds_of);
    }

    pub(crate) fn sort_along(&mut self, axis: usize, count: usize, bounds_of: impl Fn(usize) -> Aabb) {
        self.axis = axis;
        self.keys.clear();
        self.keys.extend((0..count).map(|i| u64::from(sortable(bounds_of(i).min[axis])) << 32 | i as u64));
        sort_keys(&mut self.keys, &mut self.spare_keys);
        self.order.clear();
        self.order.extend(self.keys.iter().map(|&key| key as u32));
        self.blocks.clear();
        self.blocks.resize(count.div_ceil(LANES) + STRIDE - 1, Aabb8::EMPTY);
        for (block, indices) in self.blocks.iter_mut().zip(self.order.chunks(LANES)) {
            for (lane, &index) in indices.iter().enumerate() {
                block.set_lane(lane, cycled(&bounds_of(index as usize), axis));
            }
        }
    }

    /// The axis of the last sort: 0, 1 or 2.
    pub fn axis(&self) -> usize {
        self.axis
    }

    /// The indices of the boxes by rising low end along that axis, and by index on a tie.
    pub fn order(&self) -> &[u32] {
        &self.order
    }

    /// Visits each overlapping pair whose earlier box has a place of `places` in the order, that box first. Threads
    /// can share the work by ranges. Returns false as soon as `visit` does.
    pub(crate) fn visit_pairs(
        &self,
        backend: Backend,
        places: Range<usize>,
        visit: &mut dyn FnMut(u32, u32) -> bool,
    ) -> bool {
        with_lanes!(backend, F => {
            for place in places {
                if !self.scan::<F>(&self.bounds_at(place), place + 1, self.order[place], visit) {
                    return false;
                }
            }
            true
        })
    }

    /// Visits each box that overlaps `bounds`. None may be more than `longest` along the axis.
    #[inline(always)]
    pub(crate) fn for_each_overlap<F: Lanes>(&self, bounds: &Aabb, longest: f32, mut visit: impl FnMut(u32)) {
        let bounds = cycled(bounds, self.axis);
        let earliest = (bounds.min.x - longest.next_up()).next_down();
        let first = self.blocks.partition_point(|block| block.min.x.0[LANES - 1] < earliest);
        for (block, indices) in self.blocks[first..].iter().zip(self.order.chunks(LANES).skip(first)) {
            if block.min.x.0[0] > bounds.max.x {
                break;
            }
            // A box that has overflowed meets even the spare lanes.
            for lane in set_bits(block.overlaps::<F>(&bounds) & ((1 << indices.len()) - 1)) {
                visit(indices[lane]);
            }
        }
    }

    #[inline(always)]
    fn bounds_at(&self, place: usize) -> Aabb {
        self.blocks[place / LANES].lane(place % LANES)
    }

    /// Visits the boxes from place `first` on that overlap `bounds`. None of them starts before it.
    #[inline(always)]
    fn scan<F: Lanes>(&self, bounds: &Aabb, first: usize, index: u32, visit: &mut dyn FnMut(u32, u32) -> bool) -> bool {
        let (min, max) = (Vec3::<F>::broadcast(bounds.min), Vec3::<F>::broadcast(bounds.max));
        let mut start = first / LANES;
        while let Some(blocks) = self.blocks[start..].first_chunk::<STRIDE>()
            && blocks[0].min.x.0[0] <= bounds.max.x
        {
            let mut hits = 0;
            for (number, block) in blocks.iter().enumerate() {
                let across_y = block.min.y.load::<F>().is_le(max.y) & min.y.is_le(block.max.y.load());
                let across_z = block.min.z.load::<F>().is_le(max.z) & min.z.is_le(block.max.z.load());
                hits |= (across_y & across_z & block.min.x.load::<F>().is_le(max.x)).bits() << (number * LANES);
            }
            for place in set_bits(hits).map(|bit| start * LANES + bit) {
                if (first..self.order.len()).contains(&place) && !visit(index, self.order[place]) {
                    return false;
                }
            }
            start += STRIDE;
        }
        true
    }
}

/// The axis along which the fewest pairs of a sample overlap. Unlike a variance, that is not misled by one huge box.
fn best_axis(count: usize, bounds_of: &impl Fn(usize) -> Aabb) -> usize {
    let mut samples = [Aabb::EMPTY; AXIS_SAMPLES];
    let samples = &mut samples[..count.isqrt().min(AXIS_SAMPLES)];
    let mut apart = [0u32; 3];
    for i in 0..samples.len() {
        // A large prime stride does not fall into step with boxes that were made row by row.
        let new = bounds_of((i as u64 * 2_654_435_761 % count as u64) as usize);
        for old in &samples[..i] {
            let gap = (new.min - old.max).max(old.min - new.max);
            (0..3).for_each(|axis| apart[axis] += u32::from(gap[axis] > 0.0));
        }
        samples[i] = new;
    }
    Vec3::from(apart.map(|pairs| pairs as f32)).greatest_axis()
}

/// Bits that compare as the float does. The two zeros become one.
#[inline(always)]
fn sortable(value: f32) -> u32 {
    let bits = (value + 0.0).to_bits();
    bits ^ ((bits as i32 >> 31) as u32 | 1 << 31)
}

/// Sorts keys whose low halves already rise.
pub(crate) fn sort_keys(keys: &mut Vec<u64>, spare: &mut Vec<u64>) {
    if keys.len() < RADIX_SORT_MINIMUM {
        return keys.sort_unstable();
    }
    let digit = |key: u64, pass: usize| (key >> (32 + pass * DIGIT_BITS)) as usize % (1 << DIGIT_BITS);
    let mut counts = [[0u32; 1 << DIGIT_BITS]; 3];
    for &key in keys.iter() {
        (0..3).for_each(|pass| counts[pass][digit(key, pass)] += 1);
    }
    spare.resize(keys.len(), 0);
    for (pass, places) in counts.iter_mut().enumerate() {
        let mut total = 0;
        places.iter_mut().for_each(|count| total += core::mem::replace(count, total));
        for &key in keys.iter() {
            let place = &mut places[digit(key, pass)];
            spare[*place as usize] = key;
            *place += 1;
        }
        core::mem::swap(keys, spare);
    }
}

/// A box with its axes cycled so that `axis` is x.
#[inline(always)]
fn cycled(bounds: &Aabb, axis: usize) -> Aabb {
    let [min, max] = [bounds.min, bounds.max].map(|v| match axis {
        0 => v,
        1 => Vec3::new(v.y, v.z, v.x),
        _ => Vec3::new(v.z, v.x, v.y),
    });
    Aabb::new(min, max)
}
