// Creating and destroying 1,000 worlds leaks no memory and no thread.
#define _POSIX_C_SOURCE 200809L
#include "../c/pile.h"
#include "process.h"

enum { WARM_UP = 200, WORLDS = 1000, BOXES = 150 };
// Rayon frees its queues lazily, so the heap wavers. malloc's least block is 32 bytes: one lost in each world fails.
// malloc counts what its thread caches hold as used, so the Makefile switches them off.
enum { SLACK_BYTES = 24 * WORLDS };

static void never_run(KeelTask task, void* count) {
    (void)task;
    ++*(int*)count;
}

// Each is destroyed with its bodies in it. They take turns at no threads, Keel's own, and the host's.
static void make_and_destroy_worlds(int count) {
    int tasks = 0;
    for (int i = 0; i < count; i++) {
        KeelWorldDef def;
        KeelWorld world;
        must(keel_world_def_init(&def, sizeof def));
        def.threads = i % 3 == 1 ? 3 : 1;
        def.broad_phase = (KeelBroadPhase)(i % 4);
        if (i % 3 == 2) must(keel_pool_create_hosted(3, never_run, &tasks, &def.pool));
        must(keel_world_create(&def, &world));
        pour_pile(world, BOXES);
        hash_after(world, 2);
        REQUIRE(thread_count_becomes((int)def.threads));
        must(keel_world_destroy(world));
        if (def.pool) must(keel_pool_destroy(def.pool));
    }
    REQUIRE(tasks > 0 && thread_count_becomes(1));
}

int main(void) {
    use_one_heap();
    make_and_destroy_worlds(WARM_UP);
    long before = heap_bytes();
    make_and_destroy_worlds(WORLDS);
    long growth = heap_bytes() - before;
    printf("the heap grew by %ld bytes over %d worlds\n", growth, WORLDS);
    REQUIRE(growth < SLACK_BYTES);
    return 0;
}
