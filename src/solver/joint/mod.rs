//! Joint constraints, eight joints to a bundle.
//!
//! A joint acts on the relative motion of its bodies at one point: six numbers, three linear and three angular. The pin
//! holds the linear three at once. Each row holds one direction among the six. Elimination makes every row blind to the
//! pin and to the locks before it, so one pass solves a lone joint exactly, and a drive sees the mass that it must move.
//!
//! A bundle has every row that any of its lanes has. One of ball joints has none, and costs only the pin.

mod attitude;
mod finish;
mod measure;
mod prepare;
mod row;
mod solve;

use super::Results;
use super::color::Coloring;
use super::contact::Pass;
use super::integrate::Integrator;
use super::records::{BodyRecords, Motion, SharedRecords, Slots};
use super::workspace::Stage;
use crate::body::Bodies;
use crate::island::{End, JointEdge};
use crate::joint::{Gauge, Joint, JointLink, Pattern};
use crate::math::{Quat, Sym3, Vec3};
use crate::parallel::{SharedSlice, first_n};
use crate::simd::{F8, LANES, Lanes, with_lanes};
use attitude::Attitudes;
use core::ops::Range;
use core::sync::atomic::{AtomicBool, Ordering::Relaxed};
use row::Row;

/// Bundles in one task: a few microseconds of work.
const CHUNK: usize = 32;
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

/// The fields are in the order in which passes need them, so that a ball joint reads few cache lines.
#[derive(Clone, Default)]
#[repr(C)]
struct Bundle {
    slots: [Slots; 2],
    rows: Range<u32>,
    pattern: Pattern,
    /// Whether any body's inverse mass differs by direction, so that `inverse_masses` must be read in full.
    is_hindered: bool,
    lanes: u8,
    /// From each centre of mass to the point at which the joint acts.
    arms: [Vec3<F8>; 2],
    inverse_mass: [F8; 2],
    inverse_inertia: [Sym3<F8>; 2],
    /// Zero in a lane without a pin.
    pin_mass: Sym3<F8>,
    /// In this substep.
    pin_impulse: Vec3<F8>,
    /// From the first anchor to the second, less `hidden`.
    gap: Vec3<F8>,
    /// What each body is owed before the next substep; see [`Bundle::follow`].
    owed_spin: [Vec3<F8>; 2],
    /// From each centre of mass to its anchor, when the step began.
    first_arms: [Vec3<F8>; 2],
    /// Between the centres of mass when the step began, less `hidden`.
    first_offset: Vec3<F8>,
    /// 1 in a lane with a pin.
    pinned: F8,
    /// Over the substeps so far.
    total: Motion<F8>,
    /// The part of the pin's gap that its spring is not shown, since no load explains it. Pushing out deals with it.
    hidden: Vec3<F8>,
    /// The relative displacement at which pushing out leaves the pin.
    goal: Vec3<F8>,
    joints: [u32; LANES],
    owed_impulse: Vec3<F8>,
    first_frames: [Quat<F8>; 2],
    twist: F8,
    /// 1 in a lane that counts turns.
    counts_turns: F8,
    gauge: Gauge<F8>,
    inverse_masses: [Sym3<F8>; 2],
}

impl Bundle {
    /// The second body's motion over the first's.
    #[inline(always)]
    fn relative<F: Lanes>(&self, [a, b]: &[Motion<F>; 2]) -> Motion<F> {
        let first = a.linear + a.angular.cross(self.arms[0].load());
        Motion { linear: b.linear + b.angular.cross(self.arms[1].load()) - first, angular: b.angular - a.angular }
    }

    #[inline(always)]
    fn linear_change<F: Lanes>(&self, side: usize, impulse: Vec3<F>) -> Vec3<F> {
        if self.is_hindered {
            self.inverse_masses[side].load() * impulse
        } else {
            impulse * self.inverse_mass[side].load()
        }
    }

    /// What one body gains from an impulse at the joint.
    #[inline(always)]
    fn change<F: Lanes>(&self, side: usize, impulse: Motion<F>) -> Motion<F> {
        let torque = self.arms[side].load().cross(impulse.linear) + impulse.angular;
        Motion { linear: self.linear_change(side, impulse.linear), angular: self.inverse_inertia[side].load() * torque }
    }

    /// Gives the second body an impulse, and the first its opposite.
    #[inline(always)]
    fn apply<F: Lanes>(&self, [a, b]: [Motion<F>; 2], impulse: Motion<F>) -> [Motion<F>; 2] {
        [a - self.change(0, impulse), b + self.change(1, impulse)]
    }

    /// The relative motion that an impulse gives.
    #[inline(always)]
    fn response<F: Lanes>(&self, impulse: Motion<F>) -> Motion<F> {
        let first = self.change(0, impulse);
        self.relative(&[Motion { linear: -first.linear, angular: -first.angular }, self.change(1, impulse)])
    }

    /// The sum of the pin's impulse and those of `rows`.
    #[inline(always)]
    fn impulse<F: Lanes>(&self, rows: &[Row]) -> Motion<F> {
        let mut sum = linear(self.pin_impulse.load());
        for row in rows {
            row.add_to(&mut sum, row.impulse.load());
        }
        sum
    }

    /// The stored joint of a lane that is in use.
    #[inline(always)]
    #[allow(clippy::mut_from_ref)]
    fn joint<'a>(&self, lane: usize, results: &'a Results) -> (&'a mut JointLink, &'a mut Joint) {
        let index = self.joints[lane] as usize;
        // SAFETY: a joint is in one lane of one bundle of one group.
        unsafe { (&mut *results.joint_links.pointer(index), &mut *results.joints.pointer(index)) }
    }
}

#[inline(always)]
fn linear<F: Lanes>(linear: Vec3<F>) -> Motion<F> {
    Motion { linear, angular: Vec3::zero() }
}

#[derive(Default)]
pub(super) struct JointSolver {
    coloring: Coloring,
    bundles: Vec<Bundle>,
    rows: Vec<Row>,
    attitudes: Attitudes,
}

impl JointSolver {
    /// Gives each joint a lane, and each bundle its rows.
    pub fn arrange(&mut self, edges: &[JointEdge], bodies: usize, mut slot_of: impl FnMut(End) -> u32) {
        if edges.is_empty() && self.is_idle() {
            return;
        }
        self.coloring.paint(bodies, edges.iter().map(|edge| (edge.ends, edge.pattern.family())));
        self.attitudes.clear();
        let (bundles, mut row_count) = (first_n(&mut self.bundles, self.coloring.bundles().len()), 0);
        for (bundle, members) in bundles.iter_mut().zip(self.coloring.bundles()) {
            (bundle.slots, bundle.pattern, bundle.lanes) = ([[0; LANES]; 2], Pattern(0), members.len() as u8);
            for (lane, &member) in members.iter().enumerate() {
                let edge = &edges[member as usize];
                for side in 0..2 {
                    bundle.slots[side][lane] = slot_of(edge.ends[side]);
                    self.attitudes.watch(bundle.slots[side][lane]);
                }
                bundle.joints[lane] = edge.joint;
                bundle.pattern.0 |= edge.pattern.0;
            }
            bundle.rows = row_count..row_count + bundle.pattern.len() as u32;
            row_count = bundle.rows.end;
        }
        first_n(&mut self.rows, row_count as usize);
    }

    fn is_idle(&self) -> bool {
        self.coloring.colors().is_empty()
    }

    /// Runs `job` on chunks of bundles: colour by colour if it writes to bodies, and otherwise all at once.
    fn for_each(&mut self, records: &mut BodyRecords, stage: &Stage, writes: bool, job: &(dyn Fn(Chunk) + Sync)) {
        let (colors, attitudes) = (self.coloring.colors(), &self.attitudes);
        let (bundles, rows) = (SharedSlice::new(&mut self.bundles), SharedSlice::new(&mut self.rows));
        // SAFETY: slots come from the integrator, which sized the records, and writers run one colour at a time.
        let bodies = unsafe { records.share() };
        stage.for_each_run(colors, CHUNK, writes, |range| {
            // SAFETY: chunks do not overlap, and neither do their bundles' rows.
            let (bundles, rows) = unsafe {
                let bundles = bundles.range(range);
                let span = bundles[0].rows.start as usize..bundles[bundles.len() - 1].rows.end as usize;
                (bundles, rows.range(span))
            };
            job(Chunk { bundles, rows, bodies: &bodies, attitudes });
        });
    }

    /// Takes in where the integrator has put the bodies.
    pub fn follow(&mut self, integrator: &Integrator, records: &mut BodyRecords, stage: &Stage, is_start: bool) {
        if !self.is_idle() {
            // SAFETY: only the integrator's own slots are used, and only read.
            self.attitudes.update(integrator, &unsafe { records.share() }, stage, is_start);
        }
    }

    pub fn prepare(&mut self, bodies: &Bodies, results: &Results, records: &mut BodyRecords, stage: &Stage) {
        self.for_each(records, stage, false, &|mut chunk| {
            with_lanes!(stage.tuning.backend, F => while let Some((bundle, rows)) = chunk.next() {
                bundle.prepare::<F>(rows, &chunk, bodies, results, stage);
            });
        });
    }

    pub fn run(&mut self, pass: Pass, records: &mut BodyRecords, stage: &Stage) {
        macro_rules! each {
            ($method:ident) => {
                self.for_each(records, stage, true, &|mut chunk| {
                    with_lanes!(stage.tuning.backend, F => while let Some((bundle, rows)) = chunk.next() {
                        bundle.$method::<F>(rows, &chunk, stage);
                    });
                })
            };
        }
        match pass {
            Pass::WarmStart => each!(warm_start),
            Pass::Spring => each!(spring),
            Pass::Relax => each!(relax),
            Pass::PushOut => each!(push_out),
            Pass::Bounce => each!(hold),
        }
    }

    /// Writes forces back to the joints. Returns whether any needs pushing into place.
    pub fn store(&mut self, results: &Results, records: &mut BodyRecords, stage: &Stage) -> bool {
        let is_displaced = AtomicBool::new(false);
        self.for_each(records, stage, false, &|mut chunk| {
            let mut any = false;
            with_lanes!(stage.tuning.backend, F => while let Some((bundle, rows)) = chunk.next() {
                any |= bundle.store::<F>(rows, chunk.bodies, results, stage);
            });
            if any {
                is_displaced.store(true, Relaxed);
            }
        });
        is_displaced.into_inner()
    }

    pub fn bytes(&self) -> usize {
        self.bundles.capacity() * size_of::<Bundle>() + self.rows.capacity() * size_of::<Row>() + self.attitudes.bytes()
    }
}

/// Some bundles with their rows.
struct Chunk<'a> {
    bundles: &'a mut [Bundle],
    rows: &'a mut [Row],
    bodies: &'a SharedRecords<'a>,
    attitudes: &'a Attitudes,
}

impl<'a> Chunk<'a> {
    #[inline(always)]
    fn next(&mut self) -> Option<(&'a mut Bundle, &'a mut [Row])> {
        let bundle = self.bundles.split_off_first_mut()?;
        let rows = self.rows.split_off_mut(..bundle.rows.len())?;
        Some((bundle, rows))
    }
}
