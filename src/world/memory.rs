//! What a world holds: counted, reserved ahead, and given back.

use super::workload::Workload;
use super::{Scratch, World};
use crate::base::error::{Error, ErrorKind, Result, check};
use crate::base::memory::{Footprint, Lender, Spare};

/// A world gives back memory once it has shrunk to this share of its peak, by at least this many objects and pairs.
const EMPTIED_SHARE: usize = 4;
const EMPTIED_COUNT: usize = 256;
/// The most that the broad phase keeps for a collider.
const BOX_BYTES: usize = 256;

/// The bytes that a world holds, used or not. Shapes and snapshots are shared, and not counted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub struct Memory {
    pub bodies: usize,
    pub colliders: usize,
    /// The colliders' boxes, and the trees over them.
    pub broad_phase: usize,
    /// Pairs and their manifolds.
    pub contacts: usize,
    pub joints: usize,
    /// Characters, rigs, vehicles, mechanisms, fluids, filters and events.
    pub others: usize,
    /// The buffers that a step works in.
    pub step: usize,
    /// Set aside for steps, and not drawn on yet. It is address space until it is.
    pub spare: usize,
}

impl Memory {
    /// The sum of its kinds.
    pub fn total(&self) -> usize {
        self.stored() + self.step + self.spare
    }

    /// What lasts from step to step.
    pub(crate) fn stored(&self) -> usize {
        self.bodies + self.colliders + self.broad_phase + self.contacts + self.joints + self.others
    }
}

/// The most that a world is expected to hold. It can still grow past any of these.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub struct Capacities {
    pub bodies: usize,
    pub colliders: usize,
    /// Those of the colliders that are not static.
    pub moving_colliders: usize,
    /// Joints, mechanisms and wheels.
    pub joints: usize,
    /// Pairs of colliders whose boxes overlap: in a heap, about ten for each.
    pub pairs: usize,
}

/// How a world makes sure that its steps will have memory; see `step::budget`.
#[derive(Default)]
pub(crate) struct Provision {
    /// What the host has reserved, which is drawn on first; and what stands in when a step may need more.
    pub reserve: Spare,
    pub spare: Spare,
    /// Up to this estimate, and with this budget, a step need check nothing.
    pub assured: usize,
    pub budget: u64,
    /// The estimate that the host has reserved for.
    pub reserved: usize,
    pub census: Census,
    /// The greatest population since memory was last given back.
    peak: usize,
}

impl Provision {
    pub fn lender(&self) -> Lender {
        if self.spare.is_held() { self.spare.lender() } else { self.reserve.lender() }
    }

    /// For a thread that has entered its lender.
    pub fn use_spare(&mut self, spare: Spare) {
        let _old = core::mem::replace(&mut self.spare, spare);
        self.lender().take_over();
    }
}

/// The manifolds that there were when they were last counted.
#[derive(Default)]
pub(crate) struct Census {
    /// Those past one for each pair, and those whose bodies have very many.
    pub extra: usize,
    pub crowded: usize,
    /// How many the pool had room for then, and how many new pairs can have had since.
    pub pooled: usize,
    pub uncounted: usize,
}

pub(super) fn past_budget(budget: u64) -> Error {
    let message = format!("the step would pass the memory_budget of {budget} bytes; do many colliders overlap?");
    Error::new(ErrorKind::OutOfMemory, message)
}

pub(super) fn refused(bytes: usize) -> Error {
    Error::new(ErrorKind::OutOfMemory, format!("the {bytes} bytes of memory that a step may need cannot be had"))
}

impl World {
    /// What it holds, by kind. The cost follows the number of joints and of contacts.
    pub fn memory(&self) -> Memory {
        let machines = self.characters.bytes() + self.rigs.bytes() + self.vehicles.bytes() + self.mechanisms.bytes();
        let lists = self.targets.bytes() + self.reached.bytes() + self.moved.bytes();
        Memory {
            bodies: self.bodies.bytes(),
            colliders: self.colliders.bytes(),
            broad_phase: self.broad.bytes(),
            contacts: self.contacts.bytes(),
            joints: self.joints.bytes(),
            others: machines
                + lists
                + self.water.bytes()
                + self.rules.bytes()
                + self.events.bytes()
                + self.pending.bytes(),
            step: self.scratch.bytes(),
            spare: self.provision.reserve.undrawn() + self.provision.spare.undrawn(),
        }
    }

    /// Takes memory ahead, and keeps it when the world empties. It changes no result. All zero undoes it.
    ///
    /// In a program with Keel's [`Allocator`](crate::Allocator), steps within these capacities then allocate nothing.
    pub fn reserve(&mut self, capacities: &Capacities) -> Result<()> {
        let Capacities { bodies, colliders, moving_colliders, joints, pairs } = *capacities;
        check::between("moving_colliders", moving_colliders, 0, colliders)?;
        check::count("pairs", pairs, Workload::MAX_PAIRS)?;
        if *capacities == Capacities::default() {
            self.trim();
            return Ok(());
        }
        let more_bodies = bodies.saturating_sub(self.bodies.items.len());
        let more_colliders = colliders.saturating_sub(self.colliders.items.len());
        let more_joints = joints.saturating_sub(self.joints.defs.len());
        let (threads, moving, slots) = (self.workers.threads(), moving_colliders, bodies.saturating_add(colliders));
        let bytes =
            Workload { threads, moving, joints, pairs, manifolds: pairs, crowded: 0, changed: colliders, slots }
                .bytes();
        let growth = [
            self.bodies.items.growth(more_bodies),
            self.colliders.items.growth(more_colliders),
            self.joints.defs.growth(more_joints),
            more_colliders.saturating_mul(BOX_BYTES),
            bytes,
        ];
        let total = growth.into_iter().fold(self.memory().stored(), usize::saturating_add);
        let budget = self.settings.memory_budget;
        if total as u64 > budget {
            let message = format!("these capacities take {total} bytes, past the memory_budget of {budget}");
            return Err(Error::new(ErrorKind::OutOfMemory, message));
        }
        let reserve = Spare::new(bytes, true).ok_or_else(|| refused(bytes))?;
        self.bodies.items.reserve(more_bodies)?;
        self.colliders.items.reserve(more_colliders)?;
        self.joints.defs.reserve(more_joints)?;
        self.bodies.items.touch(bodies);
        self.colliders.items.touch(colliders);
        self.provision = Provision { reserve, reserved: bytes, peak: self.provision.peak, ..Provision::default() };
        Ok(())
    }

    /// Its objects and pairs.
    pub(crate) fn population(&self) -> usize {
        self.bodies.items.len() + self.colliders.items.len() + self.joints.defs.len() + self.contacts.len()
    }

    pub(super) fn note_population(&mut self) {
        self.provision.peak = self.provision.peak.max(self.population());
    }

    /// Does so only if it has emptied, so that the cost is spread over all that has gone.
    pub(super) fn give_back_memory(&mut self) {
        let (now, peak) = (self.population(), self.provision.peak);
        let has_emptied = now * EMPTIED_SHARE < peak && (now == 0 || now + EMPTIED_COUNT < peak);
        if has_emptied && self.provision.reserved == 0 {
            self.trim();
        }
    }

    /// What building its trees again takes for a while.
    pub(super) fn rebuilding_bytes(&self) -> usize {
        Workload { changed: self.colliders.items.len(), ..Workload::default() }.bytes()
    }

    /// Frees all that its state does not need. It changes no result.
    pub(super) fn trim(&mut self) {
        self.provision = Provision { peak: self.provision.peak, ..Provision::default() };
        // A list may be copied to shrink, and that cannot stop half way. Without room it is left for later.
        let Some(spare) = Spare::new(self.rebuilding_bytes() + self.memory().stored(), false) else { return };
        let _spare = spare.lender().enter();
        (self.scratch, self.provision.peak) = (Scratch::default(), self.population());
        let (bodies, colliders) = (self.bodies.trim(), self.colliders.items.trim());
        self.broad.trim(colliders);
        self.contacts.trim(colliders);
        self.joints.trim();
        self.water.trim(bodies);
        self.rules.trim();
        _ = [self.characters.trim(), self.rigs.trim(), self.vehicles.trim(), self.mechanisms.trim()];
        self.moved.shrink_to_fit();
        self.events = self.events.clone();
        self.pending = self.pending.clone();
    }
}
