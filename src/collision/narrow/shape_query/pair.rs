//! Two shapes of any kinds: one is taken apart into query shapes of the other.

use super::{HasLeaves, QueryGoal, QueryTouch, STOP, ShapeQuery};
use crate::base::math::{Pose, Transform};
use crate::base::simd::{Backend, Real, set_bits, with_lanes};
use crate::collision::narrow::gjk::Closest;
use crate::geometry::shape::{Convex, Geometry, Shape};

/// The nearest points of two shapes, or those of the parts that are deepest in each other, in the poses' common frame.
pub(crate) fn separation(
    backend: Backend,
    a: &Shape,
    pose_a: &Transform,
    b: &Shape,
    pose_b: &Transform,
    max_distance: f32,
) -> Option<Closest> {
    let pair = [(a, Pose::IDENTITY * *pose_a), (b, Pose::IDENTITY * *pose_b)];
    nearest(backend, QueryGoal::Distance, pair, max_distance.into()).map(Closest::to_f32)
}

/// Whether two shapes touch. A mesh or height field is only its triangles.
pub(crate) fn overlaps(backend: Backend, a: &Shape, pose_a: &Transform, b: &Shape, pose_b: &Transform) -> bool {
    let pair = [(a, Pose::IDENTITY * *pose_a), (b, Pose::IDENTITY * *pose_b)];
    nearest(backend, QueryGoal::Overlap, pair, 0.0).is_some()
}

type PosedShape<'a> = (&'a Shape, Pose);

fn nearest(backend: Backend, goal: QueryGoal, [a, b]: [PosedShape; 2], limit: f64) -> Option<Closest<f64>> {
    let cost = |shape: &Shape| (effort(shape), shape.outer_radius());
    let is_swapped = cost(a.0) < cost(b.0);
    let (target, taken_apart) = if is_swapped { (b, a) } else { (a, b) };
    let mut search = PairSearch { backend, goal, target, limit, best: None };
    search.take_apart(taken_apart);
    let closest = search.best.map(|touch| Closest::from_a(touch.point, touch.normal.to_f64(), touch.distance))?;
    Some(if is_swapped { closest.flipped() } else { closest })
}

/// Ranks the shapes by how ill they suit being taken apart.
fn effort(shape: &Shape) -> u8 {
    match shape.geometry() {
        Geometry::Plane => 4,
        Geometry::Field(_) => 3,
        Geometry::Mesh(_) | Geometry::HeightField(_) => 2,
        Geometry::Compound(_) => 1,
        _ => 0,
    }
}

struct PairSearch<'a> {
    backend: Backend,
    goal: QueryGoal,
    target: PosedShape<'a>,
    limit: f64,
    best: Option<QueryTouch>,
}

impl PairSearch<'_> {
    fn take_apart(&mut self, (shape, pose): PosedShape) {
        if let Some(query) = ShapeQuery::of_shape(self.backend, shape) {
            return self.ask(ShapeQuery { pose, ..query });
        }
        let (backend, limit, bounds) = (self.backend, self.limit, self.target.0.bounds());
        // The target's box picks the parts that are worth asking about.
        let region = ShapeQuery::new(backend, Convex::Cuboid(bounds.half_extents()), bounds);
        let region = ShapeQuery { pose: self.target.1, ..region }.seen_from(&pose);
        if let Some(surface) = shape.as_surface() {
            region.walk(HasLeaves::Surface(surface), limit, &mut |leaf, _| {
                for lane in set_bits(surface.leaf_lanes(leaf)) {
                    let triangle = surface.triangle(leaf, lane);
                    self.ask(ShapeQuery {
                        pose,
                        ..ShapeQuery::new(backend, Convex::Triangle(triangle.vertices), triangle.bounds())
                    });
                }
                self.limit
            });
        } else if let Geometry::Compound(compound) = shape.geometry() {
            region.walk(HasLeaves::Tree(&compound.tree), limit, &mut |leaf, _| {
                let child = &compound.children[compound.child_index(leaf) as usize];
                self.take_apart((&child.shape, pose * child.transform));
                self.limit
            });
        } else if let Geometry::Field(field) = shape.geometry() {
            let dot = ShapeQuery::ball(backend, 0.0);
            let region = region.region(limit.at_least(0.0) as f32);
            let ask = |_, point| self.ask(ShapeQuery { pose: Pose::at(pose.apply(point)), ..dot });
            with_lanes!(backend, F => field.for_each_surface_point::<F>(&region, ask));
        }
    }

    fn ask(&mut self, query: ShapeQuery) {
        if self.limit == STOP {
            return;
        }
        let (query, (shape, pose)) = (ShapeQuery { goal: self.goal, ..query }, self.target);
        if let Some(touch) = query.first_touch(shape, &pose, self.limit, |_| true) {
            self.best = Some(touch);
            self.limit = if self.goal == QueryGoal::Overlap { STOP } else { touch.distance };
        }
    }
}
