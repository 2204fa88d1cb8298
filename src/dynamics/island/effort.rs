//! Turns the errors that the solver measures into the effort that each island gets.
//!
//! An island's substep *multiplier* is how many times the usual number of substeps it takes. Its *demand* is the square
//! of the multiplier at which its worst constraint would be just within tolerance. A step starts from the demand of the
//! last few. An island that comes out far past tolerance all the same, as after a blow, is solved again.

use super::{Island, Islands};
use crate::base::simd::Real;
use crate::dynamics::tolerances::{
    CROWD, DIRECT_MULTIPLIER, DIRECT_MULTIPLIER_UNJOINTED, HELD_SLACK, LEAST_SETTLED, MOST_DEMAND, MOST_TRIES,
    RECENT_FADE, REJECTED_ERROR, SETTLED_FADE, SETTLED_RISE,
};
use crate::state::body::{Bodies, BodySummary, DemandHistory};

/// What a solve has measured of an island.
#[derive(Clone, Copy)]
pub(crate) struct Demand {
    /// Its peak, if that is too much to let stand.
    pub rejected: Option<f32>,
    /// That of the loads which it bore throughout. Only this is remembered, since a blow has passed by the next step.
    pub lasting: f32,
}

impl Demand {
    /// One at which an island with joints is solved directly.
    pub const DIRECT: f32 = (DIRECT_MULTIPLIER + 1.0) * (DIRECT_MULTIPLIER + 1.0);
}

/// How an island is solved.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Effort {
    pub multiplier: u32,
    /// Whether to solve it directly instead, if it is narrow enough.
    pub prefers_direct: bool,
    /// Whether its fast pairs are looked at in every substep, and not only at the usual rate of substeps.
    pub is_watchful: bool,
    /// With a greater demand than this it is solved again.
    pub rejects_above: f32,
}

impl Effort {
    pub const USUAL: Self =
        Self { multiplier: 1, prefers_direct: false, is_watchful: false, rejects_above: f32::INFINITY };

    fn for_demand(demand: f32, direct_past: f32, tries: u32, max_multiplier: u32) -> Self {
        let (needed, multiplier) = (demand.sqrt(), multiplier_for(demand.sqrt(), max_multiplier));
        let is_direct = needed > direct_past;
        let is_last = is_direct || multiplier == max_multiplier || tries + 1 == MOST_TRIES;
        Self {
            multiplier,
            prefers_direct: is_direct,
            is_watchful: false,
            rejects_above: if is_last { f32::INFINITY } else { REJECTED_ERROR * (multiplier * multiplier) as f32 },
        }
    }
}

/// The first of 1, 2, 3, 4, 6, 8, 12, 16 and so on that is enough: so few that islands can share lanes.
fn multiplier_for(needed: f32, max_multiplier: u32) -> u32 {
    let needed = (needed.ceil() as u32).clamp(1, max_multiplier);
    let power = needed.next_power_of_two();
    (if power >= 4 && needed <= power / 4 * 3 { power / 4 * 3 } else { power }).min(max_multiplier)
}

impl DemandHistory {
    fn after(self, demand: f32, bodies: u32, dt: f32) -> Self {
        let recent = demand.at_least(self.recent * RECENT_FADE / (RECENT_FADE + dt));
        let faded = self.settled * SETTLED_FADE / (SETTLED_FADE + dt);
        let rise = SETTLED_RISE * (bodies as f32 / CROWD).at_most(1.0);
        let settled = demand.at_most(self.settled.at_least(LEAST_SETTLED) * (1.0 + dt / rise)).at_least(faded);
        let held = if settled * HELD_SLACK < self.held { settled } else { self.held.at_least(settled) };
        if recent.at_least(held) > LEAST_SETTLED {
            Self { recent, settled, held, bodies: bodies as f32 }
        } else {
            Self::NONE
        }
    }
}

impl Island {
    pub fn is_crowd(&self) -> bool {
        self.bodies as f32 >= CROWD
    }

    /// The multiplier past which it is solved directly. No multiplier keeps springs from throwing back a
    /// blow that passes from one constraint to another.
    fn direct_past(&self, is_rejected: bool) -> f32 {
        // Contacts damp the ringing, and those that come and go take the direct solver many rounds.
        let crowding = 1.0 + (self.manifolds + self.tracked) as f32 / self.joints as f32;
        let churn = 1.0 + self.tracked as f32 / self.bodies as f32;
        match (self.joints > 0, is_rejected, self.is_crowd()) {
            (is_jointed, true, false) if is_jointed || self.bodies > 1 => 1.0,
            (true, false, false) => DIRECT_MULTIPLIER,
            (_, false, true) => (DIRECT_MULTIPLIER * crowding).at_most(DIRECT_MULTIPLIER_UNJOINTED) * churn,
            (true, true, true) => DIRECT_MULTIPLIER_UNJOINTED * crowding,
            _ => DIRECT_MULTIPLIER_UNJOINTED,
        }
    }

    /// Whether the direct solver holds up a hanging load. Springs would drop it, and with no contact to damp them, ring
    /// until that was called again.
    fn stays_direct(&self, demand: f32) -> bool {
        let hangs = self.fast_mass < 0.5 * self.mass && self.manifolds + self.tracked == 0;
        self.effort.prefers_direct && demand > 1.0 && hangs
    }
}

impl Islands {
    pub fn choose_efforts(&mut self, bodies: &Bodies, max_multiplier: u32) {
        for &node in &self.demanding {
            let BodySummary { history, mass, ahead, .. } = bodies.summaries[self.nodes[node as usize] as usize];
            let island = &mut self.islands[self.island_of[node as usize] as usize];
            // What a few bodies remember counts for little among the many that they have joined.
            let weight = (history.bodies.at_least(CROWD) / island.bodies as f32).at_most(1.0) * mass / island.mass;
            island.history.recent += history.recent * weight;
            island.history.settled += history.settled * weight;
            island.history.held += history.held * weight;
            island.fast_mass += mass.masked(ahead > 0.0);
        }
        let usual = Effort::for_demand(1.0, f32::MAX, 0, max_multiplier);
        for island in &mut self.islands {
            let demand = island.history.recent.at_least(island.history.held);
            let is_free = island.manifolds + island.joints + island.tracked + island.links == 0;
            island.effort = if demand > 1.0 && !is_free {
                Effort::for_demand(demand, island.direct_past(false), 0, max_multiplier)
            } else {
                usual
            };
        }
    }

    /// Takes in the demands that a try has measured. Returns whether any island is to be solved again.
    pub fn review_efforts(
        &mut self,
        demands: impl Iterator<Item = Demand>,
        tries: u32,
        max_multiplier: u32,
        dt: f32,
    ) -> bool {
        let mut is_pending = false;
        for (island, demand) in self.islands.iter_mut().zip(demands).filter(|both| both.0.is_pending) {
            island.is_pending = demand.rejected.is_some();
            if let Some(peak) = demand.rejected {
                island.effort =
                    Effort::for_demand(peak.at_least(demand.lasting), island.direct_past(true), tries, max_multiplier);
                island.effort.is_watchful = island.tracked > 0 && !island.is_crowd();
            } else if demand.lasting > 0.0 || island.history.recent + island.history.held > 0.0 {
                island.history = island.history.after(demand.lasting.at_most(MOST_DEMAND), island.bodies, dt);
                if island.stays_direct(demand.lasting) {
                    island.history.held = island.history.held.at_least(Demand::DIRECT);
                }
            }
            is_pending |= island.is_pending;
        }
        is_pending
    }

    /// Islands are found afresh in each step, so it is their bodies that remember.
    #[inline(always)]
    pub fn history_of(&self, node: usize) -> DemandHistory {
        self.islands.get(self.island_of[node] as usize).map_or(DemandHistory::NONE, |island| island.history)
    }
}
