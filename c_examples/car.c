// A car on four wheel joints drives through a row of gates over rolling terrain. It fails if it does not arrive.
#include "common/replay.h"
#include <math.h>

enum { WHEELS = 4, SAMPLES = 161, GATES = 4, MOST_STEPS = 3600 };

static const float WHEEL_RADIUS = 0.4f;
static const float CRUISE_SPEED = 9;
// At each wheel, in N m.
static const float MOTOR_TORQUE = 500;
static const float MOST_STEERING = 0.5f;
static const KeelPosition GATE[GATES] = {{80, 0, 50}, {100, 0, 85}, {75, 0, 120}, {40, 0, 110}};

// It faces z. The first two wheels steer.
typedef struct {
    KeelBody chassis;
    KeelJoint joints[WHEELS];
    KeelJointDef defs[WHEELS];
} Car;

static float height_at(float x, float z) {
    return 1.2f * sinf(0.11f * x) * cosf(0.13f * z) + 0.1f * sinf(0.9f * x + 0.7f * z);
}

static void add_terrain(KeelWorld world) {
    static float heights[SAMPLES * SAMPLES];
    for (int i = 0; i < SAMPLES * SAMPLES; i++) heights[i] = height_at((float)(i % SAMPLES), (float)(i / SAMPLES));
    KeelHeightFieldDef def;
    KeelShape shape;
    must(keel_height_field_def_init(&def, sizeof def));
    def.samples_x = def.samples_z = SAMPLES;
    def.heights = *KEEL_ARRAY(heights, SAMPLES * SAMPLES);
    must(keel_shape_create_height_field(&def, &shape));
    add_body(world, body_at(KEEL_BODY_STATIC, 0, 0, 0), collider_of(shape));
    must(keel_shape_destroy(shape));
}

static KeelBody add_part(KeelWorld world, KeelColliderDef collider, KeelPosition at, float mass) {
    KeelBodyDef def = body_at(KEEL_BODY_DYNAMIC, at.x, at.y, at.z);
    def.flags |= KEEL_BODY_OWN_MASS;
    def.mass = mass;
    return add_body(world, def, collider);
}

static Car add_car(KeelWorld world, KeelPosition at) {
    KeelShape hull = make_box(1.7f, 0.5f, 4), tyre;
    must(keel_shape_create_cylinder(WHEEL_RADIUS, 0.13f, &tyre));
    KeelColliderDef wheel = collider_of(tyre);
    // A cylinder lies along y, and a wheel joint spins about x.
    wheel.transform.rotation = (KeelQuat){0, 0, 1, 1};
    wheel.static_friction = wheel.dynamic_friction = 1.2f;

    Car car = {.chassis = add_part(world, collider_of(hull), at, 1200)};
    for (int i = 0; i < WHEELS; i++) {
        KeelPose hub = {{at.x + (i % 2 ? 0.9 : -0.9), at.y - 0.45, at.z + (i < 2 ? 1.35 : -1.35)}, {0, 0, 0, 1}};
        KeelJointDef* def = &car.defs[i];
        def->size = sizeof *def;
        must(keel_joint_def_preset(world, KEEL_JOINT_WHEEL, car.chassis, add_part(world, wheel, hub.position, 30), &hub, NULL, def));
        if (i >= 2) def->angular[1].motion = KEEL_MOTION_LOCKED;
        def->angular[0].drive = (KeelSpring){KEEL_SPRING_FORCE, 0, 300};
        def->angular[0].max_force = MOTOR_TORQUE;
        must(keel_joint_create(world, def, &car.joints[i]));
    }
    must(keel_shape_destroy(hull));
    must(keel_shape_destroy(tyre));
    return car;
}

// Steers for a point, and returns how far off it is.
static double drive_toward(KeelWorld world, Car* car, KeelPosition goal) {
    KeelBodyState state = state_of(world, car->chassis);
    KeelQuat q = state.rotation;
    double ahead_x = 2 * (q.x * q.z + q.w * q.y), ahead_z = 1 - 2 * (q.x * q.x + q.y * q.y);
    double x = goal.x - state.position.x, z = goal.z - state.position.z;
    float bearing = (float)atan2(ahead_z * x - ahead_x * z, ahead_x * x + ahead_z * z);
    float wanted = fmaxf(-MOST_STEERING, fminf(MOST_STEERING, 0.5f * bearing));
    for (int i = 0; i < WHEELS; i++) {
        KeelJointAxis *spin = &car->defs[i].angular[0], *steering = &car->defs[i].angular[1];
        spin->target_velocity = CRUISE_SPEED / WHEEL_RADIUS;
        steering->target += 0.1f * (wanted - steering->target);
    }
    must(keel_joint_set_batch(world, KEEL_ARRAY(car->joints, WHEELS), KEEL_ARRAY(car->defs, WHEELS)));
    return hypot(x, z);
}

static void report(KeelWorld world, const Car* car, int gate, int step) {
    KeelJointState wheels[WHEELS];
    KeelVec3 v = state_of(world, car->chassis).linear_velocity;
    must(keel_joint_get_states(world, KEEL_ARRAY(car->joints, WHEELS), KEEL_BUFFER(wheels, WHEELS)));
    printf("gate %d after %4.1f s at %.1f m/s; springs compressed by", gate, step * DT, sqrt(v.x * v.x + v.y * v.y + v.z * v.z));
    for (int i = 0; i < WHEELS; i++) printf(" %.0f", 100 * wheels[i].linear.y);
    puts(" cm");
}

int main(void) {
    KeelWorld world = make_world(1);
    add_terrain(world);
    Car car = add_car(world, (KeelPosition){80, height_at(80, 15) + 1.3, 15});

    Replay replay = replay_begin(replay_def("Car"), 3);
    replay_name(&replay, car.chassis, "chassis");
    int gate = 0;
    for (int step = 1; step <= MOST_STEPS && gate < GATES; step++) {
        if (drive_toward(world, &car, GATE[gate]) < 3) report(world, &car, ++gate, step);
        must(keel_world_step(world, DT));
        replay_step(&replay, world);
    }
    replay_end(&replay);
    puts(gate == GATES ? "arrived" : "did not arrive");
    must(keel_world_destroy(world));
    return gate < GATES;
}
