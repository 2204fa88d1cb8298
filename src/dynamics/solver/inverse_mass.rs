//! How an impulse through the centre of mass moves the bodies at both ends of a bundle.

use super::on_demand::OnDemand;
use crate::base::math::{Sym3, Vec3};
use crate::base::memory::footprint;
use crate::base::simd::{F8, Lanes, Mask, Real};

/// Whether an inverse mass differs by direction, as it does with axis locks or added mass.
#[inline(always)]
pub(super) fn is_anisotropic<T: Real>(m: Sym3<T>) -> T::Mask {
    !(m.xx.is_eq(m.yy) & m.xx.is_eq(m.zz) & (m.xy.abs() + m.xz.abs() + m.yz.abs()).is_eq(T::zero()))
}

#[derive(Default)]
pub(super) struct LinearInverseMasses {
    scalars: [F8; 2],
    /// Used in place of `scalars` if any lane needs it.
    matrices: OnDemand<[Sym3<F8>; 2]>,
    has_matrices: bool,
}

footprint!(LinearInverseMasses { matrices });

impl LinearInverseMasses {
    /// Readies it for a group that has a body whose mass differs by direction.
    pub fn allocate_matrices(&mut self) {
        self.matrices.allocate();
    }

    #[inline(always)]
    pub fn set<F: Lanes>(&mut self, first: Sym3<F>, second: Sym3<F>) {
        self.scalars = [first.xx.store(), second.xx.store()];
        self.has_matrices = (is_anisotropic(first) | is_anisotropic(second)).any();
        if self.has_matrices {
            *self.matrices = [first.store(), second.store()];
        }
    }

    /// The change of one body's velocity.
    #[inline(always)]
    pub fn change<F: Lanes>(&self, side: usize, impulse: Vec3<F>) -> Vec3<F> {
        if self.has_matrices { self.matrices[side].load() * impulse } else { impulse * self.scalars[side].load() }
    }

    /// How much of a pair's parting is the first body's, roughly.
    #[inline(always)]
    pub fn share_of_first<F: Lanes>(&self) -> F {
        self.scalars[0].load::<F>() * (self.scalars[0].load::<F>() + self.scalars[1].load()).recip_or_zero()
    }

    #[inline(always)]
    pub fn sum<F: Lanes>(&self) -> Sym3<F> {
        if self.has_matrices {
            self.matrices[0].load() + self.matrices[1].load()
        } else {
            Sym3::uniform(self.scalars[0].load::<F>() + self.scalars[1].load())
        }
    }
}
