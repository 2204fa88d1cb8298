//! Chooses the quickest way for each query of a batch. All give the bits of single calls.

use super::stream::CastStream;
use super::{Hit, PacketQuery, Query, QueryMode, QueryScene};
use crate::base::sift::{WORD, places_of};
use crate::base::simd::LANES;
use crate::geometry::tree::Walks;
use core::ops::Range;

/// Queries in one task of a batch.
pub(crate) const QUERY_CHUNK: usize = WORD;

/// The host's queries, and the room for their answers.
pub(crate) trait Batch<'q> {
    /// The hits that each query has room for.
    fn capacity(&self) -> usize;
    /// The eight queries from `first` on, if they promise to be a packet of rays.
    fn packet(&self, first: usize) -> Option<PacketQuery<'q>>;
    /// Whether a query is a cast for one hit, with no callbacks.
    fn is_simple_cast(&self, index: usize) -> bool;
    /// Such a query, unless it is bad.
    fn query(&self, index: usize) -> Option<Query<'q>>;
    fn answer(&mut self, index: usize, hit: &Option<Hit>);
    /// Runs a query and answers it.
    fn run_alone(&mut self, index: usize, scene: &QueryScene);
}

impl<'a> QueryScene<'a> {
    /// For at most [`QUERY_CHUNK`] queries.
    pub fn run_batch<'q: 'a>(&self, range: Range<usize>, batch: &mut impl Batch<'q>) {
        let mut casts = 0u64;
        for first in range.clone().step_by(LANES) {
            let group = first..range.end.min(first + LANES);
            if group.len() == LANES && self.run_packet(first, batch).is_some() {
                continue;
            }
            for index in group {
                if batch.is_simple_cast(index) {
                    casts |= 1 << (index - range.start);
                } else {
                    batch.run_alone(index, self);
                }
            }
        }
        let indices = places_of(casts).map(|place| range.start + place);
        if casts.count_ones() as usize >= LANES {
            self.run_stream(indices, batch);
        } else {
            indices.for_each(|index| batch.run_alone(index, self));
        }
    }

    #[inline(never)]
    fn run_stream<'q: 'a>(&self, indices: impl Iterator<Item = usize>, batch: &mut impl Batch<'q>) {
        let (mut outer, mut inner) = (Walks::IDLE, Walks::IDLE);
        let (stream, mode) =
            (&mut CastStream::new(*self, &mut outer, &mut inner), QueryMode::for_one_hit(batch.capacity()));
        for index in indices {
            if !batch.query(index).is_some_and(|query| stream.offer(index, &query, mode)) {
                batch.run_alone(index, self);
            } else if stream.is_full() {
                stream.flush(|index, hit| batch.answer(index, hit));
            }
        }
        stream.flush(|index, hit| batch.answer(index, hit));
    }

    #[inline(always)]
    fn run_packet<'q>(&self, first: usize, batch: &mut impl Batch<'q>) -> Option<()> {
        let (rays, mut found) = (batch.packet(first)?, [None; LANES]);
        self.packet(&rays, &mut found)?;
        (first..).zip(&found).for_each(|(index, hit)| batch.answer(index, hit));
        Some(())
    }
}
