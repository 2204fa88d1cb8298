//! A sparse symmetric matrix of 6×6 blocks, and its Cholesky factors, in double precision.

use super::plan::{EliminationPlan, Pivot};
use crate::base::math::Vec3;
use crate::base::memory::footprint;
use crate::base::parallel::first_n;
use crate::base::simd::{Real, set_bits};
use crate::dynamics::tolerances::LEAST_PIVOT;

/// Linear, then angular.
pub(in crate::dynamics::solver) type Six = [f64; 6];
/// By rows.
pub(super) type MatrixBlock = [Six; 6];

pub(in crate::dynamics::solver) fn six(linear: Vec3, angular: Vec3) -> Six {
    [linear.x, linear.y, linear.z, angular.x, angular.y, angular.z].map(f64::from)
}

#[inline(always)]
pub(super) fn dot(a: &Six, b: &Six) -> f64 {
    (a[0] * b[0] + a[2] * b[2] + a[4] * b[4]) + (a[1] * b[1] + a[3] * b[3] + a[5] * b[5])
}

#[inline(always)]
pub(super) fn add_scaled(sum: &mut Six, vector: &Six, factor: f64) {
    for index in 0..6 {
        sum[index] += vector[index] * factor;
    }
}

/// Adds `weight a bᵀ`.
#[inline(always)]
fn add_outer(block: &mut MatrixBlock, a: &Six, b: &Six, weight: f64) {
    for index in 0..6 {
        add_scaled(&mut block[index], b, a[index] * weight);
    }
}

/// Takes away `aᵀ b`.
#[inline(always)]
fn subtract_product(block: &mut MatrixBlock, a: &MatrixBlock, b: &MatrixBlock) {
    for row in 0..6 {
        let mut sum = block[row];
        for index in 0..6 {
            add_scaled(&mut sum, &b[index], -a[index][row]);
        }
        block[row] = sum;
    }
}

#[derive(Default)]
pub(super) struct SparseMatrix {
    /// By pivot. Factored, each is upper triangular, with reciprocals on its diagonal.
    pub diagonal: Vec<MatrixBlock>,
    /// With the earlier pivot's rows and the later one's columns.
    couplings: Vec<MatrixBlock>,
    /// By coupling. The plan has one for every two bodies that may come to touch, and most stay zero. Those are stale.
    is_filled: Vec<bool>,
    /// The right-hand side, and then the solution.
    pub values: Vec<Six>,
}

footprint!(SparseMatrix { diagonal, couplings, is_filled, values });

impl SparseMatrix {
    pub fn clear(&mut self, plan: &EliminationPlan) {
        self.diagonal.clear();
        self.diagonal.resize(plan.pivots.len(), MatrixBlock::default());
        first_n(&mut self.couplings, plan.blocks);
        self.is_filled.clear();
        self.is_filled.resize(plan.blocks, false);
        self.values.clear();
        self.values.resize(plan.pivots.len(), Six::default());
    }

    #[inline(always)]
    pub fn copy_from(&mut self, other: &Self) {
        self.diagonal.clone_from(&other.diagonal);
        self.is_filled.clone_from(&other.is_filled);
        let couplings = first_n(&mut self.couplings, other.is_filled.len());
        for index in (0..couplings.len()).filter(|&index| other.is_filled[index]) {
            couplings[index] = other.couplings[index];
        }
        self.values.clone_from(&other.values);
    }

    /// Adds `weight Jᵀ J`, for a row J over two bodies.
    #[inline(always)]
    pub fn add_row(&mut self, plan: &EliminationPlan, ranks: [Option<usize>; 2], jacobian: &[Six; 2], weight: f64) {
        for (rank, part) in ranks.into_iter().zip(jacobian) {
            if let Some(rank) = rank {
                add_outer(&mut self.diagonal[rank], part, part, weight);
            }
        }
        if let [Some(a), Some(b)] = ranks {
            let (earlier, block) = (usize::from(b < a), plan.block(a.min(b), a.max(b)));
            let block = filled(&mut self.couplings[block], &mut self.is_filled[block]);
            add_outer(block, &jacobian[earlier], &jacobian[1 - earlier], weight);
        }
    }

    /// Replaces the matrix by the U for which it is Uᵀ U.
    #[inline(always)]
    pub fn factor(&mut self, plan: &EliminationPlan) {
        for (rank, pivot) in plan.pivots.iter().enumerate() {
            let (own, later) = self.couplings[pivot.first_block..].split_at_mut(pivot.neighbors.len());
            factor_rows(&mut self.diagonal[rank]);
            let used = pivot.filled_among(&self.is_filled);
            for i in set_bits(used) {
                eliminate(&self.diagonal[rank], &mut own[i]);
            }
            for i in set_bits(used) {
                let first = pivot.neighbors[i] as usize;
                subtract_product(&mut self.diagonal[first], &own[i], &own[i]);
                for j in set_bits(used & !1 << i) {
                    let block = plan.block(first, pivot.neighbors[j] as usize);
                    let target = filled(&mut later[block - pivot.first_block - own.len()], &mut self.is_filled[block]);
                    subtract_product(target, &own[i], &own[j]);
                }
            }
        }
    }

    /// Replaces the right-hand side by the solution.
    #[inline(always)]
    pub fn solve(&mut self, plan: &EliminationPlan) {
        let values = &mut self.values;
        for (rank, pivot) in plan.pivots.iter().enumerate() {
            let (upper, mut value) = (&self.diagonal[rank], values[rank]);
            for row in 0..6 {
                value[row] *= upper[row][row];
                (row + 1..6).for_each(|column| value[column] -= upper[row][column] * value[row]);
            }
            for i in set_bits(pivot.filled_among(&self.is_filled)) {
                let (neighbor, block) = (pivot.neighbors[i], &self.couplings[pivot.first_block + i]);
                (0..6).for_each(|row| add_scaled(&mut values[neighbor as usize], &block[row], -value[row]));
            }
            values[rank] = value;
        }
        for (rank, pivot) in plan.pivots.iter().enumerate().rev() {
            let (upper, mut value) = (&self.diagonal[rank], values[rank]);
            for i in set_bits(pivot.filled_among(&self.is_filled)) {
                let (neighbor, block) = (pivot.neighbors[i], &self.couplings[pivot.first_block + i]);
                (0..6).for_each(|row| value[row] -= dot(&block[row], &values[neighbor as usize]));
            }
            for row in (0..6).rev() {
                (row + 1..6).for_each(|column| value[row] -= upper[row][column] * value[column]);
                value[row] *= upper[row][row];
            }
            values[rank] = value;
        }
    }
}

impl Pivot {
    /// A bit for each neighbour whose coupling is filled.
    #[inline(always)]
    fn filled_among(&self, is_filled: &[bool]) -> u32 {
        is_filled[self.first_block..][..self.neighbors.len()].iter().rfold(0, |bits, &it| bits << 1 | u32::from(it))
    }
}

#[inline(always)]
fn filled<'a>(block: &'a mut MatrixBlock, is_filled: &mut bool) -> &'a mut MatrixBlock {
    if !core::mem::replace(is_filled, true) {
        *block = MatrixBlock::default();
    }
    block
}

/// Factors a pivot's own block. Only the upper triangle is read, and only that means anything after.
#[inline(always)]
fn factor_rows(block: &mut MatrixBlock) {
    // No row waits for the root of the one before.
    let (mut rest, mut inverses) = (*block, Six::default());
    for row in 0..6 {
        inverses[row] = 1.0 / rest[row][row].at_least(LEAST_PIVOT * block[row][row].abs() + f64::MIN_POSITIVE);
        for below in 1..6 {
            for column in 1..6 {
                if row < below && below <= column {
                    rest[below][column] -= rest[row][below] * inverses[row] * rest[row][column];
                }
            }
        }
    }
    for row in 0..6 {
        let scale = inverses[row].sqrt();
        for column in 0..6 {
            block[row][column] = if column == row { scale } else { rest[row][column] * scale };
        }
    }
}

/// Does to a coupling's rows what factoring did to those of its pivot's `block`.
#[inline(always)]
fn eliminate(block: &MatrixBlock, coupling: &mut MatrixBlock) {
    for row in 0..6 {
        let mut rest = coupling[row];
        for above in 0..row {
            add_scaled(&mut rest, &coupling[above], -block[above][row]);
        }
        for column in 0..6 {
            coupling[row][column] = rest[column] * block[row][row];
        }
    }
}
