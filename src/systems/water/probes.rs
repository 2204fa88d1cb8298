//! The cheapest stand-in for a body: eight points, each of which fills with water as it sinks through its own height.

use super::displacement::Displacement;
use super::pressure::{FlowMotion, Placement, WetFaces};
use super::sampler::SampleBlock;
use super::statics::Statics;
use crate::base::math::{Sym3, Vec3};
use crate::base::simd::{Backend, F8, LANES, Lanes, Real, with_lanes};

/// The centres of the eighths of the displacement's box, in the shape's frame.
pub(super) fn points(displacement: &Displacement) -> Vec3<F8> {
    let mut points = Vec3::<F8>::default();
    for lane in 0..LANES {
        points.set_lane(lane, displacement.centroid + Vec3::octant(lane).scaled(displacement.box_half_extents * 0.5));
    }
    points
}

/// As [`WetVertices::integrate`](super::pressure::WetVertices::integrate), with three outer faces for each probe.
pub(super) fn integrate(
    backend: Backend,
    displacement: &Displacement,
    placement: &Placement,
    (sample, level): (&SampleBlock, f32),
    motion: Option<&FlowMotion>,
    wet_faces: &mut Vec<WetFaces>,
) -> Statics {
    let (half, points) = (displacement.box_half_extents * 0.5, points(displacement));
    // The placement may stretch.
    let edges @ [x, y, z] = [placement.axes.x * half.x, placement.axes.y * half.y, placement.axes.z * half.z];
    let (faces, volume) = ([y.cross(z), z.cross(x), x.cross(y)], 8.0 * x.dot(y.cross(z)));
    // An upright column of this half height has the same spread as the tilted eighth.
    let spread = Sym3::from_principal(placement.axes, half.scaled(half)) * Vec3::Y;
    let height = spread.y.sqrt();
    let face_areas = Vec3::from(faces.map(Vec3::length)) * 4.0;
    with_lanes!(backend, F => {
        let (place, flow, half_height) = (placement.apply::<F>(&points), sample.flow.load::<F>(), F::splat(height));
        let draft = sample.height.load::<F>() + F::splat(level) - place.y + half_height;
        let filled = (draft * F::splat(0.5 / height)).within(F::zero(), F::one());
        if let Some(motion) = motion {
            let before = ((draft - motion.plunge(place, flow)) * F::splat(0.5 / height)).within(F::zero(), F::one());
            for k in 0..3 {
                let side = F::one().copysign(points[k].load::<F>() - F::splat(displacement.centroid[k]));
                let (normal, area) = (Vec3::<F>::broadcast(faces[k].normalized()) * side, F::splat(face_areas[k]));
                wet_faces.push(WetFaces {
                    center: (place + Vec3::broadcast(edges[k]) * side).store(),
                    normal: normal.store(),
                    flow: sample.flow,
                    heave: sample.heave,
                    area: (area * filled).store(),
                    fresh_area: (area * (filled - before)).store(),
                });
            }
        }
        let (total, dry) = (filled.sum(), F::one() - filled);
        // The wet part's centre lies below the probe's, along the line on which the eighth's mass is spread.
        let moment = (place * filled).sum() - spread * ((filled * dry).sum() / height);
        let cut = F::one().masked((filled * dry).is_gt(F::zero()));
        Statics {
            volume: volume * total,
            moment: moment * volume,
            potential: (volume * (filled * (draft - filled * half_height)).sum()).into(),
            wetted_area: face_areas.dot(Vec3::ONE) * total,
            waterplane: Sym3::outer(Vec3::new(cut, -place.z * cut, place.x * cut)).sum() * (0.5 * volume / height),
            ..Statics::default()
        }
        .level()
    })
}
