//! A convex shape over a plane, or over what is the same to it: the middle of a much larger box, or a vast sphere.
//!
//! The plane is found in doubles, so the result is as exact on a floor of 10 km as on one of 10 m.

use super::clip::{Clipper, SeparatingAxis};
use super::placed::PlacedConvex;
use super::{Clearance, ConvexResult, Manifold, ManifoldPoint, ShapePair};
use crate::base::math::{Plane, Vec3};
use crate::base::simd::{LANES, Lanes, Mask, Real, set_bits, with_lanes};
use crate::geometry::shape::{Convex, Geometry, Hull};

/// A box that is smaller than this many times the other shape seldom has it all over one face.
pub(super) const MUCH_LARGER: f32 = 4.0;
/// A sphere of this many times the other shape's radius curves away under it by less than the tolerance.
const FLAT_SPHERE: f32 = 500.0;

/// The plane that b presents to a, from a's origin, if a can touch nothing else of it.
#[inline(always)]
pub(super) fn under(pair: &ShapePair) -> Option<Plane> {
    let is_floor = pair.b.outer_radius() > MUCH_LARGER * pair.a.outer_radius();
    match *pair.b.geometry() {
        Geometry::Cuboid { half_extents } if is_floor => face_under(pair, half_extents),
        Geometry::Sphere { radius } if radius > FLAT_SPHERE * pair.a.outer_radius() => {
            let normal = (-pair.offset.to_f32()).try_normalized()?;
            Some(Plane { normal, offset: (f64::from(radius) - pair.offset.length()) as f32 })
        }
        Geometry::Plane => Some(plane_of_b(pair)),
        _ => None,
    }
}

fn plane_of_b(pair: &ShapePair) -> Plane {
    let normal = pair.rotation_b.to_unit_f64().to_matrix().y;
    Plane { normal: normal.to_f32(), offset: normal.dot(pair.offset) as f32 }
}

fn face_under(pair: &ShapePair, half: Vec3) -> Option<Plane> {
    let axes = pair.rotation_b.to_unit_f64().to_matrix();
    let local = axes.transposed() * -pair.offset;
    let beyond = (local.abs() - half.to_f64()).to_f32();
    let (axis, reach) = (beyond.greatest_axis(), pair.a.outer_radius());
    let height = beyond[axis];
    // Every other way out is longer than the way through this face, the opposite one too.
    let is_surrounded = beyond[(axis + 1) % 3].at_least(beyond[(axis + 2) % 3]) < height.at_most(0.0) - reach;
    let is_on_this_side = height + half[axis] > pair.a.centroid().length();
    let normal = [axes.x, axes.y, axes.z][axis].to_f32() * 1f32.copysign(local[axis] as f32);
    (is_surrounded && is_on_this_side).then_some(Plane { normal, offset: -height })
}

/// The pair's `a` must be convex.
pub(super) fn collide(clipper: &mut Clipper, pair: &ShapePair, ground: &Plane) -> ConvexResult {
    let normal = -ground.normal;
    if let Geometry::Sphere { radius } = *pair.a.geometry() {
        let point = ManifoldPoint { point: normal * radius, separation: -ground.offset - radius, id: 0 };
        return match point.separation <= pair.margin {
            true => ConvexResult::Touching(Manifold::single(normal, point), point.separation),
            false => ConvexResult::Apart(Clearance::along(normal, point.separation)),
        };
    }
    let a = PlacedConvex::new(pair.a, pair.rotation_a, Vec3::ZERO);
    clipper.points.clear();
    let least = with_lanes!(clipper.backend, F => match a.convex {
        Convex::Hull(hull) => low_vertices::<F>(&mut clipper.points, &a, hull, ground, pair.margin),
        _ => low_corners::<F>(clipper, &a, ground, pair.margin),
    });
    clipper.outcome(&SeparatingAxis::new(normal, least))
}

/// Finds the vertices within `margin` of the ground, and returns the least height.
#[inline(always)]
fn low_vertices<F: Lanes>(
    points: &mut Vec<ManifoldPoint>,
    a: &PlacedConvex,
    hull: &Hull,
    ground: &Plane,
    margin: f32,
) -> f32 {
    let (up, mut least) = (Vec3::<F>::broadcast(a.local(ground.normal)), F::splat(f32::INFINITY));
    for (block, vertices) in hull.vertex_blocks.iter().enumerate() {
        let height = vertices.load::<F>().dot(up) - F::splat(ground.offset);
        least = least.at_most(height);
        for lane in set_bits(height.is_le(F::splat(margin)).bits()) {
            let id = block * LANES + lane;
            if let Some(&vertex) = hull.vertices.get(id) {
                points.push(ManifoldPoint {
                    point: a.place(vertex),
                    separation: height.store().0[lane],
                    id: id as u32,
                });
            }
        }
    }
    least.least()
}

/// As [`low_vertices`], for the corners of the feature that faces the ground.
#[inline(always)]
fn low_corners<F: Lanes>(clipper: &mut Clipper, a: &PlacedConvex, ground: &Plane, margin: f32) -> f32 {
    let (feature, mut least) = (&mut clipper.features[0], f32::INFINITY);
    feature.load::<F>(a, -ground.normal, 0, a.origin);
    for i in 0..feature.count {
        let point = feature.corner(i) - ground.normal * a.convex.radius();
        let separation = ground.height(point);
        least = least.at_most(separation);
        if separation <= margin {
            clipper.points.push(ManifoldPoint { point, separation, id: feature.ids[i].into() });
        }
    }
    least
}
