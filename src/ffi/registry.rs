//! Handles for the objects that live outside any world, such as shapes.

use crate::base::error::{Error, ErrorKind, Result};
use core::sync::atomic::{AtomicU64, Ordering};
use std::collections::BTreeMap;
use std::sync::{PoisonError, RwLock};

/// One count serves every registry and never repeats, so a stale handle or one of another kind finds nothing.
static NEXT_HANDLE: AtomicU64 = AtomicU64::new(1 << 32);

/// `T` is cheap to clone, and a call works on its own clone, so another thread may destroy the handle meanwhile.
pub(super) struct Registry<T> {
    noun: &'static str,
    objects: RwLock<BTreeMap<u64, T>>,
}

impl<T: Clone> Registry<T> {
    pub const fn new(noun: &'static str) -> Self {
        Self { noun, objects: RwLock::new(BTreeMap::new()) }
    }

    pub fn insert(&self, object: T) -> u64 {
        let handle = NEXT_HANDLE.fetch_add(1, Ordering::Relaxed);
        self.objects.write().unwrap_or_else(PoisonError::into_inner).insert(handle, object);
        handle
    }

    pub fn get(&self, handle: u64) -> Result<T> {
        let objects = self.objects.read().unwrap_or_else(PoisonError::into_inner);
        objects.get(&handle).cloned().ok_or_else(|| self.refusal(handle))
    }

    pub fn remove(&self, handle: u64) -> Result<T> {
        let mut objects = self.objects.write().unwrap_or_else(PoisonError::into_inner);
        let removed = objects.remove(&handle).ok_or_else(|| self.refusal(handle));
        if objects.is_empty() {
            // Frees the map's last node, so that unloading the library leaks nothing.
            *objects = BTreeMap::new();
        }
        removed
    }

    fn refusal(&self, handle: u64) -> Error {
        let cause = match handle {
            0 => "is null",
            super::types::KEEL_SAME => "is KEEL_SAME, which only a _set function takes",
            _ => "has been destroyed, or is a handle of another kind",
        };
        Error::new(ErrorKind::InvalidHandle, format!("{} {handle:#x} {cause}", self.noun))
    }
}
