//! A convex shape at its place in a pair's frame.

use super::ShapePair;
use crate::base::math::{Mat3, Quat, Vec3};
use crate::base::simd::{Lanes, Real};
use crate::collision::narrow::greatest::Greatest;
use crate::geometry::kernel::support::hull_support;
use crate::geometry::shape::{Convex, Hull, Shape};

/// Relative to a shape's grain. An axis that parts two shapes better by less than this is no better, so a face keeps
/// its place against rounding and slight tilts.
pub(super) const TOLERANCE: f32 = 1e-3;

/// In inner radii: a longer shape is judged as finely as one of this length, or its own thickness would be lost.
pub(super) const MOST_GRAIN: f32 = 32.0;

#[derive(Clone, Copy)]
pub(super) struct PlacedConvex<'a> {
    pub convex: Convex<'a>,
    pub axes: Mat3,
    pub origin: Vec3,
    /// Half the longest side of the shape's own bounds.
    pub size: f32,
    /// See [`TOLERANCE`].
    pub tolerance: f32,
}

impl<'a> PlacedConvex<'a> {
    /// `shape` must be convex.
    #[inline(always)]
    pub fn new(shape: &'a Shape, rotation: Quat, origin: Vec3) -> Self {
        let convex = shape.as_convex().expect("only convex shapes are routed here");
        Self {
            convex,
            axes: rotation.to_matrix(),
            origin,
            size: size_of(shape),
            tolerance: TOLERANCE * grain_of(shape),
        }
    }

    #[inline(always)]
    pub fn both(pair: &ShapePair<'a>) -> [Self; 2] {
        [Self::new(pair.a, pair.rotation_a, Vec3::ZERO), Self::new(pair.b, pair.rotation_b, pair.offset.to_f32())]
    }

    /// The length by which axes between this shape and `other` may differ and still be as good.
    #[inline(always)]
    pub fn tolerance(&self, other: &Self) -> f32 {
        self.tolerance.at_most(other.tolerance)
    }

    /// Takes a point from the shape's frame to the pair's.
    #[inline(always)]
    pub fn place(&self, point: Vec3) -> Vec3 {
        self.origin + self.axes * point
    }

    /// Takes a direction from the pair's frame to the shape's.
    #[inline(always)]
    pub fn local(&self, direction: Vec3) -> Vec3 {
        self.axes.transposed() * direction
    }

    /// The farthest point of the core along `direction`.
    #[inline(always)]
    pub fn core_support<F: Lanes>(&self, direction: Vec3) -> Vec3 {
        self.place(self.convex.core_support::<F>(self.local(direction)))
    }

    /// The face of a hull that looks along `direction`, unless it is `known`, and those nearly flush with it. Any other
    /// shape has one feature there.
    #[inline(always)]
    pub fn faces_toward<F: Lanes>(&self, direction: Vec3, known: Option<usize>) -> &'a [u16] {
        match (self.convex, known) {
            (Convex::Hull(hull), Some(face)) => hull.faces_like(face),
            (Convex::Hull(hull), None) => {
                hull.faces_like(face_toward::<F>(hull, self.local(direction), self.tolerance))
            }
            _ => &[0],
        }
    }

    /// The gap from this shape to `other` along a unit vector.
    #[inline(always)]
    pub fn separation<F: Lanes>(&self, other: &Self, normal: Vec3) -> f32 {
        let between_cores = other.core_support::<F>(-normal) - self.core_support::<F>(normal);
        between_cores.dot(normal) - self.convex.radius() - other.convex.radius()
    }
}

#[inline(always)]
pub(super) fn size_of(shape: &Shape) -> f32 {
    shape.bounds().half_extents().greatest()
}

/// The length that a shape's tolerances follow.
#[inline(always)]
pub(super) fn grain_of(shape: &Shape) -> f32 {
    let size = size_of(shape);
    if shape.inner_radius() > 0.0 { size.at_most(MOST_GRAIN * shape.inner_radius()) } else { size }
}

/// The point of a shape's core that lies farthest along each direction, in its own frame.
#[inline(always)]
pub(super) fn farthest<F: Lanes>(convex: &Convex, direction: Vec3<F>) -> Vec3<F> {
    let vertices = match *convex {
        Convex::Point { .. } => return Vec3::zero(),
        Convex::Segment { half_height, .. } => return Vec3::broadcast(Vec3::Y * half_height).copysign(direction),
        Convex::Cuboid(half) => return Vec3::broadcast(half).copysign(direction),
        Convex::Cylinder { radius, half_height } => {
            let rim = Vec3 { y: F::zero(), ..direction }.normalized() * F::splat(radius);
            return Vec3 { y: F::splat(half_height).copysign(direction.y), ..rim };
        }
        Convex::Hull(hull) => &hull.vertices[..],
        Convex::Triangle(ref vertices) => &vertices[..],
    };
    let (mut best, mut greatest) = (Vec3::zero(), F::splat(f32::NEG_INFINITY));
    for &vertex in vertices {
        let (vertex, reach) = (Vec3::broadcast(vertex), direction.dot(Vec3::broadcast(vertex)));
        (best, greatest) = (Vec3::select(reach.is_gt(greatest), vertex, best), greatest.at_least(reach));
    }
    best
}

/// How far a shape reaches along a unit vector in its own frame.
#[inline(always)]
pub(super) fn reach<T: Real>(convex: &Convex, direction: Vec3<T>) -> T {
    let vertices = match convex {
        Convex::Point { radius } => return T::splat(*radius),
        Convex::Segment { half_height, radius } => {
            return direction.y.abs() * T::splat(*half_height) + T::splat(*radius);
        }
        Convex::Cuboid(half) => return direction.abs().dot(Vec3::broadcast(*half)),
        Convex::Cylinder { radius, half_height } => {
            let outward = (direction.x * direction.x + direction.z * direction.z).sqrt();
            return direction.y.abs() * T::splat(*half_height) + outward * T::splat(*radius);
        }
        Convex::Hull(hull) => &hull.vertices[..],
        Convex::Triangle(vertices) => &vertices[..],
    };
    let mut farthest = T::splat(f32::NEG_INFINITY);
    for &vertex in vertices {
        farthest = farthest.at_least(direction.dot(Vec3::broadcast(vertex)));
    }
    farthest
}

/// Of the faces that pass within `tolerance` of `point`, the one that looks most along `direction`.
#[inline(always)]
pub(super) fn face_at<F: Lanes>(hull: &Hull, point: Vec3, direction: Vec3, tolerance: f32) -> usize {
    let (point, direction) = (Vec3::<F>::broadcast(point), Vec3::broadcast(direction));
    let mut best = Greatest::<F>::new();
    for (i, block) in hull.plane_blocks.iter().enumerate() {
        let normal = block.normal.load::<F>();
        let depth = block.offset.load::<F>() - normal.dot(point);
        best.offer_where(i, normal.dot(direction), depth.is_le(F::splat(tolerance)));
    }
    best.get().1.min(hull.planes.len() - 1)
}

/// Of the faces around the farthest vertex along `direction`, the one that looks most along it.
#[inline(always)]
pub(super) fn face_toward<F: Lanes>(hull: &Hull, direction: Vec3, tolerance: f32) -> usize {
    face_at::<F>(hull, hull.vertices[hull_support::<F>(&hull.vertex_blocks, direction)], direction, tolerance)
}

/// Of the two faces at an edge, the one that looks more along `direction`.
#[inline(always)]
pub(super) fn face_beside(hull: &Hull, edge: usize, direction: Vec3) -> usize {
    let [first, second] = hull.edges[edge].faces.map(usize::from);
    if (hull.planes[first].normal - hull.planes[second].normal).dot(direction) >= 0.0 { first } else { second }
}
