// A hundred ragdolls fall into a heap, and go to sleep. It fails if they do not.
#include "common/replay.h"
#include <inttypes.h>

enum { DOLLS = 100, PARTS = 11, MOST_STEPS = 1800 };

// A capsule, and the joint that hangs it from an earlier one. The doll stands along y and faces z.
typedef struct {
    int parent;
    KeelVec3 center;
    float radius, half_height;
    KeelJointKind kind;
    float joint_y;
    // A hinge's range; or a cone's twist and swing, each way.
    float limits[2];
} Part;

static const Part BODY[PARTS] = {
    {-1, {0, 1.00f, 0}, 0.14f, 0.03f, 0, 0, {0, 0}},                                       // pelvis
    {0, {0, 1.32f, 0}, 0.15f, 0.07f, KEEL_JOINT_CONE_TWIST, 1.13f, {0.4f, 0.5f}},          // chest
    {1, {0, 1.67f, 0}, 0.10f, 0.02f, KEEL_JOINT_CONE_TWIST, 1.55f, {0.8f, 0.6f}},          // head
    {1, {-0.22f, 1.32f, 0}, 0.05f, 0.11f, KEEL_JOINT_CONE_TWIST, 1.46f, {0.8f, 1.5f}},     // upper arms
    {1, {0.22f, 1.32f, 0}, 0.05f, 0.11f, KEEL_JOINT_CONE_TWIST, 1.46f, {0.8f, 1.5f}},
    {3, {-0.22f, 0.99f, 0}, 0.045f, 0.14f, KEEL_JOINT_HINGE, 1.17f, {-2.3f, 0}},           // forearms
    {4, {0.22f, 0.99f, 0}, 0.045f, 0.14f, KEEL_JOINT_HINGE, 1.17f, {-2.3f, 0}},
    {0, {-0.09f, 0.70f, 0}, 0.075f, 0.14f, KEEL_JOINT_CONE_TWIST, 0.90f, {0.4f, 1.0f}},    // thighs
    {0, {0.09f, 0.70f, 0}, 0.075f, 0.14f, KEEL_JOINT_CONE_TWIST, 0.90f, {0.4f, 1.0f}},
    {7, {-0.09f, 0.25f, 0}, 0.06f, 0.18f, KEEL_JOINT_HINGE, 0.49f, {0, 2.3f}},             // shins
    {8, {0.09f, 0.25f, 0}, 0.06f, 0.18f, KEEL_JOINT_HINGE, 0.49f, {0, 2.3f}},
};

// In N m. Flesh is not a free bearing, and limbs without friction would swing for ever.
static const float FRICTION = 1.0f;

static void limit(KeelJointAxis* axis, float min, float max) {
    axis->motion = KEEL_MOTION_LIMITED;
    axis->min = min;
    axis->max = max;
    axis->friction = FRICTION;
}

static void join(KeelWorld world, const Part* part, KeelBody parent, KeelBody child, KeelPosition feet) {
    // A hinge turns about the doll's x. A cone's x is turned to lie along the limb.
    KeelQuat rotation = part->kind == KEEL_JOINT_HINGE ? (KeelQuat){0, 0, 0, 1} : (KeelQuat){0, 0, 1, 1};
    KeelPose frame = {{feet.x + part->center.x, feet.y + part->joint_y, feet.z}, rotation};
    KeelJointDef def = {.size = sizeof def};
    must(keel_joint_def_preset(world, part->kind, parent, child, &frame, NULL, &def));
    if (part->kind == KEEL_JOINT_HINGE) {
        limit(&def.angular[0], part->limits[0], part->limits[1]);
    } else {
        for (int axis = 0; axis < 3; axis++) limit(&def.angular[axis], -part->limits[axis > 0], part->limits[axis > 0]);
    }
    must(keel_joint_create(world, &def, NULL));
}

static void add_doll(KeelWorld world, const KeelShape* shapes, KeelPosition feet, uint64_t* random) {
    KeelBody bodies[PARTS];
    for (int i = 0; i < PARTS; i++) {
        const Part* part = &BODY[i];
        KeelBodyDef def = body_at(KEEL_BODY_DYNAMIC, feet.x + part->center.x, feet.y + part->center.y, feet.z);
        def.linear_velocity.x = random_between(random, -1, 1);
        def.linear_velocity.z = random_between(random, -1, 1);
        bodies[i] = add_body(world, def, collider_of(shapes[i]));
        if (part->parent >= 0) join(world, part, bodies[part->parent], bodies[i], feet);
    }
}

static float widest_gap(KeelWorld world) {
    static KeelJoint joints[DOLLS * PARTS];
    static KeelJointState states[DOLLS * PARTS];
    uint32_t count;
    must(keel_world_get_joints(world, KEEL_BUFFER(joints, DOLLS * PARTS), &count));
    must(keel_joint_get_states(world, KEEL_ARRAY(joints, count), KEEL_BUFFER(states, count)));
    float widest = 0;
    for (uint32_t i = 0; i < count; i++) widest = states[i].linear_error > widest ? states[i].linear_error : widest;
    return widest;
}

int main(void) {
    KeelWorld world = make_world(0);
    add_block(world, (KeelPosition){0, -1, 0}, (KeelVec3){40, 2, 40});
    KeelShape shapes[PARTS];
    for (int i = 0; i < PARTS; i++) must(keel_shape_create_capsule(BODY[i].radius, BODY[i].half_height, &shapes[i]));
    uint64_t random = 1;
    for (int i = 0; i < DOLLS; i++) {
        int layer = i / 25;
        add_doll(world, shapes, (KeelPosition){0.7 * (i % 5 - 2), 0.2 + 2.0 * layer, 0.6 * (i / 5 % 5 - 2)}, &random);
    }
    for (int i = 0; i < PARTS; i++) must(keel_shape_destroy(shapes[i]));

    KeelRecorderDef recording = replay_def("Ragdolls");
    recording.bounds = (KeelAabb){{-0.4f, 0, 1.5f}, {0.4f, 1, 2.3f}};
    recording.eye = (KeelVec3){5, 4, 7};
    Replay replay = replay_begin(recording, 2);
    uint32_t awake = 1;
    int step = 0;
    while (awake > 0 && step < MOST_STEPS) {
        must(keel_world_step(world, DT));
        replay_step(&replay, world);
        must(keel_world_get_moved_bodies(world, NULL, &awake));
        if (++step % 60 == 0) printf("%2d s: %4" PRIu32 " awake, widest joint gap %.1f mm\n", step / 60, awake, 1000 * widest_gap(world));
    }
    replay_end(&replay);
    printf(awake ? "still awake after %.1f s\n" : "asleep after %.1f s\n", step * DT);
    must(keel_world_destroy(world));
    return awake > 0;
}
