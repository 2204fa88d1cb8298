//! Contact constraints, eight patches to a bundle.
//!
//! A patch has a row for each point, and one friction constraint for sliding, twisting and rolling at its centre.
//! Arms and normals are fixed once it is prepared, and a row's gap follows from the bodies' displacements to first order.

mod block;
mod bounce;
mod bundle;
mod friction;
mod lines;
mod patches;
mod prepare;
mod push;
mod solve;
mod store;

pub(super) use patches::Patches;

use super::annex::Annex;
use super::color::{Coloring, Half};
use super::inverse_mass::{InverseMasses, Matrices};
use super::records::{BodyRecords, SharedRecords, Slots};
use super::run::{Finding, Run, for_each_run};
use super::workspace::Stage;
use crate::island::{Edge, End};
use crate::parallel::first_n;
use crate::simd::{LANES, with_lanes};
use Access::{Reads, Writes, WritesIn};
use bounce::Bounce;
use bundle::{Bundle, Row};
use core::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// Each is a method of [`Bundle`], which says what it does.
#[derive(Clone, Copy)]
pub(super) enum Pass {
    WarmStart,
    Withdraw,
    Adopt,
    Spring(Half),
    Relax(Half),
    Follow,
    Foresee,
    Strike,
    Review,
    Sustain,
    Collide,
    Assess,
    Store,
    PushOut,
    StoreSeparations,
}

/// What a pass over a bundle can reach.
struct Scope<'a> {
    bodies: &'a SharedRecords<'a>,
    patches: Patches<'a>,
    stage: &'a Stage<'a>,
    /// From when the bundles were prepared to the middle of the last substep that was begun.
    time: f32,
}

impl Scope<'_> {
    /// Whether a lane's results are to be written. Listed patches are copies, and always are.
    #[inline(always)]
    fn keeps(&self, slots: &[Slots; 2], lane: usize) -> bool {
        self.patches.are_listed() || self.stage.errors.accepts([slots[0][lane], slots[1][lane]])
    }
}

/// Runs a method on every bundle, and returns whether any found something.
macro_rules! each {
    ($solver:expr, $with:expr, $access:expr, $method:ident $(, $prefetch:ident)?) => {
        $solver.for_each($with, $access, &|mut run, scope| {
            let mut is_found = false;
            with_lanes!(scope.stage.tuning.backend, F => while let Some((bundle, rows)) = run.next() {
                $(scope.patches.$prefetch(run.bundles);)?
                is_found |= bundle.$method::<F>(rows, scope).is_found();
            });
            is_found
        })
    };
}

/// What a pass does with the bodies.
#[derive(PartialEq)]
enum Access {
    Reads,
    Writes,
    WritesIn(Half),
}

#[derive(Default)]
pub(super) struct ContactSolver {
    pub coloring: Coloring,
    bundles: Vec<Bundle>,
    rows: Vec<Row>,
    uneven_masses: Vec<Matrices>,
    bounces: Vec<Bounce>,
    /// Whether any patch has restitution.
    pub is_bouncy: bool,
    has_bounces_attached: bool,
    /// How many substeps have begun since it was prepared.
    substeps: u32,
}

type With<'a> = (&'a mut BodyRecords, Patches<'a>, &'a Stage<'a>);

impl ContactSolver {
    /// Gives each edge a lane, and each bundle its rows. No edge has a slot past `slots`.
    pub fn arrange(&mut self, edges: &[Edge], slots: usize, mut slot_of: impl FnMut(End) -> u32) {
        if edges.is_empty() && self.is_empty() {
            return;
        }
        self.coloring.paint(slots, edges.iter().map(|edge| (edge.ends, edge.points - 1)));
        let (bundles, mut row_count) = (first_n(&mut self.bundles, self.coloring.bundles().len()), 0);
        for (bundle, members) in bundles.iter_mut().zip(self.coloring.bundles()) {
            bundle.slots = [[0; LANES]; 2];
            for (lane, &member) in members.iter().enumerate() {
                let edge = &edges[member as usize];
                (bundle.slots[0][lane], bundle.slots[1][lane]) = (slot_of(edge.ends[0]), slot_of(edge.ends[1]));
                (bundle.contacts[lane], bundle.patches[lane]) = (edge.contact, edge.patch);
            }
            bundle.lanes = members.len() as u8;
            // A colour is sorted by point count, so the last lane has the most.
            bundle.rows = row_count..row_count + u32::from(edges[members[members.len() - 1] as usize].points);
            row_count = bundle.rows.end;
        }
        first_n(&mut self.rows, row_count as usize);
    }

    pub fn is_empty(&self) -> bool {
        self.coloring.colors().is_empty()
    }

    pub fn prepare(&mut self, records: &mut BodyRecords, patches: Patches, stage: &Stage) {
        let masses = self.bundles[..self.coloring.bundles().len()].iter_mut().map(|bundle| &mut bundle.inverse_masses);
        // SAFETY: the list is theirs alone.
        unsafe { InverseMasses::make_room(masses, &mut self.uneven_masses, records) };
        (self.substeps, self.has_bounces_attached) = (0, false);
        self.is_bouncy = each!(self, (records, patches, stage), Reads, prepare, prefetch);
        if self.is_bouncy {
            self.attach_bounces();
            each!(self, (records, patches, stage), Reads, prepare_bounce);
        }
    }

    fn attach_bounces(&mut self) {
        if !core::mem::replace(&mut self.has_bounces_attached, true) {
            let annexes = self.bundles[..self.coloring.bundles().len()].iter_mut().map(|bundle| &mut bundle.bounce);
            // SAFETY: the list is theirs alone, and they are attached again after each arrangement.
            unsafe { Annex::attach(annexes, &mut self.bounces) };
        }
    }

    pub fn begin_substep(&mut self) {
        self.substeps += 1;
    }

    /// Returns whether the pass found what it looks for.
    pub fn run(&mut self, pass: Pass, records: &mut BodyRecords, patches: Patches, stage: &Stage) -> bool {
        let with = (records, patches, stage);
        match pass {
            _ if self.is_empty() => false,
            Pass::Foresee | Pass::Strike if !self.is_bouncy => false,
            Pass::WarmStart => each!(self, with, Writes, warm_start),
            Pass::Withdraw => each!(self, with, Writes, withdraw),
            Pass::Adopt => each!(self, with, Writes, adopt),
            Pass::Spring(half) => each!(self, with, WritesIn(half), spring),
            Pass::Relax(half) => each!(self, with, WritesIn(half), relax),
            Pass::Follow => each!(self, with, Reads, follow_and_tally),
            Pass::Foresee => each!(self, with, Reads, foresee),
            Pass::Strike => each!(self, with, Writes, strike),
            Pass::Review => {
                self.attach_bounces();
                each!(self, with, Reads, review)
            }
            Pass::Sustain => each!(self, with, Writes, sustain),
            Pass::Collide => each!(self, with, Writes, collide),
            Pass::Assess => each!(self, with, Reads, assess),
            Pass::Store => each!(self, with, Reads, store, prefetch),
            Pass::PushOut => each!(self, with, Writes, push_out),
            Pass::StoreSeparations => each!(self, with, Reads, store_separations, prefetch),
        }
    }

    fn for_each(
        &mut self,
        (records, patches, stage): With,
        access: Access,
        job: &(dyn Fn(Run<Bundle>, &Scope) -> bool + Sync),
    ) -> bool {
        // SAFETY: slots come from the integrator, which sized the records, and writers run one colour at a time.
        let bodies = &unsafe { records.share() };
        let scope = Scope { bodies, patches, stage, time: self.time(stage) };
        let (all, is_found) = ((&mut self.bundles[..], &mut self.rows[..]), AtomicBool::new(false));
        let colors = if let WritesIn(half) = access { self.coloring.colors_in(half) } else { self.coloring.colors() };
        for_each_run(all, colors, stage, access != Reads, |run| {
            if job(run, &scope) {
                is_found.store(true, Relaxed);
            }
        });
        is_found.into_inner()
    }

    fn time(&self, stage: &Stage) -> f32 {
        (self.substeps as f32 - 0.5) * stage.h
    }

    pub fn bytes(&self) -> usize {
        let annexes = size_of_val(&*self.uneven_masses) + size_of_val(&*self.bounces);
        self.bundles.capacity() * size_of::<Bundle>() + self.rows.capacity() * size_of::<Row>() + annexes
    }
}
