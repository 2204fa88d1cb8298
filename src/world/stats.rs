//! Where a step's time goes.

use super::World;
use crate::base::profile::{OpenZone, zone};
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

impl Stage {
    fn open_zone(self) -> Option<OpenZone> {
        match self {
            Self::Pairs => zone!("Keel pairs"),
            Self::Contacts => zone!("Keel contacts"),
            Self::Water => zone!("Keel water"),
            Self::Islands => zone!("Keel islands"),
            Self::Solve => zone!("Keel solve"),
            Self::Sweep => zone!("Keel sweep"),
            Self::Refit => zone!("Keel refit"),
            Self::Events => zone!("Keel events"),
            Self::Sleep => zone!("Keel sleep"),
        }
    }
}

#[derive(Default)]
pub(crate) struct Stats {
    /// By [`Stage`], for the last step.
    pub times: [Duration; Stage::Sleep as usize + 1],
    pub steps: u64,
}

impl World {
    pub(super) fn timed<R>(&mut self, stage: Stage, run: impl FnOnce(&mut Self) -> R) -> R {
        let _zone = stage.open_zone();
        // Bare WebAssembly has no clock.
        let start = cfg!(not(target_os = "unknown")).then(Instant::now);
        let result = run(self);
        self.stats.times[stage as usize] = start.map_or(Duration::ZERO, |start| start.elapsed());
        result
    }
}
