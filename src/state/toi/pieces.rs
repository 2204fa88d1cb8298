//! Breaks shapes into the pieces that are swept against each other.

use crate::base::math::{Aabb, Transform, Vec3};
use crate::base::simd::{Backend, Real, set_bits, with_lanes};
use crate::geometry::shape::{Convex, Geometry, Shape, Surface};
use crate::geometry::tree::Cast;

#[derive(Clone, Copy)]
pub(crate) enum Form<'a> {
    Convex(Convex<'a>),
    /// A distance field, which has no convex parts.
    Field,
}

#[derive(Clone, Copy)]
pub(crate) struct SweptPiece<'a> {
    pub form: Form<'a>,
    /// The shape that it is, or is a part of.
    pub shape: &'a Shape,
    /// Its place relative to its body's centre of mass.
    pub frame: Transform,
}

/// A ball that moves in a line, and holds everything that a piece could meet.
#[derive(Clone, Copy)]
pub(crate) struct Corridor {
    pub start: Vec3,
    pub end: Vec3,
    pub radius: f32,
    /// If false, `start` is not where the mover's own centre is, so it does not tell which side of a triangle that is
    /// on.
    pub tells_side: bool,
}

impl Corridor {
    pub const EVERYWHERE: Self = Self { start: Vec3::ZERO, end: Vec3::ZERO, radius: 1e10, tells_side: false };

    fn seen_from(&self, frame: &Transform) -> Self {
        Self { start: frame.unapply(self.start), end: frame.unapply(self.end), ..*self }
    }

    fn bounds(&self) -> Aabb {
        Aabb::enclosing([self.start, self.end]).inflated(self.radius)
    }
}

/// Visits the pieces of a shape at `frame` that may lie in the corridor, which is in the outer frame.
pub(crate) fn for_each_piece<'a>(
    backend: Backend,
    shape: &'a Shape,
    frame: Transform,
    corridor: &Corridor,
    visit: &mut dyn FnMut(SweptPiece<'a>),
) {
    if let Some(convex) = shape.as_convex() {
        return visit(SweptPiece { form: Form::Convex(convex), shape, frame });
    }
    let local = corridor.seen_from(&frame);
    if let Some(surface) = shape.as_surface() {
        return for_each_triangle(backend, surface, &local, &mut |corners| {
            visit(SweptPiece { form: Form::Convex(Convex::Triangle(corners)), shape, frame });
        });
    }
    match shape.geometry() {
        Geometry::Compound(compound) => {
            let mut children = smallvec::SmallVec::<[u32; 64]>::new();
            with_lanes!(backend, F => compound.tree.overlap::<F>(&local.bounds(), |leaf| {
                children.push(compound.child_index(leaf));
                true
            }));
            for child in children.into_iter().map(|index| &compound.children[index as usize]) {
                for_each_piece(backend, &child.shape, frame * child.transform, corridor, visit);
            }
        }
        Geometry::Plane => {
            // A slab as wide as the corridor stands in for it, and keeps the numbers small.
            let (center, size) = (local.bounds().center(), 2.0 * local.bounds().half_extents().greatest());
            let under = Transform::at(Vec3::new(center.x, -size, center.z));
            visit(SweptPiece { form: Form::Convex(Convex::Cuboid(Vec3::splat(size))), shape, frame: frame * under });
        }
        _ => visit(SweptPiece { form: Form::Field, shape, frame }),
    }
}

fn for_each_triangle(backend: Backend, surface: Surface, corridor: &Corridor, visit: &mut dyn FnMut([Vec3; 3])) {
    let Corridor { start, end, radius, tells_side } = *corridor;
    let mut visit_leaf = |leaf: u32| {
        for lane in set_bits(surface.leaf_lanes(leaf)) {
            let triangle = surface.triangle(leaf, lane);
            let [from, to] = [start, end].map(|point| triangle.normal().dot(point - triangle.vertices[0]));
            let is_behind = tells_side && from < 0.0 && !surface.two_sided();
            if !is_behind
                && from.at_most(to) <= radius
                && from.at_least(to) >= -radius
                && triangle.bounds().overlaps(&corridor.bounds())
            {
                visit(triangle.vertices);
            }
        }
    };
    let (cast, visit_leaf): (_, &mut dyn FnMut(u32)) =
        (Cast { origin: start, direction: end - start, half_extents: Vec3::splat(radius) }, &mut visit_leaf);
    with_lanes!(backend, F => surface.cast::<F>(&cast, 1.0, |leaf, limit| {
        visit_leaf(leaf);
        limit
    }));
}
