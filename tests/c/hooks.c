// The host's allocator and profiler, in a process of their own, with threads.
#define _POSIX_C_SOURCE 200809L
#include "check.h"
#include "pile.h"
#include <pthread.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static struct {
    uint64_t held, calls, first_refused;
} heap = {0, 0, UINT64_MAX};

static void* allocate(uint64_t size, uint64_t alignment, void* context) {
    void* memory = NULL;
    pthread_mutex_lock(context);
    if (heap.calls++ < heap.first_refused && posix_memalign(&memory, alignment < 8 ? 8 : alignment, size) == 0) {
        heap.held += size;
    }
    pthread_mutex_unlock(context);
    return memory;
}

static void release(void* memory, uint64_t size, void* context) {
    pthread_mutex_lock(context);
    heap.held -= size;
    pthread_mutex_unlock(context);
    free(memory);
}

// Returns how many calls there have been since the last time.
static uint64_t refuse_from(uint64_t first) {
    pthread_mutex_lock(&mutex);
    uint64_t calls = heap.calls;
    heap.calls = 0, heap.first_refused = first;
    pthread_mutex_unlock(&mutex);
    return calls;
}

// Each task has a thread of its own.
static pthread_t helpers[256];
static int helper_count;

static void* help(void* task) { return keel_task_run((KeelTask)(uintptr_t)task), NULL; }

static void spawn(KeelTask task, void* context) {
    if (helper_count < 256) CHECK(pthread_create(&helpers[helper_count++], NULL, help, (void*)(uintptr_t)task) == 0);
    (void)context;
}

static KeelWorld pile_on_threads(void) {
    KeelWorldDef def;
    KeelWorld world;
    CHECK_OK(keel_world_def_init(&def, sizeof def));
    CHECK_OK(keel_pool_create_hosted(2, spawn, NULL, &def.pool));
    CHECK_OK(keel_world_create(&def, &world));
    CHECK_OK(keel_pool_destroy(def.pool));
    pour_pile(world, 400);
    return world;
}

static void destroy(KeelWorld world) {
    CHECK_OK(keel_world_destroy(world));
    while (helper_count) pthread_join(helpers[--helper_count], NULL);
}

static void a_step_goes_on_or_is_refused_when_memory_runs_out(uint64_t expected) {
    for (uint64_t first = 0; first < 100; first = 3 * first + 1) {
        KeelWorld world = pile_on_threads();
        CHECK_OK(keel_world_set_shared(world, first % 2));
        refuse_from(first);
        KeelStatus status = keel_world_step(world, DT);
        refuse_from(UINT64_MAX);
        CHECK(status == KEEL_OUT_OF_MEMORY || (status == KEEL_OK && first > 0));
        CHECK(hash_after(world, status == KEEL_OK ? 2 : 3) == expected);
        destroy(world);
    }
}

static void a_step_allocates_nothing_after_reserving(uint64_t expected) {
    KeelWorld world = pile_on_threads();
    KeelCapacities capacities = {sizeof capacities, 401, 401, 400, 0, 4000};
    CHECK_OK(keel_world_reserve(world, &capacities));
    CHECK_OK(keel_world_set_shared(world, 1));
    refuse_from(UINT64_MAX);
    CHECK(hash_after(world, 3) == expected && refuse_from(UINT64_MAX) == 0);
    destroy(world);
}

static pthread_t stepper;
static pthread_key_t depth;
static int stages, helpers_zones;

static uint64_t begin(const KeelZone* zone, void* context) {
    uintptr_t outer = (uintptr_t)pthread_getspecific(depth);
    pthread_setspecific(depth, (void*)(outer + 1));
    CHECK(strncmp(zone->name, "Keel ", 5) == 0 && strstr(zone->file, ".rs") && zone->function[0] && zone->line > 0);
    pthread_mutex_lock(context);
    if (pthread_equal(pthread_self(), stepper)) stages += outer == 1;
    else helpers_zones++;
    pthread_mutex_unlock(context);
    return outer;
}

static void end(uint64_t token, void* context) {
    CHECK((uintptr_t)pthread_getspecific(depth) == token + 1 && context == &mutex);
    pthread_setspecific(depth, (void*)(uintptr_t)token);
}

static void zones_nest_on_every_thread(void) {
    KeelWorld world = pile_on_threads();
    int steps = 0;
    stepper = pthread_self();
    CHECK(pthread_key_create(&depth, NULL) == 0);
    CHECK_REFUSED(keel_set_profiler(begin, NULL, NULL), KEEL_INVALID_ARGUMENT, "null");
    CHECK_OK(keel_set_profiler(begin, end, &mutex));
    // A helper gets work only if it turns up in time.
    for (KeelSettings settings; helpers_zones == 0 && steps < 5000; steps++) {
        CHECK_OK(keel_settings_init(&settings, sizeof settings));
        settings.flags = 0;
        CHECK_OK(keel_world_set_settings(world, &settings));
        hash_after(world, 1);
        while (helper_count) pthread_join(helpers[--helper_count], NULL);
    }
    CHECK_OK(keel_set_profiler(NULL, NULL, NULL));
    hash_after(world, 1);
    CHECK(helpers_zones > 0 && stages == 9 * steps && pthread_getspecific(depth) == NULL);
    destroy(world);
}

int main(void) {
    CHECK_REFUSED(keel_set_allocator(allocate, NULL, NULL, NULL), KEEL_INVALID_ARGUMENT, "null");
    CHECK_OK(keel_set_allocator(allocate, release, NULL, &mutex));
    KeelWorld world = pile_on_threads();
    uint64_t expected = hash_after(world, 3);
    CHECK_REFUSED(keel_set_allocator(NULL, NULL, NULL, NULL), KEEL_BUSY, "holds");
    CHECK(heap.held > 0 && keel_allocated_bytes() == heap.held);
    destroy(world);

    a_step_goes_on_or_is_refused_when_memory_runs_out(expected);
    a_step_allocates_nothing_after_reserving(expected);
    zones_nest_on_every_thread();
    CHECK(heap.held == 0);
    CHECK_OK(keel_set_allocator(NULL, NULL, NULL, NULL));
    return 0;
}
