// A scene with enough bodies that a step shares out its loops.
#ifndef KEEL_TEST_PILE_H
#define KEEL_TEST_PILE_H

#include "../../c_examples/common/scene.h"

static inline void pour_pile(KeelWorld world, int boxes) {
    add_block(world, (KeelPosition){0, -1, 0}, (KeelVec3){100, 2, 100});
    KeelShape box = make_box(1, 1, 1);
    for (int i = 0; i < boxes; i++) {
        int layer = i / 256;
        KeelBodyDef body = body_at(KEEL_BODY_DYNAMIC, 1.1 * (i % 16) + 0.4 * layer, 0.5 + layer, 1.1 * (i / 16 % 16));
        add_body(world, body, collider_of(box));
    }
    must(keel_shape_destroy(box));
}

static inline uint64_t hash_after(KeelWorld world, int steps) {
    uint64_t hash;
    while (steps--) must(keel_world_step(world, DT));
    must(keel_world_get_hash(world, &hash));
    return hash;
}

#endif
