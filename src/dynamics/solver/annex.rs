//! Parts of a bundle that most scenes never use, and so should not take memory for.

use crate::base::parallel::first_n;
use core::ops::{Deref, DerefMut};
use core::ptr::NonNull;

/// A bundle's own item in a list that lies beside the bundles. It may be used only in a step that has attached it.
pub(super) struct Annex<T>(Option<NonNull<T>>);

// SAFETY: an attached annex is the only way to its item, as a box is.
unsafe impl<T: Send> Send for Annex<T> {}
// SAFETY: as above.
unsafe impl<T: Sync> Sync for Annex<T> {}

impl<T> Default for Annex<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T: Default> Annex<T> {
    /// Gives each annex an item of `store`.
    ///
    /// # Safety
    /// Once `store` has been used in any other way, these annexes must be attached again before they are used.
    pub unsafe fn attach<'a>(annexes: impl ExactSizeIterator<Item = &'a mut Self>, store: &'a mut Vec<T>) {
        let items = first_n(store, annexes.len());
        annexes.zip(items).for_each(|(annex, item)| annex.0 = Some(NonNull::from(item)));
    }
}

impl<T> Deref for Annex<T> {
    type Target = T;
    #[inline(always)]
    fn deref(&self) -> &T {
        // SAFETY: by the contract of `attach`.
        unsafe { self.0.expect("the annex is attached").as_ref() }
    }
}

impl<T> DerefMut for Annex<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut T {
        // SAFETY: by the contract of `attach`.
        unsafe { self.0.expect("the annex is attached").as_mut() }
    }
}
