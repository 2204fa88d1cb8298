//! Many shapes as one.

use super::mass::Solid;
use super::summary::ShapeSummary;
use super::{Geometry, Shape, check_points, try_collect};
use crate::base::error::{Error, ErrorKind, Result, check};
use crate::base::math::{Aabb, Mat3, Quat, Transform, Vec3};
use crate::base::simd::{Lanes, Real, StandardFloats};
use crate::geometry::tree::{PackedTree, TreeSource};

/// Axes whose cosine is less than this are still at right angles: a rotation made from degrees is no more exact.
const SHEAR_COSINE: f32 = 1e-4;

pub(crate) struct Compound {
    /// In the user's order. None is a compound or a plane.
    pub children: Vec<CompoundChild>,
    /// Over the children. [`Compound::child_index`] tells which one a leaf is.
    pub tree: PackedTree,
    order: Vec<u32>,
}

#[derive(Clone)]
pub(crate) struct CompoundChild {
    pub shape: Shape,
    pub transform: Transform,
}

impl Shape {
    /// The most children of a compound, counting those of nested compounds. Nesting itself has no limit.
    pub const MAX_CHILDREN: usize = 1 << 20;

    /// Shapes of any kind but the plane, each in its place. A nested compound is replaced by its children, in order.
    pub fn compound(children: &[(Shape, Transform)]) -> Result<Self> {
        let _floats = StandardFloats::enter();
        let count = children.iter().map(|(shape, _)| shape.children().len().max(1)).sum();
        if check::count("the number of children", count, Self::MAX_CHILDREN)? == 0 {
            return Err(Error::invalid("children is empty; a compound needs at least one"));
        }
        let mut flat = Vec::new();
        flat.try_reserve_exact(count)?;
        for (index, (shape, transform)) in children.iter().enumerate() {
            flatten(shape, *transform, &mut flat).map_err(|error| error.at("children", index))?;
        }
        Compound::build(flat, &mut PackedTree::build)
    }

    /// The children of a compound, each with its place. Any other shape has none.
    pub fn children(&self) -> impl ExactSizeIterator<Item = (&Shape, &Transform)> {
        let children = if let Geometry::Compound(compound) = self.geometry() { &compound.children[..] } else { &[] };
        children.iter().map(|child| (&child.shape, &child.transform))
    }

    /// One of [`Shape::children`].
    pub fn child(&self, index: usize) -> Option<(&Shape, &Transform)> {
        let Geometry::Compound(compound) = self.geometry() else { return None };
        compound.children.get(index).map(|child| (&child.shape, &child.transform))
    }
}

fn flatten(shape: &Shape, transform: Transform, flat: &mut Vec<CompoundChild>) -> Result<()> {
    let transform = check::transform("transform", transform)?;
    match shape.geometry() {
        Geometry::Plane => {
            return Err(Error::new(ErrorKind::Unsupported, "a plane cannot be a child, as it has no end"));
        }
        Geometry::Compound(_) => {
            shape.children().try_for_each(|(shape, inner)| flatten(shape, transform * *inner, flat))?;
        }
        _ => {
            let child = CompoundChild { shape: shape.clone(), transform };
            child.check()?;
            flat.push(child);
        }
    }
    Ok(())
}

impl Compound {
    pub(super) fn build(children: Vec<CompoundChild>, tree_over: TreeSource) -> Result<Shape> {
        let (tree, order) = tree_over(&try_collect(children.iter().map(CompoundChild::bounds))?, 1)?;
        Ok(Shape::new(Geometry::Compound(Self { children, tree, order })))
    }

    pub(super) fn put_tree(&self, bytes: &mut Vec<u8>) {
        self.tree.put_with_order(&self.order, bytes);
    }

    #[inline(always)]
    pub fn child_index(&self, leaf: u32) -> u32 {
        self.order[leaf as usize]
    }

    /// Visits each child whose bounds overlap `bounds`, with its index.
    #[inline(always)]
    pub fn for_each_child<F: Lanes>(&self, bounds: &Aabb, mut visit: impl FnMut(u32, &CompoundChild)) {
        self.tree.overlap::<F>(
            bounds,
            #[inline(always)]
            |leaf| {
                let index = self.child_index(leaf);
                visit(index, &self.children[index as usize]);
                true
            },
        );
    }

    pub(super) fn check_dynamic(&self) -> Result<()> {
        let check = |(index, child): (usize, &CompoundChild)| {
            child.shape.check_dynamic().map_err(|error| error.at("children", index))
        };
        self.children.iter().enumerate().try_for_each(check)
    }

    pub(super) fn scaled(&self, scale: Vec3) -> Result<Shape> {
        let scaled =
            |(index, child): (usize, &CompoundChild)| child.scaled(scale).map_err(|error| error.at("children", index));
        Self::build(self.children.iter().enumerate().map(scaled).collect::<Result<_>>()?, &mut PackedTree::build)
    }

    pub(super) fn summary(&self) -> ShapeSummary {
        let (bounds, children) = (self.tree.bounds(), self.children.iter());
        let solids = children.clone().map(|child| child.shape.0.summary.solid.transformed(&child.transform));
        let boxed = ShapeSummary::boxed(bounds, Solid::joined(bounds.center(), solids));
        let reaches = children.clone().map(|child| child.transform.translation.length() + child.shape.outer_radius());
        ShapeSummary {
            outer_radius: reaches.fold(0.0, f32::at_least).at_most(boxed.outer_radius),
            inner_radius: children.map(|child| child.shape.inner_radius()).fold(f32::INFINITY, f32::at_most),
            ..boxed
        }
    }
}

impl CompoundChild {
    pub(super) fn check(&self) -> Result<()> {
        check::transform("transform", self.transform)?;
        let bounds = self.bounds();
        check_points("bounds", &[bounds.min, bounds.max])
    }

    fn bounds(&self) -> Aabb {
        if let Some(hull) = self.shape.as_hull() {
            return Aabb::enclosing(hull.vertices.iter().map(|&vertex| self.transform.apply(vertex)));
        }
        let (center, half_extents, radius) = self.shape.rounded_box();
        Aabb::around(center, half_extents).transformed(&self.transform).inflated(radius)
    }

    /// This child when its parent is scaled.
    fn scaled(&self, scale: Vec3) -> Result<Self> {
        let (translation, rotation) = (self.transform.translation.scaled(scale), self.transform.rotation);
        let turn = rotation.to_matrix();
        let map = Mat3 { x: turn.x.scaled(scale), y: turn.y.scaled(scale), z: turn.z.scaled(scale) };
        let [x, y, z] = [map.x, map.y, map.z].map(Vec3::normalized);
        if Vec3::new(x.dot(y), y.dot(z), z.dot(x)).abs().greatest() <= SHEAR_COSINE {
            let mirror = 1f32.copysign(x.cross(y).dot(z));
            let shape = self.shape.scaled(Vec3::new(map.x.length() * mirror, map.y.length(), map.z.length()))?;
            return Ok(Self { shape, transform: Transform::new(translation, Quat::onto_axes(y, z)) });
        }
        match self.shape.as_hull() {
            Some(hull) => Ok(Self { shape: hull.mapped(map)?, transform: Transform::at(translation) }),
            None => Err(Error::new(
                ErrorKind::Unsupported,
                format!(
                    "scale is {:?}; it would shear this turned child, which only a box or hull allows",
                    scale.to_array()
                ),
            )),
        }
    }
}
