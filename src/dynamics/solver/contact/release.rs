//! Takes manifolds out of their bundles in the middle of a step, for another solver to go on with.

use super::bundle::{ABSENT, ContactBundle, ContactRow};
use super::{ContactScope, ContactSolver, ManifoldSource};
use crate::base::math::Vec3;
use crate::base::parallel::SharedSlice;
use crate::base::sift::bits_where;
use crate::base::simd::{F8, LANES, Lanes, set_bits, with_lanes};
use crate::dynamics::solver::context::SolveContext;
use crate::dynamics::solver::records::BodyRecords;
use crate::state::contact::CachedManifold;

/// A copy of one of a pair's manifolds, with what the step has done to it so far.
pub(in crate::dynamics::solver) struct ReleasedManifold {
    pub contact: u32,
    /// Among the pair's.
    pub place: u16,
    pub slots: [u32; 2],
    pub manifold: CachedManifold,
}

impl ContactSolver {
    /// Adds those that `leave`, given their pair and its slots, to `released`. Their lanes are left without points.
    pub fn release(
        &mut self,
        leave: impl Fn(u32, [u32; 2]) -> bool,
        (records, kept, context): (&mut BodyRecords, ManifoldSource, &SolveContext),
        released: &mut Vec<ReleasedManifold>,
    ) {
        // SAFETY: slots come from the integrator, which sized the records, and one thread runs.
        let (bodies, time) = (&unsafe { records.share() }, self.time(context));
        for bundle in &mut self.bundles[..self.coloring.bundles().len()] {
            let rows = &mut self.rows[bundle.rows.start as usize..bundle.rows.end as usize];
            let (slots, is_held) = (bundle.slots, |lane: usize| rows[0].start.0[lane] < 0.5 * ABSENT);
            let slots_of = |lane: usize| slots.map(|side| side[lane]);
            let leaving = bits_where(0..bundle.lanes.into(), |lane| {
                leave(bundle.contacts[lane], slots_of(lane)) && is_held(lane)
            });
            if leaving == 0 {
                continue;
            }
            // SAFETY: they are only copied.
            let mut copies = unsafe { kept.records(bundle) }.map(|records| bytemuck::cast(*records));
            let (contacts, places) = (bundle.contacts, bundle.manifolds);
            (bundle.contacts, bundle.manifolds) = (core::array::from_fn(|lane| lane as u32), [0; LANES]);
            let manifolds = ManifoldSource::Listed(&SharedSlice::new(&mut copies));
            let scope = ContactScope { bodies, manifolds, context, time, writes: true };
            with_lanes!(context.tuning.backend, F => bundle.release::<F>(rows, leaving as u32, &scope));
            (bundle.contacts, bundle.manifolds) = (contacts, places);
            released.extend(set_bits(leaving as u32).map(|lane| ReleasedManifold {
                contact: contacts[lane],
                place: places[lane],
                slots: slots_of(lane),
                manifold: copies[lane],
            }));
        }
    }
}

impl ContactBundle {
    /// Stores every lane, and then withdraws and empties some.
    #[inline(always)]
    fn release<F: Lanes>(&mut self, rows: &mut [ContactRow], lanes: u32, scope: &ContactScope) {
        self.store::<F>(rows, scope);
        if !scope.context.is_direct {
            let share = F8(core::array::from_fn(|lane| (lanes >> lane & 1) as f32));
            self.add_impulses(rows, scope, share.load::<F>());
        }
        for lane in set_bits(lanes) {
            for row in rows.iter_mut() {
                (row.start.0[lane], row.gap.0[lane], row.impulse.0[lane]) = (ABSENT, ABSENT, 0.0);
            }
            self.friction.impulse.set_lane(lane, Vec3::ZERO);
            self.rolling.set_lane(lane, Vec3::ZERO);
        }
    }
}
