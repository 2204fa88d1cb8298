//! Diagnosis: what will make a world explode, jitter or tunnel.

use super::access::reading;
use super::memory::{Out, Output, constant_for, list};
use super::status::KeelStatus;
use super::types::*;
use crate::base::id::{BodyId, ColliderId};
use crate::debug::{Problem, ProblemKind};

/// What a KeelProblem is, and what its `value` and `limit` measure.
pub type KeelProblemKind = u32;

/// Two colliders lie deep in each other. The depth.
pub const KEEL_PROBLEM_DEEP_OVERLAP: KeelProblemKind = 0;
/// A joint's bodies are not where it holds them. The error, in metres or radians.
pub const KEEL_PROBLEM_JOINT_OUT_OF_PLACE: KeelProblemKind = 1;
/// A joint has stayed out of place, since other joints or contacts keep it from closing. The same error.
pub const KEEL_PROBLEM_JOINT_CONFLICT: KeelProblemKind = 2;
/// A body touches, or is jointed to, one that is lighter by more than the solver holds. The ratio.
pub const KEEL_PROBLEM_MASS_RATIO: KeelProblemKind = 3;
/// A body moves too far in a step for its contacts, and is not swept. The distance.
pub const KEEL_PROBLEM_FAST_AND_NOT_SWEPT: KeelProblemKind = 4;
/// A dynamic body's collider is thinner than the overlap that contacts allow. The thickness.
pub const KEEL_PROBLEM_THIN_COLLIDER: KeelProblemKind = 5;
/// It is that small in every direction. The width.
pub const KEEL_PROBLEM_TINY_COLLIDER: KeelProblemKind = 6;
/// An inertia does not fit the body's size, or any body. A radius of gyration, or a ratio of moments.
pub const KEEL_PROBLEM_IMPLAUSIBLE_INERTIA: KeelProblemKind = 7;
/// A dynamic body's filters let it hit no collider in the world. It has no figures.
pub const KEEL_PROBLEM_HITS_NOTHING: KeelProblemKind = 8;
const KINDS: [ProblemKind; 9] = {
    use ProblemKind::*;
    [
        DeepOverlap,
        JointOutOfPlace,
        JointConflict,
        MassRatio,
        FastAndNotSwept,
        ThinCollider,
        TinyCollider,
        ImplausibleInertia,
        HitsNothing,
    ]
};

/// Something that keel_world_diagnose found. Handles that do not apply are 0.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct KeelProblem {
    pub kind: KeelProblemKind,
    /// At least 1: how many times it is past its limit.
    pub severity: f32,
    pub value: f32,
    pub limit: f32,
    pub bodies: [KeelBody; 2],
    pub colliders: [KeelCollider; 2],
    pub joint: KeelJoint,
}

impl From<&Problem> for KeelProblem {
    fn from(problem: &Problem) -> Self {
        Self {
            kind: constant_for(problem.kind, &KINDS),
            severity: problem.severity,
            value: problem.value,
            limit: problem.limit,
            bodies: problem.bodies.map(BodyId::to_bits),
            colliders: problem.colliders.map(ColliderId::to_bits),
            joint: problem.joint.to_bits(),
        }
    }
}

/// Lists a KeelProblem for each thing that will make a world explode, jitter or tunnel, worst first. A healthy one has
/// none. It may be called before the first step. It tests every pair that is near, so it is not for every frame.
///
/// `advice` is a buffer of bytes. It gets terminated UTF-8 with a line for each problem that says what is wrong and what
/// to do, in words that may change, and `advice_size` gets the bytes that all of it needs. Both may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_world_diagnose(
    world: KeelWorld,
    problems: *const KeelBuffer,
    count: *mut u32,
    advice: *const KeelBuffer,
    advice_size: *mut u32,
) -> KeelStatus {
    reading(world, |world| {
        let (text, found) = (Output::<u8>::new("advice", advice)?, world.diagnose());
        list(("problems", problems), count, found.iter().map(KeelProblem::from))?;
        let lines: String = found.iter().flat_map(|problem| [problem.advice.as_str(), "\n"]).collect();
        Out::optional(advice_size).set(text.fill_text(&lines));
        Ok(())
    })
}
