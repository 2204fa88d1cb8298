//! Puts resting islands to sleep.

use crate::state::contact::ContactHeader;
use crate::world::World;

impl World {
    pub(super) fn sleep_resting_islands(&mut self) {
        // A pair leaves the active set a step after its bodies stop, once every stage has seen where they stopped.
        for pair in self.scratch.update.dormant() {
            let header = &self.contacts.headers[pair as usize];
            if header.expiry != ContactHeader::EXPIRED
                && !header.bodies.iter().any(|&body| self.bodies.awake.contains(body))
            {
                self.contacts.active.remove(pair);
            }
        }
        for node in 0..self.scratch.islands.nodes.len() {
            let islands = &self.scratch.islands;
            let (body, island) = (islands.nodes[node], islands.islands.get(islands.island_of[node] as usize));
            if island.map_or_else(|| !self.bodies[body].is_moving(), |island| !island.is_restless) {
                self.put_to_sleep(body);
            }
        }
    }
}
