//! The hits that wait for their turn.

use super::SweepInput;
use super::search::SweepHit;
use crate::base::memory::footprint;
use crate::state::contact::PairFlags;
use core::cmp::Reverse;
use std::collections::BinaryHeap;

/// A hit with its pair's flags, which only the thread that steps may ask the shader for.
#[derive(Clone, Copy)]
pub(super) struct JudgedHit {
    pub hit: SweepHit,
    pub flags: PairFlags,
}

impl JudgedHit {
    pub fn of(hit: SweepHit, input: &SweepInput) -> Self {
        Self { hit, flags: input.flags_of(hit.colliders) }
    }
}

/// Those of one round, earliest first.
#[derive(Default)]
pub(super) struct HitQueue {
    /// In the order in which they came.
    pub hits: Vec<JudgedHit>,
    /// The bits of each hit's time, which sort as the times do, above its place in `hits`.
    order: BinaryHeap<Reverse<u64>>,
}

footprint!(HitQueue { hits, order });

impl HitQueue {
    pub fn clear(&mut self) {
        self.hits.clear();
        self.order.clear();
    }

    pub fn push(&mut self, judged: JudgedHit) {
        self.order.push(Reverse(u64::from(judged.hit.touch.time.to_bits()) << 32 | self.hits.len() as u64));
        self.hits.push(judged);
    }

    /// Gives its place in `hits`.
    pub fn pop(&mut self) -> Option<usize> {
        self.order.pop().map(|Reverse(key)| key as u32 as usize)
    }
}
