//! Eight rays that leave one point in nearly one direction share a walk of each tree.

use super::surface::Shear;
use super::walk::tree_limit;
use super::{Probe, STOP, Touch};
use crate::math::{Pose, Vec3};
use crate::shape::{Mesh, Shape, Surface};
use crate::simd::{LANES, Lanes, Real};
use crate::tree::{Cast, Fan};

/// Every ray is tried against every leaf that the fan meets. Past this many, the rays have parted and go faster alone.
const MAX_LEAVES: usize = 16;

/// The rays of a fan differ only in their directions and in whether they hit back faces.
pub(crate) type Rays<'a> = [Probe<'a>; LANES];

/// What holds the rays, as a tree takes it, unless some run each way along an axis.
#[inline(always)]
pub(crate) fn fan_around(rays: &Rays, blur: f32) -> Option<Fan> {
    let (mut low, mut high) = (rays[0].direction, rays[0].direction);
    for ray in rays {
        (low, high) = (low.min(ray.direction), high.max(ray.direction));
    }
    let edge =
        Cast { origin: rays[0].pose.position.to_f32(), direction: low.to_f32(), half_extents: Vec3::splat(blur) };
    Fan::between(edge, high.to_f32())
}

/// [`Probe::first_ray_touch`] for each ray, in the mesh's frame. A ray whose limit is `STOP` is left out.
///
/// Gives up if the rays are better traced one by one.
#[inline(always)]
pub(crate) fn first_touches<F: Lanes>(
    rays: &Rays,
    (shape, mesh, pose): (&Shape, &Mesh, &Pose),
    mut limits: [f64; LANES],
    touches: &mut [Option<Touch>; LANES],
) -> Option<()> {
    let (surface, size) = (Surface::Mesh(mesh), shape.outer_radius());
    let (mut local, mut shears) = (*rays, [Shear::default(); LANES]);
    for i in 0..LANES {
        local[i] = rays[i].seen_from(pose);
        match local[i].approach_to_ball(size, limits[i]) {
            Some(start) => shears[i] = Shear::new(&surface.stored_cast(&local[i].blurred_ray(size, start))),
            None => limits[i] = STOP,
        }
    }
    let fan = fan_around(&local, local[0].blurred_ray(size, 0.0).half_extents.x)?.scaled(mesh.scale().inverse);
    let mut leaves = 0;
    mesh.tree().cast_fan::<F>(
        &fan,
        farthest(&limits),
        #[inline(always)]
        |leaf, _| {
            let (corners, lanes) = (surface.leaf_corners::<F>(leaf), surface.leaf_lanes(leaf));
            let mut crossed = 0u64;
            for i in 0..LANES {
                crossed |= u64::from(shears[i].crossed::<F>(corners) & lanes) << (i * LANES);
            }
            while crossed != 0 {
                let (i, lane) = (crossed.trailing_zeros() as usize / LANES, crossed.trailing_zeros() as usize % LANES);
                crossed &= crossed - 1;
                if let Some(touch) = local[i].pierce(surface, &surface.triangle(leaf, lane), limits[i])
                    && touches[i].as_ref().is_none_or(|first| touch.comes_before(first))
                {
                    (touches[i], limits[i]) = (Some(touch), touch.distance);
                }
            }
            leaves += 1;
            if leaves > MAX_LEAVES { -1.0 } else { farthest(&limits) }
        },
    );
    (leaves <= MAX_LEAVES).then_some(())
}

/// The greatest of the limits, as a tree takes it.
#[inline(always)]
pub(crate) fn farthest(limits: &[f64; LANES]) -> f32 {
    let [a, b, c, d, e, f, g, h] = *limits;
    tree_limit(a.at_least(e).at_least(c.at_least(g)).at_least(b.at_least(f).at_least(d.at_least(h))))
}
