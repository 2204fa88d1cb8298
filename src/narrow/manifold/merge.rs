//! Turns the many patches in which two shapes with parts touch into a few manifolds.

use super::ghost::{Judge, SMOOTH_ANGLE, Verdict};
use super::reduce::widest;
use super::{Manifold, ManifoldPoint};
use crate::math::Vec3;

/// The cosine within which normals belong to one smooth surface.
pub(super) const SMOOTH_COSINE: f32 = 1.0 - 0.5 * SMOOTH_ANGLE * SMOOTH_ANGLE;

/// How finely patches are told apart.
#[derive(Clone, Copy)]
pub(super) struct Grain {
    /// Normals within this cosine are merged.
    cosine: f32,
    /// A ghost's cover is among this many of the deepest patches. The limit keeps the work in proportion.
    covers: usize,
}

impl Grain {
    pub const SMOOTH: Self = Self { cosine: SMOOTH_COSINE, covers: 32 };
    /// For a distance field, which gives many single points with rough normals: 15°.
    pub const ROUGH: Self = Self { cosine: 0.966, covers: 4 };
}

#[derive(Default)]
pub(super) struct Merger {
    /// The least separation and the index of each patch that is left, deepest first.
    order: Vec<(f32, u32)>,
    points: Vec<ManifoldPoint>,
}

impl Merger {
    /// Drops the ghosts, and adds one manifold to `out` for each normal and pair of materials among the rest.
    pub fn merge(&mut self, patches: &[Manifold], judge: &Judge, grain: Grain, out: &mut Vec<Manifold>) {
        self.order.clear();
        self.order.extend(patches.iter().map(Manifold::separation).zip(0..));
        self.order.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        self.drop_ghosts(patches, judge, grain.covers);
        while !self.order.is_empty() {
            out.push(self.take_deepest(patches, grain.cosine, judge.flush));
        }
    }

    /// The shallowest goes first, so that the deeper stays of two that cover each other.
    fn drop_ghosts(&mut self, patches: &[Manifold], judge: &Judge, max_covers: usize) {
        const DROPPED: u32 = u32::MAX;
        for place in (0..self.order.len()).rev() {
            let covers = self.order.iter().take(max_covers).filter_map(|&(_, index)| patches.get(index as usize));
            if judge.verdict(&patches[self.order[place].1 as usize], covers) == Verdict::Ghost {
                self.order[place].1 = DROPPED;
            }
        }
        self.order.retain(|&(_, index)| index != DROPPED);
    }

    /// Merges the deepest patch with those that are like it. The normal is the mean of those within `flush` of it.
    fn take_deepest(&mut self, patches: &[Manifold], cosine: f32, flush: f32) -> Manifold {
        let (depth, leader) = (self.order[0].0, &patches[self.order[0].1 as usize]);
        let mut bend = Vec3::ZERO;
        let mut touching = 0.0;
        self.points.clear();
        self.order.retain(|&(separation, index)| {
            let patch = &patches[index as usize];
            let is_like = core::ptr::eq(patch, leader)
                || patch.materials == leader.materials && patch.normal.dot(leader.normal) >= cosine;
            if is_like {
                self.points.extend_from_slice(patch.points());
            }
            if is_like && separation <= depth + flush {
                (bend, touching) = (bend + (patch.normal - leader.normal), touching + 1.0);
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
