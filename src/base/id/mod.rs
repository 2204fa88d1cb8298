//! Handles, and the containers that they index.

mod arena;
mod bit_set;
mod journaled;
mod pair_map;
mod union_find;

pub(crate) use arena::{Arena, index_of, with_tag};
pub(crate) use bit_set::BitSet;
pub(crate) use journaled::Journaled;
pub(crate) use pair_map::{PairKey, PairMap, bytes_of};
pub(crate) use union_find::UnionFind;

use crate::base::error::{Error, ErrorKind, Result};
use crate::base::parallel::lock;
use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};

/// The index that ends a list or stands for nothing.
pub(crate) const NONE: u32 = u32::MAX;

/// A handle's 64 bits. From the lowest: 24 of index, 20 of generation, 4 of kind and 16 of world.
pub(crate) trait Handle: Copy {
    const KIND: u64;
    const NOUN: &str;
    fn bits(self) -> u64;
    fn with_bits(bits: u64) -> Self;
}

macro_rules! handles {
    ($($name:ident $kind:literal $noun:literal),*) => {$(
        #[doc = concat!("Names a ", $noun, " of one world, until it is destroyed. The default names none.")]
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
        #[repr(transparent)]
        pub struct $name(u64);

        impl $name {
            /// The handle that names nothing.
            pub const NONE: Self = Self(0);

            /// The handle as the C interface has it.
            pub const fn to_bits(self) -> u64 {
                self.0
            }

            /// The handle with these bits. It is checked when used.
            pub const fn from_bits(bits: u64) -> Self {
                Self(bits)
            }
        }

        impl Handle for $name {
            const KIND: u64 = $kind;
            const NOUN: &str = $noun;

            fn bits(self) -> u64 {
                self.0
            }

            fn with_bits(bits: u64) -> Self {
                Self(bits)
            }
        }
    )*};
}
handles!(BodyId 1 "body", ColliderId 2 "collider", JointId 3 "joint", CharacterId 4 "character", FluidId 5 "fluid", RigId 6 "rig", VehicleId 7 "vehicle", MechanismId 8 "mechanism");

/// Marks one world's handles. No two live worlds share a tag, and a freed one is the last to be used again.
#[derive(Clone, Debug)]
pub(crate) struct WorldTag(Arc<Claim>);

#[derive(Debug)]
struct Claim(u16);

/// The last tag given out, and those in use.
static TAGS: Mutex<(u16, BTreeSet<u16>)> = Mutex::new((0, BTreeSet::new()));

impl WorldTag {
    pub fn new() -> Result<Self> {
        let (last, used) = &mut *lock(&TAGS);
        let free = (0..=u16::MAX).map(|i| last.wrapping_add(1).wrapping_add(i)).find(|tag| used.insert(*tag));
        *last = free.ok_or_else(|| Error::new(ErrorKind::LimitExceeded, "65536 worlds exist, which is the limit"))?;
        Ok(Self(Arc::new(Claim(*last))))
    }

    pub fn value(&self) -> u16 {
        self.0.0
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        let (_, used) = &mut *lock(&TAGS);
        used.remove(&self.0);
        if used.is_empty() {
            // Frees the set's last node, so that unloading the library leaks nothing.
            *used = BTreeSet::new();
        }
    }
}
