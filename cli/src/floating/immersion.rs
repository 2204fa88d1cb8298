//! The integrals over the wet part of a hull.
//!
//! Each triangle is clipped at the surface. Its cone to a point of the surface gives the volume, and since the wet skin
//! and the waterplane together are closed, its shadow gives the waterplane. So no outline has to be traced.

use super::Surface;
use crate::geometry::{Triangle, area_vector, cone_volume};
use crate::solid::Solid;
use keel::Position;

pub struct Immersion {
    pub volume: f64,
    /// Of buoyancy. It is not finite if there is no volume.
    pub center: Position,
    pub wetted_area: f64,
    pub waterplane_area: f64,
    /// The waterplane's centre. It is not finite if there is no waterplane.
    pub flotation: Position,
    /// About that centre, the waterplane's integrals of s², s f and f², where s is to starboard and f is forward.
    pub second_moments: [f64; 3],
}

impl Immersion {
    pub fn of(solid: &Solid, surface: &Surface) -> Self {
        let (mut volume, mut moment, mut wetted_area, mut is_cut) = (0.0, Position::ORIGIN, 0.0, false);
        let (mut area, mut first, mut second) = (0.0, Position::ORIGIN, Position::ORIGIN);
        let products = |point: Position| Position::new(point.z * point.z, point.z * point.x, point.x * point.x);
        for (number, triangle) in solid.surface.iter().enumerate() {
            let triangle = triangle.map(|corner| surface.measure(corner));
            for_each_wet_piece(triangle, |piece @ [a, b, c]| {
                let (cone, facing, sum) = (cone_volume(piece), area_vector(piece), a + b + c);
                volume += cone;
                moment += sum * (cone / 4.0);
                wetted_area += if number < solid.modelled { facing.length() } else { 0.0 };
                area -= facing.y;
                first -= sum * (facing.y / 3.0);
                second -= (products(a) + products(b) + products(c) + products(sum)) * (facing.y / 12.0);
                is_cut |= triangle.iter().any(|corner| corner.y >= 0.0);
            });
        }
        let has_waterplane = is_cut && area > 0.0;
        let middle = if has_waterplane { Position { y: 0.0, ..first / area } } else { Position::splat(f64::NAN) };
        Self {
            volume,
            center: surface.locate(moment / volume),
            wetted_area,
            waterplane_area: if has_waterplane { area } else { 0.0 },
            flotation: surface.locate(middle),
            second_moments: if has_waterplane { (second - products(middle) * area).to_array() } else { [0.0; 3] },
        }
    }

    /// One triangle's share of the volume.
    pub fn volume_under(triangle: Triangle, surface: &Surface) -> f64 {
        let mut volume = 0.0;
        for_each_wet_piece(triangle.map(|corner| surface.measure(corner)), |piece| volume += cone_volume(piece));
        volume
    }
}

/// The parts of a triangle at negative y. So a deck that is just awash is dry.
fn for_each_wet_piece(triangle: Triangle, mut visit: impl FnMut(Triangle)) {
    let (mut outline, mut count) = ([Position::ORIGIN; 4], 0);
    let mut add = |point| (outline[count], count) = (point, count + 1);
    for [from, to] in [[0, 1], [1, 2], [2, 0]].map(|edge| edge.map(|corner| triangle[corner])) {
        if from.y < 0.0 {
            add(from);
        }
        if (from.y < 0.0) != (to.y < 0.0) {
            add(from.lerp(to, from.y / (from.y - to.y)));
        }
    }
    (2..count).for_each(|last| visit([outline[0], outline[last - 1], outline[last]]));
}
