// A few thousand mixed bodies fall into a bin and settle.
//
//     demo [--steps N] [--threads N] [--load FILE] [--save FILE]
//
// It starts from the world in the first file, and leaves its last in the second.
#define _POSIX_C_SOURCE 199309L
#include "common/replay.h"
#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <time.h>

enum { SIDE = 16, LAYERS = 12, KINDS = 4, HULL_POINTS = 16, STEPS_PER_LINE = 60 };

typedef struct {
    long steps, threads;
    const char *load, *save;
} Options;

static void refuse(const char* argument, const char* why) {
    fprintf(stderr, "demo: %s %s\nusage: demo [--steps N] [--threads N] [--load FILE] [--save FILE]\n", argument, why);
    exit(2);
}

static Options read_options(int count, char** arguments) {
    Options options = {600, 0, NULL, NULL};
    for (int i = 1; i < count; i += 2) {
        if (!strcmp(arguments[i], "--load") || !strcmp(arguments[i], "--save")) {
            if (i + 1 == count) refuse(arguments[i], "needs a file");
            *(arguments[i][2] == 'l' ? &options.load : &options.save) = arguments[i + 1];
            continue;
        }
        long* value = !strcmp(arguments[i], "--steps") ? &options.steps
                      : !strcmp(arguments[i], "--threads") ? &options.threads
                                                           : NULL;
        if (!value) refuse(arguments[i], "is not an option");
        char* end = NULL;
        if (i + 1 < count) *value = strtol(arguments[i + 1], &end, 10);
        if (!end || end == arguments[i + 1] || *end || *value < 0 || *value > 1000000000) {
            refuse(arguments[i], "needs a whole number from 0 to 1000000000");
        }
    }
    return options;
}

static double seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static KeelVec3 random_vector(uint64_t* random, float half) {
    KeelVec3 v;
    v.x = random_between(random, -half, half);
    v.y = random_between(random, -half, half);
    v.z = random_between(random, -half, half);
    return v;
}

static void build_bin(KeelWorld world) {
    add_block(world, (KeelPosition){0, -1, 0}, (KeelVec3){60, 2, 60});
    for (int side = -1; side <= 1; side += 2) {
        add_block(world, (KeelPosition){17.5 * side, 3, 0}, (KeelVec3){1, 6, 36});
        add_block(world, (KeelPosition){0, 3, 17.5 * side}, (KeelVec3){34, 6, 1});
    }
}

static void pour(KeelWorld world) {
    uint64_t random = 1;
    KeelVec3 points[HULL_POINTS];
    for (int i = 0; i < HULL_POINTS; i++) points[i] = random_vector(&random, 0.5f);
    KeelShape shapes[KINDS] = {make_sphere(0.5f), make_box(0.9f, 0.9f, 0.9f)};
    must(keel_shape_create_capsule(0.3f, 0.4f, &shapes[2]));
    must(keel_shape_create_hull(KEEL_ARRAY(points, HULL_POINTS), 0, &shapes[3]));

    for (int i = 0; i < SIDE * SIDE * LAYERS; i++) {
        int x = i % SIDE, z = i / SIDE % SIDE, y = i / (SIDE * SIDE);
        KeelBodyDef body = body_at(KEEL_BODY_DYNAMIC, 1.6 * (x - 7.5), 2 + 1.6 * y, 1.6 * (z - 7.5));
        KeelVec3 tilt = random_vector(&random, 1);
        body.rotation = (KeelQuat){tilt.x, tilt.y, tilt.z, 0.5f};
        KeelColliderDef collider = collider_of(shapes[(x + y + z) % KINDS]);
        collider.rolling_resistance = 0.05f;
        add_body(world, body, collider);
    }
    for (int i = 0; i < KINDS; i++) must(keel_shape_destroy(shapes[i]));
}

static void fail(const char* path, const char* why) {
    fprintf(stderr, "demo: %s: %s\n", path, why);
    exit(1);
}

static void load(KeelWorld world, const char* path) {
    FILE* file = fopen(path, "rb");
    char* data = NULL;
    size_t size = 0;
    for (size_t room = 1 << 20; file && !feof(file) && !ferror(file); room *= 2) {
        if (!(data = realloc(data, room))) fail(path, strerror(errno));
        size += fread(data + size, 1, room - size, file);
    }
    if (!file || ferror(file)) fail(path, strerror(errno));
    fclose(file);
    if (keel_world_load(world, data, size, NULL) != KEEL_OK) fail(path, keel_last_error());
    free(data);
}

static void save(KeelWorld world, const char* path) {
    KeelBytes bytes;
    const void* data;
    uint64_t size;
    must(keel_world_to_bytes(world, KEEL_SHAPE_STORAGE_HELD, &bytes));
    must(keel_bytes_get(bytes, &data, &size));
    FILE* file = fopen(path, "wb");
    if (!file || fwrite(data, 1, size, file) != size || fclose(file)) fail(path, strerror(errno));
    must(keel_bytes_destroy(bytes));
}

int main(int count, char** arguments) {
    Options options = read_options(count, arguments);
    KeelWorld world = make_world((uint32_t)options.threads);
    if (options.load) {
        load(world, options.load);
    } else {
        build_bin(world);
        pour(world);
    }

    KeelWorldInfo info = {.size = sizeof info};
    must(keel_world_get_info(world, &info));
    printf("back end %s\nthreads %" PRIu32 "\nbodies %" PRIu32 "\n", keel_backend_name(info.backend), info.threads, info.bodies);

    // Layers for every body would take many times the room of the bodies, so they are kept for one spot.
    KeelRecorderDef recording = replay_def("Pile");
    recording.bounds = (KeelAabb){{4, -1, 4}, {6, 6, 6}};
    recording.eye = (KeelVec3){18, 30, 36};
    Replay replay = replay_begin(recording, 2);

    double spent = 0;
    for (long step = 1; step <= options.steps; step++) {
        double start = seconds();
        must(keel_world_step(world, DT));
        spent += seconds() - start;
        replay_step(&replay, world);
        if (step % STEPS_PER_LINE == 0) {
            uint32_t moving;
            must(keel_world_get_moved_bodies(world, NULL, &moving));
            printf("step %ld of %ld: %" PRIu32 " awake\n", step, options.steps, moving);
        }
    }

    replay_end(&replay);
    if (options.save) save(world, options.save);

    uint64_t hash;
    must(keel_world_get_hash(world, &hash));
    printf("%.3f ms per step\n", options.steps ? 1000 * spent / (double)options.steps : 0);
    printf("state hash %016" PRIx64 "\n", hash);
    must(keel_world_destroy(world));
    return 0;
}
