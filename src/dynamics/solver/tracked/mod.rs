//! Contacts that are found again within the step, for pairs that move too far for one set to hold.
//!
//! They are rows like any others, so an impact acts through joints and contacts at once. The manifolds are copies,
//! which replace the contacts' own at the end.

mod collide;
mod due;
mod whirled;

pub(super) use whirled::Whirled;

use super::attitude::Attitudes;
use super::contact::{ContactPass, ContactSolver, ManifoldSource};
use super::context::SolveContext;
use super::records::BodyRecords;
use super::{SolverInput, SolverOutput};
use crate::base::id::BitSet;
use crate::base::memory::footprint;
use crate::base::parallel::{ScratchPool, SharedSlice, Workers, lock, make_room};
use crate::base::sift::{WORD, extend_by_bits};
use crate::base::simd::{LANES, Lanes, Mask, Real, prefetch_whole, set_bits, with_lanes};
use crate::dynamics::island::{End, GroupContact, GroupTrackedPair};
use crate::dynamics::tolerances::STALEST_TURN;
use crate::state::contact::{CachedManifold, ContactHeader, Crossing, FastPair, News, modify};
use crate::state::tolerances::THIN_SHARE;
use collide::{TrackedChunk, TrackedCollider};
use core::ops::Range;
use due::{Lease, survey};

/// Pairs in one task.
const CHUNK: usize = 64;

/// The bodies as they are at some time within the step.
struct Moment<'a> {
    records: &'a BodyRecords,
    attitudes: &'a Attitudes,
    problem: &'a SolverInput<'a>,
    context: &'a SolveContext<'a>,
    /// Since the step began, and until the pairs are next looked at.
    time: f32,
    horizon: f32,
}

struct TrackedPair {
    fast: FastPair,
    slots: [u32; 2],
    /// Within [`Tracked::manifolds`]. The first `present` were found where the bodies are, and the rest where they will
    /// meet.
    manifolds: Range<usize>,
    present: usize,
    /// See [`CachedManifold::smoothed_turning`].
    turning: f32,
    /// When in the step it was last collided.
    time: f32,
    lease: Lease,
    /// In tolerances: the farthest that it has strayed from its rows, if that is past one.
    stray: f32,
    /// The greatest at which it has been found.
    depth: f32,
}

impl TrackedPair {
    /// Whether it may have sunk to a collider's middle. Only convex shapes have rows for every point that a blow can
    /// bring to touch.
    fn may_have_sunk(&self, manifolds: &[CachedManifold]) -> bool {
        let depth = manifolds.iter().fold(self.depth, |most, manifold| most.at_least(-manifold.least_separation()));
        !self.fast.are_convex || depth / self.fast.leeway + self.stray.at_least(1.0) > 1.0 / THIN_SHARE
    }
}

fn touched<'a>(pairs: &'a [TrackedPair], set: &BitSet) -> impl Iterator<Item = (usize, &'a TrackedPair)> {
    set.iter().map(|index| (index as usize, &pairs[index as usize]))
}

/// A pair's manifolds are three loads away, so each is asked for some pairs ahead of the next.
#[inline(always)]
fn prefetch_ahead(edges: &[GroupTrackedPair], news: News, results: &SolverOutput) {
    let fast = |ahead: usize| edges.get(ahead).map(|edge| news.fast(edge.pair));
    fast(12).into_iter().for_each(|fast| prefetch_whole(fast));
    fast(8).into_iter().for_each(|fast| results.contacts.prefetch(fast.contact as usize));
    if let Some(fast) = fast(4).filter(|fast| fast.has_manifolds) {
        // SAFETY: a pair is in one group.
        prefetch_whole(unsafe { results.pair(fast.contact) }.0.manifolds.as_ptr());
    }
}

#[derive(Default)]
pub(super) struct Tracked {
    pub solver: ContactSolver,
    /// The greatest of any pair.
    pub stray: f32,
    /// The substep before which the pairs are next looked at.
    next: u32,
    pairs: Vec<TrackedPair>,
    /// Those that have had manifolds in this step. Most only pass.
    touched: BitSet,
    /// Those that need new manifolds.
    due: Vec<u32>,
    manifolds: Vec<CachedManifold>,
    /// Manifolds that pushed and are gone, each with its pair. They are kept for their impulses to be reported.
    spent: Vec<(usize, CachedManifold)>,
    edges: Vec<GroupContact>,
    found: Vec<TrackedChunk>,
    batches: ScratchPool<TrackedCollider>,
    /// A dynamic collider, and a pair in which it touches the scenery.
    scenery_pairs: Vec<(u32, usize)>,
    crossing: Crossing,
}

footprint!(Tracked { solver, pairs, touched, due, manifolds, spent, edges, batches, scenery_pairs, crossing } each { found });

impl Tracked {
    pub fn arrange(
        &mut self,
        edges: &[GroupTrackedPair],
        news: News,
        results: &SolverOutput,
        mut slot_of: impl FnMut(End) -> u32,
    ) {
        self.pairs.clear();
        self.touched.clear();
        self.manifolds.clear();
        self.spent.clear();
        (self.next, self.stray) = (0, 0.0);
        self.solver.arrange(&[], 0, Workers::SERIAL, |_| 0);
        make_room(&mut self.pairs, edges.len());
        make_room(&mut self.manifolds, edges.len());
        for (place, &GroupTrackedPair { pair, ends }) in edges.iter().enumerate() {
            prefetch_ahead(&edges[place..], news, results);
            let (fast, first) = (news.fast(pair), self.manifolds.len());
            if fast.has_manifolds {
                // SAFETY: a pair is in one group.
                self.manifolds.extend_from_slice(&unsafe { results.pair(fast.contact) }.0.manifolds);
            }
            self.manifolds[first..].iter_mut().for_each(CachedManifold::begin_step);
            self.add(fast, [slot_of(ends[0]), slot_of(ends[1])], first);
        }
    }

    /// Adds a pair that has been solved so far with the manifolds of the step's start. It is due at once.
    fn take_over(&mut self, fast: &FastPair, slots: [u32; 2], manifolds: impl Iterator<Item = CachedManifold>) {
        let first = self.manifolds.len();
        self.manifolds.extend(manifolds);
        self.add(fast, slots, first);
        self.pairs.last_mut().into_iter().for_each(|pair| pair.lease.expire());
        self.next = 0;
    }

    /// For a pair whose manifolds are those from `first` on.
    #[inline(always)]
    fn add(&mut self, fast: &FastPair, slots: [u32; 2], first: usize) {
        let own = &self.manifolds[first..];
        if fast.has_manifolds {
            self.touched.insert(self.pairs.len() as u32);
        }
        let mut pair = TrackedPair {
            fast: *fast,
            slots,
            manifolds: first..first + own.len(),
            present: own.len(),
            turning: own.iter().fold(0.0, |most, manifold| manifold.surface.turning.at_least(most)),
            time: 0.0,
            lease: Lease::default(),
            stray: 0.0,
            depth: 0.0,
        };
        pair.renew_lease(own.len(), Default::default());
        self.pairs.push(pair);
    }

    /// Tells each island how tightly its contacts turn, and how far they have strayed; see `solver::error`.
    pub fn assess(&self, context: &SolveContext) {
        for (_, pair) in touched(&self.pairs, &self.touched) {
            context.errors.report_turn(pair.slots, pair.turning * context.h / CachedManifold::MOST_TURN, context);
            context.errors.report_stray(pair.slots, pair.stray, context);
        }
    }

    pub fn run(&mut self, pass: ContactPass, records: &mut BodyRecords, context: &SolveContext) -> bool {
        self.solver.run(pass, records, ManifoldSource::Listed(&SharedSlice::new(&mut self.manifolds)), context)
    }

    /// Collides those pairs that are due, where their bodies are after `elapsed` substeps. They are looked at at the
    /// usual rate of substeps, whatever the multiplier, and more often on a tight curve, in a whip, or in a second try.
    pub fn refresh(
        &mut self,
        (records, attitudes): (&mut BodyRecords, &Attitudes),
        problem: &SolverInput,
        context: &SolveContext,
        elapsed: u32,
    ) {
        if self.pairs.is_empty() || elapsed < self.next {
            return;
        }
        let turning = touched(&self.pairs, &self.touched).fold(0.0, |most, (_, pair)| pair.turning.at_least(most));
        let spin = if context.multiplier > 1 { records.greatest_jointed_spin() } else { 0.0 };
        let longest = (CachedManifold::MOST_TURN / turning).at_most(STALEST_TURN / spin);
        let ahead = ((longest / context.h) as u32).clamp(1, context.longest_unseen).min(context.substeps - elapsed);
        let (time, horizon) = (elapsed as f32 * context.h, ahead as f32 * context.h);
        self.next = elapsed + ahead;
        let moment = Moment { records, attitudes, problem, context, time, horizon };
        self.find_due(&moment);
        if self.due.is_empty() && elapsed > 0 || elapsed == context.substeps {
            return;
        }

        let is_warm = !context.is_direct;
        if is_warm {
            self.run(ContactPass::Withdraw, records, context);
        }
        self.run(ContactPass::Store, records, context);
        let moment = Moment { records, attitudes, problem, context, time, horizon };
        self.collide(&moment);
        self.modify(&moment);
        self.smooth_seams(&moment);

        self.edges.clear();
        for (_, pair) in touched(&self.pairs, &self.touched) {
            let (ends, own) = (pair.slots.map(End::at), pair.manifolds.clone());
            let edge = |index: usize| GroupContact {
                contact: index as u32,
                ends,
                manifold: 0,
                points: self.manifolds[index].count(),
            };
            self.edges.extend(own.map(edge).filter(|edge| edge.points > 0));
        }
        self.solver.arrange(&self.edges, records.states.len(), context.workers, |_| 0);
        self.solver.prepare(records, ManifoldSource::Listed(&SharedSlice::new(&mut self.manifolds)), context, is_warm);
    }

    /// It also notes the pairs that have strayed too far.
    fn find_due(&mut self, moment: &Moment) {
        self.due.clear();
        with_lanes!(moment.context.tuning.backend, F => for first in (0..self.pairs.len()).step_by(WORD) {
            let mut due = 0;
            for (place, pairs) in self.pairs[first..].chunks_mut(LANES).take(WORD / LANES).enumerate() {
                let (bits, strays) = survey::<F>(pairs, moment);
                due |= u64::from(bits) << (place * LANES);
                for lane in set_bits(strays.is_gt(F::one()).bits()) {
                    let stray = strays.store().0[lane];
                    (pairs[lane].stray, self.stray) = (pairs[lane].stray.at_least(stray), self.stray.at_least(stray));
                }
            }
            extend_by_bits(&mut self.due, due, |place| (first + place) as u32);
        });
    }

    fn collide(&mut self, moment: &Moment) {
        let (Self { pairs, touched, due, manifolds, spent, batches, found, .. }, workers) =
            (self, moment.context.workers);
        // Few results wait at a time, so they stay in the cache.
        for wave in due.chunks(CHUNK * if workers.threads() == 1 { 1 } else { 4 * workers.threads() }) {
            let chunks = workers.for_each_selection(pairs, wave, CHUNK, found, |own, pairs, found| {
                batches.lend(|batch| batch.collide(own, pairs, manifolds, moment, found));
            });
            for (found, own) in chunks.iter_mut().zip(wave.chunks(CHUNK)) {
                let mut new = &found.manifolds[..];
                for (&pair, &count) in own.iter().zip(&found.counts) {
                    let range = &mut pairs[pair as usize].manifolds;
                    if count > 0 {
                        touched.insert(pair);
                    }
                    let start = if count <= range.len() { range.start } else { manifolds.len() };
                    manifolds.resize(manifolds.len().max(start + count), CachedManifold::default());
                    *range = start..start + count;
                    manifolds[range.clone()].copy_from_slice(new.split_off(..count).unwrap_or_default());
                }
                spent.append(&mut found.spent);
            }
        }
    }

    fn modify(&mut self, moment: &Moment) {
        let SolverInput { modifier: Some(modifier), bodies, colliders, .. } = *moment.problem else { return };
        for pair in self.due.iter().map(|&pair| &self.pairs[pair as usize]).filter(|pair| pair.fast.is_modified) {
            let (center, known) =
                (moment.movers(pair)[0].segment.center, if moment.time > 0.0 { 0 } else { pair.present });
            for manifold in
                self.manifolds[pair.manifolds.clone()].iter_mut().skip(known).filter(|manifold| manifold.count() > 0)
            {
                modify(modifier, manifold, pair.fast.colliders, center, (bodies, colliders));
            }
        }
    }

    /// As `contact::seam` does at the start of the step.
    fn smooth_seams(&mut self, moment: &Moment) {
        self.scenery_pairs.clear();
        for (index, pair) in
            touched(&self.pairs, &self.touched).filter(|(_, pair)| pair.present > 0 && moment.time > 0.0)
        {
            self.scenery_pairs.extend(pair.fast.standing.map(|side| (pair.fast.colliders[usize::from(side)], index)));
        }
        self.scenery_pairs.sort_unstable();
        let (scale, backend) = (moment.context.tuning.length_scale, moment.context.tuning.backend);
        let is_fresh = |&(_, pair): &(u32, usize)| self.pairs[pair].time == moment.time;
        for scenery_pairs in
            self.scenery_pairs.chunk_by(|a, b| a.0 == b.0).filter(|all| all.len() > 1 && all.iter().any(is_fresh))
        {
            self.crossing.clear();
            for &(_, index) in scenery_pairs {
                let (pair, side) = (&self.pairs[index], usize::from(self.pairs[index].fast.standing.unwrap_or(0)));
                let movers = moment.movers(pair);
                let center = movers[side].segment.center.relative_to(movers[side].pose().position);
                let rest = scale * movers.iter().map(|mover| mover.collider.def.rest_offset).sum::<f32>();
                self.crossing.add(
                    index as u32,
                    side,
                    &self.manifolds[pair.manifolds.clone()][..pair.present],
                    center,
                    rest,
                );
            }
            self.crossing.judge(backend, |index, side| {
                let movers = moment.movers(&self.pairs[index as usize]);
                collide::pair_of([&movers[side], &movers[1 - side]], scale)
            });
            for (index, manifold, normal) in self.crossing.changes() {
                let face = &mut self.manifolds[self.pairs[index as usize].manifolds.start + manifold].face;
                match normal {
                    Some(normal) => face.normal = normal,
                    None => face.count = 0.0,
                }
            }
        }
    }

    /// Gives the contacts their last manifolds.
    pub fn hand_back(&mut self, attitudes: &Attitudes, results: &SolverOutput, context: &SolveContext) {
        // The sort by pair keeps the order of time, without the buffer that a stable one would need.
        self.scenery_pairs.clear();
        self.scenery_pairs.extend(self.spent.iter().enumerate().map(|(place, spent)| (spent.0 as u32, place)));
        self.scenery_pairs.sort_unstable();
        let mut later = &self.scenery_pairs[..];
        for (index, pair) in touched(&self.pairs, &self.touched) {
            let spent;
            (spent, later) = later.split_at(later.iter().take_while(|spent| spent.0 as usize == index).count());
            if !context.errors.accepts(pair.slots) {
                continue;
            }
            let own = &self.manifolds[pair.manifolds.clone()];
            if pair.may_have_sunk(own) {
                lock(results.sunken).push(pair.fast.contact);
            }
            let shift = attitudes.of(pair.slots[0]).shift;
            let live = own.iter().filter(|manifold| manifold.count() > 0).copied();
            let all =
                live.chain(spent.iter().map(|&(_, place)| self.spent[place].1.shifted(-shift))).take(u16::MAX.into());
            // SAFETY: a pair is in one group.
            let (contact, header) = unsafe { results.pair(pair.fast.contact) };
            results.pool.refit(&mut contact.manifolds, all.clone().count());
            contact.manifolds.extend(all);
            contact.manifolds.iter_mut().for_each(|manifold| manifold.surface.turning = pair.turning);
            contact.cache = pair.fast.cache;
            header.points = contact.manifolds.iter().map(CachedManifold::count).max().unwrap_or(0);
            (header.manifolds, header.expiry) = (contact.manifolds.len() as u16, ContactHeader::EXPIRED);
        }
    }

    /// The slots of each pair.
    pub fn slots(&self) -> impl Iterator<Item = [u32; 2]> {
        self.pairs.iter().map(|pair| pair.slots)
    }
}
