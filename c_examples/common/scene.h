// What the examples share: error handling, and short ways to make worlds, shapes and bodies.
#ifndef KEEL_EXAMPLE_SCENE_H
#define KEEL_EXAMPLE_SCENE_H

#include <keel.h>
#include <stdio.h>
#include <stdlib.h>

#define DT (1.0f / 60.0f)

// A real program would handle the error. The examples just show it and stop.
static inline void must(KeelStatus status) {
    if (status == KEEL_OK) return;
    fprintf(stderr, "keel: %s\n", keel_last_error());
    exit(1);
}

// `threads` counts the calling one; 0 means one for each core.
static inline KeelWorld make_world(uint32_t threads) {
    KeelWorldDef def;
    KeelWorld world;
    must(keel_world_def_init(&def, sizeof def));
    def.threads = threads;
    must(keel_world_create(&def, &world));
    return world;
}

// A box by its full side lengths.
static inline KeelShape make_box(float x, float y, float z) {
    KeelShape shape;
    must(keel_shape_create_box(&(KeelVec3){x / 2, y / 2, z / 2}, &shape));
    return shape;
}

static inline KeelShape make_sphere(float radius) {
    KeelShape shape;
    must(keel_shape_create_sphere(radius, &shape));
    return shape;
}

static inline KeelBodyDef body_at(KeelBodyType type, double x, double y, double z) {
    KeelBodyDef def;
    must(keel_body_def_init(&def, sizeof def));
    def.type = type;
    def.position = (KeelPosition){x, y, z};
    return def;
}

static inline KeelColliderDef collider_of(KeelShape shape) {
    KeelColliderDef def;
    must(keel_collider_def_init(&def, sizeof def));
    def.shape = shape;
    return def;
}

// Adds a body with one collider.
static inline KeelBody add_body(KeelWorld world, KeelBodyDef body, KeelColliderDef collider) {
    must(keel_body_create(world, &body, &collider.body));
    must(keel_collider_create(world, &collider, NULL));
    return collider.body;
}

// Adds a static box by its centre and its full side lengths.
static inline KeelBody add_block(KeelWorld world, KeelPosition center, KeelVec3 size) {
    KeelShape shape = make_box(size.x, size.y, size.z);
    KeelBody body = add_body(world, body_at(KEEL_BODY_STATIC, center.x, center.y, center.z), collider_of(shape));
    must(keel_shape_destroy(shape));
    return body;
}

static inline KeelBodyState state_of(KeelWorld world, KeelBody body) {
    KeelBodyState state;
    must(keel_body_get_states(world, KEEL_ARRAY(&body, 1), KEEL_BUFFER(&state, 1)));
    return state;
}

// A number from `low` to `high`, by SplitMix64, which is the same on every platform.
static inline float random_between(uint64_t* state, float low, float high) {
    uint64_t z = *state += 0x9E3779B97F4A7C15u;
    z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9u;
    z = (z ^ (z >> 27)) * 0x94D049BB133111EBu;
    return low + (high - low) * ((float)((z ^ (z >> 31)) >> 40) / (1 << 24));
}

#endif
