//! Keeps fast bodies from passing through things where the solver's tracked pairs have not.
//!
//! That is so for a projectile that nothing holds, for a body whose course changed within the step, and for a pair
//! that was *breached*. After the solver, each is swept along the way that it moved. Impacts are resolved in order
//! of time, and a body spends the rest of the step on its new course, where it may hit again. When that turns a large
//! body, the small ones around it are swept again in another round.

mod backstop;
mod breach;
mod broad_phase;
mod queue;
mod resolve;
mod response;
mod search;
mod swept_bodies;

pub(crate) use backstop::backstop;

use crate::base::math::{Pose, Vec3};
use crate::base::memory::footprint;
use crate::base::parallel::{Workers, first_n};
use crate::base::sift::{WORD, bits_where, places_of};
use crate::base::simd::Real;
use crate::collision::broad::BroadPhase;
use crate::dynamics::island::Islands;
use crate::dynamics::solver::{FastBody, OutcomeRecords, Tuning};
use crate::state::body::{Bodies, BodyType};
use crate::state::collider::Colliders;
use crate::state::contact::{ContactModifier, Contacts, Rules};
use crate::state::event::Impact;
use crate::state::joint::Joints;
use queue::{HitQueue, JudgedHit};
use resolve::Remedy;
use response::Responses;
use search::{SweepHit, SweepSearch};
use swept_bodies::SweptBodies;

/// In the last, large bodies are not pushed, so that nothing is left unchecked.
const ROUNDS: u32 = 4;
/// Bodies in one task: those that are swept, and those that are only tried against the tree of statics.
const CHUNK: usize = 16;
const CANDIDATE_CHUNK: usize = 256;
/// One search costs as much as looking at this many bodies.
const LOOKS_IN_A_SEARCH: usize = 16;

/// The world just after the solver has moved its bodies.
pub(crate) struct SweepInput<'a> {
    pub bodies: &'a Bodies,
    pub colliders: &'a Colliders,
    pub contacts: &'a Contacts,
    pub joints: &'a Joints,
    pub broad: &'a BroadPhase,
    pub rules: &'a Rules,
    pub modifier: Option<&'a ContactModifier>,
    pub islands: &'a Islands,
    pub outcomes: &'a [OutcomeRecords],
    /// By rising index: the tracked pairs that may have sunk to a collider's middle.
    pub sunken: &'a [u32],
    pub tuning: &'a Tuning,
    pub length_scale: f32,
    /// Whether any body is kinematic or swept against all.
    pub has_moving_targets: bool,
}

/// Where impacts have left a body at the end of the step.
pub(crate) struct Deflection {
    pub body: u32,
    /// Of its centre of mass.
    pub pose: Pose,
    pub velocity: [Vec3; 2],
}

#[derive(Default)]
pub(crate) struct Sweeper {
    /// The impacts of the pairs that give events.
    pub impacts: Vec<Impact>,
    /// The pairs in which something passed into or through a trigger.
    pub crossings: Vec<[u32; 2]>,
    pub deflections: Vec<Deflection>,
    /// The fast bodies, each with whether it needs a sweep, and how many do not.
    candidates: Vec<(u32, bool)>,
    in_the_clear: usize,
    /// A bit for each sunken pair that the solver has let through.
    breached: Vec<u64>,
    swept_bodies: SweptBodies,
    /// The swept bodies to sweep in this round, and what each chunk of them hits first.
    due: Vec<usize>,
    first_hits: Vec<Vec<SweepHit>>,
    /// For each chunk of the swept bodies, the smaller ones that they may meet.
    in_the_way: Vec<Vec<u32>>,
    queue: HitQueue,
    /// The hits that are queued after those that are foregone.
    doubtful: Vec<JudgedHit>,
    /// The swept bodies that one hit has changed.
    changed: Vec<usize>,
    responses: Responses,
}

footprint! {
    Sweeper {
        impacts, crossings, deflections, candidates, breached, swept_bodies, due, queue, doubtful, changed, responses
    } each { first_hits, in_the_way }
}

impl Sweeper {
    /// How many bodies the last step swept.
    pub fn sweeps(&self) -> usize {
        self.swept_bodies.items.len() + self.in_the_clear
    }

    pub fn run(&mut self, input: &SweepInput, fast: &[FastBody], workers: &Workers) {
        self.begin(input, fast, workers);
        for round in 1..=ROUNDS {
            self.choose_due(input, round, workers);
            if self.due.is_empty() {
                break;
            }
            self.find_first_hits(input, round == 1, workers);
            self.resolve_in_order(input, round == ROUNDS);
        }
        self.finish(input);
    }

    fn begin(&mut self, input: &SweepInput, fast: &[FastBody], workers: &Workers) {
        self.impacts.clear();
        self.crossings.clear();
        self.swept_bodies.clear(input.bodies.summaries.len());

        // Where only statics can be met, a body that passes none needs no sweep.
        let meets_only_statics = !input.has_moving_targets && input.colliders.triggers == 0;
        self.candidates.clear();
        let is_due = |&FastBody { body, was_foreseen, is_projectile }: &FastBody| {
            // A projectile's pairs are those of its first course alone, so any push may have taken it to others.
            !was_foreseen
                || input.islands.left_to_sweep.contains(body)
                || is_projectile && input.islands.is_constrained(body)
        };
        let awake = fast.iter().filter(|fast| input.bodies.awake.contains(fast.body));
        self.candidates.extend(awake.clone().filter(|fast| is_due(fast)).map(|fast| (fast.body, true)));
        if meets_only_statics {
            workers.for_each_chunk(&mut self.candidates, CANDIDATE_CHUNK, |_, chunk| {
                chunk.iter_mut().for_each(|(body, needs_sweep)| *needs_sweep = input.passes_a_static(*body));
            });
        }
        let breached = workers.for_each_part(&mut self.breached, input.sunken.len().div_ceil(WORD), |word, bits| {
            *bits = bits_where(input.sunken[word * WORD..].iter().take(WORD), |&pair| input.is_breached(pair));
        });
        let breached =
            input.sunken.chunks(WORD).zip(breached).flat_map(|(pairs, bits)| places_of(*bits).map(|it| pairs[it]));
        let breaching = breached.flat_map(|pair| input.contacts.headers[pair as usize].bodies);
        self.candidates.extend(breaching.map(|body| (body, input.bodies.is_dynamic(body))));
        for &(body, _) in self.candidates.iter().filter(|candidate| candidate.1) {
            let index = self.swept_bodies.of(body, input);
            self.swept_bodies.items[index].must_sweep_smaller = true;
        }
        self.due.clear();
        self.due.extend(0..self.swept_bodies.items.len());
        for fast in awake.clone().filter(|_| input.colliders.triggers > 0) {
            self.swept_bodies.of(fast.body, input);
        }
        self.in_the_clear = awake.filter(|fast| self.swept_bodies.find(fast.body).is_none()).count();
        if !(meets_only_statics || self.swept_bodies.items.is_empty()) {
            self.swept_bodies.index(input);
        }
    }

    /// In the first round some bodies are due from the start. In each, so are the small bodies in the way of a large
    /// one.
    fn choose_due(&mut self, input: &SweepInput, round: u32, workers: &Workers) {
        if round > 1 {
            self.due.clear();
        }
        self.due.iter().for_each(|&swept| self.swept_bodies.items[swept].round = round);
        if !input.has_moving_targets || self.swept_bodies.items.is_empty() {
            return;
        }
        let (smallest, swept_bodies) = (self.smallest_in_the_way(input), &self.swept_bodies);
        let search = SweepSearch { input, swept_bodies };
        let chunks = first_n(&mut self.in_the_way, swept_bodies.items.len().div_ceil(CHUNK));
        workers.for_each_mut(chunks, |chunk, smaller| {
            for swept in swept_bodies.items[chunk * CHUNK..].iter().take(CHUNK).filter(|it| it.must_sweep_smaller) {
                let large = &input.bodies[swept.body];
                if large.def.body_type == BodyType::Kinematic || large.extent.reach > 2.0 * smallest {
                    smaller.extend(search.smaller_in_the_way(swept));
                }
            }
        });
        self.swept_bodies.items.iter_mut().for_each(|swept| swept.must_sweep_smaller = false);
        for body in chunks.iter_mut().flat_map(|smaller| smaller.drain(..)) {
            let small = self.swept_bodies.of(body, input);
            if core::mem::replace(&mut self.swept_bodies.items[small].round, round) != round {
                self.due.push(small);
            }
        }
    }

    /// No body that a swept body could meet has less reach than this. It spares a swarm of like bodies the search.
    fn smallest_in_the_way(&self, input: &SweepInput) -> f32 {
        if input.bodies.dynamic.iter().nth(LOOKS_IN_A_SEARCH * self.swept_bodies.colliders).is_some() {
            return 0.0;
        }
        input.bodies.dynamic.iter().fold(f32::INFINITY, |least, body| input.bodies[body].extent.reach.at_most(least))
    }

    fn find_first_hits(&mut self, input: &SweepInput, is_first_round: bool, workers: &Workers) {
        let knows_loners = is_first_round && self.swept_bodies.is_indexed;
        if knows_loners {
            self.swept_bodies.find_loners(input);
        }
        let search = SweepSearch { input, swept_bodies: &self.swept_bodies };
        let chunks = first_n(&mut self.first_hits, self.due.len().div_ceil(CHUNK));
        workers.for_each_mut(chunks, |chunk, hits| {
            for &swept in self.due[chunk * CHUNK..].iter().take(CHUNK) {
                hits.extend(search.next_hit(swept, knows_loners && self.swept_bodies.items[swept].is_alone));
            }
        });
        self.queue.clear();
        for judged in chunks.iter_mut().flat_map(|hits| hits.drain(..)).map(|hit| JudgedHit::of(hit, input)) {
            if input.is_foregone(&judged) { self.queue.push(judged) } else { self.doubtful.push(judged) }
        }
        self.responses.prepare(&self.queue.hits, &self.swept_bodies, input, workers);
        self.doubtful.drain(..).for_each(|judged| self.queue.push(judged));
    }

    fn resolve_in_order(&mut self, input: &SweepInput, is_last_round: bool) {
        while let Some(place) = self.queue.pop() {
            let JudgedHit { hit, flags } = self.queue.hits[place];
            if hit.version != self.swept_bodies.items[hit.swept].version {
                continue;
            }
            let target_version = self.swept_bodies.version_of(input.colliders[hit.colliders[1]].body);
            let holds = hit.target_version.is_none_or(|version| version == target_version);
            self.changed.clear();
            match holds.then(|| self.remedy(&hit, flags, input)) {
                Some(Remedy::Deflect) => {
                    let pushed = self.resolve(place, input, is_last_round);
                    self.changed.extend(pushed);
                }
                Some(Remedy::Wait) => self.wait(&hit, input),
                Some(Remedy::Ride) => {
                    let rider = self.ride(&hit, input);
                    self.changed.push(rider);
                    self.swept_bodies.waive(hit.colliders);
                    self.swept_bodies.waive([hit.colliders[1], hit.colliders[0]]);
                }
                Some(Remedy::Leave) => self.swept_bodies.waive(hit.colliders),
                None => {}
            }
            if !self.changed.contains(&hit.swept) {
                self.changed.insert(0, hit.swept);
            }
            for &swept in &self.changed {
                let next = SweepSearch { input, swept_bodies: &self.swept_bodies }.next_hit(swept, false);
                next.into_iter().for_each(|hit| self.queue.push(JudgedHit::of(hit, input)));
            }
        }
    }

    fn finish(&mut self, input: &SweepInput) {
        self.deflections.clear();
        for (index, swept) in self.swept_bodies.items.iter().enumerate() {
            if input.colliders.triggers > 0 {
                SweepSearch { input, swept_bodies: &self.swept_bodies }.find_crossings(index, &mut self.crossings);
            }
            if swept.version > 0 {
                let pose = swept.segment.at(input.tuning.dt).pose();
                let velocity = [swept.velocity, swept.spin_at(pose.rotation, &input.bodies[swept.body])];
                self.deflections.push(Deflection { body: swept.body, pose, velocity });
            }
        }
    }
}
