//! Bounds what a step allocates, from the counts of what it works on.

use crate::base::id::NONE;

// The most bytes that a step takes for each, counting a buffer that is outgrown and the one that follows it. A test
// holds steps to them, with a system that refuses everything.
const WORLD_BYTES: usize = 2 << 20;
const THREAD_BYTES: usize = 256 << 10;
const MOVING_BYTES: usize = 4096;
const JOINT_BYTES: usize = 8192;
const PAIR_BYTES: usize = 768;
const MANIFOLD_BYTES: usize = 2048;
/// Besides, for a manifold that has a whole bundle of the solver to itself.
const CROWDED_BYTES: usize = 4096;
/// For a box that has changed, and so may have its tree built again.
const CHANGED_BYTES: usize = 512;
const SLOT_BYTES: usize = 32;

#[derive(Clone, Copy, Default)]
pub(super) struct Workload {
    pub threads: usize,
    pub moving: usize,
    pub joints: usize,
    pub pairs: usize,
    pub manifolds: usize,
    pub crowded: usize,
    pub changed: usize,
    pub slots: usize,
}

impl Workload {
    pub const MAX_PAIRS: usize = NONE as usize / 2;

    /// The most pairs that a budget could pay for.
    pub fn affordable_pairs(budget: u64) -> usize {
        (budget / PAIR_BYTES as u64).min(Self::MAX_PAIRS as u64) as usize
    }

    pub fn bytes(&self) -> usize {
        let terms = [
            (self.threads, THREAD_BYTES),
            (self.moving, MOVING_BYTES),
            (self.joints, JOINT_BYTES),
            (self.pairs, PAIR_BYTES),
            (self.manifolds, MANIFOLD_BYTES),
            (self.crowded, CROWDED_BYTES),
            (self.changed, CHANGED_BYTES),
            (self.slots, SLOT_BYTES),
        ];
        terms.iter().fold(WORLD_BYTES, |sum, &(count, each)| sum.saturating_add(count.saturating_mul(each)))
    }
}
