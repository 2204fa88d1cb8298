// keel.hpp: owners, results, spans, and what is in a world.
#include "wrapper.h"
#include <array>
#include <string>

static_assert(!std::is_copy_constructible_v<keel::World> && !std::is_copy_assignable_v<keel::World>);
static_assert(std::is_nothrow_move_constructible_v<keel::Shape> && sizeof(keel::Shape) == sizeof(KeelShape));
static_assert(!std::is_constructible_v<keel::Span<KeelBody>, const std::vector<KeelBody>&>);
static_assert(!std::is_constructible_v<keel::Span<const KeelBody>, std::vector<float>&>);

static bool exists(KeelShape shape) {
    KeelShapeInfo info{};
    info.size = sizeof info;
    return keel_shape_get_info(shape, &info) == KEEL_OK;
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
    CHECK(world.rig_transforms({rig}, KEEL_BONE_SPACE_RIG, pose) && world.rig_parts(rig, parts));
    CHECK_NEAR(world.state(parts[3].body)->position.y, 3 + pose[3].translation.y, 1e-5);
    KeelRigDef def = world.rig(rig).value();
    CHECK(def.mode == KEEL_RIG_KINEMATIC && def.pose.position.y == 3 && def.balance == 5);
    def.balance = 2;
    CHECK(world.set_rig(rig, def) && world.rig(rig)->balance == 2);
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
    std::array<KeelVehicleInput, 1> input;
    CHECK(world.vehicle_inputs({car}, input) && input[0].vehicle == car && input[0].throttle == 0.5f);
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
    CHECK(keel::Shape::from_bytes(cooked.data(), cooked.size())->hash()->low == shape.hash()->low);
}

static void outputs_with_a_default_can_be_left_out() {
    keel::World world = world_with_ground();
    keel::Shape sphere = keel::Shape::sphere(1).value();
    keel::ColliderDef collider;
    collider.body = add_ball(world, {9, 5, 0});
    collider.shape = sphere.handle();
    CHECK(world.create_colliders({collider, collider}) && world.info()->colliders == 4);
    keel::Bytes part = world.part_to_bytes({collider.body}).value();
    CHECK(world.add_part(part.data(), part.size(), {{9, 0, 0}, UNTURNED}).value() == 1);

    keel::Query down = ray_down_from({-5, 10, 0});
    KeelLanding landing[1];
    CHECK(world.query(down, {}).value() == 1 && world.cast_trajectory(down, keel::Trajectory())->hit_count == 1);
    CHECK(world.cast_trajectories({down}, {keel::Trajectory()}, landing) && landing[0].hit_count == 1);

    KeelCharacterMove move{world.create_character(keel::CharacterDef()).value(), {6, 0, 0}, 0};
    CHECK(world.move_characters({move}, DT) && world.character(move.character)->position.x > 0.05);

    // One that is given without room is a mistake, and is not taken as left out.
    std::vector<KeelCollider> no_ids;
    std::vector<KeelCharacterState> no_states;
    CHECK(world.create_colliders({collider}, no_ids).code() == KEEL_INVALID_ARGUMENT);
    CHECK(world.move_characters({move}, DT, no_states).code() == KEEL_INVALID_ARGUMENT);
}

static void a_world_lists_what_is_in_it() {
    keel::World world = keel::World::create().value();
    KeelBody a = add_ball(world, {0, 0, 0}), b = add_ball(world, {2, 0, 0}), apart = add_ball(world, {9, 0, 0});
    keel::JointDef def;
    def.bodies[0] = a, def.bodies[1] = b;
    KeelJoint joint = world.create_joint(def).value();
    std::vector<uint64_t> ids;
    CHECK(world.bodies(ids) && ids == (std::vector{a, b, apart}));
    CHECK(world.joints(ids) && ids == std::vector{joint});
    CHECK(world.body_joints(apart, ids) && ids.empty() && world.body_joints(b, ids) && ids == std::vector{joint});
    def.user_data = 7;
    CHECK(world.set_joints({joint}, {def}) && world.joint(joint)->user_data == 7);
    CHECK(world.destroy_joint(joint) && world.joints(ids) && ids.empty());
    CHECK(world.destroy_colliders({collider_of(world, a)}) && world.body_colliders(a, ids) && ids.empty());
    CHECK(world.destroy_collider(collider_of(world, b)) && world.destroy_body(a));
    CHECK(world.set_time(12.5) && world.optimize());
    KeelWorldInfo info = world.info().value();
    CHECK(info.time == 12.5 && info.bodies == 2 && info.colliders == 1);
}

static void bodies_are_placed_pushed_and_put_to_sleep() {
    keel::World world = world_with_ground();
    keel::BodyDef def;
    def.type = KEEL_BODY_KINEMATIC;
    KeelBody lift = world.create_body(def).value(), ball = add_ball(world, {0, 9, 0});
    KeelBodyState state{};
    state.position = {5, 0.5, 0};
    CHECK(world.set_states({ball}, {state}, KEEL_STATE_POSITION));
    CHECK(world.set_targets({lift}, {KeelPose{{0, 4, 0}, UNTURNED}}) && world.step(DT));
    KeelTransform drawn[1];
    CHECK(world.transforms({lift}, drawn, 0.5f, {0, -1, 0}));
    CHECK_NEAR(drawn[0].translation.y, 3, 1e-5);

    std::vector<KeelBodyEvent> events;
    for (int i = 0; i < 120 && (events.empty() || events.back().body != ball); i++) {
        CHECK(world.step(DT) && world.body_events(events));
    }
    CHECK(!events.empty() && events.back().body == ball && events.back().kind == KEEL_BODY_EVENT_SLEEP);
    keel::Explosion explosion;
    explosion.center = {3, 0.5, 0}, explosion.radius = 10, explosion.strength = 5000;
    CHECK(world.explode(explosion) && world.state(ball)->linear_velocity.x > 1);
}

static void a_collider_tells_what_it_touches() {
    keel::World world = world_with_ground();
    KeelCollider ball = collider_of(world, add_ball(world, {0, 0.5, 0}, KEEL_COLLIDER_CONTACT_EVENTS));
    KeelCollider trigger = collider_of(world, add_ball(world, {0, 1.2, 0}, KEEL_COLLIDER_TRIGGER));
    run(world, 1);
    std::vector<KeelContactPoint> points;
    std::vector<KeelCollider> inside;
    std::vector<KeelTriggerEvent> events;
    CHECK(world.contacts(ball, points) && points.size() == 1 && points[0].normal.y == -1 && points[0].other);
    CHECK(world.contact_points(points) && points.size() == 1 && !points[0].other);
    CHECK(world.overlaps(trigger, inside) && inside == std::vector{ball});
    CHECK(world.trigger_events(events) && events.size() == 1 && events[0].colliders[0] == trigger);

    keel::ColliderDef def = world.collider(ball).value();
    def.restitution = 0.25f;
    CHECK(world.set_collider(ball, def) && world.collider(ball)->restitution == 0.25f);
    KeelMaterial ice{}, rubber{};
    rubber.restitution = 0.75f;
    std::vector<KeelMaterial> table;
    CHECK(world.set_materials(ball, {ice, rubber}) && world.materials(ball, table));
    CHECK(table.size() == 2 && table[1].restitution == 0.75f);
}

static void throws_land_in_a_batch() {
    keel::World world = world_with_ground();
    KeelBody ball = add_ball(world, {0, 2, 0});
    keel::QueryFilter filter;
    filter.ignored_bodies = *keel::Span<const KeelBody>(&ball, 1).raw();
    const keel::Query starts[] = {ray_down_from({0, 5, 0}), ray_down_from({9, 20, 0})};
    keel::Trajectory drop;
    KeelLanding landings[2];
    KeelPosition paths[4];
    KeelHit hits[2];
    CHECK(world.cast_trajectories(starts, {&drop, 2, 0}, landings, paths, hits, &filter));
    CHECK_NEAR(landings[1].time, 2 * landings[0].time, 0.03);
    CHECK(paths[2].y == 20 && hits[0].body != ball && hits[0].body == hits[1].body);

    keel::Query bad = starts[0];
    bad.max_distance = -1;
    KeelQueryResult results[1];
    CHECK(world.query_batch({bad}, hits, results) && results[0].status && strstr(keel::last_error(), "max_distance"));
}

static void a_character_cannot_stand_under_a_low_roof() {
    keel::World world = world_with_ground();
    keel::CharacterDef def;
    KeelCharacter walker = world.create_character(def).value();
    CHECK(world.resize_character(walker, 1.2f).value());
    keel::BodyDef roof;
    roof.position.y = 2;
    world.create_collider(world.create_body(roof).value(), keel::Shape::box({2, 0.5f, 2}).value()).check();
    CHECK(!world.resize_character(walker, 1.8f).value() && world.character(walker)->height == 1.2f);

    def.position.x = 10;
    CHECK(world.set_character(walker, def) && world.move_characters({KeelCharacterMove{walker, {}, 0}}, DT));
    std::vector<KeelCharacter> all;
    std::vector<KeelHit> hits;
    KeelCharacterState state[1];
    CHECK(world.characters(all) && all == std::vector{walker} && world.character_states(all, state));
    CHECK(world.character_hits(walker, hits) && hits.size() == 1 && hits[0].collider == state[0].ground_collider);
    CHECK(state[0].position.x == 10);
}

static void a_fluid_is_read_sampled_and_drained() {
    keel::World world = keel::World::create().value();
    KeelBody ball = add_ball(world, {0, 1, 0});
    KeelFluid lake = world.create_fluid(keel::FluidDef()).value();
    keel::FluidDef def = world.fluid(lake).value();
    def.position.y = 1;
    KeelWaterSample sample[1];
    uint32_t bad_samples = 9;
    CHECK(world.set_fluid(lake, def) && world.sample_fluid(lake, {KeelPosition{0, -2, 0}}, sample, &bad_samples));
    CHECK(sample[0].depth == 3 && bad_samples == 0);
    std::vector<KeelWaterline> pieces;
    CHECK(world.step(DT) && world.waterlines(ball, pieces) && pieces.size() > 8);
    CHECK_NEAR(pieces.back().start.y, 1, 1e-4);
    keel::BuoyancyDef buoyancy;
    buoyancy.drag = 3;
    CHECK(world.set_buoyancy(ball, buoyancy) && world.buoyancy(ball)->drag == 3);
    std::vector<KeelFluid> all;
    CHECK(world.fluids(all) && all == std::vector{lake});
    CHECK(world.destroy_fluid(lake) && world.fluids(all) && all.empty());
}

static void saved_worlds_tell_where_they_differ() {
    keel::World world = keel::World::create().value();
    keel::Bytes before = world.to_bytes().value();
    world.set_time(1).check();
    keel::Bytes after = world.to_bytes().value();
    std::string text;
    CHECK(keel::first_difference(before.data(), before.size(), after.data(), after.size(), text));
    CHECK(text.find("time") != text.npos && text.size() == strlen(text.c_str()));
    CHECK(keel::first_difference(after.data(), after.size(), after.data(), after.size(), text) && text.empty());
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
    outputs_with_a_default_can_be_left_out();
    a_world_lists_what_is_in_it();
    bodies_are_placed_pushed_and_put_to_sleep();
    a_collider_tells_what_it_touches();
    throws_land_in_a_batch();
    a_character_cannot_stand_under_a_low_roof();
    a_fluid_is_read_sampled_and_drained();
    saved_worlds_tell_where_they_differ();
}
