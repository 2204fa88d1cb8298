//! A joint's coordinates, and the directions in which they grow. One formula serves one joint or eight.

use crate::base::math::{Quat, Vec3};
use crate::base::simd::Real;
use core::f32::consts::{FRAC_PI_2, FRAC_PI_4, PI, SQRT_2, TAU};

/// Twist has no meaning at a swing of 180°. Within 6° of that, directions are kept from growing without bound.
const LEAST_HALF_COSINE: f32 = 0.05;
/// A half sine below this is rounding noise, and gives no direction.
const LEAST_HALF_SINE: f32 = 1e-12;
/// In radians. A swing on a cone's long axis is as near to one side as to the other, so it counts as this far off it.
const LEAST_OFF_AXIS: f32 = 1e-10;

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

    /// The swing's distance from the ellipse, which is negative inside it.
    #[inline(always)]
    fn outside_cone(&self, gauge: &Gauge<T>) -> Reading<T> {
        let [_, about_y, about_z] = self.angles;
        let (y, z) = (about_y.value - gauge.cone_center[0], about_z.value - gauge.cone_center[1]);
        let (half_y, half_z) = (gauge.cone_scale[0].recip_or_zero(), gauge.cone_scale[1].recip_or_zero());
        let y_is_longer = half_y.is_gt(half_z);
        let (distance, [along, across]) = from_ellipse(
            [half_y.at_least(half_z), half_y.at_most(half_z)],
            [T::select(y_is_longer, y, z), T::select(y_is_longer, z, y)],
        );
        let (normal_y, normal_z) = (T::select(y_is_longer, along, across), T::select(y_is_longer, across, along));
        Reading { value: distance, direction: about_y.direction * normal_y + about_z.direction * normal_z }
    }
}

/// A point's signed distance from an ellipse with half widths a ≥ b, and the outward normal at the nearest point.
///
/// With p = a|x|, q = b|y| and d = a² - b², the nearest point is (a c, b s), where c = p / (u + d), s = q / u, and u is
/// the one positive number for which c² + s² = 1. On the rim u = b², so from that start the result is exact there.
/// Elsewhere the distance is right to about 0.1% outside and 1% inside, however narrow the ellipse is.
#[inline(always)]
fn from_ellipse<T: Real>([a, b]: [T; 2], [x, y]: [T; 2]) -> (T, [T; 2]) {
    let (p, q, d) = (a * x.abs(), b * y.abs().at_least(T::splat(LEAST_OFF_AXIS)), (a - b) * (a + b));
    let most = (p * p + q * q).sqrt();
    let least = (most - d).at_least(q);
    let start = (b * b).within(least, most);

    // Newton's method crawls near a sharp tip, so it needs a better start. The condition is u (u + e) = k, with
    // e = d - p and k = q² (u + d)² / u (u + d + p). With k held, the root overshoots: hence the mean.
    let (e, wide) = (d - p, start + d);
    let k = q * wide * (start * (wide + p)).recip_or_zero() * q * wide;
    let root = (k + k) * (e.abs() + (e * e + T::splat(4.0) * k).sqrt()).recip_or_zero() - e.at_most(T::zero());
    let mut u = (root * start).sqrt().within(least, most);

    // Newton's method on 1 / √(c² + s²), which is nearly linear in u.
    for _ in 0..2 {
        let (over_wide, over_u) = ((u + d).recip_or_zero(), u.recip_or_zero());
        let (c, s) = (p * over_wide, q * over_u);
        let (square, slope) = (c * c + s * s, c * c * over_wide + s * s * over_u);
        u = (u + (square.sqrt() - T::one()) * square * slope.recip_or_zero()).at_least(least);
    }

    // Measuring to the tangent that has this normal leaves an error of only the second order.
    let (along, across) = (x.abs() * u * (u + d).recip_or_zero(), y.abs().at_least(T::splat(LEAST_OFF_AXIS)));
    let scale = T::one() / (along * along + across * across).sqrt();
    let (along, across) = (along * scale, across * scale);
    let tangent = (a * a * along * along + b * b * across * across).sqrt();
    (along * x.abs() + across * y.abs() - tangent, [along.copysign(x), across.copysign(y)])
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

    /// The signed distance and the normal, by searching ever shorter arcs of the point's own quarter of the rim.
    fn search_ellipse([a, b]: [f64; 2], [y, z]: [f64; 2]) -> (f64, Vec3<f64>) {
        const SAMPLES: u32 = 40;
        let apart = |angle: f64| libm::hypot(a * libm::cos(angle) - y.abs(), b * libm::sin(angle) - z.abs());
        let (mut low, mut high) = (0.0, core::f64::consts::FRAC_PI_2);
        for _ in 0..8 {
            let gap = (high - low) / f64::from(SAMPLES);
            let angles = (0..=SAMPLES).map(|sample| low + gap * f64::from(sample));
            let best = angles.min_by(|&one, &other| apart(one).total_cmp(&apart(other))).unwrap();
            (low, high) = ((best - gap).at_least(low), (best + gap).at_most(high));
        }
        let normal = Vec3::new(0.0, (b * libm::cos(low)).copysign(y), (a * libm::sin(low)).copysign(z));
        (apart(low).copysign(libm::hypot(y / a, z / b) - 1.0), normal.normalized())
    }

    /// The cone's reading for swings about y and z, with its direction in those two coordinates.
    fn read_cone(cone_center: [f32; 2], cone_scale: [f32; 2], [y, z]: [f32; 2]) -> Reading<f32> {
        let angles = [0, 1, 2].map(|axis| component(Vec3::new(0.0, y, z), axis));
        let posture = Posture { offset: Vec3::ZERO, rotation: Quat::IDENTITY, angles };
        posture.read(Coordinate::Cone, &Gauge { cone_center, cone_scale, ..Gauge::default() })
    }

    #[test]
    fn a_cone_reads_the_distance_and_normal_of_its_nearest_point() {
        const ROUNDING: f64 = 1e-6;
        let mut rng = Rng::new(3);
        for _ in 0..20_000 {
            let half = [(); 2].map(|()| libm::powf(10.0, rng.range(-3.0, 0.49)));
            // Near the tips and anywhere else; on the axes, close to the rim, and far from it.
            let angle = FRAC_PI_2 * rng.below(4) as f32 + rng.range(-1.0, 1.0) * [0.0, 0.003, 0.05, 1.0][rng.below(4)];
            let rim = Vec3::new(0.0, half[0] * libm::cosf(angle), half[1] * libm::sinf(angle));
            let swing = match rng.below(3) {
                0 => rim * rng.range(0.0, 1.5),
                _ => rim + rng.direction() * libm::powf(10.0, rng.range(-5.0, 0.5)),
            };
            let reading = read_cone([0.0; 2], half.map(f32::recip), [swing.y, swing.z]);
            let (distance, normal) = search_ellipse(half.map(f64::from), [swing.y.into(), swing.z.into()]);
            let case = format!("half widths {half:?}, swing {swing:?}");

            let tolerance = ROUNDING + distance.abs() * if distance > 0.0 { 0.002 } else { 0.015 };
            assert!(
                (f64::from(reading.value) - distance).abs() < tolerance,
                "{case}: {}, not {distance}",
                reading.value
            );
            // Toward the centre of a tip's curve, or within rounding of a very sharp one, any normal is as good.
            let [a, b] = half.map(f64::from);
            let radius = libm::pow(libm::hypot(a * normal.y, b * normal.z), -3.0) * (a * b) * (a * b);
            if distance > -0.5 * radius && radius + distance > 100.0 * ROUNDING {
                let error = (reading.direction.to_f64() - normal).length();
                assert!(error < 0.03, "{case}: {:?}, not {normal:?}", reading.direction);
            }
        }
    }

    #[test]
    fn the_middle_of_a_cone_is_its_lesser_half_width_inside() {
        for half in [[0.5, 0.5], [1e-3, 1e-3], [1e-3, 3.0], [1.0, 0.02]] {
            let reading = read_cone([0.25, -1.0], half.map(f32::recip), [0.25, -1.0]);
            assert!((reading.value + half[0].at_most(half[1])).abs() < 1e-6, "{half:?}: {}", reading.value);
            assert!((reading.direction.length() - 1.0).abs() < 1e-6, "{half:?}: {:?}", reading.direction);
        }
    }

    #[test]
    fn a_lane_without_a_cone_reads_finite_numbers() {
        for swing in [[0.0, 0.0], [1.0, -2.0]] {
            let reading = read_cone([0.0; 2], [0.0; 2], swing);
            assert!(reading.value.is_finite() && reading.direction.length().is_finite());
        }
    }
}
