//! How far each body has moved and turned since the step began, and its inertia as it now lies.
//!
//! A slow contact can keep its arms for a whole step. A joint cannot, or a taut chain would shake itself apart; nor can
//! a fast contact. Only their bodies are followed.

use super::context::SolveContext;
use super::integrate::Integrator;
use super::records::{BodyRecords, MassRecord, Quantity, Slots, read_bundle};
use crate::base::math::{Quat, Sym3, Vec3};
use crate::base::memory::footprint;
use crate::base::parallel::{SharedSlice, first_n};
use crate::base::simd::{F8, LANES, Lanes, with_lanes};

/// Bundles of bodies in one task.
const CHUNK: usize = 64;

#[derive(Clone, Copy)]
pub(super) struct Attitude<F = f32> {
    pub shift: Vec3<F>,
    pub turn: Quat<F>,
}

/// One body's [`Attitude`]. The default is that of a body that does not move.
#[derive(Clone, Copy)]
struct AttitudeRecord(F8);

impl Default for AttitudeRecord {
    fn default() -> Self {
        Self(F8([0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0]))
    }
}

/// Eight bodies as they were when the step began.
#[derive(Clone, Default)]
struct Start {
    /// It is noted once they are watched.
    inverse_inertia: Option<Sym3<F8>>,
    is_watched: bool,
}

#[derive(Default)]
pub(super) struct Attitudes {
    /// By slot.
    records: Vec<AttitudeRecord>,
    starts: Vec<Start>,
    bundles: usize,
}

footprint!(Attitudes { records, starts });

impl Attitudes {
    pub fn clear(&mut self) {
        self.starts[..self.bundles]
            .iter_mut()
            .for_each(|start| (start.is_watched, start.inverse_inertia) = (false, None));
        self.bundles = 0;
    }

    /// Has the body in a slot followed, and returns the slot.
    #[inline(always)]
    pub fn watch(&mut self, slot: u32) -> u32 {
        if let Some(index) = (slot as usize).checked_sub(1) {
            self.bundles = self.bundles.max(index / LANES + 1);
            first_n(&mut self.starts, self.bundles)[index / LANES].is_watched = true;
        }
        slot
    }

    /// The same for the first bundles of bodies, where `are_watched` says so.
    pub fn watch_all(&mut self, are_watched: impl Iterator<Item = bool>) {
        for (bundle, _) in (0..).zip(are_watched).filter(|&(_, is_watched)| is_watched) {
            self.watch(1 + bundle * LANES as u32);
        }
    }

    pub fn watches_any(&self) -> bool {
        self.bundles > 0
    }

    /// Takes in where the integrator has put the bodies, and turns their responses.
    pub fn update(
        &mut self,
        integrator: &Integrator,
        bodies: &mut BodyRecords,
        context: &SolveContext,
        is_start: bool,
    ) {
        let records = first_n(&mut self.records, 1 + self.bundles * LANES);
        let records = SharedSlice::new(records[1..].as_chunks_mut::<LANES>().0);
        let responses = SharedSlice::new(bodies.responses[1..].as_chunks_mut::<LANES>().0);
        let states = bodies.states[1..].as_chunks::<LANES>().0;
        context.workers.for_each_chunk(&mut self.starts[..self.bundles], CHUNK, |first, starts| {
            let own = first..first + starts.len();
            // SAFETY: each bundle has slots of its own.
            let (records, responses) = unsafe { (records.range(own.clone()), responses.range(own)) };
            with_lanes!(context.tuning.backend, F => for index in 0..starts.len() {
                let (start, bundle) = (&mut starts[index], first + index);
                if !start.is_watched {
                    continue;
                }
                let first = match &start.inverse_inertia {
                    Some(first) => first.load::<F>(),
                    None => MassRecord::gather::<F>(responses[index].each_ref()).inverse_mass.angular,
                };
                start.inverse_inertia.get_or_insert(first.store());
                if is_start {
                    records[index] = Default::default();
                } else {
                    let shift = read_bundle(&states[bundle], Quantity::Displacement).linear;
                    Attitude { shift, turn: integrator.turns(bundle) }.record(first, &mut records[index], &mut responses[index]);
                }
            });
        });
    }

    #[inline]
    pub fn of(&self, slot: u32) -> Attitude {
        let F8([x, y, z, _, i, j, k, w]) = self.records[slot as usize].0;
        Attitude { shift: Vec3::new(x, y, z), turn: Quat::new(i, j, k, w) }
    }

    #[inline(always)]
    pub fn gather<F: Lanes>(&self, slots: &Slots) -> Attitude<F> {
        let mut records = [&F8::ZERO; LANES];
        for lane in 0..LANES {
            records[lane] = &self.records[slots[lane] as usize].0;
        }
        let [x, y, z, _, i, j, k, w] = F::gather(records);
        Attitude { shift: Vec3::new(x, y, z), turn: Quat::new(i, j, k, w) }
    }
}

impl<F: Lanes> Attitude<F> {
    /// `first` is the inverse inertia at the step's start.
    #[inline(always)]
    fn record(self, first: Sym3<F>, records: &mut [AttitudeRecord; LANES], responses: &mut [MassRecord; LANES]) {
        let Self { shift, turn } = self;
        // Locked axes are the world's, and do not turn with the body.
        let turned =
            Sym3::select(first.diagonal().least().is_gt(F::zero()), first.transformed(turn.to_matrix()), first);
        MassRecord::set_inverse_inertias(responses, turned);
        *records = F::scatter([shift.x, shift.y, shift.z, shift.z, turn.x, turn.y, turn.z, turn.w]).map(AttitudeRecord);
    }
}
