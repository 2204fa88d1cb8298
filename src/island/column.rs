//! Stiffens tall stacks, which on the usual springs would buckle under their own weight.
//!
//! A column of height H stands while H³ < 7.84 EI / q (Greenhill). Bodies of mass m, width w and height t, on springs of
//! frequency ω, have q = m g / t and EI ≈ m ω² w² t / 8. So it needs ω > √(g H³) / (w t), near enough.

use super::{Islands, LoadLimits};
use crate::body::Bodies;
use crate::simd::Real;

const LEAST_BODIES: u32 = 3;
/// Bodies thinner than the contact offsets are tied to more than their neighbours. So an island this small, which costs
/// little to stiffen, may be a column whatever its ties.
const FEW_BODIES: u32 = 16;
/// How much stiffer than the limit a column is made.
const SAFETY: f32 = 1.3;
const MAX_LEVEL: f32 = 8.0;

/// The sums over a column's bodies.
#[derive(Clone, Copy)]
pub(super) struct Column {
    bottom: f64,
    top: f64,
    width: f32,
    height: f32,
}

impl super::Island {
    /// Whether it is little more than a chain of bodies, face to face. Anything wider braces itself.
    fn is_column(&self) -> bool {
        let is_slender = self.bodies <= FEW_BODIES || 4 * self.ties <= 5 * self.bodies;
        self.bodies >= LEAST_BODIES && is_slender && 4 * self.flat_ties >= 3 * self.bodies
    }
}

impl Islands {
    pub(super) fn stiffen_columns(&mut self, bodies: &Bodies, limits: LoadLimits) {
        if !self.islands.iter().any(|island| island.is_column()) {
            return;
        }
        let down = limits.gravity.normalized().to_f64();
        self.columns.clear();
        self.columns.resize(self.islands.len(), Column { bottom: f64::MIN, top: f64::MAX, width: 0.0, height: 0.0 });
        for (&body, &island) in self.nodes.iter().zip(&self.island_of) {
            if self.islands.get(island as usize).is_some_and(|island| island.is_column()) {
                let (body, column) = (&bodies[body], &mut self.columns[island as usize]);
                let depth = body.center.dot(down);
                (column.bottom, column.top) = (column.bottom.at_least(depth), column.top.at_most(depth));
                column.width += body.extent.reach;
                column.height += 2.0 * body.extent.thickness;
            }
        }
        for (island, column) in self.islands.iter_mut().zip(&self.columns).filter(|both| both.0.is_column()) {
            let (width, height) = (column.width / island.bodies as f32, column.height / island.bodies as f32);
            let tall = (column.bottom - column.top) as f32;
            let needed = SAFETY * (limits.gravity.length() * tall * tall * tall).sqrt() / (width * height);
            island.level = island.level.max(limits.level((needed / limits.stiffness).at_most(MAX_LEVEL)));
        }
    }
}
