//! The fluids of a world, and what each of its bodies has to do with them.

use super::displacement::Displacement;
use super::fluid::{Environment, Fluid};
use super::settings::{Hydrodynamics, Immersion};
use super::submerged::{Floater, MAX_LAYERS, SubmergedBody, WaterBuffers};
use crate::base::error::Result;
use crate::base::id::Journaled;
use crate::base::id::{Arena, FluidId, WorldTag};
use crate::base::math::{Position, Transform, Vec3};
use crate::base::memory::footprint;
use crate::base::reuse::clone_by_field;
use crate::base::simd::Real;
use crate::geometry::shape::Shape;
use crate::state::body::{Bodies, Body};
use crate::state::collider::Colliders;
use smallvec::SmallVec;

/// A kinematic body is measured as one this many times as heavy, which no fluid can move.
const IMMOVABLE: f32 = 1e6;

/// How one body of a world floats.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct BuoyancyDef {
    /// Whether fluids act on it at all.
    pub enabled: bool,
    /// What it displaces, in its own frame, such as a boat's outer skin. `None` is its colliders that are not triggers.
    pub shape: Option<Shape>,
    /// How it meets fluids.
    pub hydrodynamics: Hydrodynamics,
}

impl Default for BuoyancyDef {
    fn default() -> Self {
        Self { enabled: true, shape: None, hydrodynamics: Hydrodynamics::default() }
    }
}

impl BuoyancyDef {
    pub(crate) fn check(&self) -> Result<()> {
        self.hydrodynamics.check()?;
        self.shape.as_ref().map_or(Ok(()), |shape| Displacement::of(shape).map(drop))
    }
}

/// How a character meets the fluids.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Swimmer {
    /// It is measured as a body this many times as heavy, since a person fills little of the capsule.
    pub heaviness: f32,
    /// The part of its velocity that it makes itself, and that meets no drag.
    pub stroke: Vec3,
}

/// One body's part.
#[derive(Clone, Default)]
pub(crate) struct Float {
    pub def: BuoyancyDef,
    pub immersion: Immersion,
    pub swimmer: Option<Swimmer>,
    /// The fluids that it was in when last measured, densest first.
    pub fluids: SmallVec<[FluidId; MAX_LAYERS]>,
    /// Its solid colliders as one shape, if it has any; found when first needed after they change.
    colliders: Option<Option<(Shape, Transform)>>,
}

pub(crate) struct Fluids {
    pub fluids: Arena<FluidId, Fluid>,
    /// By body. Those past its end have the default.
    pub floats: Journaled<Float>,
}

footprint!(Fluids { fluids, floats });

clone_by_field!(Fluids { fluids, floats });

impl Fluids {
    pub fn new(world: &WorldTag) -> Self {
        Self { fluids: Arena::new(world), floats: Journaled::default() }
    }

    pub fn float_mut(&mut self, body: u32) -> &mut Float {
        self.floats.resize_with(self.floats.len().max(body as usize + 1), Float::default);
        &mut self.floats[body as usize]
    }

    pub fn forget_colliders(&mut self, body: u32) {
        if let Some(float) = self.floats.get_mut(body as usize) {
            float.colliders = None;
        }
    }

    /// No point that displaces fluid is farther than this from a body's centre of mass.
    pub fn reach(&self, index: u32, body: &Body) -> f32 {
        self.floats.get(index as usize).map_or(body.extent.reach, |float| float.reach(body))
    }

    pub fn waterline(
        &self,
        index: u32,
        (bodies, colliders): (&Bodies, &Colliders),
        env: &Environment,
        visit: &mut dyn FnMut([Position; 2]),
    ) {
        let mut float = self.floats.get(index as usize).cloned().unwrap_or_default();
        let (center, reach) = (bodies[index].center, float.reach(&bodies[index]));
        let mut fluids: SmallVec<[_; MAX_LAYERS]> =
            self.fluids.iter().filter(|(_, fluid)| fluid.may_wet(env, center, reach)).collect();
        fluids.sort_unstable_by_key(|&(key, fluid)| (fluid.rank(), key));
        let fluids = &mut fluids.iter().copied();
        if let Some(floater) = float.floater(&bodies[index], colliders, Vec3::ZERO) {
            SubmergedBody::new(env, &floater, fluids, &mut WaterBuffers::default()).waterline(visit);
        }
    }

    pub fn forget_body(&mut self, body: u32) {
        if let Some(float) = self.floats.get_mut(body as usize) {
            *float = Float::default();
        }
    }

    /// For a world with this many slots of bodies.
    pub fn trim(&mut self, bodies: usize) {
        self.fluids.trim();
        self.floats.trim(bodies);
    }
}

impl Float {
    pub(super) fn reach(&self, body: &Body) -> f32 {
        self.def.shape.as_ref().map_or(body.extent.reach, |shape| shape.outer_radius() + body.mass.center.length())
    }

    pub(super) fn heaviness(&self, body: &Body) -> f32 {
        if body.is_dynamic() {
            self.swimmer.map_or(1.0, |swimmer| swimmer.heaviness.at_most(IMMOVABLE))
        } else {
            IMMOVABLE
        }
    }

    fn gather_colliders(body: &Body, colliders: &Colliders) -> Option<(Shape, Transform)> {
        let solid = colliders.of(body).map(|index| &colliders[index]).filter(|collider| !collider.def.is_trigger);
        let closed = solid.filter(|collider| Displacement::of(collider.shape()).is_ok());
        let mut parts: SmallVec<[_; 1]> =
            closed.map(|collider| (collider.shape().clone(), collider.def.transform)).collect();
        if parts.len() > 1 { Some((Shape::compound(&parts).ok()?, Transform::IDENTITY)) } else { parts.pop() }
    }

    pub(super) fn floater(&mut self, body: &Body, colliders: &Colliders, gravity: Vec3) -> Option<Floater<'_>> {
        let (heaviness, stroke) = (self.heaviness(body), self.swimmer.map_or(Vec3::ZERO, |swimmer| swimmer.stroke));
        let (shape, transform) = match &self.def.shape {
            Some(shape) => (shape, Transform::IDENTITY),
            None => {
                let (shape, transform) =
                    self.colliders.get_or_insert_with(|| Self::gather_colliders(body, colliders)).as_ref()?;
                (shape, *transform)
            }
        };
        let (state, scale) = (&body.def.state, heaviness.masked(body.is_dynamic()));
        Some(Floater {
            displacement: Displacement::of(shape).ok()?,
            hydrodynamics: &self.def.hydrodynamics,
            center: body.center,
            rotation: state.pose.rotation * transform.rotation,
            local_center: transform.unapply(body.mass.center),
            mass: body.mass.value * heaviness,
            inertia: body.mass.inertia(state.pose.rotation) * heaviness,
            linear_velocity: state.linear_velocity - stroke,
            angular_velocity: state.angular_velocity,
            force: (body.force + gravity * (body.def.gravity_scale * body.mass.value)) * scale,
            torque: body.torque * scale,
        })
    }
}
