//! The rays of a batch that spread from one point, as a camera's or a lidar's do, go eight at a time.

use super::{Hit, Query, QueryKind, QueryMode, QueryShape, Scene, tied_with};
use crate::math::{Position, Vec3};
use crate::narrow::probe::STOP;
use crate::narrow::probe::fan::{Rays, fan_around, farthest, first_touches};
use crate::shape::Geometry;
use crate::simd::{LANES, Lanes, with_lanes};

/// The square of the sine of the widest fan, about 3°. Wider ones share too little of their walks.
const MAX_SPREAD: f32 = 2.5e-3;

/// Whether the first and last of eight rays promise that they are a fan. It is a cheap test to make first.
#[inline(always)]
pub(crate) fn may_be_fan((first, a): (Position, Vec3), (last, b): (Position, Vec3)) -> bool {
    first == last && a.cross(b).length_squared() < MAX_SPREAD * a.length_squared() * b.length_squared()
}

impl Scene<'_> {
    /// Finds the closest hit of each query, with the bits of single calls. Gives up unless they are a fan of good rays.
    #[inline(never)]
    pub fn fan(&self, queries: &[Query; LANES], found: &mut [Option<Hit>; LANES]) -> Option<()> {
        with_lanes!(self.backend, F => self.trace_fan::<F>(queries, found))?;
        queries.iter().zip(found).for_each(|(query, hit)| self.log(query, None, hit));
        Some(())
    }

    #[inline(always)]
    fn trace_fan<F: Lanes>(&self, queries: &[Query; LANES], found: &mut [Option<Hit>; LANES]) -> Option<()> {
        let (mut rays, mut limits) = ([QueryShape::POINT.probe(self.backend).ok()?; LANES], [0.0; LANES]);
        for (i, query) in queries.iter().enumerate() {
            (query.is_plain_ray() && query.pose.position == queries[0].pose.position).then_some(())?;
            (rays[i], limits[i]) =
                self.check(&Query { kind: QueryKind::Cast, shape: QueryShape::POINT, ..*query }).ok()?;
        }
        let fan = fan_around(&rays, 0.0)?;
        for tree in self.broad.trees() {
            tree.cast_fan::<F>(
                &fan,
                farthest(&limits),
                #[inline(always)]
                |index, _| {
                    self.fan_against::<F>((queries, &rays), index, &mut limits, found);
                    farthest(&limits)
                },
            );
        }
        Some(())
    }

    #[inline(always)]
    fn fan_against<F: Lanes>(
        &self,
        (queries, rays): (&[Query; LANES], &Rays),
        index: u32,
        limits: &mut [f64; LANES],
        found: &mut [Option<Hit>; LANES],
    ) {
        let (collider, mut admitted, mut touches) = (&self.colliders[index], *limits, [None; LANES]);
        for i in 0..LANES {
            admitted[i] = if self.admits(&queries[i].filter, collider) { limits[i] } else { STOP };
        }
        let (shape, pose) = (collider.shape(), &collider.pose);
        let is_traced = match shape.geometry() {
            Geometry::Mesh(mesh) => first_touches::<F>(rays, (shape, mesh, pose), admitted, &mut touches).is_some(),
            _ => false,
        };
        for i in 0..LANES {
            let hit = match &touches[i] {
                Some(touch) if is_traced => Some(Hit { blocks: true, ..self.hit(index, &touch.placed(pose)) }),
                None if is_traced => None,
                _ => self.ray_hit::<F>(&queries[i], &rays[i], index, limits[i]),
            };
            if let Some(hit) = hit
                && found[i].as_ref().is_none_or(|best| hit.rank() < best.rank())
            {
                (found[i], limits[i]) = (Some(hit), tied_with(&hit, &queries[i], QueryMode::Closest));
            }
        }
    }
}
