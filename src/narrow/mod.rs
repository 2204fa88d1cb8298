//! The distance, cast and manifold of two shapes.

pub(crate) mod gjk;
mod manifold;
pub(crate) mod probe;

pub(crate) use manifold::{Collisions, MAX_POINTS, Judge, Manifold, ManifoldPoint, Pair, PairCache, Verdict};
pub(crate) use probe::{overlaps, separation};
