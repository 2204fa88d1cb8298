//! Where a step's time and a world's memory go.

use super::World;
use std::time::{Duration, Instant};

/// The stages of a step, in order.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Stage {
    Pairs,
    Contacts,
    Water,
    Islands,
    Solve,
    Sweep,
    Refit,
    Events,
    Sleep,
}

#[derive(Default)]
pub(crate) struct Stats {
    /// By [`Stage`], for the last step.
    pub times: [Duration; Stage::Sleep as usize + 1],
    pub steps: u64,
}

impl World {
    pub(super) fn timed<R>(&mut self, stage: Stage, run: impl FnOnce(&mut Self) -> R) -> R {
        // Bare WebAssembly has no clock.
        let start = cfg!(not(target_os = "unknown")).then(Instant::now);
        let result = run(self);
        self.stats.times[stage as usize] = start.map_or(Duration::ZERO, |start| start.elapsed());
        result
    }

    /// The bytes in its large buffers. Shapes are shared, and not counted.
    pub(crate) fn bytes(&self) -> usize {
        self.stored_bytes() + self.scratch.solver.bytes()
    }

    /// The share of those bytes that lasts from step to step.
    pub(crate) fn stored_bytes(&self) -> usize {
        let stored = self.bodies.bytes() + self.colliders.items.bytes() + self.contacts.bytes() + self.broad.bytes();
        stored + self.joints.bytes() + self.water.bytes()
    }
}
