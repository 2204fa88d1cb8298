//! A query against one shape, with or without a world.

use super::{Hit, Query, QueryKind};
use crate::base::error::{Result, check};
use crate::base::math::{Aabb, Pose};
use crate::base::simd::{Backend, StandardFloats};
use crate::collision::narrow::shape_query::{QueryTouch, ShapeQuery};
use crate::geometry::kernel::refit::rounded_box_bounds;
use crate::geometry::shape::Shape;

impl Shape {
    /// The closest hit on this shape alone, placed at `pose`. Of the filter, only the options about geometry apply.
    ///
    /// ```
    /// use keel::{Pose, Position, Query, QueryShape, Shape};
    ///
    /// let ball = QueryShape::Sphere { radius: 0.5 };
    /// let query = Query::distance(ball, Pose::at(Position::new(0.0, 1.25, 0.0)));
    /// let hit = Shape::sphere(1.0)?.query(&Pose::IDENTITY, &query)?.unwrap();
    /// assert_eq!((hit.depth, hit.normal.y), (0.25, 1.0));
    /// # Ok::<(), keel::Error>(())
    /// ```
    pub fn query(&self, pose: &Pose, query: &Query) -> Result<Option<Hit>> {
        let _floats = StandardFloats::enter();
        let (pose, (shape_query, limit)) =
            (check::pose("the shape's pose", *pose)?, query.shape_query(Backend::best())?);
        let touch = query.nearest_touch(&shape_query, self, &pose, limit, |_| true);
        Ok(touch.map(|touch| Hit { blocks: true, ..Hit::new(&touch) }))
    }
}

impl Query<'_> {
    /// The one touch that stands for a whole shape, among those that `accept` takes.
    #[inline(always)]
    pub(super) fn nearest_touch(
        &self,
        shape_query: &ShapeQuery,
        shape: &Shape,
        pose: &Pose,
        limit: f64,
        mut accept: impl FnMut(&QueryTouch) -> bool,
    ) -> Option<QueryTouch> {
        if self.kind == QueryKind::Bounds {
            return Some(QueryTouch::OVERLAP).filter(|touch| bounds_meet(shape_query, shape, pose) && accept(touch));
        }
        match shape_query.first_touch(shape, pose, limit, accept) {
            Some(deepest) if deepest.distance < 0.0 => self.starting_inside(*shape_query, shape, pose, deepest),
            touch => touch,
        }
    }

    /// What stands for a shape that the query shape starts inside, given its deepest touch.
    #[cold]
    pub(super) fn starting_inside(
        &self,
        shape_query: ShapeQuery,
        shape: &Shape,
        pose: &Pose,
        deepest: QueryTouch,
    ) -> Option<QueryTouch> {
        (!self.filter.skip_start_overlaps).then(|| shape_query.way_out(shape, pose, deepest))
    }
}

/// The broad phase's boxes have room to spare, so they would give more than was asked for.
fn bounds_meet(shape_query: &ShapeQuery, shape: &Shape, pose: &Pose) -> bool {
    let (center, half_extents, radius) = shape.rounded_box();
    let (min, max) = rounded_box_bounds(center, half_extents, radius, pose.rotation);
    let (offset, own) = (shape_query.pose.position.relative_to(pose.position), shape_query.bounds());
    Aabb::new(min, max).overlaps(&Aabb::new(own.min + offset, own.max + offset))
}
