//! The back end on `wide`: SSE2 on x86-64 and NEON on ARM.

use super::{F8, LANES, Lanes, Mask, Real, assign_operators};
use core::ops::{Add, BitAnd, BitOr, BitXor, Div, Mul, Neg, Not, Sub};
use wide::{f32x4, f32x8};

/// Eight floats, or a mask whose lanes have all bits set or none.
#[derive(Clone, Copy)]
pub struct Portable(f32x8);

/// Keeps the portable copy of a kernel out of its caller, as the AVX2 copy is. Where it will seldom run, it is kept
/// apart from the rest too, so that it is not paged in.
#[inline(never)]
#[cfg_attr(all(target_arch = "x86_64", target_os = "linux"), unsafe(link_section = ".keel_portable"))]
pub fn enter<R>(kernel: impl FnOnce() -> R) -> R {
    kernel()
}

macro_rules! operators {
    ($($name:ident $method:ident),*) => {$(
        impl $name for Portable {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(self.0.$method(other.0))
            }
        }
    )*};
}
operators!(Add add, Sub sub, Mul mul, Div div, BitAnd bitand, BitOr bitor, BitXor bitxor);
assign_operators!(Portable);

impl Neg for Portable {
    type Output = Self;
    #[inline(always)]
    fn neg(self) -> Self {
        self ^ Self::splat(-0.0)
    }
}

impl Not for Portable {
    type Output = Self;
    #[inline(always)]
    fn not(self) -> Self {
        Self(!self.0)
    }
}

impl Mask for Portable {
    #[inline(always)]
    fn bits(self) -> u32 {
        self.0.to_bitmask()
    }
}

impl Real for Portable {
    type Mask = Self;

    #[inline(always)]
    fn splat(value: f32) -> Self {
        Self(f32x8::splat(value))
    }
    #[inline(always)]
    fn select(mask: Self, if_true: Self, if_false: Self) -> Self {
        Self(mask.0.select(if_true.0, if_false.0))
    }
    #[inline(always)]
    fn masked(self, mask: Self) -> Self {
        self & mask
    }
    #[inline(always)]
    fn is_lt(self, other: Self) -> Self {
        Self(self.0.simd_lt(other.0))
    }
    #[inline(always)]
    fn is_le(self, other: Self) -> Self {
        Self(self.0.simd_le(other.0))
    }
    #[inline(always)]
    fn is_eq(self, other: Self) -> Self {
        Self(self.0.simd_eq(other.0))
    }
    #[inline(always)]
    fn abs(self) -> Self {
        Self(self.0.abs())
    }
    #[inline(always)]
    fn sqrt(self) -> Self {
        Self(self.0.sqrt())
    }
    #[inline(always)]
    fn floor(self) -> Self {
        Self(self.0.floor())
    }
    #[inline(always)]
    fn copysign(self, sign: Self) -> Self {
        Self(self.0.copysign(sign.0))
    }
    // The x86 instructions treat ties and NaN exactly as the defaults do.
    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    fn at_most(self, limit: Self) -> Self {
        Self(self.0.fast_min(limit.0))
    }
    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    fn at_least(self, limit: Self) -> Self {
        Self(self.0.fast_max(limit.0))
    }
}

/// By quarters, since `f32x8::transpose` moves single floats unless the whole build is for AVX.
#[inline(always)]
fn transpose(rows: [F8; LANES]) -> [F8; LANES] {
    let (rows, mut columns): ([[f32x4; 2]; LANES], _) = (bytemuck::cast(rows), [[f32x4::ZERO; 2]; LANES]);
    for row in 0..2 {
        for column in 0..2 {
            let [a, b, c, d] = &rows.as_chunks().0[row];
            let quarter = f32x4::transpose([a[column], b[column], c[column], d[column]]);
            for i in 0..4 {
                columns[4 * column + i][row] = quarter[i];
            }
        }
    }
    bytemuck::cast(columns)
}

impl Lanes for Portable {
    #[inline(always)]
    fn load(values: &[f32; LANES]) -> Self {
        Self(f32x8::from(*values))
    }
    #[inline(always)]
    fn store(self) -> F8 {
        F8(self.0.to_array())
    }
    #[inline(always)]
    fn gather(records: [&F8; LANES]) -> [Self; LANES] {
        let [a, b, c, d, e, f, g, h] = records;
        let [a, b, c, d, e, f, g, h] = bytemuck::cast(transpose([*a, *b, *c, *d, *e, *f, *g, *h]));
        [Self(a), Self(b), Self(c), Self(d), Self(e), Self(f), Self(g), Self(h)]
    }
    #[inline(always)]
    fn scatter([a, b, c, d, e, f, g, h]: [Self; LANES]) -> [F8; LANES] {
        transpose(bytemuck::cast([a.0, b.0, c.0, d.0, e.0, f.0, g.0, h.0]))
    }
}
