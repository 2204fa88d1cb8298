//! Queries of a world or of one shape, and trajectories.

use super::access::querying;
use super::memory::{Input, Out, Output, init_descriptor, read, read_descriptor};
use super::query_types::*;
use super::shape::SHAPES;
use super::status::{KEEL_OK, KeelStatus, boundary, report, status_of};
use super::types::*;
use crate::base::error::{Error, Result};
use crate::base::id::BodyId;
use crate::base::math::{Pose, Position, Vec3};
use crate::base::parallel::lock;
use crate::base::profile::zone;
use crate::base::simd::LANES;
use crate::query::{
    Batch, Hit, HitBuffer, Landing, PacketQuery, QUERY_CHUNK, Query, QueryScene, QueryShape, Trajectory, may_be_packet,
};
use crate::world::World;
use std::sync::{Mutex, PoisonError};

/// A throw. Its shape, start and filters are those of a KeelQuery, whose kind, mode, direction and distance are unused.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct KeelTrajectory {
    pub size: u32,
    /// At the start.
    pub velocity: KeelVec3,
    /// As a body's.
    pub gravity_scale: f32,
    /// As a body's.
    pub linear_damping: f32,
    /// In seconds: the step that you run the world at. The path has a point for each.
    pub dt: f32,
    /// In seconds: how long to follow it, for at most 65,536 steps.
    pub max_time: f32,
}

/// How a trajectory ends.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct KeelLanding {
    /// Set this to sizeof(KeelLanding) before the call, unless it is in a KeelBuffer.
    pub size: u32,
    pub status: KeelStatus,
    /// 1 if it hit something, and otherwise 0. The hit's distance is measured along the arc.
    pub hit_count: u32,
    /// How many points the path has, its start and end included, which may be more than were written.
    pub point_count: u32,
    /// Where the shape is at the end.
    pub position: KeelPosition,
    /// Its velocity then.
    pub velocity: KeelVec3,
    /// In seconds: when it hits, or `max_time`.
    pub time: f32,
}

impl Default for KeelTrajectory {
    fn default() -> Self {
        let Trajectory { gravity_scale, linear_damping, dt, max_time, .. } =
            Trajectory::new(QueryShape::POINT, Pose::IDENTITY, Vec3::ZERO);
        Self { size: 0, velocity: KeelVec3::default(), gravity_scale, linear_damping, dt, max_time }
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_query_init(query: *mut KeelQuery, size: u32) -> KeelStatus {
    boundary(|| init_descriptor(query, size))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_query_filter_init(filter: *mut KeelQueryFilter, size: u32) -> KeelStatus {
    boundary(|| init_descriptor(filter, size))
}

/// Runs a query: writes as many KeelHit as fit, and how many there are. `filter` may be null, and so may `hits` if the
/// count is all that you want. It sees every edit without a step, allocates nothing, and may run on many threads.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_world_query(
    world: KeelWorld,
    query: *const KeelQuery,
    filter: *const KeelQueryFilter,
    hits: *const KeelBuffer,
    count: *mut u32,
) -> KeelStatus {
    querying(world, |world| {
        let (query, filter) = (read_descriptor("query", query)?, SharedFilter::read(world, filter)?);
        let (hits, count) = (Output::new("hits", hits)?, Out::new("count", count)?);
        count.set(ask_world(
            &world.scene(),
            &query,
            (filter.as_ref(), 0),
            HitRun { hits: &hits, first: 0, capacity: hits.len() },
        )?);
        Ok(())
    })
}

/// Runs each KeelQuery on the world's threads, with the results of single calls, and writes a KeelQueryResult for each.
/// Query i gets the run of hits.count / queries.count hits that starts at i times that; the rest of a run is left as it
/// was. A bad query gets its own status and the others still run: the call succeeds, and keel_last_error names the
/// first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_world_query_batch(
    world: KeelWorld,
    queries: *const KeelArray,
    filter: *const KeelQueryFilter,
    hits: *const KeelBuffer,
    results: *const KeelBuffer,
) -> KeelStatus {
    querying(world, |world| {
        let (queries, filter) = (Input::<KeelQuery>::new("queries", queries)?, SharedFilter::read(world, filter)?);
        let answers = Answers::new(queries.len(), hits, results)?;
        let (_zone, refusals) = (zone!("Keel queries"), Refusals::default());
        world.workers.for_each_range(0..queries.len(), QUERY_CHUNK, |range| {
            let mut ignored = [BodyId::NONE; QUERY_CHUNK];
            for index in range.clone() {
                ignored[index % QUERY_CHUNK] = BodyId::from_bits(queries.get(index).ignored_body);
            }
            let (filter, answers, refusals) = (filter.as_ref(), &answers, &refusals);
            world.scene().run_batch(range, &mut HostBatch { queries, ignored: &ignored, filter, answers, refusals });
        });
        refusals.report_first();
        Ok(())
    })
}

/// Runs a query against one shape at `pose`, with no world: a cast, an overlap, the nearest point, or the depth and the
/// way out. Writes the closest KeelHit, which names no collider, and a count of 0 or 1.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_shape_query(
    shape: KeelShape,
    pose: *const KeelPose,
    query: *const KeelQuery,
    hits: *const KeelBuffer,
    count: *mut u32,
) -> KeelStatus {
    boundary(|| {
        let (pose, query) = (read("pose", pose)?, read_descriptor("query", query)?);
        let (hits, count) = (Output::new("hits", hits)?, Out::new("count", count)?);
        count.set(ask_shape(shape, pose, &query, HitRun { hits: &hits, first: 0, capacity: hits.len() })?);
        Ok(())
    })
}

/// keel_shape_query for each KeelShape, KeelPose and KeelQuery, on this thread. Its output is as that of
/// keel_world_query_batch. A stride of 0 repeats a shape or a pose.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_shape_query_batch(
    shapes: *const KeelArray,
    poses: *const KeelArray,
    queries: *const KeelArray,
    hits: *const KeelBuffer,
    results: *const KeelBuffer,
) -> KeelStatus {
    boundary(|| {
        let queries = Input::new("queries", queries)?;
        let shapes = Input::whole("shapes", shapes)?.exactly("shapes", queries.len())?;
        let poses = Input::whole("poses", poses)?.exactly("poses", queries.len())?;
        let (answers, refusals) = (Answers::new(queries.len(), hits, results)?, Refusals::default());
        for (index, query) in queries.iter().enumerate() {
            let count = ask_shape(shapes.get(index), poses.get(index), &query, answers.hits_of(index));
            answers.set(index, refusals.note(index, count));
        }
        refusals.report_first();
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_trajectory_init(trajectory: *mut KeelTrajectory, size: u32) -> KeelStatus {
    boundary(|| init_descriptor(trajectory, size))
}

/// Sweeps a query's shape along the arc that a body would fly, to its first KeelHit. `path` gets as many of the arc's
/// points (KeelPosition) as fit. `filter`, `path` and `hits` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_world_cast_trajectory(
    world: KeelWorld,
    query: *const KeelQuery,
    trajectory: *const KeelTrajectory,
    filter: *const KeelQueryFilter,
    path: *const KeelBuffer,
    hits: *const KeelBuffer,
    landing: *mut KeelLanding,
) -> KeelStatus {
    querying(world, |world| {
        let (query, trajectory) = (read_descriptor("query", query)?, read_descriptor("trajectory", trajectory)?);
        let (flights, out) = (Flights::new(world, 1, filter, path, hits)?, Out::descriptor("landing", landing)?);
        out.set(flights.fly(0, &query, &trajectory)?);
        Ok(())
    })
}

/// keel_world_cast_trajectory for each KeelQuery and KeelTrajectory, on the world's threads, with a KeelLanding for
/// each. `paths` and `hits` are shared out, and bad throws reported, as in keel_world_query_batch.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_world_cast_trajectory_batch(
    world: KeelWorld,
    queries: *const KeelArray,
    trajectories: *const KeelArray,
    filter: *const KeelQueryFilter,
    paths: *const KeelBuffer,
    hits: *const KeelBuffer,
    landings: *const KeelBuffer,
) -> KeelStatus {
    querying(world, |world| {
        let queries = Input::new("queries", queries)?;
        let trajectories = Input::new("trajectories", trajectories)?.exactly("trajectories", queries.len())?;
        let flights = Flights::new(world, queries.len(), filter, paths, hits)?;
        let landings = Output::new("landings", landings)?.holding("landings", queries.len())?;
        let (size, refusals) = (landings.record_size() as u32, Refusals::default());
        world.workers.for_each(queries.len(), |index| {
            let landing = flights.fly(index, &queries.get(index), &trajectories.get(index));
            let (status, landing) = refusals.note(index, landing);
            landings.set(index, KeelLanding { size, status, ..landing });
        });
        refusals.report_first();
        Ok(())
    })
}

#[inline(always)]
fn ask_world(
    scene: &QueryScene,
    query: &KeelQuery,
    filter: (Option<&SharedFilter>, usize),
    mut hits: HitRun,
) -> Result<u32> {
    query.lend(
        filter,
        #[inline(always)]
        |query, mode| {
            hits.check_sortable(mode)?;
            Ok(scene.run(query, mode, &mut hits)?.try_into().unwrap_or(u32::MAX))
        },
    )
}

fn ask_shape(shape: KeelShape, pose: KeelPose, query: &KeelQuery, mut hits: HitRun) -> Result<u32> {
    let hit = query.lend((None, 0), |query, _| SHAPES.get(shape)?.query(&pose.into(), query))?;
    Ok(hits.set_only(&hit) as u32)
}

/// One task's part of a batch.
struct HostBatch<'a> {
    queries: Input<KeelQuery>,
    /// Each query's, where it outlasts the query's copy.
    ignored: &'a [BodyId; QUERY_CHUNK],
    filter: Option<&'a SharedFilter>,
    answers: &'a Answers,
    refusals: &'a Refusals,
}

impl<'a> Batch<'a> for HostBatch<'a> {
    fn capacity(&self) -> usize {
        self.answers.capacity
    }

    #[inline(always)]
    fn packet(&self, first: usize) -> Option<PacketQuery<'a>> {
        let (queries, line) = (self.queries, |query: KeelQuery| (query.position.into(), query.direction.into()));
        may_be_packet(line(queries.get(first)), line(queries.get(first + LANES - 1))).then_some(())?;
        (self.is_simple_cast(first) && queries.get(first).mode == KEEL_HITS_CLOSEST).then_some(())?;
        let common = self.query(first)?;
        let mut rays = PacketQuery { common, directions: [Vec3::ZERO; LANES], max_distances: [0.0; LANES] };
        let common = queries.get(first);
        for lane in 0..LANES {
            let given = queries.get(first + lane);
            given.is_like(&common).then_some(())?;
            (rays.directions[lane], rays.max_distances[lane]) = (given.direction.into(), given.max_distance);
        }
        Some(rays)
    }

    #[inline(always)]
    fn is_simple_cast(&self, index: usize) -> bool {
        let KeelQuery { kind, mode, shape, .. } = self.queries.get(index);
        kind == KEEL_QUERY_CAST
            && matches!(mode, KEEL_HITS_CLOSEST | KEEL_HITS_ANY)
            && shape == 0
            && self.filter.is_none()
    }

    #[inline(always)]
    fn query(&self, index: usize) -> Option<Query<'a>> {
        self.queries.get(index).as_rust(None, &self.ignored[index % QUERY_CHUNK]).ok()
    }

    #[inline(always)]
    fn answer(&mut self, index: usize, hit: &Option<Hit>) {
        self.answers.set(index, (KEEL_OK, self.answers.hits_of(index).set_only(hit) as u32));
    }

    fn run_alone(&mut self, index: usize, scene: &QueryScene) {
        let count = ask_world(scene, &self.queries.get(index), (self.filter, index), self.answers.hits_of(index));
        self.answers.set(index, self.refusals.note(index, count));
    }
}

/// The outputs of a batch of queries.
struct Answers {
    hits: Output<KeelHit>,
    results: Output<KeelQueryResult>,
    /// The hits that each query has room for.
    capacity: usize,
}

impl Answers {
    unsafe fn new(count: usize, hits: *const KeelBuffer, results: *const KeelBuffer) -> Result<Self> {
        let (hits, results) = (Output::new("hits", hits)?, Output::new("results", results)?.holding("results", count)?);
        Ok(Self { capacity: hits.len() / count.max(1), hits, results })
    }

    #[inline(always)]
    fn hits_of(&self, index: usize) -> HitRun<'_> {
        HitRun { hits: &self.hits, first: index * self.capacity, capacity: self.capacity }
    }

    #[inline(always)]
    fn set(&self, index: usize, (status, count): (KeelStatus, u32)) {
        self.results.set(index, KeelQueryResult { count, status });
    }
}

/// The refusal of a batch that has the lowest index, whichever thread met it.
#[derive(Default)]
struct Refusals(Mutex<Option<(usize, Error)>>);

impl Refusals {
    #[inline(always)]
    fn note<T: Default>(&self, index: usize, result: Result<T>) -> (KeelStatus, T) {
        result.map_or_else(|error| (self.refuse(index, error), T::default()), |answer| (KEEL_OK, answer))
    }

    #[cold]
    fn refuse(&self, index: usize, error: Error) -> KeelStatus {
        let (status, mut first) = (status_of(&error), lock(&self.0));
        if first.as_ref().is_none_or(|first| index < first.0) {
            *first = Some((index, error));
        }
        status
    }

    /// Makes it this thread's last error.
    fn report_first(self) {
        if let Some((index, error)) = self.0.into_inner().unwrap_or_else(PoisonError::into_inner) {
            report(error.at("queries", index));
        }
    }
}

/// What the throws of one call share.
struct Flights<'a> {
    world: &'a World,
    count: usize,
    filter: Option<SharedFilter>,
    paths: Output<KeelPosition>,
    hits: Output<KeelHit>,
}

impl<'a> Flights<'a> {
    unsafe fn new(
        world: &'a World,
        count: usize,
        filter: *const KeelQueryFilter,
        paths: *const KeelBuffer,
        hits: *const KeelBuffer,
    ) -> Result<Self> {
        let (paths, hits) = (Output::whole("path", paths)?, Output::new("hits", hits)?);
        Ok(Self { world, count, filter: SharedFilter::read(world, filter)?, paths, hits })
    }

    fn fly(&self, index: usize, query: &KeelQuery, throw: &KeelTrajectory) -> Result<KeelLanding> {
        let (points, hits) = (self.paths.len() / self.count, self.hits.len() / self.count);
        let KeelTrajectory { velocity, gravity_scale, linear_damping, dt, max_time, .. } = *throw;
        let mut write = |step: usize, point: Position| {
            if step < points {
                self.paths.set(index * points + step, point.into());
            }
        };
        let Landing { hit, time, position, velocity, points } =
            query.lend((self.filter.as_ref(), index), |query, _| {
                let plain = Trajectory::new(query.shape, query.pose, velocity.into());
                let throw = Trajectory { gravity_scale, linear_damping, dt, max_time, filter: query.filter, ..plain };
                self.world.fly(&throw, &mut write)
            })?;
        hit.iter().take(hits).for_each(|hit| self.hits.set(index * hits, hit.into()));
        let (position, velocity, hit_count) = (position.into(), velocity.into(), hit.is_some().into());
        Ok(KeelLanding { hit_count, point_count: points as u32, position, velocity, time, ..Default::default() })
    }
}
