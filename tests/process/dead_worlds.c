// A server makes and destroys worlds for ever. More are made here than a handle has tags for.
#include "../c/check.h"

static KeelWorld world_with_body(KeelBody* body) {
    KeelWorld world;
    KeelBodyDef def;
    CHECK_OK(keel_world_create(NULL, &world));
    CHECK_OK(keel_body_def_init(&def, sizeof def));
    CHECK_OK(keel_body_create(world, &def, body));
    return world;
}

static KeelStatus look_up(KeelWorld world, KeelBody body) {
    KeelBodyDef def = {.size = sizeof def};
    return keel_body_get(world, body, &def);
}

// Its handles count their generations from past another world's, which neither the bytes nor adoption may show.
static void a_late_world_is_saved_as_an_early_one(KeelBytes early) {
    KeelBody handles[2], adopted[2], unused;
    KeelBodyDef def;
    KeelBytes bytes;
    const void* data[2];
    uint64_t size[2];
    KeelWorld world = world_with_body(&handles[0]), copy = world_with_body(&unused);
    CHECK_OK(keel_world_step(world, 0.01f));
    CHECK_OK(keel_world_to_bytes(world, KEEL_SHAPE_STORAGE_HELD, &bytes));
    CHECK_OK(keel_bytes_get(early, &data[0], &size[0]));
    CHECK_OK(keel_bytes_get(bytes, &data[1], &size[1]));
    CHECK(size[0] == size[1] && memcmp(data[0], data[1], size[0]) == 0);

    CHECK_OK(keel_body_destroy(world, handles[0]));
    CHECK_OK(keel_body_def_init(&def, sizeof def));
    CHECK_OK(keel_body_create(world, &def, &handles[1]));
    CHECK_OK(keel_world_to_bytes(world, KEEL_SHAPE_STORAGE_HELD, &bytes));
    CHECK_OK(keel_bytes_get(bytes, &data[1], &size[1]));
    CHECK_OK(keel_world_load(copy, data[1], size[1], NULL));
    CHECK_OK(keel_world_adopt_handles(copy, KEEL_ARRAY(handles, 2), KEEL_BUFFER(adopted, 2)));
    CHECK(look_up(copy, adopted[0]) == KEEL_INVALID_HANDLE && look_up(copy, adopted[1]) == KEEL_OK);
}

int main(void) {
    KeelBody stale[3], body;
    KeelSnapshot snapshot;
    KeelBodyDef def;
    KeelBytes early;
    KeelWorld world = world_with_body(&stale[0]);
    CHECK_OK(keel_world_step(world, 0.01f));
    CHECK_OK(keel_world_to_bytes(world, KEEL_SHAPE_STORAGE_HELD, &early));
    CHECK_OK(keel_body_def_init(&def, sizeof def));
    stale[1] = stale[0];
    for (int i = 0; i < 512; i++) {
        CHECK_OK(keel_body_destroy(world, stale[1]));
        CHECK_OK(keel_body_create(world, &def, &stale[1]));
    }
    CHECK_OK(keel_world_destroy(world));

    world = world_with_body(&stale[2]);
    CHECK_OK(keel_snapshot_create(&snapshot));
    CHECK_OK(keel_world_save(world, snapshot));
    for (int i = 0; i < 200000; i++) {
        CHECK_OK(keel_world_destroy(world));
        world = world_with_body(&body);
        for (int k = 0; k < 3; k++) CHECK(look_up(world, stale[k]) == KEEL_INVALID_HANDLE);
        CHECK(look_up(world, body) == KEEL_OK && keel_world_restore(world, snapshot) == KEEL_INVALID_HANDLE);
    }
    a_late_world_is_saved_as_an_early_one(early);
    return 0;
}
