//! The top of a fluid: a plane, waves, a grid or the host's own function.

mod grid;
pub(super) mod waves;

pub use grid::WaterGridDef;
pub use waves::Wave;

use crate::base::error::{Result, check};
use crate::base::math::{Position, Vec3};
use crate::base::simd::StandardFloats;
use core::fmt;
use grid::HeightGrid;
use std::sync::Arc;
use waves::Waves;

/// In metres: the farthest that a surface may be from its fluid's position.
const MAX_HEIGHT: f32 = 1e6;
/// In m/s: the fastest that a fluid may move.
pub(super) const MAX_SPEED: f32 = 1e4;
/// In metres: how finely a host's function is sampled unless the fluid says otherwise.
const HOST_SPACING: f32 = 0.5;

/// What the host's function says of the water at one point.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct HostSample {
    /// Of the surface over or under the point, above the fluid's position.
    pub height: f32,
    /// Of the water at the point, in world axes. The fluid's current is added to it.
    pub velocity: Vec3,
}

type HostFunction = dyn Fn(f64, &[Position], &mut [HostSample]) + Send + Sync;

/// The shape of a fluid's top. It never changes, and a clone shares it. The default is flat.
#[derive(Clone, Default)]
pub struct WaterSurface(pub(super) Kind);

#[derive(Clone, Default)]
pub(super) enum Kind {
    #[default]
    Flat,
    Waves(Arc<Waves>),
    Grid(Arc<HeightGrid>),
    Host {
        reach: f32,
        function: Arc<HostFunction>,
    },
}

/// What a surface was made from. A flat one has no waves.
pub(crate) enum SurfaceSource<'a> {
    Waves(&'a [Wave]),
    Grid(WaterGridDef<'a>),
    Callback,
}

/// What waves take their phase from.
#[derive(Clone, Copy)]
pub(super) struct Clock {
    pub time: f64,
    pub gravity: f32,
}

impl WaterSurface {
    /// A level plane.
    pub const FLAT: Self = Self(Kind::Flat);

    /// A sum of Gerstner waves. They are refused if their crests could fold over.
    pub fn waves(waves: &[Wave]) -> Result<Self> {
        let _floats = StandardFloats::enter();
        Ok(Self(Waves::new(waves)?.map_or(Kind::Flat, |waves| Kind::Waves(Arc::new(waves)))))
    }

    /// A copy of the host's heights, interpolated bilinearly.
    pub fn grid(grid: &WaterGridDef) -> Result<Self> {
        let _floats = StandardFloats::enter();
        Ok(Self(Kind::Grid(Arc::new(HeightGrid::new(grid)?))))
    }

    /// `function` gets a time and the points of one body, and fills a sample for each. It runs on the thread that
    /// steps, unless the world has parallel callbacks. Heights are held within ±`reach` metres; bodies farther above
    /// are not asked about.
    pub fn callback(
        reach: f32,
        function: impl Fn(f64, &[Position], &mut [HostSample]) + Send + Sync + 'static,
    ) -> Result<Self> {
        Ok(Self(Kind::Host { reach: check::between("reach", reach, 0.0, MAX_HEIGHT)?, function: Arc::new(function) }))
    }

    pub(crate) fn source(&self) -> SurfaceSource<'_> {
        match &self.0 {
            Kind::Flat => SurfaceSource::Waves(&[]),
            Kind::Waves(waves) => SurfaceSource::Waves(&waves.given),
            Kind::Grid(grid) => SurfaceSource::Grid(grid.def()),
            Kind::Host { .. } => SurfaceSource::Callback,
        }
    }

    /// The least and greatest height that it can have.
    pub(super) fn range(&self) -> [f32; 2] {
        match &self.0 {
            Kind::Flat => [0.0; 2],
            Kind::Waves(waves) => [-waves.reach, waves.reach],
            Kind::Grid(grid) => grid.range,
            Kind::Host { reach, .. } => [-reach, *reach],
        }
    }

    /// Whether a body whose top lies at `height` can take the surface for a plane.
    pub(super) fn is_flat_from(&self, height: f32) -> bool {
        match &self.0 {
            Kind::Flat => true,
            Kind::Waves(waves) => height < -(waves.reach + waves.calm_depth),
            Kind::Grid(_) | Kind::Host { .. } => false,
        }
    }

    /// The longest edge of a triangle that follows it well.
    pub(super) fn spacing(&self) -> f32 {
        match &self.0 {
            Kind::Flat => f32::INFINITY,
            Kind::Waves(waves) => waves.spacing(),
            Kind::Grid(grid) => 2.0 * grid.spacing,
            Kind::Host { .. } => HOST_SPACING,
        }
    }

    pub(crate) fn calls_host(&self) -> bool {
        matches!(self.0, Kind::Host { .. })
    }

    /// Whether it is the same at all times.
    pub(super) fn is_still(&self) -> bool {
        match &self.0 {
            Kind::Flat => true,
            Kind::Waves(waves) => waves.is_frozen(),
            Kind::Grid(grid) => grid.is_still,
            Kind::Host { .. } => false,
        }
    }
}

/// Two surfaces are equal if one is a clone of the other.
impl PartialEq for WaterSurface {
    fn eq(&self, other: &Self) -> bool {
        match (&self.0, &other.0) {
            (Kind::Flat, Kind::Flat) => true,
            (Kind::Waves(a), Kind::Waves(b)) => Arc::ptr_eq(a, b),
            (Kind::Grid(a), Kind::Grid(b)) => Arc::ptr_eq(a, b),
            (Kind::Host { function: a, .. }, Kind::Host { function: b, .. }) => Arc::ptr_eq(a, b),
            _ => false,
        }
    }
}

impl fmt::Debug for WaterSurface {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self.0 {
            Kind::Flat => "Flat",
            Kind::Waves(_) => "Waves",
            Kind::Grid(_) => "Grid",
            Kind::Host { .. } => "Callback",
        })
    }
}

pub(super) fn check_time(time: f64) -> Result<f64> {
    check::between("time", time, -1e12, 1e12)
}
