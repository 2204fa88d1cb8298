//! A convex shape against a mesh or height field.
//!
//! Where the surface is smooth, contacts take the triangles' own normals and whole blocks are clipped at once. Only
//! beside an edge that can be run into is a triangle taken alone.

use super::clip::{Clipper, WITNESS};
use super::merge::SMOOTH_COSINE;
use super::nearby::{ConvexOnSurface, NearbyTriangles, id_on_triangle, on_triangle};
use super::placed::{PlacedConvex, tolerance};
use super::smooth::TriangleGroup;
use super::{ConvexResult, Manifold, ManifoldPoint, general, id_within};
use crate::base::math::{Quat, Transform, Vec3};
use crate::base::simd::{LANES, Lanes, Mask, set_bits, with_lanes};
use crate::collision::narrow::gjk::closest_points;
use crate::collision::narrow::greatest::Greatest;
use crate::geometry::shape::{Convex, Segment, Triangle, area_vector, nearest_on_triangle};

/// Relative to its size: a shape that reaches this far below a triangle's plane is beside it rather than on it.
const BESIDE: f32 = 0.1;
/// In tolerances: beside an edge, a contact that is deeper than this may have come in from the side.
const SUSPECT_DEPTH: f32 = 10.0;

impl NearbyTriangles {
    /// Adds the manifolds of the shape that the triangles were gathered for.
    pub fn collide(&mut self, clipper: &mut Clipper, visitor: &ConvexOnSurface, manifolds: &mut Vec<Manifold>) {
        if self.list.is_empty() {
            return;
        }
        let first = manifolds.len();
        match visitor.placed.convex {
            Convex::Point { radius } => {
                with_lanes!(clipper.backend, F => self.sphere::<F>(radius, visitor.margin, manifolds))
            }
            _ => self.solid(clipper, visitor, manifolds),
        }
        if visitor.surface_rotation != Quat::IDENTITY {
            let axes = visitor.surface_rotation.to_matrix();
            manifolds[first..].iter_mut().for_each(|manifold| *manifold = manifold.rotated(&axes));
        }
    }

    /// A sphere meets each triangle at its nearest point.
    #[inline(always)]
    fn sphere<F: Lanes>(&self, radius: f32, margin: f32, manifolds: &mut Vec<Manifold>) {
        for (block, triangles) in self.blocks.iter().zip(self.list.chunks(LANES)) {
            let corners = block.load::<F>();
            let (nearest, is_over_face) = nearest_on_triangle(Vec3::zero(), corners);
            let distance = nearest.length();
            let is_buried = area_vector(corners).dot(corners[0]).is_gt(F::zero());
            let has_way = !(is_over_face | is_buried) & distance.is_gt(F::splat(tolerance(radius)));
            let normal = Vec3::select(has_way, nearest / distance, -area_vector(corners).normalized()).store();
            let separation = F::select(is_buried, -distance, distance) - F::splat(radius);
            for lane in set_bits(separation.is_le(F::splat(margin)).bits() & block.pending) {
                let (normal, separation) = (normal.lane(lane), separation.store().0[lane]);
                let point = ManifoldPoint { point: normal * radius, separation, id: 0 };
                manifolds.push(on_triangle(Manifold::single(normal, point), &triangles[lane]));
            }
        }
    }

    /// Any shape but a sphere.
    fn solid(&mut self, clipper: &mut Clipper, visitor: &ConvexOnSurface, manifolds: &mut Vec<Manifold>) {
        with_lanes!(clipper.backend, F => self.cull::<F>(visitor));
        let is_near_edge = self.visit_edges(visitor, manifolds);
        if is_near_edge {
            for (block, triangles) in self.blocks.iter_mut().zip(self.list.chunks(LANES)) {
                collide_alone(clipper, visitor, triangles, block.pending & block.beside, manifolds);
                block.pending &= !block.beside;
            }
        }
        let suspect = if is_near_edge { -SUSPECT_DEPTH * tolerance(visitor.placed.size) } else { f32::MIN };
        while self.blocks().iter().any(|block| block.pending != 0) {
            let normal = with_lanes!(clipper.backend, F => self.next_group::<F>());
            match (TriangleGroup { blocks: self.blocks(), triangles: &self.list, normal }).clip(clipper, visitor) {
                Some(manifold) if manifold.separation() < suspect => {
                    for (block, triangles) in self.blocks.iter().zip(self.list.chunks(LANES)) {
                        collide_alone(clipper, visitor, triangles, block.grouped, manifolds);
                    }
                }
                manifold => manifolds.extend(manifold),
            }
        }
    }

    /// Leaves pending the triangles that both the shape's ball and its extent along their normal come near.
    #[inline(always)]
    fn cull<F: Lanes>(&mut self, visitor: &ConvexOnSurface) {
        let (center, near) = (Vec3::broadcast(visitor.center), F::splat(visitor.radius + visitor.margin));
        for block in &mut self.blocks[..self.list.len().div_ceil(LANES)] {
            let corners = block.load::<F>();
            let normal = area_vector(corners).normalized();
            let gap = visitor.gap_from(corners[0], normal);
            let remoteness = (nearest_on_triangle(center, corners).0 - center).length_squared();
            let has_area = normal.length_squared().is_gt(F::splat(0.5));
            block.pending &= (has_area & gap.is_le(F::splat(visitor.margin)) & remoteness.is_le(near * near)).bits();
            block.beside = gap.is_lt(F::splat(-BESIDE * visitor.placed.size)).bits();
            (block.normal, block.remoteness) = (normal.store(), remoteness.store());
        }
    }

    /// Whether the shape may be near an edge that can be run into. A capsule's contacts with such edges are added.
    fn visit_edges(&self, visitor: &ConvexOnSurface, manifolds: &mut Vec<Manifold>) -> bool {
        let mut is_near = false;
        for (block, triangles) in self.blocks.iter().zip(self.list.chunks(LANES)) {
            for triangle in set_bits(block.pending & block.sharp).map(|lane| &triangles[lane]) {
                for i in set_bits(triangle.active_edges.into()) {
                    let start = triangle.vertices[i];
                    let edge = Segment { start, direction: triangle.vertices[(i + 1) % 3] - start };
                    is_near |= match visitor.placed.convex {
                        Convex::Segment { half_height, radius } => {
                            let manifold = capsule_on_edge(visitor, half_height, radius, &edge, triangle);
                            manifolds.extend(manifold);
                            manifold.is_some()
                        }
                        _ => {
                            (edge.nearest(visitor.center) - visitor.center).length() <= visitor.radius + visitor.margin
                        }
                    };
                }
            }
        }
        is_near
    }

    /// Groups the nearest pending triangle with those of like normal and material, and returns its normal.
    #[inline(always)]
    fn next_group<F: Lanes>(&mut self) -> Vec3 {
        let mut nearest = Greatest::<F>::new();
        for (i, block) in self.blocks().iter().enumerate() {
            nearest.offer_where(i, -block.remoteness.load::<F>(), lane_mask::<F>(block.pending));
        }
        let (_, leader) = nearest.get();
        let (normal, material) = (self.blocks[leader / LANES].normal.lane(leader % LANES), self.list[leader].material);
        for (block, triangles) in self.blocks.iter_mut().zip(self.list.chunks(LANES)) {
            let cosine = block.normal.load::<F>().dot(Vec3::broadcast(normal));
            block.grouped = block.pending & cosine.is_ge(F::splat(SMOOTH_COSINE)).bits();
            if self.has_materials {
                set_bits(block.grouped)
                    .for_each(|lane| block.grouped ^= u32::from(triangles[lane].material != material) << lane);
            }
            block.pending &= !block.grouped;
        }
        normal
    }
}

/// The mask whose lanes are the low eight of `bits`.
#[inline(always)]
fn lane_mask<F: Lanes>(bits: u32) -> F::Mask {
    const HALVINGS: [f32; LANES] = [0.5, 0.25, 0.125, 0.0625, 0.03125, 0.015625, 0.0078125, 0.00390625];
    let shifted = F::splat(bits as i32 as f32) * F::load(&HALVINGS);
    (shifted - shifted.floor()).is_ge(F::splat(0.5))
}

fn capsule_on_edge(
    visitor: &ConvexOnSurface,
    half_height: f32,
    radius: f32,
    edge: &Segment<f32>,
    triangle: &Triangle,
) -> Option<Manifold> {
    let half = visitor.placed.axes.y * half_height;
    let [on_core, on_edge] = Segment { start: -half, direction: half + half }.nearest_pair(edge);
    let separation = (on_edge - on_core).length() - radius;
    (separation <= visitor.margin).then(|| {
        let normal = (on_edge - on_core).try_normalized().unwrap_or_else(|| -triangle.normal());
        let point =
            ManifoldPoint { point: on_core + normal * radius, separation, id: id_within(WITNESS, triangle.index) };
        on_triangle(Manifold::single(normal, point), triangle)
    })
}

/// Collides each of the triangles in `lanes` as a convex shape of its own.
fn collide_alone(
    clipper: &mut Clipper,
    visitor: &ConvexOnSurface,
    triangles: &[Triangle],
    lanes: u32,
    manifolds: &mut Vec<Manifold>,
) {
    let (a, in_a) = (&visitor.placed, Transform::new(Vec3::ZERO, visitor.rotation.inverse()));
    for triangle in set_bits(lanes).map(|lane| &triangles[lane]) {
        let b = PlacedConvex { convex: Convex::Triangle(triangle.vertices), axes: Quat::IDENTITY.to_matrix(), ..*a };
        let guess = a.local(-triangle.normal());
        if let Some(closest) = closest_points(clipper.backend, a.convex, b.convex, &in_a, guess, visitor.margin)
            && let ConvexResult::Touching(mut manifold) = general::around(clipper, a, &b, &closest, visitor.margin)
        {
            manifold.points_mut().iter_mut().for_each(|point| point.id = id_on_triangle(point.id, triangle));
            manifolds.push(on_triangle(manifold, triangle));
        }
    }
}
