//! A hashed grid. Each box is entered in the cells that it touches, and the entries are sorted by the cells' hashes.

use super::collect::{Collector, Sink};
use super::member::{BOXES_PER_TASK, Member, sorted_sample};
use crate::base::math::Vec3;
use crate::base::memory::footprint;
use crate::base::simd::{Backend, LANES, Lanes, Real, set_bits, with_lanes};
use crate::geometry::kernel::refit::Aabb8;
use crate::geometry::tree::DynamicTree;
use core::ops::Range;

/// An automatic cell is this many times as long as a typical box, which then touches two cells on average.
const CELL_PER_BOX: f32 = 4.0;
/// A box that touches more cells than this asks the tree instead.
const MAX_CELLS: f32 = 27.0;
/// Of each coordinate in a cell's key. Cells that share a key are too far apart for their boxes to overlap.
const COORDINATE_BITS: u32 = 20;

#[derive(Clone, Copy, Default)]
struct Entry {
    cell: u64,
    member: u32,
    /// A bit for each axis along which this is the box's lowest cell.
    is_lowest: u8,
}

#[derive(Default)]
pub(super) struct HashGrid {
    unsorted: Vec<Entry>,
    entries: Vec<Entry>,
    /// The entries' boxes, in the same order.
    blocks: Vec<Aabb8>,
    /// Where each hash's entries start, and where the last end.
    starts: Vec<u32>,
    /// Indices of the members that are too large, in rising order.
    giants: Vec<u32>,
}

footprint!(HashGrid { unsorted, entries, blocks, starts, giants });

impl HashGrid {
    pub fn find_pairs(
        &mut self,
        cell_size: f32,
        members: &[Member],
        tree: &DynamicTree,
        collector: &Collector,
        backend: Backend,
    ) {
        let typical = || {
            let sizes = sorted_sample(members, |bounds| (bounds.max - bounds.min).greatest());
            sizes[sizes.len() * 3 / 4]
        };
        let cell_size = if cell_size > 0.0 { cell_size } else { CELL_PER_BOX * typical() };
        self.enter(members, cell_size.recip_or_zero());
        self.sort();
        self.transpose(members);
        collector.gather(self.starts.len() - 1, BOXES_PER_TASK / 4, &|hashes, sink| {
            with_lanes!(backend, F => for hash in hashes {
                self.pair_up::<F>(self.starts[hash] as usize..self.starts[hash + 1] as usize, members, sink);
            });
        });
        collector.gather(self.giants.len(), BOXES_PER_TASK / 8, &|giants, sink| {
            self.giants[giants].iter().for_each(|&giant| self.pair_giant(giant, members, tree, sink, backend));
        });
    }

    fn enter(&mut self, members: &[Member], cells_per_metre: f32) {
        // Truncation would make the cells beside zero twice as wide; floor is slow without SSE4.
        let cell_of =
            |point: Vec3| (point * cells_per_metre).to_array().map(|c| i64::from(c as i32) - i64::from(c < 0.0));
        let wrapped = |coordinate: i64| coordinate as u64 % (1 << COORDINATE_BITS);
        self.unsorted.clear();
        self.giants.clear();
        for (member, Member { bounds, .. }) in (0..).zip(members) {
            let (low, high) = (cell_of(bounds.min), cell_of(bounds.max));
            if (0..3).map(|axis| (high[axis] - low[axis] + 1) as f32).product::<f32>() > MAX_CELLS {
                self.giants.push(member);
                continue;
            }
            for x in low[0]..high[0] + 1 {
                for y in low[1]..high[1] + 1 {
                    for z in low[2]..high[2] + 1 {
                        let cell = (wrapped(x) << COORDINATE_BITS | wrapped(y)) << COORDINATE_BITS | wrapped(z);
                        let is_lowest = u8::from(x == low[0]) | u8::from(y == low[1]) << 1 | u8::from(z == low[2]) << 2;
                        self.unsorted.push(Entry { cell, member, is_lowest });
                    }
                }
            }
        }
    }

    /// A counting sort by Fibonacci hash, with few enough hashes that the entries of each fill some lanes.
    fn sort(&mut self) {
        let bits = (self.unsorted.len() / LANES).next_power_of_two().ilog2().max(1);
        let hash = |entry: &Entry| (entry.cell.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - bits)) as usize;
        self.starts.clear();
        self.starts.resize((1 << bits) + 1, 0);
        self.unsorted.iter().for_each(|entry| self.starts[hash(entry)] += 1);
        let mut total = 0;
        for end in &mut self.starts {
            total += *end;
            *end = total;
        }
        self.entries.resize(self.unsorted.len(), Entry::default());
        for entry in &self.unsorted {
            let start = &mut self.starts[hash(entry)];
            *start -= 1;
            self.entries[*start as usize] = *entry;
        }
    }

    fn transpose(&mut self, members: &[Member]) {
        self.blocks.resize(self.entries.len().div_ceil(LANES), Aabb8::EMPTY);
        for (block, entries) in self.blocks.iter_mut().zip(self.entries.chunks(LANES)) {
            for (lane, entry) in entries.iter().enumerate() {
                block.set_lane(lane, members[entry.member as usize].bounds);
            }
        }
    }

    /// Tests the entries of one hash against each other. Of the cells that two boxes share, the lowest reports them.
    #[inline(always)]
    fn pair_up<F: Lanes>(&self, entries: Range<usize>, members: &[Member], sink: &mut Sink) {
        for number in entries.start / LANES..entries.end.div_ceil(LANES) {
            let (block, first) = (&self.blocks[number], number * LANES);
            let lanes_before = |index: usize| (1u32 << index.saturating_sub(first).min(LANES)) - 1;
            for index in entries.start.max(first) + 1..entries.end {
                let hits = block.overlaps::<F>(&self.blocks[index / LANES].lane(index % LANES));
                for lane in set_bits(hits & lanes_before(index) & !lanes_before(entries.start)) {
                    let (a, b) = (&self.entries[index], &self.entries[first + lane]);
                    let is_owner = a.cell == b.cell && a.is_lowest | b.is_lowest == 0b111;
                    if is_owner && !members[a.member as usize].meet(&members[b.member as usize], sink) {
                        return;
                    }
                }
            }
        }
    }

    fn pair_giant(&self, giant: u32, members: &[Member], tree: &DynamicTree, sink: &mut Sink, backend: Backend) {
        let own = &members[giant as usize];
        let is_new = |other: &u32| *other > giant || self.giants.binary_search(other).is_err();
        with_lanes!(backend, F => tree.overlap::<F>(&own.bounds, |id| {
            let other = members.binary_search_by_key(&id, |member| member.id).ok().map(|index| index as u32);
            other.filter(is_new).is_none_or(|other| own.meet(&members[other as usize], sink))
        }));
    }
}
