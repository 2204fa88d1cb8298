//! Gathers the triangles near a convex shape, and packs them eight to a block.

use super::ShapePair;
use super::course::Course;
use super::ghost::flush_of;
use super::placed::{PlacedConvex, reach};
use super::{Manifold, id_within};
use crate::base::math::{Aabb, Mat3, Position, Quat, Vec3};
use crate::base::memory::footprint;
use crate::base::simd::{Backend, F8, LANES, Lanes, Mask, Real, set_bits, with_lanes};
use crate::geometry::kernel::refit::Aabb8;
use crate::geometry::shape::{HeightField, Mesh, Surface, Triangle, area_vector, extremes_of, nearest_on_triangle};

/// In radii of the convex shape. Looking farther would gather more triangles than it spares.
const MOST_FORESIGHT: f32 = 2.0;

/// The convex shape, in the surface's axes and from its own origin.
pub(super) struct ConvexOnSurface<'a> {
    pub placed: PlacedConvex<'a>,
    pub rotation: Quat,
    /// A ball around the shape.
    pub center: Vec3,
    pub radius: f32,
    /// The radius of a ball within it.
    pub thickness: f32,
    /// The half extents of its own box about that center, and the rounding of that.
    core: (Vec3, f32),
    pub margin: f32,
    foresight: f32,
    pub surface: Surface<'a>,
    /// In the world.
    pub surface_rotation: Quat,
    pub centroid: Vec3,
    pub course: Course,
    /// The height of the lowest real step.
    pub flush: f32,
    /// Around the shape and its margin.
    bounds: Aabb,
    /// The shape's origin on the surface is the sum of these, so that nothing is lost far out.
    origin: [Vec3; 2],
    /// Where a mesh's leaves near the shape are listed.
    leaves: core::ops::Range<usize>,
}

/// The triangles near one visitor: in its frame, and facing it.
#[derive(Default)]
pub(super) struct NearbyTriangles {
    pub list: Vec<Triangle>,
    /// Those past the list's, and the spare lanes of its last, are stale.
    pub blocks: Vec<NearbyBlock>,
    pub has_materials: bool,
    leaves: Vec<u32>,
}

footprint!(NearbyTriangles { list, blocks, leaves });

/// Eight of the triangles.
#[derive(Clone, Copy, Default)]
pub(super) struct NearbyBlock {
    pub corners: [Vec3<F8>; 3],
    pub normal: Vec3<F8>,
    /// The point of the shape's core that is nearest to the triangle's plane, and the gap between the shape and the
    /// plane.
    pub lowest: Vec3<F8>,
    pub gap: F8,
    /// The square of the distance from the shape's center.
    pub remoteness: F8,
    /// The lanes that are yet to be collided.
    pub pending: u32,
    /// The lanes over which the shape has its lowest point, or under which it is buried.
    pub underfoot: u32,
    /// The lanes whose plane counts beyond their edges.
    pub extended: u32,
    /// The lanes that are being clipped together.
    pub grouped: u32,
}

impl<'a> ConvexOnSurface<'a> {
    /// The pair's convex `a` as a visitor to `surface`, which is its `b`.
    #[inline(always)]
    pub fn new(pair: &ShapePair<'a>, surface: Surface<'a>) -> Self {
        let (mut rotation, mut origin) = (pair.rotation_a, -pair.offset);
        if pair.rotation_b != Quat::IDENTITY {
            (rotation, origin) = (pair.rotation_b.inverse() * rotation, pair.rotation_b.to_unit_f64().unrotate(origin));
        }
        let placed = PlacedConvex::new(pair.a, rotation, Vec3::ZERO);
        let ((center, half, rounding), outer) = (pair.a.rounded_box(), pair.a.outer_radius());
        let (center, ball) = (placed.axes * center, Vec3::splat(outer));
        let boxed = Aabb::around(center, placed.axes.abs() * half).inflated(rounding);
        Self {
            placed,
            rotation,
            center,
            radius: (half.length() + rounding).at_most(outer + center.length()),
            thickness: pair.a.inner_radius(),
            core: (half, rounding),
            margin: pair.margin,
            foresight: pair.foresight.at_most(MOST_FORESIGHT * outer),
            surface,
            course: pair.course.seen_from(pair.rotation_b),
            flush: flush_of(pair.a, pair.margin),
            surface_rotation: pair.rotation_b,
            centroid: placed.axes * pair.a.centroid(),
            bounds: Aabb::new(boxed.min.max(-ball), boxed.max.min(ball)).inflated(pair.margin),
            origin: [origin.to_f32(), origin.relative_to(origin.to_f32().to_f64())],
            leaves: 0..0,
        }
    }

    #[inline(always)]
    fn bounds_on_surface(&self) -> Aabb {
        let origin: Position = self.origin[0].to_f64() + self.origin[1].to_f64();
        self.bounds.inflated(self.foresight).placed_at(origin)
    }

    /// How far the shape is in front of the plane through `point` with this unit normal.
    #[inline(always)]
    pub fn gap_from<T: Real>(&self, point: Vec3<T>, normal: Vec3<T>) -> T {
        -normal.dot(point) - reach(&self.placed.convex, Mat3::broadcast(self.placed.axes.transposed()) * -normal)
    }

    /// At most the distance from the shape to a cell with these corners, by the faces of the shape's own box.
    #[inline(always)]
    fn gap_from_box<F: Lanes>(&self, corners: [Vec3<F>; 4]) -> F {
        let (axes, center) = (Mat3::<F>::broadcast(self.placed.axes.transposed()), Vec3::broadcast(self.center));
        let [a, b, c, d] = corners;
        let [a, b, c, d] = [axes * (a - center), axes * (b - center), axes * (c - center), axes * (d - center)];
        let outside = a.min(b).min(c.min(d)).max(-a.max(b).max(c.max(d))) - Vec3::broadcast(self.core.0);
        outside.max(Vec3::zero()).length() - F::splat(self.core.1)
    }

    /// Takes a point from the surface's frame to the visitor's.
    #[inline(always)]
    fn sees<T: Real>(&self, point: Vec3<T>) -> Vec3<T> {
        point - Vec3::broadcast(self.origin[0]) - Vec3::broadcast(self.origin[1])
    }
}

impl NearbyTriangles {
    /// Ends the use of every visitor so far.
    pub fn forget_visitors(&mut self) {
        self.leaves.clear();
    }

    /// Lists a mesh's leaves near the visitor, and asks for their memory.
    pub fn approach(&mut self, backend: Backend, visitor: &mut ConvexOnSurface) {
        if let Surface::Mesh(mesh) = visitor.surface {
            let (first, bounds) = (self.leaves.len(), mesh.scale().stored_bounds(&visitor.bounds_on_surface()));
            with_lanes!(backend, F => mesh.tree().overlap::<F>(&bounds, |leaf| {
                mesh.prefetch(leaf);
                self.leaves.push(leaf);
                true
            }));
            visitor.leaves = first..self.leaves.len();
        }
    }

    /// Returns the visitor's clearance, should none of them touch it.
    pub fn gather(&mut self, backend: Backend, visitor: &ConvexOnSurface) -> f32 {
        self.list.clear();
        self.has_materials = false;
        let clearance = match visitor.surface {
            Surface::Mesh(mesh) => with_lanes!(backend, F => self.gather_leaves::<F>(mesh, visitor)),
            Surface::HeightField(field) => with_lanes!(backend, F => self.gather_cells::<F>(field, visitor)),
        };
        clearance.within(visitor.margin, visitor.margin + visitor.foresight)
    }

    #[inline(always)]
    pub fn blocks(&self) -> &[NearbyBlock] {
        &self.blocks[..self.list.len().div_ceil(LANES)]
    }

    #[inline(always)]
    fn gather_leaves<F: Lanes>(&mut self, mesh: &Mesh, visitor: &ConvexOnSurface) -> f32 {
        let (scale, center) = (Vec3::<F>::broadcast(mesh.scale().factors), Vec3::broadcast(visitor.center));
        let (sought, mut clearances) = (visitor.bounds.inflated(visitor.foresight), F::splat(f32::MAX));
        for place in visitor.leaves.clone() {
            let leaf = self.leaves[place];
            let [a, b, c] = mesh.leaf_corners::<F>(leaf);
            let [a, b, c] =
                [visitor.sees(a.scaled(scale)), visitor.sees(b.scaled(scale)), visitor.sees(c.scaled(scale))];
            let (min, max) = extremes_of([a, b, c]);
            let boxes = Aabb8 { min: min.store(), max: max.store() };
            if boxes.overlaps::<F>(&sought) == 0 {
                continue;
            }
            let normal = area_vector([a, b, c]).normalized();
            let facing = Vec3::select(normal.dot(center - a).is_lt(F::zero()), -normal, normal);
            let mut gap = visitor.gap_from(a, facing);
            // Culling measures this too, so here it serves only the clearance.
            if visitor.foresight > 0.0 {
                let from_center = (nearest_on_triangle(center, [a, b, c]).0 - center).length();
                gap = gap.at_least(from_center - F::splat(visitor.radius));
            }
            clearances = clearances.at_most(gap);
            let is_near = gap.is_le(F::splat(visitor.margin)).bits();
            let is_turned = normal.dot(Vec3::broadcast(visitor.centroid) - a).is_lt(F::zero());
            let behind = if mesh.scale().mirrors { !is_turned } else { is_turned }.bits();
            let lanes = mesh.sound_lanes(leaf) & boxes.overlaps::<F>(&visitor.bounds) & is_near;
            let corners = [a.store(), Vec3::select(is_turned, c, b).store(), Vec3::select(is_turned, b, c).store()];
            for lane in set_bits(if mesh.two_sided() { lanes } else { lanes & !behind }) {
                let vertices = [corners[0].lane(lane), corners[1].lane(lane), corners[2].lane(lane)];
                let (index, material) = mesh.labels(leaf, lane);
                self.push(Triangle { vertices, index, material });
            }
        }
        clearances.least()
    }

    #[inline(always)]
    fn gather_cells<F: Lanes>(&mut self, field: &HeightField, visitor: &ConvexOnSurface) -> f32 {
        let (sought, mut clearance) = (visitor.bounds.inflated(visitor.foresight), visitor.margin + visitor.foresight);
        field.for_each_strip(
            &visitor.bounds_on_surface(),
            #[inline(always)]
            |strip| {
                let [[a, b], [c, d]] = strip.corners::<F>();
                let [a, b, c, d] = [visitor.sees(a), visitor.sees(b), visitor.sees(c), visitor.sees(d)];
                let (min, max) = (a.min(b).min(c.min(d)), a.max(b).max(c.max(d)));
                let is_sought = max.y.is_ge(F::splat(sought.min.y)) & min.y.is_le(F::splat(sought.max.y));
                // The cell that it is buried under counts, however far off.
                let centroid = Vec3::<F>::broadcast(visitor.centroid);
                let is_over = min.x.is_le(centroid.x)
                    & max.x.is_ge(centroid.x)
                    & min.z.is_le(centroid.z)
                    & max.z.is_ge(centroid.z);
                let is_under =
                    if field.scale().factors.y > 0.0 { centroid.y.is_le(max.y) } else { centroid.y.is_ge(min.y) };
                let apart = F::select(is_over & is_under, F::splat(f32::MIN), visitor.gap_from_box([a, b, c, d]));
                let lanes = strip.lanes & (is_sought & apart.is_le(F::splat(clearance))).bits();
                if lanes == 0 {
                    return;
                }
                let mut gaps = [F8::ZERO; 2];
                for half in 0..2 {
                    let corners = strip.halves(&[[a, b], [c, d]], half);
                    gaps[half] =
                        visitor.gap_from(corners[0], area_vector(corners).normalized()).at_least(apart).store();
                }
                for lane in set_bits(lanes) {
                    for half in 0..2 {
                        clearance = clearance.at_most(gaps[half].0[lane].at_least(visitor.margin));
                        if gaps[half].0[lane] <= visitor.margin
                            && let Some(triangle) = strip.triangle(lane, half)
                        {
                            self.offer(&triangle, visitor);
                        }
                    }
                }
            },
        );
        clearance
    }

    /// Takes a height field's triangle that has the visitor's centroid in front, or buried under it.
    #[inline(always)]
    fn offer(&mut self, triangle: &Triangle, visitor: &ConvexOnSurface) {
        let ([a, b, c], centroid) = (triangle.vertices, visitor.centroid);
        let vertices = [visitor.sees(a), visitor.sees(b), visitor.sees(c)];
        if area_vector(vertices).dot(centroid - vertices[0]) >= 0.0 || is_in_column(centroid, vertices) {
            self.push(Triangle { vertices, ..*triangle });
        }
    }

    #[inline(always)]
    fn push(&mut self, triangle: Triangle) {
        let (block, lane) = (self.list.len() / LANES, self.list.len() % LANES);
        if block == self.blocks.len() {
            self.blocks.push(NearbyBlock::default());
        }
        let (block, earlier) = (&mut self.blocks[block], (1 << lane) - 1);
        for corner in 0..3 {
            block.corners[corner].set_lane(lane, triangle.vertices[corner]);
        }
        block.pending = earlier | 1 << lane;
        self.has_materials |= triangle.material != 0;
        self.list.push(triangle);
    }
}

impl NearbyBlock {
    #[inline(always)]
    pub fn load<F: Lanes>(&self) -> [Vec3<F>; 3] {
        [self.corners[0].load(), self.corners[1].load(), self.corners[2].load()]
    }
}

/// Whether `point` is straight above or below a triangle that faces up.
fn is_in_column(point: Vec3, corners: [Vec3; 3]) -> bool {
    (0..3).all(|i| (corners[(i + 1) % 3] - corners[i]).cross(point - corners[i]).y >= 0.0)
}

#[inline(always)]
pub(super) fn on_triangle(manifold: Manifold, triangle: &Triangle) -> Manifold {
    Manifold { parts: [0, triangle.index], materials: [0, triangle.material], ..manifold }
}

/// A corner of the convex shape keeps its id as it passes from triangle to triangle.
#[inline(always)]
pub(super) fn id_on_triangle(id: u32, triangle: &Triangle) -> u32 {
    if id <= u8::MAX.into() { id } else { id_within(id, triangle.index) }
}
