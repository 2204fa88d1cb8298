//! Eight lanes on every back end, giving the same bits on each.
//!
//! A kernel is a function generic over [`Lanes`], or over [`Real`] if it also serves one item at a time. It is entered
//! through [`with_lanes!`]. Everything that it calls with a lane value must be `#[inline(always)]`, closures included:
//! a function left out of line is compiled without AVX2 and runs thirty times slower.

#[cfg(target_arch = "x86_64")]
pub(crate) mod avx2;
mod float_mode;
mod memory;
pub(crate) mod portable;
mod records;
mod scalar;
mod stack;
#[cfg(test)]
mod tests;

use bytemuck::{Pod, Zeroable};
use core::ops::{Add, AddAssign, BitAnd, BitOr, BitXor, Div, Mul, MulAssign, Neg, Not, Sub, SubAssign};
pub(crate) use float_mode::StandardFloats;
pub(crate) use memory::{ItemPlaces, gather_pages, prefetch, prefetch_bytes, prefetch_whole};
pub(crate) use records::{LaneRecords, is_set, is_true_in};
pub(crate) use stack::{LaneStack, Stack};

pub(crate) const LANES: usize = 8;
/// `--cfg keel_only_avx2` leaves the portable copy of each kernel out, which halves the time of a trial build.
#[allow(unexpected_cfgs)]
pub(crate) const ONLY_AVX2: bool = cfg!(keel_only_avx2);

/// Eight stored floats: one field of eight items, or eight fields of one item that [`Lanes::gather`] transposes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C, align(32))]
pub struct F8(pub [f32; LANES]);

impl F8 {
    pub const ZERO: F8 = F8([0.0; LANES]);

    #[inline(always)]
    pub fn load<F: Lanes>(&self) -> F {
        F::load(&self.0)
    }
}

/// The result of a comparison: a `bool`, or one for each lane.
pub trait Mask:
    Copy + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self> + Not<Output = Self>
{
    /// Bit `i` is set if lane `i` is true.
    fn bits(self) -> u32;

    #[inline(always)]
    fn any(self) -> bool {
        self.bits() != 0
    }

    #[inline(always)]
    fn all(self) -> bool {
        !(!self).any()
    }
}

/// A float, or eight. It has only the operations that round alike on every CPU.
pub trait Real:
    Copy
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Neg<Output = Self>
    + AddAssign
    + SubAssign
    + MulAssign
{
    type Mask: Mask;

    fn splat(value: f32) -> Self;
    fn select(mask: Self::Mask, if_true: Self, if_false: Self) -> Self;
    fn is_lt(self, other: Self) -> Self::Mask;
    fn is_le(self, other: Self) -> Self::Mask;
    fn is_eq(self, other: Self) -> Self::Mask;
    fn abs(self) -> Self;
    fn sqrt(self) -> Self;
    fn floor(self) -> Self;
    fn copysign(self, sign: Self) -> Self;

    #[inline(always)]
    fn zero() -> Self {
        Self::splat(0.0)
    }

    #[inline(always)]
    fn one() -> Self {
        Self::splat(1.0)
    }

    #[inline(always)]
    fn is_gt(self, other: Self) -> Self::Mask {
        other.is_lt(self)
    }

    #[inline(always)]
    fn is_ge(self, other: Self) -> Self::Mask {
        other.is_le(self)
    }

    /// The minimum: `limit` on a tie or if either is NaN.
    #[inline(always)]
    fn at_most(self, limit: Self) -> Self {
        Self::select(self.is_lt(limit), self, limit)
    }

    /// The maximum: `limit` on a tie or if either is NaN.
    #[inline(always)]
    fn at_least(self, limit: Self) -> Self {
        Self::select(self.is_gt(limit), self, limit)
    }

    #[inline(always)]
    fn within(self, low: Self, high: Self) -> Self {
        self.at_least(low).at_most(high)
    }

    /// `self` where the mask is true, and zero elsewhere.
    #[inline(always)]
    fn masked(self, mask: Self::Mask) -> Self {
        Self::select(mask, self, Self::zero())
    }

    /// The reciprocal of a positive value, and zero for any other.
    #[inline(always)]
    fn recip_or_zero(self) -> Self {
        (Self::one() / self).masked(self.is_gt(Self::splat(f32::MIN_POSITIVE)))
    }
}

/// Eight floats in registers.
pub trait Lanes: Real {
    fn load(values: &[f32; LANES]) -> Self;
    fn store(self) -> F8;
    /// Transposes eight records of eight fields into eight fields of eight lanes. No bit is changed.
    fn gather(records: [&F8; LANES]) -> [Self; LANES];
    /// The inverse of [`Lanes::gather`].
    fn scatter(fields: [Self; LANES]) -> [F8; LANES];

    /// Lane i is entry `indices[i] % 16` of the table that the two halves make.
    #[inline(always)]
    fn lookup(halves: [&F8; 2], indices: &[u8; LANES]) -> Self {
        let mut values = [0.0; LANES];
        for lane in 0..LANES {
            let index = usize::from(indices[lane]);
            values[lane] = halves[index / LANES % 2].0[index % LANES];
        }
        Self::load(&values)
    }

    /// 0, 1, … 7.
    #[inline(always)]
    fn lane_numbers() -> Self {
        Self::load(&[0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0])
    }

    #[inline(always)]
    fn least(self) -> f32 {
        let [a, b, c, d, e, f, g, h] = self.store().0;
        a.at_most(e).at_most(c.at_most(g)).at_most(b.at_most(f).at_most(d.at_most(h)))
    }

    #[inline(always)]
    fn greatest(self) -> f32 {
        -(-self).least()
    }

    /// Lane i is the least, or else the greatest, value in row i.
    #[inline(always)]
    fn extremes<const LEAST: bool>(rows: &[[f32; LANES]; LANES]) -> Self {
        let rows: [F8; LANES] = bytemuck::cast(*rows);
        let [a, b, c, d, e, f, g, h] = Self::gather(rows.each_ref());
        let low = a.extreme::<LEAST>(c).extreme::<LEAST>(b.extreme::<LEAST>(d));
        low.extreme::<LEAST>(e.extreme::<LEAST>(g).extreme::<LEAST>(f.extreme::<LEAST>(h)))
    }

    #[inline(always)]
    fn extreme<const LEAST: bool>(self, other: Self) -> Self {
        if LEAST { self.at_most(other) } else { self.at_least(other) }
    }

    /// Adds the lanes in an order that is the same on every back end.
    #[inline(always)]
    fn sum(self) -> f32 {
        let [a, b, c, d, e, f, g, h] = self.store().0;
        ((a + e) + (c + g)) + ((b + f) + (d + h))
    }
}

/// The instruction set that kernels run on. Every back end gives the same bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Backend {
    /// True only if the CPU was seen to have AVX2.
    avx2: bool,
}

impl Backend {
    /// SSE2 or NEON, whichever the target has.
    pub const PORTABLE: Backend = Backend { avx2: ONLY_AVX2 };

    /// The fastest back end that this CPU runs.
    pub fn best() -> Backend {
        #[cfg(target_arch = "x86_64")]
        return Backend { avx2: avx2::is_supported() };
        #[cfg(not(target_arch = "x86_64"))]
        Backend::PORTABLE
    }

    /// Whether this is the AVX2 back end.
    #[inline(always)]
    pub fn is_avx2(self) -> bool {
        self.avx2
    }

    /// "avx2", "sse2", "neon" or "scalar".
    pub fn name(self) -> &'static str {
        match self.avx2 {
            true => "avx2",
            false if cfg!(target_feature = "sse2") => "sse2",
            false if cfg!(target_feature = "neon") => "neon",
            false => "scalar",
        }
    }
}

impl Default for Backend {
    fn default() -> Self {
        Backend::best()
    }
}

/// `with_lanes!(backend, F => kernel::<F>(..))` evaluates the expression with `F` as the back end's lane type.
///
/// Enter inside each parallel task, never around one. Nothing else may name the AVX2 lane type.
macro_rules! with_lanes {
    ($backend:expr, $lanes:ident => $body:expr) => {{
        let backend: $crate::base::simd::Backend = $backend;
        match backend.is_avx2() {
            #[cfg(target_arch = "x86_64")]
            true => {
                type $lanes = $crate::base::simd::avx2::Avx2;
                // One for each use, so that a kernel has its caller's name in a profile, and lies beside it in memory.
                #[target_feature(enable = "avx2,bmi1,popcnt")]
                fn avx2<R>(kernel: impl FnOnce() -> R) -> R {
                    kernel()
                }
                $crate::base::simd::avx2::enter(
                    backend,
                    avx2,
                    #[inline(always)]
                    || $body,
                )
            }
            _ if $crate::base::simd::ONLY_AVX2 => unreachable!(),
            _ => {
                type $lanes = $crate::base::simd::portable::Portable;
                $crate::base::simd::portable::enter(
                    #[inline(always)]
                    || $body,
                )
            }
        }
    }};
}
pub(crate) use with_lanes;

/// The positions of the set bits, lowest first.
#[inline(always)]
pub(crate) fn set_bits(bits: u32) -> impl Iterator<Item = usize> {
    super::sift::places_of(bits.into())
}

/// Derives `+=`, `-=` and `*=` for a lane type.
macro_rules! assign_operators {
    ($lanes:ty) => {
        assign_operators!($lanes: AddAssign add_assign +, SubAssign sub_assign -, MulAssign mul_assign *);
    };
    ($lanes:ty: $($name:ident $method:ident $op:tt),*) => {$(
        impl core::ops::$name for $lanes {
            #[inline(always)]
            fn $method(&mut self, other: Self) {
                *self = *self $op other;
            }
        }
    )*};
}
use assign_operators;
