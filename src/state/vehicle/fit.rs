//! Fits a vehicle's wheels to its chassis and to each other.

use super::{Track, VehicleDef, WheelDef};
use crate::base::math::{Sym3, Vec3};
use crate::base::simd::Real;
use crate::geometry::shape::MassProperties;
use crate::state::joint::SpringMode;

/// No wheel is sprung for less than this share of an even part of the mass.
const LEAST_SHARE: f32 = 0.1;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct FittedWheel {
    pub def: WheelDef,
    /// What its spring bears at its position, in N.
    pub preload: f32,
    pub stiffness: f32,
    pub damping: f32,
    /// From the middle of the wheels that do not steer: forward, and to the side that positive steering turns to.
    pub offset: [f32; 2],
    /// The first wheel of its track, or itself. That one has the *shaft*: the mass and the speed of their rims.
    pub shaft: u32,
    pub rim_mass: f32,
    /// Which of the engine's outputs drives it.
    pub output: u32,
    /// The turn of that output for each metre that its rim moves.
    pub gearing: f32,
}

impl FittedWheel {
    pub fn all(def: &VehicleDef, wheels: &[WheelDef], mass: &MassProperties, gravity: f32) -> Vec<Self> {
        let place = |wheel: &WheelDef, from: Vec3| {
            [def.forward, def.up.cross(def.forward)].map(|axis| axis.dot(wheel.position - from))
        };
        let mean = |counts: &dyn Fn(&&WheelDef) -> bool| {
            let (sum, count) = wheels
                .iter()
                .filter(counts)
                .fold((Vec3::ZERO, 0.0), |(sum, count), it| (sum + it.position, count + 1.0));
            (count > 0.0).then(|| sum / count)
        };
        let middle = mean(&|_| true).unwrap_or_default();
        let pivot = mean(&|wheel| wheel.max_steering == 0.0).unwrap_or(middle);

        // Of the shares that balance the chassis, the most even lie on a plane.
        let flat = |[x, y]: [f32; 2]| Vec3::new(x, y, 0.0);
        let spread = wheels.iter().fold(Sym3::default(), |sum, wheel| sum + Sym3::outer(flat(place(wheel, middle))));
        let floor = Sym3::uniform((1e-5 * (spread.xx + spread.yy)).at_least(1e-9));
        let lean = flat(place(&WheelDef { position: mass.center, ..WheelDef::default() }, middle)).to_f64();
        let (slope, even) = (((spread + floor).to_f64().inverse() * lean).to_f32(), 1.0 / wheels.len() as f32);

        let output_of = |wheel: &WheelDef| u32::from(wheel.track == Track::Right);
        let fit = |(index, wheel): (u32, &WheelDef)| {
            let sprung = mass.mass * (even + slope.dot(flat(place(wheel, middle)))).within(LEAST_SHARE * even, 1.0);
            let unit = if wheel.suspension.mode == SpringMode::Force { 1.0 } else { sprung };
            let [stiffness, damping] = wheel.suspension.coefficients().map(|it| (it * unit).at_most(1e15));
            let on_shaft = || {
                (0..)
                    .zip(wheels)
                    .filter(|&(other, it)| other == index || (it.track == wheel.track && it.track != Track::None))
            };
            let shares: f32 =
                wheels.iter().filter(|it| output_of(it) == output_of(wheel)).map(|it| it.drive_share).sum();
            Self {
                def: *wheel,
                preload: sprung * gravity,
                stiffness,
                damping,
                offset: place(wheel, pivot),
                shaft: on_shaft().next().map_or(index, |first| first.0),
                rim_mass: on_shaft().map(|(_, it)| it.inertia / (it.radius * it.radius)).sum(),
                output: output_of(wheel),
                gearing: on_shaft().map(|(_, it)| it.drive_share * shares.recip_or_zero() / it.radius).sum(),
            }
        };
        (0..).zip(wheels).map(fit).collect()
    }

    /// Its angle for this steering, so that it rolls about the centre that a wheel in the middle would.
    pub fn steering(&self, steering: f32, ackermann: f32) -> f32 {
        if self.def.max_steering == 0.0 {
            return 0.0;
        }
        let (angle, [ahead, aside]) = (steering * self.def.max_steering, self.offset);
        let tangent = libm::tanf(angle);
        libm::atan2f(tangent, 1.0 - ackermann * aside * tangent * ahead.recip_or_zero())
    }
}
