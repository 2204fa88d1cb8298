//! Hands over to tracking the contacts of bodies that a blow has set whirling within the step.
//!
//! Such a contact began the step slow, so its levers and inertias are those of then. On a slender body that has turned
//! since, they pump energy without bound.

use super::Tracked;
use crate::base::memory::footprint;
use crate::dynamics::solver::attitude::Attitudes;
use crate::dynamics::solver::contact::{ContactSolver, ManifoldSource, ReleasedManifold};
use crate::dynamics::solver::context::SolveContext;
use crate::dynamics::solver::records::{BodyRecords, Quantity};
use crate::dynamics::solver::{SolverInput, SolverOutput};
use crate::state::contact::{FastPair, PairFlags};
use crate::state::tolerances::THIN_SHARE;

#[derive(Default)]
pub(in crate::dynamics::solver) struct Whirled {
    /// The bodies whose contacts have been handed over, by rising slot.
    slots: Vec<u32>,
    /// Those that were last found, each with its stray in tolerances.
    strays: Vec<(u32, f32)>,
    released: Vec<ReleasedManifold>,
}

footprint!(Whirled { slots, strays, released });

impl Whirled {
    pub fn clear(&mut self) {
        self.slots.clear();
    }

    /// Returns whether any of the `suspects` has newly strayed past its tolerance.
    pub fn find(
        &mut self,
        suspects: impl Iterator<Item = u32>,
        records: &BodyRecords,
        &SolverInput { bodies, islands, .. }: &SolverInput,
        context: &SolveContext,
    ) -> bool {
        let strays = suspects.filter(|slot| self.slots.binary_search(slot).is_err()).map(|slot| {
            let body = &bodies[islands.nodes[context.errors.members[slot as usize - 1] as usize]];
            let turn = records.read(slot, Quantity::Displacement).angular;
            (slot, body.pace().sway().stray(turn) / (THIN_SHARE * body.extent.thickness))
        });
        self.strays.clear();
        self.strays.extend(strays.filter(|&(_, stray)| stray > 1.0));
        !self.strays.is_empty()
    }

    /// Tells the islands of the strays, when it is too late in the step to track them.
    pub fn report(&self, context: &SolveContext) {
        self.strays.iter().for_each(|&(slot, stray)| context.errors.report_stray([slot, 0], stray, context));
    }

    /// Hands over the contacts of those bodies.
    pub fn hand_over(
        &mut self,
        (contacts, tracked): (&mut ContactSolver, &mut Tracked),
        (records, attitudes): (&mut BodyRecords, &mut Attitudes),
        (problem, results): (&SolverInput, &SolverOutput),
        context: &SolveContext,
    ) {
        let SolverInput { bodies, colliders, tuning, .. } = *problem;
        self.slots.extend(self.strays.iter().map(|&(slot, _)| slot));
        self.slots.sort_unstable();
        // Only the thread that steps may call the host, and a speculative pair's points reach past its margin.
        let may_leave = |pair: u32| {
            // SAFETY: a pair is in one group.
            let (contact, header) = unsafe { results.pair(pair) };
            !header.flags.contains(PairFlags::MODIFY)
                && contact.colliders.iter().all(|&it| !colliders[it].is_speculative)
        };
        let leaves =
            |pair, slots: [u32; 2]| slots.iter().any(|slot| self.slots.binary_search(slot).is_ok()) && may_leave(pair);
        self.released.clear();
        contacts.release(leaves, (records, ManifoldSource::Kept(&results.contacts), context), &mut self.released);
        self.released.sort_unstable_by_key(|it| (it.contact, it.place));
        for own in self.released.chunk_by(|a, b| a.contact == b.contact) {
            // SAFETY: a pair is in one group.
            let (index, (contact, header)) = (own[0].contact, unsafe { results.pair(own[0].contact) });
            let (scene, scale) = ((bodies, colliders), tuning.length_scale);
            let fast = FastPair::new(index, (contact, header), Default::default(), scene, scale, tuning.dt);
            tracked.take_over(&fast, own[0].slots.map(|slot| attitudes.watch(slot)), own.iter().map(|it| it.manifold));
        }
    }
}
