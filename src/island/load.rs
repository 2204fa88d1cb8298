//! Gives more substeps to the islands in which heavy bodies press on light ones.
//!
//! A contact's stiffness is its lighter body's mass times the square of a frequency, and the frequency that is stable
//! rises with the substep rate. So a body under `load` times its own weight sinks no more than usual if its island takes
//! √load times the substeps.

use super::Islands;
use crate::body::Bodies;
use crate::contact::Contacts;
use crate::joint::Joints;
use crate::math::Vec3;
use crate::simd::Real;

/// The load that the usual substeps bear with a few millimetres of give.
const EASY_LOAD: f32 = 12.0;
/// The seconds over which a load is forgotten, so that the stiffness does not flicker.
const MEMORY: f32 = 1.0;
const STANDARD_GRAVITY: f32 = 9.81;

#[derive(Clone, Copy)]
pub(crate) struct LoadLimits {
    pub gravity: Vec3,
    pub length_scale: f32,
    pub dt: f32,
    /// The frequency of the springs at level 1.
    pub stiffness: f32,
    pub max_level: u32,
}

impl LoadLimits {
    /// The first of 1, 2, 3, 4, 6, 8, 12, 16 and so on that is enough: so few that islands can share lanes.
    pub(super) fn level(&self, needed: f32) -> u32 {
        let needed = (needed.ceil() as u32).clamp(1, self.max_level);
        let power = needed.next_power_of_two();
        (if power >= 4 && needed <= power / 4 * 3 { power / 4 * 3 } else { power }).min(self.max_level)
    }
}

impl Islands {
    pub fn choose_levels(&mut self, bodies: &mut Bodies, contacts: &Contacts, joints: &Joints, limits: LoadLimits) {
        self.stiffen_loaded(bodies, contacts, limits);
        self.stiffen_columns(bodies, limits);
        self.stiffen_joints(bodies, joints, limits);
    }

    fn stiffen_loaded(&mut self, bodies: &mut Bodies, contacts: &Contacts, limits: LoadLimits) {
        if !self.islands.iter().any(|island| island.is_uneven() || island.load > 0.0) {
            return;
        }
        for island in &mut self.islands {
            island.load *= MEMORY / (MEMORY + limits.dt);
        }
        self.measure_loads(bodies, contacts, limits);
        for island in &mut self.islands {
            island.load = island.load.masked(island.load > EASY_LOAD);
            island.level = limits.level((island.load / EASY_LOAD).sqrt());
        }
        for (&body, &island) in self.nodes.iter().zip(&self.island_of) {
            bodies.summaries[body as usize].load = self.islands.get(island as usize).map_or(0.0, |island| island.load);
        }
    }

    fn measure_loads(&mut self, bodies: &Bodies, contacts: &Contacts, limits: LoadLimits) {
        for tie in &self.ties {
            let (index, _) = self.island_between(tie.nodes);
            let island = &mut self.islands[index];
            if !island.is_uneven() {
                continue;
            }
            let [a, b] = contacts.links[tie.contact as usize].bodies.map(|body| bodies.summaries[body as usize].mass);
            let lighter = if a > 0.0 && b > 0.0 { a.at_most(b) } else { a + b };
            let (mut force, mut weight) = (0.0, 0.0);
            for patch in &contacts.items[tie.contact as usize].patches {
                // The upper body's weight tells the force to come, before the solver has built it up.
                let fall = patch.face.normal.dot(limits.gravity);
                weight = weight.at_least(if fall > 0.0 { a * fall } else { -b * fall });
                force += patch.force();
            }
            let burden = force.at_least(weight) / (STANDARD_GRAVITY * limits.length_scale);
            island.load = island.load.at_least(burden.at_most(island.heaviest) / lighter);
        }
    }
}

impl super::Island {
    pub(super) fn is_uneven(&self) -> bool {
        self.heaviest > EASY_LOAD * self.lightest
    }
}
