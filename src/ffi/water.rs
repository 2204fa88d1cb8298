//! How bodies float, in a world or without one.

use super::access::{reading, writing};
use super::fluid::{KeelFluid, KeelFluidDef};
use super::memory::{
    Input, Out, Output, choice, constant_for, flag, init_descriptor, known_flags, list, read_descriptor,
};
use super::shape::SHAPES;
use super::status::{KeelStatus, boundary};
use super::types::*;
use crate::base::error::Result;
use crate::base::id::{BodyId, FluidId};
use crate::base::math::{Pose, Position};
use crate::geometry::shape::MassProperties;
use crate::state::event::WaterEventKind;
use crate::systems::water::{
    BuoyancyDef, FloatingBody, FluidDef, Hydrodynamics, Immersion, Water, WaterDetail, WaterSample, WaterStep,
};

/// What stands for a body in the water. Every kind has the true volume and centroid.
pub type KeelWaterDetail = u32;

/// The shape itself.
pub const KEEL_WATER_EXACT: KeelWaterDetail = 0;
/// A mesh of some 80 triangles.
pub const KEEL_WATER_SIMPLIFIED: KeelWaterDetail = 1;
/// A box, stretched to float as the shape does.
pub const KEEL_WATER_BOX: KeelWaterDetail = 2;
/// Eight points, one for each eighth of that box.
pub const KEEL_WATER_PROBES: KeelWaterDetail = 3;
const DETAILS: [WaterDetail; 4] = [WaterDetail::Exact, WaterDetail::Simplified, WaterDetail::Box, WaterDetail::Probes];

/// No fluid acts on the body.
pub const KEEL_BUOYANCY_DISABLED: u32 = 1;

/// How one body floats. Each strength multiplies an effect: 1, the default, is its natural size, and 0 switches it off.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct KeelBuoyancyDef {
    pub size: u32,
    /// KEEL_BUOYANCY_DISABLED or 0.
    pub flags: u32,
    /// What it displaces, in its own frame, such as a boat's outer skin; a mesh may be unwelded, inside out or open.
    /// 0 is the union of its colliders that are not triggers.
    /// keel_body_get_buoyancy gives KEEL_SAME for any other.
    pub shape: KeelShape,
    pub detail: KeelWaterDetail,
    /// The pressure on faces that move along their normals, and the loss to the waves that the body makes.
    pub drag: f32,
    /// The pressure on faces that meet the flow at a slant, as a keel or a planing hull does.
    pub lift: f32,
    /// The friction of the skin, from the fluid's viscosity.
    pub friction: f32,
    /// A torque against spin, for what the faces do not stop.
    pub angular_damping: f32,
    /// The blow on faces as they enter.
    pub slamming: f32,
    /// The inertia of the fluid that moves with the body, and the push of a wave's acceleration.
    pub added_mass: f32,
    pub reserved: u32,
}

impl Default for KeelBuoyancyDef {
    fn default() -> Self {
        Self::describing(&BuoyancyDef::default())
    }
}

impl KeelBuoyancyDef {
    fn describing(def: &BuoyancyDef) -> Self {
        let Hydrodynamics { detail, drag, lift, friction, angular_damping, slamming, added_mass } = def.hydrodynamics;
        Self {
            size: size_of::<Self>() as u32,
            flags: flag(KEEL_BUOYANCY_DISABLED, !def.enabled),
            shape: if def.shape.is_some() { KEEL_SAME } else { 0 },
            detail: constant_for(detail, &DETAILS),
            drag,
            lift,
            friction,
            angular_damping,
            slamming,
            added_mass,
            reserved: 0,
        }
    }

    /// `same` is the description that it replaces, if there is one.
    fn to_rust(self, same: Option<BuoyancyDef>) -> Result<BuoyancyDef> {
        let Self { drag, lift, friction, angular_damping, slamming, added_mass, .. } = self;
        let detail = choice("detail", self.detail, &DETAILS)?;
        Ok(BuoyancyDef {
            enabled: known_flags("flags", self.flags, KEEL_BUOYANCY_DISABLED)? == 0,
            shape: match (self.shape, same) {
                (0, _) => None,
                (KEEL_SAME, Some(same)) => same.shape,
                (handle, _) => Some(SHAPES.get(handle)?),
            },
            hydrodynamics: Hydrodynamics { detail, drag, lift, friction, angular_damping, slamming, added_mass },
        })
    }
}

/// How a body lay in the fluids during a step, and what they did to it. It is all zero for a dry body.
///
/// The volume, its centre, the areas and the waterline are those in the densest fluid that it touches. The forces are
/// those of all fluids, in world axes, and the torques are about the centre of mass.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct KeelImmersion {
    /// Everything, added mass included: the steady force that gives the body its motion over the step.
    pub force: KeelVec3,
    pub torque: KeelVec3,
    /// The centre of buoyancy.
    pub center: KeelPosition,
    pub volume: f32,
    pub wetted_area: f32,
    /// The area of the surface within the body, seen from above.
    pub waterplane_area: f32,
    /// The length of that area's outline. Probes have none.
    pub waterline_length: f32,
    /// The force of still pressure alone.
    pub buoyancy: KeelVec3,
    pub buoyancy_torque: KeelVec3,
    /// How many samples from a KeelSurfaceCallback were not finite.
    pub bad_samples: u32,
    pub reserved: u32,
}

impl From<Immersion> for KeelImmersion {
    fn from(wet: Immersion) -> Self {
        Self {
            force: wet.force.into(),
            torque: wet.torque.into(),
            center: wet.center.into(),
            volume: wet.volume,
            wetted_area: wet.wetted_area,
            waterplane_area: wet.waterplane_area,
            waterline_length: wet.waterline_length,
            buoyancy: wet.buoyancy.into(),
            buoyancy_torque: wet.buoyancy_torque.into(),
            bad_samples: wet.bad_samples,
            reserved: 0,
        }
    }
}

/// A piece of a waterline. The pieces run counter-clockwise, seen from above, and come in no order.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct KeelWaterline {
    pub start: KeelPosition,
    pub end: KeelPosition,
}

pub type KeelWaterEventKind = u32;

/// The body has begun to displace the fluid. Exactly one KEEL_WATER_EXIT follows.
pub const KEEL_WATER_ENTER: KeelWaterEventKind = 0;
/// It no longer does, or one of the two has been destroyed or disabled.
pub const KEEL_WATER_EXIT: KeelWaterEventKind = 1;
/// A KeelSurfaceCallback gave it a sample that was not finite.
pub const KEEL_WATER_BAD_SAMPLE: KeelWaterEventKind = 2;

#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct KeelWaterEvent {
    pub kind: KeelWaterEventKind,
    /// How fast the body was rising or falling through the fluid.
    pub speed: f32,
    pub body: KeelBody,
    /// The body's.
    pub user_data: u64,
    pub fluid: KeelFluid,
    /// The centre of the part that was first or last wet: where to put a splash.
    pub position: KeelPosition,
}

/// Water without a world: the step that the host is about to take.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct KeelWaterStep {
    pub size: u32,
    pub backend: KeelBackend,
    /// At the start of the step.
    pub time: f64,
    /// The acceleration that the host gives every body. Buoyancy opposes it.
    pub gravity: KeelVec3,
    /// With 0, the default, the result is the force at this instant.
    pub dt: f32,
    /// Into how many steps of symplectic Euler the host cuts it, with the force held. Unity and PhysX take 1.
    pub substeps: u32,
    pub reserved: u32,
}

impl Default for KeelWaterStep {
    fn default() -> Self {
        let WaterStep { gravity, time, dt, substeps, .. } = WaterStep::default();
        Self {
            size: size_of::<Self>() as u32,
            backend: KEEL_BACKEND_AUTO,
            time,
            gravity: gravity.into(),
            dt,
            substeps,
            reserved: 0,
        }
    }
}

/// A body that the host moves. Velocities and forces are in world axes.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct KeelFloatingBody {
    /// What it displaces, unless its KeelBuoyancyDef names a shape.
    pub shape: KeelShape,
    pub position: KeelPosition,
    pub rotation: KeelQuat,
    /// Of the centre of mass.
    pub linear_velocity: KeelVec3,
    pub angular_velocity: KeelVec3,
    pub mass: f32,
    /// In the body's frame.
    pub center_of_mass: KeelVec3,
    /// About the centre of mass, in the body's axes.
    pub inertia: KeelSym3,
    /// All else that acts on it during the step, but gravity. Include the weight of what it carries.
    pub force: KeelVec3,
    pub torque: KeelVec3,
}

impl KeelFloatingBody {
    /// The body, and whether fluids act on it.
    fn with(self, buoyancy: KeelBuoyancyDef) -> Result<(FloatingBody, bool)> {
        let BuoyancyDef { enabled, shape, hydrodynamics } = buoyancy.to_rust(None)?;
        let body = FloatingBody {
            shape: shape.map_or_else(|| SHAPES.get(self.shape), Ok)?,
            pose: Pose::new(self.position.into(), self.rotation.into()),
            mass: MassProperties { mass: self.mass, center: self.center_of_mass.into(), inertia: self.inertia.into() },
            linear_velocity: self.linear_velocity.into(),
            angular_velocity: self.angular_velocity.into(),
            force: self.force.into(),
            torque: self.torque.into(),
            hydrodynamics,
        };
        Ok((body, enabled))
    }
}

/// The water over or under one point.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct KeelWaterSample {
    /// Of the surface, above the fluid's position.
    pub height: f32,
    /// Of the point below the surface; negative above it.
    pub depth: f32,
    pub normal: KeelVec3,
    /// Of the water at the point, or at the surface if the point is above the mean level.
    pub velocity: KeelVec3,
}

unsafe fn read_step(step: *const KeelWaterStep) -> Result<WaterStep> {
    let KeelWaterStep { backend, time, gravity, dt, substeps, .. } = read_descriptor("step", step)?;
    Ok(WaterStep { backend: backend_from(backend)?, gravity: gravity.into(), time, dt, substeps })
}

unsafe fn read_fluids(fluids: *const KeelArray) -> Result<Vec<FluidDef>> {
    Input::new("fluids", fluids)?.collect("fluids", |def: KeelFluidDef| def.to_rust(None))
}

/// The bodies, and whether fluids act on each.
unsafe fn read_bodies(
    bodies: *const KeelArray,
    buoyancies: *const KeelArray,
) -> Result<(Vec<FloatingBody>, Vec<bool>)> {
    let (bodies, buoyancies) =
        (Input::<KeelFloatingBody>::new("bodies", bodies)?, Input::new("buoyancies", buoyancies)?);
    let mut buoyancies =
        if buoyancies.len() == 0 { buoyancies } else { buoyancies.exactly("buoyancies", bodies.len())? }.iter();
    Ok(bodies.collect("bodies", |body| body.with(buoyancies.next().unwrap_or_default()))?.into_iter().unzip())
}

/// The body of both functions that list waterlines.
unsafe fn list_pieces(
    pieces: *const KeelBuffer,
    count: *mut u32,
    walk: impl FnOnce(&mut dyn FnMut([Position; 2])) -> Result<()>,
) -> Result<()> {
    let mut found = Vec::new();
    walk(&mut |[start, end]| found.push(KeelWaterline { start: start.into(), end: end.into() }))?;
    list(("pieces", pieces), count, found)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_buoyancy_def_init(def: *mut KeelBuoyancyDef, size: u32) -> KeelStatus {
    boundary(|| init_descriptor(def, size))
}

/// Reads how a body floats.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_body_get_buoyancy(
    world: KeelWorld,
    body: KeelBody,
    def: *mut KeelBuoyancyDef,
) -> KeelStatus {
    reading(world, |world| {
        Out::descriptor("def", def)?.set(KeelBuoyancyDef::describing(&world.buoyancy(BodyId::from_bits(body))?));
        Ok(())
    })
}

/// Changes how a body floats, and wakes it. Without this call it floats as the default says.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_body_set_buoyancy(
    world: KeelWorld,
    body: KeelBody,
    def: *const KeelBuoyancyDef,
) -> KeelStatus {
    writing(world, |world| {
        let body = BodyId::from_bits(body);
        world.set_buoyancy(body, &read_descriptor("def", def)?.to_rust(Some(world.buoyancy(body)?))?)
    })
}

/// Writes a KeelImmersion for each of `bodies` (KeelBody), from the last step in which it was awake.
/// A kinematic body is awake only while it moves.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_body_get_immersions(
    world: KeelWorld,
    bodies: *const KeelArray,
    immersions: *const KeelBuffer,
) -> KeelStatus {
    reading(world, |world| {
        let bodies = Input::<KeelBody>::whole("bodies", bodies)?;
        let immersions = Output::<KeelImmersion>::new("immersions", immersions)?.holding("immersions", bodies.len())?;
        let found = bodies.iter().map(|body| world.immersion(BodyId::from_bits(body)));
        found
            .clone()
            .enumerate()
            .try_for_each(|(index, found)| found.map(drop).map_err(|error| error.at("bodies", index)))?;
        immersions.fill(found.flatten().map(KeelImmersion::from));
        Ok(())
    })
}

/// Lists each KeelWaterline of a body as it lies now, for foam and spray.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_body_get_waterlines(
    world: KeelWorld,
    body: KeelBody,
    pieces: *const KeelBuffer,
    count: *mut u32,
) -> KeelStatus {
    reading(world, |world| list_pieces(pieces, count, |visit| world.waterline(BodyId::from_bits(body), visit)))
}

/// Lists each KeelWaterEvent of the last step.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_world_get_water_events(
    world: KeelWorld,
    events: *const KeelBuffer,
    count: *mut u32,
) -> KeelStatus {
    reading(world, |world| {
        let records = world.events().water.iter().map(|event| KeelWaterEvent {
            kind: constant_for(event.kind, &[WaterEventKind::Enter, WaterEventKind::Exit, WaterEventKind::BadSample]),
            speed: event.speed,
            body: event.body.to_bits(),
            user_data: event.user_data,
            fluid: event.fluid.to_bits(),
            position: event.position.into(),
        });
        list(("events", events), count, records)
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_water_step_init(step: *mut KeelWaterStep, size: u32) -> KeelStatus {
    boundary(|| init_descriptor(step, size))
}

/// Without a world, writes a KeelImmersion for each of `bodies` (KeelFloatingBody) in `fluids` (KeelFluidDef).
///
/// Its force and torque, held through the step, move the body as Keel's own world would: stably, whatever its density.
/// `buoyancies` has a KeelBuoyancyDef for each body, or none for the default. Threads may share out the bodies.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_water_get_forces(
    step: *const KeelWaterStep,
    fluids: *const KeelArray,
    bodies: *const KeelArray,
    buoyancies: *const KeelArray,
    results: *const KeelBuffer,
) -> KeelStatus {
    boundary(|| {
        let (step, fluids, (bodies, enabled)) =
            (read_step(step)?, read_fluids(fluids)?, read_bodies(bodies, buoyancies)?);
        let results = Output::<KeelImmersion>::new("results", results)?.holding("results", bodies.len())?;
        let mut found = vec![Immersion::default(); bodies.len()];
        Water::default().forces(&step, &fluids, &bodies, &mut found)?;
        results.fill(
            found
                .into_iter()
                .zip(enabled)
                .map(|(wet, enabled)| if enabled { wet.into() } else { KeelImmersion::default() }),
        );
        Ok(())
    })
}

/// Without a world, lists each KeelWaterline of the bodies in turn, at the step's start. The arrays are as above.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_water_get_waterlines(
    step: *const KeelWaterStep,
    fluids: *const KeelArray,
    bodies: *const KeelArray,
    buoyancies: *const KeelArray,
    pieces: *const KeelBuffer,
    count: *mut u32,
) -> KeelStatus {
    boundary(|| {
        let (step, fluids, (bodies, enabled)) =
            (read_step(step)?, read_fluids(fluids)?, read_bodies(bodies, buoyancies)?);
        let (mut water, mut wet) = (Water::default(), bodies.iter().enumerate().filter(|&(index, _)| enabled[index]));
        list_pieces(pieces, count, |visit| {
            wet.try_for_each(|(index, body)| {
                water.waterline(&step, &fluids, body, &mut *visit).map_err(|error| error.at("bodies", index))
            })
        })
    })
}

/// Without a world, writes a KeelWaterSample for each of `points` (KeelPosition) at the step's start.
///
/// `bad_samples`, which may be null, counts the answers of a KeelSurfaceCallback that were not finite.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_water_sample(
    step: *const KeelWaterStep,
    fluid: *const KeelFluidDef,
    points: *const KeelArray,
    samples: *const KeelBuffer,
    bad_samples: *mut u32,
) -> KeelStatus {
    boundary(|| {
        sample(&read_step(step)?, &read_descriptor("fluid", fluid)?.to_rust(None)?, points, samples, bad_samples)
    })
}

/// keel_water_sample for a world's fluid as it is now: the heights that bodies float on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_fluid_sample(
    world: KeelWorld,
    fluid: KeelFluid,
    points: *const KeelArray,
    samples: *const KeelBuffer,
    bad_samples: *mut u32,
) -> KeelStatus {
    reading(world, |world| {
        sample(&world.water_step(), &world.fluid(FluidId::from_bits(fluid))?, points, samples, bad_samples)
    })
}

unsafe fn sample(
    step: &WaterStep,
    fluid: &FluidDef,
    points: *const KeelArray,
    samples: *const KeelBuffer,
    bad_samples: *mut u32,
) -> Result<()> {
    let points = Input::<KeelPosition>::whole("points", points)?.collect("points", |point| Ok(point.into()))?;
    let samples = Output::new("samples", samples)?.holding("samples", points.len())?;
    let mut found = vec![WaterSample::default(); points.len()];
    Out::optional(bad_samples).set(Water::default().sample(step, fluid, &points, &mut found)?);
    samples.fill(found.into_iter().map(|WaterSample { height, depth, normal, velocity }| KeelWaterSample {
        height,
        depth,
        normal: normal.into(),
        velocity: velocity.into(),
    }));
    Ok(())
}
