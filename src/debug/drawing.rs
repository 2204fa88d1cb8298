//! What debug drawing is asked for, and what it gives.

use crate::base::error::{Error, Result, check};
use crate::base::math::{Aabb, Position, Vec3};
use core::ops::BitOr;

/// Red, green, blue and opacity, in sRGB.
pub type Color = [u8; 4];

/// The kinds of thing that can be drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct DrawLayers(pub(crate) u32);

impl DrawLayers {
    /// Nothing.
    pub const NONE: Self = Self(0);
    /// Colliders as triangles, colored by whether they are static, kinematic, awake, asleep, swept or triggers.
    pub const SHAPES: Self = Self(1);
    /// Each collider's box in the broad phase.
    pub const BOUNDS: Self = Self(1 << 1);
    /// The boxes of the broad phase's tree nodes, colored by depth.
    pub const TREE: Self = Self(1 << 2);
    /// A line for each pair of colliders whose boxes overlap.
    pub const PAIRS: Self = Self(1 << 3);
    /// Contact points, with their normals and impulses.
    pub const CONTACTS: Self = Self(1 << 4);
    /// Joint frames and limits, mechanisms, and wheels.
    pub const JOINTS: Self = Self(1 << 5);
    /// Each dynamic body's axes, at its centre of mass.
    pub const CENTERS_OF_MASS: Self = Self(1 << 6);
    /// The surface of each fluid.
    pub const WATER: Self = Self(1 << 7);
    /// Waterlines and centres of buoyancy.
    pub const BUOYANCY: Self = Self(1 << 8);
    /// Characters, with the normal of the ground under them, and the skeletons that powered rigs are driven toward.
    pub const CHARACTERS: Self = Self(1 << 9);
    /// Recent ray and shape casts, with their hits, once the world has been told to keep them.
    pub const CASTS: Self = Self(1 << 10);
    /// Colliders as lines, colored as by [`DrawLayers::SHAPES`].
    pub const OUTLINES: Self = Self(1 << 11);
    /// All of these.
    pub const ALL: Self = Self((1 << 12) - 1);

    /// Whether every one of `layers` is set.
    pub const fn contains(self, layers: Self) -> bool {
        self.0 & layers.0 == layers.0
    }

    /// These layers, less `layers`.
    pub const fn without(self, layers: Self) -> Self {
        Self(self.0 & !layers.0)
    }
}

impl BitOr for DrawLayers {
    type Output = Self;
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// What to draw, and where.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct DrawOptions {
    /// By default, the shapes.
    pub layers: DrawLayers,
    /// Every point is given relative to this one. Put it near the camera.
    pub origin: Position,
    /// Relative to `origin`. What lies wholly outside is left out. By default, it holds everything.
    pub bounds: Aabb,
}

impl Default for DrawOptions {
    fn default() -> Self {
        let everything = Aabb::around(Vec3::ZERO, Vec3::splat(4.0 * check::MAX_COORDINATE as f32));
        Self { layers: DrawLayers::SHAPES, origin: Position::ORIGIN, bounds: everything }
    }
}

impl DrawOptions {
    /// These layers of the whole world.
    pub fn new(layers: DrawLayers) -> Self {
        Self { layers, ..Self::default() }
    }

    pub(super) fn validate(&self) -> Result<()> {
        check::position("origin", self.origin)?;
        let (min, max) = (check::vector("bounds.min", self.bounds.min)?, check::vector("bounds.max", self.bounds.max)?);
        if (max - min).least() < 0.0 {
            return Err(Error::argument("bounds.max", max.to_array(), format_args!("at least {:?}", min.to_array())));
        }
        Ok(())
    }
}

/// A line to draw.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
#[non_exhaustive]
pub struct DebugLine {
    pub points: [Vec3; 2],
    pub color: Color,
}

/// A triangle to draw, counter-clockwise from the front.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
#[non_exhaustive]
pub struct DebugTriangle {
    pub points: [Vec3; 3],
    pub color: Color,
}

/// Lines and triangles. Keep one from frame to frame, so that its memory is used again.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub struct Drawing {
    pub lines: Vec<DebugLine>,
    pub triangles: Vec<DebugTriangle>,
}

/// Where primitives go. The C interface writes them straight into the caller's buffers.
pub(crate) trait PrimitiveSink {
    fn line(&mut self, line: DebugLine);
    fn triangle(&mut self, triangle: DebugTriangle);
}

impl Drawing {
    pub(super) fn cleared(&mut self) -> &mut Self {
        self.lines.clear();
        self.triangles.clear();
        self
    }
}

impl PrimitiveSink for Drawing {
    fn line(&mut self, line: DebugLine) {
        self.lines.push(line);
    }

    fn triangle(&mut self, triangle: DebugTriangle) {
        self.triangles.push(triangle);
    }
}
