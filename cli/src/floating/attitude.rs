//! How the water lies against a hull.

use crate::geometry::{eigenpairs, range, unit};
use crate::solid::Solid;
use keel::Position;

/// A hull is taken to lie along an axis, unless it fits a box that is turned off the axes this much better.
const TIGHTER: f64 = 0.98;
/// In radians. This near to standing on its end, a hull has no heel to speak of.
const ON_END: f64 = 1e-6;

/// The water's axes in the hull's frame. `fore` and `starboard` are level.
#[derive(Clone, Copy)]
pub struct Attitude {
    pub fore: Position,
    pub up: Position,
    pub starboard: Position,
}

impl Attitude {
    pub fn upright(fore: Position, up: usize) -> Self {
        Self { fore, up: unit(up), starboard: fore.cross(unit(up)) }
    }

    /// Upright, with the bow toward the greater end of the solid's length.
    pub fn lengthwise(solid: &Solid, up: usize) -> Self {
        let (across, moments) = (3 - up, solid.moments());
        let [(_, [x, other]), _] =
            eigenpairs(moments.spread(0, 0), moments.spread(0, across), moments.spread(across, across));
        let [square, principal] = [unit(0), unit(0) * x + unit(across) * other].map(|fore| {
            let Self { fore, starboard, .. } = Self::upright(fore, up);
            let [length, beam] = [fore, starboard].map(|axis| extent(solid, axis)).map(|[low, high]| high - low);
            (length * beam, if length >= beam { fore } else { starboard })
        });
        let (_, fore) = if principal.0 < TIGHTER * square.0 { principal } else { square };
        let is_reversed = if fore.x.abs() >= fore[across].abs() { fore.x < 0.0 } else { fore[across] < 0.0 };
        Self::upright(if is_reversed { -fore } else { fore }, up)
    }

    /// After the hull has heeled to starboard, and then trimmed by the bow.
    pub fn tilted(&self, heel: f64, trim: f64) -> Self {
        let lean = |up: Position, toward: Position, angle: f64| {
            let (sin, cos) = angle.sin_cos();
            (up * cos - toward * sin, toward * cos + up * sin)
        };
        let (up, starboard) = lean(self.up, self.starboard, heel);
        let (up, fore) = lean(up, self.fore, trim);
        Self { fore, up, starboard }
    }

    /// The heel and trim that tilt this one to have `up`.
    pub fn angles_to(&self, up: Position) -> [f64; 2] {
        let [across, above] = [-up.dot(self.starboard), up.dot(self.up)];
        let level = across.hypot(above);
        [if level > ON_END { across.atan2(above) } else { 0.0 }, (-up.dot(self.fore)).atan2(level)]
    }
}

/// The least and the greatest that the solid reaches along an axis.
pub fn extent(solid: &Solid, axis: Position) -> [f64; 2] {
    range(solid.surface.as_flattened().iter().map(|corner| corner.dot(axis)))
}

/// The water's surface.
#[derive(Clone, Copy)]
pub struct Surface {
    pub attitude: Attitude,
    pub level: f64,
}

impl Surface {
    pub fn height(&self, point: Position) -> f64 {
        point.dot(self.attitude.up) - self.level
    }

    pub fn draft(&self, solid: &Solid) -> f64 {
        self.level - extent(solid, self.attitude.up)[0]
    }

    /// A point of the hull, as how far it is forward, above the water, and to starboard.
    pub fn measure(&self, point: Position) -> Position {
        Position::new(point.dot(self.attitude.fore), self.height(point), point.dot(self.attitude.starboard))
    }

    /// The inverse of [`Self::measure`].
    pub fn locate(&self, measured: Position) -> Position {
        let Attitude { fore, up, starboard } = self.attitude;
        fore * measured.x + up * (measured.y + self.level) + starboard * measured.z
    }
}
