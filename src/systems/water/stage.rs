//! The water's stage of a world's step.

use super::fluid::{Environment, Fluid};
use super::map::FluidMap;
use super::response::FluidResponse;
use super::scene::{Float, Fluids};
use super::submerged::{Layer, MAX_LAYERS, SubmergedBody, WaterBuffers};
use crate::base::id::{Arena, FluidId};
use crate::base::math::Vec3;
use crate::base::memory::footprint;
use crate::base::parallel::{ScratchPool, Workers};
use crate::state::body::{Bodies, Body, FluidLoad};
use crate::state::collider::Colliders;
use crate::state::event::{WaterEvent, WaterEventKind};
use smallvec::SmallVec;

/// Bodies in one task.
const CHUNK: usize = 16;
/// A body is afloat if the fluids bear more than this share of its weight.
const AFLOAT: f32 = 0.5;
/// A body that is afloat may sleep only below this share of the world's sleep speed. A bob is slow at either end, and
/// would be caught centimetres from its balance.
const FLOATING_SLEEP_SPEED: f32 = 0.02;

/// And only once drag bears less than this share of it. A very light one creeps to its draft.
const SETTLED: f32 = 0.01;

/// What one task found.
#[derive(Default)]
struct WaterChunk {
    loads: Vec<(u32, FluidLoad)>,
    /// The bodies that the fluids keep from sleeping.
    restless: Vec<u32>,
    events: Vec<WaterEvent>,
}

footprint!(WaterChunk { loads, restless, events });

/// The buffers that the stage keeps.
#[derive(Default)]
pub(crate) struct Floats {
    awake: Vec<u32>,
    map: FluidMap,
    chunks: Vec<WaterChunk>,
    buffers: ScratchPool<WaterBuffers>,
}

footprint!(Floats { awake, map, buffers } each { chunks });

/// What every task reads.
struct WaterInput<'a> {
    env: &'a Environment,
    fluids: &'a Arena<FluidId, Fluid>,
    map: &'a FluidMap,
    bodies: &'a Bodies,
    colliders: &'a Colliders,
    sleep_speed: f32,
}

impl Floats {
    /// Measures every body that is awake, and gives each that is wet an entry in `loads`.
    pub fn run(
        &mut self,
        scene: &mut Fluids,
        (bodies, colliders): (&mut Bodies, &Colliders),
        (env, sleep_speed): (&Environment, f32),
        workers: &Workers,
        (loads, events): (&mut Vec<FluidLoad>, &mut Vec<WaterEvent>),
    ) {
        bodies.awake.list_into(&mut self.awake);
        let Some(&last) = self.awake.last() else { return };
        scene.float_mut(last);
        self.map.update(&scene.fluids, env);
        let stage = WaterInput { env, fluids: &scene.fluids, map: &self.map, bodies, colliders, sleep_speed };
        let chunks = workers.for_each_selection(
            scene.floats.write_some(self.awake.iter().copied()),
            &self.awake,
            CHUNK,
            &mut self.chunks,
            |own, mut floats, chunk| {
                self.buffers.lend(|buffers| {
                    own.iter().for_each(|&index| stage.immerse(index, &mut floats[index], buffers, chunk));
                });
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

/// A fluid that a body is in or near.
struct NearFluid {
    fluid: FluidId,
    is_wet: bool,
    has_bad_samples: bool,
    /// Of rising or falling through it.
    speed: f32,
}

impl WaterInput<'_> {
    fn immerse(&self, index: u32, float: &mut Float, buffers: &mut WaterBuffers, chunk: &mut WaterChunk) {
        let (body, mut response, mut touches) =
            (&self.bodies[index], FluidResponse::default(), SmallVec::<[NearFluid; MAX_LAYERS]>::new());
        let (mut fluids, swimmer_share) =
            (self.fluids_near(body, float).peekable(), float.swimmer.map(|_| 1.0 / float.heaviness(body)));
        let gravity = self.env.upright.rotate(Vec3::Y) * -self.env.gravity;
        if fluids.peek().is_some()
            && let Some(floater) = float.floater(body, self.colliders, gravity)
        {
            let mut submerged = SubmergedBody::new(self.env, &floater, &mut fluids, buffers);
            response = submerged.respond();
            touches.extend(submerged.layers.iter().zip(response.volumes).map(|(layer, volume)| NearFluid {
                fluid: self.fluids.handle(layer.key),
                is_wet: volume > 0.0,
                has_bad_samples: layer.bad_samples > 0,
                speed: (submerged.motion(layer).linear.y - layer.flow.y).abs(),
            }));
            if body.is_dynamic() {
                chunk.restless.extend(self.is_restless(&submerged, &response).then_some(index));
                swimmer_share.into_iter().for_each(|share| response.scale_loads(share));
                chunk.loads.extend(response.load.map(|load| (index, load)));
            }
        }
        drop(fluids);
        self.report(index, float, &touches, &response, &mut chunk.events);
        float.fluids = touches.iter().filter(|touch| touch.is_wet).map(|touch| touch.fluid).collect();
        float.immersion = response.immersion;
    }

    /// Those that act on the body and that it might reach within the step, densest first.
    fn fluids_near<'s>(&'s self, body: &Body, float: &Float) -> impl Iterator<Item = (u32, &'s Fluid)> + use<'s> {
        let (env, center) = (self.env, body.center);
        let layers = self.colliders.of(body).fold(0, |bits, index| bits | self.colliders[index].def.filter.layer_bit());
        // A body without colliders is on layer 0.
        let layers = if float.def.enabled { layers.max(1) } else { 0 };
        let acceleration = body.force.length() / body.mass.value + env.gravity;
        let reach =
            float.reach(body) + 2.0 * env.dt * (body.def.state.linear_velocity.length() + env.dt * acceleration);
        let mut near = self.map.near(env, center, reach);
        near.sort_unstable_by_key(|&key| (self.fluids[key].rank(), key));
        let fluids = near.into_iter().map(|key| (key, &self.fluids[key]));
        fluids.filter(move |(_, fluid)| fluid.def.layers & layers != 0 && fluid.may_wet(env, center, reach))
    }

    /// `float` is as the last step left it.
    fn report(
        &self,
        index: u32,
        float: &Float,
        touches: &[NearFluid],
        response: &FluidResponse,
        events: &mut Vec<WaterEvent>,
    ) {
        let body = &self.bodies[index];
        let mut tell = |kind, fluid, position, speed| {
            let (body, user_data) = (self.bodies.items.handle(index), body.def.user_data);
            events.push(WaterEvent { kind, body, user_data, fluid, position, speed });
        };
        for &fluid in &float.fluids {
            let touch = touches.iter().find(|touch| touch.fluid == fluid);
            if touch.is_none_or(|touch| !touch.is_wet) {
                let rise = self.env.upright.unrotate(body.def.state.linear_velocity).y;
                tell(
                    WaterEventKind::Exit,
                    fluid,
                    float.immersion.center,
                    touch.map_or(rise.abs(), |touch| touch.speed),
                );
            }
        }
        for touch in touches {
            if touch.has_bad_samples {
                tell(WaterEventKind::BadSample, touch.fluid, body.center, touch.speed);
            }
            if touch.is_wet && !float.fluids.contains(&touch.fluid) {
                tell(WaterEventKind::Enter, touch.fluid, response.immersion.center, touch.speed);
            }
        }
    }

    fn is_restless(&self, submerged: &SubmergedBody, response: &FluidResponse) -> bool {
        let body = &submerged.body;
        let [lift, buoyancy] = [response.load.unwrap_or_default().force, response.immersion.buoyancy]
            .map(|it| self.env.upright.unrotate(it).y);
        let is_afloat = lift > AFLOAT * body.mass * self.env.gravity;
        let is_settling = (lift - buoyancy).abs() > SETTLED * lift;
        let speed = body.linear_velocity.length() + body.angular_velocity.length() * submerged.radius;
        let stirs = |layer: &Layer| {
            let has_waves = !layer.is_flat && !layer.fluid.def.surface.is_still();
            has_waves && (is_afloat || layer.cover < 0.0)
        };
        submerged.layers.iter().any(stirs)
            || (is_afloat && (is_settling || speed > FLOATING_SLEEP_SPEED * self.sleep_speed))
    }
}
