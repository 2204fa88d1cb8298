//! A sphere or capsule against a hull or box, with the hull's faces and edges in lanes.
//!
//! The nearest point of the hull is within the face that the core lies highest above, or else on an edge.

use super::clip::{Clipper, SLACK, SeparatingAxis, WITNESS};
use super::placed::{PlacedConvex, face_beside};
use super::{ConvexResult, Manifold, ManifoldPoint, ShapePair, general};
use crate::base::math::Vec3;
use crate::base::simd::{LANES, Lanes, Real, with_lanes};
use crate::collision::narrow::greatest::Greatest;
use crate::geometry::shape::{Convex, Hull, Segment, ShapeKind};

/// Relative to the hull's outer radius: the rounding in a height above one of its faces.
const ROUNDING: f32 = 4e-6;

/// The nearest points of a core and a hull, in the hull's frame.
struct NearestPoints {
    on_core: Vec3,
    /// Out of the hull.
    normal: Vec3,
    /// Negative for a point inside.
    distance: f32,
    /// The face at the nearest point that looks most along the normal.
    face: usize,
}

/// Why there are no nearest points.
enum Miss {
    /// The core is at least this far away, along this normal out of the hull.
    Far(f32, Vec3),
    /// A segment passes through the hull.
    Pierces,
}

pub(super) fn collide(clipper: &mut Clipper, pair: &mut ShapePair) -> ConvexResult {
    let hull_side = usize::from(matches!(pair.a.kind(), ShapeKind::Sphere | ShapeKind::Capsule));
    let (shapes, rotations, sign) = ([pair.a, pair.b], [pair.rotation_a, pair.rotation_b], [1.0, -1.0][hull_side]);
    let hull = shapes[hull_side].as_hull().expect("only hulls and boxes are routed here");
    let (axes, (_, half, radius)) = (rotations[hull_side].to_matrix(), shapes[1 - hull_side].rounded_box());
    let center = axes.transposed() * pair.offset.to_f32() * sign;
    let (limit, rounding) = (pair.margin + radius, ROUNDING * shapes[hull_side].outer_radius());
    let half = (half.y > 0.0).then(|| axes.transposed() * rotations[1 - hull_side].to_matrix().y * half.y);
    let found = with_lanes!(clipper.backend, F => match half {
        Some(half) => nearest::<F, true>(hull, center, half, limit, rounding),
        None => nearest::<F, false>(hull, center, Vec3::ZERO, limit, rounding),
    });
    let nearest = match found {
        Ok(nearest) => nearest,
        Err(Miss::Far(distance, normal)) => {
            return SeparatingAxis::new(axes * normal * sign, distance - radius).apart();
        }
        Err(Miss::Pierces) => return general::collide(clipper, pair),
    };
    let mut axis = SeparatingAxis::new(axes * nearest.normal * sign, nearest.distance - radius);
    let (from_center, to_surface) = [(Vec3::ZERO, -nearest.distance), (center, radius)][hull_side];
    let point = axes * (nearest.on_core - from_center) + axis.normal * to_surface;
    if !half.is_some_and(|half| lies_on(hull, &nearest, half, limit)) {
        let point = ManifoldPoint { point, separation: axis.separation, id: WITNESS };
        return ConvexResult::Touching(Manifold::single(axis.normal, point), axis.separation);
    }
    let [a, b] = PlacedConvex::both(pair);
    axis.faces[hull_side] = Some(nearest.face);
    clipper.clip(&a, &b, &axis, pair.margin);
    clipper.ensure(point, axis.separation, SLACK * a.tolerance(&b));
    clipper.outcome(&axis)
}

/// Whether a capsule slopes so gently from its nearest face that a second point may be within `limit`.
fn lies_on(hull: &Hull, nearest: &NearestPoints, half: Vec3, limit: f32) -> bool {
    // A point within an eighth of the length of the first adds little.
    0.25 * half.dot(hull.planes[nearest.face].normal).abs() <= limit - nearest.distance
}

/// The core runs from `center - half` to `center + half`.
#[inline(always)]
fn nearest<F: Lanes, const IS_SEGMENT: bool>(
    hull: &Hull,
    center: Vec3,
    half: Vec3,
    limit: f32,
    rounding: f32,
) -> Result<NearestPoints, Miss> {
    let (height, face) = highest::<F, IS_SEGMENT>(hull, center, half);
    if height > limit {
        return Err(Miss::Far(height, hull.planes[face].normal));
    }
    let normal = hull.planes[face].normal;
    let on_core = center - half * 1f32.copysign(half.dot(normal));
    let is_over_face = match height > rounding {
        true => highest::<F, false>(hull, on_core - normal * height, Vec3::ZERO).0 <= rounding,
        false => !IS_SEGMENT,
    };
    if is_over_face {
        return Ok(NearestPoints { on_core, normal, distance: height, face });
    }
    let core = Segment { start: center - half, direction: half + half };
    let edge = nearest_edge::<F, IS_SEGMENT>(hull, &core);
    let block = &hull.edge_blocks[edge / LANES];
    let segment = Segment { start: block.start.lane(edge % LANES), direction: block.direction.lane(edge % LANES) };
    let [on_core, on_hull] = if IS_SEGMENT { core.nearest_pair(&segment) } else { [center, segment.nearest(center)] };
    let distance = (on_core - on_hull).length();
    let normal = (on_core - on_hull) * distance.recip_or_zero();
    if height <= rounding {
        // No face parts the two, so this normal must.
        let lowest = center.dot(normal) - half.dot(normal).abs();
        let gap = lowest - Convex::Hull(hull).core_support::<F>(normal).dot(normal);
        if gap <= rounding.at_least(0.5 * distance) {
            return Err(Miss::Pierces);
        }
    }
    match distance <= limit {
        true => Ok(NearestPoints { on_core, normal, distance, face: face_beside(hull, edge, normal) }),
        false => Err(Miss::Far(distance, normal)),
    }
}

/// The face that the core lies highest above, after that height.
#[inline(always)]
fn highest<F: Lanes, const IS_SEGMENT: bool>(hull: &Hull, center: Vec3, half: Vec3) -> (f32, usize) {
    let (center, half) = (Vec3::<F>::broadcast(center), Vec3::broadcast(half));
    let mut best = Greatest::<F>::new();
    for (i, block) in hull.plane_blocks.iter().enumerate() {
        let normal = block.normal.load::<F>();
        let height = normal.dot(center) - block.offset.load();
        best.offer(i, if IS_SEGMENT { height - normal.dot(half).abs() } else { height });
    }
    let (height, face) = best.get();
    (height, face.min(hull.planes.len() - 1))
}

#[inline(always)]
fn nearest_edge<F: Lanes, const IS_SEGMENT: bool>(hull: &Hull, core: &Segment<f32>) -> usize {
    let core = Segment { start: Vec3::<F>::broadcast(core.start), direction: Vec3::broadcast(core.direction) };
    let mut best = Greatest::<F>::new();
    for (i, block) in hull.edge_blocks.iter().enumerate() {
        let edges = Segment { start: block.start.load::<F>(), direction: block.direction.load() };
        let [on_core, on_edge] =
            if IS_SEGMENT { core.nearest_pair(&edges) } else { [core.start, edges.nearest(core.start)] };
        best.offer(i, -(on_core - on_edge).length_squared());
    }
    best.get().1.min(hull.edges.len() - 1)
}
