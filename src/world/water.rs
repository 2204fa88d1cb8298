//! Makes, changes and reads fluids, and how bodies float in them.

use super::{Scratch, World};
use crate::base::error::Result;
use crate::base::id::{BodyId, FluidId};
use crate::base::math::Position;
use crate::base::parallel::Workers;
use crate::base::simd::StandardFloats;
use crate::dynamics::solver::Tuning;
use crate::state::event::{WaterEvent, WaterEventKind};
use crate::systems::water::{BuoyancyDef, Environment, Fluid, FluidDef, Immersion, WaterStep};

impl World {
    /// Adds a body of fluid, and wakes what it touches.
    pub fn create_fluid(&mut self, def: &FluidDef) -> Result<FluidId> {
        let _floats = StandardFloats::enter();
        let fluid = Fluid::new(def)?;
        self.water.fluids.reserve(1)?;
        self.wake_where(|env, center, reach| fluid.may_wet(env, center, reach));
        let index = self.water.fluids.insert(fluid);
        Ok(self.water.fluids.handle(index))
    }

    /// Removes a fluid. What was in it leaves it, and wakes.
    pub fn destroy_fluid(&mut self, fluid: FluidId) -> Result<()> {
        let _floats = StandardFloats::enter();
        let index = self.water.fluids.resolve(fluid)?;
        let removed = self.water.fluids.remove(index);
        self.wake_where(|env, center, reach| removed.may_wet(env, center, reach));
        (0..self.water.floats.len() as u32).for_each(|body| self.leave_fluids(body, Some(fluid)));
        Ok(())
    }

    /// Every fluid.
    pub fn fluids(&self) -> impl Iterator<Item = FluidId> {
        self.water.fluids.iter().map(|(index, _)| self.water.fluids.handle(index))
    }

    /// A fluid's description.
    pub fn fluid(&self, fluid: FluidId) -> Result<FluidDef> {
        Ok(self.water.fluids[self.water.fluids.resolve(fluid)?].def.clone())
    }

    /// Changes a fluid, and wakes what it touches. A new surface alone wakes only the bodies near it.
    pub fn set_fluid(&mut self, fluid: FluidId, def: &FluidDef) -> Result<()> {
        let _floats = StandardFloats::enter();
        let (index, new) = (self.water.fluids.resolve(fluid)?, Fluid::new(def)?);
        let old = core::mem::replace(&mut self.water.fluids[index], new.clone());
        if old.def == new.def {
            return Ok(());
        }
        let is_resurfaced = FluidDef { surface: old.def.surface.clone(), ..def.clone() } == old.def;
        self.wake_where(|env, center, reach| {
            let is_touched = old.may_wet(env, center, reach) || new.may_wet(env, center, reach);
            is_touched && !(is_resurfaced && old.covers(env, center, reach) && new.covers(env, center, reach))
        });
        Ok(())
    }

    /// How a body floats.
    pub fn buoyancy(&self, body: BodyId) -> Result<BuoyancyDef> {
        let index = self.bodies.items.resolve(body)?;
        Ok(self.water.floats.get(index as usize).map(|float| float.def.clone()).unwrap_or_default())
    }

    /// Changes how a body floats, and wakes it. Without this call it floats on its colliders, with every effect on.
    pub fn set_buoyancy(&mut self, body: BodyId, def: &BuoyancyDef) -> Result<()> {
        let _floats = StandardFloats::enter();
        let index = self.bodies.items.resolve(body)?;
        def.check()?;
        self.water.float_mut(index).def = def.clone();
        self.rouse(index);
        Ok(())
    }

    /// How a body lay in the fluids during the last step in which it was awake.
    pub fn immersion(&self, body: BodyId) -> Result<Immersion> {
        let index = self.bodies.items.resolve(body)?;
        Ok(self.water.floats.get(index as usize).map(|float| float.immersion).unwrap_or_default())
    }

    /// The world's present moment, for sampling its fluids with [`Water`](crate::Water).
    pub fn water_step(&self) -> WaterStep {
        WaterStep { backend: self.backend, gravity: self.settings.gravity, time: self.time, ..WaterStep::default() }
    }

    /// Visits the pieces of a body's waterline as it lies now; see [`Water::waterline`](crate::Water::waterline).
    pub fn waterline(&self, body: BodyId, mut visit: impl FnMut([Position; 2])) -> Result<()> {
        let _floats = StandardFloats::enter();
        let index = self.bodies.items.resolve(body)?;
        self.water.waterline(index, (&self.bodies, &self.colliders), &self.environment(0.0, 1), &mut visit);
        Ok(())
    }

    pub(crate) fn environment(&self, dt: f32, substeps: u32) -> Environment {
        Environment::new(self.backend, self.settings.gravity, self.time, dt, substeps)
    }

    pub(super) fn float_bodies(&mut self, tuning: &Tuning) {
        if self.water.fluids.len() > 0 {
            let env = self.environment(tuning.dt, tuning.substeps);
            let calls_host = self.water.fluids.iter().any(|(_, fluid)| fluid.def.surface.calls_host());
            let workers = if calls_host && !self.settings.parallel_callbacks { Workers::SERIAL } else { &self.workers };
            let Scratch { floats, fluid_loads, .. } = &mut self.scratch;
            let (stored, results) = ((&mut self.bodies, &self.colliders), (fluid_loads, &mut self.pending.water));
            floats.run(&mut self.water, stored, (&env, self.settings.sleep_rule().speed), workers, results);
        }
    }

    /// Wakes the dynamic bodies for whose bounding ball `touches` holds.
    fn wake_where(&mut self, touches: impl Fn(&Environment, Position, f32) -> bool) {
        let env = self.environment(0.0, 1);
        self.bodies.dynamic.list_into(&mut self.scratch.indices);
        for slot in 0..self.scratch.indices.len() {
            let index = self.scratch.indices[slot];
            let body = &self.bodies[index];
            if touches(&env, body.center, self.water.reach(index, body)) {
                self.rouse(index);
            }
        }
    }

    /// Takes a body out of one fluid, or out of all.
    pub(super) fn leave_fluids(&mut self, index: u32, only: Option<FluidId>) {
        let Some(float) = self.water.floats.get_mut(index as usize) else { return };
        let (body, user_data, position) =
            (self.bodies.items.handle(index), self.bodies[index].def.user_data, float.immersion.center);
        float.fluids.retain(|&mut fluid| {
            let leaves = only.is_none_or(|only| only == fluid);
            if leaves {
                self.pending.water.push(WaterEvent {
                    kind: WaterEventKind::Exit,
                    body,
                    user_data,
                    fluid,
                    position,
                    speed: 0.0,
                });
            }
            !leaves
        });
        if float.fluids.is_empty() {
            float.immersion = Immersion::default();
        }
    }
}
