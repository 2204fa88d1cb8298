//! Makes sure of a step's memory before anything moves, or refuses the step.
//!
//! A step cannot stop half way. So it bounds what it may need, checks that against the budget, and sets as much aside.
//! The allocator draws on that spare if the system refuses.

use crate::base::error::Result;
use crate::base::memory::Spare;
use crate::state::contact::count_manifolds;
use crate::world::memory::{Census, past_budget, refused};
use crate::world::workload::Workload;
use crate::world::{Scratch, World};

/// No more than this is set aside for what sleeps.
const MOST_FOR_SLEEPERS: usize = 256 << 20;
/// Manifolds are counted again once this share of all is new.
const CENSUS_SHARE: usize = 4;
/// Within this many spares of the budget, every step is checked.
const NEAR_BUDGET: usize = 3;

impl World {
    /// For a step that has `scratch.new_pairs` to add, and that is drawing on the spare.
    pub(super) fn provide(&mut self) -> Result<()> {
        let is_fresh = self.is_census_due();
        if is_fresh {
            self.take_census()?;
        }
        match self.set_aside() {
            // Only a fresh count may refuse a step.
            Err(_) if !is_fresh => self.take_census().and_then(|()| self.set_aside()),
            outcome => outcome,
        }
    }

    fn set_aside(&mut self) -> Result<()> {
        let (all, budget) = (self.workload(), self.settings.memory_budget);
        let is_reserved_for = all.bytes() <= self.provision.reserved;
        if is_reserved_for && self.provision.spare.is_held() {
            self.provision.use_spare(Spare::default());
            self.provision.assured = 0;
        }
        let [size, drawn] = self.provision.spare.usage();
        let is_same_budget = budget == self.provision.budget;
        if all.bytes() <= self.provision.assured && is_same_budget && drawn == 0 {
            return Ok(());
        }
        (self.provision.assured, self.provision.budget) = (0, budget);
        let (memory, awake) = (self.memory(), self.awake_share(all).bytes());
        let growth = awake.saturating_sub(memory.step + memory.contacts);
        let idle_reserve = if is_reserved_for { 0 } else { self.provision.reserve.undrawn() };
        let held = memory.stored() + memory.step + idle_reserve + growth;
        let left =
            usize::try_from(budget).unwrap_or(usize::MAX).checked_sub(held).ok_or_else(|| past_budget(budget))?;
        // The workload can rise by a quarter before the spare is renewed, and by half within a step.
        let (wanted, mut assured) = (2 * all.bytes().min(awake + MOST_FOR_SLEEPERS / 2), all.bytes() + all.bytes() / 4);
        let [ample, least] = [wanted, awake].map(|bytes| bytes.min(left).max(growth));
        if is_reserved_for {
            assured = self.provision.reserved;
        } else if self.provision.spare.is_first() && is_same_budget {
            return Ok(());
        } else if drawn > 0 || left >= wanted || !(growth.max(ample / 2)..=ample).contains(&size) {
            if drawn == 0 && size + ample > left + growth {
                self.provision.use_spare(Spare::default());
            }
            let spare = match growth <= left {
                true => Spare::new(ample, false).or_else(|| Spare::new(least, false)),
                // The budget cannot pay for both the growth and a spare, so the world grows within the spare.
                false => Spare::new(growth + left, true),
            };
            match spare {
                Some(spare) => self.provision.use_spare(spare),
                // The heap is full, and what is left of the old one must do.
                None if self.provision.spare.undrawn() > growth => return Ok(()),
                None => return Err(refused(least)),
            }
        }
        if wanted < left / NEAR_BUDGET {
            self.provision.assured = assured;
        }
        Ok(())
    }

    /// After a step. Its spare, and its buffers' room to grow, may be more than the budget can keep.
    pub(super) fn keep_to_budget(&mut self) {
        let is_past = |world: &Self| world.memory().total() as u64 > world.settings.memory_budget;
        if self.provision.assured == 0 && is_past(self) {
            self.provision.spare = Spare::default();
            if self.provision.reserved == 0 && is_past(self) {
                self.trim();
            }
        }
    }

    fn workload(&self) -> Workload {
        let pairs = self.contacts.len() + self.scratch.new_pairs.len();
        let wheels = self.vehicles.iter().map(|(_, vehicle)| vehicle.wheels.len()).sum::<usize>();
        Workload {
            threads: self.workers.threads(),
            moving: self.broad.movable().max(self.bodies.awake.count()),
            joints: self.joints.defs.len() + self.mechanisms.len() + self.characters.len() + wheels,
            pairs,
            manifolds: pairs + self.provision.census.extra,
            crowded: self.provision.census.crowded,
            changed: self.broad.changes(),
            slots: self.bodies.summaries.len() + self.colliders.items.slots().len(),
        }
    }

    fn awake_share(&self, all: Workload) -> Workload {
        let pairs = all.pairs.min(self.contacts.active.count() + self.scratch.new_pairs.len());
        Workload {
            moving: self.colliders.awake.count().max(self.bodies.awake.count()),
            joints: all.joints - self.joints.defs.len() + self.joints.active.count(),
            pairs,
            manifolds: (all.manifolds as u64 * pairs as u64 / all.pairs.max(1) as u64) as usize,
            ..all
        }
    }

    /// Notes the new pairs, and returns whether enough has changed to repay a count.
    fn is_census_due(&mut self) -> bool {
        let (census, pooled) = (&mut self.provision.census, self.contacts.pool.capacity());
        let parts = |collider: u32| self.colliders[collider].shape().children().len().max(1);
        census.uncounted += self.scratch.new_pairs.iter().map(|&[a, b]| parts(a) * parts(b)).sum::<usize>();
        let change = census.uncounted + pooled.abs_diff(census.pooled);
        change * CENSUS_SHARE > self.contacts.len() + self.bodies.summaries.len()
    }

    /// Counts the manifolds. The new pairs of shapes with parts are collided to find theirs: those that are made inside
    /// each other can have hundreds.
    fn take_census(&mut self) -> Result<()> {
        let (Scratch { new_pairs, indices: degrees, .. }, census) = (&mut self.scratch, &mut self.provision.census);
        let (colliders, pooled) = (&self.colliders, self.contacts.pool.capacity());
        let mut counter = count_manifolds(colliders, self.backend, self.settings.length_scale);
        let mut counts = Vec::new();
        counts.try_reserve_exact(new_pairs.len())?;
        counts.extend(new_pairs.iter().map(|&pair| counter(pair)));
        let old = self.contacts.headers.iter().filter(|it| !it.is_free()).map(|it| (it.bodies, it.manifolds));
        let new =
            new_pairs.iter().map(|pair| pair.map(|collider| colliders[collider].body)).zip(counts.iter().copied());
        let pairs = old.chain(new).map(|(bodies, count)| (bodies.map(|body| body as usize), u32::from(count.max(1))));
        degrees.clear();
        degrees.try_reserve(self.bodies.summaries.len())?;
        degrees.resize(self.bodies.summaries.len(), 0);
        for (bodies, count) in pairs.clone() {
            let dynamic = bodies.into_iter().filter(|&body| self.bodies.is_dynamic(body as u32));
            dynamic.for_each(|body| degrees[body] = degrees[body].saturating_add(count));
        }
        *census = Census { pooled, ..Census::default() };
        for ([a, b], count) in pairs {
            census.extra += count as usize - 1;
            // The solver may have no color left for them.
            census.crowded += if degrees[a].saturating_add(degrees[b]) > u64::BITS { count as usize } else { 0 };
        }
        Ok(())
    }
}
