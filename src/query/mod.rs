//! Questions about what is where: rays, casts, overlaps and distances. None changes or allocates anything.

mod batch;
mod def;
mod filter;
mod hit;
mod log;
mod packet;
mod ray;
mod shape;
mod stream;
mod trajectory;

pub(crate) use batch::{Batch, QUERY_CHUNK};
pub use def::{Query, QueryKind, QueryMode, QueryShape};
pub use filter::{QueryCallbacks, QueryFilter, QueryVerdict};
pub use hit::Hit;
pub(crate) use hit::{HitBuffer, Rank};
pub(crate) use log::{CastLog, CastShape, LoggedCast};
pub(crate) use packet::{PacketQuery, may_be_packet};
pub use trajectory::{Landing, Trajectory};

use crate::base::error::Result;
use crate::base::math::Aabb;
use crate::base::simd::{Backend, ItemPlaces, Real};
use crate::collision::broad::BroadPhase;
use crate::collision::narrow::shape_query::{QueryTouch, STOP, ShapeQuery};
use crate::state::body::Bodies;
use crate::state::collider::{Collider, Colliders};
use hit::NearestHits;

/// The parts of a world that queries read.
#[derive(Clone, Copy)]
pub(crate) struct QueryScene<'a> {
    pub bodies: &'a Bodies,
    pub colliders: &'a Colliders,
    pub broad: &'a BroadPhase,
    pub backend: Backend,
    /// For the filters that leave it to the world.
    pub hits_triggers: bool,
    /// Where casts are kept for drawing, with the world's count of steps.
    pub log: Option<(&'a CastLog, u64)>,
}

impl<'a> QueryScene<'a> {
    /// For the engine's own queries, which pass through triggers and are not drawn.
    pub fn new(bodies: &'a Bodies, colliders: &'a Colliders, broad: &'a BroadPhase, backend: Backend) -> Self {
        Self { bodies, colliders, broad, backend, hits_triggers: false, log: None }
    }

    /// Writes the hits that fit, nearest first, and returns how many there are.
    #[inline(always)]
    pub fn run(&self, query: &Query, mode: QueryMode, hits: &mut impl HitBuffer) -> Result<usize> {
        if mode == QueryMode::All {
            return self.all(query, hits);
        }
        let mut found = None;
        self.find_one(query, QueryMode::for_one_hit(hits.capacity()), &mut found)?;
        Ok(hits.set_only(&found))
    }

    #[inline]
    pub fn closest(&self, query: &Query) -> Result<Option<Hit>> {
        let mut found = None;
        self.find_one(query, QueryMode::Closest, &mut found).map(|()| found)
    }

    /// Writes in place, since copying a hit that was just made stalls the processor.
    #[inline(always)]
    fn find_one(&self, query: &Query, mode: QueryMode, found: &mut Option<Hit>) -> Result<()> {
        if query.is_plain_ray() {
            self.plain_ray(query, mode, found)?;
        } else {
            self.search(query, mode, found, None)?;
        }
        self.log(query, None, found);
        Ok(())
    }

    /// Finds the nearest hit that blocks, if it is nearer than `blocker`, and offers the touches before it.
    #[inline(never)]
    fn search(
        &self,
        query: &Query,
        mode: QueryMode,
        blocker: &mut Option<Hit>,
        mut touches: Option<&mut NearestHits>,
    ) -> Result<()> {
        let (shape_query, limit) = self.check(query)?;
        let limit = blocker.as_ref().map_or(limit, |blocker| tied_with(blocker, query, mode));
        self.for_each_near(&shape_query, limit, &mut |index, limit| {
            self.candidate(query, mode, &shape_query, index).offer(limit, blocker, touches.as_deref_mut())
        });
        Ok(())
    }

    #[inline(always)]
    fn candidate<'c>(
        &'c self,
        query: &'c Query,
        mode: QueryMode,
        shape_query: &'c ShapeQuery,
        index: u32,
    ) -> Candidate<'c> {
        Candidate { scene: self, query, mode, shape_query, index, collider: &self.colliders[index] }
    }

    /// The tests of a filter that come before its callbacks.
    #[inline(always)]
    fn admits(&self, filter: &QueryFilter, collider: &Collider) -> bool {
        let is_ignored = |&body| body == self.bodies.items.handle(collider.body);
        filter.admits(collider, self.hits_triggers) && !filter.ignored.iter().any(is_ignored)
    }

    /// Gives the query shape of a good query, and how far it looks.
    #[inline(always)]
    fn check<'q>(&self, query: &Query<'q>) -> Result<(ShapeQuery<'q>, f64)> {
        for (index, &body) in query.filter.ignored.iter().enumerate() {
            self.bodies.items.resolve(body).map_err(|error| error.at("ignored", index))?;
        }
        query.shape_query(self.backend)
    }

    fn all(&self, query: &Query, buffer: &mut dyn HitBuffer) -> Result<usize> {
        let (mut found, mut touches) = (None, NearestHits::new(buffer));
        self.search(query, QueryMode::All, &mut found, Some(&mut touches))?;
        if let Some(blocker) = found {
            if touches.cut_after(blocker.rank()).is_none() {
                // The count may include touches behind the blocker. Now that it is known, none of those is offered.
                touches.clear();
                self.search(query, QueryMode::All, &mut found, Some(&mut touches))?;
            }
            touches.offer(&blocker);
        }
        let count = touches.finish();
        let nearest = (count.min(buffer.capacity()) > 0).then(|| buffer.rank(0).0.at_least(0.0));
        self.log(query, nearest, &found);
        Ok(count)
    }

    #[inline(always)]
    fn log(&self, query: &Query, nearest: Option<f32>, blocker: &Option<Hit>) {
        if let Some((log, steps)) = self.log {
            log.add(steps, query, nearest, *blocker);
        }
    }

    /// Visits each collider whose box the query shape meets. The visitor returns the limit from then on.
    #[inline(always)]
    pub fn for_each_near(&self, shape_query: &ShapeQuery, limit: f64, visit: &mut dyn FnMut(u32, f64) -> f64) {
        shape_query.walk_broad(self.broad, ItemPlaces::of(self.colliders.items.slots()), limit, visit);
    }

    /// A box of the broad phase's that holds a query shape where it starts, with `margin` to spare.
    #[inline(always)]
    pub fn region(&self, shape_query: &ShapeQuery, margin: f32) -> Aabb {
        shape_query.measured_from(self.broad.origin()).region(margin)
    }

    /// A touch as a hit on this collider.
    #[inline(always)]
    pub fn hit(&self, index: u32, touch: &QueryTouch) -> Hit {
        let collider = &self.colliders[index];
        let (body, user_data) = (self.bodies.items.handle(collider.body), collider.def.user_data);
        Hit { body, collider: self.colliders.items.handle(index), user_data, ..Hit::new(touch) }
    }
}

impl QueryMode {
    /// Which hit is found first depends on the trees, so a search may stop there only if there is no room for it.
    #[inline(always)]
    fn for_one_hit(capacity: usize) -> Self {
        if capacity == 0 { Self::Any } else { Self::Closest }
    }
}

impl Query<'_> {
    /// Takes in a hit that blocks.
    #[inline(always)]
    fn keep_nearer(&self, mode: QueryMode, hit: Hit, (blocker, limit): (&mut Option<Hit>, &mut f64)) {
        if hit.comes_before(blocker) {
            (*blocker, *limit) = (Some(hit), tied_with(&hit, self, mode));
        }
    }
}

/// How far a search need look once it has this blocking hit. One that rounds to the same distance may still come first.
#[inline(always)]
fn tied_with(blocker: &Hit, query: &Query, mode: QueryMode) -> f64 {
    match (mode, query.kind) {
        (QueryMode::Any, _) => STOP,
        (_, QueryKind::Overlap | QueryKind::Bounds) => 0.0,
        _ => f32::from_bits(blocker.distance.to_bits() + 1).at_most(query.max_distance).into(),
    }
}

/// A collider whose box the query shape meets.
struct Candidate<'a> {
    scene: &'a QueryScene<'a>,
    query: &'a Query<'a>,
    mode: QueryMode,
    shape_query: &'a ShapeQuery<'a>,
    index: u32,
    collider: &'a Collider,
}

impl Candidate<'_> {
    /// Has its hits replace `blocker` or join `touches`, if they are nearer than that. Returns the new limit.
    #[inline(always)]
    fn offer(&self, mut limit: f64, blocker: &mut Option<Hit>, mut touches: Option<&mut NearestHits>) -> f64 {
        self.for_each_hit(limit, |hit| {
            if hit.blocks {
                self.query.keep_nearer(self.mode, *hit, (blocker, &mut limit));
            } else if let Some(touches) = touches.as_mut().filter(|_| hit.comes_before(blocker)) {
                touches.offer(hit);
            }
        });
        limit
    }

    #[inline(always)]
    fn for_each_hit(&self, limit: f64, mut visit: impl FnMut(&Hit)) {
        let Self { shape_query, query, collider, .. } = *self;
        let verdict = self.verdict_before();
        if verdict == QueryVerdict::Ignore {
            return;
        }
        if query.filter.each_part && self.mode == QueryMode::All && query.kind != QueryKind::Bounds {
            return self.for_each_part(verdict, limit, &mut visit);
        }
        let mut last_verdict = verdict;
        let touch = query.nearest_touch(shape_query, collider.shape(), &collider.pose, limit, |touch| {
            let verdict = self.verdict_after(touch, verdict);
            last_verdict = if self.counts(verdict) { verdict } else { last_verdict };
            self.counts(verdict)
        });
        if let Some(touch) = &touch {
            visit(&self.hit(touch, last_verdict));
        }
    }

    #[inline(never)]
    fn for_each_part(&self, verdict: QueryVerdict, limit: f64, visit: &mut dyn FnMut(&Hit)) {
        let (shape, pose) = (self.collider.shape(), &self.collider.pose);
        let starts_inside = || self.shape_query.first_touch(shape, pose, 0.0, |touch| touch.distance < 0.0).is_some();
        if self.query.filter.skip_start_overlaps && starts_inside() {
            return;
        }
        self.shape_query.for_each_touch(shape, pose, limit, &mut |touch| {
            let verdict = self.verdict_after(touch, verdict);
            if self.counts(verdict) {
                visit(&self.hit(touch, verdict));
            }
            limit
        });
    }

    #[inline(always)]
    fn verdict_before(&self) -> QueryVerdict {
        let Self { scene, collider, .. } = self;
        let filter = &self.query.filter;
        if !scene.admits(filter, collider) {
            return QueryVerdict::Ignore;
        }
        let blocks = self.mode != QueryMode::All || filter.blocking_layers & collider.def.filter.layer_bit() != 0;
        let verdict = if blocks { QueryVerdict::Block } else { QueryVerdict::Touch };
        let Some(callbacks) = filter.callbacks else { return verdict };
        let body = scene.bodies.items.handle(collider.body);
        callbacks.before(body, scene.colliders.items.handle(self.index), collider.def.user_data).or(verdict)
    }

    #[inline(always)]
    fn verdict_after(&self, touch: &QueryTouch, before: QueryVerdict) -> QueryVerdict {
        self.query.filter.callbacks.map_or(before, |callbacks| callbacks.after(&self.hit(touch, before)).or(before))
    }

    #[inline(always)]
    fn counts(&self, verdict: QueryVerdict) -> bool {
        verdict == QueryVerdict::Block || (verdict == QueryVerdict::Touch && self.mode == QueryMode::All)
    }

    #[inline(always)]
    fn hit(&self, touch: &QueryTouch, verdict: QueryVerdict) -> Hit {
        Hit { blocks: verdict == QueryVerdict::Block, ..self.scene.hit(self.index, touch) }
    }
}
