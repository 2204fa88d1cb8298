//! Water without a world, for bodies that another engine moves.

use super::displacement::Displacement;
use super::fluid::{Environment, Fluid, FluidDef};
use super::sampler::WaterSample;
use super::settings::{Hydrodynamics, Immersion};
use super::submerged::{Floater, SubmergedBody, WaterBuffers};
use super::surface::check_time;
use crate::base::error::{Error, Result, check};
use crate::base::math::{Pose, Position, Vec3};
use crate::base::simd::{Backend, StandardFloats};
use crate::geometry::shape::{MassProperties, Shape};
use crate::state::body::{BodyState, MASS_RANGE};

/// The step that the host is about to take.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct WaterStep {
    /// What the sums run on.
    pub backend: Backend,
    /// The acceleration that the host gives every body. Buoyancy opposes it.
    pub gravity: Vec3,
    /// At the start of the step, in seconds.
    pub time: f64,
    /// In seconds. With zero, the result is the force at this instant.
    pub dt: f32,
    /// Into how many steps of symplectic Euler the host cuts it, with the force held. Unity and PhysX take one.
    pub substeps: u32,
}

impl Default for WaterStep {
    fn default() -> Self {
        Self { backend: Backend::best(), gravity: Vec3::new(0.0, -9.81, 0.0), time: 0.0, dt: 0.0, substeps: 1 }
    }
}

impl WaterStep {
    fn environment(&self, dt: f32) -> Result<Environment> {
        check::between("the strength of gravity", check::vector("gravity", self.gravity)?.length(), 0.0, 1e9)?;
        if dt != 0.0 {
            check::between("dt", dt, 1e-9, 10.0)?;
        }
        let substeps = check::between("substeps", self.substeps, 1, 1 << 16)?;
        Ok(Environment::new(self.backend, self.gravity, check_time(self.time)?, dt, substeps))
    }
}

/// A body of the host's. Vectors are in world axes.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct FloatingBody {
    /// What it displaces. A mesh may be unwelded, inside out or open.
    pub shape: Shape,
    /// Of the shape's frame.
    pub pose: Pose,
    /// In that frame.
    pub mass: MassProperties,
    /// Of the centre of mass.
    pub linear_velocity: Vec3,
    /// In radians a second.
    pub angular_velocity: Vec3,
    /// All else that acts on it during the step, but gravity. Include the weight of what it carries.
    pub force: Vec3,
    /// The same for torques about the centre of mass.
    pub torque: Vec3,
    /// How it meets fluids.
    pub hydrodynamics: Hydrodynamics,
}

impl FloatingBody {
    /// A body at rest.
    pub fn new(shape: &Shape, pose: Pose, mass: MassProperties) -> Self {
        let ([linear_velocity, angular_velocity, force, torque], hydrodynamics) = Default::default();
        Self { shape: shape.clone(), pose, mass, linear_velocity, angular_velocity, force, torque, hydrodynamics }
    }

    fn check(&self) -> Result<()> {
        let MassProperties { mass, center, inertia } = self.mass;
        check::between("mass", mass, MASS_RANGE[0], MASS_RANGE[1])?;
        check::position("center_of_mass", center.to_f64())?;
        let inverse = inertia.to_f64().inverse();
        if !(inertia.is_finite() && inertia.xx > f32::MIN_POSITIVE && inverse.zz > 0.0 && inverse.to_f32().is_finite())
        {
            return Err(Error::argument("inertia", inertia, "finite and positive about every axis"));
        }
        BodyState { pose: self.pose, linear_velocity: self.linear_velocity, angular_velocity: self.angular_velocity }
            .checked()?;
        check::vector("force", self.force)?;
        check::vector("torque", self.torque)?;
        self.hydrodynamics.check()?;
        Displacement::of(&self.shape).map(drop)
    }

    fn floater(&self, gravity: Vec3) -> Result<Floater<'_>> {
        let pose = Pose::new(self.pose.position, self.pose.rotation.normalized());
        Ok(Floater {
            displacement: Displacement::of(&self.shape)?,
            hydrodynamics: &self.hydrodynamics,
            center: pose.apply(self.mass.center),
            rotation: pose.rotation,
            local_center: self.mass.center,
            mass: self.mass.mass,
            inertia: self.mass.inertia.transformed(pose.rotation.to_matrix()),
            linear_velocity: self.linear_velocity,
            angular_velocity: self.angular_velocity,
            force: self.force + gravity * self.mass.mass,
            torque: self.torque,
        })
    }
}

/// Finds what fluids do to bodies that are in no world. It holds only buffers, so each thread can have its own.
///
/// ```
/// use keel::{FloatingBody, FluidDef, Immersion, Pose, Shape, Vec3, Water, WaterStep};
///
/// let cube = Shape::cuboid(Vec3::splat(0.5))?;
/// let half_sunk = FloatingBody::new(&cube, Pose::IDENTITY, cube.mass_properties(500.0));
/// let mut results = [Immersion::default()];
/// Water::default().forces(&WaterStep::default(), &[FluidDef::default()], &[half_sunk], &mut results)?;
/// assert!((results[0].force.y - 500.0 * 9.81).abs() < 0.01);
/// # Ok::<(), keel::Error>(())
/// ```
#[derive(Clone, Default)]
pub struct Water {
    /// With their places in the caller's list, densest first.
    fluids: Vec<(u32, Fluid)>,
    buffers: WaterBuffers,
}

impl Water {
    /// Fills a result for each body. Its `force` and `torque`, held through the step, move the body as Keel's own
    /// world would: stably, whatever its density. Every fluid acts on every body that it touches; layers play no part.
    pub fn forces(
        &mut self,
        step: &WaterStep,
        fluids: &[FluidDef],
        bodies: &[FloatingBody],
        results: &mut [Immersion],
    ) -> Result<()> {
        let _floats = StandardFloats::enter();
        let env = step.environment(step.dt)?;
        check_lengths("results", results.len(), bodies.len())?;
        self.set_fluids(fluids)?;
        bodies
            .iter()
            .enumerate()
            .try_for_each(|(index, body)| body.check().map_err(|error| error.at("bodies", index)))?;
        for (body, result) in bodies.iter().zip(results) {
            *result = self.submerged(&env, &body.floater(step.gravity)?).respond().immersion;
        }
        Ok(())
    }

    /// Visits the pieces of a body's waterline at the step's start, for foam and spray. They run counter-clockwise,
    /// seen from above, in no order. A round shape's is that of a 16-sided one.
    pub fn waterline(
        &mut self,
        step: &WaterStep,
        fluids: &[FluidDef],
        body: &FloatingBody,
        mut visit: impl FnMut([Position; 2]),
    ) -> Result<()> {
        let _floats = StandardFloats::enter();
        let env = step.environment(0.0)?;
        self.set_fluids(fluids)?;
        body.check()?;
        self.submerged(&env, &body.floater(step.gravity)?).waterline(&mut visit);
        Ok(())
    }

    /// Fills a sample for each point at the step's start, whether or not it is within the fluid's bounds. These are the
    /// heights that bodies float on. Returns how many of the host's answers were not finite.
    pub fn sample(
        &mut self,
        step: &WaterStep,
        fluid: &FluidDef,
        points: &[Position],
        samples: &mut [WaterSample],
    ) -> Result<u32> {
        let _floats = StandardFloats::enter();
        let (env, fluid) = (step.environment(0.0)?, Fluid::new(fluid)?);
        check_lengths("samples", samples.len(), points.len())?;
        for (index, &point) in points.iter().enumerate() {
            check::position("position", point).map_err(|error| error.at("points", index))?;
        }
        Ok(self.buffers.sampler.at((&env, &fluid), points, samples))
    }

    fn set_fluids(&mut self, fluids: &[FluidDef]) -> Result<()> {
        self.fluids.clear();
        for (index, def) in fluids.iter().enumerate() {
            self.fluids.push((index as u32, Fluid::new(def).map_err(|error| error.at("fluids", index))?));
        }
        self.fluids.sort_unstable_by_key(|(index, fluid)| (fluid.rank(), *index));
        Ok(())
    }

    fn submerged<'a>(&'a mut self, env: &'a Environment, body: &Floater<'a>) -> SubmergedBody<'a> {
        SubmergedBody::new(env, body, &mut self.fluids.iter().map(|(index, fluid)| (*index, fluid)), &mut self.buffers)
    }
}

fn check_lengths(name: &str, length: usize, expected: usize) -> Result<()> {
    if length == expected { Ok(()) } else { Err(Error::argument(&format!("the length of {name}"), length, expected)) }
}

impl core::fmt::Debug for Water {
    fn fmt(&self, f: &mut core::fmt::Formatter) -> core::fmt::Result {
        f.debug_struct("Water").finish_non_exhaustive()
    }
}
