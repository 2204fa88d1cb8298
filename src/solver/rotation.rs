//! Turns free bodies.
//!
//! With L the angular momentum in the principal axes, a body's energy is
//! |L|² / 2I₂ + (1/I₁ - 1/I₂) L₁² / 2 + (1/I₃ - 1/I₂) L₃² / 2. Alone, the first term turns it about L, and each other about
//! its own axis, all at steady rates. Taking them in turn (Dullweber, Leimkuhler and McLachlan, 1997) keeps angular
//! momentum exactly and lets no energy drift. For a body with two equal moments, it is exact at any spin.

use crate::math::{Quat, Vec3};
use crate::simd::Real;

/// The sine and cosine of an angle, both times one factor, with the sine over the angle: a Padé approximant of tan x.
#[inline(always)]
fn tangent_parts<T: Real>(square: T) -> (T, T) {
    (T::one() - square * T::splat(1.0 / 15.0), T::one() - square * T::splat(0.4))
}

/// A turn about `vector` by its length. It is not of unit length.
#[inline(always)]
pub(super) fn turn_by<T: Real>(vector: Vec3<T>) -> Quat<T> {
    let half = vector * T::splat(0.5);
    let (sine, cosine) = tangent_parts(half.length_squared());
    Quat::from_parts(half * sine, cosine)
}

/// Turns a body about its own x or z axis. Its momentum stays put, and so turns back as the body sees it.
#[inline(always)]
fn turn_about<T: Real, const AXIS: usize>(rotation: &mut Quat<T>, momentum: &mut Vec3<T>, rate: T) {
    let half = momentum[AXIS] * rate * T::splat(0.5);
    let (sine, cosine) = tangent_parts(half * half);
    let scale = T::one() / (half * half * sine * sine + cosine * cosine).sqrt();
    let (s, c, q) = (half * sine * scale, cosine * scale, *rotation);
    *rotation = match AXIS {
        0 => Quat::new(q.x * c + q.w * s, q.y * c + q.z * s, q.z * c - q.y * s, q.w * c - q.x * s),
        _ => Quat::new(q.x * c + q.y * s, q.y * c - q.x * s, q.z * c + q.w * s, q.w * c - q.z * s),
    };
    // As changes, these round to nothing for a small angle.
    let (versine, sine, [u, v]) = ((s + s) * s, (s + s) * c, [momentum[(AXIS + 1) % 3], momentum[(AXIS + 2) % 3]]);
    momentum[(AXIS + 1) % 3] = u + (v * sine - u * versine);
    momentum[(AXIS + 2) % 3] = v - (u * sine + v * versine);
}

/// The rotation of a body's principal axes after a time `h`, and its angular velocity. `ratios` are I₂ over each moment.
#[inline(always)]
pub(super) fn turn_freely<T: Real>(start: Quat<T>, spin: Vec3<T>, ratios: Vec3<T>, h: T) -> (Quat<T>, Vec3<T>) {
    let own = start.unrotate(spin);
    let mut momentum = Vec3::new(own.x / ratios.x, own.y, own.z / ratios.z);
    let mut rotation = (start * turn_by(momentum * h)).normalized();
    let (major, minor) = ((ratios.x - T::one()) * h, (ratios.z - T::one()) * h * T::splat(0.5));
    turn_about::<T, 2>(&mut rotation, &mut momentum, minor);
    turn_about::<T, 0>(&mut rotation, &mut momentum, major);
    turn_about::<T, 2>(&mut rotation, &mut momentum, minor);
    (rotation, rotation.normalized().rotate(momentum.scaled(ratios)))
}
