// Drawing, counters, answers in words and the recorder.
#define _XOPEN_SOURCE 700
#include "../../c_examples/common/scene.h"
#include "check.h"
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

static KeelWorld world;
static KeelShape cube;
static KeelCollider floor_collider, crate_collider;

static KeelCollider add_cube(KeelBodyType type, double y) {
    KeelBodyDef body = body_at(type, 0, y, 0);
    KeelColliderDef def = collider_of(cube);
    KeelCollider collider;
    CHECK_OK(keel_body_create(world, &body, &def.body));
    CHECK_OK(keel_collider_create(world, &def, &collider));
    return collider;
}

static void drawing_reports_what_did_not_fit(void) {
    KeelDrawDef def;
    KeelLine lines[6] = {0};
    KeelTriangle triangles[24];
    uint32_t line_count, triangle_count;
    CHECK_OK(keel_world_draw(world, NULL, NULL, NULL, &line_count, &triangle_count));
    CHECK(line_count == 0 && triangle_count == 24);

    CHECK_OK(keel_draw_def_init(&def, sizeof def));
    def.layers |= KEEL_DRAW_OUTLINES;
    def.origin.x = -10;
    CHECK_OK(keel_world_draw(world, &def, KEEL_BUFFER(lines, 5), KEEL_BUFFER(triangles, 24), &line_count, &triangle_count));
    CHECK(line_count == 24 && lines[4].color.a == 255 && lines[5].color.a == 0);
    CHECK_NEAR(fabs(triangles[23].c.x - 10), 0.5, 1e-3);

    def.layers = KEEL_DRAW_ALL + 1;
    CHECK_REFUSED(keel_world_draw(world, &def, NULL, NULL, &line_count, &triangle_count), KEEL_INVALID_ARGUMENT, "layers");
    CHECK_REFUSED(keel_world_draw(world, NULL, NULL, NULL, NULL, &triangle_count), KEEL_INVALID_ARGUMENT, "line_count");
}

static void simplices_come_round_by_round(void) {
    KeelTransform a = {{0, 0, 0}, {0, 0, 0, 1}}, b = {{3, 0.2f, 0.1f}, {0.1f, 0.2f, 0.3f, 1}};
    uint32_t all, one, rounds, sum = 0;
    CHECK_OK(keel_shape_draw_simplices(cube, &a, cube, &b, KEEL_ALL_ROUNDS, NULL, &all, &rounds));
    for (uint32_t round = 0; round < rounds; round++, sum += one - 3) {
        CHECK_OK(keel_shape_draw_simplices(cube, &a, cube, &b, round, NULL, &one, NULL));
    }
    CHECK(rounds > 0 && sum == all - 3);
    b.translation.x = NAN;
    CHECK_REFUSED(keel_shape_draw_simplices(cube, &a, cube, &b, 0, NULL, &one, NULL), KEEL_INVALID_ARGUMENT, "transform_b");
}

static void counters_and_words_describe_the_world(void) {
    KeelCounters counters = {.size = sizeof counters};
    CHECK_OK(keel_world_get_counters(world, &counters));
    CHECK(counters.steps == 1 && counters.bodies == 2 && counters.awake_bodies == 1 && counters.contacts == 1);
    CHECK(counters.step_ms >= counters.solve_ms && counters.bytes > 0);

    char text[1000];
    uint32_t size;
    CHECK_OK(keel_collider_describe(world, crate_collider, KEEL_BUFFER(text, sizeof text), &size));
    CHECK(strstr(text, "trigger: no") && size == strlen(text) + 1);
    CHECK_OK(keel_collider_explain_pair(world, floor_collider, crate_collider, KEEL_BUFFER(text, 13), &size));
    CHECK(!strcmp(text, "They collide") && size > 13);
    CHECK_REFUSED(keel_collider_describe(world, 0, NULL, &size), KEEL_INVALID_HANDLE, "collider");
}

static long size_of(const char* path) {
    struct stat file;
    CHECK(stat(path, &file) == 0);
    return (long)file.st_size;
}

// A limit on the size of files stands for a disk that fills up part of the way through.
static void a_failed_save_leaves_the_earlier_file_whole(void) {
    char folder[64], path[96];
    snprintf(folder, sizeof folder, "/tmp/keel-test-%ld", (long)getpid());
    snprintf(path, sizeof path, "%s/replay.html", folder);
    CHECK(mkdir(folder, 0700) == 0);
    KeelRecorder recorder;
    CHECK_OK(keel_recorder_create(NULL, &recorder));
    CHECK_OK(keel_recorder_save(recorder, path));
    long earlier = size_of(path);
    CHECK_OK(keel_recorder_record(recorder, world));

    struct rlimit usual;
    CHECK(getrlimit(RLIMIT_FSIZE, &usual) == 0 && signal(SIGXFSZ, SIG_IGN) != SIG_ERR);
    CHECK(setrlimit(RLIMIT_FSIZE, &(struct rlimit){1000, usual.rlim_max}) == 0);
    KeelStatus status = keel_recorder_save(recorder, path);
    CHECK(setrlimit(RLIMIT_FSIZE, &usual) == 0);
    CHECK_REFUSED(status, KEEL_IO_ERROR, path);
    CHECK(size_of(path) == earlier);

    CHECK_OK(keel_recorder_save(recorder, path));
    CHECK(size_of(path) > earlier);
    CHECK(remove(path) == 0 && rmdir(folder) == 0);
    CHECK_REFUSED(keel_recorder_save(recorder, NULL), KEEL_INVALID_ARGUMENT, "path");
    CHECK_OK(keel_recorder_destroy(recorder));
    CHECK_REFUSED(keel_recorder_record(recorder, world), KEEL_INVALID_HANDLE, "recorder");
}

static void a_limit_that_no_page_fits_is_refused(void) {
    KeelRecorderDef def;
    KeelRecorder recorder;
    CHECK_OK(keel_recorder_def_init(&def, sizeof def));
    def.max_bytes = 100;
    CHECK_REFUSED(keel_recorder_create(&def, &recorder), KEEL_INVALID_ARGUMENT, "max_bytes");
}

int main(void) {
    world = make_world(1);
    cube = make_box(1, 1, 1);
    floor_collider = add_cube(KEEL_BODY_STATIC, 0);
    crate_collider = add_cube(KEEL_BODY_DYNAMIC, 1);
    CHECK_OK(keel_world_step(world, DT));
    drawing_reports_what_did_not_fit();
    simplices_come_round_by_round();
    counters_and_words_describe_the_world();
    a_failed_save_leaves_the_earlier_file_whole();
    a_limit_that_no_page_fits_is_refused();
    CHECK_OK(keel_shape_destroy(cube));
    CHECK_OK(keel_world_destroy(world));
    return 0;
}
