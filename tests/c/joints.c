// Joints and diagnosis through the C interface.
#include "../../c_examples/common/scene.h"
#include "check.h"

static const KeelPose ORIGIN = {{0, 0, 0}, {0, 0, 0, 1}};

static KeelBody add_cube(KeelWorld world, double y) {
    KeelShape shape = make_box(1, 1, 1);
    KeelColliderDef collider = collider_of(shape);
    collider.density = 10;
    KeelBody body = add_body(world, body_at(KEEL_BODY_DYNAMIC, 0, y, 0), collider);
    CHECK_OK(keel_shape_destroy(shape));
    return body;
}

static KeelJointDef preset(KeelWorld world, KeelJointKind kind, KeelBody body) {
    KeelJointDef def = {.size = sizeof def};
    CHECK_OK(keel_joint_def_preset(world, kind, 0, body, &ORIGIN, NULL, &def));
    return def;
}

static void run(KeelWorld world, int steps) {
    while (steps--) CHECK_OK(keel_world_step(world, DT));
}

static KeelJointState reading(KeelWorld world, KeelJoint joint) {
    KeelJointState state;
    CHECK_OK(keel_joint_get_states(world, KEEL_ARRAY(&joint, 1), KEEL_BUFFER(&state, 1)));
    return state;
}

static void every_preset_reads_back_as_it_was_given(KeelWorld world) {
    KeelBody body = add_cube(world, -1);
    for (KeelJointKind kind = KEEL_JOINT_FIXED; kind <= KEEL_JOINT_GRAB; kind++) {
        KeelJointDef def = preset(world, kind, body), back = {.size = sizeof back};
        KeelJoint joint;
        def.flags |= KEEL_JOINT_DISTANCE_IGNORES_Y;
        def.angular[2].friction = 3;
        def.user_data = kind;
        CHECK_OK(keel_joint_create(world, &def, &joint));
        CHECK_OK(keel_joint_get(world, joint, &back));
        CHECK(!memcmp(&def, &back, sizeof def));
        CHECK_NEAR(def.frames[1].position.y, 1, 0);
    }
    uint32_t count;
    CHECK_OK(keel_body_get_joints(world, body, NULL, &count));
    CHECK(count == KEEL_JOINT_GRAB + 1);
    CHECK_OK(keel_body_destroy(world, body));
    CHECK_OK(keel_world_get_joints(world, NULL, &count));
    CHECK(count == 0);
}

static void a_joint_reads_its_load_and_breaks(KeelWorld world) {
    KeelJointDef def = preset(world, KEEL_JOINT_FIXED, add_cube(world, -1));
    KeelJoint joint;
    CHECK_OK(keel_joint_create(world, &def, &joint));
    run(world, 60);
    CHECK_NEAR(reading(world, joint).force.y, 98.1, 0.5);

    def.break_force = 90;
    def.user_data = 7;
    CHECK_OK(keel_joint_set(world, joint, &def));
    run(world, 1);
    KeelJointEvent event;
    uint32_t count;
    CHECK_OK(keel_world_get_joint_events(world, KEEL_BUFFER(&event, 1), &count));
    CHECK(count == 1 && event.kind == KEEL_JOINT_EVENT_BREAK && event.joint == joint && event.user_data == 7);
    CHECK_OK(keel_joint_get(world, joint, &def));
    CHECK(def.flags & KEEL_JOINT_DISABLED);
    CHECK_OK(keel_joint_destroy(world, joint));
    CHECK_REFUSED(keel_joint_destroy(world, joint), KEEL_INVALID_HANDLE, "destroyed");
}

static void a_batch_drives_every_joint_or_none(KeelWorld world) {
    KeelJoint joints[2];
    KeelJointDef defs[2];
    for (int i = 0; i < 2; i++) {
        defs[i] = preset(world, KEEL_JOINT_HINGE, add_cube(world, -1 - 3 * i));
        CHECK_OK(keel_joint_create(world, &defs[i], &joints[i]));
        defs[i].angular[0].drive = (KeelSpring){KEEL_SPRING_FORCE, 1e9f, 0};
        defs[i].angular[0].target = 1.0f + (float)i;
    }
    defs[1].linear[2].motion = 9;
    CHECK_REFUSED(keel_joint_set_batch(world, KEEL_ARRAY(joints, 2), KEEL_ARRAY(defs, 2)), KEEL_INVALID_ARGUMENT,
                  "joints[1]: linear[2].motion");
    run(world, 10);
    CHECK_NEAR(reading(world, joints[0]).angular.x, 0, 1e-4);

    defs[1].linear[2].motion = KEEL_MOTION_LOCKED;
    CHECK_OK(keel_joint_set_batch(world, KEEL_ARRAY(joints, 2), KEEL_ARRAY(defs, 2)));
    run(world, 60);
    for (int i = 0; i < 2; i++) CHECK_NEAR(reading(world, joints[i]).angular.x, 1 + i, 0.005);
}

static void bad_input_is_refused_by_name(KeelWorld world) {
    KeelBody body = add_cube(world, -1);
    KeelJointDef def = preset(world, KEEL_JOINT_BALL, body);
    CHECK_REFUSED(keel_joint_def_preset(world, 99, 0, body, &ORIGIN, NULL, &def), KEEL_INVALID_ARGUMENT, "kind");
    CHECK_REFUSED(keel_joint_def_preset(world, 0, 0, body, NULL, NULL, &def), KEEL_INVALID_ARGUMENT, "frame_a");
    CHECK_REFUSED(keel_joint_create(world, NULL, NULL), KEEL_INVALID_ARGUMENT, "def");
    def.bodies[0] = body;
    CHECK_REFUSED(keel_joint_create(world, &def, NULL), KEEL_INVALID_ARGUMENT, "same");
    def.bodies[0] = 0;
    def.slerp_drive.stiffness = -1;
    CHECK_REFUSED(keel_joint_create(world, &def, NULL), KEEL_INVALID_ARGUMENT, "stiffness");
}

static void diagnosis_lists_what_fits_and_counts_the_rest(KeelWorld world) {
    KeelProblem problem;
    char advice[48];
    uint32_t count, size;
    KeelBody first = add_cube(world, 0);
    CHECK_OK(keel_world_diagnose(world, KEEL_BUFFER(&problem, 1), &count, NULL, NULL));
    CHECK(count == 0);
    add_cube(world, 0.1);
    add_cube(world, 0.6);
    CHECK_OK(keel_world_diagnose(world, KEEL_BUFFER(&problem, 1), &count, KEEL_BUFFER(advice, sizeof advice), &size));
    CHECK(count == 3 && problem.kind == KEEL_PROBLEM_DEEP_OVERLAP && problem.bodies[0] == first);
    CHECK(strstr(advice, "overlap by 0.900 m") && size > sizeof advice);
}

int main(void) {
    void (*tests[])(KeelWorld) = {every_preset_reads_back_as_it_was_given, a_joint_reads_its_load_and_breaks,
                                  a_batch_drives_every_joint_or_none, bad_input_is_refused_by_name,
                                  diagnosis_lists_what_fits_and_counts_the_rest};
    for (size_t i = 0; i < sizeof tests / sizeof *tests; i++) {
        KeelWorld world = make_world(1);
        tests[i](world);
        CHECK_OK(keel_world_destroy(world));
    }
    return 0;
}
