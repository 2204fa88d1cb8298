//! Counts the heap memory that a value holds.

use std::collections::{BTreeSet, BinaryHeap, HashMap};

pub(crate) trait Footprint {
    /// Of its buffers, used or not. A list leaves out what its items hold.
    fn bytes(&self) -> usize;
}

/// Implements [`Footprint`] as the sum of the fields that are listed. For those after `each`, that of their items too.
macro_rules! footprint {
    ($name:ty { $($field:tt),* } $(each { $($list:ident),* })?) => {
        impl $crate::base::memory::Footprint for $name {
            fn bytes(&self) -> usize {
                let parts = [
                    $(self.$field.bytes(),)*
                    $($(self.$list.bytes() + self.$list.iter().map(|item| item.bytes()).sum::<usize>(),)*)?
                ];
                parts.iter().sum()
            }
        }
    };
}
pub(crate) use footprint;

impl<T> Footprint for Vec<T> {
    fn bytes(&self) -> usize {
        self.capacity() * size_of::<T>()
    }
}

impl<T> Footprint for BinaryHeap<T> {
    fn bytes(&self) -> usize {
        self.capacity() * size_of::<T>()
    }
}

impl<T> Footprint for Box<T> {
    fn bytes(&self) -> usize {
        size_of::<T>()
    }
}

impl<T: Footprint> Footprint for Option<T> {
    fn bytes(&self) -> usize {
        self.as_ref().map_or(0, T::bytes)
    }
}

impl<T: Footprint, const N: usize> Footprint for [T; N] {
    fn bytes(&self) -> usize {
        self.iter().map(T::bytes).sum()
    }
}

/// A slot in eight is kept empty, and each has a byte of control.
impl<K, V, S> Footprint for HashMap<K, V, S> {
    fn bytes(&self) -> usize {
        self.capacity() * 8 / 7 * (size_of::<(K, V)>() + 1)
    }
}

/// Its nodes are about half full.
impl<T> Footprint for BTreeSet<T> {
    fn bytes(&self) -> usize {
        2 * self.len() * size_of::<T>()
    }
}
