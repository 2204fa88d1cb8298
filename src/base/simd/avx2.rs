//! The AVX2 back end, chosen at run time.
//!
//! Every `unsafe` block here has one reason: [`Avx2`] is named only by `with_lanes!`, inside [`enter`], which has
//! checked that the CPU runs these instructions.
#![allow(clippy::undocumented_unsafe_blocks)]

use super::{Backend, F8, LANES, Lanes, Mask, Real, assign_operators};
use core::arch::x86_64::*;
use core::mem::transmute;
use core::ops::{Add, BitAnd, BitOr, BitXor, Div, Mul, Neg, Not, Sub};

/// Eight floats, or a mask whose lanes have all bits set or none.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Avx2(__m256);

pub fn is_supported() -> bool {
    is_x86_feature_detected!("avx2") && is_x86_feature_detected!("bmi1") && is_x86_feature_detected!("popcnt")
}

/// `enabled` calls the kernel, and asks for no more of the CPU than [`is_supported`] does.
#[inline(always)]
pub fn enter<R, K: FnOnce() -> R>(backend: Backend, enabled: unsafe fn(K) -> R, kernel: K) -> R {
    assert!(backend.is_avx2());
    unsafe { enabled(kernel) }
}

macro_rules! operators {
    ($($name:ident $method:ident $intrinsic:ident),*) => {$(
        impl $name for Avx2 {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(unsafe { $intrinsic(self.0, other.0) })
            }
        }
    )*};
}
operators!(Add add _mm256_add_ps, Sub sub _mm256_sub_ps, Mul mul _mm256_mul_ps, Div div _mm256_div_ps);
operators!(BitAnd bitand _mm256_and_ps, BitOr bitor _mm256_or_ps, BitXor bitxor _mm256_xor_ps);
assign_operators!(Avx2);

impl Neg for Avx2 {
    type Output = Self;
    #[inline(always)]
    fn neg(self) -> Self {
        self ^ Self::splat(-0.0)
    }
}

impl Not for Avx2 {
    type Output = Self;
    #[inline(always)]
    fn not(self) -> Self {
        self ^ Self::splat(f32::from_bits(!0))
    }
}

impl Mask for Avx2 {
    #[inline(always)]
    fn bits(self) -> u32 {
        unsafe { _mm256_movemask_ps(self.0) as u32 }
    }
}

impl Real for Avx2 {
    type Mask = Self;

    #[inline(always)]
    fn splat(value: f32) -> Self {
        Self(unsafe { _mm256_set1_ps(value) })
    }
    #[inline(always)]
    fn select(mask: Self, if_true: Self, if_false: Self) -> Self {
        Self(unsafe { _mm256_blendv_ps(if_false.0, if_true.0, mask.0) })
    }
    #[inline(always)]
    fn masked(self, mask: Self) -> Self {
        self & mask
    }
    #[inline(always)]
    fn is_lt(self, other: Self) -> Self {
        Self(unsafe { _mm256_cmp_ps::<_CMP_LT_OQ>(self.0, other.0) })
    }
    #[inline(always)]
    fn is_le(self, other: Self) -> Self {
        Self(unsafe { _mm256_cmp_ps::<_CMP_LE_OQ>(self.0, other.0) })
    }
    #[inline(always)]
    fn is_eq(self, other: Self) -> Self {
        Self(unsafe { _mm256_cmp_ps::<_CMP_EQ_OQ>(self.0, other.0) })
    }
    #[inline(always)]
    fn abs(self) -> Self {
        self & !Self::splat(-0.0)
    }
    #[inline(always)]
    fn sqrt(self) -> Self {
        Self(unsafe { _mm256_sqrt_ps(self.0) })
    }
    #[inline(always)]
    fn floor(self) -> Self {
        Self(unsafe { _mm256_floor_ps(self.0) })
    }
    #[inline(always)]
    fn copysign(self, sign: Self) -> Self {
        self.abs() | (sign & Self::splat(-0.0))
    }
    #[inline(always)]
    fn at_most(self, limit: Self) -> Self {
        Self(unsafe { _mm256_min_ps(self.0, limit.0) })
    }
    #[inline(always)]
    fn at_least(self, limit: Self) -> Self {
        Self(unsafe { _mm256_max_ps(self.0, limit.0) })
    }
}

/// Transposes the 4×4 block in each half of four registers.
#[inline(always)]
fn transpose_halves([a, b, c, d]: [__m256; 4]) -> [__m256; 4] {
    unsafe {
        let (ab_low, ab_high) = (_mm256_unpacklo_ps(a, b), _mm256_unpackhi_ps(a, b));
        let (cd_low, cd_high) = (_mm256_unpacklo_ps(c, d), _mm256_unpackhi_ps(c, d));
        [
            _mm256_shuffle_ps::<0x44>(ab_low, cd_low),
            _mm256_shuffle_ps::<0xEE>(ab_low, cd_low),
            _mm256_shuffle_ps::<0x44>(ab_high, cd_high),
            _mm256_shuffle_ps::<0xEE>(ab_high, cd_high),
        ]
    }
}

/// Four fields, starting at `first`, of eight records. Loading by halves spares the slow shuffles between halves.
#[inline(always)]
fn gather_four(records: [&F8; LANES], first: usize) -> [__m256; 4] {
    let mut rows = [Avx2::zero().0; 4];
    for i in 0..4 {
        rows[i] = unsafe { _mm256_loadu2_m128(records[i + 4].0[first..].as_ptr(), records[i].0[first..].as_ptr()) };
    }
    transpose_halves(rows)
}

impl Lanes for Avx2 {
    #[inline(always)]
    fn load(values: &[f32; LANES]) -> Self {
        Self(unsafe { transmute::<[f32; LANES], __m256>(*values) })
    }
    #[inline(always)]
    fn store(self) -> F8 {
        unsafe { transmute::<Self, F8>(self) }
    }
    #[inline(always)]
    fn lookup([low, high]: [&F8; 2], indices: &[u8; LANES]) -> Self {
        unsafe {
            let indices = _mm256_cvtepu8_epi32(_mm_cvtsi64_si128(i64::from_le_bytes(*indices)));
            let low = _mm256_permutevar8x32_ps(Self::load(&low.0).0, indices);
            let high = _mm256_permutevar8x32_ps(Self::load(&high.0).0, indices);
            Self(_mm256_blendv_ps(low, high, _mm256_castsi256_ps(_mm256_slli_epi32::<28>(indices))))
        }
    }
    #[inline(always)]
    fn least(self) -> f32 {
        unsafe {
            let four = _mm_min_ps(_mm256_castps256_ps128(self.0), _mm256_extractf128_ps::<1>(self.0));
            let two = _mm_min_ps(four, _mm_movehl_ps(four, four));
            _mm_cvtss_f32(_mm_min_ss(two, _mm_movehdup_ps(two)))
        }
    }
    /// A transposition that halves the data at each stage.
    #[inline(always)]
    fn extremes<const LEAST: bool>(rows: &[[f32; LANES]; LANES]) -> Self {
        unsafe {
            let (mut twos, mut fours) = ([Self::zero().0; 4], [Self::zero().0; 2]);
            for i in 0..4 {
                let (a, b) = (Self::load(&rows[2 * i]).0, Self::load(&rows[2 * i + 1]).0);
                twos[i] = Self(_mm256_unpacklo_ps(a, b)).extreme::<LEAST>(Self(_mm256_unpackhi_ps(a, b))).0;
            }
            for i in 0..2 {
                let (a, b) = (twos[2 * i], twos[2 * i + 1]);
                fours[i] =
                    Self(_mm256_shuffle_ps::<0x44>(a, b)).extreme::<LEAST>(Self(_mm256_shuffle_ps::<0xEE>(a, b))).0;
            }
            let [a, b] = fours;
            Self(_mm256_permute2f128_ps::<0x20>(a, b)).extreme::<LEAST>(Self(_mm256_permute2f128_ps::<0x31>(a, b)))
        }
    }
    #[inline(always)]
    fn sum(self) -> f32 {
        unsafe {
            let four = _mm_add_ps(_mm256_castps256_ps128(self.0), _mm256_extractf128_ps::<1>(self.0));
            let two = _mm_add_ps(four, _mm_movehl_ps(four, four));
            _mm_cvtss_f32(_mm_add_ss(two, _mm_movehdup_ps(two)))
        }
    }
    #[inline(always)]
    fn gather(records: [&F8; LANES]) -> [Self; LANES] {
        let ([a, b, c, d], [e, f, g, h]) = (gather_four(records, 0), gather_four(records, 4));
        [Self(a), Self(b), Self(c), Self(d), Self(e), Self(f), Self(g), Self(h)]
    }
    #[inline(always)]
    fn scatter([a, b, c, d, e, f, g, h]: [Self; LANES]) -> [F8; LANES] {
        let (low, high) = (transpose_halves([a.0, b.0, c.0, d.0]), transpose_halves([e.0, f.0, g.0, h.0]));
        let mut records = [F8::ZERO; LANES];
        for i in 0..4 {
            records[i] = Self(unsafe { _mm256_permute2f128_ps::<0x20>(low[i], high[i]) }).store();
            records[i + 4] = Self(unsafe { _mm256_permute2f128_ps::<0x31>(low[i], high[i]) }).store();
        }
        records
    }
}
