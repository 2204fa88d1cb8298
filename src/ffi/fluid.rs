//! Fluids and their surfaces.

use super::access::{call_host, reading, writing};
use super::memory::{Input, Out, choice, init_descriptor, known_flags, list, read_descriptor};
use super::registry::Registry;
use super::status::{KeelStatus, boundary};
use super::types::*;
use crate::base::error::{Error, Result};
use crate::base::id::FluidId;
use crate::base::math::{Position, Vec3};
use crate::systems::water::{FluidDef, HostSample, WaterGridDef, WaterSurface, Wave};
use core::ffi::c_void;

/// The shape of a fluid's top. It never changes, and belongs to no world.
pub type KeelSurface = u64;
/// A body of fluid in a world.
pub type KeelFluid = u64;

static SURFACES: Registry<WaterSurface> = Registry::new("surface");

pub type KeelSurfaceKind = u32;

/// A sum of Gerstner waves.
pub const KEEL_SURFACE_WAVES: KeelSurfaceKind = 0;
/// A grid of heights, such as an FFT ocean's.
pub const KEEL_SURFACE_GRID: KeelSurfaceKind = 1;
/// The host's own function.
pub const KEEL_SURFACE_CALLBACK: KeelSurfaceKind = 2;

/// The grid tiles the plane. Without this its rim extends outward.
pub const KEEL_SURFACE_REPEATS: u32 = 1;

/// One train of deep-water waves.
///
/// With k = 2 pi / wavelength and angle = k dot(direction, p) - omega time + phase, it moves the water whose rest place
/// is p back along `direction` by sharpness amplitude sin(angle), and up by amplitude cos(angle).
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct KeelWave {
    pub amplitude: f32,
    pub wavelength: f32,
    /// In the fluid's frame. Any length but zero is accepted.
    pub direction_x: f32,
    pub direction_z: f32,
    /// From 0 for a sine wave to 1 for a trochoid. The sum of sharpness amplitude k over all waves must be below 1.
    pub sharpness: f32,
    pub phase: f32,
    /// 2 pi / omega, in seconds. 0 makes omega the root of gravity times k; infinity freezes the wave.
    pub period: f32,
}

/// What a KeelSurfaceCallback says of the water at one point.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct KeelHostSample {
    /// Of the surface over or under the point, above the fluid's position.
    pub height: f32,
    /// Of the water at the point, in world axes. The fluid's current is added to it.
    pub velocity: KeelVec3,
}

/// Fills a sample, which starts as zeros, for each of the points of one body. A sample that is not finite is replaced
/// by the mean of the rest, and reported. It runs on the thread that calls, or with KEEL_SETTINGS_PARALLEL_CALLBACKS on
/// any of the world's threads, several at once.
pub type KeelSurfaceCallback = Option<
    unsafe extern "C" fn(
        time: f64,
        points: *const KeelPosition,
        samples: *mut KeelHostSample,
        count: u32,
        context: *mut c_void,
    ),
>;

/// Each kind of surface reads only its own fields.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct KeelSurfaceDef {
    pub size: u32,
    pub kind: KeelSurfaceKind,
    /// For waves: at most 32 KeelWave.
    pub waves: KeelArray,
    /// For a grid: samples_x * samples_z floats above the fluid's position, where the first lies. x varies fastest.
    pub heights: KeelArray,
    /// For a grid: a KeelVec3 for each height, in the fluid's frame, or none for still water.
    pub velocities: KeelArray,
    pub samples_x: u32,
    pub samples_z: u32,
    /// For a grid: the distance between samples.
    pub spacing: f32,
    /// KEEL_SURFACE_REPEATS or 0.
    pub flags: u32,
    /// For a grid: when the heights were true. For up to 0.25 s either side, they rise and fall at their velocity.
    pub time: f64,
    /// For a callback: its heights are held within this distance of zero. Bodies farther above are not asked about.
    pub reach: f32,
    pub reserved: u32,
    /// It and `context` must stay valid while any fluid has the surface, in a world or in a snapshot.
    pub callback: KeelSurfaceCallback,
    pub context: *mut c_void,
}

impl Default for KeelSurfaceDef {
    fn default() -> Self {
        // SAFETY: zero is a value of every field.
        Self { size: size_of::<Self>() as u32, spacing: 1.0, reach: 10.0, ..unsafe { core::mem::zeroed() } }
    }
}

impl KeelSurfaceDef {
    unsafe fn waves(&self) -> Result<WaterSurface> {
        let wave = |wave: KeelWave| {
            let KeelWave { amplitude, wavelength, direction_x, direction_z, sharpness, phase, period } = wave;
            Ok(Wave { amplitude, wavelength, direction: [direction_x, direction_z], sharpness, phase, period })
        };
        WaterSurface::waves(&Input::new("waves", &self.waves)?.collect("waves", wave)?)
    }

    unsafe fn grid(&self) -> Result<WaterSurface> {
        let vector = |velocity: KeelVec3| Ok(Vec3::from(velocity));
        WaterSurface::grid(&WaterGridDef {
            samples: [self.samples_x, self.samples_z],
            spacing: self.spacing,
            heights: &Input::whole("heights", &self.heights)?.collect("heights", Ok)?,
            velocities: &Input::whole("velocities", &self.velocities)?.collect("velocities", vector)?,
            repeats: known_flags("flags", self.flags, KEEL_SURFACE_REPEATS)? != 0,
            time: self.time,
        })
    }

    unsafe fn callback(&self) -> Result<WaterSurface> {
        let callback = self.callback.ok_or_else(|| Error::invalid("callback is null"))?;
        let context = self.context.expose_provenance();
        WaterSurface::callback(self.reach, move |time, points: &[Position], samples: &mut [HostSample]| {
            // The records on both sides are laid out alike.
            let context = core::ptr::with_exposed_provenance_mut(context);
            call_host(|| {
                callback(time, points.as_ptr().cast(), samples.as_mut_ptr().cast(), points.len() as u32, context)
            });
        })
    }
}

/// A body of water, air or any other fluid. The default is a boundless lake of fresh water, with its top at the origin.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct KeelFluidDef {
    pub size: u32,
    /// How far its frame is turned about its y axis, which opposes gravity.
    pub heading: f32,
    /// The origin of its frame, on its mean surface.
    pub position: KeelPosition,
    /// The region that it fills, in its frame, up to its surface: max.y has no effect. Corners may be infinite. A body
    /// counts as inside when the centre of its bounds is.
    pub bounds: KeelAabb,
    /// In kg/m^3; 1.225 for air. Where fluids overlap, the denser takes the space.
    pub density: f32,
    /// The dynamic viscosity, in Pa s; 1.8e-5 for air.
    pub viscosity: f32,
    /// Its steady velocity, in world axes.
    pub current: KeelVec3,
    /// Triangles with longer edges are split to follow the surface. 0 leaves it to the surface.
    pub spacing: f32,
    /// In a world, a bit for each layer: it acts on a body that has a collider on one of them.
    pub layers: u64,
    /// 0 for a level plane. keel_fluid_get gives KEEL_SAME for any other, whose handle may be destroyed meanwhile.
    pub surface: KeelSurface,
}

impl Default for KeelFluidDef {
    fn default() -> Self {
        Self::describing(&FluidDef::default())
    }
}

impl KeelFluidDef {
    fn describing(def: &FluidDef) -> Self {
        let FluidDef { position, heading, bounds, density, viscosity, current, layers, spacing, .. } = *def;
        let (size, position, bounds, current) =
            (size_of::<Self>() as u32, position.into(), bounds.into(), current.into());
        let surface = if def.surface == WaterSurface::FLAT { 0 } else { KEEL_SAME };
        Self { size, heading, position, bounds, density, viscosity, current, spacing, layers, surface }
    }

    /// `same` is the description that it replaces, if there is one.
    pub(super) fn to_rust(self, same: Option<&FluidDef>) -> Result<FluidDef> {
        let Self { heading, position, bounds, density, viscosity, current, spacing, layers, .. } = self;
        let surface = match (self.surface, same) {
            (0, _) => WaterSurface::FLAT,
            (KEEL_SAME, Some(same)) => same.surface.clone(),
            (handle, _) => SURFACES.get(handle)?,
        };
        let (position, bounds, current) = (position.into(), bounds.into(), current.into());
        Ok(FluidDef { position, heading, bounds, density, viscosity, current, layers, surface, spacing })
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_surface_def_init(def: *mut KeelSurfaceDef, size: u32) -> KeelStatus {
    boundary(|| init_descriptor(def, size))
}

/// Makes a surface from a copy of the arrays. To upload a new grid, make another and give it to keel_fluid_set.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_surface_create(def: *const KeelSurfaceDef, surface: *mut KeelSurface) -> KeelStatus {
    boundary(|| {
        let (def, surface) = (read_descriptor("def", def)?, Out::new("surface", surface)?);
        let makers = [KeelSurfaceDef::waves, KeelSurfaceDef::grid, KeelSurfaceDef::callback];
        let make = choice("kind", def.kind, &makers)?;
        surface.set(SURFACES.insert(make(&def)?));
        Ok(())
    })
}

/// Frees the handle. Fluids that have the surface keep it.
#[unsafe(no_mangle)]
pub extern "C" fn keel_surface_destroy(surface: KeelSurface) -> KeelStatus {
    boundary(|| SURFACES.remove(surface).map(drop))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_fluid_def_init(def: *mut KeelFluidDef, size: u32) -> KeelStatus {
    boundary(|| init_descriptor(def, size))
}

/// Adds a fluid, and wakes what it touches. Every body then floats by its own density. `fluid` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_fluid_create(
    world: KeelWorld,
    def: *const KeelFluidDef,
    fluid: *mut KeelFluid,
) -> KeelStatus {
    writing(world, |world| {
        Out::optional(fluid).set(world.create_fluid(&read_descriptor("def", def)?.to_rust(None)?)?.to_bits());
        Ok(())
    })
}

/// Removes a fluid. What was in it leaves it, and wakes.
#[unsafe(no_mangle)]
pub extern "C" fn keel_fluid_destroy(world: KeelWorld, fluid: KeelFluid) -> KeelStatus {
    writing(world, |world| world.destroy_fluid(FluidId::from_bits(fluid)))
}

/// Reads a fluid's description.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_fluid_get(world: KeelWorld, fluid: KeelFluid, def: *mut KeelFluidDef) -> KeelStatus {
    reading(world, |world| {
        Out::descriptor("def", def)?.set(KeelFluidDef::describing(&world.fluid(FluidId::from_bits(fluid))?));
        Ok(())
    })
}

/// Changes a fluid, and wakes what it touches. A new surface alone wakes only the bodies near it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_fluid_set(world: KeelWorld, fluid: KeelFluid, def: *const KeelFluidDef) -> KeelStatus {
    writing(world, |world| {
        let fluid = FluidId::from_bits(fluid);
        let def = read_descriptor("def", def)?.to_rust(Some(&world.fluid(fluid)?))?;
        world.set_fluid(fluid, &def)
    })
}

/// Lists a KeelFluid for each fluid.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_world_get_fluids(
    world: KeelWorld,
    fluids: *const KeelBuffer,
    count: *mut u32,
) -> KeelStatus {
    reading(world, |world| list(("fluids", fluids), count, world.fluids().map(FluidId::to_bits)))
}
