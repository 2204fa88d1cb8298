//! The step. Each stage that has more than a call is a file here.

mod budget;
mod characters;
mod contacts;
mod events;
mod mechanisms;
mod modifier;
mod origin;
mod pairs;
mod sleep;
mod solve;
mod sweep;
mod vehicles;

use super::{Stage, World};
use crate::base::error::{Error, Result};
use crate::base::id::index_of;
use crate::base::profile::zone;
use crate::base::simd::StandardFloats;
use crate::dynamics::solver::Tuning;

/// In seconds. Below the first, rates overflow; past the second, the substeps would take too long.
const DT_RANGE: core::ops::RangeInclusive<f32> = 1e-9..=10.0;

impl World {
    /// Advances the world by `dt` seconds. A step of 0 changes nothing, and gives no events.
    ///
    /// # Panics
    /// Only if a callback does. The world is then half stepped: restore it from a snapshot, or drop it.
    pub fn step(&mut self, dt: f32) -> Result<()> {
        let _floats = StandardFloats::enter();
        if dt == 0.0 {
            self.events.clear();
            return Ok(());
        }
        if !DT_RANGE.contains(&dt) {
            return Err(Error::argument("dt", dt, "0, or from 1e-9 to 10 s"));
        }
        let tuning = self.settings.tuning(dt, self.backend);
        let _zone = zone!("Keel step");
        self.note_population();
        self.give_back_memory();
        let spare = self.provision.lender().enter();
        self.timed(Stage::Pairs, |world| {
            world.provide()?;
            world.follow_with_origin()?;
            world.rewind_characters(dt);
            world.look_ahead(&tuning);
            world.find_pairs(dt, Self::provide).inspect_err(|_| world.put_characters_back())?;
            world.begin_step(&tuning);
            Ok::<_, Error>(())
        })?;
        self.timed(Stage::Contacts, |world| world.update_contacts(&tuning));
        self.timed(Stage::Water, |world| world.float_bodies(&tuning));
        self.timed(Stage::Islands, |world| {
            world.link_vehicles(dt);
            world.link_mechanisms();
            world.support_characters(dt);
            world.find_islands(&tuning);
        });
        self.timed(Stage::Solve, |world| world.solve(&tuning));
        self.timed(Stage::Sweep, |world| world.sweep_fast_bodies(&tuning));
        self.timed(Stage::Refit, |world| {
            world.refit();
            world.carry_characters(dt);
            world.finish_vehicles(dt);
        });
        self.timed(Stage::Events, |world| world.report(&tuning));
        self.timed(Stage::Sleep, Self::sleep_resting_islands);
        self.end_step(dt);
        drop(spare);
        self.keep_to_budget();
        Ok(())
    }

    fn begin_step(&mut self, tuning: &Tuning) {
        let dt = tuning.dt;
        self.last_dt = dt;
        // One that is awake will be given its previous pose as it moves.
        for &id in self.moved.iter().filter(|&&id| !self.bodies.awake.contains(index_of(id))) {
            if let Some(index) = self.bodies.items.find(id) {
                self.bodies.items[index].previous = *self.bodies.items[index].pose();
            }
        }
        self.moved.clear();
        self.scratch.refitted.clear();
        self.scratch.fluid_loads.clear();
        self.scratch.links.clear();
        self.animate_rigs(tuning);
        self.aim_at_targets(dt);
        self.launch_characters(dt);
    }

    fn refit(&mut self) {
        let (room, runs_on) = (self.room(), (&self.workers, self.backend));
        self.scratch.refit.run(&mut self.colliders, &mut self.broad, &self.bodies, room, runs_on);
    }

    fn end_step(&mut self, dt: f32) {
        self.time += f64::from(dt);
        self.stats.steps += 1;
        core::mem::swap(&mut self.events, &mut self.pending);
        self.pending.clear();
    }
}
