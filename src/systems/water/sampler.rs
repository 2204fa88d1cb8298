//! Reads a fluid's surface at the points of a body, or at the host's own points.

use super::fluid::{Environment, Fluid};
use super::surface::waves::{Swell, Waves};
use super::surface::{Clock, HostSample, Kind, MAX_SPEED};
use crate::base::math::{Position, Quat, Vec3};
use crate::base::memory::footprint;
use crate::base::simd::{F8, LANES, Lanes, Real, with_lanes};

/// The slope of a grid or of the host's function is taken over this share of its spacing, either way.
const SLOPE_SPAN: f32 = 0.25;

/// The water over or under one point.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct WaterSample {
    /// Of the surface, above the fluid's position.
    pub height: f32,
    /// Of the point below the surface; negative above it.
    pub depth: f32,
    /// Of the surface, in world axes.
    pub normal: Vec3,
    /// Of the water at the point, or at the surface if the point is above the mean level.
    pub velocity: Vec3,
}

/// The water at eight points of a body.
#[derive(Clone, Copy, Default)]
pub(super) struct SampleBlock {
    /// Above the fluid's position.
    pub height: F8,
    /// In upright axes, without the current.
    pub flow: Vec3<F8>,
    /// The water's upward acceleration, which only waves know.
    pub heave: F8,
}

/// Buffers that are kept from one use to the next.
#[derive(Clone, Default)]
pub(super) struct Sampler {
    swell: Swell,
    /// In the world.
    points: Vec<Position>,
    answers: Vec<HostSample>,
}

footprint!(Sampler { points, answers });

impl Sampler {
    /// Fills `samples` for the points at `offsets`, in upright axes, from `center`. Waves are felt as they are at
    /// `depths`: the first for their pressure, the second for their flow. Returns how many answers were not finite.
    pub fn around(
        &mut self,
        (env, fluid): (&Environment, &Fluid),
        center: Position,
        offsets: &[Vec3<F8>],
        depths: [f32; 2],
        samples: &mut Vec<SampleBlock>,
    ) -> u32 {
        samples.clear();
        if let Kind::Waves(waves) = &fluid.def.surface.0 {
            waves.localize(&mut self.swell, 0..LANES, fluid.place(env, center), depths, clock(env));
            samples.resize(offsets.len(), SampleBlock::default());
            with_lanes!(env.backend, F => self.lift_blocks::<F>(waves, fluid.heading, offsets, samples));
            return 0;
        }
        let points = offsets.iter().flat_map(|block| (0..LANES).map(|lane| block.lane(lane)));
        self.points.clear();
        self.points.extend(points.map(|offset| center.offset(env.upright.rotate(offset))));
        let faults = self.ask(env, fluid);
        samples.extend(self.answers.chunks(LANES).map(|answers| {
            let mut block = SampleBlock::default();
            for (lane, answer) in answers.iter().enumerate() {
                block.height.0[lane] = answer.height;
                block.flow.set_lane(lane, env.upright.unrotate(answer.velocity));
            }
            block
        }));
        faults
    }

    #[inline(always)]
    fn lift_blocks<F: Lanes>(
        &mut self,
        waves: &Waves,
        heading: Quat,
        offsets: &[Vec3<F8>],
        samples: &mut [SampleBlock],
    ) {
        let axis = heading.rotate(Vec3::X);
        let (cos, sin) = (F::splat(axis.x), F::splat(axis.z));
        for (offset, sample) in offsets.iter().zip(samples) {
            let Vec3 { x, z, .. } = offset.load::<F>();
            let lift = waves.lift(&mut self.swell, x * cos + z * sin, z * cos - x * sin);
            let Vec3 { x, y, z } = lift.velocity;
            *sample = SampleBlock {
                height: lift.height.store(),
                heave: lift.acceleration.store(),
                flow: Vec3::new(x * cos - z * sin, y, x * sin + z * cos).store(),
            };
        }
    }

    /// Fills `answers` for `points`, where the surface is not waves. Returns how many of the host's were not finite.
    fn ask(&mut self, env: &Environment, fluid: &Fluid) -> u32 {
        self.answers.clear();
        self.answers.resize(self.points.len(), HostSample::default());
        match &fluid.def.surface.0 {
            Kind::Grid(grid) => {
                let to_world = env.upright * fluid.heading;
                for (&point, answer) in self.points.iter().zip(&mut self.answers) {
                    let (height, velocity) = grid.at(fluid.place(env, point), env.time);
                    *answer = HostSample { height, velocity: to_world.rotate(velocity) };
                }
                0
            }
            Kind::Host { reach, function } => {
                function(env.time, &self.points, &mut self.answers);
                mend(&mut self.answers, *reach)
            }
            Kind::Flat | Kind::Waves(_) => 0,
        }
    }

    /// Fills a sample for each point. Returns how many of the host's answers were not finite.
    pub fn at(
        &mut self,
        (env, fluid): (&Environment, &Fluid),
        points: &[Position],
        samples: &mut [WaterSample],
    ) -> u32 {
        let to_world = env.upright * fluid.heading;
        let finish = |point: Position, height: f32, [x, z]: [f32; 2], velocity: Vec3| WaterSample {
            height,
            depth: (f64::from(height) - fluid.place(env, point).y) as f32,
            normal: to_world.rotate(Vec3::new(-x, 1.0, -z).normalized()),
            velocity: velocity + fluid.def.current,
        };
        if let Kind::Waves(waves) = &fluid.def.surface.0 {
            for (points, samples) in points.chunks(LANES).zip(samples.chunks_mut(LANES)) {
                let (height, [x, z], velocity) = self.lift_points((env, fluid), waves, points);
                for (lane, (&point, sample)) in points.iter().zip(samples).enumerate() {
                    *sample =
                        finish(point, height.0[lane], [x.0[lane], z.0[lane]], to_world.rotate(velocity.lane(lane)));
                }
            }
            return 0;
        }
        let span = SLOPE_SPAN * fluid.spacing().at_most(1e6);
        let cross = [Vec3::ZERO, Vec3::X, -Vec3::X, Vec3::Z, -Vec3::Z].map(|way| to_world.rotate(way * span));
        self.points.clear();
        self.points.extend(points.iter().flat_map(|point| cross.map(|offset| point.offset(offset))));
        let faults = self.ask(env, fluid);
        for ((&point, sample), [here, east, west, south, north]) in
            points.iter().zip(samples).zip(self.answers.as_chunks().0)
        {
            let slope = [east.height - west.height, south.height - north.height].map(|rise| rise / (2.0 * span));
            *sample = finish(point, here.height, slope, here.velocity);
        }
        faults
    }

    fn lift_points(
        &mut self,
        (env, fluid): (&Environment, &Fluid),
        waves: &Waves,
        points: &[Position],
    ) -> (F8, [F8; 2], Vec3<F8>) {
        for (lane, &point) in points.iter().enumerate() {
            let place = fluid.place(env, point);
            waves.localize(&mut self.swell, lane..lane + 1, place, [0.0, -place.y as f32], clock(env));
        }
        with_lanes!(env.backend, F => {
            let lift = waves.lift(&mut self.swell, F::zero(), F::zero());
            (lift.height.store(), [lift.slope[0].store(), lift.slope[1].store()], lift.velocity.store())
        })
    }
}

fn clock(env: &Environment) -> Clock {
    Clock { time: env.time, gravity: env.gravity }
}

/// Replaces answers that are not finite by still water at the mean height of the rest, and counts them.
fn mend(answers: &mut [HostSample], reach: f32) -> u32 {
    let is_sound = |answer: &HostSample| answer.height.is_finite() && answer.velocity.is_finite();
    let (mut sum, mut sound) = (0.0, 0);
    for answer in answers.iter_mut().filter(|answer| is_sound(answer)) {
        *answer =
            HostSample { height: answer.height.within(-reach, reach), velocity: answer.velocity.capped(MAX_SPEED) };
        (sum, sound) = (sum + answer.height, sound + 1);
    }
    let mean = HostSample { height: sum / sound.max(1) as f32, velocity: Vec3::ZERO };
    answers.iter_mut().filter(|answer| !is_sound(answer)).for_each(|answer| *answer = mean);
    (answers.len() - sound) as u32
}
