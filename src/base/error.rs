//! Errors, and the checks that turn bad input into them.

use crate::base::math::{Pose, Position, Quat, Transform, Vec3};
use core::fmt;

/// The result of a call that may be refused. A refused call changes nothing.
pub type Result<T, E = Error> = core::result::Result<T, E>;

/// The sort of thing that went wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A value is outside what is allowed.
    InvalidArgument,
    /// A handle is null, stale, or from another world.
    InvalidHandle,
    /// Another call is using the world.
    Busy,
    /// The memory budget or the system's memory would be exceeded.
    OutOfMemory,
    /// A count or size is past a stated limit.
    LimitExceeded,
    /// This CPU, build or kind of shape cannot do it.
    Unsupported,
    /// A file or thread could not be had from the system.
    Io,
    /// A fault in Keel.
    Internal,
}

/// Why a call was refused. Its text names the argument, its value and what is allowed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(Box<(ErrorKind, String)>);

impl Error {
    #[cold]
    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self(Box::new((kind, message.into())))
    }

    #[cold]
    pub(crate) fn invalid(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::InvalidArgument, message)
    }

    /// "`name` is `value`; it must be `allowed`".
    #[cold]
    pub(crate) fn argument(name: &str, value: impl fmt::Debug, allowed: impl fmt::Display) -> Self {
        Self::invalid(format!("{name} is {value:?}; it must be {allowed}"))
    }

    /// Names the item of a batch that was refused.
    #[cold]
    pub(crate) fn at(self, array: &str, index: usize) -> Self {
        Self::new(self.kind(), format!("{array}[{index}]: {self}"))
    }

    /// The sort of thing that went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.0.0
    }
}

// Here, so that `simd` needs nothing from this module.
impl crate::base::simd::Backend {
    /// AVX2, or an error on a CPU without it.
    pub fn avx2() -> Result<Self> {
        let refusal =
            || Error::new(ErrorKind::Unsupported, "backend is AVX2, which this CPU lacks; use the portable one");
        Some(Self::best()).filter(|best| best.is_avx2()).ok_or_else(refusal)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0.1)
    }
}

impl std::error::Error for Error {}

impl From<std::collections::TryReserveError> for Error {
    fn from(error: std::collections::TryReserveError) -> Self {
        Self::new(ErrorKind::OutOfMemory, error.to_string())
    }
}

/// Each check returns the value to use, or an error that names it.
pub(crate) mod check {
    use super::*;

    /// In metres. Doubles resolve 0.1 µm here; bounds, which are floats, are 64 m coarse.
    pub const MAX_COORDINATE: f64 = 1e9;
    /// The greatest magnitude of any other input. Its square still fits a float.
    pub const MAX_MAGNITUDE: f32 = 1e18;

    #[inline]
    fn require<T: fmt::Debug>(holds: bool, name: &str, value: T, allowed: &str) -> Result<T> {
        if holds { Ok(value) } else { Err(Error::argument(name, value, allowed)) }
    }

    #[inline]
    pub fn finite(name: &str, value: f32) -> Result<f32> {
        require(value.abs() <= MAX_MAGNITUDE, name, value, "finite, within ±1e18")
    }

    #[inline]
    pub fn positive(name: &str, value: f32) -> Result<f32> {
        require(value > 0.0 && value <= MAX_MAGNITUDE, name, value, "positive and finite, at most 1e18")
    }

    #[inline]
    pub fn non_negative(name: &str, value: f32) -> Result<f32> {
        require((0.0..=MAX_MAGNITUDE).contains(&value), name, value, "zero or positive and finite, at most 1e18")
    }

    /// For a limit, which infinity switches off.
    #[inline]
    pub fn limit(name: &str, value: f32) -> Result<f32> {
        require(value >= 0.0, name, value, "zero, positive or infinite")
    }

    #[inline]
    pub fn between<T: PartialOrd + fmt::Debug>(name: &str, value: T, low: T, high: T) -> Result<T> {
        if value >= low && value <= high {
            return Ok(value);
        }
        Err(Error::argument(name, value, format_args!("from {low:?} to {high:?}")))
    }

    #[inline]
    pub fn count(name: &str, count: usize, limit: usize) -> Result<usize> {
        if count <= limit {
            return Ok(count);
        }
        Err(Error::new(ErrorKind::LimitExceeded, format!("{name} is {count}; the limit is {limit}")))
    }

    /// For a count that has a least value too.
    #[inline]
    pub fn count_from(name: &str, value: usize, least: usize, limit: usize) -> Result<usize> {
        between(name, count(name, value, limit)?, least, limit)
    }

    /// Asks the system for `bytes`, and gives them back. It comes before work whose many allocations cannot be undone.
    pub fn room(bytes: usize) -> Result<()> {
        let mut trial = Vec::<u8>::new();
        trial.try_reserve_exact(bytes)?;
        // Without `black_box` the compiler drops the allocation. Without the shrinking, glibc would learn from freeing
        // it to keep blocks this large on its heap, where those that are outgrown stay resident.
        core::hint::black_box(&mut trial).shrink_to(1);
        core::hint::black_box(trial);
        Ok(())
    }

    #[inline]
    pub fn vector(name: &str, value: Vec3) -> Result<Vec3> {
        let holds = value.to_array().iter().all(|c| c.abs() <= MAX_MAGNITUDE);
        require(holds, name, value.to_array(), "finite, within ±1e18").map(Vec3::from)
    }

    /// Returns the vector at unit length.
    #[inline]
    pub fn direction(name: &str, value: Vec3) -> Result<Vec3> {
        let unit = value.try_normalized().or_else(|| {
            let wide = value.to_f64();
            (wide / wide.length()).to_f32().try_normalized()
        });
        unit.ok_or_else(|| Error::argument(name, value.to_array(), "finite and not zero"))
    }

    /// As [`direction`], in doubles, so that distances along it are exact.
    #[inline]
    pub fn direction_f64(name: &str, value: Vec3) -> Result<Position> {
        let square = value.to_f64().length_squared();
        require(square.is_normal(), name, value.to_array(), "finite and not zero")?;
        // Most come at a float's unit length, where three terms of the series are exact, and wait for no root.
        let excess = square - 1.0;
        let scale = if excess.abs() < 1e-6 { 1.0 - excess * (0.5 - 0.375 * excess) } else { 1.0 / square.sqrt() };
        Ok(value.to_f64() * scale)
    }

    #[inline]
    pub fn position(name: &str, value: Position) -> Result<Position> {
        let holds = value.to_array().iter().all(|c| c.abs() <= MAX_COORDINATE);
        require(holds, name, value.to_array(), "finite, within ±1e9 m").map(Vec3::from)
    }

    /// Returns the quaternion at unit length. One that already has it keeps its bits.
    #[inline]
    pub fn rotation(name: &str, q: Quat) -> Result<Quat> {
        let square = q.dot(q);
        require(square.is_normal(), name, [q.x, q.y, q.z, q.w], "a finite quaternion that is not zero")?;
        Ok(if (square - 1.0).abs() <= 4.0 * f32::EPSILON { q } else { q.normalized() })
    }

    #[inline]
    pub fn pose(name: &str, value: Pose) -> Result<Pose> {
        let checked = || Ok(Pose::new(position("position", value.position)?, rotation("rotation", value.rotation)?));
        checked().map_err(|error: Error| Error::invalid(format!("{name}.{error}")))
    }

    #[inline]
    pub fn transform(name: &str, value: Transform) -> Result<Transform> {
        let checked = || {
            let translation = position("translation", value.translation.to_f64())?.to_f32();
            Ok(Transform::new(translation, rotation("rotation", value.rotation)?))
        };
        checked().map_err(|error: Error| Error::invalid(format!("{name}.{error}")))
    }
}

#[cfg(test)]
mod tests {
    use super::check;
    use crate::testing::Rng;

    #[test]
    fn a_direction_of_any_length_becomes_a_unit_in_doubles() {
        let rng = &mut Rng::new(1);
        for excess in [0.0, 1e-7, 4e-7, 6e-7, 1e-5, 0.5] {
            for _ in 0..1000 {
                let direction = rng.direction() * (1.0 + rng.range(-excess, excess));
                let length = check::direction_f64("direction", direction).unwrap().length();
                assert!((length - 1.0).abs() <= 2.0 * f64::EPSILON, "{direction:?} has the length {length}");
            }
        }
    }
}
