//! Bodies: making, describing and destroying them.

use super::access::{querying, reading, writing};
use super::batch::{all_or_nothing, distinct};
use super::memory::{
    Input, Out, Output, choice, constant_for, flag, init_descriptor, known_flags, list, read_descriptor,
};
use super::status::{KeelStatus, boundary};
use super::types::*;
use crate::base::error::Result;
use crate::base::id::{BodyId, ColliderId};
use crate::base::math::Pose;
use crate::geometry::shape::MassProperties;
use crate::state::body::{AxisLocks, BodyDef, BodyState, BodyType, CcdMode, MassOverride};

/// What moves a body.
pub type KeelBodyType = u32;

/// Nothing, though the host may place it elsewhere.
pub const KEEL_BODY_STATIC: KeelBodyType = 0;
/// The host, by a velocity or a target pose. It pushes dynamic bodies and is never pushed.
pub const KEEL_BODY_KINEMATIC: KeelBodyType = 1;
/// Forces, contacts and joints.
pub const KEEL_BODY_DYNAMIC: KeelBodyType = 2;
pub(super) const BODY_TYPES: [BodyType; 3] = [BodyType::Static, BodyType::Kinematic, BodyType::Dynamic];

/// What keeps a fast body from passing through things. A slow body costs the same in every mode.
pub type KeelCcdMode = u32;

pub const KEEL_CCD_DISCRETE: KeelCcdMode = 0;
/// It is swept against static and kinematic bodies.
pub const KEEL_CCD_SWEPT_STATIC: KeelCcdMode = 1;
/// It is swept against every body. The default.
pub const KEEL_CCD_SWEPT_ALL: KeelCcdMode = 2;
/// Its contacts are made as far ahead as it moves in a step. Cheap, but it can be deflected by a near miss.
pub const KEEL_CCD_SPECULATIVE: KeelCcdMode = 3;
const CCD_MODES: [CcdMode; 4] = [CcdMode::Discrete, CcdMode::SweptStatic, CcdMode::SweptAll, CcdMode::Speculative];

/// It keeps its state, but does not move, collide or show in queries.
pub const KEEL_BODY_DISABLED: u32 = 1;
/// It is not being simulated now. A static body always reads as asleep.
pub const KEEL_BODY_ASLEEP: u32 = 2;
pub const KEEL_BODY_NEVER_SLEEPS: u32 = 4;
/// It keeps its angular velocity, where it would otherwise keep its angular momentum.
pub const KEEL_BODY_NOT_GYROSCOPIC: u32 = 8;
/// `mass` replaces that of its colliders, whose inertia is scaled to match.
pub const KEEL_BODY_OWN_MASS: u32 = 16;
/// `center_of_mass` replaces that of its colliders.
pub const KEEL_BODY_OWN_CENTER: u32 = 32;
/// `inertia` replaces that of its colliders.
pub const KEEL_BODY_OWN_INERTIA: u32 = 64;

/// Locks are on the world's axes. For a 2D game in the x-y plane, lock LINEAR_Z, ANGULAR_X and ANGULAR_Y.
pub const KEEL_LOCK_LINEAR_X: u32 = 1;
pub const KEEL_LOCK_LINEAR_Y: u32 = 2;
pub const KEEL_LOCK_LINEAR_Z: u32 = 4;
pub const KEEL_LOCK_ANGULAR_X: u32 = 8;
pub const KEEL_LOCK_ANGULAR_Y: u32 = 16;
pub const KEEL_LOCK_ANGULAR_Z: u32 = 32;

/// Everything that the host chooses about a body.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct KeelBodyDef {
    pub size: u32,
    pub r#type: KeelBodyType,
    /// Of its origin.
    pub position: KeelPosition,
    pub rotation: KeelQuat,
    /// Of its centre of mass.
    pub linear_velocity: KeelVec3,
    pub angular_velocity: KeelVec3,
    /// KEEL_BODY_ bits; none by default.
    pub flags: u32,
    /// KEEL_LOCK_ bits.
    pub locks: u32,
    pub ccd: KeelCcdMode,
    /// The rates at which speed and spin decay, in 1/s; 0 by default.
    pub linear_damping: f32,
    pub angular_damping: f32,
    pub gravity_scale: f32,
    /// For a dynamic body: by default 1000 m/s, and no limit to its spin.
    pub max_linear_speed: f32,
    pub max_angular_speed: f32,
    /// 0 leaves it to the colliders. Any other value that you put here is used, and sets KEEL_BODY_OWN_MASS.
    /// keel_body_get fills in this and the next two as they are in use, whatever the flags.
    pub mass: f32,
    /// In the body's frame. This and the next are used only with their flags.
    pub center_of_mass: KeelVec3,
    /// About the centre of mass, in the body's frame.
    pub inertia: KeelSym3,
    pub user_data: u64,
}

impl Default for KeelBodyDef {
    fn default() -> Self {
        BodyDef::default().into()
    }
}

impl From<BodyDef> for KeelBodyDef {
    fn from(def: BodyDef) -> Self {
        let locked = def.locks.linear.into_iter().chain(def.locks.angular);
        Self {
            size: size_of::<Self>() as u32,
            r#type: constant_for(def.body_type, &BODY_TYPES),
            position: def.state.pose.position.into(),
            rotation: def.state.pose.rotation.into(),
            linear_velocity: def.state.linear_velocity.into(),
            angular_velocity: def.state.angular_velocity.into(),
            flags: flag(KEEL_BODY_DISABLED, !def.enabled)
                | flag(KEEL_BODY_ASLEEP, !def.awake)
                | flag(KEEL_BODY_NEVER_SLEEPS, !def.can_sleep)
                | flag(KEEL_BODY_NOT_GYROSCOPIC, !def.gyroscopic)
                | flag(KEEL_BODY_OWN_MASS, def.mass.mass.is_some())
                | flag(KEEL_BODY_OWN_CENTER, def.mass.center.is_some())
                | flag(KEEL_BODY_OWN_INERTIA, def.mass.inertia.is_some()),
            locks: locked.enumerate().map(|(axis, is_locked)| flag(1 << axis, is_locked)).sum(),
            ccd: constant_for(def.ccd, &CCD_MODES),
            linear_damping: def.linear_damping,
            angular_damping: def.angular_damping,
            gravity_scale: def.gravity_scale,
            max_linear_speed: def.max_linear_speed,
            max_angular_speed: def.max_angular_speed,
            mass: def.mass.mass.unwrap_or_default(),
            center_of_mass: def.mass.center.unwrap_or_default().into(),
            inertia: def.mass.inertia.unwrap_or_default().into(),
            user_data: def.user_data,
        }
    }
}

impl KeelBodyDef {
    /// For a body that is being made.
    pub(super) fn to_new(self) -> Result<BodyDef> {
        Self { flags: self.flags | flag(KEEL_BODY_OWN_MASS, self.mass != 0.0), ..self }.to_rust()
    }

    /// For a body that has this mass now. What keel_body_get filled in before its colliders changed has another inertia
    /// too, which tells it from a mass that the host has chosen.
    fn to_changed(self, now: MassProperties) -> Result<BodyDef> {
        let is_current = [now.inertia, Default::default()].contains(&self.inertia.into());
        if self.mass != now.mass && is_current { self.to_new() } else { self.to_rust() }
    }

    fn to_rust(self) -> Result<BodyDef> {
        let flags = known_flags("flags", self.flags, 2 * KEEL_BODY_OWN_INERTIA - 1)?;
        let locks = known_flags("locks", self.locks, 2 * KEEL_LOCK_ANGULAR_Z - 1)?;
        let (has, locked) =
            (|bit: u32| flags & bit != 0, |first: u32| [1, 2, 4].map(|axis| locks & (first * axis) != 0));
        Ok(BodyDef {
            body_type: choice("type", self.r#type, &BODY_TYPES)?,
            state: BodyState {
                pose: Pose::new(self.position.into(), self.rotation.into()),
                linear_velocity: self.linear_velocity.into(),
                angular_velocity: self.angular_velocity.into(),
            },
            linear_damping: self.linear_damping,
            angular_damping: self.angular_damping,
            gravity_scale: self.gravity_scale,
            max_linear_speed: self.max_linear_speed,
            max_angular_speed: self.max_angular_speed,
            locks: AxisLocks { linear: locked(KEEL_LOCK_LINEAR_X), angular: locked(KEEL_LOCK_ANGULAR_X) },
            ccd: choice("ccd", self.ccd, &CCD_MODES)?,
            gyroscopic: !has(KEEL_BODY_NOT_GYROSCOPIC),
            enabled: !has(KEEL_BODY_DISABLED),
            awake: !has(KEEL_BODY_ASLEEP),
            can_sleep: !has(KEEL_BODY_NEVER_SLEEPS),
            mass: MassOverride {
                mass: has(KEEL_BODY_OWN_MASS).then_some(self.mass),
                center: has(KEEL_BODY_OWN_CENTER).then(|| self.center_of_mass.into()),
                inertia: has(KEEL_BODY_OWN_INERTIA).then(|| self.inertia.into()),
            },
            user_data: self.user_data,
        })
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_body_def_init(def: *mut KeelBodyDef, size: u32) -> KeelStatus {
    boundary(|| init_descriptor(def, size))
}

/// Adds a body. It has no shape until it is given colliders.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_body_create(
    world: KeelWorld,
    def: *const KeelBodyDef,
    body: *mut KeelBody,
) -> KeelStatus {
    writing(world, |world| {
        let out = Out::new("body", body)?;
        out.set(world.create_body(&read_descriptor("def", def)?.to_new()?)?.to_bits());
        Ok(())
    })
}

/// Adds a body for each KeelBodyDef, and writes a KeelBody for each.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_body_create_batch(
    world: KeelWorld,
    defs: *const KeelArray,
    bodies: *const KeelBuffer,
) -> KeelStatus {
    writing(world, |world| {
        let defs = Input::<KeelBodyDef>::new("defs", defs)?;
        let out = Output::<KeelBody>::whole("bodies", bodies)?.holding("bodies", defs.len())?;
        world.bodies.items.reserve(defs.len())?;
        all_or_nothing(
            world,
            ("defs", defs.len()),
            |_, i| defs.get(i).to_new()?.checked().map(drop),
            |world, i| world.create_body(&defs.get(i).to_new()?).map(|body| out.set(i, body.to_bits())),
        )
    })
}

/// Removes a body with its colliders and joints, and wakes what it held up.
#[unsafe(no_mangle)]
pub extern "C" fn keel_body_destroy(world: KeelWorld, body: KeelBody) -> KeelStatus {
    writing(world, |world| world.destroy_body(BodyId::from_bits(body)))
}

/// Removes each KeelBody. None may be listed twice.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_body_destroy_batch(world: KeelWorld, bodies: *const KeelArray) -> KeelStatus {
    writing(world, |world| {
        let bodies = Input::<KeelBody>::whole("bodies", bodies)?;
        let body = |i: usize| BodyId::from_bits(bodies.get(i));
        distinct("bodies", bodies)?;
        all_or_nothing(
            world,
            ("bodies", bodies.len()),
            |world, i| world.free_standing_body(body(i)).map(drop),
            |world, i| world.destroy_body(body(i)),
        )
    })
}

/// Reads a body's description, as it is now.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_body_get(world: KeelWorld, body: KeelBody, def: *mut KeelBodyDef) -> KeelStatus {
    querying(world, |world| {
        let body = BodyId::from_bits(body);
        let (described, mass) = (world.body(body)?.into(), world.body_mass(body)?);
        let (center_of_mass, inertia) = (mass.center.into(), mass.inertia.into());
        Out::descriptor("def", def)?.set(KeelBodyDef { mass: mass.mass, center_of_mass, inertia, ..described });
        Ok(())
    })
}

/// Changes whatever differs from keel_body_get. A change to anything but `user_data` and KEEL_BODY_ASLEEP wakes it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_body_set(world: KeelWorld, body: KeelBody, def: *const KeelBodyDef) -> KeelStatus {
    writing(world, |world| {
        let body = BodyId::from_bits(body);
        world.set_body(body, &read_descriptor("def", def)?.to_changed(world.body_mass(body)?)?)
    })
}

/// Lists a KeelCollider for each collider on a body, newest first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_body_get_colliders(
    world: KeelWorld,
    body: KeelBody,
    colliders: *const KeelBuffer,
    count: *mut u32,
) -> KeelStatus {
    querying(world, |world| {
        list(("colliders", colliders), count, world.colliders_of(BodyId::from_bits(body))?.map(ColliderId::to_bits))
    })
}

/// Lists a KeelBody for each body.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_world_get_bodies(
    world: KeelWorld,
    bodies: *const KeelBuffer,
    count: *mut u32,
) -> KeelStatus {
    reading(world, |world| list(("bodies", bodies), count, world.bodies().map(BodyId::to_bits)))
}
