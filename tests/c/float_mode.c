// Cooking, edits and steps give the same bits in any rounding mode, and leave that mode as it was.
#include <fenv.h>

#include "../../c_examples/common/scene.h"
#include "check.h"

// Its inputs are exact, so that the mode reaches only Keel's own arithmetic.
static uint64_t hash_in_mode(int mode) {
    static const KeelVec3 points[] = {{1, 0, 0}, {-1, 0.25f, 0}, {0, 0.75f, 0.125f}, {0, -0.5f, 0.75f}, {0, 0, -1}};
    KeelArray cloud = {points, 5, sizeof *points, sizeof *points, 0};
    KeelWorld world;
    KeelShape hull;
    uint64_t hash;
    CHECK(fesetround(mode) == 0);
    CHECK_OK(keel_world_create(NULL, &world));
    CHECK_OK(keel_shape_create_hull(&cloud, 255, &hull));
    add_block(world, (KeelPosition){0, -1, 0}, (KeelVec3){100, 2, 100});
    for (int i = 0; i < 10; i++) {
        KeelBodyDef body = body_at(KEEL_BODY_DYNAMIC, 0, 1 + 2 * i, 0);
        body.rotation = (KeelQuat){1, 2, 3, (float)i};
        add_body(world, body, collider_of(hull));
    }
    for (int step = 0; step < 100; step++) CHECK_OK(keel_world_step(world, 0.015625f));
    CHECK_OK(keel_world_get_hash(world, &hash));
    CHECK_OK(keel_shape_destroy(hull));
    CHECK_OK(keel_world_destroy(world));
    CHECK(fegetround() == mode);
    return hash;
}

int main(void) {
    uint64_t expected = hash_in_mode(FE_TONEAREST);
    CHECK(hash_in_mode(FE_TOWARDZERO) == expected);
    CHECK(hash_in_mode(FE_UPWARD) == expected);
    return 0;
}
