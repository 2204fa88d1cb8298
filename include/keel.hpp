// Keel for C++17: owners, spans and results over keel.h, which is the manual for every call and struct.
//
// It needs no exceptions and no RTTI. Each method is the C function of the like name: World::create_body is
// keel_body_create. An owner's handle() works with any C function, so the two can be mixed freely.

#ifndef KEEL_HPP
#define KEEL_HPP

#include "keel.h"

#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <initializer_list>
#include <iterator>
#include <optional>
#include <type_traits>
#include <utility>

namespace keel {

// A KeelStatus that is true on success, and that the compiler warns you not to ignore.
class [[nodiscard]] Status {
public:
    Status(KeelStatus code) : code_(code) {}

    explicit operator bool() const { return code_ == KEEL_OK; }
    KeelStatus code() const { return code_; }
    // Read it on the thread that was refused, before that thread's next refusal.
    const char* message() const { return *this ? "" : keel_last_error(); }

    // For a call that only a bug can make fail: prints the message and aborts if it did.
    void check() const {
        if (*this) return;
        std::fprintf(stderr, "keel: %s\n", message());
        std::abort();
    }

private:
    KeelStatus code_;
};

// A value, or the reason that there is none. Taking the value of a failure aborts, as check() does.
template <class T>
class [[nodiscard]] Result : public Status {
public:
    Result(Status status, T&& value) : Status(status), value_(std::move(value)) {}

    T& value() & { return check(), value_; }
    const T& value() const& { return check(), value_; }
    T value() && { return check(), std::move(value_); }
    T* operator->() { return &value(); }
    const T* operator->() const { return &value(); }

private:
    T value_;
};

// Records that the caller owns: an array, a container, a braced list, or one member of each of an array's structs.
// Span<const T> is a KeelArray, and Span<T> a KeelBuffer.
template <class T>
class Span {
    using Record = std::remove_const_t<T>;
    using Raw = std::conditional_t<std::is_const_v<T>, KeelArray, KeelBuffer>;
    template <class Range>
    using Item = std::remove_pointer_t<decltype(std::data(std::declval<Range&>()))>;

public:
    Span() = default;

    // A count too great for Keel saturates, and so is refused.
    Span(T* first, std::size_t count, std::size_t stride = sizeof(T))
        : raw_{first, narrow(count), narrow(stride), sizeof(T), 0} {}

    template <class Range, class = std::enable_if_t<std::is_convertible_v<Item<Range>*, T*>>>
    Span(Range&& range) : Span(std::data(range), std::size(range), sizeof(Item<Range>)) {}

    // The list lasts only to the end of the call that it is written in.
    Span(std::initializer_list<Record> list) : Span(list.begin(), list.size()) {}

    template <class Range, class Struct>
    Span(Range& range, Record Struct::*member)
        : Span(std::size(range) ? &(std::data(range)->*member) : nullptr, std::size(range), sizeof(Item<Range>)) {}

    uint32_t size() const { return raw_.count; }
    const Raw* raw() const { return &raw_; }

private:
    static uint32_t narrow(std::size_t value) { return value < UINT32_MAX ? static_cast<uint32_t>(value) : UINT32_MAX; }

    Raw raw_{};
};

// A descriptor that starts out with its defaults.
template <class Struct, KeelStatus (*init)(Struct*, uint32_t)>
struct Defaults : Struct {
    Defaults() { init(this, sizeof(Struct)); }
    Defaults(const Struct& other) : Struct(other) {}
};

using WorldDef = Defaults<KeelWorldDef, keel_world_def_init>;
using Settings = Defaults<KeelSettings, keel_settings_init>;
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

// Destroys its handle when it goes. It can be moved but not copied. No other call may be using a World then.
template <KeelStatus (*destroy)(uint64_t)>
class Owner {
public:
    Owner() = default;
    explicit Owner(uint64_t adopted) : handle_(adopted) {}
    Owner(Owner&& other) noexcept : handle_(other.release()) {}
    Owner& operator=(Owner&& other) noexcept {
        Owner previous(std::exchange(handle_, other.release()));
        return *this;
    }
    ~Owner() {
        if (handle_) destroy(handle_);
    }

    uint64_t handle() const { return handle_; }
    [[nodiscard]] uint64_t release() noexcept { return std::exchange(handle_, uint64_t{0}); }

private:
    uint64_t handle_ = 0;
};

namespace detail {

// Calls a function whose last argument is its output.
template <class T, class Raw = T, class Function, class... Arguments>
Result<T> get(Function function, Arguments... arguments) {
    Raw output{};
    Status status = function(arguments..., &output);
    return {status, T(output)};
}

// The same, for an output that starts with its size.
template <class T, class Function, class... Arguments>
Result<T> describe(Function function, Arguments... arguments) {
    T output{};
    output.size = sizeof output;
    Status status = function(arguments..., &output);
    return {status, std::move(output)};
}

// Calls a function that lists results, and gives `records` all of them. It allocates only when the list outgrows it.
template <class Record, class Vector, class Function, class... Arguments>
Status list(Vector& records, Function function, Arguments... arguments) {
    uint32_t count = 0;
    Status status = function(arguments..., Span<Record>(records).raw(), &count);
    bool was_short = count > records.size();
    records.resize(count);
    return was_short ? function(arguments..., Span<Record>(records).raw(), &count) : status;
}

}  // namespace detail

// Gives `bones` the KeelBoneDef of each bone of a person.
template <class Vector>
Status humanoid(float height, float mass, Vector& bones) {
    return detail::list<KeelBoneDef>(bones, keel_bone_def_humanoid, height, mass);
}

inline Result<KeelMechanismDef> mechanism_preset(KeelMechanismKind kind) {
    return detail::describe<KeelMechanismDef>(keel_mechanism_def_preset, kind);
}

// In the stored format.
class Bytes : public Owner<keel_bytes_destroy> {
public:
    using Owner::Owner;

    const void* data() const { return view().first; }
    uint64_t size() const { return view().second; }

private:
    std::pair<const void*, uint64_t> view() const {
        std::pair<const void*, uint64_t> found{};
        keel_bytes_get(handle(), &found.first, &found.second);
        return found;
    }
};

class Pool : public Owner<keel_pool_destroy> {
public:
    using Owner::Owner;

    static Result<Pool> create(uint32_t threads) { return detail::get<Pool, KeelPool>(keel_pool_create, threads); }

    // `scheduler(task)` must see that keel_task_run(task) is called, and must not throw.
    // It is not copied, so it must outlive the pool and its worlds.
    template <class Scheduler>
    static Result<Pool> hosted(uint32_t threads, Scheduler& scheduler) {
        KeelSpawn spawn = [](KeelTask task, void* context) noexcept { (*static_cast<Scheduler*>(context))(task); };
        void* context = const_cast<std::remove_const_t<Scheduler>*>(&scheduler);
        return detail::get<Pool, KeelPool>(keel_pool_create_hosted, threads, spawn, context);
    }
};

class Shape : public Owner<keel_shape_destroy> {
    template <class Function, class... Arguments>
    static Result<Shape> make(Function function, Arguments... arguments) {
        return detail::get<Shape, KeelShape>(function, arguments...);
    }

public:
    using Owner::Owner;

    static Result<Shape> sphere(float radius) { return make(keel_shape_create_sphere, radius); }
    static Result<Shape> box(const KeelVec3& half_extents) { return make(keel_shape_create_box, &half_extents); }
    static Result<Shape> from_bytes(const void* data, uint64_t size) { return make(keel_shape_create_from_bytes, data, size); }
    Result<Bytes> to_bytes() const { return detail::get<Bytes, KeelBytes>(keel_shape_to_bytes, handle()); }
    Result<KeelShapeHash> content_hash() const { return detail::get<KeelShapeHash>(keel_shape_get_hash, handle()); }
    static Result<Shape> plane() { return make(keel_shape_create_plane); }
    static Result<Shape> mesh(const KeelMeshDef& def) { return make(keel_shape_create_mesh, &def); }
    static Result<Shape> capsule(float radius, float half_height) {
        return make(keel_shape_create_capsule, radius, half_height);
    }
    static Result<Shape> cylinder(float radius, float half_height) {
        return make(keel_shape_create_cylinder, radius, half_height);
    }
    static Result<Shape> hull(Span<const KeelVec3> points, uint32_t max_vertices = 0) {
        return make(keel_shape_create_hull, points.raw(), max_vertices);
    }
    static Result<Shape> height_field(const KeelHeightFieldDef& def) {
        return make(keel_shape_create_height_field, &def);
    }
    static Result<Shape> compound(Span<const KeelChild> children) {
        return make(keel_shape_create_compound, children.raw());
    }
    static Result<Shape> field(const KeelFieldDef& def) { return make(keel_shape_create_field, &def); }

    Result<Shape> scaled(const KeelVec3& scale) const { return make(keel_shape_create_scaled, handle(), &scale); }
    Result<Shape> cooked(const KeelCookDef& def) const { return make(keel_shape_cook, handle(), &def); }
    Result<KeelShapeInfo> info() const { return detail::describe<KeelShapeInfo>(keel_shape_get_info, handle()); }
};

class Surface : public Owner<keel_surface_destroy> {
public:
    using Owner::Owner;

    static Result<Surface> create(const KeelSurfaceDef& def) {
        return detail::get<Surface, KeelSurface>(keel_surface_create, &def);
    }
};

class Snapshot : public Owner<keel_snapshot_destroy> {
public:
    using Owner::Owner;

    static Result<Snapshot> create() { return detail::get<Snapshot, KeelSnapshot>(keel_snapshot_create); }
    Result<Bytes> delta_from(const Snapshot& base) const {
        return detail::get<Bytes, KeelBytes>(keel_snapshot_delta, base.handle(), handle());
    }
};

// It owns all that is in it, so bodies, colliders and the rest are plain handles.
// A method that takes a Vector resizes it to hold the whole list: std::vector will do, with any allocator.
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
    Result<KeelWorldInfo> info() const { return detail::describe<KeelWorldInfo>(keel_world_get_info, handle()); }
    Result<uint64_t> hash() const { return detail::get<uint64_t>(keel_world_get_hash, handle()); }
    Status save(Snapshot& snapshot) const { return keel_world_save(handle(), snapshot.handle()); }
    Status restore(const Snapshot& snapshot) { return keel_world_restore(handle(), snapshot.handle()); }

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
        return detail::get<uint32_t>(keel_world_add_part, handle(), data, size, shapes.raw(), &pose, out.raw());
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
        return keel_collider_create_batch(handle(), defs.raw(), ids.raw());
    }
    Status set_layer_mask(uint32_t layer, uint64_t mask) { return keel_world_set_layer_mask(handle(), layer, mask); }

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
    Status joint_states(Span<const KeelJoint> ids, Span<KeelJointState> out) const {
        return keel_joint_get_states(handle(), ids.raw(), out.raw());
    }

    // Mechanisms

    Result<KeelMechanism> create_mechanism(const KeelMechanismDef& def) {
        return detail::get<KeelMechanism>(keel_mechanism_create, handle(), &def);
    }
    Result<KeelMechanismDef> mechanism(KeelMechanism id) const {
        return detail::describe<KeelMechanismDef>(keel_mechanism_get, handle(), id);
    }
    Status set_mechanism(KeelMechanism id, const KeelMechanismDef& def) { return keel_mechanism_set(handle(), id, &def); }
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
        KeelHit first{};
        Result<uint32_t> count = query(what, {&first, 1}, filter);
        return {count, count && count.value() ? std::optional(first) : std::nullopt};
    }
    Status query_batch(Span<const KeelQuery> queries, Span<KeelHit> hits, Span<KeelQueryResult> results,
                       const KeelQueryFilter* filter = nullptr) const {
        return keel_world_query_batch(handle(), queries.raw(), filter, hits.raw(), results.raw());
    }
    Result<KeelLanding> cast_trajectory(const KeelQuery& what, const KeelTrajectory& flight,
                                        Span<KeelPosition> path = {}, Span<KeelHit> hits = {},
                                        const KeelQueryFilter* filter = nullptr) const {
        return detail::describe<KeelLanding>(keel_world_cast_trajectory, handle(), &what, &flight, filter, path.raw(),
                                             hits.raw());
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
        return keel_character_move(handle(), moves.raw(), dt, out.raw());
    }

    // Rigs

    Result<KeelRig> create_rig(const KeelRigDef& def, Span<const KeelBoneDef> bones,
                               const KeelColliderDef* colliders = nullptr) {
        return detail::get<KeelRig>(keel_rig_create, handle(), &def, bones.raw(), colliders);
    }
    Status destroy_rig(KeelRig id) { return keel_rig_destroy(handle(), id); }
    Status drive_rigs(Span<const KeelRigDrive> drives, Span<const KeelTransform> bones, Span<const float> strengths = {}) {
        return keel_rig_drive(handle(), drives.raw(), bones.raw(), strengths.raw());
    }
    Status rig_poses(Span<const KeelRig> ids, KeelBoneSpace space, Span<KeelTransform> out, float fraction = 1) const {
        return keel_rig_get_poses(handle(), ids.raw(), space, fraction, out.raw());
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
    Status sample_fluid(KeelFluid id, Span<const KeelPosition> points, Span<KeelWaterSample> out) const {
        return keel_fluid_sample(handle(), id, points.raw(), out.raw(), nullptr);
    }
    Result<KeelBuoyancyDef> buoyancy(KeelBody id) const {
        return detail::describe<KeelBuoyancyDef>(keel_body_get_buoyancy, handle(), id);
    }
    Status set_buoyancy(KeelBody id, const KeelBuoyancyDef& def) { return keel_body_set_buoyancy(handle(), id, &def); }
    Status immersions(Span<const KeelBody> ids, Span<KeelImmersion> out) const {
        return keel_body_get_immersions(handle(), ids.raw(), out.raw());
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
};

}  // namespace keel

#endif
