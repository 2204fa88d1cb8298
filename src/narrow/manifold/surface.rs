//! A convex shape against a mesh or height field.
//!
//! The triangles near the shape are packed eight to a block. Where the surface is smooth, contacts take the triangles' own
//! normals and whole blocks are clipped at once. Only beside an edge that can be run into is a triangle taken alone.

use super::clip::{Clipper, WITNESS};
use super::merge::SMOOTH_COSINE;
use super::nearest::{Segment, nearest_on_triangle};
use super::placed::{Greatest, Placed, reach, tolerance};
use super::smooth::Group;
use super::{Manifold, ManifoldPoint, Outcome, Pair, general, id_within};
use crate::math::{Aabb, Mat3, Quat, Transform, Vec3};
use crate::narrow::gjk::closest_points;
use crate::shape::{Convex, Surface, Triangle, area_vector};
use crate::simd::{F8, LANES, Lanes, Mask, Real, set_bits, with_lanes};

/// Relative to its size: a shape that reaches this far below a triangle's plane is beside it rather than on it.
const BESIDE: f32 = 0.1;
/// In tolerances: beside an edge, a contact that is deeper than this may have come in from the side.
const SUSPECT_DEPTH: f32 = 10.0;

/// The triangles near one shape: in the surface's axes, from the shape's origin, and facing it.
#[derive(Default)]
pub(super) struct Triangles {
    list: Vec<Triangle>,
    blocks: Vec<Block>,
}

/// Eight of the triangles.
#[derive(Clone, Copy, Default)]
pub(super) struct Block {
    pub corners: [Vec3<F8>; 3],
    pub normal: Vec3<F8>,
    /// The square of the distance from the shape's center.
    remoteness: F8,
    /// The lanes that are yet to be collided.
    pending: u32,
    /// The lanes that the shape is beside.
    beside: u32,
    /// The lanes that are being clipped together.
    pub grouped: u32,
}

/// The convex shape, in the surface's axes.
pub(super) struct Visitor<'a> {
    pub placed: Placed<'a>,
    rotation: Quat,
    /// A ball around the shape.
    center: Vec3,
    radius: f32,
    pub margin: f32,
}

impl Triangles {
    /// Adds the patches of the pair, whose `a` is convex and whose `b` is `surface`.
    pub fn collide(&mut self, clipper: &mut Clipper, pair: &Pair, surface: Surface, patches: &mut Vec<Manifold>) {
        let first = patches.len();
        let rotation = pair.rotation_b.inverse() * pair.rotation_a;
        let placed = Placed::new(pair.a, rotation, Vec3::ZERO);
        let (center, half, rounding) = pair.a.rounded_box();
        let radius = (half.length() + rounding).at_most(pair.a.outer_radius() + center.length());
        let visitor = Visitor { placed, rotation, center: placed.axes * center, radius, margin: pair.margin };
        let ball = Aabb::around(Vec3::ZERO, Vec3::splat(pair.a.outer_radius()));
        let boxed = Aabb::around(visitor.center, placed.axes.abs() * half).inflated(rounding);
        let bounds = Aabb::new(ball.min.max(boxed.min), ball.max.min(boxed.max)).inflated(pair.margin);
        with_lanes!(clipper.backend, F => self.gather::<F>(pair, surface, &bounds, placed.axes * pair.a.centroid()));
        if self.list.is_empty() {
            return;
        }
        match placed.convex {
            Convex::Point { radius } => {
                with_lanes!(clipper.backend, F => self.sphere::<F>(radius, pair.margin, patches))
            }
            _ => self.solid(clipper, &visitor, patches),
        }
        if pair.rotation_b != Quat::IDENTITY {
            let axes = pair.rotation_b.to_matrix();
            patches[first..].iter_mut().for_each(|patch| *patch = patch.rotated(&axes));
        }
    }

    /// Lists and packs the triangles within `bounds` that have `centroid` in front, or buried in their terrain.
    #[inline(always)]
    fn gather<F: Lanes>(&mut self, pair: &Pair, surface: Surface, bounds: &Aabb, centroid: Vec3) {
        let origin = -pair.rotation_b.to_unit_f64().unrotate(pair.offset);
        // Two floats hold the origin, so that nothing is lost far out on the surface.
        let (coarse, two_sided) = (origin.to_f32(), surface.two_sided());
        let fine = origin.relative_to(coarse.to_f64());
        self.list.clear();
        self.blocks.clear();
        surface.for_each_triangle::<F>(
            &bounds.placed_at(origin),
            #[inline(always)]
            |triangle| {
                let [a, b, c] = triangle.vertices;
                let triangle =
                    Triangle { vertices: [a - coarse - fine, b - coarse - fine, c - coarse - fine], ..*triangle };
                let is_in_front = area_vector(triangle.vertices).dot(centroid - triangle.vertices[0]) >= 0.0;
                if is_in_front || matches!(surface, Surface::HeightField(_)) && is_in_column(centroid, &triangle) {
                    self.push(triangle);
                } else if two_sided {
                    self.push(triangle.flipped());
                }
            },
        );
    }

    #[inline(always)]
    fn push(&mut self, triangle: Triangle) {
        let (block, lane) = (self.list.len() / LANES, self.list.len() % LANES);
        if lane == 0 {
            self.blocks.push(Block::default());
        }
        let block = &mut self.blocks[block];
        for corner in 0..3 {
            block.corners[corner].set_lane(lane, triangle.vertices[corner]);
        }
        block.pending |= 1 << lane;
        self.list.push(triangle);
    }

    /// A sphere meets each triangle at its nearest point.
    #[inline(always)]
    fn sphere<F: Lanes>(&self, radius: f32, margin: f32, patches: &mut Vec<Manifold>) {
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
                patches.push(on_triangle(Manifold::single(normal, point), &triangles[lane]));
            }
        }
    }

    /// Any shape but a sphere.
    fn solid(&mut self, clipper: &mut Clipper, visitor: &Visitor, patches: &mut Vec<Manifold>) {
        with_lanes!(clipper.backend, F => self.cull::<F>(visitor));
        let is_near_edge = self.visit_edges(visitor, patches);
        if is_near_edge {
            for (block, triangles) in self.blocks.iter_mut().zip(self.list.chunks(LANES)) {
                collide_alone(clipper, visitor, triangles, block.pending & block.beside, patches);
                block.pending &= !block.beside;
            }
        }
        let suspect = if is_near_edge { -SUSPECT_DEPTH * tolerance(visitor.placed.size) } else { f32::MIN };
        while let Some(normal) = with_lanes!(clipper.backend, F => self.next_group::<F>()) {
            match (Group { blocks: &self.blocks, triangles: &self.list, normal }).clip(clipper, visitor) {
                Some(patch) if patch.separation() < suspect => {
                    for (block, triangles) in self.blocks.iter().zip(self.list.chunks(LANES)) {
                        collide_alone(clipper, visitor, triangles, block.grouped, patches);
                    }
                }
                patch => patches.extend(patch),
            }
        }
    }

    /// Leaves pending the triangles that both the shape's ball and its extent along their normal come near.
    #[inline(always)]
    fn cull<F: Lanes>(&mut self, visitor: &Visitor) {
        let to_local = Mat3::<F>::broadcast(visitor.placed.axes.transposed());
        let (center, near) = (Vec3::broadcast(visitor.center), F::splat(visitor.radius + visitor.margin));
        for block in &mut self.blocks {
            let corners = block.load::<F>();
            let normal = area_vector(corners).normalized();
            let gap = -normal.dot(corners[0]) - reach(&visitor.placed.convex, to_local * -normal);
            let remoteness = (nearest_on_triangle(center, corners).0 - center).length_squared();
            let has_area = normal.length_squared().is_gt(F::splat(0.5));
            block.pending &= (has_area & gap.is_le(F::splat(visitor.margin)) & remoteness.is_le(near * near)).bits();
            block.beside = gap.is_lt(F::splat(-BESIDE * visitor.placed.size)).bits();
            (block.normal, block.remoteness) = (normal.store(), remoteness.store());
        }
    }

    /// Whether the shape may be near an edge that can be run into. A capsule's contacts with such edges are added.
    fn visit_edges(&self, visitor: &Visitor, patches: &mut Vec<Manifold>) -> bool {
        let mut is_near = false;
        for (block, triangles) in self.blocks.iter().zip(self.list.chunks(LANES)) {
            for triangle in set_bits(block.pending).map(|lane| &triangles[lane]) {
                for i in set_bits(triangle.active_edges.into()) {
                    let start = triangle.vertices[i];
                    let edge = Segment { start, direction: triangle.vertices[(i + 1) % 3] - start };
                    is_near |= match visitor.placed.convex {
                        Convex::Segment { half_height, radius } => {
                            let patch = capsule_on_edge(visitor, half_height, radius, &edge, triangle);
                            patches.extend(patch);
                            patch.is_some()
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
    fn next_group<F: Lanes>(&mut self) -> Option<Vec3> {
        let mut nearest = Greatest::<F>::new();
        for (i, block) in self.blocks.iter().enumerate() {
            nearest.offer_where(i, -block.remoteness.load::<F>(), lane_mask::<F>(block.pending));
        }
        let (closeness, leader) = nearest.get();
        if closeness == f32::NEG_INFINITY {
            return None;
        }
        let (normal, material) = (self.blocks[leader / LANES].normal.lane(leader % LANES), self.list[leader].material);
        for (block, triangles) in self.blocks.iter_mut().zip(self.list.chunks(LANES)) {
            let cosine = block.normal.load::<F>().dot(Vec3::broadcast(normal));
            block.grouped = block.pending & cosine.is_ge(F::splat(SMOOTH_COSINE)).bits();
            for lane in set_bits(block.grouped) {
                block.grouped ^= u32::from(triangles[lane].material != material) << lane;
            }
            block.pending &= !block.grouped;
        }
        Some(normal)
    }
}

impl Block {
    #[inline(always)]
    pub fn load<F: Lanes>(&self) -> [Vec3<F>; 3] {
        [self.corners[0].load(), self.corners[1].load(), self.corners[2].load()]
    }
}

/// Whether `point` is straight above or below a triangle.
fn is_in_column(point: Vec3, Triangle { vertices, .. }: &Triangle) -> bool {
    let turns = [0, 1, 2].map(|i| (vertices[(i + 1) % 3] - vertices[i]).cross(point - vertices[i]).y);
    Vec3::from(turns).least() >= 0.0
}

/// The mask whose lanes are the low eight of `bits`.
#[inline(always)]
fn lane_mask<F: Lanes>(bits: u32) -> F::Mask {
    const HALVINGS: [f32; LANES] = [0.5, 0.25, 0.125, 0.0625, 0.03125, 0.015625, 0.0078125, 0.00390625];
    let shifted = F::splat(bits as i32 as f32) * F::load(&HALVINGS);
    (shifted - shifted.floor()).is_ge(F::splat(0.5))
}

fn capsule_on_edge(
    visitor: &Visitor,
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
    visitor: &Visitor,
    triangles: &[Triangle],
    lanes: u32,
    patches: &mut Vec<Manifold>,
) {
    let (a, in_a) = (&visitor.placed, Transform::new(Vec3::ZERO, visitor.rotation.inverse()));
    for triangle in set_bits(lanes).map(|lane| &triangles[lane]) {
        let b = Placed { convex: Convex::Triangle(triangle.vertices), axes: Quat::IDENTITY.to_matrix(), ..*a };
        let guess = a.local(-triangle.normal());
        if let Some(closest) = closest_points(clipper.backend, a.convex, b.convex, &in_a, guess, visitor.margin)
            && let Outcome::Touching(mut patch) = general::around(clipper, a, &b, &closest, visitor.margin)
        {
            patch.points_mut().iter_mut().for_each(|point| point.id = id_on_triangle(point.id, triangle));
            patches.push(on_triangle(patch, triangle));
        }
    }
}

#[inline(always)]
pub(super) fn on_triangle(patch: Manifold, triangle: &Triangle) -> Manifold {
    Manifold { parts: [0, triangle.index], materials: [0, triangle.material], ..patch }
}

/// A corner of the convex shape keeps its id as it passes from triangle to triangle.
#[inline(always)]
pub(super) fn id_on_triangle(id: u32, triangle: &Triangle) -> u32 {
    if id <= u8::MAX.into() { id } else { id_within(id, triangle.index) }
}
