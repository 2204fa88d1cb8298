//! The rays of a batch that spread from one point, as a camera's or a lidar's do, go eight at a time.

use super::{Hit, Query, QueryKind, QueryMode, QueryScene, QueryShape};
use crate::base::error::check;
use crate::base::math::{Position, Vec3};
use crate::base::simd::{LANES, Lanes, with_lanes};
use crate::collision::narrow::shape_query::packet::{Rays, farthest};
use crate::geometry::shape::Geometry;

/// The square of the sine of the widest packet, about 3°. Wider ones share too little of their walks.
const MAX_SPREAD: f32 = 2.5e-3;

/// Whether the first and last of eight rays promise that they are a packet. It is a cheap test to make first.
#[inline(always)]
pub(crate) fn may_be_packet((first, a): (Position, Vec3), (last, b): (Position, Vec3)) -> bool {
    first == last && a.cross(b).length_squared() < MAX_SPREAD * a.length_squared() * b.length_squared()
}

/// Eight queries that are `common` in all but their directions and lengths.
pub(crate) struct PacketQuery<'a> {
    pub common: Query<'a>,
    pub directions: [Vec3; LANES],
    pub max_distances: [f32; LANES],
}

impl<'a> PacketQuery<'a> {
    pub fn of(queries: &[Query<'a>; LANES]) -> Option<Self> {
        let ([common, .., last], line) = (queries, |query: &Query| (query.pose.position, query.direction));
        let is_alike =
            |ray: &Query| ray.is_plain_ray() && ray.pose == common.pose && ray.filter.is_like(&common.filter);
        (may_be_packet(line(common), line(last)) && queries.iter().all(is_alike)).then(|| Self {
            common: *common,
            directions: queries.each_ref().map(|ray| ray.direction),
            max_distances: queries.each_ref().map(|ray| ray.max_distance),
        })
    }

    #[inline(always)]
    fn query(&self, lane: usize) -> Query<'a> {
        Query { direction: self.directions[lane], max_distance: self.max_distances[lane], ..self.common }
    }
}

impl QueryScene<'_> {
    /// Finds the closest hit of each query, with the bits of single calls. Gives up unless they are a packet of good
    /// rays.
    #[inline(never)]
    pub(super) fn packet(&self, queries: &PacketQuery, found: &mut [Option<Hit>; LANES]) -> Option<()> {
        queries.common.is_plain_ray().then_some(())?;
        with_lanes!(self.backend, F => self.trace_packet::<F>(queries, found))?;
        (0..LANES).for_each(|lane| self.log(&queries.query(lane), None, &found[lane]));
        Some(())
    }

    #[inline(always)]
    fn trace_packet<F: Lanes>(&self, queries: &PacketQuery, found: &mut [Option<Hit>; LANES]) -> Option<()> {
        let (first, _) =
            self.check(&Query { kind: QueryKind::Cast, shape: QueryShape::POINT, ..queries.common }).ok()?;
        let (mut directions, mut limits) = ([Position::ORIGIN; LANES], [0.0; LANES]);
        for lane in 0..LANES {
            directions[lane] = check::direction_f64("direction", queries.directions[lane]).ok()?;
            limits[lane] = check::limit("max_distance", queries.max_distances[lane]).ok()?.into();
        }
        let rays = Rays { backend: self.backend, pose: first.pose, directions, back_faces: first.back_faces };
        let packet = Rays { pose: first.measured_from(self.broad.origin()).pose, ..rays }.packet(0.0)?;
        for tree in self.broad.trees() {
            if tree.len() == 0 {
                continue;
            }
            tree.cast_packet::<F>(
                &packet,
                farthest(&limits),
                #[inline(always)]
                |index, _| {
                    if self.admits(&queries.common.filter, &self.colliders[index]) {
                        self.packet_against::<F>((queries, &rays), index, &mut limits, found);
                    }
                    farthest(&limits)
                },
            );
        }
        Some(())
    }

    #[inline(always)]
    fn packet_against<F: Lanes>(
        &self,
        (queries, rays): (&PacketQuery, &Rays),
        index: u32,
        limits: &mut [f64; LANES],
        found: &mut [Option<Hit>; LANES],
    ) {
        let (shape, pose, before) = (self.colliders[index].shape(), &self.colliders[index].pose, *limits);
        let mut keep = |lane: usize, hit: Hit| {
            queries.query(lane).keep_nearer(QueryMode::Closest, hit, (&mut found[lane], &mut limits[lane]));
        };
        if let Geometry::Mesh(mesh) = shape.geometry() {
            let traced = rays.for_each_touch::<F>(
                (shape, mesh, pose),
                before,
                #[inline(always)]
                |lane, touch| keep(lane, Hit { blocks: true, ..self.hit(index, touch) }),
            );
            if traced.is_some() {
                return;
            }
        }
        for lane in 0..LANES {
            if let Some(hit) = self.ray_hit::<F>(&queries.common, &rays.ray(lane), index, before[lane]) {
                keep(lane, hit);
            }
        }
    }
}
