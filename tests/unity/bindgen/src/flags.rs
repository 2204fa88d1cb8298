//! The sets of bits that become `[Flags]` enums. In C they are plain integers, so nothing there ties them to a field.

pub struct Flags {
    pub name: &'static str,
    /// How the names of its constants start. A constant that is in no set stays in `Native`.
    constants: &'static [&'static str],
    fields: &'static [&'static str],
}

const fn flags(name: &'static str, constants: &'static [&str], fields: &'static [&str]) -> Flags {
    Flags { name, constants, fields }
}

pub const FLAGS: &[Flags] = &[
    flags("KeelBodyFlags", &["KEEL_BODY_"], &["KeelBodyDef.flags", "KeelBodyState.flags"]),
    flags("KeelBuoyancyFlags", &["KEEL_BUOYANCY_"], &["KeelBuoyancyDef.flags"]),
    flags("KeelCharacterFlags", &["KEEL_CHARACTER_OVERLAP_RECOVERY", "KEEL_CHARACTER_IMMOVABLE"], &["KeelCharacterDef.flags"]),
    flags(
        "KeelCharacterStateFlags",
        &["KEEL_CHARACTER_HIT_", "KEEL_CHARACTER_GROUNDED", "KEEL_CHARACTER_CRUSHED", "KEEL_CHARACTER_SWIMMING"],
        &["KeelCharacterState.flags"],
    ),
    flags("KeelColliderFlags", &["KEEL_COLLIDER_"], &["KeelColliderDef.flags", "KeelFilterSide.flags"]),
    flags("KeelDrawLayers", &["KEEL_DRAW_"], &["KeelDrawDef.layers", "KeelRecorderDef.layers"]),
    flags("KeelForceFlags", &["KEEL_FORCE_"], &["KeelForce.flags"]),
    flags("KeelHitFlags", &["KEEL_HIT_"], &["KeelHit.flags"]),
    flags("KeelJointFlags", &["KEEL_JOINT_"], &["KeelJointDef.flags"]),
    flags("KeelLocks", &["KEEL_LOCK_"], &["KeelBodyDef.locks"]),
    flags("KeelMechanismFlags", &["KEEL_MECHANISM_DISABLED", "KEEL_MECHANISM_CLOSED_PATH"], &["KeelMechanismDef.flags"]),
    flags("KeelMeshFlags", &["KEEL_MESH_"], &["KeelMeshDef.flags"]),
    flags("KeelQueryFlags", &["KEEL_QUERY_"], &["KeelQuery.flags"]),
    flags("KeelRigFlags", &["KEEL_RIG_TELEPORT"], &["KeelRigDrive.flags"]),
    flags("KeelSettingsFlags", &["KEEL_SETTINGS_"], &["KeelSettings.flags"]),
    flags("KeelStateFields", &["KEEL_STATE_"], &[]),
    flags("KeelSurfaceFlags", &["KEEL_SURFACE_"], &["KeelSurfaceDef.flags"]),
    flags("KeelVehicleFlags", &["KEEL_VEHICLE_AUTOMATIC", "KEEL_VEHICLE_ANTI_LOCK"], &["KeelVehicleDef.flags"]),
];

impl Flags {
    /// A constant's name without KEEL_ and its topic, if it is in this set.
    pub fn member<'a>(&self, constant: &'a str) -> Option<&'a str> {
        self.constants.iter().find(|start| constant.starts_with(*start))?;
        constant.splitn(3, '_').nth(2)
    }

    /// The set that a field holds, given as `KeelBodyDef.flags`.
    pub fn of_field(path: &str) -> Option<&'static Self> {
        FLAGS.iter().find(|set| set.fields.contains(&path))
    }
}
