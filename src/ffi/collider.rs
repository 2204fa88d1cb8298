//! Colliders and their materials.

use super::access::{querying, writing};
use super::batch::{all_or_nothing, distinct};
use super::memory::{
    Input, Out, Output, choice, constant_for, flag, init_descriptor, known_flags, list, read_descriptor,
};
use super::shape::SHAPES;
use super::status::{KeelStatus, boundary};
use super::types::*;
use crate::base::error::{Error, Result, check};
use crate::base::id::{BodyId, ColliderId};
use crate::state::collider::{Collider, ColliderDef, Combine, Filter, Material};
use crate::world::World;

/// How two surfaces' values make one. If they ask for different ways, the greater constant wins, as in Unity.
pub type KeelCombine = u32;

pub const KEEL_COMBINE_AVERAGE: KeelCombine = 0;
pub const KEEL_COMBINE_MINIMUM: KeelCombine = 1;
pub const KEEL_COMBINE_MULTIPLY: KeelCombine = 2;
pub const KEEL_COMBINE_MAXIMUM: KeelCombine = 3;
const COMBINES: [Combine; 4] = [Combine::Average, Combine::Minimum, Combine::Multiply, Combine::Maximum];

/// How a surface grips and bounces. The fields are those of the same names in KeelColliderDef.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct KeelMaterial {
    pub static_friction: f32,
    pub dynamic_friction: f32,
    pub restitution: f32,
    pub rolling_resistance: f32,
    pub surface_velocity: KeelVec3,
    pub friction_combine: KeelCombine,
    pub restitution_combine: KeelCombine,
}

impl Default for KeelMaterial {
    fn default() -> Self {
        Material::default().into()
    }
}

impl From<Material> for KeelMaterial {
    fn from(material: Material) -> Self {
        KeelColliderDef::from(ColliderDef { material, ..ColliderDef::default() }).material()
    }
}

impl KeelMaterial {
    fn to_rust(self) -> Result<Material> {
        Ok(Material {
            static_friction: self.static_friction,
            dynamic_friction: self.dynamic_friction,
            restitution: self.restitution,
            rolling_resistance: self.rolling_resistance,
            surface_velocity: self.surface_velocity.into(),
            friction_combine: choice("friction_combine", self.friction_combine, &COMBINES)?,
            restitution_combine: choice("restitution_combine", self.restitution_combine, &COMBINES)?,
        })
    }
}

/// It reports what overlaps it, and has no contacts and no mass.
pub const KEEL_COLLIDER_TRIGGER: u32 = 1;
/// Its contacts give begin and end events. It is enough that one of a pair asks.
pub const KEEL_COLLIDER_CONTACT_EVENTS: u32 = 2;
/// Its contacts also give a stay event in each step while they are awake.
pub const KEEL_COLLIDER_STAY_EVENTS: u32 = 4;
/// Its contacts go through the world's contact modifier.
pub const KEEL_COLLIDER_MODIFY_CONTACTS: u32 = 8;
/// For keel_collider_set with a new shape: its mass and inertia stay, as a change of detail wants.
pub const KEEL_COLLIDER_KEEP_MASS: u32 = 16;

/// A shape on a body, and everything that the host chooses about it.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct KeelColliderDef {
    pub size: u32,
    /// KEEL_COLLIDER_ bits; none by default.
    pub flags: u32,
    /// It cannot be changed later.
    pub body: KeelBody,
    /// The collider keeps the shape alive, so the handle may be destroyed. keel_collider_get gives KEEL_SAME.
    pub shape: KeelShape,
    /// Its place on its body.
    pub transform: KeelTransform,
    /// Stretches the shape along its own axes. A negative factor mirrors it.
    pub scale: KeelVec3,
    /// 1000 kg/m^3 by default.
    pub density: f32,
    /// The coefficients while it sticks and while it slips; 0.6 by default. The static one is never taken as less.
    pub static_friction: f32,
    pub dynamic_friction: f32,
    /// The share of the approach speed that a bounce gives back, from 0 (the default) to 1.
    pub restitution: f32,
    /// The torque that resists rolling, as a share of load times radius. The greater of a pair's counts.
    pub rolling_resistance: f32,
    /// How the surface moves, as a belt does, in the collider's frame.
    pub surface_velocity: KeelVec3,
    pub friction_combine: KeelCombine,
    pub restitution_combine: KeelCombine,
    /// Contacts are made within the sum of the pair's contact offsets: 0.01 by default, times the length scale.
    pub contact_offset: f32,
    /// A pair rests at the sum of its rest offsets: 0 by default, and less than the contact offset.
    pub rest_offset: f32,
    /// A contact gives an event when its normal force passes this, and when it falls back. Infinite by default.
    pub force_threshold: f32,
    /// From 0 to 63. What meets is decided by a shared group, then exclusions, then inclusions, then the layer matrix.
    pub layer: u32,
    /// Colliders that share a negative group never meet, and those that share a positive one always do.
    pub group: i32,
    /// For the filter shader and for queries.
    pub filter_data: [u32; 4],
    pub reserved: u32,
    /// A bit for each layer that it meets even where the matrix says no.
    pub include_layers: u64,
    /// A bit for each layer that it never meets.
    pub exclude_layers: u64,
    pub user_data: u64,
}

impl Default for KeelColliderDef {
    fn default() -> Self {
        ColliderDef::default().into()
    }
}

impl From<ColliderDef> for KeelColliderDef {
    fn from(def: ColliderDef) -> Self {
        Self {
            size: size_of::<Self>() as u32,
            flags: flag(KEEL_COLLIDER_TRIGGER, def.is_trigger)
                | flag(KEEL_COLLIDER_CONTACT_EVENTS, def.contact_events)
                | flag(KEEL_COLLIDER_STAY_EVENTS, def.stay_events)
                | flag(KEEL_COLLIDER_MODIFY_CONTACTS, def.modify_contacts),
            body: 0,
            shape: 0,
            transform: def.transform.into(),
            scale: def.scale.into(),
            density: def.density,
            static_friction: def.material.static_friction,
            dynamic_friction: def.material.dynamic_friction,
            restitution: def.material.restitution,
            rolling_resistance: def.material.rolling_resistance,
            surface_velocity: def.material.surface_velocity.into(),
            friction_combine: constant_for(def.material.friction_combine, &COMBINES),
            restitution_combine: constant_for(def.material.restitution_combine, &COMBINES),
            contact_offset: def.contact_offset,
            rest_offset: def.rest_offset,
            force_threshold: def.force_threshold,
            layer: def.filter.layer,
            group: def.filter.group,
            filter_data: def.filter.data,
            reserved: 0,
            include_layers: def.filter.include_layers,
            exclude_layers: def.filter.exclude_layers,
            user_data: def.user_data,
        }
    }
}

impl KeelColliderDef {
    fn material(&self) -> KeelMaterial {
        KeelMaterial {
            static_friction: self.static_friction,
            dynamic_friction: self.dynamic_friction,
            restitution: self.restitution,
            rolling_resistance: self.rolling_resistance,
            surface_velocity: self.surface_velocity,
            friction_combine: self.friction_combine,
            restitution_combine: self.restitution_combine,
        }
    }

    pub(super) fn to_rust(self) -> Result<ColliderDef> {
        let flags = known_flags("flags", self.flags, 2 * KEEL_COLLIDER_KEEP_MASS - 1)?;
        let Self { layer, group, include_layers, exclude_layers, filter_data: data, .. } = self;
        Ok(ColliderDef {
            filter: Filter { layer, group, include_layers, exclude_layers, data },
            is_trigger: flags & KEEL_COLLIDER_TRIGGER != 0,
            contact_events: flags & KEEL_COLLIDER_CONTACT_EVENTS != 0,
            stay_events: flags & KEEL_COLLIDER_STAY_EVENTS != 0,
            modify_contacts: flags & KEEL_COLLIDER_MODIFY_CONTACTS != 0,
            contact_offset: self.contact_offset,
            rest_offset: self.rest_offset,
            material: self.material().to_rust()?,
            transform: self.transform.into(),
            scale: self.scale.into(),
            density: self.density,
            force_threshold: self.force_threshold,
            user_data: self.user_data,
        })
    }

    fn checked(self, world: &World) -> Result<Collider> {
        world.checked_collider(BodyId::from_bits(self.body), &SHAPES.get(self.shape)?, &self.to_rust()?)
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_collider_def_init(def: *mut KeelColliderDef, size: u32) -> KeelStatus {
    boundary(|| init_descriptor(def, size))
}

/// Puts a shape on a body, and adds to the body's mass. `collider` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_collider_create(
    world: KeelWorld,
    def: *const KeelColliderDef,
    collider: *mut KeelCollider,
) -> KeelStatus {
    writing(world, |world| {
        let def = read_descriptor("def", def)?;
        let created = world.create_collider(BodyId::from_bits(def.body), &SHAPES.get(def.shape)?, &def.to_rust()?)?;
        Out::optional(collider).set(created.to_bits());
        Ok(())
    })
}

/// Adds a collider for each KeelColliderDef, and writes a KeelCollider for each unless `colliders` is null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_collider_create_batch(
    world: KeelWorld,
    defs: *const KeelArray,
    colliders: *const KeelBuffer,
) -> KeelStatus {
    writing(world, |world| {
        let defs = Input::<KeelColliderDef>::new("defs", defs)?;
        let wanted = if colliders.is_null() { 0 } else { defs.len() };
        let out = Output::<KeelCollider>::whole("colliders", colliders)?.holding("colliders", wanted)?;
        world.colliders.items.reserve(defs.len())?;
        for (index, collider) in defs.collect("defs", |def| def.checked(world))?.into_iter().enumerate() {
            let created = world.add_collider(collider);
            if index < wanted {
                out.set(index, created.to_bits());
            }
        }
        Ok(())
    })
}

/// Takes a collider off its body, and wakes what it held up.
#[unsafe(no_mangle)]
pub extern "C" fn keel_collider_destroy(world: KeelWorld, collider: KeelCollider) -> KeelStatus {
    writing(world, |world| world.destroy_collider(ColliderId::from_bits(collider)))
}

/// Removes each KeelCollider. None may be listed twice.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_collider_destroy_batch(world: KeelWorld, colliders: *const KeelArray) -> KeelStatus {
    writing(world, |world| {
        let colliders = Input::<KeelCollider>::whole("colliders", colliders)?;
        let collider = |i: usize| ColliderId::from_bits(colliders.get(i));
        distinct("colliders", colliders)?;
        all_or_nothing(
            world,
            ("colliders", colliders.len()),
            |world, i| world.free_standing_collider(collider(i)).map(drop),
            |world, i| world.destroy_collider(collider(i)),
        )
    })
}

/// Reads a collider's description.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_collider_get(
    world: KeelWorld,
    collider: KeelCollider,
    def: *mut KeelColliderDef,
) -> KeelStatus {
    querying(world, |world| {
        let collider = ColliderId::from_bits(collider);
        let (body, described) = (world.collider_body(collider)?.to_bits(), world.collider(collider)?.into());
        Out::descriptor("def", def).map(|out| out.set(KeelColliderDef { body, shape: KEEL_SAME, ..described }))
    })
}

/// Changes whatever differs from keel_collider_get, from the next step on, and wakes what that affects. If the new
/// shape is an edit of the height field that it had, only the bodies over the edit wake.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_collider_set(
    world: KeelWorld,
    collider: KeelCollider,
    def: *const KeelColliderDef,
) -> KeelStatus {
    writing(world, |world| {
        let (collider, def) = (ColliderId::from_bits(collider), read_descriptor("def", def)?);
        if ![0, world.collider_body(collider)?.to_bits()].contains(&def.body) {
            return Err(Error::invalid(format!("body is {:#x}; a collider cannot move to another body", def.body)));
        }
        let shape = (def.shape != KEEL_SAME).then(|| SHAPES.get(def.shape)).transpose()?;
        let swap = shape.as_ref().map(|shape| (shape, def.flags & KEEL_COLLIDER_KEEP_MASS != 0));
        world.change_collider(collider, &def.to_rust()?, swap)
    })
}

/// Lists each KeelMaterial that keel_collider_set_materials gave a collider.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_collider_get_materials(
    world: KeelWorld,
    collider: KeelCollider,
    materials: *const KeelBuffer,
    count: *mut u32,
) -> KeelStatus {
    querying(world, |world| {
        let table = world.collider_materials(ColliderId::from_bits(collider))?;
        list(("materials", materials), count, table.iter().map(|&material| KeelMaterial::from(material)))
    })
}

/// Sets the table of KeelMaterial that a mesh's or height field's triangles name. One past its end is the collider's own.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_collider_set_materials(
    world: KeelWorld,
    collider: KeelCollider,
    materials: *const KeelArray,
) -> KeelStatus {
    writing(world, |world| {
        let materials = Input::<KeelMaterial>::new("materials", materials)?;
        check::count("materials.count", materials.len(), 1 << 16)?;
        world.set_collider_materials(
            ColliderId::from_bits(collider),
            &materials.collect("materials", KeelMaterial::to_rust)?,
        )
    })
}
