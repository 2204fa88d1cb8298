//! The commonest query, a ray's one hit with no callbacks, as a single kernel. It gives the bits of the general search.

use super::{Hit, Query, QueryKind, QueryMode, QueryScene, QueryShape};
use crate::base::error::Result;
use crate::base::simd::{Lanes, with_lanes};
use crate::collision::narrow::shape_query::{MeshRay, STOP, ShapeQuery, tree_limit};
use crate::geometry::shape::Geometry;

impl Query<'_> {
    #[inline(always)]
    pub(super) fn is_plain_ray(&self) -> bool {
        self.kind == QueryKind::Cast
            && matches!(self.shape, QueryShape::Sphere { radius: 0.0 })
            && self.filter.callbacks.is_none()
    }
}

impl QueryScene<'_> {
    #[inline(never)]
    pub(super) fn plain_ray(&self, query: &Query, mode: QueryMode, best: &mut Option<Hit>) -> Result<()> {
        with_lanes!(self.backend, F => self.trace::<F>(query, mode, best))
    }

    #[inline(always)]
    fn trace<F: Lanes>(&self, query: &Query, mode: QueryMode, best: &mut Option<Hit>) -> Result<()> {
        // Restating what is known lets the compiler drop all that other queries need.
        let (ray, mut limit) = self.check(&Query { kind: QueryKind::Cast, shape: QueryShape::POINT, ..*query })?;
        let cast = ray.measured_from(self.broad.origin()).moving_box(0.0);
        for tree in self.broad.trees() {
            if limit == STOP || tree.len() == 0 {
                continue;
            }
            tree.cast::<F>(
                &cast,
                tree_limit(limit),
                #[inline(always)]
                |index, _| {
                    if let Some(hit) = self.ray_hit::<F>(query, &ray, index, limit) {
                        query.keep_nearer(mode, hit, (best, &mut limit));
                    }
                    tree_limit(limit)
                },
            );
        }
        Ok(())
    }

    #[inline(always)]
    pub(super) fn ray_hit<F: Lanes>(&self, query: &Query, ray: &ShapeQuery, index: u32, limit: f64) -> Option<Hit> {
        let collider = &self.colliders[index];
        let Geometry::Mesh(mesh) = collider.shape().geometry() else {
            return self.solid_ray_hit::<F>(query, ray, index, limit);
        };
        self.admits(&query.filter, collider).then_some(())?;
        let (mut ray, cast) = MeshRay::new(ray, (collider.shape(), mesh, &collider.pose), limit)?;
        mesh.cast::<F>(
            &cast,
            ray.max_t(),
            #[inline(always)]
            |leaf, _| ray.visit::<F>(leaf),
        );
        Some(Hit { blocks: true, ..self.hit(index, &ray.touch(&collider.pose)?) })
    }

    /// The same, for a collider that is no mesh.
    #[inline(always)]
    pub(super) fn solid_ray_hit<F: Lanes>(
        &self,
        query: &Query,
        ray: &ShapeQuery,
        index: u32,
        limit: f64,
    ) -> Option<Hit> {
        let collider = &self.colliders[index];
        if !self.admits(&query.filter, collider) {
            return None;
        }
        let mut touch = ray.first_ray_touch::<F>(collider.shape(), &collider.pose, limit)?;
        if touch.distance < 0.0 {
            touch = query.starting_inside(*ray, collider.shape(), &collider.pose, touch)?;
        }
        Some(Hit { blocks: true, ..self.hit(index, &touch) })
    }
}
