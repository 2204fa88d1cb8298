// A world, with a method for each call that takes one.

#ifndef KEEL_WORLD_HPP
#define KEEL_WORLD_HPP

#include "descriptors.hpp"
#include "outputs.hpp"
#include "owner.hpp"
#include "saving.hpp"
#include "shape.hpp"
#include "tile.hpp"

#include <optional>
#include <type_traits>
#include <utility>

namespace keel {

// It owns all that is in it, so bodies, colliders and the rest are plain handles.
class World : public Owner<keel_world_destroy> {
public:
    using Owner::Owner;

    static Result<World> create(const KeelWorldDef& def = WorldDef()) {
        return detail::get<World, KeelWorld>(keel_world_create, &def);
    }

    Status step(float dt) { return keel_world_step(handle(), dt); }
    Status optimize() { return keel_world_optimize(handle()); }
    Status set_settings(const KeelSettings& settings) { return keel_world_set_settings(handle(), &settings); }
    Result<KeelSettings> settings() const { return detail::describe<KeelSettings>(keel_world_get_settings, handle()); }
    Status set_time(double time) { return keel_world_set_time(handle(), time); }
    Result<KeelWorldInfo> info() const { return detail::describe<KeelWorldInfo>(keel_world_get_info, handle()); }
    Result<uint64_t> hash() const { return detail::get<uint64_t>(keel_world_get_hash, handle()); }
    Status save(Snapshot& snapshot) const { return keel_world_save(handle(), snapshot.handle()); }
    Status restore(const Snapshot& snapshot) { return keel_world_restore(handle(), snapshot.handle()); }

    // Memory, threads and streaming

    Result<KeelMemory> memory() const { return detail::describe<KeelMemory>(keel_world_get_memory, handle()); }
    Status reserve(const KeelCapacities& capacities) { return keel_world_reserve(handle(), &capacities); }
    Status set_shared(bool is_shared) { return keel_world_set_shared(handle(), is_shared); }
    Status add_tile(const Tile& tile, Span<KeelBody> ids, Span<KeelCollider> collider_ids = {}) {
        return keel_world_add_tile(handle(), tile.handle(), ids.raw(), collider_ids.raw_or_null());
    }
    Status unload_bodies(Span<const KeelBody> ids) { return keel_world_unload_bodies(handle(), ids.raw()); }

    // Saving

    Result<Bytes> to_bytes(KeelShapeStorage storage = KEEL_SHAPE_STORAGE_HELD) const {
        return detail::get<Bytes, KeelBytes>(keel_world_to_bytes, handle(), storage);
    }
    Status load(const void* data, uint64_t size, Span<const KeelShape> shapes = {}) {
        return keel_world_load(handle(), data, size, shapes.raw());
    }
    Status adopt(Span<const uint64_t> handles, Span<uint64_t> out) const {
        return keel_world_adopt_handles(handle(), handles.raw(), out.raw());
    }
    Result<Bytes> part_to_bytes(Span<const KeelBody> ids, KeelShapeStorage storage = KEEL_SHAPE_STORAGE_HELD) const {
        return detail::get<Bytes, KeelBytes>(keel_world_part_to_bytes, handle(), ids.raw(), storage);
    }
    // Gives how many bodies it has added, which may be more than fit.
    Result<uint32_t> add_part(const void* data, uint64_t size, const KeelPose& pose, Span<KeelBody> out = {},
                              Span<const KeelShape> shapes = {}) {
        return detail::get<uint32_t>(keel_world_add_part, handle(), data, size, shapes.raw(), &pose, out.raw_or_null());
    }
    Status apply_delta(const Snapshot& base, const void* data, uint64_t size) {
        return keel_world_apply_delta(handle(), base.handle(), data, size);
    }

    // Bodies

    Result<KeelBody> create_body(const KeelBodyDef& def) {
        return detail::get<KeelBody>(keel_body_create, handle(), &def);
    }
    Result<KeelBodyDef> body(KeelBody id) const { return detail::describe<KeelBodyDef>(keel_body_get, handle(), id); }
    Status set_body(KeelBody id, const KeelBodyDef& def) { return keel_body_set(handle(), id, &def); }
    Status destroy_body(KeelBody id) { return keel_body_destroy(handle(), id); }
    Status create_bodies(Span<const KeelBodyDef> defs, Span<KeelBody> ids) {
        return keel_body_create_batch(handle(), defs.raw(), ids.raw());
    }
    Status destroy_bodies(Span<const KeelBody> ids) { return keel_body_destroy_batch(handle(), ids.raw()); }
    template <class Vector>
    Status bodies(Vector& out) const {
        return detail::list<KeelBody>(out, keel_world_get_bodies, handle());
    }
    template <class Vector>
    Status body_colliders(KeelBody id, Vector& out) const {
        return detail::list<KeelCollider>(out, keel_body_get_colliders, handle(), id);
    }
    template <class Vector>
    Status body_joints(KeelBody id, Vector& out) const {
        return detail::list<KeelJoint>(out, keel_body_get_joints, handle(), id);
    }

    // Colliders

    Result<KeelCollider> create_collider(const KeelColliderDef& def) {
        return detail::get<KeelCollider>(keel_collider_create, handle(), &def);
    }
    Result<KeelCollider> create_collider(KeelBody id, const Shape& shape, KeelColliderDef def = ColliderDef()) {
        def.body = id;
        def.shape = shape.handle();
        return create_collider(def);
    }
    Result<KeelColliderDef> collider(KeelCollider id) const {
        return detail::describe<KeelColliderDef>(keel_collider_get, handle(), id);
    }
    Status set_collider(KeelCollider id, const KeelColliderDef& def) { return keel_collider_set(handle(), id, &def); }
    Status destroy_collider(KeelCollider id) { return keel_collider_destroy(handle(), id); }
    Status create_colliders(Span<const KeelColliderDef> defs, Span<KeelCollider> ids = {}) {
        return keel_collider_create_batch(handle(), defs.raw(), ids.raw_or_null());
    }
    Status destroy_colliders(Span<const KeelCollider> ids) { return keel_collider_destroy_batch(handle(), ids.raw()); }
    template <class Vector>
    Status materials(KeelCollider id, Vector& out) const {
        return detail::list<KeelMaterial>(out, keel_collider_get_materials, handle(), id);
    }
    Status set_materials(KeelCollider id, Span<const KeelMaterial> table) {
        return keel_collider_set_materials(handle(), id, table.raw());
    }

    // Filters

    Result<uint64_t> layer_mask(uint32_t layer) const {
        return detail::get<uint64_t>(keel_world_get_layer_mask, handle(), layer);
    }
    Status set_layer_mask(uint32_t layer, uint64_t mask) { return keel_world_set_layer_mask(handle(), layer, mask); }
    // The answer is the result's value().
    Result<bool> ignored(KeelCollider a, KeelCollider b) const {
        return detail::get<bool, uint32_t>(keel_collider_get_ignored, handle(), a, b);
    }
    Status set_ignored(KeelCollider a, KeelCollider b, bool is_ignored) {
        return keel_collider_set_ignored(handle(), a, b, is_ignored);
    }
    // `shader(a, b, flags)` takes two KeelFilterSide, gives the pair's flags, and must not throw.
    // Keel keeps a copy of its bytes, so what it captures are its constants.
    template <class Shader>
    Status set_filter_shader(Shader shader) {
        static_assert(std::is_trivially_copy_constructible_v<Shader> && std::is_trivially_destructible_v<Shader>,
                      "a filter shader is copied as bytes");
        static_assert(alignof(Shader) <= 16, "a filter shader's copy is aligned to 16");
        KeelFilterShader call = [](const KeelFilterSide* a, const KeelFilterSide* b, uint32_t flags,
                                   const void* copy) noexcept -> uint32_t {
            return (*static_cast<const Shader*>(copy))(*a, *b, flags);
        };
        return keel_world_set_filter_shader(handle(), call, &shader, sizeof shader);
    }
    Status clear_filter_shader() { return keel_world_set_filter_shader(handle(), nullptr, nullptr, 0); }
    // `modifier(edit)` changes a KeelContactEdit, and must not throw. It is not copied: keep it while it is set.
    template <class Modifier>
    Status set_contact_modifier(Modifier& modifier) {
        KeelContactModifier call = [](KeelContactEdit* edit, void* context) noexcept {
            (*static_cast<Modifier*>(context))(*edit);
        };
        return keel_world_set_contact_modifier(handle(), call, detail::context_of(modifier));
    }
    Status clear_contact_modifier() { return keel_world_set_contact_modifier(handle(), nullptr, nullptr); }

    // Motion

    Result<KeelBodyState> state(KeelBody id) const {
        KeelBodyState found{};
        Status status = states({id}, Span<KeelBodyState>(&found, 1));
        return {status, std::move(found)};
    }
    Status states(Span<const KeelBody> ids, Span<KeelBodyState> out) const {
        return keel_body_get_states(handle(), ids.raw(), out.raw());
    }
    Status transforms(Span<const KeelBody> ids, Span<KeelTransform> out, float fraction = 1,
                      const KeelPosition& origin = {}) const {
        return keel_body_get_transforms(handle(), ids.raw(), fraction, &origin, out.raw());
    }
    Status set_states(Span<const KeelBody> ids, Span<const KeelBodyState> values, uint32_t fields = KEEL_STATE_ALL) {
        return keel_body_set_states(handle(), ids.raw(), values.raw(), fields);
    }
    Status set_targets(Span<const KeelBody> ids, Span<const KeelPose> poses) {
        return keel_body_set_targets(handle(), ids.raw(), poses.raw());
    }
    Status apply_forces(Span<const KeelForce> forces) { return keel_body_apply_forces(handle(), forces.raw()); }
    Status explode(const KeelExplosion& explosion) { return keel_world_explode(handle(), &explosion); }

    // Joints

    Result<KeelJointDef> joint_preset(KeelJointKind kind, KeelBody a, KeelBody b, const KeelPose& frame_a,
                                      const KeelPose* frame_b = nullptr) const {
        return detail::describe<KeelJointDef>(keel_joint_def_preset, handle(), kind, a, b, &frame_a, frame_b);
    }
    Result<KeelJoint> create_joint(const KeelJointDef& def) {
        return detail::get<KeelJoint>(keel_joint_create, handle(), &def);
    }
    Result<KeelJointDef> joint(KeelJoint id) const {
        return detail::describe<KeelJointDef>(keel_joint_get, handle(), id);
    }
    Status set_joint(KeelJoint id, const KeelJointDef& def) { return keel_joint_set(handle(), id, &def); }
    Status destroy_joint(KeelJoint id) { return keel_joint_destroy(handle(), id); }
    Status set_joints(Span<const KeelJoint> ids, Span<const KeelJointDef> defs) {
        return keel_joint_set_batch(handle(), ids.raw(), defs.raw());
    }
    Status set_joint_targets(Span<const KeelJointTarget> targets) {
        return keel_joint_set_targets(handle(), targets.raw());
    }
    Status joint_states(Span<const KeelJoint> ids, Span<KeelJointState> out) const {
        return keel_joint_get_states(handle(), ids.raw(), out.raw());
    }
    template <class Vector>
    Status joints(Vector& out) const {
        return detail::list<KeelJoint>(out, keel_world_get_joints, handle());
    }

    // Mechanisms

    Result<KeelMechanism> create_mechanism(const KeelMechanismDef& def) {
        return detail::get<KeelMechanism>(keel_mechanism_create, handle(), &def);
    }
    Result<KeelMechanismDef> mechanism(KeelMechanism id) const {
        return detail::describe<KeelMechanismDef>(keel_mechanism_get, handle(), id);
    }
    Status set_mechanism(KeelMechanism id, const KeelMechanismDef& def) {
        return keel_mechanism_set(handle(), id, &def);
    }
    Status destroy_mechanism(KeelMechanism id) { return keel_mechanism_destroy(handle(), id); }
    Status mechanism_states(Span<const KeelMechanism> ids, Span<KeelMechanismState> out) const {
        return keel_mechanism_get_states(handle(), ids.raw(), out.raw());
    }
    template <class Vector>
    Status mechanisms(Vector& out) const {
        return detail::list<KeelMechanism>(out, keel_world_get_mechanisms, handle());
    }

    // Vehicles

    // Gives `wheels` a KeelWheelDef for each wheel.
    template <class Vector>
    Result<KeelVehicleDef> vehicle_preset(KeelVehicleKind kind, KeelBody chassis, Vector& wheels) const {
        KeelVehicleDef def = VehicleDef();
        Status status = detail::list<KeelWheelDef>(wheels, keel_vehicle_def_preset, handle(), kind, chassis, &def);
        return {status, std::move(def)};
    }
    Result<KeelVehicle> create_vehicle(const KeelVehicleDef& def, Span<const KeelWheelDef> wheels) {
        return detail::get<KeelVehicle>(keel_vehicle_create, handle(), &def, wheels.raw());
    }
    template <class Vector>
    Result<KeelVehicleDef> vehicle(KeelVehicle id, Vector& wheels) const {
        KeelVehicleDef def = VehicleDef();
        Status status = detail::list<KeelWheelDef>(wheels, keel_vehicle_get, handle(), id, &def);
        return {status, std::move(def)};
    }
    Status set_vehicle(KeelVehicle id, const KeelVehicleDef& def, Span<const KeelWheelDef> wheels) {
        return keel_vehicle_set(handle(), id, &def, wheels.raw());
    }
    Status destroy_vehicle(KeelVehicle id) { return keel_vehicle_destroy(handle(), id); }
    Status set_vehicle_inputs(Span<const KeelVehicleInput> inputs, Span<const float> torques = {}) {
        return keel_vehicle_set_inputs(handle(), inputs.raw(), torques.raw());
    }
    Status vehicle_inputs(Span<const KeelVehicle> ids, Span<KeelVehicleInput> out) const {
        return keel_vehicle_get_inputs(handle(), ids.raw(), out.raw());
    }
    Status vehicle_states(Span<const KeelVehicle> ids, Span<KeelVehicleState> out) const {
        return keel_vehicle_get_states(handle(), ids.raw(), out.raw());
    }
    Status wheel_states(Span<const KeelVehicle> ids, Span<KeelWheelState> out, float fraction = 1) const {
        return keel_vehicle_get_wheel_states(handle(), ids.raw(), fraction, out.raw());
    }
    template <class Vector>
    Status vehicles(Vector& out) const {
        return detail::list<KeelVehicle>(out, keel_world_get_vehicles, handle());
    }

    // Destruction

    Status blast(const KeelBlast& burst) { return keel_world_blast(handle(), &burst); }
    Status split_body(Span<const KeelCollider> ids, Span<KeelBody> out, Span<const uint32_t> pieces = {}) {
        return keel_body_split(handle(), ids.raw(), pieces.raw(), out.raw());
    }

    // Queries

    // Gives how many hits there are, which may be more than fit.
    Result<uint32_t> query(const KeelQuery& what, Span<KeelHit> hits, const KeelQueryFilter* filter = nullptr) const {
        return detail::get<uint32_t>(keel_world_query, handle(), &what, filter, hits.raw());
    }
    // The query's first hit, if it has any.
    Result<std::optional<KeelHit>> hit(const KeelQuery& what, const KeelQueryFilter* filter = nullptr) const {
        return detail::first_hit(keel_world_query, handle(), &what, filter);
    }
    Status query_batch(Span<const KeelQuery> queries, Span<KeelHit> hits, Span<KeelQueryResult> results,
                       const KeelQueryFilter* filter = nullptr) const {
        return keel_world_query_batch(handle(), queries.raw(), filter, hits.raw(), results.raw());
    }
    Result<KeelLanding> cast_trajectory(const KeelQuery& what, const KeelTrajectory& flight,
                                        Span<KeelPosition> path = {}, Span<KeelHit> hits = {},
                                        const KeelQueryFilter* filter = nullptr) const {
        return detail::describe<KeelLanding>(keel_world_cast_trajectory, handle(), &what, &flight, filter,
                                             path.raw_or_null(), hits.raw_or_null());
    }
    Status cast_trajectories(Span<const KeelQuery> queries, Span<const KeelTrajectory> flights,
                             Span<KeelLanding> landings, Span<KeelPosition> paths = {}, Span<KeelHit> hits = {},
                             const KeelQueryFilter* filter = nullptr) const {
        return keel_world_cast_trajectory_batch(handle(), queries.raw(), flights.raw(), filter, paths.raw_or_null(),
                                                hits.raw_or_null(), landings.raw());
    }

    // Characters

    Result<KeelCharacter> create_character(const KeelCharacterDef& def) {
        return detail::get<KeelCharacter>(keel_character_create, handle(), &def);
    }
    Result<KeelCharacterDef> character(KeelCharacter id) const {
        return detail::describe<KeelCharacterDef>(keel_character_get, handle(), id);
    }
    Status set_character(KeelCharacter id, const KeelCharacterDef& def) {
        return keel_character_set(handle(), id, &def);
    }
    Status destroy_character(KeelCharacter id) { return keel_character_destroy(handle(), id); }
    Status move_characters(Span<const KeelCharacterMove> moves, float dt, Span<KeelCharacterState> out = {}) {
        return keel_character_move(handle(), moves.raw(), dt, out.raw_or_null());
    }
    // The result's value() tells whether there was room.
    Result<bool> resize_character(KeelCharacter id, float height) {
        return detail::get<bool, uint32_t>(keel_character_resize, handle(), id, height);
    }
    Status character_states(Span<const KeelCharacter> ids, Span<KeelCharacterState> out) const {
        return keel_character_get_states(handle(), ids.raw(), out.raw());
    }
    template <class Vector>
    Status character_hits(KeelCharacter id, Vector& out) const {
        return detail::list<KeelHit>(out, keel_character_get_hits, handle(), id);
    }
    template <class Vector>
    Status characters(Vector& out) const {
        return detail::list<KeelCharacter>(out, keel_world_get_characters, handle());
    }

    // Rigs

    Result<KeelRig> create_rig(const KeelRigDef& def, Span<const KeelBoneDef> bones,
                               const KeelColliderDef* each_collider = nullptr) {
        return detail::get<KeelRig>(keel_rig_create, handle(), &def, bones.raw(), each_collider);
    }
    Result<KeelRigDef> rig(KeelRig id) const { return detail::describe<KeelRigDef>(keel_rig_get, handle(), id); }
    Status set_rig(KeelRig id, const KeelRigDef& def) { return keel_rig_set(handle(), id, &def); }
    Status destroy_rig(KeelRig id) { return keel_rig_destroy(handle(), id); }
    Status drive_rigs(Span<const KeelRigDrive> drives, Span<const KeelTransform> bones = {},
                      Span<const float> strengths = {}) {
        return keel_rig_drive(handle(), drives.raw(), bones.raw(), strengths.raw());
    }
    Status rig_transforms(Span<const KeelRig> ids, KeelBoneSpace space, Span<KeelTransform> out,
                          float fraction = 1) const {
        return keel_rig_get_transforms(handle(), ids.raw(), space, fraction, out.raw());
    }
    template <class Vector>
    Status rig_parts(KeelRig id, Vector& out) const {
        return detail::list<KeelRigPart>(out, keel_rig_get_parts, handle(), id);
    }
    template <class Vector>
    Status rigs(Vector& out) const {
        return detail::list<KeelRig>(out, keel_world_get_rigs, handle());
    }

    // Water

    Result<KeelFluid> create_fluid(const KeelFluidDef& def) {
        return detail::get<KeelFluid>(keel_fluid_create, handle(), &def);
    }
    Result<KeelFluidDef> fluid(KeelFluid id) const {
        return detail::describe<KeelFluidDef>(keel_fluid_get, handle(), id);
    }
    Status set_fluid(KeelFluid id, const KeelFluidDef& def) { return keel_fluid_set(handle(), id, &def); }
    Status destroy_fluid(KeelFluid id) { return keel_fluid_destroy(handle(), id); }
    Status sample_fluid(KeelFluid id, Span<const KeelPosition> points, Span<KeelWaterSample> out,
                        uint32_t* bad_samples = nullptr) const {
        return keel_fluid_sample(handle(), id, points.raw(), out.raw(), bad_samples);
    }
    template <class Vector>
    Status fluids(Vector& out) const {
        return detail::list<KeelFluid>(out, keel_world_get_fluids, handle());
    }
    Result<KeelBuoyancyDef> buoyancy(KeelBody id) const {
        return detail::describe<KeelBuoyancyDef>(keel_body_get_buoyancy, handle(), id);
    }
    Status set_buoyancy(KeelBody id, const KeelBuoyancyDef& def) { return keel_body_set_buoyancy(handle(), id, &def); }
    Status immersions(Span<const KeelBody> ids, Span<KeelImmersion> out) const {
        return keel_body_get_immersions(handle(), ids.raw(), out.raw());
    }
    template <class Vector>
    Status waterlines(KeelBody id, Vector& out) const {
        return detail::list<KeelWaterline>(out, keel_body_get_waterlines, handle(), id);
    }

    // What the last step did

    template <class Vector>
    Status moved_bodies(Vector& out) const {
        return detail::list<KeelBody>(out, keel_world_get_moved_bodies, handle());
    }
    template <class Vector>
    Status contact_events(Vector& out) const {
        return detail::list<KeelContactEvent>(out, keel_world_get_contact_events, handle());
    }
    template <class Vector>
    Status contact_points(Vector& out) const {
        return detail::list<KeelContactPoint>(out, keel_world_get_contact_points, handle());
    }
    template <class Vector>
    Status trigger_events(Vector& out) const {
        return detail::list<KeelTriggerEvent>(out, keel_world_get_trigger_events, handle());
    }
    template <class Vector>
    Status body_events(Vector& out) const {
        return detail::list<KeelBodyEvent>(out, keel_world_get_body_events, handle());
    }
    template <class Vector>
    Status joint_events(Vector& out) const {
        return detail::list<KeelJointEvent>(out, keel_world_get_joint_events, handle());
    }
    template <class Vector>
    Status water_events(Vector& out) const {
        return detail::list<KeelWaterEvent>(out, keel_world_get_water_events, handle());
    }
    template <class Vector>
    Status overlaps(KeelCollider id, Vector& out) const {
        return detail::list<KeelCollider>(out, keel_collider_get_overlaps, handle(), id);
    }
    template <class Vector>
    Status contacts(KeelCollider id, Vector& out) const {
        return detail::list<KeelContactPoint>(out, keel_collider_get_contacts, handle(), id);
    }

    // Debugging

    template <class Lines, class Triangles>
    Status draw(Lines& lines, Triangles& triangles, const KeelDrawDef& def = DrawDef()) const {
        return detail::list_both<KeelLine, KeelTriangle>(lines, triangles, keel_world_draw, handle(), &def);
    }
    Status keep_casts(uint32_t count) { return keel_world_keep_casts(handle(), count); }
    Result<KeelCounters> counters() const { return detail::describe<KeelCounters>(keel_world_get_counters, handle()); }
    template <class String>
    Status describe_collider(KeelCollider id, String& out) const {
        return detail::text(out, keel_collider_describe, handle(), id);
    }
    template <class String>
    Status explain_pair(KeelCollider a, KeelCollider b, String& out) const {
        return detail::text(out, keel_collider_explain_pair, handle(), a, b);
    }
    template <class Vector>
    Status diagnose(Vector& problems) const {
        return detail::list<KeelProblem>(problems, [this](const KeelBuffer* room, uint32_t* count) {
            return keel_world_diagnose(handle(), room, count, nullptr, nullptr);
        });
    }
    template <class Vector, class String>
    Status diagnose(Vector& problems, String& advice) const {
        auto call = [this](const KeelBuffer* room, const KeelBuffer* text, uint32_t* count, uint32_t* size) {
            return keel_world_diagnose(handle(), room, count, text, size);
        };
        Status status = detail::list_both<KeelProblem, char>(problems, advice, call);
        detail::drop_terminator(advice);
        return status;
    }
};

}  // namespace keel

#endif
