// The preset car, and a driver for it.
#ifndef KEEL_EXAMPLE_CAR_H
#define KEEL_EXAMPLE_CAR_H

#include "scene.h"
#include <math.h>

enum { WHEELS = 4 };

typedef struct {
    KeelVehicleDef def;
    KeelWheelDef wheels[WHEELS];
    KeelVehicleInput input;
} Car;

// Above the ground, when it stands.
#define RIDE_HEIGHT 0.4852

// Describes a car on a new chassis, which faces z. Change what you like, and then call start_car.
static inline Car describe_car(KeelWorld world, KeelBodyDef body, float mass) {
    Car car = {.def.size = sizeof car.def};
    KeelShape hull = make_box(1.8f, 0.5f, 4.2f);
    uint32_t count;
    body.flags |= KEEL_BODY_OWN_MASS;
    body.mass = mass;
    KeelBody chassis = add_body(world, body, collider_of(hull));
    must(keel_vehicle_def_preset(world, KEEL_VEHICLE_CAR, chassis, &car.def, KEEL_BUFFER(car.wheels, WHEELS), &count));
    must(keel_shape_destroy(hull));
    return car;
}

static inline void start_car(KeelWorld world, Car* car) {
    must(keel_vehicle_create(world, &car->def, KEEL_ARRAY(car->wheels, WHEELS), &car->input.vehicle));
}

static inline float clamped(double value, double low, double high) {
    return (float)fmax(low, fmin(high, value));
}

static inline double level_speed(const KeelBodyState* state) {
    return hypot(state->linear_velocity.x, state->linear_velocity.z);
}

static inline void hold_speed(Car* car, const KeelBodyState* state, double speed) {
    car->input.throttle = clamped(0.1 + 1.5 * (speed - level_speed(state)), 0, 1);
}

static inline void drive(KeelWorld world, const Car* car, float dt) {
    must(keel_vehicle_set_inputs(world, KEEL_ARRAY(&car->input, 1), NULL));
    must(keel_world_step(world, dt));
}

#endif
