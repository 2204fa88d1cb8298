//! Fluids, and what bodies have to do with them, as they are stored.

use super::tables::{Table, Tables};
use crate::base::error::{Error, Result, check};
use crate::base::id::FluidId;
use crate::base::math::{Aabb, Position, Vec3};
use crate::base::stored::{records, stored_enums, stored_structs};
use crate::geometry::shape::{Shape, ShapeLibrary};
use crate::systems::water::{
    BuoyancyDef, Float, Fluid, FluidDef, Hydrodynamics, Immersion, MAX_LAYERS, SurfaceSource, Swimmer, WaterGridDef,
    WaterSurface, Wave,
};
use crate::world::World;

stored_structs!(Swimmer { heaviness, stroke });

pub(super) enum SurfaceRecord {
    Waves(Vec<Wave>),
    Grid(GridRecord),
    /// The host's function cannot be stored.
    Callback,
}

stored_enums!(SurfaceRecord { Waves(waves) = 0, Grid(grid) = 1, Callback = 2 });

records! {
    struct FluidRecord {
        position: Position,
        heading: f32,
        bounds: Aabb,
        density: f32,
        viscosity: f32,
        current: Vec3,
        layers: u64,
        spacing: f32,
        surface: SurfaceRecord,
    }

    struct GridRecord {
        samples: [u32; 2],
        spacing: f32,
        repeats: bool,
        time: f64,
        heights: Vec<f32>,
        velocities: Vec<Vec3>,
    }

    /// A dry body with the default buoyancy has none.
    #[derive(PartialEq)]
    struct FloatRecord {
        enabled: bool,
        shape: Option<u128>,
        hydrodynamics: Hydrodynamics,
        immersion: Immersion,
        swimmer: Option<Swimmer>,
        fluids: Vec<FluidId>,
    }
}

impl FloatRecord {
    pub fn of(float: &Float) -> Option<Self> {
        let record =
            |&Float {
                 def: BuoyancyDef { enabled, ref shape, hydrodynamics }, immersion, swimmer, ref fluids, ..
             }: &Float| {
                Self {
                    enabled,
                    shape: shape.as_ref().map(Shape::content_hash),
                    hydrodynamics,
                    immersion,
                    swimmer,
                    fluids: fluids.to_vec(),
                }
            };
        Some(record(float)).filter(|own| *own != record(&Float::default()))
    }

    pub fn restore(self, float: &mut Float, shapes: &ShapeLibrary) -> Result<()> {
        let Self { enabled, shape, hydrodynamics, immersion, swimmer, fluids } = self;
        check::count("the count of fluids", fluids.len(), MAX_LAYERS)?;
        float.def = BuoyancyDef { enabled, shape: shape.map(|name| shapes.get(name)).transpose()?, hydrodynamics };
        (float.immersion, float.swimmer, float.fluids) = (immersion, swimmer, fluids.into());
        float.def.check()
    }
}

impl FluidRecord {
    pub fn of(fluid: &Fluid) -> Self {
        let FluidDef { position, heading, bounds, density, viscosity, current, layers, ref surface, spacing } =
            fluid.def;
        let surface = match surface.source() {
            SurfaceSource::Waves(waves) => SurfaceRecord::Waves(waves.to_vec()),
            SurfaceSource::Grid(WaterGridDef { samples, spacing, heights, velocities, repeats, time }) => {
                SurfaceRecord::Grid(GridRecord {
                    samples,
                    spacing,
                    repeats,
                    time,
                    heights: heights.to_vec(),
                    velocities: velocities.to_vec(),
                })
            }
            SurfaceSource::Callback => SurfaceRecord::Callback,
        };
        Self { position, heading, bounds, density, viscosity, current, layers, spacing, surface }
    }
}

impl World {
    /// Its fluids' surfaces that are the host's functions, in order.
    pub(super) fn callback_surfaces(&self) -> impl Iterator<Item = WaterSurface> {
        let surfaces = self.water.fluids.iter().map(|(_, fluid)| &fluid.def.surface);
        surfaces.filter(|surface| matches!(surface.source(), SurfaceSource::Callback)).cloned()
    }

    pub(super) fn read_fluids(
        &mut self,
        tables: &Tables,
        callbacks: &mut dyn Iterator<Item = WaterSurface>,
    ) -> Result<()> {
        tables.read_arena(Table::Fluids, &mut self.water.fluids, |_, record: FluidRecord| {
            let FluidRecord { position, heading, bounds, density, viscosity, current, layers, spacing, surface } =
                record;
            let surface = match surface {
                SurfaceRecord::Waves(waves) => WaterSurface::waves(&waves)?,
                SurfaceRecord::Grid(GridRecord { samples, spacing, repeats, time, ref heights, ref velocities }) => {
                    WaterSurface::grid(&WaterGridDef { samples, spacing, heights, velocities, repeats, time })?
                }
                SurfaceRecord::Callback => callbacks.next().ok_or_else(|| {
                    Error::invalid(
                        "its surface is a callback; first give the world that loads it a fluid with that surface",
                    )
                })?,
            };
            Fluid::new(&FluidDef { position, heading, bounds, density, viscosity, current, layers, surface, spacing })
        })
    }
}
