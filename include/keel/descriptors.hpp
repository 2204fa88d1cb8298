// Descriptors, with their defaults or from a preset.

#ifndef KEEL_DESCRIPTORS_HPP
#define KEEL_DESCRIPTORS_HPP

#include "outputs.hpp"

namespace keel {

// A descriptor that starts out with its defaults.
template <class Struct, KeelStatus (*init)(Struct*, uint32_t)>
struct Defaults : Struct {
    Defaults() { init(this, sizeof(Struct)); }
    Defaults(const Struct& other) : Struct(other) {}
};

using WorldDef = Defaults<KeelWorldDef, keel_world_def_init>;
using Settings = Defaults<KeelSettings, keel_settings_init>;
using Capacities = Defaults<KeelCapacities, keel_capacities_init>;
using BodyDef = Defaults<KeelBodyDef, keel_body_def_init>;
using ColliderDef = Defaults<KeelColliderDef, keel_collider_def_init>;
using MeshDef = Defaults<KeelMeshDef, keel_mesh_def_init>;
using HeightFieldDef = Defaults<KeelHeightFieldDef, keel_height_field_def_init>;
using FieldDef = Defaults<KeelFieldDef, keel_field_def_init>;
using CookDef = Defaults<KeelCookDef, keel_cook_def_init>;
using Explosion = Defaults<KeelExplosion, keel_explosion_init>;
using JointDef = Defaults<KeelJointDef, keel_joint_def_init>;
using Query = Defaults<KeelQuery, keel_query_init>;
using QueryFilter = Defaults<KeelQueryFilter, keel_query_filter_init>;
using Trajectory = Defaults<KeelTrajectory, keel_trajectory_init>;
using CharacterDef = Defaults<KeelCharacterDef, keel_character_def_init>;
using MechanismDef = Defaults<KeelMechanismDef, keel_mechanism_def_init>;
using VehicleDef = Defaults<KeelVehicleDef, keel_vehicle_def_init>;
using WheelDef = Defaults<KeelWheelDef, keel_wheel_def_init>;
using Blast = Defaults<KeelBlast, keel_blast_init>;
using BoneDef = Defaults<KeelBoneDef, keel_bone_def_init>;
using RigDef = Defaults<KeelRigDef, keel_rig_def_init>;
using FluidDef = Defaults<KeelFluidDef, keel_fluid_def_init>;
using SurfaceDef = Defaults<KeelSurfaceDef, keel_surface_def_init>;
using BuoyancyDef = Defaults<KeelBuoyancyDef, keel_buoyancy_def_init>;
using WaterStep = Defaults<KeelWaterStep, keel_water_step_init>;
using DrawDef = Defaults<KeelDrawDef, keel_draw_def_init>;
using RecorderDef = Defaults<KeelRecorderDef, keel_recorder_def_init>;

// Gives `bones` the KeelBoneDef of each bone of a person.
template <class Vector>
Status humanoid(float height, float mass, Vector& bones) {
    return detail::list<KeelBoneDef>(bones, keel_bone_def_humanoid, height, mass);
}

inline Result<KeelMechanismDef> mechanism_preset(KeelMechanismKind kind) {
    return detail::describe<KeelMechanismDef>(keel_mechanism_def_preset, kind);
}

}  // namespace keel

#endif
