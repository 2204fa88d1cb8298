//! Scene queries. They see every edit at once, allocate nothing, and may run on many threads.

use super::World;
use crate::base::error::{Error, Result};
use crate::base::math::Position;
use crate::base::profile::zone;
use crate::base::simd::StandardFloats;
use crate::query::{
    Batch, Hit, HitBuffer, Landing, PacketQuery, QUERY_CHUNK, Query, QueryKind, QueryMode, QueryScene, Trajectory,
};

impl World {
    /// The closest hit. Of hits at one distance it is the one with the lowest handle.
    ///
    /// ```
    /// use keel::{Position, Query, Shape, Vec3, World};
    ///
    /// let mut world = World::new(&Default::default())?;
    /// let ground = world.create_body(&Default::default())?;
    /// world.create_collider(ground, &Shape::plane()?, &Default::default())?;
    ///
    /// let hit = world.query(&Query::ray(Position::new(0.0, 2.0, 0.0), -Vec3::Y))?.unwrap();
    /// assert_eq!((hit.distance, hit.body), (2.0, ground));
    /// # Ok::<(), keel::Error>(())
    /// ```
    pub fn query(&self, query: &Query) -> Result<Option<Hit>> {
        let _floats = StandardFloats::enter();
        self.scene().closest(query)
    }

    /// One hit, of the library's choosing but the same on every peer.
    pub fn query_any(&self, query: &Query) -> Result<Option<Hit>> {
        self.query(query)
    }

    /// Whether there is a hit. It stops at the first that it finds.
    pub fn is_hit(&self, query: &Query) -> Result<bool> {
        let _floats = StandardFloats::enter();
        Ok(self.scene().run(query, QueryMode::Any, &mut [].as_mut_slice())? > 0)
    }

    /// Fills `hits` with the nearest, in order, and returns how many there are in all.
    pub fn query_all(&self, query: &Query, mut hits: &mut [Hit]) -> Result<usize> {
        let _floats = StandardFloats::enter();
        self.scene().run(query, QueryMode::All, &mut hits)
    }

    /// Runs queries on the world's threads. Each gets an equal run of `hits`, and its count or its error in `counts`.
    pub fn query_batch(
        &self,
        queries: &[Query],
        mode: QueryMode,
        hits: &mut [Hit],
        counts: &mut [Result<usize>],
    ) -> Result<()> {
        if counts.len() != queries.len() {
            return Err(Error::argument("the length of counts", counts.len(), queries.len()));
        }
        let _zone = zone!("Keel queries");
        let (_floats, room) = (StandardFloats::enter(), hits.len() / queries.len().max(1));
        self.workers.for_each_chunk_with(counts, QUERY_CHUNK, (hits, room), |first, counts, hits| {
            let mut batch = Slices { queries: &queries[first..], mode, hits, room, counts };
            self.scene().run_batch(0..batch.counts.len(), &mut batch);
        });
        Ok(())
    }

    /// Sweeps a shape along the arc that a body would fly. `path` gets as many of the arc's points as fit.
    pub fn cast_trajectory(&self, trajectory: &Trajectory, path: &mut [Position]) -> Result<Landing> {
        self.fly(trajectory, &mut |index, point| path.get_mut(index).into_iter().for_each(|slot| *slot = point))
    }

    pub(crate) fn fly(&self, trajectory: &Trajectory, path: &mut dyn FnMut(usize, Position)) -> Result<Landing> {
        let _floats = StandardFloats::enter();
        let tuning = self.settings.tuning(trajectory.dt, self.backend);
        self.scene().fly(trajectory, (tuning.gravity, tuning.substeps), path)
    }

    #[inline(always)]
    pub(crate) fn scene(&self) -> QueryScene<'_> {
        let Self { bodies, colliders, broad, .. } = self;
        let log = self.cast_log.as_ref().map(|log| (log, self.stats.steps));
        QueryScene {
            bodies,
            colliders,
            broad,
            log,
            backend: self.backend,
            hits_triggers: self.settings.queries_hit_triggers,
        }
    }
}

/// One task's part of a batch.
struct Slices<'a, 'q> {
    queries: &'a [Query<'q>],
    mode: QueryMode,
    hits: &'a mut [Hit],
    /// The hits that each query has.
    room: usize,
    counts: &'a mut [Result<usize>],
}

impl<'q> Batch<'q> for Slices<'_, 'q> {
    fn capacity(&self) -> usize {
        self.room
    }

    fn packet(&self, first: usize) -> Option<PacketQuery<'q>> {
        self.queries[first..].first_chunk().filter(|_| self.mode == QueryMode::Closest).and_then(PacketQuery::of)
    }

    fn is_simple_cast(&self, index: usize) -> bool {
        let Query { kind, filter, .. } = &self.queries[index];
        *kind == QueryKind::Cast && self.mode != QueryMode::All && filter.callbacks.is_none()
    }

    fn query(&self, index: usize) -> Option<Query<'q>> {
        Some(self.queries[index])
    }

    fn answer(&mut self, index: usize, hit: &Option<Hit>) {
        self.counts[index] = Ok((&mut self.hits[index * self.room..][..self.room]).set_only(hit));
    }

    fn run_alone(&mut self, index: usize, scene: &QueryScene) {
        let hits = &mut &mut self.hits[index * self.room..][..self.room];
        self.counts[index] = scene.run(&self.queries[index], self.mode, hits);
    }
}
