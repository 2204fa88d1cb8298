//! Handles, and the containers that they index.

mod arena;
mod bit_set;
mod journaled;
mod listing;
mod pair_map;
mod tag;
mod union_find;

pub(crate) use arena::{Arena, index_of};
pub(crate) use bit_set::BitSet;
pub(crate) use journaled::Journaled;
pub(crate) use listing::Listing;
pub(crate) use pair_map::{PairKey, PairMap};
pub(crate) use tag::{WorldTag, with_tag};
pub(crate) use union_find::UnionFind;

/// The index that ends a list or stands for nothing.
pub(crate) const NONE: u32 = u32::MAX;

/// See `tag` for its bits.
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
