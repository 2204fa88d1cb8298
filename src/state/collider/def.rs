//! How the host describes a collider.

use super::{Filter, LAYERS, Material};
use crate::base::error::{Error, Result, check};
use crate::base::math::{Transform, Vec3};

/// Everything that the host chooses about a collider, but for its body and its shape.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ColliderDef {
    /// What it meets.
    pub filter: Filter,
    /// A trigger reports what overlaps it, and has no contacts and no mass.
    pub is_trigger: bool,
    /// Whether its contacts give begin and end events. It is enough that one of a pair asks.
    pub contact_events: bool,
    /// Whether its contacts also give a stay event in each step while they are awake.
    pub stay_events: bool,
    /// Whether its contacts go through the world's contact modifier.
    pub modify_contacts: bool,
    /// Contacts are made within the sum of the pair's contact offsets. In metres times the world's length scale.
    pub contact_offset: f32,
    /// A pair rests at the sum of its rest offsets. Less than the contact offset, and in the same unit.
    pub rest_offset: f32,
    /// Its surface, unless its shape names a material from the collider's table.
    pub material: Material,
    /// Its place on its body.
    pub transform: Transform,
    /// Stretches the shape along its own axes. A negative factor mirrors it.
    pub scale: Vec3,
    /// In kg/m³.
    pub density: f32,
    /// A contact gives an event when its normal force passes this, in N, and when it falls back.
    pub force_threshold: f32,
    /// The host's own.
    pub user_data: u64,
}

impl Default for ColliderDef {
    fn default() -> Self {
        Self {
            filter: Filter::default(),
            is_trigger: false,
            contact_events: false,
            stay_events: false,
            modify_contacts: false,
            contact_offset: 0.01,
            rest_offset: 0.0,
            material: Material::default(),
            transform: Transform::IDENTITY,
            scale: Vec3::ONE,
            density: 1000.0,
            force_threshold: f32::INFINITY,
            user_data: 0,
        }
    }
}

impl ColliderDef {
    pub(crate) fn asks_for_events(&self) -> bool {
        self.contact_events || self.stay_events || self.force_threshold.is_finite()
    }

    pub(crate) fn checked(&self) -> Result<Self> {
        const MAX_OFFSET: f32 = 1e3;
        self.material.check()?;
        check::between("layer", self.filter.layer, 0, LAYERS - 1)?;
        check::between("density", self.density, 0.0, 1e12)?;
        check::limit("force_threshold", self.force_threshold)?;
        check::vector("scale", self.scale)?;
        check::between("contact_offset", self.contact_offset, 0.0, MAX_OFFSET)?;
        if check::between("rest_offset", self.rest_offset, -MAX_OFFSET, MAX_OFFSET)? >= self.contact_offset {
            let allowed = format_args!("less than contact_offset, {}", self.contact_offset);
            return Err(Error::argument("rest_offset", self.rest_offset, allowed));
        }
        Ok(Self { transform: check::transform("transform", self.transform)?, ..*self })
    }
}
