//! A sum of Gerstner waves, evaluated in lanes.
//!
//! The water whose rest place is `p` lies at `p - Σ sharpness · A · d · sin θ` and at height `Σ A · cos θ`, where
//! `θ = k · d·p - ω · t + phase`. Finding the height over a given place means solving that for `p`.

use super::Clock;
use crate::base::error::{Error, Result, check};
use crate::base::math::{Position, Vec3};
use crate::base::simd::{F8, Lanes, Mask, Real};
use core::f32::consts::TAU;

/// Triangles are split until the surface strays from their planes by at most this share of the total amplitude.
const SPLIT_ERROR: f32 = 0.03;
/// The search for a rest place ends when its next step bends the surface by less than this share of the same.
const SEARCH_ERROR: f32 = 1e-3;
/// Only crests that are about to fold need more than three.
const SEARCH_STEPS: usize = 16;
/// Each step may be this share of the last limit, which breaks the cycles that Newton's method has on sharp crests.
const STEP_SHRINK: f32 = 0.7;
/// At this many times `1 / k` under the surface, a wave has a ten-thousandth of its strength.
const FADED: f32 = 9.2;

/// One train of deep-water waves.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Wave {
    /// Half the height from trough to crest, in metres.
    pub amplitude: f32,
    /// From crest to crest, in metres.
    pub wavelength: f32,
    /// The x and z of its travel, in the fluid's frame. Any length but zero is accepted.
    pub direction: [f32; 2],
    /// From 0 for a sine wave to 1 for a trochoid, whose water moves in circles.
    pub sharpness: f32,
    /// In radians. With zero, a crest is at the fluid's position at time zero.
    pub phase: f32,
    /// In seconds. Zero takes it from gravity and the wavelength; infinity freezes the wave.
    pub period: f32,
}

impl Wave {
    /// The most waves in one surface.
    pub const MAX_COUNT: usize = 32;

    /// A trochoidal wave that travels at its natural speed.
    pub fn new(amplitude: f32, wavelength: f32, direction: [f32; 2]) -> Self {
        Self { amplitude, wavelength, direction, sharpness: 1.0, phase: 0.0, period: 0.0 }
    }
}

#[derive(Clone, Copy, Debug)]
struct WaveTerm {
    wave: Wave,
    /// Radians a metre.
    number: f32,
    /// Its phase in turns.
    start: f64,
    /// Turns a second: a fixed part, and a part for each root of gravity.
    frequency: [f64; 2],
    /// Turns a metre, along x and z.
    turns: [f64; 2],
    /// The same in floats, for use near a body.
    near_turns: [f32; 2],
    /// The greatest sideways shift.
    shift: [f32; 2],
    /// The shift's greatest derivatives: xx, xz and zz.
    squeeze: [f32; 3],
}

impl WaveTerm {
    fn new(wave: &Wave) -> Result<Self> {
        check::between("amplitude", wave.amplitude, 0.0, 1e4)?;
        check::between("wavelength", wave.wavelength, 1e-3, 1e9)?;
        check::between("sharpness", wave.sharpness, 0.0, 1.0)?;
        check::finite("phase", wave.phase)?;
        if !(wave.period == 0.0 || wave.period >= 1e-3) {
            return Err(Error::argument("period", wave.period, "zero, at least 0.001, or infinite"));
        }
        let given = Vec3::new(wave.direction[0], 0.0, wave.direction[1]);
        let Vec3 { x, z, .. } = check::direction("direction", given)?;
        let turns = given.to_f64().normalized() / f64::from(wave.wavelength);
        let (number, shift) = (TAU / wave.wavelength, wave.sharpness * wave.amplitude);
        let natural = 1.0 / (core::f64::consts::TAU * f64::from(wave.wavelength)).sqrt();
        Ok(Self {
            wave: Wave { direction: [x, z], ..*wave },
            number,
            start: f64::from(wave.phase) / core::f64::consts::TAU,
            frequency: if wave.period == 0.0 { [0.0, natural] } else { [1.0 / f64::from(wave.period), 0.0] },
            turns: [turns.x, turns.z],
            near_turns: [turns.x as f32, turns.z as f32],
            shift: [x * shift, z * shift],
            squeeze: [x * x, x * z, z * z].map(|part| part * shift * number),
        })
    }

    /// The share of the wave's motion that reaches `depth`.
    fn fade(&self, depth: f32) -> f32 {
        if depth > 0.0 { libm::expf(-self.number * depth) } else { 1.0 }
    }
}

#[derive(Debug)]
pub(in crate::systems::water) struct Waves {
    pub given: Vec<Wave>,
    trains: Vec<WaveTerm>,
    /// The sum of the amplitudes.
    pub reach: f32,
    /// The sum of the sideways shifts.
    shift: f32,
    /// The waves' mean of `1 / k²`, as it bears on the surface's curvature.
    smoothness: f32,
    /// Below this depth no wave is felt.
    pub calm_depth: f32,
}

/// One wave as it stands at eight places.
#[derive(Clone, Copy, Default)]
struct Local {
    /// In turns.
    phase: F8,
    amplitude: F8,
    speed: F8,
    acceleration: F8,
    sin: F8,
    cos: F8,
}

/// The waves around a point for each lane. Phases are found in doubles, so floats serve from there on.
#[derive(Clone, Default)]
pub(in crate::systems::water) struct Swell(Vec<Local>);

/// The surface over eight places, in the fluid's frame.
pub(in crate::systems::water) struct Lift<F> {
    pub height: F,
    pub slope: [F; 2],
    pub velocity: Vec3<F>,
    /// Upward.
    pub acceleration: F,
}

impl Waves {
    /// `None` if no wave has any height.
    pub fn new(waves: &[Wave]) -> Result<Option<Self>> {
        check::count("the number of waves", waves.len(), Wave::MAX_COUNT)?;
        let train = |(index, wave)| WaveTerm::new(wave).map_err(|error| error.at("waves", index));
        let trains = waves.iter().enumerate().map(train).collect::<Result<Vec<_>>>()?;
        let total = |part: fn(&WaveTerm) -> f32| trains.iter().map(|t| t.wave.amplitude * part(t)).sum::<f32>();
        let steepness = total(|t| t.wave.sharpness * t.number);
        if steepness >= 1.0 {
            return Err(Error::invalid(format!(
                "the waves would fold over: their steepness, the sum of sharpness * amplitude * 2 pi / wavelength, is \
                 {steepness}; it must be below 1"
            )));
        }
        let (reach, shift) = (total(|_| 1.0), total(|t| t.wave.sharpness));
        let smoothness = reach / total(|t| t.number * t.number);
        let calm_depth = trains.iter().fold(0.0, |depth: f32, t| depth.at_least(FADED / t.number));
        Ok(smoothness.is_normal().then_some(Self {
            given: waves.to_vec(),
            trains,
            reach,
            shift,
            smoothness,
            calm_depth,
        }))
    }

    /// A chord of length `h` strays from a wave by `A k² h² / 8`.
    pub fn spacing(&self) -> f32 {
        (8.0 * SPLIT_ERROR * self.smoothness).sqrt()
    }

    pub fn is_frozen(&self) -> bool {
        self.trains.iter().all(|train| train.wave.period == f32::INFINITY)
    }

    /// Sets `lanes` of `swell` to the waves at `place`, with heights and velocities faded to the two `depths`.
    pub fn localize(
        &self,
        swell: &mut Swell,
        lanes: core::ops::Range<usize>,
        place: Position,
        depths: [f32; 2],
        clock: Clock,
    ) {
        swell.0.resize(self.trains.len(), Local::default());
        let root_of_gravity = f64::from(clock.gravity).sqrt();
        for (train, local) in self.trains.iter().zip(&mut swell.0) {
            let (frequency, amplitude) =
                (train.frequency[0] + train.frequency[1] * root_of_gravity, train.wave.amplitude);
            let turns = train.turns[0] * place.x + train.turns[1] * place.z - frequency * clock.time + train.start;
            local.phase.0[lanes.clone()].fill((turns - (turns as i64) as f64).within(-1.0, 1.0) as f32);
            local.amplitude.0[lanes.clone()].fill(amplitude * train.fade(depths[0]));
            let speed = amplitude * TAU * frequency as f32 * train.fade(depths[1]);
            local.speed.0[lanes.clone()].fill(speed);
            local.acceleration.0[lanes.clone()].fill(speed * TAU * frequency as f32);
        }
    }

    /// The surface over the places that lie `x` and `z` from those of `swell`. No lane affects another.
    #[inline(always)]
    pub fn lift<F: Lanes>(&self, swell: &mut Swell, x: F, z: F) -> Lift<F> {
        let (mut rest, mut limit) = ([x, z], self.shift);
        let tolerance = F::splat(SEARCH_ERROR * self.smoothness);
        let mut steps_left = SEARCH_STEPS;
        loop {
            let (moved, inverse) = self.displace(swell, rest);
            let step = inverse.times([x - moved[0], z - moved[1]]);
            let square = step[0] * step[0] + step[1] * step[1];
            let far = square.is_gt(tolerance);
            steps_left -= 1;
            if !far.any() || steps_left == 0 {
                return self.sum(swell, [step[0].masked(!far), step[1].masked(!far)], inverse);
            }
            let share = (F::splat(limit) / square.sqrt()).at_most(F::one()).masked(far);
            rest = [rest[0] + step[0] * share, rest[1] + step[1] * share];
            limit *= STEP_SHRINK;
        }
    }

    /// Where the water from `rest` lies, and the inverse of that map's derivative. Keeps each sine and cosine.
    #[inline(always)]
    fn displace<F: Lanes>(&self, swell: &mut Swell, rest: [F; 2]) -> ([F; 2], Sym2<F>) {
        let ([mut x, mut z], [mut xx, mut xz, mut zz]) = (rest, [F::one(), F::zero(), F::one()]);
        for (train, local) in self.trains.iter().zip(&mut swell.0) {
            let (sin, cos) = sin_cos(local.phase.load::<F>() + train.turns_over(rest));
            (local.sin, local.cos) = (sin.store(), cos.store());
            x -= sin * F::splat(train.shift[0]);
            z -= sin * F::splat(train.shift[1]);
            xx -= cos * F::splat(train.squeeze[0]);
            xz -= cos * F::splat(train.squeeze[1]);
            zz -= cos * F::splat(train.squeeze[2]);
        }
        let scale = (xx * zz - xz * xz).recip_or_zero();
        ([x, z], Sym2([zz * scale, -xz * scale, xx * scale]))
    }

    /// Adds up the waves a small `step` from where [`Waves::displace`] last stood.
    #[inline(always)]
    fn sum<F: Lanes>(&self, swell: &Swell, step: [F; 2], inverse: Sym2<F>) -> Lift<F> {
        let ([mut height, mut acceleration], mut slope, mut velocity) = ([F::zero(); 2], [F::zero(); 2], Vec3::zero());
        for (train, local) in self.trains.iter().zip(&swell.0) {
            let angle = train.turns_over(step) * F::splat(TAU);
            let (sin, cos, kept) =
                (local.sin.load::<F>(), local.cos.load::<F>(), F::one() - angle * angle * F::splat(0.5));
            let (sin, cos) = (sin * kept + cos * angle, cos * kept - sin * angle);
            let (x, z) = (F::splat(train.wave.direction[0]), F::splat(train.wave.direction[1]));
            let (amplitude, speed) = (local.amplitude.load::<F>(), local.speed.load::<F>());
            let (fall, forward) = (sin * amplitude * F::splat(train.number), cos * speed);
            height += cos * amplitude;
            acceleration -= cos * local.acceleration.load();
            slope = [slope[0] - fall * x, slope[1] - fall * z];
            velocity += Vec3::new(forward * x, sin * speed, forward * z);
        }
        Lift { height, slope: inverse.times(slope), velocity, acceleration }
    }
}

impl WaveTerm {
    #[inline(always)]
    fn turns_over<F: Lanes>(&self, [x, z]: [F; 2]) -> F {
        x * F::splat(self.near_turns[0]) + z * F::splat(self.near_turns[1])
    }
}

/// A symmetric 2×2 matrix: xx, xz and zz.
#[derive(Clone, Copy)]
struct Sym2<F>([F; 3]);

impl<F: Lanes> Sym2<F> {
    #[inline(always)]
    fn times(self, [x, z]: [F; 2]) -> [F; 2] {
        [self.0[0] * x + self.0[1] * z, self.0[1] * x + self.0[2] * z]
    }
}

/// The sine and cosine of an angle in turns, within 5e-6, from Chebyshev fits at half the angle.
#[inline(always)]
fn sin_cos<F: Lanes>(turns: F) -> (F, F) {
    // Adding 1.5 × 2²³ rounds to a whole number, and is quicker than a floor on SSE2.
    let rounder = F::splat(12_582_912.0);
    let t = (turns - ((turns + rounder) - rounder)).within(F::splat(-0.5), F::splat(0.5));
    let square = t * t;
    let sin = t * cubic(square, [3.141_590_3, -5.167_406, 2.544_000_1, -0.559_435]);
    let cos = F::one() + square * cubic(square, [-4.934_801_6, 4.058_615, -1.333_313_2, 0.222_753_57]);
    let twice = sin + sin;
    (twice * cos, F::one() - twice * sin)
}

#[inline(always)]
fn cubic<F: Lanes>(x: F, [a, b, c, d]: [f32; 4]) -> F {
    F::splat(a) + x * (F::splat(b) + x * (F::splat(c) + x * F::splat(d)))
}
