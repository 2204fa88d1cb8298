//! Any two convex shapes: the normal from GJK and EPA, moved to a flat face if that is as good, and then clipping.

use super::clip::{Clipper, SeparatingAxis};
use super::placed::{PlacedConvex, face_at};
use super::{CachedNormal, Clearance, ConvexResult, PairCache, ShapePair};
use crate::base::math::{Pose, Quat, Vec3};
use crate::base::simd::{Lanes, Real, with_lanes};
use crate::collision::narrow::gjk::{Closest, Difference};
use crate::geometry::shape::Convex;

pub(super) fn collide(clipper: &mut Clipper, pair: &mut ShapePair) -> ConvexResult {
    let [a, b] = PlacedConvex::both(pair);
    let from_world = pair.rotation_a.to_unit_f64().inverse();
    let mut difference = Difference::new(clipper.backend, a.convex, b.convex, &Pose::new(pair.offset, Quat::IDENTITY));
    (difference.axes, difference.offset) =
        ((from_world * pair.rotation_b.to_unit_f64()).to_matrix(), from_world.rotate(pair.offset));
    let guess = if let PairCache::Normal(CachedNormal(normal)) = pair.cache { normal } else { Vec3::ZERO };
    // Looking beyond the margin gives a clearance that lasts.
    let horizon = pair.margin + a.size.at_most(b.size);
    let Some(closest) = difference.closest(guess.to_f64(), horizon.into()).map(Closest::to_f32) else {
        return ConvexResult::Apart(Clearance::all_round(horizon));
    };
    pair.cache = PairCache::Normal(CachedNormal(closest.normal));
    around(clipper, &a, &b, &closest, pair.margin)
}

/// The manifold around the nearest points of two shapes, which are given in a's frame.
pub(super) fn around(
    clipper: &mut Clipper,
    a: &PlacedConvex,
    b: &PlacedConvex,
    closest: &Closest,
    margin: f32,
) -> ConvexResult {
    let mut axis = SeparatingAxis::new(a.axes * closest.normal, closest.distance);
    if closest.distance > margin {
        return axis.apart();
    }
    let witnesses = [a.place(closest.point_a), a.place(closest.point_b)];
    clipper.points.clear();
    if !matches!(a.convex, Convex::Point { .. }) && !matches!(b.convex, Convex::Point { .. }) {
        let flat = with_lanes!(clipper.backend, F => prefer_faces::<F>(clipper, [a, b], witnesses, axis));
        axis.faces = flat.faces;
        // A face that finds nothing so deep is not where the shapes meet.
        if clipper.clip(a, b, &flat, margin) <= closest.distance + a.tolerance(b) {
            axis = flat;
        } else if flat.normal != axis.normal {
            clipper.clip(a, b, &axis, margin);
        }
    }
    clipper.ensure(witnesses[0], closest.distance, a.tolerance(b));
    clipper.outcome(&axis)
}

/// `axis` with the faces at the witnesses, and with the normal of one of them if that parts the shapes as well.
#[inline(always)]
fn prefer_faces<F: Lanes>(
    clipper: &mut Clipper,
    shapes: [&PlacedConvex; 2],
    witnesses: [Vec3; 2],
    mut axis: SeparatingAxis,
) -> SeparatingAxis {
    /// The cosine beyond which a face is not worth measuring.
    const NEARLY_FACING: f32 = 0.95;
    let (found, [a, b]) = (axis, shapes);
    for (i, sign) in [1.0, -1.0].into_iter().enumerate() {
        let (shape, direction) = (shapes[i], found.normal * sign);
        if let Convex::Hull(hull) = shape.convex {
            let point = shape.local(witnesses[i] - shape.origin);
            axis.faces[i] = Some(face_at::<F>(hull, point, shape.local(direction), shape.tolerance));
        }
        clipper.features[i].load::<F>(shape, direction, axis.faces[i].unwrap_or(0), witnesses[i]);
        let normal = clipper.features[i].normal * sign;
        if normal.dot(found.normal) > NEARLY_FACING && a.separation::<F>(b, normal) >= found.separation - a.tolerance(b)
        {
            axis.normal = normal;
        }
    }
    axis
}
