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

    /// The manifold of a lane that is in use. It is in no other lane of any bundle.
    #[inline(always)]
    pub(super) fn of(self, bundle: &ContactBundle, lane: usize) -> *mut CachedManifold {
        let (index, manifold) = (bundle.contacts[lane] as usize, usize::from(bundle.manifolds[lane]));
        match self {
            // SAFETY: edges name live contacts, and only their manifolds are written, which lie elsewhere.
            Self::Kept(contacts) => unsafe { (*contacts.pointer(index)).manifolds.as_ptr().cast_mut().add(manifold) },
            Self::Listed(manifolds) => manifolds.pointer(index + manifold),
        }
    }

    /// Each lane's manifold. A spare lane has one without points.
    #[inline(always)]
    pub(super) fn records(self, bundle: &ContactBundle) -> [&'a Records; LANES] {
        let mut manifolds = [&const { [F8::ZERO; CachedManifold::RECORDS] }; LANES];
        for lane in 0..usize::from(bundle.lanes) {
            // SAFETY: the manifold is this lane's alone.
            manifolds[lane] = unsafe { &*self.of(bundle, lane) }.records();
        }
        manifolds
    }

    /// Kept manifolds lie anywhere in memory. This asks for the first bundle's, and for the contacts of the second.
    #[inline(always)]
    pub(super) fn prefetch(self, bundles: &[ContactBundle]) {
        let (Self::Kept(contacts), Some(next)) = (self, bundles.first()) else { return };
        if let Some(later) = bundles.get(1) {
            later.contacts.iter().for_each(|&index| prefetch(contacts.pointer(0).wrapping_add(index as usize)));
        }
        for lane in 0..usize::from(next.lanes) {
            // SAFETY: edges name live contacts.
            unsafe { &*contacts.pointer(next.contacts[lane] as usize) }
                .prefetch_manifold(next.manifolds[lane].into(), CachedManifold::FIRST_POINT + next.rows.len());
        }
    }
}
