//! Where a bundle's patches lie.

use super::bundle::Bundle;
use crate::contact::{Contact, Patch};
use crate::parallel::SharedSlice;
use crate::simd::{F8, LANES, Lanes, prefetch};

pub(super) type Records = [F8; Patch::RECORDS];

#[inline(always)]
pub(super) fn gather<F: Lanes>(patches: &[&Records; LANES], record: usize) -> [F; LANES] {
    let mut records = [&F8::ZERO; LANES];
    for lane in 0..LANES {
        records[lane] = &patches[lane][record];
    }
    F::gather(records)
}

/// What edges name.
#[derive(Clone, Copy)]
pub(in crate::solver) enum Patches<'a> {
    /// The world's contacts, whose patches hold for the whole step.
    Kept(&'a SharedSlice<'a, Contact>),
    /// A list of patches that were found within the step.
    Listed(&'a SharedSlice<'a, Patch>),
}

impl<'a> Patches<'a> {
    #[inline(always)]
    pub(super) fn are_listed(self) -> bool {
        matches!(self, Self::Listed(_))
    }

    /// The patch of a lane that is in use. It is in no other lane of any bundle.
    #[inline(always)]
    pub(super) fn of(self, bundle: &Bundle, lane: usize) -> *mut Patch {
        let (index, patch) = (bundle.contacts[lane] as usize, usize::from(bundle.patches[lane]));
        match self {
            // SAFETY: edges name live contacts, and only their patches are written, which lie elsewhere.
            Self::Kept(contacts) => unsafe { (*contacts.pointer(index)).patches.as_ptr().cast_mut().add(patch) },
            Self::Listed(patches) => patches.pointer(index + patch),
        }
    }

    /// Each lane's patch. A spare lane has one without points.
    #[inline(always)]
    pub(super) fn records(self, bundle: &Bundle) -> [&'a Records; LANES] {
        let mut patches = [&const { [F8::ZERO; Patch::RECORDS] }; LANES];
        for lane in 0..usize::from(bundle.lanes) {
            // SAFETY: the patch is this lane's alone.
            patches[lane] = unsafe { &*self.of(bundle, lane) }.records();
        }
        patches
    }

    /// Kept patches lie anywhere in memory. This asks for the first bundle's, and for the contacts of the second.
    #[inline(always)]
    pub(super) fn prefetch(self, bundles: &[Bundle]) {
        let (Self::Kept(contacts), Some(next)) = (self, bundles.first()) else { return };
        if let Some(later) = bundles.get(1) {
            later.contacts.iter().for_each(|&index| prefetch(contacts.pointer(0).wrapping_add(index as usize)));
        }
        for lane in 0..usize::from(next.lanes) {
            // SAFETY: edges name live contacts.
            unsafe { &*contacts.pointer(next.contacts[lane] as usize) }
                .prefetch_patch(next.patches[lane].into(), Patch::FIRST_POINT + next.rows.len());
        }
    }
}
