//! What the host chooses for each body, and what it reads back.

use crate::base::error::{Result, check};
use crate::base::math::{Position, Vec3};

/// What stands for a body in the water. Every kind has the true volume, and is stretched to float as the shape does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum WaterDetail {
    /// The shape itself.
    #[default]
    Exact,
    /// A mesh of some 80 triangles.
    Simplified,
    /// A box.
    Box,
    /// Eight points, one for each eighth of that box.
    Probes,
}

impl WaterDetail {
    /// Which of a shape's three skins it uses. Probes share the box's.
    pub(super) fn skin_slot(self) -> usize {
        (self as usize).min(Self::Box as usize)
    }
}

/// How a body meets fluids. Each strength multiplies an effect: 1 is its natural size, and 0 switches it off.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hydrodynamics {
    /// What stands for the body.
    pub detail: WaterDetail,
    /// The pressure on faces that move along their normals, and the loss to the waves that the body makes.
    pub drag: f32,
    /// The pressure on faces that meet the flow at a slant, as a keel or a planing hull does.
    pub lift: f32,
    /// The friction of the skin, from the fluid's viscosity.
    pub friction: f32,
    /// A torque against spin, for what the faces do not stop.
    pub angular_damping: f32,
    /// The blow on faces as they enter.
    pub slamming: f32,
    /// The inertia of the fluid that moves with the body, and the push of a wave's acceleration.
    pub added_mass: f32,
}

impl Default for Hydrodynamics {
    fn default() -> Self {
        Self::uniform(1.0)
    }
}

impl Hydrodynamics {
    /// Buoyancy alone: a body that is set bobbing never stops.
    pub const NONE: Self = Self::uniform(0.0);

    const fn uniform(k: f32) -> Self {
        Self {
            detail: WaterDetail::Exact,
            drag: k,
            lift: k,
            friction: k,
            angular_damping: k,
            slamming: k,
            added_mass: k,
        }
    }

    pub(crate) fn check(&self) -> Result<()> {
        let strengths = [
            ("drag", self.drag),
            ("lift", self.lift),
            ("friction", self.friction),
            ("angular_damping", self.angular_damping),
            ("slamming", self.slamming),
            ("added_mass", self.added_mass),
        ];
        strengths.into_iter().try_for_each(|(name, strength)| check::between(name, strength, 0.0, 1e3).map(drop))
    }

    pub(super) fn is_none(&self) -> bool {
        Self { detail: WaterDetail::Exact, ..*self } == Self::NONE
    }
}

/// How a body lay in the fluids during a step, and what they did to it. It is all zero for a dry body.
///
/// The volume, its centre, the areas and the waterline are those in the densest fluid that it touches. The forces are
/// those of all fluids, in world axes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Immersion {
    /// In m³.
    pub volume: f32,
    /// The centre of that volume: the centre of buoyancy.
    pub center: Position,
    /// In m².
    pub wetted_area: f32,
    /// The area of the surface within the body, seen from above.
    pub waterplane_area: f32,
    /// The length of that area's outline. Probes have none.
    pub waterline_length: f32,
    /// The force of still pressure alone.
    pub buoyancy: Vec3,
    /// Its torque about the centre of mass.
    pub buoyancy_torque: Vec3,
    /// Everything, added mass included: the steady force that gives the body its motion over the step.
    pub force: Vec3,
    /// The same for the torque about the centre of mass.
    pub torque: Vec3,
    /// How many of the host's samples were not finite. Each was replaced by the mean of the rest.
    pub bad_samples: u32,
}
