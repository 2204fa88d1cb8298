// A powered boat with loose cargo steers through waves for 60 s. Halfway, the cargo slides to starboard, and it lists.
//
// The boat's bow is its +x, and starboard its +z. It floats on an open mesh; its colliders are only a deck and rails.
#include "common/replay.h"
#include <math.h>
#include <string.h>

#define DEGREES 57.29578f
#define LENGTH 10.0f
#define BEAM 3.6f
#define DECK 0.7f
#define THRUST 5000.0f
#define FULL_RUDDER 2500.0f
enum { STATIONS = 11, RIB = 5, CRATES = 4, SECONDS = 60, SHIFT_SECOND = 30, RATE = 60 };

static KeelVec3 rotated(KeelQuat q, KeelVec3 v) {
    float x = 2 * (q.y * v.z - q.z * v.y), y = 2 * (q.z * v.x - q.x * v.z), z = 2 * (q.x * v.y - q.y * v.x);
    return (KeelVec3){v.x + q.w * x + q.y * z - q.z * y,
                      v.y + q.w * y + q.z * x - q.x * z,
                      v.z + q.w * z + q.x * y - q.y * x};
}

static void add_sea(KeelWorld world) {
    // Amplitude, wavelength, direction, sharpness, phase, and the natural period.
    const KeelWave waves[] = {
        {0.30f, 26, -1, 0.2f, 1, 0, 0},
        {0.12f, 13, -1, -0.6f, 1, 1, 0},
        {0.06f, 7, -0.3f, 1, 1, 2, 0},
        {0.03f, 4, 1, 1, 1, 3, 0},
    };
    KeelSurfaceDef surface;
    KeelFluidDef sea;
    must(keel_surface_def_init(&surface, sizeof surface));
    must(keel_fluid_def_init(&sea, sizeof sea));
    surface.waves = *KEEL_ARRAY(waves, 4);
    sea.density = 1025;
    must(keel_surface_create(&surface, &sea.surface));
    must(keel_fluid_create(world, &sea, NULL));
    must(keel_surface_destroy(sea.surface));
}

// Ribs from gunwale to gunwale, planked over, with a transom and no deck.
static KeelShape make_skin(void) {
    const float across[RIB] = {-1, -0.85f, 0, 0.85f, 1}, height[RIB] = {DECK, -0.25f, -0.6f, -0.25f, DECK};
    KeelVec3 vertices[STATIONS * RIB];
    uint32_t triangles[2 * (STATIONS - 1) * (RIB - 1) + RIB - 2][3], (*next)[3] = triangles;
    for (uint32_t i = 0; i < STATIONS * RIB; i++) {
        float along = (float)(i / RIB) / (STATIONS - 1), taper = fmaxf(2 * along - 1, 0);
        float half_beam = BEAM / 2 * (1 - taper * taper);
        vertices[i] = (KeelVec3){LENGTH * (along - 0.42f), height[i % RIB], half_beam * across[i % RIB]};
        if (i / RIB == STATIONS - 1 || i % RIB == RIB - 1) continue;
        const uint32_t plank[2][3] = {{i, i + RIB, i + RIB + 1}, {i, i + RIB + 1, i + 1}}, transom[3] = {0, i, i + 1};
        for (int k = 0; k < 2; k++) memcpy(next++, plank[k], sizeof *next);
        if (i > 0 && i < RIB) memcpy(next++, transom, sizeof *next);
    }
    KeelMeshDef def;
    KeelShape skin;
    must(keel_mesh_def_init(&def, sizeof def));
    def.vertices = *KEEL_ARRAY(vertices, STATIONS * RIB);
    def.triangles = *KEEL_ARRAY(triangles, next - triangles);
    must(keel_shape_create_mesh(&def, &skin));
    return skin;
}

static void add_board(KeelWorld world, KeelBody boat, KeelVec3 center, KeelVec3 size) {
    KeelColliderDef def = collider_of(make_box(size.x, size.y, size.z));
    def.body = boat;
    def.transform.translation = center;
    must(keel_collider_create(world, &def, NULL));
    must(keel_shape_destroy(def.shape));
}

static KeelBody add_boat(KeelWorld world) {
    KeelBodyDef def = body_at(KEEL_BODY_DYNAMIC, 0, 0, 0);
    def.flags = KEEL_BODY_OWN_MASS | KEEL_BODY_OWN_CENTER | KEEL_BODY_OWN_INERTIA;
    def.mass = 9000;
    def.inertia = (KeelSym3){12000, 55000, 50000, 0, 0, 0};
    KeelBody boat;
    must(keel_body_create(world, &def, &boat));
    add_board(world, boat, (KeelVec3){0, DECK - 0.1f, 0}, (KeelVec3){5, 0.2f, BEAM});
    for (int side = -1; side <= 1; side += 2) {
        add_board(world, boat, (KeelVec3){0, DECK + 0.3f, side * (BEAM / 2 - 0.1f)}, (KeelVec3){5, 0.6f, 0.2f});
        add_board(world, boat, (KeelVec3){side * 2.4f, DECK + 0.3f, 0}, (KeelVec3){0.2f, 0.6f, BEAM});
    }

    KeelBuoyancyDef buoyancy;
    must(keel_buoyancy_def_init(&buoyancy, sizeof buoyancy));
    buoyancy.shape = make_skin();
    must(keel_body_set_buoyancy(world, boat, &buoyancy));
    must(keel_shape_destroy(buoyancy.shape));
    return boat;
}

static void add_cargo(KeelWorld world, KeelBody* crates) {
    KeelColliderDef crate = collider_of(make_box(0.9f, 0.6f, 0.9f));
    for (int i = 0; i < CRATES; i++) {
        crates[i] = add_body(world, body_at(KEEL_BODY_DYNAMIC, i - 1.5, DECK + 0.3, 0), crate);
    }
    must(keel_shape_destroy(crate.shape));
}

static void push(KeelWorld world, KeelBody body, KeelQuat axes, KeelVec3 force, KeelVec3 torque) {
    KeelForce load = {.body = body, .force = rotated(axes, force), .torque = rotated(axes, torque)};
    must(keel_body_apply_forces(world, KEEL_ARRAY(&load, 1)));
}

// To port from +x, in degrees.
static float heading_of(const KeelBodyState* boat) {
    KeelVec3 bow = rotated(boat->rotation, (KeelVec3){1, 0, 0});
    return DEGREES * atan2f(-bow.z, bow.x);
}

// Drives ahead, and pushes the stern sideways to hold the course.
static void steer(KeelWorld world, KeelBody boat, const KeelBodyState* state, float course) {
    float helm = (course - heading_of(state)) / 15 - 6 * state->angular_velocity.y;
    float rudder = FULL_RUDDER * fmaxf(-1, fminf(helm, 1));
    push(world, boat, state->rotation, (KeelVec3){THRUST, 0, rudder}, (KeelVec3){0, 4 * rudder, 0});
}

// How far the cargo's middle lies to starboard.
static float cargo_offset(KeelWorld world, const KeelBodyState* boat, const KeelBody* crates) {
    KeelVec3 starboard = rotated(boat->rotation, (KeelVec3){0, 0, 1});
    double sum = 0;
    for (int i = 0; i < CRATES; i++) {
        KeelPosition p = state_of(world, crates[i]).position, origin = boat->position;
        sum += (p.x - origin.x) * starboard.x + (p.y - origin.y) * starboard.y + (p.z - origin.z) * starboard.z;
    }
    return (float)(sum / CRATES);
}

int main(void) {
    KeelWorld world = make_world(1);
    KeelBody boat = add_boat(world), crates[CRATES];
    add_sea(world);
    add_cargo(world, crates);
    Replay replay = replay_begin(replay_def("Boat"), 4);
    replay_name(&replay, boat, "boat");

    float mean_list[2] = {0, 0}, off_course = 0;
    puts("time  course  heading  speed m/s  list deg  cargo to starboard m");
    for (int step = 0; step <= SECONDS * RATE; step++) {
        KeelBodyState state = state_of(world, boat);
        int second = step / RATE;
        float course = second < 10 ? 0 : second < 40 ? 45 : -20;
        float list = -DEGREES * asinf(rotated(state.rotation, (KeelVec3){0, 0, 1}).y);
        mean_list[second >= SHIFT_SECOND] += list / (SECONDS / 2 * RATE);
        off_course = fabsf(heading_of(&state) - course);
        if (step % (5 * RATE) == 0) {
            float speed = hypotf(state.linear_velocity.x, state.linear_velocity.z);
            float cargo = cargo_offset(world, &state, crates);
            printf("%4d  %6.0f  %7.1f  %9.2f  %8.1f  %20.2f\n", second, course, heading_of(&state), speed, list, cargo);
        }
        steer(world, boat, &state, course);
        for (int i = 0; second == SHIFT_SECOND && i < CRATES; i++) {
            push(world, crates[i], state.rotation, (KeelVec3){0, 0, 4000}, (KeelVec3){0, 0, 0});
        }
        must(keel_world_step(world, DT));
        replay_step(&replay, world);
    }
    replay_end(&replay);
    printf("mean list %.1f deg before the cargo shifts, and %.1f deg after\n", mean_list[0], mean_list[1]);
    must(keel_world_destroy(world));
    int has_gone_to_plan = off_course < 10 && fabsf(mean_list[0]) < 2 && mean_list[1] > 4;
    return !has_gone_to_plan;
}
