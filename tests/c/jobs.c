// A host's job system gives the same results as Keel's own threads, however badly it schedules.
#define _POSIX_C_SOURCE 200809L
#include "check.h"
#include "pile.h"
#include <pthread.h>

enum { BOXES = 600, STEPS = 8, THREADS = 4, MAX_TASKS = 4096 };

typedef struct {
    pthread_mutex_t lock;
    int count;
    KeelTask tasks[MAX_TASKS];
    pthread_t threads[MAX_TASKS];
} Jobs;

static Jobs jobs = {.lock = PTHREAD_MUTEX_INITIALIZER};
static uint64_t serial_hash;

static void* run_task(void* task) {
    CHECK_OK(keel_task_run(*(KeelTask*)task));
    return NULL;
}

static int remember(KeelTask task, void* context) {
    CHECK(context == &jobs);
    pthread_mutex_lock(&jobs.lock);
    int index = jobs.count++;
    pthread_mutex_unlock(&jobs.lock);
    CHECK(index < MAX_TASKS);
    jobs.tasks[index] = task;
    return index;
}

static void spawn_later(KeelTask task, void* context) {
    remember(task, context);
}

static void spawn_inline(KeelTask task, void* context) {
    run_task(&jobs.tasks[remember(task, context)]);
}

static void spawn_at_once(KeelTask task, void* context) {
    int index = remember(task, context);
    CHECK(!pthread_create(&jobs.threads[index], NULL, run_task, &jobs.tasks[index]));
}

static void spawn_and_wait(KeelTask task, void* context) {
    spawn_at_once(task, context);
    pthread_join(jobs.threads[jobs.count - 1], NULL);
}

static void* run_all_tasks(void* count) {
    for (int i = 0; i < *(int*)count; i++) run_task(&jobs.tasks[i]);
    return NULL;
}

static KeelPool hosted_pool(uint32_t threads, KeelSpawn spawn) {
    KeelPool pool;
    jobs.count = 0;
    CHECK_OK(keel_pool_create_hosted(threads, spawn, &jobs, &pool));
    return pool;
}

static KeelWorld pile_on(KeelPool pool) {
    KeelWorldDef def;
    KeelWorld world;
    CHECK_OK(keel_world_def_init(&def, sizeof def));
    def.pool = pool;
    CHECK_OK(keel_world_create(&def, &world));
    pour_pile(world, BOXES);
    return world;
}

static void* step_and_compare(void* world) {
    CHECK(hash_after(*(KeelWorld*)world, STEPS) == serial_hash);
    CHECK_OK(keel_world_destroy(*(KeelWorld*)world));
    return NULL;
}

// The world keeps the pool, so its handle can go first.
static void simulate_on(KeelPool pool) {
    KeelWorld world = pile_on(pool);
    CHECK_OK(keel_pool_destroy(pool));
    step_and_compare(&world);
}

static void tasks_may_run_inline_or_one_at_a_time(void) {
    simulate_on(hosted_pool(THREADS, spawn_inline));
    CHECK(jobs.count >= STEPS);
    simulate_on(hosted_pool(THREADS, spawn_and_wait));
    CHECK(jobs.count >= STEPS);
}

static void tasks_may_run_twice_and_after_their_pool_has_gone(void) {
    simulate_on(hosted_pool(THREADS, spawn_later));
    CHECK(jobs.count >= 1 && jobs.count < THREADS);
    run_all_tasks(&jobs.count);
    run_all_tasks(&jobs.count);
}

static void tasks_may_run_in_a_later_step_or_after_their_world_has_gone(void) {
    KeelPool pool = hosted_pool(THREADS, spawn_later);
    for (int world_is_gone = 0; world_is_gone < 2; world_is_gone++) {
        KeelWorld world = pile_on(pool);
        pthread_t late;
        hash_after(world, 1);
        if (world_is_gone) CHECK_OK(keel_world_destroy(world));
        int count = jobs.count;
        CHECK(count > 0 && !pthread_create(&late, NULL, run_all_tasks, &count));
        if (!world_is_gone) CHECK(hash_after(world, STEPS - 1) == serial_hash && keel_world_destroy(world) == KEEL_OK);
        pthread_join(late, NULL);
    }
    CHECK_OK(keel_pool_destroy(pool));
}

static void two_worlds_step_at_once_on(KeelPool pool) {
    KeelWorld worlds[2] = {pile_on(pool), pile_on(pool)};
    pthread_t other;
    CHECK(!pthread_create(&other, NULL, step_and_compare, &worlds[0]));
    step_and_compare(&worlds[1]);
    pthread_join(other, NULL);
    CHECK_OK(keel_pool_destroy(pool));
}

static void worlds_share_a_pool(void) {
    KeelPool own;
    CHECK_OK(keel_pool_create(THREADS, &own));
    two_worlds_step_at_once_on(own);
    two_worlds_step_at_once_on(hosted_pool(THREADS, spawn_at_once));
    CHECK(jobs.count > 0);
    for (int i = 0; i < jobs.count; i++) pthread_join(jobs.threads[i], NULL);
}

static void one_thread_spawns_nothing(void) {
    simulate_on(hosted_pool(1, spawn_later));
    CHECK(jobs.count == 0);
}

static void mistakes_are_refused(void) {
    KeelPool pool;
    CHECK_REFUSED(keel_pool_create_hosted(2, NULL, NULL, &pool), KEEL_INVALID_ARGUMENT, "spawn");
    CHECK_REFUSED(keel_pool_create_hosted(0, spawn_later, NULL, &pool), KEEL_INVALID_ARGUMENT, "threads");
    CHECK_REFUSED(keel_pool_create_hosted(257, spawn_later, NULL, &pool), KEEL_LIMIT_EXCEEDED, "threads");
    CHECK_REFUSED(keel_pool_create_hosted(2, spawn_later, NULL, NULL), KEEL_INVALID_ARGUMENT, "pool");
    pool = hosted_pool(2, spawn_later);
    CHECK_REFUSED(keel_task_run(0), KEEL_INVALID_HANDLE, "task");
    CHECK_REFUSED(keel_task_run(pool), KEEL_INVALID_HANDLE, "task");
    CHECK_REFUSED(keel_task_run(UINT64_MAX), KEEL_INVALID_HANDLE, "task");
    CHECK_OK(keel_pool_destroy(pool));
    CHECK_REFUSED(keel_pool_destroy(pool), KEEL_INVALID_HANDLE, "pool");
}

int main(void) {
    KeelWorld serial = pile_on(0);
    serial_hash = hash_after(serial, STEPS);
    CHECK_OK(keel_world_destroy(serial));

    tasks_may_run_inline_or_one_at_a_time();
    tasks_may_run_twice_and_after_their_pool_has_gone();
    tasks_may_run_in_a_later_step_or_after_their_world_has_gone();
    worlds_share_a_pool();
    one_thread_spawns_nothing();
    mistakes_are_refused();
    return 0;
}
