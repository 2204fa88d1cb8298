// Records an example as a web page, at the path in the environment variable KEEL_REPLAY. Without that it does nothing.
//
//     Replay replay = replay_begin(replay_def("Title"), 1);
//     after each step: replay_step(&replay, world);
//     replay_end(&replay);
#ifndef KEEL_EXAMPLE_REPLAY_H
#define KEEL_EXAMPLE_REPLAY_H

#include "scene.h"

typedef struct {
    KeelRecorder recorder;
    const char* path;
    long steps_per_frame, steps;
    int is_full;
} Replay;

// Keeps every layer, which suits a small scene. Set `eye` and `target` to place the camera.
static inline KeelRecorderDef replay_def(const char* title) {
    KeelRecorderDef def;
    must(keel_recorder_def_init(&def, sizeof def));
    def.title = title;
    def.layers = KEEL_DRAW_ALL;
    return def;
}

static inline Replay replay_begin(KeelRecorderDef def, long steps_per_frame) {
    Replay replay = {0, getenv("KEEL_REPLAY"), steps_per_frame, 0, 0};
    if (replay.path && *replay.path) must(keel_recorder_create(&def, &replay.recorder));
    return replay;
}

static inline void replay_name(Replay* replay, KeelBody body, const char* name) {
    if (replay->recorder) must(keel_recorder_name_body(replay->recorder, body, name));
}

static inline void replay_step(Replay* replay, KeelWorld world) {
    if (!replay->recorder || replay->is_full || replay->steps++ % replay->steps_per_frame) return;
    KeelStatus status = keel_recorder_record(replay->recorder, world);
    replay->is_full = status == KEEL_LIMIT_EXCEEDED;
    if (replay->is_full) puts(keel_last_error());
    else must(status);
}

static inline void replay_end(Replay* replay) {
    if (!replay->recorder) return;
    must(keel_recorder_save(replay->recorder, replay->path));
    must(keel_recorder_destroy(replay->recorder));
    printf("replay %s\n", replay->path);
}

#endif
