//! Volume, centre and inertia, in doubles.

use crate::geometry::{Triangle, cone_volume};
use keel::Position;

/// The integrals of 1, r and r rᵀ over a solid.
pub struct Moments {
    pub volume: f64,
    first: Position,
    second: [Position; 3],
}

impl Moments {
    /// Sums the signed tetrahedra between a closed surface and the origin.
    pub fn of(surface: impl Iterator<Item = Triangle>) -> Self {
        let mut sums = Self { volume: 0.0, first: Position::ORIGIN, second: [Position::ORIGIN; 3] };
        for triangle @ [a, b, c] in surface {
            let (volume, sum) = (cone_volume(triangle), a + b + c);
            sums.volume += volume;
            sums.first += sum * (volume / 4.0);
            for (axis, row) in sums.second.iter_mut().enumerate() {
                *row += (a * a[axis] + b * b[axis] + c * c[axis] + sum * sum[axis]) * (volume / 20.0);
            }
        }
        sums
    }

    pub fn center(&self) -> Position {
        self.first / self.volume
    }

    /// The integral of the product of two coordinates, each measured from the centre.
    pub fn spread(&self, i: usize, j: usize) -> f64 {
        self.second[i][j] - self.first[i] * self.first[j] / self.volume
    }

    /// The tensor about the centre: its xx, yy and zz, and its yz, xz and xy.
    pub fn inertia(&self, density: f64) -> [Position; 2] {
        let others = [(1, 2), (0, 2), (0, 1)];
        let diagonal = others.map(|(i, j)| self.spread(i, i) + self.spread(j, j));
        [diagonal, others.map(|(i, j)| -self.spread(i, j))].map(|entries| Position::from(entries) * density)
    }
}
