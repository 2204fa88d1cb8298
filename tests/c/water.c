// Water in a world and without one.
#include "check.h"

#include "../../c_examples/common/scene.h"

static KeelFluidDef lake(void) {
    KeelFluidDef def;
    CHECK_OK(keel_fluid_def_init(&def, sizeof def));
    return def;
}

static KeelSurfaceDef surface_of(KeelSurfaceKind kind) {
    KeelSurfaceDef def;
    CHECK_OK(keel_surface_def_init(&def, sizeof def));
    def.kind = kind;
    return def;
}

static KeelWaterStep step_of(float dt) {
    KeelWaterStep step;
    CHECK_OK(keel_water_step_init(&step, sizeof step));
    step.dt = dt;
    return step;
}

static void what_is_read_and_set_again_keeps_its_shape_or_surface(void) {
    KeelWorld world = make_world(1);
    KeelBody raft = add_body(world, body_at(KEEL_BODY_DYNAMIC, 0, 2.5, 0), collider_of(make_box(1, 1, 1)));
    float level = 5;
    KeelSurfaceDef grid;
    CHECK_OK(keel_surface_def_init(&grid, sizeof grid));
    grid.kind = KEEL_SURFACE_GRID;
    grid.samples_x = grid.samples_z = 1;
    grid.heights = *KEEL_ARRAY(&level, 1);
    KeelFluidDef def = lake();
    KeelFluid fluid;
    CHECK_OK(keel_surface_create(&grid, &def.surface));
    CHECK_OK(keel_fluid_create(world, &def, &fluid));
    CHECK_OK(keel_surface_destroy(def.surface));
    KeelBuoyancyDef buoyancy;
    CHECK_OK(keel_buoyancy_def_init(&buoyancy, sizeof buoyancy));
    buoyancy.shape = make_box(2, 2, 2);
    buoyancy.drag = 3;
    CHECK_OK(keel_body_set_buoyancy(world, raft, &buoyancy));
    CHECK_OK(keel_shape_destroy(buoyancy.shape));

    buoyancy.drag = def.density = 0;
    CHECK_OK(keel_fluid_get(world, fluid, &def));
    CHECK_OK(keel_body_get_buoyancy(world, raft, &buoyancy));
    CHECK(def.surface == KEEL_SAME && def.density == 1000 && buoyancy.shape == KEEL_SAME && buoyancy.drag == 3);
    CHECK_REFUSED(keel_fluid_create(world, &def, NULL), KEEL_INVALID_HANDLE, "is KEEL_SAME");
    CHECK_OK(keel_fluid_set(world, fluid, &def));
    KeelWaterSample sample;
    CHECK_OK(keel_fluid_sample(world, fluid, KEEL_ARRAY(&def.position, 1), KEEL_BUFFER(&sample, 1), NULL));
    CHECK_NEAR(sample.height, level, 0);
    CHECK_OK(keel_body_set_buoyancy(world, raft, &buoyancy));
    CHECK_OK(keel_world_step(world, DT));
    KeelImmersion wet;
    CHECK_OK(keel_body_get_immersions(world, KEEL_ARRAY(&raft, 1), KEEL_BUFFER(&wet, 1)));
    CHECK_NEAR(wet.volume, 8, 1e-3);
    CHECK_OK(keel_world_destroy(world));
}

static void a_barge_splashes_and_settles(void) {
    KeelWorld world = make_world(1);
    KeelFluidDef def = lake();
    KeelFluid fluid;
    CHECK_OK(keel_fluid_create(world, &def, &fluid));
    KeelColliderDef collider = collider_of(make_box(6, 1, 2));
    collider.density = 500;
    KeelBody barge = add_body(world, body_at(KEEL_BODY_DYNAMIC, 0, 1, 0), collider);
    KeelWaterEvent event;
    uint32_t count, events = 0;
    for (int i = 0; i < 900; i++) {
        CHECK_OK(keel_world_step(world, DT));
        CHECK_OK(keel_world_get_water_events(world, KEEL_BUFFER(&event, 1), &count));
        events += count;
    }
    CHECK(events == 1 && event.kind == KEEL_WATER_ENTER && event.body == barge && event.fluid == fluid);
    CHECK_NEAR(event.speed, 3.13, 0.2);
    KeelImmersion wet;
    CHECK_OK(keel_body_get_immersions(world, KEEL_ARRAY(&barge, 1), KEEL_BUFFER(&wet, 1)));
    CHECK_NEAR(wet.volume, 6, 0.012);
    CHECK_NEAR(wet.center.y, -0.25, 0.001);
    CHECK_NEAR(wet.wetted_area, 20, 0.02);
    KeelWaterline piece;
    CHECK_OK(keel_body_get_waterlines(world, barge, KEEL_BUFFER(&piece, 1), &count));
    CHECK(count >= 4 && fabs(piece.start.y) < 1e-5);

    KeelFluid listed;
    CHECK_OK(keel_world_get_fluids(world, KEEL_BUFFER(&listed, 1), &count));
    CHECK(count == 1 && listed == fluid);

    def.density = 0;
    CHECK_REFUSED(keel_fluid_set(world, fluid, &def), KEEL_INVALID_ARGUMENT, "density is 0.0");
    KeelBuoyancyDef buoyancy;
    CHECK_OK(keel_buoyancy_def_init(&buoyancy, sizeof buoyancy));
    CHECK_OK(keel_shape_create_plane(&buoyancy.shape));
    CHECK_REFUSED(keel_body_set_buoyancy(world, barge, &buoyancy), KEEL_INVALID_ARGUMENT, "encloses nothing");
    CHECK_OK(keel_fluid_destroy(world, fluid));
    CHECK_REFUSED(keel_fluid_destroy(world, fluid), KEEL_INVALID_HANDLE, "destroyed");
    CHECK_OK(keel_shape_destroy(buoyancy.shape));
    CHECK_OK(keel_shape_destroy(collider.shape));
    CHECK_OK(keel_world_destroy(world));
}

static void the_host_floats_a_light_ball_of_its_own(void) {
    const float mass = 0.6545f, moment = 0.4f * mass * 0.25f * 0.25f;
    KeelFloatingBody ball = {.shape = make_sphere(0.25f), .position = {0, 2, 0}, .rotation = {0, 0, 0, 1}};
    ball.mass = mass;
    ball.inertia = (KeelSym3){moment, moment, moment, 0, 0, 0};
    KeelFluidDef fluid = lake();
    KeelWaterStep step = step_of(0.02f);
    KeelImmersion wet;
    for (int i = 0; i < 400; i++) {
        CHECK_OK(keel_water_get_forces(&step, KEEL_ARRAY(&fluid, 1), KEEL_ARRAY(&ball, 1), NULL, KEEL_BUFFER(&wet, 1)));
        ball.linear_velocity.y += (wet.force.y / mass + step.gravity.y) * step.dt;
        ball.position.y += ball.linear_velocity.y * step.dt;
        CHECK(ball.position.y < 2);
    }
    CHECK_NEAR(0.25 - ball.position.y, 0.0295, 0.001);
    uint32_t count;
    CHECK_OK(keel_water_get_waterlines(&step, KEEL_ARRAY(&fluid, 1), KEEL_ARRAY(&ball, 1), NULL, NULL, &count));
    CHECK(count >= 16);
    ball.mass = NAN;
    CHECK_REFUSED(keel_water_get_forces(&step, KEEL_ARRAY(&fluid, 1), KEEL_ARRAY(&ball, 1), NULL, KEEL_BUFFER(&wet, 1)),
                  KEEL_INVALID_ARGUMENT, "bodies[0]: mass is NaN");
    CHECK_OK(keel_shape_destroy(ball.shape));
}

static KeelWaterSample sample_at(const KeelSurfaceDef* def, double x, uint32_t* bad) {
    KeelFluidDef fluid = lake();
    KeelWaterStep step = step_of(0);
    KeelPosition point = {x, 0, 0};
    KeelWaterSample sample;
    CHECK_OK(keel_surface_create(def, &fluid.surface));
    CHECK_OK(keel_water_sample(&step, &fluid, KEEL_ARRAY(&point, 1), KEEL_BUFFER(&sample, 1), bad));
    CHECK_OK(keel_surface_destroy(fluid.surface));
    return sample;
}

static void ramp(double time, const KeelPosition* points, KeelHostSample* samples, uint32_t count, void* slope) {
    for (uint32_t i = 0; i < count; i++) samples[i].height = *(float*)slope * (float)(points[i].x + time);
}

static void every_kind_of_surface_can_be_sampled(void) {
    KeelSurface refused;
    KeelWave wave = {.amplitude = 0.5f, .wavelength = 8, .direction_x = 1, .sharpness = 1};
    KeelSurfaceDef def = surface_of(KEEL_SURFACE_WAVES);
    def.waves = *KEEL_ARRAY(&wave, 1);
    CHECK_NEAR(sample_at(&def, 4, NULL).height, -0.5, 1e-5);
    wave.amplitude = 2;
    CHECK_REFUSED(keel_surface_create(&def, &refused), KEEL_INVALID_ARGUMENT, "fold over");

    float heights[2] = {0, 1};
    def = surface_of(KEEL_SURFACE_GRID);
    def.heights = *KEEL_ARRAY(heights, 2);
    def.samples_x = 2;
    def.samples_z = 1;
    CHECK_NEAR(sample_at(&def, 0.25, NULL).height, 0.25, 1e-6);
    heights[1] = INFINITY;
    CHECK_REFUSED(keel_surface_create(&def, &refused), KEEL_INVALID_ARGUMENT, "heights[1] is inf");

    float slope = 0.75f;
    uint32_t bad;
    def = surface_of(KEEL_SURFACE_CALLBACK);
    CHECK_REFUSED(keel_surface_create(&def, &refused), KEEL_INVALID_ARGUMENT, "callback is null");
    def.callback = ramp;
    def.context = &slope;
    CHECK_NEAR(sample_at(&def, 2, &bad).normal.x, -0.6, 1e-5);
    CHECK(bad == 0);
    slope = NAN;
    CHECK(sample_at(&def, 2, &bad).height == 0 && bad > 0);
}

int main(void) {
    what_is_read_and_set_again_keeps_its_shape_or_surface();
    a_barge_splashes_and_settles();
    the_host_floats_a_light_ball_of_its_own();
    every_kind_of_surface_can_be_sampled();
    return 0;
}
