//! Gears, racks, pulleys and paths.

use super::access::{reading, writing};
use super::joint::KeelJointAxis;
use super::memory::{
    Input, Out, Output, choice, constant_for, flag, init_descriptor, known_flags, list, read_descriptor,
};
use super::status::{KeelStatus, boundary};
use super::types::*;
use crate::base::error::{Result, check};
use crate::base::id::{BodyId, JointId, MechanismId};
use crate::state::mechanism::{MAX_POINTS, MechanismDef, MechanismKind, MechanismState, Path, PathAlignment};

/// What a mechanism ties together. Each has one position, which its axis locks, limits or drives.
pub type KeelMechanismKind = u32;

/// Two hinges. Its position is the first's angle less `ratio` times the second's: its play.
pub const KEEL_MECHANISM_GEAR: KeelMechanismKind = 0;
/// A hinge and a slider. Its position is `ratio`, the pinion's radius, times the angle, less the slider's travel.
pub const KEEL_MECHANISM_RACK_AND_PINION: KeelMechanismKind = 1;
/// A rope from one body over two pulleys to another. Its position is what has been paid out: the first side's length,
/// and `ratio` times the second's.
pub const KEEL_MECHANISM_PULLEY: KeelMechanismKind = 2;
/// The second body on a path. Its position is the distance along that.
pub const KEEL_MECHANISM_PATH: KeelMechanismKind = 3;
const KINDS: [MechanismKind; 4] =
    [MechanismKind::Gear, MechanismKind::RackAndPinion, MechanismKind::Pulley, MechanismKind::Path];

/// How a body on a path is turned.
pub type KeelPathAlignment = u32;

/// As it likes, as a bead is.
pub const KEEL_PATH_ALIGNMENT_FREE: KeelPathAlignment = 0;
/// Its anchor's x lies along the path, and it can roll about that.
pub const KEEL_PATH_ALIGNMENT_TANGENT: KeelPathAlignment = 1;
/// And its anchor's y lies along the path's normal, as a cart's does.
pub const KEEL_PATH_ALIGNMENT_FULL: KeelPathAlignment = 2;
const ALIGNMENTS: [PathAlignment; 3] = [PathAlignment::Free, PathAlignment::Tangent, PathAlignment::Full];

/// It does nothing. A mechanism that breaks gets this flag.
pub const KEEL_MECHANISM_DISABLED: u32 = 1;
/// The last of its `points` is followed by the first.
pub const KEEL_MECHANISM_CLOSED_PATH: u32 = 2;

/// Everything that the host chooses about a mechanism. A kind passes over the fields that are not its own.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct KeelMechanismDef {
    pub size: u32,
    pub kind: KeelMechanismKind,
    /// KEEL_MECHANISM_DISABLED and KEEL_MECHANISM_CLOSED_PATH.
    pub flags: u32,
    pub alignment: KeelPathAlignment,
    pub user_data: u64,
    /// Of a gear or a rack and pinion. It moves their second bodies, and their first ones bear the reaction.
    pub joints: [KeelJoint; 2],
    /// Of a pulley; a path has only the second. 0 is the world.
    pub bodies: [KeelBody; 2],
    /// Within each of those.
    pub anchors: [KeelPose; 2],
    /// What the pulleys or the path are fixed to.
    pub carrier: KeelBody,
    /// Within the carrier.
    pub pulleys: [KeelPosition; 2],
    /// KeelPosition, within the carrier. The path is a cubic spline through them.
    pub points: KeelArray,
    /// A KeelVec3 for each, which says how the path banks. Without them it starts with y up, and twists as little as it
    /// can.
    pub normals: KeelArray,
    /// Without `points`, it runs on the path of this mechanism, as the carts of a train do. keel_mechanism_get names
    /// the mechanism itself here.
    pub path_of: KeelMechanism,
    /// Acts on its position. That starts at zero, but for a path's.
    pub axis: KeelJointAxis,
    pub ratio: f32,
    /// A greater force or torque on the second body over a step disables it, with a KeelJointEvent. The default is
    /// infinite.
    pub break_force: f32,
    pub break_torque: f32,
    pub reserved: u32,
}

/// Where a mechanism stands, and what it bears.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct KeelMechanismState {
    /// A closed path counts laps.
    pub position: f64,
    /// Of a path: from end to end, or once round.
    pub length: f64,
    pub velocity: f32,
    /// The mean on the second body over the last step in which it was awake, in world axes.
    pub force: KeelVec3,
    /// Likewise, about its anchor.
    pub torque: KeelVec3,
    pub reserved: u32,
}

impl Default for KeelMechanismDef {
    fn default() -> Self {
        MechanismDef::default().into()
    }
}

impl From<MechanismDef> for KeelMechanismDef {
    fn from(def: MechanismDef) -> Self {
        let is_closed = def.path.is_some_and(|path| path.is_closed());
        Self {
            size: size_of::<Self>() as u32,
            kind: constant_for(def.kind, &KINDS),
            flags: flag(KEEL_MECHANISM_DISABLED, !def.enabled) | flag(KEEL_MECHANISM_CLOSED_PATH, is_closed),
            alignment: constant_for(def.alignment, &ALIGNMENTS),
            user_data: def.user_data,
            joints: def.joints.map(JointId::to_bits),
            bodies: def.bodies.map(BodyId::to_bits),
            anchors: def.anchors.map(Into::into),
            carrier: def.carrier.to_bits(),
            pulleys: def.pulleys.map(Into::into),
            points: KeelArray::default(),
            normals: KeelArray::default(),
            path_of: 0,
            axis: def.axis.into(),
            ratio: def.ratio,
            break_force: def.break_force,
            break_torque: def.break_torque,
            reserved: 0,
        }
    }
}

impl KeelMechanismDef {
    unsafe fn to_rust(self, world: &crate::World) -> Result<MechanismDef> {
        let flags = known_flags("flags", self.flags, KEEL_MECHANISM_DISABLED | KEEL_MECHANISM_CLOSED_PATH)?;
        let points = Input::<KeelPosition>::whole("points", &raw const self.points)?;
        let normals = Input::<KeelVec3>::whole("normals", &raw const self.normals)?;
        check::count("points.count", points.len(), MAX_POINTS).and(check::count(
            "normals.count",
            normals.len(),
            MAX_POINTS,
        ))?;
        let path = match (points.len(), self.path_of) {
            (0, 0) => None,
            (0, other) => world.mechanism(MechanismId::from_bits(other))?.path,
            _ => Some(Path::new(
                &points.collect("points", |point| Ok(point.into()))?,
                &normals.collect("normals", |normal| Ok(normal.into()))?,
                flags & KEEL_MECHANISM_CLOSED_PATH != 0,
            )?),
        };
        Ok(MechanismDef {
            kind: choice("kind", self.kind, &KINDS)?,
            joints: self.joints.map(JointId::from_bits),
            bodies: self.bodies.map(BodyId::from_bits),
            anchors: self.anchors.map(Into::into),
            carrier: BodyId::from_bits(self.carrier),
            pulleys: self.pulleys.map(Into::into),
            path,
            alignment: choice("alignment", self.alignment, &ALIGNMENTS)?,
            ratio: self.ratio,
            axis: self.axis.to_rust("axis")?,
            break_force: self.break_force,
            break_torque: self.break_torque,
            enabled: flags & KEEL_MECHANISM_DISABLED == 0,
            user_data: self.user_data,
        })
    }
}

/// Describes a gear without play.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_mechanism_def_init(def: *mut KeelMechanismDef, size: u32) -> KeelStatus {
    boundary(|| init_descriptor(def, size))
}

/// Describes a gear or rack without play, a rope that is taut and can go slack, or a free run along a path.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_mechanism_def_preset(kind: KeelMechanismKind, def: *mut KeelMechanismDef) -> KeelStatus {
    boundary(|| {
        Out::descriptor("def", def)?.set(MechanismDef::new(choice("kind", kind, &KINDS)?).into());
        Ok(())
    })
}

/// Adds a mechanism as its bodies now stand, and wakes them. It is destroyed with any of its bodies or joints.
/// `mechanism` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_mechanism_create(
    world: KeelWorld,
    def: *const KeelMechanismDef,
    mechanism: *mut KeelMechanism,
) -> KeelStatus {
    writing(world, |world| {
        let def = read_descriptor("def", def)?.to_rust(world)?;
        Out::optional(mechanism).set(world.create_mechanism(&def)?.to_bits());
        Ok(())
    })
}

/// Removes a mechanism, and wakes its bodies.
#[unsafe(no_mangle)]
pub extern "C" fn keel_mechanism_destroy(world: KeelWorld, mechanism: KeelMechanism) -> KeelStatus {
    writing(world, |world| world.destroy_mechanism(MechanismId::from_bits(mechanism)))
}

/// Reads a mechanism's description.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_mechanism_get(
    world: KeelWorld,
    mechanism: KeelMechanism,
    def: *mut KeelMechanismDef,
) -> KeelStatus {
    reading(world, |world| {
        let found = world.mechanism(MechanismId::from_bits(mechanism))?;
        Out::descriptor("def", def)?.set(KeelMechanismDef { path_of: mechanism, ..found.into() });
        Ok(())
    })
}

/// Replaces a mechanism's description, and wakes its bodies. If it ties other things, has another ratio or is enabled
/// again, its position starts afresh.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_mechanism_set(
    world: KeelWorld,
    mechanism: KeelMechanism,
    def: *const KeelMechanismDef,
) -> KeelStatus {
    writing(world, |world| {
        let def = read_descriptor("def", def)?.to_rust(world)?;
        world.set_mechanism(MechanismId::from_bits(mechanism), &def)
    })
}

/// Writes a KeelMechanismState for each KeelMechanism.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_mechanism_get_states(
    world: KeelWorld,
    mechanisms: *const KeelArray,
    states: *const KeelBuffer,
) -> KeelStatus {
    reading(world, |world| {
        Output::new("states", states)?.answer(
            "states",
            ("mechanisms", Input::whole("mechanisms", mechanisms)?),
            |bits| {
                let MechanismState { position, length, velocity, force, torque } =
                    world.mechanism_state(MechanismId::from_bits(bits))?;
                let (force, torque) = (force.into(), torque.into());
                Ok(core::iter::once(KeelMechanismState { position, length, velocity, force, torque, reserved: 0 }))
            },
        )
    })
}

/// Lists a KeelMechanism for each mechanism.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_world_get_mechanisms(
    world: KeelWorld,
    mechanisms: *const KeelBuffer,
    count: *mut u32,
) -> KeelStatus {
    reading(world, |world| list(("mechanisms", mechanisms), count, world.mechanisms().map(MechanismId::to_bits)))
}
