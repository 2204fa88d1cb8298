//! A grid of heights that the host uploads.

use super::{MAX_HEIGHT, MAX_SPEED};
use crate::base::error::{Error, Result, check};
use crate::base::math::{Position, Vec3};
use crate::base::simd::Real;

/// In seconds: heights are carried on by their velocity for no longer than this, so a stalled host freezes the water.
const MAX_DELAY: f32 = 0.25;
const MAX_SAMPLES: usize = 1 << 26;

/// Heights over the fluid's x and z axes, with the first at the fluid's position.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct WaterGridDef<'a> {
    /// The number of samples along x and z.
    pub samples: [u32; 2],
    /// The distance between them, in metres.
    pub spacing: f32,
    /// Above the fluid's position. Sample `(i, j)` is at index `i + j * samples[0]`.
    pub heights: &'a [f32],
    /// The water's velocity at each sample, in the fluid's frame, or none for still water. It is never guessed from
    /// changes of height, so a new grid cannot kick a body.
    pub velocities: &'a [Vec3],
    /// Whether the grid tiles the plane. If not, its rim extends outward.
    pub repeats: bool,
    /// When the heights were true. For up to 0.25 s either side, they rise and fall at their velocity.
    pub time: f64,
}

impl<'a> WaterGridDef<'a> {
    /// A grid of still water that does not repeat.
    pub fn new(samples: [u32; 2], spacing: f32, heights: &'a [f32]) -> Self {
        Self { samples, spacing, heights, velocities: &[], repeats: false, time: 0.0 }
    }

    fn check(&self) -> Result<()> {
        let counts = self.samples.map(|count| count as usize);
        for (name, count) in ["samples[0]", "samples[1]"].into_iter().zip(counts) {
            check::count_from(name, count, 1, MAX_SAMPLES)?;
        }
        let count = check::count("the number of samples", counts[0].saturating_mul(counts[1]), MAX_SAMPLES)?;
        check::between("spacing", self.spacing, 1e-4, 1e6)?;
        super::check_time(self.time)?;
        if self.heights.len() != count {
            return Err(Error::argument("the number of heights", self.heights.len(), count));
        }
        if ![0, count].contains(&self.velocities.len()) {
            return Err(Error::argument(
                "the number of velocities",
                self.velocities.len(),
                format_args!("0 or {count}"),
            ));
        }
        if let Some(i) = self.heights.iter().position(|height| !(0.0..=MAX_HEIGHT).contains(&height.abs())) {
            return Err(Error::argument(&format!("heights[{i}]"), self.heights[i], "finite, within ±1e6 m"));
        }
        match self.velocities.iter().position(|velocity| !(0.0..=MAX_SPEED).contains(&velocity.length())) {
            Some(i) => Err(Error::argument(
                &format!("velocities[{i}]"),
                self.velocities[i].to_array(),
                "finite, at most 1e4 m/s",
            )),
            None => Ok(()),
        }
    }
}

#[derive(Debug)]
pub(in crate::systems::water) struct HeightGrid {
    counts: [usize; 2],
    pub spacing: f32,
    heights: Vec<f32>,
    velocities: Vec<Vec3>,
    repeats: bool,
    time: f64,
    /// The least and greatest height at any time.
    pub range: [f32; 2],
    pub is_still: bool,
}

impl HeightGrid {
    pub fn new(grid: &WaterGridDef) -> Result<Self> {
        grid.check()?;
        let (mut heights, mut velocities) = (Vec::new(), Vec::new());
        heights.try_reserve_exact(grid.heights.len())?;
        velocities.try_reserve_exact(grid.velocities.len())?;
        heights.extend_from_slice(grid.heights);
        velocities.extend_from_slice(grid.velocities);
        let drift = MAX_DELAY * velocities.iter().fold(0.0, |most: f32, velocity| most.at_least(velocity.y.abs()));
        let [low, high] =
            heights.iter().fold([MAX_HEIGHT, -MAX_HEIGHT], |[low, high], &h| [low.at_most(h), high.at_least(h)]);
        let WaterGridDef { samples, spacing, repeats, time, .. } = *grid;
        let counts = samples.map(|count| count as usize);
        let is_still = velocities.iter().all(|&velocity| velocity == Vec3::ZERO);
        Ok(Self { counts, spacing, heights, velocities, repeats, time, range: [low - drift, high + drift], is_still })
    }

    pub fn def(&self) -> WaterGridDef<'_> {
        let Self { counts, spacing, ref heights, ref velocities, repeats, time, .. } = *self;
        WaterGridDef { samples: counts.map(|count| count as u32), spacing, heights, velocities, repeats, time }
    }

    /// The height and velocity over `place`, both in the fluid's frame.
    #[inline]
    pub fn at(&self, place: Position, time: f64) -> (f32, Vec3) {
        let (([i0, i1], s), ([j0, j1], t)) =
            (self.straddle(place.x, self.counts[0]), self.straddle(place.z, self.counts[1]));
        let corners =
            [(i0, j0, (1.0 - s) * (1.0 - t)), (i1, j0, s * (1.0 - t)), (i0, j1, (1.0 - s) * t), (i1, j1, s * t)];
        let (mut height, mut velocity) = (0.0, Vec3::ZERO);
        for (i, j, weight) in corners {
            let index = i + j * self.counts[0];
            height += self.heights[index] * weight;
            velocity += self.velocities.get(index).map_or(Vec3::ZERO, |&velocity| velocity * weight);
        }
        (height + velocity.y * ((time - self.time) as f32).within(-MAX_DELAY, MAX_DELAY), velocity)
    }

    /// The samples on either side of `coordinate`, and how far it lies from the first to the second.
    #[inline]
    fn straddle(&self, coordinate: f64, count: usize) -> ([usize; 2], f32) {
        let (cells, last) = (coordinate / f64::from(self.spacing), count - 1);
        let cells = match self.repeats {
            true => cells - (cells / count as f64).floor() * count as f64,
            false => cells.within(0.0, last as f64),
        };
        let first = (cells as usize).min(last);
        let second = if first < last {
            first + 1
        } else if self.repeats {
            0
        } else {
            last
        };
        ([first, second], (cells - first as f64) as f32)
    }
}
