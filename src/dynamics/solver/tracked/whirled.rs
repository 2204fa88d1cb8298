//! Hands over to tracking the contacts of bodies that a blow has set whirling within the step.
//!
//! Such a contact began the step slow, so its levers and inertias are those of then. On a slender body that has turned
//! since, they pump energy without bound.

use crate::base::memory::footprint;
use crate::base::simd::Real;
use crate::dynamics::island::{End, GroupContact};
use crate::dynamics::solver::records::{BodyRecords, Quantity};
use crate::dynamics::solver::{SolverInput, SolverOutput};
use crate::dynamics::tolerances::WHIRLED_STRAY;
use crate::state::contact::FastPair;
use crate::state::tolerances::THIN_SHARE;

#[derive(Default)]
pub(in crate::dynamics::solver) struct Whirled {
    /// The pairs that have been handed over.
    pub pairs: Vec<(FastPair, [End; 2])>,
    /// The manifolds that have not, if any has.
    kept: Vec<GroupContact>,
    /// By rising index.
    slots: Vec<u32>,
}

footprint!(Whirled { pairs, kept, slots });

impl Whirled {
    /// Those of a group's manifolds that hold for the step.
    pub fn kept<'a>(&'a self, all: &'a [GroupContact]) -> &'a [GroupContact] {
        if self.pairs.is_empty() { all } else { &self.kept }
    }

    /// If any of the `suspects` has whirled, hands over the contacts of all that have strayed, and returns true. The
    /// second time it hands over every contact, so that no group is solved a fourth time.
    pub fn find(
        &mut self,
        suspects: impl Iterator<Item = u32>,
        (members, all): (&[u32], &[GroupContact]),
        records: &BodyRecords,
        problem: &SolverInput,
        results: &SolverOutput,
    ) -> bool {
        let SolverInput { bodies, colliders, islands, tuning, .. } = *problem;
        self.slots.clear();
        let mut worst = 0.0;
        self.slots.extend(suspects.filter(|&slot| {
            let body = &bodies[islands.nodes[members[slot as usize - 1] as usize]];
            let turn = records.read(slot, Quantity::Displacement).angular;
            let stray = body.pace().sway().stray(turn) / (THIN_SHARE * body.extent.thickness);
            worst = stray.at_least(worst);
            stray > 1.0
        }));
        if worst <= WHIRLED_STRAY {
            return false;
        }
        let known = self.pairs.len();
        if known == 0 {
            self.kept.clear();
            self.kept.extend_from_slice(all);
        }
        self.kept.retain(|edge| {
            let has_whirled = |end: &End| end.slot().is_ok_and(|slot| self.slots.binary_search(&slot).is_ok());
            if known == 0 && !edge.ends.iter().any(has_whirled) {
                return true;
            }
            // SAFETY: a pair is in one group.
            let (contact, header) = unsafe { results.pair(edge.contact) };
            let pair = FastPair::new(
                edge.contact,
                (contact, header),
                Default::default(),
                (bodies, colliders),
                tuning.length_scale,
                tuning.dt,
            );
            // Only the thread that steps may call the host, and a speculative pair's points reach past its margin.
            let stays = pair.is_modified || pair.colliders.iter().any(|&collider| colliders[collider].is_speculative);
            self.pairs.extend((!stays && edge.manifold == 0).then_some((pair, edge.ends)));
            stays
        });
        self.pairs.len() > known
    }
}
