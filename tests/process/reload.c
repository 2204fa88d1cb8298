// The library can be unloaded and loaded again, and a thread that used it can end after it has gone.
//
//     reload LIBRARY
#define _POSIX_C_SOURCE 200809L
#include "process.h"
#include <dlfcn.h>
#include <keel.h>
#include <pthread.h>

enum { ROUNDS = 20, BALLS = 300 };

static void* library;

static void (*function_named(const char* name))(void) {
    void (*function)(void);
    void* address = dlsym(library, name);
    REQUIRE(address);
    memcpy(&function, &address, sizeof function);
    return function;
}

#define CALL(name, ...) ((__typeof__(name)*)function_named(#name))(__VA_ARGS__)
#define MUST(...) REQUIRE(CALL(__VA_ARGS__) == KEEL_OK)

static uint64_t simulate(uint32_t threads) {
    KeelWorldDef def;
    KeelBodyDef body;
    KeelColliderDef collider;
    KeelWorld world;
    uint64_t hash;
    MUST(keel_world_def_init, &def, sizeof def);
    MUST(keel_body_def_init, &body, sizeof body);
    MUST(keel_collider_def_init, &collider, sizeof collider);
    def.threads = threads;
    body.type = KEEL_BODY_DYNAMIC;
    MUST(keel_world_create, &def, &world);
    MUST(keel_shape_create_sphere, 0.5f, &collider.shape);
    for (int i = 0; i < BALLS; i++) {
        body.position.x = 0.9 * i;
        MUST(keel_body_create, world, &body, &collider.body);
        MUST(keel_collider_create, world, &collider, NULL);
    }
    for (int step = 0; step < 5; step++) MUST(keel_world_step, world, 0.02f);
    REQUIRE(CALL(keel_world_step, world, -1) == KEEL_INVALID_ARGUMENT);
    MUST(keel_world_get_hash, world, &hash);
    MUST(keel_shape_destroy, collider.shape);
    MUST(keel_world_destroy, world);
    return hash;
}

static void* load_and_unload(void* path) {
    static uint64_t first_hash;
    for (int round = 0; round < ROUNDS; round++) {
        library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
        REQUIRE(library && has_line_with("/proc/self/maps", "libkeel"));
        uint64_t hash = simulate(1 + (uint32_t)round % 3);
        if (!first_hash) first_hash = hash;
        REQUIRE(hash == first_hash);
        REQUIRE(dlclose(library) == 0);
        REQUIRE(!has_line_with("/proc/self/maps", "libkeel"));
    }
    return NULL;
}

int main(int count, char** arguments) {
    pthread_t thread;
    REQUIRE(count == 2);
    REQUIRE(!pthread_create(&thread, NULL, load_and_unload, arguments[1]) && !pthread_join(thread, NULL));
    load_and_unload(arguments[1]);
    REQUIRE(thread_count_becomes(1));
    return 0;
}
