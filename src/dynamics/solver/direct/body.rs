//! One body, as the direct solver sees it.

use super::matrix::{MatrixBlock, Six, six};
use crate::base::math::{Sym3, Vec3};
use crate::base::simd::Real;
use crate::state::body::InverseMass;

/// The mass along a locked axis.
const IMMOVABLE: f64 = 1e40;

#[derive(Clone, Copy, Default)]
pub(super) struct DirectBody {
    /// Linear and angular.
    pub masses: [Sym3<f64>; 2],
    /// 1 along each axis that is not locked.
    pub freedom: Six,
    /// The angular damping in the matrix, and what the last solution asks for.
    pub damping: f64,
    pub wanted_damping: f64,
    pub last_damping: f64,
    /// h² times the stiffness with which its joints pull it straight, and the least inertia that they pull against.
    pub straightening: f64,
    pub turning_inertia: f64,
}

/// A mass matrix from its inverse, and which of its axes are free.
fn mass_of(inverse_mass: Sym3) -> (Sym3<f64>, Vec3) {
    let (diagonal, stand_in) =
        (inverse_mass.diagonal(), inverse_mass.diagonal().greatest().at_least(f32::MIN_POSITIVE.sqrt()));
    let locked = Vec3::from(diagonal.to_array().map(|entry| f32::from(entry <= 0.0)));
    let Sym3 { xx, yy, zz, xy, xz, yz } = inverse_mass + Sym3::from_diagonal(locked * stand_in);
    let wide = Sym3::<f64> { xx: xx.into(), yy: yy.into(), zz: zz.into(), xy: xy.into(), xz: xz.into(), yz: yz.into() };
    (wide.inverse() + Sym3::from_diagonal(locked.to_f64() * IMMOVABLE), Vec3::ONE - locked)
}

impl DirectBody {
    pub fn new(inverse_mass: InverseMass) -> Self {
        let ((mass, moves), (inertia, turns)) = (mass_of(inverse_mass.linear), mass_of(inverse_mass.angular));
        Self { masses: [mass, inertia], freedom: six(moves, turns), ..Self::default() }
    }

    /// The mean of the diagonal of its mass or its inertia, over the axes that are free.
    pub fn typical(&self, kind: usize) -> f64 {
        let free = Vec3::new(self.freedom[3 * kind], self.freedom[3 * kind + 1], self.freedom[3 * kind + 2]);
        self.masses[kind].diagonal().dot(free) / (free.x + free.y + free.z).at_least(1.0)
    }

    pub fn mass_matrix(&self) -> MatrixBlock {
        let [m, i] = self.masses;
        [
            [m.xx, m.xy, m.xz, 0.0, 0.0, 0.0],
            [m.xy, m.yy, m.yz, 0.0, 0.0, 0.0],
            [m.xz, m.yz, m.zz, 0.0, 0.0, 0.0],
            [0.0, 0.0, 0.0, i.xx, i.xy, i.xz],
            [0.0, 0.0, 0.0, i.xy, i.yy, i.yz],
            [0.0, 0.0, 0.0, i.xz, i.yz, i.zz],
        ]
    }
}
