//! One of the boxes that the sweeps and the grid pair up.

use super::collect::Sink;
use crate::base::math::Aabb;
use crate::geometry::tree::PairSink;

/// Boxes in one task: some tens of microseconds of work.
pub(super) const BOXES_PER_TASK: usize = 512;

#[derive(Clone, Copy)]
pub(super) struct Member {
    pub bounds: Aabb,
    pub id: u32,
    pub changed: bool,
}

impl Member {
    /// Reports two members that overlap. Returns whether to go on.
    #[inline(always)]
    pub fn meet(&self, other: &Member, sink: &mut Sink) -> bool {
        if self.changed | other.changed {
            sink.offer(self.id, other.id);
        }
        !sink.is_full()
    }
}

/// The values of a measure for a fixed number of the members, sorted. There must be a member.
pub(super) fn sorted_sample(members: &[Member], measure: impl Fn(&Aabb) -> f32) -> [f32; 64] {
    // A large prime stride does not fall into step with boxes that were made row by row.
    let pick = |i: usize| (i as u64 * 2_654_435_761 % members.len() as u64) as usize;
    let mut sample = core::array::from_fn(|i| measure(&members[pick(i)].bounds));
    sample.sort_unstable_by(f32::total_cmp);
    sample
}
