//! The named kinds of joint, as settings of the one generic kind.

use super::{Drive, JointAxis, JointDef, SlerpDrive, Spring};
use core::f32::consts::{FRAC_PI_4, TAU};

/// A common kind of joint. Its main axis is the frames' x.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum JointKind {
    /// No motion.
    Fixed,
    /// Turns freely about a point.
    Ball,
    /// Turns about x: `angular[0]`.
    Hinge,
    /// Slides along x: `linear[0]`.
    Slider,
    /// Keeps the distance that the frames have.
    Rod,
    /// Keeps them no farther apart than they are.
    Rope,
    /// Pulls toward the distance that they have, at 2 Hz.
    Spring,
    /// A ball joint that swings and twists by up to 45°.
    ConeTwist,
    /// From a chassis to a wheel that spins about x (`angular[0]`), is sprung along y (`linear[1]`) and is steered
    /// about y (`angular[1]`). The spring suits a quarter of the chassis.
    Wheel,
    /// Pulls the second frame's origin to the first's, at 5 Hz. Move the first frame to drag the body.
    Grab,
}

/// What a preset's numbers are fitted to.
pub(crate) struct Fit {
    /// Between the frames.
    pub distance: f32,
    /// Of each body. Zero unless it is dynamic.
    pub masses: [f32; 2],
    pub length_scale: f32,
}

const SUSPENSION_HERTZ: f32 = 1.5;
const SUSPENSION_DAMPING_RATIO: f32 = 0.7;
/// In metres, each way.
const SUSPENSION_TRAVEL: f32 = 0.3;
const STEERING: Spring = Spring::frequency(30.0, 1.0);
/// In m/s². It keeps a grabbed body from being forced through a wall.
const GRAB_ACCELERATION: f32 = 500.0;
/// It keeps a body that is held by a corner from whirling about it.
const GRAB_SPIN_DAMPING: Spring = Spring::acceleration(0.0, 20.0);

impl JointKind {
    pub(crate) fn def(self, fit: &Fit) -> JointDef {
        let (free, locked) = (JointAxis::default(), JointAxis::locked());
        let axes = |linear, angular| JointDef { linear, angular, ..JointDef::default() };
        let apart = |distance| JointDef { distance, collide: true, ..JointDef::default() };
        match self {
            Self::Fixed => axes([locked; 3], [locked; 3]),
            Self::Ball => axes([locked; 3], [free; 3]),
            Self::Hinge => axes([locked; 3], [free, locked, locked]),
            Self::Slider => axes([free, locked, locked], [locked; 3]),
            Self::Rod => apart(JointAxis { min: fit.distance, max: fit.distance, ..locked }),
            Self::Rope => apart(JointAxis::limited(0.0, fit.distance)),
            Self::Spring => apart(JointAxis::driven(Drive::toward(fit.distance, Spring::frequency(2.0, 0.5)))),
            Self::ConeTwist => axes([locked; 3], [JointAxis::limited(-FRAC_PI_4, FRAC_PI_4); 3]),
            Self::Wheel => {
                axes([locked, suspension(fit), locked], [free, JointAxis::driven(Drive::toward(0.0, STEERING)), locked])
            }
            Self::Grab => {
                let max_force = GRAB_ACCELERATION * fit.length_scale * fit.masses[1];
                let pull = JointAxis::driven(Drive { max_force, ..Drive::toward(0.0, Spring::frequency(5.0, 1.0)) });
                JointDef {
                    collide: true,
                    slerp: SlerpDrive { spring: GRAB_SPIN_DAMPING, ..Default::default() },
                    ..axes([pull; 3], [free; 3])
                }
            }
        }
    }
}

/// A spring in frequency mode would be fitted to the wheel, which is far lighter than what it carries.
fn suspension(fit: &Fit) -> JointAxis {
    let mass = if fit.masses[0] > 0.0 { fit.masses[0] / 4.0 } else { fit.masses[1] };
    let (omega, travel) = (TAU * SUSPENSION_HERTZ, SUSPENSION_TRAVEL * fit.length_scale);
    let spring = Spring::force(mass * omega * omega, 2.0 * SUSPENSION_DAMPING_RATIO * mass * omega);
    JointAxis { drive: Drive::toward(0.0, spring), ..JointAxis::limited(-travel, travel) }
}
