//! Maps from pairs of indices, taken in either order.

use core::hash::{BuildHasherDefault, Hasher};
use std::collections::HashMap;

/// Only ever look things up in one: its order must reach no result.
pub(crate) type PairMap = HashMap<PairKey, u32, BuildHasherDefault<PairHasher>>;

/// Both indices, in one word that needs no padding beside a value.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(C, packed(4))]
pub(crate) struct PairKey(u64);

impl PairKey {
    #[inline(always)]
    pub fn of([a, b]: [u32; 2]) -> Self {
        Self(u64::from(a.min(b)) << 32 | u64::from(a.max(b)))
    }
}

/// One wide multiplication, folded: enough for keys that no attacker chooses.
#[derive(Default)]
pub(crate) struct PairHasher(u64);

impl Hasher for PairHasher {
    fn write(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|&byte| self.write_u64(byte.into()));
    }

    #[inline(always)]
    fn write_u64(&mut self, key: u64) {
        let product = u128::from(self.0 ^ key) * 0x9E37_79B9_7F4A_7C15;
        self.0 = product as u64 ^ (product >> 64) as u64;
    }

    #[inline(always)]
    fn finish(&self) -> u64 {
        self.0
    }
}
