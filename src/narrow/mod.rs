//! The distance, cast and manifold of two shapes.

pub(crate) mod gjk;
mod greatest;
mod manifold;
pub(crate) mod probe;

pub(crate) use manifold::{Collisions, Judge, MAX_POINTS, Manifold, ManifoldPoint, Pair, PairCache, Verdict};
pub(crate) use probe::{overlaps, separation};
