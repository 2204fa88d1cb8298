//! Gathers an island's demand from its constraints, in any order and on any thread.
//!
//! A small island goes by its worst. A crowd may have a few past tolerance, such as a stick under a rock, since every
//! body would pay for them: it goes by the worst of the rest.

use crate::base::memory::footprint;
use crate::base::simd::Real;
use crate::dynamics::island::{Demand, Islands};
use core::sync::atomic::{AtomicU32, Ordering::Relaxed};

/// A crowd may have one constraint past tolerance for each so many of its bodies, after the first so many.
const BODIES_PER_EXCUSE: u32 = 8;
/// A float's exponent and first bit make half an octave. The first of them begins at a demand of 1/4.
const HALF_OCTAVE: u32 = 22;
const FIRST: u32 = 0.25f32.to_bits() >> HALF_OCTAVE;

/// How many demands lie in each half octave.
#[derive(Default)]
struct Histogram([AtomicU32; 32]);

impl Histogram {
    fn add(&self, demand: f32) {
        if let Some(place) = (demand.to_bits() >> HALF_OCTAVE).checked_sub(FIRST) {
            self.0[(place as usize).min(self.0.len() - 1)].fetch_add(1, Relaxed);
        }
    }

    fn worst_but(&self, excused: u32) -> f32 {
        let mut count = 0;
        let is_past = |bin: &AtomicU32| {
            count += bin.load(Relaxed);
            count > excused
        };
        self.0.iter().rposition(is_past).map_or(0.0, |place| f32::from_bits((FIRST + place as u32) << HALF_OCTAVE))
    }
}

/// Floats are held as their bits, which for positive ones order as they do.
#[derive(Default)]
struct Meter {
    /// The greatest of those that are not in a histogram.
    peak: AtomicU32,
    lasting: AtomicU32,
    /// How many peaks have been past what is let stand.
    rejections: AtomicU32,
    /// How many constraints are excused, and if any, the island's place among the crowds.
    excused: u32,
    crowd: u32,
}

/// One for each island.
#[derive(Default)]
pub(super) struct Meters {
    meters: Vec<Meter>,
    /// Of peak and of lasting demands.
    crowds: Vec<[Histogram; 2]>,
}

footprint!(Meters { meters, crowds });

fn raise(greatest: &AtomicU32, demand: f32) {
    if greatest.load(Relaxed) < demand.to_bits() {
        greatest.fetch_max(demand.to_bits(), Relaxed);
    }
}

impl Meters {
    pub fn reset(&mut self, islands: &Islands) {
        self.meters.clear();
        self.crowds.clear();
        for island in &islands.islands {
            let (excused, crowd) = ((island.bodies / BODIES_PER_EXCUSE).saturating_sub(1), self.crowds.len() as u32);
            self.meters.push(Meter { excused, crowd, ..Meter::default() });
            self.crowds.extend((excused > 0).then(Default::default));
        }
    }

    pub fn add_lasting(&self, island: u32, demand: f32, is_excusable: bool) {
        let meter = &self.meters[island as usize];
        match is_excusable && meter.excused > 0 {
            true => self.crowds[meter.crowd as usize][1].add(demand),
            false => raise(&meter.lasting, demand),
        }
    }

    /// For a peak that is past what is let stand.
    pub fn add_peak(&self, island: u32, demand: f32, is_excusable: bool) {
        let meter = &self.meters[island as usize];
        if is_excusable && meter.excused > 0 {
            meter.rejections.fetch_add(1, Relaxed);
            self.crowds[meter.crowd as usize][0].add(demand);
        } else {
            raise(&meter.peak, demand);
        }
    }

    #[inline(always)]
    pub fn is_rejected(&self, island: u32) -> bool {
        let meter = &self.meters[island as usize];
        meter.peak.load(Relaxed) > 0 || meter.rejections.load(Relaxed) > meter.excused
    }

    pub fn demands(&self) -> impl Iterator<Item = Demand> {
        (0..).zip(&self.meters).map(|(island, meter)| {
            if meter.excused == 0 && meter.peak.load(Relaxed) == 0 {
                return Demand { rejected: None, lasting: f32::from_bits(meter.lasting.load(Relaxed)) };
            }
            let [peak, lasting] = [(0, &meter.peak), (1, &meter.lasting)].map(|(kind, greatest)| {
                let crowd =
                    (meter.excused > 0).then(|| self.crowds[meter.crowd as usize][kind].worst_but(meter.excused));
                f32::from_bits(greatest.load(Relaxed)).at_least(crowd.unwrap_or(0.0))
            });
            Demand { rejected: self.is_rejected(island).then_some(peak), lasting }
        })
    }
}
