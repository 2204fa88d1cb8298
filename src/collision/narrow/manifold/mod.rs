//! Contact generation: from pairs of shapes to the points at which they touch or are about to.
//!
//! Every routine works from the origin of its first shape, so that a small shape loses nothing to a vast one. Most find
//! an axis along which the shapes are farthest apart, and then clip the two features that face each other along it.

mod batch;
mod clip;
mod composite;
mod convex;
mod course;
mod cuboids;
mod field;
mod general;
mod ghost;
mod ground;
mod hulls;
mod merge;
mod nearby;
mod placed;
mod polygon;
mod rectangles;
mod reduce;
mod round;
mod round_hull;
mod surface;
#[cfg(test)]
mod tests;
mod triangle_group;

use crate::base::math::{Aabb, Mat3, Position, Quat, Transform, Vec3};
use crate::base::memory::footprint;
use crate::base::simd::{Backend, LANES, Real, with_lanes};
use crate::geometry::shape::Shape;
use clip::Clipper;
use composite::Composite;
use convex::Route;
use core::hint::select_unpredictable;
use core::ops::Range;
pub(crate) use course::Course;
pub(crate) use ghost::{ContactKind, GhostTest};

pub(crate) const MAX_POINTS: usize = 4;

/// Two shapes to collide. Results are most exact if `a` is the smaller.
#[derive(Clone, Copy)]
pub(crate) struct ShapePair<'a> {
    pub a: &'a Shape,
    pub b: &'a Shape,
    pub rotation_a: Quat,
    pub rotation_b: Quat,
    /// From a's origin to b's, in the world's axes. Doubles, since the middle of a floor may be kilometres away.
    pub offset: Position,
    /// Points that are farther apart than this are left out.
    pub margin: f32,
    /// How far past the margin it is worth measuring the clearance from a surface.
    pub foresight: f32,
    pub course: Course,
    pub cache: PairCache,
}

/// What parted two shapes last time. It is tried first, and any value is safe.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum PairCache {
    #[default]
    Empty,
    FaceOfA(u16),
    FaceOfB(u16),
    Edges([u16; 2]),
    Normal(CachedNormal),
}

/// In a's frame. It is packed so that the cache leaves room beside it in a contact's cache line.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C, packed(2))]
pub(crate) struct CachedNormal(pub Vec3);

/// Points of contact that share a normal.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Manifold {
    /// From a to b, in the world's axes.
    pub normal: Vec3,
    pub points: [ManifoldPoint; MAX_POINTS],
    pub count: u8,
    /// Whether its points span less than the whole area of contact.
    pub is_partial: bool,
    /// Whether it is known to be no ghost.
    pub is_certain: bool,
    /// For each shape, the child or the user's triangle at the deepest point, and otherwise zero.
    pub parts: [u32; 2],
    /// For each shape, the material of its triangles, and otherwise zero.
    pub materials: [u16; 2],
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct ManifoldPoint {
    /// On a's surface, from a's origin, in the world's axes.
    pub point: Vec3,
    /// The distance along the normal to b's surface. It is negative where the shapes overlap.
    pub separation: f32,
    /// Names the features that meet here.
    pub id: u32,
}

/// How far apart two shapes are, at least.
#[derive(Clone, Copy, Default)]
pub(crate) struct Clearance<T = f32> {
    pub distance: T,
    /// From a to b: that of a plane which parts them by so much, or zero if none is known.
    pub normal: Vec3<T>,
}

impl Clearance {
    #[inline(always)]
    fn along(normal: Vec3, distance: f32) -> Self {
        Self { distance, normal }
    }

    #[inline(always)]
    fn all_round(distance: f32) -> Self {
        Self::along(Vec3::ZERO, distance)
    }
}

impl<T: Real> Clearance<T> {
    /// The most that it shrinks when b moves by `shift` as a sees it.
    #[inline(always)]
    pub fn loss(&self, shift: Vec3<T>) -> T {
        T::select(self.normal.length_squared().is_gt(T::zero()), -self.normal.dot(shift), shift.length())
    }
}

/// Collides pairs and holds the results until the next call. Its buffers are reused.
#[derive(Default)]
pub(crate) struct Collisions {
    results: PairResults,
    /// The pairs that take each route.
    queues: [Vec<u32>; Route::ALL.len()],
    /// The pairs of a convex shape and a surface.
    visitors: Vec<u32>,
    clipper: Clipper,
    composite: Composite,
}

footprint!(Collisions { results, queues, visitors, clipper, composite });

#[derive(Default)]
struct PairResults {
    manifolds: Vec<Manifold>,
    /// For each pair, its manifolds and its clearance.
    pairs: Vec<(Range<u32>, Clearance)>,
    /// For each pair, whether a contact was left out since the shapes only pass.
    passing: Vec<bool>,
}

footprint!(PairResults { manifolds, pairs, passing });

/// Takes the outcomes of pairs.
trait ResultSink {
    fn record(&mut self, pair: u32, outcome: ConvexResult);
}

/// What became of two convex shapes.
#[derive(Clone, Copy)]
enum ConvexResult {
    /// With how far its plane parts them.
    Touching(Manifold, f32),
    Apart(Clearance),
}

impl Collisions {
    /// Collides the pairs, kind by kind, and updates their caches. About 64 at a time fill the lanes.
    pub fn collide(&mut self, backend: Backend, pairs: &mut [ShapePair]) {
        self.results.reset(pairs.len());
        self.clipper.backend = backend;
        self.queues.iter_mut().for_each(Vec::clear);
        self.visitors.clear();
        for (index, pair) in pairs.iter().enumerate() {
            let is_convex = pair.a.is_convex();
            if is_convex && let Some(ground) = ground::under(pair) {
                self.results.record(index as u32, ground::collide(&mut self.clipper, pair, &ground));
            } else if is_convex && pair.b.is_convex() {
                self.queues[Route::of(pair) as usize].push(index as u32);
            } else if is_convex && pair.b.is_surface() {
                self.visitors.push(index as u32);
            } else {
                self.results.record_many(index as u32, |out| self.composite.collide(&mut self.clipper, pair, out));
                self.results.passing[index] = self.composite.passes;
            }
        }
        for chosen in self.visitors.chunks(LANES) {
            self.composite.collide_visitors(&mut self.clipper, pairs, chosen, &mut self.results);
        }
        for (route, queue) in Route::ALL.into_iter().zip(&self.queues) {
            if queue.is_empty() {
                continue;
            }
            route.collide(&mut self.clipper, pairs, queue, &mut self.results);
            with_lanes!(backend, F => for &index in queue {
                let range = &mut self.results.pairs[index as usize].0;
                if let [manifold] = &self.results.manifolds[range.start as usize..range.end as usize]
                    && course::only_pass::<F>(&pairs[index as usize], manifold)
                {
                    (range.end, self.results.passing[index as usize]) = (range.start, true);
                }
            });
        }
    }

    /// Whether a pair's result holds only for the course that it was given.
    #[inline]
    pub fn is_passing(&self, pair: usize) -> bool {
        self.results.passing[pair]
    }

    /// The manifolds of a pair in the last call.
    #[inline]
    pub fn manifolds(&self, pair: usize) -> &[Manifold] {
        let range = &self.results.pairs[pair].0;
        &self.results.manifolds[range.start as usize..range.end as usize]
    }

    /// The manifolds of a pair and its clearance, as if it had had a narrower `margin` for all but the farther points.
    #[inline(always)]
    pub fn within(&self, pair: usize, margin: f32) -> (&[Manifold], Clearance) {
        match (self.manifolds(pair), self.clearance(pair)) {
            ([only], Clearance { normal: Vec3::ZERO, .. }) if only.separation() > margin => {
                (&[], Clearance::all_round(only.separation()))
            }
            ([only], clearance) if only.separation() > margin => (&[], clearance),
            found => found,
        }
    }

    /// It holds for a pair without manifolds, and for any two convex shapes.
    #[inline]
    pub fn clearance(&self, pair: usize) -> Clearance {
        let Clearance { distance, normal } = self.results.pairs[pair].1;
        Clearance::along(normal, distance.at_least(0.0).masked(!self.is_passing(pair)))
    }
}

impl PairResults {
    fn reset(&mut self, pair_count: usize) {
        self.manifolds.clear();
        self.pairs.clear();
        self.passing.clear();
        self.passing.resize(pair_count, false);
        self.pairs.resize(pair_count, (0..0, Clearance::default()));
    }

    /// `find` adds the pair's manifolds and returns its clearance.
    #[inline(always)]
    fn record_many(&mut self, pair: u32, find: impl FnOnce(&mut Vec<Manifold>) -> f32) {
        let first = self.manifolds.len() as u32;
        let clearance = Clearance::all_round(find(&mut self.manifolds));
        self.pairs[pair as usize] = (first..self.manifolds.len() as u32, clearance);
    }
}

impl ResultSink for ConvexResult {
    fn record(&mut self, _: u32, outcome: ConvexResult) {
        *self = outcome;
    }
}

impl ResultSink for PairResults {
    #[inline(always)]
    fn record(&mut self, pair: u32, outcome: ConvexResult) {
        match outcome {
            ConvexResult::Touching(manifold, gap) => {
                let start = self.manifolds.len() as u32;
                self.pairs[pair as usize] = (start..start + 1, Clearance::along(manifold.normal, gap));
                self.manifolds.push(manifold);
            }
            ConvexResult::Apart(clearance) => self.pairs[pair as usize].1 = clearance,
        }
    }
}

impl ShapePair<'_> {
    fn swapped(&self) -> Self {
        let (rotation_a, rotation_b) = (self.rotation_b, self.rotation_a);
        let course = Course { travel: -self.course.travel, ..self.course };
        Self { course, a: self.b, b: self.a, rotation_a, rotation_b, offset: -self.offset, ..*self }
    }

    /// In a's frame, a box around all of it that may be within the margin of b.
    fn bounds_of_b_in_a(&self) -> Aabb {
        // The bounds of a much larger shape would be too coarse in floats, and would hold all of a anyway.
        if self.b.outer_radius() > ground::MUCH_LARGER * self.a.outer_radius() {
            return self.a.bounds();
        }
        self.b.bounds().transformed(&self.b_in_a()).inflated(self.margin)
    }

    fn b_in_a(&self) -> Transform {
        Transform::new(self.rotation_a.unrotate(self.offset.to_f32()), self.rotation_a.inverse() * self.rotation_b)
    }
}

impl Manifold {
    #[inline(always)]
    fn single(normal: Vec3, point: ManifoldPoint) -> Self {
        let mut manifold = Self { normal, ..Self::default() };
        manifold.push(point);
        manifold
    }

    #[inline(always)]
    pub fn points(&self) -> &[ManifoldPoint] {
        &self.points[..self.count.into()]
    }

    #[inline(always)]
    fn points_mut(&mut self) -> &mut [ManifoldPoint] {
        &mut self.points[..self.count.into()]
    }

    #[inline(always)]
    fn push(&mut self, point: ManifoldPoint) {
        self.points[usize::from(self.count)] = point;
        self.count += 1;
    }

    /// The least separation.
    #[inline(always)]
    pub fn separation(&self) -> f32 {
        // The count is unpredictable, so every point is looked at.
        let separation =
            |i: u8| select_unpredictable(i < self.count, self.points[usize::from(i)].separation, f32::INFINITY);
        separation(0).at_most(separation(1)).at_most(separation(2).at_most(separation(3)))
    }

    #[inline(always)]
    fn deepest(&self) -> ManifoldPoint {
        let deeper =
            |best: ManifoldPoint, &point: &ManifoldPoint| if point.separation < best.separation { point } else { best };
        self.points().iter().fold(self.points[0], deeper)
    }

    /// Measures the same gaps along another normal.
    #[inline(always)]
    pub fn tilt(&mut self, normal: Vec3) {
        let cosine = normal.dot(core::mem::replace(&mut self.normal, normal));
        self.points_mut().iter_mut().for_each(|point| point.separation *= cosine);
    }

    /// This manifold with its vectors turned.
    #[inline(always)]
    fn rotated(mut self, rotation: &Mat3) -> Self {
        self.points_mut().iter_mut().for_each(|point| point.point = *rotation * point.point);
        Self { normal: *rotation * self.normal, ..self }
    }

    /// This manifold as b sees it, where `offset` leads from a's origin to b's.
    #[inline(always)]
    pub fn swapped(mut self, offset: Vec3) -> Self {
        let normal = self.normal;
        self.points_mut().iter_mut().for_each(|point| point.point = point.on_b(normal) - offset);
        self.parts.reverse();
        self.materials.reverse();
        Self { normal: -normal, ..self }
    }
}

impl ManifoldPoint {
    /// The matching point of b's surface.
    #[inline(always)]
    fn on_b(&self, normal: Vec3) -> Vec3 {
        self.point + normal * self.separation
    }
}

#[inline(always)]
fn least_separation(points: &[ManifoldPoint]) -> f32 {
    points.iter().fold(f32::INFINITY, |least, point| least.at_most(point.separation))
}

/// Makes the id of a feature of one child or triangle differ from those of the others.
#[inline(always)]
fn id_within(id: u32, part: u32) -> u32 {
    id.rotate_left(7) ^ part.wrapping_add(1).wrapping_mul(0x9E37_79B1)
}
