//! Eight rays that leave one point in nearly one direction share a walk of each tree.

use super::surface::Shear;
use super::walk::tree_limit;
use super::{QueryTouch, STOP, ShapeQuery};
use crate::base::math::{Pose, Position, Vec3};
use crate::base::simd::{Backend, LANES, Lanes, Real};
use crate::geometry::shape::{Mesh, Shape, Surface, Triangle};
use crate::geometry::tree::{Cast, RayPacket};

/// Every ray is tried against every leaf that the packet meets. Past this many, the rays have parted and go faster
/// alone.
const MAX_LEAVES: usize = 16;

/// Rays that differ only in their directions.
#[derive(Clone, Copy)]
pub(crate) struct Rays {
    pub backend: Backend,
    pub pose: Pose,
    /// Of unit length.
    pub directions: [Position; LANES],
    pub back_faces: bool,
}

impl Rays {
    #[inline(always)]
    pub fn ray(&self, lane: usize) -> ShapeQuery<'static> {
        ShapeQuery::ray(self.backend, self.pose, self.directions[lane], self.back_faces)
    }

    /// What holds them, as a tree takes it, unless some run each way along an axis.
    #[inline(always)]
    pub fn packet(&self, blur: f32) -> Option<RayPacket> {
        let (mut low, mut high) = (self.directions[0], self.directions[0]);
        for direction in self.directions {
            (low, high) = (low.min(direction), high.max(direction));
        }
        let edge =
            Cast { origin: self.pose.position.to_f32(), direction: low.to_f32(), half_extents: Vec3::splat(blur) };
        RayPacket::between(edge, high.to_f32())
    }

    #[inline(always)]
    fn seen_from(&self, frame: &Pose) -> Self {
        let mut local = Self { pose: self.ray(0).seen_from(frame).pose, ..*self };
        for lane in 0..LANES {
            local.directions[lane] = self.ray(lane).seen_from(frame).direction;
        }
        local
    }

    /// Visits each ray that has a [`ShapeQuery::first_touch`] on a mesh within its limit, with that touch.
    ///
    /// Gives up, having visited none, if the rays are better traced one by one.
    #[inline(always)]
    pub fn for_each_touch<F: Lanes>(
        &self,
        (shape, mesh, pose): (&Shape, &Mesh, &Pose),
        limits: [f64; LANES],
        mut visit: impl FnMut(usize, &QueryTouch),
    ) -> Option<()> {
        let (local, mut pierced) = (self.seen_from(pose), [None; LANES]);
        let distances = local.pierce::<F>((shape.outer_radius(), mesh), limits, &mut pierced)?;
        // Apart from the walk and its branches, these long chains of arithmetic overlap.
        for lane in 0..LANES {
            if let Some(triangle) = &pierced[lane] {
                visit(lane, &local.ray(lane).touch_at(triangle, distances[lane]).placed(pose));
            }
        }
        Some(())
    }

    /// Finds the first triangle that each ray passes through, and returns how far off those are.
    #[inline(always)]
    fn pierce<F: Lanes>(
        &self,
        (size, mesh): (f32, &Mesh),
        mut limits: [f64; LANES],
        pierced: &mut [Option<Triangle>; LANES],
    ) -> Option<[f64; LANES]> {
        let (surface, mut shears) = (Surface::Mesh(mesh), [Shear::default(); LANES]);
        for lane in 0..LANES {
            let start = self.ray(lane).approach_to_ball(size, limits[lane]);
            limits[lane] = if start.is_some() { limits[lane] } else { STOP };
            shears[lane] = Shear::new(&surface.stored_cast(&self.ray(lane).blurred_ray(size, start.unwrap_or(0.0))));
        }
        shears.iter().all(|shear| shear.depth_axis == shears[0].depth_axis).then_some(())?;
        let packet = self.packet(self.ray(0).blurred_ray(size, 0.0).half_extents.x)?.scaled(mesh.scale().inverse);
        let mut leaves = 0;
        mesh.tree().cast_packet::<F>(
            &packet,
            farthest(&limits),
            #[inline(always)]
            |leaf, _| {
                let corners = shears[0].turned::<F>(surface.leaf_corners(leaf));
                let (lanes, mut crossed) = (surface.leaf_lanes(leaf), 0u64);
                for i in 0..LANES {
                    crossed |= u64::from(shears[i].crossed(corners) & lanes) << (i * LANES);
                }
                while crossed != 0 {
                    let (i, lane) =
                        (crossed.trailing_zeros() as usize / LANES, crossed.trailing_zeros() as usize % LANES);
                    crossed &= crossed - 1;
                    let (triangle, first) = (surface.triangle(leaf, lane), pierced[i].map(|first| first.index));
                    if let Some(distance) = self.ray(i).distance_if_first(mesh, &triangle, limits[i], first) {
                        (pierced[i], limits[i]) = (Some(triangle), distance);
                    }
                }
                leaves += 1;
                if leaves > MAX_LEAVES { -1.0 } else { farthest(&limits) }
            },
        );
        (leaves <= MAX_LEAVES).then_some(limits)
    }
}

/// The greatest of the limits, as a tree takes it.
#[inline(always)]
pub(crate) fn farthest(limits: &[f64; LANES]) -> f32 {
    let [a, b, c, d, e, f, g, h] = *limits;
    tree_limit(a.at_least(e).at_least(c.at_least(g)).at_least(b.at_least(f).at_least(d.at_least(h))))
}
