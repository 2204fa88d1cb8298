//! What the host chooses about a world.

use crate::base::error::{Result, check};
use crate::base::math::Vec3;
use crate::base::parallel::Pool;
use crate::base::simd::{Backend, Real};
use crate::collision::broad::BroadPhaseKind;
use crate::dynamics::solver::{SleepRule, Tuning};

/// The rate at which `substeps` is counted. A longer step takes more substeps, so that none is longer than at this
/// rate.
const USUAL_RATE: f32 = 60.0;
/// A contact's spring has this many radians of phase in one substep: an eighth of a cycle, well within what is stable.
const PHASE_PER_SUBSTEP: f32 = core::f32::consts::TAU / 8.0;
/// In m/s. Slower than this, surfaces count as stuck.
const SLIP_SPEED: f32 = 0.05;
const MAX_SUBSTEPS: u32 = 1024;

/// What is fixed when a world is made.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct WorldDef {
    /// The instruction set to run on.
    pub backend: Backend,
    /// The threads to work on. With none, all work is done on the calling thread.
    pub pool: Option<Pool>,
    /// How pairs are found.
    pub broad_phase: BroadPhaseKind,
}

/// What may be changed between steps. The defaults need no tuning.
///
/// Lengths and speeds, other than gravity, are multiplied by `length_scale`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Settings {
    /// In m/s².
    pub gravity: Vec3,
    /// For a step of 1/60 s or less; a longer one takes more. More make contacts and joints stiffer.
    pub substeps: u32,
    /// The most that an island under a heavy load may take in place of `substeps`.
    pub max_substeps: u32,
    /// Passes over the constraints in each substep.
    pub iterations: u32,
    /// The size of a typical body, for a world that is not measured in metres.
    pub length_scale: f32,
    /// Overlap that is left to contacts' springs. Any more is pushed out without giving speed.
    pub slop: f32,
    /// The fastest that each contact pushes out overlap.
    pub push_out_speed: f32,
    /// A slower approach than this does not bounce.
    pub bounce_threshold: f32,
    /// Whether bodies fall asleep.
    pub sleep: bool,
    /// An island sleeps once no point of it has moved faster than this for `sleep_time`.
    pub sleep_speed: f32,
    /// In seconds.
    pub sleep_time: f32,
    /// Whether a query that does not say hits triggers.
    pub queries_hit_triggers: bool,
    /// Whether the contact modifier may run on helper threads. If not, every callback runs on the thread that steps.
    pub parallel_callbacks: bool,
    /// In bytes. A step that would need more is refused before any body moves.
    pub memory_budget: u64,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            gravity: Vec3::new(0.0, -9.81, 0.0),
            substeps: 4,
            max_substeps: 96,
            iterations: 1,
            length_scale: 1.0,
            slop: 0.005,
            push_out_speed: 5.0,
            bounce_threshold: 1.0,
            sleep: true,
            sleep_speed: 0.05,
            sleep_time: 0.5,
            queries_hit_triggers: true,
            parallel_callbacks: false,
            memory_budget: 4 << 30,
        }
    }
}

impl Settings {
    pub(super) fn check(&self) -> Result<()> {
        check::between("the length of gravity", self.gravity.length(), 0.0, 1e9)?;
        check::count_from("substeps", self.substeps as usize, 1, MAX_SUBSTEPS as usize)?;
        check::count_from("max_substeps", self.max_substeps as usize, 1, MAX_SUBSTEPS as usize)?;
        check::count_from("iterations", self.iterations as usize, 1, 256)?;
        check::between("length_scale", self.length_scale, 1e-6, 1e6)?;
        check::between("slop", self.slop, 1e-6, 1e3)?;
        check::non_negative("push_out_speed", self.push_out_speed)?;
        check::limit("bounce_threshold", self.bounce_threshold)?;
        check::non_negative("sleep_speed", self.sleep_speed)?;
        check::non_negative("sleep_time", self.sleep_time).map(drop)
    }

    pub(super) fn tuning(&self, dt: f32, backend: Backend) -> Tuning {
        let substep_rate = self.substeps as f32 * USUAL_RATE;
        // Taking a little off keeps a step that is 1/60 s but for rounding from taking one substep more.
        let substeps = ((dt * substep_rate - 0.01).ceil() as u32).clamp(self.substeps, MAX_SUBSTEPS);
        Tuning {
            dt,
            substeps,
            max_multiplier: (self.max_substeps / self.substeps).max(1),
            iterations: self.iterations,
            trust: (dt * substep_rate).at_most(1.0),
            stiffness: PHASE_PER_SUBSTEP * substep_rate.at_most(substeps as f32 / dt),
            gravity: self.gravity,
            up: -self.gravity.normalized(),
            length_scale: self.length_scale,
            slop: self.slop * self.length_scale,
            push_out_speed: self.push_out_speed * self.length_scale,
            bounce_threshold: self.bounce_threshold * self.length_scale,
            slip_speed: SLIP_SPEED * self.length_scale,
            backend,
        }
    }

    pub(super) fn sleep_rule(&self) -> SleepRule {
        SleepRule { speed: (self.sleep_speed * self.length_scale).masked(self.sleep), time: self.sleep_time }
    }
}
