//! Turns the many manifolds in which two shapes with parts touch into a few.

use super::ghost::{ContactKind, GhostTest, smooth_cosine};
use super::reduce::{retain_outlying, widest};
use super::{Manifold, ManifoldPoint};
use crate::base::math::Vec3;
use crate::base::memory::footprint;
use crate::base::simd::Real;

/// How finely manifolds are told apart.
#[derive(Clone, Copy)]
pub(super) struct MergeTolerance {
    /// Normals within this cosine are merged, besides those of a smooth surface.
    cosine: f32,
    /// A ghost's cover is among this many of the deepest manifolds. The limit keeps the work in proportion.
    covers: usize,
}

impl MergeTolerance {
    pub const SMOOTH: Self = Self { cosine: 1.0, covers: 32 };
    /// For a distance field, which gives many single points with rough normals: 15°.
    pub const ROUGH: Self = Self { cosine: 0.966, covers: 4 };
}

#[derive(Default)]
pub(super) struct Merger {
    /// The least separation and the index of each manifold that is left, deepest first.
    order: Vec<(f32, u32)>,
    points: Vec<ManifoldPoint>,
}

footprint!(Merger { order, points });

impl Merger {
    /// Drops the ghosts, and adds one manifold to `out` for each normal and pair of materials among the rest.
    pub fn merge(
        &mut self,
        manifolds: &mut [Manifold],
        judge: &GhostTest,
        grain: MergeTolerance,
        out: &mut Vec<Manifold>,
    ) {
        self.order.clear();
        self.order.extend(manifolds.iter().map(Manifold::separation).zip(0..));
        self.order.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        self.drop_ghosts(manifolds, judge, grain.covers);
        while !self.order.is_empty() {
            let merged = self.take_deepest(manifolds, smooth_cosine(judge.rolls).at_most(grain.cosine), judge.flush);
            out.push(merged);
            // The parts that touch can take all four points, while others are about to land: a table on two legs.
            retain_outlying(&mut self.points, &merged);
            if !self.points.is_empty() {
                out.push(Manifold {
                    parts: merged.parts,
                    materials: merged.materials,
                    ..widest(merged.normal, &self.points)
                });
            }
        }
    }

    /// The shallowest goes first, so that the deeper stays of two that cover each other.
    fn drop_ghosts(&mut self, manifolds: &mut [Manifold], judge: &GhostTest, max_covers: usize) {
        const DROPPED: u32 = u32::MAX;
        for place in (0..self.order.len()).rev() {
            let covers = self.order.iter().take(max_covers).filter_map(|&(_, index)| manifolds.get(index as usize));
            let own = self.order[place].1 as usize;
            match judge.verdict(&manifolds[own], covers) {
                ContactKind::Real => {}
                ContactKind::Ghost => self.order[place].1 = DROPPED,
                ContactKind::Tilted(normal) => manifolds[own].tilt(normal),
            }
        }
        self.order.retain(|&(_, index)| index != DROPPED);
    }

    /// Merges the deepest manifold with those that are like it. The normal is the mean of those within `flush` of it.
    fn take_deepest(&mut self, manifolds: &[Manifold], cosine: f32, flush: f32) -> Manifold {
        let (depth, leader) = (self.order[0].0, &manifolds[self.order[0].1 as usize]);
        let mut bend = Vec3::ZERO;
        let mut touching = 0.0;
        self.points.clear();
        self.order.retain(|&(separation, index)| {
            let manifold = &manifolds[index as usize];
            let is_like = core::ptr::eq(manifold, leader)
                || manifold.materials == leader.materials && manifold.normal.dot(leader.normal) >= cosine;
            if is_like {
                self.points.extend_from_slice(manifold.points());
            }
            if is_like && separation <= depth + flush {
                (bend, touching) = (bend + (manifold.normal - leader.normal), touching + 1.0);
            }
            !is_like
        });
        if self.points.len() == leader.points().len() {
            return *leader;
        }
        let normal = if bend == Vec3::ZERO { leader.normal } else { (leader.normal + bend / touching).normalized() };
        Manifold { parts: leader.parts, materials: leader.materials, ..widest(normal, &self.points) }
    }
}
