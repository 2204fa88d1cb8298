//! How the host asks a question of a world or a shape.

use super::QueryFilter;
use crate::base::error::{Error, ErrorKind, Result, check};
use crate::base::math::{Aabb, Pose, Position, Vec3};
use crate::base::simd::Backend;
use crate::collision::narrow::shape_query::{QueryGoal, ShapeQuery};
use crate::geometry::shape::{Convex, MAX_SIZE, Shape};

/// What a query asks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum QueryKind {
    /// What the shape hits when it moves along the direction.
    Cast,
    /// What it touches where it stands. The hits name colliders and have no geometry.
    Overlap,
    /// As `Overlap`, but between the world-aligned boxes around the shape and around each collider.
    Bounds,
    /// How far it is from each collider, or how deep in it, with the nearest point.
    Distance,
}

/// The convex shape that a query uses. Any size may be zero.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum QueryShape<'a> {
    Sphere {
        radius: f32,
    },
    /// Along its own y axis. `half_height` leaves out the caps.
    Capsule {
        radius: f32,
        half_height: f32,
    },
    Cuboid {
        half_extents: Vec3,
    },
    /// A sphere, capsule, cuboid, cylinder or hull.
    Convex(&'a Shape),
}

impl QueryShape<'_> {
    /// A cast of this is a ray.
    pub const POINT: Self = Self::Sphere { radius: 0.0 };
}

/// How many hits a query gives.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum QueryMode {
    /// The nearest that blocks.
    #[default]
    Closest,
    /// One that blocks, the same on every peer. With no room for hits it only counts, and stops at the first.
    Any,
    /// All of them from near to far, up to the first that blocks.
    All,
}

/// A ray, a cast, an overlap or a search for what is near.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Query<'a> {
    /// What it asks.
    pub kind: QueryKind,
    /// What it asks with.
    pub shape: QueryShape<'a>,
    /// Where the shape starts.
    pub pose: Pose,
    /// Of a cast. Its length does not matter.
    pub direction: Vec3,
    /// How far a cast goes or a distance query looks. It may be infinite.
    pub max_distance: f32,
    /// What it may hit.
    pub filter: QueryFilter<'a>,
}

impl<'a> Query<'a> {
    #[inline]
    fn new(kind: QueryKind, shape: QueryShape<'a>, pose: Pose) -> Self {
        Self { kind, shape, pose, direction: Vec3::ZERO, max_distance: f32::INFINITY, filter: QueryFilter::default() }
    }

    /// A ray without end.
    #[inline]
    pub fn ray(origin: Position, direction: Vec3) -> Self {
        Self::cast(QueryShape::POINT, Pose::at(origin), direction)
    }

    /// Moves a shape, without turning it, until it hits.
    #[inline]
    pub fn cast(shape: QueryShape<'a>, pose: Pose, direction: Vec3) -> Self {
        Self { direction, ..Self::new(QueryKind::Cast, shape, pose) }
    }

    /// Finds what a shape touches.
    #[inline]
    pub fn overlap(shape: QueryShape<'a>, pose: Pose) -> Self {
        Self::new(QueryKind::Overlap, shape, pose)
    }

    /// Finds the colliders whose bounding boxes touch a box around `center`.
    #[inline]
    pub fn bounds(center: Position, half_extents: Vec3) -> Self {
        Self::new(QueryKind::Bounds, QueryShape::Cuboid { half_extents }, Pose::at(center))
    }

    /// Finds the nearest points, or the depth and the way out.
    #[inline]
    pub fn distance(shape: QueryShape<'a>, pose: Pose) -> Self {
        Self::new(QueryKind::Distance, shape, pose)
    }

    /// The same query, reaching no farther than `max_distance`.
    #[inline]
    #[must_use]
    pub fn within(self, max_distance: f32) -> Self {
        Self { max_distance, ..self }
    }

    /// Checks the query, and gives its query shape and how far that looks.
    #[inline(always)]
    pub(crate) fn shape_query(&self, backend: Backend) -> Result<(ShapeQuery<'a>, f64)> {
        let mut shape_query = self.shape.shape_query(backend)?;
        shape_query.pose = check::pose("pose", self.pose)?;
        let limit = check::limit("max_distance", self.max_distance)?.into();
        match self.kind {
            QueryKind::Cast => {
                shape_query.goal = QueryGoal::Cast;
                shape_query.direction = check::direction_f64("direction", self.direction)?;
                shape_query.back_faces = self.filter.back_faces;
                Ok((shape_query, limit))
            }
            QueryKind::Overlap | QueryKind::Bounds => Ok((ShapeQuery { goal: QueryGoal::Overlap, ..shape_query }, 0.0)),
            QueryKind::Distance => Ok((shape_query, limit)),
        }
    }
}

impl<'a> QueryShape<'a> {
    #[inline(always)]
    pub(crate) fn shape_query(self, backend: Backend) -> Result<ShapeQuery<'a>> {
        let size = |name, value| check::between(name, value, 0.0, MAX_SIZE);
        let (convex, half_extents) = match self {
            Self::Sphere { radius } => return Ok(ShapeQuery::ball(backend, size("radius", radius)?)),
            Self::Capsule { radius, half_height } => {
                let (radius, half_height) = (size("radius", radius)?, size("half_height", half_height)?);
                (Convex::Segment { half_height, radius }, Vec3::Y * half_height)
            }
            Self::Cuboid { half_extents } => {
                half_extents.to_array().into_iter().try_for_each(|half| size("a half extent", half).map(drop))?;
                (Convex::Cuboid(half_extents), half_extents)
            }
            Self::Convex(shape) => return ShapeQuery::of_shape(backend, shape).ok_or_else(|| not_convex(shape)),
        };
        let convex = if half_extents == Vec3::ZERO { Convex::Point { radius: convex.radius() } } else { convex };
        Ok(ShapeQuery::new(backend, convex, Aabb::around(Vec3::ZERO, half_extents)))
    }
}

#[cold]
fn not_convex(shape: &Shape) -> Error {
    let message = format!("shape is a {:?}; a query needs a sphere, capsule, box, cylinder or hull", shape.kind());
    Error::new(ErrorKind::Unsupported, message)
}
