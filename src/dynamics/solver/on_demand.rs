//! Parts of a bundle that most scenes never use, and so should not take memory for.

use crate::base::memory::Footprint;
use core::ops::{Deref, DerefMut};

/// It is allocated by the first step that needs it, and stays with its bundle. Using it before then panics.
pub(super) struct OnDemand<T>(Option<Box<T>>);

impl<T> Default for OnDemand<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T: Default> OnDemand<T> {
    pub fn allocate(&mut self) {
        self.0.get_or_insert_default();
    }
}

impl<T> Footprint for OnDemand<T> {
    fn bytes(&self) -> usize {
        self.0.bytes()
    }
}

impl<T> Deref for OnDemand<T> {
    type Target = T;
    #[inline(always)]
    fn deref(&self) -> &T {
        self.0.as_deref().expect("the part is allocated")
    }
}

impl<T> DerefMut for OnDemand<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut T {
        self.0.as_deref_mut().expect("the part is allocated")
    }
}
