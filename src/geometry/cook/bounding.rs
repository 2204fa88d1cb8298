//! The primitive that fits a shape best.

use super::source;
use crate::base::error::{Error, Result};
use crate::base::math::{Aabb, Quat, Transform, Vec3};
use crate::base::simd::{Real, StandardFloats};
use crate::geometry::shape::{MIN_SIZE, Polytope, Shape, ShapeKind, area_vector};

/// A turned box must be smaller by this factor to be chosen over one along the shape's own axes.
const WORTH_TURNING: f32 = 0.98;
/// Of the hull's triangles, so many of the largest are tried as the side of a box.
const TRIED_SIDES: usize = 64;
/// Each step of the search for a centre; the radius ends within about 0.1% of the least.
const CENTER_STEPS: usize = 1000;

const PRIMITIVES: [ShapeKind; 4] = [ShapeKind::Cuboid, ShapeKind::Sphere, ShapeKind::Capsule, ShapeKind::Cylinder];

impl Shape {
    /// A sphere, capsule, cuboid or cylinder that holds this shape, or with `None`, the smallest of them.
    ///
    /// Unless it is centred and unturned, it comes as the only child of a compound, so that it can take this shape's
    /// place.
    pub fn bounding_primitive(&self, kind: Option<ShapeKind>) -> Result<Self> {
        let _floats = StandardFloats::enter();
        if kind.is_some_and(|kind| !PRIMITIVES.contains(&kind)) {
            return Err(Error::argument("kind", kind.unwrap_or(self.kind()), "a sphere, capsule, box or cylinder"));
        }
        if PRIMITIVES.contains(&self.kind()) && kind.is_none_or(|kind| kind == self.kind()) {
            return Ok(self.clone());
        }
        let (points, _) = source(self)?;
        let frame = tightest_frame(&points);
        let is_wanted = |other: &ShapeKind| kind.is_none_or(|kind| kind == *other);
        let mut fits = Vec::new();
        for kind in PRIMITIVES.into_iter().filter(is_wanted) {
            let axes = if matches!(kind, ShapeKind::Capsule | ShapeKind::Cylinder) {
                &[Vec3::Y, Vec3::X, Vec3::Z][..]
            } else {
                &[Vec3::Y]
            };
            for &axis in axes {
                let rotation =
                    if kind == ShapeKind::Sphere { Quat::IDENTITY } else { frame * Quat::between(Vec3::Y, axis) };
                let (shape, center) =
                    fit(kind, &points.iter().map(|&point| rotation.unrotate(point)).collect::<Vec<_>>())?;
                fits.push((shape, Transform::new(rotation.rotate(center), rotation)));
            }
        }
        let best = fits.into_iter().min_by(|a, b| a.0.volume().total_cmp(&b.0.volume())).expect("some kind is wanted");
        if best.1 == Transform::IDENTITY { Ok(best.0) } else { Self::compound(&[best]) }
    }
}

/// The axes of a small box around the points: their own, or those with a side and an edge of their hull.
pub(super) fn tightest_frame(points: &[Vec3]) -> Quat {
    let Ok(hull) = Polytope::around(points, Shape::MAX_HULL_VERTICES) else { return Quat::IDENTITY };
    let volume = |frame: Quat| {
        let half = Aabb::enclosing(hull.vertices.iter().map(|&vertex| frame.unrotate(vertex))).half_extents();
        half.x * half.y * half.z
    };
    let mut sides: Vec<_> =
        (0..hull.triangles.len()).map(|side| (area_vector(hull.corners(side).map(Vec3::to_f64)), side)).collect();
    sides.sort_by(|a, b| b.0.length_squared().total_cmp(&a.0.length_squared()));
    sides.truncate(TRIED_SIDES);
    let mut best = (WORTH_TURNING * volume(Quat::IDENTITY), Quat::IDENTITY);
    for (area, side) in sides {
        let (up, [a, b, c]) = (area.normalized().to_f32(), hull.corners(side));
        for edge in [b - a, c - b, a - c] {
            let frame = Quat::onto_axes(up, edge.cross(up).normalized());
            best = Some((volume(frame), frame)).filter(|tried| tried.0 < best.0).unwrap_or(best);
        }
    }
    best.1
}

/// An unturned primitive around the points, and its centre.
fn fit(kind: ShapeKind, points: &[Vec3]) -> Result<(Shape, Vec3)> {
    let bounds = Aabb::enclosing(points.iter().copied());
    let (middle, half) = (bounds.center(), bounds.half_extents().max(Vec3::splat(MIN_SIZE)));
    if kind == ShapeKind::Cuboid {
        return Ok((Shape::cuboid(half)?, middle));
    }
    let measured_axes = if kind == ShapeKind::Sphere { Vec3::ONE } else { Vec3::X + Vec3::Z };
    let (center, radius) = enclosing_ball(points, middle, measured_axes);
    Ok(match kind {
        ShapeKind::Sphere => (Shape::sphere(radius)?, center),
        ShapeKind::Cylinder => (Shape::cylinder(radius, half.y)?, center),
        _ => {
            let (mut bottom, mut top) = (f32::INFINITY, f32::NEG_INFINITY);
            for &point in points {
                let cap =
                    (radius * radius - (point - center).scaled(measured_axes).length_squared()).at_least(0.0).sqrt();
                (bottom, top) = (bottom.at_most(point.y + cap), top.at_least(point.y - cap));
            }
            (Shape::capsule(radius, ((top - bottom) / 2.0).at_least(0.0))?, Vec3 { y: (top + bottom) / 2.0, ..center })
        }
    })
}

/// Steps ever less far toward the farthest point (Bădoiu and Clarkson, 2003), along the axes that are measured.
fn enclosing_ball(points: &[Vec3], start: Vec3, measured_axes: Vec3) -> (Vec3, f32) {
    let farthest = |points: &[Vec3], center: Vec3| {
        let offsets = points.iter().map(|&point| (point - center).scaled(measured_axes));
        offsets.fold(
            Vec3::ZERO,
            |best, offset| if offset.length_squared() > best.length_squared() { offset } else { best },
        )
    };
    let hull = Polytope::around(points, Shape::MAX_HULL_VERTICES);
    let extremes = hull.as_ref().map_or(points, |hull| &hull.vertices);
    let (mut center, mut best) = (start, (f32::INFINITY, start));
    for step in 0..CENTER_STEPS {
        let offset = farthest(extremes, center);
        best = if offset.length() < best.0 { (offset.length(), center) } else { best };
        center += offset / (step + 2) as f32;
    }
    (best.1, farthest(points, best.1).length().at_least(MIN_SIZE))
}
