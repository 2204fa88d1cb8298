//! Hull against hull or box: separating axes, with the faces or edges of one pair in lanes.
//!
//! The last call's axis is tried first. Of the edges, only those that reach the other hull's best face are paired, and
//! only pairs that make a face of the Minkowski difference are measured (Gregorius, 2013).

use super::clip::{Clipper, SeparatingAxis};
use super::placed::{PlacedConvex, face_beside, reach};
use super::{ConvexResult, PairCache, ShapePair};
use crate::base::math::{Mat3, Plane, Vec3};
use crate::base::simd::{LANES, Lanes, Mask, Real, set_bits, with_lanes};
use crate::collision::narrow::greatest::Greatest;
use crate::geometry::shape::{EdgeBlock, Hull};

/// The square of the sine below which two edges are parallel, and their cross product is rounding.
pub(super) const PARALLEL: f32 = 1e-5;
/// In tolerances: the lead that a face of the smaller shape needs over one of the larger, whose normal is the steadier.
pub(super) const FACE_OF_B: f32 = 0.25;
/// In tolerances: the lead that edges need over a face to keep their place. They need a whole one to take it.
const EDGES_STAY: f32 = 0.25;
/// In tolerances: the depth down to which an axis that still finds its own contact is kept without a search.
const SHALLOW: f32 = 20.0;
/// The most blocks of edges that a hull of 255 vertices has.
const MAX_EDGE_BLOCKS: usize = 96;

/// One hull as the other sees it.
#[derive(Clone, Copy)]
struct SeenHull<'a> {
    placed: &'a PlacedConvex<'a>,
    hull: &'a Hull,
    /// The hull's frame within the other's.
    axes: Mat3,
    origin: Vec3,
}

/// An edge, or eight, with the normals of the faces beside it.
#[derive(Clone, Copy)]
struct Ridge<T> {
    start: Vec3<T>,
    direction: Vec3<T>,
    normals: [Vec3<T>; 2],
}

/// The separations along the best face and across the best two edges, for one pair or eight.
pub(super) struct AxisChoice<T> {
    pub of_face: T,
    pub of_edges: T,
    pub tolerance: T,
}

impl<T: Real> AxisChoice<T> {
    #[inline(always)]
    pub fn edges_lead(&self, had_edges: T::Mask) -> T::Mask {
        self.of_edges.is_gt(self.of_face + self.tolerance * T::select(had_edges, T::splat(EDGES_STAY), T::one()))
    }

    /// A face whose `least` separation is not so deep as the edges promise is not where the shapes meet.
    #[inline(always)]
    pub fn face_fails(&self, least: T) -> T::Mask {
        self.of_edges.is_gt(self.of_face) & least.is_gt(self.of_edges + self.tolerance)
    }
}

pub(super) fn collide(clipper: &mut Clipper, pair: &mut ShapePair) -> ConvexResult {
    let [a, b] = PlacedConvex::both(pair);
    let hulls = [pair.a, pair.b].map(|shape| shape.as_hull().expect("only hulls and boxes are routed here"));
    let axes = b.axes.transposed() * a.axes;
    let sides = [
        SeenHull { placed: &a, hull: hulls[0], axes, origin: b.local(-b.origin) },
        SeenHull { placed: &b, hull: hulls[1], axes: axes.transposed(), origin: a.local(b.origin) },
    ];
    with_lanes!(clipper.backend, F => match retry::<F>(clipper, &sides, pair) {
        Some(outcome) => outcome,
        None => search::<F>(clipper, &sides, pair),
    })
}

/// The outcome along the cached axis, if that still parts the hulls or is still where they touch.
#[inline(always)]
fn retry<F: Lanes>(clipper: &mut Clipper, sides: &[SeenHull; 2], pair: &ShapePair) -> Option<ConvexResult> {
    let [a, b] = [sides[0].placed, sides[1].placed];
    let axis = match pair.cache {
        PairCache::FaceOfA(face) => measure_face::<F>(sides, 0, face.into())?,
        PairCache::FaceOfB(face) => measure_face::<F>(sides, 1, face.into())?,
        PairCache::Edges(edges) => measure_edges(sides, edges.map(usize::from))?,
        _ => return None,
    };
    if axis.separation > pair.margin {
        return Some(axis.apart());
    }
    let tolerance = a.tolerance(b);
    let holds = axis.separation > -SHALLOW * tolerance
        && clipper.clip(a, b, &axis, pair.margin) <= axis.separation + EDGES_STAY * tolerance;
    holds.then(|| clipper.outcome(&axis))
}

#[inline(always)]
fn search<F: Lanes>(clipper: &mut Clipper, sides: &[SeenHull; 2], pair: &mut ShapePair) -> ConvexResult {
    let [a, b] = [sides[0].placed, sides[1].placed];
    let mut faces = [(0.0, 0); 2];
    for owner in [1, 0] {
        faces[owner] = best_face::<F>(&sides[owner], &sides[1 - owner]);
        if faces[owner].0 > pair.margin {
            pair.cache = face_cache(owner, faces[owner].1);
            return face_axis(sides, owner, faces[owner].1, faces[owner].0).apart();
        }
    }
    let owner = usize::from(faces[0].0 <= faces[1].0 + FACE_OF_B * a.tolerance(b));
    let face = face_axis(sides, owner, faces[owner].1, faces[owner].0);
    // The nearest points of two edges that do better than this face are no farther apart than this.
    let within = pair.margin.at_least(-face.separation) + a.tolerance(b);
    let edges = best_edges::<F>(sides, [faces[0].1, faces[1].1], within);
    let across = edges
        .and_then(|edges| measure_edges(sides, edges))
        .unwrap_or(SeparatingAxis::new(Vec3::ZERO, f32::NEG_INFINITY));
    let (outcome, is_edges) = match across.separation > pair.margin {
        true => (across.apart(), true),
        false => face_or_edges(clipper, [a, b], &face, &across, pair),
    };
    pair.cache = match edges {
        Some([of_a, of_b]) if is_edges => PairCache::Edges([of_a as u16, of_b as u16]),
        _ => face_cache(owner, faces[owner].1),
    };
    outcome
}

/// Clips along the face unless the edges are clearly better, and says whether they were.
fn face_or_edges(
    clipper: &mut Clipper,
    [a, b]: [&PlacedConvex; 2],
    face: &SeparatingAxis,
    edges: &SeparatingAxis,
    pair: &ShapePair,
) -> (ConvexResult, bool) {
    let choice = AxisChoice { of_face: face.separation, of_edges: edges.separation, tolerance: a.tolerance(b) };
    let had_edges = matches!(pair.cache, PairCache::Edges(_));
    if !choice.edges_lead(had_edges) && !choice.face_fails(clipper.clip(a, b, face, pair.margin)) {
        return (clipper.outcome(face), false);
    }
    clipper.clip(a, b, edges, pair.margin);
    (clipper.outcome(edges), true)
}

#[inline(always)]
fn face_cache(owner: usize, face: usize) -> PairCache {
    if owner == 0 { PairCache::FaceOfA(face as u16) } else { PairCache::FaceOfB(face as u16) }
}

#[inline(always)]
fn face_axis(sides: &[SeenHull; 2], owner: usize, face: usize, separation: f32) -> SeparatingAxis {
    let outward = sides[owner].placed.axes * sides[owner].hull.planes[face].normal;
    let mut axis = SeparatingAxis::new(outward * [1.0, -1.0][owner], separation);
    axis.faces[owner] = Some(face);
    axis
}

#[inline(always)]
fn measure_face<F: Lanes>(sides: &[SeenHull; 2], owner: usize, face: usize) -> Option<SeparatingAxis> {
    let plane = sides[owner].plane_for_other(sides[owner].hull.planes.get(face)?);
    let lowest = sides[1 - owner].placed.convex.core_support::<F>(-plane.normal);
    Some(face_axis(sides, owner, face, plane.height(lowest)))
}

#[inline(always)]
fn measure_edges([a, b]: &[SeenHull; 2], [of_a, of_b]: [usize; 2]) -> Option<SeparatingAxis> {
    if of_a >= a.hull.edges.len() || of_b >= b.hull.edges.len() {
        return None;
    }
    let (ridge_a, ridge_b) = (a.ridge_for_other(of_a), Ridge::of(b.hull, of_b));
    let (is_face, side) = ridge_a.faces(&ridge_b);
    let (normal, separation, is_crossed) = ridge_a.axis_to(&ridge_b, side);
    let faces = [face_beside(a.hull, of_a, b.axes * normal), face_beside(b.hull, of_b, -normal)].map(Some);
    (is_face & is_crossed).then_some(SeparatingAxis { normal: b.placed.axes * normal, separation, faces })
}

/// The face of `owner` that `other` lies highest above, after that height.
#[inline(always)]
fn best_face<F: Lanes>(owner: &SeenHull, other: &SeenHull) -> (f32, usize) {
    let (axes, origin) = (Mat3::<F>::broadcast(owner.axes), Vec3::broadcast(other.origin));
    let mut best = Greatest::<F>::new();
    for (i, block) in owner.hull.plane_blocks.iter().enumerate() {
        let normal = block.normal.load::<F>();
        best.offer(i, normal.dot(origin) - block.offset.load() - reach(&other.placed.convex, axes * -normal));
    }
    let (height, face) = best.get();
    (height, face.min(owner.hull.planes.len() - 1))
}

/// The two edges that part the hulls most, of those that come `within` a distance of the other hull's face.
#[inline(always)]
fn best_edges<F: Lanes>([a, b]: &[SeenHull; 2], faces: [usize; 2], within: f32) -> Option<[usize; 2]> {
    let (plane_a, plane_b) = (a.plane_for_other(&a.hull.planes[faces[0]]), b.plane_for_other(&b.hull.planes[faces[1]]));
    let (mut near_blocks, mut count) = ([0u8; MAX_EDGE_BLOCKS], 0);
    for (i, block) in b.hull.edge_blocks.iter().enumerate() {
        near_blocks[count] = i as u8;
        count += usize::from(comes_near::<F>(block, &plane_a, within) != 0);
    }
    let mut best = Greatest::<F>::new();
    for (i, block) in a.hull.edge_blocks.iter().enumerate() {
        let in_use = (1 << (a.hull.edges.len() - i * LANES).min(LANES)) - 1;
        for lane in set_bits(comes_near::<F>(block, &plane_b, within) & in_use) {
            let of_a = i * LANES + lane;
            let ridge = Ridge::<F>::broadcast(&a.ridge_for_other(of_a));
            for &j in &near_blocks[..count] {
                let others = Ridge::<F>::load(&b.hull.edge_blocks[usize::from(j)]);
                let (is_face, side) = ridge.faces(&others);
                let (_, separation, is_crossed) = ridge.axis_to(&others, side);
                best.offer_where(of_a * MAX_EDGE_BLOCKS + usize::from(j), separation, is_face & is_crossed);
            }
        }
    }
    let (separation, index) = best.get();
    let of_b = (index % (MAX_EDGE_BLOCKS * LANES)).min(b.hull.edges.len() - 1);
    (separation > f32::NEG_INFINITY).then_some([index / (MAX_EDGE_BLOCKS * LANES), of_b])
}

/// Which of eight edges have an end no more than `within` above a plane.
#[inline(always)]
fn comes_near<F: Lanes>(block: &EdgeBlock, plane: &Plane, within: f32) -> u32 {
    let normal = Vec3::<F>::broadcast(plane.normal);
    let lowest = normal.dot(block.start.load()) + normal.dot(block.direction.load()).at_most(F::zero());
    lowest.is_le(F::splat(plane.offset + within)).bits()
}

impl SeenHull<'_> {
    #[inline(always)]
    fn plane_for_other(&self, plane: &Plane) -> Plane {
        let normal = self.axes * plane.normal;
        Plane { normal, offset: plane.offset + normal.dot(self.origin) }
    }

    #[inline(always)]
    fn ridge_for_other(&self, edge: usize) -> Ridge<f32> {
        let Ridge { start, direction, normals: [first, second] } = Ridge::of(self.hull, edge);
        let axes = self.axes;
        Ridge { start: self.origin + axes * start, direction: axes * direction, normals: [axes * first, axes * second] }
    }
}

impl Ridge<f32> {
    #[inline(always)]
    fn of(hull: &Hull, edge: usize) -> Self {
        let (EdgeBlock { start, direction, normals }, lane) = (&hull.edge_blocks[edge / LANES], edge % LANES);
        let normals = [normals[0].lane(lane), normals[1].lane(lane)];
        Self { start: start.lane(lane), direction: direction.lane(lane), normals }
    }
}

impl<F: Lanes> Ridge<F> {
    #[inline(always)]
    fn load(EdgeBlock { start, direction, normals }: &EdgeBlock) -> Self {
        Self { start: start.load(), direction: direction.load(), normals: [normals[0].load(), normals[1].load()] }
    }

    #[inline(always)]
    fn broadcast(&Ridge { start, direction, normals }: &Ridge<f32>) -> Self {
        let normals = [Vec3::broadcast(normals[0]), Vec3::broadcast(normals[1])];
        Self { start: Vec3::broadcast(start), direction: Vec3::broadcast(direction), normals }
    }
}

impl<T: Real> Ridge<T> {
    /// Whether this edge is on its hull's outline when seen along `direction`, and a sign that tells on which side.
    #[inline(always)]
    fn on_outline(&self, direction: Vec3<T>) -> (T::Mask, T) {
        let side = self.normals[1].dot(direction);
        ((side * self.normals[0].dot(direction)).is_lt(T::zero()), side)
    }

    /// As [`Ridge::on_outline`], if each edge is on its outline as the other sees it and they face each other.
    #[inline(always)]
    fn faces(&self, other: &Self) -> (T::Mask, T) {
        let ((is_mine, side), (is_theirs, other_side)) =
            (self.on_outline(other.direction), other.on_outline(self.direction));
        (is_mine & is_theirs & (side * other_side).is_gt(T::zero()), side)
    }

    /// The normal across both edges that points out of this hull, the distance along it, and whether there is one.
    #[inline(always)]
    fn axis_to(&self, other: &Self, side: T) -> (Vec3<T>, T, T::Mask) {
        let across = other.direction.cross(self.direction);
        let least = self.direction.length_squared() * other.direction.length_squared() * T::splat(PARALLEL);
        let scale = (T::one() / across.length()).copysign(side);
        (across * scale, across.dot(other.start - self.start) * scale, across.length_squared().is_gt(least))
    }
}
