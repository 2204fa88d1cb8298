//! How the host describes a body.

use crate::base::error::{Error, Result, check};
use crate::base::math::{Pose, Position, Sym3, Vec3};
use crate::base::simd::Real;

/// What moves a body.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum BodyType {
    /// Nothing, though the host may place it elsewhere.
    #[default]
    Static,
    /// The host, by a velocity or a target pose. It pushes dynamic bodies and is never pushed.
    Kinematic,
    /// Forces, contacts and joints.
    Dynamic,
}

/// What keeps a fast body from passing through things. A slow body costs the same in every mode.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum CcdMode {
    /// Nothing: it collides only where it stands at each step.
    Discrete,
    /// It is swept against static and kinematic bodies.
    SweptStatic,
    /// It is swept against every body.
    #[default]
    SweptAll,
    /// Its contacts are made as far ahead as it moves in a step. Cheap, but it can be deflected by a near miss.
    Speculative,
}

/// The world axes along which a body cannot move, and about which it cannot turn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub struct AxisLocks {
    pub linear: [bool; 3],
    pub angular: [bool; 3],
}

impl AxisLocks {
    /// Free in every way.
    pub const NONE: Self = Self { linear: [false; 3], angular: [false; 3] };
    /// Free to move, but not to turn.
    pub const ROTATION: Self = Self { linear: [false; 3], angular: [true; 3] };
    /// Held in the x-y plane, for a 2D game.
    pub const PLANE_XY: Self = Self { linear: [false, false, true], angular: [true, true, false] };

    /// For moving and for turning: 1 on each free axis and 0 on each locked one.
    pub(crate) fn freedom(self) -> [Vec3; 2] {
        [self.linear, self.angular].map(|locked| locked.map(|locked| if locked { 0.0 } else { 1.0 }).into())
    }
}

/// Replaces parts of the mass that a body gets from its colliders.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct MassOverride {
    /// In kg. The colliders' inertia is scaled to match.
    pub mass: Option<f32>,
    /// The centre of mass, in the body's frame.
    pub center: Option<Vec3>,
    /// About the centre of mass, in the body's frame.
    pub inertia: Option<Sym3>,
}

/// Where a body is and how it moves.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct BodyState {
    /// Of the body's origin.
    pub pose: Pose,
    /// Of its centre of mass.
    pub linear_velocity: Vec3,
    /// In rad/s about the world's axes.
    pub angular_velocity: Vec3,
}

impl BodyState {
    pub(crate) fn checked(&self) -> Result<Self> {
        Ok(Self {
            pose: check::pose("pose", self.pose)?,
            linear_velocity: check_speed("linear_velocity", self.linear_velocity)?,
            angular_velocity: check_speed("angular_velocity", self.angular_velocity)?,
        })
    }
}

/// No speed may be greater, in m/s or rad/s.
pub(crate) const MAX_SPEED: f32 = 1e6;
/// The range of a dynamic body's mass, in kg, within which its inverse and its inertia fit floats.
pub(crate) const MASS_RANGE: [f32; 2] = [1e-12, 1e15];

fn check_speed(name: &str, velocity: Vec3) -> Result<Vec3> {
    if velocity.length() <= MAX_SPEED {
        return Ok(velocity);
    }
    Err(Error::argument(name, velocity.to_array(), "finite, with a length of at most 1e6"))
}

/// Everything that the host chooses about a body.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
// In this order, what a pair reads of a stored body lies together.
#[repr(C)]
pub struct BodyDef {
    /// Its pose and velocities.
    pub state: BodyState,
    /// What moves it.
    pub body_type: BodyType,
    /// What keeps it from tunnelling.
    pub ccd: CcdMode,
    /// The rate at which its speed decays, in 1/s.
    pub linear_damping: f32,
    /// The rate at which its spin decays, in 1/s.
    pub angular_damping: f32,
    /// Multiplies the world's gravity.
    pub gravity_scale: f32,
    /// In m/s, for a dynamic body.
    pub max_linear_speed: f32,
    /// In rad/s, for a dynamic body.
    pub max_angular_speed: f32,
    /// The ways in which a dynamic body cannot move.
    pub locks: AxisLocks,
    /// Whether its spin wanders as angular momentum demands. If not, it keeps its angular velocity.
    pub gyroscopic: bool,
    /// A disabled body keeps its state, but does not move, collide or show in queries.
    pub enabled: bool,
    /// Whether it is being simulated now.
    pub awake: bool,
    /// Whether it falls asleep when it rests.
    pub can_sleep: bool,
    /// Mass that does not come from its colliders.
    pub mass: MassOverride,
    /// The host's own.
    pub user_data: u64,
}

impl Default for BodyDef {
    fn default() -> Self {
        Self {
            body_type: BodyType::Static,
            state: BodyState::default(),
            linear_damping: 0.0,
            angular_damping: 0.0,
            gravity_scale: 1.0,
            max_linear_speed: 1000.0,
            max_angular_speed: f32::INFINITY,
            locks: AxisLocks::NONE,
            ccd: CcdMode::default(),
            gyroscopic: true,
            enabled: true,
            awake: true,
            can_sleep: true,
            mass: MassOverride::default(),
            user_data: 0,
        }
    }
}

impl BodyDef {
    /// An unturned body at rest at `position`.
    pub fn new(body_type: BodyType, position: Position) -> Self {
        Self { body_type, state: BodyState { pose: Pose::at(position), ..Default::default() }, ..Default::default() }
    }

    pub(crate) fn checked(&self) -> Result<Self> {
        check::non_negative("linear_damping", self.linear_damping)?;
        check::non_negative("angular_damping", self.angular_damping)?;
        check::between("gravity_scale", self.gravity_scale, -1e6, 1e6)?;
        check::limit("max_linear_speed", self.max_linear_speed)?;
        check::limit("max_angular_speed", self.max_angular_speed)?;
        if let Some(mass) = self.mass.mass {
            check::between("mass", mass, MASS_RANGE[0], MASS_RANGE[1])?;
        }
        if let Some(center) = self.mass.center {
            check::position("center_of_mass", center.to_f64())?;
        }
        if let Some(inertia) = self.mass.inertia
            && !(inertia.is_finite() && inertia.principal().1.least() > f32::MIN_POSITIVE)
        {
            return Err(Error::argument("inertia", inertia, "finite and positive about every axis"));
        }
        Ok(Self { state: self.state.checked()?, ..*self })
    }

    pub(crate) fn speed_limits(&self) -> [f32; 2] {
        [self.max_linear_speed.at_most(MAX_SPEED), self.max_angular_speed.at_most(MAX_SPEED)]
    }
}

/// What a vector given to a body means.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ForceMode {
    /// In N, acting throughout the next step.
    #[default]
    Force,
    /// In N·s, acting at once.
    Impulse,
    /// In m/s: an impulse, whatever the mass.
    VelocityChange,
    /// In m/s²: a force, whatever the mass.
    Acceleration,
}

impl ForceMode {
    pub(crate) fn ignores_mass(self) -> bool {
        matches!(self, Self::VelocityChange | Self::Acceleration)
    }

    pub(crate) fn acts_at_once(self) -> bool {
        matches!(self, Self::Impulse | Self::VelocityChange)
    }
}
