//! A shape swept along the arc that a thrown body would fly.

use super::{Hit, Query, QueryFilter, QueryScene, QueryShape};
use crate::base::error::{Result, check};
use crate::base::math::{Pose, Position, Vec3};
use crate::base::simd::Real;

/// Bounds the work of one call: at 60 steps a second, it is a flight of 18 minutes.
const MAX_STEPS: usize = 1 << 16;

/// A throw. The shape does not turn, and meets the world as that is now.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Trajectory<'a> {
    /// What is thrown.
    pub shape: QueryShape<'a>,
    /// Where it starts.
    pub pose: Pose,
    /// Its velocity there.
    pub velocity: Vec3,
    /// As a body's.
    pub gravity_scale: f32,
    /// As a body's.
    pub linear_damping: f32,
    /// In seconds: the step that the world is run at. The path has a point for each.
    pub dt: f32,
    /// In seconds: how long to follow it.
    pub max_time: f32,
    /// What it may hit.
    pub filter: QueryFilter<'a>,
}

/// How a [`Trajectory`] ends.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Landing {
    /// The first hit, whose distance is measured along the arc.
    pub hit: Option<Hit>,
    /// In seconds: when it hits, or `max_time`.
    pub time: f32,
    /// Where the shape is then.
    pub position: Position,
    /// Its velocity then.
    pub velocity: Vec3,
    /// The number of points in the path, its start and end included.
    pub points: usize,
}

impl<'a> Trajectory<'a> {
    /// A throw of up to ten seconds in a world that runs at 60 Hz.
    pub fn new(shape: QueryShape<'a>, pose: Pose, velocity: Vec3) -> Self {
        let filter = QueryFilter::default();
        Self { shape, pose, velocity, gravity_scale: 1.0, linear_damping: 0.0, dt: 1.0 / 60.0, max_time: 10.0, filter }
    }

    /// Checks it, and returns the number of steps.
    pub(crate) fn steps(&self) -> Result<usize> {
        check::between("the length of velocity", self.velocity.length(), 0.0, crate::state::body::MAX_SPEED)?;
        check::between("gravity_scale", self.gravity_scale, -1e6, 1e6)?;
        check::non_negative("linear_damping", self.linear_damping)?;
        let steps = check::positive("max_time", self.max_time)? / check::between("dt", self.dt, 1e-9, 10.0)?;
        check::count("max_time / dt", steps.ceil() as usize, MAX_STEPS)
    }
}

impl QueryScene<'_> {
    /// Follows the solver's own integration, whose substeps fall a little ahead of the parabola.
    pub fn fly(
        &self,
        throw: &Trajectory,
        (gravity, substeps): (Vec3, u32),
        path: &mut dyn FnMut(usize, Position),
    ) -> Result<Landing> {
        let mut query = Query { filter: throw.filter, ..Query::cast(throw.shape, throw.pose, Vec3::Y) };
        let (steps, h) = (throw.steps()?, throw.dt / substeps as f32);
        self.check(&query)?;
        let (gain, retained) = (gravity * (throw.gravity_scale * h), 1.0 / (1.0 + h * throw.linear_damping));
        let mut end = Landing { position: throw.pose.position, velocity: throw.velocity, ..Landing::default() };
        let mut flown = 0.0;
        path(0, end.position);
        for step in 0..steps.max(1) {
            let (mut velocity, mut chord) = (end.velocity, Vec3::ZERO);
            for _ in 0..substeps {
                velocity = (velocity + gain) * retained;
                chord += velocity * h;
            }
            let (length, started) = (chord.length(), step as f32 * throw.dt);
            let mut share = ((throw.max_time - started) / throw.dt).within(0.0, 1.0);
            (query.pose.position, query.direction, query.max_distance) = (end.position, chord, length * share);
            if length > 0.0
                && let Some(hit) = self.closest(&query)?
            {
                (share, end.hit) = (hit.distance / length, Some(Hit { distance: flown + hit.distance, ..hit }));
            }
            flown += length;
            (end.position, end.velocity) = (end.position.offset(chord * share), end.velocity.lerp(velocity, share));
            (end.time, end.points) = (started + share * throw.dt, step + 2);
            path(step + 1, end.position);
            if end.hit.is_some() || check::position("the path", end.position).is_err() {
                break;
            }
        }
        Ok(end)
    }
}
