//! The boxes that have moved lately. The sweeps and the grid pair these up from nothing at each step.

use super::BroadPhaseKind;
use super::collect::Collector;
use super::grid::HashGrid;
use super::member::{BOXES_PER_TASK, Member};
use super::multi_box::MultiBox;
use crate::base::id::BitSet;
use crate::base::math::{Aabb, Position};
use crate::base::memory::footprint;
use crate::base::simd::Backend;
use crate::geometry::kernel::sweep::Sweep;
use crate::geometry::tree::DynamicTree;

/// A box leaves the set after this many searches without a change. Who is in it affects only speed.
const PATIENCE: u8 = 30;
#[derive(Default)]
pub(super) struct MovedBoxes {
    ids: BitSet,
    /// For each id, how many more searches it stays for.
    time_left: Vec<u8>,
    /// In order of id.
    members: Vec<Member>,
    sweep: Sweep,
    multi_box: MultiBox,
    grid: HashGrid,
}

footprint!(MovedBoxes { ids, time_left, members, sweep, multi_box, grid });

impl MovedBoxes {
    pub fn remove(&mut self, id: u32) {
        self.ids.remove(id);
    }

    pub fn disband(&mut self) {
        self.ids.clear();
        self.members.clear();
    }

    /// Takes in the boxes that have changed, and lets go of those that have rested.
    pub fn enlist(&mut self, changed: &BitSet, bounds: &[Aabb]) {
        self.time_left.resize(bounds.len(), 0);
        changed.iter().for_each(|id| {
            self.ids.insert(id);
            self.time_left[id as usize] = PATIENCE;
        });
        self.members.clear();
        let member = |id| Member { bounds: bounds[id as usize], id, changed: self.time_left[id as usize] == PATIENCE };
        self.ids.iter().for_each(|id| self.members.push(member(id)));
        for &Member { id, .. } in &self.members {
            self.time_left[id as usize] -= 1;
            if self.time_left[id as usize] == 0 {
                self.ids.remove(id);
            }
        }
    }

    pub fn unchanged(&self) -> impl Iterator<Item = u32> {
        self.members.iter().filter(|member| !member.changed).map(|member| member.id)
    }

    /// Reports the overlapping pairs of members of which one has changed. `tree` holds them all.
    pub fn find_pairs(
        &mut self,
        (kind, origin): (&BroadPhaseKind, Position),
        tree: &DynamicTree,
        collector: &Collector,
        backend: Backend,
    ) {
        let members = self.members.as_slice();
        match kind {
            _ if members.len() < 2 => {}
            BroadPhaseKind::MultiBox { regions } => {
                self.multi_box.find_pairs((regions, origin), members, collector, backend)
            }
            BroadPhaseKind::Grid { cell_size } => self.grid.find_pairs(*cell_size, members, tree, collector, backend),
            BroadPhaseKind::SweepAndPrune | BroadPhaseKind::Tree => {
                self.sweep.sort_by(members.len(), |index| members[index].bounds);
                collector.gather(members.len(), BOXES_PER_TASK, &|places, sink| {
                    let meet = &mut |a: u32, b: u32| members[a as usize].meet(&members[b as usize], sink);
                    self.sweep.visit_pairs(backend, places, meet);
                });
            }
        }
    }
}
