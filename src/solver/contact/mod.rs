//! Contact constraints, eight patches to a bundle.
//!
//! A patch has a row for each point, and one friction constraint for sliding, twisting and rolling at its centre.
//! Arms and normals are fixed for the step, and a row's gap follows from the bodies' displacements to first order.

mod finish;
mod prepare;
mod solve;

use super::Results;
use super::color::Coloring;
use super::inverse_mass::{InverseMasses, Matrices};
use super::records::{BodyRecords, Motion, SharedRecords, Slots};
use super::run::{HasRows, Run, for_each_run};
use super::workspace::Stage;
use crate::contact::{Contact, Patch};
use crate::island::{Edge, End};
use crate::math::{Sym3, Vec3};
use crate::parallel::first_n;
use crate::simd::{F8, LANES, Lanes, prefetch, with_lanes};
use core::ops::Range;
use core::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// Far above critical, so that overlap closes slowly and stacks do not ring.
const DAMPING_RATIO: f32 = 10.0;

#[derive(Clone, Copy)]
pub(super) enum Pass {
    /// Gives the impulses that the last step ended with.
    WarmStart,
    /// Solves the rows as damped springs.
    Spring,
    /// Solves the rows as rigid, which takes back the speed that the springs gave, and solves friction.
    Relax,
    /// Moves overlapping bodies apart, leaving their velocities alone.
    PushOut,
    Bounce,
}

/// Which of the last two passes a group needs.
pub(super) struct Unfinished {
    pub overlaps: bool,
    pub bounces: bool,
}

/// One point of each of a bundle's patches.
#[derive(Clone, Default)]
#[repr(C)]
struct Row {
    /// Each body's anchor crossed with the normal.
    arms: [Vec3<F8>; 2],
    /// Zero in a lane without this point, which makes the row do nothing there.
    mass: F8,
    /// In this substep.
    impulse: F8,
    /// As of the last move, and with `hidden` added.
    gap: F8,
    /// `gap` at the start of the step.
    start: F8,
    /// From the patch's centre.
    lever: F8,
    /// Over the substeps so far.
    total: F8,
    /// Depth that the spring is not shown, since no load explains it: pushing out deals with it instead.
    hidden: F8,
    /// The speed along the normal at the start of the step.
    arrival: F8,
}

#[derive(Clone, Default)]
#[repr(C)]
struct Friction {
    tangents: [Vec3<F8>; 2],
    /// From each body's centre of mass to the patch's centre.
    anchors: [Vec3<F8>; 2],
    coefficient: F8,
    /// The 2×2 mass matrix: first, second and mixed terms.
    mass: [F8; 3],
    target: [F8; 2],
    impulse: [F8; 2],
    total: [F8; 2],
    twist_mass: F8,
    twist: F8,
}

/// The fields are in the order in which passes need them, so that each reads few cache lines.
#[derive(Default)]
#[repr(C)]
struct Bundle {
    slots: [Slots; 2],
    rows: Range<u32>,
    rolls: bool,
    bounces: bool,
    lanes: u8,
    patches: [u16; LANES],
    normal: Vec3<F8>,
    /// The relative speed along the normal that a unit impulse gives through the centres of mass.
    linear_response: F8,
    target_speed: F8,
    max_impulse: F8,
    /// 1 where both bodies are dynamic, and 2 where one cannot be pushed and the spring can be stiffer.
    stiffening: F8,
    inverse_masses: InverseMasses,
    inverse_inertia: [Sym3<F8>; 2],
    friction: Friction,
    rolling_arm: F8,
    rolling: Vec3<F8>,
    restitution: F8,
    /// The acceleration with which gravity closes the gap.
    fall: F8,
    contacts: [u32; LANES],
}

impl HasRows for Bundle {
    type Row = Row;
    const CHUNK: usize = 24;

    #[inline(always)]
    fn rows(&self) -> &Range<u32> {
        &self.rows
    }
}

impl Bundle {
    /// Gives the second body an impulse, and the first its opposite.
    #[inline(always)]
    fn push<F: Lanes>(&self, [a, b]: &mut [Motion<F>; 2], impulse: Vec3<F>) {
        a.linear -= self.inverse_masses.change(0, impulse);
        b.linear += self.inverse_masses.change(1, impulse);
    }

    /// Gives the first body the opposite of one angular impulse, and the second another.
    #[inline(always)]
    fn turn<F: Lanes>(&self, [a, b]: &mut [Motion<F>; 2], on_first: Vec3<F>, on_second: Vec3<F>) {
        a.angular -= self.inverse_inertia[0].load() * on_first;
        b.angular += self.inverse_inertia[1].load() * on_second;
    }

    /// The depth of a spring for each unit of impulse in a substep, times the row's mass.
    #[inline(always)]
    fn give<F: Lanes>(&self, stage: &Stage) -> F {
        let stiffening = self.stiffening.load::<F>();
        F::splat(1.0 / (stage.h * stage.stiffness * stage.stiffness)) / (stiffening * stiffening)
    }

    /// The patches of its lanes. Spare lanes have none.
    #[inline(always)]
    #[allow(clippy::mut_from_ref)]
    fn patch<'a>(&self, lane: usize, results: &'a Results) -> &'a mut Patch {
        // SAFETY: a patch is in one lane of one bundle of one group, and the contact whose list holds it is only read.
        unsafe {
            &mut *contact(results, self.contacts[lane]).patches.as_ptr().cast_mut().add(self.patches[lane].into())
        }
    }
}

#[inline(always)]
fn contact<'a>(results: &'a Results, index: u32) -> &'a Contact {
    // SAFETY: edges name live contacts, and the solver writes only to their patches, which lie elsewhere.
    unsafe { &*results.contacts.pointer(index as usize) }
}

impl Row {
    /// What the bodies' turning adds to the row's speed, or to its gap.
    #[inline(always)]
    fn turning<F: Lanes>(&self, [a, b]: &[Motion<F>; 2]) -> F {
        self.arms[1].load().dot(b.angular) - self.arms[0].load().dot(a.angular)
    }
}

#[derive(Default)]
pub(super) struct ContactSolver {
    bundles: Vec<Bundle>,
    rows: Vec<Row>,
    uneven_masses: Vec<Matrices>,
    colors: Vec<Range<usize>>,
}

impl ContactSolver {
    /// Gives each edge a lane, and each bundle its rows.
    pub fn arrange(&mut self, edges: &[Edge], coloring: &Coloring, mut slot_of: impl FnMut(End) -> u32) {
        let mut row_count = 0;
        for (bundle, members) in first_n(&mut self.bundles, coloring.bundles().len()).iter_mut().zip(coloring.bundles())
        {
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
        self.colors.clear();
        self.colors.extend_from_slice(coloring.colors());
    }

    fn for_each(&mut self, records: &mut BodyRecords, stage: &Stage, writes: bool, job: &Job) {
        // SAFETY: slots come from the integrator, which sized the records, and writers run one colour at a time.
        let bodies = unsafe { records.share() };
        for_each_run((&mut self.bundles, &mut self.rows), &self.colors, stage, writes, |run| job(run, &bodies));
    }

    pub fn prepare(&mut self, results: &Results, records: &mut BodyRecords, stage: &Stage) {
        let bundles = &mut self.bundles[..self.colors.last().map_or(0, |color| color.end)];
        let masses = bundles.iter_mut().map(|bundle| &mut bundle.inverse_masses);
        // SAFETY: the list is theirs alone.
        unsafe { InverseMasses::make_room(masses, &mut self.uneven_masses, records) };
        self.for_each(records, stage, false, &|mut run, bodies| {
            with_lanes!(stage.tuning.backend, F => while let Some((bundle, rows)) = run.next() {
                run.prefetch_patches(results);
                bundle.prepare::<F>(rows, bodies, results, stage);
            });
        });
    }

    pub fn run(&mut self, pass: Pass, records: &mut BodyRecords, stage: &Stage) {
        macro_rules! each {
            ($method:ident) => {
                self.for_each(records, stage, true, &|mut run, bodies| {
                    with_lanes!(stage.tuning.backend, F => while let Some((bundle, rows)) = run.next() {
                        bundle.$method::<F>(rows, bodies, stage);
                    });
                })
            };
        }
        match pass {
            Pass::WarmStart => each!(warm_start),
            Pass::Spring => each!(spring),
            Pass::Relax => each!(relax),
            Pass::PushOut => each!(push_out),
            Pass::Bounce => each!(bounce),
        }
    }

    /// Writes forces and separations back to the patches.
    pub fn store(&mut self, results: &Results, records: &mut BodyRecords, stage: &Stage) -> Unfinished {
        let (overlaps, bounces) = (AtomicBool::new(false), AtomicBool::new(false));
        self.for_each(records, stage, false, &|mut run, bodies| {
            let (mut any_overlap, mut any_bounce) = (false, false);
            with_lanes!(stage.tuning.backend, F => while let Some((bundle, rows)) = run.next() {
                run.prefetch_patches(results);
                any_overlap |= bundle.store::<F>(rows, bodies, results, stage);
                any_bounce |= bundle.bounces;
            });
            for (flag, _) in [(&overlaps, any_overlap), (&bounces, any_bounce)].into_iter().filter(|found| found.1) {
                flag.store(true, Relaxed);
            }
        });
        Unfinished { overlaps: overlaps.into_inner(), bounces: bounces.into_inner() }
    }

    pub fn bytes(&self) -> usize {
        self.bundles.capacity() * size_of::<Bundle>()
            + self.rows.capacity() * size_of::<Row>()
            + size_of_val(&*self.uneven_masses)
    }
}

type Job<'a> = dyn Fn(Run<Bundle>, &SharedRecords) + Sync + 'a;

impl Run<'_, Bundle> {
    /// Patches lie anywhere in memory. This asks for the next bundle's, and for the contacts of the one after.
    #[inline(always)]
    fn prefetch_patches(&self, results: &Results) {
        if let Some(later) = self.bundles.get(1) {
            later.contacts.iter().for_each(|&index| prefetch(results.contacts.pointer(0).wrapping_add(index as usize)));
        }
        let Some(next) = self.bundles.first() else { return };
        for lane in 0..usize::from(next.lanes) {
            contact(results, next.contacts[lane])
                .prefetch_patch(next.patches[lane].into(), Patch::FIRST_POINT + next.rows.len());
        }
    }
}
