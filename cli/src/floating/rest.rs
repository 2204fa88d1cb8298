//! Finds how a loaded hull floats.
//!
//! At a fixed displacement, its potential energy goes with the height of the centre of gravity over that of buoyancy.
//! The slope of that in heel and trim is the righting arms, and its curvature the metacentric heights. Newton's method
//! walks down it in short steps, so it leaves a balance that is unstable, and stops in the nearest that is not.

use super::attitude::extent;
use super::{Attitude, Immersion, Surface};
use crate::geometry::eigenpairs;
use crate::solid::Solid;
use anyhow::{Result, bail};
use keel::Position;

/// In radians. A longer step could leap a shallow hollow.
const LONGEST_STEP: f64 = 0.04;
const SHORTEST_STEP: f64 = 1e-9;
const MOST_STEPS: usize = 1000;
/// Arms and metacentric heights under this share of the hull's size are the rounding of its vertices.
const NO_ARM: f64 = 1e-8;
/// As a share of the displacement.
const VOLUME_ERROR: f64 = 1e-12;
/// Enough to halve any range down to one rounding.
const MOST_LEVELS: usize = 100;

pub struct Load<'a> {
    pub solid: &'a Solid,
    /// In metres, for tolerances.
    pub size: f64,
    /// Of the water that it must displace.
    pub volume: f64,
    pub center_of_gravity: Position,
}

pub struct Afloat {
    pub surface: Surface,
    pub immersion: Immersion,
}

impl Afloat {
    pub fn at(solid: &Solid, surface: Surface) -> Self {
        Self { immersion: Immersion::of(solid, &surface), surface }
    }
}

impl Load<'_> {
    /// The stable rest that the hull falls to from `start`.
    pub fn rest(&self, start: Attitude) -> Result<Afloat> {
        self.descend(self.sunk(start, Position::ORIGIN), true)
    }

    /// The hull held at a heel, and free to trim. The search starts from `near`.
    pub fn heeled(&self, upright: &Attitude, heel: f64, near: &Surface) -> Result<Afloat> {
        let trim = (-near.attitude.up.dot(upright.fore)).atan2(near.attitude.fore.dot(upright.fore));
        self.descend(self.sunk(upright.tilted(heel, trim), near.locate(Position::ORIGIN)), false)
    }

    /// With the water as near to `guess` as the displacement allows.
    pub fn sunk(&self, attitude: Attitude, guess: Position) -> Afloat {
        let ([mut low, mut high], mut level) = (extent(self.solid, attitude.up), guess.dot(attitude.up));
        for tries in 1.. {
            level = if low < level && level < high { level } else { (low + high) / 2.0 };
            let afloat = Afloat::at(self.solid, Surface { attitude, level });
            let excess = afloat.immersion.volume - self.volume;
            if excess.abs() <= VOLUME_ERROR * self.volume || tries == MOST_LEVELS {
                return afloat;
            }
            *(if excess > 0.0 { &mut high } else { &mut low }) = level;
            level -= excess / afloat.immersion.waterplane_area;
        }
        unreachable!()
    }

    /// The righting arms against heel and against trim.
    pub fn arms(&self, afloat: &Afloat) -> [f64; 2] {
        let Attitude { starboard, fore, .. } = afloat.surface.attitude;
        [starboard, fore].map(|axis| axis.dot(afloat.immersion.center - self.center_of_gravity))
    }

    /// The transverse metacentric height, its coupling with trim, and the longitudinal one.
    pub fn metacentric_heights(&self, Afloat { surface, immersion }: &Afloat) -> [f64; 3] {
        let rise = surface.attitude.up.dot(self.center_of_gravity - immersion.center);
        let [across, mixed, along] = immersion.second_moments.map(|moment| moment / immersion.volume);
        [across - rise, mixed, along - rise]
    }

    fn descend(&self, mut afloat: Afloat, may_heel: bool) -> Result<Afloat> {
        for _ in 0..MOST_STEPS {
            let (arms, mut step) = (self.arms(&afloat), self.step_from(&afloat, may_heel));
            afloat = loop {
                if step[0].hypot(step[1]) < SHORTEST_STEP {
                    return Ok(afloat);
                }
                let next = self.sunk(afloat.surface.attitude.tilted(step[0], step[1]), afloat.immersion.flotation);
                // The work of the arms, by the trapezium rule. A difference of energies would drown in rounding.
                if dot(arms, step) + dot(self.arms(&next), step) < 0.0 {
                    break next;
                }
                step = step.map(|angle| angle / 2.0);
            };
        }
        bail!("no rest was found in {MOST_STEPS} steps; the hull may be about as stable in any attitude")
    }

    /// In heel and trim. Where the energy curves down it goes downhill, or if neither way is, to starboard.
    fn step_from(&self, afloat: &Afloat, may_heel: bool) -> [f64; 2] {
        let ([across, mixed, along], arms) = (self.metacentric_heights(afloat), self.arms(afloat));
        let modes = if may_heel { &eigenpairs(across, mixed, along)[..] } else { &[(along, [0.0, 1.0])] };
        let nothing = NO_ARM * self.size;
        modes.iter().fold([0.0; 2], |step, &(height, mode)| {
            let arm = dot(arms, mode);
            let angle = match (height > nothing, arm.abs() > nothing) {
                (true, _) => (-arm / height).clamp(-LONGEST_STEP, LONGEST_STEP),
                (false, true) => -LONGEST_STEP.copysign(arm),
                (false, false) if height < -nothing => LONGEST_STEP.copysign(mode[0] + mode[1] / 2.0),
                (false, false) => 0.0,
            };
            [step[0] + mode[0] * angle, step[1] + mode[1] * angle]
        })
    }
}

fn dot(a: [f64; 2], b: [f64; 2]) -> f64 {
    a[0] * b[0] + a[1] * b[1]
}
