//! How far each jointed body has moved and turned since the step began, and its inertia as it now lies.
//!
//! A contact can keep its arms for a whole step. A joint cannot: a taut chain would shake itself apart.

use crate::math::{Quat, Sym3, Vec3};
use crate::parallel::{SharedSlice, first_n};
use crate::simd::{F8, LANES, Lanes, with_lanes};
use crate::solver::integrate::Integrator;
use crate::solver::records::{Field, SharedRecords, Slots};
use crate::solver::workspace::Stage;

/// Bundles of bodies in one task.
const CHUNK: usize = 64;

pub(super) struct Attitude<F> {
    pub shift: Vec3<F>,
    pub turn: Quat<F>,
    pub inverse_inertia: Sym3<F>,
}

/// One body's [`Attitude`], in one cache line. The default is that of a body that does not move.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
struct Record([F8; 2]);

impl Default for Record {
    fn default() -> Self {
        Self([F8([0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0]), F8::ZERO])
    }
}

/// Eight bodies as they were when the step began.
#[derive(Clone, Default)]
struct Start {
    inverse_rotation: Quat<F8>,
    inverse_inertia: Sym3<F8>,
    has_joints: bool,
}

#[derive(Default)]
pub(super) struct Attitudes {
    /// By slot.
    records: Vec<Record>,
    starts: Vec<Start>,
    bundles: usize,
}

impl Attitudes {
    pub fn clear(&mut self) {
        self.starts[..self.bundles].iter_mut().for_each(|start| start.has_joints = false);
        self.bundles = 0;
    }

    /// Has the body in a slot followed, and returns the slot.
    #[inline(always)]
    pub fn watch(&mut self, slot: u32) -> u32 {
        if let Some(index) = (slot as usize).checked_sub(1) {
            self.bundles = self.bundles.max(index / LANES + 1);
            first_n(&mut self.starts, self.bundles)[index / LANES].has_joints = true;
        }
        slot
    }

    pub fn update(&mut self, integrator: &Integrator, bodies: &SharedRecords, stage: &Stage, is_start: bool) {
        let records = first_n(&mut self.records, 1 + self.bundles * LANES);
        let records = SharedSlice::new(records[1..].as_chunks_mut::<LANES>().0);
        stage.workers.for_each_chunk(&mut self.starts[..self.bundles], CHUNK, |first, starts| {
            // SAFETY: each bundle has slots of its own.
            let records = unsafe { records.range(first..first + starts.len()) };
            with_lanes!(stage.tuning.backend, F => for index in 0..starts.len() {
                let (start, bundle) = (&mut starts[index], first + index);
                if !start.has_joints {
                    continue;
                }
                let slots: Slots = core::array::from_fn(|lane| (1 + bundle * LANES + lane) as u32);
                let rotation = integrator.rotations(bundle).load::<F>();
                if is_start {
                    start.inverse_rotation = rotation.inverse().store();
                    start.inverse_inertia = bodies.responses::<F>(&slots).0.angular.store();
                }
                start.record(rotation, bodies.gather(&slots, Field::Displacement).linear, &mut records[index]);
            });
        });
    }

    #[inline(always)]
    pub fn gather<F: Lanes>(&self, slots: &Slots) -> Attitude<F> {
        let (mut places, mut inertias) = ([&F8::ZERO; LANES], [&F8::ZERO; LANES]);
        for lane in 0..LANES {
            let Record([place, inertia]) = &self.records[slots[lane] as usize];
            (places[lane], inertias[lane]) = (place, inertia);
        }
        let ([x, y, z, _, i, j, k, w], [xx, yy, zz, xy, xz, yz, ..]) = (F::gather(places), F::gather(inertias));
        Attitude {
            shift: Vec3::new(x, y, z),
            turn: Quat::new(i, j, k, w),
            inverse_inertia: Sym3 { xx, yy, zz, xy, xz, yz },
        }
    }

    pub fn bytes(&self) -> usize {
        self.records.capacity() * size_of::<Record>() + self.starts.capacity() * size_of::<Start>()
    }
}

impl Start {
    #[inline(always)]
    fn record<F: Lanes>(&self, rotation: Quat<F>, shift: Vec3<F>, records: &mut [Record; LANES]) {
        let (turn, first) = (rotation * self.inverse_rotation.load(), self.inverse_inertia.load::<F>());
        // Locked axes are the world's, and do not turn with the body.
        let Sym3 { xx, yy, zz, xy, xz, yz } =
            Sym3::select(first.diagonal().least().is_gt(F::zero()), first.transformed(turn.to_matrix()), first);
        let places = F::scatter([shift.x, shift.y, shift.z, shift.z, turn.x, turn.y, turn.z, turn.w]);
        let inertias = F::scatter([xx, yy, zz, xy, xz, yz, yz, yz]);
        for lane in 0..LANES {
            records[lane] = Record([places[lane], inertias[lane]]);
        }
    }
}
