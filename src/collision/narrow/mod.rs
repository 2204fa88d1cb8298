//! The distance, cast and manifold of two shapes.

pub(crate) mod gjk;
mod greatest;
mod manifold;
pub(crate) mod shape_query;

pub(crate) use manifold::{
    CachedNormal, Clearance, Collisions, ContactKind, Course, GhostTest, MAX_POINTS, Manifold, ManifoldPoint,
    PairCache, ShapePair,
};
pub(crate) use shape_query::{overlaps, separation};
