// Measures the preset car on a flat road, without air. MU is the peak friction between its tyres and the road.
//
//     test_track brake|circle|park [--mass KG] [--friction MU] [--speed M_PER_S] [--radius M] [--slope DEG] [--rate HZ]
//
// The last line is `distance M` for the best stop from that speed, `speed M_PER_S` for the fastest steady lap of that
// radius, or `creep M` after 30 s parked on that slope.
#include "common/car.h"
#include "common/replay.h"
#include <string.h>

#define GRAVITY 9.81
#define PI 3.14159265358979323846

enum { MASS, FRICTION, SPEED, RADIUS, SLOPE, RATE, OPTIONS };

static struct {
    const char* name;
    double value, least, most;
} options[OPTIONS] = {{"--mass", 1400, 1, 1e6},  {"--friction", 1, 0.01, 2}, {"--speed", 30, 0, 150},
                      {"--radius", 40, 6, 500}, {"--slope", 15, -45, 45},   {"--rate", 60, 10, 1000}};

typedef struct {
    KeelWorld world;
    Car car;
    Replay replay;
    float dt;
} Track;

static void refuse(const char* argument, const char* why) {
    fprintf(stderr, "test_track: %s %s\n", argument, why);
    fputs("usage: test_track brake|circle|park [--mass KG] [--friction MU] [--speed M_PER_S] [--radius M]\n"
          "                  [--slope DEG] [--rate HZ]\n", stderr);
    exit(2);
}

static void read_option(const char* name, const char* text) {
    for (int i = 0; i < OPTIONS; i++) {
        if (strcmp(name, options[i].name)) continue;
        char *end = NULL, why[64];
        double value = options[i].value = text ? strtod(text, &end) : NAN;
        snprintf(why, sizeof why, "needs a number from %g to %g", options[i].least, options[i].most);
        if (end == text || *end || !(value >= options[i].least && value <= options[i].most)) refuse(name, why);
        return;
    }
    refuse(name, "is not an option");
}

// The road climbs toward z by `slope`, and the car stands on it at `x`.
static Track open_track(double x, double speed, double slope) {
    Track track = {.world = make_world(1), .dt = (float)(1 / options[RATE].value)};
    KeelBodyDef ground = body_at(KEEL_BODY_STATIC, 0, 0, 0);
    KeelBodyDef body = body_at(KEEL_BODY_DYNAMIC, x, RIDE_HEIGHT * cos(slope), -RIDE_HEIGHT * sin(slope));
    ground.rotation = body.rotation = (KeelQuat){(float)-sin(slope / 2), 0, 0, (float)cos(slope / 2)};
    body.linear_velocity.z = (float)speed;
    track.car = describe_car(track.world, body, (float)options[MASS].value);
    track.car.def.drag_area = 0;
    start_car(track.world, &track.car);

    KeelShape plane;
    must(keel_shape_create_plane(&plane));
    KeelColliderDef road = collider_of(plane);
    road.static_friction = road.dynamic_friction = (float)options[FRICTION].value / track.car.wheels[0].lateral.peak_grip;
    add_body(track.world, ground, road);
    must(keel_shape_destroy(plane));
    track.replay = replay_begin(replay_def("Test track"), (long)ceil(options[RATE].value / 10));
    return track;
}

static KeelBodyState advance(Track* track) {
    drive(track->world, &track->car, track->dt);
    replay_step(&track->replay, track->world);
    return state_of(track->world, track->car.def.chassis);
}

static double close_track(Track* track, double result) {
    replay_end(&track->replay);
    must(keel_world_destroy(track->world));
    return result;
}

static double best_stop(void) {
    Track track = open_track(0, options[SPEED].value, 0);
    double seconds = 2 + 2 * options[SPEED].value / (options[FRICTION].value * GRAVITY), distance = 0;
    track.car.input.brake = 1;
    for (double time = 0; time < seconds; time += track.dt) distance = advance(&track).position.z;
    return close_track(&track, distance);
}

// The driver goes ever faster round the origin. A lap counts if all of it keeps within 3% of the radius, and its speed
// is taken as on the circle itself.
static double fastest_lap(void) {
    double radius = options[RADIUS].value, scale = sqrt(options[FRICTION].value * GRAVITY * radius);
    Track track = open_track(-radius, 0.6 * scale, 0);
    const KeelWheelDef* wheels = track.car.wheels;
    double wheelbase = wheels[0].position.z - wheels[2].position.z, trim = 0, best = 0, goal = 0.6 * scale;
    double turned = 0, time = 0, pace = scale / radius;
    KeelBodyState state = state_of(track.world, track.car.def.chassis);
    for (int laps = 0, is_true = 1; laps < 120;) {
        double speed = level_speed(&state), distance = hypot(state.position.x, state.position.z);
        double wide = distance / radius - 1;
        double outward = (state.position.x * state.linear_velocity.x + state.position.z * state.linear_velocity.z) / (distance * speed);
        double lack = 2 * wide + 3 * outward + (speed / radius - state.angular_velocity.y) / pace;
        trim = clamped(trim + 0.2 * lack * pace * track.dt, -0.3, 0.3);
        track.car.input.steering = clamped((atan(wheelbase / radius) + 0.15 * lack + trim) / wheels[0].max_steering, -1, 1);
        hold_speed(&track.car, &state, goal);
        state = advance(&track);

        is_true &= fabs(wide) < 0.03;
        if (!(fabs(wide) < 0.2 && speed > 0.3 * scale)) break;
        goal += (goal < 0.88 * scale ? 0.1 : 0.005) * speed * pace * track.dt / (2 * PI);
        turned += speed * sqrt(radius / distance) / radius * track.dt;
        time += track.dt;
        if (turned < 2 * PI) continue;
        if (is_true) best = fmax(best, turned * radius / time);
        laps++, turned = time = 0, is_true = 1;
    }
    return close_track(&track, best);
}

static KeelPosition footing(const Track* track) {
    KeelWheelState wheels[WHEELS];
    KeelPosition sum = {0, 0, 0};
    must(keel_vehicle_get_wheel_states(track->world, KEEL_ARRAY(&track->car.input.vehicle, 1), 1, KEEL_BUFFER(wheels, WHEELS)));
    for (int i = 0; i < WHEELS; i++) {
        sum = (KeelPosition){sum.x + wheels[i].point.x / WHEELS, sum.y + wheels[i].point.y / WHEELS, sum.z + wheels[i].point.z / WHEELS};
    }
    return sum;
}

// Of the tyres, since the chassis leans on its springs.
static double creep(void) {
    Track track = open_track(0, 0, options[SLOPE].value * PI / 180);
    track.car.input.brake = track.car.input.handbrake = 1;
    advance(&track);
    KeelPosition start = footing(&track);
    for (double time = track.dt; time < 30; time += track.dt) advance(&track);
    KeelPosition end = footing(&track);
    return close_track(&track, hypot(hypot(end.x - start.x, end.y - start.y), end.z - start.z));
}

int main(int count, char** arguments) {
    const char* test = NULL;
    for (int i = 1; i < count; i++) {
        if (arguments[i][0] != '-' && !test) test = arguments[i];
        else read_option(arguments[i], arguments[i + 1]), i++;
    }
    if (!test) refuse("the test", "is missing");
    if (!strcmp(test, "brake")) printf("distance %.6g\n", best_stop());
    else if (!strcmp(test, "circle")) printf("speed %.6g\n", fastest_lap());
    else if (!strcmp(test, "park")) printf("creep %.6f\n", creep());
    else refuse(test, "is not a test");
    return 0;
}
