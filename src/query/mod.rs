//! Questions about what is where: rays, casts, overlaps and distances. None changes or allocates anything.

mod def;
mod filter;
mod hit;
mod log;
mod shape;
mod trajectory;

pub use def::{Query, QueryKind, QueryMode, QueryShape};
pub use filter::{QueryCallbacks, QueryFilter, Verdict};
pub use hit::Hit;
pub(crate) use hit::{HitBuffer, Rank};
pub(crate) use log::{CastLog, CastShape, LoggedCast};
pub use trajectory::{Landing, Trajectory};

use crate::body::Bodies;
use crate::broad::BroadPhase;
use crate::collider::{Collider, Colliders};
use crate::error::Result;
use crate::narrow::probe::{Leaves, Probe, STOP, Touch};
use crate::simd::{Backend, Real};
use hit::NearestHits;

/// The parts of a world that queries read.
#[derive(Clone, Copy)]
pub(crate) struct Scene<'a> {
    pub bodies: &'a Bodies,
    pub colliders: &'a Colliders,
    pub broad: &'a BroadPhase,
    pub backend: Backend,
    /// For the filters that leave it to the world.
    pub hits_triggers: bool,
    /// Where casts are kept for drawing, with the world's count of steps.
    pub log: Option<(&'a CastLog, u64)>,
}

impl Scene<'_> {
    /// Writes the hits that fit, nearest first, and returns how many there are.
    #[inline(always)]
    pub fn run(&self, query: &Query, mode: QueryMode, hits: &mut impl HitBuffer) -> Result<usize> {
        if mode == QueryMode::All {
            return self.all(query, hits);
        }
        let mut search = Search::new(self, query, mode)?;
        search.run(None);
        self.log(query, None, &search.blocker);
        if let Some(hit) = search.blocker.as_ref().filter(|_| hits.capacity() > 0) {
            hits.set(0, hit);
        }
        Ok(search.blocker.is_some().into())
    }

    /// The closest hit, or any.
    #[inline]
    pub fn one(&self, query: &Query, mode: QueryMode) -> Result<Option<Hit>> {
        let mut search = Search::new(self, query, mode)?;
        search.run(None);
        self.log(query, None, &search.blocker);
        Ok(search.blocker)
    }

    /// Gives the probe of a good query, and how far it looks.
    #[inline(always)]
    fn check<'q>(&self, query: &Query<'q>) -> Result<(Probe<'q>, f64)> {
        for (index, &body) in query.filter.ignored.iter().enumerate() {
            self.bodies.items.resolve(body).map_err(|error| error.at("ignored", index))?;
        }
        query.probe(self.backend)
    }

    fn all(&self, query: &Query, buffer: &mut dyn HitBuffer) -> Result<usize> {
        let (mut search, mut touches) = (Search::new(self, query, QueryMode::All)?, NearestHits::new(buffer));
        search.run(Some(&mut touches));
        if let Some(blocker) = search.blocker {
            if touches.cut_after(blocker.rank()).is_none() {
                // The count may include touches behind the blocker. Now that it is known, none of those is offered.
                touches.clear();
                search.run(Some(&mut touches));
            }
            touches.offer(&blocker);
        }
        let count = touches.finish();
        let nearest = (count.min(buffer.capacity()) > 0).then(|| buffer.rank(0).0.at_least(0.0));
        self.log(query, nearest, &search.blocker);
        Ok(count)
    }

    #[inline(always)]
    fn log(&self, query: &Query, nearest: Option<f32>, blocker: &Option<Hit>) {
        if let Some((log, steps)) = self.log {
            log.add(steps, query, nearest, *blocker);
        }
    }

    /// Visits each collider whose box the probe meets. The visitor returns the limit from then on.
    #[inline(always)]
    pub fn for_each_near(&self, probe: &Probe, mut limit: f64, visit: &mut dyn FnMut(u32, f64) -> f64) {
        for tree in self.broad.trees() {
            if limit != STOP && tree.len() > 0 {
                limit = probe.walk(Leaves::Tree(tree), limit, visit);
            }
        }
    }

    /// A touch as a hit on this collider.
    #[inline(always)]
    pub fn hit(&self, index: u32, touch: &Touch) -> Hit {
        let collider = &self.colliders[index];
        let (body, user_data) = (self.bodies.items.handle(collider.body), collider.def.user_data);
        Hit { body, collider: self.colliders.items.handle(index), user_data, ..Hit::new(touch) }
    }
}

/// One query under way.
struct Search<'a> {
    scene: &'a Scene<'a>,
    query: &'a Query<'a>,
    mode: QueryMode,
    probe: Probe<'a>,
    limit: f64,
    /// The nearest hit so far that blocks.
    blocker: Option<Hit>,
}

impl<'a> Search<'a> {
    #[inline(always)]
    fn new(scene: &'a Scene<'a>, query: &'a Query<'a>, mode: QueryMode) -> Result<Self> {
        let (probe, limit) = scene.check(query)?;
        Ok(Self { scene, query, mode, probe, limit, blocker: None })
    }

    #[inline(never)]
    fn run(&mut self, mut touches: Option<&mut NearestHits>) {
        let Self { scene, query, mode, ref probe, ref mut limit, ref mut blocker } = *self;
        scene.for_each_near(probe, *limit, &mut |index, _| {
            let candidate = Candidate { scene, query, mode, probe, index, collider: &scene.colliders[index] };
            candidate.for_each_hit(*limit, |hit| {
                if blocker.as_ref().is_some_and(|blocker| blocker.rank() <= hit.rank()) {
                    return;
                }
                if hit.blocks {
                    // A hit that rounds to the same distance may still come first.
                    let tied = hit.distance.next_up().at_most(query.max_distance);
                    (*blocker, *limit) = (Some(*hit), if mode == QueryMode::Any { STOP } else { tied.into() });
                } else if let Some(touches) = &mut touches {
                    touches.offer(hit);
                }
            });
            *limit
        });
    }
}

/// A collider whose box the probe meets.
struct Candidate<'a> {
    scene: &'a Scene<'a>,
    query: &'a Query<'a>,
    mode: QueryMode,
    probe: &'a Probe<'a>,
    index: u32,
    collider: &'a Collider,
}

impl Candidate<'_> {
    #[inline(always)]
    fn for_each_hit(&self, limit: f64, mut visit: impl FnMut(&Hit)) {
        let Self { probe, query, collider, .. } = *self;
        let verdict = self.verdict_before();
        if verdict == Verdict::Ignore {
            return;
        }
        if query.filter.each_part && self.mode == QueryMode::All && query.kind != QueryKind::Bounds {
            return self.for_each_part(verdict, limit, &mut visit);
        }
        let mut last_verdict = verdict;
        let touch = query.nearest_touch(probe, collider.shape(), &collider.pose, limit, |touch| {
            let verdict = self.verdict_after(touch, verdict);
            last_verdict = if self.counts(verdict) { verdict } else { last_verdict };
            self.counts(verdict)
        });
        if let Some(touch) = &touch {
            visit(&self.hit(touch, last_verdict));
        }
    }

    #[inline(never)]
    fn for_each_part(&self, verdict: Verdict, limit: f64, visit: &mut dyn FnMut(&Hit)) {
        let (shape, pose) = (self.collider.shape(), &self.collider.pose);
        let starts_inside = || self.probe.first_touch(shape, pose, 0.0, |touch| touch.distance < 0.0).is_some();
        if self.query.filter.skip_start_overlaps && starts_inside() {
            return;
        }
        self.probe.for_each_touch(shape, pose, limit, &mut |touch| {
            let verdict = self.verdict_after(touch, verdict);
            if self.counts(verdict) {
                visit(&self.hit(touch, verdict));
            }
            limit
        });
    }

    #[inline(always)]
    fn verdict_before(&self) -> Verdict {
        let Self { scene, collider, .. } = self;
        let (filter, body) = (&self.query.filter, || scene.bodies.items.handle(collider.body));
        if !filter.admits(collider, scene.hits_triggers) || filter.ignored.iter().any(|&ignored| ignored == body()) {
            return Verdict::Ignore;
        }
        let blocks = self.mode != QueryMode::All || filter.blocking_layers & collider.def.filter.layer_bit() != 0;
        let verdict = if blocks { Verdict::Block } else { Verdict::Touch };
        let Some(callbacks) = filter.callbacks else { return verdict };
        callbacks.before(body(), scene.colliders.items.handle(self.index), collider.def.user_data).or(verdict)
    }

    #[inline(always)]
    fn verdict_after(&self, touch: &Touch, before: Verdict) -> Verdict {
        self.query.filter.callbacks.map_or(before, |callbacks| callbacks.after(&self.hit(touch, before)).or(before))
    }

    #[inline(always)]
    fn counts(&self, verdict: Verdict) -> bool {
        verdict == Verdict::Block || (verdict == Verdict::Touch && self.mode == QueryMode::All)
    }

    #[inline(always)]
    fn hit(&self, touch: &Touch, verdict: Verdict) -> Hit {
        Hit { blocks: verdict == Verdict::Block, ..self.scene.hit(self.index, touch) }
    }
}
