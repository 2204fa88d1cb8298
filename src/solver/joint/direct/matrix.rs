//! A sparse symmetric matrix of 6×6 blocks, and its Cholesky factors, in double precision.

use super::plan::Plan;
use crate::math::Vec3;
use crate::simd::Real;

/// Linear, then angular.
pub(super) type Six = [f64; 6];
/// By rows.
pub(super) type Block = [Six; 6];

/// A pivot is kept above this share of what it began as. Anything less is rounding.
const LEAST_PIVOT: f64 = 1e-15;

pub(super) fn six(linear: Vec3, angular: Vec3) -> Six {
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
fn add_outer(block: &mut Block, a: &Six, b: &Six, weight: f64) {
    for index in 0..6 {
        add_scaled(&mut block[index], b, a[index] * weight);
    }
}

#[derive(Default)]
pub(super) struct Matrix {
    /// By pivot. Factored, each is upper triangular, with reciprocals on its diagonal.
    pub diagonal: Vec<Block>,
    /// With the earlier pivot's rows and the later one's columns.
    couplings: Vec<Block>,
}

impl Matrix {
    pub fn clear(&mut self, plan: &Plan) {
        for (blocks, count) in [(&mut self.diagonal, plan.pivots.len()), (&mut self.couplings, plan.blocks)] {
            blocks.clear();
            blocks.resize(count, Block::default());
        }
    }

    /// Adds `weight Jᵀ J`, for a row J over two bodies.
    pub fn add_row(&mut self, plan: &Plan, ranks: [Option<usize>; 2], jacobian: &[Six; 2], weight: f64) {
        for (rank, part) in ranks.into_iter().zip(jacobian) {
            if let Some(rank) = rank {
                add_outer(&mut self.diagonal[rank], part, part, weight);
            }
        }
        if let [Some(a), Some(b)] = ranks {
            let (earlier, block) = (usize::from(b < a), plan.block(a.min(b), a.max(b)));
            add_outer(&mut self.couplings[block], &jacobian[earlier], &jacobian[1 - earlier], weight);
        }
    }

    /// Replaces the matrix by the U for which it is Uᵀ U.
    pub fn factor(&mut self, plan: &Plan) {
        for (rank, pivot) in plan.pivots.iter().enumerate() {
            let (own, later) = self.couplings[pivot.first_block..].split_at_mut(pivot.neighbors.len());
            factor_rows(&mut self.diagonal[rank], own);
            for (i, &first) in pivot.neighbors.iter().enumerate() {
                for (j, &second) in pivot.neighbors.iter().enumerate().skip(i) {
                    let target = match i == j {
                        true => &mut self.diagonal[first as usize],
                        false => {
                            &mut later[plan.block(first as usize, second as usize) - pivot.first_block - own.len()]
                        }
                    };
                    (0..6).for_each(|row| add_outer(target, &own[i][row], &own[j][row], -1.0));
                }
            }
        }
    }

    /// Replaces the right-hand side by the solution.
    pub fn solve(&self, plan: &Plan, values: &mut [Six]) {
        for (rank, pivot) in plan.pivots.iter().enumerate() {
            let (upper, mut value) = (&self.diagonal[rank], values[rank]);
            for row in 0..6 {
                value[row] *= upper[row][row];
                (row + 1..6).for_each(|column| value[column] -= upper[row][column] * value[row]);
            }
            for (&neighbor, block) in pivot.neighbors.iter().zip(&self.couplings[pivot.first_block..]) {
                (0..6).for_each(|row| add_scaled(&mut values[neighbor as usize], &block[row], -value[row]));
            }
            values[rank] = value;
        }
        for (rank, pivot) in plan.pivots.iter().enumerate().rev() {
            let (upper, mut value) = (&self.diagonal[rank], values[rank]);
            for (&neighbor, block) in pivot.neighbors.iter().zip(&self.couplings[pivot.first_block..]) {
                (0..6).for_each(|row| value[row] -= dot(&block[row], &values[neighbor as usize]));
            }
            for row in (0..6).rev() {
                (row + 1..6).for_each(|column| value[row] -= upper[row][column] * value[column]);
                value[row] *= upper[row][row];
            }
            values[rank] = value;
        }
    }

    pub fn bytes(&self) -> usize {
        (self.diagonal.capacity() + self.couplings.capacity()) * size_of::<Block>()
    }
}

/// Factors one pivot's six rows: its own block, and those that couple it to later pivots.
fn factor_rows(block: &mut Block, couplings: &mut [Block]) {
    let floors: Six = core::array::from_fn(|row| LEAST_PIVOT * block[row][row].abs() + f64::MIN_POSITIVE);
    for row in 0..6 {
        let scale = 1.0 / block[row][row].at_least(floors[row]).sqrt();
        let factors = block[row].map(|entry| entry * scale);
        for block in core::iter::once(&mut *block).chain(&mut *couplings) {
            let scaled = block[row].map(|entry| entry * scale);
            block[row] = scaled;
            (row + 1..6).for_each(|below| add_scaled(&mut block[below], &scaled, -factors[below]));
        }
        block[row][row] = scale;
    }
}
