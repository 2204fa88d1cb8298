//! Casts, overlaps and distances of a convex shape, the query shape, against a shape of any kind.
//!
//! The query shape is carried into the shape's frame in doubles, so accuracy depends neither on where the two are nor
//! on how large the shape is. Lanes, in floats, only choose which parts get the exact test.

mod convex;
mod culler;
mod face;
mod field;
mod mesh_ray;
pub(crate) mod packet;
mod pair;
mod ray;
mod surface;
#[cfg(test)]
mod tests;
mod walk;

use super::gjk::{Closest, Difference};
use crate::base::id::NONE;
use crate::base::math::{Aabb, Pose, Position, Quat, Vec3};
use crate::base::simd::{Backend, Real};
use crate::geometry::kernel::refit::rounded_box_bounds;
use crate::geometry::shape::{Compound, Convex, Geometry, Shape};
pub(crate) use mesh_ray::MeshRay;
pub(crate) use pair::{overlaps, separation};
pub(crate) use walk::{HasLeaves, tree_limit};

/// In metres: shapes that overlap by less only touch. It covers the rounding of a pose that a cast has given.
const TOUCH_DEPTH: f64 = 5e-5;
/// For small shapes, that depth is at most this share of their thickness.
const TOUCH_SHARE: f64 = 5e-3;
/// The sine below which a motion runs along a surface: a direction in floats is no better than a tenth of this.
const PARALLEL: f64 = 4e-6;
/// In metres: parts met within this of each other are met together, as two triangles are at their edge.
const TIE: f64 = 1e-5;

/// The limit that ends a search.
pub(crate) const STOP: f64 = f64::NEG_INFINITY;

/// Is given each touch within the limit, and returns the limit from then on.
pub(crate) type TouchVisitor<'v> = dyn FnMut(&QueryTouch) -> f64 + 'v;

/// What a query shape asks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum QueryGoal {
    /// How far it moves along its direction before it hits.
    Cast,
    /// Which parts it touches. The answers have no geometry.
    Overlap,
    /// How far it is from each part, or how deep in it.
    Distance,
}

#[derive(Clone, Copy)]
pub(crate) struct ShapeQuery<'a> {
    pub backend: Backend,
    pub goal: QueryGoal,
    pub convex: Convex<'a>,
    /// A box around the core, in the query shape's own frame.
    pub center: Vec3,
    pub half_extents: Vec3,
    /// No point of the query shape is farther than this from the centre of that box.
    pub outer_radius: f32,
    pub pose: Pose,
    /// Of unit length for a cast, and otherwise zero.
    pub direction: Position,
    /// If not, it passes through a one-sided triangle that its centre starts behind.
    pub back_faces: bool,
}

/// Where a query shape meets one part of a shape.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct QueryTouch {
    /// How far a cast moved, or how wide the gap is. If the query shape starts inside, it is minus the depth.
    pub distance: f64,
    /// On the shape.
    pub point: Position,
    /// Out of the shape: the way to move the query shape to part them.
    pub normal: Vec3,
    /// That of a face which holds the point.
    pub face_normal: Vec3,
    /// In a compound, or `NONE`.
    pub child: u32,
    /// The user's index, or `NONE`.
    pub triangle: u32,
    /// The weights of the triangle's second and third vertex.
    pub barycentric: [f32; 2],
    pub material: u16,
}

impl QueryTouch {
    /// The answer to [`QueryGoal::Overlap`].
    pub const OVERLAP: Self = Self::new(0.0, Position::ORIGIN, Vec3::ZERO);

    #[inline(always)]
    const fn new(distance: f64, point: Position, normal: Vec3) -> Self {
        let face_normal = normal;
        Self { distance, point, normal, face_normal, child: NONE, triangle: NONE, barycentric: [0.0; 2], material: 0 }
    }

    #[inline(always)]
    fn nearest(closest: &Closest<f64>) -> Self {
        Self::new(closest.distance, closest.point_a, closest.normal.to_f32())
    }

    /// An order that does not depend on which was found first.
    #[inline(always)]
    fn comes_before(&self, other: &Self) -> bool {
        (self.distance, self.child, self.triangle) < (other.distance, other.child, other.triangle)
    }

    /// Takes it out of the frame `pose`.
    #[inline(always)]
    pub fn placed(&self, pose: &Pose) -> Self {
        if pose.rotation == Quat::IDENTITY {
            return Self { point: pose.position + self.point, ..*self };
        }
        let point = pose.position + pose.rotation.to_unit_f64().rotate(self.point);
        let (normal, face_normal) = (pose.rotation.rotate(self.normal), pose.rotation.rotate(self.face_normal));
        Self { point, normal, face_normal, ..*self }
    }
}

impl<'a> ShapeQuery<'a> {
    /// A ball, or with no radius a point.
    #[inline(always)]
    pub fn ball(backend: Backend, radius: f32) -> Self {
        Self::new(backend, Convex::Point { radius }, Aabb::around(Vec3::ZERO, Vec3::ZERO))
    }

    /// `direction` is of unit length.
    #[inline(always)]
    pub fn ray(backend: Backend, pose: Pose, direction: Position, back_faces: bool) -> Self {
        Self { goal: QueryGoal::Cast, pose, direction, back_faces, ..Self::ball(backend, 0.0) }
    }

    /// A query shape that asks for distances from the origin.
    #[inline(always)]
    pub fn new(backend: Backend, convex: Convex<'a>, core_bounds: Aabb) -> Self {
        let (center, half_extents) = (core_bounds.center(), core_bounds.half_extents());
        let outer_radius = half_extents.length() + convex.radius();
        let (goal, pose, direction) = (QueryGoal::Distance, Pose::IDENTITY, Position::ORIGIN);
        Self { backend, goal, convex, center, half_extents, outer_radius, pose, direction, back_faces: true }
    }

    /// As [`ShapeQuery::new`], for a shape that is convex.
    #[inline]
    pub fn of_shape(backend: Backend, shape: &'a Shape) -> Option<Self> {
        let (center, half_extents, _) = shape.rounded_box();
        Some(Self::new(backend, shape.as_convex()?, Aabb::around(center, half_extents)))
    }

    /// Visits each part of the shape that the query shape meets within `limit`, and returns the last limit.
    #[inline]
    pub fn for_each_touch(&self, shape: &Shape, pose: &Pose, limit: f64, visit: &mut TouchVisitor) -> f64 {
        self.seen_from(pose).visit_parts(shape, limit, &mut |touch| visit(&touch.placed(pose)))
    }

    /// The nearest touch within `limit` that `accept` takes. Where parts tie, it has the one that faces the query shape
    /// best.
    #[inline(always)]
    pub fn first_touch(
        &self,
        shape: &Shape,
        pose: &Pose,
        limit: f64,
        mut accept: impl FnMut(&QueryTouch) -> bool,
    ) -> Option<QueryTouch> {
        if !shape.is_convex() {
            return self.first_of_parts(shape, pose, limit, &mut accept);
        }
        // A ball is the same in any frame, so most misses need no turning.
        self.measured_from(pose.position).approach_to_ball(shape.outer_radius(), limit)?;
        let touch = match self.goal {
            QueryGoal::Overlap => {
                self.overlaps_solid(shape, pose).then_some(QueryTouch { point: pose.position, ..QueryTouch::OVERLAP })
            }
            _ => self.touch_solid(shape, pose, limit),
        };
        touch.filter(|touch| touch.distance <= limit && accept(touch))
    }

    fn first_of_parts(
        &self,
        shape: &Shape,
        pose: &Pose,
        limit: f64,
        accept: &mut dyn FnMut(&QueryTouch) -> bool,
    ) -> Option<QueryTouch> {
        let mut first: Option<QueryTouch> = None;
        let (local, mut reach) = (self.seen_from(pose), limit);
        local.visit_parts(shape, limit, &mut |touch| {
            let touch = touch.placed(pose);
            if first.as_ref().is_none_or(|first| self.prefers(&touch, first)) && accept(&touch) {
                first = Some(touch);
                reach = if self.goal == QueryGoal::Overlap { STOP } else { (touch.distance + TIE).at_most(limit) };
            }
            reach
        });
        first
    }

    /// Given the deepest touch of a shape with many parts, the way out of all of them, if a few pushes find one.
    pub fn way_out(&self, shape: &Shape, pose: &Pose, deepest: QueryTouch) -> QueryTouch {
        const MAX_PUSHES: usize = 16;
        if shape.is_convex() {
            return deepest;
        }
        let mut moved = Self { goal: QueryGoal::Distance, direction: Position::ORIGIN, ..*self };
        let (mut touch, mut way) = (deepest, Position::ORIGIN);
        for pushes in 0..MAX_PUSHES {
            way -= touch.normal.to_f64() * touch.distance;
            moved.pose.position = self.pose.position + way;
            match moved.first_touch(shape, pose, -self.touch_depth(), |_| true) {
                Some(next) => touch = next,
                None if pushes == 0 => break,
                None => return QueryTouch { distance: -way.length(), normal: way.normalized().to_f32(), ..deepest },
            }
        }
        deepest
    }

    /// The box around the query shape where it starts, from its own origin.
    #[inline(always)]
    pub fn bounds(&self) -> Aabb {
        if let Convex::Point { radius } = self.convex {
            return Aabb::around(Vec3::ZERO, Vec3::splat(radius));
        }
        let (min, max) = rounded_box_bounds(self.center, self.half_extents, self.convex.radius(), self.pose.rotation);
        Aabb::new(min, max)
    }

    #[inline(always)]
    pub fn is_ray(&self) -> bool {
        self.goal == QueryGoal::Cast && matches!(self.convex, Convex::Point { radius: 0.0 })
    }

    /// For one that is a ray. Restating what is known lets the compiler drop all that other queries need.
    #[inline(always)]
    pub fn as_ray(&self) -> ShapeQuery<'static> {
        ShapeQuery::ray(self.backend, self.pose, self.direction, self.back_faces)
    }

    fn prefers(&self, touch: &QueryTouch, other: &QueryTouch) -> bool {
        /// In the cosine: faces that differ by less are one surface, on which the nearer touch is the true one.
        const ALIKE: f32 = 1e-3;
        let facing = |touch: &QueryTouch| touch.face_normal.dot(self.toward_query(touch));
        let is_tie = (touch.distance - other.distance).abs() <= TIE && (touch.distance < 0.0) == (other.distance < 0.0);
        match facing(touch) - facing(other) {
            better if is_tie && !self.is_ray() && better.abs() > ALIKE => better > 0.0,
            _ => touch.comes_before(other),
        }
    }

    /// What the face normal should lie along, where several faces hold the point.
    #[inline(always)]
    fn toward_query(&self, touch: &QueryTouch) -> Vec3 {
        if self.goal == QueryGoal::Cast && touch.distance >= 0.0 { -self.direction.to_f32() } else { touch.normal }
    }

    #[inline(always)]
    fn seen_from(&self, frame: &Pose) -> Self {
        let offset = self.pose.position - frame.position;
        if frame.rotation == Quat::IDENTITY {
            return Self { pose: Pose::new(offset, self.pose.rotation), ..*self };
        }
        let inverse = frame.rotation.to_unit_f64().inverse();
        let pose = Pose::new(inverse.rotate(offset), frame.rotation.inverse() * self.pose.rotation);
        Self { pose, direction: inverse.rotate(self.direction), ..*self }
    }

    /// [`ShapeQuery::for_each_touch`] in the shape's frame.
    fn visit_parts(&self, shape: &Shape, limit: f64, visit: &mut TouchVisitor) -> f64 {
        let touch = if shape.is_convex() {
            self.first_touch(shape, &Pose::IDENTITY, limit, |_| true)
        } else if let Some(surface) = shape.as_surface() {
            return self.visit_triangles(shape, surface, limit, visit);
        } else {
            match shape.geometry() {
                Geometry::Compound(compound) => return self.visit_children(compound, limit, visit),
                Geometry::Field(field) => self.touch_field(shape, field, limit),
                _ => self.touch_plane(limit),
            }
        };
        match &touch {
            Some(touch) if touch.distance <= limit => visit(touch),
            _ => limit,
        }
    }

    fn visit_children(&self, compound: &Compound, limit: f64, visit: &mut TouchVisitor) -> f64 {
        self.walk(HasLeaves::Tree(&compound.tree), limit, &mut |leaf, limit| {
            let index = compound.child_index(leaf);
            let child = &compound.children[index as usize];
            let pose = Pose::IDENTITY * child.transform;
            self.for_each_touch(&child.shape, &pose, limit, &mut |touch| visit(&QueryTouch { child: index, ..*touch }))
        })
    }

    #[inline(always)]
    fn against<'b>(&self, target: Convex<'b>) -> Difference<'b>
    where
        'a: 'b,
    {
        Difference::new(self.backend, target, self.convex, &self.pose)
    }

    /// The centre of the box around the query shape.
    #[inline(always)]
    fn middle(&self) -> Position {
        if self.center == Vec3::ZERO { self.pose.position } else { self.pose.apply(self.center) }
    }

    /// How deep the query shape may be in a shape and still only touch it.
    #[inline(always)]
    pub fn touch_depth(&self) -> f64 {
        let thickness = f64::from(self.half_extents.least() + self.convex.radius());
        if thickness > 0.0 { TOUCH_DEPTH.at_most(TOUCH_SHARE * thickness) } else { TOUCH_DEPTH }
    }

    /// How fast the cast closes on a surface with this normal.
    #[inline(always)]
    fn approach(&self, normal: Position) -> f64 {
        -normal.dot(self.direction)
    }

    /// The answer of a cast that starts on or in a shape: none if it only touches, and moves along or away.
    #[inline]
    fn at_start(&self, closest: &Closest<f64>) -> Option<QueryTouch> {
        if closest.distance < -self.touch_depth() {
            return Some(QueryTouch::nearest(closest));
        }
        (self.approach(closest.normal) > PARALLEL).then(|| QueryTouch { distance: 0.0, ..QueryTouch::nearest(closest) })
    }
}
