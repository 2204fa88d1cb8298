//! Bodies of fluid, and the frames that they are measured in.
//!
//! *Upright* axes are the world's, turned the shortest way so that y opposes gravity. A fluid's own frame is the
//! upright one, moved to its position and turned about y by its heading.

use super::surface::{MAX_SPEED, WaterSurface};
use crate::base::error::{Error, Result, check};
use crate::base::math::{Aabb, Position, Quat, Vec3};
use crate::base::simd::Backend;

/// A body of water, air or any other fluid. The default is a boundless lake of fresh water, with its top at the origin.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct FluidDef {
    /// The origin of its frame, on its mean surface. The frame's y axis opposes gravity.
    pub position: Position,
    /// How far its frame is turned about that axis, in radians.
    pub heading: f32,
    /// The region that it fills, in its frame, up to its surface: `max.y` has no effect. Corners may be infinite. A
    /// body counts as inside when the centre of its bounds is.
    pub bounds: Aabb,
    /// In kg/m³. Where fluids overlap, the denser takes the space.
    pub density: f32,
    /// The dynamic viscosity, in Pa·s.
    pub viscosity: f32,
    /// Its steady velocity, in world axes.
    pub current: Vec3,
    /// In a world, a bit for each layer: it acts on a body that has a collider on one of them.
    pub layers: u64,
    /// The shape of its top.
    pub surface: WaterSurface,
    /// In metres: triangles with longer edges are split to follow the surface. Zero leaves it to the surface.
    pub spacing: f32,
}

impl Default for FluidDef {
    fn default() -> Self {
        Self {
            position: Position::ORIGIN,
            heading: 0.0,
            bounds: Aabb::new(Aabb::EMPTY.max, Aabb::EMPTY.min),
            density: 1000.0,
            viscosity: 1e-3,
            current: Vec3::ZERO,
            layers: u64::MAX,
            surface: WaterSurface::FLAT,
            spacing: 0.0,
        }
    }
}

impl FluidDef {
    /// Air at sea level, up to `top`.
    pub fn air(top: Position) -> Self {
        Self { position: top, density: 1.225, viscosity: 1.8e-5, ..Self::default() }
    }
}

/// A checked [`FluidDef`].
#[derive(Clone, Debug, Default)]
pub(crate) struct Fluid {
    pub def: FluidDef,
    /// From its frame to upright axes.
    pub(super) heading: Quat,
}

impl Fluid {
    pub fn new(def: &FluidDef) -> Result<Self> {
        check::position("position", def.position)?;
        check::finite("heading", def.heading)?;
        check::positive("density", def.density)?;
        check::between("density", def.density, 1e-6, 1e6)?;
        check::between("viscosity", def.viscosity, 0.0, 1e9)?;
        check::between("the speed of current", check::vector("current", def.current)?.length(), 0.0, MAX_SPEED)?;
        check::limit("spacing", def.spacing)?;
        if !def.bounds.overlaps(&def.bounds) {
            let corners = [def.bounds.min.to_array(), def.bounds.max.to_array()];
            return Err(Error::argument("bounds", corners, "a min that is nowhere above its max"));
        }
        Ok(Self { def: def.clone(), heading: Quat::from_axis_angle(Vec3::Y, def.heading) })
    }

    /// A point of the world, in the fluid's frame.
    #[inline]
    pub(super) fn place(&self, env: &Environment, point: Position) -> Position {
        (env.upright * self.heading).to_unit_f64().unrotate(point - self.def.position)
    }

    /// Whether a point of its frame lies within its walls and above its floor.
    pub(super) fn encloses(&self, place: Vec3) -> bool {
        let Aabb { min, max } = self.def.bounds;
        (min.x..=max.x).contains(&place.x) && (min.z..=max.z).contains(&place.z) && place.y >= min.y
    }

    pub(super) fn spacing(&self) -> f32 {
        if self.def.spacing > 0.0 { self.def.spacing } else { self.def.surface.spacing() }
    }

    /// Whether the fluid can touch any part of a ball.
    pub fn may_wet(&self, env: &Environment, center: Position, radius: f32) -> bool {
        let place = self.place(env, center).to_f32();
        self.region().inflated(radius).overlaps(&Aabb::new(place, place))
    }

    /// What it can fill, in its frame.
    pub(super) fn region(&self) -> Aabb {
        Aabb { max: Vec3 { y: self.def.surface.range()[1], ..self.def.bounds.max }, ..self.def.bounds }
    }

    /// Whether its surface never comes down to the ball.
    pub fn covers(&self, env: &Environment, center: Position, radius: f32) -> bool {
        self.place(env, center).y as f32 + radius < self.def.surface.range()[0]
    }

    /// Sorts the denser first.
    pub(super) fn rank(&self) -> u32 {
        !self.def.density.to_bits()
    }
}

/// What all the bodies of one step share.
#[derive(Clone, Copy)]
pub(crate) struct Environment {
    pub backend: Backend,
    /// From upright axes to the world's.
    pub upright: Quat,
    /// Its strength.
    pub gravity: f32,
    pub dt: f32,
    /// How far into the step the forces are found, in seconds.
    pub lead: f32,
    /// At that moment.
    pub time: f64,
}

impl Environment {
    /// For a step from `time` that holds its forces through `substeps` of symplectic Euler.
    ///
    /// Such a step moves a body by `v h + a h² (n + 1) / 2n`, so a force found at its start would feed every bob. The
    /// pose that lies `(n - 1) / 2n` of a step ahead moves by exactly `v' h`, and the force found there feeds none.
    pub fn new(backend: Backend, gravity: Vec3, time: f64, dt: f32, substeps: u32) -> Self {
        let upright = Quat::between(Vec3::Y, (-gravity).try_normalized().unwrap_or(Vec3::Y));
        let lead = dt * (0.5 - 0.5 / substeps as f32);
        Self { backend, upright, gravity: gravity.length(), dt, lead, time: time + f64::from(lead) }
    }
}
