// keel.hpp. The Makefile builds this without exceptions or RTTI.
#include "check.h"
#include <array>
#include <keel.hpp>
#include <vector>

static_assert(!std::is_copy_constructible_v<keel::World> && !std::is_copy_assignable_v<keel::World>);
static_assert(std::is_nothrow_move_constructible_v<keel::Shape> && sizeof(keel::Shape) == sizeof(KeelShape));
static_assert(!std::is_constructible_v<keel::Span<KeelBody>, const std::vector<KeelBody>&>);
static_assert(!std::is_constructible_v<keel::Span<const KeelBody>, std::vector<float>&>);

static constexpr float DT = 1.0f / 60;

static bool exists(KeelShape shape) {
    KeelShapeInfo info{};
    info.size = sizeof info;
    return keel_shape_get_info(shape, &info) == KEEL_OK;
}

static keel::World world_with_ground() {
    keel::World world = keel::World::create().value();
    world.create_collider(world.create_body(keel::BodyDef()).value(), keel::Shape::plane().value()).check();
    return world;
}

static KeelBody add_ball(keel::World& world, KeelPosition position, uint32_t flags = 0) {
    keel::BodyDef body;
    body.type = KEEL_BODY_DYNAMIC;
    body.position = position;
    keel::ColliderDef collider;
    collider.flags = flags;
    KeelBody id = world.create_body(body).value();
    world.create_collider(id, keel::Shape::sphere(0.5f).value(), collider).check();
    return id;
}

static void run(keel::World& world, int steps) {
    while (steps--) world.step(DT).check();
}

static void an_owner_destroys_its_handle_once() {
    KeelShape first, second, released;
    {
        keel::Shape a = keel::Shape::sphere(1).value(), b = keel::Shape::plane().value();
        first = a.handle();
        second = b.handle();
        keel::Shape moved = std::move(a);
        CHECK(a.handle() == 0 && moved.handle() == first);
        b = std::move(moved);
        CHECK(exists(first) && !exists(second));
        released = keel::Shape::sphere(2)->release();
    }
    CHECK(!exists(first) && exists(released));
    (void)keel::Shape(released);
    CHECK(!exists(released));
}

static void a_refusal_has_a_code_and_a_message() {
    keel::Result<keel::Shape> shape = keel::Shape::sphere(-1);
    CHECK(!shape && shape.code() == KEEL_INVALID_ARGUMENT && strstr(shape.message(), "radius"));
    CHECK(keel::World().step(DT).code() == KEEL_INVALID_HANDLE);
    std::vector<KeelContactEvent> stale(3);
    CHECK(!keel::World().contact_events(stale) && stale.empty());
    KeelVec3 point{};
    CHECK(keel::Shape::hull({&point, size_t{1} << 32}).code() == KEEL_LIMIT_EXCEEDED);
    CHECK(!*keel::Shape::plane().message());
}

static void shapes_have_their_volumes() {
    const double pi = acos(-1.0);
    const KeelVec3 corners[] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    keel::Shape box = keel::Shape::box({1, 2, 3}).value();
    CHECK_NEAR(box.scaled({2, 1, 1})->info()->volume, 96, 1e-3);
    CHECK_NEAR(keel::Shape::cylinder(1, 2)->info()->volume, 4 * pi, 1e-3);
    CHECK_NEAR(keel::Shape::capsule(1, 2)->info()->volume, 4 * pi + 4 * pi / 3, 1e-3);
    CHECK_NEAR(keel::Shape::hull(corners)->info()->volume, 1.0 / 6, 1e-6);
    KeelChild left{box.handle(), {{-5, 0, 0}, {0, 0, 0, 1}}, 0}, right{box.handle(), {{5, 0, 0}, {0, 0, 0, 1}}, 0};
    CHECK_NEAR(keel::Shape::compound({left, right})->info()->volume, 96, 1e-3);

    const std::array<uint16_t, 3> triangles[] = {{0, 2, 1}, {0, 1, 3}, {0, 3, 2}, {1, 2, 3}};
    keel::MeshDef mesh;
    mesh.vertices = *keel::Span<const KeelVec3>(corners).raw();
    mesh.triangles = *keel::Span<const std::array<uint16_t, 3>>(triangles).raw();
    keel::CookDef cook;
    cook.kind = KEEL_COOK_HULL;
    CHECK_NEAR(keel::Shape::mesh(mesh)->cooked(cook)->info()->volume, 1.0 / 6, 1e-4);
}

static void a_span_over_one_member_leaves_the_others_alone() {
    struct Entity {
        int before = 7;
        KeelBody body = 0;
        KeelBodyState state{};
        int after = 9;
    };
    keel::World world = keel::World::create().value();
    std::vector<keel::BodyDef> defs(3);
    for (size_t i = 0; i < defs.size(); i++) defs[i].position.x = double(i);
    std::vector<Entity> entities(3), none;
    world.create_bodies(defs, {entities, &Entity::body}).check();
    world.states({std::as_const(entities), &Entity::body}, {entities, &Entity::state}).check();
    for (size_t i = 0; i < entities.size(); i++) {
        CHECK(entities[i].state.position.x == double(i) && entities[i].before == 7 && entities[i].after == 9);
    }
    world.destroy_bodies({none, &Entity::body}).check();
    world.destroy_bodies({entities[0].body, entities[2].body}).check();
    CHECK(world.info()->bodies == 1 && world.body(entities[1].body) && !world.body(entities[0].body));
}

static void a_list_grows_and_shrinks_to_fit() {
    keel::World world = world_with_ground();
    std::vector<KeelBody> balls, moved;
    for (int i = 0; i < 5; i++) balls.push_back(add_ball(world, {2.0 * i, 0.5, 0}, KEEL_COLLIDER_CONTACT_EVENTS));
    std::vector<KeelContactEvent> events(2);
    run(world, 1);
    world.contact_events(events).check();
    world.moved_bodies(moved).check();
    CHECK(events.size() == 5 && events.back().point_count == 1 && moved == balls);
    run(world, 1);
    CHECK(world.contact_events(events) && events.empty());
}

static void descriptions_are_read_changed_and_written() {
    keel::World world = keel::World::create().value();
    keel::Settings settings = world.settings().value();
    settings.gravity = {0, 0, 0};
    world.set_settings(settings).check();
    KeelBody ball = add_ball(world, {0, 0, 0});
    world.apply_forces({KeelForce{ball, {3, 0, 0}, {}, KEEL_FORCE_MODE_VELOCITY_CHANGE, 0, {}}}).check();
    run(world, 60);
    CHECK_NEAR(world.state(ball)->position.x, 3, 1e-4);
    keel::BodyDef def = world.body(ball).value();
    def.user_data = 42;
    CHECK(world.set_body(ball, def) && world.state(ball)->user_data == 42);
}

static void a_joint_carries_its_load_until_it_breaks() {
    keel::World world = keel::World::create().value();
    KeelBody ceiling = world.create_body(keel::BodyDef()).value(), ball = add_ball(world, {0, -2, 0});
    KeelPose pivot{{0, 0, 0}, {0, 0, 0, 1}};
    KeelJoint joint = world.create_joint(world.joint_preset(KEEL_JOINT_BALL, ceiling, ball, pivot).value()).value();
    run(world, 20);
    KeelJointState state[1];
    world.joint_states({joint}, state).check();
    float weight = 9.81f * world.body(ball)->mass;
    CHECK_NEAR(fabsf(state[0].force.y), weight, 0.02 * weight);

    keel::JointDef def = world.joint(joint).value();
    def.break_force = weight / 2;
    world.set_joint(joint, def).check();
    run(world, 1);
    std::vector<KeelJointEvent> events;
    CHECK(world.joint_events(events) && events.size() == 1 && events[0].joint == joint);
}

static void queries_hit_and_miss() {
    keel::World world = world_with_ground();
    KeelBody ball = add_ball(world, {0, 2, 0});
    keel::Query down, up;
    down.position = up.position = {0, 10, 0};
    down.direction = {0, -1, 0};
    up.direction = {0, 1, 0};
    std::optional<KeelHit> hit = world.hit(down).value();
    CHECK(hit && hit->body == ball && !world.hit(up).value());
    CHECK_NEAR(hit->distance, 7.5, 1e-4);

    KeelHit hits[2];
    KeelQueryResult results[2];
    world.query_batch({up, down}, hits, results).check();
    CHECK(results[0].count == 0 && results[1].count == 1 && hits[1].body == ball);
    keel::Trajectory flight;
    flight.velocity = {5, 0, 0};
    CHECK_NEAR(world.cast_trajectory(down, flight)->time, sqrt(20 / 9.81), 0.02);
    down.max_distance = -1;
    CHECK(world.hit(down).code() == KEEL_INVALID_ARGUMENT);
}

static void a_character_walks() {
    keel::World world = world_with_ground();
    KeelCharacter walker = world.create_character(keel::CharacterDef()).value();
    KeelCharacterState state[1];
    for (int i = 0; i < 60; i++) world.move_characters({KeelCharacterMove{walker, {2, 0, 0}, 0}}, DT, state).check();
    CHECK(state[0].flags & KEEL_CHARACTER_GROUNDED);
    CHECK_NEAR(world.character(walker)->position.x, 2, 0.05);
    CHECK(world.destroy_character(walker) && !world.character(walker));
}

static void a_rig_follows_its_pose() {
    keel::World world = world_with_ground();
    std::vector<KeelBoneDef> bones;
    std::vector<KeelRigPart> parts;
    keel::humanoid(1.8f, 75, bones).check();
    KeelRig rig = world.create_rig(keel::RigDef(), bones).value();
    KeelRigDrive drive{rig, KEEL_RIG_KINEMATIC, 1, {{0, 3, 0}, {0, 0, 0, 1}}, 0, 0};
    world.drive_rigs({drive}, {bones, &KeelBoneDef::bind}).check();
    run(world, 1);
    std::vector<KeelTransform> pose(bones.size());
    CHECK(world.rig_poses({rig}, KEEL_BONE_SPACE_RIG, pose) && world.rig_parts(rig, parts));
    CHECK_NEAR(world.state(parts[3].body)->position.y, 3 + pose[3].translation.y, 1e-5);
    std::vector<KeelRig> rigs;
    CHECK(world.destroy_rig(rig) && world.rigs(rigs) && rigs.empty());
}

static void a_car_drives_off() {
    keel::World world = world_with_ground();
    std::vector<KeelWheelDef> wheels;
    KeelVehicleDef def = world.vehicle_preset(KEEL_VEHICLE_CAR, add_ball(world, {0, 0.56, 0}), wheels).value();
    KeelVehicle car = world.create_vehicle(def, wheels).value();
    world.set_vehicle_inputs({KeelVehicleInput{car, 0.5f, 0, 0, 0, 0, 0}}).check();
    run(world, 60);
    std::array<KeelVehicleState, 1> state;
    std::array<KeelWheelState, 4> states;
    CHECK(world.vehicle_states({car}, state) && world.wheel_states({car}, states) && state[0].speed > 1);
    CHECK_NEAR(states[3].spin * wheels[3].radius, state[0].speed, 0.1 * state[0].speed);
    std::vector<KeelVehicle> cars;
    CHECK(world.set_vehicle(car, world.vehicle(car, wheels).value(), wheels));
    CHECK(world.destroy_vehicle(car) && world.vehicles(cars) && cars.empty());
}

static void a_blast_moves_a_bead_along_its_wire() {
    keel::World world = keel::World::create().value();
    const KeelPosition points[] = {{-9, 0, 0}, {9, 0, 0}};
    KeelMechanismDef def = keel::mechanism_preset(KEEL_MECHANISM_PATH).value();
    def.bodies[1] = add_ball(world, {0, 0, 0});
    def.points = KeelArray{points, 2, sizeof *points, sizeof *points, 0};
    KeelMechanism wire = world.create_mechanism(def).value();
    keel::Blast blast;
    blast.center = {-2, 0, 0}, blast.radius = 10, blast.impulse = 3000;
    CHECK(world.blast(blast) && world.set_mechanism(wire, world.mechanism(wire).value()));
    run(world, 60);
    std::array<KeelMechanismState, 1> state;
    CHECK(world.mechanism_states({wire}, state) && state[0].velocity > 0.5f);
    CHECK_NEAR(state[0].position, 9 + state[0].velocity, 0.01);
    std::vector<KeelMechanism> wires;
    CHECK(world.destroy_mechanism(wire) && world.mechanisms(wires) && wires.empty());
    std::array<KeelBody, 1> pieces;
    CHECK(world.split_body({world.create_collider(def.bodies[1], keel::Shape::sphere(1).value()).value()}, pieces));
    CHECK_NEAR(world.state(pieces[0])->linear_velocity.x, state[0].velocity, 1e-4);
}

static void a_ball_of_half_the_density_floats_half_under() {
    keel::World world = keel::World::create().value();
    keel::Surface calm = keel::Surface::create(keel::SurfaceDef()).value();
    keel::FluidDef fluid;
    fluid.density = 2000;
    fluid.surface = calm.handle();
    world.create_fluid(fluid).check();
    KeelBody ball = add_ball(world, {0, 0, 0});
    run(world, 1);
    std::vector<KeelWaterEvent> events;
    CHECK(world.water_events(events) && events.size() == 1 && events[0].body == ball);
    run(world, 20);
    KeelImmersion immersion[1];
    world.immersions({ball}, immersion).check();
    CHECK_NEAR(immersion[0].volume, world.body(ball)->mass / fluid.density, 0.005);
}

static void a_snapshot_rewinds_the_world() {
    keel::World world = world_with_ground();
    KeelBody ball = add_ball(world, {0, 2, 0});
    keel::Snapshot snapshot = keel::Snapshot::create().value();
    world.save(snapshot).check();
    run(world, 40);
    uint64_t later = world.hash().value();
    CHECK(world.restore(snapshot) && world.state(ball)->position.y == 2);
    run(world, 40);
    CHECK(world.hash().value() == later);
}

static void a_world_goes_through_bytes() {
    keel::World world = world_with_ground(), copy = keel::World::create().value();
    std::array<KeelBody, 1> ball{add_ball(world, {0, 3, 0})}, own;
    keel::Snapshot before = keel::Snapshot::create().value(), after = keel::Snapshot::create().value();
    keel::Bytes whole = world.to_bytes().value(), part = world.part_to_bytes(ball).value();
    CHECK(copy.load(whole.data(), whole.size()) && copy.adopt(ball, own) && world.save(before));
    run(world, 30);
    world.save(after).check();
    keel::Bytes delta = after.delta_from(before).value();
    CHECK(copy.apply_delta(before, delta.data(), delta.size()) && copy.hash().value() == world.hash().value());
    CHECK(copy.state(own[0])->position.y < 2);
    CHECK(copy.add_part(part.data(), part.size(), {{0, 5, 0}, {0, 0, 0, 1}}, own).value() == 1);
    CHECK(copy.state(own[0])->position.y == 8);
    keel::Shape shape = keel::Shape::sphere(2).value();
    keel::Bytes cooked = shape.to_bytes().value();
    CHECK(keel::Shape::from_bytes(cooked.data(), cooked.size())->content_hash()->low == shape.content_hash()->low);
}

int main() {
    an_owner_destroys_its_handle_once();
    a_refusal_has_a_code_and_a_message();
    shapes_have_their_volumes();
    a_span_over_one_member_leaves_the_others_alone();
    a_list_grows_and_shrinks_to_fit();
    descriptions_are_read_changed_and_written();
    a_joint_carries_its_load_until_it_breaks();
    queries_hit_and_miss();
    a_character_walks();
    a_rig_follows_its_pose();
    a_car_drives_off();
    a_blast_moves_a_bead_along_its_wire();
    a_ball_of_half_the_density_floats_half_under();
    a_snapshot_rewinds_the_world();
    a_world_goes_through_bytes();
}
