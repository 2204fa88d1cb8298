//! Pairs in which a shape has parts. Each two parts that touch give a manifold, and the manifolds are merged at the
//! end.

use super::clip::Clipper;
use super::convex::Route;
use super::course::only_pass;
use super::ghost::GhostTest;
use super::merge::{MergeTolerance, Merger};
use super::nearby::{ConvexOnSurface, NearbyTriangles};
use super::{ConvexResult, Manifold, PairCache, PairResults, ShapePair, field, ground, id_within};
use crate::base::math::Vec3;
use crate::base::memory::footprint;
use crate::base::simd::{Backend, LANES, Real, with_lanes};
use crate::geometry::shape::{Compound, Geometry, Shape};
use smallvec::SmallVec;

#[derive(Default)]
pub(super) struct Composite {
    manifolds: Vec<Manifold>,
    /// The children still to be collided, of each compound that is being walked.
    children: Vec<u32>,
    /// Whether a distance field gave any of the manifolds.
    is_rough: bool,
    /// Whether the last pair had a contact left out since the shapes only pass.
    pub passes: bool,
    triangles: NearbyTriangles,
    merger: Merger,
}

footprint!(Composite { manifolds, children, triangles, merger });

impl Composite {
    /// Adds the pair's manifolds to `out`, and returns its clearance.
    pub fn collide(&mut self, clipper: &mut Clipper, pair: &ShapePair, out: &mut Vec<Manifold>) -> f32 {
        if is_scenery(pair.a) && !is_scenery(pair.b) {
            let first = out.len();
            let clearance = self.collide(clipper, &pair.swapped(), out);
            swap_back(&mut out[first..], pair);
            return clearance;
        }
        self.manifolds.clear();
        (self.is_rough, self.passes) = (false, false);
        let clearance = self.gather(clipper, pair);
        self.merge(clipper.backend, pair, out);
        clearance
    }

    /// Collides up to eight pairs of a convex `a` and a surface. Their triangles are all fetched before any is needed.
    pub fn collide_visitors(
        &mut self,
        clipper: &mut Clipper,
        pairs: &[ShapePair],
        chosen: &[u32],
        results: &mut PairResults,
    ) {
        let mut visitors = SmallVec::<[_; LANES]>::new();
        self.triangles.forget_visitors();
        for pair in chosen.iter().map(|&index| &pairs[index as usize]) {
            visitors.push(ConvexOnSurface::new(pair, pair.b.as_surface().expect("only surfaces have visitors")));
        }
        visitors.iter_mut().for_each(|visitor| self.triangles.approach(clipper.backend, visitor));
        self.is_rough = false;
        for (visitor, &index) in visitors.iter().zip(chosen) {
            self.manifolds.clear();
            let clearance = self.triangles.gather(clipper.backend, visitor);
            results.passing[index as usize] = self.triangles.collide(clipper, visitor, &mut self.manifolds);
            results.record_many(index, |out| {
                self.merge(clipper.backend, &pairs[index as usize], out);
                clearance
            });
        }
    }

    #[inline(always)]
    fn merge(&mut self, backend: Backend, pair: &ShapePair, out: &mut Vec<Manifold>) {
        match self.manifolds[..] {
            [] => {}
            [only] => out.push(only),
            _ => {
                let grain = if self.is_rough { MergeTolerance::ROUGH } else { MergeTolerance::SMOOTH };
                self.merger.merge(&mut self.manifolds, &GhostTest::new(backend, pair), grain, out);
            }
        }
    }

    /// Adds the pair's manifolds, and returns its clearance.
    fn gather(&mut self, clipper: &mut Clipper, pair: &ShapePair) -> f32 {
        let (first, backend) = (self.manifolds.len(), clipper.backend);
        match (pair.a.geometry(), pair.b.geometry(), pair.b.as_surface()) {
            (Geometry::Compound(compound), ..) => return self.gather_children(clipper, pair, compound, 0),
            (_, Geometry::Compound(compound), _) => return self.gather_children(clipper, pair, compound, 1),
            _ if is_scenery(pair.a) && is_scenery(pair.b) => return f32::MAX,
            (Geometry::Field(field), ..) => {
                field::collide(backend, field, pair, &mut self.triangles.list, &mut self.manifolds);
                self.is_rough |= self.manifolds.len() > first;
            }
            (_, other, _) if is_scenery(pair.a) || matches!(other, Geometry::Field(_)) => {
                let clearance = self.gather(clipper, &pair.swapped());
                swap_back(&mut self.manifolds[first..], pair);
                return clearance;
            }
            (.., Some(surface)) => {
                self.triangles.forget_visitors();
                let mut visitor = ConvexOnSurface::new(pair, surface);
                self.triangles.approach(backend, &mut visitor);
                self.triangles.gather(backend, &visitor);
                self.passes |= self.triangles.collide(clipper, &visitor, &mut self.manifolds);
            }
            _ => match collide_convex(clipper, pair) {
                ConvexResult::Touching(manifold, _) => match with_lanes!(backend, F => only_pass::<F>(pair, &manifold))
                {
                    true => self.passes = true,
                    false => self.manifolds.push(manifold),
                },
                ConvexResult::Apart(clearance) => return clearance.distance,
            },
        }
        pair.margin
    }

    /// `side` is 0 if the compound is the pair's `a`, and 1 if it is `b`.
    fn gather_children(&mut self, clipper: &mut Clipper, pair: &ShapePair, compound: &Compound, side: usize) -> f32 {
        let (first_child, mut clearance) = (self.children.len(), pair.margin);
        let own = if side == 0 { *pair } else { pair.swapped() };
        let bounds = own.bounds_of_b_in_a();
        with_lanes!(clipper.backend, F => compound.for_each_child::<F>(&bounds, |index, _| self.children.push(index)));
        while self.children.len() > first_child
            && let Some(index) = self.children.pop()
        {
            let child = &compound.children[index as usize];
            let place = own.rotation_a.to_unit_f64().rotate(child.transform.translation.to_f64());
            let (a, rotation_a) = (&child.shape, own.rotation_a * child.transform.rotation);
            let part =
                ShapePair { a, rotation_a, offset: own.offset - place, cache: PairCache::Empty, foresight: 0.0, ..own };
            let (part, shift) = if side == 0 { (part, place.to_f32()) } else { (part.swapped(), Vec3::ZERO) };
            let first = self.manifolds.len();
            clearance = clearance.at_most(self.gather(clipper, &part));
            for manifold in &mut self.manifolds[first..] {
                manifold.parts[side] = index;
                for point in manifold.points_mut() {
                    (point.point, point.id) = (point.point + shift, id_within(point.id, 2 * index + side as u32));
                }
            }
        }
        clearance
    }
}

/// Whether a shape cannot be dynamic, and so does not collide with its like.
fn is_scenery(shape: &Shape) -> bool {
    matches!(shape.geometry(), Geometry::Plane | Geometry::Mesh(_) | Geometry::HeightField(_))
}

fn collide_convex(clipper: &mut Clipper, pair: &ShapePair) -> ConvexResult {
    if let Some(ground) = ground::under(pair) {
        return ground::collide(clipper, pair, &ground);
    }
    let mut result = ConvexResult::Apart(Default::default());
    Route::of(pair).collide(clipper, &mut [*pair], &[0], &mut result);
    result
}

/// Takes what was found for the swapped pair to `pair`.
fn swap_back(manifolds: &mut [Manifold], pair: &ShapePair) {
    manifolds.iter_mut().for_each(|manifold| *manifold = manifold.swapped(-pair.offset.to_f32()));
}
