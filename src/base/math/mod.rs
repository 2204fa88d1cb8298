//! Vectors, rotations and bounds. Most are generic over [`Real`](crate::base::simd::Real), so one formula serves `f32`,
//! `f64` and eight lanes; with `F8` in place of the float they are the stored form of eight values.

mod aabb;
#[cfg(feature = "mint")]
mod interop;
mod matrix;
mod quat;
#[cfg(test)]
mod tests;
mod transform;
mod vector;

pub use aabb::Aabb;
pub use matrix::{Mat3, Sym3};
pub use quat::Quat;
pub use transform::{Plane, Pose, Transform};
pub use vector::{Position, Vec3};

/// Gives a struct of floats what it needs to move between single values, stored lanes and registers.
macro_rules! lane_conversions {
    ($name:ident { $($field:ident),* }) => {
        #[allow(dead_code, reason = "no type needs them all")]
        impl $name<crate::base::simd::F8> {
            #[inline(always)]
            pub(crate) fn load<F: crate::base::simd::Lanes>(&self) -> $name<F> {
                $name { $($field: self.$field.load()),* }
            }

            #[inline(always)]
            pub(crate) fn lane(&self, lane: usize) -> $name {
                $name { $($field: self.$field.0[lane]),* }
            }

            #[inline(always)]
            pub(crate) fn set_lane(&mut self, lane: usize, value: $name) {
                $(self.$field.0[lane] = value.$field;)*
            }
        }

        #[allow(dead_code, reason = "no type needs them all")]
        impl<F: crate::base::simd::Lanes> $name<F> {
            #[inline(always)]
            pub(crate) fn store(self) -> $name<crate::base::simd::F8> {
                $name { $($field: self.$field.store()),* }
            }

            /// The sum of the lanes.
            #[inline(always)]
            pub(crate) fn sum(self) -> $name {
                $name { $($field: self.$field.sum()),* }
            }
        }

        #[allow(dead_code, reason = "no type needs them all")]
        impl<T: crate::base::simd::Real> $name<T> {
            /// The same value in every lane.
            #[inline(always)]
            pub(crate) fn broadcast(value: $name) -> Self {
                $name { $($field: T::splat(value.$field)),* }
            }

            #[inline(always)]
            pub(crate) fn select(mask: T::Mask, if_true: Self, if_false: Self) -> Self {
                $name { $($field: T::select(mask, if_true.$field, if_false.$field)),* }
            }
        }

        impl $name {
            /// Whether no component is NaN or infinite.
            #[inline]
            pub fn is_finite(self) -> bool {
                $(self.$field.is_finite())&&*
            }
        }
    };
}
use lane_conversions;
