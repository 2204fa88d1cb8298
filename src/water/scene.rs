//! The fluids of a world, and what each of its bodies has to do with them.

use super::dip::{Buffers, Dip, Floater, Layer, MAX_LAYERS};
use super::displacement::Displacement;
use super::fluid::{Environment, Fluid};
use super::response::Response;
use super::settings::{Hydrodynamics, Immersion};
use crate::body::{Bodies, Body, FluidLoad};
use crate::collider::Colliders;
use crate::error::Result;
use crate::event::{WaterEvent, WaterEventKind};
use crate::id::{Arena, FluidId, WorldTag};
use crate::math::{Position, Transform, Vec3};
use crate::parallel::Workers;
use crate::shape::Shape;
use crate::simd::Real;
use smallvec::SmallVec;
use std::sync::{Mutex, PoisonError};

/// Bodies in one task.
const CHUNK: usize = 16;
/// A body is afloat if buoyancy bears more than this share of its weight.
const AFLOAT: f32 = 0.5;
/// A body that is afloat may sleep only below this share of the world's sleep speed. A bob is slow at either end, and
/// would be caught centimetres from its balance.
const FLOATING_SLEEP_SPEED: f32 = 0.02;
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

/// One body's part.
#[derive(Clone, Default)]
pub(crate) struct Float {
    pub def: BuoyancyDef,
    pub immersion: Immersion,
    /// The fluids that it was in when last measured, densest first.
    pub fluids: SmallVec<[FluidId; MAX_LAYERS]>,
    /// Its solid colliders as one shape, if it has any; found when first needed after they change.
    colliders: Option<Option<(Shape, Transform)>>,
}

#[derive(Clone)]
pub(crate) struct Scene {
    pub fluids: Arena<FluidId, Fluid>,
    /// By body. Those past its end have the default.
    pub floats: Vec<Float>,
}

impl Scene {
    pub fn new(world: &WorldTag) -> Self {
        Self { fluids: Arena::new(world), floats: Vec::new() }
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
        let mut fluids: SmallVec<[_; MAX_LAYERS]> =
            float.fluids.iter().filter_map(|&fluid| self.fluids.find(fluid)).collect();
        let fluids = &mut fluids.drain(..).map(|key| (key, &self.fluids[key]));
        if let Some(floater) = float.floater(&bodies[index], colliders, Vec3::ZERO) {
            Dip::new(env, &floater, fluids, &mut Buffers::default()).waterline(visit);
        }
    }

    pub fn forget_body(&mut self, body: u32) {
        if let Some(float) = self.floats.get_mut(body as usize) {
            *float = Float::default();
        }
    }

    pub fn bytes(&self) -> usize {
        self.fluids.bytes() + self.floats.capacity() * size_of::<Float>()
    }
}

impl Float {
    fn reach(&self, body: &Body) -> f32 {
        self.def.shape.as_ref().map_or(body.extent.reach, |shape| shape.outer_radius() + body.mass.center.length())
    }

    fn gather_colliders(body: &Body, colliders: &Colliders) -> Option<(Shape, Transform)> {
        let solid = colliders.of(body).map(|index| &colliders[index]).filter(|collider| !collider.def.is_trigger);
        let closed = solid.filter(|collider| Displacement::of(collider.shape()).is_ok());
        let mut parts: Vec<_> = closed.map(|collider| (collider.shape().clone(), collider.def.transform)).collect();
        if parts.len() > 1 { Some((Shape::compound(&parts).ok()?, Transform::IDENTITY)) } else { parts.pop() }
    }

    fn floater(&mut self, body: &Body, colliders: &Colliders, gravity: Vec3) -> Option<Floater<'_>> {
        let (shape, transform) = match &self.def.shape {
            Some(shape) => (shape, Transform::IDENTITY),
            None => {
                let (shape, transform) =
                    self.colliders.get_or_insert_with(|| Self::gather_colliders(body, colliders)).as_ref()?;
                (shape, *transform)
            }
        };
        let (state, heaviness) = (&body.def.state, if body.is_dynamic() { 1.0 } else { IMMOVABLE });
        Some(Floater {
            displacement: Displacement::of(shape).ok()?,
            hydrodynamics: &self.def.hydrodynamics,
            center: body.center,
            rotation: state.pose.rotation * transform.rotation,
            local_center: transform.unapply(body.mass.center),
            mass: body.mass.value * heaviness,
            inertia: body.mass.inertia(state.pose.rotation) * heaviness,
            linear_velocity: state.linear_velocity,
            angular_velocity: state.angular_velocity,
            force: (body.force + gravity * (body.def.gravity_scale * body.mass.value)).masked(body.is_dynamic()),
            torque: body.torque.masked(body.is_dynamic()),
        })
    }
}

/// What one task found.
#[derive(Default)]
struct Chunk {
    loads: Vec<(u32, FluidLoad)>,
    /// The bodies that the fluids keep from sleeping.
    restless: Vec<u32>,
    events: Vec<WaterEvent>,
}

/// The water's stage of a step, with the buffers that it keeps.
#[derive(Default)]
pub(crate) struct Floats {
    awake: Vec<u32>,
    /// The fluids' indices, densest first.
    order: Vec<u32>,
    chunks: Vec<Chunk>,
    /// A thread takes one for each task, so there are as many as have run at once.
    spare: Mutex<Vec<Buffers>>,
}

/// What every task reads.
struct Stage<'a> {
    env: &'a Environment,
    fluids: &'a Arena<FluidId, Fluid>,
    order: &'a [u32],
    bodies: &'a Bodies,
    colliders: &'a Colliders,
    sleep_speed: f32,
}

impl Floats {
    /// Measures every body that is awake, and gives each that is wet an entry in `loads`.
    pub fn run(
        &mut self,
        scene: &mut Scene,
        (bodies, colliders): (&mut Bodies, &Colliders),
        (env, sleep_speed): (&Environment, f32),
        workers: &Workers,
        (loads, events): (&mut Vec<FluidLoad>, &mut Vec<WaterEvent>),
    ) {
        bodies.awake.list_into(&mut self.awake);
        let Some(&last) = self.awake.last() else { return };
        scene.float_mut(last);
        self.order.clear();
        self.order.extend(scene.fluids.iter().map(|(index, _)| index));
        self.order.sort_unstable_by_key(|&index| (scene.fluids[index].rank(), index));
        let stage = Stage { env, fluids: &scene.fluids, order: &self.order, bodies, colliders, sleep_speed };
        let spare = || self.spare.lock().unwrap_or_else(PoisonError::into_inner);
        let chunks = workers.for_each_selection(
            &mut scene.floats,
            &self.awake,
            CHUNK,
            &mut self.chunks,
            |own, mut floats, chunk| {
                let mut buffers = spare().pop().unwrap_or_default();
                own.iter().for_each(|&index| stage.immerse(index, &mut floats[index], &mut buffers, chunk));
                spare().push(buffers);
            },
        );
        for chunk in chunks {
            for (index, load) in chunk.loads.drain(..) {
                bodies[index].fluid_load = loads.len() as u32;
                loads.push(load);
            }
            // The step is about to add its length.
            chunk.restless.drain(..).for_each(|index| bodies[index].rest_time = -2.0 * env.dt);
            events.append(&mut chunk.events);
        }
    }
}

impl Stage<'_> {
    fn immerse(&self, index: u32, float: &mut Float, buffers: &mut Buffers, chunk: &mut Chunk) {
        let (body, env) = (&self.bodies[index], self.env);
        let layers =
            self.colliders.of(body).fold(0, |bits, collider| bits | self.colliders[collider].def.filter.layer_bit());
        let speed =
            body.def.state.linear_velocity.length() + env.dt * (body.force.length() / body.mass.value + env.gravity);
        let (reach, enabled) = (float.reach(body) + 2.0 * env.dt * speed, float.def.enabled);
        // A body without colliders is on layer 0.
        let acts =
            |fluid: &Fluid| enabled && fluid.def.mask & layers.max(1) != 0 && fluid.may_wet(env, body.center, reach);
        let mut fluids =
            self.order.iter().map(|&key| (key, &self.fluids[key])).filter(|(_, fluid)| acts(fluid)).peekable();
        let (old, last_center) = (core::mem::take(&mut float.fluids), float.immersion.center);
        let gravity = env.upright.rotate(Vec3::Y) * -env.gravity;
        let floater = fluids.peek().is_some().then(|| float.floater(body, self.colliders, gravity)).flatten();
        let mut dip = floater.map(|floater| Dip::new(env, &floater, &mut fluids, buffers));
        let response = dip.as_mut().map(Dip::respond).unwrap_or_default();

        let mut tell = |kind, fluid: FluidId, position: Position| {
            let layer = dip
                .as_ref()
                .and_then(|dip| Some((dip, dip.layers.iter().find(|layer| self.fluids.handle(layer.key) == fluid)?)));
            let rise = env.upright.unrotate(body.def.state.linear_velocity).y;
            let speed = layer.map_or(rise, |(dip, layer)| dip.motion(layer).linear.y - layer.flow.y).abs();
            let (body, user_data) = (self.bodies.items.handle(index), body.def.user_data);
            chunk.events.push(WaterEvent { kind, body, user_data, fluid, position, speed });
        };
        let mut now = SmallVec::<[FluidId; MAX_LAYERS]>::new();
        for (layer, volume) in dip.iter().flat_map(|dip| &dip.layers).zip(response.volumes) {
            let fluid = self.fluids.handle(layer.key);
            if layer.bad_samples > 0 {
                tell(WaterEventKind::BadSample, fluid, body.center);
            }
            now.extend((volume > 0.0).then_some(fluid));
        }
        old.iter()
            .filter(|fluid| !now.contains(fluid))
            .for_each(|&fluid| tell(WaterEventKind::Leave, fluid, last_center));
        now.iter()
            .filter(|fluid| !old.contains(fluid))
            .for_each(|&fluid| tell(WaterEventKind::Enter, fluid, response.immersion.center));

        if let Some(dip) = dip.as_ref().filter(|_| body.is_dynamic()) {
            chunk.loads.extend(response.load.map(|load| (index, load)));
            chunk.restless.extend(self.is_restless(dip, &response).then_some(index));
        }
        drop(dip);
        (float.immersion, float.fluids) = (response.immersion, now);
    }

    fn is_restless(&self, dip: &Dip, response: &Response) -> bool {
        let body = &dip.body;
        let is_afloat = response.immersion.buoyancy.length() > AFLOAT * body.mass * self.env.gravity;
        let speed = body.linear_velocity.length() + body.angular_velocity.length() * dip.radius;
        let stirs = |layer: &Layer| {
            let has_waves = !layer.is_flat && !layer.fluid.def.surface.is_still();
            has_waves && (is_afloat || layer.cover < 0.0)
        };
        dip.layers.iter().any(stirs) || (is_afloat && speed > FLOATING_SLEEP_SPEED * self.sleep_speed)
    }
}
