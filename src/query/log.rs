//! Remembers the latest casts, for drawing.

use super::{Hit, Query, QueryKind, QueryShape};
use crate::base::error::Result;
use crate::base::math::{Pose, Vec3};
use crate::base::parallel::lock;
use crate::geometry::shape::Shape;
use std::collections::VecDeque;
use std::sync::{Mutex, MutexGuard};

/// A [`QueryShape`] that outlives its query.
#[derive(Clone)]
pub(crate) enum CastShape {
    Round { radius: f32, half_height: f32 },
    Cuboid(Vec3),
    Convex(Shape),
}

#[derive(Clone)]
pub(crate) struct LoggedCast {
    /// How many steps the world had taken.
    pub steps: u64,
    pub shape: CastShape,
    pub pose: Pose,
    pub direction: Vec3,
    pub max_distance: f32,
    /// How far it went to its nearest hit, and the hit that blocked it.
    pub nearest: Option<f32>,
    pub blocker: Option<Hit>,
}

pub(crate) struct CastLog {
    capacity: usize,
    casts: Mutex<VecDeque<LoggedCast>>,
}

impl CastLog {
    pub fn new(capacity: usize) -> Result<Self> {
        let mut casts = VecDeque::new();
        casts.try_reserve_exact(capacity)?;
        Ok(Self { capacity, casts: Mutex::new(casts) })
    }

    /// Oldest first.
    pub fn casts(&self) -> MutexGuard<'_, VecDeque<LoggedCast>> {
        lock(&self.casts)
    }

    #[cold]
    pub(super) fn add(&self, steps: u64, query: &Query, nearest: Option<f32>, blocker: Option<Hit>) {
        let shape = match query.shape {
            _ if query.kind != QueryKind::Cast => return,
            QueryShape::Sphere { radius } => CastShape::Round { radius, half_height: 0.0 },
            QueryShape::Capsule { radius, half_height } => CastShape::Round { radius, half_height },
            QueryShape::Cuboid { half_extents } => CastShape::Cuboid(half_extents),
            QueryShape::Convex(shape) => CastShape::Convex(shape.clone()),
        };
        let Query { pose, direction, max_distance, .. } = *query;
        let (pose, direction) =
            (Pose::new(pose.position, pose.rotation.normalized()), direction.to_f64().normalized().to_f32());
        let mut casts = self.casts();
        if casts.len() == self.capacity {
            casts.pop_front();
        }
        let nearest = nearest.or(blocker.map(|hit| hit.distance));
        casts.push_back(LoggedCast { steps, shape, pose, direction, max_distance, nearest, blocker });
    }
}
