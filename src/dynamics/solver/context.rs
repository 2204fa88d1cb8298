//! What every part of a group's solve is given.

use super::Tuning;
use super::meter::Meters;
use crate::base::parallel::Workers;
use crate::dynamics::island::Islands;
use crate::dynamics::tolerances::DIRECT_TURN;
use core::sync::atomic::AtomicBool;

#[derive(Clone, Copy)]
pub(super) struct SolveContext<'a> {
    pub tuning: &'a Tuning,
    pub workers: &'a Workers,
    pub errors: &'a Errors<'a>,
    pub multiplier: u32,
    /// The most substeps for which tracked pairs are not looked at.
    pub longest_unseen: u32,
    pub is_direct: bool,
    pub substeps: u32,
    /// The length of a substep.
    pub h: f32,
    /// The group's own: the tuning's, times its multiplier.
    pub stiffness: f32,
}

impl<'a> SolveContext<'a> {
    /// For springs.
    pub fn new(tuning: &'a Tuning, workers: &'a Workers, errors: &'a Errors, multiplier: u32) -> Self {
        let (substeps, stiffness) = (tuning.substeps * multiplier, tuning.stiffness * multiplier as f32);
        Self {
            tuning,
            workers,
            errors,
            multiplier,
            longest_unseen: multiplier,
            is_direct: false,
            substeps,
            h: tuning.dt / substeps as f32,
            stiffness,
        }
    }

    /// The direct solver's substeps need only follow the `spin` of its bodies. It reports errors as if its multiplier
    /// were 1.
    pub fn direct(self, spin: f32) -> Self {
        let tuning = self.tuning;
        let substeps = ((spin * tuning.dt / DIRECT_TURN).ceil() as u32)
            .clamp(tuning.substeps.div_ceil(2), tuning.substeps * tuning.max_multiplier.min(8));
        Self {
            is_direct: true,
            substeps,
            h: tuning.dt / substeps as f32,
            ..Self::new(tuning, self.workers, self.errors, 1)
        }
    }

    /// The share of the slop that a spring is shown of an error that no load explains. A stiffer one would push harder
    /// for the same error, and break a weld that holds against it, so it is shown less.
    #[inline(always)]
    pub fn shown_share(&self) -> f32 {
        if self.is_direct { 0.0 } else { 1.0 / (self.multiplier * self.multiplier) as f32 }
    }
}

/// Where a group's constraints tell of their errors.
#[derive(Default)]
pub(super) struct Errors<'a> {
    pub islands: Option<&'a Islands>,
    /// The group's nodes, by slot.
    pub members: &'a [u32],
    pub meters: Option<&'a Meters>,
    /// An island with a greater peak is solved again, and nothing of this try is kept.
    pub rejects_above: f32,
    pub has_rejected: AtomicBool,
}
