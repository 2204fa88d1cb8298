//! Joint constraints, eight joints to a bundle.
//!
//! A joint acts on the relative motion of its bodies at one point: six numbers, three linear and three angular. The pin
//! holds the linear three at once. Each row holds one direction among the six. Elimination makes every row blind to the
//! pin and to the locks before it, so one pass solves a lone joint exactly, and a drive sees the mass that it must move.
//!
//! A bundle has every row that any of its lanes has. One of ball joints has none, and costs only the pin.

mod attitude;
mod bundle;
mod direct;
mod finish;
mod measure;
mod prepare;
mod row;
mod solve;

use super::Results;
use super::annex::Annex;
use super::color::Coloring;
use super::contact::Pass;
use super::integrate::Integrator;
use super::inverse_mass::{InverseMasses, Matrices};
use super::records::{BodyRecords, SharedRecords};
use super::run::{Run, for_each_run};
use super::workspace::Stage;
use crate::body::Bodies;
use crate::island::{End, JointEdge};
use crate::joint::Pattern;
use crate::parallel::first_n;
use crate::simd::{LANES, with_lanes};
use attitude::Attitudes;
use bundle::{Bundle, Frames, linear};
use core::sync::atomic::{AtomicBool, Ordering::Relaxed};
use direct::Direct;
use row::Row;

/// A joint's spring is this much faster than a contact's: a quarter of a cycle in each substep.
const STIFFENING: f32 = 2.0;
const DAMPING_RATIO: f32 = 2.0;

/// The spring that a lock or a hard limit is. Backward Euler gives it the impulse
/// `share * (old impulse - mass * (speed + rate * gap))`, as it does a contact.
#[derive(Clone, Copy)]
struct Softness {
    rate: f32,
    share: f32,
    /// The gap for each unit of speed that its impulse gives.
    give: f32,
}

impl Softness {
    #[inline(always)]
    fn of(stage: &Stage) -> Self {
        let (omega, h) = (STIFFENING * stage.stiffness, stage.h);
        let damping = 2.0 * DAMPING_RATIO + h * omega;
        Self {
            rate: omega / damping,
            share: h * omega * damping / (1.0 + h * omega * damping),
            give: 1.0 / (h * omega * omega),
        }
    }
}

/// Some of a group's joints, in bundles.
#[derive(Default)]
struct Batch {
    coloring: Coloring,
    bundles: Vec<Bundle>,
    rows: Vec<Row>,
    frames: Vec<Frames>,
    uneven_masses: Vec<Matrices>,
}

impl Batch {
    /// Gives each joint a lane, and each bundle its rows.
    fn arrange(&mut self, edges: &[JointEdge], bodies: usize, is_braced: bool, slot_of: &mut impl FnMut(End) -> u32) {
        if edges.is_empty() && self.is_empty() {
            return;
        }
        self.coloring.paint(bodies, edges.iter().map(|edge| (edge.ends, edge.pattern.family())));
        let (bundles, mut row_count) = (first_n(&mut self.bundles, self.coloring.bundles().len()), 0);
        for (bundle, members) in bundles.iter_mut().zip(self.coloring.bundles()) {
            (bundle.slots, bundle.pattern) = ([[0; LANES]; 2], Pattern(0));
            (bundle.lanes, bundle.is_braced) = (members.len() as u8, is_braced);
            for (lane, &member) in members.iter().enumerate() {
                let edge = &edges[member as usize];
                (bundle.slots[0][lane], bundle.slots[1][lane]) = (slot_of(edge.ends[0]), slot_of(edge.ends[1]));
                bundle.joints[lane] = edge.joint;
                bundle.pattern.0 |= edge.pattern.0;
            }
            bundle.rows = row_count..row_count + bundle.pattern.len() as u32;
            row_count = bundle.rows.end;
        }
        first_n(&mut self.rows, row_count as usize);
    }

    /// Gives the bundles those of their annexes that this step needs.
    fn make_room(&mut self, records: &BodyRecords) {
        let bundles = &mut self.bundles[..self.coloring.bundles().len()];
        // SAFETY: the lists are theirs alone, and only a bundle with rows uses its frames.
        unsafe {
            if bundles.last().is_some_and(|last| last.rows.end > 0) {
                Annex::attach(bundles.iter_mut().map(|bundle| &mut bundle.frames), &mut self.frames);
            }
            let masses = bundles.iter_mut().map(|bundle| &mut bundle.inverse_masses);
            InverseMasses::make_room(masses, &mut self.uneven_masses, records);
        }
    }

    fn is_empty(&self) -> bool {
        self.coloring.colors().is_empty()
    }

    fn for_each(
        &mut self,
        (records, attitudes): (&mut BodyRecords, &Attitudes),
        stage: &Stage,
        writes: bool,
        job: &(dyn Fn(Run<Bundle>, &Movers) + Sync),
    ) {
        // SAFETY: slots come from the integrator, which sized the records, and writers run one colour at a time.
        let movers = Movers { bodies: &unsafe { records.share() }, attitudes };
        for_each_run((&mut self.bundles, &mut self.rows), self.coloring.colors(), stage, writes, |run| {
            job(run, &movers)
        });
    }

    fn bytes(&self) -> usize {
        let annexes = size_of_val(&*self.frames) + size_of_val(&*self.uneven_masses);
        self.bundles.capacity() * size_of::<Bundle>() + self.rows.capacity() * size_of::<Row>() + annexes
    }
}

#[derive(Default)]
pub(super) struct JointSolver {
    attitudes: Attitudes,
    /// The joints that the passes solve, and those that `direct` does.
    plain: Batch,
    braced: Batch,
    direct: Direct,
    /// The edges of each, when there are both.
    parts: [Vec<JointEdge>; 2],
}

impl JointSolver {
    pub fn arrange(&mut self, edges: &[JointEdge], bodies: usize, mut slot_of: impl FnMut(End) -> u32) {
        let mut parts = [edges, &[]];
        if edges.iter().any(|edge| edge.is_burdened) {
            self.direct.split(edges, bodies, &mut self.parts);
            parts = [&self.parts[0], &self.parts[1]];
        }
        self.attitudes.clear();
        let mut slot_of = |end: End| self.attitudes.watch(slot_of(end));
        self.plain.arrange(parts[0], bodies, false, &mut slot_of);
        self.braced.arrange(parts[1], bodies, true, &mut slot_of);
    }

    /// Takes in where the integrator has put the bodies.
    pub fn follow(&mut self, integrator: &Integrator, records: &mut BodyRecords, stage: &Stage, is_start: bool) {
        if !(self.plain.is_empty() && self.braced.is_empty()) {
            // SAFETY: only the integrator's own slots are used, and only read.
            self.attitudes.update(integrator, &unsafe { records.share() }, stage, is_start);
        }
    }

    pub fn prepare(&mut self, bodies: &Bodies, results: &Results, records: &mut BodyRecords, stage: &Stage) {
        for batch in [&mut self.plain, &mut self.braced] {
            batch.make_room(records);
            batch.for_each((records, &self.attitudes), stage, false, &|mut run, movers| {
                with_lanes!(stage.tuning.backend, F => while let Some((bundle, rows)) = run.next() {
                    bundle.prepare::<F>(rows, movers, bodies, results, stage);
                });
            });
        }
        if !self.braced.is_empty() {
            let Batch { coloring, bundles, rows, .. } = &self.braced;
            self.direct.prepare(&bundles[..coloring.bundles().len()], rows, stage);
        }
    }

    pub fn run(&mut self, pass: Pass, records: &mut BodyRecords, stage: &Stage) {
        let Self { attitudes, plain, braced, direct, .. } = self;
        macro_rules! each {
            ($method:ident in $($batch:ident),+) => {
                for batch in [$(&mut *$batch),+] {
                    batch.for_each((records, attitudes), stage, true, &|mut run, movers| {
                        with_lanes!(stage.tuning.backend, F => while let Some((bundle, rows)) = run.next() {
                            bundle.$method::<F>(rows, movers, stage);
                        });
                    })
                }
            };
        }
        match pass {
            Pass::WarmStart => each!(warm_start in plain),
            Pass::Spring => each!(spring in plain),
            Pass::Relax => each!(relax in plain, braced),
            Pass::PushOut => each!(push_out in plain),
            Pass::Bounce => each!(hold in plain, braced),
        }
        match pass {
            _ if braced.is_empty() => {}
            Pass::Spring => direct.solve(&mut braced.bundles, &mut braced.rows, records, false, stage),
            Pass::Relax => {
                direct.follow(&braced.bundles, &braced.rows);
                direct.solve(&mut braced.bundles, &mut braced.rows, records, true, stage);
                each!(tally in braced);
            }
            Pass::PushOut => direct.push_out(&braced.bundles, &braced.rows, records, stage),
            _ => {}
        }
    }

    /// Writes forces back to the joints. Returns whether any needs pushing into place.
    pub fn store(&mut self, results: &Results, records: &mut BodyRecords, stage: &Stage) -> bool {
        let is_displaced = AtomicBool::new(false);
        for batch in [&mut self.plain, &mut self.braced] {
            batch.for_each((records, &self.attitudes), stage, false, &|mut run, movers| {
                let mut any = false;
                with_lanes!(stage.tuning.backend, F => while let Some((bundle, rows)) = run.next() {
                    any |= bundle.store::<F>(rows, movers.bodies, results, stage);
                });
                if any {
                    is_displaced.store(true, Relaxed);
                }
            });
        }
        is_displaced.into_inner()
    }

    pub fn bytes(&self) -> usize {
        self.plain.bytes() + self.braced.bytes() + self.direct.bytes() + self.attitudes.bytes()
    }
}

/// The bodies, as joints reach them.
struct Movers<'a> {
    bodies: &'a SharedRecords<'a>,
    attitudes: &'a Attitudes,
}
