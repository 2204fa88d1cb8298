//! How the host describes a joint.

use crate::base::error::{Error, Result, check};
use crate::base::id::BodyId;
use crate::base::math::{Pose, Quat, Vec3};
use core::f32::consts::{PI, TAU};

/// The greatest limit, target or speed of an axis. A limit this far out is never reached.
pub(super) const FARTHEST: f32 = 1e9;

/// How a joint's axis may move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum JointMotion {
    /// Without bound.
    #[default]
    Free,
    /// From `min` to `max`.
    Limited,
    /// Not at all. The distance is held at `min`, and any other axis at zero.
    Locked,
}

/// What a [`Spring`]'s two numbers mean.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SpringMode {
    /// N/m and N·s/m; or N·m/rad and N·m·s/rad.
    #[default]
    Force,
    /// 1/s² and 1/s: the same, for each unit of the mass that the two bodies show along the axis.
    Acceleration,
    /// A frequency in Hz, and a damping ratio of which 1 is critical.
    Frequency,
}

/// A damped spring. It is solved implicitly, so any values are stable. The default is no spring.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[allow(missing_docs)]
#[non_exhaustive]
pub struct Spring {
    pub mode: SpringMode,
    pub stiffness: f32,
    pub damping: f32,
}

impl Spring {
    /// One that gives a force.
    pub const fn force(stiffness: f32, damping: f32) -> Self {
        Self { mode: SpringMode::Force, stiffness, damping }
    }

    /// One that gives an acceleration, whatever the mass.
    pub const fn acceleration(stiffness: f32, damping: f32) -> Self {
        Self { mode: SpringMode::Acceleration, stiffness, damping }
    }

    /// One that swings at `hertz`, whatever the mass.
    pub const fn frequency(hertz: f32, damping_ratio: f32) -> Self {
        Self { mode: SpringMode::Frequency, stiffness: hertz, damping: damping_ratio }
    }

    /// The stiffness and damping, with a frequency turned into an acceleration.
    pub(crate) fn coefficients(self) -> [f32; 2] {
        use crate::base::simd::Real;
        let omega = TAU * self.stiffness;
        match self.mode {
            SpringMode::Frequency => [omega * omega, 2.0 * self.damping * omega],
            _ => [self.stiffness, self.damping],
        }
        .map(|coefficient| coefficient.at_most(check::MAX_MAGNITUDE))
    }

    pub(crate) fn acts(self) -> bool {
        self.coefficients() != [0.0; 2]
    }

    fn check(self) -> Result<()> {
        check::non_negative("stiffness", self.stiffness)?;
        check::non_negative("damping", self.damping).map(drop)
    }
}

/// Pulls an axis with `stiffness * (target - position) + damping * (target_velocity - velocity)`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
#[non_exhaustive]
pub struct Drive {
    pub spring: Spring,
    pub target: f32,
    pub target_velocity: f32,
    /// In N or N·m, whatever the spring's mode.
    pub max_force: f32,
}

impl Default for Drive {
    fn default() -> Self {
        Self::toward(0.0, Spring::default())
    }
}

impl Drive {
    /// A spring that is at rest at `target`.
    pub const fn toward(target: f32, spring: Spring) -> Self {
        Self { spring, target, target_velocity: 0.0, max_force: f32::INFINITY }
    }

    /// A motor that holds `velocity` with up to `max_force`.
    pub const fn motor(velocity: f32, max_force: f32) -> Self {
        Self { spring: Spring::acceleration(0.0, FARTHEST), target: 0.0, target_velocity: velocity, max_force }
    }

    fn check(&self) -> Result<()> {
        within("spring", self.spring.check())?;
        check::between("target", self.target, -FARTHEST, FARTHEST)?;
        check::between("target_velocity", self.target_velocity, -FARTHEST, FARTHEST)?;
        check::limit("max_force", self.max_force).map(drop)
    }
}

/// Turns the second frame toward a rotation within the first, the shortest way.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
#[non_exhaustive]
pub struct SlerpDrive {
    pub spring: Spring,
    pub target: Quat,
    /// In rad/s about the first frame's axes.
    pub target_velocity: Vec3,
    /// About each of those axes.
    pub max_torque: f32,
}

impl Default for SlerpDrive {
    fn default() -> Self {
        let (spring, target, target_velocity) = Default::default();
        Self { spring, target, target_velocity, max_torque: f32::INFINITY }
    }
}

impl SlerpDrive {
    /// Turns toward a rotation, as hard as the spring asks.
    pub fn toward(target: Quat, spring: Spring) -> Self {
        Self { spring, target, ..Self::default() }
    }

    fn checked(&self) -> Result<Self> {
        within("spring", self.spring.check())?;
        check::between("target_velocity's length", self.target_velocity.length(), 0.0, FARTHEST)?;
        check::limit("max_torque", self.max_torque)?;
        Ok(Self { target: check::rotation("target", self.target)?, ..*self })
    }
}

/// One way in which a joint can move, in metres or radians. The default is free.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct JointAxis {
    /// Whether it is free, limited or locked.
    pub motion: JointMotion,
    /// The lower limit. It may be infinite.
    pub min: f32,
    /// The upper limit. It may be infinite.
    pub max: f32,
    /// Pushes back from past a limit. With none, the limits are hard.
    pub limit_spring: Spring,
    /// Its motor or spring.
    pub drive: Drive,
    /// The force or torque with which it resists moving.
    pub friction: f32,
}

impl JointAxis {
    /// An axis that cannot move.
    pub fn locked() -> Self {
        Self { motion: JointMotion::Locked, ..Self::default() }
    }

    /// An axis with hard limits.
    pub fn limited(min: f32, max: f32) -> Self {
        Self { motion: JointMotion::Limited, min, max, ..Self::default() }
    }

    /// A free axis with a drive.
    pub fn driven(drive: Drive) -> Self {
        Self { drive, ..Self::default() }
    }

    pub(crate) fn check_linear(&self, name: &str) -> Result<()> {
        within(name, self.check(-FARTHEST, FARTHEST))
    }

    /// The limits must leave some value between `least` and `most`.
    fn check(&self, least: f32, most: f32) -> Result<()> {
        check::between("min", self.min, f32::NEG_INFINITY, most)?;
        check::between("max", self.max, least, f32::INFINITY)?;
        if self.motion == JointMotion::Limited && self.min > self.max {
            return Err(Error::argument("min", self.min, format_args!("at most max, which is {:?}", self.max)));
        }
        within("limit_spring", self.limit_spring.check())?;
        within("drive", self.drive.check())?;
        check::non_negative("friction", self.friction).map(drop)
    }
}

/// Everything that the host chooses about a joint. [`World::joint_preset`](crate::World::joint_preset) fills one in.
///
/// Its axes measure the second frame within the first. The default leaves them all free.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct JointDef {
    /// Either may be [`BodyId::NONE`], for the world.
    pub bodies: [BodyId; 2],
    /// Each within its body's frame, or the world's.
    pub frames: [Pose; 2],
    /// Along the first frame's x, y and z.
    pub linear: [JointAxis; 3],
    /// The twist about x, and the swing of x about y and about z. Two limited swings make an elliptical cone.
    pub angular: [JointAxis; 3],
    /// Between the frames' origins.
    pub distance: JointAxis,
    /// The linear axes that count toward the distance. With two, its limit is a cylinder.
    pub distance_axes: [bool; 3],
    /// Acts beside the drives of the angular axes.
    pub slerp: SlerpDrive,
    /// A greater force than this over a step disables it, with an event.
    pub break_force: f32,
    /// Likewise for the torque.
    pub break_torque: f32,
    /// Whether its two bodies collide with each other.
    pub collide: bool,
    /// A disabled joint does nothing, and lets its bodies collide.
    pub enabled: bool,
    /// The host's own.
    pub user_data: u64,
}

impl Default for JointDef {
    fn default() -> Self {
        Self {
            bodies: [BodyId::NONE; 2],
            frames: [Pose::IDENTITY; 2],
            linear: Default::default(),
            angular: Default::default(),
            distance: JointAxis::default(),
            distance_axes: [true; 3],
            slerp: SlerpDrive::default(),
            break_force: f32::INFINITY,
            break_torque: f32::INFINITY,
            collide: false,
            enabled: true,
            user_data: 0,
        }
    }
}

impl JointDef {
    pub(crate) fn checked(&self) -> Result<Self> {
        match self.bodies {
            [BodyId::NONE, BodyId::NONE] => return Err(Error::invalid("both of a joint's bodies are the world")),
            [a, b] if a == b => return Err(Error::invalid("a joint's two bodies are the same one")),
            _ => {}
        }
        let frames = [check::pose("frames[0]", self.frames[0])?, check::pose("frames[1]", self.frames[1])?];
        for axis in 0..3 {
            let most = if axis == 0 { FARTHEST } else { PI };
            within(format_args!("linear[{axis}]"), self.linear[axis].check(-FARTHEST, FARTHEST))?;
            within(format_args!("angular[{axis}]"), self.angular[axis].check(-most, most))?;
        }
        within("distance", self.distance.check(0.0, FARTHEST))?;
        check::limit("break_force", self.break_force)?;
        check::limit("break_torque", self.break_torque)?;
        Ok(Self { frames, slerp: within("slerp", self.slerp.checked())?, ..*self })
    }

    pub(crate) fn keeps_apart(&self) -> bool {
        self.enabled && !self.collide && !self.bodies.contains(&BodyId::NONE)
    }
}

/// Puts a field's name before that of the part of it that was refused.
fn within<T>(field: impl core::fmt::Display, result: Result<T>) -> Result<T> {
    result.map_err(|error| Error::invalid(format!("{field}.{error}")))
}

/// Where a joint stands, and what it bears.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct JointState {
    /// The two frames, in the world.
    pub frames: [Pose; 2],
    /// The position of each linear axis.
    pub linear: Vec3,
    /// The twist and the two swings. While a swing is locked, the twist counts whole turns.
    pub angular: Vec3,
    /// The position of the distance axis.
    pub distance: f32,
    /// The rate of `linear`.
    pub linear_velocity: Vec3,
    /// The rate of `angular`.
    pub angular_velocity: Vec3,
    /// The mean force on the second body over the last step in which it was awake, in world axes.
    pub force: Vec3,
    /// Likewise the torque, about the second frame's origin.
    pub torque: Vec3,
    /// How far it is outside its locks and hard limits, in metres.
    pub linear_error: f32,
    /// The same in radians.
    pub angular_error: f32,
}
