//! Joint constraints, eight joints to a bundle.
//!
//! A joint acts on the relative motion of its bodies at one point: six numbers, three linear and three angular. The pin
//! holds the linear three at once. Each row holds one direction among the six. Elimination makes every row blind to the
//! pin and to the locks before it, so one pass solves a lone joint exactly, and a drive sees the mass that it must move.
//!
//! A bundle has every row that any of its lanes has. One of ball joints has none, and costs only the pin.

mod bundle;
mod finish;
mod lines;
mod measure;
mod prepare;
mod row;
mod solve;

use super::Results;
use super::annex::Annex;
use super::attitude::Attitudes;
use super::color::Coloring;
use super::inverse_mass::{InverseMasses, Matrices};
use super::records::{BodyRecords, SharedRecords};
use super::run::{Finding, Run, for_each_run};
use super::workspace::Stage;
use crate::body::Bodies;
use crate::island::{End, JointEdge};
use crate::joint::Pattern;
use crate::parallel::first_n;
use crate::simd::{LANES, with_lanes};
use bundle::{Bundle, Frames, Strength, linear};
use core::sync::atomic::{AtomicBool, Ordering::Relaxed};
use row::Row;

/// A joint's spring is this much faster than a contact's: a quarter of a cycle in each substep.
const STIFFENING: f32 = 2.0;
const DAMPING_RATIO: f32 = 2.0;

/// The spring that a lock or a hard limit is. Backward Euler gives it the impulse
/// `share * (old impulse - mass * (speed + rate * gap))`, as it does a contact.
#[derive(Clone, Copy)]
pub(super) struct Softness {
    pub rate: f32,
    share: f32,
    /// The gap for each unit of speed that its impulse gives.
    give: f32,
}

impl Softness {
    #[inline(always)]
    pub fn of(stage: &Stage) -> Self {
        let (omega, h) = (STIFFENING * stage.stiffness, stage.h);
        let damping = 2.0 * DAMPING_RATIO + h * omega;
        Self {
            rate: omega / damping,
            share: h * omega * damping / (1.0 + h * omega * damping),
            give: 1.0 / (h * omega * omega),
        }
    }
}

/// Each is a method of [`Bundle`], which says what it does.
#[derive(Clone, Copy)]
pub(super) enum Pass {
    Prepare,
    WarmStart,
    Spring,
    Relax,
    Follow,
    Hold,
    Assess,
    Store,
    PushOut,
}

/// What a pass over a bundle can reach.
struct Scope<'a> {
    bodies: &'a SharedRecords<'a>,
    attitudes: &'a Attitudes,
    stored: Stored<'a>,
    stage: &'a Stage<'a>,
}

/// The world's bodies and joints.
pub(super) type Stored<'a> = (&'a Bodies, &'a Results<'a>);

#[derive(Default)]
pub(super) struct JointSolver {
    coloring: Coloring,
    bundles: Vec<Bundle>,
    rows: Vec<Row>,
    frames: Vec<Frames>,
    strengths: Vec<Strength>,
    uneven_masses: Vec<Matrices>,
}

impl JointSolver {
    /// Gives each joint a lane, and each bundle its rows.
    pub fn arrange(&mut self, edges: &[JointEdge], bodies: usize, mut slot_of: impl FnMut(End) -> u32) {
        if edges.is_empty() && self.is_empty() {
            return;
        }
        self.coloring.paint(bodies, edges.iter().map(|edge| (edge.ends, edge.pattern.family())));
        let (bundles, mut row_count) = (first_n(&mut self.bundles, self.coloring.bundles().len()), 0);
        for (bundle, members) in bundles.iter_mut().zip(self.coloring.bundles()) {
            (bundle.slots, bundle.pattern) = ([[0; LANES]; 2], Pattern(0));
            (bundle.lanes, bundle.is_breakable) = (members.len() as u8, false);
            for (lane, &member) in members.iter().enumerate() {
                let edge = &edges[member as usize];
                (bundle.slots[0][lane], bundle.slots[1][lane]) = (slot_of(edge.ends[0]), slot_of(edge.ends[1]));
                bundle.joints[lane] = edge.joint;
                bundle.pattern.0 |= edge.pattern.0;
                bundle.is_breakable |= edge.is_breakable;
            }
            bundle.rows = row_count..row_count + bundle.pattern.len() as u32;
            row_count = bundle.rows.end;
        }
        first_n(&mut self.rows, row_count as usize);
    }

    /// Gives the bundles those of their annexes that this step needs.
    fn make_room(&mut self, records: &BodyRecords) {
        let bundles = &mut self.bundles[..self.coloring.bundles().len()];
        // SAFETY: the lists are theirs alone. Only a bundle with rows uses its frames, and a breakable one its strength.
        unsafe {
            if bundles.last().is_some_and(|last| last.rows.end > 0) {
                Annex::attach(bundles.iter_mut().map(|bundle| &mut bundle.frames), &mut self.frames);
            }
            if bundles.iter().any(|bundle| bundle.is_breakable) {
                Annex::attach(bundles.iter_mut().map(|bundle| &mut bundle.strength), &mut self.strengths);
            }
            let masses = bundles.iter_mut().map(|bundle| &mut bundle.inverse_masses);
            InverseMasses::make_room(masses, &mut self.uneven_masses, records);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.coloring.colors().is_empty()
    }

    /// Returns whether the pass found what it looks for.
    pub fn run(
        &mut self,
        pass: Pass,
        (records, attitudes): (&mut BodyRecords, &Attitudes),
        stored: Stored,
        stage: &Stage,
    ) -> bool {
        if self.is_empty() {
            return false;
        }
        if let Pass::Prepare = pass {
            self.make_room(records);
        }
        // SAFETY: slots come from the integrator, which sized the records, and writers run one colour at a time.
        let scope = Scope { bodies: &unsafe { records.share() }, attitudes, stored, stage };
        macro_rules! each {
            ($writes:literal, $method:ident) => {
                self.for_each(stage, $writes, &|mut run| {
                    let mut is_found = false;
                    with_lanes!(stage.tuning.backend, F => while let Some((bundle, rows)) = run.next() {
                        is_found |= bundle.$method::<F>(rows, &scope).is_found();
                    });
                    is_found
                })
            };
        }
        match pass {
            Pass::Prepare => each!(false, prepare),
            Pass::WarmStart => each!(true, warm_start),
            Pass::Spring => each!(true, spring),
            Pass::Relax => each!(true, relax),
            Pass::Follow => each!(false, follow_and_tally),
            Pass::Hold => each!(true, hold),
            Pass::Assess => each!(false, assess),
            Pass::Store => each!(false, store),
            Pass::PushOut => each!(true, push_out),
        }
    }

    fn for_each(&mut self, stage: &Stage, writes: bool, job: &(dyn Fn(Run<Bundle>) -> bool + Sync)) -> bool {
        let is_found = AtomicBool::new(false);
        for_each_run((&mut self.bundles, &mut self.rows), self.coloring.colors(), stage, writes, |run| {
            if job(run) {
                is_found.store(true, Relaxed);
            }
        });
        is_found.into_inner()
    }

    pub fn bytes(&self) -> usize {
        let annexes = size_of_val(&*self.frames) + size_of_val(&*self.strengths) + size_of_val(&*self.uneven_masses);
        self.bundles.capacity() * size_of::<Bundle>() + self.rows.capacity() * size_of::<Row>() + annexes
    }
}
