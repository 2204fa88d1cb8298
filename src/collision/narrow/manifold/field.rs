//! A distance field against anything but a compound.
//!
//! Points of each shape's surface are measured against the other shape. A field's own are about a cell apart, so it
//! feels nothing that is much finer.

use super::ghost::smooth_cosine;
use super::nearby::on_triangle;
use super::placed::PlacedConvex;
use super::{Manifold, ManifoldPoint, ShapePair, ground, id_within};
use crate::base::math::{Aabb, Plane, Transform, Vec3};
use crate::base::simd::{Backend, Real, with_lanes};
use crate::geometry::shape::{Convex, DistanceField, Geometry, Segment, Surface, Triangle, cuboid_distance};

/// The cosine by which the normals of two surfaces must oppose each other. Otherwise one is the other's flank.
const OPPOSED: f32 = 0.5;
/// In cells: how far behind a triangle a point is still pushed back through it.
const DEEPEST_CELLS: f32 = 3.0;
/// How far each way in the list a triangle's neighbour is sought. If it is not found, their edge is measured too.
const NEIGHBORS: usize = 64;
/// The points taken around each rim of a cylinder.
const RIM_POINTS: u32 = 16;

/// The field, and the manifolds found so far in its frame.
struct FieldSearch<'a> {
    backend: Backend,
    field: &'a DistanceField,
    bounds: Aabb,
    margin: f32,
    manifolds: &'a mut Vec<Manifold>,
}

/// Adds the manifolds of the pair, whose `a` is `field`. Each has one point. `triangles` is scratch.
pub(super) fn collide(
    backend: Backend,
    field: &DistanceField,
    pair: &ShapePair,
    triangles: &mut Vec<Triangle>,
    manifolds: &mut Vec<Manifold>,
) {
    let (first, place) = (manifolds.len(), pair.b_in_a());
    let mut search = FieldSearch { backend, field, bounds: pair.bounds_of_b_in_a(), margin: pair.margin, manifolds };
    if let Some(ground) = ground::under(pair) {
        search.plane(&Plane { normal: pair.rotation_a.unrotate(ground.normal), ..ground });
    } else if let Some(surface) = pair.b.as_surface() {
        search.surface(surface, &place, pair.a.centroid(), triangles);
    } else if let Geometry::Field(other) = pair.b.geometry() {
        search.field(other, &place, &pair.swapped().bounds_of_b_in_a());
    } else {
        search.convex(&PlacedConvex::new(pair.b, place.rotation, place.translation));
    }
    let axes = pair.rotation_a.to_matrix();
    manifolds[first..].iter_mut().for_each(|manifold| *manifold = manifold.rotated(&axes));
}

impl FieldSearch<'_> {
    fn plane(&mut self, plane: &Plane) {
        let mut bounds = self.bounds;
        let lowest = bounds.center() - bounds.half_extents().copysign(plane.normal);
        let room = self.margin - plane.height(lowest);
        for axis in 0..3 {
            let reach = room.at_least(0.0) / plane.normal[axis].abs();
            bounds.min[axis] = (lowest[axis] - reach).at_least(bounds.min[axis]);
            bounds.max[axis] = (lowest[axis] + reach).at_most(bounds.max[axis]);
        }
        for_each_point(self.backend, self.field, &bounds, &mut |id, point| {
            self.add(point, -plane.normal, plane.height(point), id);
        });
    }

    fn field(&mut self, other: &DistanceField, place: &Transform, bounds_in_other: &Aabb) {
        for_each_point(self.backend, self.field, &self.bounds.clone(), &mut |id, point| {
            if let Some((distance, outward)) = other.sample_within(place.unapply(point)) {
                self.add(point, -place.rotation.rotate(outward), distance, id);
            }
        });
        for_each_point(self.backend, other, bounds_in_other, &mut |id, point| self.measure(place.apply(point), id));
    }

    fn convex(&mut self, other: &PlacedConvex) {
        match other.convex {
            Convex::Point { radius } => self.round(other.origin, Vec3::ZERO, radius),
            Convex::Segment { half_height, radius } => self.round(other.origin, other.axes.y * half_height, radius),
            _ => self.solid(other),
        }
    }

    /// Each part of the field near a sphere or capsule is measured from the point of it that would touch there.
    fn round(&mut self, center: Vec3, half: Vec3, radius: f32) {
        let (core, field) = (Segment { start: center - half, direction: half + half }, self.field);
        for (id, end) in
            [center - half, center + half].into_iter().enumerate().take(1 + usize::from(half != Vec3::ZERO))
        {
            self.measure_ball(end, radius, field.sample(end).1, id as u32);
        }
        let near = radius + self.margin + 0.5 * field.cell_size();
        for_each_point(self.backend, field, &self.bounds.inflated(field.cell_size()), &mut |id, point| {
            let on_core = core.nearest(point);
            if (on_core - point).length() <= near {
                self.measure_ball(on_core, radius, field.sample(point).1, 2 + id);
            }
        });
    }

    /// Measures the side of a ball that faces a surface with about the normal `outward`.
    fn measure_ball(&mut self, center: Vec3, radius: f32, outward: Vec3, id: u32) {
        let Some((distance, normal)) = self.field.sample_within(center - outward * radius) else { return };
        let cosine = normal.dot(outward);
        if cosine >= OPPOSED {
            let separation = distance - radius * (1.0 - cosine);
            self.add(center - normal * (radius + separation), normal, separation, id_within(id, 0));
        } else {
            // The ball is so deep that its side has come out beyond.
            let (distance, normal) = self.field.sample(center);
            self.add(center - normal * distance, normal, distance - radius, id_within(id, 0));
        }
    }

    fn solid(&mut self, other: &PlacedConvex) {
        for_each_corner(&other.convex, |id, corner| self.measure(other.place(corner), id));
        for_each_point(self.backend, self.field, &self.bounds.clone(), &mut |id, point| {
            let (distance, outward) = solid_distance(&other.convex, other.local(point - other.origin));
            let normal = other.axes * -outward;
            if distance <= self.margin && self.field.sample(point).1.dot(normal) >= OPPOSED {
                self.add(point, normal, distance, id);
            }
        });
    }

    fn surface(&mut self, surface: Surface, place: &Transform, centroid: Vec3, near: &mut Vec<Triangle>) {
        let bounds = self.bounds.transformed(&place.inverse()).inflated(self.margin);
        near.clear();
        with_lanes!(self.backend, F => surface.for_each_triangle::<F>(&bounds, |triangle| near.push(*triangle)));
        for triangle in near.iter_mut() {
            triangle.vertices = triangle.vertices.map(|vertex| place.apply(vertex));
            if surface.two_sided() && triangle.normal().dot(centroid - triangle.vertices[0]) < 0.0 {
                *triangle = triangle.flipped();
            }
        }
        for (index, triangle) in near.iter().enumerate() {
            let first = self.manifolds.len();
            self.triangle(triangle, &near[index.saturating_sub(NEIGHBORS)..near.len().min(index + NEIGHBORS)]);
            self.manifolds[first..].iter_mut().for_each(|manifold| *manifold = on_triangle(*manifold, triangle));
        }
    }

    fn triangle(&mut self, triangle: &Triangle, others: &[Triangle]) {
        let (corners, normal) = (triangle.vertices, triangle.normal());
        let (plane, depth) = (Plane::through(corners[0], normal), DEEPEST_CELLS * self.field.cell_size());
        let edges = [0, 1, 2].map(|i| Segment { start: corners[i], direction: corners[(i + 1) % 3] - corners[i] });
        let bounds = triangle.bounds().swept(normal * self.margin).swept(normal * -depth);
        for_each_point(self.backend, self.field, &bounds, &mut |id, point| {
            let height = plane.height(point);
            let is_over = || edges.iter().all(|edge| edge.direction.cross(point - edge.start).dot(normal) >= 0.0);
            if (-depth..=self.margin).contains(&height) && is_over() && self.field.sample(point).1.dot(normal) < 0.0 {
                self.add(point, -normal, height, id);
            }
        });
        for (i, edge) in edges.iter().enumerate() {
            if !others.iter().any(|other| continues(other, [corners[i], corners[(i + 1) % 3]], normal)) {
                self.edge(edge, id_within(i as u32, triangle.index));
            }
        }
    }

    /// Measures an edge a cell at a time, where it passes the field.
    fn edge(&mut self, edge: &Segment<f32>, id: u32) {
        let length = edge.direction.length();
        let steps = (length / self.field.cell_size()).ceil().at_least(1.0);
        let middle = edge.nearest_fraction(self.bounds.center()) * steps;
        let spread = (self.bounds.half_extents().length() + self.margin) / length * steps;
        for step in (middle - spread).at_least(0.0) as u32..=(middle + spread + 1.0).at_most(steps) as u32 {
            self.measure(edge.at(step as f32 / steps), id ^ step);
        }
    }

    /// Measures a point of the other shape against the field.
    fn measure(&mut self, point: Vec3, id: u32) {
        if let Some((distance, normal)) = self.field.sample_within(point) {
            self.add(point - normal * distance, normal, distance, id_within(id, 0));
        }
    }

    fn add(&mut self, point: Vec3, normal: Vec3, separation: f32, id: u32) {
        if separation <= self.margin {
            self.manifolds.push(Manifold::single(normal, ManifoldPoint { point, separation, id }));
        }
    }
}

/// Whether a triangle goes on from another's edge, and makes no ridge with it.
fn continues(triangle: &Triangle, [start, end]: [Vec3; 2], normal: Vec3) -> bool {
    let corner = |i: usize| triangle.vertices[i % 3];
    (0..3).find(|&i| corner(i) == end && corner(i + 1) == start).is_some_and(|i| {
        normal.dot(corner(i + 2) - start) >= 0.0 || normal.dot(triangle.normal()) >= smooth_cosine(false)
    })
}

fn for_each_point(backend: Backend, field: &DistanceField, bounds: &Aabb, visit: &mut dyn FnMut(u32, Vec3)) {
    with_lanes!(backend, F => field.for_each_surface_point::<F>(bounds, visit));
}

/// Visits the vertices of a box or hull, or points around the rims of a cylinder.
fn for_each_corner(convex: &Convex, mut visit: impl FnMut(u32, Vec3)) {
    match *convex {
        Convex::Cuboid(half) => (0..8).for_each(|i| visit(i, half.scaled(Vec3::octant(i as usize)))),
        Convex::Hull(hull) => (0..).zip(&hull.vertices).for_each(|(i, &vertex)| visit(i, vertex)),
        Convex::Cylinder { radius, half_height } => {
            for i in 0..2 * RIM_POINTS {
                let (sin, cos) = libm::sincosf((i / 2) as f32 * (core::f32::consts::TAU / RIM_POINTS as f32));
                visit(i, Vec3::new(radius * cos, if i % 2 == 0 { -half_height } else { half_height }, radius * sin));
            }
        }
        _ => {}
    }
}

/// The signed distance of a point from a box, hull or cylinder, and the way out. Beside a hull's edge it falls short.
fn solid_distance(convex: &Convex, point: Vec3) -> (f32, Vec3) {
    match *convex {
        Convex::Cuboid(half) => cuboid_distance(half, point),
        Convex::Cylinder { radius, half_height } => {
            let level = Vec3::new(point.x, 0.0, point.z);
            let (distance, outward) =
                cuboid_distance(Vec3::new(radius, half_height, f32::MAX), Vec3::new(level.length(), point.y, 0.0));
            (distance, level.try_normalized().unwrap_or(Vec3::X) * outward.x + Vec3::Y * outward.y)
        }
        Convex::Hull(hull) => {
            let heights = hull.planes.iter().map(|plane| (plane.height(point), plane.normal));
            heights.fold((f32::MIN, Vec3::Y), |best, next| if next.0 > best.0 { next } else { best })
        }
        _ => (f32::MAX, Vec3::Y),
    }
}
