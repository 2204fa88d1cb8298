//! A joint's coordinates, and the directions in which they grow. One formula serves one joint or eight.

use crate::math::{Quat, Vec3};
use crate::simd::Real;
use core::f32::consts::{FRAC_PI_2, FRAC_PI_4, PI, SQRT_2, TAU};

/// Twist has no meaning at a swing of 180°. Within 6° of that, directions are kept from growing without bound.
const LEAST_HALF_COSINE: f32 = 0.05;
/// A half sine below this is rounding noise, and gives no direction.
const LEAST_HALF_SINE: f32 = 1e-12;

/// Something that a joint can hold, limit or drive.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Coordinate {
    #[default]
    Distance,
    Linear(u8),
    /// The twist, then the two swings.
    Angular(u8),
    /// How far the swing is outside its ellipse.
    Cone,
    /// One component of the turn from the slerp drive's target.
    Slerp(u8),
}

impl Coordinate {
    #[inline(always)]
    pub fn is_angular(self) -> bool {
        !matches!(self, Self::Distance | Self::Linear(_))
    }
}

/// A coordinate's value, and the relative velocity or spin that raises it, in the first frame's axes.
#[derive(Clone, Copy)]
pub(crate) struct Reading<T> {
    pub value: T,
    pub direction: Vec3<T>,
}

/// The second frame as seen from the first.
pub(crate) struct Posture<T> {
    pub offset: Vec3<T>,
    pub rotation: Quat<T>,
    pub angles: [Reading<T>; 3],
}

/// What some coordinates need beside a posture.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Gauge<T = f32> {
    /// 1 for each axis that counts toward the distance.
    pub distance_axes: Vec3<T>,
    /// The middle of the cone, and one over its half widths, about y and z.
    pub cone_center: [T; 2],
    pub cone_scale: [T; 2],
    pub slerp_target: [T; 4],
}

impl<T: Real> Posture<T> {
    /// Of the twists that differ by whole turns, it takes the one nearest to `last_twist`.
    ///
    /// The rotation is a twist about x, and then a swing by θ about a unit n at right angles to x. With m = x × n, a
    /// spin ω raises θ at ω·n, moves n toward m at ω·(x + m cot θ), and raises the twist at ω·(x - m tan θ/2).
    #[inline(always)]
    pub fn new(offset: Vec3<T>, rotation: Quat<T>, last_twist: T) -> Self {
        let (Quat { x, y, z, w }, two) = (rotation, T::splat(2.0));
        let twist = two * atan2(x, w);
        let turns = ((last_twist - twist) * T::splat(1.0 / TAU) + T::splat(0.5)).floor();

        let (half_sine, half_cosine) =
            ((y * y + z * z).sqrt().at_least(T::splat(LEAST_HALF_SINE)), (x * x + w * w).sqrt());
        let swing = two * atan2(half_sine, half_cosine);
        let toward = Vec3::new(T::zero(), w * y - x * z, w * z + x * y);
        let length = toward.length();
        let any = Vec3::new(T::zero(), T::one(), T::zero());
        let n = Vec3::select(length.is_gt(T::splat(LEAST_HALF_SINE)), toward * (T::one() / length), any);
        let secant = T::one() / half_cosine.at_least(T::splat(LEAST_HALF_COSINE));
        let (tangent, cosine) = (half_sine * secant, T::one() - two * half_sine * half_sine);
        let across = swing / (two * half_sine) * secant * cosine;
        let sideways = Vec3::new(swing, -n.z * across, n.y * across);
        let angles = [
            Reading {
                value: twist + turns * T::splat(TAU),
                direction: Vec3::new(T::one(), n.z * tangent, -n.y * tangent),
            },
            Reading { value: swing * n.y, direction: n * n.y - sideways * n.z },
            Reading { value: swing * n.z, direction: n * n.z + sideways * n.y },
        ];
        Self { offset, rotation, angles }
    }

    #[inline(always)]
    pub fn read(&self, coordinate: Coordinate, gauge: &Gauge<T>) -> Reading<T> {
        match coordinate {
            Coordinate::Distance => {
                let apart = self.offset.scaled(gauge.distance_axes);
                Reading { value: apart.length(), direction: apart.normalized() }
            }
            Coordinate::Linear(axis) => component(self.offset, axis),
            Coordinate::Angular(axis) => self.angles[usize::from(axis)],
            Coordinate::Cone => self.outside_cone(gauge),
            Coordinate::Slerp(axis) => {
                let [x, y, z, w] = gauge.slerp_target;
                let turn = self.rotation * Quat::new(x, y, z, w).inverse();
                let half_angle = atan2(turn.vector().length(), turn.w.abs());
                component(turn.vector().normalized() * (half_angle + half_angle).copysign(turn.w), axis)
            }
        }
    }

    /// The ellipse's equation over the length of its gradient, which near the rim is the distance from it.
    #[inline(always)]
    fn outside_cone(&self, gauge: &Gauge<T>) -> Reading<T> {
        let ([_, about_y, about_z], [scale_y, scale_z]) = (self.angles, gauge.cone_scale);
        let (y, z) =
            ((about_y.value - gauge.cone_center[0]) * scale_y, (about_z.value - gauge.cone_center[1]) * scale_z);
        let (radius, slope_y, slope_z) = ((y * y + z * z).sqrt(), y * scale_y, z * scale_z);
        let inverse_slope = (slope_y * slope_y + slope_z * slope_z).sqrt().recip_or_zero();
        Reading {
            value: (radius - T::one()) * radius * inverse_slope,
            direction: (about_y.direction * slope_y + about_z.direction * slope_z) * inverse_slope,
        }
    }
}

#[inline(always)]
fn component<T: Real>(vector: Vec3<T>, axis: u8) -> Reading<T> {
    let mut direction = Vec3::zero();
    direction[usize::from(axis)] = T::one();
    Reading { value: vector[usize::from(axis)], direction }
}

/// The angle of the point (x, y), to a float's precision. It is folded to within π/8 of zero and summed as a series.
#[inline(always)]
fn atan2<T: Real>(y: T, x: T) -> T {
    let (less, more) = (x.abs().at_most(y.abs()), x.abs().at_least(y.abs()));
    let is_wide = less.is_gt(more * T::splat(SQRT_2 - 1.0));
    let t = T::select(is_wide, less - more, less) * T::select(is_wide, less + more, more).recip_or_zero();
    let mut sum = T::zero();
    for term in [15.0, 13.0, 11.0, 9.0, 7.0, 5.0, 3.0, 1.0] {
        sum = T::splat(1.0 / term) - sum * (t * t);
    }
    let angle = t * sum + T::splat(FRAC_PI_4).masked(is_wide);
    let angle = T::select(y.abs().is_gt(x.abs()), T::splat(FRAC_PI_2) - angle, angle);
    T::select(x.is_lt(T::zero()), T::splat(PI) - angle, angle).copysign(y)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Rng;

    #[test]
    fn angles_are_those_of_a_twist_and_then_a_swing() {
        let mut rng = Rng::new(1);
        for _ in 0..2000 {
            let (twist, swing) = (rng.range(-20.0, 20.0), Vec3::new(0.0, rng.range(-2.0, 2.0), rng.range(-2.0, 2.0)));
            let rotation = Quat::from_rotation_vector(swing) * Quat::from_axis_angle(Vec3::X, twist);
            let read = Posture::new(Vec3::ZERO, rotation, twist + rng.range(-3.0, 3.0)).angles.map(|angle| angle.value);
            assert!((Vec3::from(read) - (swing + Vec3::X * twist)).length() < 1e-5, "{read:?} for {twist} {swing:?}");
        }
    }

    #[test]
    fn directions_are_the_gradients_of_the_angles() {
        const NUDGE: f64 = 1e-4;
        let mut rng = Rng::new(2);
        for _ in 0..2000 {
            let swing = Quat::from_rotation_vector(Vec3::new(0.0, rng.range(-1.8, 1.8), rng.range(-1.8, 1.8)));
            let rotation = (swing * Quat::from_axis_angle(Vec3::X, rng.range(-3.0, 3.0))).to_unit_f64();
            let spin = rng.direction().to_f64();
            let after = |time: f64| {
                let turned = Quat::from_parts(spin * (0.5 * time), 1.0).normalized() * rotation;
                Posture::new(Vec3::zero(), turned, 0.0).angles
            };
            for axis in 0..3 {
                let rate = (after(NUDGE)[axis].value - after(-NUDGE)[axis].value) / (2.0 * NUDGE);
                assert!((rate - after(0.0)[axis].direction.dot(spin)).abs() < 2e-3);
            }
        }
    }
}
