// The preset car drives through a row of gates over rolling terrain. It fails if it does not arrive.
#include "common/car.h"
#include "common/replay.h"

enum { SAMPLES = 161, GATES = 4, MOST_STEPS = 3600 };

static const float CRUISE_SPEED = 11;
static const KeelPosition GATE[GATES] = {{80, 0, 50}, {100, 0, 85}, {75, 0, 120}, {40, 0, 110}};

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

// Steers for a point, and returns how far off it is.
static double steer_toward(KeelWorld world, Car* car, KeelPosition goal) {
    KeelBodyState state = state_of(world, car->def.chassis);
    KeelQuat q = state.rotation;
    double ahead_x = 2 * (q.x * q.z + q.w * q.y), ahead_z = 1 - 2 * (q.x * q.x + q.y * q.y);
    double x = goal.x - state.position.x, z = goal.z - state.position.z;
    double bearing = atan2(ahead_z * x - ahead_x * z, ahead_x * x + ahead_z * z);
    car->input.steering += 0.1f * (clamped(bearing, -0.6, 0.6) - car->input.steering);
    hold_speed(car, &state, CRUISE_SPEED);
    return hypot(x, z);
}

static void report(KeelWorld world, KeelVehicle vehicle, int gate, int step) {
    KeelVehicleState state;
    KeelWheelState wheels[WHEELS];
    must(keel_vehicle_get_states(world, KEEL_ARRAY(&vehicle, 1), KEEL_BUFFER(&state, 1)));
    must(keel_vehicle_get_wheel_states(world, KEEL_ARRAY(&vehicle, 1), 1, KEEL_BUFFER(wheels, WHEELS)));
    printf("gate %d after %4.1f s at %.1f m/s in gear %d; the wheels bear", gate, step * DT, state.speed, state.gear);
    for (int i = 0; i < WHEELS; i++) printf(" %.1f", wheels[i].load / 1000);
    puts(" kN");
}

int main(void) {
    KeelWorld world = make_world(1);
    add_terrain(world);
    Car car = describe_car(world, body_at(KEEL_BODY_DYNAMIC, 80, height_at(80, 15) + 1, 15), 1400);
    start_car(world, &car);

    Replay replay = replay_begin(replay_def("Car"), 3);
    replay_name(&replay, car.def.chassis, "chassis");
    int gate = 0;
    for (int step = 1; step <= MOST_STEPS && gate < GATES; step++) {
        if (steer_toward(world, &car, GATE[gate]) < 3) report(world, car.input.vehicle, ++gate, step);
        drive(world, &car, DT);
        replay_step(&replay, world);
    }
    replay_end(&replay);
    puts(gate == GATES ? "arrived" : "did not arrive");
    must(keel_world_destroy(world));
    return gate < GATES;
}
