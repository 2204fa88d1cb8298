//! Joint constraints, eight joints to a bundle.
//!
//! A joint acts on the relative motion of its bodies at one point: six numbers, three linear and three angular. The
//! point constraint holds the linear three at once. Each row holds one direction among the six. Elimination makes every
//! row blind to the point constraint and to the locks before it, so one pass solves a lone joint exactly, and a drive
//! sees the mass that it must move.
//!
//! A bundle has every row that any of its lanes has. One of ball joints has none, and costs only the point constraint.
//!
//! With the arms r₁ and r₂ to the anchors, and [r]× the matrix of a cross product:
//!
//! ```text
//! point constraint    C = x₂ + r₂ - x₁ - r₁
//!                     J = [-1, [r₁]×, 1, -[r₂]×]
//!                     K = M₁⁻¹ + M₂⁻¹ - [r₁]× I₁⁻¹ [r₁]× - [r₂]× I₂⁻¹ [r₂]×
//! linear row along d  J = [-d, -r₁ × d, d, r₂ × d], with r₁ taken to the second anchor
//! angular row about d J = [0, -d, 0, d]
//! ```
//!
//! `state::joint::measure` gives each row's C and d. A row's mass is 1 / (J M⁻¹ Jᵀ - k K⁻¹ kᵀ), where K covers the
//! point constraint and the earlier locks, and k couples the row to them. A lock holds C = 0 and a limit C ≥ 0, as
//! springs; see `solver::softness`. Drives are derived in `row`.

mod bundle;
mod direct_rows;
mod drive;
mod finish;
mod measure;
mod prepare;
mod row;
mod solve;

pub(super) use drive::spring_laws;

use super::SolverOutput;
use super::attitude::Attitudes;
use super::color::Coloring;
use super::context::SolveContext;
use super::records::{BodyRecords, Quantity, SharedRecords};
use super::run::{Finding, Run, fill_bundles, for_each_run};
use super::softness::Softness;
use crate::base::memory::footprint;
use crate::base::parallel::{Workers, first_n};
use crate::base::simd::{Real, prefetch_bytes, prefetch_whole, with_lanes};
use crate::dynamics::island::{End, GroupJoint};
use crate::dynamics::tolerances::{JOINT_DAMPING_RATIO, JOINT_STIFFENING};
use crate::state::body::{Bodies, Body};
use crate::state::joint::{Pattern, body_at};
use bundle::{JointBundle, linear};
use core::mem::offset_of;
use core::sync::atomic::{AtomicBool, Ordering::Relaxed};
use row::JointRow;

/// The spring that a lock or a hard limit is. Its impulse is `share * (old impulse - mass * (speed + rate * gap))`.
#[inline(always)]
pub(super) fn joint_softness(context: &SolveContext) -> Softness {
    Softness::new(JOINT_STIFFENING * context.stiffness, JOINT_DAMPING_RATIO, context.h)
}

/// Each is a method of [`JointBundle`], which says what it does.
#[derive(Clone, Copy)]
pub(super) enum JointPass {
    Prepare,
    Spring,
    Relax,
    Follow,
    Hold,
    Assess,
    Store,
    PushOut,
}

/// What a pass over a bundle can reach.
struct JointScope<'a> {
    bodies: &'a SharedRecords<'a>,
    attitudes: &'a Attitudes,
    stored: StoredJoints<'a>,
    context: &'a SolveContext<'a>,
}

impl JointScope<'_> {
    /// Asks for the part of the next bundle that the springs have not just read.
    #[inline(always)]
    fn prefetch_start(&self, run: &Run<JointBundle>) {
        if let Some(next) = run.bundles.first() {
            prefetch_bytes(&next.first_arms, offset_of!(JointBundle, hidden) - offset_of!(JointBundle, first_arms));
        }
    }

    #[inline(always)]
    fn prefetch_joints(&self, run: &Run<JointBundle>) {
        for &joint in run.bundles.first().map_or(&[][..], JointBundle::indices) {
            self.stored.1.joints.prefetch(joint as usize);
        }
    }

    /// And their bodies, and the bundle after theirs.
    #[inline(always)]
    fn prefetch_ends(&self, run: &Run<JointBundle>) {
        self.prefetch_joints(run);
        prefetch_whole(run.bundles.as_ptr().wrapping_add(1));
        for &joint in run.bundles.first().map_or(&[][..], JointBundle::indices) {
            // SAFETY: the run has this joint to itself, and this pass writes no header.
            let ends = unsafe { self.stored.1.joint_headers.read(joint as usize) }.bodies;
            ends.into_iter().filter_map(|body| body_at(self.stored.0, body)).for_each(Body::prefetch_frame);
        }
    }
}

/// The world's bodies and joints.
pub(super) type StoredJoints<'a> = (&'a Bodies, &'a SolverOutput<'a>);

#[derive(Default)]
pub(super) struct JointSolver {
    coloring: Coloring,
    bundles: Vec<JointBundle>,
    rows: Vec<JointRow>,
}

footprint!(JointSolver { coloring, rows } each { bundles });

impl JointSolver {
    /// Gives each joint a lane, and each bundle its rows.
    pub fn arrange(&mut self, edges: &[GroupJoint], bodies: usize, workers: &Workers, slot_of: impl FnMut(End) -> u32) {
        if edges.is_empty() && self.is_empty() {
            return;
        }
        self.coloring.paint(bodies, edges.iter().map(|edge| (edge.ends, edge.pattern.family())));
        let ends = (|edge: u32| edges[edge as usize].ends, slot_of);
        let rows = fill_bundles((&mut self.bundles, &self.coloring), workers, ends, |bundle, members| {
            (bundle.lanes, bundle.pattern, bundle.is_breakable) = (members.len() as u8, Pattern(0), false);
            for (lane, edge) in members.iter().map(|&member| &edges[member as usize]).enumerate() {
                bundle.joints[lane] = edge.joint;
                bundle.pattern.0 |= edge.pattern.0;
                bundle.is_breakable |= edge.is_breakable;
            }
            bundle.pattern.len() as u32
        });
        first_n(&mut self.rows, rows);
    }

    /// Gives the bundles the parts that this step needs.
    fn make_room(&mut self, records: &BodyRecords) {
        let bundles = &mut self.bundles[..self.coloring.bundles().len()];
        if bundles.last().is_some_and(|last| last.rows.end > 0) {
            bundles.iter_mut().for_each(|bundle| bundle.frames.allocate());
        }
        if bundles.iter().any(|bundle| bundle.is_breakable) {
            bundles.iter_mut().for_each(|bundle| bundle.strength.allocate());
        }
        if records.has_anisotropic {
            bundles.iter_mut().for_each(|bundle| bundle.inverse_masses.allocate_matrices());
        }
    }

    pub fn is_empty(&self) -> bool {
        self.coloring.colors().is_empty()
    }

    /// The fastest that any joint's rows turn, in rad/s. A ball joint's do not with a spin about its arm.
    pub fn greatest_turning(&self, records: &BodyRecords) -> f32 {
        let mut most = 0.0;
        for bundle in &self.bundles[..self.coloring.bundles().len()] {
            for (slots, arms) in bundle.slots.iter().zip(&bundle.arms) {
                for lane in 0..bundle.lanes.into() {
                    let spin = records.read(slots[lane], Quantity::Velocity).angular;
                    let seen = if bundle.rows.is_empty() { spin.cross(arms.lane(lane).normalized()) } else { spin };
                    most = seen.length_squared().at_least(most);
                }
            }
        }
        most.sqrt()
    }

    /// Returns whether the pass found what it looks for.
    pub fn run(
        &mut self,
        pass: JointPass,
        (records, attitudes): (&mut BodyRecords, &Attitudes),
        stored: StoredJoints,
        context: &SolveContext,
    ) -> bool {
        if self.is_empty() {
            return false;
        }
        if let JointPass::Prepare = pass {
            self.make_room(records);
        }
        // SAFETY: slots come from the integrator, which sized the records, and writers run one colour at a time.
        let scope = JointScope { bodies: &unsafe { records.share() }, attitudes, stored, context };
        macro_rules! each {
            ($writes:expr, $method:ident $(, $prefetch:ident)?) => {
                self.for_each(context, $writes, &|mut run| {
                    let mut is_found = false;
                    with_lanes!(context.tuning.backend, F => while let Some((bundle, rows)) = run.next() {
                        $(scope.$prefetch(&run);)?
                        is_found |= bundle.$method::<F>(rows, &scope).is_found();
                    });
                    is_found
                })
            };
        }
        match pass {
            JointPass::Prepare => each!(!context.is_direct, prepare, prefetch_ends),
            JointPass::Spring => each!(true, spring),
            JointPass::Relax => each!(true, relax, prefetch_start),
            JointPass::Follow => each!(false, follow_and_tally),
            JointPass::Hold => each!(true, hold),
            JointPass::Assess => each!(false, assess),
            JointPass::Store => each!(false, store, prefetch_joints),
            JointPass::PushOut => each!(true, push_out),
        }
    }

    fn for_each(
        &mut self,
        context: &SolveContext,
        writes: bool,
        job: &(dyn Fn(Run<JointBundle>) -> bool + Sync),
    ) -> bool {
        let is_found = AtomicBool::new(false);
        for_each_run((&mut self.bundles, &mut self.rows), self.coloring.colors(), context, writes, |run| {
            if job(run) {
                is_found.store(true, Relaxed);
            }
        });
        is_found.into_inner()
    }
}
