// Handles, batches, descriptors and the rule that a step has the world to itself.
#include "../../c_examples/common/scene.h"
#include "check.h"
#include <stddef.h>

static uint64_t hash_of(KeelWorld world) {
    uint64_t hash;
    CHECK_OK(keel_world_get_hash(world, &hash));
    return hash;
}

static void stale_and_foreign_handles_are_refused(KeelShape cube) {
    KeelWorld world = make_world(1), other = make_world(1);
    KeelBodyDef def = body_at(KEEL_BODY_DYNAMIC, 0, 0, 0);
    KeelBody old = add_body(world, def, collider_of(cube));
    KeelBody foreign = add_body(other, def, collider_of(cube));
    CHECK_OK(keel_body_destroy(world, old));
    for (int i = 0; i < 100000; i++) CHECK_OK(keel_body_destroy(world, add_body(world, def, collider_of(cube))));
    KeelBody live = add_body(world, def, collider_of(cube));

    uint64_t before = hash_of(world);
    CHECK_REFUSED(keel_body_destroy(world, old), KEEL_INVALID_HANDLE, "has been destroyed");
    CHECK_REFUSED(keel_body_set(world, old, &def), KEEL_INVALID_HANDLE, "has been destroyed");
    CHECK_REFUSED(keel_body_destroy(world, foreign), KEEL_INVALID_HANDLE, "another world");
    CHECK_REFUSED(keel_body_destroy(world, 0), KEEL_INVALID_HANDLE, "null");
    CHECK_REFUSED(keel_collider_destroy(world, live), KEEL_INVALID_HANDLE, "another kind");
    CHECK_REFUSED(keel_world_step(live, DT), KEEL_INVALID_HANDLE, "world");
    CHECK(hash_of(world) == before);

    CHECK_OK(keel_world_destroy(world));
    KeelWorld successor = make_world(1);
    CHECK_REFUSED(keel_body_destroy(world, live), KEEL_INVALID_HANDLE, "has been destroyed");
    CHECK_REFUSED(keel_world_destroy(world), KEEL_INVALID_HANDLE, "has been destroyed");
    CHECK_REFUSED(keel_body_destroy(successor, live), KEEL_INVALID_HANDLE, "another world");
    CHECK_OK(keel_world_destroy(successor));
    CHECK_OK(keel_world_destroy(other));
}

static void a_batch_is_done_whole_or_not_at_all(KeelShape cube) {
    KeelWorld world = make_world(1);
    KeelBodyDef defs[3];
    KeelColliderDef colliders[3];
    KeelBody bodies[3];
    uint32_t count;
    for (int i = 0; i < 3; i++) defs[i] = body_at(KEEL_BODY_DYNAMIC, 3 * i, 0, 0);
    defs[2].position.y = NAN;
    CHECK_REFUSED(keel_body_create_batch(world, KEEL_ARRAY(defs, 3), KEEL_BUFFER(bodies, 3)), KEEL_INVALID_ARGUMENT, "defs[2]");
    defs[2].position.y = 0;
    CHECK_REFUSED(keel_body_create_batch(world, KEEL_ARRAY(defs, 3), KEEL_BUFFER(bodies, 2)), KEEL_INVALID_ARGUMENT, "at least 3");
    CHECK_OK(keel_body_create_batch(world, KEEL_ARRAY(defs, 3), KEEL_BUFFER(bodies, 3)));
    for (int i = 0; i < 3; i++) {
        colliders[i] = collider_of(cube);
        colliders[i].body = bodies[i];
    }
    CHECK_OK(keel_collider_create_batch(world, KEEL_ARRAY(colliders, 3), NULL));

    uint64_t before = hash_of(world);
    KeelForce forces[2] = {{.body = bodies[0], .force = {1000, 0, 0}, .mode = KEEL_FORCE_MODE_IMPULSE}, {.body = bodies[1], .torque = {0, INFINITY, 0}}};
    KeelBody twice[3] = {bodies[0], bodies[1], bodies[0]};
    CHECK_REFUSED(keel_body_apply_forces(world, KEEL_ARRAY(forces, 2)), KEEL_INVALID_ARGUMENT, "forces[1]: torque");
    CHECK_REFUSED(keel_body_destroy_batch(world, KEEL_ARRAY(twice, 3)), KEEL_INVALID_HANDLE, "bodies[2]");
    CHECK_REFUSED(keel_body_create(world, NULL, &twice[0]), KEEL_INVALID_ARGUMENT, "def is null");
    CHECK_REFUSED(keel_body_create(world, &defs[0], NULL), KEEL_INVALID_ARGUMENT, "body is null");
    CHECK(hash_of(world) == before);

    KeelBodyState lifted = {.linear_velocity = {0, 5, 0}};
    KeelArray repeated = {&lifted, 3, 0, sizeof lifted, 0};
    CHECK_OK(keel_body_set_states(world, KEEL_ARRAY(bodies, 3), &repeated, KEEL_STATE_LINEAR_VELOCITY));
    CHECK_OK(keel_body_apply_forces(world, KEEL_ARRAY(forces, 1)));
    CHECK_OK(keel_world_step(world, DT));
    CHECK_NEAR(state_of(world, bodies[0]).linear_velocity.x, 1, 1e-5);
    KeelTransform drawn[3];
    CHECK_OK(keel_body_get_transforms(world, KEEL_ARRAY(bodies, 3), 0.5f, &(KeelPosition){6, 0, 0}, KEEL_BUFFER(drawn, 3)));
    CHECK_NEAR(drawn[1].translation.x, -3, 1e-6);
    CHECK_NEAR(drawn[1].translation.y, 0.5 * state_of(world, bodies[1]).position.y, 1e-6);
    CHECK_OK(keel_world_get_moved_bodies(world, KEEL_BUFFER(twice, 1), &count));
    CHECK(count == 3 && twice[0] == bodies[0]);
    CHECK_OK(keel_body_destroy_batch(world, KEEL_ARRAY(bodies, 3)));
    CHECK_OK(keel_world_get_bodies(world, NULL, &count));
    CHECK(count == 0);
    CHECK_OK(keel_world_destroy(world));
}

// An older caller knows fewer fields. What lies past them is neither read nor written.
static void a_shorter_descriptor_still_works(void) {
    KeelWorld world = make_world(1);
    KeelBodyDef def, whole = {.size = sizeof whole};
    KeelBody body;
    memset(&def, 0xFF, sizeof def);
    CHECK_OK(keel_body_def_init(&def, offsetof(KeelBodyDef, linear_velocity)));
    def.type = KEEL_BODY_DYNAMIC;
    CHECK_OK(keel_body_create(world, &def, &body));
    CHECK_OK(keel_body_get(world, body, &def));
    CHECK(def.size == offsetof(KeelBodyDef, linear_velocity) && def.flags == UINT32_MAX);
    CHECK_OK(keel_body_get(world, body, &whole));
    CHECK(whole.type == KEEL_BODY_DYNAMIC && whole.gravity_scale == 1 && whole.mass == 1);
    CHECK_OK(keel_world_destroy(world));
}

static int calls;

static void call_back_in(KeelContactEdit* edit, void* world) {
    uint64_t hash;
    CHECK_REFUSED(keel_world_get_hash(*(KeelWorld*)world, &hash), KEEL_BUSY, "being stepped");
    CHECK_REFUSED(keel_body_destroy(*(KeelWorld*)world, edit->bodies[0]), KEEL_BUSY, "being stepped");
    CHECK_REFUSED(keel_world_destroy(*(KeelWorld*)world), KEEL_BUSY, "being stepped");
    calls++;
}

static void a_step_is_closed_to_other_calls_and_its_events_outlive_edits(KeelShape cube) {
    KeelWorld world = make_world(2);
    KeelColliderDef collider = collider_of(cube);
    collider.flags = KEEL_COLLIDER_MODIFY_CONTACTS | KEEL_COLLIDER_CONTACT_EVENTS;
    collider.user_data = 42;
    add_block(world, (KeelPosition){0, -1, 0}, (KeelVec3){9, 2, 9});
    KeelBody body = add_body(world, body_at(KEEL_BODY_DYNAMIC, 0, 0.5, 0), collider);
    CHECK_OK(keel_world_set_contact_modifier(world, call_back_in, &world));
    CHECK_OK(keel_world_step(world, DT));
    CHECK(calls == 1);

    KeelContactEvent event;
    uint32_t count;
    CHECK_OK(keel_body_destroy(world, body));
    for (KeelContactEventKind kind = KEEL_CONTACT_BEGIN; kind <= KEEL_CONTACT_END; kind += KEEL_CONTACT_END) {
        CHECK_OK(keel_world_get_contact_events(world, KEEL_BUFFER(&event, 1), &count));
        CHECK(count == 1 && event.kind == kind && event.bodies[0] == body && event.collider_user_data[0] == 42);
        CHECK_OK(keel_world_step(world, DT));
    }
    CHECK_OK(keel_world_destroy(world));
}

static KeelBodyDef read_body(KeelWorld world, KeelBody body) {
    KeelBodyDef def = {.size = sizeof def};
    CHECK_OK(keel_body_get(world, body, &def));
    return def;
}

static void a_mass_needs_no_flag(void) {
    KeelWorld world;
    KeelBody body;
    KeelBodyDef def;
    KeelColliderDef cube;
    CHECK_OK(keel_world_create(NULL, &world));
    CHECK_OK(keel_body_def_init(&def, sizeof def));
    CHECK_OK(keel_collider_def_init(&cube, sizeof cube));
    CHECK_OK(keel_shape_create_box(&(KeelVec3){0.5f, 0.5f, 0.5f}, &cube.shape));
    def.type = KEEL_BODY_DYNAMIC, def.mass = -1;
    CHECK_REFUSED(keel_body_create(world, &def, &body), KEEL_INVALID_ARGUMENT, "mass");
    def.mass = 80;
    CHECK_OK(keel_body_create(world, &def, &body));
    cube.body = body;
    CHECK_OK(keel_collider_create(world, &cube, NULL));
    def = read_body(world, body);
    CHECK(def.mass == 80 && def.flags == KEEL_BODY_OWN_MASS);

    // Clearing the flag gives the mass back to the colliders, and what was read before they changed does not fix it.
    def.flags = 0;
    CHECK_OK(keel_body_set(world, body, &def));
    def = read_body(world, body);
    CHECK_OK(keel_collider_create(world, &cube, NULL));
    CHECK_OK(keel_body_set(world, body, &def));
    def = read_body(world, body);
    CHECK(def.mass == 2000 && def.flags == 0);

    def.mass = 50;
    CHECK_OK(keel_body_set(world, body, &def));
    CHECK(read_body(world, body).mass == 50);
    CHECK_OK(keel_shape_destroy(cube.shape));
    CHECK_OK(keel_world_destroy(world));
}

int main(void) {
    a_mass_needs_no_flag();
    KeelShape cube = make_box(1, 1, 1);
    stale_and_foreign_handles_are_refused(cube);
    a_batch_is_done_whole_or_not_at_all(cube);
    a_shorter_descriptor_still_works();
    a_step_is_closed_to_other_calls_and_its_events_outlive_edits(cube);
    CHECK_OK(keel_shape_destroy(cube));
    return 0;
}
