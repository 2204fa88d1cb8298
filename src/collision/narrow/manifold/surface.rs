//! A convex shape against a mesh or height field.
//!
//! One triangle leads, with an axis that truly parts it from the shape: its own normal if that does, and otherwise what
//! GJK finds. Every triangle that lies behind the same plane is parted by that axis too, so all of them are clipped
//! along it at once, and the edges between them can stop nothing. Then the next of those that are left leads. No
//! adjacency is needed, so welding, T-junctions and scale make no difference.

use super::clip::{Clipper, EDGE_ON, SLACK, WITNESS};
use super::course::Course;
use super::ghost::smooth_cosine;
use super::nearby::{ConvexOnSurface, NearbyBlock, NearbyTriangles, id_on_triangle, on_triangle};
use super::placed::{PlacedConvex, farthest};
use super::reduce::widest;
use super::triangle_group::TriangleGroup;
use super::{ConvexResult, Manifold, ManifoldPoint, general};
use crate::base::math::{Mat3, Quat, Transform, Vec3};
use crate::base::simd::{LANES, Lanes, Mask, Real, portable::Portable, set_bits, with_lanes};
use crate::collision::narrow::gjk::{Closest, closest_points};
use crate::collision::narrow::greatest::Greatest;
use crate::geometry::shape::{Convex, Segment, Triangle, area_vector, nearest_on_triangle};

/// Relative to the tolerance: how far a triangle may rise above the plane of a rolling contact, and still be behind it.
const ROLLING_SLACK: f32 = 0.02;

/// A triangle, by its place in the list, and the axis from it to the shape.
#[derive(Clone, Copy)]
struct Leader {
    place: usize,
    normal: Vec3,
    is_face: bool,
}

impl NearbyTriangles {
    /// Adds the manifolds of the shape that the triangles were gathered for. Returns whether it left out one that the
    /// shape only passes.
    pub fn collide(&mut self, clipper: &mut Clipper, visitor: &ConvexOnSurface, manifolds: &mut Vec<Manifold>) -> bool {
        if self.list.is_empty() {
            return false;
        }
        let first = manifolds.len();
        let passes = self.lead_in_turn(clipper, visitor, manifolds);
        // A round side meets only true faces, but a cap that has sunk a little meets buried ones too.
        if manifolds[first..].iter().any(|manifold| visitor.stands_on(manifold)) {
            manifolds[first..].iter_mut().for_each(|manifold| manifold.is_certain = false);
        }
        if visitor.surface_rotation != Quat::IDENTITY {
            let axes = visitor.surface_rotation.to_matrix();
            manifolds[first..].iter_mut().for_each(|manifold| *manifold = manifold.rotated(&axes));
        }
        passes
    }

    fn lead_in_turn(
        &mut self,
        clipper: &mut Clipper,
        visitor: &ConvexOnSurface,
        manifolds: &mut Vec<Manifold>,
    ) -> bool {
        with_lanes!(clipper.backend, F => self.cull::<F>(visitor));
        let (mut deepest, mut passes, is_ball) = (0.0, false, visitor.is_ball());
        while self.blocks().iter().any(|block| block.pending != 0) {
            clipper.points.clear();
            // The plane of a face parts the shapes if they are no deeper in it than they are known to be in another.
            let least_gap = deepest - visitor.placed.tolerance;
            let mut leader = with_lanes!(clipper.backend, F => self.next_leader::<F>(visitor, least_gap));
            let (block, lane) = (&self.blocks[leader.place / LANES], leader.place % LANES);
            let (is_extended, radius) = (block.extended >> lane & 1 != 0, visitor.placed.convex.radius());
            let (triangle, gap) = (&self.list[leader.place], block.gap.0[lane]);
            let is_clear = gap > visitor.flush || block.underfoot >> lane & 1 == 0;
            let only_passes = match leader.is_face {
                true => is_clear && visitor.passes(triangle, -leader.normal, gap, 0.0),
                false => meet_edge(clipper, visitor, triangle, &mut leader, deepest),
            };
            if only_passes {
                passes = true;
                self.blocks[leader.place / LANES].pending &= !(1 << lane);
                continue;
            }
            if leader.is_face && (is_extended || is_ball) {
                let (point, separation) = (block.lowest.lane(lane) - leader.normal * radius, gap);
                clipper.points.push(ManifoldPoint { point, separation, id: WITNESS });
            }
            with_lanes!(clipper.backend, F => self.group::<F>(visitor, leader, least_gap));
            let group = TriangleGroup { blocks: self.blocks(), triangles: &self.list, normal: leader.normal };
            let part = if is_ball { None } else { group.clip(clipper, visitor) }.unwrap_or(leader.place);
            if !clipper.points.is_empty() {
                let mut manifold = on_triangle(widest(-leader.normal, &clipper.points), &self.list[part]);
                manifold.is_certain = leader.is_face && visitor.rolls();
                deepest = manifold.separation().at_most(deepest);
                manifolds.push(manifold);
            }
        }
        passes
    }

    /// Leaves pending the triangles that both the shape's ball and its extent along their normal come near.
    #[inline(always)]
    fn cull<F: Lanes>(&mut self, visitor: &ConvexOnSurface) {
        let (center, near) = (Vec3::broadcast(visitor.center), F::splat(visitor.radius + visitor.margin));
        let (PlacedConvex { convex, axes, .. }, centroid) = (&visitor.placed, Vec3::<F>::broadcast(visitor.centroid));
        for block in &mut self.blocks[..self.list.len().div_ceil(LANES)] {
            let corners = block.load::<F>();
            let normal = area_vector(corners).normalized();
            let lowest = Mat3::broadcast(*axes) * farthest(convex, Mat3::broadcast(axes.transposed()) * -normal);
            let gap = normal.dot(lowest - corners[0]) - F::splat(convex.radius());
            let remoteness = (nearest_on_triangle(center, corners).0 - center).length_squared();
            let has_area = normal.length_squared().is_gt(F::splat(0.5));
            block.pending &= (has_area & gap.is_le(F::splat(visitor.margin)) & remoteness.is_le(near * near)).bits();
            // A shape that reaches below the plane must go through the triangle, and not round its edge.
            let (tip, height) = (lowest - normal * F::splat(convex.radius()), normal.dot(centroid - corners[0]));
            let crossing = tip.lerp(centroid, (gap / (gap - height)).masked(gap.is_lt(F::zero())));
            let mut outside = F::splat(f32::MIN);
            for i in 0..3 {
                let outward = (corners[(i + 1) % 3] - corners[i]).cross(normal);
                outside = outside.at_least(outward.dot(tip).at_least(outward.dot(crossing)) - outward.dot(corners[i]));
            }
            block.underfoot = (outside.is_le(F::zero()) | height.is_lt(F::zero())).bits();
            (block.lowest, block.extended) = (lowest.store(), 0);
            (block.normal, block.gap, block.remoteness) = (normal.store(), gap.store(), remoteness.store());
        }
    }

    /// The deepest pending triangle whose normal is a true axis, or else the nearest.
    #[inline(always)]
    fn next_leader<F: Lanes>(&self, visitor: &ConvexOnSurface, least_gap: f32) -> Leader {
        let (mut deepest, mut nearest) = (Greatest::<F>::new(), Greatest::<F>::new());
        for (i, block) in self.blocks().iter().enumerate() {
            // Where the shape is not over a triangle, a depth in its plane may be none in the triangle itself.
            let gap = block.gap.load::<F>();
            deepest.offer_where(
                i,
                -F::select(lane_mask::<F>(block.underfoot), gap, gap.abs()),
                lane_mask::<F>(block.pending & block.faces::<F>(visitor, least_gap)),
            );
            nearest.offer_where(i, -block.remoteness.load::<F>(), lane_mask::<F>(block.pending));
        }
        let is_face = deepest.get().0 > f32::NEG_INFINITY;
        let (_, place) = if is_face { deepest.get() } else { nearest.get() };
        Leader { place, normal: self.blocks[place / LANES].normal.lane(place % LANES), is_face }
    }

    /// Takes from the pending triangles those that the leader's axis serves, and groups the ones to be clipped along
    /// it.
    #[inline(always)]
    fn group<F: Lanes>(&mut self, visitor: &ConvexOnSurface, leader: Leader, least_gap: f32) {
        let (Triangle { vertices, material, .. }, up) = (self.list[leader.place], Vec3::<F>::broadcast(leader.normal));
        let lowest = visitor.gap_from(Vec3::ZERO, leader.normal);
        let level = top_of(vertices, leader.normal);
        // What rolls feels the least rise.
        let slack = if visitor.rolls() { ROLLING_SLACK } else { SLACK } * visitor.placed.tolerance;
        let ceiling = F::splat(level.at_least(lowest) + slack);
        // A ball that runs fast is collided as often as its path bends, and takes a curve of facets as a smooth one.
        let is_running = visitor.is_ball() && visitor.course.travel.length() > visitor.margin;
        let smooth = F::splat(smooth_cosine(visitor.rolls() && !is_running));
        for (i, (block, triangles)) in self.blocks.iter_mut().zip(self.list.chunks(LANES)).enumerate() {
            let (top, cosine) = (top_of(block.load::<F>(), up), block.normal.load::<F>().dot(up));
            let (is_behind, is_clear) = (top.is_le(ceiling), top.is_lt(F::splat(lowest - visitor.margin)));
            let is_edge_on = cosine.is_lt(F::splat(EDGE_ON));
            // One that is seen edge on may bear weight on its rim, unless the shape is beside it.
            let is_beside = block.gap.load::<F>().is_ge(F::splat(-visitor.placed.tolerance));
            let needless = (is_clear | is_behind & is_edge_on & is_beside).bits();
            let alike =
                cosine.is_ge(smooth).bits() & if is_running { !0 } else { block.faces::<F>(visitor, least_gap) };
            block.grouped = block.pending & ((is_behind & !is_edge_on).bits() | alike) & !needless;
            if self.has_materials {
                set_bits(block.grouped)
                    .for_each(|lane| block.grouped ^= u32::from(triangles[lane].material != material) << lane);
            }
            let own = u32::from(i == leader.place / LANES) << (leader.place % LANES);
            block.pending &= !(block.grouped | needless | own);
            block.grouped &= if leader.is_face { !0 } else { !own };
            if visitor.rolls() && block.pending & !block.underfoot != 0 {
                block.extended |= block.goes_under::<F>(visitor, up, level) & !is_behind.bits();
            }
        }
    }
}

impl NearbyBlock {
    /// The lanes whose own normal is a true axis: the shape meets the face itself, or its gap is at least `least_gap`.
    /// The plane of an edge would catch what rolls, so that takes the gap only of a plane that is out of its reach.
    #[inline(always)]
    fn faces<F: Lanes>(&self, visitor: &ConvexOnSurface, least_gap: f32) -> u32 {
        let is_parted = self.gap.load::<F>().is_ge(F::splat(least_gap)).bits();
        self.underfoot | is_parted & if visitor.rolls() { self.extended } else { !0 }
    }

    /// The lanes that the shape is about to roll onto, from another contact's plane at `level`: their own goes on under
    /// that one. Without a contact there already, it would sink into each fold and be lifted out for nothing.
    #[inline(always)]
    fn goes_under<F: Lanes>(&self, visitor: &ConvexOnSurface, up: Vec3<F>, level: f32) -> u32 {
        let height = self.gap.load::<F>() + F::splat(visitor.placed.convex.radius());
        let foot = self.lowest.load::<F>() - self.normal.load::<F>() * height;
        let distance = (nearest_on_triangle(foot, self.load::<F>()).0 - foot).length();
        let is_under = foot.dot(up).is_le(F::splat(level + ROLLING_SLACK * visitor.placed.tolerance));
        (is_under & distance.is_le(F::splat(0.5 * visitor.margin + visitor.course.travel.length()))).bits()
    }
}

impl ConvexOnSurface<'_> {
    /// Whether it is round in some direction, so that the least slope of a contact shows.
    #[inline(always)]
    fn rolls(&self) -> bool {
        self.placed.convex.rolls()
    }

    #[inline(always)]
    fn is_ball(&self) -> bool {
        matches!(self.placed.convex, Convex::Point { .. })
    }

    /// Whether it is a cylinder that meets a contact with a cap, and not with its side.
    #[inline(always)]
    fn stands_on(&self, manifold: &Manifold) -> bool {
        matches!(self.placed.convex, Convex::Cylinder { .. }) && self.placed.local(manifold.normal).y.abs() > 0.5
    }

    /// See [`Course::passes`]. The normal leads to the triangle.
    #[inline(always)]
    fn passes(&self, triangle: &Triangle, normal: Vec3, separation: f32, flush: f32) -> bool {
        let between = |axis: Vec3| {
            Convex::Triangle(triangle.vertices).core_support::<Portable>(-axis)
                - self.placed.core_support::<Portable>(axis)
        };
        Course::passes(&self.course, (normal, separation), [self.placed.convex.radius(), flush], between)
    }
}

#[inline(always)]
fn top_of<T: Real>([a, b, c]: [Vec3<T>; 3], up: Vec3<T>) -> T {
    a.dot(up).at_least(b.dot(up)).at_least(c.dot(up))
}

/// The mask whose lanes are the low eight of `bits`.
#[inline(always)]
fn lane_mask<F: Lanes>(bits: u32) -> F::Mask {
    const HALVINGS: [f32; LANES] = [0.5, 0.25, 0.125, 0.0625, 0.03125, 0.015625, 0.0078125, 0.00390625];
    let shifted = F::splat(bits as i32 as f32) * F::load(&HALVINGS);
    (shifted - shifted.floor()).is_ge(F::splat(0.5))
}

/// The nearest points of a capsule and a triangle, in the capsule's frame, if its core stays clear and is nearest to an
/// edge.
#[inline(always)]
fn capsule_to_rim<F: Lanes>(capsule: &PlacedConvex, vertices: [Vec3; 3]) -> Option<Closest> {
    let Convex::Segment { half_height, radius } = capsule.convex else { return None };
    let [a, b, c] = [capsule.local(vertices[0]), capsule.local(vertices[1]), capsule.local(vertices[2])];
    let (start, end) = (in_lanes::<F>([a, b, c]), in_lanes::<F>([b, c, a]));
    let half = Vec3::<F>::broadcast(Vec3::Y * half_height);
    let [on_core, on_edge] =
        Segment { start: -half, direction: half + half }.nearest_pair(&Segment { start, direction: end - start });
    let mut nearest = Greatest::<F>::new();
    nearest.offer(0, -(on_edge - on_core).length_squared());
    let lane = nearest.get().1;
    let (on_core, on_edge) = (on_core.store().lane(lane), on_edge.store().lane(lane));
    let distance = (on_edge - on_core).length();
    let normal = (on_edge - on_core) / distance;
    // They are the nearest if the whole shapes are as far apart along their normal.
    let gap = -top_of([a, b, c], -normal) - half_height * normal.y.abs();
    let (point_a, slack) = (on_core + normal * radius, ROLLING_SLACK * capsule.tolerance);
    (distance > capsule.tolerance && gap >= distance - slack).then_some(Closest {
        distance: distance - radius,
        normal,
        point_a,
        point_b: on_edge,
    })
}

/// The last fills the spare lanes.
#[inline(always)]
fn in_lanes<F: Lanes>([a, b, c]: [Vec3; 3]) -> Vec3<F> {
    let (is_first, is_second) = (F::lane_numbers().is_eq(F::zero()), F::lane_numbers().is_eq(F::one()));
    Vec3::select(is_first, Vec3::broadcast(a), Vec3::select(is_second, Vec3::broadcast(b), Vec3::broadcast(c)))
}

/// Collides a triangle as a convex shape of its own. It leaves the points in the clipper, and turns the leader to
/// their axis. Returns whether it left them out since the shape only passes. `deepest` is the least separation so far.
fn meet_edge(
    clipper: &mut Clipper,
    visitor: &ConvexOnSurface,
    triangle: &Triangle,
    leader: &mut Leader,
    deepest: f32,
) -> bool {
    let normal = &mut leader.normal;
    if let Convex::Point { radius } = visitor.placed.convex {
        let nearest = nearest_on_triangle(Vec3::ZERO, triangle.vertices).0;
        let (toward, separation) = (nearest.try_normalized().unwrap_or(-*normal), nearest.length() - radius);
        let passes = visitor.passes(triangle, toward, separation, visitor.flush);
        clipper.points.extend((!passes).then_some(ManifoldPoint { point: toward * radius, separation, id: WITNESS }));
        *normal = -toward;
        return passes;
    }
    let (a, in_a) = (&visitor.placed, Transform::new(Vec3::ZERO, visitor.rotation.inverse()));
    let b = PlacedConvex { convex: Convex::Triangle(triangle.vertices), axes: Quat::IDENTITY.to_matrix(), ..*a };
    let closest = with_lanes!(clipper.backend, F => capsule_to_rim::<F>(a, triangle.vertices))
        .or_else(|| closest_points(clipper.backend, a.convex, b.convex, &in_a, a.local(-*normal), f32::MAX));
    let Some(closest) = closest else { return false };
    // A thin shape that has pierced the surface would be nailed there by a triangle that pushed it out of its back.
    if normal.dot(a.axes * closest.normal) > EDGE_ON && closest.distance + deepest < -visitor.thickness {
        leader.is_face = true;
        return false;
    }
    *normal = -(a.axes * closest.normal);
    if closest.distance <= visitor.margin && visitor.passes(triangle, -*normal, closest.distance, visitor.flush) {
        return true;
    }
    if let ConvexResult::Touching(manifold, _) = general::around(clipper, a, &b, &closest, visitor.margin) {
        *normal = -manifold.normal;
        clipper.points.iter_mut().for_each(|point| point.id = id_on_triangle(point.id, triangle));
    }
    false
}
