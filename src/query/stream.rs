//! The casts of a batch that want one hit each, and are no packet, walk the trees abreast.

use super::{Hit, Query, QueryKind, QueryMode, QueryScene, QueryShape};
use crate::base::math::{Position, Vec3};
use crate::base::simd::{ItemPlaces, Lanes, set_bits, with_lanes};
use crate::collision::narrow::shape_query::{MeshRay, STOP, ShapeQuery, tree_limit};
use crate::geometry::shape::Geometry;
use crate::geometry::tree::{ABREAST, Walks};

#[derive(Clone, Copy)]
struct StreamedCast<'a> {
    query: Query<'a>,
    shape_query: ShapeQuery<'a>,
    mode: QueryMode,
    /// In its batch.
    index: usize,
    limit: f64,
    found: Option<Hit>,
}

/// Gives the bits of single calls.
pub(super) struct CastStream<'a, 'w> {
    scene: QueryScene<'a>,
    casts: [StreamedCast<'a>; ABREAST],
    count: usize,
    /// Down the world's trees, and down those of meshes.
    outer: &'w mut Walks<'a>,
    inner: &'w mut Walks<'a>,
    mesh_rays: [Option<MeshRay<'a>>; ABREAST],
}

impl<'a, 'w> CastStream<'a, 'w> {
    /// The walks are lent, since moving them in would take their room on the stack twice.
    #[inline(always)]
    pub fn new(scene: QueryScene<'a>, outer: &'w mut Walks<'a>, inner: &'w mut Walks<'a>) -> Self {
        let (query, shape_query) = (Query::ray(Position::ORIGIN, Vec3::ZERO), ShapeQuery::ball(scene.backend, 0.0));
        let casts = [StreamedCast { query, shape_query, mode: QueryMode::Any, index: 0, limit: 0.0, found: None }; _];
        Self { scene, casts, count: 0, outer, inner, mesh_rays: [None; _] }
    }

    /// Takes a cast that has no callbacks, unless it is bad. It must not be full.
    #[inline(always)]
    pub fn offer(&mut self, index: usize, query: &Query<'a>, mode: QueryMode) -> bool {
        let Ok((shape_query, limit)) = self.scene.check(&Query { kind: QueryKind::Cast, ..*query }) else {
            return false;
        };
        let cast = &mut self.casts[self.count];
        (cast.query, cast.shape_query) = (*query, shape_query);
        (cast.mode, cast.index, cast.limit, cast.found) = (mode, index, limit, None);
        self.count += 1;
        true
    }

    pub fn is_full(&self) -> bool {
        self.count == ABREAST
    }

    /// Runs the casts that it has, and gives `answer` each one's index and hit.
    pub fn flush(&mut self, mut answer: impl FnMut(usize, &Option<Hit>)) {
        self.run();
        for cast in &self.casts[..core::mem::take(&mut self.count)] {
            self.scene.log(&cast.query, None, &cast.found);
            answer(cast.index, &cast.found);
        }
    }

    #[inline(never)]
    fn run(&mut self) {
        with_lanes!(self.scene.backend, F => self.trace::<F>());
    }

    #[inline(always)]
    fn trace<F: Lanes>(&mut self) {
        let (broad, leaves) = (self.scene.broad, ItemPlaces::of(self.scene.colliders.items.slots()));
        for tree in broad.trees().into_iter().filter(|tree| tree.len() > 0) {
            for (place, cast) in self.casts[..self.count].iter().enumerate().filter(|(_, cast)| cast.limit != STOP) {
                let moving = cast.shape_query.measured_from(broad.origin()).moving_box(0.0);
                self.outer.start(place, (tree, leaves), &moving, tree_limit(cast.limit));
            }
            while let at_colliders @ 1.. = self.outer.reach_leaves::<F>() {
                let mut in_meshes = 0;
                for place in set_bits(at_colliders) {
                    in_meshes |= u32::from(self.meet_collider::<F>(place)) << place;
                }
                if in_meshes != 0 {
                    self.trace_meshes::<F>(in_meshes);
                }
                for place in set_bits(at_colliders) {
                    self.outer.limit(place, tree_limit(self.casts[place].limit));
                }
            }
        }
    }

    /// Returns true if it has only started a ray down a mesh's tree.
    #[inline(always)]
    fn meet_collider<F: Lanes>(&mut self, place: usize) -> bool {
        let (scene, index) = (&self.scene, self.outer.leaf(place));
        let StreamedCast { query, shape_query, mode, limit, found, .. } = &mut self.casts[place];
        if !matches!(query.shape, QueryShape::Sphere { radius: 0.0 }) {
            *limit = scene.candidate(query, *mode, shape_query, index).offer(*limit, found, None);
            return false;
        }
        let (ray, collider) = (shape_query.as_ray(), &scene.colliders[index]);
        let Geometry::Mesh(mesh) = collider.shape().geometry() else {
            if let Some(hit) = scene.solid_ray_hit::<F>(query, &ray, index, *limit) {
                query.keep_nearer(*mode, hit, (found, limit));
            }
            return false;
        };
        if !scene.admits(&query.filter, collider) {
            return false;
        }
        let Some((ray, cast)) = MeshRay::new(&ray, (collider.shape(), mesh, &collider.pose), *limit) else {
            return false;
        };
        self.inner.start(place, (mesh.tree(), mesh.leaf_places()), &cast, ray.max_t());
        self.mesh_rays[place] = Some(ray);
        true
    }

    #[inline(always)]
    fn trace_meshes<F: Lanes>(&mut self, places: u32) {
        while let at_leaves @ 1.. = self.inner.reach_leaves::<F>() {
            for place in set_bits(at_leaves) {
                let Some(ray) = &mut self.mesh_rays[place] else { continue };
                self.inner.limit(place, ray.visit::<F>(self.inner.leaf(place)));
            }
        }
        for place in set_bits(places) {
            let (StreamedCast { query, mode, limit, found, .. }, index) =
                (&mut self.casts[place], self.outer.leaf(place));
            if let Some(ray) = &self.mesh_rays[place]
                && let Some(touch) = ray.touch(&self.scene.colliders[index].pose)
            {
                query.keep_nearer(*mode, Hit { blocks: true, ..self.scene.hit(index, &touch) }, (found, limit));
            }
        }
    }
}
