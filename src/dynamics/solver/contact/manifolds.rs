//! Where a bundle's manifolds lie.

use super::bundle::ContactBundle;
use crate::base::parallel::SharedSlice;
use crate::base::simd::{F8, LANES, Lanes, prefetch};
use crate::state::contact::{CachedManifold, Contact};

pub(super) type Records = [F8; CachedManifold::RECORDS];

#[inline(always)]
pub(super) fn gather<F: Lanes>(manifolds: &[&Records; LANES], record: usize) -> [F; LANES] {
    let mut records = [&F8::ZERO; LANES];
    for lane in 0..LANES {
        records[lane] = &manifolds[lane][record];
    }
    F::gather(records)
}

/// What edges name.
#[derive(Clone, Copy)]
pub(in crate::dynamics::solver) enum ManifoldSource<'a> {
    /// The world's contacts, whose manifolds hold for the whole step.
    Kept(&'a SharedSlice<'a, Contact>),
    /// A list of manifolds that were found within the step.
    Listed(&'a SharedSlice<'a, CachedManifold>),
}

impl<'a> ManifoldSource<'a> {
    #[inline(always)]
    pub(super) fn are_listed(self) -> bool {
        matches!(self, Self::Listed(_))
    }

    /// The manifold of a lane that is in use. No other lane of any bundle has it.
    ///
    /// # Safety
    /// The last result for this lane, of this or of [`Self::records`], must be out of use.
    #[inline(always)]
    unsafe fn of(self, bundle: &ContactBundle, lane: usize) -> &'a mut CachedManifold {
        let (index, manifold) = (bundle.contacts[lane] as usize, usize::from(bundle.manifolds[lane]));
        match self {
            Self::Kept(contacts) => {
                // SAFETY: no pass writes to a contact itself.
                let list = &unsafe { contacts.read(index) }.manifolds;
                assert!(manifold < list.len());
                // SAFETY: the list lends no reference to its items, and this one is the lane's alone.
                unsafe { &mut *list.as_ptr().cast_mut().add(manifold) }
            }
            // SAFETY: it is the lane's alone.
            Self::Listed(manifolds) => unsafe { manifolds.item(index + manifold) },
        }
    }

    /// The manifold of each lane that is in use and `is_wanted`. Finding all first lets the lookups overlap.
    ///
    /// # Safety
    /// As for [`Self::of`], in every lane.
    #[inline(always)]
    pub(super) unsafe fn each(
        self,
        bundle: &ContactBundle,
        is_wanted: impl Fn(usize) -> bool,
    ) -> [Option<&'a mut CachedManifold>; LANES] {
        let mut manifolds = [const { None }; LANES];
        for lane in (0..usize::from(bundle.lanes)).filter(|&lane| is_wanted(lane)) {
            // SAFETY: by the contract.
            manifolds[lane] = Some(unsafe { self.of(bundle, lane) });
        }
        manifolds
    }

    /// Each lane's manifold. A spare lane has one without points.
    ///
    /// # Safety
    /// As for [`Self::of`], in every lane.
    #[inline(always)]
    pub(super) unsafe fn records(self, bundle: &ContactBundle) -> [&'a Records; LANES] {
        let mut manifolds = [&const { [F8::ZERO; CachedManifold::RECORDS] }; LANES];
        for lane in 0..usize::from(bundle.lanes) {
            // SAFETY: by the contract.
            manifolds[lane] = unsafe { self.of(bundle, lane) }.records();
        }
        manifolds
    }

    /// Kept manifolds lie anywhere in memory. This asks for the first bundle's, and for the contacts of the second.
    #[inline(always)]
    pub(super) fn prefetch(self, bundles: &[ContactBundle]) {
        let (Self::Kept(contacts), Some(next)) = (self, bundles.first()) else { return };
        if let Some(later) = bundles.get(1) {
            later.contacts.iter().for_each(|&index| contacts.prefetch(index as usize));
        }
        for lane in 0..usize::from(next.lanes) {
            // SAFETY: no pass writes to a contact itself.
            let list = &unsafe { contacts.read(next.contacts[lane] as usize) }.manifolds;
            let records = list.as_ptr().wrapping_add(next.manifolds[lane].into()).cast::<F8>();
            let last = CachedManifold::FIRST_POINT + next.rows.len() - 1;
            [0, 2, 4, last.min(6), last].into_iter().for_each(|record| prefetch(records.wrapping_add(record)));
        }
    }
}
