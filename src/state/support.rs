//! Constraints that last for one step. A system finds them by queries, and the solver solves them with the rest.

use crate::base::math::Vec3;

/// One point at which a body pushes another and never pulls, as the ground does a character's feet.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Support {
    /// `NONE` is the world.
    pub bodies: [u32; 2],
    /// From each centre of mass. They need not end at one point.
    pub arms: [Vec3; 2],
    /// The way that the second is pushed.
    pub normal: Vec3,
    /// How far the two may close before it acts.
    pub gap: f32,
    /// The velocity of the second over the first that counts as rest.
    pub velocity: Vec3,
    pub max_force: f32,
    pub friction: f32,
    /// What it is expected to bear, in N.
    pub first_force: f32,
}

impl Support {
    /// One that is rigid and smooth, and acts through both centres of mass.
    pub fn new(bodies: [u32; 2], normal: Vec3, velocity: Vec3) -> Self {
        Self { bodies, normal, velocity, max_force: f32::MAX, ..Self::default() }
    }
}

/// What a support did in a step.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct SupportLoad {
    /// On the second body.
    pub impulse: Vec3,
    /// Whether it pushed, and did not slip, in every substep.
    pub has_held: bool,
}
