//! Turns free bodies.
//!
//! With L the angular momentum in the principal axes, a body's energy is
//! |L|² / 2I₂ + (1/I₁ - 1/I₂) L₁² / 2 + (1/I₃ - 1/I₂) L₃² / 2. Alone, the first term turns it about L, and each other about
//! its own axis, all at steady rates. Taking them in turn (Dullweber, Leimkuhler and McLachlan, 1997) keeps angular
//! momentum exactly and lets no energy drift. For a body with two equal moments, it is exact at any spin.

use crate::base::math::{Quat, Vec3};
use crate::base::simd::Real;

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

/// Turns a body about its own x or z axis. Its momentum stays put, and so turns back as the body sees it. The rotation
/// keeps its length only roughly.
#[inline(always)]
fn turn_about<T: Real, const AXIS: usize>(rotation: &mut Quat<T>, momentum: &mut Vec3<T>, rate: T) {
    let half = momentum[AXIS] * (rate * T::splat(0.5));
    let (sine, c) = tangent_parts(half * half);
    let (s, q) = (half * sine, *rotation);
    let scale = T::one() / (s.abs() + c.abs());
    let (i, r) = (s * scale, c * scale);
    *rotation = match AXIS {
        0 => Quat::new(q.x * r + q.w * i, q.y * r + q.z * i, q.z * r - q.y * i, q.w * r - q.x * i),
        _ => Quat::new(q.x * r + q.y * i, q.y * r - q.x * i, q.z * r + q.w * i, q.w * r - q.z * i),
    };
    // As changes, these round to nothing for a small angle.
    let (scaled, [u, v]) = ((s + s) / (s * s + c * c), [momentum[(AXIS + 1) % 3], momentum[(AXIS + 2) % 3]]);
    momentum[(AXIS + 1) % 3] = u + (v * c - u * s) * scaled;
    momentum[(AXIS + 2) % 3] = v - (u * c + v * s) * scaled;
}

/// The rotation of a body's principal axes after a time `h`, and its angular velocity. `ratios` are I₂ over each
/// moment.
#[inline(always)]
pub(super) fn turn_freely<T: Real>(start: Quat<T>, spin: Vec3<T>, ratios: Vec3<T>, h: T) -> (Quat<T>, Vec3<T>) {
    let own = start.unrotate(spin);
    let mut momentum = Vec3::new(own.x / ratios.x, own.y, own.z / ratios.z);
    let mut rotation = start * turn_by(momentum * h);
    let (major, minor) = ((ratios.x - T::one()) * h, (ratios.z - T::one()) * h * T::splat(0.5));
    turn_about::<T, 2>(&mut rotation, &mut momentum, minor);
    turn_about::<T, 0>(&mut rotation, &mut momentum, major);
    turn_about::<T, 2>(&mut rotation, &mut momentum, minor);
    let rotation = rotation.normalized();
    (rotation, rotation.rotate(momentum.scaled(ratios)))
}
