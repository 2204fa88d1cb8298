// Writes the replays that viewer.test.mjs opens, into the folder that it is given.
#include "../../c_examples/common/replay.h"

// Far enough out that floats are a metre coarse.
#define FAR 1e7

static void record(const char* folder, const char* name, uint64_t max_bytes) {
    KeelWorld world = make_world(1);
    KeelShape cube = make_box(1, 1, 1), ball = make_sphere(0.4f);
    add_block(world, (KeelPosition){FAR, -0.5, 0}, (KeelVec3){12, 1, 12});
    KeelBody crate = add_body(world, body_at(KEEL_BODY_DYNAMIC, FAR, 1.5, 0), collider_of(cube));
    add_body(world, body_at(KEEL_BODY_DYNAMIC, FAR + 2, 1, 0), collider_of(ball));

    KeelRecorderDef def = replay_def("<b>Drop</b> & rest");
    def.origin = (KeelPosition){FAR, 0, 0};
    def.eye = (KeelVec3){2, 3, 6};
    def.target = (KeelVec3){0, 0.5f, 0};
    def.max_bytes = max_bytes;
    KeelRecorder recorder;
    must(keel_recorder_create(&def, &recorder));
    must(keel_recorder_name_body(recorder, crate, "</script><img src=x onerror=\"throw 1\"> caisse \xC3\xA0 outils"));
    for (int step = 0; step <= 120 && keel_recorder_record(recorder, world) == KEEL_OK; step++) {
        must(keel_world_step(world, DT));
    }

    char path[4096];
    snprintf(path, sizeof path, "%s/%s.html", folder, name);
    must(keel_recorder_save(recorder, path));
    must(keel_recorder_destroy(recorder));
    must(keel_shape_destroy(cube));
    must(keel_shape_destroy(ball));
    must(keel_world_destroy(world));
}

int main(int count, char** arguments) {
    if (count != 2) return fputs("usage: record FOLDER\n", stderr), 2;
    record(arguments[1], "drop", 1 << 24);
    record(arguments[1], "cut_short", 1 << 16);
    return 0;
}
