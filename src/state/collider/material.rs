//! How a surface grips and bounces.

use crate::base::error::{Result, check};
use crate::base::math::Vec3;
use crate::base::simd::Real;

/// How two surfaces' values make one. If they ask for different ways, the later in this list wins, as in Unity.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[allow(missing_docs)]
#[non_exhaustive]
pub enum Combine {
    #[default]
    Average,
    Minimum,
    Multiply,
    Maximum,
}

impl Combine {
    #[inline]
    fn of(self, a: f32, b: f32) -> f32 {
        match self {
            Self::Average => 0.5 * (a + b),
            Self::Minimum => a.at_most(b),
            Self::Multiply => a * b,
            Self::Maximum => a.at_least(b),
        }
    }
}

/// How a surface grips and bounces.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Material {
    /// The coefficient of friction while it does not slip. The dynamic one is used if that is greater.
    pub static_friction: f32,
    /// The coefficient of friction while it slips.
    pub dynamic_friction: f32,
    /// The share of the approach speed that a bounce gives back, from 0 to 1.
    pub restitution: f32,
    /// The torque that resists rolling, as a share of load times radius. The greater of a pair's counts.
    pub rolling_resistance: f32,
    /// How the surface moves, as a belt does, in the collider's frame.
    pub surface_velocity: Vec3,
    /// How friction combines with the other surface's.
    pub friction_combine: Combine,
    /// How restitution combines with the other surface's.
    pub restitution_combine: Combine,
}

impl Default for Material {
    fn default() -> Self {
        Self::new(0.6, 0.0)
    }
}

/// What two materials come to where they meet.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Blend {
    pub static_friction: f32,
    pub dynamic_friction: f32,
    pub restitution: f32,
    pub rolling_resistance: f32,
}

impl Material {
    /// A material with one coefficient of friction for sticking and slipping.
    pub const fn new(friction: f32, restitution: f32) -> Self {
        Self {
            static_friction: friction,
            dynamic_friction: friction,
            restitution,
            rolling_resistance: 0.0,
            surface_velocity: Vec3::ZERO,
            friction_combine: Combine::Average,
            restitution_combine: Combine::Average,
        }
    }

    pub(crate) fn check(&self) -> Result<()> {
        const MAX: f32 = 1e6;
        check::between("static_friction", self.static_friction, 0.0, MAX)?;
        check::between("dynamic_friction", self.dynamic_friction, 0.0, MAX)?;
        check::between("restitution", self.restitution, 0.0, 1.0)?;
        check::between("rolling_resistance", self.rolling_resistance, 0.0, MAX)?;
        check::between("the length of surface_velocity", self.surface_velocity.length(), 0.0, MAX).map(drop)
    }

    #[inline]
    pub(crate) fn blend(&self, other: &Self) -> Blend {
        let friction = self.friction_combine.max(other.friction_combine);
        let dynamic_friction = friction.of(self.dynamic_friction, other.dynamic_friction);
        Blend {
            static_friction: friction.of(self.static_friction, other.static_friction).at_least(dynamic_friction),
            dynamic_friction,
            restitution: self
                .restitution_combine
                .max(other.restitution_combine)
                .of(self.restitution, other.restitution),
            rolling_resistance: self.rolling_resistance.at_least(other.rolling_resistance),
        }
    }
}
