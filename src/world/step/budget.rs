//! Refuses a step that would pass the memory budget, before anything has moved.

use crate::base::error::{Error, ErrorKind, Result, check};
use crate::state::contact::Contacts;
use crate::world::{Scratch, World};

/// About the most that a step's buffers take for a body, a joint or a pair.
const WORKING_BYTES: usize = 512;

/// What a pair costs besides when it has a whole bundle of the solver to itself.
const CROWDED_BYTES: u64 = 8192;

pub(super) fn past_budget(budget: u64) -> Error {
    let message = format!("so many colliders overlap that the step would pass the memory_budget of {budget} bytes");
    Error::new(ErrorKind::OutOfMemory, message)
}

impl World {
    /// `spare` is what the budget leaves for pairs, in bytes.
    pub(super) fn make_room_for_new_pairs(&mut self, spare: u64) -> Result<()> {
        let (new, all) = (self.scratch.new_pairs.len(), self.scratch.new_pairs.len() + self.contacts.len());
        let fits =
            |crowded: usize| all as u64 * Contacts::BYTES_PER_PAIR as u64 + crowded as u64 * CROWDED_BYTES <= spare;
        // Each test is dearer than the one before. Only the last looks at the pairs that sleep.
        if new > 0
            && !fits(all)
            && !fits(new + self.contacts.active.iter().count())
            && !fits(self.count_crowded_pairs())
        {
            return Err(past_budget(self.settings.memory_budget));
        }
        self.contacts.reserve(new, self.broad.movable())?;
        self.check_room(new)
    }

    /// The pairs, old and new, whose bodies are in so many that the solver may have no color left for them.
    fn count_crowded_pairs(&mut self) -> usize {
        let Scratch { new_pairs, indices: degrees, .. } = &mut self.scratch;
        let old = self
            .contacts
            .headers
            .iter()
            .filter(|header| header.bodies[0] != header.bodies[1])
            .map(|header| header.bodies);
        let pairs = old.chain(new_pairs.iter().map(|pair| pair.map(|collider| self.colliders[collider].body)));
        degrees.clear();
        degrees.resize(self.bodies.summaries.len(), 0);
        for body in pairs.clone().flatten() {
            degrees[body as usize] += u32::from(self.bodies.summaries[body as usize].mass > 0.0);
        }
        pairs.filter(|&[a, b]| degrees[a as usize] + degrees[b as usize] > u64::BITS).count()
    }

    /// A step cannot stop half way, so one whose buffers may grow first asks whether they can.
    pub(super) fn check_room(&mut self, new_pairs: usize) -> Result<()> {
        let items = self.bodies.items.len() + self.joints.defs.len() + self.contacts.len() + new_pairs;
        let needed = items.saturating_mul(WORKING_BYTES);
        if needed > self.scratch.assured_bytes {
            // Buffers grow by doubling.
            check::room(needed.saturating_mul(2))?;
            self.scratch.assured_bytes = needed + needed / 4;
        }
        Ok(())
    }
}
