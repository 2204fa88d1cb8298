//! Contact constraints, eight manifolds to a bundle.
//!
//! A manifold has a row for each point, and one friction constraint for sliding, twisting and rolling at its centre.
//! Arms and normals are fixed once it is prepared, and a row's gap follows from the bodies' displacements to first
//! order.
//!
//! For a point at the arms r₁ and r₂, with the normal n and the separation s when it was prepared:
//!
//! ```text
//! C   = s + n·(Δx₂ - Δx₁) + (r₂ × n)·Δθ₂ - (r₁ × n)·Δθ₁ ≥ 0
//! J   = [-n, -r₁ × n, n, r₂ × n]
//! Kᵢⱼ = Jᵢ M⁻¹ Jⱼᵀ = n·(M₁⁻¹ + M₂⁻¹) n + Σ (rᵢ × n)·I⁻¹ (rⱼ × n), summed over both bodies
//! ```
//!
//! Where C > 0 the point may just close its gap: J v ≥ -C / h. Elsewhere it is a spring; see `solver::softness`.

mod block;
mod bounce;
mod bundle;
mod direct_rows;
mod friction;
mod manifolds;
mod prepare;
mod push;
mod release;
mod solve;
mod store;

pub(super) use manifolds::ManifoldSource;
pub(super) use release::ReleasedManifold;

use super::color::{Coloring, Half};
use super::context::SolveContext;
use super::records::{BodyRecords, SharedRecords, Slots};
use super::run::{Finding, Run, fill_bundles, for_each_run};
use crate::base::memory::footprint;
use crate::base::parallel::{Workers, first_n};
use crate::base::simd::with_lanes;
use crate::dynamics::island::{End, GroupContact};
use crate::state::contact::MAX_POINTS;
use Access::{Reads, Writes, WritesIn};
use bundle::{ContactBundle, ContactRow};
use core::mem::offset_of;
use core::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// Each is a method of [`ContactBundle`], which says what it does.
#[derive(Clone, Copy)]
pub(super) enum ContactPass {
    Withdraw,
    Spring(Half),
    Relax(Half),
    Follow,
    Foresee,
    Reweigh,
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
struct ContactScope<'a> {
    bodies: &'a SharedRecords<'a>,
    manifolds: ManifoldSource<'a>,
    context: &'a SolveContext<'a>,
    /// From when the bundles were prepared to the middle of the last substep that was begun.
    time: f32,
    /// Whether the pass may write to the bodies.
    writes: bool,
}

impl ContactScope<'_> {
    /// Whether a lane's results are to be written. Listed manifolds are copies, and always are.
    #[inline(always)]
    fn keeps(&self, slots: &[Slots; 2], lane: usize) -> bool {
        self.manifolds.are_listed() || self.context.errors.accepts([slots[0][lane], slots[1][lane]])
    }

    #[inline(always)]
    fn prefetch_normals(&self, run: &Run<ContactBundle>) {
        run.prefetch(offset_of!(ContactBundle, friction), self.bodies);
    }

    /// And the normals.
    #[inline(always)]
    fn prefetch_friction(&self, run: &Run<ContactBundle>) {
        run.prefetch(offset_of!(ContactBundle, rolling_arm), self.bodies);
    }

    #[inline(always)]
    fn prefetch_manifolds(&self, run: &Run<ContactBundle>) {
        self.manifolds.prefetch(run.bundles);
    }
}

/// Runs a method on every bundle, and returns whether any found something.
///
/// One that is `unrolled` is compiled for each count of points, which keeps its arrays in registers.
macro_rules! each {
    ($solver:expr, $with:expr, $access:expr, unrolled $method:ident, $prefetch:ident) => {
        $solver.for_each($with, $access, &|mut run, scope| {
            with_lanes!(scope.context.tuning.backend, F => while let Some((bundle, rows)) = run.next() {
                scope.$prefetch(&run);
                match rows.len() {
                    1 => bundle.$method::<F>(&mut rows[..1], scope),
                    2 => bundle.$method::<F>(&mut rows[..2], scope),
                    3 => bundle.$method::<F>(&mut rows[..3], scope),
                    _ => bundle.$method::<F>(&mut rows[..MAX_POINTS], scope),
                }
            });
            false
        })
    };
    ($solver:expr, $with:expr, $access:expr, $method:ident $(, $prefetch:ident)?) => {
        $solver.for_each($with, $access, &|mut run, scope| {
            let mut is_found = false;
            with_lanes!(scope.context.tuning.backend, F => while let Some((bundle, rows)) = run.next() {
                $(scope.$prefetch(&run);)?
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
    bundles: Vec<ContactBundle>,
    rows: Vec<ContactRow>,
    /// Whether any manifold has restitution.
    pub is_bouncy: bool,
    /// How many substeps have begun since it was prepared.
    substeps: u32,
}

footprint!(ContactSolver { coloring, rows } each { bundles });

type With<'a> = (&'a mut BodyRecords, ManifoldSource<'a>, &'a SolveContext<'a>);

impl ContactSolver {
    /// Gives each edge a lane, and each bundle its rows. No edge has a slot past `slots`.
    pub fn arrange(
        &mut self,
        edges: &[GroupContact],
        slots: usize,
        workers: &Workers,
        slot_of: impl FnMut(End) -> u32,
    ) {
        if edges.is_empty() && self.is_empty() {
            return;
        }
        self.coloring.paint(slots, edges.iter().map(|edge| (edge.ends, edge.points - 1)));
        let ends = (|edge: u32| edges[edge as usize].ends, slot_of);
        let rows = fill_bundles((&mut self.bundles, &self.coloring), workers, ends, |bundle, members| {
            (bundle.lanes, bundle.is_grounded) = (members.len() as u8, true);
            for (lane, edge) in members.iter().map(|&member| &edges[member as usize]).enumerate() {
                (bundle.contacts[lane], bundle.manifolds[lane]) = (edge.contact, edge.manifold);
                bundle.is_grounded &= edge.ends[1] == End::FIXED;
            }
            // A colour is sorted by point count, so the last lane has the most.
            edges[members[members.len() - 1] as usize].points.into()
        });
        first_n(&mut self.rows, rows);
    }

    pub fn is_empty(&self) -> bool {
        self.coloring.colors().is_empty()
    }

    /// If it `is_warm`, the next substep starts from the manifolds' impulses.
    pub fn prepare(
        &mut self,
        records: &mut BodyRecords,
        manifolds: ManifoldSource,
        context: &SolveContext,
        is_warm: bool,
    ) {
        if records.has_anisotropic {
            self.bundles.iter_mut().for_each(|bundle| bundle.inverse_masses.allocate_matrices());
        }
        self.substeps = 0;
        self.is_bouncy = each!(
            self,
            (records, manifolds, context),
            if is_warm { Writes } else { Reads },
            prepare,
            prefetch_manifolds
        );
        if self.is_bouncy {
            self.allocate_bounces();
            each!(self, (records, manifolds, context), Reads, prepare_bounce);
        }
    }

    fn allocate_bounces(&mut self) {
        self.bundles[..self.coloring.bundles().len()].iter_mut().for_each(|bundle| bundle.bounce.allocate());
    }

    pub fn begin_substep(&mut self) {
        self.substeps += 1;
    }

    /// Returns whether the pass found what it looks for.
    pub fn run(
        &mut self,
        pass: ContactPass,
        records: &mut BodyRecords,
        manifolds: ManifoldSource,
        context: &SolveContext,
    ) -> bool {
        let with = (records, manifolds, context);
        match pass {
            _ if self.is_empty() => false,
            ContactPass::Foresee | ContactPass::Strike if !self.is_bouncy => false,
            ContactPass::Withdraw => each!(self, with, Writes, withdraw),
            ContactPass::Spring(half) => each!(self, with, WritesIn(half), unrolled spring, prefetch_normals),
            ContactPass::Relax(half) => each!(self, with, WritesIn(half), unrolled relax, prefetch_friction),
            ContactPass::Follow => each!(self, with, Reads, follow_and_tally),
            ContactPass::Foresee => each!(self, with, Reads, foresee),
            ContactPass::Reweigh => each!(self, with, Writes, reweigh),
            ContactPass::Strike => each!(self, with, Writes, strike),
            ContactPass::Review => {
                self.allocate_bounces();
                each!(self, with, Reads, review)
            }
            ContactPass::Sustain => each!(self, with, Writes, sustain),
            ContactPass::Collide => each!(self, with, Writes, collide),
            ContactPass::Assess => each!(self, with, Reads, assess),
            ContactPass::Store => each!(self, with, Reads, store, prefetch_manifolds),
            ContactPass::PushOut => each!(self, with, Writes, push_out),
            ContactPass::StoreSeparations => each!(self, with, Reads, store_separations, prefetch_manifolds),
        }
    }

    fn for_each(
        &mut self,
        (records, manifolds, context): With,
        access: Access,
        job: &(dyn Fn(Run<ContactBundle>, &ContactScope) -> bool + Sync),
    ) -> bool {
        // SAFETY: slots come from the integrator, which sized the records, and writers run one colour at a time.
        let bodies = &unsafe { records.share() };
        let scope = ContactScope { bodies, manifolds, context, time: self.time(context), writes: access != Reads };
        let (all, is_found) = ((&mut self.bundles[..], &mut self.rows[..]), AtomicBool::new(false));
        let colors = if let WritesIn(half) = access { self.coloring.colors_in(half) } else { self.coloring.colors() };
        for_each_run(all, colors, context, scope.writes, |run| {
            if job(run, &scope) {
                is_found.store(true, Relaxed);
            }
        });
        is_found.into_inner()
    }

    fn time(&self, context: &SolveContext) -> f32 {
        (self.substeps as f32 - 0.5) * context.h
    }
}
